"""A sheet's spell DC, slots and spells."""

from msgspec.structs import replace

from tracker.characters.slots import caster_level, slots_at
from tracker.formats.builds import EDITIONS
from tracker.importers.characters.draft import Draft
from tracker.importers.characters.reading import without_brackets
from tracker.importers.characters.sheet import SheetSpell
from tracker.library.load import LIBRARY
from tracker.library.spellbook import spellbook
from tracker.library.spells import spell_named, spells_of
from tracker.model.action import Action, Note
from tracker.model.creature import Build, ClassLevel, Creature
from tracker.rules.d20.stat_bonuses import attribute_modifier, casting_of


def take_casting(draft: Draft) -> None:
    sheet, plain = draft.sheet, draft.plain
    ours = casting_of(draft.rules, plain)
    attack = ours.attack if sheet.spell_attack is None else sheet.spell_attack
    if (sheet.spell_dc or ours.dc, attack) != (ours.dc, ours.attack):
        draft.own = replace(draft.own, spell_dc=sheet.spell_dc or ours.dc, spell_attack=attack)
    by_class = LIBRARY.built(draft.rules, Creature("", 0, 1, build=Build(draft.build.classes))).casting
    if len(sheet.classes) == 1 and by_class and plain.casting != by_class:
        draft.doubts.append(
            f"It casts with the sheet's {plain.casting.title()}, where its class has {by_class.title()}."
        )
    counts = (_slots_of_casters(draft) or dict(enumerate(plain.slots, 1))) | sheet.slots
    highest = max((level for level, count in counts.items() if count), default=0)
    slots = tuple(counts.get(level, 0) for level in range(1, highest + 1))
    if slots and slots != plain.slots:
        draft.own = replace(draft.own, slots=slots)
        if sheet.slots and plain.slots:
            draft.doubts.append(
                f"It has the sheet's slots, where ours are {'/'.join(map(str, plain.slots))}."
            )
    draft.plain = draft.built()


def _slots_of_casters(draft: Draft) -> dict[int, int]:
    """A class or a subclass that we lack may cast too."""
    kinds, levels = draft.sheet.casters, {taken.name: taken.level for taken in draft.sheet.classes}
    casters = [(kind, levels[name]) for name, kind in kinds.items() if kind != "pact"]
    counts = dict(enumerate(slots_at(draft.options, caster_level(casters)), 1))
    for name in (name for name, kind in kinds.items() if kind == "pact"):
        if not (known := draft.options.class_named(name)):
            draft.doubts.append(f"The {name}'s pact slots could not be worked out.")
            continue
        alone = Creature(name, 0, 1, build=Build((ClassLevel(known, levels[name]),)))
        for level, more in enumerate(LIBRARY.built(draft.rules, alone).slots, 1):
            counts[level] = counts.get(level, 0) + more
    return counts


def spell_name(draft: Draft, name: str) -> str | None:
    books = [spells_of(draft.rules), *([spellbook(EDITIONS)] if draft.sheet.rules == "d20" else ())]
    found = (spell_named(book, spelling) for book in books for spelling in (name, without_brackets(name)))
    return next((spell.action.name for spell in found if spell), None)


def take_spells(draft: Draft, among_attacks: list[SheetSpell]) -> None:
    spells = [*draft.sheet.spells, *among_attacks]
    if any(spell.prepared for spell in spells):
        spells = [spell for spell in spells if spell.prepared is not False]
    by_name: dict[str, list[SheetSpell]] = {}
    for spell in sorted(spells, key=lambda spell: not spell.uses):
        by_name.setdefault(spell_name(draft, spell.name) or spell.name, []).append(spell)
    for name, (spell, *again) in by_name.items():
        spell = spell._replace(or_slot=spell.or_slot or any(not other.uses for other in again))
        if spell_name(draft, name):
            _take_known_spell(draft, name, spell)
        elif name and draft.claim(name):
            draft.as_text.append(name)
            action = Action(name, kind=spell.kind, level=spell.level, concentration=spell.concentration)
            draft.add(with_uses(replace(action, steps=(Note(spell.text or name),)), spell))


def _take_known_spell(draft: Draft, name: str, spell: SheetSpell) -> None:
    rules, caster = draft.rules, draft.plain
    usual = casting_of(rules, caster)
    if spell.casting in rules.attributes and (
        change := attribute_modifier(rules, caster, spell.casting) - usual.modifier
    ):
        caster = replace(
            caster, casting=spell.casting, spell_dc=usual.dc + change, spell_attack=usual.attack + change
        )
    if spell.casting in rules.attributes:
        caster = caster.casting_with(caster.casting)
    ours = LIBRARY.spell(rules, name, draft.plain)
    theirs = with_uses(LIBRARY.spell(rules, name, caster), spell)
    if not draft.claim(name):  # a feature grants it
        return
    if theirs == ours:
        draft.build = replace(draft.build, spells=(*draft.build.spells, name))
    else:
        draft.add(theirs)


def with_uses(action: Action, spell: SheetSpell) -> Action:
    if not action.level:
        return action
    if spell.uses:
        return replace(action, uses=spell.uses, per=spell.per, or_slot=spell.or_slot)
    return replace(action, at_will=spell.at_will)
