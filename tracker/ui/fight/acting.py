"""Keys that choose the attacker and the targets, and take actions and turns."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.errors import Refused
from tracker.library.casting import with_spell_as_cast
from tracker.model import commands as c
from tracker.model.action import Action, Attack, Use
from tracker.model.state import Combatant
from tracker.rules.actions.interpreter import needs_target
from tracker.rules.actions.use import options_for
from tracker.rules.turns.order import legendary_offers
from tracker.ui.fight.selection import are_enemies
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.prompts.pager import Pager
from tracker.wording.lines import plain
from tracker.wording.statblock import action_lines, combatant_lines

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView


# The cursor and the marks


def move(view: "FightView", step: int, around: bool = True) -> None:
    if order := [each.id for each in view.order]:
        at = order.index(view.under_cursor.id) + step
        view.aim.cursor = order[at % len(order) if around else max(0, min(at, len(order) - 1))]


def next_enemy(view: "FightView", step: int) -> None:
    attacker, order = view.aim.attacker(view.state), view.order[::step]
    at = order.index(view.under_cursor) + 1
    for each in order[at:] + order[:at]:
        if each.status != "dead" and (are_enemies(attacker, each) if attacker else each.side == "foe"):
            view.aim.cursor = each.id
            return


def mark(view: "FightView", who: int | None = None) -> None:
    who, marks = who or view.under_cursor.id, view.aim.marks
    view.aim.marks = [each for each in marks if each != who] if who in marks else [*marks, who]


def _its_kind(view: "FightView", who: Combatant) -> list[int]:
    """The whole party, or the living creatures of one name, in the order of their labels."""
    alike = (each for each in view.order if each.side == who.side and each.status != "dead")
    return sorted(each.id for each in alike if who.side == "party" or each.name == who.name)


def mark_kind(view: "FightView") -> None:
    kind, marks = _its_kind(view, view.under_cursor), view.aim.marks
    new = [each for each in kind if each not in marks]
    view.aim.marks = marks + new if new else [each for each in marks if each not in kind]


def read_stats(view: "FightView") -> None:
    who = view.under_cursor
    title, *lines = combatant_lines(view.rules, view.state, who)
    view.open(Pager(plain(title), lambda width: lines))


# The attacker


def choose_attacker(view: "FightView") -> None:
    who = view.under_cursor.id
    view.aim.choose(() if who == view.state.turn or view.aim.chosen == (who,) else (who,))


def choose_group(view: "FightView") -> None:
    aim = view.aim
    if len(aim.chosen) > 1 and not aim.marks:
        aim.choose(())
        return
    leader = aim.attacker(view.state) or view.under_cursor
    group = aim.marks or [
        each for each in _its_kind(view, leader) if view.state.creatures[each].name == leader.name
    ]
    aim.choose(tuple(group))
    aim.marks = []
    if aim.cursor in group:
        aim.point(view.state, view.entries)


def choose_legendary(view: "FightView") -> None:
    """Each press goes on to the next creature that may take one, and then back to the turn."""
    able = [who.id for who, _ in legendary_offers(view.rules, view.state)]
    if not able and not view.aim.legendary:
        raise Refused("Nobody can take a legendary action now.")
    after = able.index(view.aim.chosen[0]) + 1 if view.aim.legendary and view.aim.chosen[0] in able else 0
    view.aim.choose(tuple(able[after : after + 1]), legendary=after < len(able))
    view.aim.point(view.state, view.entries)


# Actions


def use_numbered(view: "FightView", number: int) -> None:
    attacker, actions = view.attacker, view.aim.actions(view.state)
    if number <= len(actions):
        use(view, actions[number - 1])
    elif actions:
        raise Refused(f"{attacker.label} has no action {number}.")
    else:
        view.run("hit")


def command_for(view: "FightView", action: Action) -> c.UseAction:
    """What taking the action now would ask for, with all that is pending and applies to it."""
    aim, creature = view.aim, view.attacker.creature
    known = options_for(creature, action)
    mods = replace(aim.mods, options=tuple(each for each in aim.mods.options if each in known))
    aimed = needs_target(creature, action.steps_for(*mods.options)) or aim.marks
    targets = aim.targets() if aimed else ()
    command = c.UseAction(aim.attackers(view.state), action.name, targets, mods, aim.slot)
    return with_spell_as_cast(view.rules, view.attacker, action, command)


def use(view: "FightView", action: Action) -> None:
    command = command_for(view, action)
    attacks = any(isinstance(step, Attack | Use) for step in action.steps)
    if attacks and not view.aim.marks and set(command.targets) & set(command.actors):
        raise Refused(f"{view.under_cursor.label} would attack itself. Move the cursor to the target first.")
    view.submit(c.Request(command, secret=view.aim.secret), spends=True)


def choose_action(view: "FightView") -> None:
    from tracker.ui.fight.actions import action_row

    attacker, actions = view.attacker, view.aim.actions(view.state)
    if not actions:
        raise Refused(
            f"{attacker.label} has no actions. Give it one with {view.keymap.key_for('give_action')}."
        )
    names, width = min(24, max(cell_len(each.name) for each in actions)), min(90, view.app.size.width - 14)
    choices = [
        Choice(
            action_row(view, attacker, each, "", names, width),
            partial(use, view, each),
            about=action_lines(view.rules, attacker.creature, each)[0],
            detail=partial(view.odds_of, c.Request(command_for(view, each))),
        )
        for each in actions
    ]
    view.open(Menu(f"{attacker.label}'s actions", choices, search=True))


# Turns


def next_turn(view: "FightView") -> None:
    view.do(c.NextTurn() if view.state.round else c.Start())


def reorder(view: "FightView", step: int) -> None:
    who, order = view.under_cursor, view.order
    at = order.index(who) + step
    if not 0 <= at < len(order):
        raise Refused(f"{who.label} is already {'last' if step > 0 else 'first'}.")
    view.do(c.Move(who.id, order[at].id, after=step > 0))


def delay(view: "FightView") -> None:
    """Until after the marked creature, or else the next."""
    view.do(c.Delay(view.aim.marks[-1] if view.aim.marks else None))


def toggle(view: "FightView", fact: str) -> None:
    """Turn `hidden` or `own_dice` on for the targets, or off if they all have it."""
    targets = view.targets
    wanted = not all(getattr(each, fact) for each in targets)
    details = replace(c.Details(), **{fact: wanted})
    view.do(c.SetDetails(tuple(each.id for each in targets), details))


def choose_real_dice(view: "FightView") -> None:
    def setting(name: str, creatures: list[Combatant], wanted: bool) -> Choice:
        command = c.SetDetails(tuple(each.id for each in creatures), c.Details(own_dice=wanted))
        return Choice(name, partial(view.do, command))

    targets, everyone = view.targets, view.order
    party = [each for each in everyone if each.side == "party"]
    own = all(each.own_dice for each in targets)
    choices = [
        *[setting("The party rolls its own dice", party, True)] * bool(party),
        setting(f"{view.target_words}: {'the tracker rolls' if own else 'real dice'}", targets, not own),
        setting("Everyone rolls real dice", everyone, True),
        setting("The tracker rolls for everyone", everyone, False),
    ]
    view.open(Menu("Real dice", choices))
