"""What a result does, such as "is sickened 1 and knocked prone", as steps.

A clause is run only if every word of it is understood. Any other is a note, which the log shows when that
result comes up.
"""

import re
from collections.abc import Iterable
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
from tracker.model.element import DamageRule

MOVED = "The target is"  # opens the note of a push, which leaves the GM only the map

# These have their own way of ending, so a duration that closes a list of conditions is not theirs.
ENDS_BY_ITSELF = ("frightened", "sickened", "prone", "drained", "doomed", "wounded", "stunned", "fatigued")

_LEAD = (
    r"(?:(?:the|that|a) (?:\w+ )?(?:creature|target|victim)s? |it ?|they ?)?(?:also |then |instead )?"
    r"(?:(?:is|are|be|becomes?|becoming|gains?|takes?|taking|falls?|'s|'re) )?(?:also |then )?(?:knocked )?"
    r"(?:an additional |automatically |instantly )?"
)
_UNTIL = r"until (?:the (start|beginning|end) of )?(its|their|your|the [\w' -]{1,30}'s) next turn"
_PIECE = re.compile(
    rf"{_LEAD}(?:the |permanently )?(?P<name>{CONDITIONS})(?: (?P<level>\d))?(?: condition)?"
    r"(?: (?:by|with) the (?!end|start)\w+(?: (?!for|until)\w+)?)?"
    rf"(?: (?:for (?P<span>{SPAN})|for (?P<dice>\dd\d{{1,2}}) (?P<unit>round"
    rf"|minute|hour|day)s|(?P<until>{_UNTIL})|(?P<ever>permanently)"
    rf"|(?:for )?as long as (?:it's|it is|it remains|they're|they are|they remain)"
    rf" (?P<during>{CONDITIONS})))?"
    r"(?: (?:until (?:it|they) (?:escapes?|gets? free) )?\(escape dc (?P<escape>\d{1,2})\))?"
)
_MOVED = re.compile(rf"{_LEAD}((?:pushed|pulled|shoved)(?: back)? \d{{1,3}} feet(?: away| back)?)")
_SLOWER = re.compile(
    rf"{_LEAD}(?:an? )?[-–](?P<feet>\d{{1,2}})-foot (?P<type>status |circumstance )?"
    rf"penalty to (?:its|their|all) speeds? for (?P<span>{SPAN})"
)
_WEAKER = re.compile(rf"{_LEAD}weakness to (\w+) (\d{{1,2}}) with an unlimited duration")
_IMMUNE = re.compile(rf"{_LEAD}temporarily immune(?: to (?!being)[\w' -]{{1,50}}?)? for {SPAN}")
_NOTHING = re.compile(
    rf"{_LEAD}(?:unaffected|no (?:ill )?effects?|no damage|carrier(?: with no (?:ill )?effects?)?)"
)
_SHARE = re.compile(rf"{_LEAD}(half|full|double)(?: the)?(?: \w+)? damage")
_DEAD = re.compile(rf"{_LEAD}(?:dead|death|dies?)")
_BETWEEN = re.compile(r",? and |,? plus |, ")
_QUALIFIED = re.compile(
    r"\b(?:if|unless|while|until|instead|or|when|except|but|each|per|against|to|only|long)\b|[(;:]"
)
_CONDITIONAL = re.compile(r"\b(?:if|unless|instead|when|except|critical)\b")
_EXPOSED = re.compile(rf"{_LEAD}exposed to (?:its |their |the )?([\w' -]{{3,50}})")
_FLAVOUR = re.compile(
    r",? (?:as (?:it|its|they|their|the) |from the |by the |due to |with (?:fear|pain))[a-z' ]{1,60}$"
)
_CRITICALLY = re.compile(
    r" ?\((?:or |and )?([^()]{1,150}?),? on a critical failure\)|,? or ([^(),]{1,100}?) on a critical failure"
)

_THEN_CRITICALLY = re.compile(
    r"([^;()]{1,200}?)(?:; on a critical failure,|, and if (?:it|they) critically fails?,"
    r"| \(on a critical failure,) ([^;()]{1,200})\)?"
)
_LONGER = re.compile(
    rf"(?:for|the duration is|it lasts(?: for)?) {SPAN}|the (?:effect is permanent|duration is unlimited)"
)
_CANNOT = re.compile(r"(?:the (?:creature|target)|it|they) can't ")

