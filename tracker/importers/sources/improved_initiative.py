"""Improved Initiative's stat blocks, characters and saved encounters."""

import re

from tracker.importers.found import Character, Entry, Plan
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.header import SIZE_LINE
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
    passage,
    tables_in,
)
from tracker.rules.d20.stat_bonuses import score_modifier

_QUICK = Passage("Initiative Advantage", "It has advantage on initiative rolls.")
_EXPORTED = re.compile(
    r"(?:ImprovedInitiative\.)?(Creatures|PersistentCharacters|PlayerCharacters|SavedEncounters)\.."
)


def is_exported(key: str) -> bool:
    """Whether a key of a full export holds a record that we take. Settings and spells are passed over."""
    return bool(_EXPORTED.match(key))


def read_record(record: Table) -> StatBlock | Character | Plan:
    if "Combatants" in record:
        return Plan(
            as_text(record.get("Name")),
            [_entry(as_table(combatant)) for combatant in as_list(record["Combatants"])],
        )
    stats = as_table(record.get("StatBlock")) or record
    if stats is not record or stats.get("Player") == "player":
        return Character(
            _block(stats, player=True), as_number(stats.get("Challenge")), as_number(record.get("CurrentHP"))
        )
    return _block(stats, player=False)


def _entry(combatant: Table) -> Entry:
    stats = as_table(combatant.get("StatBlock"))
    player = stats.get("Player") == "player"
    name, hidden = as_text(combatant.get("Alias")), combatant.get("Hidden") is True
    tags = (as_text(as_table(tag).get("Text", tag)) for tag in as_list(combatant.get("Tags")))
    return Entry(
        _block(stats, player=player),
        name=name,
        hp=as_number(combatant.get("MaxHP")) or None,
        hidden=hidden,
        pc=player,
        current_hp=as_number(combatant.get("CurrentHP")),
        temp_hp=as_number(combatant.get("TemporaryHP")) or 0,
        tags=tuple(filter(None, tags)),
    )


def _block(stats: Table, *, player: bool) -> StatBlock:
    get = stats.get
    kind = as_text(get("Type"))
    sized = SIZE_LINE.match(kind)
    scores = bonuses(get("Abilities"))
    # Its initiative modifier is added to that of Dexterity.
    extra = as_number(get("InitiativeModifier"))
    quick = get("InitiativeAdvantage") is True or get("InitiativeSpecialRoll") == "advantage"
    hit_points = as_table(get("HP"))
    return StatBlock(
        name=as_text(get("Name")),
        size=sized[1] if sized else "",
        type=sized[2].strip() if sized else kind,
        ac=as_armour(as_table(get("AC")).get("Value", get("AC"))),
        armours=as_text([as_table(get("AC")).get(key) for key in ("Value", "Notes")], " "),
        hp=as_hit_points(hit_points.get("Value", get("HP"))),
        hit_dice=""
        if player
        else as_dice(hit_points.get("Notes")).replace("1d1+0", ""),  # the editor's blank
        speed=as_text(get("Speed")),
        scores=scores,
        saves=_modifiers(get("Saves")),
        skills=_modifiers(get("Skills")),
        initiative=score_modifier(scores.get("Dex", 10)) + extra if extra else None,
        resistances=as_text(get("DamageResistances")),
        immunities=as_text(get("DamageImmunities")),
        vulnerabilities=as_text(get("DamageVulnerabilities")),
        condition_immunities=as_text(get("ConditionImmunities")),
        senses=as_text(get("Senses")),
        challenge="" if player else as_text(get("Challenge")),  # a player's is its level
        traits=_passages(get("Traits")) + ((_QUICK,) if quick else ()),
        actions=_passages(get("Actions")),
        bonus_actions=_passages(get("BonusActions")),
        reactions=_passages(get("Reactions")),
        legendary_actions=_passages(get("LegendaryActions")) + _passages(get("MythicActions")),
    )


def _modifiers(value: object) -> dict[str, int]:
    return figures((entry.get("Name"), entry.get("Modifier")) for entry in tables_in(value))


def _passages(value: object) -> tuple[Passage, ...]:
    return tuple(
        passage(entry.get("Name"), entry.get("Content"), as_text(entry.get("Usage")).strip("()"))
        for entry in tables_in(value)
        if entry
    )
