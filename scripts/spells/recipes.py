"""The short form that spells are written in. `unfolding.py` turns it into actions.

A spell's level, school, casting time, range, duration and concentration come from its printed heading.

In any text, `{4+1}` is a figure that is 4 at the spell's own level and grows by 1 with each slot level
above it, `{1+1/2}` grows with every second level, and `{1,1,2}` gives the levels one by one. In a
cantrip, the steps are those of the caster's level. A DC that is left out is the caster's.

A `when` is clauses with commas between them. Each may be `this or that`, or end in `this|that`.
`like` lays a way over those of parts.toml, in which NAME is the way's `name` or else the spell's.
`[this|that]` is this in SRD 5.1 and that in SRD 5.2. In both.toml, `old` and `new` hold more
that differs.
"""

import json
import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from tracker.model import action as a
from tracker.text import folded

Table = dict[str, Any]

HERE = Path(__file__).parent
_EDITIONS = {"srd-5.1": "old", "srd-5.2": "new"}
_WORDS = (
    "gives",
    "clears",
    "lifts",
    "escape",
    "check",
    "tags",
    "only",
    "unless",
    "on",
    "keeps",
    "types",
    "sources",
)
_WAYS = ("next", "otherwise", "then", "triggers")
_MERGED = ("ways", "lends", "deeds", "zone", "mark", "creature", "summon")
_EITHER = re.compile(r"\[([^\[\]|\"]*)\|([^\[\]|\"]*)\]")
_ELEMENTS = ("mods", "roll", "boost")


