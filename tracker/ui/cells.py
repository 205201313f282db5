"""What the terminal has in each cell, so that only the cells that change are sent.

Textual repaints a changed line from its widget's left edge and restates every colour for each span. Over a
slow link that is most of the cost of a key. Every widget's text passes here, so this is also where it is
spelt in ASCII, loses its colours or loses any control character.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle, groupby
from operator import itemgetter
from typing import NamedTuple

from rich.cells import get_character_cell_size
from rich.color import ColorSystem
from rich.style import Style
from textual.geometry import Offset, Size
from textual.strip import Strip

from tracker.text import in_ascii, printable

_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7", "strike": "9"}
_SEEN_ON_A_SPACE = {"4", "7", "9"}
_SIGNS = dict(zip("─│┌┐└┘├┤┬┼█■░·•►»→←↑↓▲▼…×−–—≥≤♦◊", "-|++++++++##..**>><^v^v~x---><@&", strict=True))
_SIGNS |= dict.fromkeys("╭╮╰╯", "+") | dict.fromkeys("▁▂▃▄▅▆▇▉▊▋▌▍▎▏▀", " ") | {"━": "-", "▌": "|"}
_STRETCH = re.compile(r"(^ +$| {2,})")
_SHORT_GAP = 4  # unchanged cells that are cheaper to write again than to jump
_LONG_BLANK = 10  # spaces that are cheaper to erase than to write


class Pen(NamedTuple):
    """The parameters of the escape sequence that sets a style."""

    attributes: frozenset[str] = frozenset()
    colour: str = "39"
    ground: str = "49"


_PLAIN = Pen()
_Cell = tuple[str, Pen]  # the second half of a wide character is ""


_UNKNOWN: _Cell = ("\0", _PLAIN)


class Cells:
    def __init__(self, colours: ColorSystem | None = None, *, ascii_only: bool = False) -> None:
        """Without `colours` only bold, reverse and the like are used."""
        self.colours, self.ascii_only = colours, ascii_only
        self._grid: list[list[_Cell]] = []
        self._caret: Offset | None = None
        self._pens = lru_cache(maxsize=1024)(self._pens_of)
        self._cells = lru_cache(maxsize=2048)(self._cells_of)

    @property
    def lines(self) -> list[str]:
        return ["".join(text for text, _ in row) for row in self._grid]

    def forget(self) -> None:
        self._grid = []

    def resize(self, size: Size) -> bool:
        """Returns whether all of it must be painted."""
        if self._grid and (len(self._grid[0]), len(self._grid)) == size:
            return False
        self._grid = [[_UNKNOWN] * size.width for _ in range(size.height)]
        return True

    def changes(self, pieces: Iterable[tuple[int, int, Strip]], caret: Offset | None = None) -> str:
        """What puts each strip at its column and row, and then the terminal's cursor at the caret."""
        output = _Output()
        for left, y, strip in pieces:
            now: list[_Cell] = []
            for text, style, _ in strip:
                now += self._cells(text, style)
            row = self._grid[y]
            del now[len(row) - left :]
            if (was := row[left : left + len(now)]) != now:
                row[left : left + len(now)] = now
                _write_differences(output, left, y, was, now)
        changes = output.finish()
        if caret and (changes or caret != self._caret):
            changes += f"\x1b[{caret.y + 1};{caret.x + 1}H"
        elif changes:
            changes += "\x1b[H"  # out of the way of whatever is printed after the app
        self._caret = caret
        return changes

    def _pens_of(self, style: Style | None) -> tuple[Pen, Pen]:
        """For its letters, and for its spaces, on which most of a style does not show."""
        style = style or Style.null()
        pen = Pen(frozenset(code for name, code in _ATTRIBUTES.items() if getattr(style, name)))
        if self.colours and style.color:
            pen = pen._replace(colour=";".join(style.color.downgrade(self.colours).get_ansi_codes()))
        if self.colours and style.bgcolor:
            pen = pen._replace(ground=";".join(style.bgcolor.downgrade(self.colours).get_ansi_codes(False)))
        return pen, pen if pen.attributes & _SEEN_ON_A_SPACE else Pen(colour="", ground=pen.ground)

    def _cells_of(self, text: str, style: Style | None) -> list[_Cell]:
        pen, blank = self._pens(style)
        text = text if text.isprintable() else printable(text)
        if self.ascii_only and not text.isascii():
            text = "".join(map(_ascii_cells, text))
        space = " ", blank
        if text.isascii():
            # Only a stretch of spaces gets the blank pen, so that words go out in one piece.
            parts = zip(_STRETCH.split(text), cycle((pen, blank)))
            return [(character, its_pen) for part, its_pen in parts for character in part]
        cells: list[_Cell] = []
        last = 0
        for character in text:
            if size := get_character_cell_size(character):
                last = len(cells)
                cells += [space if character == " " else (character, pen), ("", pen)][:size]
            elif cells:
                cells[last] = (cells[last][0] + character, pen)
        return cells


