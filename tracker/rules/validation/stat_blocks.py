"""Checking a rule set, and a stat block under it."""

from tracker.errors import Misfit
from tracker.model.base import MAX_STAT
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.elements.pools import pools_of
from tracker.rules.elements.shorthands import concentration_elements
from tracker.rules.stat_cache import derived
from tracker.rules.validation.elements import check_action, check_elements
from tracker.rules.validation.words import (
    OWN,
    at,
    check_amount,
    check_name,
    check_range,
    check_when,
    given,
    known_words,
)
from tracker.text import suggestion


def check_rule_set(rules: RuleSet) -> None:
    known_words([rules.initiative], [*rules.attributes, *rules.skills], "an attribute", ("initiative",))
    for field in ("melee", "ranged"):
        known_words([getattr(rules, field)], rules.attributes, "an attribute", (field,))
    for field in ("saves", "skills", "tools", "borrowed_attributes"):
        for key, attribute in getattr(rules, field).items():
            known_words([attribute], rules.attributes, "an attribute", (field, key))
    known_words(rules.borrowed_saves.values(), rules.saves, "a save", ("borrowed_saves",))
    if not rules.any_skill:
        for origin, skills in rules.origins.items():
            known_words(skills, rules.skills, "a skill", ("origins", origin))
    known_words(given(rules.watchfulness), [*rules.skills, *rules.attributes], "a skill", ("watchfulness",))
    known_words(given(rules.concentration.save), rules.saves, "a save", ("concentration", "save"))
    known_words(given(rules.surprise), rules.conditions, "a condition", ("surprise",))
    known_words(given(rules.dying.condition), rules.conditions, "a condition", ("dying", "condition"))
    check_range(rules.critical_range, 2, 20, "The critical range", ("critical_range",))
    for field in ("successes", "failures"):
        check_range(getattr(rules.dying, field), 1, 20, "The number of death saves", ("dying", field))
    check_range(rules.dying.knocked_out_hp, 0, 1, "This", ("dying", "knocked_out_hp"))
    if not rules.proficiency:
        raise Misfit("Give the proficiency bonus of at least one level.", ("proficiency",))
    bounds = rules.target_range
    if bounds and (len(bounds) != 2 or bounds[0] > bounds[1]):
        raise Misfit("Give the least and then the most, such as [5, 30].", ("target_range",))
    for name, condition in rules.conditions.items():
        place = ("conditions", name)
        for field in ("includes", "leaves", "replaces"):
            known_words(getattr(condition, field), rules.conditions, "a condition", (*place, field))
        check_range(condition.levels, 0, 100, "The number of levels", (*place, "levels"))
        check_elements(rules, condition.elements, "condition", place)
    check_elements(rules, rules.elements, "stat block")
    with at(("concentration",)):
        check_elements(rules, concentration_elements(rules), "stat block")
    check_range(rules.critical_margin, 1, 100, "The margin", ("critical_margin",))
    if not all(rules.xp_budgets.values()):
        raise Misfit("Give each grade's budget for at least one level.", ("xp_budgets",))
    known_words(rules.xp_offsets, rules.xp_budgets, "a grade of xp_budgets", ("xp_offsets",))
    known_words(rules.merging_types, rules.damage_types, "a damage type", ("merging_types",))
    check_range(rules.actions_a_turn, 0, 20, "A number of actions", ("actions_a_turn",))
    for group, types in rules.damage_groups.items():
        known_words(types, rules.damage_types, "a damage type", ("damage_groups", group))
    for index, action in enumerate(rules.actions):
        check_action(rules, Creature("anyone", 0, 1), action, ("actions", index))
    for name, template in rules.templates.items():
        known_words([name], rules.shorthands, "a kind of modifier", ("templates", name))
        for field in ("level", "hp"):
            check_amount(rules, getattr(template, field), OWN, ("templates", name, field), dice=False)
    with_levels = [name for name, condition in rules.conditions.items() if condition.levels]
    known_words(given(rules.dying.track), with_levels, "a condition with levels", ("dying", "track"))
    for field in ("track_extra", "track_limit"):
        check_amount(rules, getattr(rules.dying, field), OWN, ("dying", field), dice=False)
    for amount in rules.sleep_heals:
        check_amount(rules, amount, OWN, ("sleep_heals",), dice=False)
    check_range(rules.short_rest, 1, 4800, "The rounds of a short rest", ("short_rest",))
    if rules.dying.moves_up and not rules.dying.track:
        raise Misfit('This does nothing without "track".', ("dying", "moves_up"))
    if rules.shelf and not rules.shelf.isalnum():
        raise Misfit("This is part of a file's name, so it has only letters and digits.", ("shelf",))


