"""Keys that set the circumstances of the next roll."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.commands import NO_MODS
from tracker.rules.actions.options import choices_of, options_for
from tracker.ui.screens.fight.controls import FightControls


def toggle(screen: FightControls, field: str, value: object = True) -> None:
    """Give a field of the next roll's `Mods` this value, or take it away again."""
    mods = screen.aim.mods
    screen.aim.mods = replace(
        mods, **{field: getattr(NO_MODS, field) if getattr(mods, field) == value else value}
    )


def toggle_secret(screen: FightControls) -> None:
    screen.aim.secret = not screen.aim.secret


def add_bonus(screen: FightControls, text: str) -> None:
    """Flat bonuses are added up, so that + and - undo each other."""
    bonuses = [parse(bonus) for bonus in (*screen.aim.mods.bonuses, text)]
    flat = sum(bonus.flat for bonus in bonuses if not bonus.pools)
    dice = [bonus.text for bonus in bonuses if bonus.pools]
    screen.aim.mods = replace(screen.aim.mods, bonuses=(*dice, *[str(flat)] * bool(flat)))


def traits(screen: FightControls) -> list[str]:
    if not (attacker := screen.aim.attacker(screen.state)):
        return []
    return [
        *(trait.name for trait in attacker.creature.traits if trait.optional),
        *choices_of(attacker.creature),
    ]


def alternatives(screen: FightControls) -> list[str]:
    if not (attacker := screen.aim.attacker(screen.state)):
        return []
    options = (
        name for action in screen.aim.actions(screen.state) for name in options_for(attacker.creature, action)
    )
    optional = traits(screen)
    return [name for name in dict.fromkeys(options) if name not in optional]


def next_trait(screen: FightControls) -> None:
    """Each in turn, then all of them, then none."""
    names = traits(screen)
    _cycle(screen, names, [*([name] for name in names), *[names] * (len(names) > 1)], "optional trait")


def next_alternative(screen: FightControls) -> None:
    names = alternatives(screen)
    _cycle(screen, names, [[name] for name in names], "other way to take an action")


def _cycle(screen: FightControls, names: list[str], rounds: Sequence[list[str]], what: str) -> None:
    if not names:
        raise Refused(f"{screen.attacker.label} has no {what}.")
    options, rounds = screen.aim.mods.options, [[], *rounds]
    now = [name for name in names if name in options]
    following = rounds[(rounds.index(now) + 1) % len(rounds)] if now in rounds else []
    screen.aim.mods = replace(
        screen.aim.mods, options=(*(name for name in options if name not in names), *following)
    )
