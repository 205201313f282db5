"""What was typed in the command bar and the prompts, kept from one run to the next."""

from contextlib import suppress

from msgspec import DecodeError, json

from tracker.config.folders import user_data
from tracker.errors import TrackerError
from tracker.files.atomic import write_atomically
from tracker.files.documents import read_bytes

Histories = dict[str, list[str]]
"""Oldest first: the bar's under "", and each prompt's under its verb."""

_FILE = "history.json"
_MOST = 200  # lines of each


def load_histories() -> Histories:
    """A history is only a convenience, so one that cannot be read or written is passed over."""
    with suppress(TrackerError, DecodeError, UnicodeError):
        return json.decode(read_bytes(user_data(_FILE)), type=Histories)
    return {}


def save_histories(histories: Histories) -> None:
    if kept := {verb: lines[-_MOST:] for verb, lines in histories.items() if lines}:
        with suppress(TrackerError):
            write_atomically(user_data(_FILE), json.encode(kept))
