"""Telling Pathfinder's files from others. The readers are imported only when one is found."""

import re
from collections.abc import Callable
from functools import partial

from tracker.importers.found import Find, Found
from tracker.importers.values import Table, as_table

TITLE = re.compile(r"(?m)^(.{0,100}?)[ *_]*\b(?:Creature|CREATURE) ([-–−]?\d{1,2})[ *_×]*\r?$")
_SAVES = re.compile(r"\bFort(?:itude)?\b[*_ :]{1,6}[-+–−]\d")


def record_reader(record: Table) -> Callable[[], list[Found]] | None:
    """For an actor of Foundry's pf2e system, or Pathbuilder's export."""
    build, system = as_table(record.get("build", record)), as_table(record.get("system"))
    if "acTotal" in build and "proficiencies" in build:
        return partial(_read_export, build)
    if "fortitude" in as_table(system.get("saves")) or "keyability" in as_table(system.get("details")):
        return partial(_read_actor, record)
    return None


def _read_export(build: Table) -> list[Found]:
    from tracker.importers.pathfinder.creatures import creature_from
    from tracker.importers.pathfinder.pathbuilder import read_export

    return [creature_from(read_export(build))]


def _read_actor(record: Table) -> list[Found]:
    from tracker.importers.pathfinder.creatures import creature_from
    from tracker.importers.pathfinder.foundry import read_actor

    return [creature_from(read_actor(record))]


def find_stat_blocks(text: str) -> list[Find]:
    """The stat blocks that are headed as "Name  Creature 3"."""
    if not (_SAVES.search(text) and TITLE.search(text)):
        return []
    from tracker.importers.pathfinder.creatures import creature_from
    from tracker.importers.pathfinder.printed import read_printed, split_blocks

    def read(name: str, level: int, body: str) -> list[Found]:
        return [creature_from(read_printed(name, level, body))]

    return [Find(block[0][:60], partial(read, *block)) for block in split_blocks(text)]
