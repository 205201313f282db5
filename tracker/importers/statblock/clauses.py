"""One sentence of an outcome, clause by clause: damage, conditions, durations, drains and pushes.

A clause counts only if it is understood up to its end, so "takes 3 (1d6) damage for every 10 feet"
deals nothing. Words that we do not know and that may set a condition take the rest of the sentence with them,
and a trailing "only if" takes the clause before it too.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from tracker.importers.statblock.consequences import ABOUT_ANYONE, ABOUT_TARGET
from tracker.importers.statblock.hindrances import read_hindrance
from tracker.importers.statblock.leftovers import passes_over
from tracker.importers.statblock.outcome import Effect, Outcome, SavingThrow, Ways, victims_of
from tracker.importers.statblock.phrases import DURATION, TARGET, TURNS, duration_in
from tracker.importers.statblock.printed_damage import read_damage, untyped_damage
from tracker.importers.statblock.prose import (
    AMOUNT,
    CONDITION,
    COUNT,
    SIZE,
    dice_in,
    number,
    pattern,
    words_in,
)
from tracker.model import action as a
from tracker.model.element import Modifier, Trigger

_STATE = rf"(?:{CONDITION}|cursed|diseased|swallowed|engulfed|possessed)"
_STATES = rf"{_STATE}(?:(?:,? and |, ){_STATE}\b(?! conditions? ends)){{0,4}}"
_ESCAPE = r"(?: \(escaped?:? dc (?P<escape>\d{1,2})\))?"
_BY = r"(?: (?:by|with) (?:the |its )?[\w'-]+(?: (?:rot|lycanthropy))?)?"

_JOINT = pattern(r"(?:[,;:]? ?(?:and|but|then|in addition|additionally|also)\b ?|[,;] ?| )+")
_NEXT = pattern(r"[,;] | and | but ")
_ENDS = pattern(r"[.!]?$|[,;]| and\b| but\b")
_SUBJECT = pattern(rf"{TARGET}(?: also| instead)? ?")
_DOUBT = pattern(
    r"\b(?:if|unless|when(?:ever)?|while|after|before|each time|every|instead|or|until|must|can(?!')"
    r"|reduced to|sav(?:es?|ing)|fail(?:s|ed|ure)?|(?<!escape )dc|either|choice|chooses?|random\w*"
    r"|roll\w*)\b|:"
)
_LEAD_IN = pattern(
    r"(?:on|upon|in|at|against|during|with(?:out)?|for|once|should|as|by|under|only|next|otherwise|\w+ly,)\b"
)
_ONLY_IF = pattern(r"only\b|if\b(?![^,]*, )|unless\b|provided\b|except\b|when\b(?![^,]*, )|against\b")
_SOMEONE_ELSE = pattern(
    r"(?:the(?! (?:\w+ )?(?:target|creature) ?$)|an?|any|each|another|one|all|its|this)\b"
)
_OPEN_END = pattern(
    r",? (?:or )?(?:until|while|for (?!e(?:ach|very))"
    rf"|if (?:it is (?:an? )?(?:creature|{SIZE})|it doesn't have one"
    r"|the \w+ isn't already))(?:(?!,? and (?:repeats|the target is)).){0,400}"
)
_INSTEAD = pattern(r"\binstead\b")
_TAKES = pattern(r"(?:tak(?:es?|ing)|suffers?) ")
_CAUSE = "(?: due to (?:an )?[a-z]+ [a-z]+)?"
_LOSES = pattern(rf"loses? ({AMOUNT}) (?:hit points|hp)\b{_CAUSE}")
_TURNS = pattern(f" {TURNS}{_CAUSE}")
_VICTIMS_OWN = pattern(r"its|their|the (?:target|creature)")
_NEXT_TURN = pattern(r" at the (start|beginning|end) of (?:its|their) next turn(?=\.?$)")
_ON_FAILURE = pattern(r",? on a (?:failed (?:save|saving throw|one)|fail(?:ure)?)")
_MAX_CLAUSES = 30


@dataclass
class Sentence:
    outcome: Outcome
    ways: Ways
    label: str  # for an effect that has no name of its own
    save: SavingThrow | None = None  # the one that "repeats the save" means
    anchor: Effect | None = None  # what "while poisoned" or "until this grapple ends" refers to
    limit: str = ""  # whom it can affect, such as "Large or smaller"
    whole: bool = True
    fresh: list[Effect] = field(default_factory=list)  # those that a duration would time

    def read(self, text: str) -> None:
        at, of_target = 0, True
        opening = DURATION.match(text)
        if opening and text.startswith(",", opening.end()):
            at = opening.end()
        before = len(self.outcome.effects)
        last: tuple[int, int] | None = (
            None  # how much there was before the last clause, unless it opens a hit
        )
        for _ in range(_MAX_CLAUSES):
            if joint := _JOINT.match(text, at):
                at = joint.end()
            if at >= len(text.rstrip(".")):
                break
            if subject := _SUBJECT.match(text, at):
                at, of_target = subject.end(), True
                self.fresh = [effect for effect in self.fresh if effect.name == self.label]
            earlier, last = last, (len(self.outcome.damage), len(self.outcome.parts)) if at else None
            end = self._clause(text, at, of_target=of_target)
            if end is None:
                if earlier and not subject and _ONLY_IF.match(text, at):
                    del self.outcome.damage[earlier[0] :], self.outcome.parts[earlier[1] :]
                self.whole = False
                following = _NEXT.search(text, at + 1)
                end = following.start() if following else len(text)
                leads_in = not subject and (
                    _LEAD_IN.match(text, at) or (not at and text.startswith(", ", end))
                )
                if leads_in or _DOUBT.search(text, at, end):
                    break
                of_target = of_target and not _SOMEONE_ELSE.match(subject[0] if subject else text[at:end])
            at = end
        else:
            self.whole = False
        if opening and text.startswith(",", opening.end()):
            for effect in self.outcome.effects[before:]:
                effect.lasts(**duration_in(opening))

    def _clause(self, text: str, at: int, *, of_target: bool) -> int | None:
        """Model the clause that starts here, and say where it ends."""
        for words, model in ABOUT_ANYONE + (ABOUT_TARGET if of_target else []):
            if (found := words.match(text, at)) and _ENDS.match(text, found.end()):
                self.whole &= not passes_over(found)
                return found.end() if model(self, found) else None
        if not of_target:
            return None
        return self._damage(text, at) or self._conditions(text, at) or self._hindrance(text, at)

    def _damage(self, text: str, at: int) -> int | None:
        takes = _TAKES.match(text, at)
        if not (takes or self.whole):  # it goes on from words that we did not know
            return None
        start = takes.end() if takes else at
        if damage := read_damage(text, start, self.ways) or (
            untyped_damage(text, start) if takes or not at else None
        ):
            parts, end, whole = damage
        else:
            return self._bleeding(text, at)
        if turns := _TURNS.match(text, end):
            return self._timed(text, turns.end(), lambda: self._ongoing(parts, turns))
        if (once := _NEXT_TURN.match(text, end)) and takes and not self.anchor:
            moment: Any = "turn_end" if once[1].lower() == "end" else "turn_start"
            burst = Trigger((moment,), (a.Damage(tuple(parts)), a.RemoveEffect()))
            self.outcome.effect(self.label).elements.append(burst)
            return once.end()
        if failing := _ON_FAILURE.match(text, end):
            end = failing.end()
        # Damage that opens a hit is certain, whatever follows it.
        if self.anchor or not (_ENDS.match(text, end) or (at == 0 and not takes) or failing):
            return None
        if self.outcome.damage and not parts[0].type and "extra" in text[at:end]:
            parts[0] = replace(parts[0], type=self.outcome.damage[0].type)
        if self.limit:
            if not (clause := _limit_clause(self.limit)):
                return None
            parts = [replace(part, when=part.when or clause) for part in parts]
        if _INSTEAD.search(text, 0, end + len(" instead")):
            if self.limit or len(parts) != len(self.outcome.damage):
                return None
            self.outcome.damage.clear()
        self.outcome.damage += parts
        self.whole &= whole
        return end

    def _bleeding(self, text: str, at: int) -> int | None:
        loses = _LOSES.match(text, at)
        if not (loses and (dice := dice_in(loses[1])) and (turns := _TURNS.match(text, loses.end()))):
            return None
        loss = a.Drain(max_hp=False, dice=dice, hit_points=True)
        return self._timed(text, turns.end(), lambda: self._each_turn(loss, turns))

    def _holder(self) -> Effect:
        holds = [
            effect for effect in self.outcome.effects if effect.name in ("swallowed", "engulfed", "attached")
        ]
        return holds[0] if holds else self._bearer()

    def _each_turn(self, step: a.Step, turns: re.Match[str]) -> None:
        moment: Any = "turn_end" if turns[1].lower() == "end" else "turn_start"
        whose: Any = "self" if _VICTIMS_OWN.match(turns[2]) else "source"
        self._holder().elements.append(Trigger((moment,), (step,), whose=whose))

    def _ongoing(self, parts: list[a.DamagePart], turns: re.Match[str]) -> None:
        if not _VICTIMS_OWN.match(turns[2]):
            self._each_turn(a.Damage(tuple(parts)), turns)
            return
        effect = self._holder()
        for part in parts:
            only = (part.type,) if part.type else ()
            when: a.TurnEdge | None = "end" if turns[1].lower() == "end" else None
            effect.elements.append(Modifier("ongoing", only=only, when=when, amount=part.dice))

    def _conditions(self, text: str, at: int) -> int | None:
        found = _CONDITIONS.match(text, at)
        if not found:
            return None

        def add() -> None:
            for name in words_in(_STATE, found["states"] + (found["more"] or "")):
                effect = self.outcome.effect(name)
                if name == "cursed":
                    effect.notes += words_in("lycanthropy", found[0])
                if name == "grappled" and found["escape"]:
                    effect.escape = int(found["escape"])
                    effect.capacity = _limbs(found["limbs"] or "")
                if self.anchor and effect is not self.anchor:
                    effect.during = self.anchor.name
                elif self.limit and not (name == "restrained" and "until the grapple" in text):
                    effect.limit = self.limit
                    if not victims_of(self.limit):
                        said = self.limit if self.limit.startswith("not") else f"{self.limit} only"
                        effect.notes.append(said)
                self.fresh.append(effect)

        return self._timed(text, found.end(), add)

    def _hindrance(self, text: str, at: int) -> int | None:
        found = read_hindrance(text, at)
        if not found:
            return None
        (elements, note), end = found

        def add() -> None:
            effect = self._bearer()
            effect.elements += elements
            effect.notes += [note] if note else []

        return self._timed(text, end, add)

    def _bearer(self) -> Effect:
        """The effect that carries modifiers: the one they last as long as, or else one of their own."""
        if self.anchor:
            return self.anchor
        if not self.fresh or self.fresh[-1].name in ("prone", "grappled"):
            self.fresh.append(self.outcome.effect(self.label))
            self.fresh[-1].limit = self.limit
            self.whole &= not self.limit or bool(victims_of(self.limit))
        return self.fresh[-1]

    def _timed(self, text: str, at: int, add: Callable[[], None]) -> int | None:
        """Add an effect if its clause ends here, or with words that only say how long it lasts."""
        if failing := _ON_FAILURE.match(text, at):
            at = failing.end()
        timed = DURATION.match(text, at)
        rest = _OPEN_END.match(text, timed.end() if timed else at)
        end = rest.end() if rest else timed.end() if timed else at
        if not (timed or rest or _ENDS.match(text, end)):
            return None
        add()
        self.whole &= not rest and not (timed and timed["edge"] and not timed["whose"])
        if timed:
            for effect in self.fresh:
                effect.lasts(**duration_in(timed))
                if timed["held"] and effect.name != "grappled":
                    effect.during = "grappled"
            self.fresh = []
        return end


def _limit_clause(limit: str) -> str:
    """A part of the damage can ask only one thing of its target."""
    victims = victims_of(limit)
    if not victims or len(victims.unless) > 1:
        return ""
    if victims.largest:
        return f"other size <= {victims.largest}"
    return f"other is {victims.only[0]}" if victims.only else f"not other is {victims.unless[0]}"


def _limbs(words: str) -> int:
    """How many it can hold, from "one of four" or "both"."""
    count = words.lower().removeprefix("one of ")
    return number(count) if count != words.lower() and re.fullmatch(COUNT, count) else int(bool(words))


_CONDITIONS = pattern(
    r"(?:(?:is|are|be|becomes?|becoming|being|falls?|falling|lands?|remains?|gets?|gains?|has|have"
    r"|isn't grappled but has) )?"
    rf"(?:(?:also|instead|then|magically|psionically|instantly|knocked|the) ){{0,3}}(?P<states>{_STATES})\b"
    rf"(?: conditions?)?{_BY}{_ESCAPE}"
    rf"(?: from (?P<limbs>one of \w+|both(?: of the \w+'s \w+)?|all \w+) \w+)?(?P<more> and {_STATES}\b)?"
)
