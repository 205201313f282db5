"""Pasting a stat block, or anything else that the importers read: what was read, and what to do with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from textual.geometry import Region

from tracker.errors import Refused, TrackerError
from tracker.formats.encounters import Encounter
from tracker.formats.rosters import existing_file
from tracker.formats.rule_sets import load_rules
from tracker.importers import ImportResult, Party, read_files, read_import, store_import
from tracker.library.conversion import adapted_creature
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.rules.validation import check_creature
from tracker.ui import common
from tracker.ui.fight.view import FightView
from tracker.ui.frame import Frame
from tracker.ui.keys import Key, KeyTable
from tracker.ui.prepare.browser import Browser, moving
from tracker.ui.prepare.editor import EditorView
from tracker.ui.prepare.recruiting import Host, enlist
from tracker.ui.prepare.rosters import names_of, roster_lines
from tracker.ui.prompts.base import Prompt
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.rows import Row, wrap_all
from tracker.ui.view import View
from tracker.wording.statblock import creature_lines
from tracker.wording.words import counted, listed

Find = Creature | Party | Encounter | TrackerError

_WELCOME = (
    "Paste now, with your terminal's paste key (often Ctrl+Shift+V, or Cmd+V).",
    "",
    "It may be stat blocks copied from a PDF or a web page, Homebrewery or Obsidian Markdown, JSON from "
    "5etools, Open5e or Improved Initiative, or a party as CSV. Or type the path of such a file.",
)
_TYPED = {"enter": "\n", "ctrl+j": "\n", "space": " ", "tab": "\t"}
_LONGEST_PATH = 1000


def open_paste_area(view: View) -> None:
    view.open(PasteArea())


def read_pasted(view: View, text: str) -> None:
    """Show what the text holds, over `view`. On the start screen there is no fight to add it to."""
    rules = getattr(view, "rules", None) or load_rules()
    name = text.strip().strip("'\"")  # a file that is dropped on a terminal comes in quotes
    path = existing_file(name, Path()) if len(name) < _LONGEST_PATH and "\n" not in name else None
    haul = read_files([path], rules) if path else read_import(text, rules)
    if not (haul.creatures or haul.parties or haul.encounters):
        raise haul.failures[0]
    PasteView(rules, haul, cast("Host", view) if hasattr(view, "rules") else None).cover(view)


class PasteArea(Prompt):
    """A terminal that does not bracket a paste sends it as keys, and none of those may act on the fight."""

    def __init__(self) -> None:
        self._typed: list[str] = []

    def press(self, key: str) -> None:
        if key == "escape":
            self.close()
        elif key == "ctrl+d":
            self.finish(lambda: read_pasted(self.view, "".join(self._typed)))
        elif key == "backspace":
            del self._typed[-1:]
        elif key == "ctrl+u":
            self._typed.clear()
        elif len(key) == 1 or key in _TYPED:
            self._typed.append(_TYPED.get(key, key))

    def paste(self, text: str) -> None:
        self._typed += text.replace("\r\n", "\n")
        self.press("ctrl+d")

    def draw(self, frame: Frame) -> None:
        area = Region(0, 1, frame.width, frame.height - self.view.HINT_ROWS - 2)
        tail = "".join(self._typed[-area.width * area.height :]).replace("\r", "\n").split("\n")
        rows: list[Row] = [((each, "plain"),) for each in (tail[-area.height :] if self._typed else _WELCOME)]
        if self._typed:
            rows[-1] += ((" ", "caret"),)
        frame.box(
            area, (("Paste a stat block", "heading"),), wrap_all(rows, area.width - 4, 0)[2 - area.height :]
        )
        hints = [self.hint("ctrl+d", "read it"), self.hint("ctrl+u", "clear")] if self._typed else []
        self.draw_foot(frame, (), [*hints, self.hint("escape", "cancel")])


def _can_add(view: "PasteView") -> bool:
    return view.host is not None


def _can_count(view: "PasteView") -> bool:
    return _can_add(view) and isinstance(view.item, Creature)


# fmt: off
_KEYS: KeyTable = {
    "What was pasted": [
        Key("choose", "enter", "Add it", lambda view: view.add(), "add", _can_add),
        Key("shelve", "ctrl+s S", "Keep it all in your library", lambda view: view.keep(), "keep in library"),
        Key("more", "+ = right", "One more", lambda view: view.recount(1), "more", _can_count),
        Key("fewer", "- left", "One fewer", lambda view: view.recount(-1), "fewer", _can_count),
        Key("edit", "e", "Put it right first", lambda view: view.edit(), "edit", _can_count),
        Key("back", "escape q", "Go back", lambda view: view.leave(), "back"),
    ],
    "Moving": [*moving(letters=True), common.HELP],
}
# fmt: on


class PasteView(Browser[Find]):
    KEYS = _KEYS

    def __init__(self, rules: RuleSet, haul: ImportResult, host: "Host | None") -> None:
        super().__init__()
        self._rules, self._haul, self.host, self._count = rules, haul, host, 1
        self._list()

    def _list(self) -> None:
        haul = self._haul
        self.show([*haul.creatures, *haul.parties, *haul.encounters, *haul.failures])

    def _recruits(self, find: Find | None) -> Sequence[Recruit]:
        if isinstance(find, Creature):
            return [Recruit(adapted_creature(self._rules, find), self._count)]
        if isinstance(find, Party | Encounter):
            return find.recruits
        raise Refused("This one could not be read.")

    def recount(self, step: int) -> None:
        self._count = max(1, self._count + step)

    def edit(self) -> None:
        def done(creature: Creature) -> None:
            self._haul.creatures[self.chosen] = creature
            self._list()

        if not isinstance(self.item, Creature):
            raise Refused("Only a creature can be edited here.")
        creature = adapted_creature(self._rules, self.item)
        check_creature(self._rules, creature)
        EditorView(self._rules, creature, done).cover(self)

    def add(self) -> None:
        """With more to choose from, the list stays."""
        if (host := self.host) is None:
            self.keep()
            return
        recruits = self._recruits(self.item)
        enlist(host, recruits)
        if len(self.items) > 1:
            self._count = 1
            self.say(f"Added {names_of(recruits)}. {self.keymap.key_for('back')} goes back.", "good")
            return
        self.leave()
        if isinstance(host, FightView) and isinstance(self.item, Creature) and host.state.round:
            newcomer = host.under_cursor
            host.aim.choose((newcomer.id,))
            host.aim.point(host.state, host.entries)
            back = host.keymap.key_for("cancel")
            host.say(
                f"{newcomer.label} has joined, and can act now. {back} goes back to whoever's turn it is."
            )

    def keep(self, *, replace: bool = False) -> None:
        stored = store_import(self._haul, replace=replace)
        if stored.failures:
            raise stored.failures[0]
        if kept := [*stored.creatures, *stored.parties, *stored.encounters]:
            self.say(f"Kept {_few(kept)}.", "good")
        if stored.left_alone:
            choices = [
                Choice("Keep what I have", lambda: None, key="n"),
                Choice(
                    "Replace it", lambda: self.keep(replace=True), about="This cannot be undone.", key="y"
                ),
            ]
            self.open(Menu(f"You already have {_few(stored.left_alone)}", choices))

    def _notes(self, find: Find) -> list[str]:
        return [each.text for each in self._haul.notes if each.owner == _name(find)]

    def header(self) -> tuple[Row, Row]:
        return ((" Pasted ", "badge"), ("  Check it against the original", "dim")), (
            (f"{self._rules.name} ", "dim"),
        )

    def section(self, item: Find) -> str:
        return {Creature: "Creatures", Party: "Parties", Encounter: "Encounters"}.get(type(item), "Not read")

    def cells(self, item: Find) -> tuple[Row, Row]:
        notes = self._notes(item)
        return ((_name(item), "plain"),), ((counted(len(notes), "note") if notes else "", "warning"),)

    def preview(self, item: Find) -> Sequence[Row]:
        if isinstance(item, TrackerError):
            raise item
        recruits = self._recruits(item)
        lines: Sequence[Row] = (
            creature_lines(self._rules, recruits[0].creature)[1:]
            if isinstance(item, Creature)
            else roster_lines(self._rules, recruits)
        )
        notes: list[Row] = [((f"• {each}", "plain"),) for each in self._notes(item)]
        notes = [(("Left as a note, for you to run:", "warning"),), *notes, ()] if notes else []
        return [((_name(item), "heading"),), *notes, *lines]

    def status(self) -> Row:
        if self.host is None or self.item is None:
            return self.instruction("shelve", "keeps all of this, for any fight")
        if isinstance(self.item, TrackerError):
            return ()
        count = f"{self._count} × " * isinstance(self.item, Creature)
        return ((f"Enter adds {count}{_name(self.item)}.", "good"),)


def _name(find: Find) -> str:
    if isinstance(find, TrackerError):
        return getattr(find, "place", "") or str(find)
    return find.title if isinstance(find, Encounter) else find.name


def _few(names: list[str]) -> str:
    return listed(names if len(names) < 5 else [*names[:3], f"{len(names) - 3:,} more"])
