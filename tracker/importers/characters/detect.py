"""Which tool's character a record is, if any."""

from collections.abc import Callable
from functools import partial

from tracker.importers.characters.beyond import beyond_character, read_beyond
from tracker.importers.characters.foundry import is_foundry_character, read_foundry
from tracker.importers.characters.roll20 import is_roll20, read_roll20
from tracker.importers.characters.sheet import CharacterSheet
from tracker.importers.values import Table, as_table


def sheet_reader(record: Table) -> Callable[[], CharacterSheet] | None:
    if character := beyond_character(record):
        return partial(read_beyond, character)
    for actor in (record, as_table(record.get("actor"))):  # some modules export it in a wrapper
        if is_foundry_character(actor):
            return partial(read_foundry, actor)
    return partial(read_roll20, record) if is_roll20(record) else None
