"""A recap for campaign notes."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from tracker.rules.turns.order import HORDE
from tracker.text import printable
from tracker.wording.lines import Line, plain
from tracker.wording.recap.model import Evening, Recap, Standing
from tracker.wording.recap.story import story_of
from tracker.wording.statistics import chart_lines, dice_sentences, table
from tracker.wording.words import around_label, gathered, label_order

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_MARKUP = re.compile(
    r"""(?P<dice>\[[\d(][\d ()→!]*\](?=[ ),]))  # faces, which cannot become a link
    | [\\`*_\[\]|~\#$^&<>{}@] | :(?=//) | (?<=www)\. | =(?==) | %(?=%)  # also what note-taking apps add
    """,
    re.VERBOSE,
)
_LIST_MARKER = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+]))(.)")


def escaped(text: str) -> str:
    """Text that Markdown shows as it is."""
    text = _MARKUP.sub(
        lambda found: found["dice"] or _ENTITIES.get(found[0], f"\\{found[0]}"), printable(text)
    )
    return _LIST_MARKER.sub(r"\1\\\2", text)


def _line(spans: Line) -> str:
    """Criticals and deaths are in bold. Their words are our own, so they need no escaping."""
    pieces, run = [], ""
    for text, role in spans:
        if role in ("critical", "death"):
            pieces += [escaped(run), f"**{text}**"]
            run = ""
        else:
            run += text
    return "".join(pieces) + escaped(run)


def _table(headings: list[str], rows: Iterable[list[str]], figures_from: int) -> Iterator[str]:
    yield f"| {' | '.join(headings)} |"
    yield "|" + "".join("--:|" if at >= figures_from else "---|" for at in range(len(headings)))
    for cells in rows:
        yield f"| {' | '.join(cells)} |"
    yield ""


def _who(label: str, name: str) -> str:
    return escaped(label.join(around_label(label, name)))


def _with_the_like_gathered(order: list[Standing]) -> list[Standing]:
    """Five or more who end the fight alike share a row."""
    alike: dict[Standing, list[Standing]] = {}
    for row in order:
        alike.setdefault(replace(row, label=""), []).append(row)
    rows = []
    for row in order:
        those = alike[replace(row, label="")]
        if len(those) < HORDE:
            rows.append(row)
        elif row is those[0]:
            labels = sorted((member.label for member in those), key=label_order)
            rows.append(replace(row, label=plain(tuple(gathered((label, "plain") for label in labels)))))
    return rows


def _story(recap: Recap) -> Iterator[str]:
    for lead, text in story_of(recap):
        yield from (f"**{lead}** {escaped(text)}", "")
    if recap.summary:
        yield from (*(f"- {_line(line)}" for line in recap.summary), "")


def _sections(recap: Recap, *, story: bool = True) -> Iterator[str]:
    yield from (f"# {escaped(recap.title)}", "", escaped(" · ".join(recap.facts)), "")
    yield from _story(recap) if story else ()
    for paragraph in re.split(r"\n\s*\n", recap.notes.strip()) if recap.notes.strip() else ():
        yield from (f"> {escaped(' '.join(paragraph.split()))}", "")
    if order := _with_the_like_gathered(recap.last_order()):
        yield from ("## At the end", "")
        rows = ([_who(row.label, row.name), row.words, escaped(", ".join(row.conditions))] for row in order)
        yield from _table(["Creature", "Health", "Conditions"], rows, 3)
    headings, tallies = table(recap.statistics, fold_hordes=True)
    if headings:
        yield from ("## Statistics", "")
        rows = (
            [_who(row.label, row.name) if row.name else f"**{row.label}**", *row.cells] for row in tallies
        )
        yield from _table(["Creature", *headings], rows, 1)
        for sentence in dice_sentences(recap.statistics):
            yield from (sentence, "")
    if chart := chart_lines(recap.statistics, 72):
        # Indented, since nothing in a label can end such a block.
        yield from ("## Hit points", "", *(f"    {plain(line)}".rstrip() for line in chart), "")
    yield from _log(recap)


def _log(recap: Recap) -> Iterator[str]:
    yield from ("## Log", "")
    blank = True
    for frame in recap.frames:
        for line in frame.lines:
            opens_round = len(line) == 1 and line[0][1] == "heading"
            if opens_round or any(role == "heading" for _, role in line):
                yield from [""] * (not blank)
                yield from (f"### {_line(line)}" if opens_round else f"**{_line(line)}**", "")
                blank = True
            else:
                yield f"- {_line(line)}"
                blank = False


def as_markdown(recap: Recap) -> str:
    return "\n".join(_sections(recap)).rstrip() + "\n"


def evening_as_markdown(evening: Evening) -> str:
    lines = [f"# {escaped(evening.title)}", "", escaped(" · ".join(evening.facts)), ""]
    for recap in evening.fights:
        lines += [f"## {escaped(recap.title)}", "", *_story(recap)]
    for recap in evening.fights:
        lines += ["\n".join(_sections(recap, story=False)).rstrip(), ""]
    return "\n".join(lines)
