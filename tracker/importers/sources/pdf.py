"""The text of a PDF, page by page. Pictures are never decoded."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pypdf
from pypdf.errors import DependencyError, LimitReachedError
from pypdf.generic import DecodedStreamObject, NameObject

from tracker.errors import Refused
from tracker.importers.statblock.header import LABEL

MAX_PDF = 256 * 2**20  # bytes; most of an adventure is pictures
MAX_PAGES = 1_000
MAX_PAGE = 2**20  # bytes that set one page's text, unpacked. Reading them takes a hundred times as much
MAX_DRAWING = 64 * 2**20  # bytes that draw all pages
_MAX_INDEX = 16 * 2**20  # bytes in one page's drawing or one of the file's own tables, unpacked
_TAIL = 2**20  # bytes in which the mark of its end is looked for
_STREAMS = ("zlib", "lzw", "run_length", "brotli", "ascii85", "array_based_stream")
_FEWEST_LETTERS = 20  # on a page that is more than a picture with a number
_PATHS = re.compile(rb"(?<!\S)(?:(?:(?:[-\d.]{1,20}+\s){2,6}+(?:[mlcvy]|re)|[hfSn]|f\*)\s++)++")
# Where a bold name has no full stop, a wide gap is all that shows its end.
_BOLD_NAME = re.compile(
    r"^((?:[A-Z][\w'’/-]+ (?:of |the ){0,2}){0,3}[A-Z][\w'’/-]+(?: \([^()\n]{1,40}\))?)"
    r"  (?=[A-Z][a-z]* [\w(])",
    re.M,
)
# Some printer drivers set a page in upright strips, so that each line comes in pieces far apart.
_CUT_LABEL = re.compile(r"^Armor C(?:l|la|las)?\nHit P", re.M)
_HEADINGS = ("Actions", "Bonus Actions", "Reactions", "Legendary Actions", "Lair Actions")
# A browser prints small capitals as glyphs that stand for no letter.
_SMALL_CAPITALS = {re.sub("[a-z]", "\0", heading): heading for heading in _HEADINGS}

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it tells of each flaw that it works round


class PdfText(NamedTuple):
    text: str
    unread: list[int]  # the numbers of pages that are damaged, or past the limit
    pictures: list[int]  # and of those without text


def read_pdf(path: Path) -> PdfText:
    with opened_pdf(path) as reader:
        read = _pages(reader)
    if not read.text and not read.unread:
        raise Refused("This PDF is a scan: it has pictures and no text. Run it through OCR first.")
    return read


@contextmanager
def opened_pdf(path: Path) -> Iterator[pypdf.PdfReader]:
    """Within the limits. Whatever goes wrong while it is read is refused."""
    if path.stat().st_size > MAX_PDF:
        raise Refused(f"This PDF is larger than the limit of {MAX_PDF // 2**20} MB.")
    try:
        with path.open("rb") as file, pypdf.apply_configuration(**_limits(_MAX_INDEX)):
            file.seek(max(path.stat().st_size - _TAIL, 0))
            if b"%%EOF" not in file.read():  # pypdf would search all of it, a byte at a time
                raise Refused("This PDF is damaged: its end is missing. Download or save it again.")
            reader = pypdf.PdfReader(file)
            if reader.is_encrypted and not reader.decrypt(""):
                raise Refused("This PDF needs a password. Open it, and save a copy without one.")
            if len(reader.pages) > MAX_PAGES:
                raise Refused(f"This PDF has more than {MAX_PAGES:,} pages. Save a part of it.")
            yield reader
    except Refused:
        raise
    except DependencyError as error:
        raise Refused("This PDF is encrypted in a way that cannot be opened here.") from error
    except Exception as error:  # on a damaged file pypdf raises errors of every kind
        raise Refused(f"This PDF is damaged, and cannot be read ({str(error)[:80]}).") from error


def _limits(most: int) -> dict[str, Any]:
    return {f"{kind}_maximum_output_length": most for kind in _STREAMS}


def _pages(reader: pypdf.PdfReader) -> PdfText:
    texts, unread, pictures, drawn = [], [], [], 0
    for number, page in enumerate(reader.pages, 1):
        try:
            text, size = _page(page)
        except Exception:
            text, size = "", MAX_PAGE
            unread.append(number)
        if (drawn := drawn + size) > MAX_DRAWING:
            raise Refused(
                f"The pages of this PDF unpack to more than {MAX_DRAWING // 2**20} MB. Save a part."
            )
        if _CUT_LABEL.search(text):
            unread.append(number)
        elif len(text.strip()) >= _FEWEST_LETTERS:
            texts.append(_as_typed(text))
        elif unread[-1:] != [number]:
            pictures.append(number)
        reader.resolved_objects.clear()  # or every picture stays in memory
    return PdfText("\n".join(texts), unread, pictures)


def _as_typed(text: str) -> str:
    text = "\n".join(_SMALL_CAPITALS.get(line.strip(), line) for line in text.split("\n"))
    return _BOLD_NAME.sub(lambda found: found[0] if LABEL.match(found[1]) else f"{found[1]}. ", text)


def _page(page: pypdf.PageObject) -> tuple[str, int]:
    """Its text, and the work that it took. A form that is drawn many times counts each time."""
    contents = page.get_contents()
    size = len(contents.get_data()) if contents is not None else 0
    if contents is not None and size > MAX_PAGE:  # it has a map or a border, drawn line by line
        words = DecodedStreamObject()
        words.set_data(_PATHS.sub(b"", contents.get_data()))
        if len(words.get_data()) > MAX_PAGE:
            raise LimitReachedError
        page[NameObject("/Contents")] = words
    with pypdf.apply_configuration(**_limits(MAX_PAGE)):
        operations = 0

        def count(*_: object) -> None:
            nonlocal operations
            if (operations := operations + 1) > MAX_PAGE // 4:
                raise _TooMuch

        try:
            return page.extract_text(visitor_operand_before=count), max(size, 4 * operations)
        except _TooMuch as error:
            raise LimitReachedError from error


class _TooMuch(BaseException):
    """Not an `Exception`, which pypdf would swallow inside a form."""
