"""Keys that choose the attacker and the targets, and take actions and turns."""

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.action import Action, Attack, Enter, Step, Use, walk
from tracker.model.requests import Request
from tracker.model.state import Combatant
from tracker.rules.actions.options import options_for
from tracker.rules.actions.particulars import counts_slots, needs_target, takes_a_creature
from tracker.rules.turns.order import legendary_offers
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.selection import are_enemies

# The cursor and the marks


def _cursor_row(screen: FightControls) -> int:
    rank = screen.folds.rank_of(screen.state, screen.under_cursor.id)
    return next(at for at, other in enumerate(screen.ranks) if other is rank)


def move(screen: FightControls, step: int, *, around: bool = True) -> None:
    if ranks := screen.ranks:
        at = _cursor_row(screen) + step
        screen.aim.cursor = ranks[at % len(ranks) if around else max(0, min(at, len(ranks) - 1))].first.id


def next_enemy(screen: FightControls, step: int) -> None:
    attacker, ranks, at = screen.aim.attacker(screen.state), screen.ranks, _cursor_row(screen)
    for distance in range(1, len(ranks) + 1):
        who = ranks[(at + step * distance) % len(ranks)].first
        if who.status != "dead" and (are_enemies(attacker, who) if attacker else who.side == "foe"):
            screen.aim.cursor = who.id
            return


def next_member(screen: FightControls, step: int) -> None:
    """Within a folded row. Elsewhere it is the next row."""
    rank = screen.ranks[_cursor_row(screen)]
    if not rank.is_folded:
        move(screen, step)
        return
    members = [who.id for who in rank.living or rank.members]
    at = members.index(screen.under_cursor.id) if screen.under_cursor.id in members else -1
    screen.aim.cursor = members[(at + step) % len(members)]


def fold(screen: FightControls) -> None:
    """The group under the cursor, or else the one whose turn it is."""
    acting = screen.folds.rank_of(screen.state, screen.state.turn)
    rank = screen.ranks[_cursor_row(screen)]
    if rank.key is None and acting:
        rank = acting
    if rank.key is None:
        raise Refused("This is no group. To make one: group TARGETS NAME, and then: init TARGETS roll")
    screen.folds.flip(rank.key)
    screen.worded = None
    if acting and acting.key == rank.key:
        screen.aim.choose(())
        screen.follow_hordes(is_new_turn=True)


def mark(screen: FightControls, who: int | None = None) -> None:
    """In a folded row the cursor then moves on, so that each press marks one more."""
    who, marks = who or screen.under_cursor.id, screen.aim.marks
    screen.aim.marks = [other for other in marks if other != who] if who in marks else [*marks, who]
    if who == screen.aim.cursor and screen.ranks[_cursor_row(screen)].is_horde:
        next_member(screen, 1)


def _its_kind(screen: FightControls, who: Combatant) -> list[int]:
    """The whole party, or the living creatures of one name, in the order of their labels."""
    alike = (other for other in screen.order if other.side == who.side and other.status != "dead")
    return sorted(other.id for other in alike if who.side == "party" or other.name == who.name)


def mark_kind(screen: FightControls) -> None:
    kind, marks = _its_kind(screen, screen.under_cursor), screen.aim.marks
    if len(screen.aim.chosen) > 1:  # a mob finishes off the fallen only if they are marked one by one
        kind = [who for who in kind if not screen.state.creatures[who].is_down] or kind
    new = [who for who in kind if who not in marks]
    screen.aim.marks = marks + new if new else [who for who in marks if who not in kind]


# The attacker


def choose_attacker(screen: FightControls) -> None:
    who = screen.under_cursor.id
    screen.aim.choose(() if who == screen.state.turn or screen.aim.chosen == (who,) else (who,))


def choose_group(screen: FightControls) -> None:
    aim = screen.aim
    if len(aim.chosen) > 1 and not aim.marks:
        aim.choose(())
        return
    leader = aim.attacker(screen.state) or screen.under_cursor
    group = aim.marks or [
        who for who in _its_kind(screen, leader) if screen.state.creatures[who].name == leader.name
    ]
    aim.choose(tuple(group))
    aim.marks = []
    if aim.cursor in group:
        aim.point(screen.state, screen.entries)


