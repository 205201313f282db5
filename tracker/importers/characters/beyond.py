"""A character in D&D Beyond's JSON."""

from collections.abc import Iterator

from tracker.importers.characters.beyond_attacks import attacks_of, is_plain_attack, words_of
from tracker.importers.characters.beyond_modifiers import (
    Figures,
    ability_of,
    definition,
    is_trimmed,
    tables,
    whole,
)
from tracker.importers.characters.reading import as_name, as_prose, distances
from tracker.importers.characters.sheet import (
    EDITION_2014,
    EDITION_2024,
    CharacterSheet,
    SheetFeature,
    SheetSpell,
)
from tracker.importers.values import ABILITY_NAMES, Table, as_number, as_table
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.model.action import ActionKind
from tracker.model.creature import ClassLevel
from tracker.model.element import Refresh

_SKILLS = (  # by the site's ids, from 2
    *("athletics", "acrobatics", "sleight of hand", "stealth", "arcana", "history", "investigation"),
    *("nature", "religion", "animal handling", "insight", "medicine", "perception", "survival"),
    *("deception", "intimidation", "performance", "persuasion"),
)
_KINDS: dict[int, ActionKind] = {1: "action", 3: "bonus", 4: "reaction"}
_SIZES = {2: "Tiny", 3: "Small", 4: "Medium", 5: "Large"}
_CASTERS = {1: "full", 2: "half", 3: "third"}  # by class levels to a caster's level
_ROUNDS_UP, _SHORT_REST = 2, 1
_FIRST_BOOK_OF_2024 = 145
# The kinds of a player's own adjustments: to override, two bonuses, the training, and a skill's ability.
_OF_SKILLS, _OF_SAVES, _SKILL_ABILITY = (23, 24, 25, 26), (38, 39, 40, 41), 27
_HALVES = {1: 0, 2: 1, 3: 2, 4: 4}  # of the proficiency bonus, by the training that the player chose


def beyond_character(record: Table) -> Table:
    """The character, bare or in either of the site's wrappers. Empty if there is none."""
    found = (record, as_table(record.get("data")), as_table(record.get("character")))
    return next((data for data in found if "baseHitPoints" in data and "classes" in data), {})


def read_beyond(data: Table) -> CharacterSheet:
    figures, race = Figures(data), as_table(data.get("race"))
    hp, edition = figures.hit_points(), _edition(*map(definition, figures.classes))
    has_masteries = any(rule.kind == "weapon-mastery" for rule in figures.modifiers)
    sheet = CharacterSheet(
        as_name(data.get("name")),
        edition=edition or (EDITION_2024 if has_masteries else EDITION_2014),
        classes=[
            ClassLevel(
                as_name(definition(taken)),
                whole(taken.get("level")),
                as_name(taken.get("subclassDefinition")),
            )
            for taken in figures.classes
        ],
        species=as_name(race.get("fullName")),
        species_edition=_edition(race),
        species_traits=[as_name(definition(trait)) for trait in tables(race.get("racialTraits"))],
        scores=figures.scores,
        defence=figures.armour_class(),
        hp=hp,
        current_hp=max(hp - whole(data.get("removedHitPoints")), 0),
        proficiency=figures.proficiency,
        saves={key: _save(figures, key) for key in ABILITIES},
        skills={skill: _skill(figures, skill) for skill in _SKILLS},
        initiative=_check(figures, "dex", "initiative", _halves(figures, "initiative", "dex")),
        size=as_name(race.get("size")) or _SIZES.get(whole(race.get("sizeId")), ""),
        speed=_speed(figures),
        senses=_senses(figures),
        resist=_defences(figures, "resistance"),
        immune=_defences(figures, "immunity"),
        vulnerable=_defences(figures, "vulnerability"),
        attacks=list(attacks_of(figures)),
        features=list(_features(figures)),
        spells=list(_spells(figures)),
    )
    _read_casting(sheet, figures)
    own_lists = {
        "customDefenseAdjustments": "resistances",
        "customSpeeds": "speeds",
        "customSenses": "senses",
    }
    sheet.doubts += figures.doubts
    if not edition and not any(taken.get("classFeatures") for taken in figures.classes):
        year = 2024 if has_masteries else 2014
        sheet.doubts.append(
            f"This file names no edition and no class features. It is taken for one of {year}."
        )
    sheet.doubts += _lost_with_trimming(figures)
    sheet.doubts += [
        f"The {what} that the player added by hand are not read."
        for key, what in own_lists.items()
        if data.get(key)
    ]
    return sheet


