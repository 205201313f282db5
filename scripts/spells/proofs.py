"""Checking each spell's figures against its printed prose, in both directions."""

import re
from collections.abc import Iterator
from itertools import combinations

import msgspec

from scripts.spells.sources import Printed
from tracker.library.spellbook import Spell
from tracker.library.step_rewriting import all_steps
from tracker.model import action as a
from tracker.model.element import Modifier, Trigger

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
_DICE = re.compile(r"\b\d+d\d+\b")
_HIGHER = re.compile(r"using a higher-level|cantrip upgrade|(when|if) you cast this spell using")
_FIGHTS = re.compile(r"saving throw|spell attack|regains? .{0,30}hit points|temporary hit points")
_GROWS = re.compile(r"(damage|healing)[^.]* increases? by|additional (?!minute)\w+|one more")


def faults(printed: Printed, spell: Spell, conditions: set[str]) -> Iterator[str]:
    """Each as a short phrase, which `excused` in corrections.toml can name."""
    text, action = printed.text.lower(), spell.action
    if not action.steps:
        yield from ["left out"] if _FIGHTS.search(text) else []
        return
    split = found.start() if (found := _HIGHER.search(text)) else len(text)
    steps = all_steps(action)
    summoned = [step.stat_block for step in steps if isinstance(step, a.Summon) and step.stat_block]
    theirs = [step for creature in summoned for deed in creature.actions for step in all_steps(deed)]
    yield from _unprinted([step for step in steps if step not in theirs], text, conditions)
    yield from _unwritten(steps, action, text[:split])
    yield from _growth(spell, text, text[split:])
    yield from _undercut(action, steps)
    for figure in re.findall(r"(\d+)-ft", action.range):
        if not re.search(rf"\b{figure}[- ]?f(oo|ee)t", text):
            yield f"{figure}-ft. not printed"


def _unprinted(steps: list[a.Step], text: str, conditions: set[str]) -> Iterator[str]:
    """What we have and the prose has not."""
    tight = text.replace(" + ", "+")
    for step in steps:
        amounts = [part.dice for part in getattr(step, "damage", ())]
        amounts += [step.dice] if isinstance(step, a.Heal | a.TempHp) else []
        wanted = [dice.removesuffix("+MOD") for dice in amounts if "{" not in dice and dice != "0"]
        wanted += [part.type for part in getattr(step, "damage", ())]
        wanted += ["spellcasting ability" for dice in amounts if "MOD" in dice]
        match step:
            case a.Attack():
                wanted.append(f"{step.reach} spell attack")
            case a.Save():
                wanted.append(f"{ABILITIES[step.save]} saving throw")
                wanted += ["half"] if step.half else []
            case a.AddEffect() | a.RemoveEffect() if step.name in conditions:
                wanted.append(step.name[:4])
        if isinstance(step, a.AddEffect):
            wanted += [
                element.amount.lstrip("-").replace("1d4", "d4")
                for element in step.elements
                if isinstance(element, Modifier) and "{" not in element.amount
            ]
            wanted += ["end of (each of )?(its|the target's) turn"] if step.duration.save else []
        for words in wanted:
            if not re.search(words.replace("+", r"\+"), tight):
                yield f"{words} not printed"


def _unwritten(steps: list[a.Step], action: a.Action, text: str) -> Iterator[str]:
    """What the prose has and we have not, even in a note."""
    ours = msgspec.json.encode(action).decode().lower()
    for dice in dict.fromkeys(_DICE.findall(re.sub(r"\(\d+d\d+\)", "", text))):
        if dice not in ours:
            yield f"{dice} missing"
    saves = [step for step in steps if isinstance(step, a.Save)]
    for key, ability in ABILITIES.items():
        forced = re.search(rf"(makes?|succeeds? on|another) (an? )?{ability} saving throw\b", text)
        if forced and not re.search(rf'"save":"{key}"|\b{key} (dc|save)', ours):
            yield f"{key} save missing"
    if "spell attack" in text and not any(isinstance(step, a.Attack) for step in steps):
        yield "attack missing"
    if (
        re.search("half as much|half (the initial )?damage", text)
        and saves
        and not any(s.half for s in saves)
    ):
        yield "half missing"
    if re.search(r"(plus|\+) your spellcasting", text) and "mod" not in ours:
        yield "modifier missing"


def _growth(spell: Spell, text: str, higher: str) -> Iterator[str]:
    gain = spell.action.upcast or a.Upcast()
    if spell.action.level == 0:
        if bool(spell.grows or gain.steps) != bool(re.search(r"17th level|17 \(|level 17", text)):
            yield "cantrip growth"
    elif not spell.action.upcast and _GROWS.search(higher):
        yield "upcast missing"
    if gain.dice and not re.search(rf"(by|gain) {gain.dice}\b(?! for every two)", higher):
        yield f"upcast {gain.dice} not printed"
    if (gain.targets or gain.times) and not re.search("(one|an) (additional|more)", higher):
        yield "more targets not printed"


def _undercut(action: a.Action, steps: list[a.Step]) -> Iterator[str]:
    """A `when` is weighed anew for each step that shares it, so none may change what it asks about."""
    elements = (element for step in steps for element in getattr(step, "elements", ()))
    for run in (
        action.steps,
        *(way.steps for way in action.alternatives),
        *(element.steps for element in elements if isinstance(element, Trigger)),
        *(getattr(step, branch, None) or () for step in steps for branch in a.BRANCHES),
    ):
        for earlier, later in combinations(run, 2):
            if isinstance(earlier, a.AddEffect | a.RemoveEffect) and earlier.name:
                shared = str([clause for clause in earlier.when if clause in later.when])
                if re.search(rf"(has|held|value|bears) {re.escape(earlier.name.lower())}", shared):
                    yield f"{earlier.name} changes its own when"
