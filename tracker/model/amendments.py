"""The ways to change an entry, which is then resolved again with the same dice."""

from typing import Literal

from tracker.dice import Typed
from tracker.model.base import Record
from tracker.model.commands import Mods


class Amendment(Record, tag_field="amend"):
    """One intervention in an entry, which is then resolved again with the same dice."""

    key: str  # of the test, roll or damage in that entry's events; empty if it is about all of it
    who: int | None  # who rolled it; for `React`, `Halve` and `Spare`, who was hit


class Overrule(Amendment, tag="overrule"):
    success: bool
    setback: str | None = None  # failing forward, with its note


class ResistLegendarily(Amendment, tag="legendary_resistance"):
    pass


class React(Amendment, tag="react"):
    """Spend the reaction for more defence against the attack with this key."""

    defence: int
    action: str = ""  # the creature's own reaction, which may cost more and last less


class Halve(Amendment, tag="halve"):
    """Spend the reaction to halve the damage with this key."""

    action: str = ""


class Spare(Amendment, tag="spare"):
    """The damage with this key knocks out instead of killing."""


class Adjust(Amendment, tag="adjust"):
    """A forgotten advantage, bonus, cover or optional trait."""

    mods: Mods


class Reface(Amendment, tag="reface"):
    """The real dice, or the announced total, of the roll with this key."""

    typed: tuple[Typed, ...]


class Decide(Amendment, tag="decide"):
    """Take the trigger with this key that was only offered, or pass over one that ran by itself."""

    fires: bool
    cause: str
    slot: int | None = None


class Resist(Amendment, tag="resist"):
    """A forgotten resistance, immunity or vulnerability, which costs nothing."""

    change: Literal["resist", "immune", "vulnerable"] = "resist"
    only: tuple[str, ...] = ()  # damage types; none means all
    amount: int = 0  # without it, half or double


class Retarget(Amendment, tag="retarget"):
    """What was aimed at `who` was meant for another."""

    to: int


AnyAmendment = (
    Overrule | ResistLegendarily | React | Halve | Spare | Adjust | Reface | Decide | Resist | Retarget
)
