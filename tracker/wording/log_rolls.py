"""The GM's log of actions, tests and hit points."""

from collections import Counter
from functools import cached_property
from typing import Any

from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.wording import arithmetic as sums
from tracker.wording.lines import Span
from tracker.wording.log_rows import Row, Rows
from tracker.wording.predicates import needs_words
from tracker.wording.words import aside, capital, counted, death_saves, gathered, label, status_span

# Causes that the same line has already made plain.
EVIDENT = frozenset({"saved", "failed save", "healed", "knocked out", "dying", "dead", "rest"})
_MANY = 4  # saves against one thing, from which they are gathered by result


class RollsLog:
    """One method for each event, by its tag. `log.py` has the rest of them."""

    def __init__(self, rules: RuleSet, state: State, entry: Entry) -> None:
        self.rules, self.state, self.entry = rules, state, entry
        self.at = 0
        self.rows = Rows(self.label)
        self.action: e.ActionUsed | None = None
        self.heading: Row | None = None  # the action's own line, if it needs one
        self.costs: list[Span] = []  # close the action's first line
        self.paying: Row | None = None  # the line of the latest trigger that has a cost
        self.opening = False  # the next attack is the action's first line
        self.damage: e.DamageRolled | None = None  # waiting for the one creature that takes it
        self.dice = ""  # of healing, waiting likewise
        self.initiative: dict[int | None, e.Tested] = {}
        self.remarks: tuple[int, list[str]] = 0, []  # on the latest effect, after its bearer

    @cached_property
    def savers(self) -> Counter[str]:
        """How many make each of the entry's saves."""
        events = self.entry.events
        saves = (event for event in events if type(event) is e.Tested and event.kind == "save")
        return Counter(step for step, _ in {(_step_of(save), save.who) for save in saves})

    def label(self, who: int) -> Span:
        return label(self.state.creatures[who])

    def ahead(self, wanted: tuple[type, ...], stop: tuple[type, ...], most: int) -> list[Any]:
        """The first few later events of the wanted kinds, as far as one of the kinds that `stop`."""
        found, events = [], self.entry.events
        for index in range(self.at + 1, len(events)):
            if type(events[index]) in stop:
                break
            if type(events[index]) in wanted:
                found.append(events[index])
                if len(found) == most:
                    break
        return found

    def follows(self, kind: type) -> bool:
        return self.at > 0 and type(self.entry.events[self.at - 1]) is kind

    def shared(self, spans: list[Span]) -> None:
        """Dice that several creatures share go above them all."""
        if self.heading and not self.heading.named:
            self.heading.spans += [(": ", "plain"), *spans]
            self.heading.named = True
        elif isinstance(self.entry.command, c.CallSave):
            self.rows.open_section_with(("Damage: ", "plain"), *spans)
        else:
            self.rows.add(("Rolled ", "plain"), *spans)

    # Actions and tests

    def action_used(self, event: e.ActionUsed) -> None:
        self.rows.section()
        self.action, self.heading, self.costs = event, None, []
        first = self.ahead((e.Tested,), (e.ActionUsed, e.DamageRolled), 1)
        self.opening = bool(first) and (first[0].kind, first[0].name) == ("attack", event.action)
        if self.opening:
            return
        targets = gathered(map(self.label, dict.fromkeys(event.targets)))
        self.heading = self.rows.add(self.label(event.who), (f" {event.action}", "strong"), _choices(event))
        self.heading.closing = self.costs
        if targets and event.targets != (event.who,) and not (first and first[0].kind == "attack"):
            self.heading.spans += [(" → ", "plain"), *targets]

    def tested(self, test: e.Tested) -> None:
        if test.kind == "initiative":
            self.initiative[test.who] = test
            return
        title = sums.title_of(self.rules, test)
        if test.kind == "save" and test.who and self.savers[_step_of(test)] >= _MANY:
            self._one_of_many(test, test.who, title)
            return
        spans: list[Span] = [("Attack", "strong") if test.who is None else self.label(test.who)]
        spans.append((f" {title}" if title and test.who is not None else "", "strong"))
        subject = test.who
        if test.kind == "attack" and test.against is not None:
            subject = test.against
            if self.action and self.opening:
                spans.append(_choices(self.action))
            spans += [(" → ", "plain"), self.label(subject)]
        elif test.contest:
            spans += [(" against ", "plain"), self.label(test.against)] if test.against else []
        elif not (self.action and test.cause == self.action.action):
            spans.append(aside(f"to end {test.cause}" if test.ends else test.cause))
        row = self.rows.add(
            *spans, (": ", "plain"), *sums.tested_spans(self.rules, test, test.contest), about=subject
        )
        if self.opening:
            row.closing, self.opening = self.costs, False

    def _one_of_many(self, test: e.Tested, who: int, title: str) -> None:
        """What comes of these saves then has lines of its own, which merge where they are alike."""
        cause = "" if self.action and test.cause == self.action.action else test.cause
        heading, result = sums.one_of_many(self.rules, test, capital(title) + aside(cause)[0])
        self.rows.close(who)
        self.rows.item(heading, self.label(who), *result)

    def triggered(self, event: e.Triggered) -> None:
        """One that ran is named by what it did."""
        if event.offered and not event.quiet and not (event.moment == "hitting" and self._blow_kills()):
            accept = f" may apply. If it does: accept {self.state.creatures[event.who].label}"
            self.rows.add(
                self.label(event.who), ("'s ", "plain"), (event.cause, "effect"), (accept, "warning")
            )

    def _blow_kills(self) -> bool:
        """Then more damage is of no use to anyone."""
        events = self.entry.events
        attacks = (
            test for test in reversed(events[: self.at]) if type(test) is e.Tested and test.kind == "attack"
        )
        struck = next((test.against for test in attacks), None)
        return any(
            type(end) is e.StatusChanged and (end.who, end.status) == (struck, "dead") for end in events
        )

    def began_overhearing(self, event: e.BeganOverhearing) -> None:
        """Nothing that a person would notice."""

    def switched(self, event: e.Switched) -> None:
        self.rows.tell(
            event.who, (event.name, "effect"), (f" switched {'on' if event.on else 'off'}", "plain")
        )

    def need_unmet(self, event: e.NeedUnmet) -> None:
        proviso = needs_words(self.rules, event.needs).replace("the other", "the target")
        needs = f" may use {event.action} only if {proviso}. Undo if that is not so"
        self.rows.add(self.label(event.who), (needs, "warning"))

    def cancelled(self, event: e.Cancelled) -> None:
        if event.what == "spell":
            stops: Span = (" stops the spell", "warning")
            self.rows.add(self.label(event.who), ("'s ", "plain"), (event.cause, "effect"), stops)
            return
        self.rows.tell(event.who, (f"stops the {event.what} with ", "plain"), (event.cause, "effect"))

    def group_checked(self, event: e.GroupChecked) -> None:
        outcome: Span = ("success", "good") if event.success else ("failure", "bad")
        self.rows.add(("Group", "strong"), (f": {event.passed} of {event.of} passed, ", "plain"), outcome)

    def attack_counted(self, event: e.AttackCounted) -> None:
        """The next attack's sum shows it."""

    def swings_held(self, event: e.SwingsHeld) -> None:
        held = f" has {counted(event.count, 'attack')} left: the target is down"
        self.rows.add(self.label(event.who), (held, "warning"))

    # Hit points

    def damage_rolled(self, event: e.DamageRolled) -> None:
        takers = [later for later in self.ahead((e.DamageTaken,), (e.DamageRolled,), 3) if not later.set]
        self.damage = event if len(takers) == 1 else None
        if not self.damage and any("d" in part.roll.dice for part in event.parts):
            self.shared(sums.rolled_spans(event))

    def damage_taken(self, event: e.DamageTaken) -> None:
        if event.set:
            self.rows.hit_points(event.who, event.hp, event.max_hp, event.temp_hp)
            return
        if event.cause:
            self.rows.close(event.who)
        row = self.rows.about(event.who)
        row.sentence(*sums.taken_spans(event, self.damage))
        if event.cause:
            row.spans.append((f" from {event.cause}", "effect"))
        elif event.source is not None and isinstance(self.entry.command, c.DealDamage):
            row.spans += [(" from ", "plain"), self.label(event.source)]
        if event.absorbed:
            row.spans.append((f", {event.absorbed} off temp", "dim"))
        self.damage = None
        self.rows.hit_points(event.who, event.hp, event.max_hp, event.temp_hp)

    def dice_rolled(self, event: e.DiceRolled) -> None:
        total: Span = (str(event.roll.total), "strong")
        dice = sums.dice_words(event.roll)
        if event.purpose == "recharge" and event.who is not None:
            ready = event.roll.total >= (event.needed or 0)
            self.rows.add(
                self.label(event.who),
                (f" {event.name} recharge", "strong"),
                (f": {event.roll.total}, needs {event.needed}, ", "plain"),
                ("ready", "good") if ready else ("still spent", "bad"),
            )
        elif event.purpose == "roll":
            self.rows.add(
                ("Rolled ", "plain"), total, aside(dice), (f" for {event.name}" * bool(event.name), "effect")
            )
        elif event.purpose == "hit points" and (joined := self.ahead((e.CreatureJoined,), (), 1)):
            self.rows.item(
                "Hit points", self.label(joined[0].combatant.id), (" ", "plain"), total, aside(dice)
            )
        elif len(self.ahead((e.Healed, e.TempHpGained, e.MaxHpChanged), (e.DiceRolled,), 2)) == 1:
            self.dice = dice and f"{dice} = {event.roll.total}"
        elif dice:
            self.shared([total, (f" {event.purpose}", "plain"), aside(dice)])

    def gained(self, who: int, what: Span, amount: int, cause: str = "") -> None:
        dice, self.dice = self.dice.removesuffix(f" = {amount}"), ""
        row = self.rows.about(who)
        subject = [] if row.subjects else [self.label(who), (" ", "plain")]
        row.sentence(*subject, what, aside(dice, cause))

    def healed(self, event: e.Healed) -> None:
        if not event.set:
            self.gained(event.who, (f"healed {event.amount}", "good"), event.amount, event.cause)
        self.rows.hit_points(event.who, event.hp, event.max_hp)

    def temp_hp_gained(self, event: e.TempHpGained) -> None:
        temp_hp = event.temp_hp - event.pool
        if event.to_pool:
            if event.pool:
                self.rows.tell(event.who, (f"{event.pool} hp in its form", "good"), aside(event.cause))
            return
        if not (event.offered or temp_hp):
            self.rows.tell(event.who, ("no temp hp", "plain"), aside(event.cause))
            return
        kept = f"keeps the higher {temp_hp}" if temp_hp > event.offered else ""
        self.gained(
            event.who,
            (f"{event.offered} temp hp", "good"),
            event.offered,
            "; ".join(filter(None, (kept, event.cause))),
        )

    def max_hp_changed(self, event: e.MaxHpChanged) -> None:
        if not event.change:
            return
        change: Span = (f"maximum hp {event.change:+}", "good" if event.change > 0 else "damage")
        self.gained(event.who, change, event.change, event.cause)
        self.rows.hit_points(event.who, event.hp, event.max_hp)

    def status_changed(self, event: e.StatusChanged) -> None:
        if event.status == "dead" and any(
            type(later) is e.StatusChanged and (later.who, later.status) == (event.who, "stable")
            for later in self.entry.events[self.at :]
        ):
            return  # the blow spares its victim
        cause = "" if event.cause in EVIDENT else event.cause
        self.rows.tell(event.who, status_span(event), aside(cause))

    def death_saves_counted(self, event: e.DeathSavesCounted) -> None:
        self.rows.tell(event.who, (f"at {death_saves(event.successes, event.failures)}", "warning"))


def _step_of(test: e.Tested) -> str:
    """An area asks each creature by a trigger of its own, and those saves are still against one thing."""
    step = test.key.partition("/")[0]
    return test.cause if "~" in step and test.cause not in ("", "concentration") else step


def _choices(action: e.ActionUsed) -> Span:
    return aside(", ".join([*action.options, *([f"slot {action.slot}"] if action.slot else [])]))
