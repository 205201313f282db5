"""What the prose of one ability has come to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.cues import Cue
from tracker.importers.pathfinder.pieces import Steps, immunity
from tracker.importers.pathfinder.rolls import CRITICAL_HIT, Roll, joined_up
from tracker.importers.pathfinder.subjects import limited
from tracker.model import action as a
from tracker.model.element import Bonus, Element


@dataclass
class Part:
    """What happens at one time."""

    cue: Cue | None = None  # without one, as the ability is used
    sentence: str = ""  # that says when
    words: str = ""  # up to the first thing that it does, which say whom it reaches
    is_loose: bool = False  # it is only the dice of a sentence that was not understood
    doubles: bool = False  # its damage, where it follows a critical hit
    items: list[a.Step | Roll] = field(default_factory=list)

    @property
    def rolls(self) -> list[Roll]:
        return [item for item in self.items if isinstance(item, Roll)]

    @property
    def runs(self) -> bool:
        return any(not isinstance(item, a.Note) for item in self.items)

    @property
    def ways(self) -> list[str]:
        after = [CRITICAL_HIT] * (self.doubles or any(roll.after_a_critical for roll in self.rolls))
        return list(dict.fromkeys(name for roll in self.rolls for name in roll.ways)) + after

    def steps(self, way: str = "") -> Steps:
        steps = list(joined_up(self._steps(way)))
        marks = [
            step for step in steps if isinstance(step, a.AddEffect) and step.name.startswith(immunity(""))
        ]
        for mark in marks[:1]:  # of an ability with no roll to spare the immune from
            when = (f"not other has {mark.name.lower()}",)
            steps = [
                limited(step, when) if getattr(step, "to", "") == mark.to == "target" else step
                for step in steps
            ]
        return tuple(
            step for at, step in enumerate(steps) if not (isinstance(step, a.Note) and step in steps[:at])
        )

    def _steps(self, way: str) -> Iterator[a.Step]:
        for item in self.items:
            if not isinstance(item, Roll):
                yield _doubled(item) if self.doubles and way == CRITICAL_HIT else item
                continue
            yield from item.remarks
            # A save that follows a Strike may be for more creatures than the Strike is.
            is_single = isinstance(item.step, a.Attack) and len(self.rolls) > 1
            yield a.Each((item.built(way),), first=True) if is_single else item.built(way)


def _doubled(step: a.Step) -> a.Step:
    if isinstance(step, a.Damage):
        return replace(step, double=True)
    return a.with_branches(step, lambda steps: tuple(map(_doubled, steps)))


@dataclass
class Reading:
    main: Part = field(default_factory=Part)
    later: list[Part] = field(default_factory=list)
    options: list[tuple[Ability, "Reading"]] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)
    cooldown: str = ""
    pool: str = ""  # of two actions that recharge together, the name of the first
    smoke_vision: str = ""  # the sentence that gives it
    strike: a.Action | None = None  # that it makes with changes
    elements: list[Element] = field(default_factory=list)  # that always hold
    inside: list[Element] = field(default_factory=list)  # that hold for the members of its area
    around: list[Element] = field(default_factory=list)  # and for its owner, while the area is there
    extra_damage: list[tuple[str, tuple[Bonus, ...]]] = field(default_factory=list)  # that the GM names
    doubts: list[str] = field(default_factory=list)

    @property
    def runs(self) -> bool:
        return bool(self.inside) or any(part.runs for part in (self.main, *self.later))
