"""All that a browser may say. Anything else closes its connection."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.json import Decoder

from tracker.model.base import MAX_NAME, Record
from tracker.wording.players.own_sheet import MOST_TARGETS

Word = Annotated[str, Meta(max_length=MAX_NAME + 20)]
Options = Annotated[tuple[Word, ...], Meta(max_length=12)]
Figure = Annotated[int, Meta(ge=-99, le=9999)]


class _Said(Record, tag_field="do"):
    pass


class Hello(_Said, tag="hello"):
    token: Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]  # made by the browser, and kept there


class Ping(_Said, tag="ping"):
    pass


class Rolled(_Said, tag="roll"):
    """With neither faces nor a total, it is a tap."""

    ask: Word
    faces: Annotated[tuple[Annotated[int, Meta(ge=1, le=20)], ...], Meta(max_length=2)] = ()
    total: Figure | None = None


class _Wish(_Said):
    ticket: Word  # good for one wish, so that a double tap or a second sending acts once


class Take(_Wish, tag="take"):
    label: Word
    player: Annotated[str, Meta(min_length=1, max_length=24)]


class Leave(_Wish, tag="leave"):
    pass


class Withdraw(_Wish, tag="withdraw"):
    pass


class Use(_Wish, tag="use"):
    action: Word
    targets: Annotated[tuple[Word, ...], Meta(max_length=MOST_TARGETS)] = ()
    slot: Figure | None = None
    options: Options = ()
    points: Figure | None = None
    edge: Literal[-1, 0, 1] = 0
    into: Word = ""


class Hit(_Wish, tag="hit"):
    target: Word
    total: Figure
    damage: Annotated[int, Meta(ge=0, le=9999)]
    type: Word = ""
    action: Word = ""
    options: Options = ()
    critical: bool = False
    slot: Figure | None = None


class EndTurn(_Wish, tag="end"):
    pass


Wish = Take | Leave | Withdraw | Use | Hit | EndTurn
Said = Hello | Ping | Rolled | Wish

decode = Decoder[Said](Said).decode
