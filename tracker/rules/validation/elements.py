"""Checking elements and actions, which hold each other.

A field that would do nothing where it stands is refused.
"""

from collections.abc import Sequence
from typing import Literal, get_args

from tracker.errors import Misfit, Place
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.base import MAX_STAT
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import EARLIER_CASTINGS, EARLIER_SPELLS
from tracker.rules.elements.predicate import facts_in
from tracker.rules.elements.shorthands import TURN_EDGES, all_expanded, expanded, fields_used
from tracker.rules.validation import words as w
from tracker.rules.validation.steps import Setting, StepChecker, count_swings

Holder = Literal["effect", "condition", "trait", "optional trait", "stat block"]

_OF_AN_EFFECT = ("effect_begins", "effect_ends")
_KNOWN_AT: dict[str, w.Known] = {
    **dict.fromkeys(("fight_start", "turn_start", "turn_end", "loses_temp_hp"), w.IN_A_FIGHT),
    "acted": w.IN_A_FIGHT | {"action"},
    "rests": w.IN_A_FIGHT | {"action"},
    "healed": w.IN_A_FIGHT | {"other"},
    **dict.fromkeys(
        (
            "acts",
            "beginning",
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


class _Checker(StepChecker):
    """A kind of element is checked by the method that is named as its tag."""

    def elements(self, elements: Sequence[el.Element], holder: Holder, place: Place) -> None:
        for index, written in enumerate(elements):
            here = (*place, "modifiers", index)
            w.refuse_if(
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
                    self.counted(element, here)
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
        w.refuse_if(
            aimed and not areas,
            'A trigger on "members" needs { element = "area" } beside it.',
            (*place, "modifiers"),
        )
        w.refuse_if(areas > 1, "One trait or effect is one area.", (*place, "modifiers"))

    def effect_elements(self, elements: Sequence[el.Element], place: Place) -> None:
        _Checker(self.rules, None).elements(elements, "effect", place)

    def _modifier(self, modifier: el.Modifier, holder: Holder, place: Place) -> None:
        w.known_words([modifier.kind], self.rules.shorthands, "a kind of modifier", (*place, "kind"))
        used = fields_used(self.rules, modifier.kind)
        used |= {"only"} if {"types", "conditions"} & used else set()
        for field in ("on", "only", "amount"):
            unused = getattr(modifier, field) and field not in used
            w.refuse_if(unused, f'A "{modifier.kind}" modifier does nothing with "{field}".', (*place, field))
        if modifier.when in TURN_EDGES:
            w.refuse_if(
                "edge" not in used,
                f'A "{modifier.kind}" modifier has no "{modifier.when}".',
                (*place, "when"),
            )
        if modifier.kind == "damage":
            w.refuse_if(
                modifier.on not in ((), ("attacked",)), 'Here "on" can only be "attacked".', (*place, "on")
            )
        if modifier.per_level:
            w.refuse_if(
                holder not in ("effect", "condition"), "Only a condition has levels.", (*place, "per_level")
            )
            w.refuse_if(not modifier.amount, "This does nothing without an amount.", (*place, "per_level"))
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
        w.refuse_if(not element.on, 'Say what it is on, such as on = ["attack"].', place)
        w.check_tests(self.rules, element.only, (*place, "only"))
        known = w.AFTER_A_ROLL if {"damage", "damage_taken"}.issuperset(element.on) else w.BEFORE_A_ROLL
        if element.on == ("damage_roll",):
            known = w.BEFORE_A_ROLL | {"damage"}
        if "healed" in element.on:
            known = w.IN_A_FIGHT
        if "max_hp" in element.on:
            fixed = element.when or element.once or element.only
            w.refuse_if(fixed, 'A change to the maximum takes no "when", "once" or "only".', place)
            known = w.OWN
        w.check_when(self.rules, element.when, known, (*place, "when"))
        return known

    def bonus(self, bonus: el.Bonus, _: Holder, place: Place) -> None:
        known = self._reach(bonus, place)
        dice = {"defence", "dc", "max_hp", "healed"}.isdisjoint(bonus.on)
        w.check_amount(self.rules, bonus.amount, known, (*place, "amount"), dice=dice)
        w.refuse_if(bonus.sets and bonus.on != ("defence",), "Only the defence can be set.", (*place, "sets"))
        stray = (bonus.damage_type or not bonus.doubles) and {
            "damage",
            "damage_taken",
            "damage_roll",
        }.isdisjoint(bonus.on)
        w.refuse_if(stray, "Only damage has a damage type.", (*place, "damage_type"))
        self.damage_types(w.given(bonus.damage_type), (*place, "damage_type"))
        w.refuse_if(bonus.wounds and "max_hp" not in bonus.on, 'This goes with "max_hp".', (*place, "wounds"))

    def edge(self, edge: el.Edge, _: Holder, place: Place) -> None:
        self._reach(edge, place)
        w.refuse_if(
            not (edge.roll or edge.reroll or edge.least or edge.least_total),
            'Give "roll", "reroll" or "least".',
            place,
        )
        w.refuse_if(
            edge.roll
            and (
                not {"healing", "healed", "damage_roll"}.isdisjoint(edge.on)
                or ("damage" in edge.on and edge.roll != "advantage")
            ),
            "Of other dice, only damage can have advantage.",
            (*place, "roll"),
        )
        w.refuse_if(
            edge.least_total and not set(edge.on).issubset((*get_args(el.Scope), "damage")),
            "Only a test or a hit's damage has a least total.",
            (*place, "least_total"),
        )
        for field in ("reroll", "least"):
            w.check_range(getattr(edge, field), 0, 1000, "A face", (*place, field))

    def degree(self, degree: el.Degree, _: Holder, place: Place) -> None:
        self._reach(degree, place)
        w.refuse_if("initiative" in degree.on, "Initiative has no degree.", (*place, "on"))
        changes = degree.becomes or degree.shift
        w.refuse_if(
            not (changes or degree.fails or degree.critical_range),
            'Give "fails", "critical_range", "becomes" or "shift".',
            place,
        )
        w.refuse_if(
            degree.was and not changes, 'This does nothing without "becomes" or "shift".', (*place, "was")
        )
        w.check_range(degree.critical_range, 2, 20, "The critical range", (*place, "critical_range"))
        w.check_range(degree.shift, -3, 3, "A shift", (*place, "shift"))

    def damage_rule(self, rule: el.DamageRule, _: Holder, place: Place) -> None:
        self.damage_types(rule.only, (*place, "only"))
        w.check_when(self.rules, rule.when, w.EVERYTHING, (*place, "when"))
        circular = rule.change == "immune" and "immune" in facts_in(rule.when)
        w.refuse_if(circular, "An immunity cannot hang on another.", (*place, "when"))
        needed = rule.change in ("erode", "reduce", "threshold")
        w.refuse_if(needed and not rule.amount, f'"{rule.change}" needs an amount.', place)
        if rule.amount:
            w.refuse_if(
                not needed and rule.change not in ("resist", "vulnerable"),
                f'"{rule.change}" takes no amount.',
                (*place, "amount"),
            )
            w.check_amount(
                self.rules, rule.amount, w.EVERYTHING, (*place, "amount"), dice=rule.change == "reduce"
            )
        w.refuse_if(
            rule.change == "threshold" and rule.only, "A threshold is for all damage.", (*place, "only")
        )

    def restriction(self, restriction: el.Restriction, _: Holder, place: Place) -> None:
        w.refuse_if(
            not (restriction.forbids or restriction.conditions or restriction.suppresses),
            'Give "forbids" or "conditions".',
            place,
        )
        quelled = [*self.rules.conditions, "magic", EARLIER_SPELLS, EARLIER_CASTINGS]
        w.known_words(restriction.suppresses, quelled, "a condition", (*place, "suppresses"))
        w.refuse_if(
            restriction.suppresses and restriction.when, 'Suppressing takes no "when".', (*place, "when")
        )
        w.known_words(restriction.conditions, self.rules.conditions, "a condition", (*place, "conditions"))
        w.check_when(
            self.rules, restriction.when, w.OWN if restriction.forbids else w.BEFORE_A_ROLL, (*place, "when")
        )
        asked = set(facts_in(restriction.when))
        circular = "immune" in asked or (restriction.forbids and asked & {"able", "cannot"})
        w.refuse_if(circular, "A restriction cannot hang on another.", (*place, "when"))
        lasting = set(restriction.forbids) - {"healing", "temp_hp", "slaying"}
        w.refuse_if(
            restriction.once and lasting,
            "Nothing would use this up. Give it a duration instead.",
            (*place, "once"),
        )

    def resource(self, resource: el.Resource, holder: Holder, place: Place) -> None:
        w.refuse_if(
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
        w.refuse_if(
            not any(
                (grant.actions, grant.qualities, grant.half, grant.damage_type, grant.waives, grant.pierces)
            ),
            'Give "actions" or "qualities".',
            place,
        )
        w.refuse_if(grant.once, "Nothing would use this up. Give it a duration instead.", (*place, "once"))
        w.check_when(self.rules, grant.when, w.BEFORE_A_ROLL, (*place, "when"))
        self.damage_types(w.given(grant.damage_type), (*place, "damage_type"))
        self.damage_types(grant.replaces, (*place, "replaces"))
        w.refuse_if(
            grant.replaces and not grant.damage_type,
            'This does nothing without "damage_type".',
            (*place, "replaces"),
        )
        self.damage_types(grant.pierces, (*place, "pierces"))
        w.refuse_if(
            grant.unheld and not grant.waives, 'This does nothing without "waives".', (*place, "unheld")
        )
        w.refuse_if(
            grant.stored and not grant.waives, 'This does nothing without "waives".', (*place, "stored")
        )
        if grant.actions or grant.waives:
            w.refuse_if(
                holder != "effect",
                "Only an effect that an action gives can lend actions.",
                (*place, "actions"),
            )
            w.refuse_if(
                grant.when or grant.level,
                'Actions are lent for as long as the effect lasts, with no "when" or "level".',
                place,
            )
        for index, action in enumerate(grant.actions):
            _Checker(self.rules, None).action(action, (*place, "actions", index))

    def area(self, area: el.Area, holder: Holder, place: Place) -> None:
        w.refuse_if(
            holder in ("stat block", "optional trait"),
            "An area goes by the name of its trait or effect, and is always there.",
            place,
        )
        w.check_when(self.rules, area.when, w.IN_A_FIGHT | {"other"}, (*place, "when"))
        w.check_range(area.capacity, 0, MAX_STAT, "This", (*place, "capacity"))
        self.effect_elements(area.inside, (*place, "inside"))

    def trigger(self, trigger: el.Trigger, holder: Holder, place: Place) -> None:
        in_effect = holder in ("effect", "condition")
        w.check_qualities(self.rules, trigger.qualities, place)
        w.refuse_if(not trigger.on, 'Say what sets it off, such as on = "turn_start".', place)
        idle = not trigger.steps and (trigger.offer or not trigger.once_a_turn)
        w.refuse_if(idle, "Say what it does, such as damage or a condition.", place)
        of_an_effect = "source" in (trigger.to, trigger.whose) or set(trigger.on).issubset(_OF_AN_EFFECT)
        w.refuse_if(
            of_an_effect and not in_effect, "Only an effect has a source, a beginning and an end.", place
        )
        w.refuse_if("acted" in trigger.on and not in_effect, 'Only an effect hears "acted".', (*place, "on"))
        unheard = trigger.whose != "self" and not set(trigger.on).isdisjoint(_OF_AN_EFFECT)
        w.refuse_if(
            unheard, "An effect begins and ends on its bearer, and on nobody else.", (*place, "whose")
        )
        if holder == "optional trait":
            w.refuse_if(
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
        w.refuse_if(unspent, 'This does nothing without spends = "slot".', (*place, "slot"))
        w.refuse_if(
            (trigger.to == "held") != bool(trigger.held_by), '"held_by" goes with to = "held".', place
        )
        w.refuse_if(
            trigger.quiet and not trigger.offer, 'This does nothing without "offer".', (*place, "quiet")
        )
        w.refuse_if(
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
        bearer.resources([name for name in trigger.spends if name != "slot"], (*place, "spends"))
        bearer.steps(
            trigger.steps,
            Setting(known if trigger.to == "self" else known | {"other"}, trigger, in_effect),
            place,
        )
        if bearer.creature:
            count_swings(bearer.creature, trigger.steps, ("The trigger",), place)

    def action(self, action: a.Action, place: Place) -> None:
        w.check_name(action.name, (*place, "name"))
        w.check_qualities(self.rules, action.qualities, place)
        w.check_range(action.actions, 0, 100, "A number of actions", (*place, "actions"))
        uncounted = action.actions != 1 and not (self.rules.actions_a_turn and action.kind == "action")
        w.refuse_if(uncounted, "No actions are counted here.", (*place, "actions"))
        w.refuse_if(action.cooldown and not action.uses, 'This needs "uses".', (*place, "cooldown"))
        w.check_amount(self.rules, action.cooldown or 0, frozenset(), (*place, "cooldown"))
        w.check_range(action.recharge, 1, 6, "Recharge", (*place, "recharge"))
        w.check_range(action.uses, 1, MAX_STAT, "Uses", (*place, "uses"))
        w.check_range(action.cost, 0, 100, "A cost", (*place, "cost"))
        w.check_range(action.level, 0, 20, "A spell's level", (*place, "level"))
        w.check_range(action.lasts, 1, MAX_STAT, "The number of rounds", (*place, "lasts"))
        w.check_when(self.rules, action.needs, w.IN_A_FIGHT | {"other"}, (*place, "needs"))
        if not (action.uses or action.recharge):
            self.resources(w.given(action.pool), (*place, "pool"))
        w.refuse_if(
            action.or_pool and not action.uses, 'This does nothing without "uses".', (*place, "or_pool")
        )
        self.resources(w.given(action.or_pool), (*place, "or_pool"))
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
            self.steps(way.steps, Setting(w.BEFORE_A_ROLL), place)
            if self.creature:
                count_swings(self.creature, way.steps, (action.name,), place)


_CHECKS = {kind: getattr(_Checker, kind.__struct_config__.tag) for kind in get_args(el.FullElement)}


def _field_of(modifier: el.Modifier, cause: str, inner: Place) -> Place:
    """The field of a short modifier that an error in one of its elements came from."""
    for field in ("only", "unless"):
        if any(f'"{word}"' in cause for word in getattr(modifier, field)):
            return (field,)
    return inner[:1] if inner and inner[0] in el.Modifier.__struct_fields__ else ()
