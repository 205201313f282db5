"""A passive ability as a trait: a rider, a retort, an aura or a death burst."""

import re
from collections.abc import Iterable
from dataclasses import replace as replace_part

from msgspec.structs import replace

from tracker.importers.pathfinder import triggers
from tracker.importers.pathfinder.abilities import is_aura
from tracker.importers.pathfinder.afflictions import ONE_DOSE
from tracker.importers.pathfinder.assembling import Assembler, is_for_the_map
from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.cues import Cue, Hearing, with_any
from tracker.importers.pathfinder.glossary import stock_name
from tracker.importers.pathfinder.notes import is_story, is_told, shown, told
from tracker.importers.pathfinder.phrases import (
    SPAN,
    duration_of,
)
from tracker.importers.pathfinder.pieces import Steps
from tracker.importers.pathfinder.readings import Part, Reading
from tracker.importers.pathfinder.rolls import CRITICAL_HIT
from tracker.importers.pathfinder.subjects import SELF, as_printed
from tracker.model import action as a
from tracker.model import element as el
from tracker.text import folded

_REACH = re.compile(r"\d{1,4} feet\b")
_ON_TERMS = re.compile(r"\b(?:When|Whenever|If|While|Each time|first time)\b")
_AFTER_USING = re.compile(rf"After {SELF} uses (?:its|their) ([\w ]+), [^.]* for ({SPAN})\.")
_ANY_TIME: tuple[el.Moment, ...] = ("effect_begins", "turn_start")


class PassivePlacer(Assembler):
    def _passive(self, ability: Ability, reading: Reading, listed: list[str]) -> None:
        name, main = ability.name, reading.main
        reach = _REACH.match(ability.text)
        main.items = [item for item in main.items if item != shown(reach[0] if reach else "")]
        parts = [part for part in (main, *reading.later) if not part.is_loose and _is_worth_placing(part)]
        # What only the GM can set off is named by the first part, so that it is not forgotten.
        by_hand = [part for part in parts[1:] if part.cue and not (part.cue.hearings or part.cue.inside)]
        parts = [part for part in parts if part not in by_hand]
        loose = [*by_hand, *(part for part in reading.later if part.is_loose)]
        asides = tuple(
            step for part in (main, *reading.later) if part not in (*parts, *loose) for step in part.steps()
        )
        elements, inside, is_heard = list(reading.elements), list(reading.inside), bool(reading.elements)
        if loose and not parts:
            loose[0].items[:0] = asides
        elif inside and not parts and any(map(is_told, asides)):
            inside.append(el.Trigger(("effect_begins",), asides))
        with self._keeping_its_name(name, is_needed=bool(parts)):
            pointers = [self._second_action(ability, part) for part in loose]
        if len(loose) == 1 and not (parts or listed) and re.search(r"\bdeals an extra\b", ability.text):
            said = ability.text.partition(" deals an extra")[0].lower().split()
            if named := [strike for strike in self.strikes if strike.split()[0] in said]:
                hits = Cue((Hearing("attacks", ("success", *with_any(named))),))
                elements += triggers.triggers_for(hits, (a.Use(name),), aimed=True)
        for part in parts[:1]:
            part.items += pointers
        for part in parts:
            cue = part.cue or (
                self._aura_cue(ability, part)
                if is_aura(ability)
                else Cue(sure=not _ON_TERMS.search(part.words))
            )
            more, asides = asides, ()
            if cue.inside and is_aura(ability) and (made := self._members(ability, part, cue, more)):
                inside += made
                continue
            cue, steps = triggers.weighed(cue, (*more, *part.steps()))
            if part.cue and not (cue.hearings or (listed and part is parts[0])):
                self._second_action(ability, replace_part(part, items=list(steps)))
                continue
            is_of_the_dead = Hearing("dies", (), "anyone") in cue.hearings and triggers.is_for_others(steps)
            action = self._action(ability, part, steps)
            action = self.add(replace(action, text=as_printed(ability.text), raises=is_of_the_dead))
            if ONE_DOSE.search(ability.text):
                self.actions[folded(action.name)] = replace(action, uses=1, per="rest")
                self.add(a.Action(f"Refill {name}", (a.Count(action.name, "1"),), qualities=("manipulate",)))
            if listed and not cue.hearings:
                if cue.sure:
                    self.on_a_hit[folded(name)] = _uses_of(action)
                    continue
                result = "not fumble" if "isn't a critical failure" in part.sentence else "success"
                cue = Cue((Hearing("attacks", (result, *with_any(listed))),))
            is_heard |= bool(cue.hearings)
            elements += self._heard(cue, action)
            if cue.inside:
                inside.append(
                    el.Trigger(
                        cue.inside, (told(f"it may apply. If it does, its owner must use {action.name}"),)
                    )
                )
        if folded(name) not in self.on_a_hit:
            is_idle = is_heard or is_story(ability.text, name)
            self.on_a_hit[folded(name)] = () if is_idle else (told(f"{name}: {ability.text}"), *pointers)
        if is_aura(ability) and not inside and folded(name) in self.actions and not is_heard:
            due = shown(f"may apply in this turn. If it does: use {name} on it, by its owner")
            inside.append(el.Trigger(("turn_start",), (due,)))
        elements += _surrounding(ability, (el.Area(tuple(inside)), *reading.around)) if inside else ()
        if elements or not main.runs:
            self._trait(name, ability.text, elements)

    @staticmethod
    def _aura_cue(ability: Ability, part: Part) -> Cue:
        """One that says nothing of when it works does so on entering it, and as a turn starts there."""
        if stock_name(ability) == "frightful presence":
            return Cue(inside=("effect_begins",), sure="until" not in ability.text)
        if re.search(r"\beach round\b", ability.text):
            return Cue(inside=("turn_start",), sure=True)
        return Cue(
            inside=_ANY_TIME,
            sure=bool(stock_name(ability)) or not any(isinstance(step, a.Note) for step in part.items[:1]),
        )

    def _heard(self, cue: Cue, action: a.Action) -> Iterable[el.Element]:
        if not action.steps:
            return ()
        if action.area and [hearing.on for hearing in cue.hearings] == ["dies"]:
            return triggers.burst(action.name, cue)
        if action.raises:
            due = shown(f"may apply. If it does: use {action.name} on the one who died")
            return triggers.triggers_for(cue._replace(sure=True), (due,), aimed=False)
        if action.area or is_for_the_map(action):
            return triggers.reminders_for(cue, action.name, is_reaction=action.kind == "reaction")
        return triggers.triggers_for(cue, _uses_of(action), aimed=triggers.is_for_others(action.steps))


def _uses_of(action: a.Action) -> Steps:
    if all(way.name != CRITICAL_HIT for way in action.alternatives):
        return (a.Use(action.name),)
    return (
        a.Use(action.name, when=("not critical",)),
        a.Use(action.name, alternative=CRITICAL_HIT, when=("critical",), says=""),
    )


def _surrounding(ability: Ability, elements: tuple[el.Element, ...]) -> tuple[el.Element, ...]:
    """An aura that another action leaves behind is there only for that time."""
    if not (found := _AFTER_USING.search(ability.text)):
        return elements
    there = a.AddEffect(ability.name, duration_of(found[2]), elements, "self")
    asks = shown(f"For those in it: enter WHO {ability.name}")
    return (el.Trigger(("acts",), (there, asks), when=(f"action {found[1].lower()}",)),)


def _is_worth_placing(part: Part) -> bool:
    """A rule that does not run is at least logged when it is due."""
    return part.runs or bool(part.cue and part.cue.sure and any(map(is_told, part.items)))
