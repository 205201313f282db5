"""Stat blocks in Markdown and HTML: Homebrewery's two syntaxes, GM Binder's, and people's own notes.

A block is found by its armor class and hit points. Its heading says how far it reaches, its labels say what
is the header, in whatever order, and the bold names say where each passage begins.
"""

import re
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.found import Find, Found, Remark, ready
from tracker.importers.sources.markdown_lines import TITLE_LEVEL, Line, read_lines
from tracker.importers.statblock import Passage, StatBlock, split_text
from tracker.importers.statblock.header import LABEL, SIZE_LINE, is_header_line, read_header
from tracker.importers.statblock.layout import opening_name, read_passages, section_of
from tracker.importers.statblock.names import creature_name, is_generic, without_shouting
from tracker.importers.statblock.prose import SIZE, pattern
from tracker.importers.statblock.scores import is_score_row, read_scores
from tracker.importers.values import lair_passages, passage

_MARKUP = re.compile(r"^[#|>]|\*\*|__|</|<br", re.MULTILINE)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(.*?)\n\1", re.DOTALL)
_TITLE = re.compile(r"""^(?:name|title) ?[:=] *["']?([^"\n]{1,100}?)["']? *$""", re.MULTILINE | re.IGNORECASE)
_ARMOUR = pattern(r"\b(?:armou?r class|ac)(?: \(\w{1,12}\))?\W{0,4}(?:\d|$)")
_HIT_POINTS = pattern(r"\b(?:hit points|hp|health)(?: \(\w{1,12}\))?\W{0,4}(?:\d|$)")
_KIND = pattern(r"(?:(?:creature )?type|size(?:/type)?):? ")
_NAME = pattern(r"name:? (?=\w)")
_PART_OF_PASSAGE = pattern(
    r"(?:at[ -]will|cantrips?|[0-9]+(?:st|nd|rd|th)?|hit|miss|(?:\w+ )?failure|success|trigger|response"
    r"|dc|on a \w+)\b[^.]{0,30}$|(?:damage|effect|range|reach|target|save|to hit|attack roll|recharge)\W*$"
    r"|[0-9]\w* ?(?:/|level)|(?:melee|ranged)\b.* attack(?: roll)?:?$|\w+ saving throw:?$|level \d"
)
_TYPE = pattern(
    r"\b(?:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze"
    r"|plant|undead)"
)
_SIZE_AND_TYPE = pattern(rf"{SIZE} {_TYPE.pattern}(?: \(.*\))?")
_SCENE = pattern(r"\d|\b(?:encounter|room|area|scene|fight|battle|boss|enemies|monsters|npcs|appendix)\b")
_RATING = re.compile(r"\bCR:? ?\d{1,2}(?:/\d)?\b")
_ADVICE = ("tactics", "notes", "description", "lore", "roleplaying")
_AFTER = 30  # lines
_NEAR = 14  # lines with words, between the parts of one header
_ALIGNED = pattern(r", (?:(?:lawful|chaotic|neutral) (?:good|evil|neutral)|unaligned)$")
_LONGEST_LINE = 150
_LORE = pattern(
    r"lore|tactic|notes|reference|descri|history|background|ecology|overview|running|roleplay|hooks"
)
_ATTACKS = pattern(r"\d to hit|attack roll: ?[+-]")
_DESCRIBES = re.compile(r" (?:are|include|live|often|spend|work|swear|fight|[a-z]+ (?:in|to|on|the|their)) ")
_ONE_LINER = pattern(r"\bac:? (?P<ac>\d\d?)[,;] hp:? (?P<hp>\d{1,4})[,;.] (?P<rest>.*)")
_LISTS = pattern(
    r"(?:damage |condition )?(?:resistances|immunities|vulnerabilities|skills|saving throws|senses)\b"
)
_NOT_A_NAME = ("gameplay", "game", "in play", "rules")
_LONGEST_NAME = 70


