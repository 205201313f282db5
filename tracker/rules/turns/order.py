"""The initiative order: rolling for it, taking a place in it, and who comes next."""

from collections.abc import Container, Sequence

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.action import Action
from tracker.model.commands import NO_MODS, Move, RollInitiative, SetInitiative
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.actions.resources import why_unavailable
from tracker.rules.context import Context
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.rolling import adjusted, conclude, own_test, throw
from tracker.rules.d20.setup import initiative_test
from tracker.rules.effects.lifecycle import end_effects
from tracker.rules.elements.situation import Occasion

HORDE = 5  # from this many, a group is shown as one


def takes_turns(state: State, who: Combatant) -> bool:
    """The dead are skipped; the dying are not. A lair acts while its owner is up."""
    if who.owner:
        owner = state.creatures[who.owner]
        return not (who.left or owner.left or owner.is_down)
    return who.status != "dead" and not who.left


def next_up(state: State, besides: Container[int] = ()) -> Combatant | None:
    """Whose turn comes after this one, or first."""
    for places in (state.waiting, state.places):
        for place in places:
            if takes_turns(state, state.creatures[place]) and place not in besides:
                return state.creatures[place]
    return None


def legendary_offers(rules: RuleSet, state: State) -> list[tuple[Combatant, list[Action]]]:
    """Who could take a legendary action as the current turn ends, and which."""
    offers = []
    for who in state.creatures.values():
        if who.creature.legendary_actions and state.turn not in (None, who.id) and not who.left:
            legendary = (action for action in who.creature.actions if action.kind == "legendary")
            if actions := [action for action in legendary if not why_unavailable(rules, who, action)]:
                offers.append((who, actions))
    return offers


def group_of(rules: RuleSet, who: Combatant) -> str:
    if who.group:
        return who.group.lower()
    return f"{who.side} {who.name}" if rules.monster_initiative == "group" and who.side != "party" else ""


def group_key(rules: RuleSet, who: Combatant) -> object:
    """Neighbours in the order who have the same key are one group: by its name, or as like creatures."""
    if who.side == "lair" or (who.side == "party" and not who.group):
        return who.id
    if group := group_of(rules, who):
        return group, who.side, who.initiative
    return who.id if who.initiative is None else (who.true_form.name, who.side, who.initiative)


def rest_of_group(rules: RuleSet, state: State) -> list[int]:
    """Those of the acting creature's group who come straight after it."""
    members: list[int] = []
    if state.turn is not None:
        key = group_key(rules, state.creatures[state.turn])
        for place in state.waiting:
            if takes_turns(state, who := state.creatures[place]):
                if group_key(rules, who) != key:
                    break
                members.append(place)
    return members


def roll_again(fight: Context, command: RollInitiative) -> None:
    targets = fight.living(command.targets)
    roll_initiative(fight, targets, anew=True, skill=command.skill)
    take_places(fight, targets)


def roll_initiative(fight: Context, newcomers: Sequence[int], *, anew: bool = False, skill: str = "") -> None:
    """For those who have none, unless it is rolled `anew`. A group shares the result of its first member."""
    rules = fight.rules
    shared: dict[str, int | None] = {}
    for member in () if anew else fight.state.creatures.values():
        if member.initiative is not None and not member.left and (group := group_of(rules, member)):
            shared.setdefault(group, member.id)
    throws, followers = [], []
    for who in newcomers:
        newcomer = fight.state.creatures[who]
        if newcomer.initiative is not None and not anew:
            continue
        group = group_of(rules, newcomer)
        if group and (leader := shared.setdefault(group, who)) != who and leader:
            followers.append((who, leader))
        else:
            key = f"initiative/{who}/initiative"
            test = own_test(initiative_test, fight, newcomer, adjusted(fight, key, NO_MODS), skill)
            throws.append((who, throw(fight, test, key, Occasion())))
    for who, thrown in throws:
        fight.emit(e.InitiativeSet(who, conclude(fight, thrown).total or 0, "rolled"))
    for who, leader in followers:
        fight.emit(e.InitiativeSet(who, fight[leader].initiative or 0, "group"))
    if rules.surprise_ends == "initiative":
        for who in newcomers:
            if fight.state.creatures[who].effects:
                end_effects(fight, who, lambda effect: effect.name == rules.surprise, "initiative")


def _rank(rules: RuleSet, who: Combatant) -> tuple[int, ...]:
    """Lower goes first. Ties: not a lair, the higher modifier, the party, the order of adding."""
    if who.initiative is None:
        return (1, who.id)
    if rules.initiative_ties == "foes":
        return (0, -who.initiative, who.side == "lair", who.side != "foe", who.id)
    modifier = who.creature.initiative
    if modifier is None:
        modifier = stat_bonuses.total(stat_bonuses.initiative_terms(rules, who.creature))
    return (0, -who.initiative, who.side == "lair", -modifier, who.side != "party", who.id)


def take_places(fight: Context, movers: Sequence[int]) -> None:
    """Put these where their initiative says. The others keep their order, so the GM's reordering holds."""
    state, moving = fight.state, set(movers)
    if not moving:
        return
    ranks = {who: _rank(fight.rules, state.creatures[who]) for who in state.places}
    queue = sorted(moving, key=ranks.__getitem__, reverse=True)
    places: list[int] = []
    for who in state.places:
        if who not in moving:
            while queue and ranks[queue[-1]] < ranks[who]:
                places.append(queue.pop())
            places.append(who)
    _reorder(fight, places + queue[::-1], moving)


def _reorder(fight: Context, places: list[int], moving: set[int], acting: tuple[int, ...] = ()) -> None:
    state = fight.state
    if state.late:
        still_to_come = set(places[places.index(state.turn) + 1 :] if state.turn else places)
        acting += tuple(who for who in state.late if who in moving and who in still_to_come)
    if acting or tuple(places) != state.places:
        moves = tuple([(who, index) for index, who in enumerate(places) if who in moving])
        fight.emit(e.OrderChanged(moves, acting))


def set_initiative(fight: Context, command: SetInitiative) -> None:
    if not command.results:
        raise Refused("Name at least one creature.")
    for who, result in command.results.items():
        fight.emit(e.InitiativeSet(fight.present(who).id, result))
    take_places(fight, list(command.results))


def put_beside(fight: Context, who: int, beside: int, after: bool, *, to_act: bool = False) -> None:
    """It takes its neighbour's initiative, so that newcomers still find the list in order."""
    mover, neighbour = fight.present(who), fight.present(beside)
    if who == beside:
        raise Refused(f"{mover.label} cannot go beside itself.")
    if neighbour.initiative is None:
        raise Refused(f"{neighbour.label} has no initiative yet.")
    places = [place for place in fight.state.places if place != who]
    places.insert(places.index(beside) + after, who)
    fight.emit(e.InitiativeSet(who, neighbour.initiative, "moved"))
    _reorder(fight, places, {who}, (who,) if to_act else ())


def move(fight: Context, command: Move) -> None:
    put_beside(fight, command.who, command.beside, command.after)
