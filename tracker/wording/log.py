"""The GM's log. It reads only what the journal holds, so an old fight always reads the same."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, get_args

from msgspec.structs import replace

from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.creature import Build
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.wording import arithmetic as sums
from tracker.wording.amendments import amendment_words
from tracker.wording.characters import classes_words
from tracker.wording.corrections import correction_heading, correction_lines
from tracker.wording.effects import effect_ending, effect_name, effect_note
from tracker.wording.elements import elements_words
from tracker.wording.lines import Line, Span, line
from tracker.wording.log_rows import Row, Rows
from tracker.wording.mob_log import gather_attacks
from tracker.wording.predicates import when_words
from tracker.wording.words import aside, capital, counted, death_saves, gathered, label, listed, status_span

NOTHING = line(("Nothing changes", "dim"))
# Causes that the same line has already made plain.
_EVIDENT = frozenset({"saved", "failed save", "healed", "knocked out", "dying", "dead", "rest"})
_CONCENTRATING: Span = (". Concentrating", "effect")
_MANY = 4  # saves against one thing, from which they are gathered by result


def entry_lines(rules: RuleSet, state: State, entry: Entry) -> list[Line]:
    """Word an entry. `state` is any at or after it, and gives only labels and names."""
    log = _Log(rules, state, entry)
    told: set[int] | None = None
    for log.at, event in enumerate(entry.events):
        if told is None and type(event) is not e.Amended:
            told = gather_attacks(rules, entry, log.rows)
        if not told or log.at not in told:
            _HANDLERS[type(event)](log, event)
    lines = log.rows.lines() or [NOTHING]
    if entry.inserted:
        lines[0] = line(("Put in later: ", "warning"), lines[0])
    if entry.secret:
        lines[0] = line(("Secret: ", "warning"), lines[0])
    rollers = list(filter(None, dict.fromkeys(entry.asked.values())))
    credits = [f"Sent by {entry.by}."] * bool(entry.by) + [f"Rolled by {listed(rollers)}."] * bool(rollers)
    return [*lines, line((" ".join(credits), "dim"))] if credits else lines


class _Log:
    def __init__(self, rules: RuleSet, state: State, entry: Entry) -> None:
        self.rules, self.state, self.entry = rules, state, entry
        self.at = 0
        self.rows = Rows(self.label)
        self.action: e.ActionUsed | None = None
        self.heading: Row | None = None  # the action's own line, if it needs one
        self.costs: list[Span] = []  # close the action's first line
        self.opening = False  # the next attack is the action's first line
        self.damage: e.DamageRolled | None = None  # waiting for the one creature that takes it
        self.dice = ""  # of healing, waiting likewise
        self.initiative: dict[int | None, e.Tested] = {}
        self.remarks: tuple[int, list[str]] = 0, []  # on the latest effect, after its bearer

    @cached_property
    def savers(self) -> Counter[str]:
        """How many make each of the entry's saves."""
        events = self.entry.events
        return Counter(
            _step_of(event) for event in events if type(event) is e.Tested and event.kind == "save"
        )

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
        heading, result = sums.one_of_many(test, capital(title) + aside(cause)[0])
        self.rows.close(who)
        self.rows.item(heading, self.label(who), *result)

    def triggered(self, event: e.Triggered) -> None:
        """One that ran is named by what it did."""
        if event.offered and not event.quiet:
            accept = f" may apply. If it does: accept {self.state.creatures[event.who].label}"
            self.rows.add(
                self.label(event.who), ("'s ", "plain"), (event.cause, "effect"), (accept, "warning")
            )

    def began_overhearing(self, event: e.BeganOverhearing) -> None:
        """Nothing that a person would notice."""

    def switched(self, event: e.Switched) -> None:
        self.rows.tell(
            event.who, (event.name, "effect"), (f" switched {'on' if event.on else 'off'}", "plain")
        )

    def need_unmet(self, event: e.NeedUnmet) -> None:
        needs = f" may use {event.action} only {when_words(self.rules, event.needs)}. Undo if that is not so"
        self.rows.add(self.label(event.who), (needs, "warning"))

    def cancelled(self, event: e.Cancelled) -> None:
        if event.what == "spell":
            fails: Span = ("The spell fails: ", "warning")
            self.rows.add(fails, self.label(event.who), ("'s ", "plain"), (event.cause, "effect"))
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
        takers = [each for each in self.ahead((e.DamageTaken,), (e.DamageRolled,), 3) if not each.set]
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
        if not (event.offered or event.temp_hp):
            self.rows.tell(event.who, ("no temp hp", "plain"), aside(event.cause))
            return
        kept = f"keeps the higher {event.temp_hp}" if event.temp_hp > event.offered else ""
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
        cause = "" if event.cause in _EVIDENT else event.cause
        self.rows.tell(event.who, status_span(event), aside(cause))

    def death_saves_counted(self, event: e.DeathSavesCounted) -> None:
        self.rows.tell(event.who, (f"at {death_saves(event.successes, event.failures)}", "warning"))

    # Effects and resources

    def effect_added(self, event: e.EffectAdded) -> None:
        effect = event.effect
        ending = effect_ending(self.rules, self.state, effect, self.entry.round)
        remarks = [
            f"from {event.cause}" * (event.cause not in ("", effect.name)),
            elements_words(self.rules, effect.elements, effect.level, inside=effect.inside),
            ending,
        ]
        earlier, self.remarks = self.remarks, (event.who, remarks)
        if earlier == self.remarks and any(remarks) and self.follows(e.EffectAdded):
            remarks = ["likewise"]
        self.rows.tell(event.who, (effect_name(effect), "effect"), aside(*remarks, effect_note(effect)))

    def effect_ended(self, event: e.EffectEnded) -> None:
        if event.cause == "dead" or (event.cause == "healed" and self.follows(e.StatusChanged)):
            return
        if not self.rows.is_latest(event.who):
            self.rows.close(event.who)
        cause = "" if event.cause in _EVIDENT or event.cause == event.name else event.cause
        self.rows.tell(event.who, (event.name, "effect"), (" ends", "plain"), aside(cause))

    def effect_resisted(self, event: e.EffectResisted) -> None:
        self.rows.tell(event.who, ("immune to ", "plain"), (event.name, "effect"))

    def concentration_began(self, event: e.ConcentrationBegan) -> None:
        if self.action and self.action.action == event.name:
            self.costs.append(_CONCENTRATING)
        else:
            self.rows.tell(event.who, ("concentrating on ", "plain"), (event.name, "effect"))
            self.rows.close(event.who)

    def concentration_ended(self, event: e.ConcentrationEnded) -> None:
        if self.action and (self.action.who, self.action.action, "expired") == (
            event.who,
            event.name,
            event.cause,
        ):
            self.costs[:] = [span for span in self.costs if span != _CONCENTRATING]  # nothing took hold
            return
        lost: Span = ("loses concentration on ", "warning")
        self.rows.tell(
            event.who, lost, (event.name, "effect"), aside("" if event.cause in _EVIDENT else event.cause)
        )

    def resource_changed(self, event: e.ResourceChanged) -> None:
        if event.cause == "counted" or event.by:
            self.rows.tell(
                event.who, (f"{event.resource} now {event.most - event.spent}", "plain"), aside(event.by)
            )
            return
        if event.cause not in ("used", "restored"):
            return  # the recharge die, the new turn or the rest has said it
        left = f"{event.resource} {'spent' if event.cause == 'used' else 'restored'}"
        if event.most > 1:
            left = f"{event.resource}: {event.most - event.spent} of {event.most} left"
        elif self.action and self.action.action == event.resource:
            left = "now spent"
        if self.action and self.action.who == event.who:
            self.costs.append((f". {capital(left)}", "dim"))
        else:
            self.rows.tell(event.who, (left, "dim"))

    def rested(self, event: e.Rested) -> None:
        kind = "Long" if event.long else "Short"
        self.rows.add((f"{kind} rest: ", "strong"), *gathered(map(self.label, event.who)))

    # Who is in the fight

    def creature_joined(self, event: e.CreatureJoined) -> None:
        new = event.combatant
        facts = [new.name * (new.name != new.label), "ally" * (new.side == "ally"), "hidden" * new.hidden]
        facts.append(new.alias and f'seen as "{new.alias}"')
        self.rows.tell(new.id, ("joined", "plain"), aside(", ".join(filter(None, facts))))

    def creature_left(self, event: e.CreatureLeft) -> None:
        self.rows.tell(event.who, (event.beaten or "removed", "plain"))

    def creature_edited(self, event: e.CreatureEdited) -> None:
        classes = classes_words(event.creature.build or Build())
        edited = f"edited, now {classes}" if classes else "stat block edited"
        self.rows.tell(event.who, (f"given {event.action}" if event.action else edited, "plain"))

    def details_changed(self, event: e.DetailsChanged) -> None:
        for words in _details_words(event.details):
            self.rows.tell(event.who, (words, "plain"))
        if event.public_label and event.public_label != self.state.creatures[event.who].label:
            self.rows.tell(event.who, (f"{event.public_label} to the players", "dim"))

    def reserves_changed(self, event: e.ReservesChanged) -> None:
        if event.arriving:
            self.rows.add(("Reinforcements arrive", "warning"))
            return
        waves = (f"{each.count} {each.creature.name} in round {each.wave}" for each in event.reserves)
        self.rows.add(("In reserve: ", "strong"), (", ".join(waves) or "nobody", "plain"))

    # The order

    def initiative_set(self, event: e.InitiativeSet) -> None:
        if event.cause == "moved":
            return
        test = self.initiative.pop(event.who, None)
        how = aside("group" * (event.cause == "group"))
        if test:
            how = aside(sums.working(test) * bool(test.terms or len(test.faces) > 1), sums.edge_words(test))
        result: Span = (f" {event.initiative}", "strong")
        self.rows.item("Initiative", self.label(event.who), result, how, rank=-event.initiative)

    def order_changed(self, event: e.OrderChanged) -> None:
        if isinstance(move := self.entry.command, c.Move):
            where = "after" if move.after else "before"
            self.rows.tell(move.who, (f"moved to just {where} ", "plain"), self.label(move.beside))

    def round_started(self, event: e.RoundStarted) -> None:
        self.rows.section()
        self.rows.add((f"Round {event.round}", "heading"))

    def turn_started(self, event: e.TurnStarted) -> None:
        if event.follows and self.ahead((e.TurnStarted,), (), 1):  # it passes with its group's
            return
        self.rows.section()
        if event.who is None:
            self.rows.add(("Nobody is left to act", "warning"))
        else:
            delayed = aside("delayed" * (event.resumed and not event.follows))
            inside: Span = (f" starts in {listed(event.inside)}" * bool(event.inside), "effect")
            self.rows.add(self.label(event.who), ("'s turn", "heading"), inside, delayed)

    def turn_delayed(self, event: e.TurnDelayed) -> None:
        self.rows.add(self.label(event.who), (" delays until after ", "plain"), self.label(event.after))

    def turn_shared(self, event: e.TurnShared) -> None:
        """Its action says so."""

    def swings_left(self, event: e.SwingsLeft) -> None:
        self.costs.append((f". {counted(event.count, 'attack')} to come" * bool(event.count), "dim"))

    def went_on(self, event: e.WentOn) -> None:
        self.rows.add(("The next fight: ", "strong"), (event.title, "plain"))

    def fight_ended(self, event: e.FightEnded) -> None:
        self.rows.add(("The fight is over", "heading"))

    # The GM's own word

    def retitled(self, event: e.Retitled) -> None:
        self.rows.add(("Title: ", "dim"), (event.title, "strong"))

    def noted(self, event: e.Noted) -> None:
        who = [] if event.who is None else [(" for ", "warning"), self.label(event.who)]
        self.rows.add(
            ("To the players" if event.public else "Note", "warning"), *who, (f": {event.text}", "plain")
        )

    def amended(self, event: e.Amended) -> None:
        who = event.amendment.who
        subject = [] if who is None else [self.label(who), (" ", "plain")]
        words = amendment_words(self.rules, event.amendment)
        other = [self.label(event.amendment.to)] if isinstance(event.amendment, c.Retarget) else []
        self.rows.add(("Amended: ", "warning"), *subject, (words, "plain"), *other)
        self.rows.section()

    def corrected(self, event: e.Corrected) -> None:
        """With the entry as it now reads, which may be far up the log."""
        rebuilt = self.entry.rebuilt if event.how != "dropped" else ()
        anew = entry_lines(self.rules, self.state, replace(rebuilt[0], inserted=False)) if rebuilt else []
        for spans in (correction_heading(event), *anew, *correction_lines(event)):
            self.rows.add(*((text, "plain" if role == "heading" else role) for text, role in spans))

    def faces_typed(self, event: e.FacesTyped) -> None:
        rolled = f"not typed, so rolled here: {sums.typed_words(event.rolled)}" * bool(event.rolled)
        unused = f"typed but not needed: {sums.typed_words(event.unused)}" * bool(event.unused)
        self.rows.add((capital("; ".join(filter(None, (rolled, unused)))), "warning" if unused else "dim"))


def _step_of(test: e.Tested) -> str:
    return test.key.partition("/")[0]


def _choices(action: e.ActionUsed) -> Span:
    return aside(", ".join([*action.options, *([f"slot {action.slot}"] if action.slot else [])]))


def _details_words(details: c.Details) -> list[str]:
    switches = (
        (details.hidden, "hidden", "revealed"),
        (details.own_dice, "real dice", "the tracker's dice"),
        (details.death_saves, "death saves at 0", "no death saves"),
    )
    texts = (
        (details.alias, 'seen as "{}"', "no alias"),
        (details.note, "note: {}", "no note"),
        (details.group, "in the group {}", "in no group"),
        (details.side, "side: {}", ""),
    )
    return [on if value else off for value, on, off in switches if value is not None] + [
        form.format(value) if value else empty for value, form, empty in texts if value is not None
    ]


# Each event is worded by the method that has the name of its tag.
_HANDLERS: dict[type, Callable[[_Log, Any], None]] = {
    kind: getattr(_Log, kind.__struct_config__.tag) for kind in get_args(e.Event)
}