class _Top(NamedTuple):
    start: int  # the line of its name, or else the first that can be its own
    armour: int
    name: str
    level: int  # a heading of this level or above ends it


def find_stat_blocks(text: str, file_name: str = "", *, others: bool = False) -> list[Find]:
    """`file_name` is for a note whose headings name nobody. `others`: it had YAML blocks too."""
    if not _MARKUP.search(text):
        return [ready(block.name[:60], block) for block in split_text(text)]
    if front := _FRONT_MATTER.match(text):
        title = _TITLE.search(front[2])
        file_name = title[1] if title else file_name
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines = _without_empty_runs(read_lines(text))
    tops = _tops(lines, file_name)
    finds, rest = [], lines[: tops[0].start] if tops else lines
    for top, limit in zip(tops, [*(top.start for top in tops[1:]), len(lines)], strict=False):
        end = _end(lines, top, limit)
        place = f"line {lines[top.start].number} ({top.name[:60]})"
        finds.append(
            Find(
                place, partial(_read, top.name, lines[top.start : end], lines[end : min(limit, end + _AFTER)])
            )
        )
        rest += lines[end:limit]
    if not (tops or others):
        finds += _one_liners(lines)
    if not others and len(read_scores("\n".join(line.words for line in rest)).scores) == 6:
        remark = "It has ability scores with no armor class and hit points beside them, which were left out"
        finds.append(ready("", Remark(remark)))
    return finds


def _one_liners(lines: list[Line]) -> list[Find]:
    """Such as "AC 13, HP 22, +5 to hit, 1d6+3 slashing", named by its bold opening or the heading above."""
    finds, heading = [], ""
    for line in lines:
        heading = line.words if line.level else heading
        if not ((found := _ONE_LINER.search(line.words)) and _ATTACKS.search(found["rest"])):
            continue
        name = (
            heading
            if line.marked.rstrip(":. ").lower() in _NOT_A_NAME or is_generic(line.marked)
            else line.marked
        )
        attack = Passage("Attack", found["rest"])
        block = StatBlock(name, ac=int(found["ac"]), hp=int(found["hp"]), actions=(attack,), text=line.words)
        finds += [ready(f"line {line.number} ({name[:60]})", block)] if name else []
    return finds


def words_of(text: str) -> str:
    """A note without its markup, if it may have spells."""
    if _MARKUP.search(text) and re.search(r"(?i)casting time", text):
        return "\n".join(line.words for line in read_lines(text))
    return text


def _without_empty_runs(lines: list[Line]) -> list[Line]:
    return [
        line
        for before, line in zip([Line(0, "."), *lines], lines, strict=False)
        if line.words or line.braces or before.words or before.quoted != line.quoted
    ]


def _is_label(line: Line) -> bool:
    if line.level or line.bold:
        return bool(LABEL.fullmatch((line.marked or line.words).rstrip(":. "))) or is_header_line(line.words)
    return is_header_line(line.words)


def _tops(lines: list[Line], file_name: str) -> list[_Top]:
    worded = [at for at, line in enumerate(lines) if line.words]
    tops: list[_Top] = []
    headings: list[int] = []  # those that the line stands under
    floor = 0  # in `worded`: what comes before is the last block's
    for index, at in enumerate(worded):
        line = lines[at]
        if line.level and not _is_label(line) and not _is_subtitle(line.words):
            headings = [above for above in headings if lines[above].level < line.level] + [at]
        if not (_ARMOUR.search(line.words) and _opens_header(line)):
            continue
        around = [lines[near] for near in worded[max(index - _NEAR, floor) : index + _NEAR]]
        if not any(_HIT_POINTS.search(near.words) and _opens_header(near) for near in around):
            continue
        if not any(is_score_row(near.words) or "speed" in near.words.lower() for near in around) and not any(
            section_of(near.words) or read_scores(near.words).scores for near in around
        ):
            continue  # a door, or a reminder of a creature that is printed elsewhere
        last = tops[-1].armour if tops else -1
        above = worded[max(index - _NEAR, floor) : index + 1]
        top = _top(lines, above, headings, last, file_name)
        below = "\n".join(lines[near].words for near in worded[index : index + _NEAR])
        if not top and read_scores(below).scores:  # a second block, with no name of its own
            start = above[-2] if above[1:] and _is_kind(lines[above[-2]].words) else at
            top = tops[-1]._replace(start=start, armour=at)
        if top:
            tops.append(top)
            floor = index + 1
    return tops


