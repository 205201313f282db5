"""Every routine that a Multiattack allows, each as a way to take it."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

from msgspec.structs import replace

from tracker.importers.statblock.prose import pattern
from tracker.model import action as a

Swing = tuple[str, str]  # an action, and the way in which it is taken
Routine = tuple[Swing, ...]

# The reader's notes for the routines that it does not list.
_ANY_MIX = pattern(r"Any mix of (.+)")
_ANY_NUMBER = pattern(r"Any number may be (.+)")
_ONE_OF_ANY = pattern(r"Whichever it uses, one attack may be (.+)")
_ANY_TWO = pattern(r"Any two different weapons")
_LISTED = (_ANY_MIX, _ANY_NUMBER, _ONE_OF_ANY, _ANY_TWO)
_FREELY = pattern(r"in any combination|makes \w+ attacks(?:\.?$|, only one)")
_COUNTS = ("", "one", "two", "three", "four")


def with_every_mix(action: a.Action, source: str) -> a.Action:
    if not action.name.startswith("Multiattack") or not (usual := _routine(action.steps)):
        return action
    known = [usual, *filter(None, (_routine(way.steps) for way in action.alternatives))]
    notes = [step.text for step in action.steps if isinstance(step, a.Note)]
    ways = list(action.alternatives)
    for routine in list(_allowed(known, notes, source)):
        if all(Counter(routine) != Counter(other) for other in known):
            uses = tuple(a.Use(name, times, way) for (name, way), times in Counter(routine).items())
            ways.append(a.Alternative(_name(routine, known), uses))
            known.append(routine)
    steps = (
        step
        for step in action.steps
        if not (isinstance(step, a.Note) and any(words.match(step.text) for words in _LISTED))
    )
    return replace(action, steps=tuple(steps), alternatives=tuple(ways))


def _routine(steps: tuple[a.Step, ...]) -> Routine:
    uses = (step for step in steps if isinstance(step, a.Use))
    return tuple((use.action, use.alternative) for use in uses for _ in range(use.times))


def _allowed(known: list[Routine], notes: list[str], source: str) -> Iterator[Routine]:
    usual = known[0]
    if _FREELY.search(source) or any(map(_ANY_MIX.match, notes)):
        yield from _mixed(known)
    for note in notes:
        if found := _ANY_NUMBER.match(note):
            for count in reversed(range(len(usual))):
                extra = ((found[1], ""),) * (len(usual) - count)
                yield from (kept + extra for kept in combinations(usual, count))
        elif found := _ONE_OF_ANY.match(note):
            swing = found[1], ""
            yield from ((*routine[:-1], swing) for routine in known if swing not in routine)
        elif _ANY_TWO.match(note):
            yield from combinations(dict.fromkeys(swing for routine in known for swing in routine), 2)


def _mixed(known: list[Routine]) -> Iterator[Routine]:
    """An attack mixes freely if some routine makes it as often as the usual one makes its commonest."""
    most = max(Counter(known[0]).values())
    counted = (each for routine in known for each in Counter(routine).items())
    free = list(dict.fromkeys(swing for swing, times in counted if times == most))
    for routine in known:
        first = next((at for at, swing in enumerate(routine) if swing in free), 0)
        fixed = tuple(swing for swing in routine if swing not in free)
        for mix in combinations_with_replacement(free, len(routine) - len(fixed)):
            yield (*fixed[:first], *mix, *fixed[first:])


def _name(routine: Routine, known: list[Routine]) -> str:
    """For what it has that the usual routine lacks or, if that does not tell it apart, for all its parts."""

    def new_in(swings: Routine) -> Counter[Swing]:
        return Counter(swing for swing in swings if swing not in known[0])

    shown = Counter(routine) if new_in(routine) in map(new_in, known) else new_in(routine)
    parts = (f"{_COUNTS[times]} {name.partition(' (')[0].lower()}" for (name, _), times in shown.items())
    return " ".join(parts)
