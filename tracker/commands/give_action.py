"""`action` and `learn`.

An action is gathered into the table that a file would have, and read as a file's is.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace

from tracker.commands.add import as_name
from tracker.commands.attack import take_spell
from tracker.commands.character_fields import CharacterFields, is_bonus
from tracker.commands.scene import Scene, take_targets, take_who
from tracker.errors import Misfit, Refused
from tracker.formats.actions import ACTION_FIELDS, read_action, with_exact_uses
from tracker.formats.builds import WEAPON_FLAGS, unbuilt
from tracker.formats.creatures import overlaid
from tracker.grammar.amounts import is_amount, take_amount, take_damage, write_damage
from tracker.grammar.durations import take_duration, take_source_or_target, write_duration
from tracker.grammar.prefixes import matches
from tracker.grammar.save_dc import take_dc, take_save
from tracker.grammar.words import Words
from tracker.model.action import ActionKind, Duration
from tracker.model.commands import GiveAction
from tracker.model.creature import Build, Creature, Weapon
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.setup import check_typed_dc
from tracker.text import folded

_ROLLS = ("melee", "ranged", "save", "heal")
_OTHER_OPENINGS = ("damage", "temp", "multiattack", "guard", "condition", "clear")
_FLAGS = ("half", "basic", "untrained", "area", "concentration", "at_will", "follows_hit")
_SPELLINGS = {"using": "attribute", "temp": "temp_hp"}
_TABLES_ONLY = ("name", "steps", "alternative", "modifiers", "effect", "upcast", "trigger")


def action(words: Words, scene: Scene) -> GiveAction:
    targets = take_targets(words, scene, "who gets it")
    if weapon := _maybe_weapon(words, scene.rules):
        return _given(scene, targets, weapon.name, partial(_with_weapon, weapon))
    table = _take_table(words, scene.rules)
    try:
        made = read_action(scene.rules, table, lambda _: None)
    except Misfit as misfit:
        raise Refused(f"{misfit.place[0]}: {misfit}" if misfit.place else str(misfit)) from misfit
    made = with_exact_uses((*scene.state.creatures[targets[0]].creature.actions, made))[-1]
    characters = [who for who in targets if scene.state.creatures[who].true_form.build]
    rebuilt = _rebuilt(scene, characters, lambda own: replace(own, actions=overlaid(own.actions, (made,))))
    return GiveAction(targets, made, rebuilt)


def _maybe_weapon(words: Words, rules: RuleSet) -> Weapon | None:
    """One of the library's, if the line says nothing of what it does."""
    fields = CharacterFields(words, rules, lambda: False)
    words.expect(lambda: fields.options.names("weapon"))
    rest = [words.peek(ahead) for ahead in range(len(words.words) - words.at)]
    name = " ".join(word for word in rest if not is_bonus(word) and word not in WEAPON_FLAGS)
    if not name or any(word in (*_ROLLS, *_OTHER_OPENINGS) or is_amount(word) for word in name.split()):
        return None
    return fields.take_weapon() if matches(name, fields.options.names("weapon")) else None


def _with_weapon(weapon: Weapon, own: Creature) -> Creature:
    build = own.build or Build()
    return _without(replace(own, build=replace(build, weapons=(*build.weapons, weapon))), weapon.name)


def _with_spell(name: str, own: Creature) -> Creature:
    build = own.build or Build()
    return _without(replace(own, build=replace(build, spells=(*build.spells, name))), name)


def _without(own: Creature, name: str) -> Creature:
    """Nothing of its own stands in the way of the library's action of this name."""
    build = own.build or Build()
    return replace(
        own,
        actions=tuple(action for action in own.actions if folded(action.name) != folded(name)),
        build=replace(build, without=tuple(left for left in build.without if folded(left) != folded(name))),
    )


def _rebuilt(
    scene: Scene, targets: Iterable[int], change: Callable[[Creature], Creature]
) -> dict[int, Creature]:
    from tracker.library.load import LIBRARY

    creatures = scene.state.creatures
    return {who: LIBRARY.built(scene.rules, change(unbuilt(creatures[who].true_form))) for who in targets}


