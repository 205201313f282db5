"""Plain text, as copied from a PDF or a web page, to stat blocks."""

import re
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from tracker.importers.statblock.block import Passage, StatBlock
from tracker.importers.statblock.header import LABEL, SIZE_LINE, is_header_line, read_header, spaced
from tracker.importers.statblock.mending import with_intro_apart
from tracker.importers.statblock.names import without_shouting
from tracker.importers.statblock.openings import ATTACK
from tracker.importers.statblock.prose import ABILITY, ATTACK_KIND, DAMAGE_TYPE, SIZE, pattern, tidy
from tracker.importers.statblock.scores import is_score_row, read_scores

_FOOTER = pattern(
    r"(?:\d{1,4} )?System Reference Document \d(?:\.\d){1,2}(?: \d{1,4})?$|Not for resale\b"
    r"|(?:this document )?for personal use only\b"
    r"|[#=\[ -]{0,9}p(?:age ?)?\d{1,4}(?: of \d{1,4})?[\] =-]{0,9}$"
    r"|(?:https?|file)://\S+ \d{1,4}/\d{1,4}$|\d\d?/\d\d?/\d{2,4}, \d\d?:\d\d\b"  # as a browser prints them
    r"|(?:\d{1,4} )?(?:chapter|appendix|part) \w{1,3} ?[|:] .{1,60}$"
)
_FOOTER_RUN_IN = re.compile(r"^System Reference Document \d(?:\.\d){1,2}(?=[A-Za-z(])", re.MULTILINE)
# The last line of a column may run into the name or the heading that opens the next.
_COLUMN_RUN_IN = re.compile(
    rf"(?:(?<=[a-z)]\.)|(?<=\)))(?=[A-Z][\w' -]{{1,40}}\n(?:[A-Z][\w' -]{{1,40}}\n)?"
    rf"(?i:{SIZE}) [^.\n]{{3,80}}\n(?:AC|Armor) )"
    r"|(?<=[a-z)]\.)(?=[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}(?: \([^()]{1,40}\))? ?\. [A-Z])"
    r"|(?<=[a-z.)])(?=(?:(?:Bonus |Legendary |Lair )?Actions|Reactions|Traits)$)",
    re.MULTILINE,
)
_ARMOR = pattern(r"(?:armou?r class|ac)\b[:.]? ?(?:\d|$)")
_HIT_POINTS = pattern(r"\b(?:hit points|hp)\b")
_LAST_OF_HEADER = pattern(r"(?:challenge|cr|proficiency bonus)\b.*\d")
_MOVES = re.compile(r"\b(?:Speed|SPEED|STR|Str)\b")
_SECTIONS = {
    "trait": "traits",
    "special trait": "traits",
    **dict.fromkeys(("feature", "special abilitie", "abilitie", "special feature", "passive"), "traits"),
    "action": "actions",
    "attack": "actions",
    "weapon": "actions",
    "bonus action": "bonus_actions",
    "reaction": "reactions",
    "legendary action": "legendary_actions",
    "mythic action": "legendary_actions",
    "villain action": "traits",
    "lair action": "lair_actions",
    "regional effect": "",
    "description": "",
    "lore": "",
    "tactic": "",
}
_WORD = r"[A-ZÀ-Þ][\w'/&-]*,?"
_SMALL = r"(?:of|the|and|or|a|an|in|on|to|with|from|for|at|by|into|as|is|&|\+\d|\d+)"
_TITLE = re.compile(
    rf"((?:\+\d )?{_WORD}(?: (?:{_WORD}|{_SMALL})){{0,7}}(?: ?\([^()]{{1,90}}\)){{0,2}})([.:!?])(?: |$)"
)
_ANY_TITLE = re.compile(r"([^\W\d][^.:()]{0,40}(?:\([^()]{1,90}\))?)([.:]) ")
_NO_TITLE = pattern(
    r"(?:hit|miss|hit or miss|(?:\w+ )?failure.*|success|trigger|response.*|at will.*|cantrips\b.*"
    rf"|(?:melee|ranged)\b.* attack(?: roll)?|(?=\w+ ){ATTACK_KIND}(?<!magic)(?<!spell)(?<!weapon)"
    rf"|(?:{DAMAGE_TYPE} )?damage"
    r"|\w+ saving throw|legendary action uses|hit points?)$"
)
# People who type a stat block often give only the first word of a name a capital.
_TYPED_TITLE = re.compile(
    r"(?!(?:The|It|Its|If|An?|On|Each|This|They|He|She|Half|No|See|Roll)\b)"
    r"[A-Z][a-z'-]+(?: [a-z'-]+){1,2}(?: \([^()]{1,40}\))?\. "
)
_OPENS_ACTION = pattern(
    rf"(?:melee|ranged)\b[a-z ]{{0,30}}attack(?: roll)?:|{ATTACK_KIND}: ?[+-]|[+-]\d\d? to hit(?! with)"
    rf"|{ABILITY} saving throw:"
)
_DASHED_NAME = re.compile(
    rf"^([A-Z][\w' /-]{{1,30}}?(?: \([^()]{{1,40}}\))?)(?: - | ?— ?)(?=(?i:{_OPENS_ACTION.pattern}|dc \d))"
)
_DASHED_SENTENCE = re.compile(
    r"^(?!(?:The|It|If|An?|On|Each|This|They|Success|Failure|Hit|Miss|Note|Effect|Trigger)\b)"
    r"([A-Z][\w'/-]*(?: [\w'/-]+){0,3}?(?: \([^()]{1,40}\))?)(?: - | ?— ?)"
    r"(?=(?:[A-Z][a-z]*|[Tt]he)(?: \S+){4})"
)
_GOES_ON = re.compile(r"(?:(?:The|That|A) (?:target|creature)|Each creature|If|On a|Hit|Failure|Success)\b")
_LIMITED = pattern(r"[a-z][\w' -]{1,30} \((?:recharge|\d/day|costs \d)[^()]{0,40}\)[.:]")
_LIST_LINE = pattern(
    r"[-•*] |(?:cantrips?|at will|\d+/day|\d(?:st|nd|rd|th)\b)[^:.]{0,40}:|\d{1,2}[.:] (?-i:[A-Z])"
)
_ENDS_IN_LIST = pattern(r"(?:/day(?: each)?|slots?\)|at will): ?[^.:]*[a-z*]$")
_BULLET = re.compile(r"[-•*] ")
_WHOLE_SIZE_LINE = pattern(rf"{SIZE_LINE.pattern}, [a-z -]{{0,30}}(?:good|evil|neutral|unaligned|alignment)")
_LONGEST_HEADER = 30  # lines
_LOOKS_BACK = 4  # lines between a name and its armor class
_LOOKS_AHEAD = 40  # lines of a sidebar or of lore, after which a stat block may go on


