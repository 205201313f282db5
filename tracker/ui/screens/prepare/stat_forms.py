"""The forms for a stat block's figures and traits, in the rule set's own words."""

from collections.abc import Callable, Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from tracker.commands import Scene
from tracker.commands.conditions import cond_on
from tracker.errors import Misfit, Refused
from tracker.files.fields import within
from tracker.formats.action_steps import Table
from tracker.formats.builds import unbuilt
from tracker.formats.creatures import overlaid, write_creature
from tracker.formats.traits import read_trait
from tracker.grammar.words import Words
from tracker.library.load import LIBRARY
from tracker.model.creature import Creature, Trait
from tracker.model.element import Element
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.rules.validation import check_creature
from tracker.ui.screens.prepare.recruiting import CHOICES, origin_slots, read_recruit
from tracker.ui.screens.prepare.table_form import Slot, TableForm, flag, merged
from tracker.wording.characters import gains_words
from tracker.wording.elements import elements_words

USES = (
    Slot("uses", "Uses", "no limit"),
    Slot("per", "Uses are per", "day", ("day", "rest", "round"), "choice"),
)

CLASS_PAGE = "Class, feats, weapons"

_NOTHING = "nothing"
_CLASS_HP = Slot("hp", "Hit points", "from its class", usual=True)


def pages(rules: RuleSet) -> dict[str, list[Slot]]:
    """A stat block's fields, a form's worth under each title."""
    average = "10" if rules.attribute_values == "score" else "+0"
    save, skill = next(iter(rules.saves), ""), next(iter(rules.skills), "")
    return {
        f"Name, {rules.defence}, HP, attributes": [
            Slot("name", "Name", needed=True),
            Slot("defence", rules.defence, needed=True),
            Slot("hp", "Hit points", needed=True),
            Slot("level", "Level", "1"),
            Slot(
                "init_bonus",
                "Initiative bonus",
                f"from {rules.attributes.get(rules.initiative, rules.initiative)}",
            ),
            *(Slot(f"attributes.{key}", name, average) for key, name in rules.attributes.items()),
        ],
        CLASS_PAGE: [
            Slot("class", "Class and level", "e.g. fighter 5 champion, rogue 2"),
            Slot("weapons", "Weapons", "e.g. +1 longsword mastery, dagger"),
            *CHOICES,
            Slot("without", "Leave out", "features that it lacks"),
        ],
        "Saves and skills": [
            Slot("prof", "Proficient in", f"e.g. {save}, {skill}"),
            Slot("expert", "Expert in", "twice the bonus"),
            Slot("half", "Half proficient in", "half the bonus"),
            *origin_slots(rules),
            Slot("proficiency", "Proficiency bonus", "from its level"),
            Slot("saves", "Whole save totals", f"e.g. {save} +5", shape="figures"),
            Slot("skills", "Whole skill totals", f"e.g. {skill} +4", shape="figures"),
        ],
        "Resistances": [
            Slot("resist", "Resists", "e.g. fire, cold", rules.damage_types),
            Slot(
                "immune",
                "Immune to",
                "e.g. poison, poisoned",
                (*rules.damage_types, *rules.conditions, *rules.qualities),
            ),
            Slot("vulnerable", "Vulnerable to", "e.g. radiant", rules.damage_types),
        ],
        "Spellcasting, legendary": [
            Slot("casting", "Casts with", "an attribute", list(rules.attributes)),
            Slot("spell_dc", "Spell DC", "from the attribute"),
            Slot("spell_attack", "Spell attack", "from the attribute"),
            Slot("slots", f"Slots from {rules.spell_level} 1", "e.g. 4, 3, 2", shape="list"),
            Slot("legendary_actions", "Legendary actions", "0"),
            Slot("legendary_resistance", "Legendary resistance", "0"),
        ],
        "Type, speed, XP": [
            Slot("size", "Size", "e.g. Medium"),
            Slot("type", "Type", "e.g. humanoid"),
            Slot("speed", "Speed", "e.g. 30 ft."),
            Slot("senses", "Senses", "e.g. darkvision 60 ft."),
            Slot("challenge", "Challenge", "e.g. 1/4"),
            Slot("xp", "XP", "0"),
            Slot("hit_dice", "Hit dice", "e.g. 2d6"),
        ],
    }


