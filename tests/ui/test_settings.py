"""Settings and themes, as files and in the app."""

from importlib import import_module
from pkgutil import walk_packages

import pytest
from rich.style import Style

import tracker.ui
from tests.ui.playing import FOES, PARTY, session_after
from tracker.config.folders import user_config
from tracker.config.key_names import KEY_NAMES
from tracker.config.settings import load_settings, remember_theme, settings_path
from tracker.config.themes import load_theme, theme_paths
from tracker.errors import BadFile
from tracker.ui.screens.base import TrackerScreen


def write(name, text):
    path = user_config(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def test_the_bundled_themes_have_the_same_styles():
    themes = [load_theme(path) for path in theme_paths().values()]
    assert {each.name for each in themes} == {"dark", "light", "high-contrast", "ansi"}
    assert len({tuple(each.styles) for each in themes}) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[styles]\nfoo = "red"', 'line 2, styles, foo: There is no style "foo". Did you mean "foe"?'),
        ('[styles]\nfoe = "reddish"', '"reddish" is not a style'),
        ('[styles]\nfoe = "link https://example.com"', "is not a style"),
        ('extends = "mine"\n[styles]', "A theme can extend ansi, dark"),
    ],
)
def test_a_bad_theme_names_the_place_and_the_cause(text, words):
    with pytest.raises(BadFile) as caught:
        load_theme(write("themes/mine.toml", text))
    assert words in str(caught.value)


def test_settings_as_people_type_them():
    text = '\ufeffLow-Bandwidth = "yes"\r\n[Keys]\r\nNext = ["N", "Ctrl+N"]\r\nundo = "z"\r\nquit = []'
    settings = load_settings(write("settings.toml", text))
    assert settings.low_bandwidth
    assert settings.keys == {"next": ("N", "ctrl+n"), "undo": ("z",), "quit": ()}


def test_a_key_that_no_terminal_sends_is_refused():
    with pytest.raises(BadFile, match='line 2, keys, next: "hyper" is not a key'):
        load_settings(write("settings.toml", '[keys]\nnext = "hyper"'))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# mine\r\nTheme = 'dark'  # for now\r\n", '# mine\r\nTheme = "light"  # for now\r\n'),
        ('# mine\n[keys]\ntheme = "t"\n', '# mine\ntheme = "light"\n\n[keys]\ntheme = "t"\n'),
        ('theme = """dark"""', 'theme = "light"\n'),
    ],
)
def test_remembering_a_theme_changes_nothing_else(before, after):
    path = write("settings.toml", before)
    remember_theme("light", path)
    assert path.read_bytes().decode() == after


def test_settings_that_cannot_be_read_are_left_alone():
    path = write("settings.toml", text := "theme = ")
    with pytest.raises(BadFile):
        remember_theme("light", path)
    assert path.read_text() == text


def test_a_users_theme_is_chosen_and_remembered(play):
    write("themes/Mine.toml", 'extends = "light"\n[styles]\nfoe = "bold green"')
    play(session_after()).press("T5")
    assert load_settings(settings_path()).theme == "mine"
    styles = play(session_after()).app.inks.theme.styles
    assert styles == load_theme(theme_paths()["light"]).styles | {"foe": Style.parse("bold green")}


def test_a_rebound_key_moves_in_the_hints_too(play):
    write("settings.toml", '[keys]\nnext = "d"')
    player = play(session_after(PARTY, *FOES, "start"))
    player.press("nd")
    assert player.view.attacker.label == "Bo"
    assert "d next" in player.text
    assert "d damage" not in player.text


def test_an_unknown_key_name_is_refused():
    with pytest.raises(BadFile, match=r'line 2, keys, nxet: No key is called "nxet"\. Did you mean "next"'):
        load_settings(write("settings.toml", '[keys]\nnxet = "y"'))


def test_the_key_names_are_those_of_every_screen():
    for module in walk_packages(tracker.ui.__path__, "tracker.ui."):
        import_module(module.name)
    kinds, names = [TrackerScreen], set()
    for kind in kinds:
        kinds += kind.__subclasses__()
        names |= {each.name for group in kind.KEYS.values() for each in group}
    assert set(KEY_NAMES) == names


@pytest.mark.parametrize(
    ("text", "words"), [("asci = true", "Settings not used"), ('theme = "drak"', '"dark"?')]
)
def test_bad_settings_are_reported_and_the_fight_goes_on(play, text, words):
    write("settings.toml", text)
    player = play(session_after(PARTY))
    assert words in player.text
    player.press("n")
    assert player.view.state.round == 1


def test_ascii_only(play):
    write("settings.toml", "ascii = true")
    player = play(session_after(PARTY, 'add "Zoë 龍" ac 9 hp 9', "start", "damage ana 30"))
    player.press("?<end>")
    assert all(row.isascii() and len(row) == 80 for row in player.rows)