def _edition(*parts: Table) -> str:
    books = [whole(book.get("sourceId")) for part in parts for book in tables(part.get("sources"))]
    return "" if not books else EDITION_2024 if max(books) >= _FIRST_BOOK_OF_2024 else EDITION_2014


def _lost_with_trimming(figures: Figures) -> list[str]:
    """Without its items' own modifiers, a file does not say which of those in the site's list are in use."""
    if not any(map(is_trimmed, figures.items)):
        return []
    lost = []
    for rule in tables(as_table(figures.data.get("modifiers")).get("item")):
        target, value = as_name(rule.get("subType")).replace("-", " "), whole(rule.get("value"))
        if value and rule.get("type") in ("bonus", "set") and not target.endswith(("magic", "hit points")):
            lost.append(f"{target} {value}" if rule["type"] == "set" else f"{target} {value:+}")
    return [
        "This file's items are cut short. Its armour and weapons go by their names.",
        *[f"What its magic items give is not applied: {', '.join(dict.fromkeys(lost))}."] * bool(lost),
    ]


def _halves(figures: Figures, target: str, ability: str = "") -> int:
    """The proficiency bonus in halves. Half of it goes only to a check that has none, and is rounded."""
    if figures.of("expertise", target) or (figures.of("twice-proficiency", target)):
        return 4 * figures.proficiency
    if figures.of("proficiency", target):
        return 2 * figures.proficiency
    if not ability:
        return 0
    targets = [target, "ability-checks", f"{_long(ability)}-ability-checks"]
    targets = targets[::2] if target == "initiative" else targets  # the site names it where it counts
    if figures.of("half-proficiency-round-up", *targets):
        return figures.proficiency + 1
    return figures.proficiency if figures.of("half-proficiency", *targets) else 0


def _long(ability: str) -> str:
    return ABILITY_NAMES[ABILITIES.index(ability)]


def _check(figures: Figures, ability: str, target: str, halves: int) -> int:
    bonus = figures.bonus(target, "ability-checks", f"{_long(ability)}-ability-checks")
    return figures.abilities[ability] + halves // 2 + bonus


def _adjusted(figures: Figures, kinds: tuple[int, ...], key: int, halves: int, rest: int) -> int:
    override, *bonuses, training = (as_number(figures.adjustment(kind, key)) for kind in kinds)
    halves = _HALVES[training] * figures.proficiency if training in _HALVES else halves
    return override if override is not None else rest + halves // 2 + sum(filter(None, bonuses))


def _skill(figures: Figures, skill: str) -> int:
    key, target = _SKILLS.index(skill) + 2, skill.replace(" ", "-")
    ability = ability_of(figures.adjustment(_SKILL_ABILITY, key)) or fifth_edition().skills[skill]
    return _adjusted(
        figures, _OF_SKILLS, key, _halves(figures, target, ability), _check(figures, ability, target, 0)
    )


def _save(figures: Figures, ability: str) -> int:
    targets = (f"{_long(ability)}-saving-throws", "saving-throws")
    rest = figures.abilities[ability] + figures.bonus(*targets)
    halves = max(_halves(figures, target) for target in targets)
    return _adjusted(figures, _OF_SAVES, ABILITIES.index(ability) + 1, halves, rest)


