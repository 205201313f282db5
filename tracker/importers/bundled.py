"""Telling the source of a bundled monster from a changed monster of the same name.

We keep none of the SRDs' sentences, and what we run of a monster grows. So each has a fingerprint: the
figures that its source prints, which owe nothing to how well the reader understands them.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

import msgspec

from tracker.config.folders import DATA
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.accounting import every_figure, held_figures, printed_figures
from tracker.importers.statblock.figures import bare_creature
from tracker.importers.statblock.mending import mended
from tracker.importers.statblock.names import creature_name
from tracker.importers.statblock.prose import CONDITION, DAMAGE_TYPE, NUMBERS, one_line, pattern, words_in
from tracker.importers.statblock.traits import read_charge
from tracker.library.catalogue import bundled_catalogue
from tracker.library.conversion import fifth_edition
from tracker.model.base import Record
from tracker.model.creature import Creature
from tracker.text import folded

FINGERPRINTS = DATA / "bestiary" / "fingerprints.json"

_LIMIT = pattern(r"recharge:? (\d)|(\d) ?/ ?day|\bcosts (\d)|(rest)\)")
_SLOTS = pattern(r"\((\d) (?:\w+-level )?slots?")
_SAVE = pattern(r"\b(str|dex|con|int|wis|cha)[a-z]* saving throw")
_FLAT = pattern(rf"(?<![\w(+-])(?<![+-] )(\d+) (?:{DAMAGE_TYPE} damage|hit points)")
_SPELL_HEADING = pattern(
    r"(?:cantrips \(at will\)|at will|\d\w\w[ -]level \(\d [\w -]{0,10}slots?\)|\d/day(?: each)?):"
)
_INNER = re.compile(r"^\W*([A-Z][\w' ]{1,30})\. ", re.MULTILINE)
_ASIDE = re.compile(r"\([^()]*\)")
_MOST_DIFFERENCES = 4


class Fingerprint(Record):
    figures: dict[str, int]
    passages: dict[str, int]  # a checksum of the figures of each trait and action
    disputed: tuple[str, ...] = ()  # figures that a copy may have or lack
    inner: tuple[str, ...] = ()  # the names of options, which a copy may set apart


class Likeness(NamedTuple):
    ours: Creature
    differences: list[str]  # none, if the block is its source
    unchanged: set[str]  # the keys of its passages that print what ours do
    only_adds: bool  # it has all of ours, unchanged
    dropped: set[str]  # the keys of our passages that it lacks


def fingerprint(block: StatBlock, copies: Sequence[StatBlock]) -> Fingerprint:
    """`copies` are the same monster as others print it, such as with a fault that we have corrected."""
    ours = _figures(block)
    disputed = {figure for copy in map(_figures, copies) for figure in (ours - copy) + (copy - ours)}
    passages = _checksums(block)
    inner = {folded(name) for part in _passages(block) for name in _INNER.findall(part.text)}
    inner |= {_name(part) for copy in copies for part in _passages(copy)} - passages.keys()
    return Fingerprint(dict(ours), passages, tuple(sorted(disputed)), tuple(sorted(inner)))


def likeness(block: StatBlock) -> Likeness | None:
    """The nearest bundled monster of that name, in either edition."""
    key = folded(creature_name(block.name))
    found = [
        _likeness(block, card.creature(), prints[key])
        for library, prints in _fingerprints().items()
        if key in prints and (card := bundled_catalogue(library).get(key))
    ]
    return min(found, key=lambda like: len(like.differences), default=None)


def beyond_ours(block: StatBlock, ours: Creature) -> list[str]:
    """What the source of a bundled monster prints, and ours does not run either."""
    held = held_figures(ours)
    lost = {
        part.name: [figure for figure in printed_figures(one_line(part.text)) if figure not in held]
        for part in _passages(block, variants=True)
    }
    doubts = [
        f"{name}: the tracker will not apply {', '.join(figures)}"
        for name, figures in lost.items()
        if figures
    ]
    return [*block.doubts, *doubts]


def sums_up(block: StatBlock, whole: Creature, *, loosely: bool) -> bool:
    """Whether a block has no figure, trait or action but the whole creature's. `loosely`: by any names."""
    block = mended(block)
    if (block.ac, block.hp) != (whole.defence, whole.hp):
        return False
    own, _ = bare_creature(block)
    held = held_figures(whole) | set(printed_figures(whole.text) if loosely else ())
    names = " ".join(
        ["attack notes", *(trait.name for trait in whole.traits), *whole.actions_by_name]
    ).lower()
    defences = f"{block.resistances} {block.immunities} {block.vulnerabilities} {block.condition_immunities}"
    return (
        all(
            getattr(own, key).items() <= getattr(whole, key).items()
            for key in ("attributes", "saves", "skills")
        )
        and held.issuperset(words_in(f"(?:{DAMAGE_TYPE}|{CONDITION})", defences))
        and all(
            held.issuperset(printed_figures(one_line(part.text)))
            and (loosely or _name(part).rstrip("s") in names)
            for part in _passages(block, variants=True)
        )
    )


def in_brief(differences: Sequence[str]) -> str:
    return ", ".join(differences[:_MOST_DIFFERENCES]) + "…" * (len(differences) > _MOST_DIFFERENCES)


@cache
def _fingerprints() -> dict[str, dict[str, Fingerprint]]:
    return msgspec.json.decode(FINGERPRINTS.read_bytes(), type=dict[str, dict[str, Fingerprint]])


