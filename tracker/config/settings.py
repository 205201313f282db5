"""The user's settings file."""

import re
from pathlib import Path

from msgspec import Struct

from tracker.config.backups import replace_file
from tracker.config.folders import user_config
from tracker.config.key_names import KEY_NAMES
from tracker.errors import Misfit
from tracker.files.documents import Document
from tracker.text import suggestion

_NAMED_KEY = re.compile(
    r"ctrl\+[a-z]|f[1-9]|f1[0-2]|(shift\+|ctrl\+)?(up|down|left|right|home|end|pageup|pagedown)"
    r"|space|enter|escape|tab|shift\+tab|backspace|delete|insert"
)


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
            settings.keys[name] = tuple(_key(key, name) for key in keys)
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
    import tomli_w

    from tracker.files.editing import edited

    if not path.exists():
        replace_file(path, tomli_w.dumps({"theme": name}).encode())
        return
    document = Document(path)
    field = next((key for key in document.data if key.lower() == "theme"), "theme")
    replace_file(path, edited(document, document.data | {field: name}))
