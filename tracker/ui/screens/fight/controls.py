"""What the fight screen's keys work on: the session, the selection, and submitting a command."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.amendments import AnyAmendment
from tracker.model.creature import Creature
from tracker.model.entry import Entry
from tracker.model.requests import Correct, Redo, Request, Undo
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Recruit, State
from tracker.rules.resolve import Paused
from tracker.rules.turns.victory import winner
from tracker.session import Answers, Session
from tracker.ui.panes.fight_panes import FightPanes
from tracker.ui.panes.folding import Folds, Rank
from tracker.ui.rows import Row, shortened
from tracker.ui.screens.fight.selection import Selection
from tracker.ui.screens.prepare.host import Host
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines
from tracker.wording.words import gathered, label

if TYPE_CHECKING:
    from tracker.library.save import PartyLink

# Besides the rolls, which take all that is pending.
_CAN_BE_SECRET = (
    *(c.Add, c.CallWave, c.SetDetails, c.Edit, c.GiveAction, c.Remove, c.MarkArea, c.Concentrate, c.Switch),
    *(c.GiveHealing, c.GiveTempHp, c.ChangeMaxHp, c.SetFate, c.ClearCondition, c.ChangeResource),
)


class FightControls(Host):
    SAVES_PARTY = "keep"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.aim = Selection()
        self.folds = Folds(session.rules)
        self.panes = FightPanes()
        self.is_over = False
        self._afterwards: tuple[object, Callable[[], object]] | None = None
        self.worded: tuple[int, Row, Row] | None = None  # the heading and the briefing, as of that record
        self.followed = -1  # how many of the journal's records the rest of this reflects
        self.follow()

    @property
    def rules(self) -> RuleSet:
        return self.session.rules

    @property
    def entries(self) -> Sequence[Entry]:
        return self.session.timeline.line

    @property
    def order(self) -> list[Combatant]:
        return self.panes.initiative.order(self.state)

    @property
    def ranks(self) -> list[Rank]:
        """The rows of the list."""
        return self.folds.ranks(self.state)

    @property
    def acting_horde(self) -> list[Combatant]:
        """The living of the folded group whose turn it is, if it is one's."""
        rank = self.folds.rank_of(self.state, self.state.turn)
        return rank.living if rank and rank.is_horde else []

    @property
    def under_cursor(self) -> Combatant:
        if self.aim.cursor is None:
            raise Refused(f"Nobody is here yet. {self.keymap.key_for('add')} adds creatures.")
        return self.state.creatures[self.aim.cursor]

    @property
    def targets(self) -> list[Combatant]:
        """The marked creatures, or else the one under the cursor."""
        return [self.state.creatures[who] for who in self.aim.marks] or [self.under_cursor]

    @property
    def target_words(self) -> str:
        return plain(tuple(gathered(map(label, self.targets))))

    @property
    def attacker(self) -> Combatant:
        if attacker := self.aim.attacker(self.state):
            return attacker
        begin, choose = self.keymap.key_for("next"), self.keymap.key_for("attacker")
        raise Refused(f"It is nobody's turn. {begin} begins the fight, and {choose} chooses an attacker.")

    def odds_of(self, request: Request) -> Row:
        """In full, for the preview of a command or the chosen action."""
        if not self.tracker.settings.odds:
            return ()
        from tracker.wording.odds import request_odds

        return request_odds(self.rules, self.state, request)

    # Changing the fight

    def do(self, command: c.Command | AnyAmendment | Correct | Undo | Redo) -> None:
        self.submit(Request(command))

    def submit(self, request: Request, answers: Answers | None = None, *, spends: bool = False) -> None:
        """Real dice are asked for in place. If it `spends`, what was pending is used up once it is done."""
        head, before, answers = self.session.timeline.head, self.state, answers or {}
        if self.aim.secret and not request.by and isinstance(request.command, _CAN_BE_SECRET):
            request = replace(request, secret=True)
        if self.tracker.phones:
            from tracker.ui.screens.fight.phones_rolls import ask_phones

            def resume(request: Request, answered: Answers) -> None:
                self.require_head(head)
                self.submit(request, answered, spends=spends)

            if (known := ask_phones(self, self.session, request, answers, resume)) is None:
                return
            answers = known
        try:
            outcome = self.session.submit(request, answers)
        except Paused as needed:
            self.follow()
            self._ask_for(needed, request, answers, spends=spends)
            return
        finally:
            if self.session.timeline.head != head:
                self.panes.log_pane.follow()
            self.follow(after_own_key=True)
        if spends:
            self.aim.spend()
        elif request.secret:
            self.aim.secret = False
        if hasattr(request.command, "targets") or isinstance(request.command, c.Contest | c.SetInitiative):
            self.aim.marks = []
        if self.aim.legendary and isinstance(request.command, c.UseAction):
            self.aim.choose(())
            self.aim.point(self.state, self.entries)
        if outcome.kind == "undone":
            self._say_undone(outcome.entry, before)
        afterwards, self._afterwards = self._afterwards, None
        if afterwards and afterwards[0] is request.command:
            afterwards[1]()

    def submit_and_then(self, request: Request, then: Callable[[], object]) -> None:
        """`then` waits for any real dice, and never runs if the GM cancels them."""
        self._afterwards = request.command, then
        self.submit(request)

    def _ask_for(self, paused: Paused, request: Request, answers: Answers, *, spends: bool) -> None:
        from tracker.ui.screens.fight.real_dice import paused_prompt

        head = self.session.timeline.head

        def go_on(request: Request, answers: Answers) -> None:
            self.require_head(head)
            self.submit(request, answers, spends=spends)

        self.open(paused_prompt(self.session, request, answers, paused, go_on))

    def require_head(self, head: int) -> None:
        """For a dialog whose answer makes sense only for the fight as it stood when it opened."""
        if self.session.timeline.head != head:
            raise Refused("Another terminal has changed the fight. Press Escape, look, and try again.")

    def _say_undone(self, entry: Entry, after_it: State) -> None:
        words = plain(entry_lines(self.rules, after_it, entry)[0])
        self.message = shortened((("Undone: ", "warning"), (words, "dim")), self.app.size.width - 2)

    def follow(self, *, after_own_key: bool = False) -> None:
        """Catch up with the session."""
        if self.followed != (records := len(self.session.timeline.records)):
            self.followed = records
            self.state: State = self.session.state
            turn = self.aim.turn
            was_over, self.is_over = self.is_over, self.state.ended or winner(self.state) is not None
            if self.is_over and not was_over:
                self.aim.choose(())  # so that the summary takes the place of the attacker's actions
            from_a_phone = bool(self.entries and self.entries[-1].by) and not after_own_key
            self.aim.follow(self.state, self.entries, stays=from_a_phone)
            self.follow_hordes(is_new_turn=turn != self.aim.turn)

    def follow_hordes(self, *, is_new_turn: bool) -> None:
        """A folded group attacks as one, and the cursor does not go out of sight with the dead."""
        aim, state = self.aim, self.state
        if is_new_turn and (horde := self.acting_horde):
            to_act = (state.turn, *state.waiting)
            name = state.creatures[state.turn or 0].name
            aim.choose(tuple(who.id for who in horde if who.id in to_act and who.name == name))
        aim.chosen = tuple(
            who for who in aim.chosen if len(aim.chosen) == 1 or not state.creatures[who].is_down
        )
        rank = self.folds.rank_of(state, aim.cursor)
        if rank and rank.is_folded and self.under_cursor.status == "dead":
            foes = (who for who in self.order if who.side == rank.members[0].side and who.status != "dead")
            later = (who for who in rank.living if who.id > self.under_cursor.id)
            aim.cursor = next(chain(later, rank.living, foes), self.under_cursor).id

    def enlist(self, recruits: Sequence[Recruit], link: "PartyLink | None" = None) -> None:
        first = max(self.state.creatures, default=0) + 1
        self.do(c.Add(tuple(recruits)))
        if first in self.state.creatures:
            self.aim.cursor = first

    def party_blocks(self) -> dict[int, Creature]:
        return {who.id: who.true_form for who in self.state.creatures.values() if who.side == "party"}

    def renew(self, number: int, creature: Creature) -> None:
        self.do(c.Edit({number: creature}))
        self.aim.cursor = number

    def welcome_newcomer(self) -> None:
        if self.state.round:
            newcomer, back = self.under_cursor, self.keymap.key_for("cancel")
            self.aim.choose((newcomer.id,))
            self.aim.point(self.state, self.entries)
            self.say(
                f"{newcomer.label} has joined, and can act now. {back} goes back to whoever's turn it is."
            )
