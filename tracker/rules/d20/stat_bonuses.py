"""What a stat block adds to each kind of d20 test, term by term."""

from collections.abc import Iterable

from msgspec import Struct

from tracker.errors import Refused
from tracker.model.action import Action, Attack, Victims
from tracker.model.commands import NO_MODS, Attempt, Mods
from tracker.model.creature import Creature
from tracker.model.events import Term
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.stat_cache import Terms, derived

_MENTAL = ("int", "wis", "cha")


class Casting(Struct, frozen=True):
    attack: int
    dc: int
    modifier: int


def total(terms: Iterable[Term]) -> int:
    value = 0
    for term in terms:
        value += term.value
    return value


def score_modifier(score: int) -> int:
    return (score - 10) // 2


def score_for(modifier: int) -> int:
    return max(10 + 2 * modifier, 0)


def attribute_modifier(rules: RuleSet, creature: Creature, attribute: str) -> int:
    value = creature.attributes.get(attribute)
    if value is None:
        return 0
    return score_modifier(value) if rules.attribute_values == "score" else value


def proficiency_bonus(rules: RuleSet, creature: Creature) -> int:
    if creature.proficiency is not None:
        return creature.proficiency
    return rules.proficiency[min(max(creature.level, 1), len(rules.proficiency)) - 1]


def casting_attribute(rules: RuleSet, creature: Creature) -> str:
    """The one that is stated, or else the best of its mind."""
    mental = [
        key for word in _MENTAL if (key := rules.borrowed_attributes.get(word, word)) in rules.attributes
    ]
    return creature.casting or max(
        mental, key=lambda key: attribute_modifier(rules, creature, key), default=""
    )


def casting_of(rules: RuleSet, creature: Creature) -> Casting:
    """What is stated holds, and the rest follows from it or from the casting attribute."""
    modifier = attribute_modifier(rules, creature, casting_attribute(rules, creature))
    attack, dc = creature.spell_attack, creature.spell_dc
    if attack is None:
        attack = modifier + proficiency_bonus(rules, creature) if dc is None else dc - rules.dc_base
    return Casting(attack, rules.dc_base + attack if dc is None else dc, modifier)


def _attribute(rules: RuleSet, creature: Creature, attribute: str) -> Terms:
    modifier = attribute_modifier(rules, creature, attribute)
    return (Term(attribute.capitalize(), modifier),) if modifier else ()


def _proficiency(rules: RuleSet, creature: Creature, name: str, mods: Mods, trained: bool = False) -> Terms:
    """Added once however many rules grant it, then doubled at most once and halved at most once."""
    doubled = name in creature.expert
    trained = trained or doubled or mods.proficient or name in creature.proficient
    if not (trained or name in creature.half):  # a multiple or a half of no proficiency is nothing
        return ()
    halved = mods.half_proficient or (name in creature.half and not mods.proficient)
    bonus, source = proficiency_bonus(rules, creature), "proficiency"
    if doubled or mods.expert:
        bonus, source = bonus + (bonus if rules.expertise is None else rules.expertise), "expertise"
    if halved:
        bonus, source = (bonus + (rules.half_proficiency == "up")) // 2, f"half {source}"
    return (Term(source, bonus),)


def attack_attribute(rules: RuleSet, attack: Attack) -> str:
    return attack.attribute or (rules.melee if attack.reach == "melee" else rules.ranged)


def attribute_behind(rules: RuleSet, creature: Creature, attack: Attack) -> str:
    """A stated bonus shows a finesse weapon or a hurled rock, where only the other attribute gives it."""
    usual = attack_attribute(rules, attack)
    if attack.bonus is None or attack.attribute:
        return usual
    other = rules.ranged if usual == rules.melee else rules.melee
    shown = attack.bonus - proficiency_bonus(rules, creature)
    is_other = (
        attribute_modifier(rules, creature, other) == shown != attribute_modifier(rules, creature, usual)
    )
    return other if is_other else usual


def attack_terms(rules: RuleSet, creature: Creature, attack: Attack, mods: Mods = NO_MODS) -> Terms:
    if attack.bonus is not None:
        return (Term("", attack.bonus),)
    known = derived(rules, creature).attacks if mods is NO_MODS else {}
    way = attack.attribute, attack.reach, attack.untrained
    if (terms := known.get(way)) is None:
        attribute = _attribute(rules, creature, attack_attribute(rules, attack))
        terms = known[way] = attribute + _proficiency(rules, creature, "", mods, not attack.untrained)
    return terms