def check_creature(rules: RuleSet, creature: Creature) -> None:
    """Raise `Misfit`, with the place in the stat block, unless the rules can run it."""
    known = derived(rules, creature)
    if not known.is_checked:  # it is asked on reading, and again on joining
        _check(rules, creature)
        known.is_checked = True


def _check(rules: RuleSet, creature: Creature) -> None:
    check_name(creature.name)
    check_range(creature.hp, 1, MAX_STAT, "Hit points", ("hp",))
    check_range(creature.defence, 0, MAX_STAT, rules.defence, ("defence",))
    check_range(creature.level, -1, 100, "A level", ("level",))
    for field in ("legendary_actions", "legendary_resistance"):
        check_range(getattr(creature, field), 0, 100, "This", (field,))
    for count in creature.slots:
        check_range(count, 0, 100, "A number of slots", ("slots",))
    if creature.hit_dice:
        check_amount(rules, creature.hit_dice, frozenset(), ("hit_dice",))
    known_words(creature.attributes, rules.attributes, "an attribute", ("attributes",))
    known_words(given(creature.casting), rules.attributes, "an attribute", ("casting",))
    known_words(creature.saves, rules.saves, "a save", ("saves",))
    if rules.origins and not creature.origin_skills and creature.origin not in ("", *rules.origins):
        hint = f"Use one of {', '.join(rules.origins)}, or give it origin_skills."
        raise Misfit(
            f'"{creature.origin}" is not an origin.{suggestion(creature.origin, rules.origins)} {hint}',
            ("origin",),
        )
    known_words(creature.resist, rules.damage_types, "a damage type", ("resist",))
    known_words(creature.vulnerable, rules.damage_types, "a damage type", ("vulnerable",))
    known_words(
        creature.immune,
        (*rules.damage_types, *rules.conditions, *rules.qualities),
        "a damage type or condition",
        ("immune",),
    )
    check_elements(rules, creature.elements, "stat block", (), creature)
    for index, trait in enumerate(creature.traits):
        check_name(trait.name, ("traits", index, "name"))
        check_elements(
            rules,
            trait.elements,
            "optional trait" if trait.optional else "trait",
            ("traits", index),
            creature,
        )
        if trait.pool:
            known_words(
                [trait.pool],
                pools_of(rules, creature),
                f"a resource of {creature.name}",
                ("traits", index, "pool"),
            )
        check_range(trait.uses, 1, MAX_STAT, "Uses", ("traits", index, "uses"))
        check_range(trait.cost, 1, 100 if trait.pool else 1, "The cost", ("traits", index, "cost"))
        if trait.needs and not trait.optional:
            raise Misfit('This does nothing without "optional".', ("traits", index, "needs"))
        check_when(rules, trait.needs, OWN | {"action"}, ("traits", index, "needs"))
        if trait.upcast:
            check_amount(rules, trait.upcast, frozenset(), ("traits", index, "upcast"))
    names: set[str] = set()
    for index, action in enumerate(creature.actions):
        if action.name.lower() in names:
            raise Misfit(f'Two actions are called "{action.name}".', ("actions", index, "name"))
        names.add(action.name.lower())
        check_action(rules, creature, action, ("actions", index))
    for index, form in enumerate(creature.forms):
        with at(("forms", index)):
            check_creature(rules, form)
