"""The start screen. Its top row is the fight that was left last, so Enter goes straight back to it."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby

from tracker.errors import Refused, TrackerError
from tracker.formats.encounters import Encounter
from tracker.formats.rule_sets import DEFAULT_RULES, load_rules, rule_set_files
from tracker.journal.file import Journal
from tracker.library.load import open_encounter
from tracker.model.ruleset import RuleSet
from tracker.session import Session
from tracker.text import folded
from tracker.ui import common
from tracker.ui.keys import Key, KeyTable, late
from tracker.ui.prepare.browser import Searcher, moving
from tracker.ui.prepare.openings import Opening, openings, preview_of, titled
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.rows import Row
from tracker.ui.view import View
from tracker.wording.words import listed

_SHOWN = 7  # rows of a section, until the rest are asked for
_FIGHTS = ("unfinished", "finished", "recorded")
_ENCOUNTERS = ("encounter", "sample", "draft")
_ON_ENTER = {
    "unfinished": "resumes this fight where it stood",
    "draft": "goes on building it",
    "encounter": "runs this encounter",
    "sample": "runs this sample",
    "finished": "replays this fight",
    "recorded": "replays this fight",
    "fight": "begins an empty fight",
    "build": "opens the builder",
    "more": "lists them all",
}


def _on(*sorts: str) -> Callable[["StartView"], bool]:
    return lambda view: view.item is not None and view.item.sort in sorts


# fmt: off
_KEYS: KeyTable = {
    "Opening": [
        Key("choose", "enter", "Open it", lambda view: view.choose(), "open"),
        Key("edit_encounter", "ctrl+e", "Edit the encounter", lambda view: view.edit(), "edit",
            _on(*_ENCOUNTERS)),
        Key("replay", "ctrl+r", "Replay the fight", lambda view: view.replay(), "replay", _on("unfinished")),
        Key("reopen", "ctrl+o", "Go back into a finished fight", lambda view: view.resume(), "reopen",
            _on("finished")),
        Key("new_fight", "ctrl+n", "Begin an empty fight", lambda view: view.new_fight(), "new fight"),
        Key("build", "ctrl+t", "Build an encounter", lambda view: view.build(), "build an encounter"),
        Key("paste_file", "ctrl+y", "Paste a stat block into your library",
            late("prepare.pasting:open_paste_area")),
    ],
    "Moving": [
        *moving(letters=False),
        Key("section", "tab", "Go to the next section", lambda view: view.next_section(), "next section"),
        Key("unsearch", "escape", "Clear the search", lambda view: view.clear(), "clear",
            lambda view: view.search.text),
        Key("quit", "q ctrl+q", "Quit", common.QUIT.run, "quit", lambda view: not view.search.text),
        Key("theme_list", "", common.THEME.about, common.THEME.run),
        Key("palette", "ctrl+p", common.PALETTE.about, common.PALETTE.run),
        common.HELP,
    ],
}
# fmt: on


def go_to_start(view: View, seed: int | None = None) -> None:
    view.app.switch_screen(StartView(seed))


class StartView(Searcher[Opening]):
    KEYS = _KEYS
    PLACEHOLDER = "Type part of a title"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self._seed, self._all = seed, openings()
        self._unfolded: set[str] = set()
        self._titled = cache(titled)
        self._stale = False
        self.narrow()

    def narrow(self, chosen: int = 0) -> None:
        words, shown = folded(self.search.text).split(), []
        for section, group in groupby(self._all, lambda each: each.section):
            found = list(group)
            if len(found) > _SHOWN and not words and section not in self._unfolded:
                found[_SHOWN - 2 :] = [Opening("more", section, f"{len(found) - _SHOWN + 2:,} more…")]
            shown += [each for each in map(self._titled, found) if _fits(each, words)]
        self.show(shown, chosen)

    def on_screen_suspend(self) -> None:
        self._stale = True

    def on_screen_resume(self) -> None:
        """A replay may have branched a fight, and a paste may have brought encounters."""
        if self._stale:
            before, self._all, self._stale = self.item, openings(), False
            self._titled.cache_clear()
            self.narrow(self.chosen)
            if before in self.items:
                self.go(self.items.index(before))

    def take_import(self, text: str) -> None:
        late("prepare.pasting:read_pasted", text)(self)

    # Its keys

    def _chosen(self, sorts: Sequence[str], what: str) -> Opening:
        if self.item is None or self.item.sort not in sorts:
            raise Refused(f"Choose {what} first.")
        return self.item

    def choose(self) -> None:
        opening = self._chosen(list(_ON_ENTER), "something")
        match opening.sort:
            case "unfinished":
                self.resume()
            case "finished" | "recorded":
                self.replay()
            case "encounter" | "sample":
                from tracker.ui.fight.resuming import view_of_encounter

                self.app.switch_screen(view_of_encounter(open_encounter(opening.path), self._seed))
            case "draft":
                self.edit()
            case "fight":
                self.new_fight()
            case "build":
                self.build()
            case "more":
                self._unfolded.add(opening.section)
                self.narrow(self.chosen)

    def _fight(self, session: Session) -> None:
        from tracker.ui.fight.view import FightView

        self.app.switch_screen(FightView(session))

    def resume(self) -> None:
        self._fight(Session.resume(self._chosen(_FIGHTS[:2], "one of your fights").path, self._seed))

    def replay(self) -> None:
        from tracker.ui.replay.view import ReplayView

        self.app.push_screen(ReplayView(Journal.read(self._chosen(_FIGHTS, "a fight").path)))

    def edit(self) -> None:
        from tracker.ui.prepare.builder import BuilderView

        self.app.switch_screen(
            BuilderView.of_file(self._chosen(_ENCOUNTERS, "an encounter").path, self._seed)
        )

    def new_fight(self) -> None:
        self._with_rules(lambda rules: self._fight(Session.begin(rules, seed=self._seed)))

    def build(self) -> None:
        from tracker.ui.prepare.builder import UNTITLED, BuilderView

        self._with_rules(
            lambda rules: self.app.switch_screen(BuilderView(Encounter(UNTITLED, rules), self._seed))
        )

    def _with_rules(self, then: Callable[[RuleSet], object]) -> None:
        def choice(name: str) -> Choice:
            try:
                rules = load_rules(name)
            except TrackerError as error:
                return Choice(name, partial(load_rules, name), "damaged", str(error))
            about = f"{rules.defence}, and {listed(rules.attributes.values())}."
            return Choice(name, partial(then, rules), rules.title * (folded(rules.title) != name), about)

        names = sorted(rule_set_files(), key=lambda name: name != DEFAULT_RULES)
        self.open(Menu("Which rules?", list(map(choice, names))))

    def next_section(self) -> None:
        here = self.item and self.item.section
        later = (at for at in range(self.chosen, len(self.items)) if self.items[at].section != here)
        self.go(next(later, 0))

    def clear(self) -> None:
        self.search.set("")
        self.narrow()

    # What the browser asks

    def header(self) -> tuple[Row, Row]:
        return ((" d20 tracker ", "badge"), ("  Choose a fight, or make one", "dim")), ()

    def section(self, item: Opening) -> str:
        return item.section

    def cells(self, item: Opening) -> tuple[Row, Row]:
        note = ((item.note, "bad" if item.note == "damaged" else "dim"),)
        return ((item.title, "dim" if item.sort == "more" else "plain"),), note

    def preview(self, item: Opening) -> Sequence[Row]:
        return preview_of(item)

    def when_empty(self) -> Sequence[Row]:
        return [(("Nothing matches.", "strong"),), self.instruction("unsearch", "clears the search.")]

    def status(self) -> Row:
        return self.instruction("choose", _ON_ENTER[self.item.sort]) if self.item else ()


def _fits(opening: Opening, words: Sequence[str]) -> bool:
    text = folded(f"{opening.title} {opening.note} {opening.words} {opening.section}") if words else ""
    return all(word in text for word in words)
