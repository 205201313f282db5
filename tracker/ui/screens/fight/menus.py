"""Menus for the attacker's actions, real dice and the circumstances of the next roll."""

from functools import partial

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.commands.mods import covers as cover_conditions
from tracker.dice import parse
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.requests import Request
from tracker.model.state import Combatant
from tracker.ui.dialogs.line import LineDialog
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.screens.fight.acting import command_for, use
from tracker.ui.screens.fight.action_list import action_row
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.next_roll import add_bonus, alternatives, toggle, toggle_secret, traits
from tracker.wording.statblock import action_lines
from tracker.wording.words import capital, signed

_HIGHEST_SLOT = 9


def choose_action(screen: FightControls) -> None:
    attacker, actions = screen.attacker, screen.aim.actions(screen.state)
    actions += [
        action for action in screen.rules.actions if action.name not in attacker.creature.actions_by_name
    ]
    if not actions:
        raise Refused(
            f"{attacker.label} has no actions. Give it one with {screen.keymap.key_for('give_action')}."
        )
    names, width = (
        min(24, max(cell_len(action.name) for action in actions)),
        min(90, screen.app.size.width - 14),
    )
    choices = [
        Choice(
            action_row(screen, attacker, action, "", names, width),
            partial(use, screen, action),
            about=action_lines(screen.rules, attacker.creature, action)[0],
            detail=partial(screen.odds_of, Request(command_for(screen, action))),
        )
        for action in actions
    ]
    screen.open(Menu(f"{attacker.label}'s actions", choices, search=True))


def choose_real_dice(screen: FightControls) -> None:
    def setting(name: str, creatures: list[Combatant], wanted: bool) -> Choice:
        command = c.SetDetails(tuple(who.id for who in creatures), c.Details(own_dice=wanted))
        return Choice(name, partial(screen.do, command))

    targets, everyone = screen.targets, screen.order
    party = [who for who in everyone if who.side == "party"]
    own = all(who.own_dice for who in targets)
    choices = [
        *[setting("The party rolls its own dice", party, True)] * bool(party),
        setting(f"{screen.target_words}: {'the tracker rolls' if own else 'real dice'}", targets, not own),
        setting("Everyone rolls real dice", everyone, True),
        setting("The tracker rolls for everyone", everyone, False),
    ]
    screen.open(Menu("Real dice", choices))


def ask_bonus(screen: FightControls) -> None:
    def preview(text: str) -> str:
        return (
            f"{signed(parse(text).text)} to the next roll." if text else "A number or dice for the next roll."
        )

    screen.open(
        LineDialog(
            "Modifier", partial(add_bonus, screen), example="+2, -1 or 1d4", preview=preview, verb="add it"
        )
    )


def _toggle_option(screen: FightControls, name: str) -> None:
    options = screen.aim.mods.options
    changed = tuple(word for word in options if word != name) if name in options else (*options, name)
    screen.aim.mods = replace(screen.aim.mods, options=changed)


def _set_slot(screen: FightControls, level: int) -> None:
    screen.aim.slot = None if screen.aim.slot == level else level


def choose_circumstance(screen: FightControls) -> None:
    aim, attacker = screen.aim, screen.aim.attacker(screen.state)

    def field(label: str, name: str, value: object, key: str = "") -> Choice:
        return Choice(
            _ticked(label, getattr(aim.mods, name) == value), partial(toggle, screen, name, value), key=key
        )

    choices = []
    if attacker:
        creature = attacker.creature
        levels = [action.level for action in creature.actions if action.level] + [
            trait.slot for trait in creature.traits if trait.slot
        ]
        for level in range(
            min(levels, default=_HIGHEST_SLOT) + 1, (len(creature.slots) or _HIGHEST_SLOT) + 1
        ):
            label = _ticked(f"Cast with a slot of {screen.rules.spell_level} {level}", aim.slot == level)
            choices.append(
                Choice(label, partial(_set_slot, screen, level), key=str(level)[:1] * (level < 10))
            )
    texts = {trait.name: trait.text for trait in attacker.creature.traits} if attacker else {}
    options = [
        Choice(
            _ticked(capital(name), name in aim.mods.options),
            partial(_toggle_option, screen, name),
            about=texts.get(name, ""),
        )
        for name in (*traits(screen), *alternatives(screen))
    ]
    covers = cover_conditions(screen.rules)
    keys = dict(zip(covers, "ht", strict=False))
    choices = [
        *options,
        *choices,
        *(
            field(
                f"The target {'has' if 'cover' in name else 'is'} {name}", "cover", name, keys.get(name, "")
            )
            for name in covers
        ),
        field("From within 5 feet", "distance", "near", "n"),
        field("From further off", "distance", "far", "f"),
        field("Knock out instead of killing", "knock_out", True, "o"),
        field("Proficient this once", "proficient", True, "p"),
        Choice(_ticked("Secret from the players", aim.secret), partial(toggle_secret, screen), key="s"),
        field("No roll: rule it a success", "ruling", True, "y"),
        field("No roll: rule it a failure", "ruling", False, "x"),
    ]
    screen.open(Menu("For the next roll", choices))


def _ticked(label: str, on: bool) -> str:
    return f"[{'x' if on else ' '}] {label}"
