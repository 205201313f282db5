"""Commands about conditions, made-up effects and concentration."""

from typing import Literal

from msgspec.structs import replace

from tracker.commands.mods import take_mods
from tracker.commands.scene import Scene, take_targets, take_who
from tracker.errors import Refused
from tracker.grammar.amounts import is_amount, take_amount
from tracker.grammar.durations import at_span, take_duration
from tracker.grammar.prefixes import choose, matches
from tracker.grammar.words import Words
from tracker.model.commands import AddCondition, ClearCondition, Concentrate, Escape, MarkArea, Switch
from tracker.model.element import ALL_TESTS, Bonus, DamageRule, Degree, Element, Modifier, Scope
from tracker.model.ruleset import RuleSet
from tracker.rules.borrowing import borrowed_save
from tracker.rules.effects.areas import every_area
from tracker.rules.elements.queries import conditions_of
from tracker.rules.gm_commands import switchable
from tracker.text import folded

MAX_MODIFIERS = 20

_SCOPES: dict[str, tuple[Scope, ...]] = {
    "attacks": ("attack",),
    "saves": ("save",),
    "checks": ("check",),
    "tests": ALL_TESTS,
    "initiative": ("initiative",),
    "attacked": ("attacked",),
}
_SINGULAR = {"attack": "attacks", "check": "checks", "all": "tests"}
_EDGES: dict[str, str] = {"adv": "advantage", "dis": "disadvantage"}
_DEFENCES: dict[str, str] = {"resist": "resist", "immune": "immune", "vulnerable": "vulnerable"}


def cond(words: Words, scene: Scene) -> AddCondition:
    return cond_on(words, scene, take_targets(words, scene))


def cond_on(words: Words, scene: Scene, targets: tuple[int, ...]) -> AddCondition:
    conditions = scene.rules.conditions
    if words.quoted:
        name = words.take()
        name = next((condition for condition in conditions if folded(condition) == folded(name)), name)
    elif (picked := words.maybe_pick(conditions)) is None:
        text = words.take("a condition")
        try:
            name = choose(text, conditions, "a condition")
        except Refused as error:
            raise Refused(f'{error} For a plain tag, put it in quotes: "{text}"') from error
    else:
        name = picked
    return _finish(words, scene, AddCondition(targets, name, _maybe_level(words)))


def maybe_rider(words: Words, scene: Scene) -> AddCondition | None:
    """`CONDITION [DURATION]` at the end of a hit or a save, which say who gets it."""
    conditions = scene.rules.conditions
    name = words.maybe_pick(conditions) or (words.take() if words.quoted else None)
    if name is None:
        return None
    level = _maybe_level(words) if name in conditions and conditions[name].levels else None
    command = AddCondition((), name, level)
    while longer := _maybe_lasting(words, scene, command):
        command = longer
    return command


def _maybe_level(words: Words) -> int | None:
    is_level = words.at_number() and words.peek()[0] != "+" and not _is_more(words)
    return words.number("a level", 0) if is_level else None


def _is_more(words: Words) -> bool:
    return bool(at_span(words)) or words.peek()[0] == "-"


def effect(words: Words, scene: Scene) -> AddCondition:
    targets = take_targets(words, scene)
    if is_amount(words.peek()) or words.peek() in (*_EDGES, *_DEFENCES, "ongoing"):
        raise Refused("Give the effect a name first, such as: effect ana bless +1d4 attacks saves 10r")
    name = words.take("a name for the effect")
    command = _finish(
        words, scene, AddCondition(targets, name.lower() if name.lower() in scene.rules.conditions else name)
    )
    if words.done and name.lower() in ("regen", "evasion") and not command.elements:
        raise Refused(f"Say what it does after its name, such as: effect ana {name} {name}")
    return command


