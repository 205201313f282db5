"""Shields, parries and Legendary Resistance. As at the table, they amend a command that has been rolled."""

from collections.abc import Iterator

from tracker.analysis.forecast.tactics import Tactics
from tracker.dice import Expression, RandomDice, Roll
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.action import Action, Guard
from tracker.model.state import LEGENDARY_RESISTANCE, State
from tracker.rules.actions.resources import can_pay, costs_of, why_unavailable
from tracker.rules.elements.index import CONCENTRATION
from tracker.rules.elements.pools import remaining
from tracker.rules.resolve import resolve

_SAVED_FROM_SHARE = 0.25  # of its hit points: a lesser wound is not worth a Legendary Resistance


class _KeptDice:
    """Each roll stands when the command is resolved again, unless other dice are asked of it."""

    __slots__ = ("_chance", "_kept")

    def __init__(self, chance: RandomDice) -> None:
        self._chance = chance
        self._kept: dict[str, Roll] = {}

    def roll(self, expression: Expression, key: str, roller: int | None) -> Roll:
        if key not in self._kept or self._kept[key].dice != expression.text:
            self._kept[key] = self._chance.roll(expression)
        return self._kept[key]


def resolve_with_reactions(
    tactics: Tactics, state: State, command: c.UseAction, chance: RandomDice
) -> tuple[list[e.Event], State]:
    dice = _KeptDice(chance)
    events, after = resolve(tactics.rules, state, command, dice)
    made: tuple[c.AnyAmendment, ...] = ()
    weighed: set[str] = set()
    while amendment := next(
        (each for each in _wanted(tactics, state, after, events) if each.key not in weighed), None
    ):
        weighed.add(amendment.key)
        try:
            events, after = resolve(tactics.rules, state, command, dice, (*made, amendment))
        except Refused:  # an earlier swing has left it unable to react
            continue
        made += (amendment,)
    return events, after


def _wanted(tactics: Tactics, before: State, after: State, events: list[e.Event]) -> Iterator[c.AnyAmendment]:
    hit = None
    for index, event in enumerate(events):
        if type(event) is e.Tested and event.kind == "attack":
            hit = event.against if event.success else None
            if hit and event.total is not None and event.target is not None and event.natural != 20:
                for action, guard in _guards(tactics, before, after, hit):
                    if event.total < event.target + guard.defence:
                        yield c.React(event.key, hit, guard.defence, action.name)
        elif type(event) is e.DamageTaken and event.who == hit and event.amount > 1:
            for action, guard in _guards(tactics, before, after, event.who):
                if guard.halve:
                    yield c.Halve(event.key, event.who, action.name)
        elif type(event) is e.Tested and event.who and not event.success and event.cause != CONCENTRATION:
            saver = after.creatures[event.who]
            can_resist = (
                saver.creature.legendary_resistance
                and remaining(tactics.rules, saver, LEGENDARY_RESISTANCE) > 0
            )
            if can_resist and _is_grave(before, event.who, events[index:]):
                yield c.ResistLegendarily(event.key, event.who)


def _guards(tactics: Tactics, before: State, after: State, who: int) -> Iterator[tuple[Action, Guard]]:
    then, now = before.creatures[who], after.creatures[who]
    for action, guard in tactics.repertoire(then).guards:
        if can_pay(tactics.rules, now, costs_of(now, action)) and not why_unavailable(
            tactics.rules, then, action
        ):
            yield action, guard


def _is_grave(before: State, who: int, following: list[e.Event]) -> bool:
    least = _SAVED_FROM_SHARE * before.creatures[who].hp
    return any(
        (type(each) is e.EffectAdded and each.who == who)
        or (type(each) is e.DamageTaken and each.who == who and each.amount >= least)
        for each in following
    )
