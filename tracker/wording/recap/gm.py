"""The GM's recap, which holds everything."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from tracker.analysis.statistics import statistics
from tracker.dice import Roll
from tracker.journal.timeline import Timeline
from tracker.library.lookup import published_cards
from tracker.model import events as e
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.elements.queries import defence_of
from tracker.rules.turns.victory import winner
from tracker.wording.arithmetic import edge_words, title_of
from tracker.wording.effects import effect_name
from tracker.wording.log import entry_lines
from tracker.wording.recap.model import Frame, Recap, RollRow, Standing, result_word, until_the_rest
from tracker.wording.turn import summary_lines
from tracker.wording.words import counted


def gm_recap(timeline: Timeline) -> Recap:
    header, rules = timeline.header, timeline.rules
    before = header.start
    frames = [_frame(rules, State(), before, None)]
    rolls: list[RollRow] = []
    for step, entry in enumerate(timeline.line, 1):
        state = timeline.state_at(step)
        frames.append(_frame(rules, before, state, entry))
        rolls += _Rolls(rules, state, step).of(entry, before.round)
        before = state
    day = time.strftime("%Y-%m-%d", time.localtime(header.began))
    facts = (rules.title or rules.name, day, counted(before.round, "round"))
    end = _with_the_party_of(timeline.state_at(len(until_the_rest(frames)) - 1), before)
    summary = summary_lines(rules, end) if end.ended or winner(end) else []
    return Recap(
        timeline.title,
        facts=facts,
        defence=rules.defence,
        frames=frames,
        rolls=rolls,
        statistics=statistics(timeline),
        summary=summary,
        notes=header.notes,
        kinds=published_cards(rules),
    )


def _with_the_party_of(earlier: State, state: State) -> State:
    """The GM may still say after the rest that a foe has fled, so the foes stay as they are."""
    party = {who.id: who for who in earlier.creatures.values() if who.side != "foe"}
    return replace(state, creatures=state.creatures | party)


def _standing(rules: RuleSet, who: Combatant) -> Standing:
    if who.side == "lair":
        return Standing(who.label, who.name, who.side)
    tags = dict.fromkeys(effect_name(effect) for effect in who.effects)
    marks = ("hidden" * who.hidden, f"concentrating on {who.concentrating}" if who.concentrating else "")
    health = who.status if who.status != "up" else "down" * who.is_down
    figures = who.hp, who.max_hp, who.temp_hp, defence_of(rules, who)
    return Standing(who.label, who.name, who.side, health, *figures, (*tags, *filter(None, marks)))


def _frame(rules: RuleSet, before: State, state: State, entry: Entry | None) -> Frame:
    old = before.creatures
    touched = (
        []
        if old is state.creatures
        else [creature for creature in state.creatures.values() if old.get(creature.id) is not creature]
    )
    changed = tuple(
        row
        for creature in touched
        if (row := _standing(rules, creature)) != (creature.id in old and _standing(rules, old[creature.id]))
    )
    order = None
    if not entry or state.places != before.places or any(creature.left for creature in touched):
        order = tuple(creature.label for creature in state.in_order())
    turn = state.creatures[state.turn].label if state.turn else None
    if entry is None:
        return Frame((), state.round, turn, changed, order)
    strikers, beaten = {}, {}
    for event in entry.events:
        if type(event) is e.DamageTaken and event.source:
            striker = state.creatures[state.creatures[event.source].owner or event.source]
            strikers[state.creatures[event.who].label] = striker.label
        elif type(event) is e.CreatureLeft and event.beaten:
            beaten[state.creatures[event.who].label] = event.beaten
    said = tuple(event.text for event in entry.events if type(event) is e.Noted and event.public)
    entry = replace(entry, rebuilt=())  # those entries are steps of their own
    return Frame(
        entry_lines(rules, state, entry),
        round=state.round,
        turn=turn,
        changed=changed,
        order=order,
        entry=entry,
        strikers=strikers,
        beaten=beaten,
        said=said,
        rested=any(type(event) is e.Rested for event in entry.events),
    )


class _Rolls:
    def __init__(self, rules: RuleSet, state: State, step: int) -> None:
        self.rules, self.state, self.step = rules, state, step
        self.round = 0

    def of(self, entry: Entry, round_number: int) -> Iterator[RollRow]:
        self.round = round_number
        for at, event in enumerate(entry.events):
            if type(event) is e.RoundStarted:
                self.round = event.round
            elif type(event) is e.Tested and event.total is not None and event.kind != "passive":
                yield from self._test(event)
            elif type(event) is e.DamageRolled:
                target = " ".join(self._label(who) for who in _takers(entry, at))
                for part in event.parts:
                    note = ", ".join(filter(None, (part.source, "critical" * bool(event.critical))))
                    yield from self._dice(
                        event.who, "damage", part.type, part.roll, part.amount, target, note
                    )
            elif type(event) is e.DiceRolled:
                roll = event.roll
                yield from self._dice(
                    event.who, event.purpose, event.name, roll, roll.total, needed=event.needed
                )

    def _label(self, who: int | None) -> str:
        return self.state.creatures[who].label if who else ""

    def _name(self, who: int | None) -> str:
        return self.state.creatures[who].name if who else ""

    def _test(self, test: e.Tested) -> Iterator[RollRow]:
        yield RollRow(
            step=self.step,
            round=self.round,
            who=self._label(test.who),
            who_name=self._name(test.who),
            kind=test.kind,
            name=title_of(self.rules, test),
            target=self._label(test.against),
            dice=f"{len(test.faces)}d20" if test.faces else "",
            faces=" ".join(map(str, test.faces)),
            natural=test.natural,
            modifier=sum(term.value for term in test.terms) if test.faces else None,
            total=test.total,
            needed=test.target,
            result=result_word(test.kind, test.success, test.critical, test.fumble),
            note="; ".join(
                filter(None, (test.cause, test.decision, edge_words(self.rules, test), test.note))
            ),
        )
        for term in test.terms:
            if term.roll:
                yield from self._dice(test.who, "bonus", term.source, term.roll, term.value)

    def _dice(
        self,
        who: int | None,
        kind: str,
        name: str,
        roll: Roll,
        total: int,
        target: str = "",
        note: str = "",
        needed: int | None = None,
    ) -> Iterator[RollRow]:
        if "d" in roll.dice:
            yield RollRow(
                step=self.step,
                round=self.round,
                who=self._label(who),
                who_name=self._name(who),
                kind=kind,
                name=name,
                target=target,
                dice=roll.dice,
                faces=" ".join(map(str, roll.faces)),
                total=total,
                needed=needed,
                result=""
                if needed is None
                else result_word(kind, success=total >= needed, critical=False, fumble=False),
                note=note,
            )


def _takers(entry: Entry, rolled_at: int) -> Iterator[int]:
    for at in range(rolled_at + 1, len(entry.events)):
        event = entry.events[at]
        if type(event) is e.DamageRolled:
            return
        if type(event) is e.DamageTaken and not event.set:
            yield event.who