def _write_differences(output: "_Output", left: int, y: int, was: list[_Cell], now: list[_Cell]) -> None:
    start = end = -_SHORT_GAP - 1
    for x in [x for x, (one, other) in enumerate(zip(was, now, strict=True)) if one != other]:
        if x - end > _SHORT_GAP:
            if start >= 0:
                output.write(left + start, y, now[start:end])
            start = x if now[x][0] else max(x - 1, 0)
        end = x + 1
    output.write(left + start, y, now[start:end])


@lru_cache(maxsize=4096)
def _ascii_cells(character: str) -> str:
    """As wide as the character, so that columns stay where they are."""
    size = get_character_cell_size(character)
    return (_SIGNS.get(character) or in_ascii(character) or "?")[:size].ljust(size)


class _Output:
    """Escape sequences that say only what the terminal does not already know."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._pen = _PLAIN
        self._x = self._y = -1

    def write(self, x: int, y: int, cells: list[_Cell]) -> None:
        for pen, run in groupby(cells, itemgetter(1)):
            texts = [text for text, _ in run]
            whole = "".join(texts)
            if len(whole) == len(texts) and all(texts):  # none is wide, and none has an accent of its own
                self._put(x, y, whole, pen, len(texts))
            else:
                for index, text in enumerate(texts):
                    if text:
                        self._put(x + index, y, text, pen, 1)
                        self._y = -1  # the terminal may measure it otherwise, so say where the next goes
            x += len(texts)

    def _put(self, x: int, y: int, text: str, pen: Pen, width: int) -> None:
        self._move(x, y)
        self._take(pen)
        # Not every terminal erases in the current background, so only its own is erased.
        if width >= _LONG_BLANK and not pen.colour and pen.ground == _PLAIN.ground:
            self._parts.append(f"\x1b[{width}X")
        else:
            self._parts.append(text)
            self._x += width

    def finish(self) -> str:
        return "".join(self._parts) + ("" if self._pen == _PLAIN else "\x1b[m")

    def _move(self, x: int, y: int) -> None:
        if y != self._y or x < self._x:
            self._parts.append(f"\x1b[{y + 1};{x + 1}H")
        elif x > self._x:
            self._parts.append(f"\x1b[{x - self._x}C")
        self._x, self._y = x, y

    def _take(self, pen: Pen) -> None:
        held = self._pen
        if not pen.colour:
            if pen.ground == held.ground and not held.attributes & _SEEN_ON_A_SPACE:
                return
            pen = Pen(held.attributes - _SEEN_ON_A_SPACE, held.colour, pen.ground)
        if pen != held:
            self._parts.append(_switch(held, pen))
            self._pen = pen


@lru_cache(maxsize=1024)
def _switch(held: Pen, pen: Pen) -> str:
    if pen == _PLAIN:
        return "\x1b[m"
    codes = []
    for code in sorted(held.attributes - pen.attributes):
        codes.append("22" if code == "1" else f"2{code}")
    kept = held.attributes - {"1", "2"} if "22" in codes else held.attributes
    codes += sorted(pen.attributes - kept)
    codes += [new for old, new in zip(held[1:], pen[1:], strict=True) if old != new and isinstance(new, str)]
    return f"\x1b[{';'.join(codes)}m"
