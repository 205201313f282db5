"""The allow-list for one player: what they may know of their own character."""

from msgspec.structs import replace

from tracker.library.lookup import published_cards
from tracker.model.action import Action, Attack, Check, Damage, Save, Use
from tracker.model.apply import dressed
from tracker.model.base import Record
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, slot_resource
from tracker.rules.actions.casting import as_cast
from tracker.rules.actions.particulars import (
    counts_slots,
    fitting_options,
    needs_target,
    scales_with_points,
    slots_of_options,
    swings,
    takes_a_creature,
)
from tracker.rules.actions.resources import can_pay, costs_of, takes_slot, uses_slot
from tracker.rules.amendments.reactions import guard_of
from tracker.rules.elements.pools import pools_of, remaining
from tracker.rules.elements.queries import defence_of
from tracker.rules.elements.situation import Board
from tracker.wording.lines import Line, plain
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.statblock import action_summary, creature_lines

MOST_TARGETS = 32
_KINDS = ("action", "bonus", "reaction", "trait")


class OwnAction(Record):
    name: str
    summary: str
    kind: str = "action"  # or "rest", for what is done in one
    targets: int = 0  # the most that it is meant for; 0 if it needs none
    attacks: bool = False
    announced: bool = False  # it has an attack roll of its own, so a hit with it can be announced
    hostile: bool = False
    area: bool = False
    level: int = 0  # of the lowest slot that casts it; 0 if it takes none
    gives_slot: bool = False  # of the level that is named, which need not be one that is left
    least_points: int = 0  # if spending more of its pool does more
    takes_creature: bool = False  # to turn into, or to bring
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
    slotless: tuple[int, ...]  # and of the spells that now take a slot only if one is named
    option_slots: dict[str, int]  # the options that a slot can pay for, with its lowest level
    highest_slot: int
    creatures: tuple[str, ...]  # that an action can be given; never the GM's own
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
    actions += [action for action in rules.actions if action.name not in creature.actions_by_name]
    levels = range(1, len(creature.slots) + 1)
    own_actions = tuple(_own_action(rules, who, action) for action in actions)
    as_taken = [as_cast(who, action, None)[0] for action in actions]
    offered = published_cards(rules) if any(action.takes_creature for action in own_actions) else {}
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
            at for at, action in enumerate(as_taken) if not can_pay(rules, who, costs_of(who, action))
        ),
        slotless=tuple(
            at for at, action in enumerate(as_taken) if action.level and not uses_slot(who, action, None)
        ),
        option_slots=slots_of_options(creature),
        highest_slot=len(creature.slots),
        creatures=tuple(card.heading.name for card in offered.values()),
        actions=own_actions,
        lines=tuple(creature_lines(rules, replace(creature, source=""))[1:]),  # the source may be a path
    )


def _own_action(rules: RuleSet, who: Combatant, action: Action) -> OwnAction:
    creature = who.creature
    counts = counts_slots(action.steps)
    is_cast = takes_slot(creature, action) or (action.or_slot and bool(creature.slots))
    return OwnAction(
        name=action.name,
        summary=plain(action_summary(rules, creature, action)),
        kind="rest" if "rest" in action.tags else action.kind,
        targets=_most_targets(action) if needs_target(creature, action.steps) else 0,
        attacks=bool(swings(action)),
        announced=any(isinstance(step, Attack) for step in action.steps),
        hostile=any(isinstance(step, Attack | Use | Save | Damage | Check) for step in action.steps),
        area=action.area,
        level=(action.level or 0) * is_cast or int(bool(counts)),
        gives_slot=any(not count.change.startswith("-") for count in counts),
        least_points=action.cost * bool(action.pool and scales_with_points(action.steps)),
        takes_creature=takes_a_creature(action.steps),
        options=tuple(fitting_options(Board(rules), who, action)),
    )


def _most_targets(action: Action) -> int:
    if action.area or (action.upcast and (action.upcast.targets or action.upcast.times)):
        return MOST_TARGETS
    return max(action.targets, swings(action), *(getattr(step, "times", 1) for step in action.steps))
