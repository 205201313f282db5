"""A creature in an encounter or a party file: its stat block, and how it enters the fight."""

import re

import msgspec
from msgspec.structs import replace

from tracker.errors import Misfit, Refused
from tracker.files.fields import Fields, within
from tracker.files.schema import as_table, fit, key_of
from tracker.formats.action_steps import Table, read_save
from tracker.formats.creatures import (
    CREATURE_FIELDS,
    Library,
    Troupe,
    creature_aliases,
    read_creature,
    write_creature,
)
from tracker.formats.elements import read_element, write_elements
from tracker.grammar.prefixes import choose
from tracker.model.base import MAX_CREATURES, MAX_STAT
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import (
    Effect,
    Expiry,
    Recruit,
    Side,
    usual_side,
)
from tracker.rules.elements.pools import grown_slot, pools_of
from tracker.rules.validation import check_elements, check_name

_MOST_XP = 10**12
_AS_STORED = (
    "hidden",
    "alias",
    "note",
    "group",
    "own_dice",
    "death_saves",
    "surprised",
    "status",
    "switched_off",
)
_MOST_MADE_SLOTS = 100
_DEATH_SAVES = ("death_successes", "death_failures")
_RENAMED = {"initiative": "init", "hp": "current_hp", "max_hp": "current_max_hp", "effects": "conditions"}
_FIELDS = (
    *CREATURE_FIELDS,
    *("count", "pc", "ally", *_AS_STORED, *_DEATH_SAVES, "wave", "temp_hp", "spent", *_RENAMED.values()),
    "earned_xp",
)
_ALIASES = {"notes": "note", "condition": "conditions", "player": "pc"}
_EFFECT_FIELDS = (
    "name",
    "level",
    "modifiers",
    "save",
    "dc",
    "magical",
    "downed",
    "note",
    "secret",
    "during",
    "rounds",
    "slot",
    "escape",
    "again",
    "escape_with",
    "tags",
)


