"""Where each ability goes in a creature: among its actions, or in a trait with triggers or an area."""

import re
from collections.abc import Mapping

from tracker.importers.pathfinder import triggers
from tracker.importers.pathfinder.abilities import Owner, read_prose
from tracker.importers.pathfinder.actives import ActivePlacer
from tracker.importers.pathfinder.afflictions import read_affliction
from tracker.importers.pathfinder.block import Ability, Block
from tracker.importers.pathfinder.glossary import stock_name, stock_steps, strike_named, with_air
from tracker.importers.pathfinder.notes import LEFT, is_told, remark, shown
from tracker.importers.pathfinder.outcomes import abilities_meant, with_marks
from tracker.importers.pathfinder.passives import PassivePlacer
from tracker.importers.pathfinder.phrases import (
    CONDITIONS,
    pattern,
    sentences,
)
from tracker.importers.pathfinder.pieces import Steps
from tracker.importers.pathfinder.readings import Part, Reading
from tracker.importers.pathfinder.rewordings import reworded
from tracker.importers.pathfinder.sequels import DESPITE
from tracker.importers.pathfinder.subjects import as_printed, marked
from tracker.importers.pathfinder.swings import NO_DAMAGE
from tracker.model import action as a
from tracker.model.creature import Trait
from tracker.text import folded

_SMOKE_VISION = "Smoke Vision"  # the rule set's "in mist" asks for it
_IS_OF_A_TRAIT = re.compile(r"(?m)^This is an? (\w+) effect\.$|\bThis is an? (?:inhaled|contact) (poison)")
_RESTATES = pattern(
    r"same effects as swallow whole \([^()]+\)(?:, except [\w ]+ suffocation, and [^,]* bring [^,]*)?\.$"
    r"|only (?:have )?one creature|freeing [\w ]+ to make strikes"
)
_ALREADY = pattern(rf"already (?:been )?({CONDITIONS}) by ([^.,]*)")


class Placer(PassivePlacer, ActivePlacer):
    def place(self, ability: Ability) -> None:
        block = self.block
        listed = [
            strike.name.lower()
            for strike in block.strikes
            if folded(ability.name) in map(folded, strike.effects)
        ]
        ability = ability._replace(text=marked(ability.text, block.name, block.traits))
        stated = (effect or poison for effect, poison in _IS_OF_A_TRAIT.findall(ability.text))
        waived = {trait for trait, *_ in DESPITE.findall(ability.text)}
        ability = ability._replace(
            traits=tuple(one for one in (*ability.traits, *stated) if one not in waived)
        )
        if ability.kind == "passive" and NO_DAMAGE.match(ability.text) and not listed:
            ability = ability._replace(kind="action", actions=1)
        plain = ability._replace(text=reworded(ability.text, block, self.strikes))
        if steps := read_affliction(plain):
            self.afflictions[ability.name] = steps
        if steps := steps or stock_steps(plain, self.strikes) or _as_swallowing(ability, self.strikes):
            reading = Reading(Part(items=list(steps)))
            if stock_name(ability) in ("trample", "rend"):  # their damage is a Strike's, with its traits
                reading.strike = self.strikes.get(strike_named(ability, self.strikes))
        else:
            names = tuple(other.name for other in block.abilities)
            reading = read_prose(
                plain, Owner(self.strikes, tuple(self.afflictions), self.saves, listed, names)
            )
            for roll in [roll for part in (reading.main, *reading.later) for roll in part.rolls][:1]:
                asked = _asked_about(ability, block)
                roll.results = [with_marks(steps, asked, ability.name) for steps in roll.results]
                self.saves[ability.name.lower()] = roll
        self.doubts += [f"{ability.name}: {doubt}" for doubt in reading.doubts]
        if ability.kind == "passive":
            self._passive(ability, reading, listed)
        else:
            self._active(ability, reading, listed)
        self._extra_damage(ability, reading)
        if reading.smoke_vision and all(trait.name != _SMOKE_VISION for trait in self.traits):
            self._trait(_SMOKE_VISION, reading.smoke_vision, ())
        parts = (reading.main, *reading.later, *(option.main for *_, option in reading.options))
        notes = (step for part in parts for step in a.walk(part.steps()) if isinstance(step, a.Note))
        if reading.runs or ability.kind != "passive" or re.search("DC|damage|bonus|penalty", ability.text):
            left = (note for note in notes if is_told(note) and not triggers.is_only_a_limit(note))
            self.left += [f"{ability.name}: {note.text.removeprefix(LEFT)}" for note in left]

    def _extra_damage(self, ability: Ability, reading: Reading) -> None:
        """It is the GM's to name for a roll."""
        for sentence, bonuses in reading.extra_damage[:1]:
            bare = [trait for trait in self.traits if trait.name == ability.name and not trait.elements]
            is_all = bool(bare) and not reading.runs
            name = ability.name if is_all else f"{ability.name} damage"
            self.traits = [trait for trait in self.traits if not (is_all and trait in bare)]
            self.traits.append(
                Trait(name, as_printed(ability.text if is_all else sentence), bonuses, optional=True)
            )
            self.left.append(f"{name}, when you name it: {as_printed(sentence)}")


def _asked_about(ability: Ability, block: Block) -> set[str]:
    """The conditions of which another ability asks whether they came from this one."""
    names = [other.name for other in block.abilities]
    others = (other.text for other in block.abilities if other.name != ability.name)
    asked = (found for text in others for found in _ALREADY.findall(text))
    return {condition.lower() for condition, by in asked if ability.name in abilities_meant(by, names)}


def _as_swallowing(ability: Ability, strikes: Mapping[str, a.Action]) -> Steps | None:
    found = re.search(r"This has the same effects as Swallow Whole \(([^()]+)\)", ability.text)
    steps = found and stock_steps(ability._replace(stock="swallow whole", text=found[1]), strikes)
    if not (found and steps):
        return None
    said = sentences(ability.text.rpartition("Effect ")[2])
    asks = re.findall(r"(?m)^Requirements? (.+)", ability.text)
    if re.search(r"\b(?:not at risk of suffocation|can breathe)", ability.text):
        steps = tuple(map(with_air, steps))
    return (
        *(shown(f"Requirement: {text}") for text in asks),
        *(shown(text) if _RESTATES.search(text) else remark(text, ability.name) for text in said),
        *steps,
    )
