"""A save, a check or a Strike while its sentences are read, with what follows from each degree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.importers.pathfinder.clauses import Outcome
from tracker.importers.pathfinder.endings import HOLD
from tracker.importers.pathfinder.notes import told
from tracker.importers.pathfinder.outcomes import read_degrees
from tracker.importers.pathfinder.pieces import DEALT, Scope, Steps, immunity
from tracker.importers.pathfinder.subjects import limited, on_itself
from tracker.model import action as a
from tracker.model.element import Bonus

CRITICAL, SUCCESS, FAILURE, FUMBLE = EVERY_DEGREE = range(4)
CRITICAL_HIT = "after a critical hit"  # the name of a way
_SHARES = ["", "half", "full", "double"]


@dataclass
class Roll:
    step: a.Save | a.Check | a.Attack
    scope: Scope
    results: list[Steps] = field(default_factory=lambda: [()] * 4)  # from the best down
    on_a_hit: "list[Roll]" = field(default_factory=list)  # further rolls, after a Strike's own results
    ways: dict[str, a.Save | a.Attack] = field(default_factory=dict)  # to make it otherwise, by name
    after_a_critical: "Roll | None" = None  # what it is instead, where it follows a critical hit
    latest: tuple[int, ...] = ()  # the degrees that the last sentence was about
    unshared: tuple[a.DamagePart, ...] = ()  # damage of which no words have said who takes how much
    remarks: Steps = ()  # for the log, ahead of it
    boons: tuple[Bonus, ...] = ()  # that the creature has for a check, which can carry none itself

    def add(self, degrees: Iterable[int], steps: Steps) -> None:
        for degree in degrees:
            self.results[degree] += steps

    @property
    def is_hollow(self) -> bool:
        """Whether it is a save from which nothing follows."""
        return isinstance(self.step, a.Save) and not (self.step.damage or any(self.results))

    def grade(self, entries: Mapping[str, str]) -> None:
        """With the entries for its degrees."""
        outcomes = read_degrees(entries, self.scope)
        if "Failure" in entries:  # they spell out what the sentence has only hinted at
            marks = (step for step in self.results[SUCCESS] if step in self.results[FAILURE])
            self.results[FAILURE] = self.results[FUMBLE] = tuple(marks)
        shares = [outcome.share for outcome in outcomes]
        if isinstance(self.step, a.Save) and (damage := self.unshared or self.step.damage):
            if shares == _SHARES:
                self.step, self.unshared = replace(self.step, damage=damage, basic=True), ()
            elif any(shares) and self.unshared:
                own = [
                    (a.Damage(damage, half=one == "half", double=one == "double"),) * bool(one)
                    for one in shares
                ]
                outcomes = [Outcome((*first, *rest.steps)) for first, rest in zip(own, outcomes, strict=True)]
                self.unshared = ()
        else:
            for degree, outcome in enumerate(outcomes):
                is_doubled = any(isinstance(step, a.Damage) and step.double for step in outcome.steps)
                self.add(
                    (degree,), (told(f"{outcome.share} damage"),) * bool(outcome.share and not is_doubled)
                )
        for degree, outcome in enumerate(outcomes):
            self.add((degree,), outcome.steps)

    def built(self, way: str = "") -> a.Step:
        """Without a branch that repeats its neighbour, and sparing whoever has become immune."""
        if way == CRITICAL_HIT and self.after_a_critical:
            return self.after_a_critical.built()
        step = self.ways.get(way, self.step)
        more = tuple(roll.built(way) for roll in self.on_a_hit)
        critical, success, failure, fumble = (tuple(joined_up(steps)) for steps in self.results)
        if isinstance(step, a.Attack):
            hit, worse = (*step.hit, *success, *more), (*step.hit, *critical, *more)
            return replace(
                step, hit=hit, miss=failure, critical=_unless(worse, hit), fumble=_unless(fumble, failure)
            )
        if isinstance(step, a.Save):
            critical, success, failure, fumble = map(_rolled_once, (critical, success, failure, fumble))
        step = replace(
            step,
            success=success,
            failure=failure,
            critical=_unless(critical, success),
            fumble=_unless(fumble, failure),
        )
        done = sparing_the_immune(step, self.scope.ability)
        return on_itself(done) if step.to == "self" else done


def _rolled_once(steps: Steps) -> Steps:
    """Like damage in a save's results is one roll for all its targets."""
    return tuple(replace(step, shared=True) if isinstance(step, a.Damage) else step for step in steps)


def _unless(steps: Steps, usual: Steps) -> Steps | None:
    return None if steps == usual else steps


def joined_up(steps: Iterable[a.Step]) -> Iterable[a.Step]:
    """With what hangs on other steps filled in: the hold that an effect lasts with, the damage that heals."""
    kind = ""
    for step in steps:
        kind = step.damage[0].type if isinstance(step, a.Damage) else kind
        if isinstance(step, a.TempHp) and step.dice == DEALT:
            felt = replace(step, dice=f"{{other suffered {kind}}}")
            step = felt if kind else told("it gains temporary hit points equal to the damage")
        if isinstance(step, a.AddEffect) and step.name == "unconscious":
            # Otherwise the damage that came with it would wake a creature that was asleep already.
            yield a.RemoveEffect(step.name, step.to, when=step.when, says="")
        if isinstance(step, a.AddEffect) and step.during == HOLD:
            for grip in ("grabbed", "restrained"):
                yield limited(replace(step, during=grip), (f"other held {grip}",))
        else:
            yield replace(step, type=kind) if isinstance(step, a.Drain) else step


def sparing_the_immune(step: a.Step, ability: str) -> a.Step:
    """An immunity's tags narrow it to one condition, or to one source."""
    name = immunity(ability)
    mark = next(
        (inner for inner in a.walk((step,)) if isinstance(inner, a.AddEffect) and inner.name == name), None
    )
    if mark is None:
        return step
    when = (f"not other {'held' if 'one source' in mark.tags else 'has'} {name.lower()}",)
    only = set(mark.tags) - {"one source"}

    def spared(inner: a.Step) -> a.Step:
        if not isinstance(inner, a.AddEffect):
            return inner
        inner = replace(inner, tags=()) if inner.name == name else inner
        return limited(inner, when) if only and inner.name in (*only, name) else inner

    step = a.with_branches(step, lambda steps: tuple(map(spared, steps)))
    return step if only else limited(step, when)
