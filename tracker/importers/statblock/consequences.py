"""Clauses that say one whole thing: a push, a drain, a cure, a death, the limit of a hold."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tracker.importers.statblock.hindrances import drained_ability
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.outcome import Effect, Outcome
from tracker.importers.statblock.phrases import DURATION, OTHER, duration_in
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    COUNT,
    DAMAGE_TYPE,
    FEET,
    abilities_in,
    dice_in,
    number,
)
from tracker.importers.statblock.repeats import lasting
from tracker.model import action as a
from tracker.model.element import Modifier

if TYPE_CHECKING:
    from tracker.importers.statblock.clauses import Sentence

_CURES = {
    "curse": a.RemoveEffect(tag="curse"),
    "disease": a.RemoveEffect(tag="disease"),
    "poison": a.RemoveEffect("poisoned"),
    "blindness": a.RemoveEffect("blinded"),
    "deafness": a.RemoveEffect("deafened"),
}
_ILL = f"(?:{'|'.join(_CURES)})"


def _push(sentence: "Sentence", found: re.Match[str]) -> bool:
    verb = "Pulled" if "pull" in found[0].lower() or "toward" in found[0].lower() else "Pushed"
    limit = f", if {sentence.limit}" if sentence.limit else ""
    sentence.outcome.parts.append(
        a.Note(f"{verb} {'up to ' * ('up to' in found[0])}{found['feet']} ft.{limit}")
    )
    return True


def _repeat(sentence: "Sentence", _: re.Match[str]) -> bool:
    if sentence.save:
        for effect in lasting(sentence.outcome):
            effect.lasts(save=sentence.save.save, dc=sentence.save.dc)
    return bool(sentence.save and sentence.outcome.effects)


def _last(sentence: "Sentence", found: re.Match[str]) -> bool:
    for effect in sentence.outcome.effects:
        effect.lasts(**duration_in(found))
    return bool(sentence.outcome.effects)


def _banish(sentence: "Sentence", found: re.Match[str]) -> bool:
    """Its conditions last as long as it is away. Where it goes is left as a note."""
    sentence.whole = False
    return _last(sentence, found)


def _damaging(sentence: "Sentence") -> list[Outcome]:
    """Half the damage drains too."""
    save = sentence.save
    return (
        [save.failure, save.success]
        if save and save.half and sentence.outcome is save.failure
        else [sentence.outcome]
    )


def _drain(sentence: "Sentence", found: re.Match[str]) -> bool:
    drain = a.Drain((found["type"] or "").lower())
    for outcome in _damaging(sentence):
        if drain not in outcome.parts:
            outcome.parts.append(drain)
    return True


def _wither(sentence: "Sentence", found: re.Match[str]) -> bool:
    if dice := "" if sentence.anchor else dice_in(found["amount"]):
        sentence.outcome.parts.append(a.Drain(dice=dice))
    return bool(dice)


def _feed(sentence: "Sentence", found: re.Match[str]) -> bool:
    heals: Any = "half" if found["half"] else "all"
    for outcome in _damaging(sentence):
        last = outcome.parts[-1] if outcome.parts else None
        if isinstance(last, a.Drain):
            outcome.parts[-1] = replace(last, heals=heals)
        else:
            outcome.parts.append(a.Drain((found["type"] or "").lower(), max_hp=False, heals=heals))
    return True


def _regain(sentence: "Sentence", found: re.Match[str]) -> bool:
    dice, to = dice_in(found["amount"]), _recipient(found)
    # After some harm, "it" may be either of them, and a sentence of its own may or may not hang on the save.
    unclear = (
        (sentence.save and not found.start()) if to == "self" else sentence.save or sentence.outcome.damage
    )
    if dice and not (sentence.anchor or unclear) and sentence.whole:
        sentence.outcome.parts.append((a.TempHp if found["temporary"] else a.Heal)(dice, to))
        return True
    return False


def _brace(sentence: "Sentence", found: re.Match[str]) -> bool:
    """Its "next turn" is the monster's own, which is also the bearer."""
    if not sentence.whole or sentence.save:
        return False
    braced = Effect(sentence.label, elements=[Modifier("defence", amount=found["bonus"])], to="self")
    braced.lasts(**duration_in(found))
    sentence.outcome.parts.append(braced)
    return True


