"""What every format is written from. The GM's recap and the players' fill it separately."""

from collections.abc import Container, Sequence

from msgspec import Struct

from tracker.analysis.statistics import Statistics
from tracker.model.base import Record
from tracker.model.entry import Entry
from tracker.model.state import Beaten, Side
from tracker.wording.lines import Line


class Standing(Record):
    """A row of the initiative list."""

    label: str
    name: str
    side: Side
    health: str = ""
    hp: int | None = None
    max_hp: int | None = None
    temp_hp: int = 0
    defence: int | None = None
    conditions: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        """`12/31 +5 temp`, `0/31 dying`, or only `bloodied`."""
        if self.hp is None:
            return self.health
        return (
            f"{self.hp}/{self.max_hp}{f' +{self.temp_hp} temp' * bool(self.temp_hp)} {self.health}".rstrip()
        )


class RollRow(Struct, frozen=True, gc=False, kw_only=True):
    """One roll. The fields are the columns of the CSV."""

    step: int
    round: int
    who: str = ""
    who_name: str = ""
    kind: str
    name: str = ""
    target: str = ""
    dice: str = ""
    faces: str = ""
    natural: int | None = None
    modifier: int | None = None
    total: int | None = None
    needed: int | None = None
    result: str = ""
    note: str = ""


class Frame(Record):
    """One step of the fight, and only what it changed in the list."""

    lines: Sequence[Line]
    round: int
    turn: str | None
    changed: tuple[Standing, ...] = ()
    order: tuple[str, ...] | None = None
    entry: Entry | None = None  # for the GM
    strikers: dict[str, str] = {}  # who last hurt each creature in this step
    beaten: dict[str, Beaten] = {}
    said: tuple[str, ...] = ()  # by the GM, to the players
    rested: bool = False


def until_the_rest(frames: Sequence[Frame]) -> Sequence[Frame]:
    """Without a rest that no turn or blow came after, and what followed it: that is past the fight's end."""
    end = len(frames)
    for at in range(end - 1, 0, -1):
        frame, before = frames[at], frames[at - 1]
        if frame.rested and frame.round:
            end = at
        elif frame.strikers or frame.round != before.round or frame.turn not in (before.turn, None):
            break
    return frames[:end]


class Recap(Record):
    title: str
    facts: tuple[str, ...]  # such as the rule set and the date
    defence: str  # the game's word for it; empty where it is not shown
    frames: list[Frame]  # the first is the start, with everyone in it
    rolls: list[RollRow]
    statistics: Statistics
    summary: Sequence[Line] = ()
    notes: str = ""
    kinds: Container[str] = ()  # the published creatures' names in lower case, which are nobody's own

    def last_order(self) -> list[Standing]:
        """The list as the fight left it, with the party as it was before it rested."""
        rows = {row.label: row for frame in self.frames for row in frame.changed}
        fought = (row for frame in until_the_rest(self.frames) for row in frame.changed)
        rows.update((row.label, row) for row in fought if row.side != "foe")
        order = next(frame.order for frame in reversed(self.frames) if frame.order is not None)
        return [rows[label] for label in order]


class Evening(Record):
    """Several fights in one recap."""

    title: str
    facts: tuple[str, ...]
    fights: list[Recap]


def result_word(kind: str, success: bool | None, critical: bool, fumble: bool) -> str:
    word = "" if success is None else (("failure", "success"), ("miss", "hit"))[kind == "attack"][success]
    if critical and success:
        return f"critical {word}"
    return "fumble" if fumble and success is False else word
