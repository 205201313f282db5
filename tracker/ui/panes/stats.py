"""A stat block, under whatever the screen puts above it: the attacker's actions, or how the fight ended."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.ui.base_app import tracker_of
from tracker.ui.panes.base import Panel, Scroll, Section
from tracker.ui.rows import Row, titled_line, wrap
from tracker.wording.statblock import combatant_lines

_BRIEF = 7  # rows with low bandwidth

Clickable = tuple[Row, Callable[[], object] | None]


class Lead(Struct, frozen=True):
    title: Row
    rows: Sequence[Clickable]
    note: Row = ()


class StatsPane(Panel):
    divided = True

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self._reading = Scroll()
        self.on_wheel = self._reading.wheel
        self._who: int | None = None
        self._worded: tuple[object, Sequence[Row]] = (None, ())

    def show_creature(
        self,
        rules: RuleSet,
        state: State,
        who: int | None,
        *,
        lead: Callable[[int, int], Lead | None] = lambda width, height: None,
        note: str = "",
        more: str = "",
    ) -> None:
        """`lead` is given the room that there is. `more` names the key that shows the whole stat block."""

        def sections(width: int, height: int) -> list[Section]:
            found: list[Section] = []
            self.clicks = {}
            if first := lead(width, height):
                rows = [row for row, _ in first.rows] + [()] * (height > 20)
                self.clicks = {y: click for y, (_, click) in enumerate(first.rows, 1) if click}
                found.append((titled_line(first.title, first.note, width), rows))
                height -= len(rows) + 1
            if who is not None and height > 0:
                title, *lines = self._lines(rules, state, who)
                rule = titled_line(title, ((note, "dim"),) if note else (), width)
                found.append((rule, self._rows_of(lines, width, height, more)))
            return found or [(titled_line((("Stats", "heading"),), (), width), ())]

        self.show_sections(sections)

    def _lines(self, rules: RuleSet, state: State, who: int) -> Sequence[Row]:
        if who != self._who:
            self._who, self._reading.top = who, 0
        facts = state.creatures[who], state.round, state.turn, state.waiting
        if self._worded[0] != facts:
            self._worded = facts, combatant_lines(rules, state, state.creatures[who])
        return self._worded[1]

    def _rows_of(self, lines: Sequence[Row], width: int, height: int, more: str) -> list[Row]:
        brief = tracker_of(self).settings.low_bandwidth
        height = min(height, _BRIEF) if brief else height
        rows: list[Row] = []
        for line in lines:
            if len(rows) > self._reading.top + height:
                break
            if brief:
                line = tuple((text, ink if ink == "effect" else "plain") for text, ink in line)
            if line or height > 14:
                rows += wrap(line, width)
        return self._reading.window(rows, width, height, more)