class _Written(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    pass


class Way(_Written, frozen=True):
    """One roll, or none, and what follows a hit or a failed save."""

    # Whom it reaches
    when: str = ""
    only: tuple[str, ...] = ()  # types of creature
    unless: tuple[str, ...] = ()
    largest: str = ""
    self: bool = False
    each: Literal["target", "first"] | None = None  # one target after another, or only the first
    says: str | None = None  # in place of the words that are made from it

    # The roll
    attack: a.Reach | None = None
    save: str = ""
    check: tuple[str, ...] = ()
    dc: int | str = 0
    opposed: str = ""
    roll: tuple[Table, ...] = ()  # modifiers for it alone
    chance: str = ""
    bands: "dict[int, Way]" = {}  # by the least total of `chance`
    budget: str = ""
    damage: str = ""
    half: bool = False
    times: int = 1
    bursts: str = ""

    # What it does at once
    heal: str = ""
    temp: str = ""  # "0" takes back those that the spell gave
    pool: str = ""  # the hit points of a pooled form
    drain: Literal["half", "maximum"] | None = None
    clears: tuple[str, ...] = ()
    lifts: tuple[str, ...] = ()  # every effect with these tags
    mundane: bool = False  # of those, only what is not magical
    one: bool = False  # of each of those, only the latest
    sources: tuple[str, ...] = ()  # only what came from these types of creature
    fate: Literal["stable", "dead", "gone", "turned"] | None = None
    boost: tuple[Table, ...] = ()  # in a trigger, for its bearer
    cancel: bool = False
    stop: bool = False  # the effect whose trigger this is ends
    summon: "Summoning | None" = None
    steps: tuple[Table, ...] = ()  # as a file has them
    note: str = ""

    # What lasts. All of it is borne by the first condition, or without one by an effect of the spell's name.
    gives: tuple[str, ...] = ()
    name: str = ""
    frame: bool = False  # that effect is there even so, and the conditions hang on it
    mods: tuple[Table, ...] = ()
    triggers: "tuple[Trigger, ...]" = ()
    lends: "dict[str, Deed]" = {}
    remind: str = ""
    lasts: Literal["start", "end", "its start", "its end", "turn", "caster's turn", "day", "cleared", ""] = ""
    rounds: int | None = None  # without these two, as long as the spell
    rest_of_it: bool = False  # in a trigger: as long as its effect had left
    ends: str = ""  # the save that is repeated
    escape: tuple[str, ...] = ()
    escape_dc: int = 0
    during: str = ""
    level: int | str = 0
    adds: bool = False
    moves: bool = False
    renews: bool = (
        False  # it takes the place of an earlier casting on the same creature, as the two do not combine
    )
    outlasts: bool = False
    sustains: bool = False
    on_weapon: Literal["any", a.Reach] | None = None
    tags: tuple[str, ...] = ()
    form: a.Form | None = None

    next: "tuple[Way, ...]" = ()  # after a hit or a failure
    otherwise: "tuple[Way, ...]" = ()  # after a miss or a success
    then: "tuple[Way, ...]" = ()  # whatever the outcome

    zone: "Zone | None" = None
    mark: "Way | None" = None  # what the caster bears while the spell lasts


class Trigger(Way, frozen=True):
    """Its `when` is the trigger's own."""

    on: tuple[str, ...] = ()
    to: Literal["self", "other", "source", "members", "held"] = "self"
    held_by: str = ""
    whose: Literal["ally", "self", "source", "enemy", "anyone"] = "self"
    offer: Literal["said", "quiet"] | None = None
    once: bool = False
    once_a_turn: bool = False
    only_entering: bool = False


class Zone(Way, frozen=True):
    """A lasting area. Its `mods`, `triggers` and `lends` are for those inside, whom its `when` limits."""

    on: tuple[str, ...] = ()  # the moments at which a member meets the way that has this zone
    own_turn: bool = False  # entering counts only in the member's own turn
    at_once: bool = True  # the targets meet it as it is cast, too
    once_a_turn: bool = True
    settled: bool = False  # its own triggers pass over the targets as they enter, as those of `on` do
    enters: bool = True  # the targets are its first members
    capacity: int = 0
    with_caster: bool = False
    caster_enters: bool = False  # it stays where it is made, so the caster can leave it


class Deed(Way, frozen=True):
    """An action that an effect lends, or that a summoned creature has."""

    kind: a.ActionKind = "action"
    area: str = ""
    uses: int | None = None
    magical: bool = True


class Summoning(_Written, frozen=True):
    count: int | str = 1
    hp: int | str | None = None
    defence: int | str | None = None
    follows: bool = False  # it acts just after the caster
    replaces: bool = False
    likeness: bool = False
    limits: a.FormLimits | None = None
    type: str = ""
    tags: tuple[str, ...] = ()
    monster: str = ""  # from the bestiary, with any changes in `creature`
    creature: Table = {}  # or a stat block of the spell's own; with neither, the command names it
    scores: tuple[int, ...] = ()
    deeds: dict[str, Deed] = {}
    mods: tuple[Table, ...] = ()
    triggers: tuple[Trigger, ...] = ()  # if there are any, one of them takes it away


class Recipe(Way, frozen=True):
    area: str = ""
    targets: int = 1
    up: str = ""
    up_times: int = 0
    up_targets: int = 0
    longer: tuple[int, ...] = ()  # its rounds, slot by slot
    unheld: int = 0
    grows: Literal["dice", "times"] | None = None
    types: tuple[str, ...] = ()  # for the word TYPE: the usual one, then alternatives
    usual: str = ""  # what the usual way is called, so that it can be named as the others are
    ways: dict[str, Way] = {}
    again: Literal["action", "bonus", "inside", "split"] | None = None  # how it goes on acting
    rationed: bool = False  # if it is split, the GM is reminded that the parts share one limit
    later: str = ""  # the way that it goes on in however it was cast; "enter" is only to enter its zone
    keeps: tuple[str, ...] = ()  # the ways that it goes on in unasked, once it is cast so
    reacts: Trigger | None = None  # the moment at which it is cast
    raises: bool = False
    remote: bool = False  # a thing far from the caster makes its attack
    weapon: bool = False  # its attack is a weapon's
    steadfast: bool = False  # as whatever an instantaneous spell leaves is
    text: str = ""


def _read(name: str, library: str) -> dict[str, Table]:
    text = in_edition((HERE / f"{name}.toml").read_text(encoding="utf-8"), library)
    return msgspec.toml.decode(text, type=dict[str, Table])


def in_edition(text: str, library: str) -> str:
    side = list(_EDITIONS).index(library) + 1
    return _EITHER.sub(lambda found: found[side], text)


def _laid_over(under: Table, over: Table) -> Table:
    return under | over | {key: under[key] | over[key] for key in _MERGED if key in under and key in over}


def recipes_of(library: str) -> tuple[dict[str, Recipe], list[str]]:
    """By folded name, and the names that are written twice."""
    shared, own, parts = (_read(name, library) for name in ("both", library, "parts"))
    recipes = {}
    for name, table in (shared | own).items():
        common = {key: value for key, value in table.items() if key not in _EDITIONS.values()}
        table = _laid_over(common, table.get(_EDITIONS[library], {}))
        try:
            recipes[folded(name)] = msgspec.convert(_spelt_out(table, name, parts), Recipe, str_keys=True)
        except msgspec.ValidationError as error:
            raise SystemExit(f"{library} {name}: {error}") from error
    return recipes, sorted(shared.keys() & own.keys())


def _spelt_out(written: Table, spell: str, parts: dict[str, Table]) -> Table:
    """With its parts laid under it, and a list wherever one item or a line of words stood for one."""
    table: Table = {}
    for key, value in written.items():
        if key in (*_WORDS, "like") and isinstance(value, str):
            value = [word for word in value.split(", ") if word]
        elif key in (*_WAYS, *_ELEMENTS, "steps") and isinstance(value, dict):
            value = [value]
        if key in _WAYS:
            value = [_spelt_out(way, spell, parts) for way in value]
        elif key in ("ways", "bands", "lends", "deeds"):
            value = {name: _spelt_out(way, spell, parts) for name, way in value.items()}
        elif key in ("zone", "mark", "reacts", "summon"):
            value = _spelt_out(value, spell, parts)
        table[key] = value
    for name in table.pop("like", ()):
        part = json.loads(json.dumps(parts[name]).replace("NAME", table.get("name", spell)))
        if "name" in table:  # for the parts that this one is like
            part.setdefault("name", table["name"])
        for key, value in _spelt_out(part, spell, parts).items():
            if isinstance(value, list):
                table[key] = [*table.get(key, ()), *value]
            else:
                table[key] = value | table.get(key, {}) if key in _MERGED else table.get(key, value)
    return table
