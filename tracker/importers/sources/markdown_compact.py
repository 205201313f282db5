"""A creature on one line, as notes have it: "**Thug** (AC 11, HP 32): Mace +4 (1d6+2 bludgeoning)"."""

import re
from collections.abc import Iterator

from tracker.importers.sources.markdown_lines import Line
from tracker.importers.sources.markdown_sections import heading_of
from tracker.importers.statblock.header import LABEL, SIZE_LINE, is_header_line
from tracker.importers.statblock.names import is_generic
from tracker.importers.statblock.prose import ABILITY, pattern
from tracker.importers.statblock.scores import is_score_row, read_scores
from tracker.importers.statblock.shorthand import ATTACKS, listed_passages, pieces

_ARMOUR = pattern(r"\b(?:ac|armou?r class):? ?\d\d?\b")
_HIT_POINTS = pattern(r"\b(?:hp|hit points):? ?~?\d")
_FIGURE_FIRST = pattern(
    r"(?<![\w+/-])(\d{1,4}(?: \(\d+d[\d +-]+\))?) ?(ac|hp|hit points)\b(?!:? ?\d)(?: each)?"
)
_OPENING = pattern(r"\b(?:ac|armou?r class|hp|hit points|cr):? ?~?\d")
_IN_A_SENTENCE = pattern(r"\b(?:has|have|with|is|are|to|of|and|an?|at|its|their)\W*$|[.!?] .")
_BRACKETS = re.compile(r"((?:[^()]|\([^()]*+\))*+)\)[:.,]?(?: -| ?—)?")
_SCORE = pattern(rf"{ABILITY}:? ?[+-]?\d")
_OWN_ITEM = pattern(r"\dd\d|\bdc\b|^[^:(]{1,40}:|\(recharge|\bmultiattack|\battacks?\b(?<!magical attacks)")
_ANOTHER_ARMOUR = pattern(r"[12]\d(?: (?:with|while|when|in|if)\b|$)")
_SAVE = pattern(r"\bdc ?\d\d? \w+ sav")
_LISTS_ON = pattern(r"speed|sav|skill|damage|resist|immun|vulner|condition|senses|language|weak")
_NAMES_ARMOUR = pattern(r"(?:\b|\d)ac\b|armou?r class")
_OLDER = re.compile(r"\b(?:THAC0|MV|HD \d|Fort [+-]|BAB|Level \d+; hp)|#AT")  # editions
_LONGEST = 2000
_LONGEST_NAME = 70
_AHEAD = 20  # lines


def with_compact_apart(lines: list[Line]) -> list[Line]:
    return [piece for at, line in enumerate(lines) for piece in (list(_apart(lines, at)) or [line])]


def has_both_figures(words: str) -> bool:
    return bool(_ARMOUR.search(words) and _HIT_POINTS.search(words))


