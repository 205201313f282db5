"""`tracker check`: say whether hand-written files can be used, and where they are wrong if not."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from tracker.characters.catalogue import KINDS, PLURALS
from tracker.characters.checking import check_file
from tracker.cli import complain
from tracker.config.settings import Settings, load_settings, settings_path
from tracker.errors import Refused, TrackerError
from tracker.files.documents import Document
from tracker.files.fields import shapes_of
from tracker.files.schema import key_of
from tracker.formats.encounters import ENCOUNTER_FIELDS, find_encounter
from tracker.formats.parties import find_party
from tracker.formats.rule_sets import load_rules
from tracker.library.load import LIBRARY, open_encounter, open_party
from tracker.model.ruleset import RuleSet
from tracker.text import printable, suggestion
from tracker.wording.words import counted


@click.command("check")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False))
def command(files: tuple[str, ...]) -> None:
    """Validate encounters, parties, rule sets, classes, themes and settings."""
    sound = True
    for name in files:
        try:
            path = _find(name)
            click.echo(printable(f"{name}: OK, {_checker(path)(path)}."))
        except TrackerError as error:
            complain(error)
            sound = False
    if not sound:
        raise SystemExit(1)


def _find(name: str) -> Path:
    try:
        return find_encounter(name)
    except TrackerError:
        with suppress(Refused):
            return find_party(name)
        raise


def _checker(path: Path) -> Callable[[Path], str]:
    """The kind of file that has most of these fields, so that a misspelt one is reported as just that."""
    if path.name.lower() == settings_path().name:
        return _settings
    keys = {key_of(key) for key in Document(path).data}
    if suggestion("styles", keys):
        return _theme
    kinds = {
        _encounter: {*ENCOUNTER_FIELDS, "name", "creatures"},
        _party: {*ENCOUNTER_FIELDS, "name", "member", "members"} - {"creature", "party"},
        _rule_set: {*shapes_of(RuleSet), "version", "extends", "drop"},
        _settings: set(shapes_of(Settings)),
        _characters: {"version", "rules", *KINDS, *PLURALS},
    }
    return max(kinds, key=lambda kind: len(keys & kinds[kind]))


def _encounter(path: Path) -> str:
    encounter = open_encounter(path)
    creatures = counted(sum(recruit.count for recruit in encounter.recruits), "creature")
    return f"an encounter of {creatures} for {encounter.rules.name}"


def _party(path: Path) -> str:
    return f"a party of {sum(recruit.count for recruit in open_party(path))}"


def _rule_set(path: Path) -> str:
    return f"a rule set with {counted(len(load_rules(str(path.absolute())).conditions), 'condition')}"


def _characters(path: Path) -> str:
    return f"{counted(check_file(Document(path), LIBRARY), 'option')} for characters"


def _theme(path: Path) -> str:
    from tracker.config.themes import load_theme

    return f'the theme "{load_theme(path).title}"'


def _settings(path: Path) -> str:
    load_settings(path)
    return "settings"
