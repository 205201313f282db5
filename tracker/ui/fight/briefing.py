"""What the fight screen says of its own accord: how to begin, what matters this turn, and how it ended."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracker.model import events as e
from tracker.model.ruleset import RuleSet
from tracker.model.state import LEGENDARY_ACTIONS
from tracker.rules.actions.resources import remaining
from tracker.rules.turns.order import legendary_offers, next_up
from tracker.ui.rows import Row, joined, shortened
from tracker.wording.turn import reminder_lines
from tracker.wording.words import counted, label

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView

_TURN_LENGTH = 40  # entries searched for the start of the turn


def heading(view: "FightView") -> Row:
    state = view.state
    if not state.round:
        return (" Not begun ", "badge"), (
            f"  {counted(len(view.order), 'creature')}" * bool(view.order),
            "dim",
        )
    row: Row = ((f" Round {state.round} ", "badge"),)
    if view.is_over:
        return (*row, ("  The fight is over", "strong"))
    if state.turn is not None:
        who = state.creatures[state.turn]
        name = "" if who.name.startswith(who.label) else f" {who.name}"
        row += (("  ► ", "turn"), label(who), *shortened(((name, "strong"),), 22))
    if after := next_up(state):
        row += (("  next ", "dim"), label(after))
    return row


def _instruction(view: "FightView", name: str, words: str) -> Row:
    return (view.keymap.key_for(name), "key"), (f" {words}", "plain")


def examples_to_add(rules: RuleSet) -> tuple[str, str]:
    """Monsters that this game's library really has, and a party member in its words."""
    from tracker.library.lookup import cards

    defence, known = rules.defence.lower(), cards(rules)
    familiar = [each for each in ("goblin", "goblin warrior", "ogre") if each in known]
    weakest = familiar or sorted(known, key=lambda name: known[name].heading.hp)[:2]
    monsters = ", ".join(dict.fromkeys(weakest[:1] + weakest[-1:])) or f"Wolf {defence} 13 hp 11"
    return f"4 {monsters}", f"Ana pc {defence} 16 hp 30"


def how_to_begin(view: "FightView") -> list[Row]:
    return [
        (),
        (("Nobody is here yet.", "strong"),),
        (),
        _instruction(view, "add", "adds creatures. For example:"),
        *(((f"  {each}", "good"),) for each in examples_to_add(view.rules)),
        (("  party", "good"), (", if you have saved one", "dim")),
        _instruction(view, "bestiary", "searches the bestiary."),
        (),
        _instruction(view, "next", "then rolls initiative and begins."),
        _instruction(view, "help", "shows every key and command."),
    ]


def briefing(view: "FightView") -> Row:
    if not view.order:
        return ()
    if view.is_over:
        ways = [*_death_throes(view), _instruction(view, "keep", "saves the party as it stands")]
        if any(each.status == "dying" for each in view.order):
            ways.insert(0, _instruction(view, "next", "goes on with the death saves"))
        return joined([*ways, _instruction(view, "undo", "takes the last step back")])
    if not view.state.round:
        if all(each.initiative is not None for each in view.order if each.side == "party"):
            return _instruction(view, "next", "begins, rolling any initiative that is missing")
        first = _instruction(view, "initiatives", "enters the party's initiatives")
        return joined([first, _instruction(view, "next", "rolls the rest and begins")])
    legendary: list[Row] = [
        (
            (f"{view.keymap.key_for('legendary')} ", "key"),
            label(who),
            (f" has {counted(remaining(who, LEGENDARY_ACTIONS), 'legendary action')}", "warning"),
        )
        for who, _ in legendary_offers(view.rules, view.state)
    ]
    reminders = reminder_lines(view.rules, view.state, brief=True)
    return joined([*_death_throes(view), *legendary, *_news(view), *reminders, _upcasting(view)])


def _death_throes(view: "FightView") -> Iterator[Row]:
    """What those who have just died set off. No rule can, since only the GM knows who stands near."""
    for event in view.entries[-1].events if view.entries else ():
        if isinstance(event, e.StatusChanged) and event.status == "dead":
            who = view.state.creatures[event.who]
            texts = {each.name: each.text for each in who.creature.traits}
            for name in (each.name for each in who.creature.actions if each.kind == "trait"):
                if re.search(r"(?i)\b(death|dies)\b", f"{name} {texts.get(name, '')}"):
                    yield *_instruction(view, "attacker", "on "), label(who), (f" for its {name}", "warning")


def _upcasting(view: "FightView") -> Row:
    """The hints have no room for this key, and only a caster needs it."""
    who = view.state.creatures.get(view.state.turn or 0)
    if who and not who.is_down and len(who.creature.slots) > 1:
        return _instruction(view, "circumstance", "casts with a higher slot")
    return ()


def _news(view: "FightView") -> Iterator[Row]:
    """What ended and what came back as this turn began."""
    latest = view.entries[: -_TURN_LENGTH - 1 : -1]
    start = next(
        (each for each in latest if any(type(event) is e.TurnStarted for event in each.events)), None
    )
    for event in start.events if start else ():
        if isinstance(event, e.EffectEnded):
            yield label(view.state.creatures[event.who]), (f" is no longer {event.name}", "effect")
        elif isinstance(event, e.ResourceChanged) and event.cause == "recharged":
            yield ((f"{event.resource} has recharged", "warning"),)
        elif isinstance(event, e.ReservesChanged) and event.arriving:
            yield (("Reinforcements have arrived", "warning"),)
