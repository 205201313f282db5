"""The bundled spells, and making one a particular caster's own."""

import re
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from tracker.dice import parse
from tracker.dice.notation import added
from tracker.errors import Misfit, Refused
from tracker.library.books import spells_in_books
from tracker.library.conversion import adapted_action, fifth_edition
from tracker.library.names import choose
from tracker.library.spellbook import Spell, Spellbook, spellbook
from tracker.library.step_rewriting import with_steps_changed
from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.actions.casting import at_upcast, upcast
from tracker.rules.d20.stat_bonuses import Casting, attribute_modifier, casting_of
from tracker.rules.effects.binding import with_figures
from tracker.rules.validation import check_action
from tracker.text import folded

CANTRIP_LEVELS = (5, 11, 17)  # of the caster, at each of which a cantrip grows
BORROWED_SPELLS = ("srd-5.2",)  # for a game that borrows fifth edition's words and has no spells of its own
# Printed books name these for a wizard, whom the SRDs leave out: what follows that name -> the SRD's.
_ONCE_A_WIZARDS = {"magic aura": "arcanist's magic aura"} | {
    name: name
    for name in (
        *("acid arrow", "black tentacles", "faithful hound", "floating disk", "freezing sphere"),
        *("hideous laughter", "instant summons", "irresistible dance", "magnificent mansion"),
        *("private sanctum", "resilient sphere", "secret chest", "telepathic bond", "tiny hut"),
    )
}
# Anyone might have a "hand" or a "sword", so these two go by their whole names.
_RENAMED = {"bigby's hand": "arcane hand", "mordenkainen's sword": "arcane sword"}
_CASTERS = re.compile(r"\bMOD\b|\{mod\}|\{dc\}")


_with_own: dict[tuple[str, ...], tuple[dict[str, Spell], Spellbook]] = {}


def spells_of(rules: RuleSet) -> Spellbook:
    """The game's spells and the GM's own. It is the same object until those change."""
    bundled = spellbook(rules.libraries) or spellbook(BORROWED_SPELLS if rules.borrowed_saves else ())
    if not bundled or not (own := own_spells()):
        return bundled
    if (held := _with_own.get(rules.libraries)) is None or held[0] is not own:
        held = _with_own[rules.libraries] = own, bundled.with_others(own)
    return held[1]


def own_spells() -> dict[str, Spell]:
    """Those that the GM imported and we lack."""
    return spells_in_books(Spell)


def spell_names(rules: RuleSet) -> list[str]:
    return [spell.action.name for spell in spells_of(rules).listed.values()]


def find_spell(rules: RuleSet, name: str, creature: Creature, *, slot: int | None = None) -> a.Action:
    """The spell of this name, or the only one that begins so, as `creature` casts it in this game."""
    book = spells_of(rules)
    spell = (
        spell_named(book, name) or book[choose(name, book, lambda key: book.listed[key].action.name, "spell")]
    )
    casting, tags = _by_its_class(rules, creature, spell.action.name)
    action = adapted_action(rules, creature, bound(spell, casting, creature.level, slot))
    if tags:
        action = replace(action, tags=(*action.tags, *tags))
    try:
        check_action(rules, creature, action)
    except Misfit as misfit:
        raise Refused(f"{action.name} does not fit the {rules.name} rules: {misfit}") from misfit
    return action


def _by_its_class(rules: RuleSet, creature: Creature, name: str) -> tuple[Casting, list[str]]:
    """Of several classes, the first that lists the spell casts it. Tags name those that do not list it."""
    lists = creature.build.spell_lists if creature.build else ()
    owners = [own for own in lists if folded(name) in own.spells]
    usual = casting_of(rules, creature)
    if not owners:
        return usual, []
    modifier = attribute_modifier(rules, creature, owners[0].casting)
    change = modifier - usual.modifier
    return Casting(usual.attack + change, usual.dc + change, modifier), [
        f"beyond {other.name}" for other in lists if other not in owners
    ]


def spell_named(book: Mapping[str, Spell], name: str) -> Spell | None:
    key = folded(name)
    plain = key.partition("'s ")[2]
    return book.get(_RENAMED.get(key, key)) or book.get(_ONCE_A_WIZARDS.get(plain, ""))


def spell_for(
    name: str,
    creature: Creature,
    libraries: tuple[str, ...],
    *,
    caster_level: int | None = None,
    slot: int | None = None,
) -> a.Action | None:
    """The spell of exactly this name as a fifth-edition creature casts it, if it does anything in a fight."""
    spell = spell_named(spellbook(libraries), name)
    if spell is None or not spell.action.steps:
        return None
    return bound(spell, casting_of(fifth_edition(), creature), caster_level or creature.level, slot)


def bound(spell: Spell, casting: Casting, caster_level: int = 1, slot: int | None = None) -> a.Action:
    """The spell with every figure filled in. With a `slot`, it is always cast at that level."""
    figures = {"MOD": casting.modifier, "{mod}": max(casting.modifier, 0), "{dc}": casting.dc}
    action = with_figures(spell.action, a.Action, _CASTERS, lambda found: str(figures[found[0]]))
    action = with_steps_changed(action, partial(_filled, casting))
    growth = sum(caster_level >= level for level in CANTRIP_LEVELS)
    if action.level and slot and slot > action.level:
        above = f"{{upcast+{slot - action.level}"
        later = with_figures(action.upcast, a.Upcast | None, re.compile(r"\{upcast"), lambda _: above)
        raised = with_steps_changed(upcast(action, slot), _with_plain_level)
        action = replace(raised, level=slot, own_level=action.level, upcast=later)
    elif action.level == 0 and (gain := action.upcast):  # a cantrip grows with its caster instead
        action = at_upcast(
            replace(action, steps=gain.steps, alternatives=gain.alternatives, upcast=None), growth
        )
    return with_steps_changed(action, partial(_grown, spell.grows, 1 + growth)) if spell.grows else action


def _with_plain_level(step: a.Step) -> a.Step:
    """A level that has been worked out is a number, as it is when it is read back from a file."""
    if isinstance(step, a.AddEffect) and str(step.level).isdecimal():
        return replace(step, level=int(step.level))
    return step


def _filled(casting: Casting, step: a.Step) -> a.Step:
    def dice(text: str) -> str:
        return text if "{" in text else parse(text).text

    if isinstance(step, a.Attack | a.Save | a.Damage):
        step = replace(step, damage=tuple(replace(part, dice=dice(part.dice)) for part in step.damage))
    match step:
        case a.Attack():
            return replace(step, bonus=casting.attack) if step.bonus is None and not step.attribute else step
        case a.Save() | a.Check(opposed="") | a.Dispel():
            return replace(step, dc=step.dc or casting.dc)
        case a.Heal() | a.TempHp():
            return replace(step, dice=dice(step.dice))
        case a.AddEffect():
            lasts = step.duration
            lasts = replace(lasts, dc=lasts.dc or casting.dc) if lasts.save else lasts
            return replace(
                step,
                duration=lasts,
                escape=casting.dc if step.escape == 0 else step.escape,
            )
    return step


def _grown(what: str, growth: int, step: a.Step) -> a.Step:
    if what == "times":
        return replace(step, times=growth) if isinstance(step, a.Attack) else step
    if isinstance(step, a.Attack | a.Save):
        parts = (replace(part, dice=added(parse("0"), parse(part.dice), growth).text) for part in step.damage)
        return replace(step, damage=tuple(parts))
    return step
