"""Saving a party: what a fight changed goes into its file as that now is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from tracker.journal.timeline import Timeline
from tracker.library.load import LIBRARY
from tracker.library.party_merge import Merge, Participant, PartyConflict, Way
from tracker.model.events import CreatureJoined
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.session import Session

_Entrant = tuple[str, Recruit, Recruit, bool]  # a lasting key, as it is, as it arrived, whether it is here
_Saved = dict[str, Membership]  # what one fight last saved to one party, by those keys


def keep_party(
    session: Session, name: str, answers: Mapping[str, Way] | None = None, preferred: Sequence[Way] = ()
) -> Path:
    """Bring the party of that name up to date, or begin it. Raises `PartyConflict` with nothing changed.

    A conflict is settled by its key in `answers`, or else by the first of `preferred` that it offers.
    """
    timeline, path = session.timeline, party_path(name)
    fight = f"{path_key(session.journal.path)}-{timeline.header.began}"
    record = user_data("saves") / f"{path_key(path)}-{fight}.json"
    return _keep(session.rules, list(_entrants(timeline)), name, answers or {}, preferred, record)


def keep_recruits(
    rules: RuleSet,
    recruits: Iterable[Recruit],
    name: str,
    answers: Mapping[str, Way] | None = None,
    preferred: Sequence[Way] = (),
) -> Path:
    """As `keep_party`, for an encounter that is being built."""
    return _keep(rules, list(_waiting(recruits)), name, answers or {}, preferred, None)


def _keep(
    rules: RuleSet,
    entrants: Sequence[_Entrant],
    name: str,
    answers: Mapping[str, Way],
    preferred: Sequence[Way],
    record: Path | None,
) -> Path:
    path = party_path(name)
    friends = [now for _, now, _, here in entrants if here and now.side != "foe"]
    if not friends:
        raise Refused("There is nobody in the party to save.")
    party = path_key(path)
    with locked(path, user_data("saves") / f"{party}.lock"):
        file = PartyFile(Document(path), rules, LIBRARY) if path.exists() else None
        participants = _participants(rules, entrants, party, _last_saved(record))
        merge = Merge(file.members if file else (), participants, answers, preferred)
        if merge.conflicts:
            raise PartyConflict(path, merge.conflicts)
        if file is None:
            replace_file(path, party_content(name, rules, friends, path))
        elif merge.members != file.members:
            replace_file(path, file.content_with(merge.members))
        if record:
            write_atomically(record, msgspec.json.encode(_now_saved(party, merge, participants)))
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
    for who in state.creatures.values():
        entry = joined.get(who.id)
        if (who.side in ("party", "ally") and not who.summoned) or who.member:
            then = timeline.state_after(entry.id if entry else 0)
            now = replace(recruit_of(timeline.rules, state, who), member=who.member)
            yield (
                f"{(entry.origin or entry.id) if entry else 0}.{who.id}",
                now,
                recruit_of(timeline.rules, then, then.creatures[who.id]),
                not who.left,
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


def _now_saved(party: str, merge: Merge, participants: Sequence[Participant]) -> _Saved:
    """The next save starts from the fight as it is now, so that it too writes only what has changed."""
    filed = memberships(party, merge.members)
    return {
        who.key: replace(filed[merge.places[who.key]], digests=digests_of(who.now))
        for who in participants
        if who.key in merge.places and not who.key.startswith("waiting")
    }
