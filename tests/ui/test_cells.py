"""Writing only the changes must leave the terminal as a whole repaint would."""

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.color import ColorSystem
from rich.console import Console
from textual.geometry import Size

from tracker.config.themes import load_theme, theme_paths
from tracker.ui.cells import Cells
from tracker.ui.rows import fit, text_of, width_of, wrap
from tracker.ui.terminal import KeyReader
from tracker.ui.theme import Inks

WIDTH = 30
INKS = ["plain", "dim", "key", "death", "caret", "party cursor", "bar good", "badge", "heading"]
texts = st.lists(st.sampled_from(["a", "Bc", " ", " " * 12, "龍", "■", "\x1b", "+4"]), max_size=5).map(
    "".join
)
rows = st.lists(st.tuples(texts, st.sampled_from(INKS)), max_size=6).map(tuple)
pictures = st.lists(rows.map(lambda row: fit(row, WIDTH)), min_size=2, max_size=2)


def painter(theme, system, size):
    """What is written for each picture in turn."""
    inks, cells = Inks(load_theme(theme_paths()[theme])), Cells(system)
    cells.resize(size)
    return inks, lambda picture: cells.changes((0, y, inks.strip(row)) for y, row in enumerate(picture))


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
    (inks, paint), console = painter(theme, system, Size(WIDTH, 2)), Console(color_system=colours)

    def whole(picture):
        return "".join(f"\x1b[{y};1H{inks.strip(row).render(console)}" for y, row in enumerate(picture, 1))

    assert shown(paint(before) + paint(after)) == shown(whole(after))
    assert paint(after) == ""


def test_one_changed_figure_costs_a_few_bytes():
    _, paint = painter("ansi", ColorSystem.STANDARD, Size(80, 1))
    before, after = ([fit((("Ana", "party"), (f" {hp}/30", "plain")), 80)] for hp in (24, 28))
    paint(before)
    assert paint(after) == "\x1b[1;6H8\x1b[H"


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


@pytest.mark.parametrize("dice", ["8d6 [1 4 2 6 6 3 5 2] +3", "2d20 [16 19]", "Ana 24/30"])
def test_a_line_never_breaks_inside_dice(dice):
    for width in range(28, 70):
        lines = wrap(((f"The mummy lord's fireball deals some damage ({dice}) to all", "plain"),), width)
        assert any(dice in text_of(line) for line in lines)
