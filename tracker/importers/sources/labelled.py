"""A record whose keys are a stat block's own labels, however they are spelt: "Armor Class", `armorClass`."""

import json
import re

from tracker.importers.sources.markdown import read_sections
from tracker.importers.sources.markdown_lines import read_lines
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.header import SIZE_LINE, other_armour
from tracker.importers.statblock.scores import read_scores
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
    lost_fields,
    named_lines,
    passage,
    size_named,
    skills_among,
    texts_in,
)

_ARMOUR = ("armorclass", "armourclass", "ac")
_HIT_POINTS = ("hitpoints", "maxhp", "hpmax", "maxhitpoints", "hp", "health")
_SCORES = ("abilityscores", "stats", "abilities", "attributes", "scores")
_GROUPS = ("statblock", "stats", "attributes", "combat", "defenses", "defences", "details", "properties")
_FIGURE = (
    "value",
    "average",
    "max",
    "maximum",
    "base",
    "score",
    "total",
    "rating",
    "cr",
    "challengerating",
    "fullname",
)
_TEXTS = ("desc", "description", "text", "content", "entries", "effect", "details", "value")
_PROSE = ("description", "desc", "lore", "notes", "tactics", "flavor")


def by_label(record: object) -> Table:
    """Keys in lower case, with only their letters. Groups such as "stats" are opened."""
    fields = {re.sub(r"[^a-z]", "", key.lower()): value for key, value in as_table(record).items()}
    for group in _GROUPS:
        inner = as_table(fields.get(group))
        fields = {re.sub(r"[^a-z]", "", key.lower()): value for key, value in inner.items()} | fields
    return fields


def is_labelled(record: object) -> bool:
    labels = by_label(record).keys()
    return not (labels.isdisjoint(_ARMOUR) or labels.isdisjoint(_HIT_POINTS))


def read_labelled(record: Table) -> StatBlock:
    fields = by_label(record)
    unread = {key: value for key, value in fields.items() if key not in (*_GROUPS, *_PROSE)}

    def get(*labels: str) -> object:
        given = [label for label in labels if fields.get(label) not in (None, "", [], {})]
        unread.pop(given[0] if given else "", None)
        return fields[given[0]] if given else None

    def section(*labels: str) -> tuple[Passage, ...]:
        return tuple(part for label in labels for part in free_passages(get(label)))

    def defence(*labels: str) -> str:
        value = get(*(f"damage{label}" for label in labels), *labels)
        return as_text(list(value.values()) if isinstance(value, dict) else value, "; ")

    kind = kind_of(get("type", "creaturetype", "meta", "sizetype"), get("subtype"))
    sized = SIZE_LINE.match(as_text(get("meta")) or kind)
    hit_points = get(*_HIT_POINTS)
    scores = read_scores_of(fields)
    own_traits = () if read_scores_of({"stats": fields.get("abilities")}) else section("abilities")
    legendary = section("legendaryactions", "legendary", "mythicactions")
    unknown = {
        key: json.dumps(fields[key])
        for key in ("savingthrows", "saves", "save", "skills", "skill")
        if not bonuses(fields.get(key))
        and re.search(r"[1-9]|true|[A-Z][a-z]{2}\"[,\]]", json.dumps(fields.get(key)))
    }
    return StatBlock(
        name=as_text(_figure(get("name", "title", "monstername"))),
        size=size_named(get("size")) or (sized[1] if sized else ""),
        type=sized[2].strip() if sized else kind,
        ac=as_armour(_figure(get(*_ARMOUR))),
        hp=as_hit_points(_figure(hit_points)),
        hit_dice=as_dice(get("hitpointsroll", "hitdice", "hpformula", "hpdice"))
        or as_dice(texts_in(hit_points)),
        speed=named_lines(get("speed", "speeds", "movement")),
        scores=scores,
        saves=bonuses(get("savingthrows", "savingthrow", "saves", "save"))
        or figures((name, fields.get(f"{name}save")) for name in ABILITY_NAMES),
        skills=bonuses(get("skills", "skill")) or skills_among(fields),
        initiative=as_number(_figure(get("initiative", "init", "initiativebonus"))),
        resistances=defence("resistances", "resistance", "resist"),
        immunities=defence("immunities", "immunity", "immune"),
        vulnerabilities=defence("vulnerabilities", "vulnerability", "vulnerable"),
        condition_immunities=as_text(get("conditionimmunities", "conditionimmunity", "conditionimmune")),
        senses=named_lines(get("senses")),
        challenge=as_text(_figure(get("challengerating", "challenge", "cr"))),
        traits=own_traits + section("traits", "trait", "specialabilities", "specialtraits", "features"),
        actions=section("actions", "action", "attacks"),
        bonus_actions=section("bonusactions", "bonus"),
        reactions=section("reactions", "reaction"),
        legendary_actions=tuple(part for part in legendary if part.name),
        legendary_intro=" ".join(part.text for part in legendary if not part.name)
        or as_text(get("legendarydesc", "legendarydescription")),
        lair_actions=lair_passages(section("lairactions", "lair")),
        unread="\n".join(texts_in(list(unread.values()))),
        doubts=(
            *lost_fields(unread | unknown, (f"{name}save" for name in ABILITY_NAMES)),
            *other_armour(as_text(get(*_ARMOUR))),
        ),
    )


