"""A cue and what follows it, as triggers."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.importers.pathfinder.cues import Cue
from tracker.importers.pathfinder.lost_actions import AFTER_REGAINING, paid_at_once
from tracker.importers.pathfinder.notes import LEFT, shown
from tracker.importers.pathfinder.phrases import pattern
from tracker.importers.pathfinder.pieces import Steps
from tracker.importers.pathfinder.subjects import of_itself, on_itself
from tracker.model import action as a
from tracker.model import element as el

# An unread sentence that may limit an ability makes it wait for the GM.
_LIMITS = pattern(
    r"\b(?:only (?:if|when|while|against)|unless|immune|no effect|ignores? all)\b|^(?:[\w ]+: )?After "
)
# One of these says nothing but that, so the offer is all that it needs.
_ONLY_LIMITS = pattern(
    rf"{LEFT}(?:this has no effect if [^,]+|an? creature that [\w' ]+ is immune to this \w+)\."
)


def is_only_a_limit(note: a.Note) -> bool:
    return bool(_ONLY_LIMITS.fullmatch(note.text))


def weighed(cue: Cue, steps: Steps) -> tuple[Cue, Steps]:
    """With the cue no longer sure if any note may limit it."""
    notes = [step for step in steps if isinstance(step, a.Note)]
    is_limited = any(_LIMITS.search(note.text) and "are immune" not in note.text for note in notes)
    plain: dict[a.Step, a.Step] = {
        note: a.Note(note.text.removeprefix(LEFT)) for note in notes if is_only_a_limit(note)
    }
    return cue._replace(sure=cue.sure and not is_limited), tuple(plain.get(step, step) for step in steps)


def is_for_others(steps: Steps) -> bool:
    return any(getattr(step, "to", "target") == "target" and not isinstance(step, a.Note) for step in steps)


def triggers_for(cue: Cue, steps: Steps, *, aimed: bool, offer: bool = False) -> Iterator[el.Trigger]:
    """If they are `aimed`, it is at whoever else the moment is about."""
    for hearing in cue.hearings:
        due = (
            paid_at_once(steps) if hearing.on == "turn_start" and hearing.whose != "self" and aimed else steps
        )
        yield el.Trigger(
            (hearing.on,),
            due,
            "other" if aimed else "self",
            hearing.whose,
            offer or not cue.sure,
            order=AFTER_REGAINING * (due != steps),
            when=(*hearing.when, *cue.whom),
        )


def reminders_for(cue: Cue, action: str, *, is_reaction: bool) -> Iterator[el.Trigger]:
    """For an action whose targets only the GM knows."""
    due = (shown(f"may apply. If it does: use {action} on those in its reach"),)
    for trigger in triggers_for(cue._replace(sure=True), due, aimed=False):
        others = (f"not action {action.lower()}",) * ("acts" in trigger.on)
        yield replace(trigger, when=(*trigger.when, *others, *("able", "count reaction > 0") * is_reaction))


def burst(action: str, cue: Cue) -> tuple[el.Element, ...]:
    """As its owner dies, it reaches the members of its area, and the log asks for any others."""
    others = (shown(f"for anyone else in its reach: use {action} on them"),)
    return (
        el.Area(),
        el.Trigger(("dies",), (a.Use(action),), "members", offer=not cue.sure),
        el.Trigger(("dies",), others, order=1, says=""),
    )


def enclosing(inside: list[el.Trigger]) -> Steps:
    """Those around whom a cloud forms have not entered it, but what holds all through it holds for them."""
    entering = [trigger for trigger in inside if "effect_begins" in trigger.on]
    if not any(trigger.once_a_turn for trigger in entering):
        return (a.Enter(),)
    lasting = (step for trigger in entering if not trigger.once_a_turn for step in trigger.steps)
    return (
        a.Enter(settled=True),
        *(step for step in lasting if isinstance(step, a.AddEffect) and step.during),
    )


def for_members(cue: Cue, steps: Steps, qualities: tuple[str, ...]) -> list[el.Trigger]:
    """One trigger, or two if it does otherwise as a turn starts."""
    paid = paid_at_once(steps)
    if "turn_start" not in cue.inside or paid == steps:
        return [_for_members(cue, steps, qualities)]
    starting = _for_members(cue._replace(inside=("turn_start",)), paid, qualities)
    others = tuple(moment for moment in cue.inside if moment != "turn_start")
    at_other_times = [_for_members(cue._replace(inside=others), steps, qualities)] if others else []
    return [*at_other_times, replace(starting, order=AFTER_REGAINING)]


def _for_members(cue: Cue, steps: Steps, qualities: tuple[str, ...]) -> el.Trigger:
    """Whoever is spared by its one roll hears nothing of it."""
    rolls = [step for step in steps if not isinstance(step, a.Note)]
    spared = rolls[0].when if len(rolls) == 1 else ()
    whom = tuple("not with_source" if clause == "enemy" else clause for clause in cue.whom)
    senses = {"visual": "not blinded", "auditory": "not deafened"}
    whom += tuple(clause for trait, clause in senses.items() if trait in qualities)
    steps = tuple(map(_through_its_turn, steps)) if cue.inside == ("turn_end",) else steps
    rolls = [step for step in steps if not isinstance(step, a.Note)]
    return el.Trigger(
        cue.inside,
        tuple(on_itself(replace(step, when=()) if spared and step in rolls else step) for step in steps),
        offer=not cue.sure,
        once_a_turn=any(isinstance(step, a.Save | a.Damage | a.Affliction) for step in rolls),
        qualities=qualities,
        when=of_itself((*whom, *spared)),
    )


def _through_its_turn(step: a.Step) -> a.Step:
    """A round that begins as its bearer's turn ends includes the next."""
    if isinstance(step, a.AddEffect) and step.duration == a.Duration(1):
        return replace(step, duration=a.Duration(until="end", whose="target"))
    return a.with_branches(step, lambda steps: tuple(map(_through_its_turn, steps)))
