"""What a command is read against, and the words that name creatures in it."""

import re
from functools import cached_property
from typing import Self

from msgspec import Struct

from tracker.errors import Refused
from tracker.grammar.prefixes import ambiguous, matches
from tracker.grammar.words import Words
from tracker.journal.timeline import Timeline
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.labels import stem_of
from tracker.text import folded, suggestion

GROUPS = {"party": ("party",), "foes": ("foe",), "all": ("party", "ally", "foe")}

_RANGE = re.compile(r"([a-z]+)([0-9]{1,6})-(?:\1)?([0-9]{1,6})")
_NUMBERED = re.compile(r"[a-z]+[0-9]+")


class Scene(Struct, frozen=True, dict=True):
    rules: RuleSet
    state: State
    latest: Entry | None = None  # the entry that an amendment would change
    attacker: int | None = None  # instead of whoever's turn it is
    timeline: Timeline | None = None  # for going back

    @classmethod
    def at_head(cls, timeline: Timeline, attacker: int | None = None) -> Self:
        return cls(timeline.rules, timeline.state, timeline.counted_back(1), attacker, timeline)

    @classmethod
    def at_entry(cls, timeline: Timeline, entry: Entry, *, before: bool = False) -> Self:
        state = timeline.state_at(timeline.depth_of(entry.id) + (not before))
        return cls(timeline.rules, state, None if before else entry)

    @property
    def actor(self) -> Combatant | None:
        """Who acts when a command does not say."""
        who = self.attacker or self.state.turn
        return self.state.creatures[who] if who else None

    @cached_property
    def by_label(self) -> dict[str, Combatant]:
        return {creature.label.lower(): creature for creature in self.state.creatures.values()}

    @cached_property
    def by_name(self) -> dict[str, list[Combatant]]:
        """Names, aliases, and the labels that have no number and so may be shortened."""
        found: dict[str, list[Combatant]] = {}
        for creature in self.state.in_order():
            names = (creature.name, creature.alias, "" if creature.label[-1].isdigit() else creature.label)
            for name in dict.fromkeys(folded(name) for name in names if name):
                found.setdefault(name, []).append(creature)
        return found

    def words_for_targets(self, many: bool) -> list[str]:
        labels = [creature.label for creature in self.state.in_order()]
        stems = [f"{stem_of(label)}*" for label in labels if label[-1] == "2"]
        return [*labels, *stems, *GROUPS] if many else labels


def _label_order(who: Combatant) -> tuple[str, int]:
    stem = stem_of(who.label)
    return stem.lower(), int(who.label[len(stem) :] or 0)


def take_who(words: Words, scene: Scene, what: str = "a creature", *, or_gone: bool = False) -> Combatant:
    words.expect(lambda: scene.words_for_targets(many=False))
    if found := scene.by_label.get(words.peek()):
        name, length = words.name_among(scene.by_name, offer=False)
        # "Ana Vale" is one name, not Ana and a stray word.
        if (length < 2 and not found.left) or name not in scene.by_name:
            words.take()
            if found.left and not or_gone:
                raise Refused(f"{found.label} has left the fight.")
            return found
    text, length = words.name_among(scene.by_name, offer=bool(words.peek()))
    if length and not (_NUMBERED.fullmatch(text) and text not in scene.by_name):
        words.at += length
        names = matches(text, scene.by_name)
    else:
        text = words.take(what)
        # A later word of a name will do when nothing else fits: "dragon" for Adult Red Dragon.
        names = [name for name in scene.by_name if len(text) > 2 and f" {folded(text)}" in name]
    candidates = {namesake.id: namesake for name in names for namesake in scene.by_name[name]}
    if len(candidates) > 1:
        raise ambiguous(text, [_both(candidate) for candidate in candidates.values()])
    if not candidates:
        known = [
            *scene.words_for_targets(many=False),
            *(creature.name for creature in scene.state.in_order()),
        ]
        raise Refused(f'Nobody here is called "{text}".{suggestion(text, known)}')
    return next(iter(candidates.values()))


def _both(who: Combatant) -> str:
    return who.name if who.name == who.label else f"{who.label} ({who.name})"


def take_targets(words: Words, scene: Scene, what: str = "a target") -> tuple[int, ...]:
    """In the order given, repeats and all."""
    found = _take_some(words, scene, what)
    while words.accept(","):
        found += _take_some(words, scene, what)
    return tuple(creature.id for creature in found)


def _take_some(words: Words, scene: Scene, what: str) -> list[Combatant]:
    words.expect(lambda: scene.words_for_targets(many=True))
    word = words.peek()
    if span := _RANGE.fullmatch(word):
        stem, (first, last) = span[1], sorted((int(span[2]), int(span[3])))
        for end in (first, last):
            if f"{stem}{end}" not in scene.by_label:
                raise Refused(f'Nobody here is called "{stem}{end}".')
        within = (scene.by_label.get(f"{stem}{number}") for number in range(first, last + 1))
        found = [creature for creature in within if creature and not creature.left]
    elif word in GROUPS or (len(word) > 1 and word.endswith("*")):
        everyone = scene.state.fighters()
        if word in GROUPS:
            found = [creature for creature in everyone if creature.side in GROUPS[word]]
        else:
            stem = folded(word[:-1])
            ever = any(stem_of(label) == stem for label in scene.by_label)
            found = [
                creature
                for creature in everyone
                if (
                    stem_of(creature.label).lower() == stem
                    if ever
                    else folded(creature.name).startswith(stem)
                )
            ]
        found = sorted((creature for creature in found if creature.status != "dead"), key=_label_order)
    else:
        return [take_who(words, scene, what)]
    words.take()
    if not found:
        raise Refused(f'"{word}" reaches nobody who is alive and in the fight.')
    return found


def credited(scene: Scene, targets: tuple[int, ...], *, hostile: bool) -> int | None:
    """Damage to the other side, and healing to its own, count for the acting creature."""
    actor = scene.actor
    if actor is None or actor.side == "lair" or actor.status != "up":
        return None
    opposed = {(scene.state.creatures[who].side == "foe") != (actor.side == "foe") for who in targets}
    return actor.id if hostile in opposed else None
