"""Whom an action can reach: its range, its area and what it needs of its target."""

import re
from typing import NamedTuple

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import Tally
from tracker.importers.statblock.prose import ABILITY, CONDITION, COUNT, FEET, SIZE, number, words_in
from tracker.model.action import Victims
from tracker.model.predicate import Combination, When

NOT_HELD = "not other held grappled"

_REACH = Lazy(rf"\b(?:reach|range)d? (\d{{1,4}}(?: ?(?:{FEET})? ?/ ?\d{{1,4}})?)")
_SHAPE = Lazy(
    rf"(\d{{1,4}})[- ]?{FEET}(?:[- ]?(?:long|radius))?,? (?:\d{{1,3}}-?foot-?(?:wide|high|tall) )?"
    r"(cone|line|cube|sphere|emanation|cylinder|radius|cloud)"
)
_LONG_LINE = Lazy(rf"\bline\b[a-z ]{{0,30}} (\d{{1,4}}) {FEET} long")
_WITHIN = Lazy(rf"within (\d{{1,4}}) {FEET}")
_MANY = Lazy(
    r"(?:^|(?<=[.:] ))(?:\w+ )?(?:creatures|enemies|targets) (?:within|in)\b(?<!two \w{7} in)|"
    r"\b(?:everyone|all) (?:within|in)\b|\b(?:each|every|any|all|one or more)\b(?! (?:of (?:its|which"
    r"|the)|turn|time|equipment|curse|(?:\w+ )?attacks))"
    r"(?:(?! the )[\w', -]){0,30}?\b(?:creatures?|humanoids?|enem(?:y|ies)|targets?|beasts?)\b"
)
_SEVERAL = Lazy(rf"\b({COUNT}) (?:creatures|targets|bolts|humanoids)\b(?! (?:\w+ )?at a time)")
_NEEDS = Lazy(
    rf"\b(?:one|each|an?) (?:{SIZE} or smaller )?(?:{CONDITION} (?:creature|target)"
    rf"|(?:willing |object held or )?(?:creature|target)\b[\w ,]{{0,50}}?(?<!not )(?<!n't )\b"
    rf"(?:{CONDITION}|it is grappling)"
    rf"(?:(?:,? or |, | by the \w+, ){CONDITION}){{0,3}})|\bcreatures grappled"
)
_SIZE = Lazy(rf"\b(?:one|an?) ({SIZE} or smaller)")
_TYPE = (
    "(?:aberration|beast|celestial|construct|demon|devil|dragon|elemental|fey|fiend|giant|humanoid|monstrosity"
    "|ooze|plant|undead)"
)
_ONLY = Lazy(rf"\b(?:one|each|every|any) ({_TYPE}(?: (?:or|and) {_TYPE}){{0,3}})\b")
_SPARED = Lazy(
    rf"\bnon-({_TYPE}) creature|\b(?:that|and) (?:isn't|is not) an? ({_TYPE}(?: or (?:an? )?{_TYPE}){{0,3}})"
    rf"|\(({_TYPE})s succeed automatically\)"
)
_LIVING = Lazy(r"\beach living creature")
_SENSES = Lazy(r"(?:that|if the target|and) can (see|hear)\b(?! within)|\baware of it")
_AT_ZERO = Lazy(r"that has 0 hit points")
_NOT_HELD = Lazy(r"\bnot grappled by")
_BREADTH = Lazy(rf"(\d{{1,3}})[- ]?{FEET}[- ]?(wide|high|tall)")
_PLAINLY = {
    Lazy(r"(?:creature|target) in the \w+'s space"): "in its space",
    Lazy(r"^the \w+ touches"): "touch",
    _AT_ZERO: "at 0 hp",
    _NOT_HELD: "not one that it holds",
}
_UNDERSTOOD = Lazy(
    r"\b(?:succeed|succeeds|make|makes|pass|roll|rolls|attempt|fails)(?: on| at| in)? (?:an? )?"
    rf"(?:successful )?dc|{ABILITY}(?: or {ABILITY})? sav(?:ing throw|e)s?(?:: dc)?"
    r"(?: against (?:this |being |magically )*(?:magic|poison|disease|curse|effect|frightened|charmed))?"
    r"|(?:who|which|if the target) can (?:see|hear)|if the target is a creature|(?:other than|excluding) the"
    r"|magically|immediately|unoccupied|around|adjacent|targeted|up to|as an? (?:bonus )?action|\bhalf-"
)
_ITS_OWN = Lazy(r"(?:grappled|charmed) by|it is grappling")


