"""Shields, parries and second chances. As at the table, they amend a command that has been rolled."""

from tracker.analysis.forecast.tactics import Tactics
from tracker.dice import Expression, RandomDice, Roll
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.action import Action
from tracker.model.amendments import AnyAmendment, Decide, Halve, React, ResistLegendarily
from tracker.model.ruleset import RuleSet
from tracker.model.state import LEGENDARY_RESISTANCE, State
from tracker.rules.actions.resources import can_pay, costs_of, why_unavailable
from tracker.rules.elements.audience import Audience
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
    tactics: Tactics, state: State, command: c.Command, chance: RandomDice, audience: Audience
) -> tuple[list[e.Event], State]:
    dice = _KeptDice(chance)
    events, after = resolve(tactics.rules, state, command, dice, (), audience)
    made: tuple[AnyAmendment, ...] = ()
    weighed: set[str] = set()
    while amendment := _wanted(tactics, state, after, events, weighed):
        weighed.add(amendment.key)
        try:
            events, after = resolve(tactics.rules, state, command, dice, (*made, amendment), audience)
        except Refused:  # an earlier swing has left it unable to react
            continue
        made += (amendment,)
    return events, after


def _wanted(
    tactics: Tactics, before: State, after: State, events: list[e.Event], weighed: set[str]
) -> AnyAmendment | None:
    """The first reaction that is worth taking, to a roll that has not been `weighed`."""
    hit = None
    for event in events:
        if type(event) is e.Tested:
            if event.kind == "attack":
                hit = event.against if event.success else None
                if not hit or event.total is None or event.target is None or event.natural == 20:
                    continue
                for action, guard in tactics.repertoire(before.creatures[hit]).guards:
                    turns_it = event.total < event.target + guard.defence and event.key not in weighed
                    if turns_it and _can_take(tactics.rules, before, after, hit, action):
                        return React(event.key, hit, guard.defence, action.name)
            elif (
                event.who
                and not event.success
                and (saver := after.creatures[event.who]).creature.legendary_resistance
                and event.cause != CONCENTRATION
                and event.key not in weighed
                and remaining(tactics.rules, saver, LEGENDARY_RESISTANCE) > 0
                and _is_grave(before, event.who, events[events.index(event) :])
            ):
                return ResistLegendarily(event.key, event.who)
        elif type(event) is e.Triggered:
            if event.offered and event.key not in weighed:  # only those that are worth taking are offered
                return Decide(event.key, event.who, fires=True, cause=event.cause)
        elif type(event) is e.DamageTaken and event.who == hit and event.amount > 1:
            for action, guard in tactics.repertoire(before.creatures[event.who]).guards:
                if (
                    guard.halve
                    and event.key not in weighed
                    and _can_take(tactics.rules, before, after, event.who, action)
                ):
                    return Halve(event.key, event.who, action.name)
    return None


def _can_take(rules: RuleSet, before: State, after: State, who: int, reaction: Action) -> bool:
    now = after.creatures[who]
    return can_pay(rules, now, costs_of(now, reaction)) and not why_unavailable(
        rules, before.creatures[who], reaction
    )


def _is_grave(before: State, who: int, following: list[e.Event]) -> bool:
    least = _SAVED_FROM_SHARE * before.creatures[who].hp
    return any(
        (type(later) is e.EffectAdded and later.who == who)
        or (type(later) is e.DamageTaken and later.who == who and later.amount >= least)
        for later in following
    )
