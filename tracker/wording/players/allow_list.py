"""The allow-list: what the players may know of a creature. Nothing else of it reaches their view."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.model.base import Record
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect, Side, State, Status
from tracker.rules.turns.order import takes_turns
from tracker.wording.effects import effect_name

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


class Veil(NamedTuple):
    """What the GM hid only after the fact, laid over a creature's past."""

    hidden: bool
    alias: str
    public_label: str


def health_of(who: Combatant) -> Health:
    if who.is_down:
        return "down"
    return "unhurt" if who.hp >= who.max_hp else "bloodied" if who.is_bloodied else "hurt"


class AllowList:
    """A state, through the players' eyes."""

    def __init__(self, rules: RuleSet, state: State, veils: Mapping[int, Veil]) -> None:
        self.rules, self.state, self._veils = rules, state, veils

    def known(self, who: int | None) -> Combatant | None:
        """The creature under its public label and name, unless it is hidden. It may have left."""
        found = self.state.creatures.get(who or 0)
        if found is None:
            return None
        if found.owner:  # a lair would give away that its owner is more than it seems
            owner = self.known(found.owner)
            label = owner and not owner.alias and f"{owner.public_label}'s lair"
            return replace(found, public_label=label) if label else None
        if veil := self._veils.get(found.id):
            hidden = found.hidden or veil.hidden
            found = replace(found, hidden=hidden, alias=veil.alias, public_label=veil.public_label)
        return found if found.public_label and not found.hidden else None

    def in_party(self, who: int | None) -> bool:
        found = self.known(who)
        return found is not None and found.side == "party"

    def is_undisguised(self, who: int | None) -> bool:
        """Whether the names of its actions and effects give nothing away."""
        found = self.known(who)
        return found is not None and (found.owner is not None or not found.alias)

    def seen(self, who: int | None) -> Seen | None:
        found = self.known(who)
        if found is None or found.left:
            return None
        if found.side == "lair":
            return Seen(found.public_label, "Lair actions", "lair")
        vitals = None
        if found.side == "party":
            saves = found.death_successes, found.death_failures
            vitals = Vitals(
                found.hp, found.max_hp, found.temp_hp, found.status, *saves, bool(found.concentrating)
            )
        # Whether a fallen monster is dead, dying or only knocked out is the GM's to tell.
        effects = found.effects if vitals or not found.is_down else ()
        conditions = sorted({effect_name(each) for each in effects if self._shows(found, each)})
        name = found.alias or found.name
        return Seen(found.public_label, name, found.side, health_of(found), vitals, tuple(conditions))

    def _shows(self, bearer: Combatant, effect: Effect) -> bool:
        if effect.name in self.rules.conditions:
            return True
        if not (effect.modifiers or effect.expiries or effect.save or effect.concentration):
            return False  # a plain tag is a note of the GM's
        # It goes by how the source was when the effect began, so hiding that one does not seem to end it.
        veil = self._veils.get(effect.source or 0)
        if effect.secret or (veil and (veil.hidden or veil.alias)):
            return False
        source = self.state.creatures.get(effect.source or 0)
        return bearer.side == "party" or (source is not None and source.side == "party")

    def order(self) -> list[Seen]:
        return [each for place in self.state.places if (each := self.seen(place))]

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
