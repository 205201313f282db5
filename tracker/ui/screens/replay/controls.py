"""What the replay's keys work on: the reel, the cursor, the search and the filter."""

from tracker.analysis.playback import Reel, Unit
from tracker.errors import Refused
from tracker.journal.file import Journal
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.turns.victory import winner
from tracker.ui.base_app import Page
from tracker.ui.panes.fight_panes import FightPanes
from tracker.ui.panes.folding import Folds
from tracker.ui.rows import Row
from tracker.ui.screens.base import TrackerScreen
from tracker.ui.screens.replay.playback import Playback
from tracker.ui.screens.replay.timeline import TimelinePane
from tracker.wording.replay import LogSearch, Query, reel_lines


class ReplayControls(TrackerScreen):
    def __init__(self, journal: Journal, *, undone: bool = False, live: bool = False) -> None:
        """Over a `live` fight's screen, it opens at the latest entry."""
        super().__init__()
        self.timeline, self.rules, self.live = journal.timeline, journal.timeline.rules, live
        self.reel = Reel(journal.timeline, undone=undone)
        self.reel.go(len(self.reel.entries) if live else 0)
        self.playback = Playback(self, self.reel, self._played)
        self.log_search, self.sought = LogSearch(self.reel), Query("")
        self.searches: list[str] = []
        self.panes, self.track = FightPanes(), TimelinePane(self.reel, self.action_go)
        self.folds = Folds(self.rules)
        self.pinned: int | None = None  # until the GM moves it, the cursor follows the turn
        self._rearranged()
        if journal.notices and not live:
            self.say(f"! {' '.join(journal.notices)}", "warning")

    def open(self, page: Page) -> None:
        """The moment stands still under a dialog, which may be about it."""
        self.playback.pause()
        super().open(page)

    def _played(self) -> None:
        self.panes.log_pane.follow()
        self.tracker.repaint()

    # The moment

    @property
    def state(self) -> State:
        return self.reel.state

    @property
    def is_over(self) -> bool:
        return self.state.ended or winner(self.state) is not None

    @property
    def order(self) -> list[Combatant]:
        return self.panes.initiative.order(self.state)

    @property
    def cursor(self) -> int | None:
        creatures = self.state.creatures
        for who in (self.pinned, self.state.turn):
            if who in creatures and not creatures[who].left:
                return who
        return self.order[0].id if self.order else None

    @property
    def under_cursor(self) -> Combatant:
        if (who := self.cursor) is None:
            raise Refused("Nobody is in the fight at this entry.")
        return self.state.creatures[who]

    # Moving

    def action_go(self, place: int) -> None:
        self.playback.pause()
        self.reel.go(place)
        self.panes.log_pane.follow()

    def action_step(self, unit: Unit, step: int) -> None:
        if not self.reel.step(unit, step):
            if unit == "highlight":
                self.say(f"No critical, fall or death comes {'after' if step > 0 else 'before'} this.", "dim")
            elif step > 0 and self.live:
                self.say(f"This is the latest entry. {self.keymap.key_for('leave')} goes back to the fight.")
            else:
                self.say(f"This is the {'end' if step > 0 else 'start'}.", "dim")
        self.action_go(self.reel.at)

    def action_move(self, step: int) -> None:
        if rank := self.folds.rank_of(self.state, self.cursor):
            ranks = self.folds.ranks(self.state)
            self.pinned = ranks[(ranks.index(rank) + step) % len(ranks)].first.id

    def action_fold(self) -> None:
        rank = self.folds.rank_of(self.state, self.cursor)
        if rank is None or rank.key is None:
            raise Refused("This is no group.")
        self.folds.flip(rank.key)

    def pin(self, who: int) -> None:
        self.pinned = who

    # What is shown

    def keep_to(self, who: Combatant | None) -> None:
        self.reel.keep_to(who)
        self.pinned = who.id if who else self.pinned
        self._rearranged()

    def action_undone(self) -> None:
        reel = self.reel
        if not reel.shows_undone and len(reel.timeline.entries) == len(reel.timeline.line):
            self.say("Nothing in this fight was undone or amended.", "dim")
            return
        reel.show_undone(not reel.shows_undone)
        self._rearranged()

    def look_for(self, query: Query) -> None:
        self.sought = query
        self.panes.log_pane.forget()

    def action_cancel(self) -> None:
        """With nothing to drop, it returns to a live fight. A replay by itself is never closed by Escape."""
        if self.sought or self.reel.only or self.playback.is_playing or not self.live:
            self.playback.pause()
            self.sought, self.pinned = Query(""), None
            self.keep_to(None)
        else:
            self.action_leave()

    def _rearranged(self) -> None:
        self.panes.log_pane.begin("" if self.reel.only else self.timeline.header.notes, self._words)
        self.track.forget()

    def _words(self, rules: RuleSet, state: State, entry: Entry) -> list[Row]:
        lines = reel_lines(self.reel, entry)
        return [_emphasised(line, self.sought) if self.sought else line for line in lines]


def _emphasised(row: Row, query: Query) -> Row:
    """With what was searched for picked out."""
    spans: list[tuple[str, str]] = []
    for text, ink in row:
        at = 0
        for found in query.anywhere.finditer(text):
            spans += [(text[at : found.start()], ink), (found[0], f"{ink} caret")]
            at = found.end()
        spans.append((text[at:], ink))
    return tuple(spans)
