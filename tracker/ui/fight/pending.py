"""Keys that set the circumstances of the next roll."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.commands import NO_MODS
from tracker.rules.actions.use import options_for
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.prompts.text import TextPrompt
from tracker.wording.words import capital, signed

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView

_HIGHEST_SLOT = 9


def toggle(view: "FightView", field: str, value: object = True) -> None:
    """Give a field of the next roll's `Mods` this value, or take it away again."""
    mods = view.aim.mods
    view.aim.mods = replace(
        mods, **{field: getattr(NO_MODS, field) if getattr(mods, field) == value else value}
    )


def toggle_secret(view: "FightView") -> None:
    view.aim.secret = not view.aim.secret


def add_bonus(view: "FightView", text: str) -> None:
    """Flat bonuses are added up, so that + and - undo each other."""
    bonuses = [parse(each) for each in (*view.aim.mods.bonuses, text)]
    flat = sum(each.flat for each in bonuses if not each.pools)
    dice = [each.text for each in bonuses if each.pools]
    view.aim.mods = replace(view.aim.mods, bonuses=(*dice, *[str(flat)] * bool(flat)))


def ask_bonus(view: "FightView") -> None:
    def preview(text: str) -> str:
        return (
            f"{signed(parse(text).text)} to the next roll." if text else "A number or dice for the next roll."
        )

    view.open(TextPrompt("Modifier", partial(add_bonus, view), example="+2, -1 or 1d4", preview=preview))


def traits(view: "FightView") -> list[str]:
    attacker = view.aim.attacker(view.state)
    return [each.name for each in attacker.creature.traits if each.optional] if attacker else []


def alternatives(view: "FightView") -> list[str]:
    if not (attacker := view.aim.attacker(view.state)):
        return []
    options = (name for each in view.aim.actions(view.state) for name in options_for(attacker.creature, each))
    optional = traits(view)
    return [each for each in dict.fromkeys(options) if each not in optional]


def next_trait(view: "FightView") -> None:
    """Each in turn, then all of them, then none."""
    names = traits(view)
    _cycle(view, names, [*([each] for each in names), *[names] * (len(names) > 1)], "optional trait")


def next_alternative(view: "FightView") -> None:
    names = alternatives(view)
    _cycle(view, names, [[each] for each in names], "other way to take an action")


def _cycle(view: "FightView", names: list[str], rounds: Sequence[list[str]], what: str) -> None:
    if not names:
        raise Refused(f"{view.attacker.label} has no {what}.")
    options, rounds = view.aim.mods.options, [[], *rounds]
    now = [each for each in names if each in options]
    following = rounds[(rounds.index(now) + 1) % len(rounds)] if now in rounds else []
    view.aim.mods = replace(
        view.aim.mods, options=(*(each for each in options if each not in names), *following)
    )


def _toggle_option(view: "FightView", name: str) -> None:
    options = view.aim.mods.options
    changed = tuple(each for each in options if each != name) if name in options else (*options, name)
    view.aim.mods = replace(view.aim.mods, options=changed)


def _set_slot(view: "FightView", level: int) -> None:
    view.aim.slot = None if view.aim.slot == level else level


def choose_circumstance(view: "FightView") -> None:
    from tracker.commands.mods import covers as cover_conditions

    aim, attacker = view.aim, view.aim.attacker(view.state)

    def field(label: str, name: str, value: object, key: str = "") -> Choice:
        return Choice(
            _ticked(label, getattr(aim.mods, name) == value), partial(toggle, view, name, value), key=key
        )

    choices = []
    if attacker:
        creature = attacker.creature
        levels = [each.level for each in creature.actions if each.level] + [
            each.slot for each in creature.traits if each.slot
        ]
        for level in range(
            min(levels, default=_HIGHEST_SLOT) + 1, (len(creature.slots) or _HIGHEST_SLOT) + 1
        ):
            label = _ticked(f"Cast with a slot of level {level}", aim.slot == level)
            choices.append(Choice(label, partial(_set_slot, view, level), key=str(level)[:1] * (level < 10)))
    texts = {each.name: each.text for each in attacker.creature.traits} if attacker else {}
    options = [
        Choice(
            _ticked(capital(name), name in aim.mods.options),
            partial(_toggle_option, view, name),
            about=texts.get(name, ""),
        )
        for name in (*traits(view), *alternatives(view))
    ]
    covers = cover_conditions(view.rules)
    keys = dict(zip(covers, "ht", strict=False))
    choices = [
        *options,
        *choices,
        *(field(f"The target has {name}", "cover", name, keys.get(name, "")) for name in covers),
        field("From within 5 feet", "distance", "near", "n"),
        field("From further off", "distance", "far", "f"),
        field("Knock out instead of killing", "knock_out", True, "o"),
        field("Proficient this once", "proficient", True, "p"),
        Choice(_ticked("Secret from the players", aim.secret), partial(toggle_secret, view), key="s"),
        field("No roll: rule it a success", "ruling", True, "y"),
        field("No roll: rule it a failure", "ruling", False, "x"),
    ]
    view.open(Menu("For the next roll", choices))


def _ticked(label: str, on: bool) -> str:
    return f"[{'x' if on else ' '}] {label}"
