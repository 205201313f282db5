"""Checking an adapter's work against the user's own text, so that no figure is dropped without a word.

The reader accounts for what it is given. This accounts for what it was not given.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from textwrap import shorten

from msgspec.structs import replace

from tracker.files.schema import MAX_DEPTH
from tracker.importers.found import Character, Found, Remark, Variant
from tracker.importers.markup import plain
from tracker.importers.sources.fivetools_tags import prose
from tracker.importers.statblock import StatBlock
from tracker.importers.statblock.accounting import every_figure
from tracker.importers.statblock.header import is_header_line
from tracker.importers.statblock.layout import section_of
from tracker.importers.statblock.mending import SECTIONS
from tracker.importers.statblock.printing import printed
from tracker.importers.statblock.prose import DAMAGE_TYPE, DICE, one_line, pattern
from tracker.importers.statblock.shorthand import ATTACKS
from tracker.importers.values import Table, as_table, as_text, texts_in

LORE = pattern(
    r"lore|tactic|notes|reference|descri|history|background|ecology|overview|running|roleplay|hooks|personality"
    r"|treasure|loot|reward|regional|fluff|\bbio|appearance|behavio|strateg|flavou?r|develop|aftermath|scaling"
)
"""In the heading or key of words that are about a creature, and are not its rules."""

_MAY_HAVE_FIGURE = re.compile(r"\d ?[dD] ?\d|[dD][cC]\W{0,3}\d|hit|Roll")
_FIGHTS = pattern(rf"\bsav(?:e|ing)|{DICE}\)?(?: \w+)? (?:damage|{DAMAGE_TYPE}|hit points|hp)\b|\(recharge")
_ARMOUR = pattern(r"\b(?:ac|armou?r.?class)\b\W{0,6}[12]?\d\b|\b[12]\d ?ac\b")
_HIT_POINTS = pattern(r"\b(?:hp|hit.?points)\b\W{0,6}\d|\d ?(?:hp|hit points)\b")
_HIT_DICE = pattern(r"(?:hit points|hp)\W{1,8}\d+ ?\(\d+d\d")
_SCORES = pattern(r"\bstr\w*\W{1,4}\d\d?\b.{0,20}\bdex\w*\W{1,4}\d|\bstr\W+dex\W+con\b")
_SETS_A_FIGURE = pattern(r"armou?r|ac\b|hit p|hp\b|sav|damage|condition|resist|immun|vulner|weak")
_AS_ANOTHER = pattern(
    r"\bstat(?: ?block|istics|s)\b[^.]{0,60}\bwith (?:the following |these )?(?:modif|tweak|change|adjust)"
)
_RULE = pattern(
    r"\bmakes? (?:two|three|four|five) (?:\w+ ){0,2}attacks|\battacks? twice|\b(?:resistan|immun)\w+ to \w+"
    r"|\badvantage on \w+|\bas a bonus action|\bas a reaction"
)
_A_PART = pattern(
    r"sav(?:e|ing)|skill|resis|immu|vuln|damage|spell|speed|trait|feature|abilit|attack|(?<!f)(?<!inter)action"
)
_NO_PART = pattern(
    r"tag|dc|url|ids?$|enum|sound|anim|sprite|image|portrait|weight|pattern|priorit|preferr|save[ds]?(?:at|by)"
)
_OF_FIGURES = pattern(r"sav(?:e|ing)|skill|resis|immu|vuln|speed")
_DEFENCES = pattern(rf"(?:{DAMAGE_TYPE}[,; ]*)+")
_WORDS = re.compile(r"(?!none|null|true|false)\b[a-z]{3,}")
_NEAR = 12  # lines
_MOST_PLACES = 8


def audited(found: Found, raw: Iterable[tuple[str, bool]]) -> list[Found]:
    """`raw` is each line that the user wrote of this creature, and whether it is only lore.

    One with a figure that the adapter did not pass on goes to the report.
    """
    block = found.block if isinstance(found, Variant | Character) else found
    if not isinstance(block, StatBlock):
        return [found]
    parts = chain.from_iterable(getattr(block, key) for key in (*SECTIONS, "lair_actions"))
    texts = [
        block.hit_dice,
        block.legendary_intro,
        block.unread,
        *(f"{own.name} {own.text}" for own in parts),
    ]
    passed = Counter(every_figure(" ".join(map(one_line, texts))))
    known, told = set(passed), {one_line(line) for line in block.unread.split("\n")}
    lost, unapplied, aside = [block.unread], list[str](), list[str]()
    lacks = _rules_missing_from(texts)
    for written, is_lore in sorted(raw, key=lambda pair: pair[1]):
        line = one_line(written)
        figures = Counter(every_figure(line) if _MAY_HAVE_FIGURE.search(line) else ())
        missing, new = figures - passed, [figure for figure in figures if figure not in known]
        passed -= figures
        if line in told:
            continue
        if not is_lore and _SETS_A_FIGURE.match(line) and is_header_line(line):
            unapplied.append(f'Not part of its header, so not applied: "{_short(line)}"')
        elif (new if is_lore else missing) and (
            ATTACKS.search(line) or (_FIGHTS.search(line) and not is_lore)
        ):
            lost.append(line)
        elif not (is_lore or figures) and len(unapplied) < _MOST_PLACES and lacks(line):
            unapplied.append(f'Not part of any action: "{_short(line)}"')
        else:
            aside += new
    block = replace(block, unread="\n".join(lost), doubts=(*block.doubts, *unapplied[:_MOST_PLACES]))
    remark = f"{block.name[:60]}: figures in the text about it, which do not run: {_short(', '.join(aside))}"
    return [
        found._replace(block=block) if isinstance(found, Variant | Character) else block,
        *([Remark(remark, urgent=False)] if aside else []),
    ]


def _rules_missing_from(texts: list[str]) -> Callable[[str], bool]:
    """A test of whether a sentence gives a rule without a figure, in words that these texts lack."""

    def rules_in(text: str) -> set[str]:
        return {" ".join(found.split()) for found in _RULE.findall(re.sub(r"[^a-z]+", " ", text.lower()))}

    passed = rules_in(" ".join(texts))
    return lambda line: not rules_in(line) <= passed


def lost_fields(unread: Table, block: StatBlock) -> tuple[str, ...]:
    """A doubt for each field that is named like a part of a stat block, and whose words this one lacks."""
    named = {key: value for key, value in unread.items() if _A_PART.search(key) and not _NO_PART.search(key)}
    held = set(_WORDS.findall(printed(block).lower())) if named else set()
    doubts = []
    for key, value in sorted(named.items()):
        words = as_text([*texts_in(value), *(own for own, mark in as_table(value).items() if mark is True)])
        lacks = not held.issuperset(_WORDS.findall(words.lower()))
        figures = re.search("[1-9]", words) and _OF_FIGURES.search(key)
        if ("damage" not in key or _OF_FIGURES.search(key) or _DEFENCES.fullmatch(words[:200])) and (
            lacks or figures
        ):
            doubts.append(f'The field "{key[:40]}" was not read: {words[:60]}')
    return tuple(doubts)


def _short(words: str) -> str:
    return shorten(words[:200], 60, placeholder="…")


def prose_in(record: object, *, lore: bool = False, depth: int = 0) -> Iterator[tuple[str, bool]]:
    """The sentences of a record, wherever they are."""
    if isinstance(record, str):
        if record.count(" ") > 3 and (_MAY_HAVE_FIGURE.search(record) or _RULE.search(record)):
            yield plain(prose(record)), lore
    elif depth < MAX_DEPTH and isinstance(record, dict | list):
        pairs = record.items() if isinstance(record, dict) else (("", item) for item in record)
        for key, value in pairs:
            about = lore or (not depth and bool(LORE.search(key)))
            yield from prose_in(value, lore=about, depth=depth + 1)


def unfound_in_print(lines: Sequence[str], blocks: Sequence[StatBlock]) -> list[Remark]:
    """The same for printed text, whose lines have no numbers that its reader could see."""
    used = Counter(
        line
        for block in blocks
        for line in (*block.text.lower().split("\n"), *block.unread.lower().split("\n"))
    )
    left = []
    for line in lines:
        used[line.lower()] -= 1
        left += [(0, line)] if used[line.lower()] < 0 else []
    merged = [block.name[:60] for block in blocks if len(_HIT_DICE.findall(block.text)) > 1]
    return [
        *unfound(left, beside_blocks=True),
        *(Remark(f"{name} has hit dice twice: another stat block may have run into it") for name in merged),
    ]


def unfound(lines: Sequence[tuple[int, str]], *, beside_blocks: bool) -> list[Remark]:
    """The signs of a stat block in lines that belong to none. Each line comes with its number, or with 0."""
    blocks, attacks, changed, quiet_until = [], [], [], 0
    for at, (number, words) in enumerate(lines):
        if at < quiet_until:
            continue
        place = f"line {number}" if number else f'"{_short(words)}"'
        if _ARMOUR.search(words) or _HIT_DICE.search(words) or _SCORES.search(words):
            near = " ¶ ".join(words[:400] for _, words in lines[max(at - 2, 0) : at + _NEAR])
            signs = [sign.search(near) for sign in (_ARMOUR, _HIT_POINTS, _HIT_DICE, _SCORES, ATTACKS)]
            if (signs[0] and signs[1] and any(signs[2:])) or (beside_blocks and any(signs[2:4])):
                blocks.append(place)
                quiet_until = at + _NEAR
        elif _AS_ANOTHER.search(words):
            changed.append(place)
        elif beside_blocks and section_of(words) not in (None, "", "traits"):
            if any(_FIGHTS.search(words) for _, words in lines[at + 1 : at + _NEAR // 2]):
                attacks.append(place)
                quiet_until = at + _NEAR // 2
        elif beside_blocks and "to hit" in words.lower() and ATTACKS.search(words) and re.search(DICE, words):
            attacks.append(place)
    return [
        Remark(f"{what}: {', '.join(places[:_MOST_PLACES])}{'…' * (len(places) > _MOST_PLACES)}")
        for what, places in (
            ("A creature's figures were left out, since no stat block was found there", blocks),
            ("An action was left out, since it is in no stat block", attacks),
            ("A creature that is given as changes to another was left out", changed),
        )
        if places
    ]
