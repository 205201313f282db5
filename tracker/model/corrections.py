"""The parts of a correction's summary."""

from tracker.model.base import Record
from tracker.model.state import Side, Status


class Mention(Record):
    """An entry in a few words. Creatures go by their labels, since a correction can take them away."""

    do: str  # its command's tag
    name: str = ""  # of the action, the condition or the save
    actors: tuple[str, ...] = ()
    aimed_at: tuple[str, ...] = ()
    why: str = ""  # it can no longer happen


class Standing(Record):
    hp: int
    temp_hp: int
    status: Status
    conditions: tuple[str, ...] = ()
    concentrating: str | None = None


class Difference(Record):
    """How a correction leaves one creature. Without a standing, it is not in the fight."""

    label: str
    side: Side
    was: Standing | None
    now: Standing | None
