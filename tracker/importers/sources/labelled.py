"""A record whose keys are a stat block's own labels, however they are spelt: "Armor Class", `armorClass`."""

import re
from functools import lru_cache

from msgspec.structs import replace

from tracker.importers.audit import LORE
from tracker.importers.sources.entries import NAMES, TEXTS, label, read_entry, said
from tracker.importers.sources.markdown_lines import read_lines
from tracker.importers.sources.markdown_sections import read_sections
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.header import SIZE_LINE, other_armour, proficiency_of, trained
from tracker.importers.statblock.mending import with_intro_apart
from tracker.importers.statblock.prose import pattern
from tracker.importers.statblock.scores import read_scores, score_for
from tracker.importers.values import (
    ABILITY_NAMES,
    SLOT_LEVELS,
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

OWN_NAMES = ("name", "monstername", "creaturename", "displayname", "title")
_ARMOUR = ("armorclass", "armourclass", "ac", "baseac", "armor", "armour")
_HIT_POINTS: tuple[str, ...] = (
    "hitpoints",
    "maxhp",
    "hpmax",
    "maxhitpoints",
    "hitpointsmax",
    "averagehp",
    "hpaverage",
    "hpavg",
)
_HIT_POINTS += ("basehp", "hp", "health")
_SCORES = ("abilityscores", "stats", "abilities", "attributes", "scores", "abilitiesscores", "statistics")
_GROUP = pattern(
    r"(?:\w*(?:stat(?:block|s|istics)|info(?:rmation)?)|attributes|combat|defen[cs]es?|offen[cs]e|details"
    r"|properties|core|basics?|vitals|mechanics|metadata|proficiencies|damagemodifiers)"
)
_FIGURE: tuple[str, ...] = (
    "value",
    "average",
    "avg",
    "max",
    "maximum",
    "base",
    "score",
    "total",
    "rating",
    "cr",
)
_FIGURE += ("challengerating", "fullname", "class", "default", "current")
_SECTIONS = {
    "traits": ("traits", "trait", "specialabilities", "specialtraits", "features", "special", "passives"),
    "actions": ("actions", "action", "attacks", "attack", "weapons"),
    "bonus_actions": ("bonusactions", "bonusaction", "bonus"),
    "reactions": ("reactions", "reaction"),
    "legendary_actions": ("legendaryactions", "legendary", "mythicactions"),
    "lair_actions": ("lairactions", "lair"),
}
_HOMES = {"bonus": "bonus_actions", "reaction": "reactions", "legendary": "legendary_actions"}
_HOMES |= {
    "lair": "lair_actions",
    "action": "actions",
    "attack": "actions",
    "trait": "traits",
    "passive": "traits",
}
_OF_AN_ATTACK = pattern(
    r"attack(?:bonus|name|mod\w*|roll)|tohit|damage(?:dice|type|bonus|mod\w*)?|weapon|reach|range"
)
_ONLY_A_NAME = pattern(r"[a-z'_-]{2,20}(?: [a-z'-]{2,20}){0,3}")
_KIND_KEYS = ("category", "actiontype", "activation", "section", "type", "kind", "actioncost")
_KIND = pattern(r"(bonus|reaction|legendary|lair|action|trait|passive)(?:action)?s?")
_LISTED = ("actions", "options", "list", "entries", "abilities")
_GROUP_DEPTH = 2


def by_label(record: object, depth: int = 0) -> Table:
    """Keys in lower case, with only their letters. Groups such as "stats" are opened."""
    fields = {_letters(key): value for key, value in as_table(record).items()}
    for key, value in list(fields.items()) if depth < _GROUP_DEPTH else ():
        if isinstance(value, dict) and _GROUP.fullmatch(key):
            fields = by_label(value, depth + 1) | fields
    return fields


@lru_cache(maxsize=1024)
def _letters(key: str) -> str:
    return re.sub(r"[^a-z]", "", key.lower())


def is_labelled(record: object) -> bool:
    labels = by_label(record).keys()
    armoured = not labels.isdisjoint(_ARMOUR[:4]) or (not labels.isdisjoint(_ARMOUR) and "actions" in labels)
    return armoured and not labels.isdisjoint((*_HIT_POINTS, "hitdice"))


def home_of(key: str) -> str:
    """The section for a list of passages under a key of the author's own."""
    return next((home for word, home in _HOMES.items() if word in key), "traits")


def read_labelled(record: Table) -> StatBlock:
    fields = by_label(record)
    unread = {
        key: value for key, value in fields.items() if not (isinstance(value, dict) and _GROUP.fullmatch(key))
    }

    def get(*labels: str) -> object:
        given = [own for own in labels if fields.get(own) not in (None, "", [], {})]
        unread.pop(given[0] if given else "", None)
        return fields[given[0]] if given else None

    def defence(*labels: str) -> str:
        spellings = [
            f"{before}{own}{after}" for own in labels for before in ("damage", "") for after in ("", "list")
        ]
        return "; ".join(filter(None, (_listed(get(own)) for own in spellings)))

    def totals(*labels: str) -> dict[str, int]:
        value = next((fields[own] for own in labels if fields.get(own)), None)
        read = bonuses(value) or trained(_listed(value), scores, proficiency)
        if read or not re.search(r"[1-9A-Za-z]{3}|[1-9]", _listed(value).replace("None", "")):
            get(*labels)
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
    sections = _sections(unread)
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
        doubts=(*lost_fields(unread, ()), *other_armour(as_text(armour))),
    )