def _speed(figures: Figures) -> str:
    usual = as_table(as_table(as_table(figures.data.get("race")).get("weightSpeeds")).get("normal"))
    is_armoured = any(item.get("equipped") and definition(item).get("armorClass") for item in figures.items)
    faster = figures.of("bonus", "speed", "speed-walking", *["unarmored-movement"] * (not is_armoured))
    feet: dict[str, int] = {}
    for way, word in (("walk", "walking"), ("fly", "flying"), ("swim", "swimming"), ("climb", "climbing")):
        given = [
            rule for rule in figures.of("set", f"innate-speed-{word}", f"speed-{word}") if not rule.is_switch
        ]
        feet[way] = max([whole(usual.get(way)), *(rule.value or feet.get("walk", 0) for rule in given)])
        feet[way] += sum(bonus.value for bonus in faster if way == "walk" and not bonus.is_switch)
    return distances(feet)


def _senses(figures: Figures) -> str:
    return distances(
        {
            sense: max((rule.value for rule in figures.of("set-base", sense)), default=0)
            + sum(rule.value for rule in figures.of("sense", sense))
            for sense in ("darkvision", "blindsight", "tremorsense", "truesight")
        }
    )


def _defences(figures: Figures, kind: str) -> list[str]:
    """Those of a feature that must be used first, such as a rage, are that feature's to give."""
    used = {as_name(action) for action in _actions(figures) if action.get("limitedUse") and _kind(action)}
    return [
        rule.target.replace("-", " ") + f" ({rule.restriction})" * bool(rule.restriction)
        for rule in figures.modifiers
        if rule.kind == kind and not rule.is_switch and rule.source not in used
    ]


def _read_casting(sheet: CharacterSheet, figures: Figures) -> None:
    """The DC is that of the casting class with most levels."""
    for taken in sorted(figures.classes, key=lambda taken: -whole(taken.get("level"))):
        own, subclass, name = (
            definition(taken),
            as_table(taken.get("subclassDefinition")),
            as_name(definition(taken)),
        )
        caster = next((part for part in (own, subclass) if part.get("canCastSpells")), None)
        if caster is None:
            continue
        rules = as_table(own.get("spellRules"))
        kind = _CASTERS.get(whole(rules.get("multiClassSpellSlotDivisor")), "")
        if kind == "half" and whole(rules.get("multiClassSpellSlotRounding")) == _ROUNDS_UP:
            kind = "half up"
        if "Pact Magic" in (feature for feature, owner in figures.sources.values() if owner is taken):
            kind = "pact"
        sheet.casters |= {name: kind} if kind else {}
        ability = ability_of(caster.get("spellCastingAbilityId"))
        if sheet.casting or not ability:
            continue
        usual, prefix = figures.abilities[ability] + figures.proficiency, name.lower()
        raises = figures.of("bonus", "spell-save-dc", f"{prefix}-spell-save-dc")
        sheet.casting, sheet.spell_dc = ability, 8 + usual + sum(bonus.value for bonus in raises)
        sheet.spell_attack = usual + figures.bonus("spell-attacks", f"{prefix}-spell-attacks")
        switched = {bonus.source.removeprefix("Activate ") for bonus in raises if bonus.is_switch}
        sheet.features = [
            feature._replace(switched_on=feature.name in switched) for feature in sheet.features
        ]


def _uses(figures: Figures, limit: object) -> tuple[int, Refresh]:
    own = as_table(limit)
    most = max(whole(own.get("maxUses")), 0)
    if ability := ability_of(own.get("statModifierUsesId")):
        modifier = figures.abilities[ability]
        most = max(most * modifier if whole(own.get("operator")) == 2 else most + modifier, 1)
    if own.get("useProficiencyBonus"):
        most = (
            most * figures.proficiency
            if whole(own.get("proficiencyBonusOperator")) == 2
            else most + figures.proficiency
        )
    reset = own.get("resetType")
    return most, "rest" if whole(reset) == _SHORT_REST or reset == "Short Rest" else "day"


