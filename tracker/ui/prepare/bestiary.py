"""Searching the bestiary, and adding some of what is found."""

import re
from collections.abc import Sequence

from tracker.errors import Refused
from tracker.library.lookup import ready
from tracker.library.search import Match, search
from tracker.model.base import MAX_CREATURES
from tracker.model.state import Recruit
from tracker.ui import common
from tracker.ui.keys import Key, KeyTable
from tracker.ui.prepare.browser import Searcher, moving
from tracker.ui.prepare.recruiting import Host, enlist, entrance_form
from tracker.ui.prepare.rosters import names_of
from tracker.ui.rows import Row
from tracker.wording.search_results import match_lines

_COUNTED = re.compile(r"\s*([0-9]{1,6})(?:[x×]?\s+|$)")

# fmt: off
_KEYS: KeyTable = {
    "Adding": [
        Key("choose", "enter", "Add it and go back", lambda view: view.add(view.recruit()), "add"),
        Key("add_more", "tab", "Add it and search again", lambda view: view.add_and_stay(), "add, and stay"),
        Key("more", "right", "One more", lambda view: view.recount(1), "more"),
        Key("fewer", "left", "One fewer", lambda view: view.recount(-1), "fewer"),
        Key("add_as", "ctrl+o", "Add it hidden, as an ally, as a wave…", lambda view: view.add_as(),
            "add hidden, as ally, as wave…"),
        Key("back", "escape", "Go back", lambda view: view.leave(), "back"),
    ],
    "Moving": [*moving(letters=False), common.HELP],
}
# fmt: on


def open_bestiary(host: Host, wave: int | None = None) -> None:
    BestiaryView(host, wave).cover(host)


class BestiaryView(Searcher[Match]):
    KEYS = _KEYS
    PLACEHOLDER = "A count and a name, type or challenge: 4 goblin, undead cr 1-3"

    def __init__(self, host: Host, wave: int | None = None) -> None:
        super().__init__()
        self._host, self._wave, self.rules = host, wave, host.rules
        self.narrow()

    def _typed(self) -> tuple[int, str]:
        found = _COUNTED.match(self.search.text)
        return (int(found[1]), self.search.text[found.end() :]) if found else (1, self.search.text)

    def narrow(self) -> None:
        self.show([])
        self.show(search(self.rules, self._typed()[1], spells=False), 0)

    def take_import(self, text: str) -> None:
        self.leave()
        with self._host.reporting():
            self._host.pasted(text)

    def recount(self, step: int) -> None:
        count, query = self._typed()
        count = max(1, min(count + step, MAX_CREATURES))
        self.search.set(f"{count} {query}" if count > 1 else query)

    def recruit(self) -> Recruit:
        count = self._typed()[0]
        if not (self.item and self.item.card):
            raise Refused("Nothing matches. Type less, or go back and make one up.")
        if not 1 <= count <= MAX_CREATURES:
            raise Refused(f"The count must be from 1 to {MAX_CREATURES:,}.")
        return Recruit(ready(self.rules, self.item.card), count, wave=self._wave)

    def add(self, recruit: Recruit) -> None:
        enlist(self._host, [recruit])
        self.leave()

    def add_and_stay(self) -> None:
        enlist(self._host, [recruit := self.recruit()])
        self.search.set("")
        self.narrow()
        self.say(f"Added {names_of([recruit])}.", "good")

    def add_as(self) -> None:
        recruit = self.recruit()
        self.open(entrance_form(f"Add {recruit.creature.name}", self.rules, recruit, self.add))

    def header(self) -> tuple[Row, Row]:
        return ((" Bestiary ", "badge"), (f"  {len(self.items)} found", "dim")), (
            (f"{self.rules.name} ", "dim"),
        )

    def cells(self, item: Match) -> tuple[Row, Row]:
        return ((item.name, "plain"),), ((item.rating, "dim"),)

    def preview(self, item: Match) -> Sequence[Row]:
        return match_lines(self.rules, item)

    def when_empty(self) -> Sequence[Row]:
        key = self._host.keymap.key_for("improvise")
        return [(("Nothing matches.", "strong"),), ((f"To make one up, go back and press {key}.", "plain"),)]

    def status(self) -> Row:
        if self.item is None:
            return ()
        later = f", to arrive in round {self._wave}" if self._wave else ""
        return ((f"Enter adds {self._typed()[0]} × {self.item.name}{later}.", "good"),)
