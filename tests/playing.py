"""Arbitrary but seeded runs of commands, for property tests."""

from random import Random

from tracker.errors import Refused

OPENING = (
    "add Ana pc ac 14 hp 20 level 5, Bo pc ac 12 hp 12, 3 Pawn ac 11 hp 9 resist fire",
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
    table.do(*(each.format(save=save) for each in OPENING))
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
