"""One sentence of an outcome, clause by clause: damage, conditions, durations, drains and pushes.

A clause counts only if it is understood up to its end, so "takes 3 (1d6) damage for every 10 feet"
deals nothing. After a clause that sets a condition we do not know, nothing more in the sentence counts.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from tracker.importers.statblock.hindrances import drained_ability, read_hindrance
from tracker.importers.statblock.outcome import Effect, Outcome, SavingThrow, Ways, victims_of
from tracker.importers.statblock.printed_damage import read_damage
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    CONDITION,
    COUNT,
    DAMAGE_TYPE,
    FEET,
    SIZE,
    abilities_in,
    dice_in,
    number,
    pattern,
    words_in,
)
from tracker.model import action as a
from tracker.model.base import MAX_STAT
from tracker.model.element import Modifier, Trigger

TARGET = (
    r"(?:(?:the|that|an?|each|this) (?:[a-z]+e[dn] )?(?:target|creature(?: hit)?|victim|attacker)"
    r"|target|it|they)\b"
)
OTHER = r"(?:the )?[\w'-]+(?: [\w'-]+){0,2}?"  # the monster, by whatever name
TURNS = r"at the (start|beginning|end) of each of (its|their|the [\w' -]{1,40}?) turns"
_STATE = rf"(?:{CONDITION}|cursed|diseased|swallowed|engulfed|possessed)"
_STATES = rf"{_STATE}(?:(?:,? and |, ){_STATE}\b(?! conditions? ends)){{0,4}}"
_ESCAPE = r"(?: \(escape:? dc (?P<escape>\d{1,2})\))?"
_BY = r"(?: (?:by|with) (?:the |its )?[\w'-]+(?: (?:rot|lycanthropy))?)?"

_JOINT = pattern(r"(?:[,;:]? ?(?:and|but|then|in addition|additionally|also)\b ?|[,;] ?| )+")
_NEXT = pattern(r"[,;] | and | but ")
_ENDS = pattern(r"[.!]?$|[,;]| and\b| but\b")
_SUBJECT = pattern(rf"{TARGET}(?: also| instead)? ?")
_DOUBT = pattern(
    r"\b(?:if|unless|when(?:ever)?|while|after|before|each time|every|instead|or|until|must|can(?!')"
    r"|reduced to|sav(?:es?|ing)|fail(?:s|ed|ure)?|(?<!escape )dc)\b"
)
_SOMEONE_ELSE = pattern(
    r"(?:the(?! (?:\w+ )?(?:target|creature) ?$)|an?|any|each|another|one|all|its|this)\b"
)
_DURATION = pattern(
    rf",? ?(?:for (?:the next |up to )?(?P<count>{COUNT}) (?P<unit>round|minute|hour|day)s?"
    r"|(?:until|before) the (?P<edge>start|beginning|end) of "
    r"(?P<whose>its|their|her|his|(?:the )?[\w' -]{1,40}?'s?)"
    r" next turn|(?P<held>until (?:the|this) grapple ends))"
)
_OPEN_END = pattern(
    r",? (?:or )?(?:until|while|for (?!e(?:ach|very))"
    rf"|if (?:it is (?:an? )?(?:creature|{SIZE})|it doesn't have one"
    r"|the \w+ isn't already))(?:(?!,? and (?:repeats|the target is)).){0,400}"
)
ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}
_TAKES = pattern(r"(?:tak(?:es?|ing)|suffers?) ")
_CAUSE = "(?: due to (?:an )?[a-z]+ [a-z]+)?"
_LOSES = pattern(rf"loses? ({AMOUNT}) (?:hit points|hp)\b{_CAUSE}")
_TURNS = pattern(f" {TURNS}{_CAUSE}")
_NEXT_TURN = pattern(r" at the (start|beginning|end) of (?:its|their) next turn(?=\.?$)")
_ON_FAILURE = pattern(r",? on a (?:failed (?:save|saving throw|one)|fail(?:ure)?)")
_MAX_CLAUSES = 30
_CURES = {
    "curse": a.RemoveEffect(tag="curse"),
    "disease": a.RemoveEffect(tag="disease"),
    "poison": a.RemoveEffect("poisoned"),
    "blindness": a.RemoveEffect("blinded"),
    "deafness": a.RemoveEffect("deafened"),
}
_ILL = f"(?:{'|'.join(_CURES)})"


def _duration(found: re.Match[str]) -> dict[str, Any]:
    if found["count"]:
        return {"rounds": min(number(found["count"]) * ROUNDS[found["unit"].lower()], MAX_STAT)}
    if found["held"]:
        return {}
    whose = found["whose"].lower()
    own = whose in ("its", "their", "her", "his") or whose.endswith(("target's", "creature's"))
    return {
        "until": "end" if found["edge"].lower() == "end" else "start",
        "whose": "target" if own else "source",
    }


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
        opening = _DURATION.match(text)
        if opening and text.startswith(",", opening.end()):
            at = opening.end()
        before = len(self.outcome.effects)
        for _ in range(_MAX_CLAUSES):
            if joint := _JOINT.match(text, at):
                at = joint.end()
            if at >= len(text.rstrip(".")):
                break
            if subject := _SUBJECT.match(text, at):
                at, of_target = subject.end(), True
                self.fresh = [each for each in self.fresh if each.name == self.label]
            end = self._clause(text, at, of_target=of_target)
            if end is None:
                self.whole = False
                following = _NEXT.search(text, at + 1)
                end = following.start() if following else len(text)
                if _DOUBT.search(text, at, end):
                    break
                of_target = of_target and not _SOMEONE_ELSE.match(subject[0] if subject else text[at:end])
            at = end
        else:
            self.whole = False
        if opening and text.startswith(",", opening.end()):
            for effect in self.outcome.effects[before:]:
                effect.lasts(**_duration(opening))

    def _clause(self, text: str, at: int, *, of_target: bool) -> int | None:
        """Model the clause that starts here, and say where it ends."""
        for words, model in _ABOUT_ANYONE + (_ABOUT_TARGET if of_target else []):
            if (found := words.match(text, at)) and _ENDS.match(text, found.end()):
                return found.end() if model(self, found) else None
        if not of_target:
            return None
        return self._damage(text, at) or self._conditions(text, at) or self._hindrance(text, at)

    def _damage(self, text: str, at: int) -> int | None:
        takes = _TAKES.match(text, at)
        if damage := read_damage(text, takes.end() if takes else at, self.ways):
            parts, end, whole = damage
        elif (loses := _LOSES.match(text, at)) and dice_in(loses[1]) and _TURNS.match(text, loses.end()):
            parts, end, whole = [a.DamagePart(dice_in(loses[1]))], loses.end(), True
        else:
            return None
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
        self.outcome.damage += parts
        self.whole &= whole
        return end

    def _ongoing(self, parts: list[a.DamagePart], turns: re.Match[str]) -> None:
        holds = [each for each in self.outcome.effects if each.name in ("swallowed", "engulfed", "attached")]
        effect = holds[0] if holds else self._bearer()
        if not re.match(r"its|their|the (?:target|creature)", turns[2].lower()):
            moment: Any = "turn_end" if turns[1].lower() == "end" else "turn_start"
            effect.elements.append(Trigger((moment,), (a.Damage(tuple(parts)),), whose="source"))
            return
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
        return self.fresh[-1]

    def _timed(self, text: str, at: int, add: Callable[[], None]) -> int | None:
        """Add an effect if its clause ends here, or with words that only say how long it lasts."""
        if failing := _ON_FAILURE.match(text, at):
            at = failing.end()
        timed = _DURATION.match(text, at)
        rest = _OPEN_END.match(text, timed.end() if timed else at)
        end = rest.end() if rest else timed.end() if timed else at
        if not (timed or rest or _ENDS.match(text, end)):
            return None
        add()
        self.whole &= not rest
        if timed:
            for effect in self.fresh:
                effect.lasts(**_duration(timed))
                if timed["held"] and effect.name != "grappled":
                    effect.during = "grappled"
            self.fresh = []
        return end

    def _push(self, found: re.Match[str]) -> bool:
        verb = "Pulled" if "pull" in found[0].lower() or "toward" in found[0].lower() else "Pushed"
        limit = f", if {self.limit}" if self.limit else ""
        self.outcome.parts.append(
            a.Note(f"{verb} {'up to ' * ('up to' in found[0])}{found['feet']} ft.{limit}")
        )
        return True

    def _repeat(self, _: re.Match[str]) -> bool:
        if self.save:
            for effect in self.outcome.effects:
                effect.lasts(save=self.save.save, dc=self.save.dc)
        return bool(self.save and self.outcome.effects)

    def _last(self, found: re.Match[str]) -> bool:
        for effect in self.outcome.effects:
            effect.lasts(**_duration(found))
        return bool(self.outcome.effects)

    def _banish(self, found: re.Match[str]) -> bool:
        """Its conditions last as long as it is away. Where it goes is left as a note."""
        self.whole = False
        return self._last(found)

    def _drain(self, found: re.Match[str]) -> bool:
        drain = a.Drain((found["type"] or "").lower())
        self.outcome.parts.append(drain)
        if self.save and self.save.half and self.outcome is self.save.failure:  # half the damage drains too
            self.save.success.parts.append(drain)
        return True

    def _feed(self, found: re.Match[str]) -> bool:
        heals: Any = "half" if found["half"] else "all"
        last = self.outcome.parts[-1] if self.outcome.parts else None
        if isinstance(last, a.Drain):
            self.outcome.parts[-1] = replace(last, heals=heals)
        else:
            self.outcome.parts.append(a.Drain((found["type"] or "").lower(), max_hp=False, heals=heals))
        return True

    def _regain(self, found: re.Match[str]) -> bool:
        dice, to = dice_in(found["amount"]), _recipient(found)
        if dice and not self.anchor and self.whole:
            self.outcome.parts.append((a.TempHp if found["temporary"] else a.Heal)(dice, to))
            return True
        return False

    def _brace(self, found: re.Match[str]) -> bool:
        """Its "next turn" is the monster's own, which is also the bearer."""
        if not self.whole or self.save:
            return False
        braced = Effect(self.label, elements=[Modifier("defence", amount=found["bonus"])], to="self")
        braced.lasts(**_duration(found))
        self.outcome.parts.append(braced)
        return True

    def _exhaust(self, _: re.Match[str]) -> bool:
        self.outcome.parts.append(a.AddEffect("exhaustion"))
        return True

    def _release(self, _: re.Match[str]) -> bool:
        self.outcome.parts.append(a.RemoveEffect("grappled"))
        return True

    def _ignite(self, _: re.Match[str]) -> bool:
        # The 2024 rules define burning, and stat blocks only name it.
        self.outcome.effect("burning").elements.append(Modifier("ongoing", only=("fire",), amount="1d4"))
        self.outcome.effect("burning").notes.append("an action puts it out")
        return True

    def _hold(self, found: re.Match[str]) -> bool:
        held = [each for each in self.outcome.effects if each.name in ("grappled", "swallowed", "engulfed")]
        count = number(found.groupdict().get("count") or "one")
        for effect in held[:1]:
            effect.capacity = count
        return bool(held)

    def _cover(self, _: re.Match[str]) -> bool:
        if self.anchor:
            self.outcome.effect("total cover").during = self.anchor.name
        return bool(self.anchor)

    def _die(self, _: re.Match[str]) -> bool:
        if self.whole and not self.anchor:
            self.outcome.parts.append(a.Fate("dead"))
        return self.whole and not self.anchor

    def _drop(self, _: re.Match[str]) -> bool:
        if self.whole:
            self.outcome.parts += (
                a.Fate("dying", when=("other party",)),
                a.Fate("dead", when=("not other party",)),
            )
        return self.whole

    def _sap(self, found: re.Match[str]) -> bool:
        if dice := dice_in(found["amount"]):
            self.outcome.parts.append(drained_ability(abilities_in(found["ability"])[0], dice))
        return bool(dice)

    def _expose(self, _: re.Match[str]) -> bool:
        exposed = self.outcome.effect("exposed")
        exposed.elements.append(Modifier("advantage", ("attacked",), once=True))
        exposed.lasts(until="start")
        return True

    def _cure(self, found: re.Match[str]) -> bool:
        self.outcome.parts += [cure for ill, cure in _CURES.items() if ill in found[0].lower()]
        return True

    def _wound(self, _: re.Match[str]) -> bool:
        self.outcome.effect("wounded")
        return True

    def _pass(self, _: re.Match[str]) -> bool:
        return True


