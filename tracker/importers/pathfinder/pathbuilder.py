"""A character as Pathbuilder exports it."""

import re
from collections import Counter

from tracker.errors import Refused
from tracker.importers.pathfinder.block import Ability, Block, Defence, Spell, Strike, our_word, pathfinder
from tracker.importers.values import Table, as_list, as_number, as_table, as_text, number_at, tables_in
from tracker.rules.d20.stat_bonuses import score_modifier

_TYPES = {"B": "bludgeoning", "P": "piercing", "S": "slashing"}
_DICE = {"striking": 2, "greater striking": 3, "major striking": 4}
_RANGED = re.compile(
    r"(?i)bow\b|sling|dart|javelin|shuriken|blowgun|pistol|musket|arquebus|bomb|ranged|thrown"
)
# The export names a weapon and leaves out its traits. These are those of the common ones that change a roll.
_TRAITS = {
    "agile finesse": "dagger|shortsword|sickle|kukri|main-gauche|light mace|fist",
    "agile": "hatchet|light hammer|gauntlet|sap|clan dagger|katar|dart|shuriken|claws?",
    "finesse": "rapier|whip|elven curve blade|spiked chain",
    "deadly-d8": "rapier|katana|glaive",
    "deadly-d10": "shortbow|longbow|scythe",
    "fatal-d10": "(?<!light )pick",
    "fatal-d12": "greatpick",
    "forceful": "scimitar|falchion|glaive|elven curve blade",
    "sweep": "scimitar|falchion|battle axe|greataxe|hatchet|flail|dwarven war ?axe",
    "backswing": "greatclub",
    "volley": "longbow",
}
# Each with its bonus to AC, its Hardness and its hit points.
_SHIELDS = {"buckler": (1, 3, 6), "wooden": (2, 3, 12), "tower": (2, 5, 20), "steel": (2, 5, 20)}


def read_export(build: Table) -> Block:
    rules = pathfinder()
    level, stats = number_at(build, "level"), build.get("attributes")
    modifiers = {
        key: score_modifier(number_at(build.get("abilities"), key) or 10) for key in rules.attributes
    }
    feats = {as_text(as_list(feat)[0]) for feat in as_list(build.get("feats")) if as_list(feat)}
    feats |= {as_text(special) for special in as_list(build.get("specials"))}

    def total(name: str, attribute: str, rank: int | None = None) -> int:
        rank = number_at(build.get("proficiencies"), name) if rank is None else rank
        extras = as_table(as_table(build.get("mods")).get(name.title()))
        return (
            modifiers[attribute]
            + (level + rank if rank else 0)
            + sum(as_number(extra) or 0 for extra in extras.values())
        )

    each_level = number_at(stats, "classhp") + number_at(stats, "bonushpPerLevel") + modifiers["con"]
    hp = number_at(stats, "ancestryhp") + number_at(stats, "bonushp") + level * each_level
    if hp < 1 or not number_at(build.get("acTotal"), "acTotal"):
        raise Refused("This Pathbuilder character has no AC or no hit points. Choose its ancestry and class.")
    lores = [as_list(lore) for lore in as_list(build.get("lores")) if len(as_list(lore)) > 1]
    block = Block(
        as_text(build.get("name")),
        number_at(build.get("acTotal"), "acTotal"),
        hp,
        level=level,
        size=as_text(build.get("sizeName")).lower(),
        traits=[word.lower() for key in ("ancestry", "class") if (word := as_text(build.get(key)))],
        attributes=modifiers,
        saves={save: total(save, attribute) for save, attribute in rules.saves.items()},
        skills={
            skill: total(skill, attribute) for skill, attribute in rules.skills.items() if skill != "lore"
        }
        | {
            f"{as_text(name).lower()} lore": total("", "int", as_number(rank) or 0)
            for name, rank, *_ in lores
        },
        speed=f"{number_at(stats, 'speed') + number_at(stats, 'speedBonus')} feet",
        strikes=[_strike(as_table(weapon)) for weapon in as_list(build.get("weapons"))],
        abilities=[
            Ability(name, "reaction", "")
            for name in ("Reactive Strike", "Attack of Opportunity")
            if name in feats
        ],
        focus_points=number_at(build, "focusPoints"),
        character=True,
    )
    if "Incredible Initiative" in feats:
        block.initiative = block.skills["perception"] + 2
    for text in map(as_text, as_list(build.get("resistances"))):
        word, _, amount = text.rpartition(" ")
        block.resistances.append(Defence(our_word(word or text), as_number(amount) or 0))
    _read_shield(block, build, feats)
    _read_spells(block, build)
    block.abilities += [Ability("Feats and features", "passive", ", ".join(sorted(feats)))] * bool(feats)
    known = re.compile(rf"(?i)\b(?:{'|'.join(_TRAITS.values())})\b")
    if unknown := [strike.name for strike in block.strikes if not known.search(strike.name)]:
        block.doubts.append(
            f"The export has no weapon traits. If they are agile or deadly, add that: {', '.join(unknown)}"
        )
    return block


