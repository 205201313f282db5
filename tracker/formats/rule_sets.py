"""Rule set files: finding them, folding in `extends`, and checking their words."""

from functools import cache
from pathlib import Path
from typing import Any

from tracker.config.folders import DATA, user_config
from tracker.errors import Refused
from tracker.files.documents import Document
from tracker.files.folders import listed_files
from tracker.files.schema import fit, key_of, tidied
from tracker.model.ruleset import RuleSet
from tracker.rules.borrowing import with_borrowed_words
from tracker.rules.validation import check_rule_set
from tracker.text import suggestion

DEFAULT_RULES = "d20"
RULES_VERSION = 1
MAX_EXTENDS = 16


def rule_set_files() -> dict[str, Path]:
    """The bundled rule sets, and the user's in the `rules` folder of the config folder, by name."""
    found: dict[str, Path] = {}
    for folder in (DATA / "rules", user_config("rules")):
        for path in listed_files(folder, ".toml"):
            found.setdefault(path.stem.lower(), path)
    return found


def load_rules(name: str = DEFAULT_RULES, beside: Path | None = None) -> RuleSet:
    """Load a rule set by name or by path. A relative path starts from the folder `beside`."""
    path = _locate(name, beside or Path())
    return _bundled(path) if path.parent == DATA / "rules" else _load(path)


def _locate(name: str, folder: Path) -> Path:
    known = rule_set_files()
    if found := known.get(name.strip().lower()):
        return found
    try:
        for path in (folder / Path(name).expanduser(), folder / f"{name}.toml"):
            if path.is_file():
                return path
    except (OSError, RuntimeError):  # no such user, or too long to be a file's name
        pass
    raise Refused(
        f'There is no rule set "{name}".{suggestion(name, known)} Use {", ".join(known)}, or a file\'s path.'
    )


def _load(path: Path) -> RuleSet:
    document = Document(path)
    with document.at():
        rules = with_borrowed_words(fit(_flatten(document, ()), RuleSet))
        check_rule_set(rules)
    return rules


_bundled = cache(_load)


def _flatten(document: Document, children: tuple[Path, ...]) -> dict[str, Any]:
    own = {key_of(key): value for key, value in document.data.items()}
    with document.at("version"):
        if fit(own.pop("version", RULES_VERSION), int) > RULES_VERSION:
            raise Refused("This rule set is for a newer version of the tracker. Upgrade the tracker.")
    inherited: dict[str, Any] = {}
    with document.at("extends"):
        if parent := fit(own.pop("extends", ""), str):
            chain = (*children, document.path.resolve())
            path = _locate(parent, document.path.parent)
            if path.resolve() in chain:
                raise Refused(f'"{parent}" leads back to this file.')
            if len(chain) > MAX_EXTENDS:
                raise Refused(f"A chain of rule sets may be at most {MAX_EXTENDS} long.")
            inherited = _flatten(Document(path), chain)
            inherited.pop("title", None)
    with document.at("drop"):
        for dotted in fit(own.pop("drop", []), list[str]):
            _drop(inherited, dotted)
    with document.at():
        return _merged(inherited, {"name": document.path.stem} | tidied(own, RuleSet, partial=True))


def _drop(inherited: dict[str, Any], dotted: str) -> None:
    *tables, last = dotted.lower().split(".")
    table: Any = inherited
    for key in tables:
        table = table.get(key) if isinstance(table, dict) else None
    if not isinstance(table, dict) or last not in table:
        raise Refused(f'There is no "{dotted}" to drop.')
    del table[last]


def _merged(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key. Anything else, a list included, is replaced."""
    return inherited | {
        key: _merged(inherited[key], value) if isinstance(value, dict) and key in inherited else value
        for key, value in own.items()
    }