def _exhaust(sentence: "Sentence", found: re.Match[str]) -> bool:
    levels = number(found["count"])
    sentence.outcome.parts.append(a.AddEffect("exhaustion", level=levels if levels > 1 else 0))
    return True


def _release(sentence: "Sentence", _: re.Match[str]) -> bool:
    sentence.outcome.parts.append(a.RemoveEffect("grappled"))
    return True


def _ignite(sentence: "Sentence", _: re.Match[str]) -> bool:
    # The 2024 rules define burning, and stat blocks only name it.
    sentence.outcome.effect("burning").elements.append(Modifier("ongoing", only=("fire",), amount="1d4"))
    sentence.outcome.effect("burning").notes.append("an action puts it out")
    return True


def _hold(sentence: "Sentence", found: re.Match[str]) -> bool:
    held = [
        effect for effect in sentence.outcome.effects if effect.name in ("grappled", "swallowed", "engulfed")
    ]
    count = number(found.groupdict().get("count") or "one")
    for effect in held[:1]:
        effect.capacity = count
    return bool(held)


def _cover(sentence: "Sentence", _: re.Match[str]) -> bool:
    if sentence.anchor:
        sentence.outcome.effect("total cover").during = sentence.anchor.name
    return bool(sentence.anchor)


def _die(sentence: "Sentence", _: re.Match[str]) -> bool:
    if sentence.whole and not sentence.anchor:
        sentence.outcome.parts.append(a.Fate("dead"))
    return sentence.whole and not sentence.anchor


def _drop(sentence: "Sentence", _: re.Match[str]) -> bool:
    if sentence.whole:
        sentence.outcome.parts.append(a.Fate("down"))
    return sentence.whole


def _sap(sentence: "Sentence", found: re.Match[str]) -> bool:
    if dice := dice_in(found["amount"]):
        sentence.outcome.parts.append(drained_ability(abilities_in(found["ability"])[0], dice))
    return bool(dice)


def _expose(sentence: "Sentence", _: re.Match[str]) -> bool:
    exposed = sentence.outcome.effect("exposed")
    exposed.elements.append(Modifier("advantage", ("attacked",), once=True))
    exposed.lasts(until="start")
    return True


def _cure(sentence: "Sentence", found: re.Match[str]) -> bool:
    """It comes first, or what it ends could still stop the healing that goes with it."""
    sentence.outcome.parts[:0] = [cure for ill, cure in _CURES.items() if ill in found[0].lower()]
    return True


def _wound(sentence: "Sentence", _: re.Match[str]) -> bool:
    sentence.outcome.effect("wounded")
    return True


def _pass(sentence: "Sentence", _: re.Match[str]) -> bool:
    return True


def _recipient(found: re.Match[str]) -> a.Recipient:
    return "self" if found.groupdict().get("monster") else "target"


