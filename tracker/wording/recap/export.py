"""Making a fight's recap in a format, and writing it where it replaces nothing else."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tracker.config.backups import replace_file
from tracker.errors import NotStored, Refused
from tracker.journal.listing import is_journal
from tracker.journal.timeline import Timeline
from tracker.wording.recap.data import FORMAT, as_csv, as_json, evening_as_csv, evening_as_json
from tracker.wording.recap.markdown import as_markdown, evening_as_markdown
from tracker.wording.recap.model import Evening, Recap
from tracker.wording.recap.page import as_html, evening_as_html
from tracker.wording.words import counted

_WRITERS = {"md": as_markdown, "html": as_html, "csv": as_csv, "json": as_json}
_EVENING_WRITERS = {
    "md": evening_as_markdown,
    "html": evening_as_html,
    "csv": evening_as_csv,
    "json": evening_as_json,
}
BY_SUFFIX = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".csv": "csv", ".json": "json"}
_MAX_RECAP = 64 * 2**20  # bytes; a larger file is not read to see whether it is one
# Markdown has no mark of its own, so it must have a recap's shape from its first line to its last.
_RECAP = re.compile(
    rf"""
    \{{\s*"format":\s*"{re.escape(FORMAT)}"
    | step,round,who,who_name,kind,
    | <!doctype\ html>\n(?s:.*)\n<script\ id="fight"\ type="application/json">
    | (?:\#\ .*\n\n\d+\ fights\ .*\n\n (?:(?:\#\#\ |-\ |\*\*).*\n|\n)*+)?
      (?:\#\ .*\n\n.*\n\n (?:(?:[>-]\ |\*\*(?:The\ \w+|Round\ \d+)\.\*\*\ ).*\n|\n)*+
        (?:\#\#\ At\ the\ end\n (?:\|.*\n|\n)*+)?
        (?:\#\#\ Statistics\n (?:[^\#\n].*\n|\n)*+)?
        (?:\#\#\ Hit\ points\n (?:\ {{4}}.*\n|\n)*+)?
        \#\#\ Log\n (?:(?:-\ |\#\#\#\ |\*\*).*\n|\n)*+
      )++ \Z
    """,
    re.VERBOSE,
)


class NotARecap(Refused):
    """The file holds something else. Ask, and write again with `force`."""


def recap_content(fights: Timeline | Sequence[Timeline], kind: str = "md", *, players: bool = False) -> bytes:
    recaps = [
        _recap(timeline, players) for timeline in ([fights] if isinstance(fights, Timeline) else fights)
    ]
    if len(recaps) == 1:
        return _WRITERS[kind](recaps[0]).encode()
    if players:  # whose recaps have no titles of their own
        recaps = [replace(recap, title=f"Fight {number}") for number, recap in enumerate(recaps, 1)]
    facts = counted(len(recaps), "fight"), counted(sum(recap.frames[-1].round for recap in recaps), "round")
    return _EVENING_WRITERS[kind](Evening("The evening", facts, recaps)).encode()


def _recap(timeline: Timeline, players: bool) -> Recap:
    if players:
        from tracker.library.lookup import published_cards
        from tracker.wording.players.feed import PlayersFeed
        from tracker.wording.recap.public import players_recap

        feed = PlayersFeed(timeline)
        return players_recap(feed.view_at(0), feed.steps, published_cards(timeline.rules))
    from tracker.wording.recap.gm import gm_recap

    return gm_recap(timeline)


def write_recap(
    fights: Timeline | Sequence[Timeline],
    path: Path,
    kind: str | None = None,
    *,
    players: bool = False,
    force: bool = False,
) -> None:
    """Without `kind`, the file's ending says which. Not even `force` replaces a journal."""
    content = recap_content(fights, kind or BY_SUFFIX.get(path.suffix.lower(), "md"), players=players)
    try:
        if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
            path.write_bytes(content)
            return
        if is_journal(path):
            raise Refused(f"{path} is a fight's journal, and a recap will not replace it. Name another file.")
        if path.exists() and not force and not _is_recap(path):
            raise NotARecap(f"{path} exists, and is not a recap as the tracker wrote it.")
    except OSError as error:
        raise NotStored(f"{path}: could not be written: {error.strerror}.") from error
    replace_file(path, content)


def _is_recap(path: Path) -> bool:
    if path.stat().st_size > _MAX_RECAP:
        return False
    text = path.read_text("utf-8-sig", errors="replace")
    title, _, facts, *_ = *text.split("\n", 3), "", ""
    ours = " · " in facts or "\n| Creature | " in text or text.endswith("\n## Log\n")
    if title.startswith("# ") and not ours:  # notes may have a title and a "Log" too
        return False
    return not text or bool(_RECAP.match(text))
