"""The palette, and the list of themes.

Textual's own palette gathers its results in the background, so an Enter typed ahead can come before them.
"""

from collections.abc import Callable, Iterable
from functools import partial

from tracker.config.settings import remember_theme, settings_path
from tracker.config.themes import load_theme, theme_paths
from tracker.ui.base_app import Page
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.keys import Keymap


def palette(keymap: Keymap, run: Callable[[str], object], more: Iterable[Choice] = ()) -> Menu:
    choices = [
        Choice(
            key.about, partial(run, key.name), ((keymap.key_for(key.name), "key"),), heading, words=key.words
        )
        for heading, group in keymap.table.items()
        for key in group
        if key.listed and not key.shown and key.name != "palette"
    ]
    choices.sort(key=lambda choice: not choice.words)  # moving about comes last
    return Menu("What do you want to do?", [*choices, *more], search=True)


def theme_menu(screen: Page) -> Menu:
    app = screen.tracker

    def wear(name: str) -> None:
        app.wear(load_theme(paths[name]))
        remember_theme(name, settings_path())
        caveat = " This terminal will still start in 16 colours." * app.is_plain
        screen.say(f"The theme is now {app.inks.theme.title}.{caveat}")

    paths, worn = theme_paths(), app.inks.theme.name
    choices = [Choice(name, partial(wear, name), "in use" if name == worn else "") for name in paths]
    return Menu("Theme", choices, start=list(paths).index(worn) if worn in paths else 0)
