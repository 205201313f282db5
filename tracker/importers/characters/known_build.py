"""The classes, species and feats of a sheet that the tracker has. One name is never taken for another."""

import re
from collections.abc import Iterator

from tracker.characters.building import feature_names
from tracker.characters.catalogue import Options, name_words
from tracker.errors import Refused
from tracker.importers.characters.reading import longest_within, without_brackets
from tracker.importers.characters.sheet import CharacterSheet
from tracker.library.load import LIBRARY
from tracker.model.creature import Build, ClassLevel, Creature
from tracker.model.ruleset import RuleSet
from tracker.text import folded

# Words in the name of a choice of lineage.
OF_A_LINEAGE = frozenset(("lineage", "legacy", "ancestry", "dragon", "breath"))


def spellings(name: str) -> Iterator[str]:
    """With the plainer name in "Rage (2/day)", "Fighting Style: Archery" or "Metamagic - Subtle Spell"."""
    yield name
    yield (bare := without_brackets(name))
    yield re.split(r": | [-–] ", bare)[-1]
    if chosen := re.fullmatch(r"(?i)fighting style \((.+)\)|(.+) fighting style", name):
        yield chosen[1] or chosen[2]


def known_build(rules: RuleSet, options: Options, sheet: CharacterSheet, doubts: list[str]) -> Build:
    """What it lacks is added to `doubts`."""
    classes = [known for taken in sheet.classes if (known := _class(options, sheet, taken, doubts))]
    names = [taken.name for taken in classes]
    feats = (
        options.feat_named(spelling, names)
        for feature in sheet.features
        for spelling in spellings(feature.name)
        if not (feature.item or feature.part_of)
    )
    namesakes = _of_other_subclasses(rules, options, sheet, classes)
    return Build(
        classes=tuple(classes),
        species=_species(rules, options, sheet, doubts) if sheet.species else "",
        feats=tuple(dict.fromkeys(feat for feat in feats if feat and folded(feat) not in namesakes)),
        without=tuple(feature.name for feature in sheet.features if feature.switched_on),
        edition=sheet.edition,
    )


def _of_other_subclasses(
    rules: RuleSet, options: Options, sheet: CharacterSheet, classes: list[ClassLevel]
) -> set[str]:
    """A subclass that we lack may have a feature named like one of ours, and it need not do the same."""

    def names(taken: ClassLevel) -> set[str]:
        return feature_names(rules, Build((taken,), edition=sheet.edition))

    named = {options.class_named(without_brackets(taken.name)) for taken in sheet.classes if taken.subclass}
    return {
        name
        for taken in classes
        if taken.name in named and not taken.subclass
        for entry in options.subclasses(taken.name)
        for name in names(ClassLevel(taken.name, taken.level, entry.name)) - names(taken)
    }


def _class(
    options: Options, sheet: CharacterSheet, taken: ClassLevel, doubts: list[str]
) -> ClassLevel | None:
    if not (name := options.class_named(without_brackets(taken.name))):
        doubts.append(f"The tracker lacks the class {taken.name}: its features are text.")
        doubts += [f"The sheet does not give the {taken.name}'s level."] * (not taken.level)
        return None
    if not taken.level:
        raise Refused(f"The sheet does not give the {name}'s level.")
    if taken.subclass:
        subclass = options.subclass_named(name, without_brackets(taken.subclass))
        if not subclass:
            doubts.append(f"The tracker lacks the subclass {taken.subclass}: its features are text.")
        return ClassLevel(name, taken.level, subclass or "")
    listed = {name_words(spelling) for feature in sheet.features for spelling in spellings(feature.name)}
    named = [
        entry.name
        for entry in options.subclasses(name)
        if not listed.isdisjoint(map(name_words, (entry.name, *entry.also)))
    ]
    if not named and taken.level >= 3 and options.subclasses(name):
        doubts.append(f"The sheet names no subclass of the {name} that the tracker has.")
    return ClassLevel(name, taken.level, "".join(named[:1]))


def _species(rules: RuleSet, options: Options, sheet: CharacterSheet, doubts: list[str]) -> str:
    written = sheet.species
    plain = re.sub(r"(?i)\bvariant\b|\bstandard\b", "", written)
    species = options.species_named(plain) or options.species_named(without_brackets(plain))
    if not species:
        species = longest_within(plain, options.names("species"))
        species = species if ("half" in name_words(plain)) == ("half" in name_words(species)) else ""
        rest = f"those of the {species} run, and its other" if species else "its"
        doubts.append(f"The tracker lacks the species {written}: {rest} traits are text.")
        return species
    lineages = [
        entry.name
        for entry in options.entries("species")
        if entry.table.get("extends") == species and not entry.is_lent
    ]
    listed = {folded(spelling) for feature in sheet.features for spelling in spellings(feature.name)}
    choices = [words for name in listed if not OF_A_LINEAGE.isdisjoint(words := name_words(name))]
    shared = feature_names(rules, Build(species=species, edition=sheet.edition))
    own = {
        name: feature_names(rules, Build(species=name, edition=sheet.edition)) - shared for name in lineages
    }
    named = [
        name for name in lineages if any(name_words(name) - name_words(species) <= words for words in choices)
    ]
    named = named or [name for name in lineages if own[name] & listed]
    is_chosen = any(name_words(name) & OF_A_LINEAGE for name in shared)
    if len(named) == 1:
        return named[0]
    if is_chosen and (name := _by_resistance(rules, sheet, lineages)):
        doubts.append(f"The sheet names no kind of {species}. By its resistance it is taken for the {name}.")
        return name
    if any(own.values()) and is_chosen:
        doubts.append(
            f"The sheet does not say which kind of {species} it is, so what that brings does not run."
        )
    return species


def _by_resistance(rules: RuleSet, sheet: CharacterSheet, lineages: list[str]) -> str:
    """Sheets list a species' resistance before those of items."""
    resisted = {
        name: LIBRARY.built(
            rules, Creature(name, 0, 1, build=Build(species=name, edition=sheet.edition))
        ).resist
        for name in lineages
    }
    return next((name for kind in sheet.resist for name in lineages if folded(kind) in resisted[name]), "")
