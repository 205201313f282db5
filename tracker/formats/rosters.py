"""What encounter and party files share: their folders, their rule set, and how they are written."""

import re
from contextlib import suppress
from pathlib import Path

from tracker.errors import NotStored, Refused, TrackerError
from tracker.files.documents import MAX_FILE
from tracker.files.fields import Fields
from tracker.files.folders import listed_files
from tracker.files.schema import fit
from tracker.formats.action_steps import Table
from tracker.formats.rule_sets import DEFAULT_RULES, load_rules, read_rule_set, write_rule_set
from tracker.model.ruleset import RuleSet
from tracker.text import folded

FORMAT_VERSION = 1
SUFFIXES = (".toml", ".json")


def file_stem(name: str) -> str:
    """`The Night Watch` is kept as `the-night-watch`: one name on every file system, and never a path."""
    stem = re.sub("[^a-z0-9]+", "-", folded(name).replace("'", "")).strip("-")[:100]
    if not stem:
        raise Refused(f'"{name}" cannot name a file. Use some letters or digits.')
    return stem


def files_in(folder: Path) -> dict[str, Path]:
    """The TOML and JSON files there, by name."""
    found: dict[str, Path] = {}
    for path in sorted(listed_files(folder, *SUFFIXES), key=lambda path: (path.stem, path.suffix != ".toml")):
        found.setdefault(path.stem, path)
    return found


def files_by_stem(folder: Path) -> dict[str, Path]:
    """The same files, by `file_stem` of their names."""
    found: dict[str, Path] = {}
    for name, path in files_in(folder).items():
        with suppress(Refused):
            found.setdefault(file_stem(name), path)
    return found


def named_in(folder: Path, name: str) -> Path | None:
    """The file of that name, whatever its letter case and whatever stands between its words."""
    with suppress(Refused):
        stem = name.removesuffix(".toml").removesuffix(".json")
        return files_in(folder).get(stem) or files_by_stem(folder).get(file_stem(stem))
    return None


def existing_file(name: str | Path, folder: Path) -> Path | None:
    with suppress(OSError, RuntimeError, ValueError):  # no such user, or nothing that a file can be called
        path = folder / Path(name).expanduser()
        if path.exists() and not path.is_dir():
            return path
    return None


def read_rules(fields: Fields, folder: Path) -> RuleSet:
    """`rules` is a name, a path from the file's folder, or a whole rule set."""
    with fields.at("rules"):
        if isinstance(fields.raw("rules"), dict):
            return read_rule_set(fields.raw("rules"))
        return load_rules(fit(fields.raw("rules") or DEFAULT_RULES, str), folder)


def roster_content(path: Path, rules: RuleSet, table: Table) -> bytes:
    """JSON if the path says so, and otherwise TOML. A rule set that its name would not find goes in."""
    table = {"version": FORMAT_VERSION, "rules": rules.name} | table
    try:
        found = load_rules(rules.name, path.parent) == rules
    except TrackerError:
        found = False
    if not found:
        del table["rules"]
        table["rules"] = write_rule_set(rules)
    if path.suffix.lower() == ".json":
        import json

        text = json.dumps(table, indent=2, ensure_ascii=False) + "\n"
    else:
        import tomli_w

        text = tomli_w.dumps(table, multiline_strings=True, indent=2)
    return checked_size(path, text.encode(errors="replace"))


def checked_size(path: Path, content: bytes) -> bytes:
    """The tracker writes no file that it would refuse to read."""
    if len(content) > MAX_FILE:
        raise NotStored(f"{path}: would be larger than the limit of {MAX_FILE // 2**20} MB.")
    return content


def path_in(folder: Path, name: str) -> Path:
    """Where the file of this name is, or would be."""
    return named_in(folder, name) or folder / f"{file_stem(name)}.toml"
