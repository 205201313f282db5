"""Mending a source before it is read. The corrections themselves are in corrections.toml."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.mending import SECTIONS
from tracker.model.base import Record


class Correction(Record):
    monster: str  # `|` joins several
    why: str
    fields: dict[str, Any] = {}  # of the `StatBlock`
    passage: str = ""  # the start of its name
    old: str = ""  # in its name or text
    new: str = ""
    like: str = ""  # a monster with the same action, which this one has lost
    omit: bool = False  # the passage or, without one, the monster


def corrections(library: str) -> list[Correction]:
    content = Path(__file__).with_name("corrections.toml").read_bytes()
    return msgspec.toml.decode(content, type=dict[str, list[Correction]]).get(library, [])


def corrected(blocks: list[StatBlock], changes: list[Correction]) -> list[StatBlock]:
    """A correction that changes nothing stops the build, so that none outlives its fault."""
    by_name = {block.name: block for block in blocks}
    for change in (replace(each, monster=name) for each in changes for name in each.monster.split("|")):
        before = by_name[change.monster]
        if change.omit and not change.passage:
            del by_name[change.monster]
            continue
        after = replace(before, **change.fields)
        if change.like:
            had = {passage.name for passage in after.actions}
            lost = [
                passage
                for passage in by_name[change.like].actions
                if passage.name.startswith(change.passage) and passage.name not in had
            ]
            after = replace(after, actions=(*after.actions, *lost))
        elif change.passage:
            after = replace(after, **{key: _mended(getattr(after, key), change) for key in SECTIONS})
        if after == before:
            raise SystemExit(f"This correction no longer applies: {change}")
        by_name[change.monster] = after
    return list(by_name.values())


def _mended(passages: tuple[Passage, ...], change: Correction) -> tuple[Passage, ...]:
    def mend(passage: Passage) -> Passage:
        return Passage(
            passage.name.replace(change.old, change.new), passage.text.replace(change.old, change.new)
        )

    return tuple(
        mend(each) if each.name.startswith(change.passage) else each
        for each in passages
        if not (change.omit and each.name.startswith(change.passage))
    )