def _is_subtitle(words: str) -> bool:
    """Whether a heading is the size, type and alignment. "Giant Rat" and "Large Fire Elemental" are names."""
    return bool(_ALIGNED.search(words) or _SIZE_AND_TYPE.fullmatch(words)) or (
        _is_kind(words) and "," in words
    )


def _opens_header(line: Line) -> bool:
    if len(line.words) > _LONGEST_LINE and re.search(r"[a-z)]{3}\. [A-Z]", line.words):
        return False  # a paragraph of advice that begins with the figures
    return _is_label(line) or bool(SIZE_LINE.match(line.words) or _KIND.match(line.words))


def _top(lines: list[Line], above: list[int], headings: list[int], last: int, file_name: str) -> _Top | None:
    """None if this is the last block's armor class again, as in a summary under the same name."""
    armour = above[-1]
    own = [at for at in headings if at > last]
    level = lines[headings[-1]].level if headings else 0
    sized = False
    for at in reversed([at for at in above[:-1] if at > max(own, default=last)]):
        line = lines[at]
        if named := _NAME.match(line.words):
            if not own or is_generic(lines[own[-1]].words):
                return _Top(own[-1] if own else at, armour, line.words[named.end() :], level)
        elif _is_kind(line.words):
            sized = True
        elif not (_is_label(line) or _is_subtitle(line.words)):
            if not sized and any(
                _is_kind(lines[over].words) for over in above if max(own, default=last) < over < at
            ):
                continue  # what stands between the size and the figures is no name
            # A line of its own over the size, or a bold one over the header, is the name.
            alone = line.bold and creature_name(line.words) == creature_name(line.marked)
            short = len(line.words) < _LONGEST_NAME and not re.search(
                r"[.!?\"]$|: ", creature_name(line.words)
            )
            aside = line.link or (line.marked and not line.bold)
            # Right under a heading that can be a name, it may only describe the creature.
            before = above[above.index(at) - 1]
            headed = before in own and not (
                is_generic(lines[before].words) or _SCENE.search(lines[before].words)
            )
            describes = headed and (not sized or "— CR" in line.words)
            if short and not describes and (alone or (sized and not aside)) and not is_generic(line.words):
                return _Top(at, armour, line.words, level)
            break
    for at in reversed(own):
        if not is_generic(lines[at].words) and section_of(lines[at].words) is None:
            titled = lines[at].level == TITLE_LEVEL
            outer = [lines[over].level for over in headings if over < at]
            return _Top(at, armour, lines[at].words, max(outer, default=0) if titled else lines[at].level)
    if last >= 0 and (not own or len(own) < len(headings)):
        return None
    earlier = (line.words for line in reversed(lines[last + 1 : armour]) if line.level)
    heading = next((words for words in earlier if not is_generic(words)), "")
    name = (heading or file_name) if last >= 0 else (file_name or heading)
    return _Top(own[0] if own else above[0], armour, name, 0)


def _is_kind(words: str) -> bool:
    if not SIZE_LINE.match(words):
        return bool(_KIND.match(words))
    return len(words) < 120 and ("," in words or bool(_TYPE.search(words)))


