"""Where each ability goes in a creature: among its actions, or in a trait with triggers or an area."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace as replace_part
from itertools import count

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.pathfinder import triggers
from tracker.importers.pathfinder.abilities import Owner, is_aura, read_prose
from tracker.importers.pathfinder.afflictions import ONE_DOSE, read_affliction
from tracker.importers.pathfinder.block import Ability, Block, pathfinder
from tracker.importers.pathfinder.cues import Cue, Hearing, read_cue, with_any
from tracker.importers.pathfinder.endings import ENDING, read_ending
from tracker.importers.pathfinder.glossary import aura_words, stock_name, stock_steps, strike_named, with_air
from tracker.importers.pathfinder.immunities import heeding_traits, own_types, sparing, sparing_traits
from tracker.importers.pathfinder.limits import limited_action
from tracker.importers.pathfinder.notes import LEFT, as_left, is_story, is_told, remark, shown, told
from tracker.importers.pathfinder.outcomes import abilities_meant, with_marks
from tracker.importers.pathfinder.phrases import (
    CONDITIONS,
    SPAN,
    duration_of,
    pattern,
    qualities_in,
    sentences,
)
from tracker.importers.pathfinder.pieces import Steps, counts_as_an_attack
from tracker.importers.pathfinder.readings import Part, Reading
from tracker.importers.pathfinder.rewordings import reworded
from tracker.importers.pathfinder.rolls import CRITICAL_HIT, Roll
from tracker.importers.pathfinder.sequels import DESPITE
from tracker.importers.pathfinder.subjects import SELF, as_printed, marked
from tracker.importers.pathfinder.swings import NO_DAMAGE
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
_REACH = re.compile(r"\d{1,4} feet\b")
_LINGERS = pattern(rf"\b(?:(?:lasts|remains?|burns?|lingers|Speed of \d+ feet) |(?=until the))({ENDING})")
_ON_TERMS = re.compile(r"\b(?:When|Whenever|If|While|Each time|first time)\b")
_SMOKE_VISION = "Smoke Vision"  # the rule set's "in mist" asks for it
_MATERIAL = re.compile(r"\b(?:is|are|counts? as) (cold iron|silver|adamantine)\b")
_IS_OF_A_TRAIT = re.compile(r"(?m)^This is an? (\w+) effect\.$|\bThis is an? (?:inhaled|contact) (poison)")
_RESTATES = pattern(
    r"same effects as swallow whole \([^()]+\)(?:, except [\w ]+ suffocation, and [^,]* bring [^,]*)?\.$"
    r"|only (?:have )?one creature|freeing [\w ]+ to make strikes"
)
_AFTER_USING = re.compile(rf"After {SELF} uses (?:its|their) ([\w ]+), [^.]* for ({SPAN})\.")
_ALREADY = pattern(rf"already (?:been )?({CONDITIONS}) by ([^.,]*)")
_ANY_TIME: tuple[el.Moment, ...] = ("effect_begins", "turn_start")


class Placer:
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
        if action.area or _is_for_the_map(action):
            return triggers.reminders_for(cue, action.name, is_reaction=action.kind == "reaction")
        return triggers.triggers_for(cue, _uses_of(action), aimed=triggers.is_for_others(action.steps))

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
        is_aimed = not (action.area or _is_for_the_map(action)) and main.runs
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
            if lasts == a.Duration() and "during which" in story:  # it lingers while the action recharges
                recharged = (f"not has {ability.name.lower()} recharging",)
                held += (el.Trigger(("turn_start",), (a.RemoveEffect(),), when=recharged, says=""),)
            elif lasts == a.Duration():
                steps.append(told(f"clear {ability.name} when its area ends"))
            tags = ("lingering",) * ("emanation" not in ability.text)
            steps += [
                a.AddEffect(ability.name, lasts, held, "self", tags=tags),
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


def _is_worth_placing(part: Part) -> bool:
    """A rule that does not run is at least logged when it is due."""
    return part.runs or bool(part.cue and part.cue.sure and any(map(is_told, part.items)))


def _dice_of(step: a.Step) -> str:
    if isinstance(step, a.Damage):
        return " and ".join(f"{part.dice} {part.type}".strip() for part in step.damage)
    return f"the DC {step.dc} check" if isinstance(step, a.Save | a.Check) else "the healing"


def _is_for_the_map(action: a.Action) -> bool:
    """Whether its target is not the one who sets it off."""
    words = " ".join(step.text for step in action.steps if isinstance(step, a.Note))
    is_hollow = any(
        isinstance(step, a.Save) and not (step.damage or a.branches(step)) for step in action.steps
    )
    return is_hollow or bool(re.search(r"(?i)random creature|nearby creature|creature within reach", words))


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
