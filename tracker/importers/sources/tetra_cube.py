"""The `.monster` files of Tetra-cube's generator, which keep the choices and work the figures out."""

import re

from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.figures import challenge_of, proficiency_at
from tracker.importers.values import (
    HIT_DIE,
    SENSES,
    Table,
    as_armour,
    as_dice,
    as_hit_points,
    as_list,
    as_number,
    as_table,
    as_text,
    figures,
    kind_of,
    named_lines,
    passage,
    tables_in,
)
from tracker.library.conversion import ABILITIES
from tracker.rules.d20.stat_bonuses import score_modifier

LIGHT_ARMOUR = {"padded armor": 11, "leather armor": 11, "studded leather": 12}
MEDIUM_ARMOUR = {"hide armor": 12, "chain shirt": 13, "scale mail": 14, "breastplate": 14, "half plate": 15}
HEAVY_ARMOUR = {"ring mail": 14, "chain mail": 16, "splint": 17, "plate": 18}
_INDENT = re.compile("^> ?", re.MULTILINE)
_SHORTHAND = re.compile(
    rf"\[(?:(?P<name>mons?)|(?P<ability>{'|'.join(ABILITIES)})? ?(?P<roll>atk|save|\d{{0,3}}d\d{{1,3}})?"
    r" ?(?P<extra>[+-] ?\d{1,3})?)\]",
    re.IGNORECASE,
)


def read_monster(record: Table) -> StatBlock:
    get = record.get
    scores = figures((key, get(f"{key}Points")) for key in ABILITIES)
    modifiers = {key: score_modifier(scores.get(key, 10)) for key in ABILITIES}
    custom = get("cr") == "*"
    challenge = as_text(get("customCr" if custom else "cr"))
    proficiency = (custom and as_number(get("customProf"))) or proficiency_at(challenge_of(challenge) or 0)

    def worked_out(found: re.Match[str]) -> str:
        if found["name"]:
            return as_text(get("shortName" if len(found["name"]) == 3 else "pluralName") or get("name"))
        bonus = modifiers.get((found["ability"] or "").lower(), 0) + (as_number(found["extra"]) or 0)
        roll = (found["roll"] or "").lower()
        if "d" in roll:
            return _rolled(int(roll.partition("d")[0] or 1), int(roll.partition("d")[2]), bonus)
        return str(8 + proficiency + bonus) if roll == "save" else f"{bonus + proficiency * bool(roll):+}"

    def section(key: str, switch: str = "") -> tuple[Passage, ...]:
        parts = map(as_table, as_list(get(key)) if get(switch) is not False else [])
        return tuple(
            passage(
                part.get("name"), _SHORTHAND.sub(worked_out, _INDENT.sub("", str(part.get("desc") or "")))
            )
            for part in parts
        )

    def trained(key: str) -> dict[str, int]:
        return {
            as_text(part): modifiers.get(as_text(part.get("stat") or part), 0)
            + proficiency * (2 if part.get("note") else 1)
            for part in tables_in(get(key))
        }

    def defence(kind: str) -> str:
        listed = as_list(get("damagetypes")) + as_list(get("specialdamage"))
        return as_text([part for part in listed if as_table(part).get("type") == kind], "; ")

    count, die = as_number(get("hitDice")), HIT_DIE.get(as_text(get("size")).lower())
    own_hp = get("customHP") or not (count and die)
    hit_points = get("hpText") if own_hp else _rolled(count or 0, die or 0, (count or 0) * modifiers["con"])
    speeds = {way: get(f"{way}Speed") for way in ("burrow", "climb", "fly", "swim")}
    armour = _armour(record, modifiers["dex"])
    warded = f"{armour} ({armour + 3} with mage armor)" if isinstance(armour, int) else ""
    return StatBlock(
        name=as_text(get("name")),
        size=as_text(get("size")),
        type=kind_of(get("type"), get("tag")),
        ac=armour,
        armours={"other": as_text(get("otherArmorDesc")), "mage armor": warded}.get(
            as_text(get("armorName")), ""
        ),
        hp=as_hit_points(hit_points),
        hit_dice=as_dice(hit_points),
        speed=named_lines(
            get("speedDesc")
            if get("customSpeed")
            else {"walk": get("speed"), "hover": get("hover"), **speeds}
        ),
        scores=scores,
        saves=trained("sthrows"),
        skills=trained("skills"),
        resistances=defence("r"),
        immunities=defence("i"),
        vulnerabilities=defence("v"),
        condition_immunities=as_text(get("conditions")),
        senses=named_lines({sense: get(sense) for sense in SENSES}),
        challenge=challenge,
        traits=section("abilities"),
        actions=section("actions"),
        bonus_actions=section("bonusActions"),
        reactions=section("reactions"),
        legendary_actions=section("legendaries", "isLegendary") + section("mythics", "isMythic"),
        legendary_intro=as_text(get("legendariesDescription")),
        lair_actions=section("lairs", "isLair"),
    )


def _rolled(count: int, sides: int, bonus: int) -> str:
    return f"{max(1, count * (sides + 1) // 2 + bonus)} ({count}d{sides}{f'{bonus:+}' if bonus else ''})"


def _armour(record: Table, dexterity: int) -> int | str | None:
    name, shield = as_text(record.get("armorName")), as_number(record.get("shieldBonus")) or 0
    if name == "other":
        return as_armour(record.get("otherArmorDesc"))
    if name in HEAVY_ARMOUR:
        return HEAVY_ARMOUR[name] + shield
    if name in MEDIUM_ARMOUR:
        return MEDIUM_ARMOUR[name] + min(dexterity, 2) + shield
    natural = (as_number(record.get("natArmorBonus")) or 0) if name == "natural armor" else 0
    return LIGHT_ARMOUR.get(name, 10) + natural + dexterity + shield
