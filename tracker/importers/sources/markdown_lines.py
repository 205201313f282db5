"""Markdown and HTML as lines that say what they are: a heading, a bold name, a row of a table."""

import re
from typing import NamedTuple

from tracker.importers.markup import plain
from tracker.importers.sources.fivetools_tags import prose
from tracker.importers.sources.markdown_tables import cells_of, spell_out_tables, unquoted
from tracker.importers.statblock.header import LABEL, SIZE_LINE, spaced, with_its_label
from tracker.importers.statblock.layout import section_of
from tracker.importers.statblock.prose import SIZE, pattern, tidy

_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(style|script)\b(?:(?!<style|<script).)*?</\1>", re.DOTALL | re.IGNORECASE
)
_BLOCK = r"(?:p|li|d[dt]|t[dh]|h[1-6])"
_WRAPPED = pattern(
    rf"<({_BLOCK})\b[^<>]{{0,300}}>(?:[^<]|<(?!/?(?:{_BLOCK}|div|ul)\b)){{0,9000}}+</\1>"
    r"|<[a-z]+\s[^<>]{0,1000}+>"
)
_INDENT = re.compile(r"(?:[ \t]*+>)*+([ \t]*+)")
_HTML = {
    r"<h([1-6])\b[^<>]{0,300}>": lambda found: f"\n{'#' * int(found[1])} ",
    r"</?(?:b|strong)\b[^<>]{0,300}>": lambda _: "**",
    r"</?(?:i|em)\b[^<>]{0,300}>": lambda _: "*",
    r"<[\w-]{1,30}(?=\s+data-(?:str|dex|con|int|wis|cha)=)|\bdata-(str|dex|con|int|wis|cha)=\"(\d\d?)\">?": (
        lambda found: f" {found[1]} {found[2]} " if found[1] else ""
    ),
    r"</t[dh]>": lambda _: " ",
    r"<div\b[^<>]{0,1000}>": lambda _: "\n{{\n",
    r"</div>": lambda _: "\n}}\n",
    r"</h[1-6]>|</?(?:br|p|li|dt|dd|tr|hr)\b[^<>]{0,300}>": lambda _: "\n",
}
_TAGS = [(pattern(tag), instead) for tag, instead in _HTML.items()]
_BREAK_IN_ATTACK = pattern(r"<br ?/?>(?=\W{0,4}(?:<\w+>)?hit:)")
_HEADING = re.compile(r"(#{1,6}+)(?: ++|(?=[A-Z][^#]* )|(?<=##))(.+)")
_CALLOUT = re.compile(r"\[![\w| -]{1,60}\][+-]? *|title: *")
_LAYOUT = re.compile(r"\\(?:page|column)\w*(?: ?\{.*)?|[-_*:|#! =]*|(?:```|~~~).*|\^[\w-]+|null|undefined")
_CURLIES = re.compile(r"""\{\{(?:[\w,#%.:-]|"[^"\n]{0,200}")*+ ?|\}\}|\{[\w-]{1,30}:[^{}\n]{0,300}\}""")
_MARKED = re.compile(r"(?:[-*+•] +|\d{1,2}\. +)?(?P<marks>[*_]{1,4}+) ?(?P<name>[^*_]{1,120}?)[*_]")
_ROLLS = pattern(r"\d to hit|\bdc \d|[a-z]\. [a-z]|\| *+(?:\+\d\d? *+)?\|(?:[^|]*+\|)? *+\d+d\d")
# Obsidian's tags, where they stand for the challenge rating or the type: "#cr5", "Large #aberration".
_FIGURE_TAG = pattern(r"(?<![\w#(\[])#cr[-/]?(\d{1,2}(?:[/-]\d)?)(?![\w/-])|(?<=\w )#(?=[a-z]{3,12} ?[,(])")
# A heading that is really a trait or an action: "### Psionics." or "### Bite. Melee Weapon Attack: …".
_PASSAGE = re.compile(
    r"([A-Z][^.:]{2,60}?(?=(?<! Jr)(?<! Sr)\.$|[.:] (?:Melee|Ranged|\+\d))"
    r"|(?:Innate )?Spellcasting\b[^.:]{0,50}$|Spells(?: Known| Prepared)?(?: \([^()]{0,80}\))?$"
    r"|Multiattack$|[A-Z][^.:(]{2,40}\((?:Recharge|\d/Day)[^()]{0,40}\))"
)
_UNDERLINE = re.compile(r"={3,}|-{4,}")
_PLAIN_TITLE = re.compile(r"[A-Z][\w ,'()-]{1,60}")
_TITLES_A_BLOCK = re.compile(r"(?!(?:See|Use|Uses|The)\b)(?:[A-Z][\w'-]* ){1,5}Stat ?[Bb]lock:?")
_PICTURES = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f]+ ?")
_ADMONITION = re.compile(r'[!?]{3}\+? [\w -]{1,30} "(.*)"')
_SIZE_IN_BRACKETS = pattern(rf"\(({SIZE})\) \((\w+)\)")
_NAME_AND_KIND = pattern(
    rf"^(\*\*[^*:.]{{2,60}}\*\*|#+ [^*_#]{{2,60}}?(?= [*_]))(?:,| ?[-—–|·])? "
    rf"(?=[*_]{SIZE} [\w ,()-]{{3,80}}[*_]$)"
)
_SPELL_ROW = re.compile(r"\| *+\**([1-9](?:st|nd|rd|th))\** *+\| *+(\d) *+\|([^|]*+)\|")
_ONLY_LINKS = re.compile(r"(?:#[\w/-]++ *+|\[\[[^\[\]]*+\]\] *+)++")
TITLE_LEVEL = 7  # of a callout's title, which is under any heading


