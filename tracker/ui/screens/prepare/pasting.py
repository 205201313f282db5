"""Pasting a stat block, or anything else that the importers read: what was read, and what to do with it."""

from collections.abc import Sequence
from functools import partial

from tracker.errors import Refused, TrackerError
from tracker.formats.encounters import Encounter
from tracker.formats.parties import party_names
from tracker.formats.rule_sets import load_rules
from tracker.importers import ImportResult, Party, read_files, read_import, store_import
from tracker.importers.characters.check_line import borrowing_note, check_line
from tracker.importers.characters.convert import ImportedCharacter
from tracker.importers.characters.store import last_brought, shelve_characters, under
from tracker.importers.characters.updating import in_brief, is_same_character, updated
from tracker.library.conversion import adapted_creature
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, usual_side
from tracker.rules.validation import check_creature
from tracker.text import printable
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.keys import HELP, Key, KeyTable, bindings
from tracker.ui.rows import Row
from tracker.ui.screens.base import Hints, TrackerScreen, files_named
from tracker.ui.screens.prepare.browser import Browser, moving
from tracker.ui.screens.prepare.editor import EditorScreen
from tracker.ui.screens.prepare.host import Host
from tracker.ui.screens.prepare.rosters import names_of, roster_lines
from tracker.wording.statblock import creature_lines
from tracker.wording.words import counted, listed

Find = ImportedCharacter | Creature | Party | Encounter | TrackerError
_MOST_SHOWN = 8000  # characters of the original


def open_paste_area(screen: TrackerScreen) -> None:
    from tracker.ui.dialogs.paste_area import PasteArea

    screen.open(PasteArea(lambda text: read_pasted(screen, text)))


def read_pasted(screen: TrackerScreen, text: str) -> None:
    """Show what the text holds, over `screen`. On the start screen there is no fight to add it to."""
    host = screen if isinstance(screen, Host) else None
    rules = host.rules if host else load_rules()
    paths = files_named(text)
    found = read_files(paths, rules) if paths else read_import(text, rules)
    if not (found.characters or found.creatures or found.parties or found.encounters):
        raise found.failures[0]
    games = {game.shelf: game for game in found.games.values()}
    if found.characters or len(found.games) < len(found.creatures):
        games[""] = load_rules()
    if len(games) > 1:
        raise Refused("These are of several games. Paste one game's at a time, or use: tracker import")
    for game in games.values():
        if game.shelf != rules.shelf and host:
            raise Refused(f"This is not for the {rules.name} rules. Paste it on the start screen to keep it.")
        rules = rules if game.shelf == rules.shelf else game
    screen.open(PasteScreen(rules, found, host, original="" if paths else text))


_KEYS: KeyTable = {
    "What was pasted": [
        Key("choose", "enter", "Add it"),
        Key("shelve", "ctrl+s S", "Keep it all in your library"),
        Key("keep_party", "p", "Put the characters in a saved party, or update them there"),
        Key("more", "+ = right", "One more", "recount(1)"),
        Key("fewer", "- left", "One fewer", "recount(-1)"),
        Key("edit", "e", "Put it right first"),
        Key("back", "escape q", "Go back", "leave"),
    ],
    "Moving": [*moving(letters=True), HELP],
}