def _limbs(words: str) -> int:
    """How many it can hold, from "one of four" or "both"."""
    count = words.lower().removeprefix("one of ")
    return number(count) if count != words.lower() and re.fullmatch(COUNT, count) else int(bool(words))


def _recipient(found: re.Match[str]) -> a.Recipient:
    return "self" if found.groupdict().get("monster") else "target"


_CONDITIONS = pattern(
    r"(?:(?:is|are|be|becomes?|becoming|being|falls?|falling|gains?|has|have|isn't grappled but has) )?"
    rf"(?:(?:also|magically|psionically|instantly|knocked|the) ){{0,3}}(?P<states>{_STATES})\b"
    rf"(?: conditions?)?{_BY}{_ESCAPE}"
    rf"(?: from (?P<limbs>one of \w+|both(?: of the \w+'s \w+)?|all \w+) \w+)?(?P<more> and {_STATES}\b)?"
)
_FAR = rf"(?:back |away )?(?:up (?:to )?)?(?P<feet>\d{{1,3}}) {FEET}"
_WHERE = rf"(?: straight| directly| back(?:wards?)?| away)*(?: (?:from|towards?) {OTHER}(?=[,.;]| and|$))?"
_GAIN = rf"(?:magically )?(?:re)?gains (?P<amount>{AMOUNT}) (?P<temporary>temporary )?(?:hit points|hp)"
_DEALT = (
    rf"(?:the (?:amount of )?(?:(?P<type>{DAMAGE_TYPE}) )?damage (?:taken|dealt|it took|the \w+ takes)"
    r"|that amount)"
)
_Model = Callable[[Sentence, re.Match[str]], bool]
_ABOUT_ANYONE: list[tuple[re.Pattern[str], _Model]] = [
    (pattern(rf"the {OTHER} can't use the same \w+ on another target"), Sentence._pass),
    (pattern(rf"the {OTHER} (?:pushes|pulls|moves) (?:the target|it) {_FAR}{_WHERE}"), Sentence._push),
    (
        pattern(
            rf"the {OTHER} regains (?:a number of )?(?:hit points|hp) equal to "
            rf"(?P<half>half (?:of )?)?{_DEALT}"
        ),
        Sentence._feed,
    ),
    (pattern(rf"(?P<monster>the {OTHER}) {_GAIN}"), Sentence._regain),
    (
        pattern(
            rf"the {OTHER} (?:magically )?gains a \+(?P<bonus>\d{{1,2}}) bonus to (?:its )?ac"
            rf"{_DURATION.pattern}"
        ),
        Sentence._brace,
    ),
    (
        pattern(
            rf"the next attack roll made against the target before the start of the {OTHER}'s next turn"
            r" has advantage"
        ),
        Sentence._expose,
    ),
    (pattern(r"the touch removes all diseases and neutralizes all poisons [\w ]{1,30}"), Sentence._cure),
    (
        pattern(rf"th(?:is|e|ese) (?:effects?|curse|poison) lasts?(?= ){_DURATION.pattern}"),
        Sentence._last,
    ),
    (
        pattern(
            rf"the {OTHER} can't (?:\w+|use (?:its|this|that) \w+ (?:on|against)"
            r"|make \w+ attacks against) (?:another target|other targets)"
            rf"|(?:the|an?) {OTHER} can have only one (?:creature|target) \w+(?: by this action)? at a time"
        ),
        Sentence._hold,
    ),
    (
        pattern(rf"the {OTHER} has (?P<count>{COUNT}) \w+, each of which can grapple (?:only )?one target"),
        Sentence._hold,
    ),
    (
        pattern(r"the grapple ends|the grappled condition ends|(?:which )?(?:is )?no longer grappled"),
        Sentence._release,
    ),
    (
        pattern(
            r"ending the (?:\w+ )?(?:effects?|condition)(?: on (?:itself|themselves|it))?(?: early)?"
            r" (?:on|with) a success(?:ful (?:save|one))?"
        ),
        Sentence._pass,
    ),
]
_ABOUT_TARGET: list[tuple[re.Pattern[str], _Model]] = [
    (pattern(rf"(?:(?:is|be|are) )?(?:pushed|pulled|flung|thrown|knocked) {_FAR}{_WHERE}"), Sentence._push),
    (
        pattern(
            r"(?:(?:can|must|may) (?:also )?)?repeats? (?:the|this|its) sav(?:e|ing throw) at the end of"
            r" (?:each of (?:its|their) turns|its next turn(?: if it is still \w+)?)"
        ),
        Sentence._repeat,
    ),
    (
        pattern(
            r"(?:have )?(?:its|'s) (?:hit point|hp) maximum (?:(?:is )?reduced|decreases) by"
            rf" (?:an amount equal to )?{_DEALT}"
        ),
        Sentence._drain,
    ),
    (pattern(_GAIN), Sentence._regain),
    (
        pattern(r"(?:gains?|suffers?|takes?) (?:1|one|a) (?:exhaustion level|level of exhaustion)"),
        Sentence._exhaust,
    ),
    (pattern(rf"is (?:transported|banished) to [\w' -]{{1,40}}?{_DURATION.pattern}"), Sentence._banish),
    (pattern(r"has total cover against attacks and other effects outside (?:of )?the \w+"), Sentence._cover),
    (pattern(r"dies?"), Sentence._die),
    (
        pattern(rf"(?:its|'s) (?P<ability>{ABILITY}) score (?:is reduced|decreases) by (?P<amount>{AMOUNT})"),
        Sentence._sap,
    ),
    (pattern(rf"is freed from any {_ILL}(?:,(?: or)? {_ILL}){{0,4}}"), Sentence._cure),
    (pattern(r"drops? to 0 (?:hit points|hp)"), Sentence._drop),
    (pattern(r"starts? burning"), Sentence._ignite),
    (pattern(r"receives an infernal wound(?: if it doesn't have one)?"), Sentence._wound),
    (pattern(r"begins to turn to stone|ignites|catches fire"), Sentence._pass),
]
