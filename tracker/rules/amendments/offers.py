"""Which amendments apply to an entry."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from tracker.dice import Roll
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.action import Action, Attack, walk
from tracker.model.amendments import (
    Adjust,
    AnyAmendment,
    Decide,
    Halve,
    Overrule,
    React,
    Reface,
    Resist,
    ResistLegendarily,
    Retarget,
    Spare,
)
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import LEGENDARY_RESISTANCE, REACTION, Combatant, State
from tracker.rules.actions.options import adds_to_a_hit, fits
from tracker.rules.actions.resources import costs_of, trait_costs, why_short, why_unavailable
from tracker.rules.amendments.reactions import guard_of
from tracker.rules.amendments.retargeting import aimed_at
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.queries import why_helpless
from tracker.rules.elements.situation import Board, Situation


class Offer(Struct, frozen=True):
    """An amendment to put before the GM. `needs` names the field that the GM must still fill in."""

    label: str
    amendment: AnyAmendment
    needs: str = ""  # "defence", "amount", "mods", "typed", "setback" or "to"


class KeyedRoll(Struct, frozen=True):
    key: str
    who: int | None
    roll: Roll

    @property
    def role(self) -> str:
        return self.key.split("/", 2)[2].partition("#")[0]


def tests_in(events: Iterable[e.Event]) -> list[e.Tested]:
    """The checks, attacks, saves and passive tests, without initiative."""
    return [event for event in events if isinstance(event, e.Tested) and event.kind != "initiative"]


def rolls_in(events: Iterable[e.Event]) -> Iterator[KeyedRoll]:
    """Every roll whose dice the GM could type in instead."""
    for event in events:
        if isinstance(event, e.Tested):
            if event.total is not None and event.kind != "passive" and event.name:
                dice = "2d20" if bool(event.advantage) != bool(event.disadvantage) else "1d20"
                dice += "" if dice == "1d20" else "kh1" if event.advantage else "kl1"
                yield KeyedRoll(event.key, event.who, Roll(dice, event.faces, event.natural or event.total))
            yield from (KeyedRoll(term.key, event.who, term.roll) for term in event.terms if term.roll)
        elif isinstance(event, e.DamageRolled):
            yield from (
                KeyedRoll(part.key, event.who, part.roll) for part in event.parts if "d" in part.roll.dice
            )
        elif isinstance(event, e.DiceRolled):
            yield KeyedRoll(event.key, event.who, event.roll)


def keys_in(events: list[e.Event]) -> set[str]:
    keyed = (event.key for event in events if isinstance(event, e.Tested | e.DamageTaken | e.Triggered))
    return {*keyed, *(roll.key for roll in rolls_in(events))}


def offers(rules: RuleSet, before: State, after: State, entry: Entry) -> list[Offer]:
    """What the creatures' own powers allow comes first, then the GM's word, then corrections."""
    powers: list[Offer] = []
    words: list[Offer] = []
    corrections: list[Offer] = []
    passed_over: list[Offer] = []
    for event in entry.events:
        if isinstance(event, e.Triggered) and (event.offered or not event.quiet):
            owner = after.creatures[event.who].label
            label = (
                f"{owner} uses {event.cause}"
                if event.offered
                else f"Pass over {owner}'s {event.cause} this time"
            )
            (powers if event.offered else passed_over).append(
                Offer(label, Decide(event.key, event.who, event.offered, event.cause))
            )
    tests = tests_in(entry.events)
    for test in tests:
        name = _name_of(after, test, tests)
        powers += _powers(rules, before, after, test, name)
        words += _rulings(test, name)
        if test.total is not None:
            corrections += _forgotten(rules, after, entry, test, name)
    for event in entry.events:
        if isinstance(event, e.DamageTaken) and event.amount and event.who in before.creatures:
            words += _against_damage(rules, before, after, event)
    corrections += _misses(rules, before, after, entry)
    for rolled in rolls_in(entry.events):
        owner = f"{after.creatures[rolled.who].label}'s " if rolled.who else ""
        label = f"Type in {owner}{rolled.role} ({rolled.roll.dice}: {rolled.roll.total})"
        corrections.append(Offer(label, Reface(rolled.key, rolled.who, ()), "typed"))
    own_halving = [word for word in words if isinstance(word.amendment, Halve) and word.amendment.action]
    powers = sorted(powers + own_halving, key=lambda offer: bool(offer.needs))  # those with a name first
    return powers + [offer for offer in words if offer not in own_halving] + corrections + passed_over


def reactions_first(rules: RuleSet, before: State, after: State, so_far: Entry, roller: int) -> list[Offer]:
    """What may come before a roll that is asked for, the roller's own first.

    A player may have a reaction that is not listed. More defence is offered against the first hit on each
    creature, and halving against the last.
    """
    found: dict[object, tuple[tuple[bool, bool], Offer]] = {}
    for offer in offers(rules, before, after, so_far):
        amendment = offer.amendment
        if isinstance(amendment, Decide) and amendment.fires:
            found[amendment] = (False, amendment.who != roller), offer
        elif isinstance(amendment, React | Halve) and amendment.who:
            kind = type(amendment), amendment.who, amendment.action
            is_new = isinstance(amendment, Halve) or kind not in found
            if is_new and (amendment.action or after.creatures[amendment.who].side == "party"):
                found[kind] = (not amendment.action, amendment.who != roller), offer
    return [offer for _, offer in sorted(found.values(), key=lambda ranked: ranked[0])]


def free_reactions(rules: RuleSet, state: State) -> Iterator[tuple[Combatant, Action]]:
    """Those that say only in words what sets them off, so that no entry offers them."""
    for who in state.fighters():
        for action in who.creature.actions if who.status == "up" else ():
            is_free = action.kind == "reaction" and not (action.triggers or guard_of(action))
            if is_free and not why_unavailable(rules, who, action):
                yield who, action


def _misses(rules: RuleSet, before: State, after: State, entry: Entry) -> Iterator[Offer]:
    """A defence that was forgotten, and a wrong target."""
    hurt = (
        event for event in entry.events if type(event) is e.DamageTaken and event.amount and not event.set
    )
    for who in dict.fromkeys(event.who for event in hurt if event.who in before.creatures):
        if not any(isinstance(amendment, Resist) and amendment.who == who for amendment in entry.amendments):
            label, needs = after.creatures[who].label, "amount" * rules.flat_defences
            yield Offer(f"{label} resists this damage", Resist("", who), needs)
            if needs:
                yield Offer(f"{label} has a weakness to this damage", Resist("", who, "vulnerable"), needs)
    for who in aimed_at(entry):
        yield Offer(f"Aim it at another than {after.creatures[who].label}", Retarget("", who, who), "to")


def _name_of(state: State, test: e.Tested, tests: list[e.Tested]) -> str:
    own = [made.key for made in tests if made.who == test.who]
    label = f"{state.creatures[test.who].label}'s" if test.who else "the"
    return f"{label} {test.kind}" + (f" #{own.index(test.key) + 1}" if len(own) > 1 else "")


def _can_react(rules: RuleSet, before: State, after: State, who: int) -> bool:
    """It must have been able to act when it was hit, and must not have reacted since."""
    able = not why_helpless(rules, before.creatures[who], "reactions")
    return able and remaining(rules, after.creatures[who], REACTION) > 0


def _guards(
    rules: RuleSet, who: Combatant, attacker: Combatant | None, *, shot: bool = False
) -> Iterator[tuple[str, int, bool]]:
    for action in who.creature.actions:
        guard = guard_of(action)
        if (
            guard
            and not (shot and guard.melee)
            and not why_short(rules, who, costs_of(who, action))
            and holds(action.needs, Situation(Board(rules), who, attacker))
        ):
            yield action.name, guard.defence, guard.halve


def _is_shot(state: State, test: e.Tested) -> bool:
    """The attack is known to be made at range."""
    action = state.creatures[test.who].creature.actions_by_name.get(test.name) if test.who else None
    ways = (action.steps, *(way.steps for way in action.alternatives)) if action else ()
    return {step.reach for steps in ways for step in walk(steps) if isinstance(step, Attack)} == {"ranged"}


def _powers(rules: RuleSet, before: State, after: State, test: e.Tested, name: str) -> Iterator[Offer]:
    if (
        test.kind == "attack"
        and test.success
        and test.against
        and _can_react(rules, before, after, test.against)
    ):
        target = after.creatures[test.against]
        attacker = before.creatures.get(test.who or 0)  # as it struck, which may have ended its invisibility
        for action, defence, _ in _guards(rules, target, attacker, shot=_is_shot(before, test)):
            if defence:
                label = f"{target.label} uses {action} ({defence:+} {rules.defence}) against {name}"
                yield Offer(label, React(test.key, target.id, defence, action))
        label = f"{target.label} reacts for more {rules.defence} against {name}"
        yield Offer(label, React(test.key, target.id, 0), "defence")
    if test.kind == "save" and not test.success and test.who:
        saver = after.creatures[test.who]
        if (left := remaining(rules, saver, LEGENDARY_RESISTANCE)) > 0:
            label = f"{saver.label} uses Legendary Resistance ({left} left)"
            yield Offer(label, ResistLegendarily(test.key, test.who))


def _rulings(test: e.Tested, name: str) -> Iterator[Offer]:
    wins, loses = ("hits", "misses") if test.kind == "attack" else ("succeeds", "fails")
    if test.success is not True:
        yield Offer(f"Overrule: {name} {wins}", Overrule(test.key, test.who, success=True))
    if test.success is not False:
        yield Offer(f"Overrule: {name} {loses}", Overrule(test.key, test.who, success=False))
    else:
        yield Offer(
            f"Fail forward: {name} {wins} with a setback",
            Overrule(test.key, test.who, success=True, setback=""),
            "setback",
        )


def _forgotten(rules: RuleSet, state: State, entry: Entry, test: e.Tested, name: str) -> Iterator[Offer]:
    def adjust(label: str, mods: c.Mods, needs: str = "") -> Offer:
        return Offer(f"Add {label} to {name}", Adjust(test.key, test.who, mods), needs)

    if (test.faces or test.kind == "passive") and "advantage" not in rules.lacks:
        if not test.advantage:
            yield adjust("advantage", c.Mods(advantage=True))
        if not test.disadvantage:
            yield adjust("disadvantage", c.Mods(disadvantage=True))
    yield adjust("a bonus or a penalty", c.Mods(), "mods")
    if test.kind == "attack" and test.who:
        for option in _unnamed(Board(rules, state), entry, test, state.creatures[test.who]):
            yield adjust(option, c.Mods(options=(option,)))


def _unnamed(board: Board, entry: Entry, test: e.Tested, attacker: Combatant) -> Iterator[str]:
    """The other ways to make this attack, and the optional traits that go with it."""
    used = [event for event in entry.events if isinstance(event, e.ActionUsed) and event.who == attacker.id]
    named = used[0].options if used else ()
    action = attacker.creature.actions_by_name.get(test.name)
    if test.name and not action:
        return
    for way in action.alternatives if action and test.faces else ():
        if way.name not in named and any(isinstance(step, Attack) for step in way.steps):
            yield way.name
    for trait in attacker.creature.traits:
        if (
            trait.optional
            and trait.name not in named
            and (test.faces or adds_to_a_hit(board.rules, trait))
            and not why_short(board.rules, attacker, trait_costs(attacker, trait))
            and fits(board, attacker, trait, action or Action(""), named)
        ):
            yield trait.name


def _against_damage(rules: RuleSet, before: State, after: State, taken: e.DamageTaken) -> Iterator[Offer]:
    target = after.creatures[taken.who]
    if taken.set:
        return
    if _can_react(rules, before, after, taken.who):
        guards = _guards(rules, target, before.creatures.get(taken.source or 0))
        for action in [action for action, _, halves in guards if halves] or [""]:
            label = (
                f"{target.label} {f'uses {action}' if action else 'reacts'} to halve {taken.amount} damage"
            )
            yield Offer(label, Halve(taken.key, taken.who, action))
    if not taken.hp and before.creatures[taken.who].hp and target.status in ("dead", "dying"):
        yield Offer(f"Knock {target.label} out instead", Spare(taken.key, taken.who))
