"""Laying out one entry of a log: each consequence joins the line of its cause, and like lines merge."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import groupby

from tracker.wording.lines import Line, Span, line
from tracker.wording.words import gathered, joined

_CROWD = 5


class Row:
    """A line being written. One with `subjects` opens with their labels; any other has words of its own."""

    __slots__ = ("closing", "named", "spans", "subjects")

    def __init__(self, spans: Iterable[Span] = (), subject: int | None = None) -> None:
        self.spans = list(spans)
        self.subjects = [] if subject is None else [subject]
        self.named = False  # its last sentence is about the creature, so more can follow a comma
        self.closing: list[Span] = []

    def sentence(self, *spans: Span) -> None:
        if self.spans:
            self.spans.append((". ", "plain"))
        self.spans += spans
        self.named = False


class Rows:
    """The GM's log and the players' share this layout, and differ in `label` and in what they say."""

    def __init__(self, label: Callable[[int], Span]) -> None:
        self.label = label
        self._sections: list[list[Row]] = [[]]
        self._about: dict[int, Row] = {}
        self._lists: dict[str | Line, Row] = {}
        self._items: dict[Row, list[tuple[int, tuple[Span, ...]]]] = {}

    def section(self) -> None:
        """Nothing after this joins or merges with a line before it."""
        self._sections.append([])
        self._about.clear()
        self._lists.clear()

    def add(self, *spans: Span, about: int | None = None) -> Row:
        """A new line, which takes whatever next happens to the creature that it is `about`."""
        row = Row(spans)
        self._sections[-1].append(row)
        if about is not None:
            self._about[about] = row
        return row

    def without(self, unwanted: Container[Row]) -> None:
        self._sections = [[row for row in section if row not in unwanted] for section in self._sections]

    def open_section_with(self, *spans: Span) -> Row:
        self._sections[-1].insert(0, row := Row(spans))
        return row

    def about(self, who: int) -> Row:
        if who not in self._about:
            self._about[who] = Row(subject=who)
            self._sections[-1].append(self._about[who])
        return self._about[who]

    def close(self, who: int) -> None:
        self._about.pop(who, None)

    def is_latest(self, who: int) -> bool:
        return who in self._about and self._about[who] is self._sections[-1][-1]

    def tell(self, who: int, *spans: Span) -> None:
        """Say how a creature now stands: `Ana 0/30, DYING`."""
        row = self.about(who)
        if row.named:
            row.spans += [(", ", "plain"), *spans]
        elif row.subjects:
            row.sentence(*spans)
        else:
            row.sentence(self.label(who), (" ", "plain"), *spans)
        row.named = True

    def hit_points(self, who: int, hp: int, max_hp: int, temp_hp: int = 0) -> None:
        unit = " hp" if self.about(who).subjects else ""
        self.tell(who, (f"{hp}/{max_hp}{unit}", "strong"), (f" +{temp_hp} temp" if temp_hp else "", "good"))

    def item(self, heading: str | Line, *spans: Span, rank: int = 0) -> None:
        """Add to a line that lists many small things, such as initiative rolls, lowest `rank` first."""
        if heading not in self._lists:
            opening = line((f"{heading}: ", "strong")) if isinstance(heading, str) else line(heading, ": ")
            self._lists[heading] = self.add(*opening)
        self._items.setdefault(self._lists[heading], []).append((rank, spans))

    def lines(self) -> list[Line]:
        """Once, when all has been told."""
        for row, items in self._items.items():
            row.spans += joined(
                _with_crowds_gathered(spans for _, spans in sorted(items, key=lambda item: item[0]))
            )
        lines = []
        for section in self._sections:
            alike: dict[object, Row] = {}
            for row in section:
                row.spans += row.closing
                first = alike.setdefault(tuple(row.spans) if row.subjects else row, row)
                if first is not row and first.subjects[-1] == row.subjects[0]:
                    alike[row] = row  # the same thing happened to it twice
                elif first is not row:
                    first.subjects += row.subjects
            for row in alike.values():
                opening = [*gathered(map(self.label, row.subjects)), (": ", "plain")] if row.subjects else []
                lines.append(line(opening, row.spans))
        return lines


def _with_crowds_gathered(items: Iterable[tuple[Span, ...]]) -> Iterator[Sequence[Span]]:
    """Each item opens with a label. Many in a row that say the same become one: `G1-25 12`."""
    for rest, run in groupby(items, lambda spans: spans[1:]):
        alike = list(run)
        yield from alike if len(alike) < _CROWD else [[*gathered(spans[0] for spans in alike), *rest]]
