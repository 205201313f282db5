"""The creature editor: the parts of a stat block, each with its form. It hands back all changes at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.formats.creatures import overlaid
from tracker.library.spells import find_spell, spells_of
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.keys import HELP, Key, KeyTable, bindings
from tracker.ui.rows import Row, joined
from tracker.ui.screens.base import Hints
from tracker.ui.screens.prepare import action_forms, stat_forms
from tracker.ui.screens.prepare.browser import Browser, moving
from tracker.ui.screens.prepare.undo import UNDO_KEYS, History, shifted
from tracker.wording.own_words import reworded
from tracker.wording.statblock import action_lines, creature_lines


class Part(NamedTuple):
    sort: Literal["page", "action", "way", "trait", "new action", "new trait"]
    name: str
    at: int = 0  # among the actions or the traits
    way: int = 0  # among that action's alternatives


_SECTIONS = {"page": "Stats", "trait": "Traits", "new trait": "Traits"}


_KEYS: KeyTable = {
    "Editing": [
        Key("choose", "enter e", "Edit this part"),
        Key("done", "ctrl+s S", "Save the changes and go back"),
        Key("new_action", "a", "Add an action or a spell"),
        Key("new_trait", "t", "Add a trait"),
        Key("remove", "delete x", "Delete it"),
        Key("earlier", "K shift+up", "Move it up", "shift(-1)"),
        Key("later", "J shift+down", "Move it down", "shift(1)"),
        *UNDO_KEYS,
        Key("back", "escape q", "Go back"),
    ],
    "Moving": [*moving(letters=True), HELP],
}


class EditorScreen(Browser[Part]):
    """`done` is given the new stat block, if it differs."""

    KEYS = _KEYS
    BINDINGS = bindings(KEYS)

    def __init__(self, rules: RuleSet, creature: Creature, done: Callable[[Creature], object]) -> None:
        super().__init__()
        self.rules, self._original, self._done = rules, creature, done
        self.history = History(creature, self._relist)
        self._tried: tuple[Creature | None, Sequence[Row]] = None, ()
        self._relist()

    @property
    def creature(self) -> Creature:
        return self.history.now

    @property
    def part(self) -> Part:
        return self.items[self.chosen]

    def _relist(self) -> None:
        """The page of classes comes last for a monster."""
        last = [] if self._original.build else [stat_forms.CLASS_PAGE]
        parts = [Part("page", title) for title in stat_forms.pages(self.rules) if title not in last]
        last = [] if "classes" in self.rules.lacks else last
        for at, action in enumerate(self.creature.actions):
            parts.append(Part("action", action.name, at))
            parts += [
                Part("way", alternative.name, at, way) for way, alternative in enumerate(action.alternatives)
            ]
        parts.append(Part("new action", "Add an action or a spell…"))
        parts += [Part("trait", trait.name, at) for at, trait in enumerate(self.creature.traits)]
        self.show([*parts, Part("new trait", "Add a trait…"), *(Part("page", title) for title in last)])

    def _point_at(self, sort: str, name: str) -> None:
        self.go(next((at for at, part in enumerate(self.items) if part[:2] == (sort, name)), self.chosen))

    def _with_new(self, creature: Creature) -> None:
        known = {part[:2] for part in self.items}
        self.history.change(creature)
        self.go(next((at for at, part in enumerate(self.items) if part[:2] not in known), self.chosen))

    # Its keys

    def action_choose(self) -> None:
        (sort, name, at, way), given, change = self.part, (self.rules, self.creature), self.history.change
        match sort:
            case "page":
                self.open(stat_forms.page_form(*given, name, change))
            case "action":
                self.open(action_forms.action_form(*given, at, change))
            case "way":
                self.open(action_forms.alternative_form(*given, at, way, change))
            case "trait":
                self.open(stat_forms.trait_form(*given, at, change))
            case "new action":
                self.action_new_action()
            case "new trait":
                self.action_new_trait()

    def action_new_action(self) -> None:
        def ask(sort: str) -> None:
            self.open(action_forms.new_action_form(self.rules, self.creature, sort, self._with_new))

        choices = [Choice(reworded(self.rules, sort), partial(ask, sort)) for sort in action_forms.SORTS]
        self.open(Menu("New action", [*choices, Choice("A spell from the library", self._add_spell)]))

    def _add_spell(self) -> None:
        def learn(name: str) -> None:
            spell = find_spell(self.rules, name, self.creature)
            self._with_new(replace(self.creature, actions=overlaid(self.creature.actions, (spell,))))

        spells = sorted(
            (spell.action for spell in spells_of(self.rules).listed.values()), key=lambda action: action.name
        )
        choices = [
            Choice(
                spell.name, partial(learn, spell.name), f"level {spell.level}" if spell.level else "cantrip"
            )
            for spell in spells
        ]
        self.open(Menu("Add a spell", choices, search=True))

    def action_new_trait(self) -> None:
        self.open(stat_forms.trait_form(self.rules, self.creature, None, self._with_new))

    def action_remove(self) -> None:
        (sort, name, at, way), creature = self.part, self.creature
        if sort == "trait":
            creature = replace(creature, traits=creature.traits[:at] + creature.traits[at + 1 :])
        elif sort == "action":
            action_forms.refuse_if_used(creature, name)
            creature = replace(creature, actions=creature.actions[:at] + creature.actions[at + 1 :])
        elif sort == "way":
            action = creature.actions[at]
            action_forms.refuse_if_used(creature, action.name, name)
            ways = action.alternatives[:way] + action.alternatives[way + 1 :]
            creature = action_forms.with_action(creature, at, replace(action, alternatives=ways))
        else:
            raise Refused("Only an action or a trait can be deleted.")
        self.history.change(creature)
        self.say(f"Deleted {name}. {self.keymap.key_for('undo')} brings it back.")

    def action_shift(self, step: int) -> None:
        (sort, name, at, _), creature = self.part, self.creature
        if sort == "trait":
            self.history.change(replace(creature, traits=shifted(creature.traits, at, step)))
        elif sort == "action":
            self.history.change(replace(creature, actions=shifted(creature.actions, at, step)))
        else:
            raise Refused("Only an action or a trait can be moved.")
        self._point_at(sort, name)

    def action_done(self) -> None:
        """If the change is refused, as when the disk is full, the editor stays with all of it."""
        if self.creature != self._original:
            self._done(self.creature)
        self.action_leave()

    def action_back(self) -> None:
        if self.creature == self._original:
            self.action_leave()
            return
        choices = [
            Choice("Save them", self.action_done, key="y"),
            Choice("Throw them away", self.action_leave, key="D"),
        ]
        self.open(Menu(f"{self.creature.name} has changes", choices))

    def action_step(self, step: int) -> None:
        self.history.step(step)

    def interrupt(self) -> None:
        self.action_back()

    def hints(self) -> Hints:
        hints = {"choose": "edit", "done": "save", "new_action": "add action", "back": "back"}
        hints |= (
            {"remove": "delete"}
            if self.part.sort in ("action", "way", "trait")
            else {"new_trait": "add trait"}
        )
        return hints | ({"undo": "undo"} if self.history.can_step(-1) else {}) | {"help": "help"}

    # What the browser asks

    def header(self) -> tuple[Row, Row]:
        changed = "changed · " * (self.creature != self._original)
        return ((" Editing ", "badge"), (f"  {self.creature.name}", "strong")), (
            (f"{changed}{self.rules.name} ", "dim"),
        )

    def section(self, item: Part) -> str:
        if item.name == stat_forms.CLASS_PAGE and not self._original.build:
            return "As a character"
        return _SECTIONS.get(item.sort, "Actions")

    def cells(self, item: Part) -> tuple[Row, Row]:
        kind = self.creature.actions[item.at].kind if item.sort == "action" else "action"
        name = f"  or {item.name}" if item.sort == "way" else item.name
        name = reworded(self.rules, name) if item.sort == "page" else name
        return ((name, "dim" if item.sort.startswith("new") else "plain"),), (
            (kind * (kind != "action"), "dim"),
        )

    def preview(self, item: Part) -> Sequence[Row]:
        title, *lines = creature_lines(self.rules, self.creature)
        if item.sort in ("action", "way"):
            own = action_lines(self.rules, self.creature, self.creature.actions[item.at])
            return [title, *own, *([(), *lines] if self.is_roomy else [])]
        return [title, *lines]

    def further(self) -> Sequence[Row]:
        if not self.tracker.settings.odds:
            return ()
        if self._tried[0] is not self.creature:
            from tracker.wording.trials import trial_lines

            self._tried = self.creature, trial_lines(self.rules, self.creature)
        return [(("How its attacks fare", "heading"),), *self._tried[1]]

    def status(self) -> Row:
        if self.creature == self._original:
            return joined(
                [self.instruction("choose", "edits the chosen part"), self.instruction("back", "goes back")]
            )
        return self.instruction("done", "saves all these changes, as one step that can be undone")
