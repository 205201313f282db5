"""Checking the steps of an action or a trigger."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracker.errors import Misfit, Place
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.base import MAX_STAT, MAX_SWINGS
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.elements.pools import pools_of
from tracker.rules.validation import words as w

_MAX_USE_DEPTH = 8


class Setting(NamedTuple):
    """Where some steps stand."""

    known: w.Known
    trigger: el.Trigger | None = None
    in_effect: bool = False


class StepChecker(ABC):
    """Without a `creature`, the actions and resources that are named belong to a future bearer, and are
    not checked.
    """

    def __init__(self, rules: RuleSet, creature: Creature | None) -> None:
        self.rules, self.creature = rules, creature

    @abstractmethod
    def effect_elements(self, elements: Sequence[el.Element], place: Place) -> None:
        """Check the elements of an effect, whoever comes to bear it."""

    def damage_types(self, words: Iterable[str], place: Place) -> None:
        w.known_words(words, self.rules.damage_types, "a damage type", place)

    def counted(self, holder: el.FullElement | a.Step, place: Place) -> None:
        """The resources whose `count` it reads must be the creature's own."""
        parts = (part.dice for part in getattr(holder, "damage", ()))
        amounts = (getattr(holder, field, "") for field in ("amount", "dice", "dc", "change"))
        figures = w.figures_in(getattr(holder, "when", ()), map(str, (*parts, *amounts)))
        names = [word.name for word in figures if (word.subject, word.key) == ("", "count")]
        if self.creature and names:
            known = [name.lower() for name in pools_of(self.rules, self.creature)]
            w.known_words(names, known, f"a resource of {self.creature.name}", place)

    def resources(self, names: Iterable[str], place: Place) -> None:
        if self.creature and names:
            w.known_words(
                names, pools_of(self.rules, self.creature), f"a resource of {self.creature.name}", place
            )

    def steps(self, steps: Iterable[a.Step], setting: Setting, place: Place) -> None:
        for step in steps:
            w.check_when(self.rules, step.when, setting.known, (*place, "when"))
            self._step(step, setting, place)
            if inner := a.branches(step):
                self.steps(
                    inner,
                    setting
                    if isinstance(step, a.Chance | a.Each | a.Offer)
                    else setting._replace(known=setting.known | {"result"}),
                    place,
                )

    def _step(self, step: a.Step, setting: Setting, place: Place) -> None:
        rules, known = self.rules, setting.known
        self.counted(step, place)
        if isinstance(step, a.Attack | a.Save | a.Damage):
            for part in step.damage:
                by_then: w.Known = known | {"result"} if isinstance(step, a.Attack) else known
                w.check_amount(rules, part.dice, by_then, (*place, "damage"))
                w.check_when(rules, w.given(part.when or ""), by_then | {"result"}, (*place, "damage"))
                self.damage_types(w.given(part.type), (*place, "damage"))
        if isinstance(step, a.Save | a.AddEffect) and step.victims and rules.sizes:
            w.known_words(w.given(step.victims.largest), rules.sizes, "a size", (*place, "victims"))
        if isinstance(step, a.Guard):
            w.refuse_if(step.elements and not step.lasts, 'This does nothing without "lasts".', place)
        if isinstance(step, a.Attack | a.Save | a.Guard | a.Summon | a.Affliction):
            self.effect_elements(step.elements, place)
        if isinstance(step, a.Attack | a.Damage | a.Use):
            w.check_range(step.times, 1, MAX_SWINGS, "The number of times", (*place, "times"))
        match step:
            case a.Attack():
                w.known_words(
                    w.given(step.attribute), rules.attributes, "an attribute", (*place, "attribute")
                )
                w.check_amount(rules, step.deadly or 0, frozenset(), (*place, "deadly"))
                w.refuse_if(
                    not re.fullmatch(r"\d{0,2}", step.bursts), "Give a number up to 99.", (*place, "bursts")
                )
                w.check_range(step.fatal, 0, 100, "A die", (*place, "fatal"))
                w.refuse_if((step.deadly or step.fatal) and not step.damage, "This needs damage.", place)
            case a.Affliction():
                w.check_name(step.name, place)
                w.known_words([step.save], rules.saves, "a save", (*place, "save"))
                w.refuse_if(not step.stages, "Give at least one stage.", place)
                w.refuse_if(step.name.lower() in rules.conditions, "This is the name of a condition.", place)
                for rounds in (step.rounds, *(stage.rounds for stage in step.stages)):
                    w.check_range(rounds, 1, MAX_STAT, "The number of rounds", (*place, "rounds"))
            case a.Save():
                saves = [step.save, step.or_save] if step.or_save else [step.save]
                w.known_words(saves, rules.saves, "a save", (*place, "save"))
                w.check_amount(rules, step.dc, known, (*place, "save"), dice=False)
            case a.Heal() | a.TempHp() | a.Chance() | a.Budget():
                w.check_amount(rules, step.dice, known, place)
                w.check_amount(rules, getattr(step, "up_to", "") or 0, known, (*place, "up_to"), dice=False)
            case a.AddEffect():
                self._effect(step, known, place)
            case a.RemoveEffect():
                w.refuse_if(not (step.name or step.tag or setting.in_effect), "Name what it ends.", place)
            case a.Drain():
                unclear = step.hit_points and (step.max_hp or not step.dice)
                w.refuse_if(
                    unclear, '"hit_points" goes with "dice" and max_hp = false.', (*place, "hit_points")
                )
            case a.Fate():
                stray_wake = step.awake and step.fate not in ("dying", "stable")
                w.refuse_if(stray_wake, 'Only the "dying" and the "stable" can be awake.', (*place, "awake"))
                w.check_amount(rules, step.hp, known, (*place, "hp"), dice=False)
            case a.Count():
                w.check_amount(rules, step.change, known, (*place, "change"))
                is_own = step.to == "self" and step.resource != "slot"
                self.resources([step.resource] * is_own, (*place, "resource"))
            case a.Check():
                w.refuse_if(step.shared and step.by != "self", '"shared" goes with by = "self".', place)
                w.check_amount(rules, step.dc, known, (*place, "dc"))
                w.check_tests(rules, step.skills, (*place, "skills"))
                w.check_tests(rules, w.given(step.opposed.removeprefix("casting")), (*place, "opposed"))
            case a.Boost():
                early = setting.trigger and set(setting.trigger.on).issubset(el.FORESTALLING)
                w.refuse_if(
                    not early, "Only a trigger that comes before a roll or its damage can boost.", place
                )
                self.effect_elements(step.elements, place)
            case a.Offer():
                w.check_name(step.terms, (*place, "terms"))
            case a.Summon():
                self._summon(step, known, place)
            case a.Cancel():
                moments = set(setting.trigger.on) if setting.trigger else {""}
                aimless = step.reflects and moments - {"targeted", "before_attacked"}
                w.refuse_if(aimless, 'Only a trigger on "targeted" or "before_attacked" can reflect.', place)
                stray = moments - {
                    "beginning",
                    "casting",
                    "aims",
                    "targeted",
                    "before_attacked",
                    "hit",
                    "before_damage",
                }
                w.refuse_if(
                    stray,
                    'Only a trigger on "beginning", "casting", "aims", "targeted", "before_attacked", '
                    '"hit" or "before_damage" can cancel.',
                    place,
                )
            case a.Use() if self.creature:
                actions = self.creature.actions_by_name
                w.known_words([step.action], actions, f"an action of {self.creature.name}", place)
                ways = [way.name for way in actions[step.action].alternatives]
                w.known_words(w.given(step.alternative), ways, f"a way to use {step.action}", place)
                self.resources(w.given(step.for_each), (*place, "for_each"))

    def _limits(self, limits: a.FormLimits | None, place: Place) -> None:
        if limits:
            rating = limits.challenge
            odd = rating not in ("", "own") and not re.fullmatch(r"\d+(/\d+)?|\{upcast[^{}]*\}", rating)
            w.refuse_if(odd, 'A challenge rating is such as "2" or "1/4".', place)
            w.known_words(w.given(limits.largest), self.rules.sizes, "a size", place)

    def _summon(self, step: a.Summon, known: w.Known, place: Place) -> None:
        self._limits(step.limits, (*place, "limits"))
        w.check_amount(self.rules, step.count, known, (*place, "count"))
        w.refuse_if(step.duration.dice, "Only a condition's duration is rolled.", (*place, "duration"))
        for field in ("hp", "defence"):
            w.check_amount(self.rules, getattr(step, field) or 0, known, (*place, field), dice=False)
        if self.creature:
            forms = [form.name for form in self.creature.forms]
            w.known_words(w.given(step.creature), forms, "one of its forms", (*place, "creature"))

    def _effect(self, step: a.AddEffect, known: w.Known, place: Place) -> None:
        rules = self.rules
        w.check_name(step.name, place)
        w.known_words(w.given(step.duration.save), rules.saves, "a save", (*place, "duration"))
        w.check_range(step.duration.rounds, 1, MAX_STAT, "The number of rounds", (*place, "duration"))
        w.check_range(step.capacity, 0, MAX_STAT, "This", (*place, "capacity"))
        w.check_amount(rules, step.level, known, (*place, "level"))
        w.check_amount(rules, step.duration.dice or 0, known, (*place, "duration"))
        w.refuse_if(
            step.duration.dice and not step.duration.rounds, 'Give "rounds" too.', (*place, "duration")
        )
        w.check_amount(rules, step.escape or 0, known, (*place, "escape"), dice=False)
        condition = rules.conditions.get(step.name.lower())
        w.refuse_if(
            step.level and condition and not condition.levels,
            f'"{step.name}" has no levels.',
            (*place, "level"),
        )
        if step.form:
            w.known_words(step.form.changes, Creature.__struct_fields__, "part of a stat block", place)
            self._limits(step.form.limits, (*place, "form"))
            unadded = step.form.sheds_species and not step.form.adds
            w.refuse_if(unadded, '"sheds_species" does nothing without "adds".', (*place, "form"))
            mixed = step.form.changes and (step.form.keeps or step.form.adds)
            w.refuse_if(mixed, '"changes" goes without "keeps" and "adds".', (*place, "form"))
            w.known_words(
                (*(kept for kept in step.form.keeps if kept != "spells"), *step.form.adds),
                [*rules.attributes, *Creature.__struct_fields__],
                "part of a stat block",
                (*place, "form"),
            )
            if self.creature:
                w.known_words(
                    w.given(step.form.name),
                    [form.name for form in self.creature.forms],
                    "one of its forms",
                    (*place, "form"),
                )
        self.effect_elements(step.elements, place)


def count_swings(creature: Creature, steps: tuple[a.Step, ...], using: tuple[str, ...], place: Place) -> int:
    count = 0
    for step in steps:
        inner = count_swings(creature, a.branches(step), using, place)
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action)):
            if step.action in using or len(using) > _MAX_USE_DEPTH:
                raise Misfit(
                    f'"{using[0]}" goes round in a circle: {" → ".join((*using, step.action))}.', place
                )
            inner = count_swings(creature, used.steps_for(step.alternative), (*using, step.action), place)
        count += getattr(step, "times", 1) * max(inner, 1)
        if count > MAX_SWINGS:
            raise Misfit(f'"{using[0]}" unfolds into more than {MAX_SWINGS} steps.', place)
    return count
