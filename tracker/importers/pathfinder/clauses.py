"""A clause such as "is sickened 1 and knocked prone", as steps: its pieces, whose they are, and how they end.

A piece runs only if every word of it is understood, and only if no unread word could qualify it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.pathfinder.conduct import anchored, marking
from tracker.importers.pathfinder.endings import (
    ENDING,
    OWN_GRIP,
    PERSISTING,
    Ending,
    all_ended,
    ended,
    is_endless,
    read_ending,
)
from tracker.importers.pathfinder.notes import is_story, shown, told
from tracker.importers.pathfinder.phrases import SPAN, pattern
from tracker.importers.pathfinder.pieces import TEMP_HP_GOES, Scope, Steps, immunity, read_piece
from tracker.importers.pathfinder.rarer_pieces import PIECES
from tracker.importers.pathfinder.subjects import OTHER, SELF, as_printed, on_itself
from tracker.model import action as a

THEM = (
    r"(?:(?:the|that|a|each) (?:(?:affected|triggering|target"
    rf"|wounded|touched|grabbed|cursed) )?)?(?:{OTHER})"
)
_ADVERBS = r"(?:(?:also|then|automatically|instantly|immediately) )*"
_LEAD = pattern(
    rf"(?:(?:(?P<own>{SELF})(?!'s)|(?P<other>{THEM})|it|they|you|she|he)(?:'s|'re)? )?{_ADVERBS}"
    rf"(?:(?:is|are|be|being|becomes?|becoming|gains?|has|takes?|taking|falls?|'s|'re) )?{_ADVERBS}"
    r"(?:permanently )?(?:knocked (?=prone|unconscious))?"
)
_ENDED = pattern(rf"(.+?),? ({ENDING})")
_OR_SOONER = pattern(r"(.+ until it escapes(?: \([^()]*\))?) or ((?:is|\w+s) [^,;()]{1,120})")
_BY_HAND = pattern(r"\b(?:\d|two|three) interact actions")
_BY_THE_MAP = pattern(r"(.+?) ((?:until|(?:for )?as long as|while) [^,;()]{1,90})")
# What a failed save leaves for a time, though no rule knows of it.
_A_STATE = pattern(
    rf"(?:be |become )?(?P<state>(?!it |they |the )[a-z ]{{5,80}}?) (?P<lasts>for {SPAN})(?: before [a-z ]+)?"
)
# What follows is said of that thing, and of no creature.
_OF_A_THING = pattern(r"the \w+ is [\w ]+, is ")
_OPENS = pattern(rf"(for {SPAN}), ")
_FLAVOUR = pattern(
    r",? (?:as (?!long|if|though|normal)|after (?:it|they) finish|from "
    r"|by |due to |with (?!no |the same)|in a )[^,;()]{1,90}$"
)
# Other ways to say what the pieces know, and asides that change nothing.
_REWORDED = {
    pattern(r"(?:and|to) knocks? (the (?:target|creature)) prone"): r"and \1 is prone",
    pattern(r",? including to cast a spell(?!\))| \(this is an? [\w ]+ effect\)|^in addition, | again$"): "",
    pattern(r"^causing (?:it|them) to (?=be |become )"): "",
    pattern(r"\b(?:cannot|(?:be|is) unable to)\b"): "can't",
    pattern(r"until (its|their) next turn begins"): r"until \1 next turn",
    pattern(r"(unconscious) (?:with |\()no perception check to wake up\)?"): r"\1, not stirring by itself",
    pattern(r", where (?=(?:it|they) makes? )"): " and ",
    pattern(r"(?<!,) but (?=is |are |they gain )"): ", but ",
    pattern(r" \(subject to [\w' ]*discretion\)|, and it can use the extra action only to [\w ]+$"): "",
    pattern(r"\bis in a state of \w+ that makes it\b"): "is",
    pattern(r"^without (?:its|their) \w+, "): "",
    pattern(r", even if [\w§' ]+$"): "",
    pattern(r"^any (\w+) check it attempts (until [\w ]+?) has its result reduced by one degree[\w ]*"): (
        r"its \1 checks are one degree worse \2"
    ),
    pattern(r" for the same duration"): " for as long as the rest",
}
_SHARE = pattern(r"(half|full|double)(?: the)?(?: \w+)? damage")
_BETWEEN = pattern(r"(,? and |,? plus |, but |, )")
_QUALIFIES = pattern(
    r"\b(?:if|unless|while|until|instead|or|when|except|but|each|every|per"
    rf"|only|long|can|may|against|{SPAN}|duration|DC)\b|[(;:]"
)
_CONDITIONAL = pattern(r"\b(?:if|unless|instead|when|except|critical\w*|or)\b")
_GOES_ON = pattern(
    rf",? (?:and|plus) (?:also |immediately )?(?:{SELF}|the|it|its|they"
    r"|their|is|are|can't|doesn't|must|\w+s|take|lose|gain)\b"
    r"(?! checks| saves| rolls| damage)"
)
_LONGEST, _MOST_PIECES = 500, 12


class Outcome(NamedTuple):
    steps: Steps = ()
    share: str = ""  # of the damage: "half", "full" or "double"


class _Piece(NamedTuple):
    steps: Steps
    own: bool
    ending: Ending | None = None
    share: str = ""


def read_clause(text: str, scope: Scope) -> Outcome:
    text = whole = text.strip(" .;,")
    for words_found, plainly in _REWORDED.items():
        text = words_found.sub(plainly, text)
    if opens := _OPENS.match(text):
        text = text[opens.end() :]
    words = _BETWEEN.split(text) if len(text) <= _LONGEST else []
    if not 0 < len(words) < 2 * _MOST_PIECES:
        return Outcome((told(whole),))
    steps: list[a.Step] = []
    share, story, at = "", "", 0
    while at < len(words):
        ends = range(len(words), at, -2)
        found = next(((end, read) for end in ends if (read := _piece("".join(words[at:end]), scope))), None)
        if found:
            end, piece = found
            is_own = piece.own or {getattr(step, "to", "") for step in piece.steps} == {"self"}
            scope, share = scope._replace(own=is_own), piece.share or share
            steps = _with_piece(steps, piece, scope)
        elif _is_idle(words[at], scope) and (steps or share or not _CONDITIONAL.search(text)):
            if not at and _OF_A_THING.match(text) and not re.match(rf"(?i){THEM}", text):
                return Outcome((told(whole),))
            end, lead = at + 1, _LEAD.match(words[at])
            scope = scope._replace(own=_is_own(lead, scope))
            is_more = bool(story) and steps[-1] == shown(story)
            story = story + words[at - 1] + words[at] if is_more else words[at]
            steps[len(steps) - is_more :] = [shown(story)]
        else:
            rest = "".join(words[max(at - 1, 0) :])
            kept = _in_part(whole, rest, Outcome(tuple(steps), share), bool(opens))
            return kept._replace(steps=_tidied(kept.steps, scope))
        at = end + 1
    if all(isinstance(step, a.Note) for step in steps) and len(steps) > 1 and not share:
        return Outcome((shown(whole),))
    if opens:
        steps = [
            ended(step, read_ending(opens[1], scope.ability)) if isinstance(step, a.AddEffect) else step
            for step in steps
        ]
        steps += [
            ended(
                a.AddEffect(scope.effect, elements=(TEMP_HP_GOES,), to=step.to),
                read_ending(opens[1], scope.ability),
            )
            for step in steps
            if isinstance(step, a.TempHp)
        ]
    if any(is_endless(step) and getattr(step, "name", "") == immunity(scope.ability) for step in steps):
        return Outcome((told(whole),), share)
    return Outcome(_tidied(steps, scope), share)


def _is_idle(words: str, scope: Scope) -> bool:
    is_timed = re.match(r"(?i)(?:on|at|after|during|upon|before|once|for) ", words)
    is_borrowed = words.strip(", ").lower() in (f"as {name.lower()}" for name in scope.others)
    return is_story(words, scope.ability) and not (
        _QUALIFIES.search(words) or is_timed or is_borrowed or re.search(r"\d", words)
    )


def _in_part(whole: str, rest: str, read: Outcome, is_timed: bool) -> Outcome:
    """What came before the unread words runs, unless they might change it."""
    if not read.share and (
        share := re.match(rf"(?i)(?:it|{THEM}) takes {_SHARE.pattern}(?=,? and\b)", whole)
    ):
        read = read._replace(share=share[1].lower())
    runs = [step for step in read.steps if not isinstance(step, a.Note)]
    is_apart = rest.startswith(", and if ") and "critical" not in rest  # a clause with terms of its own
    endless = [step for step in runs if is_endless(step)]
    is_open = any(getattr(step, "elements", ()) for step in endless) or (endless and _QUALIFIES.search(rest))
    is_dead = any(isinstance(step, a.Fate) for step in runs) and is_story(rest)
    ends_a_list = re.fullmatch(r", or [a-z]+", rest) and read.steps[-1:] != tuple(runs[-1:])
    if runs and not is_timed and (is_dead or ((ends_a_list or is_apart) and is_story(rest))):
        return Outcome((*read.steps, shown(rest.strip(", "))), read.share)
    if (
        not runs
        or is_timed
        or not (is_apart or (_GOES_ON.match(rest) and not (is_open or _CONDITIONAL.search(rest))))
    ):
        return Outcome((told(whole),), read.share)
    return Outcome((*read.steps, told(f"also {rest.strip(', ').partition(' ')[2]}")), read.share)


def _is_own(lead: re.Match[str] | None, scope: Scope) -> bool:
    return bool(lead and (lead["own"] or (scope.own and not lead["other"])))


def _piece(text: str, scope: Scope) -> _Piece | None:
    lead = _LEAD.match(text)
    assert lead is not None  # every part of it is optional
    scope = scope._replace(own=_is_own(lead, scope))
    rest, notes = text[lead.end() :], tuple[a.Step, ...]()
    for _ in range(2):
        if found := _SHARE.fullmatch(rest):
            return _Piece(notes, scope.own, share=found[1].lower())
        if (found := _ENDED.fullmatch(rest)) and (inner := _piece(found[1], scope)) and not inner.ending:
            steps = inner.steps
            if steps and isinstance(steps[0], a.AddEffect):
                ending = read_ending(found[2], scope.ability, scope.dc, own=scope.own)
                if ending.during == scope.ability and not scope.is_aura:  # only the map knows who is in it
                    ending, notes = (
                        ending._replace(during=""),
                        (*notes, shown(f"Clear it yourself: it lasts {found[2]}")),
                    )
                return _Piece((*steps, *notes), scope.own, ending)
        if (found := _OR_SOONER.fullmatch(rest)) and is_story(_BY_HAND.sub("", found[2]), scope.ability):
            inner = _piece(found[1], scope)
            if inner and inner.ending and not re.search(r"\bturn\b|\bor\b", found[2]):
                sooner = shown(f"Clear it yourself sooner if it {found[2]}")
                return inner._replace(steps=(*inner.steps, sooner, *notes))
        if (read := read_piece(rest, scope, PIECES)) is not None:
            return _Piece((*read, *notes), scope.own)
        if (found := _A_STATE.fullmatch(text)) and scope.dc and _is_idle(found["state"], scope):
            ending = read_ending(found["lasts"], scope.ability)
            return _Piece((marking(found["state"]),), scope.own, ending)
        found = _BY_THE_MAP.fullmatch(rest)
        if found and is_story(found[2], scope.ability) and not re.search(r"\d|\bturn\b", found[2]):
            marked = read_piece(found[1], scope, PIECES) or ()
            if (
                len(marked) == 1
                and isinstance(effect := marked[0], a.AddEffect)
                and effect.name != immunity(scope.ability)
            ):
                noted = replace(effect, note=as_printed(found[2]))
                return _Piece((noted, shown(f"Clear it yourself: it lasts {found[2]}")), scope.own)
        flavour = _FLAVOUR.search(rest)
        if not flavour or not _is_idle(flavour[0].replace(" or ", " "), scope):
            return None
        rest, notes = rest[: flavour.start()], (replace(shown(f"…{flavour[0].strip(', ')}"), says=""),)
    return None


def _with_piece(steps: list[a.Step], piece: _Piece, scope: Scope) -> list[a.Step]:
    """In "blinded and deafened for 1 round", both last a round."""
    new = [_as_own(step) if piece.own else step for step in piece.steps]
    if not (ending := piece.ending):
        return [*steps, *new]
    first = new[0]
    assert isinstance(first, a.AddEffect)
    if first.name == immunity(scope.ability):
        return [*steps, ended(first, ending), *new[1:]]
    others = [step for step in steps if getattr(step, "to", first.to) != first.to]
    shared = all_ended([step for step in steps if step not in others], ending)
    if any(getattr(step, "name", "") in {"drained", "doomed"} - {ending.during} for step in shared[-1:]):
        shared.append(shown(f"Only {first.name} is taken to end so, and not what comes before it"))
    effects = [step for step in shared if isinstance(step, a.AddEffect)]
    anchors = [
        step.name
        for step in effects
        if (ending.escape and step.escape) or (ending.duration.dice and step.duration == ending.duration)
    ]
    last = ended(first, Ending(during=anchors[0]) if anchors else ending)
    return [*others, *shared, last, *new[1:]]


def _as_own(step: a.Step) -> a.Step:
    return replace(on_itself(step), to="self") if hasattr(step, "to") else step


def _tidied(steps: Iterable[a.Step], scope: Scope) -> Steps:
    """With the effects of one name as one, and with what each hangs on filled in."""
    done: list[a.Step] = []
    burning = ""
    for step in steps:
        if isinstance(step, a.Damage):
            burning = next((f"{PERSISTING} {part.type}" for part in step.damage if part.persistent), burning)
        if not isinstance(step, a.AddEffect):
            done.append(step)
            continue
        effect = replace(step, during=burning) if step.during == PERSISTING and burning else step
        effect = anchored(effect, done)
        if effect.name in ("quickened", "slowed") and (effect.to, effect.duration) == ("self", a.Duration(1)):
            effect = replace(effect, duration=a.Duration(until="end"))  # so that it outlasts a turn's start
        if effect.during == PERSISTING:
            done.append(told(f"{effect.name} ends with the persistent damage"))
        if effect.name in ("grabbed", "restrained") and effect.escape is None:
            effect = replace(effect, escape=scope.dc or OWN_GRIP)
        bare = replace(effect, elements=())
        twin = next(
            (old for old in done if isinstance(old, a.AddEffect) and replace(old, elements=()) == bare), None
        )
        if twin:
            done[done.index(twin)] = replace(twin, elements=(*twin.elements, *effect.elements))
        else:
            done.append(effect)
    return tuple(done)
