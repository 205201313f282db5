"""The recorded fights among the samples, and finding a journal to read."""

from contextlib import suppress
from pathlib import Path

from tracker.config.folders import bundled, user_data
from tracker.errors import Refused
from tracker.formats.encounters import SAMPLE
from tracker.formats.rosters import existing_file
from tracker.journal.listing import SUFFIX
from tracker.text import folded, suggestion


def _journals_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob(f"*{SUFFIX}"))}


def recorded_samples() -> dict[str, Path]:
    return _journals_in(bundled("sample_encounters"))


def find_journal(name: str) -> Path:
    """A path, the name of a journal in the user's folder of fights, or a recorded sample's name."""
    if path := existing_file(name, Path()):
        return path
    samples = recorded_samples()
    known = samples if name.startswith(SAMPLE) else samples | _journals_in(user_data("fights"))
    stem = folded(name.removeprefix(SAMPLE)).removesuffix(SUFFIX).replace(" ", "-")
    if path := next((path for each, path in known.items() if folded(each).replace(" ", "-") == stem), None):
        return path
    with suppress(OSError):
        if Path(name).is_dir():
            raise Refused(f'"{name}" is a folder. Name a fight\'s journal, which ends in {SUFFIX}.')
    hint = (
        suggestion(name, known)
        or f" Your fights are in {user_data('fights')}. To try one: {', '.join(samples)}."
    )
    raise Refused(f'There is no journal or recorded sample "{name}".{hint}')
