"""A Strike as an action, with the other ways to use its weapon."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Block, Strike
from tracker.importers.pathfinder.cues import strike_tag
from tracker.importers.pathfinder.phrases import damage_in, qualities_in
from tracker.importers.values import DAMAGE_INITIALS
from tracker.model import action as a


def strike_action(block: Block, strike: Strike, hit: tuple[a.Step, ...]) -> a.Action:
    traits = " | ".join(trait.lower().replace("-", " ") for trait in strike.traits)
    damage = tuple(part for text in strike.damage for part in damage_in(f"{text} damage"))
    deadly, fatal = (
        re.search(r"deadly (\d?)d(\d{1,2})", traits),
        re.search(r"fatal (?:aim )?1?d(\d{1,2})", traits),
    )
    attack = a.Attack(
        strike.bonus,
        "ranged" if strike.ranged else "melee",
        damage,
        hit=hit,
        deadly=f"{deadly[1] or 1}d{deadly[2]}" if deadly and damage else "",
        fatal=int(fatal[1]) if fatal and damage else 0,
    )
    qualities = qualities_in(strike.traits)
    if block.attributes.get("str", 0) > block.attributes.get("dex", 0):  # so it has no use for finesse
        qualities = tuple(quality for quality in qualities if quality != "finesse")
    reach = re.search(r"(?:reach|range|increment|thrown) (\d{1,4})", traits)
    return a.Action(
        strike.name,
        (attack,),
        alternatives=_other_ways(attack, traits) if damage else (),
        qualities=(
            *qualities,
            *(a.SPLASH,) * (a.SPLASH not in qualities and not all(part.doubles for part in damage)),
            *("axe",) * ("axe" in strike.name.lower() and "pick" not in strike.name.lower()),
        ),
        range=strike.range or (f"{reach[1]} feet" if reach else ""),
        tags=(strike_tag(strike.name),),
    )


def _other_ways(attack: a.Attack, traits: str) -> tuple[a.Alternative, ...]:
    physical = (
        part for part in attack.damage if part.type in DAMAGE_INITIALS.values() and not part.persistent
    )
    first = next(physical, attack.damage[0])
    ways = {
        DAMAGE_INITIALS[letter]: replace(first, type=DAMAGE_INITIALS[letter])
        for letter in re.findall(r"versatile ([bps])\b", traits)
    }
    if found := re.search(r"two hand 1?(d\d{1,2})", traits):
        ways["two-handed"] = replace(first, dice=re.sub(r"d\d+", found[1], first.dice, count=1))
    return tuple(
        a.Alternative(
            name, (replace(attack, damage=tuple(part if old is first else old for old in attack.damage)),)
        )
        for name, part in ways.items()
        if part != first
    )
