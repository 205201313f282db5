"""A stat block as a book or a reference site prints it, pasted as text or Markdown."""

import re
from collections.abc import Iterator

from tracker.errors import Refused
from tracker.importers.markup import plain
from tracker.importers.pathfinder.block import (
    Ability,
    AbilityKind,
    Block,
    Defence,
    Spell,
    Strike,
    our_word,
    pathfinder,
)
from tracker.importers.pathfinder.detect import TITLE
from tracker.importers.pathfinder.outcomes import DEGREES
from tracker.importers.pathfinder.phrases import DAMAGE

_ICONS = {
    "[3]": r"\[three-actions\]|\[3 actions\]|\[>>>\]|\bThree Actions\b|◆ ?◆ ?◆|⬽|pf2:3",
    "[2]": r"\[two-actions\]|\[2 actions\]|\[>>\]|\bTwo Actions\b|◆ ?◆|⬺|pf2:2",
    "[1]": r"\[one-action\]|\[1 action\]|\[>\]|\bSingle Action\b|◆|⬻|pf2:1",
    "[r]": r"\[reaction\]|\[R\]|(?<=[a-z] )Reaction\b|[↺⤾⬲]|pf2:r",
    "[f]": r"\[free-action\]|\[F\]|\bFree Action\b|[◇⭓]|pf2:0",
}
_KINDS: dict[str, AbilityKind] = {"r": "reaction", "f": "free", "": "passive"}
_FIELD = re.compile(
    r"(?:Source|Recall Knowledge|Perception [+-]|Languages|Skills"
    r"|Str [+-]|Items|AC \d|HP \d|Immunities|Weaknesses"
    r"|Resistances|Hardness \d|Speed [\da-z]|Melee|Ranged|(?:[A-Z]\w+ ){0,4}(?:Spells|Rituals),? .{0,30}DC)"
)
_PARTS = "|".join((*DEGREES, "Frequency", "Trigger", "Requirements?", "Effect", "Saving Throw", "Onset"))
_PART = re.compile(rf"(?:{_PARTS}|Maximum Duration|Stage \d|Damage)\b")
_WORD = r"[A-Z][\w'-]*"
_NAME = (
    rf"(?!(?:The|A|An|If|It|Its|They|This|When|On|Each|Any|DC)\b){_WORD}(?: (?:"
    rf"(?:of|the|and|in|to|on|from|a|with) ){{0,2}}{_WORD}){{0,6}}?"
)
_ABILITY = re.compile(
    rf"(?P<name>{_NAME})(?: ?\[(?P<cost>[123rf])\]|(?= \([a-z]| \d|$)"
    rf"|[.:]?(?= {_WORD}(?: [a-z\d]|,)| (?:DC|{_PARTS})\b))"
    r" ?(?:\((?P<traits>[a-z][a-z, -]{0,150})\))? ?(?P<text>.*)"
)
_STRIKE = re.compile(
    r"(Melee|Ranged):? (?:\[1\] ?)?(.{1,80}?) ([+-]\d{1,2})(?: ?\[[^\]]{0,20}\]|(?:/[+-]\d{1,2}){2})?"
    r"(?: \(([^()]{0,300})\))?[,;]? (?:Damage|Effect):? (.*)"
)
_SAVES = {"fortitude": "Fort(?:itude)?", "reflex": "Ref(?:lex)?", "will": "Will"}
_OUTSIDE_BRACKETS = re.compile(r", (?![^()]*\))")
_MOST_LINES = 1000


def split_blocks(text: str) -> Iterator[tuple[str, int, str]]:
    """The name, level and text of each."""
    lines = (plain(line).lstrip("#> ") for line in text.replace("\r", "\n").splitlines())
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    text = re.sub("[–−](?=\\d)", "-", text).replace("’", "'")
    titles = list(TITLE.finditer(text))
    for title, following in zip(titles, [*titles[1:], None], strict=False):
        name = (
            title[1].strip() or text[max(title.start() - 200, 0) : title.start()].rstrip().rpartition("\n")[2]
        )
        body = text[title.end() : following.start() if following else None]
        if following and not following[1].strip():
            body = body.rstrip().rpartition("\n")[0]  # the next one's name
        yield name.title() if name.isupper() else name, int(title[2]), body


