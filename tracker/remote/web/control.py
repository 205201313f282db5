"""What the server and the GM's app say to each other, as lines of JSON on a loopback socket.

No browser is ever sent any of it.
"""

from typing import Literal

from tracker.dice import Typed
from tracker.model.base import Record
from tracker.model.commands import AnnounceHit, NextTurn, UseAction
from tracker.model.requests import Request
from tracker.model.state import Combatant
from tracker.wording.lines import Line
from tracker.wording.players.allow_list import AllowList
from tracker.wording.players.own_roll import OwnRoll
from tracker.wording.words import aside, listed

LOOPBACK = "127.0.0.1"
LOCAL_NETWORK = "lan"  # in place of an address
MAX_LINE = 2**22  # bytes

PlayersCommand = UseAction | AnnounceHit | NextTurn
Verdict = Literal["accept", "trust", "decline", "done"]
"""`done` is for a command that the app has accepted and submitted itself."""


class Door(Record):
    """Where a server takes the GM's orders. The app's first line is `key`, and the server's `reply`."""

    port: int
    key: str
    reply: str
    journal: str


class Seat(Record):
    """A player's character goes by its name, which it keeps from fight to fight."""

    player: str
    character: str
    label: str  # tells twins apart
    trusted: bool = False

    def found_in(self, sight: AllowList) -> Combatant | None:
        named = [
            who
            for who in sight.state.fighters()
            if who.true_form.name == self.character and sight.passes_for_party(who.id)
        ]
        if len(named) > 1 or self.label[-1:].isdigit():
            named = [who for who in named if who.label == self.label]
        return named[0] if named else None


class Roll(Record):
    """One row of a roll call."""

    key: str
    label: str  # the GM's, of who rolls it
    who: int
    role: str
    dice: str
    target: int | None = None  # the number to beat
    totals: bool = False  # the tracker has no modifier for it, so a number is the total
    player: str = ""  # who is asked on their phone, with `shown`
    shown: OwnRoll | None = None
    answer: tuple[Typed, ...] | None = None


class Waiting(Record):
    """A character that a player has asked for, or their `command`."""

    id: int
    device: int
    words: str
    command: PlayersCommand | None = None
    by: str = ""
    turn: tuple[int, int | None] | None = None  # the round and the turn that it would end
    remark: str = ""  # why it has to be looked at

    @property
    def request(self) -> Request | None:
        return Request(self.command, by=self.by) if self.command else None

    @property
    def sentence(self) -> str:
        return self.words + aside(self.remark)[0]


class Player(Record):
    device: int
    seat: Seat | None = None
    address: str = ""  # empty while it is not connected

    @property
    def title(self) -> str:
        return f"{self.seat.player} plays {self.seat.character}" if self.seat else "Someone watches"

    @property
    def standing(self) -> str:
        return "trusted, " * bool(self.seat and self.seat.trusted) + (self.address or "away")


class _Message(Record, tag_field="is"):
    pass


class Status(_Message, tag=True):
    link: str = ""  # empty until it listens
    address: str = LOOPBACK
    journal: str = ""
    players: tuple[Player, ...] = ()
    waiting: tuple[Waiting, ...] = ()
    calling: str = ""  # a player's command that waits for `rolls`
    so_far: tuple[Line, ...] = ()
    rolls: tuple[Roll, ...] = ()
    accepted: int = 0  # how many commands the server has yet to submit
    submitted: int = 0  # and how many it has

    @property
    def is_local(self) -> bool:
        return self.address in (LOOPBACK, "::1")

    @property
    def missing(self) -> str:
        rolls = [f"{roll.label}'s {roll.role}" for roll in self.rolls if roll.answer is None]
        return f"Waiting for {listed(rolls)}" if rolls else ""


class Answered(_Message, tag=True):
    """For a roll of the GM's own command. Nothing typed is a tap."""

    call: int
    key: str
    player: str
    typed: tuple[Typed, ...]


class Notice(_Message, tag=True):
    text: str


Report = Status | Answered | Notice


class Show(_Message, tag=True):
    journal: str


class Listen(_Message, tag=True):
    address: str


class Decide(_Message, tag=True):
    id: int
    verdict: Verdict


class Trust(_Message, tag=True):
    device: int
    trusted: bool


class Drop(_Message, tag=True):
    device: int


class NewCode(_Message, tag=True):
    pass


class Stop(_Message, tag=True):
    pass


class Busy(_Message, tag=True):
    """What the GM is in the middle of. While that `holds` the fight, even trusted players' commands wait."""

    holds: bool = False
    call: int = 0
    rolls: tuple[Roll, ...] = ()  # that the GM's own command waits for


class Answer(_Message, tag=True):
    """The GM's answer to a roll of a player's command. Without a key, all that are missing are rolled."""

    key: str = ""
    typed: tuple[Typed, ...] = ()
    for_all: bool = False  # such rolls of the command


Order = Show | Listen | Decide | Trust | Drop | NewCode | Stop | Busy | Answer
