"""The panes that a fight and a replay share, and the line that heads them."""

from collections.abc import Sequence

from tracker.model.state import Combatant, State
from tracker.rules.labels import stem_of
from tracker.rules.turns.order import next_up
from tracker.ui.base_app import tracker_of
from tracker.ui.panes.base import Group, has_boxes
from tracker.ui.panes.initiative import InitiativePane
from tracker.ui.panes.last_roll import LastRollPane
from tracker.ui.panes.log import LogPane
from tracker.ui.panes.stats import StatsPane
from tracker.ui.rows import Row, joined, shortened, width_of
from tracker.wording.words import counted, is_named_by_label, label

_MEDIUM, _WIDE = 110, 170  # columns
_TALL = 34  # rows from which the last roll is shown
_ROLL_HEIGHT = 8


class FightPanes(Group):
    """app.tcss has the three arrangements. The height of the list follows its length."""

    ALLOW_SELECT = True

    def __init__(self) -> None:
        self.initiative, self.log_pane = InitiativePane(id="initiative"), LogPane(id="log")
        self.attacker, self.stats = StatsPane(id="attacker"), StatsPane(id="stats")
        self.last_roll = LastRollPane(id="roll")
        super().__init__(self.initiative, self.attacker, self.stats, self.log_pane, self.last_roll, id="body")
        self.is_wide = False
        self._arranged: object = None

    def arrange_for(self, creatures: int) -> None:
        app = tracker_of(self)
        width, height = app.size.width, app.size.height - 3
        with_roll = width >= _MEDIUM and app.size.height >= _TALL and not app.is_sparing
        self.is_wide = with_roll and width >= _WIDE
        if self.is_wide:
            classes, rows = "-wide -with-roll", "11fr 9fr"
        elif width >= _MEDIUM:
            wanted = (creatures + 7) // 4 * 4 + has_boxes(self)  # in steps, so that the panes seldom move
            top = min(max(wanted, min(height // 3, 16)), height * 3 // 5)
            classes = "-medium" + " -with-roll" * with_roll
            rows = f"{top} 1fr" + f" {_ROLL_HEIGHT}" * with_roll
        else:
            classes, rows = "", f"{max(1, min(height * 3 // 5, 22))} 1fr"
        if self._arranged != (classes, rows, width):
            self._arranged = classes, rows, width
            # The list needs its columns more than the stats do.
            self.styles.grid_columns = None if classes else f"{max(width // 2 + 1, min(37, width - 25))} 1fr"
            self.set_classes(classes)
            self.styles.grid_rows = rows


def fight_heading(state: State, *, is_over: bool, horde: Sequence[Combatant] = ()) -> Row:
    """`horde` is the folded group whose turn it is."""
    if not state.round:
        count = len(state.in_order())
        return (" Not begun ", "badge"), (f"  {counted(count, 'creature')}" * bool(count), "dim")
    row: Row = ((f" Round {state.round} ", "badge"),)
    if is_over:
        return (*row, ("  The fight is over", "strong"))
    if state.turn is not None:
        who = state.creatures[state.turn]
        name = "" if is_named_by_label(who) else f" {who.name}"
        acting = f"{stem_of(who.label)}*" if horde else who.label
        row += ((f"  ► {acting}", "turn"), *shortened(((name, "turn"),), 22))
    if after := next_up(state, besides={who.id for who in horde}):
        row += (("  next ", "dim"), label(after))
    return row


def fight_title(title: str, rules: str, beside: Row, width: int) -> Row:
    """The right of a header. The title gives way first, and the rule set's name is never cut."""
    room = width - width_of(beside) - len(rules) - 7
    cut = shortened(((title, "dim"),), room) if room > 8 else ()
    return joined([cut, ((f"{rules} ", "dim"),)]) if room > -5 else ()