def choose_legendary(screen: FightControls) -> None:
    """Each press goes on to the next creature that may take one, and then back to the turn."""
    able = [who.id for who, _ in legendary_offers(screen.rules, screen.state)]
    if "legendary" in screen.rules.lacks:
        raise Refused("This game has no use for that key.")
    if not able and not screen.aim.legendary:
        raise Refused("Nobody can take a legendary action now.")
    after = (
        able.index(screen.aim.chosen[0]) + 1 if screen.aim.legendary and screen.aim.chosen[0] in able else 0
    )
    screen.aim.choose(tuple(able[after : after + 1]), legendary=after < len(able))
    screen.aim.point(screen.state, screen.entries)


# Actions


def use_numbered(screen: FightControls, number: int) -> None:
    attacker, actions = screen.attacker, screen.aim.actions(screen.state)
    if number <= len(actions):
        use(screen, actions[number - 1])
    elif actions:
        raise Refused(f"{attacker.label} has no action {number}.")
    else:
        screen.run("hit")


def command_for(screen: FightControls, action: Action) -> c.UseAction:
    """What taking the action now would ask for, with all that is pending and applies to it."""
    aim, creature = screen.aim, screen.attacker.creature
    known = options_for(creature, action)
    mods = replace(aim.mods, options=tuple(name for name in aim.mods.options if name in known))
    steps = action.steps_for(*mods.options)
    catches = any(isinstance(step, Enter) and step.settled for step in steps)
    aimed = needs_target(creature, steps) or aim.marks or (catches and aim.cursor != screen.attacker.id)
    targets = aim.targets() if aimed else ()
    common = (
        action if action.name not in creature.actions_by_name and action in screen.rules.actions else None
    )
    return c.UseAction(aim.attackers(screen.state), action.name, targets, mods, aim.slot, common)


def use(screen: FightControls, action: Action) -> None:
    command = command_for(screen, action)
    attacks = any(isinstance(step, Attack | Use) for step in action.steps)
    if attacks and not screen.aim.marks and set(command.targets) & set(command.actors):
        raise Refused(
            f"{screen.under_cursor.label} would attack itself. Move the cursor to the target first."
        )
    if keyword := _still_to_say(command, list(walk(action.steps_for(*command.mods.options)))):
        _ask_in_the_bar(screen, command, keyword)
        return
    screen.submit(Request(command, secret=screen.aim.secret), spends=True)


def _still_to_say(command: c.UseAction, steps: list[Step]) -> str:
    """The word that opens what these steps need and the command lacks, if there is any."""
    if not command.mods.form and takes_a_creature(steps):
        return "into"
    if not command.slot and counts_slots(steps):
        return "slot"
    if not command.mods.points and any("{points" in getattr(step, "dice", "") for step in steps):
        return "points"
    return ""


def _ask_in_the_bar(screen: FightControls, command: c.UseAction, keyword: str) -> None:
    """Which completes the library's names, and shows what would happen."""
    from tracker.commands.mods import mods_words
    from tracker.ui.screens.fight.command_bar import open_bar

    def labels(creatures: tuple[int, ...]) -> str:
        return ",".join(screen.state.creatures[who].label for who in creatures)

    words = (
        f'use "{command.action}"',
        f"on {labels(command.targets)}" * bool(command.targets),
        f"by {labels(command.actors)}",
        f"slot {command.slot}" * bool(command.slot),
        *mods_words(command.mods),
        f"{keyword} ",
    )
    open_bar(screen, " ".join(filter(None, words)))


# Turns


def next_turn(screen: FightControls) -> None:
    screen.do(c.NextTurn(group=bool(screen.acting_horde)) if screen.state.round else c.Start())


def reorder(screen: FightControls, step: int) -> None:
    who, order = screen.under_cursor, screen.order
    at = order.index(who) + step
    if not 0 <= at < len(order):
        raise Refused(f"{who.label} is already {'last' if step > 0 else 'first'}.")
    screen.do(c.Move(who.id, order[at].id, after=step > 0))


def delay(screen: FightControls) -> None:
    """Until after the marked creature, or else the next."""
    screen.do(c.Delay(screen.aim.marks[-1] if screen.aim.marks else None))


def toggle(screen: FightControls, fact: str) -> None:
    """Turn `hidden` or `own_dice` on for the targets, or off if they all have it."""
    targets = screen.targets
    wanted = not all(getattr(who, fact) for who in targets)
    details = replace(c.Details(), **{fact: wanted})
    screen.do(c.SetDetails(tuple(who.id for who in targets), details))
