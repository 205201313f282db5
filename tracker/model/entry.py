"""The lines of a journal."""

from typing import Literal

from msgspec import Struct

from tracker.dice import Fallen, Typed
from tracker.model.amendments import AnyAmendment
from tracker.model.commands import Command
from tracker.model.events import Event
from tracker.model.requests import Correct
from tracker.model.ruleset import RuleSet
from tracker.model.state import State

FORMAT = "d20-tracker journal"
VERSION = 2


class _Line(Struct, frozen=True, omit_defaults=True, gc=False, tag_field="line"):
    pass


class Header(_Line, frozen=True, tag="header"):
    """All that a fight needs before its first entry."""

    format: str
    version: int
    title: str
    began: float  # seconds since the epoch
    rules: RuleSet
    start: State
    encounter: str = ""  # the file or sample that it was opened from
    notes: str = ""  # the encounter's, for the GM
    seed: int | None = None
    follows: str = ""  # the journal of the evening's fight before it, from this one's folder


class Entry(_Line, frozen=True, tag="entry"):
    """One gesture with all its consequences. Ids count from 1, and 0 is the start of the fight."""

    id: int
    parent: int  # the entry whose state its events apply to
    time: float
    command: Command | Correct
    events: tuple[Event, ...]
    dice: dict[str, Fallen] = {}
    amends: int | None = None  # the entry that it takes the place of, and that undo goes back to
    amendments: tuple[AnyAmendment, ...] = ()  # all so far, oldest first
    typed: tuple[Typed, ...] = ()  # after `rolled`, here or in the entry that it amends
    secret: bool = False
    by: str = ""  # the player who gave the command; empty for the GM
    asked: dict[str, str] = {}  # the key of each roll that was asked for -> the player who answered, or ""
    # Of a `Correct`: the older entry and all after it, resolved again. They come before this one, which
    # `amends` the head that they replace, so the whole is one line to write and one step to undo.
    rebuilt: "tuple[Entry, ...]" = ()
    origin: int = 0  # of one that was rebuilt, the id that it had at first
    inserted: bool = False  # a correction has put it in
    round: int = 0  # with `finished`, lets a list of fights read only each journal's last line
    finished: bool = False
    title: str = ""  # likewise, once the fight has been retitled


class HeadMoved(_Line, frozen=True, tag="head"):
    to: int
    by: Literal["undo", "redo"]
    time: float
    round: int = 0
    finished: bool = False
    title: str = ""
