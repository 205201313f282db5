"""Saving a moment of a fight for later: its party, or all of it as an encounter."""

from pathlib import Path

from tracker.errors import Refused
from tracker.model.entry import Header
from tracker.model.state import State
from tracker.storage.encounters import Encounter, encounter_path, recruits_of, save_encounter
from tracker.storage.parties import save_party


def keep_party(header: Header, state: State, name: str) -> Path:
    """A party of that name is replaced: that is how hit points carry over to the next fight."""
    return save_party(name, header.rules, recruits_of(state))


def keep_encounter(header: Header, state: State, title: str, *, replace: bool = False) -> Path:
    path = encounter_path(title)
    if path.exists() and not replace:
        raise Refused(f"{path} exists already. Choose another name.")
    save_encounter(path, Encounter(title, header.rules, header.notes, recruits_of(state)))
    return path