def _kind(entry: Table) -> ActionKind | None:
    return _KINDS.get(whole(as_table(entry.get("activation")).get("activationType")))


def _actions(figures: Figures) -> Iterator[Table]:
    for group, listed in as_table(figures.data.get("actions")).items():
        for action in tables(listed):
            parent, _ = figures.sources.get((group, str(action.get("componentId"))), (None, None))
            if parent is None:  # an optional rule's, which the site lists for everyone
                parent = group if action.get("limitedUse") or not action.get("componentId") else ""
            if parent:
                yield action | {"parent": parent}


def _features(figures: Figures) -> Iterator[SheetFeature]:
    data = figures.data
    for action in _actions(figures):
        uses, per = _uses(figures, action.get("limitedUse"))
        if (uses or _kind(action)) and not is_plain_attack(action):
            yield SheetFeature(
                as_name(action), words_of(action), uses, per, _kind(action), part_of=action["parent"]
            )
    for action in tables(data.get("customActions")):
        yield SheetFeature(
            as_name(action), words_of(action), kind=_KINDS.get(whole(action.get("activationType")))
        )
    listed = [("class", taken.get("classFeatures")) for taken in figures.classes]
    listed += [("race", as_table(data.get("race")).get("racialTraits")), ("feat", data.get("feats"))]
    for group, entries in [*listed, *as_table(data.get("options")).items()]:
        for feature in map(definition, tables(entries)):
            name, _ = figures.sources.get((group, str(feature.get("id"))), ("", None))
            is_hidden = any(
                str(tag.get("tagName")).startswith("__") for tag in tables(feature.get("categories"))
            )
            if name and not (feature.get("hideInSheet") or is_hidden or name.startswith("Activate ")):
                yield SheetFeature(as_name(feature), words_of(feature))
    for item in figures.items:
        own = definition(item)
        if (
            own.get("magic")
            and (item.get("equipped") or item.get("isAttuned"))
            and not own.get("isConsumable")
        ):
            yield SheetFeature(
                as_name(own), words_of(own), *_uses(figures, item.get("limitedUse")), item=True
            )


def _spells(figures: Figures) -> Iterator[SheetSpell]:
    by_id = {str(taken.get("id")): taken for taken in figures.classes}
    for book in tables(figures.data.get("classSpells")):
        taken = by_id.get(str(book.get("characterClassId")), {})
        casting = ability_of(definition(taken).get("spellCastingAbilityId"))
        spells = tables(book.get("spells"))
        prepares = any(spell.get("prepared") for spell in spells)
        for entry in spells:
            spell = _spell(figures, entry, casting)
            ready = entry.get("prepared") or entry.get("alwaysPrepared") or not spell.level
            yield spell._replace(prepared=bool(ready)) if prepares else spell
    in_use = {
        str(definition(item).get("id"))
        for item in figures.items
        if item.get("equipped") or item.get("isAttuned")
    }
    for group, listed in as_table(figures.data.get("spells")).items():
        for entry in tables(listed):
            source, spell = str(entry.get("componentId")), _spell(figures, entry, "")
            if group == "item":  # one that takes the item's charges is left to the item's text
                yield from [spell] if source in in_use and (spell.uses or not spell.level) else []
            elif figures.sources.get((group, source), ("?", None))[0] and not entry.get("castOnlyAsRitual"):
                yield spell._replace(at_will=not (spell.uses or entry.get("usesSpellSlot")))


def _spell(figures: Figures, entry: Table, casting: str) -> SheetSpell:
    own = definition(entry)
    uses, per = _uses(figures, entry.get("limitedUse"))
    return SheetSpell(
        as_name(own),
        whole(own.get("level")),
        as_prose(own.get("description")),
        uses=uses,
        per=per,
        or_slot=bool(uses and entry.get("usesSpellSlot")),
        casting=ability_of(entry.get("spellCastingAbilityId")) or casting,
        kind=_kind(own) or "action",
        concentration=bool(own.get("concentration")),
    )
