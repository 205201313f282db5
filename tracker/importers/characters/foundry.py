"""A player's character in Foundry VTT's dnd5e system, old (`data`) or new (`system`)."""

import math
import re
from collections.abc import Iterator

from tracker.errors import Refused
from tracker.importers.characters.foundry_actor import (
    Character,
    Document,
    advancements,
    class_level,
    identifier,
)
from tracker.importers.characters.foundry_attacks import activities_of, attacks_of
from tracker.importers.characters.reading import as_name, as_prose, distances, fixed_roll
from tracker.importers.characters.sheet import (
    EDITION_2014,
    EDITION_2024,
    CharacterSheet,
    SheetFeature,
    SheetSpell,
)
from tracker.importers.sources.foundry import dexterity_allowed, is_actor, skill_named, system_of
from tracker.importers.sources.foundry_items import FOUNDRY_LINK
from tracker.importers.values import Table, as_list, as_number, as_table, as_text, at_path, size_named
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.model.action import ActionKind
from tracker.model.creature import ClassLevel
from tracker.model.element import Refresh

_EDITIONS = {"2014": EDITION_2014, "2024": EDITION_2024}
_AS_TEXT = {"movement": "attributes.speed.value", "senses": "traits.senses"}  # in the oldest versions
_UNARMOURED = "10 + @abilities.dex.mod + @abilities.{}.mod"
_AC_FORMULAS = {
    "default": "@attributes.ac.armor + @attributes.ac.dex",
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": _UNARMOURED.format("wis"),
    "unarmoredBarb": _UNARMOURED.format("con"),
    "unarmoredBard": _UNARMOURED.format("cha"),
}
_CASTERS = {"full": "full", "half": "half", "artificer": "half up", "third": "third", "pact": "pact"}
_KINDS: dict[str, ActionKind] = {"action": "action", "bonus": "bonus", "reaction": "reaction"}
# The special traits that change rolls only if we run their feature, with the names that it goes by.
_FEATURE_FLAGS = {
    "elvenAccuracy": ("Elven Accuracy",),
    "halflingLucky": ("Lucky", "Luck"),
    "meleeCriticalDamageDice": ("Brutal Critical", "Savage Attacks"),
    "reliableTalent": ("Reliable Talent",),
}
_ROLL = re.compile(r"\[\[/?\w{0,20} ?([^\[\]]{0,300})\]\](?:\{([^{}]{0,200})\})?")
_SECRET = re.compile(r'<section class="secret"[^<>]{0,200}>.{0,5000}?</section>', re.DOTALL)


def is_foundry_character(record: Table) -> bool:
    return (
        is_actor(record)
        and record.get("type") == "character"
        and "ath" in as_table(system_of(record).get("skills"))
    )


def read_foundry(record: Table) -> CharacterSheet:
    if "fortitude" in as_table(system_of(record).get("saves")):
        raise Refused("This is a character of Foundry's Pathfinder system. Import it from Pathbuilder.")
    actor = Character(record)
    is_new = any(as_text(item.raw("source.rules")) == "2024" for item in actor.classes)
    races = actor.of_kind("race")
    sheet = CharacterSheet(
        actor.name,
        edition=EDITION_2024 if is_new else EDITION_2014,
        classes=[
            ClassLevel(item.name, class_level(item), _subclass(actor, item).name) for item in actor.classes
        ],
        species=races[0].name if races else _typed_name(actor.raw("details.race")),
        species_edition=_EDITIONS.get(as_text(races[0].raw("source.rules")), "") if races else "",
        scores=actor.scores,
        defence=_armour_class(actor),
        hp=_hit_points(actor),
        current_hp=as_number(actor.raw("attributes.hp.value")),
        proficiency=actor.proficiency,
        saves={key: _save(actor, key) for key in ABILITIES},
        skills={
            skill: _skill(actor, key, skill)
            for key in as_table(actor.system.get("skills"))
            if (skill := skill_named(key)) in fifth_edition().skills
        },
        initiative=_initiative(actor, is_new=is_new),
        initiative_edge=_initiative_edge(actor),
        critical_from={
            kind: face for kind in ("weapon", "spell") if (face := _critical_from(actor, kind)) < 20
        },
        size=size_named(actor.raw("traits.size")),
        speed=_distances(actor, "movement", ("walk", "fly", "swim", "climb", "burrow")),
        senses=_distances(actor, "senses", ("darkvision", "blindsight", "tremorsense", "truesight")),
        resist=_defences(actor, "dr"),
        immune=_defences(actor, "di") + _defences(actor, "ci"),
        vulnerable=_defences(actor, "dv"),
        attacks=list(attacks_of(actor)),
        features=list(_features(actor)),
        spells=list(_spells(actor)),
    )
    _read_casting(sheet, actor, is_new=is_new)
    sheet.doubts += actor.doubts
    typed = (as_name(at_path(actor.system, f"bonuses.{kind}.damage")) for kind in ("msak", "rsak"))
    sheet.doubts += [
        f'"{bonus}" is not added to the damage of its spells.' for bonus in typed if bonus.strip("+0")
    ]
    sheet.unapplied = [
        (change.source, f"its change to {as_name(change.key)} is not applied.")
        for change in actor.unread_changes()
    ]
    sheet.unapplied += _unapplied_flags(actor)
    return sheet


