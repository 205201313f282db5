"""Taking Markdown, HTML and Obsidian's links out of prose."""

import html
import re

_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|\n]{0,300}\|)?([^\[\]\n]{0,300})\]\]")
_IMAGE = re.compile(r"!\[[^\[\]\n]{0,300}\]\([^()\n]{0,500}\)(?: ?\{[^{}\n]{0,500}\})?")
_LINK = re.compile(r"\[([^\[\]\n]{0,300})\]\((?:[^()\n]|\([^()\n]{0,100}\)){0,500}\)")
_DICE_ROLLER = re.compile(
    r"(?:`dice(?:-mod)?: ?(?P<dice>[^`|\n]{1,60})|\bdice: ?(?P<bare>[\w+-]{1,60})(?=\|))"
    r"(?:\|text\((?P<shown>[^()\n]{0,60})\)|\|\w{1,20}){0,9}`?"
    r"(?: \(`?(?P<printed>\d*d\d[\dd +-]{0,40}|[+-]\d{1,2})`?(?P<hit> to hit)?\))?"
)
_D20 = re.compile(r"1?d20 ?([+-]) ?(\d{1,2})")
_BREAK = re.compile(r"<(?:br|/p|/li|/div|/tr|/h[1-6]) ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,1000}>")
_EMPHASIS = re.compile(r"[*`]+|(?<!\w)_+|(?<!_)_++(?!\w)")
_CLOSE_UP = re.compile(r"(?<=[a-z)][.:])\*++(?=[\w+])")  # "*Hit:*7" has no space of its own
_ESCAPE = re.compile(r"\\(?=[^\w\s])")


def without_wikilinks(text: str) -> str:
    return _WIKILINK.sub(lambda found: "" if found[0][0] == "!" else found[1], text)


def without_html(text: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub("\n", text)))


def plain(text: str) -> str:
    """The words that a reader would see, with the line breaks kept."""
    if "[" in text:
        text = _LINK.sub(r"\1", _IMAGE.sub("", without_wikilinks(text)))
    if "dice" in text:
        text = _DICE_ROLLER.sub(_rolled, text)
    if "<" in text or "&" in text:
        text = without_html(text)
    if "\\" in text:
        text = _ESCAPE.sub("", text)
    if "*" in text:
        text = _CLOSE_UP.sub(" ", text)
    if "*" in text or "_" in text or "`" in text:
        text = _EMPHASIS.sub("", text)
    return text.strip()


def _rolled(found: re.Match[str]) -> str:
    """Obsidian's dice roller shows the average, before the dice as they are printed."""
    if bonus := _D20.fullmatch((found["dice"] or found["bare"]).strip()):
        return f"{bonus[1]}{bonus[2]}{found['hit'] or ''}"
    if found["shown"] and found["printed"]:
        return f"{found['shown']} ({found['printed']})"
    return found["shown"] or found["printed"] or found["dice"] or found["bare"]
