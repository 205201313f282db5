"""Where each stat block of a note begins and ends, and what its creature is called.

A block is found by its armor class and hit points. Its heading, quotation or frame says how far it reaches.
"""

import re
from typing import NamedTuple

from tracker.importers.sources.markdown_compact import has_both_figures
from tracker.importers.sources.markdown_lines import TITLE_LEVEL, Line
from tracker.importers.sources.markdown_sections import heading_of, passage_name
from tracker.importers.statblock.header import LABEL, SIZE_LINE, is_header_line
from tracker.importers.statblock.layout import section_of
from tracker.importers.statblock.names import creature_name, is_generic
from tracker.importers.statblock.prose import SIZE, pattern
from tracker.importers.statblock.scores import is_score_row, read_scores
from tracker.importers.statblock.shorthand import ATTACKS

ARMOUR = pattern(r"\b(?:armou?r class|ac)(?: \(\w{1,12}\))?\W{0,4}(\d\d?(?!\d)|$)")
KIND = pattern(r"(?:(?:creature )?type|size(?:/type| (?:and|&) type)?):? ")
_HIT_POINTS = pattern(r"\b(?:hit points|hp|health)(?: \(\w{1,12}\))?\W{0,4}(\d+|$)")
_NAME = pattern(r"(?:monster |creature |npc )?name:? (?=\w)")
_TYPE = pattern(
    r"\b(?:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze"
    r"|plant|undead|creature)"
)
_SIZE_AND_TYPE = pattern(rf"{SIZE} {_TYPE.pattern}(?: \(.*\))?")
_SCENE = pattern(
    r"\d|\b(?:encounters?|room|area|scene|fight|battle|boss|enemies|monsters|creatures|npcs|appendix)\b"
)
_ALIGNED = pattern(r", (?:(?:lawful|chaotic|neutral) (?:good|evil|neutral)|unaligned)$")
_TITLED = re.compile(r"[A-ZÀ-Þ][^\s:]*(?: (?:[A-ZÀ-Þ(\"][^\s:]*|of|the|and|-|—|[x×]?\d+\)?)){0,7}:?")
_AHEAD = 60  # lines in which a block's first actions are looked for
_NEAR = 14  # lines with words, between the parts of one header
_LONGEST_LINE = 150
_LONGEST_NAME = 70


class Top(NamedTuple):
    start: int  # the line of its name, or else the first that can be its own
    armour: int
    name: str
    level: int  # a heading of this level or above ends it
    shared: bool = False  # it has no name but the last block's


def is_label(line: Line) -> bool:
    if line.level and line.words.lower().startswith("gear "):
        return False  # a name, since a list of gear is no heading
    if line.level or line.bold:
        return bool(LABEL.fullmatch((line.marked or line.words).rstrip(":. "))) or is_header_line(line.words)
    return is_header_line(line.words)


def is_kind(words: str) -> bool:
    if not SIZE_LINE.match(words):
        return bool(KIND.match(words))
    return len(words) < 120 and ("," in words or bool(_TYPE.search(words)))


