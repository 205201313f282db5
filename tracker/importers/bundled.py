"""Telling the source of a bundled monster from a changed monster of the same name."""

import re
from difflib import get_close_matches

import msgspec

from tracker.importers.statblock.accounting import held_figures, leaves, printed_figures
from tracker.library.catalogue import bundled_catalogue, bundled_libraries
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.model.action import Action
from tracker.model.creature import Creature, Trait
from tracker.text import folded

_SAME = ("defence", "hp", "attributes", "challenge", "legendary_actions", "legendary_resistance", "slots")
_RUNS = re.compile(r"[+-]\d+ to hit|DC \d+|[\dd+-]+|limit|half")


def bundled_original(creature: Creature) -> Creature | None:
    """Ours, if it has the same figures, traits and actions. We keep none of the sentences to compare."""
    for library in bundled_libraries("bestiary"):
        if (card := bundled_catalogue(library).get(folded(creature.name))) and _same(
            creature, card.creature()
        ):
            return card.creature()
    return None


def _same(read: Creature, ours: Creature) -> bool:
    if any(getattr(read, field) != getattr(ours, field) for field in _SAME) or _top(read) != _top(ours):
        return False
    own, bundled = _parts(read), _parts(ours)
    for name in own.keys() - bundled.keys():  # editions of one book differ by a letter
        if not (close := get_close_matches(name, bundled.keys() - own.keys(), n=1, cutoff=0.8)):
            return False
        own[close[0]] = own.pop(name)
    if any(name not in read.text.lower() for name in bundled.keys() - own.keys()):
        return False  # unless it is printed, and was only run together with the passage before it
    for name, parts in own.items():
        # Ours may run more of a passage than the reader does, but nothing else.
        figures = {
            *held_figures(bundled[name]),
            *printed_figures(msgspec.json.encode(bundled[name]).decode()),
        }
        words = fifth_edition().damage_types, fifth_edition().conditions
        runs = {
            figure
            for figure in held_figures(parts)
            if _RUNS.fullmatch(figure) or any(figure in known for known in words)
        }
        printed = {figure for part in parts for figure in printed_figures(part.text) if "hit" not in figure}
        rolled = {figure for figure in held_figures(bundled[name]) if re.fullmatch(r"DC \d+|\d+d.*", figure)}
        spell = any(isinstance(part, Action) and part.level is not None for part in parts)
        # Our reminder of what does not run may leave a figure out. Without one, there is nothing more.
        reminds = any(key == "text" and words for key, words in leaves(bundled[name]))
        if not spell and (runs - figures or (printed - figures and (rolled - printed - runs or not reminds))):
            return False
        if _limits(parts) != _limits(bundled[name]):
            return False
    return True


def _top(creature: Creature) -> tuple[object, ...]:
    """Tools differ in whether they list a save that only repeats the modifier."""
    saves = [creature.saves.get(key, creature.attributes.get(key, 10) // 2 - 5) for key in ABILITIES]
    defences = (set(creature.resist), set(creature.immune), set(creature.vulnerable))
    speeds = sorted(set(re.findall(r"[1-9]\d*", creature.speed)))
    return saves, defences, held_figures(creature.elements), creature.skills, speeds


def _limits(parts: list[Action | Trait]) -> set[tuple[int | None, int | None]]:
    return {(part.recharge, part.uses) for part in parts if isinstance(part, Action)}


def _parts(creature: Creature) -> dict[str, list[Action | Trait]]:
    """By name, without what only lists spells: we keep such a list only for spells that do not run."""
    parts: dict[str, list[Action | Trait]] = {}
    every: tuple[Action | Trait, ...] = (*creature.traits, *creature.actions)
    for part in every:
        if "spellcasting" not in part.name.lower():
            parts.setdefault(folded(part.name.partition(" (")[0]).removeprefix("legendary "), []).append(part)
    return parts