def _typed_name(value: object) -> str:
    """Where an older version has a name, a newer one has an item's id."""
    return "" if re.fullmatch(r"\w{16}", as_text(value)) else as_name(value)


def _subclass(actor: Character, taken: Document) -> Document:
    own = (item for item in actor.of_kind("subclass") if item.raw("classIdentifier") == identifier(taken))
    return next(own, Document({"name": taken.raw("subclass")}))


def _hit_points(actor: Character) -> int | None:
    """With no maximum of its own, each level has its die's highest face, its average or a roll."""
    if stated := as_number(at_path(actor.system, "attributes.hp.max")):
        return actor.number("attributes.hp.max", base=stated)
    total = 0
    for item in actor.classes:
        sides = as_number(as_text(item.raw("hd.denomination") or item.raw("hitDice")).removeprefix("d")) or 0
        rolls = next((as_table(step.get("value")) for step in advancements(item, "HitPoints")), {})
        for level in range(1, min(class_level(item), 20) + 1):
            roll = as_text(rolls.get(str(level)))
            if not roll:
                actor.doubts.append(
                    f"A level of {item.name} has no hit points in the sheet, and has the fixed ones."
                )
                roll = "max" if level == 1 and item is actor.classes[0] else "avg"
            rolled = {"max": sides, "avg": fixed_roll(sides)}.get(roll) or as_number(roll) or 0
            total += max(rolled + actor.modifiers["con"], 1)
    bonus = actor.number("attributes.hp.bonuses.level") * actor.level + actor.number(
        "attributes.hp.bonuses.overall"
    )
    return total + bonus if total else None


def _armour_class(actor: Character) -> int | None:
    way, flat = as_text(actor.raw("attributes.ac.calc")), as_number(actor.raw("attributes.ac.flat"))
    if way not in (*_AC_FORMULAS, "custom", "natural"):
        stated = flat or as_number(at_path(actor.system, "attributes.ac.value"))
        if stated or way:
            return stated and actor.number("attributes.ac.value", base=stated)
    armour, dexterity, shield = None, actor.modifiers["dex"], None
    for item in (item for item in actor.of_kind("equipment") if item.system.get("equipped")):
        weight = item.raw("type.value") or item.raw("armor.type")
        if weight not in ("shield", "light", "medium", "heavy", "natural"):
            continue
        value = actor.number("armor.value", of=item)
        value += actor.number("armor.magicalBonus", of=item) * item.is_attuned_enough
        if weight == "shield":
            shield = value if shield is None else shield
        elif armour is None and value:
            most = as_number(item.raw("armor.dex"))
            armour, dexterity = (
                value,
                dexterity_allowed(dexterity, weight, most),
            )
    if armour and way.startswith(("unarmored", "draconic", "mage")):
        actor.doubts.append("It wears armour, but the sheet works its AC out as if it had none.")
    if (chosen := at_path(actor.system, "attributes.ac.calc")) not in (None, "default", way):
        actor.doubts.append(
            f'An active effect makes Foundry work its AC out as "{way}" instead of "{as_name(chosen)}".'
        )
    formula = (
        actor.raw("attributes.ac.formula") if way == "custom" else _AC_FORMULAS.get(way or "default", flat)
    )
    unarmoured = actor.number("attributes.ac.armor", base=10)
    armour = armour or unarmoured
    known = {"attributes_ac_armor": armour, "attributes_ac_base": armour, "attributes_ac_dex": dexterity}
    base = int(actor.amount(formula, "Its AC", **known).flat) or armour + dexterity
    total = base + (shield or 0) + actor.number("attributes.ac.bonus")
    return actor.number("attributes.ac.value", base=max(total, actor.number("attributes.ac.min")))


