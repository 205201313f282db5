"""Who each creature is to the players, at each point of a fight's history.

This is worked out from the entries, and never from the `public_label` in a state, because a secret that
the GM makes late covers the past: hiding G2 before anyone has met it makes G3 the players' G2 all along.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter, itemgetter

from msgspec import Struct
from msgspec.structs import replace

from tracker.model import events as e
from tracker.model.apply import apply
from tracker.model.commands import CallWave, Details
from tracker.model.entry import Entry
from tracker.model.state import Combatant, Side, State
from tracker.rules.labels import Labeller, is_personal, stem_of

_DEPTH = attrgetter("depth")
_CROWD = 100


class Guise(Struct, gc=False):
    """How a creature appears from `depth` entries into the fight, until its next guise."""

    who: int
    depth: int
    name: str
    alias: str
    side: Side
    hidden: bool


class PublicIdentities:
    """Call `follow` when the line of entries has moved."""

    def __init__(self, start: State) -> None:
        self._start = start
        self._restart()

    def _restart(self) -> None:
        start = self._start
        self.lairs: dict[int, list[int]] = {}  # by their owners
        self._entries: list[Entry] = []
        self._round = start.round
        self._guises: dict[int, list[Guise]] = {}
        self._in_order_made: list[Guise] = []
        self._labels: dict[tuple[int, str], str] = {}  # by creature and alias
        self._labeller = Labeller(())
        self._labelled = 0  # how many of the guises the labeller has been through
        self._joined_in: dict[int, int] = {}  # the round
        self._met = set(start.creatures) if start.round else set()
        self._met_before_start: set[int] = set()
        self._reserves = [(recruit, False) for recruit in start.reserves]  # and whether added in secret
        self._covers: list[tuple[int, int]] = []  # the depth of each late secret, and the first it covers
        self._last_change = 0
        # A branch has only its labels to tell in which order the players met them.
        creatures = start.creatures.values()
        for who in sorted(creatures, key=_order_labelled) if start.round else creatures:
            was_seen = bool(start.round and who.public_label)
            self._join(who, hidden=(who.hidden or who.left) and not was_seen)
            if who.hidden and was_seen and not who.owner:
                self._appear(replace(self._guises[who.id][-1], hidden=True))

    def guise(self, who: int, depth: int) -> Guise:
        guises = self._guises[who]
        return guises[bisect_right(guises, depth, key=_DEPTH) - 1]

    def label(self, guise: Guise) -> str:
        """Labels go in the order of first sight, so that the unseen leave no gaps. Empty if never seen."""
        while self._labelled < len(self._in_order_made):
            made = self._in_order_made[self._labelled]
            self._labelled += 1
            if not made.hidden and (made.who, made.alias) not in self._labels:
                label = self._labeller.label(made.alias or made.name, is_personal(made.side))
                self._labels[made.who, made.alias] = label
        return self._labels.get((guise.who, guise.alias), "")

    def follow(self, line: Sequence[Entry]) -> int:
        """Returns the last depth up to which all is as it was, or -1 if even the start is not."""
        kept = min(len(line), len(self._entries))
        while kept and line[kept - 1] is not self._entries[kept - 1]:
            kept -= 1
        taken_back = self._covers_after(kept)
        if kept < self._last_change:
            self._restart()
        del self._entries[kept:]
        self._round = self._entries[-1].round if self._entries else self._start.round
        for entry in line[len(self._entries) :]:
            self._read(entry)
        return min([kept, *(first - 1 for first in taken_back + self._covers_after(kept))])

    def stamped(self, line: Sequence[Entry], entry: Entry, state_after: Callable[[int], State]) -> Entry:
        """The line's next entry, with events that tell the GM what the players now see."""
        earlier = len(line) - bool(entry.amends)
        changes = [_changes_identities(recent) for recent in (*line[max(earlier - 1, 0) : earlier], entry)]
        if not any(changes):
            return entry
        self.follow([*line[:earlier], entry])
        corrections = tuple(self._corrections(apply(state_after(entry.parent), entry.events)))
        if changes == [True, True] and len(corrections) > _CROWD:
            # Hiding a crowd one by one would write all its labels each time. The next other entry does.
            corrections = tuple(event for event in corrections if event.details.hidden)
        self._entries[-1] = replace(entry, events=entry.events + corrections)
        return self._entries[-1]

    def _corrections(self, state: State) -> Iterator[e.DetailsChanged]:
        for who, guises in self._guises.items():
            creature, label = state.creatures[who], self.label(guises[-1])
            hides = guises[-1].hidden and not (creature.hidden or creature.left)
            if hides or label != creature.public_label:
                yield e.DetailsChanged(who, Details(hidden=hides or None), label)
            for lair in self.lairs.get(who, ()) if hides else ():
                yield e.DetailsChanged(lair, Details(hidden=True))

    def _covers_after(self, depth: int) -> list[int]:
        return [first for _, first in self._covers[bisect_right(self._covers, depth, key=itemgetter(0)) :]]

    def _read(self, entry: Entry) -> None:
        self._entries.append(entry)
        arriving: Iterator[bool] | None = None  # for each creature of a wave, whether it is a secret
        for event in entry.events:
            if type(event) is e.CreatureJoined:
                secret = entry.secret if arriving is None else next(arriving, False)
                self._join(event.combatant, hidden=event.combatant.hidden or secret)
            elif type(event) is e.ReservesChanged:
                arriving = self._change_reserves(event, entry)
            elif type(event) is e.DetailsChanged and event.who in self._guises:
                self._change_details(event.who, event.details, entry.secret)
            elif type(event) is e.CreatureEdited and event.who in self._guises:
                now = self._guises[event.who][-1]
                self._appear(replace(now, name=event.creature.name))
            elif type(event) is e.CreatureLeft and event.who in self._guises:
                if not self._round and event.who not in self._met_before_start:
                    self._never_there(event.who)
            elif type(event) is e.RoundStarted:
                self._round = event.round
            elif not entry.secret:
                for who in self._seen_in(event):
                    self._meet(who)

    def _join(self, who: Combatant, hidden: bool) -> None:
        self._last_change = len(self._entries)
        if who.owner:
            self.lairs.setdefault(who.owner, []).append(who.id)
        else:
            self._joined_in[who.id] = max(self._round, 1)
            self._appear(Guise(who.id, 0, who.name, who.alias, who.side, hidden))

    def _appear(self, guise: Guise) -> None:
        guise.depth = self._last_change = len(self._entries)
        self._guises.setdefault(guise.who, []).append(guise)
        self._in_order_made.append(guise)

    def _change_reserves(self, event: e.ReservesChanged, entry: Entry) -> Iterator[bool] | None:
        self._last_change = len(self._entries)
        if not event.arriving:
            self._reserves += [(recruit, entry.secret) for recruit in event.reserves[len(self._reserves) :]]
            return None
        waiting = {recruit.wave for recruit in event.reserves}
        wave = [(recruit, secret) for recruit, secret in self._reserves if recruit.wave not in waiting]
        self._reserves = [(recruit, secret) for recruit, secret in self._reserves if recruit.wave in waiting]
        called_in_secret = entry.secret and isinstance(entry.command, CallWave)
        return (secret or called_in_secret for recruit, secret in wave for _ in range(recruit.count))

    def _change_details(self, who: int, details: Details, secret: bool) -> None:
        guises = self._guises[who]
        if details.hidden and not guises[-1].hidden and not self._was_met(who):
            self._never_there(who)
        old_alias = guises[-1].alias
        if details.alias and details.alias != old_alias and not (old_alias and self._round):
            for guise in reversed(guises):
                if guise.alias != old_alias:
                    break
                guise.alias = details.alias
                self._cover(guise)
        old = guises[-1]
        new = replace(
            old,
            alias=old.alias if details.alias is None else details.alias,
            side=old.side if secret else details.side or old.side,
            hidden=old.hidden if details.hidden is None else details.hidden,
        )
        if new != old:
            self._appear(new)
            if self._round and not new.hidden:  # revealed or unmasked before their eyes
                self._meet(who)

    def _never_there(self, who: int) -> None:
        for guise in self._guises[who]:
            if not guise.hidden:
                guise.hidden = True
                self._cover(guise)

    def _cover(self, guise: Guise) -> None:
        self._last_change = len(self._entries)
        self._covers.append((self._last_change, guise.depth))
        if self._labelled:
            self._labels, self._labeller, self._labelled = {}, Labeller(()), 0

    def _was_met(self, who: int) -> bool:
        """Whether it has had a part in the fight, or has stood in the players' list for a whole round."""
        return who in self._met or self._joined_in[who] < self._round - 1

    def _meet(self, who: int) -> None:
        met = self._met if self._round else self._met_before_start
        if who not in met:
            met.add(who)
            self._last_change = len(self._entries)

    def _seen_in(self, event: e.Event) -> Sequence[int]:
        """Those whom the players see taking part. What only the GM knows of must not count."""
        if type(event) is e.DamageTaken:
            return self._visible(event.who)
        if type(event) is e.ActionUsed:
            return self._visible(event.who) if not event.targets or self._visible(*event.targets) else ()
        if type(event) is not e.Tested or event.kind in ("initiative", "passive"):
            return ()
        named = [who for who in (event.who, event.against) if who in self._guises]
        both = self._visible(*named)
        if event.kind == "check":
            shown = any(self._guises[who][-1].side == "party" for who in both)
        else:
            shown = event.against is not None or not event.cause
        return both if shown and len(both) == len(named) else ()

    def _visible(self, *creatures: int | None) -> list[int]:
        return [who for who in creatures if who in self._guises and not self._guises[who][-1].hidden]


def _order_labelled(who: Combatant) -> tuple[int, int, str]:
    """G before Gh, and G9 before G10."""
    return len(stem_of(who.public_label)), len(who.public_label), who.public_label


def _changes_identities(entry: Entry) -> bool:
    return any(type(event) in (e.CreatureJoined, e.CreatureLeft, e.DetailsChanged) for event in entry.events)
