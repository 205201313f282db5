"""Legendary Resistance and offers after a roll. As at the table, they amend a rolled command."""

from tracker.dice import Expression, RandomDice, Roll
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.amendments import AnyAmendment, Decide, ResistLegendarily
from tracker.model.state import LEGENDARY_RESISTANCE, State
from tracker.rules.actions.triggers import fire
from tracker.rules.context import Context
from tracker.rules.elements.index import CONCENTRATION
from tracker.rules.elements.pools import remaining
from tracker.rules.resolve import carry_out

_SAVED_FROM_SHARE = 0.25  # of its hit points: a lesser wound is not worth a Legendary Resistance


class _KeptDice:
    """Each roll stands when the command is resolved again, unless other dice are asked of it."""

    __slots__ = ("_chance", "_kept")

    def __init__(self, chance: RandomDice) -> None:
        self._chance = chance
        self._kept: dict[str, Roll] = {}

    def roll(self, expression: Expression, key: str, roller: int | None) -> Roll:
        if key in self._kept and self._kept[key].dice == expression.text:
            return self._kept[key]
        roll = self._kept[key] = self._chance.roll(expression)
        return roll


def carry_out_with_second_chances(
    fight: Context, command: c.Command, chance: RandomDice, may_be_resisted: bool
) -> None:
    before, made = fight.state, fight.attacks_made
    dice = fight.dice = fight.later_dice = _KeptDice(chance)
    carry_out(fight, command)
    fight.dice = fight.later_dice = chance
    if not (may_be_resisted or e.Triggered in map(type, fight.events)):
        return
    amendments: tuple[AnyAmendment, ...] = ()
    weighed: set[str] = set()
    while amendment := _wanted(fight, before, weighed):
        weighed.add(amendment.key)
        again = Context(fight.rules, before, dice, (*amendments, amendment), fire, fight.audience)
        try:
            carry_out(again, command)
        except Refused:  # an earlier swing has left it unable to
            continue
        amendments = again.amendments
        fight.events, fight.state, fight.attacks_made = again.events, again.state, made + again.attacks_made


def _wanted(fight: Context, before: State, weighed: set[str]) -> AnyAmendment | None:
    """The first that is worth taking, for a roll that has not been `weighed`."""
    for event in fight.events:
        if type(event) is e.Tested:
            if (
                event.success is False
                and event.kind == "save"
                and event.who
                and fight[event.who].creature.legendary_resistance
                and event.cause != CONCENTRATION
                and event.key not in weighed
                and remaining(fight.rules, fight[event.who], LEGENDARY_RESISTANCE) > 0
                and _is_grave(before, event.who, fight.events[fight.events.index(event) :])
            ):
                return ResistLegendarily(event.key, event.who)
        elif type(event) is e.Triggered and event.offered and event.key not in weighed:
            return Decide(
                event.key, event.who, fires=True, cause=event.cause
            )  # only the worthwhile are offered
    return None


def _is_grave(before: State, who: int, following: list[e.Event]) -> bool:
    least = _SAVED_FROM_SHARE * before.creatures[who].hp
    return any(
        (type(later) is e.EffectAdded and later.who == who)
        or (type(later) is e.DamageTaken and later.who == who and later.amount >= least)
        for later in following
    )
