"""What every view's key table can offer: help, the palette and themes."""

from collections.abc import Iterable
from functools import partial
from itertools import zip_longest

from tracker.config.settings import remember_theme, settings_path
from tracker.config.themes import load_theme, theme_paths
from tracker.ui.keys import Key
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.prompts.pager import Pager
from tracker.ui.rows import Row, fit, wrap
from tracker.ui.view import View

_COLUMN = 56  # the least width of a column of the help


def show_help(view: View) -> None:
    view.open(Pager("Help", lambda width: [*_key_rows(view, width), *view.more_help()], widest=170))


def _key_rows(view: View, width: int) -> list[Row]:
    count = max(1, width // _COLUMN)
    each_width = width // count - 2 * (count > 1)
    groups: list[list[Row]] = []
    for heading, keys in view.keymap.table.items():
        rows: list[Row] = [((heading, "heading"),)]
        for each in keys:
            if each.listed:
                named = view.keymap.keys_for(each.name) or ["(palette)"]
                row = ((f"{each.shown or ' '.join(named):>11}  ", "key"), (each.about, "plain"))
                first, *rest = wrap(row[1:], each_width - len(row[0][0]), 0)
                rows += [(row[0], *first), *(((" " * 13, "plain"), *more) for more in rest)]
        if len(rows) > 1:
            groups.append([*rows, ()])
    columns: list[list[Row]] = [[] for _ in range(count)]
    for group in groups:
        min(columns, key=len).extend(group)
    lines = zip_longest(*columns, fillvalue=())
    return [tuple(span for row in line for span in fit(row, width // count)) for line in lines]


def show_palette(view: View, more: Iterable[Choice] = ()) -> None:
    keymap = view.keymap
    choices = [
        Choice(each.about, partial(each.run, view), ((keymap.key_for(each.name), "key"),))
        for each in keymap.named.values()
        if each.listed and not each.shown and each.name != "palette"
    ]
    view.open(Menu("Do anything", [*choices, *more], search=True))


def choose_theme(view: View) -> None:
    def wear(name: str) -> None:
        view.tracker.wear(load_theme(paths[name]))
        remember_theme(name, settings_path())
        caveat = " This terminal will still start in 16 colours." * view.tracker.is_plain
        view.say(f"The theme is now {view.tracker.painter.theme.title}.{caveat}")

    paths, worn = theme_paths(), view.tracker.painter.theme.name
    choices = [Choice(name, partial(wear, name), "in use" if name == worn else "") for name in paths]
    view.open(Menu("Theme", choices, start=list(paths).index(worn) if worn in paths else 0))


THEME = Key("theme", "T", "Choose a theme", choose_theme)
PALETTE = Key("palette", "p ctrl+p", "Search all that can be done", show_palette, "palette")
QUIT = Key("quit", "q", "Quit", lambda view: view.app.exit(), "quit")
HELP = Key("help", "? f1", "Help", show_help, "help")
