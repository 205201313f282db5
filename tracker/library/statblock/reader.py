"""A stat block's prose to a creature."""

from tracker.errors import Refused
from tracker.library.statblock.block import Reading, StatBlock
from tracker.model.creature import Creature


def read_stat_block(block: StatBlock, *, keep_text: bool = True) -> Reading:
    """Model what the block says, and keep the rest as notes."""
    if block.ac is None or block.hp is None:
        raise Refused(f'"{block.name}" has no armor class or no hit points.')
    return Reading(Creature(block.name, block.ac, block.hp, text=block.text if keep_text else ""))
