"""The user's settings file."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.json import encode

from tracker.config.folders import user_config
from tracker.config.key_names import KEY_NAMES
from tracker.errors import Misfit, NotStored
from tracker.files.atomic import write_atomically
from tracker.files.documents import Document, read_bytes
from tracker.text import suggestion

_NAMED_KEY = re.compile(
    r"ctrl\+[a-z]|f[1-9]|f1[0-2]|(shift\+|ctrl\+)?(up|down|left|right|home|end|pageup|pagedown)"
    r"|space|enter|escape|tab|shift\+tab|backspace|delete|insert"
)
_THEME_VALUE = re.compile(r"""^([ \t]*["']?theme["']?[ \t]*=[ \t]*)("[^"\n]*"|'[^'\n]*')""", re.I | re.M)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    theme: str = "dark"
    low_bandwidth: bool = False
    ascii: bool = False
    mouse: bool = True
    odds: bool = True
    keys: dict[str, tuple[str, ...]] = {}  # the name of what a key does -> its keys


def settings_path() -> Path:
    return user_config("settings.toml")


def load_settings(path: Path) -> Settings:
    document = Document(path)
    settings = document.read_as(Settings)
    with document.at("keys"):
        for name, keys in settings.keys.items():
            if name not in KEY_NAMES:
                raise Misfit(f'No key is called "{name[:40]}".{suggestion(name, KEY_NAMES)}', (name,))
            settings.keys[name] = tuple(_key(each, name) for each in keys)
    return settings


def _key(written: str, name: str) -> str:
    if len(written) == 1 and written.isprintable():
        return written
    if not _NAMED_KEY.fullmatch(key := written.lower().replace(" ", "")):
        examples = '"x", "X", "ctrl+x", "f2", "space" or "pageup"'
        raise Misfit(f'"{written[:40]}" is not a key. Write one such as {examples}.', (name,))
    return key


def remember_theme(name: str, path: Path) -> None:
    """Change that one value, and keep the user's comments and layout as they are."""
    before = Document(path).data if path.exists() else {}
    text = read_bytes(path).decode("utf-8-sig") if path.exists() else ""
    value = encode(name).decode()
    line_end = "\r\n" if "\r\n" in text else "\n"
    replaced = _THEME_VALUE.sub(lambda found: found[1] + value, text, count=1)
    field = next((each for each in before if each.lower() == "theme"), "theme")
    for edited in (replaced, f"theme = {value}{line_end}{text}"):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(edited) == before | {field: name}:
                write_atomically(path, edited.encode())
                return
    raise NotStored(f"{path} was left as it is. To keep this theme, put theme = {value} in it.")
