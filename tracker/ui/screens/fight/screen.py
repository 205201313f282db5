"""The fight screen: the panes over a session."""

import shlex
from collections.abc import Iterable
from functools import partial

from textual.widget import Widget

from tracker.config.folders import phones_door
from tracker.errors import TrackerError
from tracker.session import Session
from tracker.ui.keys import bindings
from tracker.ui.panes.fight_panes import fight_heading, fight_title
from tracker.ui.panes.stats import Lead
from tracker.ui.rows import Row, Topic, joined, wrap_all
from tracker.ui.screens.base import Hints, is_document
from tracker.ui.screens.fight import acting, briefing, keys
from tracker.ui.screens.fight.action_list import action_list
from tracker.ui.screens.fight.actions import FightActions
from tracker.wording.lines import plain
from tracker.wording.own_words import reworded
from tracker.wording.turn import passive_line, summary_lines

_POLL = 0.3  # seconds between looks at the journal, for another GM terminal's entries


class FightScreen(FightActions):
    KEYS = keys.KEYS
    BINDINGS = bindings(KEYS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._passives: tuple[object, Row] = (None, ())

    def body(self) -> Iterable[Widget]:
        order = self.panes.initiative
        order.on_choose, order.on_mark = partial(setattr, self.aim, "cursor"), partial(acting.mark, self)
        order.on_wheel = partial(acting.move, self, around=False)
        self.panes.log_pane.begin(self.session.timeline.header.notes)
        self.panes.arrange_for(len(self.ranks) + len(self.state.reserves))
        yield self.panes

    def on_mount(self) -> None:
        self.set_interval(_POLL, self._poll)
        self.set_timer(0.25, _import_ahead)

    def _poll(self) -> None:
        followed, page = self.followed, self.tracker.pages[-1]
        message = page.message
        try:
            self.session.journal.catch_up()
        except TrackerError as error:
            page.say(f"! {error}", "warning")
        self.follow()
        if followed != self.followed and page is self and page.message is message:
            self.message = ()  # it spoke of an entry that is no longer the latest
        if not self.tracker.phones and phones_door().exists():
            from tracker.ui.screens.fight.phones import join_running_server

            join_running_server(self)
        if self.session.journal.notices or (followed, message) != (self.followed, page.message):
            self.tracker.repaint()

    def farewell(self) -> str:
        path = self.session.journal.path
        return f"The fight is saved. Resume it with: tracker play {shlex.quote(str(path))}" * path.exists()

    def pasted(self, text: str) -> None:
        if is_document(text):
            from tracker.ui.screens.prepare.pasting import read_pasted

            read_pasted(self, text)
        else:
            from tracker.ui.screens.fight.command_bar import open_bar

            open_bar(self, text.strip())

    def help_topics(self) -> tuple[list[Topic], list[Topic]]:
        from tracker.ui.screens.fight.help_topics import first_steps, language

        return first_steps(self.keymap), language()

    def hints(self) -> Hints:
        stage = "fighting" if self.state.round else "before" if self.order else "empty"
        hints = keys.HINTS["over" if self.is_over and self.order else stage]
        if stage == "fighting" and not self.is_over and self.aim.marks:
            hints = {"action_1": "act", "mark": "mark", "save": "save", "cancel": "unmark"} | hints
            del hints["next"], hints["undo"], hints["command"]
        return hints

    def _words(self) -> tuple[Row, Row]:
        if self.worded is None or self.worded[0] != self.followed:
            self.worded = (
                self.followed,
                fight_heading(self.state, is_over=self.is_over, horde=self.acting_horde),
                briefing.briefing(self),
            )
        return self.worded[1:]

    def header(self) -> tuple[Row, Row]:
        heading = self._words()[0]
        return heading, fight_title(
            self.session.timeline.title, self.rules.name, heading, self.app.size.width
        )

    def status(self) -> Row:
        badges: list[Row] = [((f" {reworded(self.rules, words)} ", "badge"),) for words in self.aim.pending()]
        lead: Row = (("Next roll: ", "strong"), *joined(badges, " ")) if badges else ()
        return joined([lead, self.alert(), self._words()[1]], "  ")

    def alert(self) -> Row:
        if not self.tracker.phones:
            return ()
        from tracker.ui.screens.fight.phones_requests import status_row

        return status_row(self, self.tracker.phones)

    def _passive_scores(self, width: int) -> Row:
        if self._passives[0] != (key := ([who for who in self.order if who.side == "party"], width)):
            self._passives = key, passive_line(self.rules, self.state, width)
        return self._passives[1]

    def redraw_body(self) -> None:
        self.follow()
        if self.tracker.phones:
            from tracker.ui.screens.fight.phones import say_what_the_gm_is_at

            say_what_the_gm_is_at(self.tracker)
        rules, state, aim, panes = self.rules, self.state, self.aim, self.panes
        if notices := self.session.journal.notices:
            self.say(f"! {' '.join(notices)}", "warning")
            notices.clear()
        panes.arrange_for(len(self.ranks) + len(state.reserves))
        panes.initiative.show_order(
            rules,
            state,
            aim.cursor,
            marks=aim.marks,
            attackers=aim.chosen,
            when_empty=partial(briefing.how_to_begin, self),
            folds=self.folds,
        )
        summing_up, more = self.is_over and not aim.chosen, self.keymap.key_for("stats")
        lead = self._summary if summing_up else partial(action_list, self)
        if panes.is_wide:
            attacker = None if summing_up else next(iter(aim.attackers(state)), None)
            if attacker is None and not summing_up:
                lead = self._first_steps
            panes.attacker.show_creature(rules, state, attacker, lead=lead, note="attacker")
            panes.stats.show_creature(rules, state, aim.cursor, note="target" * bool(attacker), more=more)
        else:
            panes.stats.show_creature(rules, state, aim.cursor, lead=lead, more=more)
        if not self.dialog:
            panes.log_pane.pick(None)
        panes.log_pane.show_entries(rules, state, self.entries, note=self._passive_scores)
        panes.last_roll.show_rolls(rules, state, self.entries, len(self.entries))

    def _summary(self, width: int, height: int) -> Lead:
        title, *lines = summary_lines(self.rules, self.state)
        return Lead(((plain(title), "heading"),), [(row, None) for row in wrap_all(lines, width)[:height]])

    def _first_steps(self, width: int, height: int) -> Lead:
        """Where the attacker will be, until there is one."""
        from tracker.ui.screens.fight.help_topics import steps

        lines = [
            row for key, words in steps(self.keymap) for row in ((), ((f"{key:<8}", "key"), (words, "plain")))
        ]
        return Lead((("First steps", "heading"),), [(row, None) for row in wrap_all(lines, width, 8)])


def _import_ahead() -> None:
    """After the first frame and before the first command, so that neither waits for these."""
    import filelock  # noqa: F401

    import tracker.ui.screens.fight.forms
    import tracker.wording.odds  # noqa: F401
