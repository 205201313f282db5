"""What an action does, as it is written in a file: flat fields for the usual cases, `steps` for the rest."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from tracker.dice import parse
from tracker.errors import Misfit, Refused
from tracker.files.fields import Fields, listed, within
from tracker.files.schema import MAX_DEPTH, fit, key_of
from tracker.grammar.amounts import read_damage, write_damage
from tracker.grammar.durations import read_duration, write_duration
from tracker.grammar.prefixes import choose
from tracker.model import action as a
from tracker.model.element import Element, Quality
from tracker.model.ruleset import RuleSet

STEP_FIELDS = (
    *("attack", "attribute", "untrained", "times", "damage", "save", "save_damage", "half", "basic"),
    *("condition", "effect", "modifiers", "duration", "escape", "heal", "temp_hp", "clear", "to"),
    *("multiattack", "guard", "note", "steps", "deadly", "fatal"),
)
STEP_ALIASES = {
    "conditions": "condition",
    "temp": "temp_hp",
    "step": "steps",
    "to_hit": "attack",
    "elements": "modifiers",
}

_ATTACK = re.compile(r"(melee|ranged)?\s*([+-]?\s*[0-9]{1,6})?\s*(?:to hit)?\s*(melee|ranged)?")
_SAVE = re.compile(
    r"(?P<save>.+?),?(?: dc)? (?P<dc>[0-9]{1,6}|\S*\{.*)|(?:dc ?)?(?P<first>[0-9]{1,6}) (?P<last>.+)"
)
_TIMES = re.compile(r"([0-9]{1,6})\s?[x×]? (.+)|(.+) [x×] ?([0-9]{1,6})", re.IGNORECASE)
_PLUS_BETWEEN_PARTS = re.compile(r" \+ (?![^{]*\})")

Table = dict[str, Any]


def read_steps(rules: RuleSet, fields: Fields) -> tuple[tuple[a.Step, ...], tuple[Quality, ...]]:
    """The steps, and the qualities such as `magical` that followed their damage."""
    for key, *others in (
        ("attribute", "attack"),
        ("untrained", "attack"),
        ("deadly", "attack"),
        ("fatal", "attack"),
        ("times", "attack", "damage"),
        ("half", "save"),
        ("basic", "save"),
        ("escape", "condition", "effect"),
        ("save_damage", "save"),
        ("modifiers", "effect"),
        ("duration", "condition", "effect"),
        ("to", "heal", "temp_hp", "condition", "effect", "clear"),
    ):
        fields.need(key, *others)
    reader = _Reader(rules)
    steps = (*reader.flat(fields), *fields.each("steps", reader.step))
    return steps, tuple(dict.fromkeys(reader.qualities))


def _read_element(rules: RuleSet, written: object) -> Element:
    from tracker.formats.elements import read_element  # elements hold steps in their turn

    return read_element(rules, written)


def _write_elements(rules: RuleSet, elements: tuple[Element, ...]) -> list[Table]:
    from tracker.formats.elements import write_elements

    return write_elements(rules, elements)


def read_attribute(rules: RuleSet, written: object) -> str:
    """An attribute by its key or its full name."""
    return _by_any_name(fit(written, str), rules.attributes, "an attribute")


def read_save(rules: RuleSet, written: object) -> str:
    names = {key: rules.attributes.get(key, key) for key in rules.saves}
    word = fit(written, str)
    return (
        rules.borrowed_saves[word.lower()]
        if word.lower() in rules.borrowed_saves.keys() - names
        else _by_any_name(word, names, "a save")
    )


def _by_any_name(word: str, names: dict[str, str], what: str) -> str:
    key = next((key for key, name in names.items() if name.lower() == word.lower()), None)
    return key or choose(word, list(names), what)


def _dice(written: object) -> str:
    text = fit(written, str)
    return text if "{" in text else parse(text).text


def _sides(written: object) -> int:
    """A die's sides, written as `d12` or 12."""
    return fit(fit(written, str).lower().removeprefix("1d").removeprefix("d"), int)


def _use(written: object) -> a.Use:
    name = fit(written, str)
    if found := _TIMES.fullmatch(name):
        return a.Use(found[2] or found[3], int(found[1] or found[4]))
    return a.Use(name)


