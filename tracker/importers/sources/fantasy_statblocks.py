"""The fields of Obsidian's Fantasy Statblocks plugin, in its fifth-edition layout."""

import re
from difflib import get_close_matches

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.audit import LORE, lost_fields
from tracker.importers.found import Variant
from tracker.importers.sources.entries import read_entry
from tracker.importers.sources.keys import said
from tracker.importers.sources.labelled import read_labelled, with_other_keys
from tracker.importers.sources.labelled_passages import home_of
from tracker.importers.sources.record_fields import by_label, is_labelled
from tracker.importers.sources.record_figures import read_scores_of
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.accounting import every_figure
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
    kind_of,
    lair_passages,
    named_lines,
    passages,
)
from tracker.text import folded

_SECTIONS = ("traits", "actions", "bonus_actions", "reactions", "legendary_actions", "lair_actions")
_REPLACING = {
    "saves": "saves",
    "skillsaves": "skills",
    "spells": "spellcasting",
    "condition_immunities": "condition_immunities",
    **{f"damage_{key}": key for key in ("resistances", "immunities", "vulnerabilities")},
}
_READ = {*_SECTIONS, *_REPLACING, "mythic_actions", "hp", "hit_dice", "image", "saving_throws", "skills"}
_READ |= {"resistances", "immunities", "vulnerabilities"}
_OTHER_GAME = re.compile(
    r"pathfinder|pa?t?h?f?2e|daggerheart|13th age|fate core|shadowdark|savage", re.IGNORECASE
)
_ITS_OWN = {"speed", "fage_stats"}
_LONGEST_FIELD = 30
_SHOWN_ONLY = {"name", "monster", "creature", "layout", "columns", "image", "dice", "render", "bestiary"}


def read_fields(written: object) -> list[StatBlock | Variant]:
    """Nothing for an empty template, or for a block that only shows a creature from elsewhere."""
    if written and not isinstance(written, dict):
        raise Refused("A statblock is a list of fields, such as name: Goblin.")
    fields = {_field(key): value for key, value in as_table(written).items() if value not in ("null", "~")}
    if game := _OTHER_GAME.search(as_text(fields.get("layout"))):
        raise Refused(f"This statblock has a layout for {game[0]}. Only fifth edition's is read.")
    block = _block(fields)
    names = as_list(fields.get("monster") or fields.get("creature")) + as_list(fields.get("extends"))
    bases = [name for name in map(as_text, names) if name]
    if not block.name and (bases or (block.ac is None and block.hp is None)):
        return []
    if bases and not (fields.keys() - _SHOWN_ONLY or folded(block.name) != folded(bases[0])):
        return []
    if bases:
        without = tuple(part.name for key in _SECTIONS for part in passages(fields.get(f"{key}-")))
        replaces = frozenset(field for key, field in _REPLACING.items() if key in fields)
        return [Variant(bases[0], block, without, replaces, tuple(bases[1:]), "srd-5.1")]
    if isinstance(block.ac, str) and not re.search(r"\d", f"{block.ac}{block.hp}{block.hit_dice}"):
        return []  # a template that still has its labels for values
    if not _is_the_plugins(fields) and is_labelled(fields):
        return [read_labelled(fields)]
    return [block]


def _is_the_plugins(fields: Table) -> bool:
    """Whether it keeps to the plugin's shapes. Other records share some of its keys."""
    if not {"skillsaves", "layout", "spells"}.isdisjoint(fields) and "ac" in fields:
        return True
    entries = [part for key in _SECTIONS for part in as_list(fields.get(key))]
    own = all(
        "desc" in as_table(part) or isinstance(part, list) or len(as_table(part)) == 1 for part in entries
    )
    return own and isinstance(fields.get("stats"), list) and "ac" in fields and "attacks" not in fields


