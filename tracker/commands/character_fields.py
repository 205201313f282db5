"""The FIELDs that make a character: a class with its level, `species`, `feat` and `weapon`."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracker.formats.builds import WEAPON_FLAGS
from tracker.grammar.prefixes import matches
from tracker.grammar.words import Words
from tracker.model.creature import Build, ClassLevel, Weapon
from tracker.model.ruleset import RuleSet

if TYPE_CHECKING:
    from tracker.characters.catalogue import Options

_KINDS = {"species": "species", "feat": "feat", "feats": "feat", "weapon": "weapon", "weapons": "weapon"}
_LONGEST_SUBCLASS = 6  # words
_MOST_MAGIC = 9


def is_bonus(word: str) -> bool:
    return word[:1] in ("+", "-") and word[1:].isdecimal()


class CharacterFields:
    """`at_other_field` says whether the next word opens any field."""

    def __init__(self, words: Words, rules: RuleSet, at_other_field: Callable[[], bool]) -> None:
        self._words, self._rules, self._at_other_field = words, rules, at_other_field
        self.classes: list[ClassLevel] = []
        self._species = ""
        self._feats: list[str] = []
        self._weapons: list[Weapon] = []

    @cached_property
    def options(self) -> "Options":
        from tracker.characters.catalogue import options_of

        return options_of(self._rules)

    def keywords(self) -> list[str]:
        return [*map(str.lower, self.options.names("class")), "species", "feat", "weapon"]

    def at_field(self, ahead: int, *, in_name: bool) -> bool:
        """While the name may still go on, as "Spiritual Weapon" does, only a sure field counts."""
        words = self._words
        word, after = words.peek(ahead), words.peek(ahead + 1)
        if not word or (in_name and words.words[words.at + ahead].text.istitle()):
            return False
        if word in _KINDS:
            names = self.options.names(_KINDS[word]) if in_name and len(after) > 2 else ()
            return not in_name or bool(matches(after, names))
        if len(word) < 3 or not after.isdecimal():
            return False
        return bool(
            self.options.exact("class", word) or (not in_name and matches(word, self.options.names("class")))
        )

    def take(self, word: str) -> None:
        """The rest of the field that this word has opened."""
        words, kind = self._words, _KINDS.get(word)
        if kind is None:
            name = self.options.find("class", word).name
            self.classes.append(ClassLevel(name, words.number("the level", 1), self._take_subclass(name)))
        elif kind == "species":
            self._species = self._take_name(kind)
        while kind in ("feat", "weapon"):
            if kind == "feat":
                self._feats.append(self._take_name(kind))
            else:
                self._weapons.append(self.take_weapon())
            kind = kind if self._list_goes_on() else None

    def _list_goes_on(self) -> bool:
        """After a comma and a space comes the next creature."""
        words = self._words
        if words.peek() != "," or not words.peek(1):
            return False
        return words.words[words.at + 1].start == words.words[words.at].start + 1 and bool(words.take_raw())

    def _take_name(self, kind: str) -> str:
        """A feat of another class than those that are named is not suggested."""
        words, classes = self._words, {taken.name.lower() for taken in self.classes}
        entries = self.options.entries(kind)
        names = [
            entry.name for entry in entries if not (classes and entry.classes) or classes & {*entry.classes}
        ]
        return words.maybe_pick(names) or self.options.find(kind, words.take(f"a {kind}")).name

    def take_weapon(self) -> Weapon:
        """Such as `+1 longsword mastery`."""
        words, bonus, flags = self._words, 0, []
        if is_bonus(words.peek()):
            bonus = words.number("a bonus", -_MOST_MAGIC, _MOST_MAGIC)
        name = self._take_name("weapon")
        while True:
            if is_bonus(words.peek()):
                bonus = words.number("a bonus", -_MOST_MAGIC, _MOST_MAGIC)
            elif flag := words.accept(*WEAPON_FLAGS):
                flags.append(flag)
            else:
                return Weapon(name, bonus, "mastery" in flags, untrained="untrained" in flags)

    def _take_subclass(self, class_name: str) -> str:
        words, options = self._words, self.options
        words.expect(lambda: [entry.name for entry in options.subclasses(class_name)])
        if words.peek() in ("", ",") or self._at_other_field():
            return ""
        run = [words.peek(ahead) for ahead in range(_LONGEST_SUBCLASS)]
        run = run[: next((at for at, word in enumerate(run) if not word[:1].isalpha()), None)]
        fitting = (
            size
            for size in range(len(run), 1, -1)
            if options.subclasses_with(class_name, " ".join(run[:size]))
        )
        text = " ".join([words.take() for _ in range(next(fitting, 1))])
        return options.find_subclass(class_name, text).name

    def applied(self, build: Build | None) -> Build | None:
        """A class that it has takes the new level, and keeps its subclass. All else is added."""
        if not (self.classes or self._species or self._feats or self._weapons):
            return build
        build = build or Build()
        classes = {taken.name: taken for taken in build.classes}
        for taken in self.classes:
            classes[taken.name] = replace(
                taken, subclass=taken.subclass or classes.get(taken.name, taken).subclass
            )
        return replace(
            build,
            classes=tuple(classes.values()),
            species=self._species or build.species,
            feats=(*build.feats, *self._feats),
            weapons=(*build.weapons, *self._weapons),
        )
