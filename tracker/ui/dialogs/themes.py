"""The list of themes."""

from functools import partial

from tracker.config.settings import remember_theme, settings_path
from tracker.config.themes import load_theme, theme_paths
from tracker.ui.base_app import Page
from tracker.ui.dialogs.menu import Choice, Menu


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