class Line(NamedTuple):
    number: int
    words: str  # without markup; empty if it only lays out the page
    level: int = 0  # of a heading
    marked: str = ""  # the bold or italic words that open it
    bold: bool = False
    bullet: bool = False
    quoted: bool = False
    braces: int = 0  # how many of Homebrewery's or HTML's blocks it opens, less those that it closes
    blank: bool = False
    link: bool = False  # it is only a link to another note
    indent: int = 0
    rule: bool = False  # it is a line across the page
    compact: bool = False  # it is a part of a line that has a whole creature
    headed: bool = False  # it is a passage's name, though it was set as a heading


def read_lines(text: str) -> list[Line]:
    shown = _HIDDEN.sub(lambda found: "\n" * found[0].count("\n"), text)
    written = (_WRAPPED.sub(_unwrapped, shown) if "</" in shown else shown).split("\n")
    rows = [unquoted(line) for line in written]
    spell_out_tables(rows)
    _mark_underlined(rows)
    lines = []
    for number, (whole, row) in enumerate(zip(written, rows, strict=True), 1):
        if "<" in row or "data-" in row:
            row = _BREAK_IN_ATTACK.sub(" ", row)
            for tag, instead in _TAGS:
                row = tag.sub(instead, row)
        row = _NAME_AND_KIND.sub(r"\1\n", row)
        quoted = whole.lstrip().startswith(">")
        pieces = [piece.strip() for piece in row.split("\n") if piece.strip()] or [""]
        indent = len(margin[1].expandtabs(4)) // 2 if (margin := _INDENT.match(whole)) else 0
        blank = not whole.strip()
        lines += [
            _line(number, piece)._replace(quoted=quoted, blank=blank, indent=indent) for piece in pieces
        ]
    return lines


def _unwrapped(found: re.Match[str]) -> str:
    """In HTML a line break is a space. The breaks go after it, so that each line keeps its number."""
    return " ".join(found[0].split()) + "\n" * found[0].count("\n") if "\n\n" not in found[0] else found[0]


def _mark_underlined(rows: list[str]) -> None:
    """A heading may be a line of its own with `===` or `---` under it."""
    for at, (before, row, after) in enumerate(zip(["", *rows], rows, rows[1:], strict=False)):
        if (
            not before
            and _UNDERLINE.fullmatch(after)
            and _PLAIN_TITLE.fullmatch(row)
            and not LABEL.match(row)
            and not SIZE_LINE.match(row)
        ):
            rows[at : at + 2] = [f"{'#' if after[0] == '=' else '##'} {row}", ""]


def _line(number: int, row: str) -> Line:
    braces = row.count("{{") - row.count("}}")
    row = prose(row) if "{@" in row else row
    row = _ADMONITION.sub(r"title: \1", row if row.isascii() else _PICTURES.sub("", row))
    row = _FIGURE_TAG.sub(
        lambda found: f"CR {found[1].replace('-', '/')}" if found[1] else "", _CURLIES.sub("", row)
    ).strip()
    if _LAYOUT.fullmatch(row):
        return Line(number, "", braces=braces, rule=row[:3] in ("---", "***", "___"))
    if heading := _HEADING.match(row):
        words = _words(heading[2])
        if (
            (named := _PASSAGE.match(words))
            and not LABEL.fullmatch(named[1])
            and section_of(named[1]) is None
        ):
            return Line(number, words, level=0, marked=named[1], bold=True, braces=braces, headed=True)
        return Line(number, _words(heading[2].rstrip("# ")), len(heading[1]), braces=braces)
    if callout := _CALLOUT.match(row):
        words = _words(row[callout.end() :])
        return Line(number, words, TITLE_LEVEL if words else 0, braces=braces)
    if _TITLES_A_BLOCK.fullmatch(row):
        return Line(number, _words(row), TITLE_LEVEL, braces=braces)
    if spells := _SPELL_ROW.fullmatch(row):
        return Line(number, f"{spells[1]} level ({spells[2]} slots): {_words(spells[3])}", bullet=True)
    if row.startswith("|") and _ROLLS.search(row):  # a table of actions, each named in its first cell
        name, *cells = [cell for cell in map(_words, cells_of(row)) if cell] or [""]
        if cells and not LABEL.match(name) and not _ROLLS.search(name):
            return Line(
                number,
                f"{name.rstrip('.:')}. {', '.join(cells)}",
                level=0,
                marked=name.rstrip(".:"),
                bold=True,
                bullet=True,
            )
    bullet = row[:2] in ("- ", "* ", "+ ", "• ") and not re.match(r". \d+\)", row)  # or dice that wrapped
    row = _SIZE_IN_BRACKETS.sub(r"\1 \2", row)
    row = row.strip("| ") if row.startswith("|") else row.replace(" | ", "; ")
    marked = _MARKED.match(row.replace("::", ""))
    name, bold = (_words(marked["name"]), len(marked["marks"]) > 1) if marked else ("", False)
    return Line(
        number,
        with_its_label(_words(row[2:] if bullet else row)),
        0,
        name,
        bold,
        bullet,
        braces=braces,
        link=bool(_ONLY_LINKS.fullmatch(row)),
    )


def _words(row: str) -> str:
    """Two hyphens are Homebrewery's dash, which it also uses for a minus."""
    row = re.sub(r"(?<!-)-(?=- ?\d)", "", plain(row).replace("::", " ").replace("|", " ").replace("==", ""))
    return " ".join(spaced(tidy(row)).split())
