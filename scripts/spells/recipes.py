"""The short form that spells are written in, and its unfolding into actions.

A spell's level, school, casting time, range, duration and concentration come from its printed heading.
In any text, `{4+1}` is a figure that is 4 at the spell's own level and grows by 1 with each slot level
above it, `{1+1/2}` grows with every second level, and `{1,1,2}` gives the levels one by one. In a
cantrip, the steps are those of the caster's level.
"""

import re
from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec.structs import replace

from scripts.spells.sources import Printed
from tracker.grammar.stock_phrases import typed_action
from tracker.library.spells import Spell
from tracker.model import action as a
from tracker.model.element import Modifier

_GROWING = re.compile(r"\{(\d+)\+(\d+)(?:/(\d+))?\}|\{(\d+(?:,\d+)+)\}")
_PROPER = re.compile(r"(Str|Dex|Con|Int|Wis|Cha|Investigation)\b")
_ROUNDS = {"round": 1, "minute": 10, "hour": 600}
_LASTS = {
    "start": a.Duration(until="start"),
    "end": a.Duration(until="end"),
    "its start": a.Duration(until="start", whose="target"),
    "its end": a.Duration(until="end", whose="target"),
    "turn": a.Duration(rounds=1),  # the save is made as the bearer's turn starts
    "cleared": a.Duration(),
}
_AGAIN = {
    "action": "Again as an action.",
    "bonus": "Again as a bonus action.",
    "inside": "Again on those in its reach.",
}