def _strike(weapon: Table) -> Strike:
    name, kind = as_text(weapon.get("name")), as_text(weapon.get("damageType"))
    dice = _DICE.get(re.sub("(?<=[a-z])S", " s", as_text(weapon.get("str"))).lower(), 1)
    traits = [
        trait
        for group, names in _TRAITS.items()
        if re.search(rf"(?i)\b(?:{names})\b", name)
        for trait in group.split()
    ]
    traits = [trait.replace("deadly-", f"deadly-{max(dice - 1, 1)}") for trait in traits]
    material = as_text(weapon.get("mat")).partition(" (")[0]
    runes = [as_text(rune) for rune in as_list(weapon.get("runes"))]
    extras = (as_text(extra).lower().lstrip("+") for extra in as_list(weapon.get("extraDamage")))
    return Strike(
        name,
        number_at(weapon, "attack"),
        bool(_RANGED.search(name)),
        tuple(
            dict.fromkeys(
                (*traits, *["magical"] * bool(number_at(weapon, "pot")), *filter(None, (material, *runes)))
            )
        ),
        (
            f"{dice}{as_text(weapon.get('die'))}{number_at(weapon, 'damageBonus'):+}"
            f" {_TYPES.get(kind, kind.lower())}",
            *extras,
        ),
    )


def _read_shield(block: Block, build: Table, feats: set[str]) -> None:
    for armour in as_list(build.get("armor")):
        name = as_text(as_table(armour).get("name"))
        if as_table(armour).get("prof") == "shield":
            known = next((figures for word, figures in _SHIELDS.items() if word in name.lower()), None)
            block.shield = known or _SHIELDS["steel"]
            if "Shield Block" in feats:
                block.abilities.append(Ability("Shield Block", "reaction", ""))
                block.doubts.append(
                    f"{name}: taken to have Hardness {block.shield[1]} and {block.shield[2]} hp"
                )
            return


def _read_spells(block: Block, build: Table) -> None:
    """The export has their names alone, so they are counted and not rolled."""
    highest = (block.level + 1) // 2
    for caster in tables_in(build.get("spellCasters")):
        attack = (
            block.attributes.get(as_text(caster.get("ability")), 0)
            + block.level
            + number_at(caster, "proficiency")
        )
        is_spontaneous = caster.get("spellcastingType") == "spontaneous" and not block.slots
        if is_spontaneous:
            block.slots = [as_number(slots) or 0 for slots in as_list(caster.get("perDay"))[1:11]]
        for group in map(as_table, as_list(caster.get("prepared")) or as_list(caster.get("spells"))):
            rank = number_at(group, "spellLevel")
            for name, uses in Counter(map(as_text, as_list(group.get("list")))).items():
                spell = Spell(
                    name, rank or highest, 10 + attack, attack, takes_slot=is_spontaneous and rank > 0
                )
                block.spells.append(spell._replace(uses=uses) if rank and not is_spontaneous else spell)
    for tradition in as_table(build.get("focus")).values():
        for caster in map(as_table, as_table(tradition).values()):
            attack = block.level + sum(
                number_at(caster, key) for key in ("abilityBonus", "proficiency", "itemBonus")
            )
            for key, pool in (("focusCantrips", ""), ("focusSpells", "focus points")):
                block.spells += [
                    Spell(as_text(name), highest, 10 + attack, attack, pool=pool)
                    for name in as_list(caster.get(key))
                ]
