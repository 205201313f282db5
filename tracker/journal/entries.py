"""Making an entry: a command is resolved, and all that is known of it goes into one record."""

from collections.abc import Mapping

from msgspec.structs import replace

from tracker.dice import TableDice, Typed
from tracker.model.entry import Entry
from tracker.model.events import EffectAdded, Event
from tracker.model.requests import Correct
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.rules.newcomers import NOBODY_RETURNS, Returning
from tracker.rules.resolve import resolve
from tracker.rules.turns.victory import is_finished

Answers = Mapping[str, tuple[Typed, ...]]
"""What the GM typed for each `RollNeeded`, by its key. An empty answer has the tracker roll."""


def resolved(
    rules: RuleSet, before: State, draft: Entry, dice: TableDice, returning: Returning = NOBODY_RETURNS
) -> tuple[Entry, State]:
    """The draft with its events and its dice, and the state after it."""
    assert not isinstance(draft.command, Correct)
    events, after = resolve(rules, before, draft.command, dice, draft.amendments, returning=returning)
    kept = tuple(map(_kept_secret, events) if draft.secret else events)
    return leading_to(replace(draft, events=kept, dice=dice.fallen), after), after


def leading_to(entry: Entry, after: State) -> Entry:
    return replace(entry, round=after.round, finished=is_finished(after), title=after.title)


def who_answered(answers: Answers) -> dict[str, str]:
    return {key: getattr(answer, "by", "") for key, answer in answers.items()}


def _kept_secret(event: Event) -> Event:
    """An effect outlasts its entry, so it must carry the secret itself."""
    return (
        replace(event, effect=replace(event.effect, secret=True)) if isinstance(event, EffectAdded) else event
    )