def page_lines(text: str) -> list[str]:
    text = _COLUMN_RUN_IN.sub("\n", _FOOTER_RUN_IN.sub("", tidy(text)))
    return [line for line in spaced(text).split("\n") if line and not _FOOTER.match(line)]


def joined_lines(lines: list[str]) -> str:
    """Wrapped lines as paragraphs."""
    pieces: list[str] = []
    for line in lines:
        if pieces and pieces[-1].endswith(".") and line[0].isupper():
            pieces += ["\n", line]
        else:
            _join(pieces, line)
    return "".join(pieces).strip()


def split_text(text: str) -> list[StatBlock]:
    """Every stat block in the text. Whatever comes before the first is passed over."""
    return split_lines(page_lines(text))


def split_lines(page: list[str]) -> list[StatBlock]:
    lines = list(page)
    tops: list[tuple[int, int, int]] = []
    first = 0
    for at, line in enumerate(lines):
        if _ARMOR.match(line) and (top := _top(lines, at, first)):
            tops.append(top)
            first = at + 1
    ends = [name for name, _, _ in tops[1:]] + [len(lines)]
    return [_block(lines, *top, end) for top, end in zip(tops, ends, strict=False)]


def _top(lines: list[str], armor: int, first: int) -> tuple[int, int, int] | None:
    """Where the name, the size and the armor class are, if this line does open a stat block."""
    below = " ".join(lines[max(armor - 2, first) : armor + 8])
    if armor <= first or not _HIT_POINTS.search(below):
        return None
    start = armor
    while start > max(first + 1, armor - _LONGEST_HEADER) and is_header_line(lines[start - 1]):
        start -= 1  # the hit points or the scores may come first
    for at in range(start - 1, max(first, start - _LOOKS_BACK), -1):
        if SIZE_LINE.match(lines[at]) and "." not in lines[at]:
            return at - 1, at, start
    # Lore may stand between the size and the figures.
    for at in range(start - _LOOKS_BACK, max(first, start - _LOOKS_AHEAD), -1):
        if _WHOLE_SIZE_LINE.fullmatch(lines[at]) and _MOVES.search(below):
            return at - 1, at, start
    # Without a size, this may be a wrapped line about a web's AC.
    named = len(lines[start - 1]) < 60 and not lines[start - 1].endswith((".", ",", "("))
    if named and (_MOVES.search(below) or start == 1):
        return start - 1, start, start
    return None


