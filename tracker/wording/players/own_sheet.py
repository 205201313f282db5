"""The allow-list for one player: what they may know of their own character."""

from msgspec.structs import replace

from tracker.model.action import Action, Attack, Damage, Save, Use
from tracker.model.apply import dressed
from tracker.model.base import Record
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, slot_resource
from tracker.rules.actions.interpreter import needs_target
from tracker.rules.actions.options import fits, options_for
from tracker.rules.actions.resources import can_pay, costs_of, takes_slot
from tracker.rules.amendments.reactions import guard_of
from tracker.rules.elements.pools import pools_of, remaining
from tracker.rules.elements.queries import defence_of
from tracker.rules.elements.situation import Board
from tracker.wording.lines import Line, plain
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.statblock import action_summary, creature_lines

MOST_TARGETS = 32
_KINDS = ("action", "bonus", "reaction")


class OwnAction(Record):
    name: str
    summary: str
    kind: str = "action"
    targets: int = 0  # the most that it is meant for; 0 if it needs none
    attacks: bool = False
    announced: bool = False  # it has an attack roll of its own, so a hit with it can be announced
    hostile: bool = False
    area: bool = False
    level: int = 0  # of the lowest slot that casts it; 0 if it takes none
    least_points: int = 0  # if it is paid for from a pool
    options: tuple[str, ...] = ()


class OwnSheet(Record):
    """The GM's note and secret effects are not here."""

    label: str
    name: str
    defence: tuple[str, int]
    hit_points: tuple[int, int, int]  # now, at most and temporary
    conditions: tuple[str, ...]
    resources: tuple[tuple[str, int, int], ...]  # each with what is left, and of how many
    slots: tuple[int, ...]  # the levels of which one is left
    spent: tuple[int, ...]  # the places in `actions` of those that cannot be paid for
    actions: tuple[OwnAction, ...]
    lines: tuple[Line, ...]


def as_its_player_knows(feed: PlayersFeed, who: Combatant) -> Combatant:
    _, effects = feed.at_head()
    known = tuple(effect for effect in who.effects if effects.shows(who.id, effect))
    return who if known == who.effects else dressed(replace(who, effects=known))


def own_sheet(feed: PlayersFeed, character: Combatant) -> OwnSheet:
    sight, effects = feed.at_head()
    rules, who = sight.rules, as_its_player_knows(feed, character)
    seen, creature = sight.known(who.id), who.creature
    # A reaction to a hit amends that hit, which is the GM's to do.
    actions = [action for action in creature.actions if action.kind in _KINDS and not guard_of(action)]
    levels = range(1, len(creature.slots) + 1)
    return OwnSheet(
        label=seen.public_label if seen else "",
        name=who.true_form.name,
        defence=(rules.defence, defence_of(rules, who)),
        hit_points=(who.hp, who.max_hp, who.temp_hp),
        conditions=effects.shown[who.id],
        resources=tuple(
            (name, remaining(rules, who, name), pool.limit or pool.most)
            for name, pool in pools_of(rules, creature).items()
            if pool.per != "turn" and (pool.most or pool.limit)
        ),
        slots=tuple(level for level in levels if remaining(rules, who, slot_resource(level)) > 0),
        spent=tuple(
            at for at, action in enumerate(actions) if not can_pay(rules, who, costs_of(who, action))
        ),
        actions=tuple(_own_action(rules, who, action) for action in actions),
        lines=tuple(creature_lines(rules, replace(creature, source=""))[1:]),  # the source may be a path
    )


def _own_action(rules: RuleSet, who: Combatant, action: Action) -> OwnAction:
    creature = who.creature
    options = options_for(creature, action) if _swings(action) or action.alternatives else []
    ways = tuple(way.name for way in action.alternatives)
    unfit = {
        trait.name
        for trait in creature.traits
        if trait.name in options
        and not any(fits(Board(rules), who, trait, action, named) for named in ((), *zip(ways, strict=True)))
    }
    return OwnAction(
        name=action.name,
        summary=plain(action_summary(rules, creature, action)),
        kind=action.kind,
        targets=_most_targets(action) if needs_target(creature, action.steps) else 0,
        attacks=bool(_swings(action)),
        announced=any(isinstance(step, Attack) for step in action.steps),
        hostile=any(isinstance(step, Attack | Use | Save | Damage) for step in action.steps),
        area=action.area,
        level=(action.level or 0) * takes_slot(creature, action),
        least_points=action.cost * bool(action.pool and not (action.uses or action.recharge)),
        options=tuple(name for name in options if name not in unfit),
    )


def _swings(action: Action) -> int:
    return sum(step.times for step in action.steps if isinstance(step, Attack | Use))


def _most_targets(action: Action) -> int:
    if action.area or (action.upcast and (action.upcast.targets or action.upcast.times)):
        return MOST_TARGETS
    return max(action.targets, _swings(action), *(getattr(step, "times", 1) for step in action.steps))
