"""Clauses that help or hinder a creature without naming a condition."""

import re
from collections.abc import Callable

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    CONDITION,
    DAMAGE_TYPE,
    FEET,
    abilities_in,
    dice_in,
    words_in,
)
from tracker.model import action as a
from tracker.model.element import ALL_TESTS, Bonus, Element, Forbidden, Modifier, Restriction, Scope, Trigger

Hindrance = tuple[tuple[Element, ...], str]
"""Elements, and a few words of our own for what they do not cover."""

_ABILITIES = rf"{ABILITY}(?:-based)?(?:(?:,? and |,? or |, ){ABILITY}){{0,5}}"
_TEST = (
    rf"(?:on )?(?:all |its )?(?:melee )?(?:weapon )?(?:{_ABILITIES}"
    r" (?:\((?:perception|stealth|insight)\) )?)?"
    r"(?:attack rolls|attacks|(?:ability )?checks|saving throws(?: to maintain concentration)?"
    r"|saves|d20 tests)"
)
TESTS = rf"{_TEST}(?:(?:,? and |,? as well as |, (?:and )?){_TEST}){{0,4}}"
_ONE_TEST = Lazy(_TEST)
_SCOPES: dict[str, tuple[Scope, ...]] = {
    "concentration": ("concentration",),
    "attack": ("attack",),
    "check": ("check",),
    "sav": ("save",),
    "d20": ALL_TESTS,
}


def on_tests(kind: str, words: str) -> tuple[Modifier, ...]:
    """A modifier for each test in a list such as "attack rolls and Strength checks"."""
    modifiers = []
    shared = re.sub(rf"\b({ABILITY}) checks and (?=sav)", r"\1 checks and \1 ", words.lower())
    for test in _ONE_TEST.findall(shared):
        only = tuple(re.findall(r"\((\w+)\)", test)) or abilities_in(test)
        for scope in next(scopes for word, scopes in _SCOPES.items() if word in test):
            if scope == "attack" and (only == ("str",) or "melee" in test):
                modifiers.append(Modifier(kind, (scope,), when="uses str" if only else "melee"))
            else:
                modifiers.append(Modifier(kind, (scope,), only))
    return tuple(modifiers)


def edge(word: str) -> str:
    return "disadvantage" if word.lower().startswith("dis") else "advantage"


def on_rolls(amount: str, rolls: str) -> tuple[Modifier, ...]:
    """From such as "+2" and "attack and damage rolls"."""
    scopes: tuple[Scope, ...] = ("attack", "save")
    tests = tuple(scope for scope in scopes if scope[:3] in rolls.lower())
    figure = str(int(amount))
    return (Modifier("bonus", tests, amount=figure),) * bool(tests) + (Modifier("damage", amount=figure),) * (
        "damage" in rolls.lower()
    )


def defence(word: str, against: str) -> Modifier:
    """From such as "resistance" and "cold and fire damage". With no type or condition, it is all damage."""
    kind = next(kind for kind in ("resist", "immune", "vulnerable") if word.lower().startswith(kind[:5]))
    named = words_in(f"(?:{DAMAGE_TYPE}|{CONDITION})" if kind == "immune" else DAMAGE_TYPE, against)
    return Modifier(kind, only=named, unless=("magical",) if re.search("non-?magical", against) else ())


def drained_ability(ability: str, dice: str) -> a.AddEffect:
    """Its level is the points that are lost."""
    loss = f"{{drop {ability}}}"
    elements = (
        Bonus(("save", "check"), loss, (ability,), says=f"its {ability.title()} is lower by the level"),
        Bonus(("attack", "damage"), loss, when=(f"uses {ability}", "weapon"), says=""),
        Trigger(("rests",), (a.RemoveEffect(),), when=("long_rest",), says="a long rest ends it"),
    )
    return a.AddEffect(f"{ability} drained", elements=elements, level=dice, adds=True, tags=("score loss",))


def _minus(amount: str) -> str:
    dice = dice_in(amount) or "0"
    return "-" + dice.translate(str.maketrans("+-", "-+"))


def _said(words: str) -> Callable[[re.Match[str]], Hindrance]:
    return lambda found: ((), found.expand(words))


def _forbids(*what: Forbidden) -> Callable[[re.Match[str]], Hindrance]:
    return lambda _: ((Restriction(what),), "")


def _for_the_turn(name: str, what: Forbidden) -> tuple[a.Step, ...]:
    ends = Trigger(("turn_end",), (a.RemoveEffect(),), says="for this turn")
    return (a.AddEffect(name, elements=(Restriction((what,)), ends)),)


