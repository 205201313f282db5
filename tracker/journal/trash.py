"""Deleting a fight, with a way back: its journal is only moved to another folder."""

from pathlib import Path

from tracker.config.folders import user_data
from tracker.errors import NotStored
from tracker.journal.file import unused_path
from tracker.journal.listing import SavedFight, saved_fights

_TRASH = "deleted"


def deleted_fights() -> list[SavedFight]:
    return saved_fights(_TRASH)


def delete_fight(path: Path) -> Path:
    """Returns where it is now."""
    return _move(path, _TRASH)


def restore_fight(path: Path) -> Path:
    return _move(path, "fights")


def _move(path: Path, folder: str) -> Path:
    try:
        user_data(folder).mkdir(parents=True, exist_ok=True)
        return path.rename(unused_path(user_data(folder) / path.name))
    except OSError as error:
        raise NotStored(f"{path} could not be moved: {error.strerror}.") from error