def _passages(written: object) -> tuple[Passage, ...]:
    """An entry may have fields for its figures beside its name and its text."""
    entries = (
        read_entry(item) if len(as_table(item)) > 2 and "traits" not in item else item
        for item in as_list(written)
    )
    return passages(
        [{"name": own.name, "desc": own.text} if isinstance(own, Passage) else own for own in entries]
    )


def _field(key: str) -> str:
    """The plugin passes over a misspelt field, but its author meant it."""
    spelt = re.sub(r"(?<=\w)[- ](?=\w)", "_", key.lower())
    known = spelt.rstrip("+-~") in _READ or len(spelt) > _LONGEST_FIELD
    return spelt if known else next(iter(get_close_matches(spelt, _READ, n=1, cutoff=0.92)), key.lower())


def _block(fields: Table) -> StatBlock:
    def get(key: str) -> object:
        """A field, with what `key+` adds to it."""
        more = fields.get(f"{key}+")
        return as_list(fields.get(key)) + as_list(more) if more else fields.get(key)

    def section(key: str) -> tuple[Passage, ...]:
        own = (part for name, home in homes.items() if home == key for part in _passages(fields[name]))
        return (*_passages(get(key)), *_passages(get(f"{key}~")), *own)

    # A layout of the author's own may have more lists of traits or actions.
    homes = {
        key: home_of(key)
        for key, value in fields.items()
        if key.rstrip("+-~") not in _READ
        and not LORE.search(key)
        and any("desc" in as_table(part) for part in as_list(value))
    }

    scores = read_scores_of(by_label(fields))
    others = {
        key: value
        for key, value in fields.items()
        if key.rstrip("+-~") not in _READ and key not in homes and not LORE.search(key)
    }
    legendary = section("legendary_actions") + section("mythic_actions")
    # Some notes give the words about how many may be taken as a first action without a name.
    intro = [
        passage
        for passage in legendary[:1]
        if passage.name.lower() in ("", "legendary actions") and not every_figure(passage.text)
    ]
    block = StatBlock(
        name=as_text(get("name")),
        size=as_text(get("size")),
        type=kind_of(get("type"), get("subtype")),
        ac=as_armour(get("ac")),
        armours=as_text([get("ac"), get("ac_class")], " "),
        hp=as_hit_points(get("hp")),
        hit_dice=as_dice(get("hit_dice")) or as_dice(get("hp")),
        speed=named_lines(get("speed")),
        scores=scores or bonuses(get("stats")),
        saves=bonuses(get("saves") or get("saving_throws")),
        skills=bonuses(get("skillsaves") or get("skills")),
        initiative=as_number(get("initiative") or get("modifier")),
        resistances=as_text(get("damage_resistances") or get("resistances"), "; "),
        immunities=as_text(get("damage_immunities") or get("immunities"), "; "),
        vulnerabilities=as_text(get("damage_vulnerabilities") or get("vulnerabilities"), "; "),
        condition_immunities=as_text(get("condition_immunities")),
        senses=as_text(get("senses")),
        challenge=as_text(get("cr") or get("challenge")),
        traits=section("traits") + _spells(get("spells")),
        actions=section("actions"),
        bonus_actions=section("bonus_actions"),
        reactions=section("reactions"),
        legendary_actions=legendary[len(intro) :],
        legendary_intro=as_text(get("legendary_description")) or "".join(passage.text for passage in intro),
        lair_actions=lair_passages(section("lair_actions")),
        unread="\n".join(said(others)),
    )
    block = with_other_keys(block, {key: own for key, own in fields.items() if key[-1:] not in "+-~"})
    return replace(block, doubts=lost_fields({key: others[key] for key in others.keys() - _ITS_OWN}, block))


def _spells(written: object) -> tuple[Passage, ...]:
    """Each line is a text, or a table of one level and its spells."""
    lines = []
    for item in as_list(written):
        lines += [f"{key}: {as_text(spells)}" for key, spells in as_table(item).items()] or [as_text(item)]
    text = "\n".join(filter(None, lines))
    return (Passage("Spellcasting", text),) if text else ()
