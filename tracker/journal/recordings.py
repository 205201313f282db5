"""The recorded fights among the samples, and finding a journal to read."""

from contextlib import suppress
from pathlib import Path

from tracker.config.folders import bundled, user_data
from tracker.errors import Refused
from tracker.files.folders import listed_files
from tracker.formats.encounters import SAMPLE
from tracker.formats.rosters import existing_file
from tracker.journal.listing import SUFFIX, saved_fights
from tracker.text import folded, suggestion


def _journals_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in listed_files(folder, SUFFIX)}


def recorded_samples() -> dict[str, Path]:
    return _journals_in(bundled("sample_encounters"))


def find_journal(name: str | None = None) -> Path:
    """A path, a fight's title, a journal's name in the folder of fights, or a recorded sample's name.

    Of several fights with one title, or of all without a name, it is the one that was played last.
    """
    if name is not None and (path := existing_file(name, Path())):
        return path
    fights = [fight for fight in saved_fights() if not fight.junk]
    for fight in fights:
        if name is None or folded(fight.title).split() == folded(name).split():
            return fight.path
    if name is None:
        raise Refused(f"There is no fight in {user_data('fights')} yet. Name a journal.")
    samples = recorded_samples()
    known = samples if name.startswith(SAMPLE) else samples | _journals_in(user_data("fights"))
    stem = folded(name.removeprefix(SAMPLE)).removesuffix(SUFFIX).replace(" ", "-")
    if path := next((path for title, path in known.items() if folded(title).replace(" ", "-") == stem), None):
        return path
    with suppress(OSError):
        if Path(name).is_dir():
            raise Refused(f'"{name}" is a folder. Name a fight\'s journal, which ends in {SUFFIX}.')
    hint = (
        suggestion(name, [*(fight.title for fight in fights), *known])
        or f" Your fights are in {user_data('fights')}. To try one: {', '.join(samples)}."
    )
    raise Refused(f'There is no journal or recorded sample "{name}".{hint}')