class _Reader:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self.qualities: list[Quality] = []

    def flat(self, fields: Fields) -> list[a.Step]:
        steps: list[a.Step] = list(fields.each("multiattack", _use))
        to: a.Recipient = fields.given(a.Heal, ["to"]).get("to", "target")
        damage = fields.read("damage", self._damage) or ()
        times = fields.get("times", int)
        times = 1 if times is None else times
        outcomes = self._outcomes(fields, "target" if "attack" in fields or "save" in fields else to)
        if "save" in fields:
            outcomes = (self._save(fields, outcomes),)
        if "attack" in fields:
            with fields.at("attack"):
                bonus, reach = self._attack(fields.raw("attack"))
            attribute = fields.read("attribute", lambda word: read_attribute(self._rules, word)) or ""
            attack = a.Attack(bonus, reach, damage, attribute, fields.flag("untrained"), times, outcomes)
            deadly, fatal = fields.read("deadly", _dice) or "", fields.read("fatal", _sides) or 0
            steps.append(msgspec.structs.replace(attack, deadly=deadly, fatal=fatal))
        elif damage and "save" not in fields:
            steps += [a.Damage(damage, times=times), *outcomes]
        else:
            steps += outcomes
        if dice := fields.read("heal", _dice):
            steps.append(a.Heal(dice, to))
        if dice := fields.read("temp_hp", _dice):
            steps.append(a.TempHp(dice, to))
        if "guard" in fields:
            halves = str(fields.raw("guard")).strip().lower() == "half"
            steps.append(a.Guard(halve=True) if halves else a.Guard(fields.get("guard", int) or 0))
        if note := fields.text("note"):
            steps.append(a.Note(note))
        return steps

    def _attack(self, written: object) -> tuple[int | None, a.Reach]:
        found = _ATTACK.fullmatch(" ".join(fit(written, str).lower().replace("−", "-").split()))
        if not found or not any(found.groups()) or (found[1] and found[3]):
            raise Refused(
                'Write an attack as its bonus, such as 4 or "+4 ranged", or as "melee" or "ranged".'
            )
        return fit(found[2], int) if found[2] else None, "ranged" if "ranged" in found.groups() else "melee"

    def _save(self, fields: Fields, failure: tuple[a.Step, ...]) -> a.Save:
        found = _SAVE.fullmatch(" ".join(fields.text("save").lower().split()))
        with fields.at("save"):
            if not found:
                raise Refused(f'Write a save with its DC, such as "{next(iter(self._rules.saves), "")} 13".')
            save = read_save(self._rules, found["save"] or found["last"])
        key = "damage" if "attack" not in fields and "damage" in fields else "save_damage"
        if key == "damage":
            fields.need("save_damage", "attack")
            fields.need("times", "attack")
        for share in ("half", "basic"):
            if fields.flag(share):
                fields.need(share, key)
        damage = fields.read(key, self._damage) or ()
        dc = found["dc"] or found["first"]
        return a.Save(
            save,
            int(dc) if dc.isdecimal() else dc,
            damage,
            fields.flag("half"),
            failure,
            basic=fields.flag("basic"),
        )

    def _outcomes(self, fields: Fields, to: a.Recipient) -> tuple[a.Step, ...]:
        duration = fields.read("duration", self._duration) or a.Duration()
        effects = [a.AddEffect(name, duration, to=to) for name in fields.each("condition", self._condition)]
        if name := fields.text("effect"):
            elements = fields.each("modifiers", lambda written: _read_element(self._rules, written))
            effects.append(a.AddEffect(self._effect_name(name), duration, elements, to))
        if "escape" in fields and effects:
            effects[0] = msgspec.structs.replace(effects[0], **fields.given(a.AddEffect, ["escape"]))
        cleared = fields.each(
            "clear", lambda written: a.RemoveEffect(self._effect_name(fit(written, str)), to)
        )
        return (*effects, *cleared)

    def _condition(self, written: object) -> str:
        return choose(fit(written, str), list(self._rules.conditions), "a condition")

    def _effect_name(self, name: str) -> str:
        return name.lower() if name.lower() in self._rules.conditions else name

    def _damage(self, written: object) -> tuple[a.DamagePart, ...]:
        parts: list[a.DamagePart] = []
        for index, item in enumerate(listed(written)):
            with within(index):
                if isinstance(item, dict):
                    part = fit(item, a.DamagePart)
                    parts.append(msgspec.structs.replace(part, type=part.type.lower()))
                elif "{" in (text := fit(item, str)):
                    parts += map(self._with_figures, _PLUS_BETWEEN_PARTS.split(text))
                else:
                    more, qualities = read_damage(self._rules, text)
                    parts += more
                    self.qualities += qualities
        return tuple(parts)

    def _with_figures(self, text: str) -> a.DamagePart:
        dice, _, last = text.rpartition(" ")
        return a.DamagePart(dice, last.lower()) if last.isalpha() else a.DamagePart(text)

    def _duration(self, written: object) -> a.Duration:
        if isinstance(written, dict):
            duration = fit(written, a.Duration)
            return msgspec.structs.replace(duration, save=duration.save.lower())
        text = fit(written, str)
        return read_duration(self._rules, f"{text}r" if text.isdecimal() else text)

    def step(self, written: object) -> a.Step:
        shape: Any = a.Step
        step: a.Step = fit(self._spelt_out(written, 0), shape)
        return step

    def _spelt_out(self, step: object, depth: int) -> object:
        """A step with its phrases turned into tables, and its words as the rule set has them."""
        if not isinstance(step, dict) or depth > MAX_DEPTH:
            return step  # fit() says what is wrong
        spelt: Table = {}
        for key, value in step.items():
            with within(key):
                field = "elements" if key_of(key) == "modifiers" else key
                spelt[field] = value and msgspec.to_builtins(self._field(key_of(field), value, depth))
        return spelt

    def _field(self, key: str, value: object, depth: int) -> object:
        if key in (*a.BRANCHES, "elements", "bands", "stages"):
            items = []
            for index, item in enumerate(listed(value)):
                with within(index):
                    items.append(
                        _read_element(self._rules, item)
                        if key == "elements"
                        else self._spelt_out(item, depth + 1)
                    )
            return items
        match key:
            case "damage":
                return self._damage(value)
            case "duration":
                return self._duration(value)
            case "save":
                return read_save(self._rules, value)
            case "attribute":
                return read_attribute(self._rules, value)
            case "fatal":
                return _sides(value)
            case "name":
                return self._effect_name(fit(value, str))
            case "stat_block":
                from tracker.formats.creatures import read_stat_block  # which reads steps in its turn

                return read_stat_block(self._rules, value)
            case "victims" | "form" | "when" | "skills" | "escape_with" | "tags" | "sources" | "limits":
                return value
            case "type":
                return fit(value, str).lower()
        return fit(value, str) if isinstance(value, list | dict) else value


