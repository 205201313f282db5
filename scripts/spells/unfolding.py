"""From a recipe and a printed heading to the spell's action."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from scripts.spells.phrases import (
    GROWING,
    as_a_figure,
    as_aside,
    at_its_own_level,
    read_elements,
    read_when,
    with_growth,
)
from scripts.spells.recipes import Deed, Recipe, Summoning, Trigger, Way, Zone
from scripts.spells.sources import Printed
from tracker.files.fields import Fields
from tracker.formats.action_steps import read_steps
from tracker.formats.rule_sets import load_rules
from tracker.importers.statblock.phrases import ROUNDS
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.library.lookup import find_creature
from tracker.library.spellbook import Spell
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.creature import Creature
from tracker.rules.actions.dispelling import AFAR
from tracker.rules.joining import LEAVES

_LASTS = {
    "start": a.Duration(until="start"),
    "end": a.Duration(until="end"),
    "its start": a.Duration(until="start", whose="target"),
    "its end": a.Duration(until="end", whose="target"),
    "turn": a.Duration(),
    "caster's turn": a.Duration(),
    "day": a.Duration(14_400),
    "cleared": a.Duration(),
}
_TURN_ENDS = {
    "turn": (el.Trigger(("turn_end", "rests"), (a.RemoveEffect(),), says="for this turn"),),
    "caster's turn": (
        el.Trigger(("turn_end", "rests"), (a.RemoveEffect(),), whose="source", says="for this turn"),
    ),
}
_SHARED_OUT = a.Note(
    "This is part of the same casting, and counts toward its limit.", when=("tag again",), says=""
)
_CAN_ACT = "not cannot actions"
_WITH_ITS_ACTION = (
    a.Note(
        "The casting takes its bonus action, and the attack its action.",
        when=("not tag again", _CAN_ACT),
        says="",
    ),
    a.Note(
        "It is cast, but there is no action to attack with.",
        when=("not tag again", "cannot actions"),
        says="",
    ),
)
_RECAST = re.compile(r"(if|until)[^.]* cast (it|this spell) again")
_VANISHES = re.compile(
    r"(disappears|lasts until)[^.]* 0 hit points|0 hit points, (it disappears|the spell ends)"
)
_NO_BODY = el.Trigger(("dies",), (a.Fate("dead", "self", remains="No body"),), says="")
_AGAIN = {
    "action": "again as an action",
    "bonus": "again as a bonus action",
    "inside": "again on those in its reach",
    "split": "again in this turn, to share it out in another way",
}
_AGAIN_KINDS: dict[str, a.ActionKind] = {
    "action": "action",
    "bonus": "bonus",
    "inside": "trait",
    "split": "trait",
}


def spell_of(printed: Printed, recipe: Recipe | None, library: str) -> Spell:
    recipe = recipe or Recipe()
    action = _Unfolder(printed, library, with_growth(recipe, at_its_own_level)).action()
    if GROWING.search(msgspec.json.encode(recipe).decode()):
        grown = _Unfolder(printed, library, with_growth(recipe, as_a_figure)).action()
        gain = action.upcast or a.Upcast()
        if (grown.steps, grown.alternatives) != (action.steps, action.alternatives):
            gain = replace(gain, steps=grown.steps, alternatives=grown.alternatives, text=grown.text)
        # A trigger learns its slot only as it fires, so it keeps its figures.
        action = replace(action, upcast=gain, triggers=grown.triggers)
    return Spell(action, printed.school, recipe.grows, library)


class _Unfolder:
    def __init__(self, printed: Printed, library: str, recipe: Recipe) -> None:
        self.printed, self.library, self.recipe = printed, library, recipe
        self.steadfast = recipe.steadfast or printed.duration == "Instantaneous"

    def action(self) -> a.Action:
        recipe, written = self.recipe, msgspec.json.encode(self.recipe)
        typed = {
            name: msgspec.json.decode(written.replace(b"TYPE", name.encode()), type=Recipe)
            for name in recipe.types
        }
        usual = typed[recipe.types[0]] if typed else recipe
        ways = dict(usual.ways)
        if any("TYPE" in name for name in recipe.ways):  # the types are those of its ways, and not its own
            ways, typed = {name: way for other in typed.values() for name, way in other.ways.items()}, {}
        typed |= {recipe.usual: usual} if recipe.usual else {}
        idle = {"idle": Way()} if recipe.again not in (None, "split") else {}  # cast with nobody in reach yet
        others: dict[str, Way] = {**typed, **ways, **idle, **ways}
        if recipe.later == "enter" and usual.zone:
            others["enter"] = Way()
        return replace(
            self._heading(),
            steps=self._whole(usual, usual),
            alternatives=tuple(self._alternative(name, way, usual) for name, way in others.items()),
            triggers=(self._trigger(recipe.reacts),) if recipe.reacts else (),
        )

    def _alternative(self, name: str, way: Way, usual: Way) -> a.Alternative:
        steps = (*self._mark(usual), a.Enter()) if name == "enter" else self._whole(way, usual)
        if name == self.recipe.later:
            return a.Alternative(name, steps, (f"has {self.printed.name.lower()}",))
        if name not in self.recipe.keeps:
            return a.Alternative(name, steps)
        tag = f"{self.printed.name} {name}".lower()
        marked = (
            replace(step, tags=(*step.tags, tag)) if isinstance(step, a.AddEffect) and step.again else step
            for step in steps
        )
        return a.Alternative(name, tuple(marked), (f"tagged {tag}",))

    def _heading(self) -> a.Action:
        printed, recipe, time = self.printed, self.recipe, self.printed.casting_time.lower()
        slow = re.match(r"\d+ (minute|hour)s?", time)
        reach = printed.range.lower().replace(" feet", " ft.")
        gain = a.Upcast(
            recipe.up, recipe.up_times, recipe.up_targets, rounds=recipe.longer, unheld=recipe.unheld
        )
        lacks = {"V": "silent", "S": "still"}
        kind: a.ActionKind = "reaction" if "reaction" in time else "bonus" if "bonus" in time else "action"
        later = _AGAIN_KINDS[recipe.again] if recipe.again else kind
        return a.Action(
            printed.name,
            kind=kind,
            again_kind=None if later == kind else later,
            qualities=("magical",),
            area=bool(recipe.area),
            targets=recipe.targets,
            range=", ".join(filter(None, ("" if recipe.area and reach == "self" else reach, recipe.area))),
            level=printed.level,
            upcast=gain if gain != a.Upcast() else None,
            concentration=printed.concentration,
            lasts=recipe.rounds
            if printed.duration.endswith("1 round")
            else self._span()
            if printed.concentration
            else None,
            text=" ".join(filter(None, (slow and f"Takes {slow[0]}.", recipe.text))),
            tags=(
                printed.school,
                *("weapon",) * recipe.weapon,
                *("remote",) * recipe.remote,
                *("touch",) * (reach == "touch"),
                *("chosen",) * (recipe.area == "any number"),
                *(tag for letter, tag in lacks.items() if letter not in printed.components),
            ),
            follows_hit=bool(recipe.reacts and "hitting" in recipe.reacts.on),
            raises=recipe.raises,
        )

    def _span(self) -> int | None:
        found = re.search(r"(\d+) (round|minute|hour|day)", self.printed.duration)
        return int(found[1]) * ROUNDS[found[2]] if found else None

    def _whole(self, way: Way, usual: Way) -> tuple[a.Step, ...]:
        """The mark shows the GM that the spell goes on, and holds its concentration when all else ends."""
        zone, own = way.zone, self._steps(way)
        own += (_SHARED_OUT,) * self.recipe.rationed
        if way.attack and self.recipe.again == "action" and "bonus" in self.printed.casting_time.lower():
            own = (*(replace(step, when=(*step.when, _CAN_ACT)) for step in own), *_WITH_ITS_ACTION)
        # Another way of a spell that does not act again is a casting of its own.
        mark = self._mark(way if zone or way.mark or not self.recipe.again else usual)
        if not zone:
            # Before the mark is there, an effect that ends as it begins would end the concentration too.
            is_fleeting = b"effect_begins" in msgspec.json.encode(own)
            return self._ending_the_last((*mark, *own) if is_fleeting else (*own, *mark))
        entering = (a.Enter(zone.name, zone.settled or bool(zone.on)),) if zone.enters else ()
        inside = (a.Enter(to="self", says=""),) * zone.caster_enters
        steps = self._ending_the_last((*mark, *inside, *(own if zone.at_once else ()), *entering))
        return tuple(replace(step, says="") for step in steps) if zone.says == "" else steps

    def _ending_the_last(self, steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        """Where the text has a new casting end the one before it."""
        name = self.printed.name
        first = next((step for step in steps if isinstance(step, a.AddEffect) and step.name == name), None)
        if not first or not _RECAST.search(self.printed.text.lower()) or self.recipe.save:
            return steps
        ending = a.RemoveEffect(name, "self", everywhere=True, when=("not tag again",) * first.again, says="")
        at = steps.index(first)
        return (*steps[:at], ending, *steps[at:])

    def _mark(self, way: Way) -> tuple[a.Step, ...]:
        again, zone = self.recipe.again, way.zone
        if not (again or zone or way.mark):
            return ()
        written = way.mark or Way(lasts="turn" if again == "split" else "")
        elements = (*self._borne(written), *_TURN_ENDS.get(written.lasts, ()))
        if zone:
            inside = self._inside(way, zone)
            elements += (
                el.Area(inside, read_when(zone.when), zone.with_caster, zone.capacity),
                *(replace(element, says="") for element in inside if zone.with_caster),
            )
        note = as_aside(written.remind) or (
            _AGAIN[again] if again and not (zone and again == "inside") else ""
        )
        name = (zone and zone.name) or self.printed.name
        mark = a.AddEffect(name, self._duration(written), elements, "self", note)
        is_afar = not (self.printed.range.startswith("Self") or self.recipe.weapon)
        tags = (*written.tags, *(AFAR,) * is_afar)
        when = read_when(written.when)
        return (replace(mark, again=bool(again), steadfast=self.steadfast, tags=tags, when=when),)

    def _inside(self, way: Way, zone: Zone) -> tuple[el.Element, ...]:
        if not zone.on:
            return self._borne(zone)
        moments: Any = zone.on
        prose = self.printed.text
        first = "first time" in prose and "once per turn" not in prose and "effect_begins" in moments
        trigger = el.Trigger(
            moments,
            self._steps(way),
            once_a_turn=zone.once_a_turn or first,
            only_entering=first,
            when=("turn",) * zone.own_turn,
        )
        return (trigger, *self._borne(zone))

    def _all(self, ways: Iterable[Way]) -> tuple[a.Step, ...]:
        return tuple(step for way in ways for step in self._steps(way))

    def _steps(self, way: Way) -> tuple[a.Step, ...]:
        damage = tuple(a.DamagePart(*_dice_and_type(part)) for part in way.damage.split(" + ") if part)
        steps, otherwise, roll = self._outcome(way), self._all(way.otherwise), read_elements(way.roll)
        victims = a.Victims(way.largest, way.only, way.unless)
        when = read_when(way.when)
        to: a.Recipient = "self" if way.self else "target"
        if way.attack:
            steps = (
                a.Attack(
                    None,
                    way.attack,
                    damage,
                    times=way.times,
                    hit=steps,
                    miss=otherwise,
                    elements=roll,
                    bursts=way.bursts,
                ),
            )
        elif way.save:
            save = a.Save(way.save, way.dc, damage, way.half, steps, otherwise, elements=roll, to=to)
            steps, victims = (
                (replace(save, victims=victims if victims != a.Victims() else None),),
                a.Victims(),
            )
        elif way.check:
            steps = (a.Check(way.check, way.dc, steps, otherwise, to, opposed=way.opposed),)
        elif way.chance:
            bands = tuple(a.Band(least, self._steps(band)) for least, band in way.bands.items())
            steps = (a.Chance(way.chance, bands), *steps)
        elif way.budget:
            steps = (a.Budget(way.budget, steps),)
        elif damage:
            steps = (a.Damage(damage, to, way.times, way.half), *steps)
        when += read_when(f"other is {'|'.join(victims.only)}") if victims.only else ()
        when += read_when(f"not other is {'|'.join(victims.unless)}") if victims.unless else ()
        when += (f"other size <= {victims.largest}",) if victims.largest else ()
        if way.each:
            steps = (a.Each(steps, way.each == "first"),)
        if way.says is not None and not isinstance(way, Trigger):
            steps = tuple(replace(step, says="" if index else way.says) for index, step in enumerate(steps))
        return (*(replace(step, when=(*when, *step.when)) for step in steps), *self._all(way.then))

    def _outcome(self, way: Way) -> tuple[a.Step, ...]:
        to: a.Recipient = "self" if way.self else "target"
        steps: list[a.Step] = []
        if way.boost:
            steps.append(a.Boost(read_elements(way.boost), "self"))
        if way.cancel:
            steps.append(a.Cancel())
        # Cures come first, as one may give back the maximum that the healing is to fill.
        steps += (a.RemoveEffect(name, to, one=way.one, sources=way.sources) for name in way.clears)
        steps += (a.RemoveEffect(to=to, tag=tag, one=way.one, mundane=way.mundane) for tag in way.lifts)
        steps += read_steps(fifth_edition(), Fields({"steps": list(way.steps)}, ("steps",), {}))[0]
        if way.heal:
            steps.append(a.Heal(way.heal, to))
        if way.temp:
            steps.append(a.TempHp(way.temp, to, replaces=way.temp == "0", own=way.temp == "0"))
        if way.pool:
            steps.append(a.TempHp(way.pool, to, pool=True))
        if way.drain:
            feeds = way.drain == "half"
            steps.append(a.Drain("necrotic", not feeds, "half" if feeds else None, spares=not feeds))
        if way.summon:
            steps.append(self._summon(way.summon))
        steps += self._effects(way, to)
        if way.note:
            steps.append(a.Note(way.note))
        if way.fate:
            steps.append(a.Fate(way.fate, to))
        return (*steps, *self._all(way.next), *(a.RemoveEffect(to="self"),) * way.stop)

    def _effects(self, way: Way, to: a.Recipient) -> list[a.Step]:
        # Whoever is knocked prone stays so until it stands up.
        prone = a.AddEffect("prone", to=to, outlasts=True, steadfast=True)
        fallen: list[a.Step] = [prone] * ("prone" in way.gives)
        names, elements = [name for name in way.gives if name != "prone"], self._borne(way)
        if way.frame or (not names and (elements or way.remind or way.name or way.form or way.tags)):
            names.insert(0, way.name or self.printed.name)
        if not names:
            return fallen
        first = a.AddEffect(
            names[0],
            self._duration(way),
            (*elements, *_TURN_ENDS.get(way.lasts, ())),
            to,
            as_aside(way.remind),
            way.during,
            level=_plain(way.level),
            escape=way.escape_dc if way.escape else None,
            escape_with=way.escape,
            form=way.form,
            moves=way.moves,
            adds=way.adds,
            tags=way.tags,
            outlasts=way.outlasts,
            steadfast=self.steadfast or way.outlasts,
            sustains=way.sustains,
            weapon=way.on_weapon,
        )
        hanging = (
            a.AddEffect(name, to=to, during=first.name, outlasts=way.outlasts, steadfast=first.steadfast)
            for name in names[1:]
        )
        earlier = [a.RemoveEffect(first.name, to, says="")] * way.renews
        return [*fallen, *earlier, first, *hanging]

    def _borne(self, way: Way) -> tuple[el.Element, ...]:
        lent = (el.Grant(self._deeds(way.lends)),) if way.lends else ()
        return (*read_elements(way.mods), *map(self._trigger, way.triggers), *lent)

    def _deeds(self, deeds: dict[str, Deed], *, magical: bool = True) -> tuple[a.Action, ...]:
        return tuple(
            a.Action(
                name,
                self._steps(deed),
                deed.kind,
                qualities=("magical",) if magical and deed.magical else (),
                area=bool(deed.area),
                range=deed.area,
                uses=deed.uses,
            )
            for name, deed in deeds.items()
        )

    def _trigger(self, trigger: Trigger) -> el.Trigger:
        moments: Any = trigger.on
        return el.Trigger(
            moments,
            self._steps(replace(trigger, when="")),
            trigger.to,
            trigger.whose,
            offer=bool(trigger.offer),
            quiet=trigger.offer == "quiet",
            once=trigger.once,
            once_a_turn=trigger.once_a_turn,
            only_entering=trigger.only_entering,
            held_by=trigger.held_by,
            when=read_when(trigger.when),
            says=trigger.says,
        )

    def _summon(self, summon: Summoning) -> a.Summon:
        block = None
        if summon.monster:
            block = replace(
                find_creature(load_rules(self.library), summon.monster), text="", **summon.creature
            )
        elif summon.creature:
            block = replace(
                msgspec.convert({"defence": 10, "hp": 1} | summon.creature, Creature),
                attributes=dict(zip(ABILITIES, summon.scores, strict=False)),
                actions=self._deeds(summon.deeds, magical=False),
            )
        elements = (*read_elements(summon.mods), *map(self._trigger, summon.triggers))
        if _VANISHES.search(self.printed.text.lower()):
            elements = (*(elements or (LEAVES,)), _NO_BODY)
        return a.Summon(
            stat_block=block,
            count=_plain(summon.count),
            hp=summon.hp and _plain(summon.hp),
            defence=summon.defence and _plain(summon.defence),
            duration=a.Duration(self._span()),
            shares_initiative=summon.follows,
            elements=elements,
            replaces=summon.replaces,
            likeness=summon.likeness,
            limits=summon.limits,
            type=summon.type,
            tags=summon.tags,
        )

    def _duration(self, way: Way) -> a.Duration:
        if way.rest_of_it:
            return a.Duration(1, dice="{rounds_left}")
        if way.lasts:
            return _LASTS[way.lasts]
        return a.Duration(way.rounds or (None if way.during else self._span()), save=way.ends)


def _plain(amount: int | str) -> int | str:
    return int(amount) if str(amount).isdecimal() else amount


def _dice_and_type(part: str) -> tuple[str, str]:
    dice, _, last = part.rpartition(" ")
    return (dice, last) if last.isalpha() else (part, "")
