"""Correcting an older entry: it and all after it are resolved again, with the dice that fell."""

import time
from collections.abc import Collection
from typing import Literal

from msgspec.structs import replace

from tracker.dice import RandomDice, TableDice
from tracker.dice.sources import BadFace
from tracker.errors import Refused
from tracker.journal.differences import actors_of, differences, mention
from tracker.journal.entries import Answers, leading_to, resolved, who_answered
from tracker.journal.past import Old, joined_in, waves_in, with_turns_shifted
from tracker.journal.timeline import Timeline
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.amendments import AnyAmendment, Reface
from tracker.model.apply import apply
from tracker.model.corrections import Mention
from tracker.model.entry import Entry
from tracker.model.requests import Correct, Request
from tracker.model.state import State
from tracker.rules.elements.queries import why_helpless
from tracker.rules.newcomers import Returning
from tracker.rules.public_identity import PublicIdentities
from tracker.rules.resolve import Paused
from tracker.rules.turns.order import next_up, takes_turns

MAX_BACK = 1_000  # entries. All of them are written again, in one line


class Correction:
    """One attempt. It raises `Paused` for a new die that must be asked for, and is then made again."""

    def __init__(
        self,
        timeline: Timeline,
        identities: PublicIdentities,
        request: Request,
        *,
        chance: RandomDice,
        answers: Answers,
        asking: Collection[int],
    ) -> None:
        assert isinstance(request.command, Correct)
        self._timeline, self._identities, self._rules = timeline, identities, timeline.rules
        self._request, self._command = request, request.command
        self._chance, self._answers, self._asking = chance, answers, asking
        self._typed = request.typed  # what is left of them
        depth = timeline.depth_of(self._command.entry)
        if len(timeline.line) - depth > MAX_BACK:
            raise Refused(
                f"A correction can reach back {MAX_BACK:,} entries. Branch the fight in its replay."
            )
        self._line, self._depth = timeline.line[:depth], depth  # the new line, as it grows
        self._state = state = timeline.state_at(depth)
        self._old: list[Old] = []
        for entry in timeline.line[depth:]:
            self._old.append(Old(entry, state, state := apply(state, entry.events)))
        self._end = state
        self._newcomers = Returning((), joined_in(self._old), waves_in(self._old))
        self._put_off: list[int] = []  # each `next` that waits, because nobody is there to take its turn
        self._left_out: list[Mention] = []
        self._passed_over: list[str] = []

    def entry(self) -> Entry:
        """The record of the whole correction."""
        first, back = self._old[0], sum(not isinstance(old.entry.command, Correct) for old in self._old)
        how = self._change()
        for index in range(how == "amended", len(self._old)):
            self._repeat(index)
        self._pass_turns_put_off()
        self._leave_the_fallen()
        state, end = self._state, self._end
        moved = state.turn is not None and (state.round, state.turn) != (end.round, end.turn)
        summary = e.Corrected(
            back=back,
            how=how,
            entry=mention(first.entry, first.after),
            differences=tuple(differences(self._end, state)),
            left_out=tuple(self._left_out),
            passed_over=tuple(dict.fromkeys(self._passed_over)),
            turn=state.creatures[state.turn or 0].label if moved else "",
        )
        unused = (e.FacesTyped((), self._typed),) if self._typed else ()
        record = Entry(0, 0, round(time.time(), 1), self._command, (summary, *unused), by=self._request.by)
        rebuilt = tuple(self._line[self._depth :])
        return leading_to(replace(self._placed(record), amends=self._timeline.head, rebuilt=rebuilt), state)

    def _change(self) -> Literal["amended", "dropped", "preceded"]:
        command, request, first = self._command, self._request, self._old[0]
        if command.amendment:
            amended = replace(
                first.entry,
                amendments=(*first.entry.amendments, command.amendment),
                secret=first.entry.secret or request.secret,
            )
            self._resolve(amended, self._returning(first), command.amendment)
            if first.passes_the_turn:
                self._catch_up(0)
            return "amended"
        changed = command.first or first.entry.command
        if isinstance(changed, c.Start | c.Delay | c.GoOn):
            raise Refused("The start, a delay and the next fight cannot be dropped or put in. Use undo.")
        if command.first is None:
            self._old = with_turns_shifted(self._old) if isinstance(changed, c.NextTurn) else self._old[1:]
            return "dropped"
        new = Entry(0, 0, first.entry.time, command.first, (), secret=request.secret, inserted=True)
        if isinstance(changed, c.NextTurn):
            self._old = with_turns_shifted(self._old, Old(new, first.before, first.before))
        else:
            self._resolve(new, self._newcomers)
        return "preceded"

    # The entries after it

    def _repeat(self, index: int) -> None:
        old = self._old[index]
        if self._begins_a_lost_turn(old):
            self._put_off.append(index)
            return
        if old.passes_the_turn or isinstance(old.entry.command, c.EndFight | c.GoOn):
            self._pass_turns_put_off()
        self._repeat_now(index)
        if self._put_off and not self._begins_a_lost_turn(self._old[self._put_off[-1]]):
            self._pass_turns_put_off()  # it has been raised

    def _repeat_now(self, index: int) -> None:
        old = self._old[index]
        if old.is_new:
            self._resolve(old.entry, self._newcomers)
            return
        if isinstance(old.entry.command, Correct) or self._state == old.before:
            after = self._state if isinstance(old.entry.command, Correct) else old.after
            self._keep(leading_to(old.entry, after), after)
            return
        if isinstance(old.entry.command, c.NextTurn) and old.after.turn and not self._is_behind(old.after):
            self._name_lost_turn(old)
            return
        try:
            self._check_actor(old)
            draft = self._with_turn_dice(old.entry, index) if old.passes_the_turn else old.entry
            self._resolve(self._with_what_stands(self._without_the_absent(draft), old), self._returning(old))
        except BadFace:
            raise
        except Refused as refusal:
            self._left_out.append(mention(old.entry, old.after, str(refusal).partition(". ")[0].rstrip(".")))
        if old.passes_the_turn:
            self._catch_up(index)

    def _check_actor(self, old: Old) -> None:
        """The tracker takes the GM's word for who did a thing, but that word was given of another fight."""
        command, state = old.entry.command, self._state
        if isinstance(command, c.Delay) and state.turn != old.before.turn:
            raise Refused("That turn is gone.")
        for who in () if isinstance(command, c.UseAction) else actors_of(command):
            now, then = state.creatures.get(who), old.before.creatures[who]
            cause = now and why_helpless(self._rules, now)
            if now and cause and not why_helpless(self._rules, then):
                raise Refused(f"{now.label} is {cause}.")

    def _without_the_absent(self, draft: Entry) -> Entry:
        """A command for several still reaches those who are there."""
        targets: tuple[int, ...] = getattr(draft.command, "targets", ())
        creatures = self._state.creatures
        present = tuple(who for who in targets if who in creatures and not creatures[who].left)
        if present in ((), targets):
            return draft
        return replace(draft, command=replace(draft.command, targets=present))

    def _with_what_stands(self, draft: Entry, old: Old) -> Entry:
        """Without the amendments that can no longer be made, such as a reaction that is spent by then."""
        if not draft.amendments or self._trial(draft, old):
            return draft
        kept = replace(draft, amendments=())
        if not self._trial(kept, old):
            return kept  # which is refused for its own reason
        for amendment in draft.amendments:
            if self._trial(more := replace(kept, amendments=(*kept.amendments, amendment)), old):
                kept = more
            elif e.Amended(amendment) in old.entry.events and not old.passes_the_turn:
                lost = mention(old.entry, old.after, "it no longer applies")
                self._left_out.append(replace(lost, do="amendment", name=lost.name or "an entry"))
        return kept

    def _trial(self, draft: Entry, old: Old) -> State | None:
        dice = TableDice(RandomDice(0), (), draft.dice)
        try:
            return resolved(self._rules, self._state, draft, dice, self._returning(old))[1]
        except Refused:
            return None

    def _returning(self, old: Old) -> Returning:
        return self._newcomers._replace(expected=joined_in([old]))

    # Turns

    def _begins_a_lost_turn(self, old: Old) -> bool:
        """What others did in that turn, such as a legendary action, must come before the next begins."""
        turn, state = old.after.turn, self._state
        if not (isinstance(old.entry.command, c.NextTurn) and turn) or old.is_new or joined_in([old]):
            return False
        return turn not in state.creatures or not takes_turns(state, state.creatures[turn])

    def _pass_turns_put_off(self) -> None:
        while self._put_off:
            self._repeat_now(self._put_off.pop(0))

    def _is_behind(self, goal: State) -> bool:
        """Whether the turn that the old fight had come to is still ahead."""
        now, end = self._state, self._end
        if not now.round or (now.round, now.turn) == (end.round, end.turn):
            return False
        if now.round != goal.round:
            return now.round < goal.round
        if goal.turn in now.creatures and goal.turn not in now.late:
            return goal.turn in now.waiting
        return now.turn not in goal.waiting  # that creature is not in this round, so the next stands for it

    def _with_turn_dice(self, draft: Entry, index: int) -> Entry:
        """A turn that now starts sooner brings the dice and the amendments of the entry that started it."""
        old, coming = self._old[index], next_up(self._state)
        if draft.command == c.NextTurn() and coming and coming.id == old.after.turn:
            return draft
        reached = self._trial(replace(draft, amendments=()), old)
        for later in self._old[index + 1 :] if reached else ():
            if reached and later.passes_the_turn:
                if (later.after.round, later.after.turn in reached.waiting) > (reached.round, False):
                    break
                amendments = (*draft.amendments, *later.entry.amendments)
                draft = replace(draft, dice=later.entry.dice | draft.dice, amendments=amendments)
        return draft

    def _catch_up(self, index: int) -> None:
        """Pass the turns of those who had none before."""
        old = self._old[index]
        while self._is_behind(old.after) and next_up(self._state):
            if self._state.turn and takes_turns(self._state, idle := self._state.creatures[self._state.turn]):
                self._passed_over.append(idle.label)
            draft = Entry(
                id=0,
                parent=0,
                time=old.entry.time,
                command=c.NextTurn(),
                events=(),
                dice=old.entry.dice,
                amends=None,
                amendments=old.entry.amendments,
            )
            self._resolve(
                self._with_what_stands(self._with_turn_dice(draft, index), old), self._returning(old)
            )

    def _name_lost_turn(self, old: Old) -> None:
        who = self._state.creatures.get(old.before.turn or 0)
        if who and not takes_turns(self._state, who):
            self._left_out.append(Mention("next_turn", actors=(who.label,)))

    def _leave_the_fallen(self) -> None:
        """If whoever's turn it is has now died in it, the fight comes back to the next."""
        state, end = self._state, self._end
        if state.turn and state.turn == end.turn and not state.ended and next_up(state):
            fallen = not takes_turns(state, state.creatures[state.turn])
            if fallen and takes_turns(end, end.creatures[state.turn]):
                self._resolve(Entry(0, 0, round(time.time(), 1), c.NextTurn(), ()), self._newcomers)

    # Adding to the new line

    def _resolve(self, draft: Entry, returning: Returning, amendment: AnyAmendment | None = None) -> None:
        prefix = f"{len(self._line) - self._depth}@"  # one key may be asked for in several entries
        answers = {
            key.removeprefix(prefix): got for key, got in self._answers.items() if key.startswith(prefix)
        }
        given = answers | ({amendment.key: amendment.typed} if isinstance(amendment, Reface) else {})
        dice = TableDice(self._chance, self._typed, draft.dice, given, self._asking)
        try:
            entry, after = resolved(self._rules, self._state, draft, dice, returning)
        except Paused as paused:
            paused.key, paused.in_the_past = prefix + paused.key, True
            raise
        used = self._typed[: len(self._typed) - len(dice.unused)]
        self._typed = tuple(dice.unused)
        self._keep(
            replace(entry, typed=(*entry.typed, *used), asked=entry.asked | who_answered(answers)), after
        )

    def _keep(self, entry: Entry, after: State) -> None:
        entry = replace(self._placed(entry), amends=None, rebuilt=(), origin=entry.origin or entry.id)
        stamped = self._identities.stamped(self._line, entry, lambda _: self._state)
        self._line.append(stamped)
        self._state = apply(after, stamped.events[len(entry.events) :])

    def _placed(self, entry: Entry) -> Entry:
        number = len(self._timeline.entries) + len(self._line) - self._depth + 1
        return replace(entry, id=number, parent=self._line[-1].id if self._line else 0)
