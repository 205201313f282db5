"""Stronger and weaker versions of a creature, such as "Elite Wolf"."""

from msgspec.structs import replace

from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant
from tracker.rules.elements.predicate import number
from tracker.rules.elements.situation import Board, Situation


def with_template(rules: RuleSet, creature: Creature, name: str) -> Creature:
    """Its other changes are a trait's, so that the log shows them in each sum."""
    template, title = rules.templates[name], name.capitalize()
    as_it_was = Situation(Board(rules), Combatant(0, "", creature, "foe", creature.hp, creature.hp))
    return replace(
        creature,
        name=f"{title} {creature.name}",
        level=max(creature.level + number(template.level, as_it_was), -1),
        hp=max(creature.hp + number(template.hp, as_it_was), 1),
        hit_dice="",
        traits=(Trait(title, elements=(Modifier(name),)), *creature.traits),
    )
