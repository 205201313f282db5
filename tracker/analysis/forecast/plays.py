"""A creature's actions, sorted by what they are good for."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Area, Bonus, Edge, Element, Trigger
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Side
from tracker.rules.actions.resources import Costs, costs_of, takes_slot
from tracker.rules.amendments.reactions import guard_of
from tracker.rules.elements.shorthands import all_expanded


class Play(Struct):
    """One action, as tactics see it."""

    action: a.Action
    harms: frozenset[str]  # the types of its damage
    effects: tuple[tuple[float, a.AddEffect], ...]  # each after its chance, given that the action lands
    swings: int  # attacks or darts, each of which may go to another target
    unfolds: bool  # it is made of other actions, and takes further names as spare targets
    sweeps: bool  # it, or a part of it, is an area
    limited: bool
    takes_slot: bool
    is_priced: bool  # it may be beyond its user's means
    costs: Costs | None  # unless they hang on what is left, as a slot does
    lingers: float = 0.0  # the damage in each round to whoever stays in its area
    summons: tuple[Creature, ...] = ()


class Repertoire:
    def __init__(self, rules: RuleSet, creature: Creature, side: Side) -> None:
        self.creature, self.side = creature, side
        plays = [
            _play(creature, action)
            for action in creature.actions
            # One with triggers is taken when it is offered.
            if {"rest", "situational"}.isdisjoint(action.tags) and not action.triggers
        ]
        openers, surges, self.gifts = (
            [play for play in plays if tag in play.action.tags] for tag in ("opening", "extra action", "gift")
        )
        self.openers = openers + surges  # taken on itself, before anything else
        plays = [
            play for play in plays if play.action.kind not in ("reaction", "trait") and play not in openers
        ]
        self.plays: dict[str, list[Play]] = {}  # by kind of action
        for play in plays:
            if play.harms or play.effects or play.summons:
                # A blade that a bonus action makes still takes the action to swing.
                kind = "action" if play.action.again_kind == "action" else play.action.kind
                self.plays.setdefault(kind, []).append(play)
        healers = [play for play in plays if play.action.kind in ("action", "bonus") and not play.harms]
        # A bonus action leaves the action free, and a low slot leaves the high ones.
        healers.sort(key=lambda play: (play.action.kind != "bonus", play.action.level or 0))
        self.cures = [healer for healer in healers if _heals(creature, healer.action, "target")]
        self.second_winds = [
            healer
            for healer in healers
            if healer.action.kind == "bonus" and _heals(creature, healer.action, "self")
        ]
        self.has_guard = any(map(guard_of, creature.actions))
        single = [action for action in creature.actions if (action.kind, action.actions) == ("action", 1)]
        self.follow_ups, self.stances = (
            [action for action in single if tag in action.tags] for tag in ("follow-up", "stance")
        )
        self.follows_hits = any(play.action.follows_hit for play in plays)
        self.traits = _traits(rules, creature, side)
        self.damaging = {trait.name for trait in self.traits if _adds_damage(rules, trait)}
        self.is_plain = not (
            self.cures or self.second_winds or self.openers or self.gifts or "bonus" in self.plays
        )
        self.counts_heads = bool(self.traits) or any(
            play.sweeps or play.action.targets > 1 or not play.harms
            for plays in self.plays.values()
            for play in plays
        )


def can_harm(creature: Creature) -> bool:
    return any(
        _harms(creature, action.steps)
        for action in creature.actions
        if action.kind not in ("reaction", "trait")
    )


def _unfolded(
    creature: Creature, steps: Iterable[a.Step], chance: float = 1.0, depth: int = 0
) -> Iterator[tuple[float, a.Step]]:
    """Every step that follows from a hit or a failed save. A second test on the way is taken to be even."""
    for step in steps:
        yield chance, step
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action)):
            yield from _unfolded(creature, used.steps_for(step.alternative), chance, depth)
        elif isinstance(step, a.Attack | a.Save):
            after = step.hit if isinstance(step, a.Attack) else step.failure
            yield from _unfolded(creature, after, chance / 2 if depth else chance, depth + 1)


def _harms(creature: Creature, steps: Iterable[a.Step]) -> frozenset[str]:
    return frozenset(
        part.type
        for _, step in _unfolded(creature, steps)
        if isinstance(step, a.Attack | a.Save) or (isinstance(step, a.Damage) and step.to == "target")
        for part in step.damage
    )


def _heals(creature: Creature, action: a.Action, to: a.Recipient) -> bool:
    return any(isinstance(step, a.Heal) and step.to == to for _, step in _unfolded(creature, action.steps))


def _swings(creature: Creature, steps: Iterable[a.Step]) -> int:
    count = 0
    for step in steps:
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action)):
            alone = not used.area and used.targets == 1
            count += step.times * max(_swings(creature, used.steps_for(step.alternative)), alone)
        elif isinstance(step, a.Attack) or (isinstance(step, a.Damage) and step.times > 1):
            count += step.times
    return count


def _play(creature: Creature, action: a.Action) -> Play:
    steps = list(_unfolded(creature, action.steps))
    parts = [
        used
        for _, step in steps
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action))
    ]
    effects = [(chance, step) for chance, step in steps if isinstance(step, a.AddEffect)]
    # An effect that damage ends is of no use to those who go on attacking, and nor is what hangs on it.
    fragile = {step.name for _, step in effects if _ends_on_damage(step)}
    in_a_fight = action.concentration or action.level is None  # other such spells take minutes to cast
    limited = bool(action.recharge or action.uses or action.pool) or takes_slot(creature, action)
    varies = takes_slot(creature, action) or action.or_slot or bool(action.or_pool)
    return Play(
        action,
        harms=_harms(creature, action.steps),
        effects=tuple(
            (chance, step) for chance, step in effects if fragile.isdisjoint((step.name, step.during))
        ),
        swings=_swings(creature, action.steps),
        unfolds=all(isinstance(step, a.Use | a.Note) for step in action.steps)
        and (not any(part.targets > 1 for part in parts)),
        sweeps=any(part.area for part in (action, *parts)),
        limited=limited,
        costs=None if varies else costs_of(Combatant(0, "", creature, "foe", 1, 1), action),
        is_priced=limited or varies or action.concentration or action.kind == "legendary",
        takes_slot=takes_slot(creature, action),
        lingers=sum(lingering_damage(step.elements) for _, step in effects) * in_a_fight,
        summons=tuple(_summoned(creature, action.steps)) * in_a_fight,
    )


def lingering_damage(elements: Iterable[Element]) -> float:
    """Roughly what an area among these deals a member in a round, with a save taken to be even."""
    inside = (inner for element in elements if isinstance(element, Area) for inner in element.inside)
    return sum(
        average(parse(part.dice)) * (1 if isinstance(step, a.Damage) else 0.75 if step.half else 0.5)
        for trigger in inside
        if isinstance(trigger, Trigger) and not trigger.offer and {"turn_start", "turn_end"} & {*trigger.on}
        for step in trigger.steps
        if isinstance(step, a.Damage | a.Save)
        for part in step.damage
        if "{" not in part.dice
    )


def _summoned(creature: Creature, steps: Iterable[a.Step]) -> Iterator[Creature]:
    """The creatures that the steps bring without a choice by the GM."""
    for step in steps:
        if isinstance(step, a.Summon):
            own = (form for form in creature.forms if form.name == step.creature)
            if brought := next(own, step.stat_block):
                yield brought


def _ends_on_damage(effect: a.AddEffect) -> bool:
    triggers = (
        element for element in effect.elements if isinstance(element, Trigger) and "damaged" in element.on
    )
    return any(a.RemoveEffect() in trigger.steps for trigger in triggers)


def _adds_damage(rules: RuleSet, trait: Trait) -> bool:
    return any(
        isinstance(element, Bonus) and "damage" in element.on
        for element in all_expanded(rules, trait.elements)
    )


def _traits(rules: RuleSet, creature: Creature, side: Side) -> list[Trait]:
    """The optional traits that a creature can count on: not those that need surprise, a run-up or shade."""
    found: list[Trait] = []
    for trait in creature.traits:
        damage = _adds_damage(rules, trait)
        edge = any(
            isinstance(element, Edge) and element.roll == "advantage" and "attack" in element.on
            for element in all_expanded(rules, trait.elements)
        )
        with_friend = (damage or edge) and trait.needs_ally
        wanted = with_friend or (damage and (side == "party" or trait.uses or trait.slot))
        if trait.optional and wanted and not (trait.slot and any(play.slot for play in found)):
            found.append(trait)
    return found
