"""`add`, with its fields."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from tracker.commands.character_fields import CharacterFields
from tracker.commands.checks import take_own_skill
from tracker.commands.conditions import evasion
from tracker.commands.scene import Scene, take_who
from tracker.errors import Refused
from tracker.formats.builds import own_character_files, unbuilt
from tracker.grammar.defences import defence_words, flat_defence
from tracker.grammar.prefixes import listed, matches
from tracker.grammar.words import Words
from tracker.model.base import MAX_CREATURES
from tracker.model.commands import Add
from tracker.model.creature import Creature, Trait
from tracker.model.element import DamageRule, Modifier
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, usual_side
from tracker.rules.d20.setup import check_typed_dc
from tracker.rules.d20.stat_bonuses import score_for

_FLAGS: dict[str, dict[str, Any]] = {
    "pc": {"side": "party"},
    "ally": {"side": "ally"},
    "hidden": {"hidden": True},
    "surprised": {"surprised": True},
}
_OWN_NUMBERS = {"init": "initiative", "wave": "wave"}
_STAT_NUMBERS = {
    "ac": "defence",
    "dodge": "defence",
    "hp": "hp",
    "level": "level",
    "xp": "xp",
    "dc": "spell_dc",
}
_TRAINING = {"prof": "proficient", "expert": "expert", "half": "half"}
_DEFENCES = ("resist", "immune", "vulnerable")
_UNLESS = {"nonmagical": "magical", "nonsilvered": "silvered", "nonadamantine": "adamantine"}


def as_name(words: list[str]) -> str:
    """A name typed in a hurry gets its capitals."""
    name = " ".join(words)
    return " ".join(word[:1].upper() + word[1:] for word in name.split()) if name.islower() else name


def add(words: Words, scene: Scene) -> Add:
    recruits = _take_recruits(words, scene)
    while words.accept(","):
        recruits += _take_recruits(words, scene)
    return Add(recruits)


def _take_recruits(words: Words, scene: Scene) -> tuple[Recruit, ...]:
    rules = scene.rules
    if words.accept("party"):
        return _take_party(words, rules)
    count = words.number("the count", 1, MAX_CREATURES) if words.peek().isdigit() else 1
    words.expect(lambda: _library_names(rules))
    fields = CreatureFields(words, scene)
    typed = [words.take("a name")]
    while words.peek() not in ("", ",") and (_is_name_word(words) or not fields.at_field()):
        typed.append(words.take())
    if words.peek() == ",":
        typed = _take_name_with_comma(typed, words, fields)
    while fields.take():
        pass
    creature = fields.creature(as_name(typed))
    fields.own.setdefault("side", usual_side(creature))
    return (Recruit(creature, count, **fields.own),)


def _take_name_with_comma(typed: list[str], words: Words, fields: "CreatureFields") -> list[str]:
    """A comma parts two creatures, unless the library has one of the whole name, such as "Hag, Wood"."""
    start = " ".join(typed).lower()
    names = [name for name in _library_names(fields.rules) if name.lower().startswith(f"{start},")]
    for name in sorted(names, key=len, reverse=True):
        rest = name.lower()[len(start) :].replace(",", " , ").split()
        if rest == [words.peek(ahead) for ahead in range(len(rest))] and (
            words.peek(len(rest)) in ("", ",") or fields.at_field(len(rest))
        ):
            words.at += len(rest)
            return [name]
    return typed


def _is_name_word(words: Words) -> bool:
    """The capital in "Dark Ally" makes it a name, where "ally" would be a field."""
    return words.peek() in ("ally", "group", "alias") and words.words[words.at].text.istitle()


def _library_names(rules: RuleSet) -> list[str]:
    from tracker.library.lookup import creature_names

    return creature_names(rules)


def _take_party(words: Words, rules: RuleSet) -> tuple[Recruit, ...]:
    from tracker.formats.parties import party_names
    from tracker.library.load import open_party

    names = party_names()
    words.expect(lambda: names)
    if words.quoted or words.peek() not in ("", ","):
        return open_party(words.maybe_pick(names) or words.take(), rules)
    if len(names) != 1:
        raise Refused(f"Say which party: {listed(names)}." if names else "No party has been saved yet.")
    return open_party(names[0], rules)


class CreatureFields:
    """The FIELDs after one name."""

    def __init__(self, words: Words, scene: Scene, *, named: bool = False) -> None:
        """Until it is `named`, a word may be more of the name."""
        rules = scene.rules
        self._named = named
        self._character = CharacterFields(words, rules, self.at_field)
        self.words, self.scene, self.rules = words, scene, rules
        self.own: dict[str, Any] = {}  # of the Recruit
        self.stats: dict[str, Any] = {}  # that replace the stat block's
        self.more: dict[str, tuple[Any, ...]] = {}  # that add to the stat block's
        self.in_lair = False
        self.attributes: dict[str, int] = {}
        self._numbers = _STAT_NUMBERS | {rules.defence.lower(): "defence"}
        self._attributes = {key: key for key in rules.attributes}
        self._attributes |= {name.lower(): key for key, name in rules.attributes.items()}
        self._kinds = {
            kind.replace("_", "-"): kind for kind, short in rules.shorthands.items() if short.field
        }
        self.totals: dict[str, dict[str, int]] = {"saves": {}, "skills": {}}

    def _total(self, word: str) -> str | None:
        """The save or skill that a word names, where a whole bonus can follow it."""
        names = [name for name in self._skills() if name not in self.rules.attributes]
        found = matches(word, names) if len(word) > 2 and not self._attribute(word) else []
        return found[0] if len(found) == 1 else None

    def _attribute(self, word: str) -> str | None:
        keys = {self._attributes[match] for match in matches(word, self._attributes)}
        return keys.pop() if len(keys) == 1 and (len(word) > 2 or word in self._attributes) else None

    def at_field(self, ahead: int = 0) -> bool:
        words = self.words
        words.expect(lambda: [*self._keywords(), *self._character.keywords()])
        return self._at_plain_field(ahead) or self._character.at_field(ahead, in_name=not self._named)

    def _at_plain_field(self, ahead: int) -> bool:
        words = self.words
        word, after = words.peek(ahead), words.peek(ahead + 1)
        if word in self._numbers or word in _OWN_NUMBERS:
            return not after.isalpha() or word in ("ac", "hp", "init")
        if word in _TRAINING:  # "Young Half Dragon" is a name
            return (
                word == "prof"
                or (after not in self._numbers and bool(matches(after, self._skills())))
                or self._has_stats()
            )
        if word in (*_FLAGS, *_DEFENCES, "origin", "alias", "group", "evasion") or (
            word == "threshold" and words.at_number(ahead + 1)
        ):
            return True
        if word == "weak":
            return bool(after and matches(after, defence_words(self.rules))) and words.at_number(ahead + 2)
        if (word in self._kinds or self._total(word)) and words.at_number(ahead + 1):
            return True
        if word == "lair" or (word == "from" and matches(after, self.scene.by_label)):
            return not words.words[words.at + ahead].text.istitle()
        return words.at_number(ahead + 1) and self._attribute(word) is not None

    def _keywords(self) -> list[str]:
        numbers = [spelling for spelling, field in self._numbers.items() if field != "defence"]
        named = (
            *_FLAGS,
            *_OWN_NUMBERS,
            *_TRAINING,
            *_DEFENCES,
            "origin",
            "alias",
            "group",
            "evasion",
            "threshold",
            "lair",
            "from",
        )
        return [self.rules.defence.lower(), *numbers, *self.rules.attributes, *named, *self._kinds]

    def _has_stats(self) -> bool:
        return bool(self.own or self.stats)

    def _skills(self) -> list[str]:
        return [*self.rules.saves, *self.rules.skills]

    def take(self) -> bool:
        words, rules = self.words, self.rules
        if not self.at_field():
            return False
        self._named, is_plain = True, self._at_plain_field(0)
        word = words.take_raw()
        if not is_plain:
            self._character.take(word)
        elif word in _FLAGS:
            self.own |= _FLAGS[word]
        elif word in _OWN_NUMBERS:
            self.own[_OWN_NUMBERS[word]] = words.number(f"a number for {word}")
        elif word in self._numbers:
            self.stats[self._numbers[word]] = words.number(f"a number for {word}", -(word == "level"))
        elif word in ("alias", "group"):
            self.own[word] = as_name([words.take(f"a name for the {word}")])
        elif word == "origin":
            self._take_origin()
        elif word == "lair":
            self.in_lair = True
        elif word == "from":
            self.own["summoner"] = take_who(words, self.scene, "whose summons it is").id
        elif word == "threshold":
            self._extend("elements", [DamageRule("threshold", amount=str(words.number("the threshold", 1)))])
        elif word == "evasion":
            self._extend("traits", [Trait("Evasion", elements=(evasion(rules),))])
        elif word in _TRAINING:
            self._extend(_TRAINING[word], self._take_list(self._skills(), "a save or skill", rules.any_skill))
        elif word in _DEFENCES:
            self._take_defences(word)
        elif word == "weak":
            self._take_flat_defence("vulnerable")
        elif word in self._kinds:
            amount = str(words.number(f"a number for {word}", 1))
            stopped = (
                self._take_list(list(rules.damage_types), "a damage type") if words.accept("except") else []
            )
            self._extend("elements", [Modifier(self._kinds[word], amount=amount, unless=tuple(stopped))])
        elif name := self._total(word):
            self.totals["saves" if name in rules.saves else "skills"][name] = words.number(word)
        else:
            is_modifier = words.peek()[0] in "+-" and rules.attribute_values == "score"
            value = words.number(word)
            self.attributes[self._attribute(word) or word] = score_for(value) if is_modifier else value
        return True

    def _take_origin(self) -> None:
        """One that the rule set lacks is made on the spot, and is then known for the rest of the fight."""
        words, rules = self.words, self.rules
        made = {
            who.creature.origin: who.creature.origin_skills
            for who in self.scene.state.creatures.values()
            if who.creature.origin_skills
        }
        if own_character_files():
            made |= dict.fromkeys(map(str.lower, self._character.options.names("origin")), ())
        is_new = words.peek(1) == "with" or not (rules.origins or made)
        origin = (None if is_new else words.maybe_pick([*rules.origins, *made])) or words.take(
            "an origin"
        ).lower()
        self.stats["origin"] = origin
        if words.accept("with"):
            self.stats["origin_skills"] = tuple(
                self._take_list(list(rules.skills), "a skill", rules.any_skill)
            )
        elif origin in made:
            self.stats["origin_skills"] = made[origin]
        elif rules.origins and origin not in rules.origins:
            raise Refused(
                f'"{origin}" is not an origin: use {listed(list(rules.origins))}. '
                f"To make it one: origin {origin} with SKILL,SKILL"
            )

    def _extend(self, field: str, items: Collection[Any]) -> None:
        self.more[field] = (*self.more.get(field, ()), *items)

    def _take_flat_defence(self, change: Any) -> None:
        words, known = self.words, defence_words(self.rules)
        word, amount = words.pick(known, "a damage type"), words.number("an amount", 1)
        but = self._take_list(known, "a damage type or a quality") if words.accept("except") else []
        self._extend("elements", [flat_defence(self.rules, change, word, amount, but)])

    def _take_defences(self, kind: Any) -> None:
        rules = self.rules
        if kind != "immune" and self.words.at_number(1):
            self._take_flat_defence(kind)
            return
        more = (*rules.conditions, *rules.qualities) if kind == "immune" else ()
        options = list(dict.fromkeys((*rules.damage_types, *more)))
        kinds = self._take_list(
            options, "a damage type or a condition" if kind == "immune" else "a damage type"
        )
        if rules.flat_defences and kind != "immune":
            raise Refused(f"Say how much, such as: {kind} {kinds[0]} 5")
        unless = []
        while word := self.words.accept(*_UNLESS):
            unless.append(_UNLESS[word])
        if unless:
            self._extend("elements", [Modifier(kind, only=tuple(kinds), unless=tuple(unless))])
        else:
            self._extend(kind, kinds)

    def _take_list(self, options: list[str], what: str, any_word: bool = False) -> list[str]:
        words, found = self.words, []
        while True:
            word = words.peek()
            if word in self._attributes and self._attributes[word] in options:
                found.append(self._attributes[words.take_raw()])
            else:
                found.append(
                    words.maybe_pick(options)
                    or (
                        take_own_skill(words, options, what)
                        if any_word or (words.quoted and self.rules.skills.keys() <= set(options))
                        else words.pick(options, what)
                    )
                )
            if words.peek() != "," or not self._list_goes_on(options, any_word):
                return found
            words.take_raw()

    def _list_goes_on(self, options: list[str], any_word: bool) -> bool:
        """After a comma comes either more of the list or the next creature."""
        words = self.words
        at = words.at
        words.at += 1
        try:
            length = words.name_among(options)[1] or (self._attributes.get(words.peek()) in options)
            if not length and (words.quoted or (any_word and words.peek()[:1].isalpha())):
                glued = words.words[words.at].start == words.words[at].start + 1
                begins = f"{words.peek()} "
                length = glued or not any(
                    f"{name} ".lower().startswith(begins) for name in _library_names(self.rules)
                )
            if not length or not (words.peek(length) in ("", ",", *_UNLESS) or self.at_field(length)):
                return False
            # A defence or hit points, given a second time, belong to another creature.
            rest = takewhile(",".__ne__, map(words.peek, range(length, len(words.words) - words.at)))
            return not any(self._numbers.get(word) in {"defence", "hp"} & self.stats.keys() for word in rest)
        finally:
            words.at = at

    def creature(self, name: str) -> Creature:
        from tracker.library.lookup import exact_creature, find_creature

        if "defence" in self.stats and ("hp" in self.stats or self._character.classes):
            base = exact_creature(self.rules, name) or Creature(name, 0, 0)
        elif self._character.classes:
            if not (known := exact_creature(self.rules, name)):
                raise Refused(f"A class does not say what {name} wears. Add: {self.rules.defence.lower()} N")
            base = known
        else:
            try:
                base = find_creature(self.rules, name)
            except Refused as error:
                needs = f"{self.rules.defence.lower()} N hp N"
                raise type(error)(f"{error} To make one up, give both: {needs}") from error
        return self.changed(base)

    def changed(self, base: Creature) -> Creature:
        from tracker.library.load import LIBRARY

        base = base.in_its_lair() if self.in_lair else base
        if build := self._character.applied(unbuilt(base).build):
            from tracker.characters.levelling import with_build

            base = with_build(self.rules, base, build, LIBRARY)
        check_typed_dc(self.rules, self.stats.get("spell_dc"))
        if "hp" in self.stats:
            base = replace(base, hit_dice="")  # so that a house rule does not roll over them
        lists = {
            field: tuple(dict.fromkeys((*getattr(base, field), *items))) for field, items in self.more.items()
        }
        base = replace(
            base, saves=base.saves | self.totals["saves"], skills=base.skills | self.totals["skills"]
        )
        own = replace(base, attributes=base.attributes | self.attributes, **self.stats, **lists)
        return LIBRARY.built(self.rules, own)
