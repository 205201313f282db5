"""Stat blocks in Markdown and HTML: Homebrewery's two syntaxes, GM Binder's, and people's own notes.

In each block, its labels say what is the header, in whatever order, and the rest is its passages.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from msgspec.structs import asdict, replace

from tracker.importers.audit import LORE, audited, unfound
from tracker.importers.found import Find, Found, ready
from tracker.importers.sources.markdown_blocks import ARMOUR, KIND, Top, end_of, is_kind, is_label, tops_of
from tracker.importers.sources.markdown_compact import with_compact_apart
from tracker.importers.sources.markdown_lines import Line, read_lines
from tracker.importers.sources.markdown_sections import OF_FIGURES, heading_of, passage_name, read_sections
from tracker.importers.statblock import StatBlock
from tracker.importers.statblock.accounting import every_figure
from tracker.importers.statblock.header import LABEL, is_header_line, read_header
from tracker.importers.statblock.layout import without_dash
from tracker.importers.statblock.mending import with_intro_apart
from tracker.importers.statblock.names import (
    better_name,
    is_generic,
    subject_of,
    without_count,
    without_shouting,
)
from tracker.importers.statblock.prose import ABILITY, SIZE, pattern
from tracker.importers.statblock.scores import read_scores
from tracker.importers.statblock.shorthand import ATTACKS

_EMPHASIS = re.compile(r"^[|>]|\*\*|__|</|<br", re.MULTILINE)
_LISTED = re.compile(r"^[ \t]*+[-*•] [A-Z][\w' -]{1,30}(?:[:.(]| \+\d).*", re.MULTILINE)
_PROPERTY = re.compile(r"^([\w-]{1,40}): *(.{1,100})$", re.MULTILINE)
_QUERY = re.compile(r"`= ?this\.([\w-]{1,40})`")
_MARKUP = re.compile(r"^[#|>]|\*\*|__|</|<br", re.MULTILINE)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(.*?)\n\1", re.DOTALL)
_TITLE = re.compile(r"""^(?:name|title) ?[:=] *["']?([^"\n]{1,100}?)["']? *$""", re.MULTILINE | re.IGNORECASE)
_RATING = re.compile(r"\b(?:CR|Challenge(?: Rating)?):? ?~?\d{1,2}(?:/\d)?\b")
_LISTS = pattern(
    r"(?:damage |condition )?(?:resistances|immunities|vulnerabilities|skills|saving throws|senses)\b"
)
_MAY_BE_A_TRAIT = pattern(r"resist|immun|vulner|weak|speed|movement|init")
_ONLY_SHOWN = ("source", "alignment", "environment", "habitat", "treasure", "xp", "size", "type")
_SIZE = pattern(SIZE)
_PART_OF_KIND = pattern(
    rf"size:? (?P<size>{SIZE})|(?:creature )?type:? (?!{SIZE})(?P<type>[a-z][^,;.]{{0,60}})"
)
_ABILITY = pattern(ABILITY)
_OPENS_SCORES = pattern(r"str(?:ength)?(?:$|\W+dex)")
_SENTENCE = pattern(r"\b(?:can|has|is|must|takes|when|if)\b")
_AFTER = 30  # lines
_LONGEST_LIST = 300

Properties = Callable[[], list[Found]]
"""Reads the figures in a note's front matter, where its traits and actions are in its text."""


def find_stat_blocks(
    text: str, file_name: str = "", *, others: bool = False, properties: Properties | None = None
) -> list[Find]:
    """`file_name` is for a note whose headings name nobody. `others`: it had YAML blocks too."""
    if front := _FRONT_MATTER.match(text):
        titled = _TITLE.search(front[2])
        file_name = titled[1] if titled else file_name
        text = "\n" * front[0].count("\n") + _with_properties_shown(text[front.end() :], front[2])
    lines = _with_labels_joined(with_compact_apart(_without_empty_runs(read_lines(text))))
    tops = tops_of(lines, file_name)
    if properties and not tops:
        return [Find("line 1", partial(_read, Top(0, 0, "", 0), "", lines, [], properties))]
    finds = [Find("line 1", properties)] if properties and tops[1:] else []
    title = "" if tops[1:] else next((line.words for line in lines if line.level == 1), file_name)
    rest = lines[: tops[0].start] if tops else lines
    for top, following in zip(tops, [*tops[1:], Top(len(lines), 0, "", 0)], strict=False):
        end = end_of(lines, top, following.start)
        after = _cut_off(lines[end : min(following.start, end + _AFTER)])
        own = top._replace(shared=top.shared or following.shared)
        read = partial(_read, own, title, lines[top.start : end], after, None if tops[1:] else properties)
        finds.append(Find(f"line {lines[top.start].number} ({top.name[:60]})", read))
        rest += [line for line in lines[end : following.start] if line not in after]
    left = [(line.number, line.words) for line in rest if line.words]
    return finds + [ready("", remark) for remark in unfound(left, beside_blocks=bool(tops) or others)]


