"""The stat block of the creature under the cursor."""

import re
from collections.abc import Sequence

from textual.geometry import Region

from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.ui.frame import Frame
from tracker.ui.rows import Row, spread, wrap
from tracker.wording.statblock import combatant_lines

_BRIEF = 7  # rows with low bandwidth
_ROOMY = 60  # columns below which an attribute shows its modifier without its score
_SCORE = re.compile(r" \(\d+\)")


class StatsPane:
    def __init__(self) -> None:
        self._top = 0
        self._who: int | None = None
        self._worded: tuple[object, Sequence[Row]] = (None, ())

    def draw(
        self,
        frame: Frame,
        area: Region,
        rules: RuleSet,
        state: State,
        who: int | None,
        *,
        brief: bool = False,
        more: str = "",
    ) -> None:
        """`brief` keeps to a few rows in few styles. `more` names the key that shows the rest."""
        if who is None:
            frame.rule(area, (("Stats", "heading"),))
            return
        if who != self._who:
            self._who, self._top = who, 0
        combatant = state.creatures[who]
        facts = combatant, state.round, state.turn, state.waiting
        if self._worded[0] != facts:
            self._worded = facts, combatant_lines(rules, state, combatant)
        title, *lines = self._worded[1]
        body = frame.rule(area, title)
        if brief or body.width < _ROOMY:
            lines = [tuple(span for span in each if not _SCORE.fullmatch(span[0])) for each in lines]
        if brief:
            body = body.crop_size((body.width, _BRIEF))
            lines = [
                tuple((text, ink if ink == "effect" else "plain") for text, ink in each) for each in lines
            ]
        rows: list[Row] = []
        for line in lines:
            if len(rows) > self._top + body.height:
                break
            if line[0][1] == "heading" and body.height > 14:
                rows.append(())
            rows += wrap(line, body.width)
        self._top = max(0, min(self._top, len(rows) - body.height))
        shown = rows[self._top : self._top + body.height]
        if shown and len(rows) > self._top + body.height:
            shown[-1] = spread(shown[-1], ((f" ▼{more}", "key"),), body.width)
        frame.fill(body, shown)
        frame.wheels.append((area, self.scroll))

    def scroll(self, step: int) -> None:
        self._top = max(0, self._top + 3 * step)
