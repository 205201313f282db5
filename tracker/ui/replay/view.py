"""The replay screen: the three panes over a reel, and a timeline under them."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from textual import events
from textual.geometry import Region

from tracker.analysis.playback import Reel, Unit
from tracker.errors import Refused
from tracker.journal.file import Journal
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.turns.victory import winner
from tracker.ui.fight import briefing
from tracker.ui.frame import Frame
from tracker.ui.keys import Key
from tracker.ui.panes.initiative import InitiativePane
from tracker.ui.panes.layout import draw_header, fight_title, lay_out
from tracker.ui.panes.log import LogPane
from tracker.ui.panes.stats import StatsPane
from tracker.ui.prompts.base import Prompt
from tracker.ui.replay import finding, keymap, track
from tracker.ui.replay.playback import Playback
from tracker.ui.rows import Row, joined, spread, width_of
from tracker.ui.view import View
from tracker.wording.replay import LogSearch, Query, reel_lines
from tracker.wording.words import label

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView

_FATES = {"undone": "Undone: it does not count", "replaced": "Replaced by an amendment"}


def look_back(view: "FightView") -> None:
    view.app.push_screen(ReplayView(view.session.journal, live=view))


class _Log(LogPane):
    _drawn = sys.maxsize  # how many entries it last showed

    def refills(self, count: int) -> bool:
        """After a step back, bring in earlier entries from above instead of leaving a gap below."""
        back, self._drawn = 0 < count < self._drawn, count
        if back:
            self._top = count, 0
        return back


class ReplayView(View):
    KEYS = keymap.KEYS

    def __init__(self, journal: Journal, *, undone: bool = False, live: View | None = None) -> None:
        """Over the `live` fight's screen, it opens at the latest entry."""
        super().__init__()
        self.header, self.rules, self.live = journal.timeline.header, journal.timeline.rules, live
        self.reel = Reel(journal.timeline, undone=undone)
        self.reel.go(len(self.reel.entries) if live else 0)
        self.playback = Playback(self)
        self.log_search, self.sought = LogSearch(self.reel), Query("")
        self.searches: list[str] = []
        self.list_pane, self.stats_pane = InitiativePane(), StatsPane()
        self.pinned: int | None = None  # until the GM moves it, the cursor follows the turn
        self._track_area, self._dragging = Region(), False
        self._rearranged()
        if journal.notices and not live:
            self.say(f"! {' '.join(journal.notices)}", "warning")

    # The moment

    @property
    def state(self) -> State:
        return self.reel.state

    @property
    def is_over(self) -> bool:
        return self.state.ended or winner(self.state) is not None

    @property
    def order(self) -> list[Combatant]:
        return self.list_pane.order(self.state)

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

    def go(self, place: int) -> None:
        self.playback.pause()
        self.reel.go(place)
        self.log_pane.follow()

    def step(self, unit: Unit, step: int) -> None:
        if not self.reel.step(unit, step):
            if unit == "highlight":
                self.say(f"No critical, fall or death comes {'after' if step > 0 else 'before'} this.", "dim")
            elif step > 0 and self.live:
                self.say(f"This is the latest entry. {self.keymap.key_for('leave')} goes back to the fight.")
            else:
                self.say(f"This is the {'end' if step > 0 else 'start'}.", "dim")
        self.go(self.reel.at)

    def move_cursor(self, step: int) -> None:
        if order := [each.id for each in self.order]:
            self.pinned = order[(order.index(self.under_cursor.id) + step) % len(order)]

    def _pin(self, who: int) -> None:
        self.pinned = who

    # What is shown

    def keep_to(self, who: Combatant | None) -> None:
        self.reel.keep_to(who)
        self.pinned = who.id if who else self.pinned
        self._rearranged()

    def toggle_undone(self) -> None:
        reel = self.reel
        if not reel.shows_undone and len(reel.timeline.entries) == len(reel.timeline.line):
            self.say("Nothing in this fight was undone or amended.", "dim")
            return
        reel.show_undone(not reel.shows_undone)
        self._rearranged()

    def look_for(self, query: Query) -> None:
        self.sought = query
        self.log_pane.forget()

    def cancel(self) -> None:
        """With nothing to drop, it returns to a live fight. A replay by itself is never closed by Escape."""
        if self.sought or self.reel.only or self.playback.is_playing or not self.live:
            self.playback.pause()
            self.sought, self.pinned = Query(""), None
            self.keep_to(None)
        else:
            self.leave()

    def _rearranged(self) -> None:
        paragraphs = (" ".join(each.split()) for each in self.header.notes.split("\n\n"))
        opening: list[Row] = [((each, "dim"),) for each in paragraphs if each and not self.reel.only]
        self.log_pane = _Log(self._words, opening)
        self._track: track.Track | None = None

    def _words(self, rules: RuleSet, state: State, entry: Entry) -> list[Row]:
        lines = reel_lines(self.reel, entry)
        return [finding.emphasised(each, self.sought) if self.sought else each for each in lines]

    # What the base view asks

    def open(self, prompt: Prompt) -> None:
        """The moment stands still under a prompt, which may be about it."""
        self.playback.pause()
        super().open(prompt)

    def take(self, event: events.Event) -> None:
        """The timeline takes the mouse itself: a drag may stray from it, and is drawn once for each paint."""
        held, self._dragging = self._dragging, False
        if isinstance(event, events.MouseDown | events.MouseMove) and event.button and not self.prompt:
            x, y = int(event.screen_x), int(event.screen_y)
            self._dragging = self._track_area.contains(x, y) if isinstance(event, events.MouseDown) else held
            if self._dragging:
                self.message = ()
                self.go(self._laid_track().place(x))
                return
        super().take(event)

    def farewell(self) -> str:
        return self.live.farewell() if self.live else ""

    def hints(self) -> list[Key]:
        keys = (self.keymap.named[name] for name in keymap.HINTS.split())
        words = {"play": "pause"} if self.playback.is_playing else {}
        words |= {"leave": "back to the fight"} if self.live else {}
        shown = (each for each in keys if not each.when or each.when(self))
        return [replace(each, hint=words[each.name]) if each.name in words else each for each in shown]

    def more_help(self) -> list[Row]:
        return [(("On the timeline: click or drag it", "heading"),), (("  ", "plain"), *track.LEGEND)]

    def status(self) -> Row:
        reel, playing = self.reel, self.playback.is_playing
        fate = reel.fate(reel.entry)
        left = joined(
            [
                (
                    ("► Playing" if playing else "Paused", "turn" if playing else "plain"),
                    (f" {self.playback.speed:g}×", "dim"),
                ),
                ((_FATES[fate], "warning"),) if fate else (("undone shown", "warning"),) * reel.shows_undone,
                (("only ", "plain"), label(reel.only)) if reel.only else (),
                ((f'"{self.sought.text}"', "strong"),) if self.sought else (),
            ]
        )
        width = self.app.size.width - 2
        return spread(left, track.LEGEND, width) if width_of(left) + width_of(track.LEGEND) < width else left

    def draw(self, frame: Frame, area: Region) -> None:
        reel, rules, state, cursor = self.reel, self.rules, self.state, self.cursor
        sparing = self.tracker.settings.low_bandwidth
        mode = (" Looking back " if self.live else " Replay ", "caret")
        heading = briefing.heading(cast("FightView", self))  # which needs only `state`, `order` and `is_over`
        title = fight_title(self.header.title, rules.name, (mode, *heading), area.width)
        panes = draw_header(frame, area, (mode, *heading), title).shrink((0, 0, track.HEIGHT, 0))
        # By the longest list, so that the panes stay put as creatures come and go.
        places = lay_out(frame, panes, len(reel.end.places))
        self.list_pane.draw(frame, places.initiative, rules, state, cursor, on_click=self._pin)
        frame.wheels.append((places.initiative, self.move_cursor))
        more = self.keymap.key_for("stats")
        self.stats_pane.draw(frame, places.stats, rules, state, cursor, brief=sparing, more=more)
        note = ((f"entry {reel.at:,} of {len(reel.entries):,}", "dim"),)
        count = reel.listed_so_far
        slack = 0.6 if sparing else 0 if self.log_pane.refills(count) else 0.25
        self.log_pane.draw(frame, places.log, rules, state, reel.listed, count=count, note=note, slack=slack)
        self._track_area = Region(area.x, panes.bottom, area.width, track.HEIGHT)
        frame.fill(self._track_area, self._laid_track().rows())
        frame.wheels.append((self._track_area, lambda step: self.step("entry", step)))

    def _laid_track(self) -> track.Track:
        width = self._track_area.width - 2 * track.MARGIN
        if not self._track or self._track.width != width:
            self._track = track.Track(self.reel, width)
        return self._track
