"""What the fight screen says of its own accord: how to begin, what matters this turn, and how it ended."""

from collections.abc import Iterator

from tracker.model import events as e
from tracker.model.ruleset import RuleSet
from tracker.model.state import LEGENDARY_ACTIONS, LEGENDARY_RESISTANCE
from tracker.rules.amendments.offers import tests_in
from tracker.rules.effects.areas import areas_of, members_of
from tracker.rules.elements.pools import remaining
from tracker.rules.turns.order import legendary_offers, next_up
from tracker.ui.rows import Row, joined
from tracker.ui.screens.fight.controls import FightControls
from tracker.wording.own_words import reworded
from tracker.wording.turn import reminder_lines
from tracker.wording.words import capital, counted, label

_TURN_LENGTH = 40  # entries searched for the start of the turn


def examples_to_add(rules: RuleSet) -> tuple[str, str]:
    """Monsters that this game's library really has, and a party member in its words."""
    from tracker.library.lookup import cards

    defence, known = rules.defence.lower(), cards(rules)
    familiar = [name for name in ("goblin", "goblin warrior", "ogre") if name in known]
    weakest = familiar or sorted(known, key=lambda name: known[name].heading.hp)[:2]
    monsters = ", ".join(dict.fromkeys(weakest[:1] + weakest[-1:])) or f"Wolf {defence} 13 hp 11"
    return f"4 {monsters}", f"Ana pc {defence} 16 hp 30"


def how_to_begin(screen: FightControls) -> list[Row]:
    return [
        (),
        (("Nobody is here yet.", "strong"),),
        (),
        screen.instruction("add", "adds creatures. For example:"),
        *(((f"  {example}", "strong"),) for example in examples_to_add(screen.rules)),
        (("  party", "strong"), (", if you have saved one", "dim")),
        screen.instruction("bestiary", "searches the bestiary."),
        (),
        screen.instruction("next", "then rolls initiative and begins."),
        screen.instruction("help", "shows every key and command."),
    ]


def briefing(screen: FightControls) -> Row:
    if not screen.order:
        return ()
    if screen.is_over:
        ways = [
            *_offers(screen),
            screen.instruction("after_the_fight", "rests, saves the party and goes on"),
            screen.instruction("export", "exports a recap"),
        ]
        if any(who.status == "dying" for who in screen.order):
            ways.insert(0, screen.instruction("next", reworded(screen.rules, "goes on with the death saves")))
        return joined(ways)
    if not screen.state.round:
        if all(who.initiative is not None for who in screen.order if who.side == "party"):
            return screen.instruction("next", "begins, rolling any initiative that is missing")
        first = screen.instruction("initiatives", "enters the party's initiatives")
        return joined([first, screen.instruction("next", "rolls the rest and begins")])
    legendary: list[Row] = [
        (
            (f"{screen.keymap.key_for('legendary')} ", "key"),
            label(who),
            (
                f" has {counted(remaining(screen.rules, who, LEGENDARY_ACTIONS), 'legendary action')}",
                "warning",
            ),
        )
        for who, _ in legendary_offers(screen.rules, screen.state)
    ]
    reminders = reminder_lines(screen.rules, screen.state, brief=True)
    return joined(
        [
            *_offers(screen),
            *legendary,
            _horde(screen),
            *_news(screen),
            *reminders,
            *_empty_areas(screen),
            _upcasting(screen),
        ]
    )


def _offers(screen: FightControls) -> Iterator[Row]:
    """What the latest entry has left for the GM to confirm."""
    events = screen.entries[-1].events if screen.entries else ()
    waiting = (
        event for event in events if isinstance(event, e.Triggered) and event.offered and not event.quiet
    )
    for who, cause in dict.fromkeys((event.who, event.cause) for event in waiting):
        yield (
            *screen.instruction("amend", "for "),
            label(screen.state.creatures[who]),
            (f"'s {cause}", "warning"),
        )
    failed = (test.who for test in tests_in(events) if test.kind == "save" and test.success is False)
    for saver in (screen.state.creatures[who] for who in dict.fromkeys(failed) if who):
        if remaining(screen.rules, saver, LEGENDARY_RESISTANCE) > 0:
            yield *screen.instruction("amend", "for "), label(saver), ("'s Legendary Resistance", "warning")


def _empty_areas(screen: FightControls) -> Iterator[Row]:
    """An aura does nothing until the GM says who is in it, which is easily forgotten."""
    state = screen.state
    for owner in filter(None, (state.creatures.get(state.turn or 0), next_up(state))):
        for area in areas_of(screen.rules, owner):
            if not members_of(state, owner.id, area):
                yield *screen.instruction("area", "marks who is in "), label(owner), (f"'s {area}", "warning")
                return


def _horde(screen: FightControls) -> Row:
    if not screen.acting_horde:
        return ()
    ways = (("mark_kind", "spreads its attacks"), ("next", "ends all its turns"), ("fold", "opens it"))
    return joined(screen.instruction(name, words) for name, words in ways)


def _upcasting(screen: FightControls) -> Row:
    """The hints have no room for this key, and only a caster needs it."""
    who = screen.state.creatures.get(screen.state.turn or 0)
    if who and not who.is_down and len(who.creature.slots) > 1:
        return screen.instruction("circumstance", "casts with a higher slot")
    return ()


def _news(screen: FightControls) -> Iterator[Row]:
    """What ended and what came back as this turn began."""
    latest = screen.entries[: -_TURN_LENGTH - 1 : -1]
    start = next(
        (entry for entry in latest if any(type(event) is e.TurnStarted for event in entry.events)), None
    )
    for event in start.events if start else ():
        if isinstance(event, e.EffectEnded) and screen.state.creatures[event.who].status != "dead":
            yield (f"{capital(event.name)} has ended on ", "effect"), label(screen.state.creatures[event.who])
        elif isinstance(event, e.ResourceChanged) and event.cause == "recharged":
            yield ((f"{event.resource} has recharged", "warning"),)
        elif isinstance(event, e.ReservesChanged) and event.arriving:
            yield (("Reinforcements have arrived", "warning"),)
