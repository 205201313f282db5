"""5etools' bestiary and homebrew files."""

import re

from msgspec.structs import replace

from tracker.importers.found import Variant
from tracker.importers.sources.fivetools_tags import items_of, prose, spell_listed
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.figures import challenge_of, proficiency_at
from tracker.importers.values import (
    Table,
    as_armour,
    as_dice,
    as_hit_points,
    as_list,
    as_number,
    as_table,
    as_text,
    bonuses,
    figures,
    kind_of,
    named_lines,
    passage,
    size_named,
    tables_in,
)
from tracker.library.conversion import ABILITIES
from tracker.rules.d20.stat_bonuses import score_modifier

_SECTIONS = {
    "trait": "traits",
    "action": "actions",
    "bonus": "bonus_actions",
    "reaction": "reactions",
    "legendary": "legendary_actions",
    "mythic": "",
    "spellcasting": "spellcasting",
}
_REPLACING = _SECTIONS | {
    "save": "saves",
    "skill": "skills",
    "resist": "resistances",
    "immune": "immunities",
    "vulnerable": "vulnerabilities",
    "conditionImmune": "condition_immunities",
    "senses": "senses",
    "legendaryGroup": "lair_actions",
}
_LEVELS = {"1": "1st", "2": "2nd", "3": "3rd"}

Lairs = dict[str, Table]
"""The groups that hold lair actions apart from their monsters, by name."""


def lairs_of(file: Table) -> Lairs:
    groups = file.get("legendaryGroup")
    return {as_text(group): as_table(group) for group in groups} if isinstance(groups, list) else {}


def is_monster(record: Table) -> bool:
    hit_points = as_table(record.get("hp")).keys()
    marks = ("action", "trait", "passive", "conditionImmune", "page")
    if "attacks" in record:
        return False
    if "_copy" in record or (
        "ac" in record and "actions" not in record and any(key in record for key in marks)
    ):
        return True
    return "actions" not in record and not hit_points.isdisjoint(("average", "special", "formula"))


def read_monster(record: Table, lairs: Lairs) -> StatBlock | Variant:
    if not (copy := as_table(record.get("_copy"))):
        return _block(record, lairs)
    # A copy's own field stands in place of its base's, and null deletes that.
    replaces = {field for key, field in _REPLACING.items() if key in record}
    record, without = dict(record), []
    doubts = ["Template: not applied"] if "_templates" in copy or "_trait" in copy else []
    for section, changes in as_table(copy.get("_mod")).items():
        for change in as_list(changes):
            mode = as_text(as_table(change).get("mode", change))
            if section in _REPLACING and mode == "remove":
                replaces.add(_REPLACING[section])
            elif mode.endswith("Arr") and (
                section in _SECTIONS or (section in _REPLACING and "pend" in mode)
            ):
                gone = as_list(as_table(change).get("names")) + as_list(as_table(change).get("replace"))
                kept = [
                    part for part in as_list(record.get(section)) if as_table(part).get("name") not in gone
                ]
                added = [] if mode == "removeArr" else as_list(as_table(change).get("items"))
                record[section] = kept + added
                without += [prose(name) for name in gone]
            elif mode != "replaceTxt" or re.search(r"\d", as_text(as_table(change).get("with"))):
                # Without a figure, a new text only puts the new name into the prose.
                doubts.append(f'Change "{mode}" to {section.strip("_*") or "the stat block"}: not applied')
    block = _block(record, lairs)
    block = replace(block, doubts=(*doubts, *block.doubts))
    library = "srd-5.2" if as_text(copy.get("source")).upper().startswith("XMM") else "srd-5.1"
    return Variant(as_text(copy.get("name")), block, tuple(without), frozenset(replaces), library=library)


