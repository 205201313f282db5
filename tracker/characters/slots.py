"""Spell slots, of one class or of several."""

from collections.abc import Sequence

from tracker.characters.catalogue import HEADING, Options
from tracker.characters.features import Gains
from tracker.errors import Refused
from tracker.files.fields import Fields
from tracker.model.element import Resource
from tracker.model.state import slot_resource

_SHARES = {"full": 1, "half": 2, "half up": 2, "third": 3}  # class levels to a caster's level


def caster_level(casters: Sequence[tuple[str, int]]) -> int:
    """Each is a kind of caster with its class level. A class on its own rounds up, once it casts at all."""
    begun = [(kind, level) for kind, level in casters if kind == "half up" or level >= _SHARES[kind]]
    return sum(
        -(-level // _SHARES[kind]) if kind == "half up" or len(begun) == 1 else level // _SHARES[kind]
        for kind, level in begun
    )


def slots_at(options: Options, level: int) -> tuple[int, ...]:
    if not level:
        return ()
    for entry in options.entries("spell_slots"):
        with entry.at():
            if table := Fields(entry.table, (*HEADING, "by_level"), {}).get("by_level", list[list[int]]):
                return tuple(table[min(level, len(table)) - 1])
    raise Refused("These rules have no table of spell slots.")


def with_pact(slots: tuple[int, ...], pact: Gains) -> tuple[int, ...]:
    counts = [*slots, *[0] * (min(pact.pact_level, 20) - len(slots))]
    return tuple(
        count + pact.pact_slots * (level == pact.pact_level) for level, count in enumerate(counts, 1)
    )


def pact_resource(slots: tuple[int, ...], pact: Gains) -> tuple[Resource, ...]:
    """Of slots that two classes give, those of the pact are taken to be spent first."""
    if not (0 < pact.pact_level <= len(slots) and (count := slots[pact.pact_level - 1])):
        return ()
    name = slot_resource(pact.pact_level)
    if count <= pact.pact_slots:
        return (Resource(name, str(count), "rest"),)
    return (Resource(name, str(count), regain=pact.pact_slots),)
