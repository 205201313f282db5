"""Keeping imported characters: in the library, and in a saved party, where a member is updated in place."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import structs

from tracker.config.backups import path_key, replace_file
from tracker.config.folders import user_data
from tracker.errors import Refused
from tracker.files.atomic import write_atomically
from tracker.files.documents import Document
from tracker.formats.member_facts import facts_of
from tracker.formats.parties import party_content, party_fields, party_path
from tracker.formats.party_editing import PartyFile
from tracker.formats.rosters import read_rules
from tracker.importers.characters.check_line import borrowing_note
from tracker.importers.characters.updating import brought_by, in_brief, is_same_character, updated, with_state
from tracker.library.conversion import adapted_creature
from tracker.library.keep_party import party_lock
from tracker.library.load import LIBRARY
from tracker.library.user_library import shelf, shelve
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.rules.validation import check_creature
from tracker.text import folded

_Brought = dict[str, list[str]]  # by member, what its last sheet brought; all names are folded


def last_brought(present: Creature, game: str) -> list[str]:
    """What its sheet in the library brought, unless that is of another level than the one at the table."""
    card = shelf(game).get(folded(present.name))
    if card is None or not (sheet := card.creature()).character or sheet.level != present.level:
        return []
    return brought_by(sheet)


def shelve_characters(creatures: Sequence[Creature], game: str = "", *, replace: bool) -> list[str]:
    """An earlier import of the same character is replaced. Return the names that another creature has."""
    arrivals, left_alone = [], []
    for creature in creatures:
        card = None if replace else shelf(game).get(folded(creature.name))
        if card is None or ((before := card.creature()).character and is_same_character(before, creature)):
            arrivals.append(creature)
        else:
            left_alone.append(creature.name)
    shelve(arrivals, game, replace=True)
    return left_alone


def under(rules: RuleSet, recruit: Recruit) -> Recruit:
    creature = adapted_creature(rules, recruit.creature)
    check_creature(rules, creature)
    return structs.replace(recruit, creature=creature)


def join_party(name: str, rules: RuleSet, recruits: Sequence[Recruit], *, replace: bool = False) -> list[str]:
    """Add them to the saved party, or begin it under `rules`. Return what happened, in sentences."""
    path = party_path(name)
    record = user_data("saves") / f"{path_key(path)}-sheets.json"
    with party_lock(path):
        brought, own_rules = _read_record(record), rules
        if document := Document(path) if path.exists() else None:
            with document.at():
                own_rules = read_rules(party_fields(document), path.parent)
        if own_rules.shelf != rules.shelf:
            raise Refused(f"The party {path.stem} plays {own_rules.name}, and these are for {rules.name}.")
        arrivals = [under(own_rules, recruit) for recruit in recruits]
        if document:
            content, told = _updated_party(document, own_rules, arrivals, brought, replace=replace)
        else:
            content = party_content(name, rules, arrivals, path)
            told = [f"Began the party {path.stem} with {', '.join(who.creature.name for who in arrivals)}."]
        replace_file(path, content)
        brought |= {folded(who.creature.name): brought_by(who.creature) for who in arrivals}
        write_atomically(record, msgspec.json.encode(brought))
    return told + (borrowing_note(own_rules) if own_rules.name != rules.name else [])


def _read_record(record: Path) -> _Brought:
    try:
        return msgspec.json.decode(record.read_bytes(), type=_Brought)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return {}


def _updated_party(
    document: Document,
    rules: RuleSet,
    arrivals: Sequence[Recruit],
    brought: _Brought,
    *,
    replace: bool,
) -> tuple[bytes, list[str]]:
    file = PartyFile(document, rules, LIBRARY)
    members, told, party = list(file.members), [], document.path.stem
    present = [recruit for recruit in file.recruits for _ in range(recruit.count)]
    places = {folded(recruit.creature.name): at for at, recruit in reversed(list(enumerate(present)))}
    for arrival in arrivals:
        name = arrival.creature.name
        if (at := places.get(folded(name))) is None:
            members.append(facts_of(rules, arrival))
            told.append(f"{name} joins the party {party}.")
        elif replace or is_same_character(present[at].creature, arrival.creature):
            before = present[at]
            creature, news = updated(rules, before.creature, arrival.creature, brought.get(folded(name), []))
            after = with_state(rules, before, creature)
            members[at] = facts_of(rules, after)
            news += [f"still wounded, at {after.hp}"] * (after.hp is not None and after.hp < creature.hp)
            told.append(f"{name} is updated in the party {party}{in_brief(news)}")
        else:
            told.append(f"The {name} of the party {party} has other classes, and is left alone.")
    return file.content_with(members), told
