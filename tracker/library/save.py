"""Saving a fight, or what was built for one, as an encounter, and finding the party that is in it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace as changed

from tracker.errors import Refused, TrackerError
from tracker.files.documents import Document
from tracker.files.schema import key_of
from tracker.formats.encounters import (
    Encounter,
    encounter_path,
    recruits_of,
    save_encounter,
)
from tracker.formats.parties import find_party, party_names
from tracker.library.load import open_party
from tracker.model.entry import Header
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Recruit, State
from tracker.text import folded


class PartyLink(NamedTuple):
    """A saved party that an encounter names instead of copying, so that it arrives as it was last saved."""

    name: str
    path: Path
    members: tuple[Recruit, ...]

    def others(self, recruits: Iterable[Recruit]) -> list[Recruit] | None:
        """Those who are not of the party, or None if one of it has been changed or removed."""
        others = list(recruits)
        for member in self.members:
            if member not in others:
                return None
            others.remove(member)
        return others


def link_party(name: str, rules: RuleSet, beside: Path | None = None) -> PartyLink:
    path = find_party(name, beside).absolute()
    return PartyLink(name, path, open_party(path, rules))


def linked_party(encounter_file: Path, rules: RuleSet) -> PartyLink | None:
    top = {key_of(key): value for key, value in Document(encounter_file).data.items()}
    return link_party(str(top["party"]).strip(), rules, encounter_file.parent) if top.get("party") else None


def write_encounter(path: Path, encounter: Encounter, link: PartyLink | None = None) -> None:
    """The party is named if it is still as it was saved, and is otherwise copied like any creature."""
    others = link.others(encounter.recruits) if link else None
    if link is None or others is None:
        save_encounter(path, encounter)
        return
    name = str(link.path)
    with suppress(Refused):
        name = link.name if find_party(link.name, path.parent).absolute() == link.path else name
    save_encounter(path, changed(encounter, recruits=tuple(others)), name)


def unfought(state: State) -> State:
    """With the foes as they were met, and no initiatives, to be fought again."""

    def afresh(who: Combatant) -> Combatant:
        if who.side != "foe":
            return changed(who, initiative=None)
        hp = who.true_form.hp
        return changed(
            who,
            initiative=None,
            hp=hp,
            max_hp=hp,
            temp_hp=0,
            status="up",
            effects=(),
            spent={},
            creature=who.true_form,
            own_creature=None,
            base_max_hp=None,
            concentrating=None,
            concentration_ends=None,
        )

    return changed(state, creatures={key: afresh(combatant) for key, combatant in state.creatures.items()})


def saved_members(name: str, rules: RuleSet) -> tuple[Recruit, ...]:
    """Nobody, if there is no such party or it cannot be read under these rules."""
    with suppress(TrackerError):
        return open_party(name, rules)
    return ()


def absent(members: Iterable[Recruit], recruits: Iterable[Recruit]) -> list[Recruit]:
    """The members of a saved party who would be lost if the friends among `recruits` took its place."""
    here = {folded(recruit.creature.name) for recruit in recruits if recruit.side != "foe"}
    return [member for member in members if folded(member.creature.name) not in here]


def party_among(recruits: Iterable[Recruit], rules: RuleSet) -> str:
    """The name of the saved party that has most of these, if any has one."""
    recruits, shared = list(recruits), {"": 0}
    for name in party_names():
        members = saved_members(name, rules)
        shared[name] = len(members) - len(absent(members, recruits))
    return max(shared, key=shared.__getitem__)


def keep_encounter(header: Header, state: State, title: str) -> Path:
    path = encounter_path(title)
    if path.exists():
        raise Refused(f"{path} exists already. Choose another name.")
    save_encounter(path, Encounter(title, header.rules, header.notes, recruits_of(header.rules, state)))
    return path