def _given(
    scene: Scene, targets: tuple[int, ...], name: str, change: Callable[[Creature], Creature]
) -> GiveAction:
    """An action that is worked out from the build, and so follows the level."""
    rebuilt = _rebuilt(scene, targets, change)
    return GiveAction(targets, rebuilt[targets[0]].actions_by_name[name], rebuilt)


def _take_table(words: Words, rules: RuleSet) -> dict[str, Any]:
    name = [words.take("the action's name")]
    # "Royal Guard" is a name where a roll follows it.
    rest = [words.peek(ahead) for ahead in range(len(words.words) - words.at)]
    openings = _ROLLS if any(word in _ROLLS or is_bonus(word) for word in rest[:8]) else _OTHER_OPENINGS
    words.expect(lambda: (*_ROLLS, *_OTHER_OPENINGS))
    while words.peek() not in openings and not is_bonus(words.peek()):
        if words.done or is_amount(words.peek()):
            raise words.missing("melee, ranged or the whole bonus, such as +5")
        name.append(words.take())
    table: dict[str, Any] = {"name": as_name(name)}
    duration = Duration()
    while not words.done:
        if "condition" in table and (
            longer := take_duration(words, rules, lambda: take_source_or_target(words), duration)
        ):
            duration = longer
            table["duration"] = write_duration(duration)
        elif not _take_roll(words, rules, table) and not _take_field(words, rules, table):
            break
    if "save" in table and not table.keys() & {"attack", "targets"}:
        table["area"] = True
    return table


def _take_roll(words: Words, rules: RuleSet, table: dict[str, Any]) -> bool:
    """An attack or a save, with its damage."""
    if "attack" not in table and (is_bonus(words.peek()) or words.peek() in ("melee", "ranged")):
        reach = words.accept("melee", "ranged")
        bonus = (
            f"{words.number('a bonus'):+}"
            if is_bonus(words.peek()) and (not reach or is_amount(words.peek(1)))
            else ""
        )
        table["attack"] = f"{bonus} {reach or words.accept('melee', 'ranged') or 'melee'}"
        table["damage"] = write_damage(*take_damage(words, rules))
    elif "save" not in table and words.accept("save"):
        save, dc = take_save(words, rules), take_dc(words, rules)
        check_typed_dc(rules, dc)
        table["save"] = f"{save} {dc}"
        if is_amount(words.peek()):
            table["save_damage" if "attack" in table else "damage"] = write_damage(*take_damage(words, rules))
    else:
        return False
    return True


def _take_field(words: Words, rules: RuleSet, table: dict[str, Any]) -> bool:
    """Any other field of an action, by its name in a file."""
    if flag := words.accept(*_FLAGS):
        table[flag] = True
    elif kind := words.accept(*get_args(ActionKind)):
        table["kind"] = kind
    elif word := words.accept(*_SPELLINGS, *(field for field in ACTION_FIELDS if field not in _TABLES_ONLY)):
        field = _SPELLINGS.get(word, word)
        if field in ("damage", "save_damage"):
            table[field] = write_damage(*take_damage(words, rules))
        elif field in ("heal", "temp_hp"):
            table[field] = take_amount(words)
        elif field == "condition":
            table.setdefault(field, []).append(words.pick(rules.conditions, "a condition"))
        else:
            table[field] = words.take(f"a value for {word}")
    elif quality := words.accept(*rules.qualities):
        table.setdefault("qualities", []).append(quality)
    elif condition := words.maybe_pick(rules.conditions):
        table.setdefault("condition", []).append(condition)
    else:
        return bool(words.accept(",", "and", "or"))
    return True


def learn(words: Words, scene: Scene) -> GiveAction:
    who = take_who(words, scene)
    spell = take_spell(words, scene, who)
    if words.accept("dc"):
        words.number("a DC")
    elif (build := who.true_form.build) and build.classes:
        return _given(scene, (who.id,), spell.name, partial(_with_spell, spell.name))
    return GiveAction((who.id,), spell)