def _likeness(block: StatBlock, ours: Creature, printed: Fingerprint) -> Likeness:
    checksums = _checksums(block)
    unchanged = {name for name, checksum in checksums.items() if printed.passages.get(name) == checksum}
    only_adds = unchanged == printed.passages.keys()
    # A charge is printed as a trait, and runs as a part of an attack.
    if any(read_charge(one_line(part.text)) and _name(part) not in unchanged for part in block.traits):
        unchanged = set()
    # Spells hang on ability scores, which may have changed.
    unchanged = {name for name in unchanged if "spellcasting" not in name}
    differences = _differences(block, printed)
    if not any(re.search("resists|immune|vulnerable", difference) for difference in differences):
        unchanged |= {"resistances", "immunities", "vulnerabilities"}  # a defence with a proviso is a trait
    return Likeness(ours, differences, unchanged, only_adds, printed.passages.keys() - checksums.keys())


def _checksums(block: StatBlock) -> dict[str, int]:
    by_name: dict[str, list[Passage]] = {}
    for part in _passages(block):
        by_name.setdefault(_name(part), []).append(part)
    return {
        name: zlib.crc32(" ".join(sorted(_printed(parts).elements())).encode())
        for name, parts in by_name.items()
        if name
    }


def _differences(block: StatBlock, ours: Fingerprint) -> list[str]:
    own, bundled = _figures(block), Counter(ours.figures)
    differences = [figure for figure in own - bundled if figure not in (*ours.disputed, "CR ")]
    differences += [f"no {figure}" for figure in bundled - own if figure not in ours.disputed]
    # Copies differ by a letter, and in whether the options of an action stand apart from it.
    names = {_name(part): part for part in _passages(block)}
    words = folded(" ".join(f"{part.name} {part.text}" for part in _passages(block)))
    differences += [
        part.name
        for name, part in names.items()
        if name and not get_close_matches(name, [*ours.passages, *ours.inner], n=1, cutoff=0.8)
        if not (every_figure(part.text) or "legendary action" in name)
    ]
    return differences + [
        f"no {name.title()}"
        for name in ours.passages
        if name not in words and not get_close_matches(name, names, n=1, cutoff=0.8)
    ]


def _passages(block: StatBlock, *, variants: bool = False) -> list[Passage]:
    """What a book prints beside the monster is no change to it."""
    actions = (*block.actions, *block.bonus_actions, *block.reactions, *block.legendary_actions)
    every = (*block.traits, *actions, *block.lair_actions)
    return [part for part in every if variants or not part.name.lower().startswith(("variant", "regional"))]


def passage_key(name: str) -> str:
    return folded(one_line(name).partition("(")[0]).strip().removeprefix("innate ")


def _name(part: Passage) -> str:
    return passage_key(part.name)


def _figures(block: StatBlock) -> Counter[str]:
    return Counter(dict.fromkeys(_header(block), 1)) + _printed(_passages(block))


def _printed(passages: list[Passage]) -> Counter[str]:
    """To-hits, DCs and dice are counted. Words count once, because tools repeat a sentence or two."""
    text = one_line(" ".join(f"{part.name}. {part.text}" for part in passages))
    limits = one_line(" ".join(part.name for part in passages))
    words = set(words_in(f"(?:{DAMAGE_TYPE}(?= damage)|{CONDITION})", text))
    words |= {f"{key.title()} saving throw" for key in _SAVE.findall(text)}
    words |= {f"{amount} points" for amount in _FLAT.findall(text)}
    words |= {f"limit {''.join(found).lower()}" for found in _LIMIT.findall(limits)}
    words |= {f"slots {'/'.join(slots)}"} if (slots := _SLOTS.findall(text)) else set()
    for part in passages:
        if _name(part) == "multiattack":
            counts = (NUMBERS.get(word, 0) for word in re.findall(r"\w+", part.text.lower()))
            words |= {f"{count} attacks" for count in counts if count > 1}
        elif "spellcasting" in _name(part):
            lists = (
                re.split(r"\.|[*\n] ?The |(?<=[a-z]) The ", names)[0]
                for names in _SPELL_HEADING.split(part.text)[1:]
            )
            spells = _ASIDE.sub("", one_line(",".join(lists))).split(",")
            words |= {" ".join(re.findall("[a-z]+", spell.lower())) for spell in spells} - {""}
    return Counter(every_figure(text)) + Counter(sorted(words))


def _header(block: StatBlock) -> list[str]:
    """Tools differ in whether they list a save or a skill that only repeats the modifier."""
    creature = bare_creature(block)[0]
    modifiers = {key: score // 2 - 5 for key, score in creature.attributes.items()}
    skills = fifth_edition().skills
    lines = {
        "resists": block.resistances,
        "immune to": f"{block.immunities} {block.condition_immunities}",
        "vulnerable to": block.vulnerabilities,
    }
    defence = f"(?:{DAMAGE_TYPE}|{CONDITION}|exhaustion|nonmagical|silvered|adamantine)"
    return [
        *(f"AC {creature.defence}", f"{creature.hp} hp", f"CR {creature.challenge}"),
        *(f"{key.title()} {score}" for key, score in creature.attributes.items()),
        *(f"{key.title()} {bonus:+}" for key, bonus in creature.saves.items() if bonus != modifiers.get(key)),
        *(
            f"{key} {bonus:+}"
            for key, bonus in creature.skills.items()
            if bonus != modifiers.get(skills[key])
        ),
        *(f"speed {feet}" for feet in re.findall(r"[1-9]\d*", _ASIDE.sub("", creature.speed))),
        *(f"{kind} {word}" for kind, line in lines.items() for word in words_in(defence, line)),
    ]
