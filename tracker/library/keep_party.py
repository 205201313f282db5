"""Saving a party: what a fight changed goes into its file as that now is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tracker.config.backups import path_key, replace_file
from tracker.config.folders import user_data
from tracker.errors import Refused
from tracker.files.atomic import write_atomically
from tracker.files.documents import Document
from tracker.files.locks import locked
from tracker.formats.encounters import recruit_of
from tracker.formats.member_facts import Membership, digests_of, facts_of, memberships, unpacked
from tracker.formats.parties import between_fights, party_content, party_path
from tracker.formats.party_editing import PartyFile
from tracker.formats.rosters import SUFFIXES
from tracker.journal.timeline import Timeline
from tracker.library.load import LIBRARY
from tracker.library.party_merge import Merge, Participant, PartyConflict, Way
from tracker.model.events import CreatureJoined
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, State
from tracker.rules.turns.victory import running_xp
from tracker.session import Session

_Entrant = tuple[str, Recruit, Recruit, bool]  # a lasting key, as it is, as it arrived, whether it is here
_Saved = dict[str, Membership]  # what one fight last saved to one party, by those keys


def keep_party(
    session: Session, name: str, answers: Mapping[str, Way] | None = None, preferred: Sequence[Way] = ()
) -> Path:
    """Bring the party of that name up to date, or begin it. Raises `PartyConflict` with nothing changed.

    Without a name it is the party that its members came from.
    A conflict is settled by its key in `answers`, or else by the first of `preferred` that it offers.
    """
    path = party_file(session.state, name)
    entrants, record = list(_entrants(session.timeline)), _record_of(session, path)
    return _keep(session.rules, entrants, path, name, answers or {}, preferred, record)


def home_of_the_party(state: State) -> Path | None:
    """The file that most of its members came from."""
    memberships = (unpacked(who.member) for who in state.creatures.values() if who.member)
    files = Counter(membership.file for membership in memberships if membership and membership.file)
    return Path(max(files, key=files.__getitem__)) if files else None


def party_file(state: State, name: str) -> Path:
    """A name is that of the party's own file if it fits, and otherwise one in the parties folder."""
    home = home_of_the_party(state)
    if Path(name).suffix.lower() in SUFFIXES and len(Path(name).parts) > 1:
        return Path(name).expanduser().absolute()
    if home and (not name or party_path(name).stem == party_path(home.stem).stem or name == home.name):
        return home
    if not name:
        raise Refused("This party did not come from a file. Add a name for it.")
    return party_path(name)


def carried_party(session: Session) -> list[Recruit]:
    """The party and its allies as they go into their next fight. Their file is the one last saved to."""
    records = user_data("saves").glob(f"*-{_fight_key(session)}.json")
    saved = _last_saved(max(records, key=lambda record: record.stat().st_mtime_ns, default=None))
    return [
        replace(
            between_fights(session.rules, now), member=saved[key].packed() if key in saved else now.member
        )
        for key, now, _, here in _entrants(session.timeline)
        if here and now.side != "foe" and now.status != "dead" and now.wave is None
    ]


def _record_of(session: Session, path: Path) -> Path:
    return user_data("saves") / f"{path_key(path)}-{_fight_key(session)}.json"


def _fight_key(session: Session) -> str:
    return f"{path_key(session.journal.path)}-{session.timeline.header.began}"


def keep_recruits(
    rules: RuleSet, recruits: Iterable[Recruit], name: str, answers: Mapping[str, Way] | None = None
) -> Path:
    """As `keep_party`, for an encounter that is being built."""
    return _keep(
        rules, list(_waiting(recruits)), party_path(name), name, answers or {}, preferred=(), record=None
    )


def party_lock(path: Path) -> AbstractContextManager[None]:
    return locked(path, user_data("saves") / f"{path_key(path)}.lock")


