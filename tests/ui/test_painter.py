"""Writing only the changes must leave the terminal as a whole repaint would."""

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.color import ColorSystem
from rich.console import Console

from tracker.config.themes import load_theme, theme_paths
from tracker.ui.driver import KeyReader
from tracker.ui.painter import Painter
from tracker.ui.rows import fit, text_of, width_of, wrap

WIDTH = 30
INKS = ["plain", "dim", "key", "death", "caret", "party cursor", "bar good", "badge", "heading"]
texts = st.lists(st.sampled_from(["a", "Bc", " ", " " * 12, "龍", "■", "\x1b", "+4"]), max_size=5).map(
    "".join
)
rows = st.lists(st.tuples(texts, st.sampled_from(INKS)), max_size=6).map(tuple)
pictures = st.lists(rows.map(lambda row: fit(row, WIDTH)), min_size=2, max_size=2)


def shown(output):
    screen = pyte.Screen(WIDTH + 1, 2)
    pyte.Stream(screen).feed(output)
    cells = [screen.buffer[y][x] for y in range(2) for x in range(WIDTH)]
    unseen = {"fg": "", "bold": False}
    return [each._replace(**unseen) if each.data in " " and not each.reverse else each for each in cells]


@pytest.mark.parametrize(("theme", "colours"), [("dark", "truecolor"), ("ansi", "standard")])
@settings(max_examples=120)
@given(pictures, pictures)
def test_the_changes_give_the_same_screen_as_a_repaint(theme, colours, before, after):
    system = ColorSystem.TRUECOLOR if colours == "truecolor" else ColorSystem.STANDARD
    painter, console = Painter(load_theme(theme_paths()[theme]), system, False), Console(color_system=colours)

    def whole(picture):
        return "".join(f"\x1b[{y};1H{painter.strip(row).render(console)}" for y, row in enumerate(picture, 1))

    assert shown(whole(before) + painter.changes(before, after)) == shown(whole(after))
    assert painter.changes(after, after) == ""


def test_one_changed_figure_costs_a_few_bytes():
    painter = Painter(load_theme(theme_paths()["ansi"]), ColorSystem.STANDARD, False)
    before, after = ([fit((("Ana", "party"), (f" {hp}/30", "plain")), 80)] for hp in (24, 28))
    assert painter.changes(before, after) == "\x1b[1;6H8"


@given(rows, st.integers(6, 20))
def test_wrapping_keeps_every_letter_within_the_width(row, width):
    lines = wrap(row, width)
    assert all(width_of(each) <= width for each in lines)
    assert "".join("".join(map(text_of, lines)).split()) == "".join(text_of(fit(row, 999)).split())


@pytest.mark.parametrize(
    ("reads", "keys"),
    [
        ([b"\x1bf:"], ["escape", "f", "colon"]),
        ([b"\x1b\x1b[Aj"], ["escape", "up", "j"]),
        ([b"\x1b", b"[B"], ["down"]),
        ([b"\x1b", b""], ["escape"]),
        ([b"\x1bOP\xff\xc3", b"\xa9"], ["f1", "é"]),
        ([b"\x1b[200~a\x1bb\x1b", b"", b"[201~n"], ["ab", "n"]),
    ],
)
def test_bytes_become_the_keys_that_were_pressed(reads, keys):
    reader = KeyReader("utf-8")
    messages = [each for data in reads for each in reader.read(data)]
    assert [getattr(each, "key", None) or each.text for each in messages] == keys
