"""Stat blocks in Markdown: Homebrewery's two syntaxes, GM Binder's, and plain headings.

The top of a block goes to the reader as text. Below it, the bold names say exactly where each passage begins.
"""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.found import Find, Found, ready
from tracker.importers.markup import plain
from tracker.importers.statblock import Passage, split_text
from tracker.importers.statblock.header import LABEL
from tracker.importers.values import lair_passages, passage

_MARKUP = re.compile(r"^[#|>]|\*\*|__|</|<br", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_QUOTES = re.compile(r"(?:[ \t]*+>)*+[ \t]*+")
_HEADING = re.compile(r"(#{1,6}+) *+(.+)")
_ARMOUR = re.compile(
    r"[-*+|]? *+(?:[*_]{2,3}|<b>|<strong>)(?:armou?r class|ac)(?![a-z])\W{0,12}\d", re.IGNORECASE
)
_LAYOUT = re.compile(r"\\(?:page|column)\w*(?: ?\{.*)?|[-_*:|# ]*|```.*")
_CURLIES = re.compile(r"""\{\{(?:[\w,#%.:-]|"[^"\n]{0,200}")*+ ?|\}\}|\{[\w-]{1,30}:[^{}\n]{0,300}\}""")
_BOLD = re.compile(
    r"(?:[-*+] +)?(?:[*_]{2,3}|(?:<(?:b|strong|i|em)>){1,2}) ?([^*_<]{1,120}?)(?:[*_]{1,3}|</)"
)
_PART_OF_PASSAGE = re.compile(
    r"(?:at will|cantrips?|[0-9]|hit|miss|(?:\w+ )?failure|success|trigger|response)\b[^.]{0,30}$"
    r"|[0-9]\w* ?(?:/|level)|(?:melee|ranged)\b.* attack(?: roll)?:|\w+ saving throw:",
    re.IGNORECASE,
)
_SECTIONS = {
    **dict.fromkeys(("traits", "features", "special traits", "special abilities", "abilities"), "traits"),
    "actions": "actions",
    "bonus actions": "bonus_actions",
    "reactions": "reactions",
    **dict.fromkeys(("legendary actions", "mythic actions"), "legendary_actions"),
    "lair actions": "lair_actions",
}
_LOOKS_BACK = 12  # lines from the armor class up to the name


def find_stat_blocks(text: str) -> list[Find]:
    """A block without a heading and a bold armor class is read as plain text."""
    if not _MARKUP.search(text):
        return [ready(block.name[:60], block) for block in split_text(text)]
    lines = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    bare = [line[len(_quotes(line)) :].strip() for line in lines]
    tops: list[int] = []
    for at, line in enumerate(bare):
        if _ARMOUR.match(line):
            above = range(at - 1, max(at - _LOOKS_BACK, tops[-1] if tops else -1), -1)
            if (top := next((each for each in above if _HEADING.match(bare[each])), None)) is not None:
                tops.append(top)
    finds, rest = [], list(bare)
    for top, limit in zip(tops, [*tops[1:], len(lines)], strict=False):
        own = list(_own_lines(lines, bare, top, limit))
        finds.append(Find(f"line {top + 1} ({_words(bare[top])[:60]})", partial(_read, bare[top], own)))
        rest[top : top + 1 + len(own)] = [""] * (1 + len(own))
    words = (_words(_CURLIES.sub("", line)) for line in rest if not _LAYOUT.fullmatch(line))
    return finds + [ready(block.name[:60], block) for block in split_text("\n".join(words))]


def _quotes(line: str) -> str:
    found = _QUOTES.match(line)
    return found[0] if found else ""


def _section(line: str) -> str | None:
    words = re.sub(r" ?\(.*", "", plain(line[:100]).strip("#: ").lower())
    return _SECTIONS.get(words) or _SECTIONS.get(f"{words}s")


def _own_lines(lines: list[str], bare: list[str], top: int, limit: int) -> Iterator[str]:
    """Down to the end of its quotation, its braces or its heading, without what only lays out the page."""
    quoted, level, depth = ">" in _quotes(lines[top]), len(bare[top]) - len(bare[top].lstrip("#")), 0
    for at in range(top + 1, limit):
        depth += bare[at].count("{{") - bare[at].count("}}")
        line = _CURLIES.sub("", bare[at]).strip()
        heading = _HEADING.match(line)
        if heading and len(heading[1]) <= level and not _section(line):
            return
        if _LAYOUT.fullmatch(line) or not plain(line):
            yield ""
        elif quoted and ">" not in _quotes(lines[at]) and not lines[at - 1].strip():
            return
        else:
            yield line
        if depth < 0:
            return


def _read(heading: str, own: list[str]) -> list[Found]:
    armour = next((at for at, line in enumerate(own) if _ARMOUR.match(line)), 0)
    body = next((at for at in range(armour, len(own)) if _section(own[at]) or _name(own[at])), len(own))
    words = [_words(line) for line in (heading, *own)]
    blocks = split_text("\n".join(words[: body + 1]))
    if not blocks:
        raise Refused("This needs a figure for its armor class and one for its hit points.")
    sections = _sections(own[body:])
    if not any(each.name for passages in sections.values() for each in passages):
        return list(split_text("\n".join(words)))
    legendary = sections.pop("legendary_actions", [])
    block = replace(
        blocks[0],
        **{key: getattr(blocks[0], key) + tuple(passages) for key, passages in sections.items() if key},
        legendary_actions=tuple(each for each in legendary if each.name),
        legendary_intro=" ".join(each.text for each in legendary if not each.name),
        text="\n".join(filter(None, words)),
    )
    return [block]


def _words(line: str) -> str:
    """Two hyphens are Homebrewery's dash, which it also uses for a minus."""
    line = re.sub(r"^#+|^[-+*] +(?=[*_<])|::|(?<!-)-(?=-\d)", "", plain(line) if "|" in line else line)
    return " ".join(plain(line.replace("|", " ")).split())


def _name(line: str) -> str:
    """The bold words that open a passage, if these do."""
    found = _BOLD.match(line)
    name = plain(found[1]) if found else ""
    is_label = (
        LABEL.fullmatch(name) or "::" in line or name.lower().rstrip(":") in ("source", "proficiency", "pb")
    )
    return "" if is_label or _PART_OF_PASSAGE.match(name) or not name[:1].isalnum() else name


def _sections(lines: list[str]) -> dict[str, list[Passage]]:
    found: dict[str, list[list[str]]] = {}
    section, fresh = "traits", True
    for before, line in zip(["", *lines], lines, strict=False):
        words = _words(line)
        if (heading := _section(line)) or _HEADING.match(line):
            # A heading of the author's own, such as "Villain Actions", has actions or is lore.
            section, fresh = heading or ("actions" if "action" in words.lower() else ""), True
        elif name := _name(line.replace("::", "")):
            name = " ".join(name.split())
            rest = words.partition(name)[2]
            limit = re.match(r" ?\([^()]{1,60}\)(?=[.:])", rest)  # a recharge outside the bold
            name, rest = (name + limit[0], rest[limit.end() :]) if limit else (name, rest)
            found.setdefault(section, []).append([name, rest.lstrip(".: ")])
            fresh = False
        elif words and (fresh or (section == "lair_actions" and line[:2] in ("- ", "* "))):
            found.setdefault(section, []).append(["", words.removeprefix("- ")])
            fresh = False
        elif words:
            wrapped = before and not re.match(r"[-*+] |[^.:]{1,40}:", line)
            found[section][-1] += [" " if wrapped else "\n", words.removeprefix("- ")]
    sections = {key: [passage(name, "".join(text)) for name, *text in each] for key, each in found.items()}
    return sections | {"lair_actions": list(lair_passages(sections.get("lair_actions", ())))}
