"""A creature's actions, sorted by what they are good for."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.state import Side
from tracker.rules.actions.resources import takes_slot
from tracker.rules.amendments.reactions import guard_of

# What stat blocks say only in words, and what would make a forecast wrong if it were passed over.
_NEEDS_CONDITION = re.compile(r"(?:^|, )([a-z]+(?: or [a-z]+)*) only$")  # a range: "5 ft., prone only"
_FOLLOWS_HIT = re.compile(r"after a\b[^.]* hit", re.IGNORECASE)
_NEEDS_FRIEND = re.compile(r"\b(ally|allies|friend)\b|^pack tactics", re.IGNORECASE)


class Play(Struct):
    """One action, as tactics see it."""

    action: a.Action
    harms: frozenset[str]  # the types of its damage
    effects: tuple[tuple[float, a.AddEffect], ...]  # each after its chance, given that the action lands
    swings: int  # attacks or darts, each of which may go to another target
    unfolds: bool  # it is made of other actions, and takes further names as spare targets
    sweeps: bool  # it, or a part of it, is an area
    limited: bool
    takes_slot: bool
    needs_condition: tuple[str, ...]  # the target has one of these
    follows_hit: bool


class Repertoire:
    def __init__(self, creature: Creature, side: Side) -> None:
        self.creature, self.side = creature, side
        plays = [_play(creature, each) for each in creature.actions if each.kind not in ("reaction", "trait")]
        self.plays: dict[str, list[Play]] = {}  # by kind of action
        for play in plays:
            if play.harms or play.effects:
                self.plays.setdefault(play.action.kind, []).append(play)
        healers = [each for each in plays if each.action.kind in ("action", "bonus") and not each.harms]
        # A bonus action leaves the action free, and a low slot leaves the high ones.
        healers.sort(key=lambda each: (each.action.kind != "bonus", each.action.level or 0))
        self.cures = [each for each in healers if _heals(creature, each.action, "target")]
        self.second_winds = [
            each for each in healers if each.action.kind == "bonus" and _heals(creature, each.action, "self")
        ]
        self.guards = [(each, guard) for each in creature.actions if (guard := guard_of(each))]
        self.traits = _traits(creature, side)
        self.is_plain = not (self.cures or self.second_winds or "bonus" in self.plays)
        self.counts_heads = bool(self.traits) or any(
            each.sweeps or each.action.targets > 1 or not each.harms
            for plays in self.plays.values()
            for each in plays
        )


def can_harm(creature: Creature) -> bool:
    return any(
        _harms(creature, each.steps) for each in creature.actions if each.kind not in ("reaction", "trait")
    )


def _unfolded(
    creature: Creature, steps: Iterable[a.Step], chance: float = 1.0, depth: int = 0
) -> Iterator[tuple[float, a.Step]]:
    """Every step that follows from a hit or a failed save. A second test on the way is taken to be even."""
    for step in steps:
        yield chance, step
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action)):
            yield from _unfolded(creature, used.steps_for(step.alternative), chance, depth)
        elif isinstance(step, a.Attack | a.Save):
            after = step.hit if isinstance(step, a.Attack) else step.failure
            yield from _unfolded(creature, after, chance / 2 if depth else chance, depth + 1)


def _harms(creature: Creature, steps: Iterable[a.Step]) -> frozenset[str]:
    return frozenset(
        part.type
        for _, step in _unfolded(creature, steps)
        if isinstance(step, a.Attack | a.Save) or (isinstance(step, a.Damage) and step.to == "target")
        for part in step.damage
    )


def _heals(creature: Creature, action: a.Action, to: a.Recipient) -> bool:
    return any(isinstance(step, a.Heal) and step.to == to for _, step in _unfolded(creature, action.steps))


def _swings(creature: Creature, steps: Iterable[a.Step]) -> int:
    count = 0
    for step in steps:
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action)):
            alone = not used.area and used.targets == 1
            count += step.times * max(_swings(creature, used.steps_for(step.alternative)), alone)
        elif isinstance(step, a.Attack) or (isinstance(step, a.Damage) and step.times > 1):
            count += step.times
    return count


def _play(creature: Creature, action: a.Action) -> Play:
    steps = list(_unfolded(creature, action.steps))
    parts = [
        used
        for _, step in steps
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action))
    ]
    needed = _NEEDS_CONDITION.search(action.range)
    return Play(
        action,
        _harms(creature, action.steps),
        # An effect that damage ends is of no use to those who go on attacking.
        tuple(
            (chance, step)
            for chance, step in steps
            if isinstance(step, a.AddEffect) and "damage" not in step.note
        ),
        _swings(creature, action.steps),
        all(isinstance(step, a.Use | a.Note) for step in action.steps)
        and (not any(each.targets > 1 for each in parts)),
        any(each.area for each in (action, *parts)),
        bool(action.recharge or action.uses) or takes_slot(creature, action),
        takes_slot(creature, action),
        tuple(needed[1].split(" or ")) if needed else (),
        bool(_FOLLOWS_HIT.match(action.text)),
    )


def _traits(creature: Creature, side: Side) -> list[Trait]:
    """The optional traits that a creature can count on: not those that need surprise, a run-up or shade."""
    found: list[Trait] = []
    for trait in creature.traits:
        damage = any(each.kind == "damage" for each in trait.modifiers)
        edge = any(each.kind == "advantage" and "attack" in each.on for each in trait.modifiers)
        with_friend = (damage or edge) and _NEEDS_FRIEND.search(f"{trait.name} {trait.text}")
        wanted = with_friend or (damage and (side == "party" or trait.uses or trait.slot))
        if trait.optional and wanted and not (trait.slot and any(each.slot for each in found)):
            found.append(trait)
    return found
