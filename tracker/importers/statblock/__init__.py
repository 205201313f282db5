"""The one stat block reader: prose in the 2014 or the 2024 layout to a `Creature`."""

from tracker.importers.statblock.block import Passage, Reading, StatBlock
from tracker.importers.statblock.layout import split_text
from tracker.importers.statblock.reader import read_stat_block

__all__ = ["Passage", "Reading", "StatBlock", "read_stat_block", "split_text"]
