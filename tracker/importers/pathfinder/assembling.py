"""A creature's actions and traits as they are gathered, and the parts of an ability as either."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.pathfinder import triggers
from tracker.importers.pathfinder.block import Ability, Block, pathfinder
from tracker.importers.pathfinder.cues import Cue
from tracker.importers.pathfinder.glossary import aura_words
from tracker.importers.pathfinder.immunities import heeding_traits, own_types, sparing, sparing_traits
from tracker.importers.pathfinder.notes import is_told, shown, told
from tracker.importers.pathfinder.phrases import (
    pattern,
    qualities_in,
)
from tracker.importers.pathfinder.pieces import Steps
from tracker.importers.pathfinder.readings import Part
from tracker.importers.pathfinder.rolls import Roll
from tracker.importers.pathfinder.subjects import as_printed
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.base import MAX_NAME
from tracker.model.creature import Creature, Trait
from tracker.rules.validation import check_action, check_elements
from tracker.text import folded, printable

_AREA = re.compile(r"\d+-foot(?:-radius)? (?:cone|line|burst|emanation)")
_MANY = pattern(
    r"\b(?:each|all|any|every) (?:[\w-]+ ){0,3}(?:creatures?|enem(?:y|ies))|\b(?:creatures|enemies|any non-)"
)
_MATERIAL = re.compile(r"\b(?:is|are|counts? as) (cold iron|silver|adamantine)\b")


class Assembler:
    """What is left to the GM is gathered in `left`, and what could not be built in `doubts`."""

    def __init__(self, block: Block) -> None:
        self.block, self.rules = block, pathfinder()
        self.actions: dict[str, a.Action] = {}  # by folded name
        self.traits: list[Trait] = []
        self.strikes: Mapping[str, a.Action] = {}  # by their names in lower case
        self.afflictions: dict[str, Steps] = {}
        self.saves: dict[str, Roll] = {}
        self.on_a_hit: dict[str, Steps] = {}  # of the Strikes that list an ability, by its folded name
        self.doubts, self.left = list(block.doubts), list[str]()

    def add(self, action: a.Action, suffix: str = "", beside: Iterable[el.Element] = ()) -> a.Action:
        """Under a name that is still free. Steps that the rules would refuse cost this action alone.

        `beside` are elements that the creature is still to be given.
        """
        name = printable(action.name)[: MAX_NAME - 10] or "Action"
        names = (f"{name} {end}".strip() for ends in (("", suffix), count(2)) for end in ends)
        action = replace(action, name=next(free for free in names if folded(free) not in self.actions))
        try:
            check_action(
                self.rules, replace(self._so_far(), elements=tuple(beside)), replace(action, pool="")
            )
        except Refused as error:
            self.doubts.append(f"{action.name} is left as text: {error}")
            action = replace(action, steps=(), alternatives=(), triggers=(), cooldown="", needs=())
        self.actions[folded(action.name)] = action
        return action

    @contextmanager
    def _keeping_its_name(self, name: str, *, is_needed: bool = True) -> Iterator[None]:
        """Meanwhile, the actions that are added under this name are numbered."""
        is_held = is_needed and folded(name) not in self.actions
        if is_held:
            self.actions[folded(name)] = a.Action(name)
        yield
        if is_held:
            del self.actions[folded(name)]

    def _so_far(self) -> Creature:
        return Creature("", 0, 1, actions=tuple(self.actions.values()))

    def _trait(self, name: str, text: str, elements: Iterable[el.Element]) -> None:
        elements = tuple(elements)
        try:
            check_elements(self.rules, elements, "trait", creature=self._so_far())
        except Refused as error:
            self.doubts.append(f"{name} is left as text: {error}")
            elements = ()
        self.traits.append(Trait(name, as_printed(text), elements))

    def _action(self, ability: Ability, part: Part, steps: Steps, kind: a.ActionKind = "trait") -> a.Action:
        area = _AREA.search(part.words or ability.text.partition("\n")[0])
        first = next((step for step in steps if not isinstance(step, a.Note | a.RemoveEffect)), None)
        materials = _MATERIAL.findall(part.words)
        notes = tuple(step for step in steps if isinstance(step, a.Note) and step not in part.steps())
        partial = sparing_traits(ability, steps)
        whole = (trait for trait in ability.traits if trait not in partial)
        attacks = [step for step in a.walk(steps) if isinstance(step, a.Attack)]
        splashes = any(not dealt.doubles for attack in attacks for dealt in attack.damage)
        gained = (*materials, *("area-effect",) * bool(area), *(a.SPLASH,) * splashes)
        return a.Action(
            ability.name,
            tuple(sparing(heeding_traits(step, ability), partial) for step in steps),
            kind,
            alternatives=tuple(a.Alternative(way, (*notes, *part.steps(way))) for way in part.ways),
            qualities=qualities_in((*whole, *gained)),
            area=(
                isinstance(first, a.Save | a.Heal | a.Damage) or (isinstance(first, a.Chance) and not attacks)
            )
            and getattr(first, "to", "target") == "target"
            and bool(area or _MANY.search(part.words)),
            range=area[0] if area else "",
        )

    def _second_action(self, ability: Ability, part: Part) -> a.Note:
        """For the GM to use when it is due. Returns the note that says so."""
        steps, sentence = part.steps(), shown(part.sentence).text
        is_said = any(isinstance(step, a.Note) and sentence[1:] in step.text for step in steps)
        added = self.add(self._action(ability, part, (*(shown(sentence),) * (not is_said), *steps)))
        self.left.append(f"{added.name}, when you use it: {sentence}")
        if part.is_loose:
            return shown(f"To roll {_dice_of(steps[-1])}: use {added.name}")
        return (told if any(map(is_told, steps)) else shown)(f"{sentence} For that: use {added.name}")

    def _members(self, ability: Ability, part: Part, cue: Cue, before: Steps = ()) -> list[el.Trigger]:
        """A member's trigger cannot reach the area's owner, or use its actions."""
        steps = self._inline((*before, *part.steps()))
        steps = tuple(sparing(step, own_types(ability, steps)) for step in steps)
        if part.ways or any(
            getattr(step, "to", "") == "self" or isinstance(step, a.Drain) for step in a.walk(steps)
        ):
            return []
        cue, steps = triggers.weighed(cue, steps)
        if not part.cue and len(steps) == 1 and isinstance(steps[0], a.Save) and steps[0].damage:
            # In its own turn, the trigger's own limit is enough.
            lasts = a.Duration(until="end", whose="target")
            spent = a.AddEffect(
                f"had {ability.name} this round", lasts, when=("not other turn",), says="once a round"
            )
            steps, cue = (*steps, spent), cue._replace(whom=(f"not other has {spent.name.lower()}",))
        used = (
            self.actions.get(folded(step.action)) for step in a.walk(part.steps()) if isinstance(step, a.Use)
        )
        qualities = (quality for action in used if action for quality in action.qualities)
        made = triggers.for_members(cue, steps, qualities_in((*ability.traits, *qualities, "area-effect")))
        words = aura_words(ability, steps)
        return [replace(trigger, says=words and words * (trigger is made[0])) for trigger in made]

    def _inline(self, steps: Steps) -> Steps:
        return tuple(
            inner
            for step in steps
            for inner in (
                self.afflictions.get(step.action, ())
                if isinstance(step, a.Use)
                else (a.with_branches(step, self._inline),)
            )
        )


def _dice_of(step: a.Step) -> str:
    if isinstance(step, a.Damage):
        return " and ".join(f"{part.dice} {part.type}".strip() for part in step.damage)
    return f"the DC {step.dc} check" if isinstance(step, a.Save | a.Check) else "the healing"


def is_for_the_map(action: a.Action) -> bool:
    """Whether its target is not the one who sets it off."""
    words = " ".join(step.text for step in action.steps if isinstance(step, a.Note))
    is_hollow = any(
        isinstance(step, a.Save) and not (step.damage or a.branches(step)) for step in action.steps
    )
    return is_hollow or bool(re.search(r"(?i)random creature|nearby creature|creature within reach", words))