def _end(lines: list[Line], top: _Top, limit: int) -> int:
    """The end of its quotation, its braces or its heading."""
    quoted, depth = lines[top.start].quoted and lines[top.armour].quoted, 0
    # Whatever the headings before them, the first actions that follow the header are its own.
    ahead = range(top.armour, min(limit, top.armour + 2 * _AFTER))
    actions = next((at for at in ahead if section_of(lines[at].words) == "actions"), 0)
    if any(_ATTACKS.search(line.words) for line in lines[top.armour : actions]):
        actions = 0
    for at in range(top.start + 1, limit):
        line = lines[at]
        depth += line.braces
        if at <= top.armour:
            depth = max(depth, 0)
            continue
        ours = section_of(line.words) or _is_label(line) or is_generic(line.words)
        if 0 < line.level <= top.level and not ours and at > actions:
            return at
        if quoted and line.words and not line.quoted and section_of(line.words):
            quoted = False  # only its top was in the quotation
        if quoted and line.words and not line.quoted and lines[at - 1].blank:
            return at
        if depth < 0:
            return at + 1
    return limit


def _read(name: str, lines: list[Line], after: list[Line]) -> list[Found]:
    header: list[str] = []
    body: list[Line] = []
    kind, under_label, begun, in_lore = "", False, False, False
    for line in _with_labels_joined(lines[lines[0].words == name :]):
        section = section_of(line.words) if line.words else None
        if line.level or section is not None:
            under_label = section is None and bool(LABEL.fullmatch(line.words))
            in_lore = begun and bool(_LORE.search(line.words) or (in_lore and not section))
        under_label = under_label and not (line.marked.endswith(".") or _ATTACKS.search(line.words))
        if not (kind or begun) and _is_kind(line.words):
            kind = _KIND.sub("", line.words, count=1)
            header.append(kind)
        elif line.words and not in_lore and (under_label or _belongs_to_header(line, begun=begun)):
            header.append(line.words)
            body.append(Line(line.number, ""))
        else:
            begun = begun or bool(header and section and section != "traits")
            # What stands between the name and the header is lore.
            body.append(line if header or section is not None or line.level else line._replace(marked=""))
    top = takewhile(lambda line: not _ARMOUR.search(line.words), lines)
    rated = (found[0] for line in (*lines[:4], *top) if (found := _RATING.search(line.words)))
    header += [next(rated, "")]  # in its heading or subtitle, if it has no line of its own
    block = read_header(without_shouting(name), kind, "\n".join(header))
    sections = {
        key: [part for part in parts if part.name.lower() not in _ADVICE or _ATTACKS.search(part.text)]
        for key, parts in read_sections(body).items()
    }
    legendary = sections.pop("legendary_actions", [])
    lore = [f"{part.name} {part.text}" for part in sections.pop("", [])]
    # An attack soon after the end may be the block's own, cut off by a heading.
    lore += [line.words for line in after if _ATTACKS.search(line.words)]
    lore += [
        line.words for line in takewhile(lambda line: not line.level, after) if line.bold and _name(line)
    ]
    return [
        replace(
            block,
            **{key: tuple(passages) for key, passages in sections.items()},
            legendary_actions=tuple(part for part in legendary if part.name),
            legendary_intro=" ".join(part.text for part in legendary if not part.name),
            unread="\n".join((block.unread, *lore)),
            text="\n".join(line.words for line in lines if line.words),
        )
    ]


def _with_labels_joined(lines: list[Line]) -> list[Line]:
    """A list of defences that was copied from a page goes on in the next line."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else Line(0, "")
        wraps = line.words[:1].islower() or (last.words.endswith((",", ";")) and line.words)
        plain = not (line.level or line.marked or line.bullet or _is_label(line))
        if wraps and plain and _LISTS.match(last.words) and len(last.words) < 2 * _LONGEST_LINE:
            joined[-1] = last._replace(words=f"{last.words} {line.words}")
        else:
            joined.append(line)
    return joined


def _belongs_to_header(line: Line, *, begun: bool) -> bool:
    """Among the actions, "Speed" may be an action's name, so a label must be followed by what suits it."""
    if begun:
        return is_header_line(line.words) and not line.words[0].isdigit()
    label = line.marked.lower().rstrip(":. ")
    return _is_label(line) or label in ("source", "alignment", "environment", "habitat", "treasure", "xp")


