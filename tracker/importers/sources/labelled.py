"""A record whose keys are a stat block's own labels, however they are spelt: "Armor Class", `armorClass`."""

import re

from msgspec.structs import replace

from tracker.importers.audit import LORE
from tracker.importers.sources.entries import label, labels, said
from tracker.importers.sources.labelled_passages import is_entry, take_sections
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.header import SIZE_LINE, proficiency_of, trained
from tracker.importers.statblock.mending import with_intro_apart
from tracker.importers.statblock.prose import pattern
from tracker.importers.statblock.scores import read_scores, score_for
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
    size_named,
    skills_among,
    texts_in,
)

OWN_NAMES = labels("name monstername creaturename displayname title")
_ARMOUR = labels("armorclass armourclass ac baseac armor armour")
_HIT_POINTS = labels(
    "hitpoints maxhp hpmax maxhitpoints hitpointsmax averagehp hpaverage hpavg basehp hp health"
)
_SCORES = labels("abilityscores stats abilities attributes scores statistics")
_GROUP = pattern(
    r"(?:\w*(?:stat(?:block|s|istics)|info(?:rmation)?)|attributes|combat|defen[cs]es?|offen[cs]e|details"
    r"|properties|core|basics?|vitals|mechanics|metadata|proficiencies|damagemodifiers)"
)
_FIGURE = labels("value average avg max maximum base score total rating cr challengerating fullname current")
_GROUP_DEPTH = 2


def by_label(record: object, depth: int = 0) -> Table:
    """Keys in lower case, with only their letters and digits. Groups such as "stats" are opened."""
    fields = {label(key): value for key, value in as_table(record).items()}
    for key, value in list(fields.items()) if depth < _GROUP_DEPTH else ():
        if isinstance(value, dict) and _GROUP.fullmatch(key):
            fields = by_label(value, depth + 1) | fields
    return fields


def is_labelled(record: object) -> bool:
    keys = by_label(record).keys()
    armoured = not keys.isdisjoint(_ARMOUR[:4]) or (not keys.isdisjoint(_ARMOUR) and "actions" in keys)
    return armoured and not keys.isdisjoint((*_HIT_POINTS, "hitdice"))


def read_labelled(record: Table) -> StatBlock:
    fields = by_label(record)
    unread = {
        key: value for key, value in fields.items() if not (isinstance(value, dict) and _GROUP.fullmatch(key))
    }

    def get(*keys: str) -> object:
        given = [own for own in keys if fields.get(own) not in (None, "", [], {})]
        unread.pop(given[0] if given else "", None)
        return fields[given[0]] if given else None

    def defence(*keys: str) -> str:
        spellings = [
            f"{before}{own}{after}" for own in keys for before in ("damage", "") for after in ("", "list")
        ]
        return "; ".join(filter(None, (_listed(get(own)) for own in spellings)))

    def totals(*keys: str) -> dict[str, int]:
        value = next((fields[own] for own in keys if fields.get(own)), None)
        read = bonuses(value) or trained(_listed(value), scores, proficiency)
        if read or not re.search(r"[1-9A-Za-z]{3}|[1-9]", _listed(value).replace("None", "")):
            get(*keys)
        return read

    kind = kind_of(get("type", "creaturetype", "meta", "sizetype", "race"), get("subtype"))
    sized = SIZE_LINE.match(as_text(get("meta")) or kind)
    armour, hit_points = get(*_ARMOUR), get(*_HIT_POINTS)
    scores = read_scores_of(fields)
    challenge = as_text(_figure(get("challengerating", "challenge", "cr")))
    proficiency = proficiency_of(
        as_number(get("proficiencybonus", "proficiency", "profbonus", "pb")), challenge
    )
    saves = totals(
        "savingthrows", "savingthrow", "saves", "save", "savingthrowproficiencies", "saveproficiencies"
    )
    saves = saves or figures((name, get(f"{name}save", f"{name[:3]}save")) for name in ABILITY_NAMES)
    block = StatBlock(
        name=as_text(_figure(get(*OWN_NAMES))),
        size=size_named(get("size")) or (sized[1] if sized else ""),
        type=sized[2].strip() if sized else kind,
        ac=as_armour(_figure(armour)),
        armours=" ".join([*texts_in(armour), as_text(get("armordesc", "acnote", "acnotes"))]),
        hp=as_hit_points(_figure(hit_points)),
        hit_dice=as_dice(get("hitpointsroll", "hitdice", "hpformula", "hpdice", "hitpointsdice", "hitdie"))
        or as_dice(texts_in(hit_points)),
        speed=named_lines(get("speed", "speeds", "movement")),
        scores=scores,
        saves=_saves_beside_scores(fields, scores, proficiency) | saves,
        skills=totals("skills", "skill", "skillproficiencies", "skillbonuses") or skills_among(fields),
        initiative=as_number(_figure(get("initiative", "init", "initiativebonus", "initiativemodifier"))),
        resistances=defence("resistances", "resistance", "resist", "resists", "resistant"),
        immunities=defence("immunities", "immunity", "immune"),
        vulnerabilities=defence("vulnerabilities", "vulnerability", "vulnerable", "weaknesses"),
        condition_immunities=defence("conditionimmunities", "conditionimmunity", "conditionimmune"),
        senses=named_lines(get("senses")),
        challenge=challenge,
        legendary_intro=as_text(get("legendarydesc", "legendarydescription", "legendaryintro")),
    )
    if uses := as_number(get("legendaryactioncount", "legendaryactionscount", "legendaryactionsperround")):
        block = replace(block, legendary_intro=f"Legendary Action Uses: {uses}.")
    if read_scores_of({"stats": fields.get("abilities")}):
        get("abilities")
    sections = take_sections(unread)
    if resists := as_number(_figure(get("legendaryresistance", "legendaryresistances"))):
        sections["traits"].append(Passage(f"Legendary Resistance ({resists}/Day)"))
    intro, legendary = with_intro_apart(sections.pop("legendary_actions"))
    unread = {key: value for key, value in unread.items() if not LORE.search(key)}
    return replace(
        block,
        **{key: tuple(parts) for key, parts in sections.items() if key != "lair_actions"},
        legendary_actions=legendary,
        legendary_intro=intro or block.legendary_intro,
        lair_actions=lair_passages(sections["lair_actions"]),
        unread="\n".join(said(unread)),
        doubts=lost_fields(unread, ()),
    )


