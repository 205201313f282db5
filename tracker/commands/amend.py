"""Commands that amend an entry: the latest, or after `back` an older one."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from tracker.commands.mods import take_mods
from tracker.commands.scene import Scene, take_who
from tracker.errors import Refused
from tracker.grammar.faces import take_faces
from tracker.grammar.words import Words
from tracker.model import commands as c
from tracker.model.amendments import (
    Adjust,
    Decide,
    Halve,
    Overrule,
    React,
    Reface,
    Resist,
    ResistLegendarily,
    Retarget,
    Spare,
)
from tracker.model.events import DamageTaken, Event, Tested, Triggered
from tracker.model.state import Combatant
from tracker.rules.amendments.offers import rolls_in, tests_in
from tracker.rules.amendments.reactions import guard_of
from tracker.rules.amendments.retargeting import aimed_at

T = TypeVar("T")

_PICK = re.compile(r"#([0-9]{1,4})")


def _events(scene: Scene) -> tuple[Event, ...]:
    if scene.latest is None:
        raise Refused("There is nothing to amend.")
    return scene.latest.events


def _take_pick(words: Words) -> int | None:
    """Take `#2` out of the line, wherever it stands."""
    for at in range(words.at, len(words.words)):
        if found := _PICK.fullmatch(words.peek(at - words.at)):
            del words.words[at]
            return int(found[1])
    return None


def _one_of(found: Sequence[T], pick: int | None, default: int, who: Combatant, what: str) -> T:
    if not found:
        raise Refused(f"That entry has no {what} {who.label}.")
    if pick is not None and not 1 <= pick <= len(found):
        raise Refused(f"There is no #{pick}: pick from #1 to #{len(found)}.")
    return found[default if pick is None else pick - 1]


def _take_test(words: Words, scene: Scene, *, failed: bool = False) -> Tested:
    who, pick = take_who(words, scene), _take_pick(words)
    tests = [test for test in tests_in(_events(scene)) if test.who == who.id]
    if failed and pick is None:
        return _one_of([test for test in tests if not test.success], None, -1, who, "failed test by")
    return _one_of(tests, pick, -1, who, "test by")


def _damage_to(scene: Scene, who: Combatant, pick: int | None, default: int) -> DamageTaken:
    taken = [
        event
        for event in _events(scene)
        if isinstance(event, DamageTaken) and event.who == who.id and not event.set
    ]
    return _one_of(taken, pick, default, who, "damage to")


def overrule(words: Words, scene: Scene) -> Overrule:
    test = _take_test(words, scene)
    verdict = words.accept("hit", "miss") or words.pick(("success", "failure"), '"success" or "failure"')
    return Overrule(test.key, test.who, verdict in ("success", "hit"))


def forward(words: Words, scene: Scene) -> Overrule:
    test = _take_test(words, scene, failed=True)
    return Overrule(test.key, test.who, success=True, setback=words.rest())


def legendary(words: Words, scene: Scene) -> ResistLegendarily:
    test = _take_test(words, scene, failed=True)
    if test.success or test.kind != "save":
        raise Refused("Legendary Resistance works only on a failed save.")
    return ResistLegendarily(test.key, test.who)


def adjust(words: Words, scene: Scene) -> Adjust | Decide:
    if _names_an_offer(words, scene):
        return accept(words, scene)
    test = _take_test(words, scene)
    creature = scene.state.creatures[test.who or 0].creature
    action = creature.actions_by_name.get(test.name)
    options = [trait.name for trait in creature.traits if trait.optional]
    options += [way.name for way in action.alternatives] if action else []
    mods = take_mods(words, scene.rules, options=options)
    if mods == c.NO_MODS:
        raise words.missing("what was forgotten, such as adv or +2")
    return Adjust(test.key, test.who, mods)


def react(words: Words, scene: Scene) -> React | Halve | Decide:
    if _names_an_offer(words, scene):
        return accept(words, scene)
    who, pick = take_who(words, scene), _take_pick(words)
    guards = {action.name: guard for action in who.creature.actions if (guard := guard_of(action))}
    name = words.maybe_pick(guards) or ""
    if name and guards[name].halve:
        return Halve(_damage_to(scene, who, pick, 0).key, who.id, name)
    defence = guards[name].defence if name else words.number(f"what it adds to {scene.rules.defence}", 0)
    hits = [
        test
        for test in tests_in(_events(scene))
        if test.kind == "attack" and test.against == who.id and test.success
    ]
    return React(_one_of(hits, pick, 0, who, "hit on").key, who.id, defence, name)


def halve(words: Words, scene: Scene) -> Halve:
    who = take_who(words, scene)
    return Halve(_damage_to(scene, who, _take_pick(words), 0).key, who.id)


def spare(words: Words, scene: Scene) -> Spare:
    who = take_who(words, scene)
    dropping = [
        event
        for event in _events(scene)
        if isinstance(event, DamageTaken) and event.who == who.id and not event.hp
    ]
    return Spare(_one_of(dropping, None, 0, who, "damage that drops").key, who.id)


def reface(words: Words, scene: Scene) -> Reface:
    rolls = list(rolls_in(_events(scene)))
    who = None if words.peek() == "damage" else take_who(words, scene)
    pick, damage = _take_pick(words), words.accept("damage")
    found = [
        roll
        for roll in rolls
        if (who is None or roll.who == who.id) and (not damage or "damage" in roll.role)
    ]
    if who is None and not found:
        raise Refused("That entry rolled no damage.")
    rolled = _one_of(found, pick, 0, who, "roll by") if who else found[min((pick or 1), len(found)) - 1]
    return Reface(rolled.key, rolled.who, take_faces(words))


def _decide(words: Words, scene: Scene, *, fires: bool) -> Decide:
    # The entry that set off its trigger may also have taken it out of the fight, as when an ooze splits.
    who, pick = take_who(words, scene, or_gone=True), _take_pick(words)
    found = [
        event
        for event in _events(scene)
        if isinstance(event, Triggered) and event.who == who.id and event.offered == fires
    ]
    if name := words.maybe_pick({event.cause for event in found}):
        found = [event for event in found if event.cause == name]
    trigger = _one_of(found, pick, 0, who, "offer for" if fires else "trigger of")
    return Decide(
        trigger.key,
        who.id,
        fires,
        trigger.cause,
        words.number("a slot's level", 1) if words.accept("slot") else None,
    )


def _names_an_offer(words: Words, scene: Scene) -> bool:
    """Whether `WHO NAME` comes next, where that is a trigger which was offered."""
    at = words.at
    who = take_who(words, scene)
    offered = [
        event.cause
        for event in _events(scene)
        if isinstance(event, Triggered) and event.offered and event.who == who.id
    ]
    words.at += bool(_PICK.fullmatch(words.peek()))
    found, words.at = words.name_among(offered)[1], at
    return bool(found)


def accept(words: Words, scene: Scene) -> Decide:
    return _decide(words, scene, fires=True)


def skip(words: Words, scene: Scene) -> Decide:
    return _decide(words, scene, fires=False)


def resist(words: Words, scene: Scene) -> Resist:
    who, pick = take_who(words, scene), _take_pick(words)
    taken = _damage_to(scene, who, pick, 0)
    kinds: list[str] = []
    change: Any = "resist"
    amount = 0
    while not words.done:
        if keyword := words.accept("immune", "vulnerable", "weak"):
            change = "vulnerable" if keyword == "weak" else keyword
        elif words.peek().isdecimal():
            amount = words.number("the amount", 1)
        elif not words.accept(","):
            kinds.append(words.pick(scene.rules.damage_types, "a damage type"))
    if change == "immune" and amount:
        raise Refused("An immunity has no amount.")
    if scene.rules.flat_defences and change != "immune" and not amount:
        raise Refused(f"Say how much, such as: resist {who.label} fire 5")
    return Resist(taken.key if pick else "", who.id, change, tuple(kinds), amount)


def retarget(words: Words, scene: Scene) -> Retarget:
    pick, hits = _take_pick(words), [test for test in tests_in(_events(scene)) if test.kind == "attack"]
    aimed = aimed_at(scene.latest) if scene.latest else []
    if not aimed:
        raise Refused("That entry is aimed at nobody.")
    new = take_who(words, scene, "the right target")
    if words.accept("to") or not words.done:
        old, new = new, take_who(words, scene, "the right target")
    elif len(aimed) == 1:
        old = scene.state.creatures[aimed[0]]
    else:
        raise Refused(f"Say whose place {new.label} takes: retarget WHO to {new.label}")
    if pick and isinstance(scene.latest and scene.latest.command, c.UseAction):
        swing = _one_of([test for test in hits if test.against == old.id], pick, 0, old, "attack on")
        return Retarget(swing.key, old.id, new.id)
    if old.id not in aimed or old.id == new.id:
        raise Refused(f"That entry is {'already' if old.id in aimed else 'not'} aimed at {old.label}.")
    return Retarget("", old.id, new.id)