def _keep(
    rules: RuleSet,
    entrants: Sequence[_Entrant],
    path: Path,
    name: str,
    answers: Mapping[str, Way],
    preferred: Sequence[Way],
    record: Path | None,
) -> Path:
    friends = [now for _, now, _, here in entrants if here and now.side != "foe"]
    if not friends:
        raise Refused("There is nobody in the party to save.")
    party = path_key(path)
    with party_lock(path):
        file = PartyFile(Document(path), rules, LIBRARY) if path.exists() else None
        participants = _participants(rules, entrants, party, _last_saved(record))
        merge = Merge(file.members if file else (), participants, answers, preferred)
        if merge.conflicts:
            raise PartyConflict(path, merge.conflicts)
        if file is None:
            replace_file(
                path,
                party_content(
                    path.stem if Path(name).suffix in SUFFIXES else name or path.stem, rules, friends, path
                ),
            )
        elif merge.members != file.members:
            replace_file(path, file.content_with(merge.members))
        if record:
            write_atomically(record, msgspec.json.encode(_now_saved(path, merge, participants)))
    return path


def _entrants(timeline: Timeline) -> Iterator[_Entrant]:
    # An id is used again after an undo, so a key also has the entry in which the creature joined.
    joined = {
        event.combatant.id: entry
        for entry in timeline.line
        for event in entry.events
        if isinstance(event, CreatureJoined)
    }
    state = timeline.state
    earned = running_xp(timeline.rules, state)
    for who in state.creatures.values():
        entry = joined.get(who.id)
        if (who.side in ("party", "ally") and not who.summoned) or who.member:
            then = timeline.state_after(entry.id if entry else 0)
            now = replace(
                recruit_of(timeline.rules, state, who),
                member=who.member,
                earned_xp=earned.get(who.id, who.earned_xp),
            )
            yield (
                f"{(entry.origin or entry.id) if entry else 0}.{who.id}",
                now,
                recruit_of(timeline.rules, then, then.creatures[who.id]),
                not who.left or who.beaten == "fled",
            )
    yield from _waiting(state.reserves)


def _waiting(recruits: Iterable[Recruit]) -> Iterator[_Entrant]:
    for at, recruit in enumerate(recruits):
        if recruit.side != "foe":
            one = replace(recruit, count=1)
            yield from ((f"waiting {at}.{copy}", one, one, True) for copy in range(recruit.count))


def _participants(
    rules: RuleSet, entrants: Sequence[_Entrant], party: str, saved: _Saved
) -> list[Participant]:
    participants, copies = [], Counter[str]()
    for key, now, arrived, here in entrants:
        membership = unpacked(now.member)
        if membership and membership.party == party:
            # Those who came from one table with a `count` follow each other in the file.
            place = (membership.place + copies[now.member]) % membership.namesakes
            membership = replace(membership, place=place)
            copies[now.member] += 1
        else:
            membership = None
        may_join = here and now.side != "foe"
        if now.side == "foe":  # a member who has been turned is still a member
            now = replace(now, side="party" if arrived.side == "foe" else arrived.side)
        participants.append(
            Participant(
                key,
                now=facts_of(rules, between_fights(rules, now)),
                arrived=facts_of(rules, arrived),
                membership=saved.get(key, membership),
                saved_before=key in saved,
                may_join=may_join,
            )
        )
    return participants


def _last_saved(record: Path | None) -> _Saved:
    """Without it, this fight's earlier save looks like another's, and the GM is asked."""
    try:
        return msgspec.json.decode(record.read_bytes(), type=_Saved) if record else {}
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return {}


def _now_saved(path: Path, merge: Merge, participants: Sequence[Participant]) -> _Saved:
    """The next save starts from the fight as it is now, so that it too writes only what has changed."""
    filed = memberships(path_key(path), merge.members)
    return {
        who.key: replace(filed[merge.places[who.key]], digests=digests_of(who.now), file=str(path.resolve()))
        for who in participants
        if who.key in merge.places and not who.key.startswith("waiting")
    }
