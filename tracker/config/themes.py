"""Themes: a style for each role that text can have, from TOML files."""

from pathlib import Path

from msgspec import Struct
from rich.errors import StyleSyntaxError
from rich.style import Style

from tracker.config.folders import bundled, user_config
from tracker.errors import Misfit
from tracker.files.documents import Document
from tracker.files.folders import listed_files
from tracker.text import suggestion

DEFAULT = "dark"
SIXTEEN_COLOURS = "ansi"


class _ThemeFile(Struct, forbid_unknown_fields=True):
    styles: dict[str, str]
    title: str = ""
    extends: str = DEFAULT


class Theme(Struct, frozen=True):
    name: str
    title: str
    styles: dict[str, Style]


def theme_paths() -> dict[str, Path]:
    """Every theme by name. One of the user's takes the place of a bundled one of that name."""
    folders = bundled("themes"), user_config("themes")
    return {path.stem.lower(): path for folder in folders for path in listed_files(folder, ".toml")}


def load_theme(path: Path) -> Theme:
    """What the file leaves out comes from the bundled theme that it extends."""
    document = Document(path)
    written = document.read_as(_ThemeFile)
    bases = {file.stem: file for file in bundled("themes").glob("*.toml")}
    with document.at():
        if written.extends.lower() not in bases:
            raise Misfit(f"A theme can extend {', '.join(sorted(bases))}.", ("extends",))
        base = bases[written.extends.lower()]
        inherited = {} if base == path else load_theme(base).styles
        styles = dict(inherited)
        for role, text in written.styles.items():
            if inherited and role not in inherited:
                hint = suggestion(role, inherited) or f" The styles are {', '.join(inherited)}."
                raise Misfit(f'There is no style "{role}".{hint}', ("styles", role))
            styles[role] = _style(text, role)
    return Theme(path.stem.lower(), written.title or path.stem, styles)


def _style(text: str, role: str) -> Style:
    try:
        style = Style.parse(text)
    except StyleSyntaxError:
        style = None
    if style is None or style.link:
        examples = '"#e0b050", "bold red" or "black on #ffffff"'
        raise Misfit(f'"{text[:40]}" is not a style. Write one such as {examples}.', ("styles", role))
    return style
