"""What a hit or a failed save does, gathered while its sentences are read."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.importers.statblock.prose import CONDITION, words_in
from tracker.library.conversion import fifth_edition
from tracker.model import action as a
from tracker.model.element import Element, Trigger
from tracker.model.predicate import When

MAX_WAYS = 6
_UNTIMED = ("prone", "grappled")  # they end by standing or escaping, whatever else the sentence times
_INSIDE = ("swallowed", "engulfed", "attached", "possessed")  # the monster's death ends them
_LETS_GO = a.RemoveEffect("grappled")
_TAGS = {"cursed": ("curse",), "diseased": ("disease",)}


def victims_of(limit: str) -> a.Victims | None:
    """From such as "Large or smaller", "humanoid" or "not elf or undead". Anything else stays a note."""
    first, *others = re.findall("[a-z]+", limit.lower()) or [""]
    if first in fifth_edition().sizes and others == ["or", "smaller"]:
        return a.Victims(largest=first)
    if first in ("not", "non") and (
        kinds := tuple(other for other in others if other not in ("a", "an", "or"))
    ):
        # "Not a fire elemental" does not spare every elemental.
        types = len(kinds) == 1 + others.count("or") and not words_in(CONDITION, limit)
        return a.Victims(unless=kinds) if types else None
    return a.Victims(only=(first,)) if first == "humanoid" else None


@dataclass
class Ways:
    """An action is read once for its usual steps, and once more for each alternative that came up."""

    taken: str = ""
    met: list[str] = field(default_factory=list)

    def takes(self, name: str) -> bool:
        if name not in self.met and len(self.met) < MAX_WAYS:
            self.met.append(name)
        return name == self.taken


@dataclass
class Effect:
    name: str
    duration: a.Duration = field(default_factory=a.Duration)
    elements: list[Element] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    to: a.Recipient = "target"
    during: str = ""
    limit: str = ""
    escape: int | None = None
    escape_with: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    capacity: int = 0  # how many the monster can hold so at once
    level: int = 0

    def lasts(self, **parts: Any) -> None:
        if self.name not in _UNTIMED:
            self.duration = replace(self.duration, **parts)

    def step(self, when: When = ()) -> a.AddEffect:
        duration, elements = self.duration, self.elements
        if self.name in _INSIDE:
            duration = replace(duration, source="alive")
        if self.name == "swallowed":
            elements = [
                *elements,
                Trigger(("effect_ends",), (a.AddEffect("prone"),), says="it comes out prone"),
            ]
        return a.AddEffect(
            self.name,
            duration=a.Duration() if self.during else duration,
            elements=tuple(dict.fromkeys(elements)),
            to=self.to,
            note=", ".join(dict.fromkeys(self.notes)),
            during=self.during,
            victims=victims_of(self.limit),
            tags=_TAGS.get(self.name, self.tags),
            escape=self.escape,
            escape_with=self.escape_with,
            capacity=self.capacity,
            level=self.level,
            when=when,
        )


@dataclass
class Outcome:
    damage: list[a.DamagePart] = field(default_factory=list)
    parts: "list[a.Step | Effect | SavingThrow]" = field(default_factory=list)

    @property
    def effects(self) -> list[Effect]:
        return [part for part in self.parts if isinstance(part, Effect)]

    def effect(self, name: str) -> Effect:
        """The effect of this name, which is added if it is new."""
        found = next((effect for effect in self.effects if effect.name == name), None)
        if not found:
            self.parts.append(found := Effect(name))
        return found

    def steps(self) -> tuple[a.Step, ...]:
        """Effects that one save ends hang on the first of them, because each would roll its own save."""
        shared = [effect for effect in self.effects if effect.duration.save and not effect.during]
        for effect in shared[1:]:
            effect.during = shared[0].name
        by_name = {effect.name: effect for effect in self.effects}
        bound = by_name.get("restrained") if "grappled" in by_name else None
        if bound and not (bound.during or bound.escape) and bound.duration == a.Duration():
            bound.during = "grappled"  # or it would outlast the escape, for ever
        for effect in self.effects:  # an ending reaches only what hangs on it directly
            effect.during = by_name.get(effect.during, Effect("")).during or effect.during
        steps: list[a.Step] = []
        for part in self.parts:
            if isinstance(part, Effect):
                anchor = by_name.get(part.during, part)
                part.limit = anchor.limit
                gated = part.during and anchor.capacity
                steps.append(part.step((f"other held {part.during}",) if gated else ()))
            elif part != _LETS_GO or "swallowed" not in by_name:
                steps.append(part.step() if isinstance(part, SavingThrow) else part)
        if "swallowed" in by_name:  # it may not have gone down
            steps.append(replace(_LETS_GO, when=("other held swallowed",), says="any grapple ends"))
        return tuple(steps)

    def with_damage(self) -> tuple[a.Step, ...]:
        """For an outcome that is not a hit or a failure, and so has no place of its own for damage."""
        return (a.Damage(tuple(self.damage)), *self.steps()) if self.damage else self.steps()


class Immunity(NamedTuple):
    """What a success gives against the same creature's same action."""

    name: str
    rounds: int
    afterwards: bool  # the end of the effect gives it too


@dataclass
class SavingThrow:
    save: str
    dc: int
    limit: str = ""
    half: bool = False
    failure: Outcome = field(default_factory=Outcome)
    success: Outcome = field(default_factory=Outcome)
    second: Outcome = field(default_factory=Outcome)  # of failing again as its next turn ends
    worse: Outcome = field(default_factory=Outcome)  # of failing badly
    badly: str = "margin <= -5"
    instead: bool = False  # `worse` takes the place of the failure's effects
    immunity: Immunity | None = None
    fresh_only: bool = False  # it passes over those who bear its effect already
    when: When = ()

    def again(self, failure: tuple[a.Step, ...] = ()) -> a.Save:
        """The save that an effect's bearer repeats, to end it."""
        return a.Save(self.save, self.dc, failure=failure, success=(a.RemoveEffect(),))

    def step(self) -> a.Save:
        first = next(iter(self.failure.effects), None)
        success, when = self.success.with_damage(), self.when
        if first and self.second.parts:
            first.duration = a.Duration(until="end", whose="target")
            stage = self.again((a.RemoveEffect(says=""), *self.second.with_damage()))
            first.elements.append(Trigger(("turn_end",), (stage,), when=("expiring",)))
        if self.immunity:
            immune = a.AddEffect(self.immunity.name, a.Duration(rounds=self.immunity.rounds))
            success, when = (*success, immune), (*when, f"not other held {immune.name}")
            if first and self.immunity.afterwards:
                first.elements.append(Trigger(("effect_ends",), (immune,), says="immune afterwards"))
        if self.fresh_only and first:
            when += (f"not other held {first.name}",)
        failure = self.failure.steps()
        if self.worse.parts:
            repeats = {effect.name for effect in self.worse.effects} & {first and first.name}
            if (self.instead and self.worse.effects) or repeats:
                failure = only_if(f"not {self.badly}", failure)
            failure += only_if(self.badly, self.worse.with_damage())
        return a.Save(
            self.save,
            self.dc,
            damage=tuple(self.failure.damage),
            half=self.half and bool(self.failure.damage),
            failure=failure,
            success=success,
            victims=victims_of(self.limit),
            when=when,
        )


def only_if(clause: str, steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
    return tuple(replace(step, when=tuple(dict.fromkeys((clause, *step.when)))) for step in steps)