def _sections(unread: Table) -> dict[str, list[Passage]]:
    """Take every list of passages out of the fields. An entry may say for itself what kind it is."""
    sections: dict[str, list[Passage]] = {key: [] for key in _SECTIONS}
    homes = {own: home for home, keys in _SECTIONS.items() for own in keys}
    routine = unread.pop("multiattack", None)
    if "damage" in unread or "damagedice" in unread:  # a simple game's creature is its own one attack
        own = {key: unread.pop(key) for key in list(unread) if _OF_AN_ATTACK.fullmatch(key)}
        name = as_text(own.pop("attackname", own.pop("weapon", "Attack")))
        sections["actions"].append(read_entry({"name": name} | own))
    for key, value in list(unread.items()):
        if key in ("spellcasting", "innatespellcasting", "spells") and (spells := _spellcasting(key, value)):
            sections["traits"] += spells
        elif key in homes or (key == "abilities" and not read_scores_of({"stats": value})):
            for home, part in _entries(value, homes.get(key, "traits")):
                sections[home].append(part)
        elif (
            not LORE.search(key)
            and key not in ("equipment", "items", "inventory")
            and any(map(_is_entry, as_list(value)))
        ):
            for home, part in _entries(value, home_of(key)):
                sections[home].append(part)
        else:
            continue
        del unread[key]
    if routine and not any(part.name.lower().startswith("multi") for part in sections["actions"]):
        words = f"It makes {routine} attacks." if as_text(routine).isdigit() else " ".join(said(routine))
        sections["actions"].insert(0, Passage("Multiattack", words or "It makes several attacks."))
    return sections


def _is_entry(item: object) -> bool:
    keys = {label(key) for key in as_table(item)}
    return "name" in keys and not keys.isdisjoint(TEXTS[:5])


def _entries(value: object, home: str, depth: int = 0) -> list[tuple[str, Passage]]:
    """From a list of tables, a table of names and texts, or one text in Markdown or HTML."""
    table, found = as_table(value), list[tuple[str, Passage]]()
    if table and {label(key) for key in table}.isdisjoint((*NAMES[:2], "tohit", "attackbonus", "damage")):
        for key, inner in table.items():
            if (
                isinstance(inner, list)
                and depth < _GROUP_DEPTH
                and (key in _LISTED or any(map(as_table, inner)))
            ):
                found += _entries(
                    inner,
                    home if key in _LISTED or home_of(key.lower()) == "traits" else home_of(key.lower()),
                    depth + 1,
                )
            elif (
                home == "legendary_actions"
                and not as_table(inner)
                and (as_text(inner).isdigit() or label(key) in (*TEXTS, "intro"))
            ):
                uses = as_text(inner)
                found.append(
                    (home, Passage("", f"Legendary Action Uses: {uses}." if uses.isdigit() else uses))
                )
            else:
                name = key.replace("_", " ").title() if key.islower() else key
                found.append((home, read_entry({"name": name} | (as_table(inner) or {"text": inner}))))
        return found
    for item in as_list(value):
        if isinstance(item, dict):
            own = {label(key): inner for key, inner in item.items()}
            if len(item) == 1 and own.keys().isdisjoint((*NAMES, *TEXTS)):
                found += _entries(item, home, depth + 1) if depth < _GROUP_DEPTH else []
                continue
            kinds = (kind for key in _KIND_KEYS if (kind := _KIND.fullmatch(label(as_text(own.get(key))))))
            kind = next(kinds, None)
            stays = not kind or home not in ("traits", "actions")
            found.append((home if stays or not kind else _HOMES[kind[1]], read_entry(item)))
        elif isinstance(item, str) and _ONLY_A_NAME.fullmatch(item):
            found.append((home, Passage(item.replace("_", " ").title() if item.islower() else item)))
        elif isinstance(item, str):
            sections, _ = read_sections(read_lines(item))
            found += [
                (key if key in _SECTIONS and key not in ("traits", "actions") else home, part)
                for key, parts in sections.items()
                for part in parts
            ]
    return [(own, part) for own, part in found if part.name or part.text]


