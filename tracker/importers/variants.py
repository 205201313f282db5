"""A creature that a file gives as changes to another."""

import re
from typing import Any

from msgspec.structs import replace

from tracker.formats.creatures import Named, overlaid
from tracker.importers.found import Variant
from tracker.importers.statblock import Reading, read_stat_block
from tracker.importers.statblock.accounting import held_figures
from tracker.library.conversion import fifth_edition
from tracker.model.action import Action, Note, Use
from tracker.model.creature import Creature
from tracker.text import folded

_IF_GIVEN = (
    *("size", "type", "speed", "senses", "legendary_resistance", "slots"),
    *("casting", "spell_dc", "spell_attack"),
)
_KINDS = {
    "actions": "action",
    "bonus_actions": "bonus",
    "reactions": "reaction",
    "legendary_actions": "legendary",
    "lair_actions": "lair",
    "traits": "trait",
}
_DEFENCES = {"resistances": "resist", "immunities": "immune", "vulnerabilities": "vulnerable"}


def read_variant(variant: Variant, bases: list[Creature]) -> Reading:
    """Of several bases, the first has its way where they differ."""
    base = bases[0]
    for other in bases[1:]:
        base = replace(
            base, traits=overlaid(other.traits, base.traits), actions=overlaid(other.actions, base.actions)
        )
    base, block = _stripped(base, variant), variant.block
    own_hp = block.hp is not None or bool(block.hit_dice)
    whole = replace(
        block,
        ac=base.defence if block.ac is None else block.ac,
        hp=block.hp if own_hp else base.hp,
        scores=base.attributes | block.scores,
    )
    reading = read_stat_block(whole, inherited=base.actions)
    own = reading.creature
    changes: dict[str, Any] = {key: value for key in _IF_GIVEN if (value := getattr(own, key))}
    changes |= {
        key: tuple(dict.fromkeys(getattr(base, key) + getattr(own, key))) for key in _DEFENCES.values()
    }
    if block.challenge:
        changes |= {key: getattr(own, key) for key in ("challenge", "xp", "proficiency")}
    if block.initiative is not None:
        changes["initiative"] = block.initiative
    actions = overlaid(base.actions, own.actions)
    names = {action.name for action in actions}
    broken = [action.name for action in actions if _uses_others(action, names)]
    creature = replace(
        base,
        name=own.name,
        defence=own.defence,
        hp=own.hp,
        hit_dice=own.hit_dice if own_hp else base.hit_dice,
        attributes=own.attributes,
        saves=base.saves | own.saves,
        skills=base.skills | own.skills,
        elements=tuple(dict.fromkeys(base.elements + own.elements)),
        traits=overlaid(base.traits, own.traits),
        actions=tuple(
            replace(action, steps=(Note(action.text or f"As for the {base.name}."),), alternatives=())
            if action.name in broken
            else action
            for action in actions
        ),
        legendary_actions=own.legendary_actions
        if block.legendary_intro and own.legendary_actions
        else base.legendary_actions or own.legendary_actions,
        text=f"{own.text}\nOtherwise as the {base.name}.\n{base.text}".strip(),
        **changes,
    )
    doubts = (*(f"{name}: it uses an action that was replaced" for name in broken), *reading.doubts)
    return replace(reading, creature=creature, doubts=doubts)


def _uses_others(action: Action, names: set[str]) -> bool:
    ways = (action.steps, *(way.steps for way in action.alternatives))
    return any(isinstance(step, Use) and step.action not in names for steps in ways for step in steps)


def _stripped(base: Creature, variant: Variant) -> Creature:
    """The base without what the variant removes, or gives anew."""
    replaced, gone = variant.replaces, {_bare(name) for name in variant.without}
    kinds = {kind for section, kind in _KINDS.items() if section in replaced}

    def stays(part: Named, *, swept: bool, spell: bool) -> bool:
        if spell or "spellcasting" in part.name.lower():
            return "spellcasting" not in replaced and _bare(part.name) not in gone
        return not swept and _bare(part.name) not in gone

    changes: dict[str, Any] = {key: {} for key in ("saves", "skills") if key in replaced}
    changes |= {key: "" for key in ("speed", "senses") if key in replaced}
    changes |= {"legendary_actions": 0} if "legendary_actions" in replaced else {}
    changes |= {"legendary_resistance": 0} if "traits" in replaced or "legendary resistance" in gone else {}
    if "spellcasting" in replaced:
        changes |= {"slots": (), "casting": "", "spell_dc": None, "spell_attack": None}
    lost = {field for line, field in _DEFENCES.items() if line in replaced}
    conditions = fifth_edition().conditions
    changes |= dict.fromkeys(lost, ())
    changes["immune"] = tuple(
        word
        for word in base.immune
        if ("condition_immunities" if word in conditions else "immunities") not in replaced
    )
    return replace(
        base,
        actions=tuple(
            action
            for action in base.actions
            if stays(action, swept=action.kind in kinds, spell=action.level is not None)
        ),
        traits=tuple(trait for trait in base.traits if stays(trait, swept="traits" in replaced, spell=False)),
        elements=tuple(part for part in base.elements if lost.isdisjoint(held_figures(part))),
        **changes,
    )


def _bare(name: str) -> str:
    return folded(re.sub(r"\(.*", "", name))