Steps = tuple[a.Step, ...]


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
    clause = re.sub(rf"^(for {SPAN}), (?P<what>[^,]+)$", r"\g<what> \1", sentence.lower())
    if (flavour := _FLAVOUR.search(clause)) and not re.search(
        rf"{CONDITIONS}|turn|round|can't|\bcan\b|\d|spell|effect", flavour[0]
    ):
        clause = clause[: flavour.start()]
    steps: list[a.Step] = []
    unread, share = [], ""
    for piece in _BETWEEN.split(clause.replace(", and it's ", " and is ")):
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
    if found := _MOVED.fullmatch(piece):
        return (note(f"{MOVED} {found[1]}."),)
    if found := _SLOWER.fullmatch(piece):
        count, unit = found["span"].split()
        lasts = a.Duration(rounds_in(count, unit.removesuffix("s")))
        return (a.AddEffect(f"-{found['feet']} feet {found['type'] or ''}Speed", lasts),)
    if (found := _WEAKER.fullmatch(piece)) and found[1] in pathfinder().damage_types:
        weakness = DamageRule("vulnerable", (found[1],), amount=found[2])
        return (a.AddEffect(ability, elements=(weakness,)),)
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


def _is_unread(steps: Iterable[a.Step]) -> bool:
    return any(isinstance(step, a.Note) and not step.text.startswith(("Also", MOVED)) for step in steps)


def changed_by(steps: Steps, change: str, ability: str) -> Outcome | None:
    """One result by how it differs from another, as after "As failure, but", if that is understood."""
    change = change.strip(" .")
    if found := _LONGER.fullmatch(change.lower()):
        timed = [step for step in steps if isinstance(step, a.AddEffect) and step.duration.rounds]
        timed = [step for step in timed if step.name != immunity(ability)]
        if not timed or any(isinstance(step, a.Note) for step in steps):
            return None
        lasts = a.Duration(rounds_in(found[1], found[2]) if found[1] else None)
        return Outcome(tuple(replace(step, duration=lasts) if step in timed else step for step in steps))
    if _CANNOT.match(change):
        return Outcome((*steps, note(f"But {change}.")))
    new = read_outcome(change, ability)
    effects = {step.name: step for step in new.steps if isinstance(step, a.AddEffect)}
    names = {step.name for step in steps if isinstance(step, a.AddEffect)}
    only_raises = bool(effects) and names >= effects.keys() and not new.share
    if len(effects) < len(new.steps) or (_is_unread(steps) and not only_raises):
        return None
    kept: list[a.Step] = []
    for step in steps:
        if isinstance(step, a.AddEffect) and (other := effects.pop(step.name, None)):
            is_timed = other.duration != a.Duration()
            kept.append(other if is_timed else replace(other, duration=step.duration, during=step.during))
        elif isinstance(step, a.Damage) and new.share == "double" and not step.half:
            kept.append(replace(step, double=True))
        else:
            kept.append(step)
    if effects and "also" not in change and len(effects) == len(new.steps):
        return None  # it may be meant in place of the others
    return Outcome((*kept, *effects.values()), new.share)


def read_failure(text: str, ability: str) -> tuple[Steps, Steps | None]:
    """For a failure and a critical one, from such as "is slowed 1 (slowed 2 on a critical failure)"."""
    text = text.strip(" .,")
    if found := _THEN_CRITICALLY.fullmatch(text):
        usual = read_outcome(found[1], ability).steps
        alone, changed = read_outcome(found[2], ability).steps, changed_by(usual, found[2], ability)
        is_whole = bool(alone) and not any(isinstance(step, a.Note) for step in alone)
        if is_whole and "also" not in found[2] and len(usual) == 1:
            changed = Outcome(alone)
        if changed and not _is_unread(usual):
            return usual, changed.steps
        return (note(f"{text}."),), None
    found = _CRITICALLY.search(text)
    if not found:
        return read_outcome(text, ability).steps, None
    before, worse, after = text[: found.start()], found[1] or found[2], text[found.end() :]
    usual = read_outcome(before + after, ability).steps
    names = [name for name in re.findall(CONDITIONS, worse.lower()) if name in before.lower()]
    if re.fullmatch(f"(?:for )?{SPAN}", worse) and len(re.findall(SPAN, before)) == 1:
        critical = re.sub(SPAN, worse.removeprefix("for "), before)
    elif re.fullmatch(r"\d+ feet", worse) and before.count(" feet") == 1:
        critical = re.sub(r"\d+ feet", worse, before)
    elif worse.startswith("double damage") and not after and (changed := changed_by(usual, worse, ability)):
        return usual, changed.steps
    elif len(names) == 1 and re.fullmatch(rf"(?i){names[0]} \d", worse):
        critical = re.sub(rf"(?i){names[0]} \d", worse, before)
    elif found[0].lstrip().startswith("(and ") or worse.startswith("also "):
        critical = f"{before} and {worse}"
    elif len(usual) == 1 and (names or "or " in found[0][:6]):
        critical = worse
    else:
        return (note(f"{text}."),), None
    fumble = read_outcome(critical + after, ability).steps
    if _is_unread((*usual, *fumble)):
        return (note(f"{text}."),), None
    return usual, fumble
