"""What the GM is told, and what is kept, when the tracker stops on a fault of its own."""

import os
import time
from traceback import format_exception

from tracker.config.folders import user_data
from tracker.errors import NotStored
from tracker.files.atomic import write_atomically
from tracker.text import printable


def report_crash(error: BaseException, way_back: str) -> str:
    """Keep the traceback in a file, and return the lines to show instead of it."""
    path = user_data("crashes") / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.txt"
    try:
        write_atomically(path, "".join(format_exception(error)).encode(errors="replace"))
        details = f"The details are in {path}"
    except NotStored:
        details = f"The details could not be kept: {error!r}"
    lines = "The tracker has stopped on a fault of its own.", way_back, details
    return "\n".join(printable(line) for line in lines if line)
