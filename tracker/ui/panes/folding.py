"""Which creatures share a row of the initiative list: a horde, and the dead once they are many."""

from itertools import groupby

from msgspec import Struct

from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.turns.order import HORDE, group_key

_THE_DEAD = "the dead"


class Rank(Struct, frozen=True):
    """A row of the list. `key` is that of the group that it is, or is part of."""

    members: list[Combatant]
    key: object = None
    is_folded: bool = False

    @property
    def is_horde(self) -> bool:
        return self.is_folded and self.key != _THE_DEAD

    @property
    def living(self) -> list[Combatant]:
        return [who for who in self.members if who.status != "dead"]

    @property
    def first(self) -> Combatant:
        """Where the cursor lands."""
        return next((who for who in self.members if who.status != "dead"), self.members[0])


class Folds:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._flipped: set[object] = set()  # those that the GM has opened, or folded though they are few
        self._seen: State | None = None
        self._ranks: list[Rank] = []
        self._by_id: dict[int | None, Rank] = {}

    def flip(self, key: object) -> None:
        self._flipped ^= {key}
        self._seen = None

    def rank_of(self, state: State, who: int | None) -> Rank | None:
        self.ranks(state)
        return self._by_id.get(who)

    def ranks(self, state: State) -> list[Rank]:
        if self._seen is not state:
            self._seen, self._ranks = state, self._with_the_dead_last(state, self._grouped(state))
            self._by_id = {who.id: rank for rank in self._ranks for who in rank.members}
        return self._ranks

    def _grouped(self, state: State) -> list[Rank]:
        ranks = []
        for key, run in groupby(state.in_order(), lambda who: group_key(self._rules, who)):
            members = list(run)
            if len(members) > 1 and (len(members) >= HORDE) != (key in self._flipped):
                ranks.append(Rank(members, key, is_folded=True))
            else:
                ranks += [Rank([who], key if len(members) > 1 else None) for who in members]
        return ranks

    def _with_the_dead_last(self, state: State, ranks: list[Rank]) -> list[Rank]:
        def is_gone(rank: Rank) -> bool:
            return all(
                who.status == "dead" and who.side == "foe" and who.id != state.turn for who in rank.members
            )

        dead = [who for rank in ranks if is_gone(rank) for who in rank.members]
        if len(dead) < HORDE:
            return ranks
        standing = [rank for rank in ranks if not is_gone(rank)]
        if _THE_DEAD in self._flipped:
            return standing + [Rank([who], _THE_DEAD) for who in dead]
        return [*standing, Rank(dead, _THE_DEAD, is_folded=True)]