class RecruitForm:
    """Reads and writes creatures in one rule set's words. `side` is theirs unless they say otherwise."""

    def __init__(self, rules: RuleSet, side: Side) -> None:
        self._rules, self._side = rules, side
        # A rule set's word that is also one of our fields, such as "speed", goes in `attributes`.
        self._attributes = {key_of(key): key for key in rules.attributes if key_of(key) not in _FIELDS}
        self._known = dict.fromkeys((*_FIELDS, *self._attributes))
        self._aliases = _ALIASES | {
            alias: key for alias, key in creature_aliases(rules).items() if key in self._known
        }
        self._defence = "defence" if key_of(rules.defence) in self._known else key_of(rules.defence)

    def read_all(self, fields: Fields, key: str, library: Library) -> tuple[Recruit, ...]:
        written = fields.raw(key)
        if isinstance(written, list) and len(written) > MAX_CREATURES:
            raise Misfit(f"A fight may have at most {MAX_CREATURES:,} creatures.", fields.place(key))
        troupe = Troupe(library)
        recruits = fields.each(key, lambda table: self.read(table, troupe))
        if sum(recruit.count for recruit in recruits) > MAX_CREATURES:
            raise Misfit(f"A fight may have at most {MAX_CREATURES:,} creatures.", fields.place(key))
        return recruits

    def read(self, written: object, library: Troupe) -> Recruit:
        fields = self._fields(written)
        creature = read_creature(self._rules, fields, library, self._attributes)
        most = fields.number("current_max_hp", 0, MAX_STAT)
        current = "current_hp"
        if "hp" in fields and "max_hp" in fields:
            if current in fields:
                raise Misfit(
                    'Beside "max_hp", "hp" is the current hit points. Keep one.', fields.place(current)
                )
            current = "hp"
        full = creature.hp if most is None else most
        # A class's hit points may have fallen with its level or its Constitution since it was hurt.
        hp = fields.number(current, 0, MAX_STAT if creature.build and "hp" in creature.build.given else full)
        recruit = Recruit(
            creature,
            count=fields.number("count", 1, MAX_CREATURES) or 1,
            side=self._read_side(fields, creature),
            initiative=fields.get("init", int),
            wave=fields.number("wave", 1, MAX_STAT),
            hp=hp and min(hp, full),
            max_hp=most,
            temp_hp=fields.number("temp_hp", 0, MAX_STAT) or 0,
            earned_xp=fields.number("earned_xp", 0, _MOST_XP) or 0,
            effects=fields.each("conditions", self._effect),
            spent=fields.read("spent", lambda spent: _spent(self._rules, creature, spent)) or {},
            death_successes=fields.number("death_successes", 0, 20) or 0,
            death_failures=fields.number("death_failures", 0, 20) or 0,
            **fields.given(Recruit, _AS_STORED),
        )
        if recruit.alias:
            check_name(recruit.alias, fields.place("alias"))
        if recruit.status in ("dying", "stable") and recruit.hp != 0:
            raise Misfit(f"A creature is {recruit.status} only with current_hp = 0.", fields.place("status"))
        if recruit.status == "up" and recruit.hp == 0:
            raise Misfit("A creature with no hit points is dying, stable or dead.", fields.place("status"))
        return recruit

    def field_of(self, written: str) -> str:
        """The field that a key means, however it is spelt."""
        key = key_of(written)
        return key if key in self._known else self._aliases.get(key, key)

    def _fields(self, written: object) -> Fields:
        written = as_creature_table(written)
        for key in written:
            if key_of(key) == "initiative" and "initiative" not in self._known:
                raise Misfit('Write "init" for the result, or "init_bonus" for the bonus.', (key,))
            if key_of(key) in ("ac", "dodge") and key_of(key) not in self._aliases | self._known:
                rules = self._rules
                raise Misfit(f'Under the {rules.name} rules, the defence is "{self._defence}".', (key,))
        return Fields(written, self._known, self._aliases)

    def _read_side(self, fields: Fields, creature: Creature) -> Side:
        if fields.flag("ally"):
            if fields.flag("pc"):
                raise Misfit("A creature is a party member or an ally, not both.", fields.place("ally"))
            return "ally"
        if "pc" in fields:
            return "party" if fields.flag("pc") else "foe"
        return usual_side(creature, self._side)

    def _effect(self, written: object) -> Effect:
        conditions = self._rules.conditions
        if not isinstance(written, dict):
            name, _, level = fit(written, str).rpartition(" ")
            written = {"name": name, "level": level} if level.isdecimal() else {"name": f"{name} {level}"}
            written["name"] = choose(written["name"].strip(), list(conditions), "a condition")
        fields = Fields(written, _EFFECT_FIELDS, {"elements": "modifiers"})
        name = fields.text("name")
        check_name(name)
        name = name.lower() if name.lower() in conditions else name
        levels = conditions[name].levels if name in conditions else MAX_STAT
        if fields.text("level") not in ("", "0") and not levels:
            raise Refused(f'"{name}" has no levels.')
        least = min(levels, 1) if name in conditions else 0
        fields.need("save", "dc")
        fields.need("dc", "save")
        effect = Effect(
            0,
            name,
            level=fields.number("level", least, levels) or least,
            elements=fields.each("modifiers", lambda table: read_element(self._rules, table)),
            save=fields.read("save", lambda word: read_save(self._rules, word)) or "",
            expiries=(Expiry(None, round=rounds),)
            if (rounds := fields.number("rounds", 1, MAX_STAT))
            else (),
            **fields.given(
                Effect,
                (
                    "dc",
                    "magical",
                    "downed",
                    "note",
                    "secret",
                    "during",
                    "slot",
                    "escape",
                    "again",
                    "escape_with",
                    "tags",
                ),
            ),
        )
        check_elements(self._rules, effect.elements, "effect")
        return effect

    def write(self, recruit: Recruit) -> Table:
        table: Table = {"name": recruit.creature.name}
        if recruit.side != usual_side(recruit.creature, self._side):
            table |= {"ally": True} if recruit.side == "ally" else {"pc": recruit.side == "party"}
        for key, value in msgspec.to_builtins(replace(recruit, creature=Creature("", 0, 0))).items():
            if key == "effects":
                value = [self._write_effect(effect) for effect in recruit.effects]
            if key not in ("creature", "side", "member"):
                table[_RENAMED.get(key, key)] = value
        return table | write_creature(self._rules, recruit.creature, self._attributes, self._defence)

    def _write_effect(self, effect: Effect) -> object:
        table = {key: value for key, value in msgspec.to_builtins(effect).items() if key in _EFFECT_FIELDS}
        if effect.elements:
            table["modifiers"] = write_elements(self._rules, effect.elements)
        if effect.expiries:
            table["rounds"] = effect.expiries[0].round
        if "save" in table:
            table.setdefault("dc", 0)
        if table["name"] in self._rules.conditions and table.keys() <= {"name", "level"}:
            return " ".join(str(value) for value in table.values())
        return table


def as_creature_table(written: object) -> Table:
    if isinstance(written, str):  # "4 goblin"
        found = re.fullmatch(r"([0-9]{1,6}) +(.+)", written.strip())
        return {"count": int(found[1]), "name": found[2]} if found else {"name": written}
    return as_table(written, ())


def _spent(rules: RuleSet, creature: Creature, written: object) -> dict[str, int]:
    resources = pools_of(rules, creature)
    spent = {}
    for word, count in as_table(written, ()).items():
        with within(word):
            if creature.build and (higher := grown_slot(resources, word.lower().replace("_", " "))):
                word = higher
            name = (
                word if word in resources else choose(word.replace("_", " "), list(resources), "a resource")
            )
            spent[name] = fit(count, int)
            most, limit = resources[name].most, resources[name].limit
            least = 0 if limit is None else most - limit  # a counter may have risen
            if name.startswith("slot "):  # some features make more
                least = -_MOST_MADE_SLOTS
            if not least <= spent[name] <= most:
                raise Refused(f"This must be from {least} to {most}.")
    return spent
