"""How a stat block names the monster, its target, and how long something lasts."""

import re
from typing import Any

from tracker.importers.statblock.prose import (
    COUNT,
    DICE,
    dice_in,
    number,
    pattern,
)
from tracker.model.base import MAX_STAT

TARGET = (
    r"(?:(?:the|that|an?|each|this) (?:[a-z]+e[dn] )?(?:target|creature(?: hit)?|victim|attacker)"
    r"|targets?(?= takes? | is | are | must | can)|target|it|they)\b"
)
OTHER = r"(?:the )?[\w'-]+(?: [\w'-]+){0,2}?"  # the monster, by whatever name
TURNS = r"at the (start|beginning|end) of each of (its|their|the [\w' -]{1,40}?) turns"
DURATION = pattern(
    rf",? ?(?:for (?:the next |up to )?(?:(?P<count>{COUNT}) |(?:\d+ \()?(?P<dice>{DICE})\)? |(?<=next ))"
    r"(?P<unit>round|minute|hour|day)s?"
    r"|(?:until|before) the (?P<edge>(?P<starts>start|beginning)|end) of "
    r"(?:(?P<whose>its|their|her|his|(?:the )?[\w' -]{1,40}?'s?) |(?:the )?(?=next))"
    r"(?:next turn|turn(?(starts)|(?!)))|(?P<held>until (?:the|this) grapple ends))"
)
ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}


def duration_in(found: re.Match[str]) -> dict[str, Any]:
    if found["unit"]:
        rounds = min(number(found["count"] or "1") * ROUNDS[found["unit"].lower()], MAX_STAT)
        return {"rounds": rounds, "dice": dice_in(found["dice"]) if found["dice"] else ""}
    if found["held"]:
        return {}
    whose = (found["whose"] or "its").lower()
    own = whose in ("its", "their", "her", "his") or whose.endswith(("target's", "creature's"))
    return {
        "until": "end" if found["edge"].lower() == "end" else "start",
        "whose": "target" if own else "source",
    }
