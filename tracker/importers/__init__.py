"""Other tools' files. Each format is a thin adapter onto the one stat block reader."""

from tracker.importers.detect import read_files, read_import
from tracker.importers.report import summary
from tracker.importers.result import ImportResult, Left, Party
from tracker.importers.store import Stored, store_import

__all__ = ["ImportResult", "Left", "Party", "Stored", "read_files", "read_import", "store_import", "summary"]
