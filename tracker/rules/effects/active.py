"""What a creature bears: the modifiers of its traits and effects, and what follows from them at rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.dice import parse
from tracker.model.events import Term
from tracker.model.modifier import Caused, Modifier, ModifierKind
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect
from tracker.rules.stat_cache import derived

_REMEMBERED = 64  # sets of effects, for each stat block


def effect_modifiers(rules: RuleSet, effect: Effect) -> list[Caused]:
    """Those of the condition at its level, and the effect's own."""
    found = []
    for cause, modifier in rules.condition_modifiers.get(effect.name, ()):
        if modifier.level <= effect.level:
            if modifier.per_level:
                modifier = replace(modifier, amount=str(parse(modifier.amount).flat * max(effect.level, 1)))
            found.append((cause, modifier))
    return found + [(effect.name, modifier) for modifier in effect.modifiers]


def modifiers_of(rules: RuleSet, who: Combatant) -> Sequence[Caused]:
    """Every modifier that holds, with its cause. An effect that is there twice counts once."""
    if not who.effects:
        return who.creature.standing_modifiers
    known = derived(rules, who.creature).borne
    if id(who.effects) not in known:
        if len(known) >= _REMEMBERED:
            known.clear()
        every = [*who.creature.standing_modifiers]
        every += [each for effect in who.effects for each in effect_modifiers(rules, effect)]
        found = {(cause.lower(), modifier): (cause, modifier) for cause, modifier in every}
        known[id(who.effects)] = who.effects, tuple(found.values())
    return known[id(who.effects)][1]


def of_kind(rules: RuleSet, who: Combatant, *kinds: ModifierKind) -> list[Caused]:
    found = []
    for each in modifiers_of(rules, who) if who.effects else who.creature.standing_modifiers:
        if each[1].kind in kinds:
            found.append(each)
    return found


def conditions_of(who: Combatant) -> list[str]:
    return list(dict.fromkeys(effect.name for effect in who.effects))


def holds(rules: RuleSet, who: Combatant, modifier: Modifier, circumstances: Sequence[str] = ()) -> bool:
    """Whether a modifier's `when` is met."""
    match modifier.when:
        case None:
            return True
        case "bloodied":
            return who.is_bloodied
        case "able":
            return not of_kind(rules, who, "incapacitated")
    return modifier.when in circumstances


def defence_terms(
    rules: RuleSet, who: Combatant, modifiers: Sequence[Caused], circumstances: Sequence[str] = ()
) -> tuple[Term, ...]:
    terms: tuple[Term, ...] = ()
    for cause, modifier in modifiers:
        if modifier.kind == "defence" and holds(rules, who, modifier, circumstances):
            terms += (Term(cause, parse(modifier.amount).flat),)
    return terms


def defence_of(rules: RuleSet, who: Combatant) -> int:
    """Its defence with its effects."""
    modifiers = modifiers_of(rules, who)
    if not modifiers:
        return who.creature.defence
    return who.creature.defence + sum(term.value for term in defence_terms(rules, who, modifiers))


def why_helpless(rules: RuleSet, who: Combatant) -> str | None:
    """What keeps it from taking actions and reactions, such as "stunned", if anything does."""
    if who.status != "up":
        return "at 0 hit points" if who.status == "stable" else who.status
    if who.effects:
        for cause, _ in of_kind(rules, who, "incapacitated", "no_actions"):
            return cause
    return None


def is_immune_to(rules: RuleSet, who: Combatant, condition: str) -> bool:
    return condition in who.creature.immune or any(
        condition in modifier.only for _, modifier in of_kind(rules, who, "immune")
    )
