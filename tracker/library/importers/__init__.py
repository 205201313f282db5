"""Other tools' files. Each format is a thin adapter onto the one stat block reader."""

from tracker.library.importers.haul import Haul, Left, Party
from tracker.library.importers.reading import read_files, read_import
from tracker.library.importers.report import summary
from tracker.library.importers.storing import Stored, store_import

__all__ = ["Haul", "Left", "Party", "Stored", "read_files", "read_import", "store_import", "summary"]
