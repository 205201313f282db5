"""When an ability is due: "a creature that enters the aura", "when it dies", "is critically hit".

A cue is `sure` only if all its words are understood. Any other is offered at each moment when it may hold.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Literal, NamedTuple

from tracker.importers.pathfinder.block import our_word, pathfinder
from tracker.importers.pathfinder.notes import is_story
from tracker.importers.pathfinder.phrases import TYPES, pattern, qualities_in
from tracker.importers.pathfinder.pieces import ENDS_BURNING
from tracker.importers.pathfinder.subjects import HELD, OTHER, QUALITIES, SELF, fitting
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.predicate import Combination, When


class Hearing(NamedTuple):
    on: el.Moment
    when: When = ()
    whose: Literal["self", "enemy", "anyone"] = "self"


class Cue(NamedTuple):
    """With no hearings and no moments, only the GM can tell when it is due."""

    hearings: tuple[Hearing, ...] = ()
    inside: tuple[el.Moment, ...] = ()  # of the members of its area
    whom: When = ()
    sure: bool = False
    missed: str = ""  # words for another moment at which it is due, which no hearing stands for
    next_turn: bool = False  # it is due as its owner's next turn starts


_IT = rf"(?:{SELF}|it|they|she|he)"
_WHO = (
    r"(?:(?:a|an|any|each|every|the|all) )?"
    rf"(?:(?P<some>{QUALITIES})(?: (?:{OTHER}))?|(?P<who>{OTHER})|anyone)"
    r"(?: that| who| that is| that's)?"
)
_KINDS = rf"(?:any amount of )?(?:(?P<types>(?:(?:{TYPES}|physical),? (?:or )?){{1,5}}))?damage"
_WEAPON = r"(?P<weapon>[\w§' ,-]{1,70})"
_PLACE = (
    r"(?: (?:(?:in|within|inside|into) )?(?:there|it|one|(?:the|this|its|their|\S+'s) "
    r"(?:(?!\b(?:with\w*|while|on|from|by|and|if|at|for|in)\b)[\w' ]){1,25}?))?"
)
_MOMENTS: dict[el.Moment, str] = {
    "effect_begins": r"\benter(?:s|ing)?\b|\bmoves? into the\b",
    "turn_start": r"(?:start|begin)(?:s|ing|ning)? (?:its|their) turn",
    "turn_end": r"end(?:s|ing)? (?:its|their) turn",
}
_MOVE = rf"(?:{'|'.join(_MOMENTS.values())})(?: \w+)??{_PLACE}"
_IN_AN_AREA = pattern(rf"{_WHO} {_MOVE}(?: or {_MOVE})?")
_NEXT_TURN = pattern(rf"the (?:start|beginning) of (?:its|their|{SELF}'s) next turn")
_BY_WHAT = r"(?: (?:with|by) an? (?P<how>melee (?:attack|strike)|attack|strike|weapon or unarmed attack))?"
_OPENS = pattern(
    r"(?:(?:when|whenever|if|each time|any time|once|after|at|for every)"
    r"(?= )|(?P<first>the first time each round(?: that)?)"
    r"|(?=on a (?:critical hit|hit|successful \w+ strike)))"
)
_RESUMES = pattern(r", (?=(?:it|they|she|he|the|that|an?|each|all|its|their|one|§\S+|creatures)\b)")
THOSE_WHO = pattern(
    rf"(?P<cue>(?:an?|any|each|every|creatures) ?[\w -]{{0,30}}?"
    rf"(?:(?:{OTHER}) )?(?:that|who|\w+ing|hit|struck|damaged"
    r"|bitten|touched|knocked|critically)\b.*?) (?:it )?"
    r"(?P<rest>(?:must|takes? \d|becomes|is (?!critically|hit|an?\b)).*)"
)
_TRAILS = pattern(r"(?P<rest>.+? (?:damage|healing)) (?P<cue>(?:for every|for each|each time) .+)")


def strike_tag(name: str) -> str:
    """Of a Strike, and of each action that makes it."""
    return f"with {name.lower()}"


def with_any(names: Collection[str]) -> When:
    tags = tuple(f"tag {strike_tag(name)}" for name in names)
    return tags if len(tags) < 2 else (Combination(any=tags),)


def _types(found: re.Match[str]) -> When:
    words = re.findall(f"{TYPES}|physical", (found["types"] or "").lower())
    kinds = tuple(kind for word in words for kind in pathfinder().damage_groups.get(word, (our_word(word),)))
    return (Combination(any=kinds),) if len(kinds) > 1 else kinds


def _struck(found: re.Match[str]) -> Hearing:
    is_melee = "melee" in (found["how"] or "")
    how = ("melee",) * is_melee + ("weapon",) * ("weapon" in (found["how"] or ""))
    return Hearing("attacked", ("critical" if found["critically"] else "success", *how))


def _hurt(found: re.Match[str]) -> Hearing:
    when = (*_types(found), *("critical",) * bool(found["critically"]))
    return Hearing("struck" if found["would"] else "damaged", when)


def _acts(found: re.Match[str]) -> Hearing:
    traits = qualities_in([found["trait"] or ""])[:1]
    return Hearing("acts", (Combination(any=("spell", *traits)),) if traits else ("spell",))


_HEARD: dict[str, Callable[[re.Match[str]], Hearing]] = {
    rf"killed|destroyed|{_IT} (?:dies|is (?:killed|slain|destroyed|reduced to 0 (?:hit points|hp)))"
    rf"|a creature (?:slays|kills) {SELF}": lambda _: Hearing("dies"),
    rf"{_WHO} (?:deals {_KINDS} to|damages) {SELF}": lambda found: Hearing("damaged", _types(found)),
    rf"{_WHO} (?P<critically>critically )?hits (?:or touches )?{SELF}{_BY_WHAT}": _struck,
    rf"{_IT} (?:is|are) (?P<critically>critically )?(?:hit|struck){_BY_WHAT}": _struck,
    rf"{_IT} (?P<would>would )?takes? {_KINDS}(?P<critically> from a critical hit)?": _hurt,
    rf"(?:{_IT} (?:is|are|would be)|be) (?:targeted|affected) by an? "
    rf"(?:effect with the )?({TYPES}) (?:effect|trait)": (
        lambda found: (
            Hearing("struck", (our_word(found[1]),))
            if "would be affected" in found[0]
            else Hearing("targeted", (f"deals {our_word(found[1])}",))
        )
    ),
    rf"{_IT} critically fails? (?:its|their|a) save": lambda _: Hearing("saves", ("fumble",)),
    rf"{_WHO} critically fails an? (?:melee )?(?:attack|strike) (?:to hit|against) {SELF}": lambda found: (
        Hearing("attacked", ("fumble", *("melee",) * ("melee" in found[0])))
    ),
    rf"{_WHO} (?:starts|begins) its turn grabbed(?: or restrained)? by {SELF}": lambda _: Hearing(
        "turn_start", HELD, "anyone"
    ),
    rf"{_WHO} grabbed by {SELF}(?:'s \w+)? fails a check to escape": lambda _: Hearing(
        "checks", ("failure", "action escape", *HELD), "anyone"
    ),
    rf"{SELF} grabs or restrains a creature": lambda _: Hearing(
        "gains", (Combination(any=("gives grabbed", "gives restrained")), *HELD), "anyone"
    ),
    rf"{_IT} (?:uses an? (?P<trait>\w+) ability or )?casts? an? (?:\w+ )?spell": _acts,
    rf"{_WHO} targets {SELF} with an? (?:magical )?"
    r"(?P<trait>mental|auditory|visual|fear) effect": lambda found: Hearing(
        "targeted", (found["trait"].lower(), *("magical",) * ("magical" in found[0]))
    ),
    rf"{_IT} succeeds at a (?:save|saving throw)(?: against an? "
    r"(?P<trait>mental|auditory|visual|fear) effect)?": (
        lambda found: Hearing("saves", ("success", *filter(None, (found["trait"],))))
    ),
    rf"{_IT} has (?P<hp>\d{{1,3}}) or fewer (?:hp|hit points) at the start of its turn": lambda found: (
        Hearing("turn_start", (f"hp <= {found['hp']}",))
    ),
    rf"{SELF} is grabbed or restrained at the start of its turn": lambda _: Hearing(
        "turn_start", (Combination(any=("grabbed", "restrained")),)
    ),
    rf"{SELF} kills a creature": lambda _: Hearing("kills"),
    r"the start of (?:its|their) turn": lambda _: Hearing("turn_start"),
    r"the end of (?:its|their) turn": lambda _: Hearing("turn_end"),
}
_COMPILED = [(pattern(rf"\b(?:{words})\b".replace(r"\b", "", 1)), hear) for words, hear in _HEARD.items()]
# What can only be guessed at, and so is always offered.
_GUESSES = [
    (pattern(rf"^{SELF} (?:dies|is (?:killed|slain|destroyed))"), Hearing("dies")),
    (pattern(r"creature .{0,60}\bstarts its turn"), Hearing("turn_start", (), "enemy")),
    (pattern(r"creature dies\b"), Hearing("dies", (), "anyone")),
    (
        pattern(rf"creature succeeds at its save against {SELF}"),
        Hearing("saves", ("success", "mental"), "enemy"),
    ),
    (
        pattern(r"creature succeeds at demoralize"),
        Hearing("checks", ("success", "action demoralize"), "enemy"),
    ),
    (pattern(r"reaction would disrupt"), Hearing("attacked", ("critical", "turn"))),
    (
        pattern(r"creature [^,]*recovers from persistent damage"),
        Hearing("checks", ("success", "uses flat", ENDS_BURNING), "anyone"),
    ),
    (pattern(r"creature heals from damage"), Hearing("healed", (), "enemy")),
    (pattern(rf"\b(?:hits|damages|strikes) {SELF}"), Hearing("damaged")),
]
_OWN_HITS = [
    pattern(words)
    for words in (
        rf"{_WHO} (?P<critically>critically )?(?P<verb>hit|struck|damaged|bitten|touched|takes damage)\b"
        rf"(?: (?:by|from) {_WEAPON})?",
        rf"{_IT} (?P<critically>critically |scores a critical )?(?P<verb>hits"
        r" and deals damage|hits?|damages|deals \w+ damage)\b"
        rf"(?: {_WHO})?(?: with {_WEAPON})?",
        rf"(?P<weapon>{SELF}'s [\w ]{{1,30}}) (?P<critically>critically )?(?P<verb>hits|damages) {_WHO}",
        rf"on a (?P<critically>critical )?(?P<verb>hit|successful)(?: {_WEAPON})?",
        rf"{SELF}'s last action was a (?P<verb>success(?:ful| with an?)) {_WEAPON}(?P<critically>)",
        rf"{SELF} (?P<verb>hit|damaged a creature) with {_WEAPON} on its"
        r" most recent action this turn(?P<critically>)",
    )
]
_OR_ELSE = re.compile(r"\bor ((?:that|when|damages|critically|a creature) .+|[A-Z][a-z]+ [A-Z].*)")
_OF_ANY_STRIKE = pattern(
    rf"{SELF}|'s|\b(?:an?|any|of|the|its|their|or|and|strikes?|attacks?|melee|unarmed)\b|,"
)


def is_subordinate(sentence: str) -> bool:
    """Whether it opens with its cue, whose words can then be no rule of their own."""
    return bool(_OPENS.match(sentence))


def split_cue(sentence: str) -> tuple[str, str] | None:
    """The words that say when, and the sentence that is left."""
    if opens := _OPENS.match(sentence):
        resumes = _RESUMES.search(sentence) or re.search(", ", sentence)
        start = 0 if opens["first"] else opens.end()
        return (sentence[start : resumes.start()].strip(), sentence[resumes.end() :]) if resumes else None
    if found := _TRAILS.fullmatch(sentence):
        return found["cue"], found["rest"]
    found = THOSE_WHO.fullmatch(sentence)
    return (found["cue"], f"the creature {found['rest']}") if found else None


def read_cue(text: str, strikes: Mapping[str, a.Action], listed: Collection[str] = ()) -> Cue:
    """`listed` are the Strikes whose damage names the ability."""
    text = text.strip(" .,;")
    inside = tuple(moment for moment, words in _MOMENTS.items() if re.search(words, text))
    if found := _IN_AN_AREA.fullmatch(text):
        return Cue(inside=inside, whom=_whom(found), sure=is_story(text.lower()))
    if _NEXT_TURN.fullmatch(text):
        return Cue(next_turn=True)
    for known, hear in _COMPILED:
        if found := known.fullmatch(text):
            # A hold that is only kept up is gained again.
            return Cue((hear(found),), whom=_whom(found), sure=hear(found).on != "gains")
    if cue := _own_hit(text, strikes, listed):
        return cue
    either = [
        read_cue(part, strikes, listed)
        for part in re.split(r",? or (?=§|be |when )", text)[:3]
        if part != text
    ]
    if either and all(cue.sure and cue.hearings and not cue.whom for cue in either):
        return Cue(tuple(hearing for cue in either for hearing in cue.hearings), sure=True)
    if inside and re.search(r"\b(?:aura|emanation|area|there|square)\b", text):
        return Cue(inside=inside)
    heard = [
        _loosely(hear(found), text[found.end() :])
        for known, hear in _COMPILED[1:-2]
        if (found := known.search(text))
    ]
    heard = heard or [hearing for known, hearing in _GUESSES if known.search(text)][:1]
    return Cue(tuple(dict.fromkeys(heard)))


def _loosely(hearing: Hearing, rest: str) -> Hearing:
    """Unread words may widen what was read, as in "physical damage, or any to which it is weak"."""
    return hearing._replace(when=()) if hearing.on == "damaged" and re.match(",? or ", rest) else hearing


def _whom(found: re.Match[str]) -> When:
    groups = found.groupdict()
    return (
        *fitting(groups.get("some") or ""),
        *("enemy",) * bool(re.search(r"\b(?:enem|foe)", found[0].lower())),
    )


def _own_hit(text: str, strikes: Mapping[str, a.Action], listed: Collection[str]) -> Cue | None:
    found = next(filter(None, (known.match(text) for known in _OWN_HITS)), None)
    if not found:
        return None
    weapon = (found["weapon"] or "").lower()
    words = f"{weapon} {text[found.end() :].lower()}"
    named = [name for name in strikes if re.search(rf"\b{re.escape(name.removesuffix('s'))}", words)]
    short = re.search(r"(\w{4,}) strikes?\b", words)  # such as "sting" for a stinger
    named = named or [name for name in strikes if short and name.startswith(short[1])]
    rest = re.sub("|".join(rf"{re.escape(name.removesuffix('s'))}s?" for name in named) or "$^", "", weapon)
    rest = _OF_ANY_STRIKE.sub("", rest).strip()
    # The stat block knows better than the prose which Strikes are meant, so a listed one needs no name.
    sure = found.end() == len(text) and (
        not rest or (bool(listed) and len(rest.split()) < 3 and is_story(rest))
    )
    if not (named or listed or "§" in text or "critical" in text):
        return None
    is_damage = "damage" in found["verb"].lower()
    when: When = (
        *(("attack", *re.findall(TYPES, found["verb"])) if is_damage else ()),
        *(("critical",) if found["critically"] else () if is_damage else ("success",)),
        *with_any(list(dict.fromkeys((*named, *listed))) * ("any of" not in weapon)),
        *(("melee",) if "melee" in weapon else () if named or listed else ("not spell",)),
    )
    hearings = [Hearing("deals_damage" if is_damage else "attacks", when)]
    other = _OR_ELSE.search(text)
    missed = other[1] if other and other[1].lower() not in named else ""
    if re.fullmatch(r"(?i)that critically fails against any of its spells", missed):
        hearings.append(Hearing("saves", ("fumble", "spell"), "enemy"))
    elif by_another := re.fullmatch(r"damages a creature with ([A-Z][\w ]+)", missed):
        hearings.append(Hearing("deals_damage", (f"action {by_another[1].lower()}",)))
    elif missed and (cue := read_cue(missed, strikes)).sure and not cue.whom:
        hearings += cue.hearings
    return Cue(
        tuple(hearings), whom=_whom(found), sure=sure and not missed, missed=missed * (len(hearings) == 1)
    )