def _block(lines: list[str], name: int, size: int, armor: int, end: int) -> StatBlock:
    lines[armor:end] = _as_printed(lines[armor:end])
    if end < len(lines) and end - 1 > armor and _heads_next(*lines[end - 2 : end + 1]):
        end -= 1
    body = next((at for at in range(armor + 1, end) if _opens_body(lines, at, end)), end)
    title = without_shouting(lines[name])
    header, passages = lines[armor:body], lines[body:end]
    late = _late_header(header, passages)
    header += [passages[at] for at in sorted(late)]
    passages = [line for at, line in enumerate(passages) if at not in late]
    kind = lines[size:armor] if armor - size < _LOOKS_BACK else lines[size : size + 1]
    block = read_header(title, " ".join(kind), "\n".join((*lines[size:armor], *header)))
    sections, length = _sections(passages)
    if _heads_its_traits(header) and list(sections) == ["traits"] and not section_of(passages[0]):
        # Then these are the paragraphs round a block that has no passages, unless one of them attacks.
        sections, length = (sections, length) if ATTACK.search(" ".join(sections["traits"])) else ({}, 0)
    intro, legendary = with_intro_apart(_named(sections.get("legendary_actions", [])))
    # An attack soon after the end may be the block's own, cut off by a heading or the foot of a page.
    after = [line for line in passages[length : length + _LOOKS_AHEAD] if _OPENS_ACTION.search(line)]
    return replace(
        block,
        **{key: _named(sections.get(key, [])) for key in ("traits", "actions", "bonus_actions", "reactions")},
        legendary_actions=legendary,
        legendary_intro=intro,
        lair_actions=_lair(sections.get("lair_actions", [])),
        text="\n".join(lines[name : body + length + len(late)]),
        unread="\n".join((block.unread, *sections.get("", ()), *after)),
    )


def _late_header(header: list[str], body: list[str]) -> set[int]:
    """Which lines are the header's, though lore or a trait has come before them."""
    if read_scores("\n".join(header)).scores:
        return set()
    before = takewhile(lambda line: section_of(line) in (None, "", "traits"), body[: 2 * _LOOKS_AHEAD])
    return {at for at, line in enumerate(before) if is_header_line(line)}


def _as_printed(typed: list[str]) -> list[str]:
    """Put right a block that has no capitals, and names that end with a dash."""
    if not any(line[0].isupper() for line in typed):
        typed = [line[0].upper() + line[1:] for line in typed]
    return [_DASHED_NAME.sub(r"\1. ", line) for line in typed]


def without_dash(paragraph: str) -> str:
    """A dash after the name that opens a paragraph, as a book's full stop."""
    return _DASHED_SENTENCE.sub(r"\1. ", _DASHED_NAME.sub(r"\1. ", paragraph))


def _heads_its_traits(header: list[str]) -> bool:
    """The 2024 books do, and only their tables have these columns."""
    return any("mod save" in line.lower() for line in header)


def _sections(body: list[str]) -> tuple[dict[str, list[str]], int]:
    """The lines under each heading, and how many of all the lines are the stat block's."""
    trios = zip([".", *body], body, body[1:], strict=False)
    headings = {at for at, trio in enumerate(trios) if _is_heading(*trio)}
    if any(_OPENS_ACTION.match(body[at + 1]) for at in headings):  # each name has a line of its own
        body, headings = [f"{line}." if at in headings else line for at, line in enumerate(body)], set()
    sections: dict[str, list[str]] = {}
    section = "traits"
    for at, line in enumerate(body):
        if (heading := section_of(line)) is not None:
            section = heading
            continue
        if at in headings:
            resumed = _resumed(body[at + 1 : at + _LOOKS_AHEAD], section)
            if resumed is None:
                return sections, at
            section = "" if resumed == "lair_actions" else section
        sections.setdefault(section, []).append(line)
    return sections, len(body)


def _is_heading(before: str, line: str, following: str) -> bool:
    """Whether the line is a few capitalised words between two sentences, and not a heading that we know."""
    if not (before.endswith((".", "!", "?", '."')) or before.isdigit() or section_of(before) is not None):
        return False
    if not (following[0].isupper() or _OPENS_ACTION.match(following)) or line.endswith(","):
        return False
    return bool(_TITLE.fullmatch(f"{line}.")) and not _NO_TITLE.match(line) and section_of(line) is None


def _resumed(ahead: list[str], section: str) -> str | None:
    """The section in which the block goes on after a strange heading. None if only other prose follows."""
    if _GOES_ON.match(ahead[0]) or _title(ahead[0], "".join(ahead[1:2]), after_stop=True):
        return section  # the heading was the page's, or a part of a name
    for line, following in zip(ahead, [*ahead[1:], ""], strict=True):
        if heading := section_of(line):
            return heading
        if _title(line, following, after_stop=False):  # only an attack, a save or a recharge passes
            return section
    return None


