"""Putting a haul into the user's library, encounters and parties."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tracker.config.backups import replace_file
from tracker.config.folders import user_data
from tracker.errors import Refused, TrackerError
from tracker.files.documents import read_bytes
from tracker.formats.encounters import encounter_content
from tracker.formats.parties import party_content
from tracker.formats.rosters import file_stem, files_by_stem
from tracker.importers.characters.store import join_party, shelve_characters
from tracker.importers.result import ImportResult
from tracker.library.books import keep_excerpts
from tracker.library.user_library import shelve
from tracker.model.state import Recruit


@dataclass
class Stored:
    """The names under which things can now be found. What was there already, unchanged, counts too."""

    creatures: list[str] = field(default_factory=list)
    characters: list[str] = field(default_factory=list)
    party_news: list[str] = field(default_factory=list)  # what became of the party that was named
    parties: list[str] = field(default_factory=list)
    encounters: list[str] = field(default_factory=list)
    spells: list[str] = field(default_factory=list)
    worded: list[str] = field(default_factory=list)  # bundled ones, which now show the source's words
    left_alone: list[str] = field(default_factory=list)  # the user has something else of that name
    failures: list[TrackerError] = field(default_factory=list)


def store_import(haul: ImportResult, *, replace: bool = False, party: str = "") -> Stored:
    """Nothing of the user's is written over unless `replace` says so, but for a character's earlier sheet.

    With `party`, the characters and the members of parties go into the saved party of that name.
    """
    stored = Stored()
    try:
        ours = {creature.name: creature for creature in haul.bundled}
        own = [creature for creature in haul.of_shelf("") if ours.get(creature.name) != creature]
        stored.left_alone = shelve(own, replace=replace)
        for shelf in {rules.shelf for rules in haul.games.values()}:
            theirs = haul.of_shelf(shelf)
            stored.left_alone += shelve([one for one in theirs if not one.character], shelf, replace=replace)
            characters = [one for one in theirs if one.character]
            stored.left_alone += shelve_characters(characters, shelf, replace=replace)
        kept = set(stored.left_alone)
        stored.creatures = [creature.name for creature in haul.creatures if creature.name not in kept]
        refused = {excerpt.key: excerpt.name for excerpt in keep_excerpts(haul.excerpts, replace=replace)}
        stored.left_alone += refused.values()
        for excerpt in haul.excerpts:
            if excerpt.key not in refused:
                (stored.spells if excerpt.spell else stored.worded).append(excerpt.name)
    except TrackerError as error:
        stored.failures.append(error)
    _store_characters(haul, stored, party, replace)
    parties = {
        imported.name: partial(party_content, imported.name, imported.rules, imported.recruits)
        for imported in haul.parties
        if not party
    }
    encounters = {encounter.title: partial(encounter_content, encounter) for encounter in haul.encounters}
    stored.parties = _store_files(user_data("parties"), dict(parties), stored, replace)
    stored.encounters = _store_files(user_data("encounters"), dict(encounters), stored, replace)
    return stored


def _store_characters(haul: ImportResult, stored: Stored, party: str, replace: bool) -> None:
    try:
        others = shelve_characters([character.creature for character in haul.characters], replace=replace)
        stored.left_alone += others
        arrivals = [
            character.recruit for character in haul.characters if character.creature.name not in others
        ]
        stored.characters = [recruit.creature.name for recruit in arrivals]
        arrivals += [recruit for found in haul.parties for recruit in found.recruits]
        rules = haul.rules
        for place, game in haul.games.items():
            creature = haul.creatures[place]
            if party and creature.character and creature.name not in stored.left_alone:
                if arrivals and rules and rules.shelf != game.shelf:
                    raise Refused(f"One party cannot have characters of both {rules.name} and {game.name}.")
                rules = rules if rules and rules.shelf == game.shelf else game
                arrivals.append(Recruit(creature, side="party"))
        if party and arrivals and rules:
            stored.party_news = join_party(party, rules, arrivals, replace=replace)
        elif party and not (others or haul.failures):
            raise Refused(f"There is no character here to put in the party {party}.")
    except TrackerError as error:
        stored.failures.append(error)


def _store_files(
    folder: Path, contents: dict[str, Callable[[Path], bytes]], stored: Stored, replace: bool
) -> list[str]:
    names = []
    existing = files_by_stem(folder) if contents else {}
    for title, content_for in contents.items():
        try:
            stem = file_stem(title)
            path = existing.get(stem) or folder / f"{stem}.toml"
            content = content_for(path)
            if stem not in existing or replace:
                replace_file(path, content)
                existing[stem] = path
            elif read_bytes(path) != content:
                stored.left_alone.append(title)
                continue
            names.append(path.stem)
        except TrackerError as error:
            stored.failures.append(error)
    return names