def read_printed(name: str, level: int, text: str) -> Block:
    for icon, spellings in _ICONS.items():
        text = re.sub(spellings, icon, text)
    lines = [line for line in text.splitlines() if line.strip("-—_ ")]
    if len(lines) > _MOST_LINES:
        raise Refused(f"A stat block may have at most {_MOST_LINES:,} lines.")
    ac, hp = re.search(r"(?m)^AC (\d{1,3})", text), re.search(r"(?m)(?:^|; )HP (\d{1,5})", text)
    if not (ac and hp):
        raise Refused(f"This Pathfinder stat block has no line that begins with {'HP' if ac else 'AC'}.")
    block = Block(name, int(ac[1]), int(hp[1]), level)
    first = next(at for at, line in enumerate(lines) if _FIELD.match(line))
    words = re.findall(r"[a-z-]{3,}", " ".join(lines[:first]).lower())
    block.size = next((word for word in words if word in pathfinder().sizes), "")
    block.traits = [
        word for word in words if word not in (block.size, "common", "uncommon", "rare", "unique")
    ]
    for entry in _entries(lines[first:]):
        if _FIELD.match(entry):
            _read_field(block, entry)
        elif found := _ABILITY.match(entry):
            block.abilities.append(_ability(found))
    block.doubts += [f"No {save.capitalize()} save was found" for save in _SAVES if save not in block.saves]
    block.doubts += ["No Strike was found"] * (not block.strikes)
    return block


def _entries(lines: list[str]) -> list[str]:
    """Lines that a page's width has broken, put together again."""
    entries: list[str] = []
    for line in lines:
        last = entries[-1] if entries else "."
        is_open = last.endswith((",", ";", " plus", " and", " or")) or last.count("(") > last.count(")")
        has_ended = not is_open and (last[-1] in ".)]" or last[-1].isdigit() or bool(_FIELD.match(last)))
        found = None if _PART.match(line) else _ABILITY.match(line)
        is_title = found and (
            found["cost"] or (has_ended and not line.rstrip(".").endswith(found["name"] + "."))
        )
        if not entries or is_title or (_FIELD.match(line) and not (is_open and line.startswith("Speed"))):
            entries.append(line)
        else:
            entries[-1] += f" {line}"
    return entries


def _ability(found: re.Match[str]) -> Ability:
    cost = found["cost"] or ""
    text = re.sub(
        rf"(?:(?<=[.;)]) | (?=Critical (?:Success|Failure) [A-Z]|Effect [A-Z]|Trigger [A-Z]))(?={_PARTS})",
        "\n",
        found["text"],
    )
    return Ability(
        found["name"],
        _KINDS.get(cost, "action"),
        text.replace(";\n", "\n"),
        int(cost) if cost.isdecimal() else 1,
        tuple((found["traits"] or "").split(", ")),
    )


def _read_field(block: Block, entry: str) -> None:
    word, _, rest = entry.partition(" ")
    if word in ("Melee", "Ranged", "Melee:", "Ranged:"):
        _read_strike(block, entry)
    elif word in ("Perception", "Skills"):
        pairs = re.findall(
            r"([A-Z][\w' ]{1,40}?) ([+-]\d{1,2})\b",
            re.sub(r" ?\([^()]*\)", "", entry.removeprefix("Skills ")),
        )
        block.skills |= {skill.lower(): int(bonus) for skill, bonus in pairs}
        block.senses = rest.partition("; ")[2] if word == "Perception" else block.senses
    elif word == "Str":
        block.attributes = {
            key.lower(): int(value) for key, value in re.findall(r"(\w{3}) ([+-]?\d{1,2})", entry)
        }
    elif word == "Speed":
        block.speed = rest
    elif word == "Items":
        if shield := re.search(r"(?i)(buckler|shield) \(Hardness (\d{1,2}), HP (\d{1,3})", rest):
            block.shield = 1 + (shield[1].lower() == "shield"), int(shield[2]), int(shield[3])
    elif word in ("AC", "HP", "Immunities", "Weaknesses", "Resistances", "Hardness"):
        _read_defences(block, entry)
    elif "Spells" in entry:
        _read_spells(block, entry)


