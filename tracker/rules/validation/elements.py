"""Checking elements and steps, which hold each other.

A field that would do nothing where it stands is refused.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from tracker.errors import Misfit, Place
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.base import MAX_STAT, MAX_SWINGS
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.elements.pools import pools_of
from tracker.rules.elements.shorthands import TURN_EDGES, all_expanded, expanded, fields_used
from tracker.rules.validation import words as w

Holder = Literal["effect", "condition", "trait", "optional trait", "stat block"]

_MAX_USE_DEPTH = 8
_OF_AN_EFFECT = ("effect_begins", "effect_ends")
_KNOWN_AT: dict[str, w.Known] = {
    **dict.fromkeys(("fight_start", "turn_start", "turn_end"), w.IN_A_FIGHT),
    "acted": w.IN_A_FIGHT | {"action"},
    "rests": w.IN_A_FIGHT | {"action"},
    "healed": w.IN_A_FIGHT | {"other"},
    **dict.fromkeys(
        (
            "acts",
            "casting",
            "heals",
            "aims",
            "targeted",
            "before_test",
            "before_attacked",
            "gains",
            *_OF_AN_EFFECT,
        ),
        w.BEFORE_A_ROLL,
    ),
    **dict.fromkeys(("hitting", "hit", "attacks", "attacked", "saves", "checks"), w.AFTER_A_ROLL),
}


class _Setting(NamedTuple):
    """Where some steps stand."""

    known: w.Known
    trigger: el.Trigger | None = None
    in_effect: bool = False


def check_elements(
    rules: RuleSet,
    elements: Sequence[el.Element],
    holder: Holder,
    place: Place = (),
    creature: Creature | None = None,
) -> None:
    if elements:
        _Checker(rules, creature).elements(elements, holder, place)


def check_action(rules: RuleSet, creature: Creature, action: a.Action, place: Place = ()) -> None:
    _Checker(rules, creature).action(action, place)


def _refuse_if(wrong: object, cause: str, place: Place) -> None:
    if wrong:
        raise Misfit(cause, place)


class _Checker:
    """Without a `creature`, the actions and resources that are named are its future bearer's, and not
    checked.
    """

    def __init__(self, rules: RuleSet, creature: Creature | None) -> None:
        self.rules, self.creature = rules, creature

    def elements(self, elements: Sequence[el.Element], holder: Holder, place: Place) -> None:
        for index, written in enumerate(elements):
            here = (*place, "modifiers", index)
            _refuse_if(
                written.level and holder not in ("effect", "condition"),
                "Only a condition has levels.",
                (*here, "level"),
            )
            if isinstance(written, el.Modifier):
                self._modifier(written, holder, here)
            with w.at(here):
                unfolded = expanded(self.rules, written)
            for element in unfolded:
                if holder not in ("effect", "condition"):
                    self._counted(element, here)
                try:
                    _CHECKS[type(element)](self, element, holder, here)
                except Misfit as misfit:
                    if isinstance(written, el.Modifier):
                        raise Misfit(
                            str(misfit), (*here, *_field_of(written, str(misfit), misfit.place[len(here) :]))
                        ) from None
                    raise
        every = list(all_expanded(self.rules, elements))
        aimed = any(isinstance(element, el.Trigger) and element.to == "members" for element in every)
        areas = sum(isinstance(element, el.Area) for element in every)
        _refuse_if(
            aimed and not areas,
            'A trigger on "members" needs { element = "area" } beside it.',
            (*place, "modifiers"),
        )
        _refuse_if(areas > 1, "One trait or effect is one area.", (*place, "modifiers"))

    def _modifier(self, modifier: el.Modifier, holder: Holder, place: Place) -> None:
        w.known_words([modifier.kind], self.rules.shorthands, "a kind of modifier", (*place, "kind"))
        used = fields_used(self.rules, modifier.kind)
        used |= {"only"} if {"types", "conditions"} & used else set()
        for field in ("on", "only", "amount"):
            unused = getattr(modifier, field) and field not in used
            _refuse_if(unused, f'A "{modifier.kind}" modifier does nothing with "{field}".', (*place, field))
        if modifier.when in TURN_EDGES:
            _refuse_if(
                "edge" not in used,
                f'A "{modifier.kind}" modifier has no "{modifier.when}".',
                (*place, "when"),
            )
        if modifier.kind == "damage":
            _refuse_if(
                modifier.on not in ((), ("attacked",)), 'Here "on" can only be "attacked".', (*place, "on")
            )
        if modifier.per_level:
            _refuse_if(
                holder not in ("effect", "condition"), "Only a condition has levels.", (*place, "per_level")
            )
            _refuse_if(not modifier.amount, "This does nothing without an amount.", (*place, "per_level"))
        if modifier.amount:
            w.check_amount(
                self.rules, modifier.amount, w.EVERYTHING, (*place, "amount"), dice=not modifier.per_level
            )
        elif "amount" in used and not any(
            isinstance(full, el.DamageRule) for full in expanded(self.rules, modifier)
        ):
            raise Misfit(f'A "{modifier.kind}" modifier needs an amount.', place)

    def _reach(self, element: el.Bonus | el.Edge | el.Degree, place: Place) -> w.Known:
        """Check what it is on, and say what is known by then."""
        _refuse_if(not element.on, 'Say what it is on, such as on = ["attack"].', place)
        w.check_tests(self.rules, element.only, (*place, "only"))
        known = w.AFTER_A_ROLL if {"damage", "damage_taken"}.issuperset(element.on) else w.BEFORE_A_ROLL
        if element.on == ("damage_roll",):
            known = w.BEFORE_A_ROLL | {"damage"}
        if "healed" in element.on:
            known = w.IN_A_FIGHT
        if "max_hp" in element.on:
            fixed = element.when or element.once or element.only
            _refuse_if(fixed, 'A change to the maximum takes no "when", "once" or "only".', place)
            known = w.OWN
        w.check_when(self.rules, element.when, known, (*place, "when"))
        return known

    def bonus(self, bonus: el.Bonus, _: Holder, place: Place) -> None:
        known = self._reach(bonus, place)
        dice = {"defence", "dc", "max_hp", "healed"}.isdisjoint(bonus.on)
        w.check_amount(self.rules, bonus.amount, known, (*place, "amount"), dice=dice)
        _refuse_if(bonus.sets and bonus.on != ("defence",), "Only the defence can be set.", (*place, "sets"))
        stray = (bonus.damage_type or not bonus.doubles) and {
            "damage",
            "damage_taken",
            "damage_roll",
        }.isdisjoint(bonus.on)
        _refuse_if(stray, "Only damage has a damage type.", (*place, "damage_type"))
        self._types(w.given(bonus.damage_type), (*place, "damage_type"))
        _refuse_if(bonus.wounds and "max_hp" not in bonus.on, 'This goes with "max_hp".', (*place, "wounds"))

    def edge(self, edge: el.Edge, _: Holder, place: Place) -> None:
        self._reach(edge, place)
        _refuse_if(
            not (edge.roll or edge.reroll or edge.least or edge.least_total),
            'Give "roll", "reroll" or "least".',
            place,
        )
        _refuse_if(
            edge.roll
            and (
                not {"healing", "healed", "damage_roll"}.isdisjoint(edge.on)
                or ("damage" in edge.on and edge.roll != "advantage")
            ),
            "Of other dice, only damage can have advantage.",
            (*place, "roll"),
        )
        _refuse_if(
            edge.least_total and not set(edge.on).issubset((*get_args(el.Scope), "damage")),
            "Only a test or a hit's damage has a least total.",
            (*place, "least_total"),
        )
        for field in ("reroll", "least"):
            w.check_range(getattr(edge, field), 0, 1000, "A face", (*place, field))

    def degree(self, degree: el.Degree, _: Holder, place: Place) -> None:
        self._reach(degree, place)
        _refuse_if("initiative" in degree.on, "Initiative has no degree.", (*place, "on"))
        changes = degree.becomes or degree.shift
        _refuse_if(
            not (changes or degree.fails or degree.critical_range),
            'Give "fails", "critical_range", "becomes" or "shift".',
            place,
        )
        _refuse_if(
            degree.was and not changes, 'This does nothing without "becomes" or "shift".', (*place, "was")
        )
        w.check_range(degree.critical_range, 2, 20, "The critical range", (*place, "critical_range"))
        w.check_range(degree.shift, -3, 3, "A shift", (*place, "shift"))

    def damage_rule(self, rule: el.DamageRule, _: Holder, place: Place) -> None:
        self._types(rule.only, (*place, "only"))
        w.check_when(self.rules, rule.when, w.EVERYTHING, (*place, "when"))
        circular = rule.change == "immune" and "immune" in w.facts_in(rule.when)
        _refuse_if(circular, "An immunity cannot hang on another.", (*place, "when"))
        needed = rule.change in ("reduce", "threshold")
        _refuse_if(needed and not rule.amount, f'"{rule.change}" needs an amount.', place)
        if rule.amount:
            _refuse_if(
                not needed and rule.change not in ("resist", "vulnerable"),
                f'"{rule.change}" takes no amount.',
                (*place, "amount"),
            )
            w.check_amount(
                self.rules, rule.amount, w.EVERYTHING, (*place, "amount"), dice=rule.change == "reduce"
            )
        _refuse_if(
            rule.change == "threshold" and rule.only, "A threshold is for all damage.", (*place, "only")
        )

    def restriction(self, restriction: el.Restriction, _: Holder, place: Place) -> None:
        _refuse_if(
            not (restriction.forbids or restriction.conditions or restriction.suppresses),
            'Give "forbids" or "conditions".',
            place,
        )
        quelled = [*self.rules.conditions, "magic"]
        w.known_words(restriction.suppresses, quelled, "a condition", (*place, "suppresses"))
        _refuse_if(
            restriction.suppresses and restriction.when, 'Suppressing takes no "when".', (*place, "when")
        )
        w.known_words(restriction.conditions, self.rules.conditions, "a condition", (*place, "conditions"))
        w.check_when(
            self.rules, restriction.when, w.OWN if restriction.forbids else w.BEFORE_A_ROLL, (*place, "when")
        )
        asked = set(w.facts_in(restriction.when))
        circular = "immune" in asked or (restriction.forbids and asked & {"able", "cannot"})
        _refuse_if(circular, "A restriction cannot hang on another.", (*place, "when"))
        lasting = set(restriction.forbids) - {"healing", "temp_hp", "slaying"}
        _refuse_if(
            restriction.once and lasting,
            "Nothing would use this up. Give it a duration instead.",
            (*place, "once"),
        )

    def resource(self, resource: el.Resource, holder: Holder, place: Place) -> None:
        _refuse_if(
            holder in ("effect", "condition"),
            "A resource belongs to a stat block. An effect counts with its level.",
            place,
        )
        w.check_name(resource.name, (*place, "name"))
        w.check_amount(self.rules, resource.size, w.OWN, (*place, "size"), dice=False)
        w.check_range(resource.starts, 0, MAX_STAT, "This", (*place, "starts"))
        w.check_range(resource.regain, 0, MAX_STAT, "This", (*place, "regain"))

    def grant(self, grant: el.Grant, holder: Holder, place: Place) -> None:
        w.check_qualities(self.rules, grant.qualities, place)
        _refuse_if(
            not any(
                (grant.actions, grant.qualities, grant.half, grant.damage_type, grant.waives, grant.pierces)
            ),
            'Give "actions" or "qualities".',
            place,
        )
        _refuse_if(grant.once, "Nothing would use this up. Give it a duration instead.", (*place, "once"))
        w.check_when(self.rules, grant.when, w.BEFORE_A_ROLL, (*place, "when"))
        self._types(w.given(grant.damage_type), (*place, "damage_type"))
        self._types(grant.replaces, (*place, "replaces"))
        _refuse_if(
            grant.replaces and not grant.damage_type,
            'This does nothing without "damage_type".',
            (*place, "replaces"),
        )
        self._types(grant.pierces, (*place, "pierces"))
        _refuse_if(
            grant.unheld and not grant.waives, 'This does nothing without "waives".', (*place, "unheld")
        )
        if grant.actions or grant.waives:
            _refuse_if(
                holder != "effect",
                "Only an effect that an action gives can lend actions.",
                (*place, "actions"),
            )
            _refuse_if(
                grant.when or grant.level,
                'Actions are lent for as long as the effect lasts, with no "when" or "level".',
                place,
            )
        for index, action in enumerate(grant.actions):
            _Checker(self.rules, None).action(action, (*place, "actions", index))

    def area(self, area: el.Area, holder: Holder, place: Place) -> None:
        _refuse_if(
            holder in ("stat block", "optional trait"),
            "An area goes by the name of its trait or effect, and is always there.",
            place,
        )
        w.check_when(self.rules, area.when, w.IN_A_FIGHT | {"other"}, (*place, "when"))
        _Checker(self.rules, None).elements(area.inside, "effect", (*place, "inside"))

    def trigger(self, trigger: el.Trigger, holder: Holder, place: Place) -> None:
        in_effect = holder in ("effect", "condition")
        w.check_qualities(self.rules, trigger.qualities, place)
        _refuse_if(not trigger.on, 'Say what sets it off, such as on = "turn_start".', place)
        idle = not trigger.steps and (trigger.offer or not trigger.once_a_turn)
        _refuse_if(idle, "Say what it does, such as damage or a condition.", place)
        of_an_effect = "source" in (trigger.to, trigger.whose) or set(trigger.on).issubset(_OF_AN_EFFECT)
        _refuse_if(
            of_an_effect and not in_effect, "Only an effect has a source, a beginning and an end.", place
        )
        _refuse_if("acted" in trigger.on and not in_effect, 'Only an effect hears "acted".', (*place, "on"))
        unheard = trigger.whose != "self" and not set(trigger.on).isdisjoint(_OF_AN_EFFECT)
        _refuse_if(unheard, "An effect begins and ends on its bearer, and on nobody else.", (*place, "whose"))
        if holder == "optional trait":
            _refuse_if(
                set(trigger.on) - {"hitting", "attacks", "deals_damage", "kills"},
                'An optional trait hears only "hitting", "attacks", "deals_damage" and "kills".',
                (*place, "on"),
            )
        known: w.Known = frozenset().union(*(_KNOWN_AT.get(moment, w.EVERYTHING) for moment in trigger.on))
        if trigger.whose != "self":
            known |= {"other"}
        if "slot" in trigger.spends:
            known |= {"action"}
        unspent = trigger.slot != el.Trigger((), ()).slot and "slot" not in trigger.spends
        _refuse_if(unspent, 'This does nothing without spends = "slot".', (*place, "slot"))
        _refuse_if((trigger.to == "held") != bool(trigger.held_by), '"held_by" goes with to = "held".', place)
        _refuse_if(
            trigger.quiet and not trigger.offer, 'This does nothing without "offer".', (*place, "quiet")
        )
        _refuse_if(
            trigger.to == "other" and "other" not in known,
            "No other creature is involved at that moment.",
            (*place, "to"),
        )
        w.check_when(
            self.rules,
            trigger.when,
            known | {"result"} if trigger.offer and "action" in known else known,
            (*place, "when"),
        )
        bearer = _Checker(self.rules, None) if in_effect else self
        bearer._resources([name for name in trigger.spends if name != "slot"], (*place, "spends"))
        bearer.steps(
            trigger.steps,
            _Setting(known if trigger.to == "self" else known | {"other"}, trigger, in_effect),
            place,
        )
        if bearer.creature:
            _count_swings(bearer.creature, trigger.steps, ("The trigger",), place)

    def _types(self, words: Iterable[str], place: Place) -> None:
        w.known_words(words, self.rules.damage_types, "a damage type", place)

    def _counted(self, holder: el.FullElement | a.Step, place: Place) -> None:
        """The resources whose `count` it reads must be the creature's own."""
        parts = (part.dice for part in getattr(holder, "damage", ()))
        amounts = (getattr(holder, field, "") for field in ("amount", "dice", "dc", "change"))
        figures = w.figures_in(getattr(holder, "when", ()), map(str, (*parts, *amounts)))
        names = [word.name for word in figures if (word.subject, word.key) == ("", "count")]
        if self.creature and names:
            known = [name.lower() for name in pools_of(self.rules, self.creature)]
            w.known_words(names, known, f"a resource of {self.creature.name}", place)

    def _resources(self, names: Iterable[str], place: Place) -> None:
        if self.creature and names:
            w.known_words(
                names, pools_of(self.rules, self.creature), f"a resource of {self.creature.name}", place
            )

    def action(self, action: a.Action, place: Place) -> None:
        w.check_name(action.name, (*place, "name"))
        w.check_qualities(self.rules, action.qualities, place)
        w.check_range(action.actions, 0, 100, "A number of actions", (*place, "actions"))
        uncounted = action.actions != 1 and not (self.rules.actions_a_turn and action.kind == "action")
        _refuse_if(uncounted, "No actions are counted here.", (*place, "actions"))
        _refuse_if(action.cooldown and not action.uses, 'This needs "uses".', (*place, "cooldown"))
        w.check_amount(self.rules, action.cooldown or 0, frozenset(), (*place, "cooldown"))
        w.check_range(action.recharge, 1, 6, "Recharge", (*place, "recharge"))
        w.check_range(action.uses, 1, MAX_STAT, "Uses", (*place, "uses"))
        w.check_range(action.cost, 0, 100, "A cost", (*place, "cost"))
        w.check_range(action.level, 0, 20, "A spell's level", (*place, "level"))
        w.check_range(action.lasts, 1, MAX_STAT, "The number of rounds", (*place, "lasts"))
        w.check_when(self.rules, action.needs, w.IN_A_FIGHT | {"other"}, (*place, "needs"))
        if not (action.uses or action.recharge):
            self._resources(w.given(action.pool), (*place, "pool"))
        _refuse_if(
            action.or_pool and not action.uses, 'This does nothing without "uses".', (*place, "or_pool")
        )
        self._resources(w.given(action.or_pool), (*place, "or_pool"))
        for trigger in action.triggers:
            self.trigger(trigger, "trait", (*place, "trigger"))
        ways = action.alternatives
        if gain := action.upcast:
            w.check_amount(self.rules, gain.dice or "0", frozenset(), (*place, "upcast"))
            w.check_range(gain.times, 0, 4, "This", (*place, "upcast", "times"))
            for rounds in gain.rounds:
                w.check_range(rounds, 0, MAX_STAT, "The number of rounds", (*place, "upcast", "rounds"))
            ways += (a.Alternative("", gain.steps), *gain.alternatives)
        for way in (a.Alternative("", action.steps), *ways):
            w.check_when(self.rules, way.when, w.IN_A_FIGHT, (*place, "alternative"))
            self.steps(way.steps, _Setting(w.BEFORE_A_ROLL), place)
            if self.creature:
                _count_swings(self.creature, way.steps, (action.name,), place)

    def steps(self, steps: Iterable[a.Step], setting: _Setting, place: Place) -> None:
        for step in steps:
            w.check_when(self.rules, step.when, setting.known, (*place, "when"))
            self._step(step, setting, place)
            if inner := a.branches(step):
                self.steps(
                    inner,
                    setting
                    if isinstance(step, a.Chance | a.Each)
                    else setting._replace(known=setting.known | {"result"}),
                    place,
                )

    def _step(self, step: a.Step, setting: _Setting, place: Place) -> None:
        rules, known = self.rules, setting.known
        self._counted(step, place)
        if isinstance(step, a.Attack | a.Save | a.Damage):
            for part in step.damage:
                by_then: w.Known = known | {"result"} if isinstance(step, a.Attack) else known
                w.check_amount(rules, part.dice, by_then, (*place, "damage"))
                w.check_when(rules, w.given(part.when or ""), by_then | {"result"}, (*place, "damage"))
                self._types(w.given(part.type), (*place, "damage"))
        if isinstance(step, a.Save | a.AddEffect) and step.victims and rules.sizes:
            w.known_words(w.given(step.victims.largest), rules.sizes, "a size", (*place, "victims"))
        if isinstance(step, a.Guard):
            _refuse_if(step.elements and not step.lasts, 'This does nothing without "lasts".', place)
        if isinstance(step, a.Attack | a.Save | a.Guard | a.Summon):
            _Checker(rules, None).elements(step.elements, "effect", place)
        if isinstance(step, a.Attack | a.Damage | a.Use):
            w.check_range(step.times, 1, MAX_SWINGS, "The number of times", (*place, "times"))
        match step:
            case a.Attack():
                w.known_words(
                    w.given(step.attribute), rules.attributes, "an attribute", (*place, "attribute")
                )
                w.check_amount(rules, step.deadly or 0, frozenset(), (*place, "deadly"))
                w.check_range(step.fatal, 0, 100, "A die", (*place, "fatal"))
                _refuse_if((step.deadly or step.fatal) and not step.damage, "This needs damage.", place)
            case a.Affliction():
                w.check_name(step.name, place)
                w.known_words([step.save], rules.saves, "a save", (*place, "save"))
                _refuse_if(not step.stages, "Give at least one stage.", place)
                _refuse_if(step.name.lower() in rules.conditions, "This is the name of a condition.", place)
                for rounds in (step.rounds, *(stage.rounds for stage in step.stages)):
                    w.check_range(rounds, 1, MAX_STAT, "The number of rounds", (*place, "rounds"))
            case a.Save():
                w.known_words([step.save], rules.saves, "a save", (*place, "save"))
                w.check_amount(rules, step.dc, known, (*place, "save"), dice=False)
            case a.Heal() | a.TempHp() | a.Chance() | a.Budget():
                w.check_amount(rules, step.dice, known, place)
                w.check_amount(rules, getattr(step, "up_to", "") or 0, known, (*place, "up_to"), dice=False)
            case a.AddEffect():
                self._effect(step, known, place)
            case a.RemoveEffect():
                _refuse_if(not (step.name or step.tag or setting.in_effect), "Name what it ends.", place)
            case a.Fate():
                stray_wake = step.awake and step.fate not in ("dying", "stable")
                _refuse_if(stray_wake, 'Only the "dying" and the "stable" can be awake.', (*place, "awake"))
                w.check_amount(rules, step.hp, known, (*place, "hp"), dice=False)
            case a.Count():
                w.check_amount(rules, step.change, known, (*place, "change"))
                is_own = step.to == "self" and step.resource != "slot"
                self._resources([step.resource] * is_own, (*place, "resource"))
            case a.Check():
                w.check_amount(rules, step.dc, known, (*place, "dc"))
                w.check_tests(rules, step.skills, (*place, "skills"))
            case a.Boost():
                early = setting.trigger and set(setting.trigger.on).issubset(el.FORESTALLING)
                _refuse_if(
                    not early, "Only a trigger that comes before a roll or its damage can boost.", place
                )
                _Checker(rules, None).elements(step.elements, "effect", place)
            case a.Summon():
                self._summon(step, known, place)
            case a.Cancel():
                moments = set(setting.trigger.on) if setting.trigger else {""}
                aimless = step.reflects and moments - {"targeted", "before_attacked"}
                _refuse_if(aimless, 'Only a trigger on "targeted" or "before_attacked" can reflect.', place)
                stray = moments - {"casting", "aims", "targeted", "before_attacked", "hit", "before_damage"}
                _refuse_if(
                    stray,
                    'Only a trigger on "casting", "aims", "targeted", "before_attacked", "hit" or '
                    '"before_damage" can cancel.',
                    place,
                )
            case a.Use() if self.creature:
                actions = self.creature.actions_by_name
                w.known_words([step.action], actions, f"an action of {self.creature.name}", place)
                ways = [way.name for way in actions[step.action].alternatives]
                w.known_words(w.given(step.alternative), ways, f"a way to use {step.action}", place)
                self._resources(w.given(step.for_each), (*place, "for_each"))

    def _limits(self, limits: a.FormLimits | None, place: Place) -> None:
        if limits:
            rating = limits.challenge
            odd = rating not in ("", "own") and not re.fullmatch(r"\d+(/\d+)?|\{upcast[^{}]*\}", rating)
            _refuse_if(odd, 'A challenge rating is such as "2" or "1/4".', place)
            w.known_words(w.given(limits.largest), self.rules.sizes, "a size", place)

    def _summon(self, step: a.Summon, known: w.Known, place: Place) -> None:
        self._limits(step.limits, (*place, "limits"))
        w.check_amount(self.rules, step.count, known, (*place, "count"))
        _refuse_if(step.duration.dice, "Only a condition's duration is rolled.", (*place, "duration"))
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
        _refuse_if(
            step.duration.dice and not step.duration.rounds, 'Give "rounds" too.', (*place, "duration")
        )
        w.check_amount(rules, step.escape or 0, known, (*place, "escape"), dice=False)
        condition = rules.conditions.get(step.name.lower())
        _refuse_if(
            step.level and condition and not condition.levels,
            f'"{step.name}" has no levels.',
            (*place, "level"),
        )
        if step.form:
            w.known_words(step.form.changes, Creature.__struct_fields__, "part of a stat block", place)
            self._limits(step.form.limits, (*place, "form"))
            unadded = step.form.sheds_species and not step.form.adds
            _refuse_if(unadded, '"sheds_species" does nothing without "adds".', (*place, "form"))
            mixed = step.form.changes and (step.form.keeps or step.form.adds)
            _refuse_if(mixed, '"changes" goes without "keeps" and "adds".', (*place, "form"))
            lone = "spells" in step.form.keeps and "actions" not in step.form.adds
            _refuse_if(lone, 'Keeping "spells" does nothing unless it adds "actions".', (*place, "form"))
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
        _Checker(rules, None).elements(step.elements, "effect", place)


