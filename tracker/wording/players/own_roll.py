"""The allow-list for a roll that is asked of a player, before the entry that it belongs to is written."""

from collections.abc import Iterable

from tracker.model.base import Record
from tracker.model.entry import Entry
from tracker.model.events import ActionUsed, DamageTaken, Event, Tested
from tracker.wording.arithmetic import title_of
from tracker.wording.lines import Line
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.players.log import PublicLog
from tracker.wording.words import capital

ASKED_KINDS = ("save", "check", "initiative")
_MOST_LINES = 4


class OwnRoll(Record):
    """A d20 test as its player would set it up, knowing of no secret effect and no DC."""

    title: str
    cause: str = ""
    edge: int = 0  # 1 with advantage, -1 with disadvantage
    bonus: int = 0
    extra: tuple[str, ...] = ()  # dice that the tracker adds, such as a blessing's
    so_far: tuple[Line, ...] = ()  # what the command has done to them, as the players' log will have it


def tested_in(entry: Entry, key: str) -> Tested | None:
    return next((event for event in entry.events if type(event) is Tested and event.key == key), None)


def own_roll(feed: PlayersFeed, entry: Entry, key: str) -> OwnRoll | None:
    """None if it is no roll for a phone, or if asking for it would tell a secret."""
    sight, effects = feed.at_head()
    test, log = tested_in(entry, key), PublicLog(sight, sight, effects)
    if test is None or test.kind not in ASKED_KINDS or entry.secret or not sight.in_party(test.who):
        return None
    if test.kind != "initiative" and not log.is_public(test):
        return None

    def is_open(cause: str) -> bool:
        return not (effects.conceals(test.who, cause) or effects.conceals(test.against, cause))

    before = entry.events[: entry.events.index(test)]
    title, cause = title_of(sight.rules, test), ""
    if test.cause == "concentration":
        title, cause = "Concentration", title
    elif rival := sight.known(test.against):
        used = [event.action for event in before if type(event) is ActionUsed and event.who == rival.id]
        named = used and sight.is_undisguised(rival.id)
        cause = f"Against {rival.public_label}" + (f"'s {used[-1]}" if named else "")
    elif test.cause:
        cause = f"Against being {test.cause}"
    for event in _suffered(before, test.who):
        log.tell_event(event)
    terms = [term for term in test.terms if is_open(term.source)]
    return OwnRoll(
        title=capital(title),
        cause=capital(cause),
        edge=any(map(is_open, test.advantage)) - any(map(is_open, test.disadvantage)),
        bonus=sum(term.value for term in terms if not term.roll),
        extra=tuple(f"{term.roll.dice} {term.source}" for term in terms if term.roll),
        so_far=tuple(log.rows.lines()[-_MOST_LINES:]),
    )


def _suffered(events: Iterable[Event], who: int | None) -> Iterable[Event]:
    for event in events:
        is_attack = type(event) is Tested and event.kind == "attack" and event.against == who
        if is_attack or (type(event) is DamageTaken and event.who == who):
            yield event
