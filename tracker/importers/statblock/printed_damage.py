"""Damage as it is printed: "7 (1d8 + 3) slashing damage, or 8 (1d10 + 3) with two hands, plus…"."""

import re
from typing import NamedTuple

from tracker.dice import parse
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.outcome import Ways
from tracker.importers.statblock.prose import AMOUNT, CONDITION, DAMAGE_TYPE, dice_in, pattern, words_in
from tracker.model.action import DamagePart

_TYPES = rf"{DAMAGE_TYPE}(?:(?:,? or |, ){DAMAGE_TYPE}){{0,6}}"
_PART = pattern(
    rf"(?:an? (?:extra|additional) |another )?({AMOUNT}) ?(?:extra |additional |points of )?(?:"
    rf"(?:non)?magical )?"
    rf"(?:({_TYPES})(?: damage)?|damage(?P<chosen> of (?:the|an?|that)"
    rf" (?:\w+ )?type(?:(?! and | on a | if | at the )[^.,:]){{0,60}}(?:: {_TYPES})?)?"
    r"|(?<=\) )(?P<strange>(?!extra|more|less|additional|ongoing|fewer)[a-z]{4,14}) damage"
    r"|(?<=\) )(?=plus ))\b"
    r"(?: \([\w' ]{1,40} choice\))?"
)
_UNTYPED = pattern(rf"({AMOUNT})\.?")
_ANY_DICE = pattern(rf"({AMOUNT})(?:(?P<kind> [\w/]+(?: or \w+)? damage)|(?=[,.]| and | on a fail|$))")
_PLUS = pattern(r"(?:,? |--|—| - )(?:plus|and|\+) ")
_OR = pattern(r"(?:,? |--|—| - )or |, ")
_ADVANTAGE = pattern(r" if the [\w -]{1,30} (?:had|has|is made with) advantage(?: on the attack(?: roll)?)?")
_UNHURT = pattern(
    r" (?:if|while) (?!(?:the )?(?:target|creature) )[\w -]{1,34} (?:isn't bloodied"
    r"|(?:has more than|is above) half (?:of )?(?:\w+ ){0,2}(?:hit points|hp)(?: remaining| left)?)"
)
_IN_MELEE = pattern(r" in melee| (?:if|when) (?:used|wielded) (?:with|in) one hand")
CHARGE = r"move[ds] (?:at least )?(\d{1,3})\+? ?(?:feet|ft\.?)(?: or more)? (?:straight |directly )?toward"
CHARGES = Lazy(
    rf"\bif (?!the target)[\w' -]{{1,50}} {CHARGE}s? (?:an?|the|its) (?:target|creature|enemy),?"
    r" (?:immediately before the hit|(?:and(?: then)?|then|before|immediately before) hit(?:s|ting)"
    r"(?: it| them| that \w+)? with (?:an?|its|his|her|their) ([\w' -]{1,30}?)(?: attack)?"
    r"(?: (?:on|during|in) (?:the|that) same turn)?), "
)
_WAYS = {
    "two-handed": r"(?:if|when) (?:used|wielded) (?:with|in) (?:two|both) hands(?: to make a melee attack)?"
    r"|(?:with|in) two hands",
    "ranged": r"at range|(?:if|when) thrown",
    "bloodied": r"(?:if|when|while) (?!(?:the )?(?:target|creature) has)[\w -]{1,34} (?:is bloodied"
    r"|has half (?:of )?its (?:hit points|hp) or (?:fewer|less))",
    "charge": rf"if the [\w -]{{1,30}} {CHARGE} (?:it|the target) immediately before the hit",
    "grappled": r"if the target is grappled by the \w+",
    "shillelagh": r"with shillelagh",
    "enlarged": r"(?:while|if|when) enlarged",
    "raging": r"(?:while|if|when) raging",
    "small": r"in small or medium form",
}
_WAY_PATTERNS = {name: pattern(f" (?:{words})") for name, words in _WAYS.items()}
_ANY_PROVISO = pattern(
    r" (?:if|while|against) (?![^,.;]*\b(?:fail|sav|dc\b|crit|\dd\d))([\w' -]{3,90})(?=[,.;]|$)"
)
_UNTELLING = pattern(  # with the words that a command would take for its own
    r"\b(?:[a-z]{1,3}|have|with|than|that|this|from|into|within|feet|target|creature|monster|condition)\b"
)
_A_STATE = pattern(rf"(?:the target )?(?:is ({CONDITION})|has the ({CONDITION}) condition)")
_PROVISOS: tuple[str, ...] = (" if ", " when", " while ", " against ", " for e", " unless ")
_MAX_PARTS = 10