def _with_properties_shown(note: str, front_matter: str) -> str:
    """Dataview shows a property's value in place of `=this.ac`."""
    values = {key.lower(): value.strip("\"' ") for key, value in _PROPERTY.findall(front_matter)}
    return _QUERY.sub(lambda found: values.get(found[1].lower(), found[0]), note)


def is_printed(text: str) -> bool:
    """Whether it is text as copied from a page, with at most a few headings put over it."""
    if any(ATTACKS.search(line) for line in _LISTED.findall(text)):
        return False
    return not _MARKUP.search(text) or (
        not _EMPHASIS.search(text)
        and 2 * len(re.findall("(?m)^#", text)) < len(re.findall(r"(?m)^(?:AC|Armor Class) \d", text))
    )


def words_of(text: str) -> str:
    """A note without its markup, if it may have spells."""
    if _MARKUP.search(text) and re.search(r"(?i)casting time", text):
        return "\n".join(line.words for line in read_lines(text))
    return text


def _cut_off(after: list[Line]) -> list[Line]:
    """The passages soon after a block's end, which may be its own."""
    near = list(takewhile(lambda line: not ARMOUR.search(line.words), after))
    first = sum(1 for _ in takewhile(lambda line: not line.level, near))
    return [
        line
        for at, line in enumerate(near)
        if ATTACKS.search(line.words) or (at < first and line.bold and passage_name(line))
    ]


def _without_empty_runs(lines: list[Line]) -> list[Line]:
    return [
        line
        for before, line in zip([Line(0, "."), *lines], lines, strict=False)
        if line.words or line.braces or line.rule or before.words or before.quoted != line.quoted
    ]


def _with_labels_joined(lines: list[Line]) -> list[Line]:
    """A label's value may be in the next line, or in a list under it. A copied list of defences may wrap."""
    joined: list[Line] = []
    at, listing = 0, False  # the last line with words, and whether bullets are being added to it
    for line in lines:
        last = joined[at] if joined else Line(0, "")
        if not line.words:
            joined.append(line)
            continue
        bare = not last.level and bool(LABEL.fullmatch(last.words))
        listing = line.bullet and (bare or listing) and (not last.bullet or line.indent > last.indent)
        follows = bare and not _OPENS_SCORES.match(line.words) and not read_scores(line.words).scores
        in_a_list = at == len(joined) - 1 and _LISTS.match(last.words)
        wraps = in_a_list and (line.words[0].islower() or last.words.endswith((",", ";")))
        goes_on = listing if line.bullet else follows or wraps
        if goes_on and _is_a_value(line) and len(last.words) < _LONGEST_LIST:
            joint = ", " if listing and not bare else " "
            joined[at] = last._replace(words=last.words + joint + line.words)
        else:
            at, listing = len(joined), False
            joined.append(line)
    return joined


def _is_a_value(line: Line) -> bool:
    named = line.marked and not line.marked[0].isdigit()
    return not (line.level or named or LABEL.match(line.words) or heading_of(line) is not None)


def _read(
    top: Top, title: str, lines: list[Line], after: list[Line], properties: Properties | None
) -> list[Found]:
    kind, header, before, body = _parts(lines[bool(lines) and lines[0].words == top.name :], bool(properties))
    above = takewhile(lambda line: not ARMOUR.search(line.words), lines)
    rated = (found[0] for line in (*lines[:4], *above) if (found := _RATING.search(line.words)))
    header += [next(rated, "")]  # in its heading or subtitle, if it has no line of its own
    text = "\n".join(line.words for line in lines if line.words)
    name = better_name(without_shouting(without_count(top.name)), title, text.partition("\n")[2])
    if top.shared and (subject := subject_of(text)).lower() not in name.lower():
        name = subject
    block = read_header(name, kind, "\n".join(header))
    if kind[:1].isalpha() and not block.size:
        block = replace(block, **{"size" if _SIZE.fullmatch(kind) else "type": kind.partition(",")[0]})
    body = _without_dashes(body)
    sections, lore = read_sections(body)
    intro, legendary = with_intro_apart(sections.pop("legendary_actions", []))
    guessed = [f'Name: it has none of its own under "{top.name[:60]}"'] if top.shared else []
    block = replace(
        block,
        **{key: tuple(passages) for key, passages in sections.items()},
        legendary_actions=legendary,
        legendary_intro=intro,
        doubts=(*guessed, *block.doubts),
        text=text,
    )
    raw = [(line.words, line in lore) for line in (*body, *after)]
    raw += [(line.words, not line.bold) for line in before]
    others = properties() if properties else []
    if others and isinstance(others[0], StatBlock):
        block, others = _completed(block, others[0]), others[1:]
    return [*(audited(block, raw) if block.name else ()), *others]


