"""The latest roll, large enough to read out at a glance, over those that came before it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.ui.large_text import HEIGHTS, large
from tracker.ui.panes.base import Panel, Section
from tracker.ui.rows import Row, fit, spread, titled_line, width_of, wrap
from tracker.wording.last_roll import Figure, ShownRoll, rolls_of

_MEMORY = 60  # entries searched for rolls
_TALL = 16  # rows from which the figures are drawn at twice the size


class LastRollPane(Panel):
    divided = True

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self._made: tuple[object, list[Section]] = (None, [])

    def show_rolls(self, rules: RuleSet, state: State, entries: Sequence[Entry], count: int) -> None:
        def latest_first() -> Iterator[ShownRoll]:
            for entry in reversed(entries[max(0, count - _MEMORY) : count]):
                yield from reversed(rolls_of(rules, state, entry))

        def sections(width: int, height: int) -> list[Section]:
            key = entries[count - 1].id if count else 0, count, width, height
            if self._made[0] != key:
                self._made = key, _sections(latest_first(), width, height)
            return self._made[1]

        self.show_sections(sections)


def _sections(rolls: Iterator[ShownRoll], width: int, height: int) -> list[Section]:
    title: Row = (("Last roll", "heading"),)
    if (roll := next(rolls, None)) is None:
        return [(titled_line(title, (), width), [(("Nothing has been rolled yet.", "dim"),)])]
    gap: list[Row] = [()] * (height >= _TALL)
    rows = [*gap, *wrap(roll.title, width)[:2], *gap, *_figures(roll.figures, width, height), *gap]
    rows += [_centred(row, width) for row in wrap(roll.verdict, width)] + gap
    found: list[Section] = [(titled_line(title, (), width), rows)]
    if earlier := list(islice(rolls, max(0, height - len(rows) - 1))):
        lines = [spread(other.title, ((" ", "plain"), *other.brief), width) for other in earlier]
        found.append((titled_line((("Before it", "heading"),), (), width), lines))
    return found


def _figures(figures: Sequence[Figure], width: int, height: int) -> list[Row]:
    """Side by side, each over its caption, as large as there is room for."""
    for scale in (2, 1) if height >= _TALL else (1,):
        drawn = [large(figure.text, scale) for figure in figures]
        sizes = [max(len(rows[0]), len(figure.caption)) for rows, figure in zip(drawn, figures, strict=True)]
        if (spare := width - sum(sizes)) >= 2 * len(figures):
            break
    columns = [
        (
            size + max(spare, 0) // len(figures),
            [*((text, figure.role) for text in rows), (figure.caption, "dim")],
        )
        for size, rows, figure in zip(sizes, drawn, figures, strict=True)
    ]
    return [
        tuple(span for size, column in columns for span in _centred((column[y],), size))
        for y in range(HEIGHTS[scale] + 1)
    ]


def _centred(row: Row, width: int) -> Row:
    return fit(((" " * ((width - width_of(row)) // 2), "plain"), *row), width)