def _save(actor: Character, key: str) -> int:
    trained = actor.number(f"abilities.{key}.proficient") or actor.flag("flags.dnd5e.diamondSoul")
    bonus = actor.number(f"abilities.{key}.bonuses.save") + actor.number("bonuses.abilities.save")
    return actor.modifiers[key] + actor.proficiency * trained + bonus


def _untrained(actor: Character, ability: str) -> int:
    """What a check has of the proficiency bonus without training."""
    is_old = not any(as_text(item.raw("source.rules")) == "2024" for item in actor.classes)
    if is_old and actor.flag("flags.dnd5e.remarkableAthlete") and ability in ABILITIES[:3]:
        return math.ceil(actor.proficiency / 2)
    return actor.proficiency // 2 * actor.flag("flags.dnd5e.jackOfAllTrades")


def _check(actor: Character, ability: str) -> int:
    bonus = actor.number(f"abilities.{ability}.bonuses.check") + actor.number("bonuses.abilities.check")
    return actor.modifiers.get(ability, 0) + bonus


def _skill(actor: Character, key: str, skill: str) -> int:
    ability = as_text(actor.raw(f"skills.{key}.ability")) or fifth_edition().skills[skill]
    own = actor.amount(at_path(actor.system, f"skills.{key}.value"), skill).flat
    times = max(own, actor.number(f"skills.{key}.value"))
    bonus = actor.number(f"skills.{key}.bonuses.check") + actor.number("bonuses.abilities.skill")
    return (
        _check(actor, ability) + (math.floor(times * actor.proficiency) or _untrained(actor, ability)) + bonus
    )


def _initiative(actor: Character, *, is_new: bool) -> int:
    ability, alert = (
        as_text(actor.raw("attributes.init.ability")) or "dex",
        actor.flag("flags.dnd5e.initiativeAlert"),
    )
    trained = actor.proficiency * alert if is_new else 5 * alert + _untrained(actor, ability)
    typed = (
        "attributes.init.value" if actor.raw("attributes.init.value") is not None else "attributes.init.bonus"
    )
    return _check(actor, ability) + trained + actor.number(typed)


def _initiative_edge(actor: Character) -> int:
    """Older versions have a flag, and newer ones the mode of the roll."""
    mode = actor.number("attributes.init.roll.mode")
    return (mode > 0 or actor.flag("flags.dnd5e.initiativeAdv")) - (mode < 0)


def _critical_from(actor: Character, kind: str) -> int:
    key = f"flags.dnd5e.{kind}CriticalThreshold"
    return max(actor.number(key, base=as_number(at_path(actor.record, key)) or 20), 2)


def _unapplied_flags(actor: Character) -> Iterator[tuple[str, str]]:
    listed = {item.name for item in actor.of_kind("feat")}
    for flag, names in _FEATURE_FLAGS.items():
        if actor.flag(f"flags.dnd5e.{flag}") or as_number(actor.raw(f"flags.dnd5e.{flag}")):
            name = next((name for name in names if name in listed), names[0])
            yield name, "it is switched on among the actor's special traits, and is not applied."


def _distances(actor: Character, group: str, ways: tuple[str, ...]) -> str:
    """The actor's own, or else its species'."""
    feet = {}
    for way in ways:
        keys = (f"{group}.{way}", f"{group}.ranges.{way}")
        stated = [at_path(actor.system, f"attributes.{key}") for key in keys]
        stated += [race.raw(key) for race in actor.of_kind("race") for key in keys]
        feet[way] = next((far for far in map(as_number, stated) if far is not None), 0)
        for key in keys:
            actor.distances[way] = feet[way]
            feet[way] = actor.number(f"attributes.{key}", base=feet[way])
        actor.distances[way] = feet[way]
    return distances(feet) or as_name(actor.raw(_AS_TEXT[group]))


def _defences(actor: Character, kind: str) -> list[str]:
    """One that some weapons pass is left for the GM."""
    passed, physical = actor.words(f"traits.{kind}.bypasses"), ("bludgeoning", "piercing", "slashing")
    words = [
        word + " (from some weapons)" * bool(passed and word in physical)
        for word in actor.words(f"traits.{kind}.value")
    ]
    words = ["poisoned" if kind == "ci" and word == "poison" else word for word in words]
    return words + [as_name(word) for word in as_text(actor.raw(f"traits.{kind}.custom")).split(";")]


