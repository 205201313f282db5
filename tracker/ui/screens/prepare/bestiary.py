"""Searching the bestiary, and adding some of what is found."""

import re
from collections.abc import Sequence

from tracker.errors import Refused
from tracker.library.lookup import ready
from tracker.library.search import Match, search
from tracker.model.base import MAX_CREATURES
from tracker.model.state import Recruit, usual_side
from tracker.ui.keys import HELP, Key, KeyTable, bindings
from tracker.ui.rows import Row
from tracker.ui.screens.base import Hints
from tracker.ui.screens.prepare.browser import Searcher, moving
from tracker.ui.screens.prepare.host import Host
from tracker.ui.screens.prepare.recruiting import entrance_form
from tracker.ui.screens.prepare.rosters import names_of
from tracker.wording.own_words import reworded
from tracker.wording.search_results import match_lines

_COUNTED = re.compile(r"\s*([0-9]{1,6})(?:[x×]?\s+|$)")

_KEYS: KeyTable = {
    "Adding": [
        Key("choose", "enter", "Add it and go back"),
        Key("add_more", "tab", "Add it and search again"),
        Key("more", "right", "One more", "recount(1)"),
        Key("fewer", "left", "One fewer", "recount(-1)"),
        Key("add_as", "ctrl+o", "Add it hidden, as an ally, as a wave…"),
        Key("back", "escape", "Go back", "leave"),
    ],
    "Moving": [*moving(letters=False), HELP],
}


class BestiaryScreen(Searcher[Match]):
    KEYS = _KEYS
    BINDINGS = bindings(KEYS, priority=True)
    EXAMPLE = "A count and a name, type or challenge: 4 goblin, undead cr 1-3"

    def __init__(self, host: Host, wave: int | None = None) -> None:
        super().__init__()
        self._host, self._wave, self.rules = host, wave, host.rules
        self.search.placeholder = reworded(self.rules, self.EXAMPLE)
        self.narrow()

    def _typed(self) -> tuple[int, str]:
        found = _COUNTED.match(self.search.value)
        return (int(found[1]), self.search.value[found.end() :]) if found else (1, self.search.value)

    def narrow(self) -> None:
        self.show([])
        self.show(search(self.rules, self._typed()[1], spells=False), 0)

    def pasted(self, text: str) -> None:
        self.action_leave()
        with self.tracker.reporting():
            self._host.pasted(text)

    def action_recount(self, step: int) -> None:
        count, query = self._typed()
        count = max(1, min(count + step, MAX_CREATURES))
        self.search.put(f"{count} {query}" if count > 1 else query)

    def recruit(self) -> Recruit:
        count = self._typed()[0]
        if not (self.item and self.item.card):
            raise Refused("Nothing matches. Type less, or go back and make one up.")
        if not 1 <= count <= MAX_CREATURES:
            raise Refused(f"The count must be from 1 to {MAX_CREATURES:,}.")
        creature = ready(self.rules, self.item.card)
        return Recruit(creature, count, usual_side(creature), wave=self._wave)

    def add(self, recruit: Recruit) -> None:
        self._host.enlist([recruit])
        self.action_leave()

    def action_add_more(self) -> None:
        self._host.enlist([recruit := self.recruit()])
        self.search.put("")
        self.go(self.chosen)
        self.say(f"Added {names_of([recruit])}.", "good")

    def action_add_as(self) -> None:
        recruit = self.recruit()
        self.open(entrance_form(f"Add {recruit.creature.name}", self.rules, recruit, self.add))

    def action_choose(self) -> None:
        self.add(self.recruit())

    def hints(self) -> Hints:
        hints = {
            "choose": "add",
            "add_more": "add and stay",
            "back": "back",
            "more": "more",
            "fewer": "fewer",
        }
        return hints | {"add_as": "add as…", "help": "help"}

    def header(self) -> tuple[Row, Row]:
        return ((" Bestiary ", "badge"), (f"  {len(self.items)} found", "dim")), (
            (f"{self.rules.name} ", "dim"),
        )

    def section(self, item: Match) -> str:
        return "Creatures"

    def cells(self, item: Match) -> tuple[Row, Row]:
        figures = ""
        if item.card and self.is_roomy:
            heading = item.card.heading
            figures = f"{self.rules.defence} {heading.defence:<2} {heading.hp:>4} HP  "
        return ((item.name, "plain"),), ((f"{figures}{item.rating:>{8 * bool(figures)}}", "dim"),)

    def further(self) -> Sequence[Row]:
        return self._host.lineup()

    def preview(self, item: Match) -> Sequence[Row]:
        return match_lines(self.rules, item)

    def when_empty(self) -> Sequence[Row]:
        key = self._host.keymap.key_for("improvise")
        return [(("Nothing matches.", "strong"),), ((f"To make one up, go back and press {key}.", "plain"),)]

    def status(self) -> Row:
        if self.item is None:
            return ()
        later = f", to arrive in round {self._wave}" if self._wave else ""
        return ((f"Enter adds {self._typed()[0]} × {self.item.name}{later}.", "plain"),)
