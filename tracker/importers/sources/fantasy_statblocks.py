"""The fields of Obsidian's Fantasy Statblocks plugin, in its fifth-edition layout."""

from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.errors import Refused
from tracker.importers.found import Variant
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.prose import dice_in
from tracker.importers.values import (
    ABILITY_NAMES,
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
    lair_passages,
    named_lines,
    passages,
)
from tracker.rules.d20.stat_bonuses import score_modifier

_SECTIONS = ("traits", "actions", "bonus_actions", "reactions", "legendary_actions", "lair_actions")


def read_fields(written: object) -> list[StatBlock | Variant]:
    """Nothing for an empty template, or for a block that only shows a creature from elsewhere."""
    if written and not isinstance(written, dict):
        raise Refused("A statblock is a list of fields, such as name: Goblin.")
    fields = {key.lower(): value for key, value in as_table(written).items() if value not in ("null", "~")}
    block = _block(fields)
    base = as_text(fields.get("extends") or fields.get("monster") or fields.get("creature"))
    if not block.name and (base or (block.ac is None and block.hp is None)):
        return []
    if base:
        without = tuple(each.name for key in _SECTIONS for each in passages(fields.get(f"{key}-")))
        return [Variant(base, block, without)]
    return [block]


def _block(fields: Table) -> StatBlock:
    get = fields.get

    def section(key: str) -> tuple[Passage, ...]:
        return passages(get(key)) + passages(get(f"{key}+")) + passages(get(f"{key}~"))

    scores = figures(zip(ABILITY_NAMES, as_list(get("stats")), strict=False))
    legendary = section("legendary_actions") + section("mythic_actions")
    # Some notes give the words about how many may be taken as a first action without a name.
    intro = [each for each in legendary[:1] if each.name.lower() in ("", "legendary actions")]
    return StatBlock(
        name=as_text(get("name")),
        size=as_text(get("size")),
        type=kind_of(get("type"), get("subtype")),
        ac=as_armour(get("ac")),
        hp=as_hit_points(get("hp")),
        hit_dice=_hit_dice(fields, scores.get("constitution", 10)),
        speed=named_lines(get("speed")),
        scores=scores or bonuses(get("stats")),
        saves=bonuses(get("saves")),
        skills=bonuses(get("skillsaves")),
        initiative=as_number(get("initiative", get("modifier"))),
        resistances=as_text(get("damage_resistances"), "; "),
        immunities=as_text(get("damage_immunities"), "; "),
        vulnerabilities=as_text(get("damage_vulnerabilities"), "; "),
        condition_immunities=as_text(get("condition_immunities")),
        senses=as_text(get("senses")),
        challenge=as_text(get("cr")),
        traits=section("traits") + _spells(get("spells")),
        actions=section("actions"),
        bonus_actions=section("bonus_actions"),
        reactions=section("reactions"),
        legendary_actions=legendary[len(intro) :],
        legendary_intro=as_text(get("legendary_description")) or "".join(each.text for each in intro),
        lair_actions=lair_passages(section("lair_actions")),
    )


def _hit_dice(fields: Table, constitution: int) -> str:
    """The plugin's own creatures leave the Constitution bonus out of their dice."""
    dice = as_dice(fields.get("hit_dice")) or as_dice(fields.get("hp"))
    count, _, sides = dice.partition("d")
    if count.isdigit() and sides.isdigit() and (bonus := int(count) * score_modifier(constitution)):
        whole = dice_in(f"{dice}{bonus:+}")
        return whole if whole and average(parse(whole)) == as_number(fields.get("hp")) else dice
    return dice


def _spells(written: object) -> tuple[Passage, ...]:
    """Each line is a text, or a table of one level and its spells."""
    lines = []
    for each in as_list(written):
        lines += [f"{key}: {as_text(spells)}" for key, spells in as_table(each).items()] or [as_text(each)]
    text = "\n".join(filter(None, lines))
    return (Passage("Spellcasting", text),) if text else ()
