"""Typed modifiers: all that a condition, a trait or a made-up effect can do by itself."""

from typing import Literal

from tracker.model.base import Record

Scope = Literal["attack", "save", "check", "initiative", "death", "concentration", "attacked"]
"""Which d20 tests a modifier reaches. `attacked` is attacks against the bearer. `save` covers death
and concentration saves too, and `check` covers initiative and passive tests."""

ALL_TESTS: tuple[Scope, ...] = ("attack", "save", "check")

Quality = Literal["magical", "silvered", "adamantine"]

Circumstance = Literal[
    "near", "far", "melee", "ranged", "magical", "bloodied", "able", "others", "start", "end"
]
"""`magical`: against a spell or a magical action. `bloodied`: the bearer has half its hit points or
fewer. `able`: the bearer is not incapacitated. `others`: against anyone but the effect's
source. `start`, `end`: of the bearer's turn."""

ModifierKind = Literal[
    "advantage",  # on, only (attributes, saves or skills), when, unless (conditions)
    "disadvantage",  # on, only, when, unless
    "bonus",  # amount ("2", "-1d4"), on, only, when, unless
    "fail",  # on, only: the test fails without a roll
    "critical",  # when: a hit on the bearer is critical
    "defence",  # amount
    "resist",  # only (damage types; none means all), unless (qualities)
    "immune",  # only (damage types or conditions), unless
    "vulnerable",  # only, unless
    "damage",  # amount, only (one damage type; none means the weapon's), when: added to the bearer's hits,
    # or with on = attacked, to its source's hits on the bearer
    "quality",  # only (qualities): of the bearer's attacks
    "ongoing",  # amount, only (one damage type), when ("start" unless "end")
    "regenerate",  # amount, unless (damage types that stop it for a turn)
    "undying",  # at 0 it dies only if it starts its turn there and cannot regenerate
    "fortitude",  # only (one save), amount (added to the damage for the DC), unless (types, "critical")
    "evasion",  # only (saves), when
    "incapacitated",  # no actions, reactions or concentration
    "no_actions",  # no actions or reactions, but concentration holds
    "no_healing",
    "no_temp_hp",
    "half_max_hp",
    "death",
]


class Modifier(Record):
    kind: ModifierKind
    on: tuple[Scope, ...] = ()
    only: tuple[str, ...] = ()
    when: Circumstance | None = None
    amount: str = ""
    unless: tuple[str, ...] = ()
    level: int = 0  # holds from this level of its condition
    per_level: bool = False  # a flat amount is multiplied by the level
    once: bool = False  # its effect ends with the first test that it changes


Caused = tuple[str, Modifier]
"""A modifier with the name that the log gives as its cause."""
