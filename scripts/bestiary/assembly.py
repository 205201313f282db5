"""One monster from its stat block: what the reader makes of it, and then its entries."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from scripts.bestiary.asides import with_asides
from scripts.bestiary.classification import Classed
from scripts.bestiary.entries import Entries
from scripts.bestiary.limits import with_limits
from scripts.bestiary.patching import with_action_entry, with_proficiencies, with_trait_entry
from tracker.importers.statblock import Passage, StatBlock, read_stat_block
from tracker.importers.statblock.prose import one_line, sentences
from tracker.importers.statblock.titles import titled, with_options_apart
from tracker.library.step_rewriting import every_step
from tracker.model import action as a
from tracker.model.creature import Creature

_HEADER_LINES = ("Resistances", "Immunities", "Vulnerabilities")


class Monster(NamedTuple):
    block: StatBlock
    creature: Creature
    passages: list[Classed]


def action_passages(block: StatBlock) -> Iterator[tuple[a.Action, str]]:
    sections: dict[a.ActionKind, tuple[Passage, ...]] = {
        "action": block.actions,
        "bonus": block.bonus_actions,
        "reaction": block.reactions,
        "legendary": block.legendary_actions,
    }
    for kind, section in sections.items():
        yield from with_options_apart(section, kind)


def assembled(library: str, block: StatBlock, entries: Entries, others: Mapping[str, Creature]) -> Monster:
    """`others` are the monsters that it may summon."""

    def logged(passage: Passage) -> str:
        entry = entries.find(library, block.name, passage.name, passage.text)
        return entry.logged if entry else ""

    reading = read_stat_block(block, keep_text=False, remind=logged)
    read = creature = replace(reading.creature, source=library)
    left = dict(line.split(": ", 1) for line in reading.left)
    passages = []
    traits = [(titled(trait.name, "action").name, trait.text) for trait in block.traits]
    traits += [(trait.name, trait.name) for trait in read.traits if trait.name in _HEADER_LINES]
    for name, text in traits:
        entry = entries.find(library, block.name, name, text)
        is_figures = "Spellcasting" in name or name == "Legendary Resistance"
        clauses = [] if is_figures else sentences(one_line(text))
        if entry:
            creature = with_trait_entry(creature, name, entry, others)
        creature = with_asides(with_limits(creature, name, text), name, text, is_trait=True)
        modelled = (
            is_figures
            or name in read.actions_by_name
            or any(trait.elements for trait in read.traits if trait.name == name)
        )
        passages.append(Classed(f"{block.name}, {name}", text, clauses, entry, modelled))
    for title, text in action_passages(block):
        names = (f"{title.kind.title()} {title.name}", title.name)
        action = next((read.actions_by_name[name] for name in names if name in read.actions_by_name), None)
        name = action.name if action else title.name
        action = action or next((part for part in read.actions if part.pool == title.name), None)
        entry = entries.find(library, block.name, name, text)
        if action and entry:
            creature = with_action_entry(creature, action.name, entry, others)
        creature = with_asides(with_limits(creature, name, text), name, text, is_trait=False)
        unread = left.get(action.name, "") if action and action.name != "Spellcasting" else ""
        # A spell that does nothing in a fight has its own entry in the library.
        clauses = [clause for clause in sentences(unread) if not clause.startswith("Spells: ")]
        modelled = (
            not action
            or title.name == "Spellcasting"
            or any(not isinstance(step, a.Note) for step in every_step(action))
        )
        passages.append(Classed(f"{block.name}, {title.name}", text, clauses, entry, modelled))
    named = {title.name for title, _ in action_passages(block)}
    for spell in read.actions:
        listed = spell.level is not None and spell.name not in named
        if listed and (entry := entries.find(library, block.name, f"Spell {spell.name}", "")):
            creature = with_action_entry(creature, spell.name, entry, others)
    return Monster(block, with_proficiencies(creature), passages)
