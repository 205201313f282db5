"""The spells that an ability names, and whose rules its file leaves out. They are data."""

import re
import tomllib
from functools import cache

from tracker.config.folders import DATA
from tracker.formats.actions import read_action
from tracker.importers.pathfinder.block import pathfinder
from tracker.model import action as a


@cache
def _written() -> str:
    return (DATA / "spells" / "pf2e-named.toml").read_text("utf-8")


SPELLS = "(?-i:{})".format("|".join(tomllib.loads(_written())))


def spell_steps(name: str, dc: int, ability: str) -> tuple[a.Step, ...]:
    """Of a name that matches `SPELLS`. Its save, if it opens with one, comes first."""
    text = _written().replace('"$dc"', str(dc)).replace("$dc", str(dc))
    steps = tomllib.loads(text.replace("$ability", re.sub(r'["\\]', "", ability)))[name]
    return read_action(pathfinder(), {"name": name, "steps": steps}, lambda _: None).steps


def by_degree(save: a.Save | a.Check) -> list[tuple[a.Step, ...]]:
    """From the best down."""
    return [
        save.success if save.critical is None else save.critical,
        save.success,
        save.failure,
        save.failure if save.fumble is None else save.fumble,
    ]
