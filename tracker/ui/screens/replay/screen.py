"""The replay screen: the panes over a reel, and a timeline under them."""

from collections.abc import Iterable
from functools import partial

from textual.widget import Widget

from tracker.ui.dialogs.stat_block import stat_block_reader
from tracker.ui.keys import bindings
from tracker.ui.panes.fight_panes import fight_heading, fight_title
from tracker.ui.rows import Row, Topic, joined, spread, width_of
from tracker.ui.screens.base import Hints
from tracker.ui.screens.replay import keys, search
from tracker.ui.screens.replay.controls import ReplayControls
from tracker.ui.screens.replay.timeline import LEGEND, SIGNS
from tracker.wording.words import label

_FATES = {"undone": "Undone: it does not count", "replaced": "Replaced by an amendment"}


class ReplayScreen(ReplayControls):
    KEYS = keys.KEYS
    BINDINGS = bindings(KEYS)

    def action_go_to_round(self) -> None:
        search.ask_round(self)

    def action_play(self) -> None:
        self.playback.toggle()

    def action_change_speed(self, step: int) -> None:
        self.playback.change_speed(step)

    def action_search(self) -> None:
        search.ask_search(self)

    def action_match(self, step: int) -> None:
        search.next_match(self, step)

    def action_filter(self) -> None:
        search.filter_by_cursor(self)

    def action_choose_filter(self) -> None:
        search.choose_filter(self)

    def action_page_log(self, step: int) -> None:
        self.panes.log_pane.page(step)

    def action_stats(self) -> None:
        self.open(stat_block_reader(self.rules, self.state, self.under_cursor))

    def action_statistics(self) -> None:
        self._show_statistics("Statistics of the whole fight", None)

    def action_statistics_so_far(self) -> None:
        self._show_statistics(f"Statistics as far as entry {self.reel.at:,}", self.reel.depth)

    def _show_statistics(self, title: str, depth: int | None) -> None:
        from tracker.ui.dialogs.statistics import statistics_reader

        self.open(statistics_reader(title, self.reel.timeline, depth, ascii_only=self.tracker.is_sparing))

    def action_branch(self) -> None:
        from tracker.ui.screens.replay.branching import ask_branch

        ask_branch(self)

    def action_save_moment(self) -> None:
        from tracker.ui.screens.replay.branching import ask_encounter

        ask_encounter(self)

    def action_export(self) -> None:
        from tracker.ui.screens.exporting import ask_to_export

        ask_to_export(self, self.timeline)

    def hints(self) -> Hints:
        hints = {"step_back": "back", "step": "step", "play": "pause" if self.playback.is_playing else "play"}
        hints |= {"match": "next match"} if self.sought else {"search": "search"}
        hints |= {"leave": "to the fight" if self.live else "leave", "branch": "branch", "export": "recap"}
        return hints | {"help": "help"}

    def help_topics(self) -> tuple[list[Topic], list[Topic]]:
        marks = [("┼", "round"), *((sign, kind) for kind, (sign, _) in SIGNS.items())]
        return [Topic("On the timeline: click or drag it", marks)], []

    def status(self) -> Row:
        reel, playing = self.reel, self.playback.is_playing
        fate = reel.fate(reel.entry)
        left = joined(
            [
                (
                    ("► Playing" if playing else "Paused", "strong" if playing else "plain"),
                    (f" {self.playback.speed:g}×", "dim"),
                ),
                ((_FATES[fate], "warning"),) if fate else (("undone shown", "warning"),) * reel.shows_undone,
                (("only ", "plain"), label(reel.only)) if reel.only else (),
                ((f'"{self.sought.text}"', "strong"),) if self.sought else (),
            ]
        )
        width = self.app.size.width - 2
        return spread(left, LEGEND, width) if width_of(left) + width_of(LEGEND) < width else left

    def header(self) -> tuple[Row, Row]:
        left = (
            (" Looking back " if self.live else " Replay ", "caret"),
            *fight_heading(self.state, is_over=self.is_over),
        )
        return left, fight_title(self.timeline.title, self.rules.name, left, self.app.size.width)

    def body(self) -> Iterable[Widget]:
        self.panes.initiative.on_choose, self.panes.initiative.on_wheel = self.pin, self.action_move
        self.track.on_wheel = partial(self.action_step, "entry")
        self.panes.arrange_for(len(self.reel.end.places))
        return self.panes, self.track

    def redraw_body(self) -> None:
        reel, rules, state, panes = self.reel, self.rules, self.state, self.panes
        panes.arrange_for(len(reel.end.places))  # by the longest list, so that the panes stay put
        panes.initiative.show_order(rules, state, self.cursor, folds=self.folds)
        shown = self.cursor
        if panes.is_wide:
            panes.attacker.show_creature(rules, state, state.turn, note="its turn")
            shown = self._last_target() if shown == state.turn else shown
        panes.stats.show_creature(rules, state, shown, more=self.keymap.key_for("stats"))
        note = ((f"entry {reel.at:,} of {len(reel.entries):,}", "dim"),)
        panes.log_pane.show_entries(
            rules, state, reel.listed, count=reel.listed_so_far, note=lambda width: note
        )
        panes.last_roll.show_rolls(rules, state, reel.listed, reel.listed_so_far)
        self.track.show_place()

    def _last_target(self) -> int | None:
        """Whom the entry touched besides the one whose turn it is, or else anyone else."""
        events = self.reel.entry.events if self.reel.entry else ()
        touched = [getattr(event, name, None) for event in events for name in ("against", "who")]
        others = (who for who in (*touched, *self.state.places) if who in self.state.creatures)
        return next((who for who in others if who != self.state.turn), None)
