"""What a result does, such as "is sickened 1 and knocked prone", as steps.

A clause is run only if every word of it is understood. Any other is a note, which the log shows when that
result comes up.
"""

import re
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word, pathfinder
from tracker.importers.pathfinder.phrases import (
    CONDITIONS,
    DAMAGE,
    SPAN,
    damage_in,
    note,
    rounds_in,
    sentences,
)
from tracker.model import action as a

# These have their own way of ending, so a duration that closes a list of conditions is not theirs.
ENDS_BY_ITSELF = ("frightened", "sickened", "prone", "drained", "doomed", "wounded", "stunned", "fatigued")

_LEAD = (
    r"(?:(?:the|that|a) (?:\w+ )?(?:creature|target|victim)s? |it |they )?(?:also |then |instead )?"
    r"(?:(?:is|are|be|becomes?|becoming|gains?|takes?|taking|falls?|'s|'re) )?(?:also |then )?(?:knocked )?"
    r"(?:an additional )?"
)
_UNTIL = r"until the (start|beginning|end) of (its|their|your|the [\w' -]{1,30}'s) next turn"
_PIECE = re.compile(
    rf"{_LEAD}(?:the )?(?P<name>{CONDITIONS})(?: (?P<level>\d))?(?: condition)?"
    rf"(?: (?:for (?P<span>{SPAN})|for (?P<dice>\dd\d{{1,2}}) (?P<unit>round"
    rf"|minute|hour|day)s|(?P<until>{_UNTIL})|(?P<ever>permanently)"
    rf"|for as long as (?:it's|it is|they're|they are) (?P<during>{CONDITIONS})))?"
    r"(?: \(escape dc (?P<escape>\d{1,2})\))?"
)
_IMMUNE = re.compile(rf"{_LEAD}temporarily immune(?: to (?!being)[\w' -]{{1,50}}?)? for {SPAN}")
_NOTHING = re.compile(
    rf"{_LEAD}(?:unaffected|no (?:ill )?effects?|no damage|carrier with no (?:ill )?effects?)"
)
_SHARE = re.compile(rf"{_LEAD}(half|full|double)(?: the)?(?: \w+)? damage")
_DEAD = re.compile(rf"{_LEAD}(?:dead|death|dies)")
_BETWEEN = re.compile(r",? and |,? plus |, ")
_QUALIFIED = re.compile(
    r"\b(?:if|unless|while|until|instead|or|when|except|but|each|per|against|to|only|long)\b|[(;:]"
)
_CONDITIONAL = re.compile(r"\b(?:if|unless|instead|when|except|critical)\b")
_EXPOSED = re.compile(rf"{_LEAD}exposed to (?:its |their |the )?([\w' -]{{3,50}})")
_FLAVOUR = re.compile(r",? (?:as (?:it|they) |from the |by the |due to |with (?:fear|pain))[a-z' ]{1,60}$")
_CRITICALLY = re.compile(
    r" ?\((?:or |and )?([^()]{1,150}?),? on a critical failure\)|,? or ([^(),]{1,100}?) on a critical failure"
)


class Outcome(NamedTuple):
    steps: tuple[a.Step, ...] = ()
    share: str = ""  # of the damage: "half", "full" or "double"


def immunity(ability: str) -> str:
    return f"immune to {ability}"[:100]


def read_outcome(text: str, ability: str) -> Outcome:
    steps: list[a.Step] = []
    share = ""
    for sentence in sentences(text):
        outcome = _read_sentence(sentence.strip(" .;,"), ability)
        steps, share = [*steps, *outcome.steps], share or outcome.share
    return Outcome(tuple(steps), share)


def _read_sentence(sentence: str, ability: str) -> Outcome:
    clause = sentence.lower()
    if (flavour := _FLAVOUR.search(clause)) and not re.search(
        rf"{CONDITIONS}|turn|round|can't|\bcan\b", flavour[0]
    ):
        clause = clause[: flavour.start()]
    steps: list[a.Step] = []
    unread, share = [], ""
    for piece in _BETWEEN.split(clause):
        if found := _SHARE.fullmatch(piece):
            share = found[1]
        elif (read := _read_piece(piece, ability)) is None:
            unread.append(piece)
        else:
            steps = _sharing_duration(steps, read) if " for " in piece or "until" in piece else steps
            steps += read
    if any(_QUALIFIED.search(piece) or re.search(SPAN, piece) for piece in unread) or (unread and not steps):
        first, *rest = re.split(" and ", sentence, maxsplit=1)
        hurt = _read_piece(first.lower(), ability) if rest and not _CONDITIONAL.search(clause) else None
        if hurt and isinstance(hurt[0], a.Damage):
            return Outcome((*hurt, note(f"Also: {rest[0]}.")), share)
        return Outcome((note(f"{sentence}."),), share)
    return Outcome((*steps, *(note(f"Also: {piece}.") for piece in unread)), share)