def _block(record: Table, lairs: Lairs) -> StatBlock:
    get = record.get
    armour = next(iter(as_list(get("ac"))), None)
    armours = ", ".join(
        prose([as_table(one).get("ac", one), as_table(one).get("condition")]).replace("\n", " ")
        for one in as_list(get("ac"))
    )
    hit_points, kind = as_table(get("hp")), as_table(get("type"))
    scores = figures((key, get(key)) for key in ABILITIES)
    challenge = as_text(as_table(get("cr")).get("cr", get("cr")))
    passive = f"passive Perception {as_text(get('passive'))}" if get("passive") else ""
    count = as_number(get("legendaryActions"))
    group = as_text(get("legendaryGroup"))
    own = lairs.get(group, {})
    lair = own.get("lairActions") or lairs.get(as_text(own.get("_copy")), {}).get("lairActions")
    absent = "Lair: it is in another file, such as legendarygroups.json. Import the two together"

    def section(key: str) -> tuple[Passage, ...]:
        casting = (block for block in tables_in(get("spellcasting")) if block)
        spells = [_spellcasting(block) for block in casting if block.get("displayAs", "trait") == key]
        return (*_header(key, prose(get(f"{key}Header"))), *map(_passage, as_list(get(key))), *spells)

    return StatBlock(
        name=as_text(get("name")),
        size=size_named(get("size")),
        type=kind_of(
            kind.get("type", get("type")), [as_table(t).get("tag", t) for t in as_list(kind.get("tags"))]
        ),
        ac=as_armour(as_table(armour).get("ac", as_table(armour).get("special", armour))),
        armours=armours,
        hp=as_hit_points(hit_points.get("average", hit_points.get("special", get("hp")))),
        hit_dice=as_dice(hit_points.get("formula") or hit_points.get("special") or get("hp")),
        speed=named_lines(get("speed")),
        scores=scores,
        saves=bonuses(get("save")),
        skills=bonuses(get("skill")),
        initiative=_initiative(get("initiative"), scores, challenge),
        resistances=_defences(get("resist"), "resist"),
        immunities=_defences(get("immune"), "immune"),
        vulnerabilities=_defences(get("vulnerable"), "vulnerable"),
        condition_immunities=_defences(get("conditionImmune"), "conditionImmune"),
        senses=as_text([*map(prose, as_list(get("senses"))), passive]),
        challenge=challenge,
        xp=as_number(as_table(get("cr")).get("xp")),
        traits=section("trait"),
        actions=section("action") + section("actionEntries"),
        bonus_actions=section("bonus"),
        reactions=section("reaction"),
        legendary_actions=section("legendary") + section("mythic"),
        legendary_intro=f"Legendary Action Uses: {count}." if count else prose(get("legendaryHeader")),
        lair_actions=tuple(map(_passage, items_of(lair))),
        unread=prose(get("variant")),
        doubts=(absent,) if group and group not in lairs else (),
    )


def _header(section: str, words: str) -> tuple[Passage, ...]:
    """The words over a section. Over the actions, they are often the multiattack."""
    if not words or section == "legendary":
        return ()
    attacks = section == "action" and "attack" in words.lower()
    return (Passage("Multiattack", words.removeprefix("Multiattack. ")) if attacks else Passage("", words),)


def _passage(entry: object) -> Passage:
    if isinstance(entry, dict):
        # Fight Club's XML, turned into JSON, has the same keys but for this one.
        words = prose(entry | {"name": None}) or entry.get("text") or entry.get("desc")
        return passage(prose(entry.get("name")), words)
    return passage("", prose(entry))


def _initiative(written: object, scores: dict[str, int], challenge: str) -> int | None:
    table = as_table(written)
    if times := as_number(table.get("proficiency")):
        return score_modifier(scores.get("dex", 10)) + times * proficiency_at(challenge_of(challenge) or 0)
    return as_number(table.get("initiative", written))


def _defences(value: object, key: str) -> str:
    """Plain types, and after them each group that has a note such as "from nonmagical attacks"."""
    groups = [as_text([item.partition("|")[0] for item in as_list(value) if isinstance(item, str)])]
    for group in filter(None, tables_in(value)):
        words = (prose(group.get("preNote")), _defences(group.get(key), key), prose(group.get("note")))
        groups.append(prose(group.get("special")) or " ".join(filter(None, words)))
    return "; ".join(filter(None, groups))


def _spellcasting(casting: Table) -> Passage:
    hidden = as_list(casting.get("hidden"))
    lists: list[tuple[str, object]] = [] if "will" in hidden else [("At will", casting.get("will"))]
    for key, period in (("daily", "day"), ("restLong", "day"), ("rest", "rest")):
        for times, spells in as_table(None if key in hidden else casting.get(key)).items():
            lists.append(
                (f"{times.removesuffix('e')}/{period}{' each' if times.endswith('e') else ''}", spells)
            )
    for level, written in as_table(None if "spells" in hidden else casting.get("spells")).items():
        slots = as_number(as_table(written).get("slots"))
        label = _LEVELS.get(level, f"{level}th") + (f" level ({slots} slots)" if slots else " level")
        lists.append(("Cantrips (at will)" if level == "0" else label, as_table(written).get("spells")))
    lines = [f"{label}: {', '.join(map(spell_listed, as_list(spells)))}" for label, spells in lists if spells]
    return passage(
        prose(casting.get("name")),
        prose([casting.get("headerEntries"), *lines, casting.get("footerEntries")]),
    )
