"""What a header or a name says in brackets, as the traits and actions that a book would print for it."""

import re
from collections.abc import Iterable

from tracker.importers.statblock.block import Passage, StatBlock
from tracker.importers.statblock.prose import COUNT, number, pattern

_FIRST_FIGURE = re.compile(r"\d+")
_OTHER_ARMOUR = pattern(
    r"(?<![\d+])(?<!\+ )(?P<ac>[12]\d)(?: ac)?(?: \([^()]{1,40}\))? "
    r"(?P<when>(?:with|without|in|while|when|if|vs|against|using|after)\b[^,;()]{0,60})"
    r"|(?:^ ?[-/(] ?|\bor |\)[,;] )(?P<bare>[12]\d)\b(?! ?[+a-z])"
)
_BY_SPELL = pattern(r"mage armou?r|barkskin|shield of faith")
_TIMES = pattern(r"(?<=\w) \(?(?:[x×] ?([2-9])|([2-9]) ?[x×])\)?(?= [(\[]|$)")
_ATTACKS_A_TURN = pattern(
    rf"(?:(?!if|when|while)[\w' -]{{1,40}}? )?(?:(?:can )?attacks? ({COUNT})(?: times)?|(?:makes? )?"
    rf"({COUNT}) attacks)"
    r",?(?: instead of once,?)? (?:(?:per|each|on \w+) (?:turn|round|action)"
    r"|when(?:ever)? \w+ takes? the attack action(?: on \w+ turn)?)\.?"
)
_BARE_COUNT = re.compile(r"\w \((\d\d?)(?:\)|, )")


def other_armour(block: StatBlock) -> list[Passage]:
    """A trait for each armor class after the first, unless a spell of its own gives it."""
    if not (block.armours and isinstance(block.ac, int)):
        return []
    traits = []
    for found in _OTHER_ARMOUR.finditer(_FIRST_FIGURE.sub("", block.armours[:200], count=1)):
        when = (found["when"] or "when its other armor class applies").strip()
        spell = _BY_SPELL.search(when)
        casts = spell and any(
            spell[0].lower() in part.text.lower() for part in (*block.traits, *block.actions)
        )
        if not casts and (change := int(found["ac"] or found["bare"]) - block.ac):
            words = f"It has a {change:+} {'bonus' if change > 0 else 'penalty'} to AC {when}."
            traits.append(Passage(f"Armor Class {block.ac + change}", words))
    return traits


def with_counts_apart(actions: list[Passage]) -> list[Passage]:
    """After "Claw x2" comes the action that makes two of them."""
    found = []
    has_routine = any(part.name.lower().startswith("multi") for part in actions)
    for part in actions:
        if not (times := _TIMES.search(part.name)):
            found.append(part)
            continue
        own = part.name[: times.start()]
        name = f"{own} {times[0].strip(' ()')}" if has_routine else "Multiattack"
        found += [
            Passage(own + part.name[times.end() :], part.text),
            Passage(name, f"The monster makes {times[1] or times[2]} {own} attacks."),
        ]
        has_routine = True
    return found


def uncounted_times(parts: Iterable[Passage]) -> list[str]:
    """Only an action's count becomes a multiattack."""
    return [
        f"{part.name}: the tracker will not apply its count of {times[1] or times[2]}"
        for part in parts
        if (times := _TIMES.search(part.name))
    ]


def uncounted_counts(parts: list[Passage]) -> list[str]:
    return [
        f"{part.name}: the tracker will not apply its count of {count[1]}"
        for part in parts
        if (count := _BARE_COUNT.search(part.name))
    ]


def extra_attack(parts: Iterable[Passage]) -> list[Passage]:
    """A multiattack, for a trait that only says how often the creature attacks."""
    for part in parts:
        if found := _ATTACKS_A_TURN.fullmatch(part.text):
            return [Passage("Multiattack", f"The monster makes {number(found[1] or found[2])} attacks.")]
    return []
