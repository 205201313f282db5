"""The figures at the top of a stat block, in fifth edition's keys."""

from fractions import Fraction
from functools import cache
from textwrap import shorten

from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.errors import Refused
from tracker.importers.statblock.block import StatBlock
from tracker.importers.statblock.names import creature_name
from tracker.importers.statblock.prose import dice_in, one_line, pattern
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.model.creature import Creature
from tracker.rules.d20.stat_bonuses import score_modifier

_CHALLENGE = pattern(r"(?:\d{1,2}/[1-9]|\d{1,2}(?:\.\d{1,3})?)\b")
_XP_TO_10 = (200, 450, 700, 1_100, 1_800, 2_300, 2_900, 3_900, 5_000, 5_900)
_XP_TO_20 = (7_200, 8_400, 10_000, 11_500, 13_000, 15_000, 18_000, 20_000, 22_000, 25_000)
_XP_TO_30 = (33_000, 41_000, 50_000, 62_000, 75_000, 90_000, 105_000, 120_000, 135_000, 155_000)
_XP = {"0": 10, "1/8": 25, "1/4": 50, "1/2": 100} | {
    str(challenge): xp for challenge, xp in enumerate(_XP_TO_10 + _XP_TO_20 + _XP_TO_30, 1)
}


@cache
def _skills() -> dict[str, str]:
    return {skill.replace(" ", ""): skill for skill in fifth_edition().skills}


def challenge_of(words: str) -> Fraction | None:
    found = _CHALLENGE.match(one_line(words).lower().removeprefix("cr").strip())
    return Fraction(found[0]) if found else None


def proficiency_at(challenge: Fraction | int) -> int:
    return max(2, (int(challenge) + 7) // 4)


def bare_creature(block: StatBlock) -> tuple[Creature, list[str]]:
    """The creature without its passages or defences, and the skills that the game does not have."""
    name = creature_name(block.name)
    hit_dice = dice_in(one_line(block.hit_dice)) if "d" in block.hit_dice.lower() else ""
    hp = max(1, average(parse(hit_dice))) if block.hp is None and hit_dice else block.hp
    challenge = challenge_of(block.challenge)
    skills = {"".join(filter(str.isalpha, key.lower())): bonus for key, bonus in block.skills.items()}
    creature = Creature(
        name,
        _stated(name, "armor class", block.ac),
        _stated(name, "hit points", hp),
        hit_dice=_with_constitution(hit_dice, hp, _by_ability(block.scores).get("con", 10)),
        proficiency=None if challenge is None else proficiency_at(challenge),
        attributes=_by_ability(block.scores),
        saves=_by_ability(block.saves),
        skills={_skills()[key]: bonus for key, bonus in skills.items() if key in _skills()},
        initiative=block.initiative,
        size=one_line(block.size).lower(),
        type=one_line(block.type).lower(),
        speed=one_line(block.speed),
        senses=one_line(block.senses),
        challenge="" if challenge is None else str(challenge),
        xp=_XP.get(str(challenge), 0) if block.xp is None else block.xp,
    )
    return creature, [f"{key} {bonus:+}" for key, bonus in skills.items() if key not in _skills()]


def _with_constitution(dice: str, hp: int | str | None, constitution: int) -> str:
    """Many tools leave the Constitution bonus out of the dice, which would then roll too low."""
    count, _, sides = dice.partition("d")
    if count.isdigit() and sides.isdigit() and (bonus := int(count) * score_modifier(constitution)):
        whole = dice_in(f"{dice}{bonus:+}")
        return whole if whole and average(parse(whole)) == hp else dice
    return dice


def _stated(name: str, what: str, figure: int | str | None) -> int:
    if figure is None:
        raise Refused(f'"{name}" has no {what}.')
    if isinstance(figure, str):
        words = shorten(figure[:200], 60, placeholder="…")
        raise Refused(f'"{name}" has "{words}" for its {what}. Work it out, and put one number in its place.')
    return figure


def _by_ability(figures: dict[str, int]) -> dict[str, int]:
    short = {key.strip()[:3].lower(): value for key, value in figures.items()}
    return {key: short[key] for key in ABILITIES if key in short}
