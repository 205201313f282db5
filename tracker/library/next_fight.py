"""Going on to the evening's next fight, with the party as it now is."""

from pathlib import Path

from msgspec.structs import replace

from tracker.config.folders import bundled, user_data
from tracker.errors import Refused
from tracker.formats.encounters import Encounter, find_encounter
from tracker.formats.rosters import files_in
from tracker.grammar.prefixes import ambiguous
from tracker.journal.evening import link
from tracker.journal.listing import new_journal_path, slug_of
from tracker.library.keep_party import carried_party
from tracker.library.load import open_encounter
from tracker.model.commands import GoOn
from tracker.model.requests import Request
from tracker.model.state import State
from tracker.rules.joining import check_recruits
from tracker.session import Session

NEW = "new"  # a fight with nobody in it but the party


def encounters_to_choose(session: Session) -> dict[str, Path]:
    """By name: those beside this fight's own file, the user's, and the samples."""
    source = Path(session.timeline.header.encounter)
    folders = [*[source.parent] * source.is_absolute(), user_data("encounters"), bundled("sample_encounters")]
    found: dict[str, Path] = {}
    for folder in folders:
        for name, path in files_in(folder).items():
            found.setdefault(name, path)
    return found


def next_encounter(session: Session, typed: str) -> Encounter:
    """A name, the start of any of its words, or a path. Its own party makes way for this one."""
    encounter = (
        Encounter("New fight", session.rules)
        if typed.lower() == NEW
        else open_encounter(_find(session, typed))
    )
    party = carried_party(session)
    if not party:
        raise Refused("There is nobody in the party to go on.")
    try:
        check_recruits(encounter.rules, State(), party)
    except Refused as error:
        raise Refused(
            f"{encounter.title} is for {encounter.rules.name}, which this party does not fit. {error}"
        ) from error
    return encounter


def _find(session: Session, typed: str) -> Path:
    known, wanted = encounters_to_choose(session), slug_of(typed)
    exact = [name for name in known if slug_of(name) == wanted]
    names = exact or [name for name in known if f"-{wanted}" in f"-{slug_of(name)}"]
    if Path(typed).suffix or not names:
        return find_encounter(typed)
    if len(names) > 1:
        raise ambiguous(typed, names)
    return known[names[0]]


def go_on(session: Session, encounter: Encounter) -> Session:
    """Begin the next fight, and end this one with a pointer to it."""
    party = carried_party(session)
    names = {recruit.creature.name for recruit in party}
    others = (
        recruit
        for recruit in encounter.recruits
        if recruit.side == "foe"
        or not (recruit.side == "party" or recruit.member or recruit.creature.name in names)
    )
    path, seed = new_journal_path(encounter.title), session.timeline.header.seed
    following = Session.from_encounter(
        replace(encounter, recruits=(*party, *others)),
        path,
        None if seed is None else seed + 1,
        follows=link(path, session.journal.path),
    )
    following.store()
    session.submit(Request(GoOn(link(session.journal.path, following.journal.path), encounter.title)))
    return following
