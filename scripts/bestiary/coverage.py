"""How much of a library runs by itself, and whether its figures are the source's.

These patterns are simple on purpose, and share nothing with the reader that they check.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tracker.dice.notation import added, parse
from tracker.importers.statblock import Passage, StatBlock
from tracker.library.step_rewriting import every_step
from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.element import Modifier

_TO_HIT = re.compile(r"([+-]\d+) to hit(?! with spell)|Attack Roll: ([+-]\d+)")
_DC = re.compile(r"DC (\d+) (\w{3})\w*(?: or \w+)? saving|(\w{3})\w* Saving Throw: DC (\d+)")
_DAMAGE = re.compile(r"\b(\d+) (?:\(([\dd +-]+)\) )?(\w+)(?: or \w+)? damage")
_TYPES = (
    "acid bludgeoning cold fire force lightning necrotic piercing poison psychic radiant slashing thunder"
)
_SOMEDAY = re.compile(
    r"every (?:10 minutes|24 hours)|for every|Long Rest, it is|or regurgitate|on a single turn"
)
_SHARED_WORDS = 7


@dataclass
class Tally:
    what: str
    target: float
    total: int = 0
    short: list[str] = field(default_factory=list)

    @property
    def share(self) -> float:
        return 1 - len(self.short) / self.total

    def report(self) -> str:
        head = (
            f"  {self.what}: {self.total - len(self.short)} of {self.total} run by themselves"
            f" ({self.share:.1%})"
        )
        return "\n".join([head, *(f"    {each}" for each in self.short)])


def all_steps(actions: Iterable[a.Action]) -> list[a.Step]:
    return [step for action in actions for step in every_step(action)]


def _modelled(actions: Iterable[a.Action]) -> set[str]:
    figures = set()
    for step in all_steps(actions):
        if isinstance(step, a.Attack):
            figures.add(f"{step.bonus:+} to hit")
        if isinstance(step, a.Save):
            figures.add(f"{step.save} DC {step.dc}")
        if isinstance(step, a.Attack | a.Save | a.Damage):
            figures |= {f"{part.dice} {part.type}" for part in step.damage}
        if isinstance(step, a.Attack) and step.damage and step.damage[-1].when:
            first, extra = step.damage[0], step.damage[-1]
            figures.add(f"{added(parse(first.dice), parse(extra.dice)).text} {first.type}")
        if isinstance(step, a.AddEffect):
            figures |= {
                f"{each.amount} {kind}"
                for each in step.elements
                if isinstance(each, Modifier)
                for kind in each.only
            }
    return figures


def _printed(text: str) -> set[str]:
    """The figures of a passage, but for those that come due outside the action, such as every 24 hours."""
    figures = set()
    for sentence in re.split(r"(?<=\.)\s(?=[A-Z])(?!\w+ Saving Throw)", text):
        if not _SOMEDAY.search(sentence):
            figures |= {f"{old or new} to hit" for old, new in _TO_HIT.findall(sentence)}
            figures |= {f"{(b or c).lower()} DC {dc or d}" for dc, b, c, d in _DC.findall(sentence)}
            figures |= {
                f"{dice.replace(' ', '') or flat} {kind.lower()}"
                for flat, dice, kind in _DAMAGE.findall(sentence)
                if kind.lower() in _TYPES.split()
            }
    return figures


def _actions_of(creature: Creature, kind: a.ActionKind, passage: Passage) -> list[a.Action]:
    name = passage.name.partition(" (")[0]
    return [
        each
        for each in creature.actions
        if each.kind == kind
        and (each.pool == name or each.name.partition(" (")[0] in (name, f"{kind.title()} {name}"))
    ]


def coverage(monsters: Iterable[tuple[StatBlock, Creature]]) -> tuple[Tally, Tally]:
    """An action counts only if every to-hit, DC and damage roll that it prints is among its steps."""
    rolled, multiattacks = Tally("actions with a to-hit or a DC", 0.98), Tally("multiattacks", 0.95)
    for block, creature in monsters:
        sections: dict[a.ActionKind, tuple[Passage, ...]] = {
            "action": block.actions,
            "bonus": block.bonus_actions,
            "reaction": block.reactions,
            "legendary": block.legendary_actions,
        }
        for kind, passage in ((kind, each) for kind, section in sections.items() for each in section):
            actions, name = _actions_of(creature, kind, passage), f"{block.name}, {passage.name}"
            if passage.name.startswith("Multiattack"):
                multiattacks.total += 1
                if not any(isinstance(step, a.Use) for action in actions for step in action.steps):
                    multiattacks.short.append(name)
            elif _TO_HIT.search(passage.text) or _DC.search(passage.text):
                rolled.total += 1
                if missing := _printed(passage.text) - _modelled(actions):
                    rolled.short.append(f"{name}: {', '.join(sorted(missing))}")
    return rolled, multiattacks


def copied(block: StatBlock, creature: Creature) -> Iterator[str]:
    """Any text of ours that has a run of words from the source."""

    def runs(text: str) -> set[tuple[str, ...]]:
        words = re.findall(r"[\w']+", text.lower())
        return {tuple(words[at : at + _SHARED_WORDS]) for at in range(len(words) - _SHARED_WORDS + 1)}

    passages = (
        *block.traits,
        *block.actions,
        *block.bonus_actions,
        *block.reactions,
        *block.legendary_actions,
    )
    source = runs(" ".join(each.text for each in passages))
    # A spell list has only names.
    ours = [each.text for each in creature.traits if not each.text.startswith("Also ")]
    actions = (each for each in creature.actions if each.name != "Spellcasting")
    ours += [step.text for step in all_steps(actions) if isinstance(step, a.Note)]
    return (f"{creature.name} repeats the source: {text}" for text in ours if runs(text) & source)