def _apart(lines: list[Line], at: int) -> Iterator[Line]:
    """Its name, its header and its passages, each as a line. Nothing, unless it is such a line."""
    line = lines[at]
    if len(line.words) > _LONGEST or not _NAMES_ARMOUR.search(line.words) or _OLDER.search(line.words):
        return
    words = _FIGURE_FIRST.sub(lambda found: f"{found[2].upper()} {found[1]}", line.words)
    if not ((opening := _OPENING.search(words)) and has_both_figures(words)):
        return
    before, rest = words[: opening.start()], words[opening.start() :]
    name = (
        line.marked
        if line.bold and line.marked in before
        else re.split(r"[:(;]| -| ?—|, (?=\w+:)", before)[0]
    )
    between = before.partition(name)[2] if name and name == line.marked else before
    if len(between) > _LONGEST_NAME or _IN_A_SENTENCE.search(between) or ATTACKS.search(before):
        return  # such as the web that an action spins
    if (
        (name := name.strip(" ,.:"))
        and not line.marked
        and (name[0].islower() or name.count(" ") > 6 or (at and _wraps(lines[at - 1], line)))
    ):
        return
    header, body = _header_and_body(
        _BRACKETS.sub(r"\1;", rest, count=1) if "(" in before.rpartition(")")[2] else rest
    )
    is_kind = bool(SIZE_LINE.match(before) and re.search(r",|;", line.marked or before))
    named = name and not (is_kind or is_generic(name) or is_header_line(f"{name} 1"))
    fights = ATTACKS.search(body) or len(read_scores(" ".join(header)).scores) == 6
    if not (
        fights or ((name or body or words != line.words) and _goes_on(line, lines[at + 1 : at + _AHEAD]))
    ):
        return
    plain = Line(line.number, "", quoted=line.quoted, indent=line.indent, bullet=line.bullet, compact=True)
    if named:
        yield plain._replace(words=name, marked=name, bold=True, level=line.level, braces=line.braces)
    if kind := SIZE_LINE.search(before, 0 if is_kind else len(name)):
        yield plain._replace(words=kind[0].strip(" ,;):") + ",")
    yield from (plain._replace(words=part) for part in header)
    for part in listed_passages(body):
        title = part.name or ("Attack" if ATTACKS.search(part.text) else "Notes")
        yield plain._replace(words=f"{title}. {part.text}", marked=f"{title}.", bold=True)


def _wraps(before: Line, line: Line) -> bool:
    return len(before.words) > _LONGEST_NAME // 2 and not (
        before.level
        or line.bullet
        or line.level
        or before.words[-1] in ".:)"
        or has_both_figures(before.words)
    )


def _goes_on(line: Line, ahead: list[Line]) -> bool:
    """Whether the lines under it have its attacks or its scores."""
    for near in (near for near in ahead if near.words):
        beside = line.bullet and line.marked and not is_header_line(line.words) and near.indent <= line.indent
        if beside or has_both_figures(near.words) or (near.level and heading_of(near) is None):
            break
        if (
            ATTACKS.search(near.words)
            or is_score_row(near.words)
            or (near.bullet and _SAVE.search(near.words))
        ):
            return bool(line.level or near.bullet or not line.marked.endswith("."))
    return False


def _ends_in_a_list(header: str) -> bool:
    """Several labels may share a piece, with only their bold type between them."""
    return any(map(_LISTS_ON.match, (header, *LABEL.findall(header)[-1:])))


def _is_an_item(piece: str) -> bool:
    label = LABEL.search(piece)
    goes_on = label and is_header_line(piece[label.start() :])
    return bool(_OWN_ITEM.search(piece[: label.start()] if label and goes_on else piece))


def _header_and_body(text: str) -> tuple[list[str], str]:
    header: list[str] = []
    body, start, joint, in_header = [], 0, "", False
    for end, following in (*pieces(text), (len(text), len(text))):
        piece = text[start:end].removesuffix(".") if end == len(text) else text[start:end]
        piece = re.sub(r"(?<=ft\.) (?=[A-Z])", "\n", piece[0].upper() + piece[1:] if piece else "")
        piece, _, after = piece.partition("\n")
        lists_on = in_header and joint != ". " and _ends_in_a_list(header[-1]) and not _is_an_item(piece)
        another = in_header and _ARMOUR.match(header[-1]) and _ANOTHER_ARMOUR.match(piece)
        if (
            (lists_on or another)
            and not is_header_line(piece)
            and not (joint == "; " and piece.count(" ") > 6)
        ):
            header[-1] += joint + text[start : start + len(piece)]
        elif in_header := bool(
            (is_header_line(piece) or _SCORE.match(piece) or SIZE_LINE.match(piece))
            and not ATTACKS.search(piece)
        ):
            header.append(piece + "," * bool(SIZE_LINE.match(piece)))
        else:
            body += [joint, text[start:end]]
            after = ""
        if after:
            body += [". ", after]
            in_header = False
        start, joint = following, text[end:following]
    return header, "".join(body[1:])
