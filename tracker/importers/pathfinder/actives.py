"""An action or a reaction, with the offers that prompt it and whatever it leaves behind."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder import triggers
from tracker.importers.pathfinder.assembling import Assembler, is_for_the_map
from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.cues import Cue, Hearing, read_cue, with_any
from tracker.importers.pathfinder.endings import ENDING, read_ending
from tracker.importers.pathfinder.glossary import stock_name, strike_named
from tracker.importers.pathfinder.limits import limited_action
from tracker.importers.pathfinder.notes import as_left, is_told, shown, told
from tracker.importers.pathfinder.phrases import (
    pattern,
)
from tracker.importers.pathfinder.pieces import Steps, counts_as_an_attack
from tracker.importers.pathfinder.readings import Reading
from tracker.importers.pathfinder.subjects import as_printed
from tracker.model import action as a
from tracker.model import element as el
from tracker.text import folded

_LINGERS = pattern(rf"\b(?:(?:lasts|remains?|burns?|lingers|Speed of \d+ feet) |(?=until the))({ENDING})")


class ActivePlacer(Assembler):
    def _active(self, ability: Ability, reading: Reading, listed: list[str]) -> None:
        name, main, headings = ability.name, reading.main, reading.headings
        with self._keeping_its_name(name):
            after, elements = self._later_parts(ability, reading)
        asks = tuple(
            shown(f"{key}: {headings[key]}") for key in ("Trigger", "Requirement") if key in headings
        )
        rolled = [step for step in a.walk(main.steps()) if isinstance(step, a.Attack | a.Use | a.Check)]
        if "attack" in ability.traits and not (rolled or stock_name(ability)):
            after += (counts_as_an_attack(),)
        for option, read in reading.options:
            steps = (*asks, *(step for step in main.steps() if is_told(step)), *read.main.steps())
            steps += tuple(
                self._second_action(option._replace(name=f"{option.name} 2"), part) for part in read.later
            )
            action = limited_action(self._action(option, read.main, steps, "action"), option, reading)
            added = self.add(replace(action, pool=name if action.uses else ""), beside=reading.elements)
            after += (shown(f"One of them: use {added.name}"),)
        steps = (*asks, *main.steps(), *after) if reading.runs or reading.options else ()
        action = self._action(ability, main, steps, "reaction" if ability.kind == "reaction" else "action")
        text = as_left(as_printed(ability.text), not steps and any(map(is_told, main.steps())))
        action = replace(limited_action(action, ability, reading), text=text)
        if reading.options:
            action = replace(action, uses=None, cooldown="", actions=0 if action.kind == "action" else 1)
        if strike := reading.strike:
            qualities = tuple(dict.fromkeys((*action.qualities, *strike.qualities)))
            action = replace(action, qualities=qualities, tags=(*action.tags, *strike.tags))
        cue = read_cue(headings.get("Trigger", ""), self.strikes, listed)
        is_aimed = not (action.area or is_for_the_map(action)) and main.runs
        if is_aimed and cue.hearings:
            action = _offered(action, cue)
        action = self.add(action, beside=reading.elements)
        if not is_aimed:
            elements += triggers.reminders_for(cue, action.name, is_reaction=action.kind == "reaction")
        if (
            offers := self._after_a_hit(ability, action, headings.get("Requirement", ""), listed)
        ) or cue.hearings:
            self.on_a_hit[folded(name)] = ()
        if elements := [*elements, *offers, *reading.elements]:
            self._trait(action.name, "Offered after a hit." if offers else "", elements)

    def _later_parts(self, ability: Ability, reading: Reading) -> tuple[Steps, list[el.Element]]:
        """The steps that they add to the action, and the elements that they add to the creature."""
        steps: list[a.Step] = []
        elements: list[el.Element] = []
        inside = list(reading.inside)
        story = " ".join(step.text for step in reading.main.steps() if isinstance(step, a.Note))
        lingers = _LINGERS.search(re.sub(r"(?:dissipates|disperses) after", "lasts for", story))
        lasts = read_ending(lingers[1], ability.name, own=True).duration if lingers else a.Duration()
        for part in filter(lambda part: part.runs, reading.later):
            cue = part.cue or Cue()
            is_a_recharge = all(isinstance(step, a.RemoveEffect) for step in part.steps())
            if cue.inside and (made := self._members(ability, part, cue)):
                inside += made
            elif cue.hearings and is_a_recharge:
                waits = cue._replace(whom=(f"has {ability.name.lower()} recharging",))
                elements += triggers.triggers_for(waits, part.steps(), aimed=False)
            elif cue.next_turn:
                is_own = not triggers.is_for_others(part.steps())
                due = part.steps() if is_own else (self._second_action(ability, part),)
                wait = a.Duration(until="start"), (el.Trigger(("effect_ends",), due),)
                steps.append(a.AddEffect(f"after {ability.name}", *wait, "self"))
            else:
                pointer = self._second_action(ability, part)
                steps.append(
                    told(pointer.text) if (cue.hearings or cue.inside) and not is_told(pointer) else pointer
                )
        if inside:
            held = (el.Area(tuple(inside)), *reading.around)
            during = f"{ability.name} recharging" * (lasts == a.Duration() and "during which" in story)
            if lasts == a.Duration() and not during:
                steps.append(told(f"clear {ability.name} when its area ends"))
            tags = ("lingering",) * ("emanation" not in ability.text)
            steps += [
                a.AddEffect(ability.name, lasts, held, "self", during=during, tags=tags),
                *triggers.enclosing([one for one in inside if isinstance(one, el.Trigger)]),
            ]
        return tuple(steps), elements

    def _after_a_hit(
        self, ability: Ability, action: a.Action, requirement: str, listed: list[str]
    ) -> list[el.Trigger]:
        """An action that can only follow a hit is offered then."""
        if stock_name(ability) == "rend":
            when = ("success", "repeats > 1", *with_any([strike_named(ability, self.strikes)]))
            hearings: tuple[Hearing, ...] = (Hearing("attacks", when),)
        else:
            hearings = read_cue(requirement, self.strikes, listed).hearings
            hearings = tuple(hearing for hearing in hearings if hearing.on in ("attacks", "deals_damage"))
        if listed and not hearings and not action.triggers:
            hearings = (Hearing("attacks", ("success", *with_any(listed))),)
        has_a_table = any(isinstance(step, a.Chance) for step in action.steps)
        if not action.steps or action.area or action.kind != "action" or has_a_table:
            return []
        price = (shown("this takes an action"), a.Count("actions", str(-action.actions), when=("turn",)))
        steps = (*price * bool(action.actions), a.Use(action.name))
        return list(triggers.triggers_for(Cue(hearings), steps, aimed=True, offer=True))


def _offered(action: a.Action, cue: Cue) -> a.Action:
    """What changes an attack's result must come before it, and cannot be used apart from one."""
    steps = action.steps
    # The dead cannot react.
    cue = cue._replace(
        hearings=tuple(Hearing("drops") if one == Hearing("dies") else one for one in cue.hearings)
    )
    if any(isinstance(step, a.Boost) for step in a.walk(steps)):
        cue = cue._replace(hearings=tuple(hearing._replace(on="before_attacked") for hearing in cue.hearings))
        action = replace(action, steps=())
    made = triggers.triggers_for(cue, steps, aimed=triggers.is_for_others(steps), offer=True)
    return replace(
        action,
        triggers=tuple(replace(one, says="offered when it is due" if action.steps else None) for one in made),
    )
