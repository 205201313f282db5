"""Saying who is inside an aura or a lasting area."""

from functools import partial

from tracker.errors import Refused
from tracker.model.commands import MarkArea
from tracker.rules.effects.areas import every_area, members_of
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.screens.fight.controls import FightControls
from tracker.wording.lines import plain
from tracker.wording.words import gathered, label


def mark_area(screen: FightControls) -> None:
    """The targets go in, or out if all of them are in. With several areas, a menu asks which."""
    state, targets = screen.state, tuple(who.id for who in screen.targets)
    choices = []
    for owner, area in every_area(screen.rules, state):
        members = members_of(state, owner.id, area)
        enters = not set(targets).issubset(members)
        inside = plain(tuple(gathered(label(state.creatures[who]) for who in members))) or "nobody"
        choices.append(
            Choice(
                f"{'Into' if enters else 'Out of'} {owner.label}'s {area}",
                partial(screen.do, MarkArea(targets, owner.id, area, inside=enters)),
                note=f"{inside} inside",
            )
        )
    if not choices:
        raise Refused("Nobody here has an aura or a lasting area.")
    if len(choices) == 1:
        choices[0].run()
    else:
        screen.open(Menu(screen.target_words, choices))
