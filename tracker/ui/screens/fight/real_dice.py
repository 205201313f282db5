"""Asking for a roll that was made at the table, and saying how the answer is being read."""

from collections.abc import Callable

from tracker.commands.real_dice import gives_totals, read_roll
from tracker.dice import Expression, Typed
from tracker.model.state import Combatant
from tracker.ui.dialogs.line import LineDialog


def roll_prompt(
    who: Combatant | None, role: str, dice: Expression, accept: Callable[[tuple[Typed, ...]], object]
) -> LineDialog:
    totals = gives_totals(who, role)
    label = f"{who.label} rolls {role}" if who else role.capitalize()
    return LineDialog(
        f"{label} ({dice.text}):",
        lambda text: accept(read_roll(text, dice, totals)[0]),
        example="the total" if totals else "",
        preview=lambda text: read_roll(text, dice, totals)[1],
    )