def save_terms(rules: RuleSet, creature: Creature, save: str, mods: Mods = NO_MODS) -> Terms:
    if save in creature.saves:
        return (Term("", creature.saves[save]),)
    known = derived(rules, creature).saves if mods is NO_MODS else {}
    if save not in known:
        known[save] = _attribute(rules, creature, rules.saves[save]) + _proficiency(
            rules, creature, save, mods
        )
    return known[save]


def check_attribute(rules: RuleSet, attempt: Attempt) -> str:
    attribute = attempt.attribute or rules.skills.get(attempt.skill) or rules.tools.get(attempt.skill)
    if attribute not in rules.attributes:
        raise Refused(f'Say which attribute "{attempt.skill}" takes: add using {"|".join(rules.attributes)}.')
    return attribute


def check_terms(rules: RuleSet, creature: Creature, attempt: Attempt) -> Terms:
    skill, attribute = attempt.skill, check_attribute(rules, attempt)
    if skill in creature.skills:
        usual = rules.skills.get(skill, attribute)
        swap = attribute_modifier(rules, creature, attribute) - attribute_modifier(rules, creature, usual)
        stated = Term("", creature.skills[skill])
        return (stated, Term(f"using {attribute.capitalize()}", swap)) if swap else (stated,)
    if not skill and attribute not in rules.saves:  # no save has its name, so training in it is for checks
        skill = attribute
    from_origin = skill in origin_skills(rules, creature)
    return _attribute(rules, creature, attribute) + _proficiency(
        rules, creature, skill, attempt.mods, from_origin
    )


def origin_skills(rules: RuleSet, creature: Creature) -> tuple[str, ...]:
    return (*rules.origins.get(creature.origin, ()), *creature.origin_skills)


def initiative_terms(rules: RuleSet, creature: Creature) -> Terms:
    if creature.initiative is not None:
        return (Term("", creature.initiative),)
    known = derived(rules, creature)
    if known.initiative is None:
        known.initiative = (
            _attribute(rules, creature, rules.initiative)
            if rules.initiative in rules.attributes
            else check_terms(rules, creature, Attempt(rules.initiative))
        )
    return known.initiative


def first_attack(creature: Creature) -> Action | None:
    """What `attack` uses when no action is named."""
    attacks = [action for action in creature.actions if action.steps and type(action.steps[0]) is Attack]
    return next((action for action in attacks if action.kind == "action"), attacks[0] if attacks else None)


def weapons_of(creature: Creature) -> dict[str, str]:
    """The reach of each attack that is neither a spell nor unarmed, by its name."""
    return {
        action.name: action.steps[0].reach
        for action in creature.actions
        if action.steps and type(action.steps[0]) is Attack and action.level is None
        if not action.name.lower().startswith("unarmed")
    }


def first_weapon(creature: Creature, reach: str) -> str:
    return next((name for name, own in weapons_of(creature).items() if reach in ("any", own)), "")


def size_rank(rules: RuleSet, size: str, unknown: str = "") -> int:
    """The place of the smallest size that is named, or else of `unknown`, or else 0."""
    for words in (size.lower().split(), [unknown]):
        for rank, name in enumerate(rules.sizes):
            if name in words:
                return rank
    return 0


def present_size(rules: RuleSet, who: Combatant, unknown: str = "") -> int:
    """Its rank, which an effect moves by one with the tag "larger" or "smaller"."""
    tags = {tag for effect in who.effects for tag in effect.tags}
    rank = size_rank(rules, who.creature.size, unknown) + ("larger" in tags) - ("smaller" in tags)
    return max(min(rank, len(rules.sizes) - 1), 0)


def why_spared(rules: RuleSet, who: Combatant, victims: Victims, magical: bool) -> str | None:
    """The size or the type that keeps it from being one of the victims, if any does."""
    if victims.largest in rules.sizes:
        size = present_size(rules, who)
        if size > rules.sizes.index(victims.largest):
            return rules.sizes[size].capitalize()
    # Only magic is fooled by a false type.
    is_seen_through = who.own_creature and not magical and any("mask" in old.tags for old in who.effects)
    kind = (who.true_form if is_seen_through else who.creature).type.lower()
    if kind and victims.only and not any(word in kind for word in victims.only):
        return f"not {' or '.join(victims.only)}"
    return next((word for word in victims.unless if word in kind), None)
