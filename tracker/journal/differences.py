"""What a correction has changed, as facts that the log can word without the old entries."""

from collections.abc import Iterable, Iterator

from tracker.model import commands as c
from tracker.model.corrections import Difference, Mention, Standing
from tracker.model.entry import Entry
from tracker.model.events import ActionUsed
from tracker.model.requests import Correct
from tracker.model.state import Combatant, State
from tracker.rules.amendments.retargeting import aimed_at
from tracker.rules.elements.queries import conditions_of


def actors_of(command: c.Command | Correct) -> tuple[int, ...]:
    if isinstance(command, c.UseAction):
        return command.actors
    actor = getattr(command, "actor", None) or getattr(command, "who", None)
    return (actor,) if actor else ()


def mention(entry: Entry, after: State, why: str = "") -> Mention:
    def labels(creatures: Iterable[int]) -> tuple[str, ...]:
        return tuple(after.creatures[who].label for who in dict.fromkeys(creatures) if who in after.creatures)

    command = entry.command
    assert not isinstance(command, Correct)
    if isinstance(command, c.NextTurn) and after.turn and not why:
        return Mention("turn_start", actors=labels([after.turn]))
    used = next((event.action for event in entry.events if type(event) is ActionUsed), "")
    name = command.name if isinstance(command, c.AddCondition | c.ClearCondition) else used
    if isinstance(command, c.Remove | c.MarkArea):
        name = command.area if isinstance(command, c.MarkArea) else command.beaten or "removal"
    targets = aimed_at(entry)
    return Mention(str(command.__struct_config__.tag), name, labels(actors_of(command)), labels(targets), why)


def differences(old: State, new: State) -> Iterator[Difference]:
    for who in (old.creatures | new.creatures).values():
        was, now = _standing(old.creatures.get(who.id)), _standing(new.creatures.get(who.id))
        if was != now and who.side != "lair":
            yield Difference(who.label, who.side, was, now)


def _standing(who: Combatant | None) -> Standing | None:
    if who is None or who.left:
        return None
    conditions = tuple(sorted(conditions_of(who))) if who.effects else ()
    return Standing(who.hp, who.temp_hp, who.status, conditions, who.concentrating)
