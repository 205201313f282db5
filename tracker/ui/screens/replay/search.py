"""Finding things in a replay: words in the log, a round, and one creature's entries."""

import time
from collections.abc import Iterator
from functools import partial

from tracker.errors import Refused
from tracker.ui.dialogs.line import LineDialog
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.rows import Row
from tracker.ui.screens.replay.controls import ReplayControls
from tracker.wording.replay import Query
from tracker.wording.words import counted, titled

_SLICE = 0.003  # seconds of wording between looks at the keyboard


def ask_search(screen: ReplayControls) -> None:
    """The log is worded while the GM types, so a long one is ready by Enter and no key waits for it."""
    counts: dict[str, Row] = {}  # for the text last previewed

    def preview(text: str) -> Row:
        if not (query := Query(text)):
            return (("Words from the log or creatures' names, in any order.", "dim"),)
        if text not in counts:
            count, complete = screen.log_search.count(query)
            words = counted(count, "entry matches", "entries match") if count else "Nothing matches"
            counts.clear()
            counts[text] = ((f"{words}{'.' if complete else ' so far…'}", "good" if count else "dim"),)
        return counts[text]

    def accept(text: str) -> None:
        query = Query(text)
        if query:
            _go_to_match(screen, query, 1)
        screen.look_for(query)

    def read_on(reading: Iterator[None]) -> None:
        if screen.dialog is not prompt:
            return
        until = time.monotonic() + _SLICE
        if any(time.monotonic() > until for _ in reading):
            screen.set_timer(_SLICE / 3, partial(read_on, reading))
        else:
            counts.clear()
            screen.tracker.repaint()

    prompt = LineDialog(
        "Search", accept, example="critical", preview=preview, history=screen.searches, verb="find"
    )
    screen.open(prompt)
    read_on(screen.log_search.reading())


def next_match(screen: ReplayControls, step: int) -> None:
    if not screen.sought:
        raise Refused(f"Nothing is being searched for. {screen.keymap.key_for('search')} searches the log.")
    _go_to_match(screen, screen.sought, step)


def _go_to_match(screen: ReplayControls, query: Query, step: int) -> None:
    place, before = screen.log_search.find(query, step), screen.reel.at
    if place is None:
        among = f"of {screen.reel.only.label}'s entries" if screen.reel.only else "of the entries"
        raise Refused(f'None {among} has "{query.text}".')
    screen.action_go(place)
    if place == before:
        screen.say("This is the only match.", "dim")
    elif (place < before) == (step > 0):
        screen.say(f"No more that way, so this is the {'first' if step > 0 else 'last'} match.", "dim")


def ask_round(screen: ReplayControls) -> None:
    rounds = {str(number): place for number, place in screen.reel.rounds.items()}
    if not rounds:
        raise Refused("This fight never began its first round.")
    known = f"The rounds run from {min(screen.reel.rounds)} to {max(screen.reel.rounds)}."

    def accept(text: str) -> None:
        if text not in rounds:
            raise Refused(known)
        screen.action_go(rounds[text])

    screen.open(LineDialog("Go to round", accept, preview=lambda _: known, verb="go"))


def filter_by_cursor(screen: ReplayControls) -> None:
    who = screen.under_cursor
    screen.keep_to(None if screen.reel.only and screen.reel.only.id == who.id else who)


def choose_filter(screen: ReplayControls) -> None:
    """Among all who were ever in the fight, and not only those who are in it at this entry."""
    choices = [
        Choice(tuple(titled(who)), partial(screen.keep_to, who)) for who in screen.reel.end.creatures.values()
    ]
    everyone = Choice("Everyone", partial(screen.keep_to, None))
    screen.open(Menu("Keep the log to one creature", [everyone, *choices], search=True))