def _maybe_lasting(words: Words, scene: Scene, command: AddCondition) -> AddCondition | None:
    """Add one part of a duration, or the concentration that it hangs on."""
    whose = command.whose

    def take_whose() -> Literal["source", "target"]:
        nonlocal whose
        words.accept("of")
        if words.done or words.peek() in ("from", "by", "save", "with", "crit", "half", "adv", "dis"):
            return "target"
        whose = take_who(words, scene, "whose turn").id
        return "source"

    if duration := take_duration(words, scene.rules, take_whose, command.duration):
        return replace(command, duration=duration, whose=whose)
    if words.accept("from"):
        is_upheld = "concentration" not in scene.rules.lacks
        return replace(command, source=take_who(words, scene).id, concentration=is_upheld)
    return None


def _finish(words: Words, scene: Scene, command: AddCondition) -> AddCondition:
    """Modifiers, a duration and a source, in any order."""
    while True:
        if longer := _maybe_lasting(words, scene, command):
            command = longer
        elif words.accept("by"):
            command = replace(command, source=take_who(words, scene).id, concentration=False)
        elif modifier := _take_modifier(words, scene.rules):
            if len(command.elements) == MAX_MODIFIERS:
                raise Refused(f"An effect may have at most {MAX_MODIFIERS} modifiers.")
            command = replace(command, elements=(*command.elements, modifier))
        elif command.elements and words.accept("once"):
            command = replace(
                command, elements=tuple(replace(element, once=True) for element in command.elements)
            )
        elif not words.accept(",", "and"):
            return command


def _take_modifier(words: Words, rules: RuleSet) -> Element | None:
    if words.peek()[:1] in ("+", "-") and is_amount(words.peek()):
        amount = take_amount(words)
        if kind := words.accept(*rules.bonus_types):
            return _take_typed_bonus(words, rules, amount, kind)
        words.accept("to")
        if words.accept(rules.defence.lower(), "defence", "defense"):
            return Modifier("defence", amount=amount)
        if words.accept("damage"):
            return Modifier("damage", only=_maybe_type(words, rules), amount=amount)
        return _take_scopes(words, rules, Modifier("bonus", amount=amount))
    match words.accept(*_EDGES, *_DEFENCES, "ongoing", "regen", "evasion", "crit", "reduce"):
        case None:
            return None
        case "crit":
            return Degree(("attack",), critical_range=words.number("the lowest face that is critical", 2, 20))
        case "reduce":
            amount = str(words.number("the reduction", 1))
            typed = matches(words.peek(), rules.damage_types) and words.peek()
            return DamageRule(
                "reduce", _take_kinds(words, rules, conditions_too=False) if typed else (), amount
            )
        case "ongoing":
            amount, only = take_amount(words, "the damage"), _maybe_type(words, rules)
            at_end = words.accept("start", "end") == "end"
            return Modifier("ongoing", only=only, when="end" if at_end else "start", amount=amount)
        case "regen":
            return Modifier("regenerate", amount=take_amount(words))
        case "evasion":
            return evasion(rules)
        case keyword if keyword in _EDGES:
            words.accept("on")
            return _take_scopes(words, rules, Modifier(_EDGES[keyword]))
        case keyword:
            kinds = _take_kinds(words, rules, keyword == "immune")
            is_flat = keyword != "immune" and words.peek().isdecimal() and not at_span(words)
            if rules.flat_defences and keyword != "immune" and not is_flat:
                raise Refused(f"Say how much, such as: {keyword} fire 5")
            return Modifier(
                _DEFENCES[keyword], only=kinds, amount=str(words.number("an amount", 1)) if is_flat else ""
            )


def _take_typed_bonus(words: Words, rules: RuleSet, amount: str, kind: str) -> Bonus:
    words.accept("to")
    if words.accept(rules.defence.lower(), "defence", "defense"):
        return Bonus(("defence",), amount, type=kind)
    if words.accept("damage"):
        return Bonus(("damage",), amount, type=kind, damage_type="".join(_maybe_type(words, rules)))
    scopes = _take_scopes(words, rules, Modifier("bonus"))
    return Bonus(scopes.on, amount, scopes.only, kind)


def evasion(rules: RuleSet) -> Modifier:
    save = borrowed_save(rules, "dex")
    return Modifier("evasion", only=(save,) if save in rules.saves else (), when="able")