_CHECKS = {kind: getattr(_Checker, kind.__struct_config__.tag) for kind in get_args(el.FullElement)}


def _field_of(modifier: el.Modifier, cause: str, inner: Place) -> Place:
    """The field of a short modifier that an error in one of its elements came from."""
    for field in ("only", "unless"):
        if any(f'"{word}"' in cause for word in getattr(modifier, field)):
            return (field,)
    return inner[:1] if inner and inner[0] in el.Modifier.__struct_fields__ else ()


def _count_swings(creature: Creature, steps: tuple[a.Step, ...], using: tuple[str, ...], place: Place) -> int:
    count = 0
    for step in steps:
        inner = _count_swings(creature, a.branches(step), using, place)
        if isinstance(step, a.Use) and (used := creature.actions_by_name.get(step.action)):
            if step.action in using or len(using) > _MAX_USE_DEPTH:
                raise Misfit(
                    f'"{using[0]}" goes round in a circle: {" → ".join((*using, step.action))}.', place
                )
            inner = _count_swings(creature, used.steps_for(step.alternative), (*using, step.action), place)
        count += getattr(step, "times", 1) * max(inner, 1)
        if count > MAX_SWINGS:
            raise Misfit(f'"{using[0]}" unfolds into more than {MAX_SWINGS} steps.', place)
    return count