_ONE_OR_THE_OTHER = (
    Trigger(
        ("acts",),
        _for_the_turn("no bonus action", "bonus_actions"),
        when=("turn", "kind action"),
        says="an action or a bonus action, not both",
    ),
    Trigger(("acts",), _for_the_turn("no action", "actions"), when=("turn", "kind bonus"), says=""),
)
_SPEED = r"(?:(?:have|has) )?(?:its |their |'s )?(?:walking )?speed"
_RULES: dict[str, Callable[[re.Match[str]], Hindrance]] = {
    r"(?:can't|cannot|(?:is|be) unable to) regain (?:hit points|hp)": lambda _: (
        (Modifier("no_healing"),),
        "",
    ),
    rf"(?:has|have|suffers?|gains?) ((?:dis)?advantage) ({TESTS})": lambda found: (
        on_tests(edge(found[1]), found[2]),
        "",
    ),
    r"(?:has|have|gains?|suffers?) disadvantage on (?:the|its|their) next attack(?: roll)?(?: it makes"
    r"| made)?": lambda _: (
        (Modifier("disadvantage", ("attack",), once=True),),
        "",
    ),
    r"(?:takes?|gains?|has|have) a ([+-]\d{1,2}) (?:penalty|bonus) to (?:its )?"
    r"(?:ac|armor class)": lambda found: (
        (Modifier("defence", amount=str(int(found[1]))),),
        "",
    ),
    r"(?:takes?|gains?|has|have|suffers?) (?:an? )?([+-]\d{1,2}) (?:penalty |bonus )?(?:to|on) (?:all |its )?"
    r"(attack(?: and damage)? rolls|damage rolls|saving throws)": lambda found: (
        on_rolls(found[1], found[2]),
        "",
    ),
    r"its ac increases by (\d{1,2})": lambda found: ((Modifier("defence", amount=found[1]),), ""),
    rf"subtracts ({AMOUNT}) from its damage rolls": lambda found: (
        (
            Modifier("damage", amount=_minus(found[1]), says=f"{_minus(found[1])} to damage rolls"),
            Bonus(("damage_roll",), _minus(found[1]), when=("not attack",), says=""),
        ),
        "",
    ),
    rf"rolls ({AMOUNT}) whenever it makes an ability check or attack roll and subtracts the number rolled"
    r" from the d20 test": lambda found: (
        (Modifier("bonus", ("attack", "check"), amount=_minus(found[1])),),
        "",
    ),
    r"(?:can't|cannot|(?:is|be) unable to) (?:take|use) (?:any )?reactions": _forbids("reactions"),
    r"can't take a bonus action or reaction": _forbids("bonus_actions", "reactions"),
    r"can (?:take|use) either an action or a bonus action on its turn,(?: but)? not both": lambda _: (
        _ONE_OR_THE_OTHER,
        "",
    ),
    r"can move or take one action on its turn, not both": _said("moves or acts only"),
    r"can't make more than one attack on its turn": _forbids("extra_attacks"),
    rf"{_SPEED} (?:is )?(?:halved|reduced by half)": _said("half speed"),
    rf"{_SPEED} (?:is reduced to|reduced to|becomes|is) 0(?: {FEET})?": _said("speed 0"),
    rf"{_SPEED} (?:decreases|(?:is )?reduced) by (\d{{1,3}}) {FEET}": _said(r"speed -\1 ft."),
    r"is suffocating( unless it can breathe water)?": lambda found: (
        (
            Trigger(
                ("turn_end",),
                (a.AddEffect("exhaustion"),),
                offer=True,
                quiet=True,
                says="exhaustion is offered as each of its turns ends",
            ),
        ),
        f"no air{found[1] or ''}",
    ),
    r"(?:can't breathe|(?:is )?unable to breathe|at risk of suffocating)"
    r"( unless it can breathe water)?": _said(r"no air\1"),
    r"can't cast spells with a verbal component": lambda _: (
        (Restriction(("speech",), says="no spoken spells"),),
        "",
    ),
    r"gains no benefit from finishing a short or long rest": _forbids("rest"),
    r"gains no benefit from finishing a long rest": _forbids("long_rest"),
    r"gains no benefit from finishing short rests": _forbids("short_rest"),
    r"(?:its |'s )?hit point maximum doesn't return to normal when finishing a long rest": _forbids(
        "max_hp_recovery"
    ),
    r"can't teleport": _said("no teleporting"),
}
_HINDRANCES = [(Lazy(words), make) for words, make in _RULES.items()]


def read_hindrance(text: str, at: int) -> tuple[Hindrance, int] | None:
    for words, make in _HINDRANCES:
        if found := words.match(text, at):
            return make(found), found.end()
    return None
