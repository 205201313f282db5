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
from tracker.formats.builds import unbuilt, weapon_title
from tracker.formats.member_facts import facts_of
from tracker.formats.parties import party_content, party_fields, party_path
from tracker.formats.party_editing import PartyFile
from tracker.formats.rosters import read_rules
from tracker.importers.characters.check_line import borrowing_note
from tracker.importers.characters.draft import part_names
from tracker.library.conversion import adapted_creature
from tracker.library.keep_party import party_lock
from tracker.library.load import LIBRARY
from tracker.library.user_library import shelf, shelve
from tracker.model.creature import Creature
from tracker.model.element import Element, Resource
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, slot_resource
from tracker.rules.elements.pools import pools_of
from tracker.rules.validation import check_creature
from tracker.text import folded

_Brought = dict[str, list[str]]  # by member, the parts that its last sheet brought; all names are folded


def is_same_character(before: Creature, now: Creature) -> bool:
    """Of two with one name. Classes are gained but never lost, so one with none in common is someone else."""
    old, new = ({taken.name for taken in who.build.classes} if who.build else set() for who in (before, now))
    return not (old and new) or not old.isdisjoint(new)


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
        brought, own_rules = _last_brought(record), rules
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
        brought |= {folded(who.creature.name): _parts(who.creature) for who in arrivals}
        write_atomically(record, msgspec.json.encode(brought))
    return told + (borrowing_note(own_rules) if own_rules.name != rules.name else [])


def _last_brought(record: Path) -> _Brought:
    """Without it, whatever the new sheet lacks is taken for the GM's own, and is kept."""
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
            creature, kept = _with_the_gms_own(
                rules, arrival.creature, before.creature, brought.get(folded(name), [])
            )
            after = _with_state(rules, before, creature)
            members[at] = facts_of(rules, after)
            told.append(f"{name} is updated in the party {party}{_changes(before, after, kept)}.")
        else:
            told.append(f"The {name} of the party {party} has other classes, and is left alone.")
    return file.content_with(members), told


def _parts(creature: Creature) -> list[str]:
    own = unbuilt(creature)
    carried = (*map(weapon_title, own.build.weapons), *own.build.spells) if own.build else ()
    return [folded(name) for name in (*part_names(own), *carried)]


def _with_the_gms_own(
    rules: RuleSet, new: Creature, old: Creature, brought: list[str]
) -> tuple[Creature, list[str]]:
    """The new sheet, with the actions, traits, weapons and spells that no sheet brought. Also their names."""
    known = {*brought, *map(folded, part_names(new))}
    own, merged = unbuilt(old), unbuilt(new)
    added = [name for name in _parts(old) if name not in known]
    merged = structs.replace(
        merged,
        actions=(*merged.actions, *(action for action in own.actions if folded(action.name) in added)),
        traits=(*merged.traits, *(trait for trait in own.traits if folded(trait.name) in added)),
        elements=(*merged.elements, *(part for part in own.elements if _is_own(part, merged))),
        text=old.text,
        origin=old.origin,
        origin_skills=own.origin_skills,
    )
    if own.build and merged.build:
        weapons = (weapon for weapon in own.build.weapons if folded(weapon_title(weapon)) in added)
        spells = (spell for spell in own.build.spells if folded(spell) in added)
        build = structs.replace(
            merged.build, weapons=(*merged.build.weapons, *weapons), spells=(*merged.build.spells, *spells)
        )
        merged = structs.replace(merged, build=build)
    creature = LIBRARY.built(rules, merged)
    return creature, [name for name in part_names(creature) if folded(name) in added]


def _is_own(element: Element, new: Creature) -> bool:
    """A resource is a sheet's or a class's, and the new one replaces it."""
    return element not in new.elements and not isinstance(element, Resource)


def _with_state(rules: RuleSet, before: Recruit, creature: Creature) -> Recruit:
    """As much is missing of its hit points and resources as before. One who is down stays down."""
    gain, pools = creature.hp - before.creature.hp, pools_of(rules, creature)
    most = None if before.max_hp is None else max(before.max_hp + gain, min(before.max_hp, 1))
    spent = {}
    for name, count in before.spent.items():
        if name not in pools and name.startswith("slot "):  # a pact's slots rise in level
            name = slot_resource(len(creature.slots))
        if name in pools:
            spent[name] = min(count, pools[name].most)
    return structs.replace(
        before, creature=creature, hp=before.hp and max(before.hp + gain, 1), max_hp=most, spent=spent
    )


def _changes(before: Recruit, after: Recruit, kept: list[str]) -> str:
    old, new = before.creature, after.creature
    figures = (
        ("level", old.level, new.level),
        ("hit points", old.hp, new.hp),
        ("defence", old.defence, new.defence),
    )
    parts = [f"{what} {was} → {now}" for what, was, now in figures if was != now]
    parts += [f"still wounded, at {after.hp}"] if after.hp is not None and after.hp < new.hp else []
    parts += [f"your own {', '.join(kept)} kept"] if kept else []
    return f": {'; '.join(parts)}" if parts else ""
