"""Where the tracker's files are."""

from pathlib import Path

_APP = "d20-tracker"
_PACKAGE = Path(__file__).resolve().parent.parent

DATA = _PACKAGE / "data"  # rule sets and bestiaries


def bundled(name: str) -> Path:
    """`themes` or `sample_encounters`: inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / "_bundled" / name
    return installed if installed.exists() else _PACKAGE.parent / name


def user_data(name: str = "") -> Path:
    """Fights, encounters, parties and the library. The folder may not exist yet."""
    from platformdirs import user_data_path

    return user_data_path(_APP, appauthor=False) / name


def phones_door() -> Path:
    """While the players' page is served, this tells the app how to reach its server."""
    return user_data("phones_door.json")


def user_config(name: str = "") -> Path:
    """Settings, themes and rule sets. The folder may not exist yet."""
    from platformdirs import user_config_path

    return user_config_path(_APP, appauthor=False) / name
