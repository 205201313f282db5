"""A spell's prose to a spell that is nobody's yet, by wording it as a monster's action for the one reader."""

import re
from functools import partial
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.found import PrintedSpell
from tracker.importers.statblock.accounting import held_figures, printed_figures, unaccounted
from tracker.importers.statblock.actions import read_action
from tracker.importers.statblock.prose import ABILITY, DAMAGE_TYPE, DICE, dice_in, one_line, pattern
from tracker.importers.statblock.rewording import reworded
from tracker.importers.values import kind_by_time
from tracker.library.spellbook import Spell
from tracker.library.step_rewriting import with_steps_changed
from tracker.model import action as a
from tracker.model.base import MAX_NAME, MAX_TEXT

# Figures that no spell prints stand in for the caster's while it is read.
_DC, _MODIFIER = 97, 9973
_HIGHER = pattern(
    r"(?:at higher levels|using a higher-level spell slot|cantrip upgrade)[.:]"
    r"|when you cast this spell using a"
    r"|th(?:is|e) (?:spell's )?(?:damage|healing) increases by"
)
_MORE_DICE = pattern(rf"increases? by ({DICE}) for (?:each|every) (?:spell )?slot level above")
_MORE_TARGETS = pattern(r"one additional \w+ for (?:each|every) (?:spell )?slot level above")
_GROWS = pattern(r"damage increases by (?:1d\d+|one die) when you reach (?:5th|levels? 5)")
_SPAN = pattern(r"\d+ (?:round|minute|hour|day)s?")
_AS_A_MONSTER = {
    rf"({DICE}) (?:\+|plus) your spellcasting (?:ability )?modifier": rf"\1+{_MODIFIER}",
    rf"({DAMAGE_TYPE} damage) equal to ({DICE})": r"\2 \1",
    rf"regains? (?:a number of )?hit points equal to ({DICE})": r"regains \1 hit points",
    r"^an? (?:willing )?creature (?:you touch|of your choice[\w ]{0,40}?) (?=regains)": "The target ",
    rf"\ban? (?={ABILITY} saving throw)": f"a DC {_DC} ",
    r"(?:^|(?<=\. ))make an? (melee|ranged) spell attack[^.]{0,80}\. (?:on a hit|if the attack hits), "
    r"(?:the target|it|the creature) takes ": r"\1 Spell Attack: +0 to hit. Hit: ",
    r"your next turn": "the caster's next turn",
    r"at the end of each of its turns, (?:the|an affected|each) (?:target|creature)"
    rf" (?:can make another {ABILITY} saving throw|repeats the save)": (
        "The target can repeat the saving throw at the end of each of its turns"
    ),
    r"ending the spell on itself": "ending the effect on itself",
    r"on a success, the spell ends": "On a success, the effect ends",
}
_PATTERNS = [(pattern(words), instead) for words, instead in _AS_A_MONSTER.items()]
# Such a spell acts later, or on a trigger, so casting it must not roll.
_LATER = pattern(
    r"\b(?:the next time|when(?:ever)?|until the spell ends|for the duration|starts its turn|ends its turn)\b"
)
_ROLL = pattern(r"saving throw|to hit\.")


class SpellReading(NamedTuple):
    spell: Spell
    doubts: list[str]


def read_spell(printed: PrintedSpell) -> SpellReading:
    name, whole = one_line(printed.name), one_line(printed.text)
    if not name or len(name) > MAX_NAME or not 0 <= printed.level <= 9 or len(whole) > MAX_TEXT:
        raise Refused(f"A spell needs a name, a level from 0 to 9, and at most {MAX_TEXT:,} characters.")
    split = _HIGHER.search(whole)
    text, higher = (whole[: split.start()], whole[split.start() :]) if split else (whole, "")
    for words, instead in _PATTERNS:
        text = words.sub(instead, text)
    roll = _ROLL.search(text)
    later = bool(_LATER.search(text, 0, roll.start())) if roll else False
    if span := _SPAN.search(printed.duration):
        text = re.sub(r"(?<=\w) (?:for the duration|until the spell ends)", f" for {span[0]}", text)
    kind = kind_by_time(printed.time.lower())
    action = a.Action(name, kind=kind, level=printed.level, concentration="oncentration" in printed.duration)
    if not later:
        action = read_action(action, reworded(text), lambda left: _own_words(" ".join(left)), []).action
    runs = any(not isinstance(step, a.Note) for step in action.steps)
    stand_ins = {f"DC {_DC}"} if runs else {f"DC {_DC}", "+0 to hit"}
    lost = unaccounted(name, text, held_figures(action) | stand_ins, acts=runs)
    lost += ["its saving throw"] if f"DC {_DC}" in text and f"DC {_DC}" not in held_figures(action) else []
    if not runs:
        action = replace(action, steps=(a.Note(whole),) if lost else (), alternatives=())
    upcast = None
    if runs and printed.level and (more := _MORE_DICE.search(higher)):
        upcast = a.Upcast(dice=dice_in(more[1]))
    elif runs and _MORE_TARGETS.search(higher):
        upcast = a.Upcast(targets=1)
    grows: Literal["dice"] | None = "dice" if runs and not printed.level and _GROWS.search(higher) else None
    if runs and higher and not (upcast or grows):
        lost.append("what a higher level adds")
    action = replace(
        with_steps_changed(action, _nobodys),
        qualities=("magical",),
        upcast=upcast,
        range=action.range if action.area else one_line(printed.range).lower().replace("feet", "ft."),
    )
    doubts = [_own_words(f"the tracker will not apply {', '.join(lost)}")] if lost else []
    return SpellReading(Spell(action, printed.school, grows, library="yours"), doubts)


def differences(printed: PrintedSpell, ours: Spell) -> list[str]:
    """The first dice of a spell that we bundle, if ours rolls none of its dice."""
    dice = [figure for figure in printed_figures(one_line(printed.text)) if "d" in figure]
    held = {
        re.sub(r"[+-].*", "", figure) for figure in held_figures(ours.action) if re.match(r"\d+d", figure)
    }
    return dice[:1] if held and held.isdisjoint(re.sub(r"[+-].*", "", figure) for figure in dice) else []


def _own_words(text: str) -> str:
    return text.replace(f"DC {_DC} ", "").replace(f"+{_MODIFIER}", " + the casting modifier")


def _nobodys(step: a.Step) -> a.Step:
    """Take the stand-ins out again."""
    modified = partial(re.sub, str(_MODIFIER), "MOD")
    if isinstance(step, a.Attack | a.Save | a.Damage):
        step = replace(step, damage=tuple(replace(part, dice=modified(part.dice)) for part in step.damage))
    match step:
        case a.Attack():
            return replace(step, bonus=None)
        case a.Save() if step.dc == _DC:
            return replace(step, dc=0)
        case a.Heal() | a.TempHp():
            return replace(step, dice=modified(step.dice))
        case a.AddEffect() if step.duration.dc == _DC:
            return replace(step, duration=replace(step.duration, dc=0))
    return step