def _spellcasting(key: str, value: object) -> list[Passage]:
    """From its prose, or from fields for the ability, the DC and each level's spells."""
    name = "Innate Spellcasting" if key.startswith("innate") else "Spellcasting"
    if not isinstance(value, dict):
        if any(map(_is_entry, as_list(value))):
            return [part for _, part in _entries(value, "traits")]
        return (
            [Passage(name, text)]
            if (text := as_text(value, "\n")) and (":" in text or key != "spells")
            else []
        )
    fields = {label(own): inner for own, inner in value.items()}

    def taken(*keys: str) -> str:
        return next((as_text(fields.pop(own)) for own in keys if own in fields), "")

    ability = taken("ability", "spellcastingability", "castingability", "stat")
    ability = next((own.title() for own in ABILITY_NAMES if own[:3] == ability[:3].lower()), "")
    dc = as_number(taken("dc", "savedc", "spellsavedc", "spelldc"))
    bonus = as_number(taken("attackbonus", "spellattackbonus", "spellattack", "tohit", "attack"))
    numbers = [f"spell save DC {dc}"] * bool(dc) + [f"{bonus or 0:+} to hit with spell attacks"] * bool(bonus)
    intro = f"Its spellcasting ability is {ability}" * bool(ability) + f" ({', '.join(numbers)})" * bool(
        numbers
    )
    lines = [taken(*TEXTS), f"{intro.strip()}." * bool(intro)]
    slots = {
        re.sub(r"\D", "", own): count
        for own, count in as_table(fields.pop("slots", fields.pop("spellslots", None))).items()
    }
    for group in ("spells", "spelllist", "prepared", "spellsknown", "preparedspells", "innate"):
        fields |= {label(own): inner for own, inner in as_table(fields.get(group)).items()}
    for own, inner in fields.items():
        spells = as_table(inner).get("spells", inner)
        if isinstance(spells, list) or (isinstance(spells, str) and _spell_label(own, 0) != own):
            count = as_number(as_table(inner).get("slots", slots.get(re.sub(r"\D", "", own))))
            lines.append(f"{_spell_label(own, count or 0)}: {as_text(spells)}")
    return [Passage(name, text)] if (text := "\n".join(filter(None, lines))) else []


def _spell_label(key: str, slots: int) -> str:
    figure = re.search(r"\d", key)
    if "cantrip" in key or (figure and figure[0] == "0"):
        return "Cantrips (at will)"
    if "will" in key:
        return "At will"
    if figure and "day" in key:
        return f"{figure[0]}/day each"
    return f"{SLOT_LEVELS[int(figure[0]) - 1]} level" + f" ({slots} slots)" * bool(slots) if figure else key


def _listed(value: object) -> str:
    """Names, from a text, a list, a table of lists, or a table that says true or false of each."""
    if isinstance(value, dict) and not _is_entry(value):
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
            # No creature has six scores this low, so they are its modifiers.
            modifiers = (
                len(scores) == len(ABILITY_NAMES)
                and max(scores.values()) < 8
                and min(scores.values()) < 1
                and any(scores.values())
            )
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
