"""Finding things in a replay: words in the log, a round, and one creature's entries."""

import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from tracker.errors import Refused
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.prompts.text import TextPrompt
from tracker.ui.rows import Row
from tracker.wording.replay import Query
from tracker.wording.words import counted, label, name_after

if TYPE_CHECKING:
    from tracker.ui.replay.view import ReplayView

_SLICE = 0.003  # seconds of wording between looks at the keyboard


def ask_search(view: "ReplayView") -> None:
    """The log is worded while the GM types, so a long one is ready by Enter and no key waits for it."""
    counts: dict[str, Row] = {}  # for the text last previewed

    def preview(text: str) -> Row:
        if not (query := Query(text)):
            return (("Words from the log or creatures' names, in any order.", "dim"),)
        if text not in counts:
            count, complete = view.log_search.count(query)
            words = counted(count, "entry matches", "entries match") if count else "Nothing matches"
            counts.clear()
            counts[text] = ((f"{words}{'.' if complete else ' so far…'}", "good" if count else "dim"),)
        return counts[text]

    def accept(text: str) -> None:
        query = Query(text)
        if query:
            _go_to_match(view, query, 1)
        view.look_for(query)

    def read_on(reading: Iterator[None]) -> None:
        if view.prompt is not prompt:
            return
        until = time.monotonic() + _SLICE
        if any(time.monotonic() > until for _ in reading):
            view.set_timer(_SLICE / 3, partial(read_on, reading))
        else:
            counts.clear()
            view.repaint()

    prompt = TextPrompt("Search", accept, example="critical", preview=preview, history=view.searches)
    view.open(prompt)
    read_on(view.log_search.reading())


def next_match(view: "ReplayView", step: int) -> None:
    if not view.sought:
        raise Refused(f"Nothing is being searched for. {view.keymap.key_for('search')} searches the log.")
    _go_to_match(view, view.sought, step)


def _go_to_match(view: "ReplayView", query: Query, step: int) -> None:
    place, before = view.log_search.find(query, step), view.reel.at
    if place is None:
        among = f"of {view.reel.only.label}'s entries" if view.reel.only else "of the entries"
        raise Refused(f'None {among} has "{query.text}".')
    view.go(place)
    if place == before:
        view.say("This is the only match.", "dim")
    elif (place < before) == (step > 0):
        view.say(f"No more that way, so this is the {'first' if step > 0 else 'last'} match.", "dim")


def ask_round(view: "ReplayView") -> None:
    rounds = {str(number): place for number, place in view.reel.rounds.items()}
    if not rounds:
        raise Refused("This fight never began its first round.")
    known = f"The rounds run from {min(view.reel.rounds)} to {max(view.reel.rounds)}."

    def accept(text: str) -> None:
        if text not in rounds:
            raise Refused(known)
        view.go(rounds[text])

    view.open(TextPrompt("Go to round", accept, preview=lambda _: known))


def filter_by_cursor(view: "ReplayView") -> None:
    who = view.under_cursor
    view.keep_to(None if view.reel.only and view.reel.only.id == who.id else who)


def choose_filter(view: "ReplayView") -> None:
    """Among all who were ever in the fight, and not only those who are in it at this entry."""
    choices = [
        Choice((label(who), (name_after(who.label, who.name), "plain")), partial(view.keep_to, who))
        for who in view.reel.end.creatures.values()
    ]
    everyone = Choice("Everyone", partial(view.keep_to, None))
    view.open(Menu("Keep the log to one creature", [everyone, *choices], search=True))


def emphasised(row: Row, query: Query) -> Row:
    """With what was searched for picked out."""
    spans: list[tuple[str, str]] = []
    for text, ink in row:
        at = 0
        for found in query.anywhere.finditer(text):
            spans += [(text[at : found.start()], ink), (found[0], f"{ink} caret")]
            at = found.end()
        spans.append((text[at:], ink))
    return tuple(spans)
