"""The allow-list: what the players may know of a creature. Nothing else of it reaches their view."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from tracker.model.base import Record
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Side, State, Status
from tracker.rules.public_identity import PublicIdentities
from tracker.rules.turns.order import takes_turns

Health = Literal["unhurt", "hurt", "bloodied", "down"]


class Vitals(Record):
    """Only a party member shows these."""

    hp: int
    max_hp: int
    temp_hp: int = 0
    status: Status = "up"
    death_successes: int = 0
    death_failures: int = 0
    concentrating: bool = False  # on what may be a secret


class Seen(Record):
    """A row of the players' list. It goes by the players' label, since ids would show gaps."""

    label: str
    name: str
    side: Side
    health: Health | None = None  # a lair has none
    vitals: Vitals | None = None
    conditions: tuple[str, ...] = ()  # without durations, which may hang on a hidden creature's turn

    @property
    def is_out(self) -> bool:
        """Dead, or down if the players are not told which."""
        return self.vitals.status == "dead" if self.vitals else self.health == "down"


def health_of(who: Combatant, down: bool) -> Health:
    if down:
        return "down"
    return "unhurt" if who.hp >= who.max_hp else "bloodied" if who.is_bloodied else "hurt"


class AllowList:
    """The state after `depth` entries, or within the last of them, through the players' eyes."""

    def __init__(self, rules: RuleSet, state: State, identities: PublicIdentities, depth: int) -> None:
        self.rules, self.state, self.depth, self._identities = rules, state, depth, identities

    def known(self, who: int | None) -> Combatant | None:
        """The creature under its public label, name and side, unless it is hidden. It may have left."""
        found = self.state.creatures.get(who or 0)
        if found is None:
            return None
        if found.owner:  # a lair would give away that its owner is more than it seems
            owner = self.known(found.owner)
            label = owner and not owner.alias and f"{owner.public_label}'s lair"
            return replace(found, public_label=label) if label else None
        guise = self._identities.guise(found.id, self.depth)
        if guise.hidden:
            return None
        return replace(found, alias=guise.alias, side=guise.side, public_label=self._identities.label(guise))

    def in_party(self, who: int | None) -> bool:
        found = self.known(who)
        return found is not None and found.side == "party"

    def is_undisguised(self, who: int | None) -> bool:
        """Whether the names of its actions and effects give nothing away."""
        found = self.known(who)
        return found is not None and (found.owner is not None or not found.alias)

    def passes_for_party(self, who: int | None) -> bool:
        """As `in_party`, but also while it is hidden."""
        found = self.state.creatures.get(who or 0)
        return bool(
            found and not found.owner and self._identities.guise(found.id, self.depth).side == "party"
        )

    def seen(self, who: int, conditions: tuple[str, ...], knocked_out: bool) -> Seen | None:
        found = self.known(who)
        if found is None or found.left:
            return None
        if found.side == "lair":
            return Seen(found.public_label, "Lair actions", "lair")
        vitals, down = None, knocked_out or found.status != "up"
        if found.side == "party":
            saves = found.death_successes, found.death_failures
            vitals = Vitals(
                found.hp, found.max_hp, found.temp_hp, found.status, *saves, bool(found.concentrating)
            )
        elif down:  # whether a fallen monster is dead, dying or only knocked out is the GM's to tell
            conditions = ()
        name = found.alias or found.name
        return Seen(found.public_label, name, found.side, health_of(found, down), vitals, conditions)

    def is_seen_to_act(self, who: int | None) -> bool:
        """A fallen monster is not, or its turn would show that it is still alive."""
        found = self.known(who)
        return found is not None and not found.left and (found.side == "party" or not found.is_down)

    def turns_to_come(self) -> Iterator[tuple[int, int]]:
        """The round and the creature of each turn that the players can expect, to the end of next round."""
        state = self.state
        for ahead, places in enumerate((state.waiting, state.places)):
            for who in places:
                if self.is_seen_to_act(who) and takes_turns(state, state.creatures[who]):
                    yield state.round + ahead, who
