"""A sentence in which the creature Strikes, as part of another action."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from tracker.importers.pathfinder.clauses import read_clause
from tracker.importers.pathfinder.notes import any_told, is_story
from tracker.importers.pathfinder.phrases import DAMAGE, count_of, damage_in, pattern
from tracker.importers.pathfinder.pieces import Scope, Steps
from tracker.importers.pathfinder.rolls import Roll
from tracker.importers.pathfinder.sequels import read_sequel
from tracker.importers.pathfinder.subjects import SELF
from tracker.model import action as a
from tracker.model.element import Bonus

_SWING = r"(an?|one|two|three|four) (?:melee )?([a-z' -]{2,30}?) (?:melee |ranged )?Strikes?"
_SWINGS = re.compile(rf"\b(?:makes?|as) {_SWING}(?:(?:,? and|,) {_SWING}){{0,4}}\b")
_WITH = re.compile(
    r"(?:makes? a (?:melee )?Strike|Strikes a creature) with (?:its|their) ([a-z ]{2,30}?)(?=[,.]|$)"
)
_A_CHOICE = pattern(r"\b(?:if|or|each|up to \w+ (?:creatures|targets)|can|may|instead|different|every|all)\b")
_MOVEMENT = pattern(
    r"(?:strides?|steps?|flies|swims|leaps|burrows|climbs)(?: or (?:strides?|flies|swims|burrows))+"
)
_CHARGE = pattern(
    rf"as long as (?:it|they|{SELF}) moved at least \d+ feet, (?:(?:it|they) gains? an? \+(?P<bonus>\d)"
    rf" circumstance bonus to (?:its|their) attack roll|the strike's damage increases to (?P<damage>.+))\.?"
)
_FOLLOW_UP = pattern(r"^(?:it|they) can then (?:attempt|make)")
BOTH_HIT = pattern(r"if (?:they both|both(?: strikes| attacks)?) hit, ")
NO_DAMAGE = pattern(r"(?:this|the) (shot|attack|strike) deals no damage, but (on a hit, .+)")
SHORT = "short"  # the way to charge from too near


def read_swings(
    sentence: str, strikes: Mapping[str, a.Action]
) -> tuple[list[tuple[a.Action, int]], str] | None:
    """The Strikes, each with how often it is made, and what the sentence goes on to say of them."""
    sentence = _FOLLOW_UP.sub("it makes", sentence)
    if found := _WITH.search(sentence):
        named = [("a", found[1])]
    elif found := _SWINGS.search(sentence):
        named = re.findall(_SWING, found[0])
    elif found := re.search(r"\bStrikes a (?:target|creature)", sentence):
        named = [("a", name) for name in strikes if name in sentence[: found.start()]][:1] or [("a", "")]
    else:
        return None
    melee = [name for name, strike in strikes.items() if getattr(strike.steps[0], "reach", "") == "melee"]
    named = [
        (count, melee[0] if name in ("weapon", "melee") and len(melee) == 1 else name)
        for count, name in named
    ]
    named = [
        (
            count,
            next((own for own in (name, *strikes) if own in strikes and f" {own}".endswith(f" {name}")), ""),
        )
        for count, name in named
    ]
    after, joined, more = sentence[found.end() :].partition(", dealing ")
    rest = re.sub(
        r"(?i)against a creature that's grabbed or restrained|for that strike",
        "",
        f"{sentence[: found.start()]} {after}",
    )
    if any(name not in strikes for _, name in named) or not is_story(rest) or "Strike" in rest:
        return None
    if _A_CHOICE.search(_MOVEMENT.sub("", rest)):
        return None
    return [(strikes[name], count_of(count)) for count, name in named], f"dealing {more}" * bool(joined)


def is_a_follow_up(words: str) -> bool:
    """Whether they allow a Strike after the rest of the action."""
    return bool(_FOLLOW_UP.match(words))


def as_uses(swings: list[tuple[a.Action, int]]) -> Steps:
    return tuple(a.Use(strike.name, times) for strike, times in swings)


def as_roll(strike: a.Action, scope: Scope) -> Roll:
    attack = strike.steps[0]
    assert isinstance(attack, a.Attack)
    return Roll(attack, scope._replace(own=False))


def without_damage(
    sentence: str, strikes: Mapping[str, a.Action], scope: Scope
) -> tuple[a.Action, Roll] | None:
    """The only Strike that can be meant, and its roll with what a hit does in place of damage."""
    if not (found := NO_DAMAGE.fullmatch(sentence)):
        return None
    meant = [
        strike
        for strike in strikes.values()
        if found[1] != "shot" or getattr(strike.steps[0], "reach", "") == "ranged"
    ]
    if len(meant) != 1:
        return None
    roll = as_roll(meant[0], scope)
    assert isinstance(roll.step, a.Attack)
    roll.step = replace(roll.step, damage=(), hit=(), deadly="", fatal=0)
    return (meant[0], roll) if read_sequel(roll, found[2]) else None


def as_pair(swings: list[tuple[a.Action, int]], sentence: str, scope: Scope) -> a.Attack | None:
    """Two like Strikes, with what the sentence says follows if both hit."""
    attack = swings[0][0].steps[0]
    what = re.sub(r"^the attack deals", "the target takes", BOTH_HIT.sub("", sentence))
    steps = read_clause(what, scope._replace(own=False)).steps
    if [times for _, times in swings] != [2] or any_told(steps) or not isinstance(attack, a.Attack):
        return None
    return replace(attack, hit=(*attack.hit, replace(attack, hit=(*attack.hit, *steps))), miss=(attack,))


def read_charge(roll: Roll, sentence: str) -> bool:
    """A creature charges for the sake of what that gives, so that is the usual way."""
    attack, found = roll.step, _CHARGE.fullmatch(sentence)
    if not (found and isinstance(attack, a.Attack)):
        return False
    if found["bonus"]:
        roll.step = replace(attack, elements=(Bonus(("attack",), found["bonus"], type="circumstance"),))
    elif DAMAGE.fullmatch(found["damage"].rstrip(".")):
        roll.step = replace(attack, damage=(*damage_in(found["damage"]), *attack.damage[1:]))
    else:
        return False
    roll.ways[SHORT] = attack
    return True