class PasteScreen(Browser[Find]):
    KEYS = _KEYS
    BINDINGS = bindings(KEYS)

    def __init__(self, rules: RuleSet, found: ImportResult, host: Host | None, original: str) -> None:
        super().__init__()
        self._original = original[:_MOST_SHOWN]
        self._rules, self._found, self.host, self._count = rules, found, host, 1
        # Asked now, as keeping a new sheet in the library replaces the last.
        present = host.party_blocks() if host and found.characters else {}
        self._brought = {number: last_brought(block, rules.shelf) for number, block in present.items()}
        self._relist()

    def _place_of(self, find: Find | None) -> int | None:
        """The host's number for this character, if it is there already."""
        if self.host is None or not isinstance(find, ImportedCharacter):
            return None
        present = self.host.party_blocks().items()
        return next((number for number, block in present if is_same_character(block, find.creature)), None)

    def _relist(self) -> None:
        found = self._found
        self.show([*found.characters, *found.creatures, *found.parties, *found.encounters, *found.failures])

    def _recruits(self, find: Find | None) -> Sequence[Recruit]:
        if isinstance(find, Creature):
            return [Recruit(adapted_creature(self._rules, find), self._count, usual_side(find))]
        if isinstance(find, ImportedCharacter):
            return [under(self._rules, find.recruit)]
        if isinstance(find, Party | Encounter):
            return find.recruits
        raise Refused("This one could not be read.")

    def action_recount(self, step: int) -> None:
        self._count = max(1, self._count + step)

    def action_edit(self) -> None:
        def done(creature: Creature) -> None:
            self._found.creatures[self.chosen - len(self._found.characters)] = creature
            self._relist()

        if not isinstance(self.item, Creature):
            raise Refused("Only a creature can be edited here.")
        creature = adapted_creature(self._rules, self.item)
        check_creature(self._rules, creature)
        self.open(EditorScreen(self._rules, creature, done))

    def action_choose(self) -> None:
        """With more to choose from, the list stays."""
        if (host := self.host) is None:
            self.action_shelve()
            return
        recruits = self._recruits(self.item)
        told = f"Added {names_of(recruits)}."
        if (place := self._place_of(self.item)) is None:
            host.enlist(recruits)
        else:
            before, brought = host.party_blocks()[place], self._brought.get(place, [])
            creature, news = updated(self._rules, before, recruits[0].creature, brought)
            host.renew(place, creature)
            told = f"{creature.name} is updated{in_brief(news)}"
        if isinstance(self.item, ImportedCharacter):
            shelve_characters([self.item.creature], replace=False)
        if len(self.items) > 1:
            self._count = 1
            self.say(f"{told} {self.keymap.key_for('back')} goes back.", "good")
            return
        self.action_leave()
        if place is not None:
            host.say(told, "good")
        if isinstance(self.item, Creature):
            host.welcome_newcomer()

    def action_keep_party(self) -> None:
        from tracker.ui.dialogs.line import LineDialog

        def keep(name: str) -> None:
            self.action_shelve(party=name)

        def name_one() -> None:
            self.open(LineDialog("The new party's name", keep))

        if not (self._found.characters or self._found.parties):
            raise Refused("There is no character here.")
        choices = [Choice(name, partial(keep, name)) for name in party_names()]
        if choices:
            self.open(Menu("Which party?", [*choices, Choice("A new party…", name_one, key="n")]))
        else:
            name_one()

    def action_shelve(self, *, replace: bool = False, party: str = "") -> None:
        stored = store_import(self._found, replace=replace, party=party)
        if stored.failures:
            raise stored.failures[0]
        if stored.party_news:
            self.say(" ".join(stored.party_news), "good")
        elif kept := [*stored.characters, *stored.creatures, *stored.parties, *stored.encounters]:
            self.say(f"Kept {_few(kept)}.", "good")
        if stored.left_alone:
            choices = [
                Choice("Keep what I have", lambda: None, key="n"),
                Choice(
                    "Replace it",
                    lambda: self.action_shelve(replace=True, party=party),
                    about="This cannot be undone.",
                    key="y",
                ),
            ]
            self.open(Menu(f"You already have {_few(stored.left_alone)}", choices))

    def _notes(self, find: Find) -> list[str]:
        if isinstance(find, ImportedCharacter):
            return find.doubts
        return [note.text for note in self._found.notes if note.owner == _name(find)]

    def hints(self) -> Hints:
        choosing = "add" if self._place_of(self.item) is None else "update"
        hints = ({"choose": choosing} if self.host else {}) | {"shelve": "keep in library", "back": "back"}
        if self.host and isinstance(self.item, Creature):
            hints |= {"edit": "edit", "more": "more", "fewer": "fewer"}
        if self._found.characters:
            hints |= {"keep_party": "to a party"}
        return hints | {"help": "help"}

    def header(self) -> tuple[Row, Row]:
        return ((" Pasted ", "badge"), ("  Check it against the original", "dim")), (
            (f"{self._rules.name} ", "dim"),
        )

    def section(self, item: Find) -> str:
        if isinstance(item, ImportedCharacter):
            return "Characters"
        return {Creature: "Creatures", Party: "Parties", Encounter: "Encounters"}.get(type(item), "Not read")

    def cells(self, item: Find) -> tuple[Row, Row]:
        notes = self._notes(item)
        return ((_name(item), "plain"),), ((counted(len(notes), "note") if notes else "", "warning"),)

    def preview(self, item: Find) -> Sequence[Row]:
        if isinstance(item, TrackerError):
            raise item
        recruits = self._recruits(item)
        if isinstance(item, ImportedCharacter):
            return self._character_rows(item, recruits[0].creature)
        lines: Sequence[Row] = (
            creature_lines(self._rules, recruits[0].creature)[1:]
            if isinstance(item, Creature)
            else roster_lines(self._rules, recruits)
        )
        notes: list[Row] = [((f"• {note}", "plain"),) for note in self._notes(item)]
        notes = [(("Left as a note, for you to run:", "warning"),), *notes, ()] if notes else []
        return [((_name(item), "heading"),), *notes, *lines]

    def further(self) -> Sequence[Row]:
        """Not JSON, which nobody reads."""
        if self._original.lstrip()[:1] in ("", "{", "["):
            return ()
        lines = (((printable(text), "dim"),) for text in self._original.splitlines())
        return [(("The original", "heading"),), *lines]

    def _character_rows(self, character: ImportedCharacter, creature: Creature) -> Sequence[Row]:
        doubts = [*borrowing_note(self._rules), *character.doubts]
        doubts += [f"Text only, for you to run: {', '.join(character.as_text)}."] * bool(character.as_text)
        return [
            (("Check against the sheet", "heading"),),
            ((check_line(self._rules, character), "strong"),),
            *(((f"• {doubt}", "warning"),) for doubt in doubts),
            (),
            *creature_lines(self._rules, creature),
        ]

    def status(self) -> Row:
        if self.host is None or self.item is None:
            return self.instruction("shelve", "keeps all of this, for any fight")
        if isinstance(self.item, TrackerError):
            return ()
        if self._place_of(self.item) is not None:
            return ((f"Enter updates {_name(self.item)}, who is here already.", "plain"),)
        count = f"{self._count} × " * isinstance(self.item, Creature)
        return ((f"Enter adds {count}{_name(self.item)}.", "plain"),)


def _name(find: Find) -> str:
    if isinstance(find, TrackerError):
        return getattr(find, "place", "") or str(find)
    if isinstance(find, ImportedCharacter):
        return find.creature.name
    return find.title if isinstance(find, Encounter) else find.name


def _few(names: list[str]) -> str:
    return listed(names if len(names) < 5 else [*names[:3], f"{len(names) - 3:,} more"])
