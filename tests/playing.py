"""Arbitrary but seeded runs of commands, for property tests."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from tracker.commands import parse
from tracker.errors import Refused

OPENING = (
    "add Ana pc ac 14 hp 20 level 5, Bo pc ac 12 hp 12, 3 Pawn ac 11 hp 9 resist fire{amount}",
    "action all jab +4 1d6+1 piercing",
    "action all spray save {save} 12 2d6 fire half recharge 4",
)

_FORMS = [
    *["next"] * 8,
    *("start", "undo", "undo", "redo", "delay", "wave", "rest short", "rest long {a}"),
    *(
        "attack {a}",
        "attack {a} by {b} adv",
        "attack {a} by p*",
        "use spray on {a},{b}",
        "hit {a} {n} {n} fire",
    ),
    *(
        "damage {a} {n}",
        "damage {a} 2d6 fire",
        "heal {a} {n}",
        "temp {a} {n}",
        "maxhp {a} -{n}",
        "maxhp {a} +3",
    ),
    *("save all {save} 12 2d6 half", "check {a},{b} stealth 12", "contest {a} stealth {b} stealth"),
    *("add Urk ac 9 hp 6", "add Urk ac 9 hp 6 init {n}", "add Urk ac 9 hp 6 hidden wave 3", "remove {a}"),
    *("init {a} {n}", "move {a} before {b}", "move {a} after {b}", "hide {a}", "reveal {a}"),
    *("cond {a} poisoned 1r", "cond {a} stunned until end {b}", "cond {a} prone until start {b}"),
    *(
        "cond {a} blinded 2r from {b}",
        "cond {a} charmed save {save} 12",
        "cond {a} exhaustion",
        "cond {a} dodging",
    ),
    *("effect {a} fire ongoing 1d4 fire 2r", "effect {a} mend regen 2 2r", "concentrate {a} spell"),
    *("stabilise {a}", "knockout {a}", "kill {a}", "revive {a}", "dying {a}"),
    *(
        "overrule {a} success",
        "overrule {a} failure",
        "react {a} +3",
        "halve {a}",
        "adjust {a} adv",
        "spare {a}",
    ),
]


def play(table, seed, length, forms=_FORMS):
    """Yield each command that was accepted, with the state before it."""
    random = Random(seed)
    save = "reflex" if "reflex" in table.session.rules.saves else "dex"
    amount = " 5" * table.session.rules.flat_defences
    table.do(*(command.format(save=save, amount=amount) for command in OPENING))
    for step in range(length):
        labels = [each.label for each in table.state.in_order()] or ["ana"]
        form = "start" if step == 2 else random.choice(forms)
        command = form.format(
            a=random.choice(labels), b=random.choice(labels), n=random.randint(1, 22), save=save
        )
        before = table.state
        try:
            table.do(command)
        except Refused:
            assert table.state == before
        else:
            yield command, before


_HEROES = (
    "add Ana pc paladin 7 devotion ac 18 str 18 cha 16 weapon longsword mastery, "
    "Bo pc druid 9 ac 14 wis 18, Cy pc wizard 9 ac 12 int 18, Di pc monk 6 ac 15 dex 18 wis 14",
    "add 6 zombie group mob, troll, ochre jelly, ghast, 2 wolf wave 2, wolf wave 3",
)
_CASTS = {
    "dodge": ("add Ana pc ac 14 hp 60 level 5, Bo pc ac 12 hp 50, 6 Zed ac 9 hp 9, Ogre ac 12 hp 80 wave 2",),
    "pf2e": ("add Ana pc ac 18 hp 60, Bo pc ac 16 hp 50, 6 Pawn ac 14 hp 9, Boss ac 19 hp 80 wave 2",),
}
_FEATURES = [
    *["use {action} on {a} by {b}", "use {action} by {b}", "next", "next group"] * 6,
    *["accept {a}", "attack {a} by {b}"] * 3,
    *("attack party by {mob}", "hit {a} {n} {n} slashing {save} 12 prone by {b}", "damage {a} {n} slashing"),
    *("cast conjure animals on {a} by bo", "cast animate dead by cy", "cast giant insect by bo"),
    *("cast moonbeam on {a} by bo", "cast web on {a},{b} by cy", "cast bless on {a},{b} by ana"),
    *("cast polymorph on {a} into wolf by cy", "use wild shape into wolf by bo", "attack {a} by di stunning"),
    *("enter {a} moonbeam", "enter {a} web", "enter {a} aura of protection", "enter {a} stench"),
    *("add Imp ac 9 hp 9 from {a}", "ready {a} a blow", "flee {a}", "wave", "escape {a}", "heal {a} {n}"),
    *("react {a} shield", "adjust ana divine smite", "init {mob} roll", "rest short ana 1", "undo"),
]


def play_with_features(table, seed, length):
    """Classes, summons, forms, areas, waves and a horde. Some commands come from a player's phone."""
    random, rules = Random(seed), table.session.rules
    save = "reflex" if "reflex" in rules.saves else "dex"
    table.do(*_CASTS.get(rules.name, _HEROES), "action all jab +6 1d6+1 piercing", "start")
    for _ in range(length):
        here = table.state.fighters()
        actor = random.choice([*[table.state.creatures[table.state.turn or here[0].id]] * 9, *here])
        command = random.choice(_FEATURES).format(
            a=random.choice(here).label,
            b=actor.label,
            action=f'"{random.choice([*actor.creature.actions_by_name, "jab"])}"',
            mob="p*" if rules.name == "pf2e" else "z*",
            n=random.randint(1, 22),
            save=save,
        )
        with suppress(Refused):
            table.session.submit(replace(parse(command, table.scene), by=random.choice(["", "", "Sam"])))
