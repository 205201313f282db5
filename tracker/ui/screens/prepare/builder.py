"""Building an encounter, or changing one. Until it is saved it is kept as a draft, so that none is lost."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.formats.encounters import SAMPLE, Encounter, encounter_path, source_of
from tracker.library.load import open_encounter
from tracker.library.save import PartyLink, linked_party, write_encounter
from tracker.model.base import MAX_CREATURES
from tracker.model.creature import Creature, rating_words
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.session import Session
from tracker.ui.dialogs.form import Field, Form, Values
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.keys import HELP, PALETTE, Key, KeyTable, bindings
from tracker.ui.navigation import OpenFight, OpenStart
from tracker.ui.rows import Row, joined
from tracker.ui.screens.base import Hints
from tracker.ui.screens.prepare.bestiary import BestiaryScreen
from tracker.ui.screens.prepare.browser import Browser, moving
from tracker.ui.screens.prepare.editor import EditorScreen
from tracker.ui.screens.prepare.host import ADDING, Host
from tracker.ui.screens.prepare.rating import ForecastRating
from tracker.ui.screens.prepare.recruiting import add_party, entrance_form, improvise, with_creature
from tracker.ui.screens.prepare.rosters import at_a_glance, entrance_words, names_of, note_rows, recruit_name
from tracker.ui.screens.prepare.saving import ask_to_save_party, before_replacing, replacing
from tracker.ui.screens.prepare.start_items import drafts_folder
from tracker.ui.screens.prepare.undo import UNDO_KEYS, History
from tracker.wording.forecast import difficulty_line
from tracker.wording.statblock import creature_lines

UNTITLED = "New encounter"


_KEYS: KeyTable = {
    "Adding": ADDING,
    "The chosen creature": [
        Key("choose", "enter E", "Count, wave, side, hidden, alias, note…", words="details"),
        Key("edit", "e", "Edit its stat block and actions"),
        Key("more", "+ = right", "One more", "recount(1)"),
        Key("fewer", "- left", "One fewer", "recount(-1)"),
        Key("remove", "delete x", "Remove it", words="delete"),
        Key("copy", "c", "Copy it, as for a later wave", words="duplicate"),
    ],
    "The encounter": [
        Key("title", "t", "Title and notes", words="rename"),
        Key("keep", "ctrl+s S", "Save it"),
        Key("next", "n", "Begin a fight with it", words="run play start"),
        Key("forecast", "f", "Forecast how it will go", words="simulate difficulty balance"),
        Key("back", "escape q Q", "Go to the start screen"),
        *UNDO_KEYS,
        Key("keep_party", "P", "Save its party, for other fights"),
    ],
    "Moving": [*moving(letters=True), PALETTE, HELP],
}


class BuilderScreen(Browser[int], Host):
    """Its items are indexes of the encounter's recruits."""

    SAVES_PARTY = "keep_party"
    KEYS = _KEYS
    BINDINGS = bindings(KEYS)

    def __init__(self, encounter: Encounter, seed: int | None = None) -> None:
        super().__init__()
        self.history = History(encounter, self._changed)
        self._seed = seed
        self._saved: Encounter | None = encounter  # as it would be found again without the draft
        self._file: Path | None = None
        self._link: PartyLink | None = None
        self._rating: ForecastRating | None = None
        self._draft = drafts_folder() / f"{os.urandom(6).hex()}.toml"
        self._relist()

    @classmethod
    def of_file(cls, path: Path, seed: int | None = None) -> Self:
        """A sample is edited as a copy, and a draft goes on being one."""
        screen = cls(encounter := open_encounter(path), seed)
        screen._link = linked_party(path, encounter.rules)
        if path.parent == drafts_folder():
            screen._draft, screen._saved = path, None
        elif not encounter.source.startswith(SAMPLE):
            screen._file = path
        return screen

    @property
    def encounter(self) -> Encounter:
        return self.history.now

    @property
    def rules(self) -> RuleSet:
        return self.encounter.rules

    @property
    def recruit(self) -> Recruit:
        if self.item is None:
            raise Refused(f"Nobody is here yet. {self.keymap.key_for('bestiary')} searches the bestiary.")
        return self.encounter.recruits[self.item]

    @property
    def is_saved(self) -> bool:
        return self.encounter == self._saved

    def _relist(self) -> None:
        recruits = self.encounter.recruits
        self._lineup: Sequence[Row] = ()
        self.show(
            sorted(range(len(recruits)), key=lambda at: (_wave(recruits[at]), recruits[at].side == "foe"))
        )
        self._difficulty = difficulty_line(self.encounter.rules, recruits)

    def _changed(self) -> None:
        self._relist()
        with self.tracker.reporting():
            if self.is_saved:
                self._drop_draft()
            else:
                write_encounter(self._draft, self.encounter, self._link)

    def _drop_draft(self) -> None:
        with suppress(OSError):
            self._draft.unlink()

    def _put(self, at: int, recruits: Sequence[Recruit]) -> None:
        """In place of the one at that index, with the cursor on the first of them."""
        old = self.encounter.recruits
        new = (*old[:at], *recruits, *old[at + 1 :])
        if sum(recruit.count for recruit in new) > MAX_CREATURES:
            raise Refused(f"A fight may have at most {MAX_CREATURES:,} creatures.")
        self.history.change(replace(self.encounter, recruits=new))
        if recruits:
            self.go(self.items.index(at))

    def _swap(self, recruit: Recruit) -> None:
        self._put(self.items[self.chosen], [recruit])

    # Its keys

    def enlist(self, recruits: Sequence[Recruit], link: PartyLink | None = None) -> None:
        if link and not (self._link and self._link.others(self.encounter.recruits) is not None):
            self._link = link
        self._put(len(self.encounter.recruits), recruits)

    def party_blocks(self) -> dict[int, Creature]:
        return {at: who.creature for at, who in enumerate(self.encounter.recruits) if who.side == "party"}

    def renew(self, number: int, creature: Creature) -> None:
        from tracker.importers.characters.updating import with_state

        self._put(number, [with_state(self.rules, self.encounter.recruits[number], creature)])

    def action_bestiary(self) -> None:
        self.open(BestiaryScreen(self))

    def action_improvise(self) -> None:
        improvise(self)

    def action_party(self) -> None:
        add_party(self)

    def action_paste(self) -> None:
        from tracker.ui.screens.prepare.pasting import open_paste_area

        open_paste_area(self)

    def action_forecast(self) -> None:
        from tracker.ui.screens.forecast.screen import forecast_encounter

        forecast_encounter(self, self.encounter)

    def action_copy(self) -> None:
        self.enlist([self.recruit])

    def action_step(self, step: int) -> None:
        self.history.step(step)

    def action_choose(self) -> None:
        self.open(
            entrance_form(f"Details of {self.recruit.creature.name}", self.rules, self.recruit, self._swap)
        )

    def action_edit(self) -> None:
        recruit = self.recruit
        self.open(
            EditorScreen(
                self.rules, recruit.creature, lambda new: self._swap(with_creature(self.rules, recruit, new))
            )
        )

    def action_recount(self, step: int) -> None:
        self._swap(replace(self.recruit, count=max(1, self.recruit.count + step)))

    def action_remove(self) -> None:
        self.say(f"Removed {names_of([self.recruit])}. {self.keymap.key_for('undo')} takes that back.")
        self._put(self.items[self.chosen], [])

    def action_title(
        self, heading: str = "Title and notes", then: Callable[[], object] = lambda: None
    ) -> None:
        def submit(values: Values) -> None:
            encounter_path(values["title"])
            self.history.change(replace(self.encounter, **values))
            then()

        title = self.encounter.title
        fields = [
            Field(
                "title", "Title", "" if title == UNTITLED else title, "e.g. Ambush at the mill", needed=True
            ),
            Field("notes", "Notes", self.encounter.notes, "only you see them", usual=True),
        ]
        self.open(Form(heading, fields, submit))

    def action_keep(self, then: Callable[[], object] = lambda: None) -> None:
        if self.encounter.title == UNTITLED:
            self.action_title("Save the encounter", partial(self._save, then))
        else:
            self._save(then)

    def _save(self, then: Callable[[], object]) -> None:
        """Under another title it is another file, and the first one stays."""
        same = self._saved is not None and self._saved.title == self.encounter.title
        path = self._file if self._file and same else encounter_path(self.encounter.title)

        def write() -> None:
            write_encounter(path, self.encounter, self._link)
            self._file, self._saved = path, self.encounter
            self._drop_draft()
            copied = self._link and self._link.others(self.encounter.recruits) is None
            party = " Its party was changed, so it is a copy that later fights will not update." * bool(
                copied
            )
            self.say(f"Saved as {path.name}.{party}", "good")
            then()

        if path.exists():
            again = partial(self.action_title, "Save the encounter", partial(self._save, then))
            before_replacing(self, path, [replacing(write)], again)
        else:
            write()

    def action_keep_party(self) -> None:
        ask_to_save_party(self, self.rules, self.encounter.recruits)

    def action_next(self) -> None:
        def begin() -> None:
            source = source_of(self._file) if self._file and self.is_saved else ""
            session = Session.from_encounter(replace(self.encounter, source=source), seed=self._seed)
            session.store()
            self._drop_draft()
            self.app.post_message(OpenFight(session))

        self._unless_unsaved(
            begin, Choice("Fight without saving", begin, about="The fight itself is kept.", key="n")
        )

    def action_back(self) -> None:
        def discard() -> None:
            self._drop_draft()
            leave()

        leave = partial(self.app.post_message, OpenStart(self._seed))
        self._unless_unsaved(
            leave,
            Choice("Keep it as a draft", leave, about="Drafts are on the start screen.", key="d"),
            Choice("Throw the changes away", discard, about="This cannot be undone.", key="D"),
        )

    def _unless_unsaved(self, then: Callable[[], object], *others: Choice) -> None:
        if self.is_saved:
            then()
            return
        save = Choice(
            "Save it first",
            partial(self.action_keep, then),
            about="To run it again, or another day.",
            key="y",
        )
        self.open(Menu("This encounter is not saved", [save, *others]))

    # What the browser asks

    def farewell(self) -> str:
        return "The encounter is kept as a draft, on the start screen." * self._draft.exists()

    def pasted(self, text: str) -> None:
        from tracker.ui.screens.prepare.pasting import read_pasted

        read_pasted(self, text)

    def hints(self) -> Hints:
        adding = {"party": "party", "bestiary": "bestiary"}
        if not self.items:
            return adding | {"improvise": "make one up", "paste": "paste", "back": "back", "help": "help"}
        return adding | {
            "next": "fight",
            "edit": "edit",
            "keep": "save",
            "back": "back",
            "palette": "more",
            "help": "help",
        }

    def header(self) -> tuple[Row, Row]:
        right = f"{'not saved · ' * (not self.is_saved)}{self.rules.name} "
        return ((" Building ", "badge"), (f"  {self.encounter.title}", "strong")), ((right, "dim"),)

    def section(self, item: int) -> str:
        recruit = self.encounter.recruits[item]
        if _wave(recruit):
            return f"Arriving in round {recruit.wave}"
        return "Foes" if recruit.side == "foe" else "Party"

    def cells(self, item: int) -> tuple[Row, Row]:
        recruit = self.encounter.recruits[item]
        creature, tags = recruit.creature, ["hidden"] * recruit.hidden + ["ally"] * (recruit.side == "ally")
        rating = rating_words(creature.challenge, creature.level)
        return recruit_name(recruit), joined(
            [*(((phrase, "warning"),) for phrase in tags), ((rating, "dim"),)], " "
        )

    def preview(self, item: int) -> Sequence[Row]:
        recruit = self.encounter.recruits[item]
        title, *lines = creature_lines(self.rules, recruit.creature)
        remarks = filter(None, (", ".join(entrance_words(recruit)), *recruit.note.splitlines()))
        return [title, *(((phrase, "warning"),) for phrase in remarks), *lines]

    def further(self) -> Sequence[Row]:
        return self.lineup() if self.items else ()

    def lineup(self) -> Sequence[Row]:
        if not self._lineup:
            encounter = self.encounter
            listed = at_a_glance(self.rules, [encounter.recruits[at] for at in self.items])
            self._lineup = [((encounter.title, "heading"),), *listed, *note_rows(encounter.notes)[1:]]
        return self._lineup

    def when_empty(self) -> Sequence[Row]:
        return [
            (("Nobody is here yet.", "heading"),),
            (),
            self.instruction("party", "adds the party."),
            self.instruction("bestiary", "searches the bestiary."),
            self.instruction("improvise", "makes up a creature."),
            self.instruction("paste", "takes a pasted stat block."),
            (),
            joined([self.instruction("keep", "then saves it,"), self.instruction("next", "fights it.")], " "),
        ]

    def status(self) -> Row:
        if self._rating and self._rating.encounter.recruits != self.encounter.recruits:
            self._stop_rating()
        if self._difficulty or not self.items:
            return self._difficulty
        sides = {recruit.side for recruit in self.encounter.recruits}
        if "party" not in sides:
            return self.instruction("party", "adds the party, and then the difficulty is shown here.")
        if "foe" not in sides:
            return self.instruction("bestiary", "adds foes, and then the difficulty is shown here.")
        self._rating = self._rating or ForecastRating(self, self.encounter)
        return self._rating.line()

    def _stop_rating(self) -> None:
        if self._rating:
            self._rating.stop()
            self._rating = None

    def on_unmount(self) -> None:
        self._stop_rating()


def _wave(recruit: Recruit) -> int:
    """0 for those who are there from the start."""
    return recruit.wave if recruit.wave and recruit.wave > 1 else 0
