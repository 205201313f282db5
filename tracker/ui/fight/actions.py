"""The top of the stats pane: who is attacking whom, and the attacker's numbered actions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.geometry import Region

from tracker.model.action import Action
from tracker.model.state import Combatant, slot_resource
from tracker.rules.actions.resources import costs_of, remaining, takes_slot, why_short
from tracker.rules.effects.active import why_helpless
from tracker.ui.fight import acting, pending
from tracker.ui.frame import Frame
from tracker.ui.rows import Row, fit, joined, shortened, spread, text_of, width_of
from tracker.wording.statblock import action_summary
from tracker.wording.words import gathered, label

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView

_NARROW = 44  # columns
_Clickable = tuple[Row, Callable[[], object] | None]


def draw_actions(view: "FightView", frame: Frame, area: Region) -> Region:
    """Returns the part of `area` that is left for the target's stats."""
    state, attacker = view.state, view.aim.attacker(view.state)
    if attacker is None:
        return area
    most = max(3, min(12, (area.height - 1) * 3 // 5))
    rows = _rows(view, attacker, area.width - 2, most)
    note = "legendary" if view.aim.legendary else "out of turn" if attacker.id != state.turn else ""
    body = frame.rule(area, _heading(view, attacker, area.width - 4), ((note, "warning"),) if note else ())
    for y, (row, click) in enumerate(rows, body.y):
        frame.put(body.x, y, row, body.width)
        if click:
            frame.clicks.append((Region(body.x, y, body.width, 1), click))
    return area.shrink((1 + len(rows) + (area.height > 20), 0, 0, 0))


def _heading(view: "FightView", attacker: Combatant, width: int) -> Row:
    """With names if there is room. The labels are never what is cut."""
    sides = view.aim.attackers(view.state), view.aim.targets()

    def heading(named: bool) -> Row:
        rows = []
        for side in sides:
            first, *others = (view.state.creatures[each] for each in side)
            name = f" {first.name}" if named and not others and not first.name.startswith(first.label) else ""
            rows.append((*gathered(map(label, (first, *others))), (name, "heading")))
        return (*rows[0], (" → ", "turn"), *(rows[1] if sides[0] != sides[1] else (("itself", "dim"),)))

    return heading(True) if width_of(heading(True)) <= width else heading(False)


def _rows(view: "FightView", attacker: Combatant, width: int, most: int) -> list[_Clickable]:
    keymap, actions = view.keymap, view.aim.actions(view.state)
    extras: list[_Clickable] = []
    if cause := why_helpless(view.rules, attacker):
        warning: _Clickable = (((f"{attacker.label} is {cause}, and cannot act.", "warning"),), None)
        traits = [(number, each) for number, each in enumerate(actions, 1) if each.kind == "trait"]
        return [warning, *_numbered(view, attacker, traits[: most - 1], width)]
    if attacker.side == "party" and (not actions or most > 8):
        row = ((keymap.key_for("hit"), "key"), (" The player announces a hit", "dim"))
        extras.append((row, partial(view.run, "hit")))
    elif not actions:
        extras.append(
            (
                ((keymap.key_for("give_action"), "key"), (" Give it an attack", "dim")),
                partial(view.run, "give_action"),
            )
        )
    for name, options in (("trait", pending.traits(view)), ("alternative", pending.alternatives(view))):
        if options:
            chosen = view.aim.mods.options
            ticks = (
                ((f"[{'x' if each in chosen else ' '}] {each}", "mark" if each in chosen else "dim"),)
                for each in options
            )
            extras.append(
                (((f"{keymap.key_for(name):1} ", "key"), *joined(ticks, " ")), partial(view.run, name))
            )
    room = max(1, most - len(extras))
    shown = actions if len(actions) <= min(room, 9) else actions[: min(room - 1, 9)]
    rows = _numbered(view, attacker, list(enumerate(shown, 1)), width)
    if rest := actions[len(shown) :]:
        row = (
            (f"{keymap.key_for('actions'):1} ", "key"),
            (f"{len(rest)} more: {', '.join(each.name for each in rest)}", "dim"),
        )
        rows.append((row, partial(view.run, "actions")))
    return rows + extras


def _numbered(
    view: "FightView", attacker: Combatant, actions: list[tuple[int, Action]], width: int
) -> list[_Clickable]:
    names = min(max((cell_len(each.name) for _, each in actions), default=0), width * 2 // 5)
    keys = (view.keymap.key_for(f"action_{number}" if number <= 9 else "actions") for number, _ in actions)
    return [
        (action_row(view, attacker, each, key, names, width), partial(acting.use, view, each))
        for key, (_, each) in zip(keys, actions, strict=True)
    ]


def action_row(
    view: "FightView", attacker: Combatant, action: Action, key: str, names: int, width: int
) -> Row:
    spent = why_short(attacker, costs_of(attacker, action, view.aim.slot))
    summary = action_summary(view.rules, attacker.creature, action)
    if width <= _NARROW:  # the summary needs the room more than the names need a column
        names = min(names, cell_len(action.name))
    left: Row = (
        (f"{key:1} " if key else "", "dim" if spent else "key"),
        *fit(((action.name, "dim" if spent else "strong"),), names),
        (" ", "plain"),
        *(((text_of(summary), "dim"),) if spent else summary),
    )
    right = (("spent", "bad"),) if spent else joined((_cost(attacker, action, width), view.odds(action)), " ")
    return spread(left, ((" ", "plain"), *right), width) if right else shortened(left, width)


def _cost(who: Combatant, action: Action, width: int) -> Row:
    """What taking it uses up, where there is room to say so."""
    words: str = action.kind if action.kind in ("bonus", "reaction", "trait") and width > _NARROW else ""
    if action.kind == "legendary":
        words = f"costs {action.cost}"
    elif action.uses and width > _NARROW:
        words = f"{remaining(who, action.resource)} left"
    elif action.level and takes_slot(who.creature, action) and width > _NARROW:
        words = f"L{action.level} ×{remaining(who, slot_resource(action.level))}"
    return ((words, "dim"),) if words else ()
