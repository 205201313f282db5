"""What a failed save does, out of a sentence that was not understood word for word.

Its damage and conditions hang on the save if no other word in it could decide when, or on whom, they fall.
"""

import re

from msgspec.structs import replace

from tracker.importers.statblock.carrying import Carried, carried
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.outcome import only_if
from tracker.importers.statblock.prose import DAMAGE_TYPE, sentences
from tracker.library.step_rewriting import with_steps_changed
from tracker.model import action as a

_THE_SAVE = r"(?: (?:on )?(?:the|this|its|their) (?:sav(?:e|ing throw)|roll))?"
_BY = r"(?: by (?P<by>\d\d?) or more)?"
_OPENERS = [
    Lazy(rf"^(?:failure|on a fail(?:ure|ed save|ed saving throw)?){_BY}[:,] "),
    Lazy(rf"^if (?:it|they|(?:the|an?) \w+(?:'s sav(?:e|ing throw))?) fails?{_THE_SAVE}{_BY}, "),
    Lazy(rf"^(?:an?|any|each) \w+ that fails{_THE_SAVE}{_BY} (?=takes|is|has|also|falls|becomes|gains)"),
    Lazy(r"\bdc \d+ \w+ saving throw(?: against \w+(?: \w+)?)?,? or (?P<by>)"),
]
_A_SAVE = Lazy(r"\bdc \d+ \w+(?: or \w+)? sav|saving throw: dc")
_HALF_AFTER = Lazy(r",? (?:or |and |\()?half\b[\w ]{0,30} success\w*(?: save| one)?\)?\.?$")
_HOW_LONG = Lazy(r"\buntil (?:the (?:start|end) of [\w' -]{1,40} turn|the grapple ends)\b|, if any")
_DECIDES = Lazy(
    r"\b(?:if|unless|when(?:ever)?|while|each|every|per|instead|or|can(?!')|may|must|choice|start|end|ends"
    r"|beginning|next|again|later|after|other|another|adjacent|nearby|all(?:y|ies)|creatures|double|following"
    r"|equal|condition \()\b|[:;]"
)
_SUCCESS = r"(?:on an? success\w*|on a save|(?:save|throw) succeeds|(?:that|who|it) succeeds?|otherwise)"
_HALF_OF_IT = (
    rf"half(?: as much| the| that)?+(?: damage)?+(?! (?:the )?(?:{DAMAGE_TYPE}|of|its|their|speed|as))\b"
)
_HALVES = Lazy(
    rf"{_SUCCESS}(?:(?!regain|heal|if )[^.]){{0,50}} (?:takes?|suffers?) (?:only )?{_HALF_OF_IT}"
    rf"|(?:\btakes? |\bor |\(){_HALF_OF_IT} on (?:a )?success"
)
_REPEATS = Lazy(
    r"^(?:an?|the|it|they)\b[\w ]{0,30} repeats? the sav(?:e|ing throw) at the end of each of \w+ turns,"
    r" ending the \w+(?: on \w+)? (?:on|with) a success\.$"
)


def with_its_failure(action: a.Action, text: str, left: list[str]) -> a.Action:
    """The action's one save, with what the `left` sentences plainly hang on it."""
    saves = [step for step in a.walk(action.steps) if isinstance(step, a.Save)]
    if len(saves) != 1:
        return action
    save, label = saves[0], action.name.partition(" (")[0].lower()
    alone = len(_A_SAVE.findall(text)) == 1 and not action.alternatives
    for own in carried(label, text, left, [action], acts=True) if alone else ():
        save = _hung(save, own, text) or save
    if save.damage and _HALVES.search(text):
        save = replace(save, half=True)
    return with_steps_changed(action, lambda step: save if step == saves[0] else step)


def _hung(save: a.Save, own: Carried, text: str) -> a.Save | None:
    sentence = own.sentences[0]
    opener = next((found for words in _OPENERS if (found := words.search(sentence))), None)
    plain = all(isinstance(step, a.Damage | a.AddEffect) and step.to == "target" for step in own.steps)
    if not (opener and plain) or _follows_another_roll(sentence, text):
        return None
    outcome = sentence[opener.end() :]
    if _DECIDES.search(_HOW_LONG.sub("", _HALF_AFTER.sub("", outcome))):
        return None
    damage = tuple(part for step in own.steps if isinstance(step, a.Damage) for part in step.damage)
    effects = [step for step in own.steps if isinstance(step, a.AddEffect)]
    printed_before = any(part.dice.partition("+")[0] not in outcome for part in damage) or any(
        effect.name in sentence[: opener.end()].lower() for effect in effects
    )
    if printed_before or (damage and save.damage and not opener["by"]):
        return None
    if opener["by"]:
        return replace(save, failure=(*save.failure, *only_if(f"margin <= -{opener['by']}", own.steps)))
    given = [step for step in save.failure if isinstance(step, a.AddEffect)]
    effects = [effect for effect in effects if effect not in given]
    if {effect.name for effect in effects} & {effect.name for effect in given}:
        return None  # the second would take the first's place
    if any(effect.duration.save for effect in given) or any(map(_REPEATS.search, sentences(text))):
        effects = _ended_by(save, effects)
    return replace(save, damage=save.damage or damage, failure=(*save.failure, *effects))


def _follows_another_roll(sentence: str, text: str) -> bool:
    """After a repeated save or a check, "on a failure" is about that."""
    return bool(re.search(r"\brepeat|\bcheck\b|another sav|\bagain\b", text[: max(text.find(sentence), 0)]))


def _ended_by(save: a.Save, effects: list[a.AddEffect]) -> list[a.AddEffect]:
    """One save ends them all, so the others hang on the first."""
    earlier = [step for step in save.failure if isinstance(step, a.AddEffect) and step.duration.save]
    anchor, ended = earlier[0].name if earlier else "", []
    for effect in effects:
        if effect.name in ("prone", "grappled", "exhaustion") or effect.duration.until or effect.during:
            ended.append(effect)
        elif anchor:
            ended.append(replace(effect, duration=a.Duration(), during=anchor))
        else:
            ended.append(replace(effect, duration=replace(effect.duration, save=save.save, dc=int(save.dc))))
            anchor = effect.name
    return ended
