"""Messages that ask the app for another screen, so that no screen need import one that leads back to it."""

from collections.abc import Sequence

from textual.message import Message

from tracker.errors import DamagedJournal
from tracker.formats.encounters import Encounter
from tracker.session import Session


class OpenFight(Message):
    def __init__(self, session: Session, remark: str = "", *, report: Sequence[str] = ()) -> None:
        """`report` is that of a repair, to be read first."""
        super().__init__()
        self.session, self.remark, self.report = session, remark, report


class OpenEncounter(Message):
    """Its unfinished fight, or else a new one."""

    def __init__(self, encounter: Encounter, seed: int | None = None) -> None:
        super().__init__()
        self.encounter, self.seed = encounter, seed


class OpenStart(Message):
    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.seed = seed


class OfferRepair(Message):
    def __init__(self, damage: DamagedJournal) -> None:
        super().__init__()
        self.damage = damage
