"""Figures and capitals drawn in blocks, to be read from across a table."""

from functools import lru_cache

from tracker.text import in_ascii

# Five rows of dots for each character. A digit in base 32 is one row, with its lowest bit on the right.
_FONT = """
    0:75557 1:26227 2:71747 3:71317 4:55711 5:74717 6:74757 7:71222 8:75757 9:75717
    A:25755 B:65656 C:34443 D:65556 E:74647 F:74644 G:78b96 H:55755 I:72227 J:11152 K:55655 L:44447
    M:hrlhh N:9db99 O:69996 P:65644 Q:699b7 R:65655 S:34216 T:72222 U:55557 V:55552 W:hhlrh X:55255
    Y:55222 Z:71247 +:02720 -:00700 /:11244 ?:61202 .:00001 ':11000 !:11101 *:05250
"""
_GLYPHS = {entry[0]: [int(row, 32) for row in entry[2:]] for entry in _FONT.split()}
_HALVES = {"00": " ", "10": "▀", "01": "▄", "11": "█"}
HEIGHTS = {1: 3, 2: 5}  # rows, for each scale


@lru_cache(maxsize=256)
def large(text: str, scale: int = 1) -> tuple[str, ...]:
    """Rows of one width. A character that the font lacks is a space."""
    dots = [""] * 5
    for character in in_ascii(text).upper():
        glyph = _GLYPHS.get(character, [0] * 5)
        width = max(glyph).bit_length() or 1
        dots = [f"{row}{bits:0{width}b}0" for row, bits in zip(dots, glyph, strict=True)]
    dots = [row[:-1] for row in dots]
    if scale == 2:
        return tuple(row.replace("0", "  ").replace("1", "██") for row in dots)
    dots.insert(0, "0" * len(dots[0]))
    pairs = zip(dots[::2], dots[1::2], strict=True)
    return tuple("".join(_HALVES[a + b] for a, b in zip(top, bottom, strict=True)) for top, bottom in pairs)
