"""All that a browser is sent of the fight. It is made only of `wording.players`, and a device's own wishes.

The page has one document, and each message is a JSON merge patch (RFC 7396) of it, with the log apart.
"""

from itertools import groupby, takewhile
from typing import Any, get_args

from msgspec import to_builtins
from msgspec.json import encode

from tracker.dice import Total
from tracker.remote.web.devices import Device
from tracker.remote.web.table import Table
from tracker.remote.web.wishes import seems_to_act
from tracker.wording.lines import Line, Role
from tracker.wording.players.explanations import condition_meanings, last_rolls
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.players.own_sheet import own_sheet

LOG_LINES = 80
_ROLE_LETTERS = {role: chr(ord("a") + index) for index, role in enumerate(get_args(Role))}

Document = dict[str, Any]
Log = tuple[int, list[Line]]  # how many lines came before these


class Scenery:
    """The document as the fight stands now. What is shared or slow is worked out once."""

    def __init__(self, feed: PlayersFeed) -> None:
        view, (sight, _) = feed.view, feed.at_head()
        self._feed = feed
        self._sheets: dict[int, Document] = {}
        self.log: Log = max(len(feed.log) - LOG_LINES, 0), feed.log[-LOG_LINES:]
        self._shared: Document = {
            "roles": {letter: role for role, letter in _ROLE_LETTERS.items()},
            "clock": {"round": view.round, "turn": view.turn, "next": view.next, "over": sight.state.ended},
            "order": [row.label for row in view.order],
            "rows": {row.label: to_builtins(row) for row in view.order},
            "meanings": condition_meanings(feed),
            "rolls": last_rolls(feed),
            "types": sight.rules.damage_types,
            "lacks": sight.rules.lacks,
        }

    def document_for(self, table: Table, device: Device) -> Document:
        seat, who = table.seat_of(device), table.character_of(device)
        document = self._shared | {
            "ticket": device.ticket,
            "told": device.told,
            "paused": table.fight.trouble is not None,
            "waiting": table.own_words_of(device),
        }
        if seat:
            document["seat"] = {"player": seat.player, "character": seat.character}
        if who:
            if who.id not in self._sheets:
                sheet = own_sheet(self._feed, who)
                self._sheets[who.id] = to_builtins(sheet) | {
                    "lines": list(map(packed, sheet.lines)),
                    "acting": seems_to_act(self._feed, who),
                }
            document["me"] = self._sheets[who.id]
        ask_id, roll = table.ask_of(device) or ("", None)
        if roll and roll.shown:
            answer = roll.answer and [face.total if isinstance(face, Total) else face for face in roll.answer]
            document["ask"] = to_builtins(roll.shown) | {
                "id": ask_id,
                "so_far": list(map(packed, roll.shown.so_far)),
                "totals": roll.totals,
                "answer": answer,
            }
        return document


def packed(line: Line) -> list[str]:
    """Each run of text, after the letter of its role."""
    runs = groupby(line, key=lambda span: span[1])
    return [_ROLE_LETTERS[role] + "".join(text for text, _ in spans) for role, spans in runs]


class Copy:
    """What one connection has been sent."""

    def __init__(self) -> None:
        self._document: Document = {}
        self._log: Log = (0, [])

    def update(self, document: Document, log: Log) -> bytes | None:
        """The message that brings it up to date. A change that is only a secret sends not a byte."""
        message = _patch(self._document, document)
        if log != self._log:
            message["log"] = _log_patch(self._log, log)
        self._document, self._log = document, log
        return encode(message) if message else None


def _patch(old: Document, new: Document) -> Document:
    patch: Document = {name: None for name in old if name not in new}
    for name, value in new.items():
        if value is not (before := old.get(name)) and value != before:
            patch[name] = _patch(before, value) if type(before) is type(value) is dict else value
    return patch


def _log_patch(old: Log, new: Log) -> Document:
    """The new lines are `before`, then `keep` old ones after the first `skip`, then `add`."""
    (old_first, old_lines), (first, lines) = old, new
    skip, earlier = max(first - old_first, 0), max(old_first - first, 0)  # undo brings earlier lines back
    pairs = zip(old_lines[skip:], lines[earlier:], strict=False)
    keep = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    before, add = (list(map(packed, part)) for part in (lines[:earlier], lines[earlier + keep :]))
    return {"before": before, "skip": skip, "keep": keep, "add": add}
