"""`tracker restore`: get back a file that the tracker replaced."""

import os
from contextlib import suppress
from pathlib import Path

import click

from tracker.config.backups import Backups, backups, replace_file, replaced_at
from tracker.errors import Refused
from tracker.formats.rosters import file_stem
from tracker.text import printable, suggestion


@click.command("restore")
@click.argument("file", required=False)
@click.option("--back", type=click.IntRange(1), default=1, metavar="N", help="How many versions back [1].")
@click.option("--list", "as_list", is_flag=True, help="List the file's versions, and change nothing.")
def command(file: str | None, back: int, as_list: bool) -> None:
    """Get back a file as it was before the tracker replaced it.

    FILE is a path, or a name such as a party's, "settings" or "library". Without it, the files are listed.
    """
    if file is None:
        rows = [f"{replaced_at(kept.versions[0])}  {kept.file}" for kept in backups()]
        rows.append("Get one back with: tracker restore FILE" if rows else "No file has been replaced.")
    elif as_list:
        versions = enumerate(_find(file).versions, 1)
        rows = [f"--back {number}: as it was until {replaced_at(version)}" for number, version in versions]
    else:
        rows = [_restore(_find(file), back)]
    click.echo("\n".join(map(printable, rows)))


def _restore(kept: Backups, back: int) -> str:
    if back > len(kept.versions):
        raise Refused(f"{kept.file} goes back only as far as --back {len(kept.versions)}.")
    version = kept.versions[back - 1]
    until = replaced_at(version)
    replace_file(kept.file, version.read_bytes())
    return f"{kept.file} is as it was until {until}. To undo this, restore it again."


def _find(name: str) -> Backups:
    every = backups()
    found = [kept for kept in every if kept.file == Path(os.path.realpath(name))]
    found = found or [kept for kept in every if _is_called(kept.file, name)]
    if len(found) > 1:
        raise Refused(f'"{name}" could be {" or ".join(str(kept.file) for kept in found)}. Give its path.')
    if not found:
        hint = suggestion(name, [kept.file.stem for kept in every]) or " tracker restore lists those kept."
        raise Refused(f'There is no earlier version of "{name}".{hint}')
    return found[0]


def _is_called(path: Path, name: str) -> bool:
    if name.lower() == "library":
        from tracker.library.user_library import shelf_path

        return path == shelf_path().resolve()
    with suppress(Refused):
        return len(Path(name).parts) == 1 and file_stem(name) in (file_stem(path.stem), file_stem(path.name))
    return False
