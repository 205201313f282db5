"""Writing a file so that a crash leaves either the old one or the new one."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from tracker.errors import NotStored


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Create or replace `path`, and its folders. A file that is replaced keeps its permissions."""
    try:
        path = Path(os.path.realpath(path))  # so that a link is written through, not replaced
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            mode &= path.stat().st_mode
        if not mode & stat.S_IWUSR:
            raise NotStored(f"{path}: is read-only, and has not been replaced.")
        draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NotStored(f"{path}: could not be written: {error.strerror}.") from error
    # The new name must reach the disk too. Windows cannot open a folder, and has no need to.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