def _read_strike(block: Block, entry: str) -> None:
    if not (found := _STRIKE.match(entry)):
        block.doubts.append(f"This Strike was not read: {entry}")
        return
    parts = re.split(r",? plus |,? and |, ", found[5].rstrip(". "))
    damage = tuple(part for part in parts if DAMAGE.fullmatch(re.sub(r"\b(good|evil)$", "spirit", part)))
    block.strikes.append(
        Strike(
            found[2].title(),
            int(found[3]),
            found[1] == "Ranged",
            tuple((found[4] or "").split(", ")),
            tuple(re.sub(r"\b(good|evil)$", "spirit", part) for part in damage),
            tuple(re.sub(r" \(page \d+\)", "", part) for part in parts if part not in damage),
        )
    )
    block.doubts += [
        f"{found[2].title()}: {part} was not read"
        for part in parts
        if part not in damage and re.match(r"\d", part)
    ]


def _read_defences(block: Block, entry: str) -> None:
    lists = {"Immunities": block.immunities, "Weaknesses": block.weaknesses, "Resistances": block.resistances}
    for part in re.split(r"; (?![^()]*\))|,? (?=Immunities|Weaknesses|Resistances|Hardness \d)", entry):
        word, _, rest = part.partition(" ")
        saves = {
            save: found
            for save, label in _SAVES.items()
            if (found := re.search(rf"\b{label} ([+-]\d{{1,2}})", part))
        }
        block.saves |= {save: int(found[1]) for save, found in saves.items()}
        if word in lists:
            lists[word] += map(_defence, _OUTSIDE_BRACKETS.split(rest.rstrip(".; ")))
        elif word == "HP":
            block.hp_notes = rest
        elif word == "Hardness" and (found := re.match(r"\d{1,3}", rest)):
            block.hardness = int(found[0])
        elif word != "AC" and not saves:
            block.save_notes = ", ".join(filter(None, (block.save_notes, part)))


def _defence(text: str) -> Defence:
    found = re.fullmatch(r"(.*?)(?: (\d{1,3}))?(?: \((.*)\))?", text)
    assert found is not None  # every part of it is optional
    remark = found[3] or ""
    doubled = re.search(r"[;,]? ?double (?:resistance )?(?:vs\.?|against) non-?magical.*", remark)
    but = remark.replace(doubled[0], "") if doubled else remark
    exceptions = tuple(
        map(our_word, filter(None, re.split(r",? or |,? and |, ", but.removeprefix("except "))))
    )
    return Defence(our_word(found[1]), int(found[2] or 0), exceptions, bool(doubled))


def _read_spells(block: Block, entry: str) -> None:
    """A book gives their names alone, so they are counted and not rolled."""
    heading, *groups = re.split(r"; (?![^()]*\))", entry)
    dc, attack = re.search(r"DC (\d{1,3})", heading), re.search(r"attack ([+-]\d{1,2})", heading)
    points = re.search(r"(\d) Focus Point", entry)
    block.focus_points = int(points[1]) if points else block.focus_points
    figures = (int(dc[1]), int(attack[1]) if attack else int(dc[1]) - 8) if dc else (0, 0)
    for group in groups:
        found = re.match(
            r"(Cantrips |Constant )?\(?(\d{1,2})(?:st|nd|rd|th)\)? (?:\((\d) slots?\) )?(.*)", group
        )
        if not found:
            continue
        rank, slots = min(int(found[2]), 10), re.search(r"\((\d) slots?\)", group)
        if slots and rank:
            block.slots += [0] * (rank - len(block.slots))
            block.slots[rank - 1] = int(slots[1])
        for text in _OUTSIDE_BRACKETS.split(found[4]):
            spell = Spell(text.partition(" (")[0].title(), rank, *figures)
            times = re.search(r"[×x](\d)", text.partition(" (")[2])
            if not (found[1] or "at will" in text):
                spell = spell._replace(takes_slot=bool(slots), pool="focus points" * bool(points))
                spell = spell if slots or points else spell._replace(uses=int(times[1]) if times else 1)
            block.spells.append(spell)
