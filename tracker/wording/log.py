"""The GM's log. It reads only what the journal holds, so an old fight always reads the same."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, get_args

from msgspec.structs import replace

from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.amendments import Retarget
from tracker.model.creature import Build, classes_words
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import READIED, State
from tracker.wording import arithmetic as sums
from tracker.wording.amendments import amendment_words
from tracker.wording.corrections import correction_heading, correction_lines
from tracker.wording.effects import effect_ending, effect_name, effect_note
from tracker.wording.elements import elements_words
from tracker.wording.lines import Line, Span, line
from tracker.wording.log_rolls import EVIDENT, RollsLog
from tracker.wording.mob_log import gather_attacks
from tracker.wording.own_words import reworded
from tracker.wording.words import aside, capital, counted, gathered, listed

NOTHING = line(("Nothing changes", "dim"))
_CONCENTRATING: Span = (". Concentrating", "effect")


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


class _Log(RollsLog):
    @cached_property
    def round(self) -> int:
        """That of the event in hand. The entry's own is the one that it leads to."""
        begun = (event.round for event in self.entry.events[self.at :] if type(event) is e.RoundStarted)
        return next(begun, self.entry.round + 1) - 1

    # Effects and resources

    def effect_added(self, event: e.EffectAdded) -> None:
        effect = event.effect
        ending = effect_ending(self.rules, self.state, effect, self.round)
        remarks = [
            f"from {event.cause}" * (event.cause not in ("", effect.name, effect.name.removeprefix("no "))),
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
        cause = "" if event.cause in EVIDENT or event.cause == event.name else event.cause
        if (event.name, event.cause) == (READIED, "used"):
            self.rows.tell(event.who, ("that was the readied action", "dim"))
            return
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
            event.who, lost, (event.name, "effect"), aside("" if event.cause in EVIDENT else event.cause)
        )

    def resource_changed(self, event: e.ResourceChanged) -> None:
        if event.cause == "counted":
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
        if event.by:
            self._trigger_cost(event, "now spent" if left == f"{event.by} spent" else left)
        elif self.action and self.action.who == event.who:
            self.costs.append((f". {capital(left)}", "dim"))
        else:
            self.rows.tell(event.who, (left, "dim"))

    def _trigger_cost(self, event: e.ResourceChanged, left: str) -> None:
        """Its costs close one line, as an action's do."""
        earlier = self.entry.events[self.at - 1]
        if not (self.paying and type(earlier) is e.ResourceChanged and earlier.by == event.by):
            self.paying = self.rows.add(self.label(event.who), (f" {event.by}", "strong"))
        self.paying.closing.append((f". {capital(left)}", "dim"))

    def rested(self, event: e.Rested) -> None:
        kind = "Long" if event.long else "Short"
        self.rows.add(
            (reworded(self.rules, f"{kind} rest: "), "strong"), *gathered(map(self.label, event.who))
        )

    # Who is in the fight

    def creature_joined(self, event: e.CreatureJoined) -> None:
        new = event.combatant
        facts = [new.name * (new.name != new.label), "ally" * (new.side == "ally"), "hidden" * new.hidden]
        facts.append(new.alias and f'seen as "{new.alias}"')
        self.rows.tell(new.id, ("joined", "plain"), aside(", ".join(filter(None, facts))))

    def creature_left(self, event: e.CreatureLeft) -> None:
        self.rows.tell(event.who, (event.beaten or "removed", "plain"))

    def creature_edited(self, event: e.CreatureEdited) -> None:
        classes = classes_words((event.creature.build or Build()).classes)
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
        waves = (
            f"{reserve.count} {reserve.creature.name} in round {reserve.wave}" for reserve in event.reserves
        )
        self.rows.add(("In reserve: ", "strong"), (", ".join(waves) or "nobody", "plain"))

    # The order

    def initiative_set(self, event: e.InitiativeSet) -> None:
        if event.cause == "moved":
            return
        test = self.initiative.pop(event.who, None)
        how = aside("group" * (event.cause == "group"))
        if test:
            how = aside(
                sums.working(test) * bool(test.terms or len(test.faces) > 1),
                sums.edge_words(self.rules, test),
            )
        result: Span = (f" {event.initiative}", "strong")
        self.rows.item("Initiative", self.label(event.who), result, how, rank=-event.initiative)

    def order_changed(self, event: e.OrderChanged) -> None:
        if isinstance(move := self.entry.command, c.Move):
            where = "after" if move.after else "before"
            self.rows.tell(move.who, (f"moved to just {where} ", "plain"), self.label(move.beside))

    def round_started(self, event: e.RoundStarted) -> None:
        self.round = event.round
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
        other = [self.label(event.amendment.to)] if isinstance(event.amendment, Retarget) else []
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
