"""Noticing that a fight is over."""

from collections.abc import Sequence
from typing import Literal

from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State


def winner(state: State) -> Literal["party", "foes"] | None:
    """The side that still stands once the fight has begun and the other is wholly down."""
    if not state.round:
        return None
    friends = foes = False
    fallen: set[str] = set()
    for creature in state.creatures.values():
        if creature.side == "lair":
            continue
        # A troll at 0 may yet get up, so a dying foe still counts as standing.
        if creature.left or (
            creature.is_down and not (creature.side == "foe" and creature.status == "dying")
        ):
            fallen.add("foes" if creature.side == "foe" else "party")
        elif creature.side == "foe":
            foes = True
        else:
            friends = True
        if friends and foes:
            return None
    if friends and "foes" in fallen and not any(reserve.side == "foe" for reserve in state.reserves):
        return "party"
    return "foes" if not friends and "party" in fallen else None


def is_finished(state: State) -> bool:
    """Whether there is nothing left to resume: the GM ended it, or it is won and nobody is dying."""
    if state.ended:
        return True
    return winner(state) is not None and not any(fighter.status == "dying" for fighter in state.fighters())


def worth(rules: RuleSet, foe: Creature, party_levels: Sequence[int]) -> int:
    """In XP. Past the top of the rule set's table, it doubles with every two levels."""
    table = rules.xp_by_level
    if foe.xp or not (table and party_levels):
        return foe.xp
    place = foe.level - int(sum(party_levels) / len(party_levels) + 0.5) + len(table) // 2
    doublings = max(place - len(table) + 2, 0) // 2 if len(table) > 1 else 0
    return table[min(place - 2 * doublings, len(table) - 1)] << doublings if place >= 0 else 0


def experience(rules: RuleSet, state: State) -> int:
    """The XP of the foes that are down, have fled or have surrendered."""
    foes = (creature for creature in state.creatures.values() if creature.side == "foe")
    levels = [member.creature.level for member in earners(state)]
    return sum(worth(rules, foe.creature, levels) for foe in foes if foe.is_down or foe.beaten)


def earners(state: State) -> list[Combatant]:
    """The party members who share the XP. One who ran from the fight is still among them."""
    party = (who for who in state.creatures.values() if who.side == "party" and not who.summoned)
    return [who for who in party if not who.left or who.beaten]


def running_xp(rules: RuleSet, state: State) -> dict[int, int]:
    """Each earner's experience so far, with its share of this fight's."""
    party, earned = earners(state), experience(rules, state) * rules.xp_shares
    return {who.id: who.earned_xp + earned // len(party) for who in party}
