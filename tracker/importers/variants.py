"""A creature that a file gives as changes to another."""

import re
from typing import Any

from msgspec.structs import replace

from tracker.formats.creatures import Named, overlaid
from tracker.importers.found import Variant
from tracker.importers.statblock import Reading, read_stat_block
from tracker.model.action import Note, Use
from tracker.model.creature import Creature
from tracker.text import folded

_IF_GIVEN = (
    *("size", "type", "speed", "senses", "resist", "vulnerable", "legendary_resistance", "slots"),
    *("casting", "spell_dc", "spell_attack"),
)


def read_variant(variant: Variant, base: Creature) -> Reading:
    block = variant.block
    own_hp = block.hp is not None or bool(block.hit_dice)
    whole = replace(
        block, ac=base.defence if block.ac is None else block.ac, hp=block.hp if own_hp else base.hp
    )
    reading = read_stat_block(whole)
    own = reading.creature
    changes: dict[str, Any] = {key: value for key in _IF_GIVEN if (value := getattr(own, key))}
    if block.challenge:
        changes |= {key: getattr(own, key) for key in ("challenge", "xp", "proficiency")}
    if block.initiative is not None:
        changes["initiative"] = block.initiative
    gone = {_bare(name) for name in variant.without}
    actions = overlaid(_without(base.actions, gone), own.actions)
    left = [*variant.left, *reading.left]
    names = {each.name for each in actions}
    for index, action in enumerate(actions):
        ways = (action.steps, *(each.steps for each in action.alternatives))
        if any(isinstance(step, Use) and step.action not in names for steps in ways for step in steps):
            note = Note(action.text or f"As for the {base.name}.")
            actions = (
                *actions[:index],
                replace(action, steps=(note,), alternatives=()),
                *actions[index + 1 :],
            )
            left.append(f"{action.name}: it uses an action that was replaced")
    creature = replace(
        base,
        name=own.name,
        defence=own.defence,
        hp=own.hp,
        hit_dice=own.hit_dice if own_hp else base.hit_dice,
        attributes=base.attributes | own.attributes,
        saves=base.saves | own.saves,
        skills=base.skills | own.skills,
        immune=tuple(dict.fromkeys(base.immune + own.immune)),
        modifiers=tuple(dict.fromkeys(base.modifiers + own.modifiers)),
        traits=overlaid(_without(base.traits, gone), own.traits),
        actions=actions,
        legendary_actions=base.legendary_actions or own.legendary_actions,
        text=f"{own.text}\nOtherwise as the {base.name}.\n{base.text}".strip(),
        **changes,
    )
    return Reading(creature, tuple(left))


def _bare(name: str) -> str:
    return folded(re.sub(r"\(.*", "", name))


def _without(items: tuple[Named, ...], gone: set[str]) -> tuple[Named, ...]:
    return tuple(each for each in items if _bare(each.name) not in gone)
