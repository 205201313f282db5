"""The top of the stats pane: who is attacking whom, and the attacker's numbered actions."""

from functools import partial

from rich.cells import cell_len

from tracker.model.action import Action
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, slot_resource
from tracker.rules.actions.resources import costs_of, takes_slot, why_short
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.queries import why_helpless
from tracker.rules.turns.order import rest_of_group
from tracker.ui.panes.stats import Clickable, Lead
from tracker.ui.rows import Row, fit, joined, shortened, spread, text_of, width_of
from tracker.ui.screens.fight import acting, next_roll
from tracker.ui.screens.fight.controls import FightControls
from tracker.wording.statblock import action_summary
from tracker.wording.turn import turn_left_line, with_present_bonus
from tracker.wording.words import gathered, is_named_by_label, label

_NARROW = 44  # columns


def action_list(screen: FightControls, width: int, height: int) -> Lead | None:
    if (attacker := screen.aim.attacker(screen.state)) is None:
        return None
    note = "legendary" if screen.aim.legendary else "out of turn" if _is_out_of_turn(screen) else ""
    rows = _rows(screen, attacker, width, most=max(3, min(12, height * 3 // 5)))
    if screen.rules.actions_a_turn and not attacker.is_down:
        rows.insert(0, (turn_left_line(screen.rules, screen.state, attacker), partial(screen.run, "actions")))
    return Lead(_heading(screen, width - 4), rows, ((note, "warning"),) if note else ())


def _is_out_of_turn(screen: FightControls) -> bool:
    first = screen.aim.attackers(screen.state)[0]
    return first != screen.state.turn and first not in rest_of_group(screen.rules, screen.state)


def _odds(screen: FightControls, action: Action) -> Row:
    """Up to ten columns beside an action."""
    if not screen.tracker.settings.odds:
        return ()
    from tracker.wording.odds import brief_odds

    return brief_odds(screen.rules, screen.state, acting.command_for(screen, action))


def _heading(screen: FightControls, width: int) -> Row:
    """With names if there is room. The labels are never what is cut."""
    sides = screen.aim.attackers(screen.state), screen.aim.targets()

    def heading(named: bool) -> Row:
        rows = []
        for side in sides:
            first, *others = (screen.state.creatures[who] for who in side)
            name = f" {first.name}" if named and not others and not is_named_by_label(first) else ""
            rows.append((*gathered(map(label, (first, *others))), (name, "heading")))
        return (*rows[0], (" → ", "strong"), *(rows[1] if sides[0] != sides[1] else (("itself", "dim"),)))

    return heading(True) if width_of(heading(True)) <= width else heading(False)


def _rows(screen: FightControls, attacker: Combatant, width: int, most: int) -> list[Clickable]:
    keymap, actions = screen.keymap, screen.aim.actions(screen.state)
    extras: list[Clickable] = []
    if cause := why_helpless(screen.rules, attacker):
        warning: Clickable = (((f"{attacker.label} is {cause}, and cannot act.", "warning"),), None)
        traits = [(number, action) for number, action in enumerate(actions, 1) if action.kind == "trait"]
        return [warning, *_numbered(screen, attacker, traits[: most - 1], width)]
    if attacker.side == "party" and (not actions or most > 8):
        row = ((keymap.key_for("hit"), "key"), (" The player announces a hit", "dim"))
        extras.append((row, partial(screen.run, "hit")))
    elif not actions:
        extras.append(
            (
                ((keymap.key_for("give_action"), "key"), (" Give it an attack", "dim")),
                partial(screen.run, "give_action"),
            )
        )
    for name, options in (
        ("trait", next_roll.traits(screen)),
        ("alternative", next_roll.alternatives(screen)),
    ):
        if options:
            chosen = screen.aim.mods.options
            ticks = (
                ((f"[{'x' if name in chosen else ' '}] {name}", "mark" if name in chosen else "dim"),)
                for name in options
            )
            extras.append(
                (((f"{keymap.key_for(name):1} ", "key"), *joined(ticks, " ")), partial(screen.run, name))
            )
    room = max(1, most - len(extras))
    shown = actions if len(actions) <= min(room, 9) else actions[: min(room - 1, 9)]
    rows = _numbered(screen, attacker, list(enumerate(shown, 1)), width)
    if rest := actions[len(shown) :]:
        row = (
            (f"{keymap.key_for('actions'):1} ", "key"),
            (f"{len(rest)} more: {', '.join(action.name for action in rest)}", "dim"),
        )
        rows.append((row, partial(screen.run, "actions")))
    return rows + extras


def _numbered(
    screen: FightControls, attacker: Combatant, actions: list[tuple[int, Action]], width: int
) -> list[Clickable]:
    names = min(max((cell_len(action.name) for _, action in actions), default=0), width * 2 // 5)
    keys = (screen.keymap.key_for(f"action_{number}" if number <= 9 else "actions") for number, _ in actions)
    return [
        (action_row(screen, attacker, action, key, names, width), partial(acting.use, screen, action))
        for key, (_, action) in zip(keys, actions, strict=True)
    ]


def action_row(
    screen: FightControls, attacker: Combatant, action: Action, key: str, names: int, width: int
) -> Row:
    spent = why_short(screen.rules, attacker, costs_of(attacker, action, screen.aim.slot))
    target = screen.state.creatures[next(iter(screen.aim.targets()), attacker.id)]
    present = with_present_bonus(screen.rules, screen.state, attacker, target, action)
    summary = action_summary(screen.rules, attacker.creature, present)
    if width <= _NARROW:  # the summary needs the room more than the names need a column
        names = min(names, cell_len(action.name))
    left: Row = (
        (f"{key:1} " if key else "", "dim" if spent else "key"),
        *fit(((action.name, "dim" if spent else "strong"),), names),
        (" ", "plain"),
        *(((text_of(summary), "dim"),) if spent else summary),
    )
    right = (
        (("spent", "bad"),)
        if spent
        else joined((_cost(screen.rules, attacker, action, width), _odds(screen, action)), " ")
    )
    return spread(left, ((" ", "plain"), *right), width) if right else shortened(left, width)


def _cost(rules: RuleSet, who: Combatant, action: Action, width: int) -> Row:
    """What taking it uses up, where there is room to say so."""
    words: str = action.kind if action.kind in ("bonus", "reaction", "trait") and width > _NARROW else ""
    if action.kind == "legendary":
        words = f"costs {action.cost}"
    elif (action.uses or (action.pool and not action.recharge)) and width > _NARROW:
        words = f"{remaining(rules, who, action.resource)} left"
    elif action.level and takes_slot(who.creature, action) and width > _NARROW:
        left = remaining(rules, who, slot_resource(action.level))
        words = f"{rules.spell_level[:1].upper()}{action.level} ×{left}"
    if rules.actions_a_turn and action.kind == "action" and action.actions != 1:
        words = f"{words} {'◆' * action.actions or 'free'}".strip()
    return ((words, "dim"),) if words else ()
