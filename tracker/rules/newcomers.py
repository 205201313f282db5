"""Ids and labels for creatures that join."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from tracker.model.state import Combatant, State
from tracker.rules.labels import is_personal, next_labels


class Returning(NamedTuple):
    """Those who joined in entries that a correction resolves again. Later entries name them by their ids."""

    expected: Sequence[Combatant] = ()  # in this entry
    everyone: Sequence[Combatant] = ()
    waves: Mapping[int, int] = {}  # of those who came from the reserves, who are expected in any entry


NOBODY_RETURNS = Returning()


class Newcomer(NamedTuple):
    name: str
    label_from: str
    personal: bool
    wave: int | None


def identities(state: State, returning: Returning, newcomers: Sequence[Newcomer]) -> list[tuple[int, str]]:
    """Each one's id and label."""
    if not (returning.expected or returning.everyone):
        return _fresh(state.creatures.values(), newcomers)
    expected: dict[tuple[str, int | None], list[Combatant]] = {}  # the first to come is last
    waves = returning.waves
    direct = [who for who in returning.expected if who.id not in waves]
    for who in reversed([*direct, *(who for who in returning.everyone if who.id in waves)]):
        if who.id not in state.creatures:
            expected.setdefault((who.name, waves.get(who.id)), []).append(who)
    returners = [same.pop() if (same := expected.get((new.name, new.wave))) else None for new in newcomers]
    strangers = [new for new, old in zip(newcomers, returners, strict=True) if not old]
    fresh = iter(_fresh([*state.creatures.values(), *returning.everyone], strangers))
    return [(old.id, old.label) if old else next(fresh) for old in returners]


def _fresh(known: Collection[Combatant], newcomers: Sequence[Newcomer]) -> list[tuple[int, str]]:
    given = tuple([(who.label, who.creature.name, is_personal(who.side)) for who in known])
    wanted = tuple([(new.label_from, new.personal) for new in newcomers])
    return list(enumerate(next_labels(given, wanted), max([0] + [who.id for who in known]) + 1))


def public_labels(state: State, wanted: Iterable[tuple[str, bool]]) -> tuple[str, ...]:
    """Players' labels are counted apart, so that a hidden creature leaves no gap in them.

    What hangs on the fight's history, such as a late secret, is put right by `PublicIdentities`.
    """
    seen = [who for who in state.creatures.values() if who.public_label]
    given = [(who.public_label, who.alias or who.creature.name, is_personal(who.side)) for who in seen]
    return next_labels(tuple(given), tuple(wanted))