def _does(rules: RuleSet, label: str, modifiers: Sequence[Element]) -> Slot:
    """Not every modifier can be typed, so those that are there are only shown, and stay until replaced."""
    if modifiers:
        return Slot("does", label, f"now: {elements_words(rules, modifiers)}", (_NOTHING,))
    return Slot("does", label, "e.g. adv on saves, +1d6 damage, regen 5")


def _modifiers(rules: RuleSet, table: Table, present: tuple[Element, ...]) -> tuple[Element, ...]:
    text = table.pop("does", "")
    if text.lower() in ("", _NOTHING):
        return () if text else present
    with within("does"):
        words = Words(f'"trait" {text}')
        effect = cond_on(words, Scene(rules, State()), ())
        words.finish()
        if effect != type(effect)((), "trait", elements=effect.elements):
            raise Refused("Say only what it changes, such as +1 attacks. A trait has no duration.")
    return effect.elements


def page_form(
    rules: RuleSet, creature: Creature, title: str, accept: Callable[[Creature], object]
) -> TableForm[Creature]:
    """A character's form has only what it states itself, and the rest is worked out again."""
    slots, own = pages(rules)[title], unbuilt(creature)
    if slots[0].key == "resist":
        slots.append(_does(rules, "Always has", own.elements))
    slots = [with_fields(slot, usual=True) for slot in slots]
    if own.build and own.build.classes:
        slots = [_CLASS_HP if slot.key == "hp" else slot for slot in slots]
    table = write_creature(rules, replace(own, actions=(), traits=(), elements=()), {}, "defence")
    before = unbuilt(read_recruit(rules, table).creature)

    def read(table: Table) -> Creature:
        modifiers = _modifiers(rules, table, own.elements)
        typed = unbuilt(read_recruit(rules, table).creature)
        after = merged(own, before, replace(typed, build=before.build, actions=()))
        # Or the house rule that rolls hit points would roll over the figure that was typed.
        after = replace(after, elements=modifiers, hit_dice=after.hit_dice if after.hp == own.hp else "")
        if typed.build != before.build:
            from tracker.characters.levelling import with_build

            after = with_build(rules, after, typed.build, LIBRARY)
        return LIBRARY.built(rules, replace(after, actions=overlaid(after.actions, typed.actions)))

    def describe(after: Creature) -> str:
        if after.build != creature.build and after.build:
            return gains_words(creature, after)
        lost = [element for element in creature.elements if element not in after.elements]
        return f"This takes away: {elements_words(rules, lost)}" if lost else ""

    return TableForm(f"{creature.name}: {title}", slots, table, read, accept, describe)


def trait_form(
    rules: RuleSet, creature: Creature, index: int | None, accept: Callable[[Creature], object]
) -> TableForm[Creature]:
    trait = Trait("") if index is None else creature.traits[index]
    at = len(creature.traits) if index is None else index
    slots = [
        Slot("name", "Name", needed=True),
        Slot("text", "Reminder", "shown in its stat block", usual=True),
        with_fields(_does(rules, "Changes", trait.elements), usual=True),
        flag("optional", "Only when you ask", "no; yes for a sneak attack"),
        *USES,
        Slot("slot", "Takes a slot of level", "none"),
        Slot("upcast", "Each level above adds", "e.g. 1d8"),
        Slot("pool", "Spends one of", "a resource, if any"),
        flag("needs_ally", "Needs an ally nearby", "no; the forecast then uses it"),
    ]
    table = {slot.key: value for slot in slots if (value := getattr(trait, slot.key, None))}

    def read(table: Table) -> Creature:
        modifiers = _modifiers(rules, table, trait.elements)
        made = read_trait(rules, table)
        made = replace(
            made,
            elements=modifiers,
            cost=trait.cost if made.pool else 1,
            needs=trait.needs if made.optional else (),
        )
        after = replace(creature, traits=(*creature.traits[:at], made, *creature.traits[at + 1 :]))
        check_part(rules, after)
        return after

    def describe(after: Creature) -> str:
        return elements_words(rules, after.traits[at].elements) or "A reminder, which changes no roll."

    return TableForm(trait.name or "New trait", slots, table, read, accept, describe)


def check_part(rules: RuleSet, creature: Creature) -> None:
    """Refuse with the place inside the action or trait, which is what its form knows."""
    try:
        check_creature(rules, creature)
    except Misfit as misfit:
        place = tuple("does" if step == "modifiers" else step for step in misfit.place[2:])
        raise Misfit(str(misfit), place) from misfit
