"""The start screen. It opens on the fight that was left last, so Enter goes straight back to it."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from tracker.errors import DamagedJournal, Refused, TrackerError
from tracker.formats.encounters import Encounter
from tracker.formats.rule_sets import DEFAULT_RULES, load_rules, rule_set_files
from tracker.journal.file import Journal
from tracker.journal.trash import delete_fight, restore_fight
from tracker.library.load import open_encounter
from tracker.model.ruleset import RuleSet
from tracker.session import Session
from tracker.text import folded
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.keys import HELP, PALETTE, QUIT, THEME, Key, KeyTable, bindings
from tracker.ui.navigation import OpenEncounter, OpenFight
from tracker.ui.rows import Row
from tracker.ui.screens.base import Hints, TrackerScreen
from tracker.ui.screens.prepare.browser import Searcher, moving
from tracker.ui.screens.prepare.start_items import Opening, openings, preview_of, titled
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
    "deleted": "brings this fight back",
    "more": "lists them all",
}


_KEYS: KeyTable = {
    "Opening": [
        Key("choose", "enter", "Open it"),
        Key("new_fight", "ctrl+n", "Begin an empty fight", words="new start combat"),
        Key("build", "ctrl+t", "Build an encounter", words="new prepare create"),
        Key(
            "edit_encounter",
            "ctrl+e",
            "Edit the encounter, or export the fight's recap",
            words="html markdown",
        ),
        Key("replay", "ctrl+r", "Replay the fight"),
        Key("reopen", "ctrl+o", "Go back into a finished fight"),
        Key("delete_fight", "delete", "Delete the fight", words="remove trash"),
        Key("restore_fight", "ctrl+z", "Bring back the fight just deleted", words="undo restore"),
        Key("paste_file", "ctrl+y", "Paste a stat block into your library", words="import"),
    ],
    "Moving": [
        *moving(letters=False),
        Key("section", "tab", "Go to the next section"),
        Key("unsearch", "escape", "Clear the search"),
        QUIT._replace(keys="q ctrl+q"),
        THEME._replace(name="theme_list", keys="", action="theme"),
        PALETTE._replace(keys="ctrl+p"),
        HELP,
    ],
}


class StartScreen(Searcher[Opening]):
    KEYS = _KEYS
    BINDINGS = bindings(KEYS, priority=True)
    EXAMPLE = "Type part of a title"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self._seed, self._all = seed, openings()
        self._unfolded: set[str] = set()
        self._titled = cache(titled)
        self._stale = False
        self._deleted: list[Path] = []
        self.narrow()
        self.go(next((at for at, item in enumerate(self.items) if item.sort in ("unfinished", "draft")), 0))

    def narrow(self, chosen: int = 0) -> None:
        words, shown = folded(self.search.value).split(), []
        for section, group in groupby(self._all, lambda item: item.section):
            found = list(group)
            if len(found) > _SHOWN and not words and section not in self._unfolded:
                found[_SHOWN - 2 :] = [Opening("more", section, f"{len(found) - _SHOWN + 2:,} more…")]
            shown += [item for item in map(self._titled, found) if _fits(item, words)]
        self.show(shown, chosen)

    def on_screen_suspend(self) -> None:
        self._stale |= not self.dialog

    def on_screen_resume(self) -> None:
        """A replay may have branched a fight, and a paste may have brought encounters."""
        if self._stale:
            self._list_again(self.item.path if self.item else None)

    def _list_again(self, chosen: Path | None) -> None:
        self._all, self._stale = openings(), False
        self._titled.cache_clear()
        self.narrow(self.chosen)
        self.go(
            next((at for at, item in enumerate(self.items) if item.path == chosen != Path()), self.chosen)
        )

    def pasted(self, text: str) -> None:
        from tracker.ui.screens.prepare.pasting import read_pasted

        read_pasted(self, text)

    # Its keys

    def _chosen(self, sorts: Sequence[str], what: str) -> Opening:
        if self.item is None or self.item.sort not in sorts:
            raise Refused(f"Choose {what} first.")
        return self.item

    def action_choose(self) -> None:
        opening = self._chosen(list(_ON_ENTER), "something")
        match opening.sort:
            case "unfinished":
                self.action_reopen()
            case "finished" | "recorded":
                self.action_replay()
            case "encounter" | "sample":
                self.app.post_message(OpenEncounter(open_encounter(opening.path), self._seed))
            case "deleted":
                self._restore(opening.path)
            case "draft":
                self.action_edit_encounter()
            case "fight":
                self.action_new_fight()
            case "build":
                self.action_build()
            case "more":
                self._unfolded.add(opening.section)
                self.narrow(self.chosen)

    def _fight(self, session: Session) -> None:
        self.app.post_message(OpenFight(session))

    def action_reopen(self) -> None:
        session = Session.resume(self._chosen(_FIGHTS[:2], "one of your fights").path, self._seed)
        if not session.journal.torn:
            self._fight(session)
            return
        from tracker.ui.screens.repairing import offer_repair

        damage = DamagedJournal(session.journal.path, "its end is cut short.")
        offer_repair(self, damage, instead="Go on without its end", then=partial(self._fight, session))

    def action_replay(self) -> None:
        from tracker.ui.screens.replay.screen import ReplayScreen

        self.open(ReplayScreen(Journal.read(self._chosen(_FIGHTS, "a fight").path)))

    def _become(self, screen: TrackerScreen) -> None:
        self.tracker.close_dialog()
        self.app.switch_screen(screen)

    def action_paste_file(self) -> None:
        from tracker.ui.screens.prepare.pasting import open_paste_area

        open_paste_area(self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In the middle of a search, Delete deletes a letter."""
        return action != "delete_fight" or self.search.cursor_at_end

    def action_delete_fight(self) -> None:
        fight = self._chosen(_FIGHTS[:2], "one of your fights")
        self._deleted.append(delete_fight(fight.path))
        self._list_again(None)
        self.say(f"Deleted {fight.title}. {self.keymap.key_for('restore_fight')} brings it back.")

    def action_restore_fight(self) -> None:
        if not self._deleted:
            raise Refused("Nothing was just deleted. Deleted fights are at the end of the list.")
        self._restore(self._deleted[-1])

    def _restore(self, path: Path) -> None:
        self._list_again(restore_fight(path))
        self._deleted = [other for other in self._deleted if other != path]
        self.say("The fight is back.", "good")

    def action_edit_encounter(self) -> None:
        if self.item and self.item.sort in _FIGHTS:
            from tracker.ui.screens.exporting import ask_to_export

            ask_to_export(self, Journal.read(self.item.path).timeline)
            return
        from tracker.ui.screens.prepare.builder import BuilderScreen

        self._become(BuilderScreen.of_file(self._chosen(_ENCOUNTERS, "an encounter").path, self._seed))

    def action_new_fight(self) -> None:
        self._with_rules(lambda rules: self._fight(Session.begin(rules, seed=self._seed)))

    def action_build(self) -> None:
        from tracker.ui.screens.prepare.builder import UNTITLED, BuilderScreen

        self._with_rules(lambda rules: self._become(BuilderScreen(Encounter(UNTITLED, rules), self._seed)))

    def _with_rules(self, then: Callable[[RuleSet], object]) -> None:
        def choice(name: str) -> Choice:
            try:
                rules = load_rules(name)
            except TrackerError as error:
                return Choice(name, partial(load_rules, name), "damaged", str(error))
            about = f"Attacks are against {rules.defence}. It has {listed(rules.attributes.values())}."
            return Choice(name, partial(then, rules), rules.title * (folded(rules.title) != name), about)

        names = sorted(rule_set_files(), key=lambda name: name != DEFAULT_RULES)
        self.open(Menu("Which rules?", list(map(choice, names))))

    def action_section(self) -> None:
        here = self.item and self.item.section
        later = (at for at in range(self.chosen, len(self.items)) if self.items[at].section != here)
        self.go(next(later, 0))

    def action_unsearch(self) -> None:
        self.search.put("")

    # What the browser asks

    def hints(self) -> Hints:
        sort = self.item.sort if self.item else ""
        hints = {"choose": "open", "new_fight": "new fight"}
        if sort in _FIGHTS[:2]:
            hints |= {"replay": "replay"} if sort == "unfinished" else {"edit_encounter": "recap"}
            hints |= {"delete_fight": "delete"}
        else:
            hints |= {"build": "build"} | ({"edit_encounter": "edit"} if sort in _ENCOUNTERS else {})
        return hints | ({"unsearch": "clear"} if self.search.value else {"quit": "quit", "help": "help"})

    def header(self) -> tuple[Row, Row]:
        return ((" d20 tracker ", "badge"), ("  Choose a fight, or make one", "dim")), ()

    def section(self, item: Opening) -> str:
        return item.section

    def cells(self, item: Opening) -> tuple[Row, Row]:
        note = ((item.note, "warning" if item.note == "damaged" else "dim"),)
        return ((item.title, "dim" if item.sort == "more" else "plain"),), note

    def preview(self, item: Opening) -> Sequence[Row]:
        return preview_of(item)

    def further(self) -> Sequence[Row]:
        from tracker.ui.screens.prepare.start_further import further_of

        return further_of(self.item, self.tracker.first_steps) if self.item else ()

    def when_empty(self) -> Sequence[Row]:
        return [(("Nothing matches.", "strong"),), self.instruction("unsearch", "clears the search.")]

    def status(self) -> Row:
        return self.instruction("choose", _ON_ENTER[self.item.sort]) if self.item else ()


def _fits(opening: Opening, words: Sequence[str]) -> bool:
    text = folded(f"{opening.title} {opening.note} {opening.words} {opening.section}") if words else ""
    return all(word in text for word in words)