def _heads_next(before: str, line: str, name: str) -> bool:
    """Whether the line is a heading over the next creature, such as its name again or its family's."""
    related = any(word[:4] in name for word in line.split())
    return bool(_TITLE.fullmatch(f"{line}.")) and "," not in line and (related or before.endswith("."))


@lru_cache(maxsize=512)
def section_of(line: str) -> str | None:
    """The field of a stat block that this heading opens. It is empty for one such as "Lore"."""
    words = re.sub(r"^\W+|: \d$| ?\([^()]*\)\W*$|[^\w.]+$", "", line[:80])
    words = re.sub(r"\b([A-Z]) (?=[A-Z]{3}|[a-z]{3})", r"\1", words)  # small capitals, as "A CTIONS"
    return _SECTIONS.get(words.lower().removesuffix("s")) if words[:1].isupper() else None


def opening_name(line: str, *, after_stop: bool = False) -> str:
    """The name that a line opens with. Unless `after_stop`, an attack, save or recharge must show that."""
    found = _title(line, "", after_stop=after_stop)
    return found[1] if found else ""


def _opens_body(lines: list[str], at: int, end: int) -> bool:
    line = lines[at]
    if section_of(line) is not None:
        return not (at + 1 < end and is_score_row(lines[at + 1]))  # "Abilities" may head the scores
    following = lines[at + 1] if at + 1 < end else ""
    if following and _LAST_OF_HEADER.match(lines[at - 1]) and _is_heading(".", line, following):
        return not (LABEL.match(line) or LABEL.match(following) or is_header_line(line))
    title = _title(line, following, after_stop=True)
    if not title or LABEL.fullmatch(title[1]) or re.fullmatch(ABILITY, title[1], re.IGNORECASE):
        return False
    return not LABEL.match(line, title.end())  # a wrapped list that runs into the next label


def _title(line: str, following: str, *, after_stop: bool) -> re.Match[str] | None:
    """The name that opens a passage. A name can wrap, so the match is in both lines joined."""
    both = f"{line} {following}"
    found = _TITLE.match(both) or _ANY_TITLE.match(both)
    if not found or _NO_TITLE.match(found[1]) or _LIST_LINE.match(line):
        return None
    if found.end(1) > len(line) and line.count("(") <= line.count(")"):
        return None
    if found.re is _TITLE and after_stop and not (found[2] == ":" and "Saving Throw" in found[1]):
        return found
    if line[0].isupper() and (_OPENS_ACTION.match(both, found.end()) or _LIMITED.match(line)):
        return found
    return found if after_stop and found.end() < len(line) and _TYPED_TITLE.fullmatch(found[0]) else None


def read_passages(lines: list[str]) -> tuple[str, tuple[Passage, ...]]:
    """The words before the first name, and each named passage with its wrapped lines joined."""
    found: list[list[str]] = [[]]
    listing = False  # a list of spells has no full stop
    for at, line in enumerate(lines):
        before = lines[at - 1] if at else "."
        if line.isdigit() and not before.endswith(
            ("DC", "Hit:", "+", "-", "takes", "take", "taking", "plus")
        ):
            continue  # a page number
        stop = listing or before.endswith((".", "!", "?", '"', ")", ":", "attacks")) or before.isdigit()
        stop = stop or bool(_ENDS_IN_LIST.search(before[-200:]))
        if _title(line, lines[at + 1] if at + 1 < len(lines) else "", after_stop=stop):
            found.append([line])
            listing = False
        elif _LIST_LINE.match(line) and (stop or ":" in line):
            found[-1] += ["\n", line]
            listing = True
        else:
            _join(found[-1], line)
    texts = ["".join(groups).strip() for groups in found]
    return texts[0], tuple(_passage(text) for text in texts[1:])


def _join(pieces: list[str], line: str) -> None:
    last = pieces[-1] if pieces else ""
    if len(last) < 2 or last[-1] != "-" or last[-2] == " ":
        pieces.append(" ")
    elif last[-2].isalpha() and line[0].islower() and not last.endswith(("foot-", "non-", "half-")):
        pieces[-1] = last[:-1]  # a word that was broken at the margin
    pieces.append(line)


def _passage(text: str) -> Passage:
    found = _TITLE.match(text) or _ANY_TITLE.match(text)
    return Passage(found[1], text[found.end() :].strip()) if found else Passage("", text)


def _named(lines: list[str]) -> tuple[Passage, ...]:
    loose, passages = read_passages(lines)
    return (Passage("", loose), *passages) if loose else passages


def _lair(lines: list[str]) -> tuple[Passage, ...]:
    """Lair actions are often bullets with no names."""
    intro, passages = read_passages(lines)
    bullets = [line[2:] for line in intro.split("\n") if _BULLET.match(line)]
    return (
        *(_passage(bullet) if _TITLE.match(bullet) else Passage("", bullet) for bullet in bullets),
        *passages,
    )