def _without_dashes(body: list[Line]) -> list[Line]:
    """A name that ends with a dash gets a full stop, and so does the paragraph before it."""
    lines, last = list(body), 0
    for at, line in enumerate(body):
        before = lines[last]
        plain = not (line.marked or line.level or line.bullet or before.words.endswith(","))
        if plain and (words := without_dash(line.words)) != line.words:
            if before.words[-1:].isalnum() and not (before.level or heading_of(before) is not None):
                lines[last] = before._replace(words=f"{before.words}.")
            lines[at] = line._replace(words=words)
        last = at if line.words else last
    return lines


def _completed(block: StatBlock, properties: StatBlock) -> StatBlock:
    """With what only the note's properties give."""
    more = {key: value for key, value in asdict(properties).items() if not getattr(block, key)}
    differs = [
        f"{label}: {getattr(block, key)} is used, and not the {getattr(properties, key)} in the properties"
        for key, label in (("ac", "Armor class"), ("hp", "Hit points"))
        if key not in more and getattr(properties, key) not in (None, getattr(block, key))
    ]
    return replace(block, **more | {"doubts": (*differs, *block.doubts, *properties.doubts)})


def _parts(lines: list[Line], headless: bool) -> tuple[str, list[str], list[Line], list[Line]]:
    """The size and type, the header, the lore that comes before it, and the rest."""
    header: list[str] = []
    before: list[Line] = []
    body: list[Line] = []
    kind, under_label, begun, elsewhere = "", False, False, False
    has_kind = False
    opener: Line | None = None  # of the last passage, whose own list may begin with a label
    for last, line in zip([Line(0, ""), *lines], lines, strict=False):
        section = heading_of(line)
        if line.level or section is not None:
            under_label = section is None and bool(LABEL.fullmatch(line.words))
            ours = section or under_label or OF_FIGURES.search(line.words)
            elsewhere, opener = begun and (not ours or bool(LORE.search(line.words))), None
        under_label = under_label and not (
            line.headed or line.marked.endswith(".") or ATTACKS.search(line.words)
        )
        under_label = under_label and not (line.marked and _SENTENCE.search(line.words))
        free = (
            line.words and section is None and not elsewhere and not (opener and line.indent > opener.indent)
        )
        if (
            begun
            and body[-1:] == [last]
            and last.words[-1:] not in ".:"
            and not (last.level or line.marked or line.bullet)
        ):
            free = False  # a sentence that has wrapped
        if not begun and (part := _PART_OF_KIND.fullmatch(line.words)):
            words = kind.rstrip(",").split(" ", 1)
            size = part["size"] or (words[0] if _SIZE.fullmatch(words[0]) else "")
            kind = f"{size} {part['type'] or (words[-1] if not _SIZE.fullmatch(words[-1]) else '')}".strip()
            header[:0] = [] if has_kind else [""]
            has_kind = True
        elif not (kind or begun) and is_kind(line.words):
            has_kind = True
            kind = KIND.sub("", line.words, count=1)
            header.append(kind)
        elif free and (under_label or _belongs_to_header(line, begun=begun)):
            # What is only shown has no label of ours, and would run into the value before it.
            header.insert(0 if _is_only_shown(line) else len(header), line.words)
            body.append(Line(line.number, ""))
        elif header[has_kind:] or section is not None or line.level or (line.marked and (body or headless)):
            begun = begun or bool((header or headless) and section and section != "traits")
            if header[has_kind:] and free and line.marked and line.bullet and not is_generic(line.marked):
                opener = line if line.words != line.marked else opener
            body.append(line)
        else:
            before.append(line)
    return kind, header, before, body


def _is_only_shown(line: Line) -> bool:
    return line.marked.lower().rstrip(":. ") in _ONLY_SHOWN and not LABEL.search(line.words)


def _belongs_to_header(line: Line, *, begun: bool) -> bool:
    """Among the actions, "Speed" may be an action's name, so a label must be followed by what suits it."""
    if begun:
        return is_header_line(line.words) and not line.words[0].isdigit() and not ATTACKS.search(line.words)
    if line.marked.endswith(".") and _MAY_BE_A_TRAIT.match(line.words) and not is_header_line(line.words):
        return False  # a trait, such as "Resistance."
    if is_label(line) or line.marked.lower().rstrip(":. ") in _ONLY_SHOWN:
        return True
    scores = read_scores(line.words[:_LONGEST_LIST]).scores
    opens = _ABILITY.match(line.words) or (len(scores) == 6 and "sav" not in line.words.lower())
    return bool(scores and opens and not every_figure(line.words))
