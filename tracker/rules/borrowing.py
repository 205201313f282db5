"""Putting fifth edition's words into those of a game that borrows its conditions or creatures."""

from collections.abc import Mapping

from msgspec.structs import replace

from tracker.model.modifier import Modifier
from tracker.model.ruleset import RuleSet


def borrowed_save(rules: RuleSet, save: str) -> str:
    return save if save in rules.saves else rules.borrowed_saves.get(save, save)


def borrowed_modifiers(rules: RuleSet, modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    """The same modifiers, naming this game's saves and attributes."""
    return tuple(replace(each, only=_words(rules, each)) for each in modifiers)


def _words(rules: RuleSet, modifier: Modifier) -> tuple[str, ...]:
    about_saves = "save" in modifier.on or modifier.kind in ("evasion", "fortitude")
    table: Mapping[str, str] = rules.borrowed_saves if about_saves else rules.borrowed_attributes
    own = rules.saves.keys() | rules.attributes.keys()
    words = (word.lower() for word in modifier.only)
    return tuple(dict.fromkeys(word if word in own else table.get(word, word) for word in words))


def with_borrowed_words(rules: RuleSet) -> RuleSet:
    """The rule set with its references in lower case, and what it inherits in its own words."""

    def lower(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word.lower() for word in words)

    def lower_values(table: dict[str, str]) -> dict[str, str]:
        return {key: word.lower() for key, word in table.items()}

    single = ("melee", "ranged", "initiative", "watchfulness", "surprise")
    tables = ("saves", "skills", "borrowed_saves", "borrowed_attributes")
    rules = replace(
        rules,
        **{field: getattr(rules, field).lower() for field in single},
        **{field: lower_values(getattr(rules, field)) for field in tables},
        damage_types=lower(rules.damage_types),
        origins={name: lower(skills) for name, skills in rules.origins.items()},
        dying=replace(rules.dying, condition=rules.dying.condition.lower()),
    )
    conditions = {
        name: replace(
            condition,
            modifiers=tuple(
                replace(each, unless=lower(each.unless))
                for each in borrowed_modifiers(rules, condition.modifiers)
            ),
            includes=lower(condition.includes),
            leaves=lower(condition.leaves),
            replaces=lower(condition.replaces),
        )
        for name, condition in rules.conditions.items()
    }
    save = borrowed_save(rules, rules.concentration.save.lower())
    return replace(rules, conditions=conditions, concentration=replace(rules.concentration, save=save))