def _figure(value: object) -> object:
    """From 15, `[15]` or `{"value": 15}`."""
    first = next(iter(as_list(value)), None)
    table = by_label(first)
    return next((table[key] for key in (*_FIGURE, *_ARMOUR, *_HIT_POINTS) if key in table), first)


def read_scores_of(fields: Table) -> dict[str, int]:
    for value in (fields, *(fields.get(key) for key in _SCORES)):
        if isinstance(value, str):
            scores = read_scores(value).scores
        elif isinstance(value, list) and not any(isinstance(item, dict) for item in value):
            scores = figures(zip(ABILITY_NAMES, value, strict=False))
        else:
            table = by_label(value)
            scores = figures((name, _figure(table.get(name, table.get(name[:3])))) for name in ABILITY_NAMES)
        if scores:
            return scores
    return {}


def free_passages(value: object) -> list[Passage]:
    """From a list of tables, a table of names and texts, or one text in Markdown or HTML."""
    table = as_table(value)
    if table and "name" not in by_label(table):
        listed = [item for item in table.values() if isinstance(item, list)]
        if listed and any(key in table for key in ("actions", "options", "list")):
            return free_passages([*listed[0]])
        return [_passage({"name": name} | (as_table(text) or {"text": text})) for name, text in table.items()]
    found = []
    for item in as_list(value):
        if isinstance(item, dict):
            found.append(_passage(item))
        elif isinstance(item, str):
            found += [part for parts in read_sections(read_lines(item)).values() for part in parts]
    return [part for part in found if part.name or part.text]


def _passage(written: Table) -> Passage:
    """Figures in fields of their own are used only where the prose has none."""
    fields = by_label(written)

    def get(*labels: str) -> str:
        return next((text for label in labels if (text := as_text(fields.get(label), "\n"))), "")

    text = get(*_TEXTS)
    bonus = as_number(get("attackbonus", "tohit", "hitbonus", "hit", "bonus"))
    damage = f"{get('damage', 'damagedice')} {get('damagetype')}".strip()
    if bonus is not None and damage and not re.search(r"(?i)to hit|attack roll|\bdc\b.*\dd\d", text):
        reach = "Ranged" if "range" in get("type", "attacktype").lower() or "/" in get("range") else "Melee"
        extra = as_number(get("damagebonus"))
        damage = re.sub(r"^(\d+d\d+)(?![\d ]*[+-])", rf"\g<1>{extra:+}", damage) if extra else damage
        text = f"{reach} Attack: {bonus:+} to hit. Hit: {damage.removesuffix(' damage')} damage. {text}"
    elif not re.search(r"\d", text):  # so that the account of its figures finds them
        others = {key: value for key, value in fields.items() if key not in ("name", "recharge", *_TEXTS)}
        text += "".join(f" {key}: {' '.join(texts_in(value))}." for key, value in others.items() if value)
    limit = get("recharge", "usage", "uses")
    limit = re.sub(r"^(?:D(\d)|(\d(?:\W6)?))$", lambda found: f"Recharge {found[1] or found[2]}", limit)
    cost = as_number(fields.get("cost")) or 1
    return passage(get("name", "title"), text, limit, f"Costs {cost} Actions" if cost > 1 else "")
