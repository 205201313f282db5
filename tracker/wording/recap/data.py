"""Recaps for programs: CSV and JSON."""

import csv
import io
import json

from msgspec import to_builtins
from msgspec.structs import astuple

from tracker.text import printable
from tracker.wording.lines import plain
from tracker.wording.recap.model import Evening, Frame, Recap, RollRow
from tracker.wording.recap.story import story_of

FORMAT = "d20-tracker recap"
VERSION = 1


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


def as_csv(recap: Recap) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(RollRow.__struct_fields__)
    writer.writerows(map(_cell, astuple(row)) for row in recap.rolls)
    return out.getvalue()


def _step(frame: Frame) -> dict[str, object]:
    step = {
        "round": frame.round,
        "turn": frame.turn,
        "log": list(map(plain, frame.lines)),
        "changed": frame.changed,
    }
    extras = {"order": frame.order, "entry": frame.entry}
    return step | {name: value for name, value in extras.items() if value is not None}


def evening_as_csv(evening: Evening) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow((*RollRow.__struct_fields__, "fight"))
    writer.writerows(
        map(_cell, (*astuple(row), recap.title)) for recap in evening.fights for row in recap.rolls
    )
    return out.getvalue()


def as_json(recap: Recap) -> str:
    return _json(_fields(recap))


def evening_as_json(evening: Evening) -> str:
    return _json(
        {"title": evening.title, "facts": evening.facts, "fights": list(map(_fields, evening.fights))}
    )


def _fields(recap: Recap) -> dict[str, object]:
    return {
        "title": recap.title,
        "facts": recap.facts,
        "notes": recap.notes,
        "story": [" ".join(paragraph) for paragraph in story_of(recap)],
        "summary": list(map(plain, recap.summary)),
        "creatures": recap.last_order(),
        "statistics": recap.statistics,
        "steps": list(map(_step, recap.frames)),
        "rolls": recap.rolls,
    }


def _json(fields: dict[str, object]) -> str:
    whole = {"format": FORMAT, "version": VERSION} | fields
    # In ASCII, so that no control character in a name reaches a terminal.
    return json.dumps(to_builtins(whole, str_keys=True), separators=(",", ":")) + "\n"
