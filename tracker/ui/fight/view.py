"""The fight screen: three panes over a session."""

import shlex
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from textual.geometry import Region

from tracker.dice import RollNeeded, Typed
from tracker.errors import Refused, TrackerError
from tracker.model import commands as c
from tracker.model.action import Action
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.turns.victory import winner
from tracker.session import Answers, Session
from tracker.ui.fight import acting, briefing, keymap
from tracker.ui.fight.actions import draw_actions
from tracker.ui.fight.selection import Selection
from tracker.ui.frame import Frame
from tracker.ui.keys import Key, late
from tracker.ui.panes.initiative import InitiativePane
from tracker.ui.panes.layout import draw_header, fight_title, lay_out
from tracker.ui.panes.log import LogPane
from tracker.ui.panes.stats import StatsPane
from tracker.ui.rows import Row, joined, shortened, wrap_all
from tracker.ui.view import View, is_document
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines
from tracker.wording.turn import passive_line, summary_lines
from tracker.wording.words import gathered, label

_POLL = 0.3  # seconds between looks at the journal, for another GM terminal's entries


class FightView(View):
    KEYS = keymap.KEYS

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.aim = Selection()
        self.list_pane, self.stats_pane = InitiativePane(), StatsPane()
        paragraphs = session.timeline.header.notes.split("\n\n")
        self.log_pane = LogPane(opening=[((" ".join(each.split()), "dim"),) for each in paragraphs if each])
        self.is_over = False
        self._followed = -1  # how many of the journal's records the rest of this reflects
        self._worded: tuple[Row, Row] | None = None
        self._passives: dict[int, Row] = {}  # by width
        self._follow()

    def on_mount(self) -> None:
        self.set_interval(_POLL, self._poll)
        # After the first frame and before the first command, so that neither waits for them.
        self.set_timer(0.15, self._prepare)

    def _prepare(self) -> None:
        for each in ("filelock", "tracker.ui.fight.forms", "tracker.wording.odds"):
            import_module(each)

    # The fight

    @property
    def rules(self) -> RuleSet:
        return self.session.rules

    @property
    def entries(self) -> Sequence[Entry]:
        return self.session.timeline.line

    @property
    def order(self) -> list[Combatant]:
        return self.list_pane.order(self.state)

    @property
    def under_cursor(self) -> Combatant:
        if self.aim.cursor is None:
            raise Refused(f"Nobody is here yet. {self.keymap.key_for('add')} adds creatures.")
        return self.state.creatures[self.aim.cursor]

    @property
    def targets(self) -> list[Combatant]:
        """The marked creatures, or else the one under the cursor."""
        return [self.state.creatures[each] for each in self.aim.marks] or [self.under_cursor]

    @property
    def target_words(self) -> str:
        return plain(tuple(gathered(map(label, self.targets))))

    @property
    def attacker(self) -> Combatant:
        if attacker := self.aim.attacker(self.state):
            return attacker
        begin, choose = self.keymap.key_for("next"), self.keymap.key_for("attacker")
        raise Refused(f"It is nobody's turn. {begin} begins the fight, and {choose} chooses an attacker.")

    def odds(self, action: Action) -> Row:
        """Up to ten columns beside an action."""
        if not self.tracker.settings.odds:
            return ()
        from tracker.wording.odds import brief_odds

        return brief_odds(self.rules, self.state, acting.command_for(self, action))

    def odds_of(self, request: c.Request) -> Row:
        """In full, for the preview of a command or the chosen action."""
        if not self.tracker.settings.odds:
            return ()
        from tracker.wording.odds import request_odds

        return request_odds(self.rules, self.state, request)

    # Changing it

    def do(self, command: c.Command | c.AnyAmendment | c.Undo | c.Redo) -> None:
        self.submit(c.Request(command))

    def submit(self, request: c.Request, answers: Answers | None = None, *, spends: bool = False) -> None:
        """Real dice are asked for in place. If it `spends`, what was pending is used up once it is done."""
        head, before, answers = self.session.timeline.head, self.state, answers or {}
        try:
            outcome = self.session.submit(request, answers)
        except RollNeeded as needed:
            self._follow()
            self._ask_for(needed, request, answers, spends, self.session.timeline.head)
            return
        finally:
            if self.session.timeline.head != head:
                self.log_pane.follow()
            self._follow()
        if spends:
            self.aim.spend()
        if hasattr(request.command, "targets") or isinstance(request.command, c.Contest | c.SetInitiative):
            self.aim.marks = []
        if self.aim.legendary and isinstance(request.command, c.UseAction):
            self.aim.choose(())
            self.aim.point(self.state, self.entries)
        if outcome.kind == "undone":
            self._say_undone(outcome.entry, before)

    def _ask_for(
        self, needed: RollNeeded, request: c.Request, answers: Answers, spends: bool, head: int
    ) -> None:
        from tracker.ui.fight.real_dice import roll_prompt

        key = needed.key

        def answer(typed: tuple[Typed, ...]) -> None:
            self.require_head(head)
            self.submit(request, {**answers, key: typed}, spends=spends)

        self.open(
            roll_prompt(self.state.creatures.get(needed.roller), needed.role, needed.expression, answer)
        )

    def require_head(self, head: int) -> None:
        """For a prompt whose answer makes sense only for the fight as it stood when it opened."""
        if self.session.timeline.head != head:
            raise Refused("Another terminal has changed the fight. Press Escape, look, and try again.")

    def _say_undone(self, entry: Entry, after_it: State) -> None:
        words = plain(entry_lines(self.rules, after_it, entry)[0])
        self.message = shortened((("Undone: ", "warning"), (words, "dim")), self.app.size.width - 2)

    def cancel(self) -> None:
        self.aim.reset()
        self.log_pane.follow()

    def _follow(self) -> None:
        journal = self.session.journal
        if self._followed != len(journal.timeline.records):
            self._followed = len(journal.timeline.records)
            self.state: State = self.session.state
            was_over, self.is_over = self.is_over, self.state.ended or winner(self.state) is not None
            if self.is_over and not was_over:
                self.aim.choose(())  # so that the summary takes the place of the attacker's actions
            self.aim.follow(self.state, self.entries)
            self._worded, self._passives = None, {}

    def _poll(self) -> None:
        followed, message = self._followed, self.message
        try:
            self.session.journal.catch_up()
        except TrackerError as error:
            self.say(f"! {error}", "warning")
        self._follow()
        notices = self.session.journal.notices or self.tracker.notices
        if notices or (followed, message) != (self._followed, self.message):
            self.repaint()

    # What the base view asks

    def farewell(self) -> str:
        path = self.session.journal.path
        return f"The fight is saved. Resume it with: tracker play {shlex.quote(str(path))}" * path.exists()

    def pasted(self, text: str) -> None:
        if is_document(text):
            late("prepare.pasting:read_pasted", text)(self)
        else:
            late("fight.bar:open_bar", text.strip())(self)

    def more_help(self) -> list[Row]:
        from tracker.ui.fight.bar import language_help

        signs = "» the cursor   ► whose turn   → attacker   [1] marked   ♦ party   ◊ ally"
        return [(("In the list", "heading"),), ((f"  {signs}", "plain"),), (), *language_help()]

    def hints(self) -> list[Key]:
        stage = "fighting" if self.state.round else "before" if self.order else "empty"
        stage = "over" if self.is_over and self.order else stage
        return [self.keymap.named[name] for name in keymap.HINTS[stage].split()]

    def status(self) -> Row:
        badges: list[Row] = [((f" {each} ", "badge"),) for each in self.aim.pending()]
        lead: Row = (("Next roll: ", "strong"), *joined(badges, " ")) if badges else ()
        return joined([lead, self._words()[1]], "  ")

    def _words(self) -> tuple[Row, Row]:
        """The heading and the briefing, which only an entry can change."""
        if self._worded is None:
            self._worded = briefing.heading(self), briefing.briefing(self)
        return self._worded

    def _passive_scores(self, width: int) -> Row:
        if width not in self._passives:
            self._passives[width] = passive_line(self.rules, self.state, width)
        return self._passives[width]

    def draw(self, frame: Frame, area: Region) -> None:
        self._follow()
        rules, state, aim, sparing = self.rules, self.state, self.aim, self.tracker.settings.low_bandwidth
        notices = self.session.journal.notices
        if notices:
            self.say(f"! {' '.join(notices)}", "warning")
            notices.clear()
        heading = self._words()[0]
        title = fight_title(self.session.timeline.header.title, rules.name, heading, area.width)
        area = draw_header(frame, area, heading, title)
        places = lay_out(frame, area, len(self.order) + len(state.reserves))
        self.list_pane.draw(
            frame,
            places.initiative,
            rules,
            state,
            aim.cursor,
            marks=aim.marks,
            attackers=aim.chosen,
            on_click=partial(setattr, aim, "cursor"),
            on_other_click=partial(acting.mark, self),
        )
        frame.wheels.append((places.initiative, lambda step: acting.move(self, step, around=False)))
        if not self.order:
            frame.fill(places.initiative.shrink((1, 0, 0, 2)), briefing.how_to_begin(self))
        rest = (
            self._draw_summary(frame, places.stats)
            if self.is_over and not aim.chosen
            else draw_actions(self, frame, places.stats)
        )
        if rest.height > 1:
            if rest != places.stats:
                frame.put(rest.x - 1, rest.y, (("┼" if rest.y == places.log.y else "├", "border"),), 1)
            self.stats_pane.draw(
                frame, rest, rules, state, aim.cursor, brief=sparing, more=self.keymap.key_for("stats")
            )
        passives = self._passive_scores(places.log.width - len("─ Log ▲99 ── ─"))
        self.log_pane.draw(
            frame, places.log, rules, state, self.entries, note=passives, slack=0.6 if sparing else 0.25
        )

    def _draw_summary(self, frame: Frame, area: Region) -> Region:
        title, *lines = summary_lines(self.rules, self.state)
        body = frame.rule(area, ((plain(title), "turn"),))
        rows = wrap_all(lines, body.width)[: body.height]
        frame.fill(body, rows)
        return area.shrink((min(area.height, len(rows) + 2), 0, 0, 0))