def _read_casting(sheet: CharacterSheet, actor: Character, *, is_new: bool) -> None:
    abilities = []
    for item in sorted(actor.classes, key=lambda item: -class_level(item)):
        for part in (_subclass(actor, item), item):
            written = part.raw("spellcasting")
            if kind := _CASTERS.get(as_text(as_table(written).get("progression", written))):
                sheet.casters.setdefault(item.name, "half up" if kind == "half" and is_new else kind)
                abilities.append(as_text(as_table(written).get("ability")))
    stated = as_text(actor.raw("attributes.spellcasting"))
    if (sheet.spells or abilities) and (
        casting := next((key for key in (*abilities, stated) if key in ABILITIES), "")
    ):
        usual = actor.modifiers[casting] + actor.proficiency
        sheet.casting, sheet.spell_dc = casting, 8 + usual + actor.number("bonuses.spell.dc")
        sheet.spell_attack = (
            usual + actor.number("bonuses.rsak.attack") + actor.number("bonuses.spell.attack")
        )
    for level in range(1, 10):
        if (count := as_number(actor.raw(f"spells.spell{level}.override"))) is not None:
            sheet.slots[level] = count


def _text(item: Document) -> str:
    """Without Foundry's links, whose ids mean nothing elsewhere, and its notes on automation."""

    def label(found: re.Match[str]) -> str:
        return found[3] or (
            found[2].split(" ")[0].rpartition("=")[2] if found[1].lower() == "reference" else ""
        )

    def roll(found: re.Match[str]) -> str:
        return found[2] or " ".join(word for word in found[1].split() if not re.search("[=@.]", word))

    text = _SECRET.sub("", str(at_path(item.system, "description.value") or "")[:40_000])
    return as_prose(_ROLL.sub(roll, FOUNDRY_LINK.sub(label, text)))


def _uses(actor: Character, item: Document) -> tuple[int, Refresh]:
    uses = as_table(item.system.get("uses"))
    periods = [uses.get("per"), *(as_table(way).get("period") for way in as_list(uses.get("recovery")))]
    most = int(actor.amount(uses.get("max"), f"The uses of {item.name}").flat)
    return max(most, 0), "rest" if "sr" in periods else "day" if any(periods) else "never"


def _kind(item: Document) -> ActionKind | None:
    return _KINDS.get(
        as_text(item.raw("activation.type") or at_path(activities_of(item)[0], "activation.type"))
    )


def _features(actor: Character) -> Iterator[SheetFeature]:
    for item in actor.of_kind("feat"):
        yield SheetFeature(item.name, _text(item), *_uses(actor, item), _kind(item))
    for item in actor.of_kind("weapon", "equipment", "consumable"):
        is_used_up = item.raw("type.value") in ("potion", "scroll", "ammo")
        if (
            item.in_use
            and not is_used_up
            and ("mgc" in item.words("properties") or item.raw("attunement") in ("required", 2))
        ):
            yield SheetFeature(item.name, _text(item), *_uses(actor, item), item=True)
    for counter in map(as_table, as_table(actor.system.get("resources")).values()):
        if counter.get("label") and (most := as_number(counter.get("max")) or 0) > 0:
            yield SheetFeature(
                as_name(counter["label"]), uses=most, per="rest" if counter.get("sr") else "day"
            )


def _spells(actor: Character) -> Iterator[SheetSpell]:
    for item in actor.of_kind("spell"):
        if item.raw("flags.dnd5e.cachedFor"):  # a copy of one that a scroll, a wand or a feature casts
            continue
        way = as_text(item.raw("method") or item.raw("preparation.mode"))
        level, (uses, per) = as_number(item.raw("level")) or 0, _uses(actor, item)
        ready = as_number(item.raw("prepared")) or item.raw("preparation.prepared")
        is_chosen = level and way in ("spell", "prepared") and not uses and ready != 2
        yield SheetSpell(
            item.name,
            level,
            _text(item),
            prepared=bool(ready) if is_chosen else None,
            uses=uses,
            per=per,
            at_will=way == "atwill" and not uses,
            or_slot=way in ("spell", "prepared", "always", "pact"),
            casting=as_text(item.raw("ability")),
            kind=_kind(item) or "action",
            concentration="concentration" in (*item.words("properties"), *item.words("components")),
        )