def _read_piece(piece: str, ability: str) -> tuple[a.Step, ...] | None:
    if not piece or _NOTHING.fullmatch(piece):
        return ()
    if found := _EXPOSED.fullmatch(piece):
        return (a.Use(found[1]),)  # by a name that `creatures` must still find
    if _DEAD.fullmatch(piece):
        return (a.Fate("dead"),)
    if found := _IMMUNE.fullmatch(piece):
        return (a.AddEffect(immunity(ability), a.Duration(rounds_in(found[1], found[2]))),)
    if (
        (found := DAMAGE.search(piece))
        and found.end() == len(piece)
        and re.fullmatch(_LEAD, piece[: found.start()])
    ):
        return (a.Damage(damage_in(piece)),)
    if not (found := _PIECE.fullmatch(piece)):
        return None
    name = our_word(found["name"])
    has_levels = bool(pathfinder().conditions[name].levels)
    if found["level"] and not has_levels:
        return None
    level, escape = int(found["level"] or has_levels), int(found["escape"]) if found["escape"] else None
    return (a.AddEffect(name, _duration(found), during=found["during"] or "", level=level, escape=escape),)


def _duration(found: re.Match[str]) -> a.Duration:
    if found["span"]:
        count, unit = found["span"].split()
        return a.Duration(rounds_in(count, unit.removesuffix("s")))
    if found["dice"]:
        return a.Duration(rounds_in("1", found["unit"]), dice=found["dice"])
    if until := re.fullmatch(_UNTIL, found["until"] or ""):
        is_targets = until[2] in ("its", "their") or until[2].endswith(("target's", "creature's"))
        return a.Duration(
            until="end" if until[1] == "end" else "start", whose="target" if is_targets else "source"
        )
    return a.Duration()


def has_no_end(effect: a.AddEffect) -> bool:
    return effect.duration == a.Duration() and effect.name not in ENDS_BY_ITSELF


def _sharing_duration(earlier: list[a.Step], last: tuple[a.Step, ...]) -> list[a.Step]:
    """In "blinded and deafened for 1 round", both last a round."""
    closing = last[0] if last else None
    if not isinstance(closing, a.AddEffect) or closing.name not in pathfinder().conditions:
        return earlier
    return [
        replace(step, duration=closing.duration, during=closing.during)
        if isinstance(step, a.AddEffect) and has_no_end(step)
        else step
        for step in earlier
    ]


def read_failure(text: str, ability: str) -> tuple[tuple[a.Step, ...], tuple[a.Step, ...] | None]:
    """For a failure and a critical one, from such as "is slowed 1 (slowed 2 on a critical failure)"."""
    text = text.strip(" .,")
    found = _CRITICALLY.search(text)
    if not found:
        return read_outcome(text, ability).steps, None
    before, worse, after = text[: found.start()], found[1] or found[2], text[found.end() :]
    usual = read_outcome(before + after, ability).steps
    names = [name for name in re.findall(CONDITIONS, worse.lower()) if name in before.lower()]
    if re.fullmatch(f"(?:for )?{SPAN}", worse) and len(re.findall(SPAN, before)) == 1:
        critical = re.sub(SPAN, worse.removeprefix("for "), before)
    elif len(names) == 1 and re.fullmatch(rf"(?i){names[0]} \d", worse):
        critical = re.sub(rf"(?i){names[0]} \d", worse, before)
    elif found[0].lstrip().startswith("(and ") or worse.startswith("also "):
        critical = f"{before} and {worse}"
    elif len(usual) == 1 and (names or "or " in found[0][:6]):
        critical = worse
    else:
        return (note(f"{text}."),), None
    fumble = read_outcome(critical + after, ability).steps
    if any(isinstance(step, a.Note) and not step.text.startswith("Also") for step in (*usual, *fumble)):
        return (note(f"{text}."),), None
    return usual, fumble
