"""Listing a folder of the user's, which also holds what other programs leave there."""

import os
from contextlib import suppress
from pathlib import Path

# Hidden files, with macOS's `._name` and editors' `.#name`; and Office's locks.
_LITTER = (".", "~$")


def listed_files(folder: Path, *suffixes: str) -> list[Path]:
    """The real files with one of these suffixes, in any letter case, sorted. A missing folder has none."""
    found = []
    with suppress(OSError), os.scandir(folder) as items:
        for item in items:
            with suppress(OSError):  # a link that leads in a circle
                if (
                    item.name.lower().endswith(suffixes)
                    and not item.name.startswith(_LITTER)
                    and item.is_file()
                ):
                    found.append(Path(item.path))
    return sorted(found)


def file_stamp(path: Path) -> tuple[int, ...]:
    """Differs once the file is changed or replaced. It begins with the inode, and is empty for no file."""
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_ctime_ns
