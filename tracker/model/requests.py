"""What a session takes: a command, or a change to the fight's history."""

from tracker.dice import Fallen, Typed
from tracker.model.amendments import AnyAmendment
from tracker.model.base import Record
from tracker.model.commands import Command


class Correct(Record, tag_field="do", tag="correct"):
    """Amend an older entry, put a command before it or, with neither, take it out."""

    entry: int  # its id
    amendment: AnyAmendment | None = None
    first: Command | None = None


class Undo(Record):
    pass


class Redo(Record):
    pass


class Request(Record):
    """One gesture, as a session takes it."""

    command: Command | AnyAmendment | Correct | Undo | Redo
    typed: tuple[Typed, ...] = ()  # what followed `rolled`
    secret: bool = False  # players do not see its rolls
    by: str = ""  # the player who gave it; empty for the GM
    # Reactions that were taken while a roll was being asked for, and the dice that had fallen by then.
    amendments: tuple[AnyAmendment, ...] = ()
    fallen: dict[str, Fallen] = {}
