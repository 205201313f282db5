"""Rows to what the terminal gets: whole strips for Textual, or only the cells that changed.

Textual repaints a changed line from its widget's left edge and restates every colour for each span.
Over a slow link that is most of the cost of a key, so changes are worked out and written here.
"""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import get_character_cell_size
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tracker.config.themes import Theme
from tracker.text import in_ascii
from tracker.ui.rows import Ink, Row, width_of

_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7", "strike": "9"}
_SEEN_ON_A_SPACE = {"4", "7", "9"}
_SIGNS = dict(zip("─│┌┐└┘├┤┬┼█■░·•►»→←↑↓▲▼…×−–—≥≤♦◊", "-|++++++++##..**>><^v^v~x---><@&", strict=True))
_SHORT_GAP = 4  # unchanged cells that are cheaper to write again than to jump
_LONG_BLANK = 10  # spaces that are cheaper to erase than to write


class Pen(NamedTuple):
    """The parameters of the escape sequence that sets a style."""

    attributes: frozenset[str] = frozenset()
    colour: str = "39"
    ground: str = "49"


_PLAIN = Pen()
_Cell = tuple[str, Pen]  # the second half of a wide character is ""


class Painter:
    def __init__(self, theme: Theme, colours: ColorSystem | None, ascii_only: bool) -> None:
        """Without `colours` only bold, reverse and the like are used."""
        self.theme, self._colours, self.ascii_only = theme, colours, ascii_only
        self._style = lru_cache(maxsize=None)(self._style_of)
        self._pens = lru_cache(maxsize=None)(self._pens_of)
        self._cells = lru_cache(maxsize=512)(self._cells_of)

    def strip(self, row: Row) -> Strip:
        return Strip([Segment(self._spelt(text), self._style(ink)) for text, ink in row])

    def changes(self, before: list[Row], after: list[Row]) -> str:
        """What turns one picture into another of the same size."""
        output = _Output()
        for y, (old, new) in enumerate(zip(before, after, strict=True)):
            if old != new:
                self._change_row(output, y, old, new)
        return output.finish()

    def _change_row(self, output: "_Output", y: int, old: Row, new: Row) -> None:
        shared = min(len(old), len(new))
        head = next((index for index in range(shared) if old[index] != new[index]), shared)
        tail = next((index for index in range(shared - head) if old[~index] != new[~index]), shared - head)
        was = [cell for span in old[head : len(old) - tail] for cell in self._cells(*span)]
        now = [cell for span in new[head : len(new) - tail] for cell in self._cells(*span)]
        left = width_of(new[:head])
        start = end = -_SHORT_GAP - 1
        for x in [x for x, (one, other) in enumerate(zip(was, now, strict=False)) if one != other]:
            if x - end > _SHORT_GAP:
                if start >= 0:
                    output.write(left + start, y, now[start:end])
                start = x if now[x][0] else x - 1
            end = x + 1
        if start >= 0:
            output.write(left + start, y, now[start:end])

    def _style_of(self, ink: Ink) -> Style:
        styles = self.theme.styles
        style = Style.chain(styles["screen"], *(styles[each] for each in ink.split()))
        return style if self._colours else style.without_color

    def _pens_of(self, ink: Ink) -> tuple[Pen, Pen]:
        """For its letters, and for its spaces, on which most of a style does not show."""
        style = self._style(ink)
        pen = Pen(frozenset(code for name, code in _ATTRIBUTES.items() if getattr(style, name)))
        if self._colours and style.color:
            pen = pen._replace(colour=";".join(style.color.downgrade(self._colours).get_ansi_codes()))
        if self._colours and style.bgcolor:
            pen = pen._replace(ground=";".join(style.bgcolor.downgrade(self._colours).get_ansi_codes(False)))
        return pen, pen if pen.attributes & _SEEN_ON_A_SPACE else Pen(colour="", ground=pen.ground)

    def _cells_of(self, text: str, ink: Ink) -> list[_Cell]:
        pen, blank = self._pens(ink)
        cells: list[_Cell] = []
        last = 0
        for character in self._spelt(text):
            size = 1 if character < "\x7f" else get_character_cell_size(character)
            if size:
                last = len(cells)
                cells += [(character, blank if character == " " else pen), ("", pen)][:size]
            elif cells:
                cells[last] = (cells[last][0] + character, pen)
        return cells

    def _spelt(self, text: str) -> str:
        return "".join(map(_ascii_cells, text)) if self.ascii_only and not text.isascii() else text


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
        index = 0
        while index < len(cells):
            text, pen = cells[index]
            count = 1
            while index + count < len(cells) and text == " " and cells[index + count] == cells[index]:
                count += 1
            if text:
                self._move(x + index, y)
                self._take(pen)
                # Not every terminal erases in the current background, so only its own is erased.
                if count >= _LONG_BLANK and not pen.colour and pen.ground == _PLAIN.ground:
                    self._parts.append(f"\x1b[{count}X")
                else:
                    self._parts.append(text * count)
                    self._x += count
                    if text > "\x7f" and (len(text) > 1 or get_character_cell_size(text) > 1):
                        self._y = -1  # the terminal may measure it otherwise, so say where the next goes
            index += count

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