def _maybe_type(words: Words, rules: RuleSet) -> tuple[str, ...]:
    kind = words.maybe_pick(rules.damage_types)
    return (kind,) if kind else ()


def _take_kinds(words: Words, rules: RuleSet, conditions_too: bool) -> tuple[str, ...]:
    if words.accept("all"):
        return ()
    options = [*rules.damage_types, *(rules.conditions if conditions_too else ())]
    kinds = [words.pick(options, "a damage type")]
    while words.peek() == "," and matches(words.peek(1), options):
        words.at += 1
        kinds.append(words.pick(options, "a damage type"))
    return tuple(kinds)


def _take_scopes(words: Words, rules: RuleSet, modifier: Modifier) -> Modifier:
    """Such as `attacks and saves`, `dex saves` or `stealth checks`."""
    narrowing = [*rules.saves, *rules.attributes, *rules.skills]
    while True:
        ahead = 1 if words.peek() in (",", "and") and modifier.on else 0
        words.expect(lambda: _SCOPES)
        word = _SINGULAR.get(words.peek(ahead), words.peek(ahead))
        if word in _SCOPES:
            words.at += ahead + 1
            modifier = replace(modifier, on=tuple(dict.fromkeys(modifier.on + _SCOPES[word])))
        elif not modifier.on and (only := words.maybe_pick(narrowing)):
            modifier = replace(modifier, only=(*modifier.only, only))
            words.accept(",", "and")
        elif modifier.on:
            return modifier
        else:
            raise words.missing("what it is on (attacks, saves, checks, tests, attacked, damage or defence)")


def clear(words: Words, scene: Scene) -> ClearCondition | Concentrate:
    return clear_on(words, scene, take_targets(words, scene))


def clear_on(words: Words, scene: Scene, targets: tuple[int, ...]) -> ClearCondition | Concentrate:
    bearers = [scene.state.creatures[who] for who in targets]
    held = [name for bearer in bearers for name in conditions_of(bearer)]
    concentration = ["concentration"] if len(bearers) == 1 and bearers[0].concentrating else []
    name = words.maybe_pick(held + concentration) or words.pick(
        scene.rules.conditions, "a condition that it has"
    )
    return Concentrate(targets[0], None) if name in concentration else ClearCondition(targets, name)


def concentrate(words: Words, scene: Scene) -> Concentrate:
    who = take_who(words, scene)
    if words.done:
        raise words.missing(f"what {who.label} concentrates on")
    return Concentrate(who.id, words.rest())


def switch(words: Words, scene: Scene) -> Switch:
    targets = take_targets(words, scene)
    bearers = [scene.state.creatures[who] for who in targets]
    names = [name for bearer in bearers for name in (*switchable(scene.rules, bearer), *bearer.switched_off)]
    name = words.pick(dict.fromkeys(names), "a trait or an effect that works by itself")
    return Switch(targets, name, words.pick(("off", "on"), '"off" or "on"') == "on")


def enter(words: Words, scene: Scene) -> MarkArea:
    targets = take_targets(words, scene)
    owners: dict[str, list[int]] = {}
    for owner, name in every_area(scene.rules, scene.state):
        owners.setdefault(name, []).append(owner.id)
    if not owners:
        raise Refused("Nobody here has an aura or a lasting area.")
    area = words.pick(owners, "an aura or an area")
    if words.accept("of"):
        return MarkArea(targets, take_who(words, scene, "whose it is").id, area)
    if len(owners[area]) > 1 and scene.state.turn not in owners[area]:
        raise Refused(f"Say whose {area}: add of {scene.state.creatures[owners[area][0]].label}")
    return MarkArea(targets, owners[area][0] if len(owners[area]) == 1 else scene.state.turn or 0, area)


def leave(words: Words, scene: Scene) -> MarkArea:
    return replace(enter(words, scene), inside=False)


def escape(words: Words, scene: Scene) -> Escape:
    who = take_who(words, scene)
    name = words.maybe_pick([effect.name for effect in who.effects if effect.escape is not None])
    helper = take_who(words, scene).id if words.accept("by") else None
    return Escape(who.id, name or "", take_mods(words, scene.rules), helper)
