"""What a build's names stand for, and the features that they have brought by its levels."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tracker.characters.catalogue import HEADING, Entry, Options
from tracker.characters.features import (
    FEATURE_ALIASES,
    FEATURE_FIELDS,
    MAX_LEVEL,
    Feature,
    Written,
    features_in,
    read_feature,
)
from tracker.characters.scales import Scales, read_scales
from tracker.errors import Misfit, Refused
from tracker.files.fields import Fields, within
from tracker.files.schema import key_of
from tracker.formats.action_steps import read_attribute, read_save
from tracker.model.creature import Build, ClassLevel, Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import attribute_modifier, casting_of
from tracker.text import folded

_SHARED = (*HEADING, "scale", "feature", "other_features")
_FIELDS = {
    "class": (*_SHARED, "hit_die", "hp_attribute", "saves", "casting", "levels"),
    "subclass": (*_SHARED, "casting"),
    "species": (*_SHARED, "extends", "casting"),
    "origin": (*_SHARED, "skills"),
    "feat": (*_SHARED, *FEATURE_FIELDS),
    "hit_dice": (*_SHARED, *FEATURE_FIELDS),
}
_ALIASES = {"features": "feature", "scales": "scale"}


def fields_of(entry: Entry) -> Fields:
    known = _FIELDS[entry.kind]
    aliases = {alias: key for alias, key in (_ALIASES | FEATURE_ALIASES).items() if key in known}
    with entry.at():
        return Fields(entry.table, known, aliases)


def highest_level(entry: Entry) -> int:
    with entry.at():
        return fields_of(entry).number("levels", 1, MAX_LEVEL) or 20


class Track(NamedTuple):
    """Entries that share a level and scales: a class with its subclass and its choices, or a species."""

    level: int
    entries: list[Entry]

    @property
    def name(self) -> str:
        return self.entries[0].name.lower() if self.entries else ""

    def casting(self, rules: RuleSet) -> str:
        for entry in self.entries:
            with entry.at():
                if attribute := fields_of(entry).read("casting", lambda word: read_attribute(rules, word)):
                    return attribute
        return ""

    def reached(self) -> list[tuple[Entry, Written]]:
        """A later feature takes the place of one of its name, and of those that it `replaces`."""
        found: dict[str, tuple[Entry, Written]] = {}
        for entry in self.entries:
            for feature in sorted(features_in(entry, fields_of(entry)), key=lambda feature: feature.level):
                if feature.level <= self.level:
                    for name in feature.replaces:
                        found.pop(folded(name), None)
                    found[folded(feature.name)] = entry, feature
        return [
            (entry, feature)
            for entry, feature in found.values()
            if all(folded(name) in found for name in feature.requires)
        ]

    def features(self, rules: RuleSet, creature: Creature, known: Scales) -> list[Feature]:
        if (casting := self.casting(rules)) and casting != creature.casting:
            creature = replace(creature, casting=casting, spell_dc=None, spell_attack=None)
        modifiers = {key_of(key): str(attribute_modifier(rules, creature, key)) for key in rules.attributes}
        scales: Scales = {
            **modifiers,
            **known,
            "class": self.name,
            "level": str(self.level),
            "dc": str(casting_of(rules, creature).dc),
        }
        for entry in self.entries:
            with entry.at("scale"):
                written = fields_of(entry).raw("scale") or {}
                scales = read_scales(rules, creature, written, self.level, {**scales, **entry.variant})
        return [
            read_feature(rules, creature, feature, {**scales, **entry.variant}, self.level, casting)
            for entry, feature in self.reached()
        ]


class HitDice(NamedTuple):
    sides: int
    modifier: int
    count: int  # type: ignore[assignment]


class Progression:
    """`build` is the one that was given, with every name as its file spells it."""

    def __init__(self, rules: RuleSet, options: Options, build: Build, level: int = 1) -> None:
        self._rules, self._options = rules, options
        self.classes: list[Track] = []
        for index, taken in enumerate(build.classes):
            with within("class", index):
                self.classes.append(self._class(taken))
        self.level = max(level, sum(track.level for track in self.classes))
        self.others: list[Track] = []
        with within("species"):
            species = self._species(build.species)
        classes = tuple(
            ClassLevel(track.entries[0].name, track.level, "".join(entry.name for entry in track.entries[1:]))
            for track in self.classes
        )
        feats: list[str] = []
        for index, name in enumerate(build.feats):
            with within("feats", index):
                if (feat := options.find("feat", name)).name not in feats:
                    feats.append(feat.name)
                    self._take_feat(feat)
        self.build = replace(build, classes=classes, species=species, feats=tuple(feats))

    def _class(self, taken: ClassLevel) -> Track:
        entry = self._options.find("class", taken.name)
        most = highest_level(entry)
        if not 1 <= taken.level <= most:
            raise Refused(f"A {entry.name}'s level is from 1 to {most}.")
        if any(track.entries[0].name == entry.name for track in self.classes):
            raise Refused(f"{entry.name} is named twice. Give it one level.")
        subclass = [self._options.find_subclass(entry.name, taken.subclass)] if taken.subclass else []
        return Track(taken.level, [entry, *subclass])

    def _species(self, name: str) -> str:
        if not name:
            return ""
        lineage = [self._options.find("species", name)]
        while parent := fields_of(lineage[0]).raw("extends"):
            with lineage[0].at("extends"):
                entry = self._options.find("species", str(parent))
                if any(entry.name == known.name for known in lineage):
                    raise Refused(f"{entry.name} extends itself.")
            lineage.insert(0, entry)
        self.others.append(Track(self.level, lineage))
        return lineage[-1].name

    def _take_feat(self, feat: Entry) -> None:
        owners = [track for track in self.classes if track.name in feat.classes]
        if owners:
            owners[0].entries.append(feat)
        elif feat.classes:
            raise Refused(f"{feat.name} is for a {' or a '.join(feat.classes)}.")
        else:
            self.others.append(Track(self.level, [feat]))

    def casting(self) -> str:
        """The attribute of the casting class in which it has most levels."""
        by_level = sorted(self.classes, key=lambda track: -track.level)
        return next(filter(None, (track.casting(self._rules) for track in by_level)), "")

    def saves(self) -> tuple[str, ...]:
        if not self.classes:
            return ()
        entry = self.classes[0].entries[0]
        with entry.at():
            return fields_of(entry).each("saves", lambda word: read_save(self._rules, word))

    def hit_dice(self, creature: Creature) -> Iterator[HitDice]:
        """For each class, in order."""
        rules = self._rules
        for track in self.classes:
            fields = fields_of(track.entries[0])
            with track.entries[0].at():
                if not (sides := fields.number("hit_die", 1, 100)):
                    raise Misfit('"hit_die" is missing. Give its sides, such as hit_die = 8.')
                attribute = fields.read("hp_attribute", lambda word: read_attribute(rules, word))
            attribute = attribute or rules.borrowed_attributes.get("con", "con")
            yield HitDice(sides, attribute_modifier(rules, creature, attribute), track.level)

    def fixed_hp(self, creature: Creature) -> int:
        """The whole die at the first level, and after that half of it and one."""
        dice = list(self.hit_dice(creature))
        total = sum(die.count * max(die.sides // 2 + 1 + die.modifier, 1) for die in dice)
        for first in dice[:1]:
            total += max(first.sides + first.modifier, 1) - max(first.sides // 2 + 1 + first.modifier, 1)
        return total

    def hit_dice_features(self, creature: Creature) -> Iterator[Feature]:
        """The largest dice go by the plain name, and any others by their size too."""
        pools = Counter[tuple[int, int]]()
        for die in self.hit_dice(creature):
            pools[die.sides, die.modifier] += die.count
        for place, ((sides, modifier), count) in enumerate(sorted(pools.items(), reverse=True)):
            scales = {
                "die": f"d{sides}",
                "least": f"min{min(1 - modifier, sides)}" if modifier < 0 else "",  # so that each heals 1
                "modifier": str(modifier),
                "which": f" d{sides}" if place else "",
            }
            yield from Track(count, self._options.entries("hit_dice")[:1]).features(
                self._rules, creature, scales
            )

    def feature_names(self) -> set[str]:
        names = set()
        for track in (*self.classes, *self.others):
            for entry in track.entries:
                with entry.at():
                    names |= {entry.name, *entry.also, *fields_of(entry).words("other_features")}
                reached = [
                    feature
                    for feature in features_in(entry, fields_of(entry))
                    if feature.level <= track.level
                ]
                names |= {feature.name for feature in reached}
        return set(map(folded, names))
