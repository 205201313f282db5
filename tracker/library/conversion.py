"""Putting a fifth-edition creature or spell into the words of a game that borrows it."""

import re
from functools import cache, partial

from msgspec.structs import replace

from tracker.formats.rule_sets import load_rules
from tracker.library.step_rewriting import with_steps_changed
from tracker.model.action import Action, Attack, Step, Summon
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.borrowing import borrowed_elements, borrowed_save, borrowed_step
from tracker.rules.d20.stat_bonuses import proficiency_bonus, score_modifier
from tracker.rules.effects.binding import with_figures

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")


@cache
def fifth_edition() -> RuleSet:
    return load_rules("srd-5.2")


def _borrows(rules: RuleSet) -> bool:
    return bool(rules.borrowed_saves or rules.borrowed_attributes)


def _foreign(rules: RuleSet, attribute: str) -> bool:
    return attribute in ABILITIES and attribute not in rules.attributes


def adapted_creature(rules: RuleSet, creature: Creature) -> Creature:
    """The same creature with the same totals. Words that are the game's own already stay as they are."""
    if not _borrows(rules):
        return creature
    creature = _with_lost_figures(rules, creature) if creature.build else creature
    attributes = _attributes(rules, creature)
    return replace(
        _with_casting(rules, creature),
        attributes=attributes,
        build=creature.build if attributes == creature.attributes else None,  # this game lacks its classes
        saves=_saves(rules, creature, attributes),
        proficient=_trained(rules, creature.proficient),
        expert=_trained(rules, creature.expert),
        half=_trained(rules, creature.half),
        elements=borrowed_elements(rules, creature.elements),
        forms=tuple(adapted_creature(rules, form) for form in creature.forms),
        traits=tuple(
            replace(trait, elements=borrowed_elements(rules, trait.elements)) for trait in creature.traits
        ),
        actions=tuple(adapted_action(rules, creature, action) for action in creature.actions),
    )


def _with_lost_figures(rules: RuleSet, creature: Creature) -> Creature:
    """Where a feature adds an ability that the game has no word for, it adds that number."""

    def number(figure: re.Match[str]) -> str:
        if not _foreign(rules, figure[1]) or figure[1] in rules.borrowed_attributes:
            return figure[0]
        modifier = score_modifier(creature.attributes.get(figure[1], 10))
        return str(modifier) if figure[2] else f"{{0{modifier:+}"

    return with_figures(creature, Creature, re.compile(r"\{([a-z]{3})\b(\})?"), number)


def adapted_action(rules: RuleSet, creature: Creature, action: Action) -> Action:
    return with_steps_changed(action, partial(_step, rules, creature)) if _borrows(rules) else action


def _attributes(rules: RuleSet, creature: Creature) -> dict[str, int]:
    """An ability that the game has no word for, as Charisma in `dodge`, is left out."""
    attributes = {}
    for key, value in creature.attributes.items():
        if not _foreign(rules, key):
            attributes[key] = value
        elif own := rules.borrowed_attributes.get(key):
            attributes[own] = score_modifier(value) if rules.attribute_values == "modifier" else value
    return attributes


def _saves(rules: RuleSet, creature: Creature, attributes: dict[str, int]) -> dict[str, int]:
    """Where several saves become one, it takes the best, and is no worse than its plain attribute."""
    saves: dict[str, int] = {}
    for key, total in creature.saves.items():
        own = borrowed_save(rules, key)
        plain = attributes.get(rules.saves.get(own, ""))
        if own != key and plain is not None:
            total = max(total, plain if rules.attribute_values == "modifier" else score_modifier(plain))
        saves[own] = max(total, saves.get(own, total))
    return saves


def _trained(rules: RuleSet, words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(borrowed_save(rules, word) for word in words))


def _whole_bonus(rules: RuleSet, creature: Creature, ability: str, *, trained: bool = True) -> int:
    modifier = score_modifier(creature.attributes.get(ability, 10))
    return modifier + trained * proficiency_bonus(rules, creature)


def _with_casting(rules: RuleSet, creature: Creature) -> Creature:
    if not _foreign(rules, creature.casting):
        return creature
    if own := rules.borrowed_attributes.get(creature.casting):
        return replace(creature, casting=own)
    bonus = _whole_bonus(rules, creature, creature.casting)
    return replace(
        creature,
        casting="",
        spell_dc=8 + bonus if creature.spell_dc is None else creature.spell_dc,
        spell_attack=bonus if creature.spell_attack is None else creature.spell_attack,
    )


def _step(rules: RuleSet, creature: Creature, step: Step) -> Step:
    if isinstance(step, Summon) and step.stat_block:
        step = replace(step, stat_block=adapted_creature(rules, step.stat_block))
    if not (isinstance(step, Attack) and _foreign(rules, step.attribute)):
        return borrowed_step(rules, step)
    own = rules.borrowed_attributes.get(step.attribute, "")
    if own or step.bonus is not None:
        return replace(step, attribute=own)
    bonus = _whole_bonus(rules, creature, step.attribute, trained=not step.untrained)
    return replace(step, attribute="", bonus=bonus)
