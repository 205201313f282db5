"""Messages that ask the app for another screen, so that no screen need import one that leads back to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message

from tracker.errors import DamagedJournal
from tracker.formats.encounters import Encounter
from tracker.session import Session


@dataclass
class OpenFight(Message):
    session: Session
    remark: str = ""
    report: Sequence[str] = ()  # of a repair, to be read first


@dataclass
class OpenEncounter(Message):
    """Its unfinished fight, or else a new one."""

    encounter: Encounter
    seed: int | None = None


@dataclass
class OpenStart(Message):
    seed: int | None = None


@dataclass
class OfferRepair(Message):
    damage: DamagedJournal