def tops_of(lines: list[Line], file_name: str) -> list[Top]:
    worded = [at for at, line in enumerate(lines) if line.words]
    tops: list[Top] = []
    headings: list[int] = []  # those that the line stands under
    floor = 0  # in `worded`: what comes before is the last block's
    figures, acted = ("", ""), False  # of the last block
    for index, at in enumerate(worded):
        line = lines[at]
        if line.level and not is_label(line) and not _is_subtitle(line.words):
            headings = [above for above in headings if lines[above].level < line.level] + [at]
        if not ((armour := ARMOUR.search(line.words)) and _opens_header(line)):
            acted = acted or bool(heading_of(line) or ATTACKS.search(line.words))
            continue
        above = worded[max(index - _NEAR, floor) : index + 1]
        below = [lines[near] for near in worded[index : index + _NEAR]]
        around = [*below[:2], *(lines[near] for near in reversed(above)), *below[2:]]
        health = (
            found for near in around if (found := _HIT_POINTS.search(near.words)) and _opens_header(near)
        )
        if not ((hit_points := next(health, None)) and _is_a_block(line, around)):
            continue  # a door, or a reminder of a creature that is printed elsewhere
        if (
            figures == (armour[1], hit_points[1])
            and armour[1]
            and not acted
            and not _has_scores(lines[tops[-1].armour : at][:_AHEAD])
        ):
            continue  # the same figures again, as in an infobox
        top = _top(lines, above, headings, tops[-1].armour if tops else -1, file_name)
        if not top and (
            _has_scores(below) or (figures != (armour[1], hit_points[1]) and acted and line.compact)
        ):
            start = above[-2] if above[1:] and is_kind(lines[above[-2]].words) else at
            top = tops[-1]._replace(start=start, armour=at, shared=True)
        if top:
            tops.append(top)
            floor, figures, acted = index + 1, (armour[1], hit_points[1]), False
    return tops


def _has_scores(lines: list[Line]) -> bool:
    return bool(read_scores("\n".join(line.words for line in lines)).scores)


def _is_a_block(armour: Line, around: list[Line]) -> bool:
    return (
        armour.compact
        or any(
            is_score_row(near.words)
            or "speed" in near.words.lower()
            or section_of(near.words)
            or (near.number >= armour.number and ATTACKS.search(near.words))
            for near in around
        )
        or _has_scores(around)
    )


def _is_subtitle(words: str) -> bool:
    """Whether a heading is the size, type and alignment. "Giant Rat" and "Large Fire Elemental" are names."""
    return bool(_ALIGNED.search(words) or _SIZE_AND_TYPE.fullmatch(words)) or (
        is_kind(words) and "," in words
    )


def _opens_header(line: Line) -> bool:
    if len(line.words) > _LONGEST_LINE and re.search(r"[a-z)]{3}\. [A-Z]", line.words):
        return False  # a paragraph of advice that begins with the figures
    return is_label(line) or bool(SIZE_LINE.match(line.words) or KIND.match(line.words))


def _top(lines: list[Line], above: list[int], headings: list[int], last: int, file_name: str) -> Top | None:
    """None if this is the last block's armor class again, as in a summary under the same name."""
    armour = above[-1]
    own = [at for at in headings if at > last]
    if named := _named_by_line(lines, above, own, last):
        return Top(named[0], armour, named[1], lines[headings[-1]].level if headings else 0)
    for at in reversed(own):
        if not is_generic(lines[at].words) and section_of(lines[at].words) is None:
            titled = lines[at].level == TITLE_LEVEL
            outer = [lines[over].level for over in headings if over < at]
            return Top(at, armour, lines[at].words, max(outer, default=0) if titled else lines[at].level)
    if last >= 0 and (not own or len(own) < len(headings)):
        return None
    earlier = (line.words for line in reversed(lines[last + 1 : armour]) if line.level)
    heading = next((words for words in earlier if not is_generic(words) and section_of(words) is None), "")
    name = (heading or file_name) if last >= 0 else (file_name or heading)
    return Top(own[0] if own else above[0], armour, name, 0)


