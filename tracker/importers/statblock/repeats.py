"""The sentence that lets a victim save again, with its parts in any order."""

import re

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import Tally
from tracker.importers.statblock.outcome import Effect, Outcome, SavingThrow, Ways
from tracker.importers.statblock.printed_damage import read_damage
from tracker.importers.statblock.prose import ABILITY, CONDITION
from tracker.model import action as a
from tracker.model.element import Moment, Trigger

_SAVES_AGAIN = Lazy(
    r"\b(?:(?:can|may|must|gets to) )?(?:(?:also|then) )?"
    r"(?:(?:repeats?|re-?attempts?|retry|re-?rolls?|re-?makes?|makes?|attempts?|rolls?|gets?)"
    rf" (?:the|this|that|its|their|another|an?)(?: new| same)? (?:dc (?P<dc>\d\d?) )?"
    rf"(?:(?P<ability>{ABILITY}) )?"
    r"sav(?:e|ing throw)(?: again)?|re-?save|save again)\b"
)
_EACH_TURN = Lazy(
    r"\b(?:at|on) (?:the )?(?P<edge>start|beginning|end) of (?:(?:each|every)(?: one)?(?: of)? )?"
    r"(?:(?:its|their|his|her|the (?:\w+ )?(?:target|creature)'s) )?(?:subsequent |following )?turns?\b"
)
_ON_DAMAGE = Lazy(
    r"\b(?:whenever|each time|when|if) (?:it|they|the (?:\w+ )?(?:target|creature)) takes? (?:any )?damage"
)
_SUCCESS = r"(?:on|with|upon) (?:a )?success(?:ful (?:one|save|saving throw))?"
_THE_EFFECT = rf"(?:the|this|these|both|all) (?:(?:\w+|{CONDITION}) )??(?:effects?|conditions?|poison|curse)"
_ENDS_IT = Lazy(
    rf"(?:(?:ending|to end|ends|removing) (?:{_THE_EFFECT}|it)(?: on (?:itself|themselves|it|them))?"
    rf"(?: early)?"
    rf"|(?:freeing (?:itself|themselves)|breaking free|escaping)(?= {_SUCCESS})|the effect ends(?: on it)?)"
    rf"(?: {_SUCCESS})?|{_SUCCESS}|success ends"
)
_HURTS = Lazy(r"\btaking (?:another |an additional )?(?=\d)")
_ON_FAILURE = Lazy(r" on (?:a|each) fail(?:ure|ed (?:save|saving throw|one))")
_WHO = Lazy(
    rf"\b(?:(?P<state>{CONDITION}|cursed)|affected) (?:target|creature)s?|(?:target"
    rf"|creature) (?P<named>{CONDITION}"
    r"|cursed|affected)(?: (?:in )?this way)?|that fail(?:s|ed)(?: the sav(?:e|ing throw))?"
)
# With these, one success may not be the end of it, or the save may be another's.
_NOT_SIMPLY = Lazy(
    r"\b(?:if|unless|while|when|after|three|two|twice|times|action|instead|only|or (?:take|be))\b"
)


def read_repeat(sentence: str, outcome: Outcome, save: SavingThrow | None) -> bool | None:
    """Whether all of it was understood. None if nothing was built."""
    tally = Tally(sentence)
    again, turn, hurt = tally.find(_SAVES_AGAIN), tally.find(_EACH_TURN), tally.find(_ON_DAMAGE)
    if not (again and (turn or hurt)):
        return None
    ability = (again["ability"] or (save.save if save else ""))[:3].lower()
    dc = int(again["dc"] or (save.dc if save else 0))
    ends, who = tally.find_all(_ENDS_IT), tally.find(_WHO)
    effects = lasting(outcome, (who["state"] or who["named"] or "").lower() if who else "")
    damage = _on_a_failure(tally)
    plain = _ON_DAMAGE.sub("", sentence)
    unsure = not ends and (damage or tally.left() or not re.search(r"\bre|again|another", again[0]))
    if not (ability and dc and effects) or unsure or _NOT_SIMPLY.search(plain):
        return None
    roll = a.Save(ability, dc, damage, success=(a.RemoveEffect(),))
    if turn and turn["edge"].lower() == "end" and not damage:
        for effect in effects:
            effect.lasts(save=ability, dc=dc)
    elif turn:
        moment: Moment = "turn_end" if turn["edge"].lower() == "end" else "turn_start"
        effects[0].elements.append(Trigger((moment,), (roll,)))
        for effect in effects[1:]:
            effect.during = effects[0].name
    if hurt:
        effects[0].elements.append(Trigger(("damaged",), (a.Save(ability, dc, success=roll.success),)))
    return not tally.left()


def saves_again(sentence: str) -> bool:
    return bool(_SAVES_AGAIN.search(sentence))


def lasting(outcome: Outcome, named: str = "") -> list[Effect]:
    """Those that a repeated save ends: not one that is over by the next turn anyway, unless all are."""
    timed = [effect for effect in outcome.effects if effect.name not in ("prone", "grappled")]
    longer = [effect for effect in timed if not effect.duration.until] or timed
    chosen = next((effect for effect in longer if effect.name == named and not effect.during), None)
    return [effect for effect in longer if not chosen or effect.duration == chosen.duration]


def _on_a_failure(tally: Tally) -> tuple[a.DamagePart, ...]:
    hurts = _HURTS.search(tally.text)
    damage = read_damage(tally.text, hurts.end(), Ways()) if hurts else None
    if not (hurts and damage and (failure := _ON_FAILURE.match(tally.text, damage.end))):
        return ()
    tally.understood(hurts.start(), failure.end())
    return tuple(damage.parts)