def write_steps(rules: RuleSet, steps: tuple[a.Step, ...]) -> Table:
    """Flat fields if they read back as the same steps, and otherwise the steps themselves."""
    flat: Table = {}
    _flatten(rules, steps, flat)
    with suppress(Misfit):
        if read_steps(rules, Fields(flat, STEP_FIELDS, {}))[0] == steps:
            return flat
    return {"steps": [step_table(rules, step) for step in steps]}


def _flatten(rules: RuleSet, steps: tuple[a.Step, ...], flat: Table) -> None:
    """Write what has a flat form and pass over the rest: the caller checks that nothing was lost."""
    for step in steps:
        found: Table = {}
        match step:
            case a.Attack():
                bonus = step.bonus if step.reach == "melee" else f"{step.bonus or 0:+} ranged"
                flat["attack"] = step.reach if step.bonus is None else bonus
                found = {"attribute": step.attribute, "untrained": step.untrained}
                found |= {"deadly": step.deadly, "fatal": step.fatal and f"d{step.fatal}"}
                found["damage"] = _damage_text(rules, step.damage)
            case a.Save():
                found = {"save": f"{step.save} {step.dc}"}
                found["save_damage" if "attack" in flat else "damage"] = _damage_text(rules, step.damage)
                found |= {"half": step.half, "basic": step.basic}
            case a.Damage():
                found = {"damage": _damage_text(rules, step.damage)}
            case a.AddEffect() if step.name in rules.conditions and not step.elements:
                found = {"condition": ", ".join(filter(None, (flat.get("condition"), step.name)))}
            case a.AddEffect():
                found = {"effect": step.name, "modifiers": _write_elements(rules, step.elements)}
            case a.RemoveEffect():
                found = {"clear": step.name}
            case a.Heal() | a.TempHp():
                found = {"heal" if isinstance(step, a.Heal) else "temp_hp": step.dice}
            case a.Use():
                swings = f"{step.times} {step.action}" if step.times > 1 else step.action
                found = {"multiattack": ", ".join(filter(None, (flat.get("multiattack"), swings)))}
            case a.Guard():
                found = {"guard": "half" if step.halve else step.defence}
            case a.Note():
                found = {"note": step.text}
        if isinstance(step, a.AddEffect):
            found |= {"duration": _duration_text(rules, step.duration), "escape": step.escape}
        if isinstance(step, a.Attack | a.Damage) and step.times > 1:
            found["times"] = step.times
        if getattr(step, "to", "") == "self":
            found["to"] = "self"
        flat |= {key: value for key, value in found.items() if value}
        _flatten(rules, a.branches(step), flat)


def step_table(rules: RuleSet, step: a.Step) -> Table:
    table: Table = {}
    for key, value in msgspec.to_builtins(step).items():
        if key in a.BRANCHES:
            value = [step_table(rules, inner) for inner in getattr(step, key)]
        elif key == "bands":
            value = [
                {"least": band.least, "steps": [step_table(rules, inner) for inner in band.steps]}
                for band in getattr(step, key)
            ]
        elif key == "stages":
            value = [
                {"rounds": stage.rounds, "steps": [step_table(rules, inner) for inner in stage.steps]}
                for stage in getattr(step, key)
            ]
        elif key == "damage":
            value = _damage_text(rules, getattr(step, key))
        elif key == "duration":
            value = _duration_text(rules, getattr(step, key))
        elif key == "stat_block":
            from tracker.formats.creatures import write_creature

            value = write_creature(rules, getattr(step, key), {}, "defence")
        elif key == "elements":
            key, value = "modifiers", _write_elements(rules, getattr(step, key))
        table[key] = value
    return table


def _damage_text(rules: RuleSet, parts: tuple[a.DamagePart, ...]) -> object:
    with suppress(Refused):
        if parts and read_damage(rules, text := write_damage(parts, ())) == (parts, ()):
            return text
    return msgspec.to_builtins(parts)


def _duration_text(rules: RuleSet, duration: a.Duration) -> object:
    with suppress(Refused):
        if duration != a.Duration() and read_duration(rules, text := write_duration(duration)) == duration:
            return text
    return msgspec.to_builtins(duration)
