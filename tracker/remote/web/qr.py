"""A link as a QR code, two modules to a cell."""

from itertools import zip_longest

_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def qr_rows(link: str) -> list[str]:
    """The blocks are the dark modules, so draw them black on white whatever the theme."""
    import segno

    modules = [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=2)]
    pairs = zip_longest(modules[::2], modules[1::2], fillvalue=[0] * len(modules))
    return ["".join(_BLOCKS[cell] for cell in zip(upper, lower, strict=True)) for upper, lower in pairs]