def _listed(value: object) -> str:
    """Names, from a text, a list, a table of lists, or a table that says true or false of each."""
    if isinstance(value, dict) and not is_entry(value):
        return "; ".join(filter(None, (key if own is True else _listed(own) for key, own in value.items())))
    return "; ".join(filter(None, (as_text(own) or " ".join(texts_in(own)) for own in as_list(value))))


def _figure(value: object) -> object:
    """From 15, `[15]` or `{"value": 15}`."""
    first = next(iter(as_list(value)), None)
    table = by_label(first)
    return next((table[key] for key in (*_FIGURE, *_ARMOUR, *_HIT_POINTS) if key in table), first)


def _by_ability(value: object) -> Table:
    """Each ability's value, from a table of them or a list of tables that name theirs."""
    table = by_label(value)
    for item in map(by_label, value if isinstance(value, list) else ()):
        named = next((as_text(item[key]) for key in ("ability", "key", "name", "stat") if key in item), "")
        table |= {named.lower(): item} if named else item
    spellings = ((name, (name, name[:3], f"{name}score", f"{name[:3]}score")) for name in ABILITY_NAMES)
    return {name: table[key] for name, keys in spellings for key in reversed(keys) if key in table}


def read_scores_of(fields: Table) -> dict[str, int]:
    for value in (fields, *(fields.get(key) for key in _SCORES)):
        if isinstance(value, str):
            scores = read_scores(f"Stats {value}").scores
        elif isinstance(value, list) and not any(isinstance(item, dict) for item in value):
            scores = figures(zip(ABILITY_NAMES, value, strict=False))
        else:
            scores = figures((name, _figure(own)) for name, own in _by_ability(value).items())
        if scores:
            # No creature's scores are all this low.
            modifiers = any(scores.values()) and min(scores.values()) < 1 and max(scores.values()) < 8
            return {name: score_for(own) for name, own in scores.items()} if modifiers else scores
    return {}


def _saves_beside_scores(fields: Table, scores: dict[str, int], proficiency: int | None) -> dict[str, int]:
    """From `{"dex": {"score": 14, "save": 4}}`, or a mark that it is trained."""
    own = {name: by_label(inner) for key in _SCORES for name, inner in _by_ability(fields.get(key)).items()}
    marked = [
        name
        for name, inner in own.items()
        if any(inner.get(key) in (True, "true") for key in ("proficient", "saveprof", "save"))
    ]
    given = figures(
        (name, inner.get("save", inner.get("savemod", inner.get("savingthrow"))))
        for name, inner in own.items()
    )
    return trained(", ".join(marked), scores, proficiency) | given