_FAR = rf"(?:back |away )?(?:up (?:to )?)?(?P<feet>\d{{1,3}}) {FEET}"
_WHERE = rf"(?: straight| directly| back(?:wards?)?| away)*(?: (?:from|towards?) {OTHER}(?=[,.;]| and|$))?"
_GAIN = rf"(?:magically )?(?:re)?gains (?P<amount>{AMOUNT}) (?P<temporary>temporary )?(?:hit points|hp)"
_DEALT = (
    rf"(?:the (?:amount of )?(?:(?P<type>{DAMAGE_TYPE}) )?damage(?: taken| dealt| it took| the \w+ takes"
    rf"| inflicted| it deals)?"
    r"|that amount)"
)
_Model = Callable[["Sentence", re.Match[str]], bool]
ABOUT_ANYONE: list[tuple[Lazy, _Model]] = [
    (Lazy(rf"the {OTHER} can't use the same \w+ on another target"), _pass),
    (Lazy(rf"the {OTHER} (?:pushes|pulls|moves) (?:the target|it) {_FAR}{_WHERE}"), _push),
    (
        Lazy(
            rf"the {OTHER} (?:re)?gains (?:a number of )?(?:hit points|hp) equal to "
            rf"(?P<half>half (?:of )?)?{_DEALT}"
        ),
        _feed,
    ),
    (Lazy(rf"(?P<monster>the {OTHER}) {_GAIN}"), _regain),
    (
        Lazy(
            rf"the {OTHER} (?:magically )?gains a \+(?P<bonus>\d{{1,2}}) bonus to (?:its )?ac"
            rf"{DURATION.pattern}"
        ),
        _brace,
    ),
    (
        Lazy(
            rf"the next attack roll made against the target before the start of the {OTHER}'s next turn"
            r" has advantage"
        ),
        _expose,
    ),
    (Lazy(r"the touch removes all diseases and neutralizes all poisons [\w ]{1,30}"), _cure),
    (
        Lazy(rf"th(?:is|e|ese) (?:effects?|curse|poison) lasts?(?= ){DURATION.pattern}"),
        _last,
    ),
    (
        Lazy(
            rf"the {OTHER} can't (?:\w+|use (?:its|this|that) \w+ (?:on|against)"
            r"|make \w+ attacks against) (?:another (?:target|creature)|other targets)"
            rf"|the {OTHER} can grapple only one (?:creature|target) at a time"
            rf"|(?:the|an?) {OTHER} can have only one (?:creature|target) \w+(?: by this action| "
            rf"(?:in )?this way)? at a time"
        ),
        _hold,
    ),
    (
        Lazy(
            rf"the {OTHER} has (?P<count>{COUNT}) "
            r"(?:\w+, each of which can grapple (?:only )?one target|(?:tentacle|claw|arm|pincer|tendril)s)"
        ),
        _hold,
    ),
    (
        Lazy(r"the grapple ends|the grappled condition ends|(?:which )?(?:is )?no longer grappled"),
        _release,
    ),
    (
        Lazy(
            r"ending the (?:\w+ )?(?:effects?|condition)(?: on (?:itself|themselves|it))?(?: early)?"
            r" (?:on|with) a success(?:ful (?:save|one))?"
        ),
        _pass,
    ),
]
ABOUT_TARGET: list[tuple[Lazy, _Model]] = [
    (
        Lazy(rf"(?:(?:is|be|are) )?(?:pushed|pulled|flung|thrown|hurled|shoved|knocked) {_FAR}{_WHERE}"),
        _push,
    ),
    (
        Lazy(
            r"(?:(?:can|must|may) (?:also )?)?repeats? (?:the|this|its) sav(?:e|ing throw) at the end of"
            r" (?:each of (?:its|their) turns|its next turn(?: if it is still \w+)?)"
        ),
        _repeat,
    ),
    (
        Lazy(
            r"(?:have )?(?:its|'s) (?:hit point|hp) maximum (?:(?:is )?reduced|decreases) by"
            rf" (?:an amount equal to )?{_DEALT}"
        ),
        _drain,
    ),
    (
        Lazy(
            rf"(?:ha(?:ve|s) )?(?:its|'s) (?:hit point|hp) maximum (?:is )?"
            rf"(?:also )?reduced by (?P<amount>{AMOUNT})"
        ),
        _wither,
    ),
    (Lazy(_GAIN), _regain),
    (
        Lazy(
            rf"(?:gains?|suffers?|takes?) (?P<count>{COUNT}) (?:exhaustion levels?|(?:level"
            rf"|point)s? of exhaustion)"
        ),
        _exhaust,
    ),
    (Lazy(rf"is (?:transported|banished) to [\w' -]{{1,40}}?{DURATION.pattern}"), _banish),
    (Lazy(r"has total cover against attacks and other effects outside (?:of )?the \w+"), _cover),
    (Lazy(r"dies?"), _die),
    (
        Lazy(
            rf"(?:ha(?:ve|s) )?(?:its|'s) (?P<ability>{ABILITY}) score (?:(?:is )?reduced"
            rf"|decreases) by (?P<amount>{AMOUNT})"
        ),
        _sap,
    ),
    (Lazy(rf"is freed from any {_ILL}(?:,(?: or)? {_ILL}){{0,4}}"), _cure),
    (Lazy(r"(?:drops?|(?:is|be) reduced) to 0 (?:hit points|hp)"), _drop),
    (Lazy(r"starts? burning"), _ignite),
    (Lazy(r"receives an infernal wound(?: if it doesn't have one)?"), _wound),
    (
        Lazy(
            r"falls? asleep(?= and)|falls? into a (?:magical|deep) (?:sleep|slumber)(?= and)"
            r"|begins to turn to stone|ignites|catches fire"
        ),
        _pass,
    ),
]