def _named_by_line(lines: list[Line], above: list[int], own: list[int], last: int) -> tuple[int, str] | None:
    """A line of its own over the size, or a bold one over the header, is the name."""
    armour = lines[above[-1]]
    between = [at for at in above[:-1] if at > max(own, default=last)]
    sized = False
    for at in reversed(between):
        line = lines[at]
        if named := _NAME.match(line.words):
            name, heading = line.words[named.end() :], lines[own[-1]].words if own else ""
            if name.lower() not in heading.lower():
                return own[-1] if own and is_generic(heading) else at, name
        elif line.compact and line.bold and line.number == armour.number:
            return at, line.words
        elif is_kind(line.words) and not (
            line.bold and line.words == line.marked and not _is_subtitle(line.words)
        ):
            sized = True
        elif not (is_label(line) or _is_subtitle(line.words)):
            if not sized and any(is_kind(lines[over].words) for over in between if over < at):
                continue  # what stands between the size and the figures is no name
            if line.bold and line.bullet and line.indent < armour.indent and not is_generic(line.marked):
                return at, line.marked  # its figures are listed under it
            name = creature_name(line.words)
            alone = line.bold and (name == creature_name(line.marked) or name.startswith(f"{line.marked} ("))
            short = len(line.words) < _LONGEST_NAME and not re.search(r"[.!?]$|^\".*\"$|: ", name)
            aside = line.link or (line.marked and not line.bold)
            # Right under a heading that can be a name, it may only describe the creature.
            before = above[above.index(at) - 1]
            headed = before in own and not (
                is_generic(lines[before].words) or _SCENE.search(creature_name(lines[before].words))
            )
            describes = headed and (not sized or "— CR" in line.words)
            typed = not (
                line.marked or line.bullet or (own and len(between) < _NEAR - 1)
            ) and _TITLED.fullmatch(line.words)
            if (
                short
                and not (describes or aside or is_generic(name))
                and (alone or sized or typed)
                and heading_of(line) is None
            ):
                return at, line.words
            break
    return None


def end_of(lines: list[Line], top: Top, limit: int) -> int:
    """The end of its quotation, its frame, its item of a list or its heading."""
    first = lines[top.start]
    quoted, depth = first.quoted and lines[top.armour].quoted, 0
    # Whatever the headings before them, the first actions that follow the header are its own.
    ahead = range(top.armour, min(limit, top.armour + _AHEAD))
    actions = next((at for at in ahead if section_of(lines[at].words) == "actions"), 0)
    if any(ATTACKS.search(line.words) for line in lines[top.armour : actions]):
        actions = 0
    closed, acted, level = 0, False, top.level
    for at in range(top.start + 1, limit):
        line = lines[at]
        depth += line.braces
        if at <= top.armour:
            depth = max(depth, 0)
            continue
        if depth < 0:
            closed, depth = closed or at, 0
        if not line.words:
            continue
        if line.quoted and not (first.quoted or acted):
            continue  # an infobox beside the header
        ours = heading_of(line) or is_label(line)
        if ours and 0 < line.level < level:
            level = line.level  # its sections have larger headings than its name
        if 0 < line.level <= level and not (ours or is_generic(line.words)) and at > actions:
            return closed or at
        if not first.level and _ends_a_jotting(first, lines[top.armour], lines[at - 1 : at + 3], acted):
            return at
        if quoted and not line.quoted and (ours or lines[at - 1].blank):
            closed, quoted = closed or at, False
        # A frame may close at the foot of a column or a page, and the block go on after it.
        if closed and not (ours or (passage_name(line) and (not acted or line.quoted or depth > 0))):
            return closed
        depth = max(depth - bool(closed), 0)  # the frame that it goes on in
        closed, acted = 0, acted or bool(ATTACKS.search(line.words))
    return closed or limit


def _ends_a_jotting(first: Line, armour: Line, near: list[Line], acted: bool) -> bool:
    """A creature in an item of a list ends with that item, and one on a line with its paragraph."""
    before, line, *after = near
    if line.number <= armour.number:
        return False
    if first.bullet and (first.compact or armour.indent > first.indent):
        return line.indent <= first.indent
    goes_on = heading_of(line) or is_label(line) or line.bullet or ATTACKS.search(line.words)
    if (
        not (first.marked or line.marked or line.level or goes_on)
        and before.blank
        and _TITLED.fullmatch(line.words)
        and not is_generic(line.words)
    ):
        # Plain text has nothing but such a line for the heading of what comes next.
        return acted and not any(ATTACKS.search(own.words) or "DC" in own.words for own in after)
    return first.compact and (has_both_figures(line.words) or (before.blank and not goes_on))
