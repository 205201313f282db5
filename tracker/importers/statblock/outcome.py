"""What a hit or a failed save does, gathered while its sentences are read."""

import re
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from tracker.library.conversion import fifth_edition
from tracker.model import action as a
from tracker.model.element import Element, Modifier

MAX_WAYS = 6
_UNTIMED = ("prone", "grappled")  # they end by standing or escaping, whatever else the sentence times


def victims_of(limit: str) -> a.Victims | None:
    """From such as "Large or smaller", "humanoid" or "not elf or undead". Anything else stays a note."""
    first, *others = re.findall("[a-z]+", limit.lower()) or [""]
    if first in fifth_edition().sizes and others == ["or", "smaller"]:
        return a.Victims(largest=first)
    if first in ("not", "non") and (kinds := tuple(each for each in others if each not in ("a", "an", "or"))):
        # "Not a fire elemental" does not spare every elemental.
        return a.Victims(unless=kinds) if len(kinds) == 1 + others.count("or") else None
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
    modifiers: list[Modifier] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    to: a.Recipient = "target"
    during: str = ""
    limit: str = ""

    def lasts(self, **parts: Any) -> None:
        if self.name not in _UNTIMED:
            self.duration = replace(self.duration, **parts)

    def step(self, others: "list[Effect]") -> a.AddEffect:
        modifiers: list[Element] = list(self.modifiers)
        notes = list(self.notes)
        for other in others:
            rules = fifth_edition()
            for name in rules.included(other.name) if other.name in rules.conditions else ():
                modifiers += rules.conditions[name].elements
            modifiers += other.modifiers
            notes += [f"also {other.name}", *(each for each in other.notes if not each.startswith("while"))]
        note = ", ".join(dict.fromkeys(notes))
        unique = tuple(dict.fromkeys(modifiers))
        return a.AddEffect(
            self.name, self.duration, unique, self.to, note, self.during, victims_of(self.limit)
        )


@dataclass
class Outcome:
    damage: list[a.DamagePart] = field(default_factory=list)
    parts: "list[a.Step | Effect | SavingThrow]" = field(default_factory=list)

    @property
    def effects(self) -> list[Effect]:
        return [each for each in self.parts if isinstance(each, Effect)]

    def effect(self, name: str) -> Effect:
        """The effect of this name, which is added if it is new."""
        found = next((each for each in self.effects if each.name == name), None)
        if not found:
            self.parts.append(found := Effect(name))
        return found

    def steps(self) -> tuple[a.Step, ...]:
        """Effects that one save ends become one effect, because each effect rolls its own save."""
        for each in self.effects:
            each.limit = next(
                (other.limit for other in self.effects if other.name == each.during), each.limit
            )
        shared = [each for each in self.effects if each.duration.save]
        parts = [each for each in self.parts if not any(each is other for other in shared[1:])]
        return tuple(
            each.step(shared[1:] if each.duration.save else [])
            if isinstance(each, Effect)
            else each.step()
            if isinstance(each, SavingThrow)
            else each
            for each in parts
        )

    def with_damage(self) -> tuple[a.Step, ...]:
        """For an outcome that is not a hit or a failure, and so has no place of its own for damage."""
        return (a.Damage(tuple(self.damage)), *self.steps()) if self.damage else self.steps()


@dataclass
class SavingThrow:
    save: str
    dc: int
    limit: str = ""
    half: bool = False
    failure: Outcome = field(default_factory=Outcome)
    success: Outcome = field(default_factory=Outcome)

    def step(self) -> a.Save:
        damage = tuple(self.failure.damage)
        half = self.half and bool(damage)
        return a.Save(
            self.save,
            self.dc,
            damage,
            half,
            self.failure.steps(),
            self.success.with_damage(),
            victims_of(self.limit),
        )
