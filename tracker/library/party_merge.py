"""Merging what a fight changed into a party as it now is. Nothing here reads or writes a file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracker.errors import Refused
from tracker.formats.member_facts import (
    HEALTH,
    Digests,
    Facts,
    Membership,
    but_for_time,
    digests_of,
    memberships,
    stat_block,
)
from tracker.text import folded

Way = Literal["file", "fight", "same", "both"]
WAYS: tuple[Way, ...] = ("file", "fight", "same", "both")
_TELLING = 5  # facts in common


class Conflict(NamedTuple):
    """A question for the GM. `ways` says what each answer does, and the first changes nothing."""

    key: str
    text: str
    ways: dict[Way, str]


class PartyConflict(Refused):
    """Nothing was saved. Save again with an answer to each conflict, by its key."""

    def __init__(self, file: object, conflicts: Sequence[Conflict]) -> None:
        super().__init__(f"{file} was not changed. {' '.join(conflict.text for conflict in conflicts)}")
        self.conflicts = tuple(conflicts)


@dataclass
class Participant:
    """Someone in the fight who is of the party, or may join it."""

    key: str  # the same for as long as the fight lasts
    now: Facts
    arrived: Facts  # on joining this fight or this branch
    membership: Membership | None  # in this party, as of joining or of this fight's last save
    saved_before: bool = False
    may_join: bool = True  # not one who has left or changed sides

    @property
    def name(self) -> str:
        return str(self.now["name"])


class Merge:
    """`members` is the party as it should be, and `places` says where each participant is in it."""

    def __init__(
        self,
        members: Sequence[Facts],
        participants: Sequence[Participant],
        answers: Mapping[str, Way],
        preferred: Sequence[Way],
    ) -> None:
        self.members = list(members)
        self.conflicts: list[Conflict] = []
        self._answers, self._preferred = answers, preferred
        self._filed = memberships("", self.members)
        self.places = _recognised(participants, self._filed)
        for who in participants:
            if who.key in self.places:
                self._merge(who, self.places[who.key])
        unknown = [who for who in participants if who.key not in self.places and who.may_join]
        if members and not self.places and not self._any_known(unknown):
            text = f"It holds another party: {', '.join(facts['name'] for facts in members)}."
            if self._ask("party", text, {"file": "leave it as it is", "both": "add these to it"}) != "both":
                return
        for who in unknown:
            if who.membership and members:
                self._place_missing(who, who.membership)
            else:
                self._place_newcomer(who)

    def _any_known(self, participants: Sequence[Participant]) -> bool:
        names = {member.name for member in self._filed}
        return any(who.membership or folded(who.name) in names for who in participants)

    def _ask(self, key: str, text: str, ways: dict[Way, str]) -> Way | None:
        answer = next((way for way in (self._answers.get(key), *self._preferred) if way in ways), None)
        if answer is None:
            self.conflicts.append(Conflict(key, text, ways))
        return answer

    def _unclaimed(self) -> list[int]:
        claimed = set(self.places.values())
        return [at for at in range(len(self._filed)) if at not in claimed]

    def _add(self, who: Participant) -> None:
        self.places[who.key] = len(self.members)
        self.members.append(who.now)

    def _place_missing(self, who: Participant, membership: Membership) -> None:
        if digests_of(who.now) == membership.digests:
            return
        ways: dict[Way, str] = {"file": f"leave {who.name} out", "fight": f"put {who.name} back"}
        block = stat_block(membership.digests)
        likely = max(
            self._unclaimed(), key=lambda at: len(block & stat_block(self._filed[at].digests)), default=None
        )
        if likely is not None:
            ways["same"] = f"{who.name} is now {self.members[likely]['name']}"
        answer = self._ask(who.key, f"{who.name} is no longer in the file.", ways)
        if answer == "fight":
            self._add(who)
        elif answer == "same" and likely is not None:
            self._merge(who, likely)

    def _place_newcomer(self, who: Participant) -> None:
        name = folded(who.name)
        at = next((at for at in self._unclaimed() if self._filed[at].name == name), None)
        if at is None:
            self._add(who)
            return
        filed = self.members[at]
        key = next((key for key in ("hp", *who.now, *filed) if who.now.get(key) != filed.get(key)), "hp")
        text = (
            f"The file's {who.name} may be someone else ({_label(key)}: {_shown(filed, key)} there, "
            f"{_shown(who.now, key)} in this fight)."
        )
        ways: dict[Way, str] = {
            "file": f"keep the file's {who.name} only",
            "same": "they are one, so save only what this fight changed",
            "both": "they are two, so keep both",
            "fight": f"replace the file's {who.name}",
        }
        answer = self._ask(who.key, text, ways)
        if answer == "same":
            self._merge(who, at)
        elif answer == "both":
            self._add(who)
        elif answer == "fight":
            self.places[who.key], self.members[at] = at, who.now

    def _merge(self, who: Participant, at: int) -> None:
        self.places[who.key] = at
        merged, filed = dict(self.members[at]), self._filed[at].digests
        now, arrived = digests_of(who.now), digests_of(who.arrived)
        base = who.membership.digests if who.membership else arrived
        for key in dict.fromkeys([*now, *base, *arrived]):
            ours, theirs, was = now.get(key, ""), filed.get(key, ""), base.get(key, "")
            if not who.saved_before and theirs == arrived.get(key, ""):
                was = theirs  # a branch begins where the fight that it left may have saved
            if ours in (was, theirs) or (theirs != was and but_for_time(ours) == but_for_time(was)):
                continue
            if but_for_time(theirs) != but_for_time(was):
                text = (
                    f"{who.name}, {_label(key)}: {_shown(who.now, key)} in this fight, "
                    f"but changed to {_shown(merged, key)} in the file."
                )
                ways: dict[Way, str] = {"file": "keep the file's", "fight": "take this fight's"}
                if self._ask(f"{who.key} {key}", text, ways) != "fight":
                    continue
            if ours:
                merged[key] = who.now[key]
            else:
                del merged[key]
        self.members[at] = merged if merged == self.members[at] else _within_maximum(merged)


def _within_maximum(facts: Facts) -> Facts:
    """The wounds and the maximum may have come from different sides."""
    most = int(facts.get("current_max_hp", facts.get("hp", 0)) or 0)  # a class's is not in the file
    if facts.get(HEALTH, {}).get("current_hp", -1) >= most > 0:
        del facts[HEALTH]
    return facts


def _label(key: str) -> str:
    return {HEALTH: "hit points", "hp": "maximum hit points"}.get(
        key, key.replace("/", " ").replace("_", " ")
    )


def _shown(facts: Facts, key: str) -> str:
    value = facts.get(key)
    if key == HEALTH:
        health = value or {}
        hp = health.get("current_hp", facts.get("current_max_hp", facts.get("hp", "unhurt")))
        return f"{hp} ({health['status']})" if "status" in health else str(hp)
    if isinstance(value, list | tuple):
        value = ", ".join("its own version" if isinstance(item, dict) else str(item) for item in value)
    return "none" if value is None else str(value)[:60]


def _recognised(participants: Sequence[Participant], filed: Sequence[Membership]) -> dict[str, int]:
    """Where each participant is in the file, which its owner may have reordered, renamed or levelled up.

    One who came from the file is the most alike of those with its name, or else has the same stat block
    under another. Anyone else must have both the name and most of the stat block of a member.
    """
    blocks = [stat_block(member.digests) for member in filed]
    by_name: dict[str, list[int]] = {}
    for at, member in enumerate(filed):
        by_name.setdefault(member.name, []).append(at)
    reordered = _only_reordered(participants, filed)
    pairs = []
    for order, who in enumerate(participants):
        known = who.membership
        digests = known.digests if known else digests_of(who.arrived)
        name, block = known.name if known else folded(who.arrived["name"]), stat_block(digests)
        renamed = [at for at, other in enumerate(blocks) if known and other == block]
        for at in {*by_name.get(name, ()), *renamed}:
            member = filed[at]
            if not known and not any(
                _alike(blocks[at], own) for own in (block, stat_block(digests_of(who.now)))
            ):
                continue
            # Twins go by their order, since another fight may have wounded one, unless that has changed.
            in_order = known is not None and known.namesakes == member.namesakes and name not in reordered
            rank = (
                not known,
                member.name != name,
                len(block ^ blocks[at]),
                not in_order and member.digests != digests,
                not who.may_join and not in_order,
                known is not None and known.place != member.place,
                not who.may_join,
            )
            pairs.append((rank, order, at))
    places: dict[str, int] = {}
    taken = set()
    for _, order, at in sorted(pairs):
        if participants[order].key not in places and at not in taken:
            places[participants[order].key] = at
            taken.add(at)
    return places


def _alike(filed: set[tuple[str, str]], own: set[tuple[str, str]]) -> bool:
    """A level-up leaves most of a sheet as it was. Strangers can share a defence and a level."""
    shared = len(filed & own)
    return filed == own or (shared >= _TELLING and 2 * shared > len(own))


def _only_reordered(participants: Sequence[Participant], filed: Sequence[Membership]) -> set[str]:
    """The names whose bearers are all in the file just as they were, in whatever order."""

    def tally(members: Sequence[Membership]) -> Counter[tuple[str, frozenset[tuple[str, str]]]]:
        return Counter((member.name, _frozen(member.digests)) for member in members)

    then, now = tally([who.membership for who in participants if who.membership]), tally(filed)
    return {name for name, _ in now} - {name for name, _ in (then - now) + (now - then)}


def _frozen(digests: Digests) -> frozenset[tuple[str, str]]:
    return frozenset(digests.items())