def _name(line: Line) -> str:
    """The words that open a passage, if these do."""
    name = line.marked
    if not name or _PART_OF_PASSAGE.match(name) or not line.words.startswith(name):
        return opening_name(line.words)
    rest = line.words[len(name) :]
    if not line.bold and not (name.endswith((".", ":")) or re.match(r"[.:]| ?[(—-]", rest)):
        return opening_name(line.words)
    limit = re.match(r" ?\([^()]{1,60}\)(?=[.:]| [A-Z—-]|$)", rest)  # a recharge outside the bold
    return (name + limit[0] if limit else name) if any(map(str.isalnum, name)) else ""


def _is_lore(line: Line) -> bool:
    """A book describes the creature under its block, with its name in bold as the sentence's subject."""
    rest = line.words.removeprefix(line.marked)
    return (
        line.bold
        and line.marked[-1:].isalpha()
        and bool(_DESCRIBES.match(rest))
        and not re.search(r"\d", rest)
    )


def read_sections(lines: list[Line]) -> dict[str, list[Passage]]:
    """The passages under each heading. Those under a heading that is not a stat block's have the key ""."""
    found: dict[str, list[list[str]]] = {}
    loose: dict[str, list[str]] = {}
    marked: set[str] = set()  # the sections whose names are bold or headings
    section = "traits"
    fresh, level, headed, in_lore, lore_level = True, 0, False, False, 0
    for before, line in zip([Line(0, ""), *lines], lines, strict=False):
        if not (words := line.words):
            continue
        if (heading := section_of(words)) is not None:
            section, fresh, level, headed = heading, True, line.level, False
            if section == "legendary_actions" and (uses := re.search(r"(?:: |\()(\d)\b", words)):
                found.setdefault(section, []).append(["", f"Legendary Action Uses: {uses[1]}."])
                loose.setdefault(section, []).append(found[section][-1][1])
            in_lore, lore_level = bool(_LORE.search(words)), line.level
        elif line.level and section and 0 < level < line.level and not is_generic(words):
            found.setdefault(section, []).append([words, ""])  # each passage has a heading of its own
            fresh, headed = False, True
            marked.add(section)
        elif line.level:
            # A heading of the author's own, such as "Villain Actions", has actions or is lore.
            stats = is_generic(words) and re.search(r"(?i)stat|combat$|abilit|attrib|defen", words)
            section = "actions" if re.search(r"(?i)\bactions?\b", words) else "traits" if stats else ""
            in_lore = bool(_LORE.search(words)) or (in_lore and line.level > lore_level)
            lore_level = line.level if _LORE.search(words) else lore_level
            fresh, level, headed = True, 0, False
        elif not section and in_lore and not _ATTACKS.search(words):
            continue  # advice repeats figures, and is no part of the block
        elif _is_lore(line):
            found.setdefault("", []).append(["", words])
        elif (line.headed or not headed) and (name := _name(line)):
            loose.setdefault(section, []).append(words)
            marked |= {section} if line.marked else set()
            found.setdefault(section, []).append([name, words[len(name) :].lstrip(".:—- ")])
            fresh, headed = False, headed and line.headed
        elif fresh or (section == "lair_actions" and line.bullet and not headed):
            found.setdefault(section, []).append(["", words])
            loose.setdefault(section, []).append(words)
            fresh = False
        else:
            wrapped = before.words and not line.bullet and not re.match(r"[^.:]{1,40}:", words)
            found[section][-1] += [" " if wrapped else "\n", words]
            loose.setdefault(section, []).append(words)
    sections = {key: [passage(name, "".join(text)) for name, *text in parts] for key, parts in found.items()}
    for key in sections.keys() - marked - {"", "lair_actions"}:
        intro, named = read_passages(loose.get(key, []))
        sections[key] = [*([Passage("", intro)] if intro else []), *named]
    return sections | {"lair_actions": list(lair_passages(sections.get("lair_actions", ())))}