class Way(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """One roll, or none, and what follows a hit or a failed save."""

    attack: a.Reach | None = None
    save: str = ""
    dc: int = 0  # instead of the caster's
    damage: str = ""
    half: bool = False
    times: int = 1
    heal: str = ""
    temp: str = ""
    guard: int = 0
    drain: Literal["half", "maximum"] | None = None
    clears: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()  # conditions
    mods: tuple[Modifier, ...] = ()  # of an effect that has the spell's name, or else `name`
    remind: str = ""  # shown with the effect or the last condition; alone, it makes an effect
    name: str = ""
    self: bool = False
    lasts: str = ""  # a key of _LASTS, or `rounds`; otherwise as long as the spell
    rounds: int | None = None
    ends: str = ""  # the save that is repeated
    note: str = ""
    next: "Way | None" = None  # a further roll after a hit or a failure
    otherwise: "Way | None" = None  # after a miss or a success
    then: "Way | None" = None  # whatever the outcome


class Recipe(Way, frozen=True):
    area: str = ""
    targets: int = 1
    up: str = ""
    up_times: int = 0
    up_targets: int = 0
    grows: Literal["dice", "times"] | None = None
    types: tuple[str, ...] = ()  # for the word TYPE: the usual one, then alternatives
    ways: dict[str, Way] = {}
    again: Literal["action", "bonus", "inside"] | None = None  # how it goes on acting
    text: str = ""


def spell_of(printed: Printed, recipe: Recipe | None, library: str) -> Spell:
    if recipe is None:
        return Spell(_bare(printed, Recipe()), printed.school, library=library)
    action = typed_action(_action(printed, _with_growth(recipe, _at_its_own_level)))
    if _GROWING.search(msgspec.json.encode(recipe).decode()):
        grown = typed_action(_action(printed, _with_growth(recipe, _as_a_figure)))
        gain = replace(
            action.upcast or a.Upcast(), steps=grown.steps, alternatives=grown.alternatives, text=grown.text
        )
        action = replace(action, upcast=gain)
    return Spell(action, printed.school, recipe.grows, library)


def _at_its_own_level(found: re.Match[str]) -> str:
    return found[1] or found[4].partition(",")[0]


def _as_a_figure(found: re.Match[str]) -> str:
    return f"{{upcast:{found[4]}}}" if found[4] else f"{{upcast/{found[3] or 1}*{found[2]}+{found[1]}}}"


def _with_growth(recipe: Recipe, figure: Callable[[re.Match[str]], str]) -> Recipe:
    return msgspec.json.decode(_GROWING.sub(figure, msgspec.json.encode(recipe).decode()), type=Recipe)


def _bare(printed: Printed, recipe: Recipe) -> a.Action:
    time = printed.casting_time.lower()
    slow = re.match(r"\d+ (minute|hour)s?", time)
    reach = printed.range.lower().replace(" feet", " ft.")
    gain = a.Upcast(recipe.up, recipe.up_times, recipe.up_targets)
    return a.Action(
        printed.name,
        kind="reaction" if "reaction" in time else "bonus" if "bonus" in time else "action",
        qualities=("magical",),
        area=bool(recipe.area),
        targets=recipe.targets,
        range=recipe.area
        if recipe.area and reach == "self"
        else ", ".join(filter(None, (reach, recipe.area))),
        level=printed.level,
        upcast=gain if gain != a.Upcast() else None,
        concentration=printed.concentration,
        lasts=_duration(printed, Way()).rounds if printed.concentration else None,
        text=" ".join(filter(None, (slow and f"Takes {slow[0]}.", recipe.text))),
    )


def _action(printed: Printed, recipe: Recipe) -> a.Action:
    written = msgspec.json.encode(recipe)
    typed = {
        each: msgspec.json.decode(written.replace(b"TYPE", each.encode()), type=Recipe)
        for each in recipe.types
    }
    usual = typed.pop(recipe.types[0]) if typed else recipe
    # The mark shows the GM that the spell goes on, and holds its concentration when its conditions end.
    mark = _steps(printed, Way(self=True, remind=_AGAIN[recipe.again])) if recipe.again else ()
    mark = tuple(replace(step, again=True) for step in mark)
    others = typed | recipe.ways | ({"idle": Way()} if mark else {})  # idle: cast with nobody in reach yet
    ways = (a.Alternative(name, _steps(printed, way) + mark) for name, way in others.items())
    return replace(_bare(printed, recipe), steps=_steps(printed, usual) + mark, alternatives=tuple(ways))


def _steps(printed: Printed, way: Way | None) -> tuple[a.Step, ...]:
    if way is None:
        return ()
    damage = tuple(a.DamagePart(*part.partition(" ")[::2]) for part in way.damage.split(" + ") if part)
    after, otherwise = _outcome(printed, way), _steps(printed, way.otherwise)
    if way.attack:
        after = (a.Attack(None, way.attack, damage, times=way.times, hit=after, miss=otherwise),)
    elif way.save:
        after = (a.Save(way.save, way.dc, damage, way.half, after, otherwise),)
    elif damage:
        after = (a.Damage(damage, times=way.times), *after)
    return after + _steps(printed, way.then)


def _outcome(printed: Printed, way: Way) -> tuple[a.Step, ...]:
    to: a.Recipient = "self" if way.self else "target"
    steps: list[a.Step] = []
    if way.guard:
        steps.append(a.Guard(way.guard, lasts=True))
    if way.heal:
        steps.append(a.Heal(way.heal, to))
    if way.temp:
        steps.append(a.TempHp(way.temp, to))
    if way.drain:
        steps.append(a.Drain("necrotic", way.drain == "maximum", "half" if way.drain == "half" else None))
    steps += (a.RemoveEffect(name, to) for name in way.clears)
    # Whoever is knocked prone stays so until it stands up.
    lasts = _duration(printed, way)
    effects = [a.AddEffect(name, a.Duration() if name == "prone" else lasts, to=to) for name in way.gives]
    if way.mods or (way.remind and not effects):
        effects.append(a.AddEffect(way.name or printed.name, lasts, way.mods, to))
    if way.remind:
        effects[-1] = replace(effects[-1], note=_as_aside(way.remind))
    steps += effects
    if way.note:
        steps.append(a.Note(way.note))
    return (*steps, *_steps(printed, way.next))


def _as_aside(sentences: str) -> str:
    """An effect's note is shown in brackets, among its other clauses."""
    clauses = re.split(r"\. (?=[A-Z])|(?<!\bft)\. ", sentences.removesuffix("."))
    return "; ".join(each if _PROPER.match(each) else each[0].lower() + each[1:] for each in clauses)


def _duration(printed: Printed, way: Way) -> a.Duration:
    if way.lasts:
        return _LASTS[way.lasts]
    found = re.search(r"(\d+) (round|minute|hour)", printed.duration)
    rounds = way.rounds or (int(found[1]) * _ROUNDS[found[2]] if found else None)
    return a.Duration(rounds, save=way.ends)