class Targeting(NamedTuple):
    range: str
    area: bool
    targets: int
    needs: When  # its target must be grappled, prone or the like
    victims: Victims | None
    unread: list[str]  # the sentences that say more of whom it affects, or of when


def read_aim(words: str) -> Targeting:
    """From the words that come before an action's outcome."""
    tally = Tally(words)
    tally.find_all(_UNDERSTOOD)
    area = bool(tally.find(_MANY))
    shape, line, within = (
        tally.find(_SHAPE),
        tally.find(_LONG_LINE),
        [found[1] for found in tally.find_all(_WITHIN)],
    )
    if reaches := [found[1] for found in tally.find_all(_REACH)]:
        parts = [" or ".join(f"{'/'.join(words_in('[0-9]+', reach))} ft." for reach in reaches[:2])]
    elif shape or line:
        kind = shape[2].lower().replace("cloud", "radius") if shape else "line"
        parts = [f"{shape[1] if shape else line and line[1]}-ft. {kind}"]
        parts[0] += f" within {within[0]} ft." if within and kind in ("sphere", "cylinder") else ""
        area = True
    elif area and len(within) > 1 and within[0] != within[-1]:
        parts = [f"{within[-1]}-ft. radius within {within[0]} ft."]
    else:
        parts = [f"{'within ' * area}{within[0]} ft."] if within else []
    if breadth := tally.find(_BREADTH):
        parts.append(f"{breadth[1]} ft. {breadth[2].lower()}")
    parts += [said for found, said in _PLAINLY.items() if tally.find(found)]
    if size := tally.find(_SIZE):
        parts.append(size[1])
    if senses := tally.find(_SENSES):
        parts.append(f"must {(senses[1] or 'notice').lower()} it")
    if area and re.search(r"\b(?:each|any) enemy|(?<!target's )\bchoice\b", words):
        parts.append("those it picks")
    needs: When = (NOT_HELD,) if tally.find(_NOT_HELD) else ()
    if tally.find(_AT_ZERO):
        needs = ("other hp = 0",)
    elif state := tally.find(_NEEDS):
        states = words_in(CONDITION, state[0]) or ("grappled",)
        parts.append(f"{'willing or ' * ('willing' in words)}{' or '.join(states)} only")
        own = tally.find(_ITS_OWN, state.start())
        needs = (
            Combination(
                any=tuple(
                    f"other {'held' if own and name in ('grappled', 'charmed') else 'has'} {name}"
                    for name in states
                )
            ),
        )
    if senses and senses[1] and not words.startswith(" or ", senses.end()):
        needs += (f"not other {'blinded' if senses[1].lower() == 'see' else 'deafened'}",)
    several = tally.find(_SEVERAL)
    return Targeting(
        range=", ".join(parts),
        area=area and not several,
        targets=number(several[1]) if several else 1,
        needs=needs,
        victims=_victims(tally),
        unread=tally.left(scenery=True),
    )


def _victims(tally: Tally) -> Victims | None:
    size, only, spared = tally.find(_SIZE), tally.find(_ONLY), tally.find(_SPARED)
    unless = words_in(_TYPE, spared[0].replace("s succeed", " succeed")) if spared else ()
    victims = Victims(
        largest=size[1].split()[0].lower() if size else "",
        only=words_in(_TYPE, only[1]) if only else (),
        unless=unless or (("undead",) if tally.find(_LIVING) else ()),
    )
    return None if victims == Victims() else victims