class Damage(NamedTuple):
    parts: list[DamagePart]
    end: int
    whole: bool  # otherwise its type is for the GM to say


def untyped_damage(text: str, at: int) -> Damage | None:
    """Dice that stand where only damage can, with no type or with one that we do not know."""
    found = _ANY_DICE.match(text, at)
    if not (found and "d" in found[1] and (dice := dice_in(found[1]))):
        return None
    return Damage([DamagePart(dice)], found.end(), whole=not found["kind"])


def read_damage(text: str, at: int, ways: Ways) -> Damage | None:
    """The damage that starts exactly here, for the way that is being read."""
    if (bare := _UNTYPED.fullmatch(text)) and not at and "d" in bare[1] and (dice := dice_in(bare[1])):
        return Damage([DamagePart(dice)], bare.end(1), whole=True)
    first = _part(text, at, ways)
    if not first:
        return None
    # "A plus B at the start of each turn" is all ongoing, unless A is the hit's own damage.
    provisos = _PROVISOS if at else (*_PROVISOS, " at the ")
    parts, at, whole = first
    if melee := _IN_MELEE.match(text, at):
        at = melee.end()
    for _ in range(_MAX_PARTS):
        if (joint := _PLUS.match(text, at)) and (more := _part(text, joint.end(), ways)):
            if advantage := _ADVANTAGE.match(text, more.end):
                parts.append(DamagePart(more.parts[0].dice, more.parts[0].type, "advantage"))
                at = advantage.end()
            elif unhurt := _UNHURT.match(text, more.end):
                parts.append(DamagePart(more.parts[0].dice, more.parts[0].type, "not bloodied"))
                at = unhurt.end()
            elif way := _way(text, more.end):
                parts += more.parts if ways.takes(way[0]) else []
                at = way[1]
            elif text.startswith(provisos, more.end):
                break
            else:
                parts, at, whole = parts + more.parts, more.end, whole and more.whole
        elif (joint := _OR.match(text, at)) and (other := _instead(text, joint.end(), ways, parts)):
            parts, at = other
        else:
            break
    return Damage(parts, at, whole)


def _part(text: str, at: int, ways: Ways) -> Damage | None:
    found = _PART.match(text, at)
    if not found or not (dice := dice_in(found[1])):
        return None
    usual, *others = words_in(DAMAGE_TYPE, found[2] or found["chosen"] or "") or ("",)
    chosen = [other for other in others if ways.takes(other)]
    return Damage(
        [DamagePart(dice, chosen[0] if chosen else usual)],
        found.end(),
        not (found["chosen"] or found["strange"]),
    )


def _way(text: str, at: int) -> tuple[str, int] | None:
    for name, words in _WAY_PATTERNS.items():
        if found := words.match(text, at):
            return ("target bloodied" if "target is bloodied" in found[0].lower() else name), found.end()
    found = _ANY_PROVISO.match(text, at)
    return (way_named(found[1]), found.end()) if found else None


def way_named(proviso: str) -> str:
    """For a proviso that only the GM can judge, who then names it with the action."""
    if state := _A_STATE.fullmatch(proviso.strip()):
        return f"target {(state[1] or state[2]).lower()}"
    words = re.findall(r"[a-z]+", _UNTELLING.sub("", proviso.lower().replace("'s", "")))
    return " ".join(["if", *(words[:2] or ["so"])])


def _instead(text: str, at: int, ways: Ways, usual: list[DamagePart]) -> tuple[list[DamagePart], int] | None:
    """Damage that replaces what came before it, on a condition that we have a name for."""
    other = _part(text, at, ways)
    if not other:
        return None
    parts, at, _ = other
    while (
        len(parts) < len(usual)
        and (joint := _PLUS.match(text, at))
        and (more := _part(text, joint.end(), ways))
    ):
        parts, at = parts + more.parts, more.end
    if (advantage := _ADVANTAGE.match(text, at)) and len(usual) == len(parts) == 1:
        extra = _extra_dice(usual[0], parts[0])
        return ([*usual, extra], advantage.end()) if extra else None
    way = _way(text, at)
    if not way:
        return None
    # "A plus B, or C with two hands" keeps B.
    return (parts + usual[len(parts) :] if ways.takes(way[0]) else usual), way[1]


def _extra_dice(less: DamagePart, more: DamagePart) -> DamagePart | None:
    low, high = parse(less.dice), parse(more.dice)
    if less.type != more.type or low.flat != high.flat or not len(low.pools) == len(high.pools) == 1:
        return None
    count, sides = high.pools[0].count - low.pools[0].count, low.pools[0].sides
    return (
        DamagePart(f"{count}d{sides}", less.type, "advantage")
        if count > 0 and sides == high.pools[0].sides
        else None
    )
