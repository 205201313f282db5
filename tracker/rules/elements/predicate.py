"""`holds`, which weighs every `when`, and `filled`, which puts figures into an amount."""

import operator
import re
from collections.abc import Callable, Container, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.predicate import When
from tracker.model.state import Combatant
from tracker.rules.d20 import stat_bonuses
from tracker.rules.elements.facts import FACTS, Fact, has
from tracker.rules.elements.figures import FIGURES, Figure
from tracker.rules.elements.remembering import OF_THE_ACTION, OF_THE_ATTACK, STEADY_FACTS, STEADY_FIGURES
from tracker.rules.elements.situation import Situation

RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "min": max,
    "max": min,
}
BRACES = re.compile(r"\{([^{}\"]{1,100})\}")
_RELATION = re.compile(f"({'|'.join(RELATIONS)})")
_OPERATION = re.compile(r"\s*([-+*/]|\bmin\b|\bmax\b)\s*(-?[0-9]{1,7})")
_TABLE = re.compile(r"(?:\s*-?[0-9]{1,7}\s*,)*\s*-?[0-9]{1,7}\s*")
_NUMBER = re.compile(r"[+-]?[0-9]{1,7}")


class Word(Struct, frozen=True, gc=False):
    """A fact or a figure.

    One that neither table has is the rule set's: a condition, a type, an attribute or a size.
    """

    subject: str  # "", "other" or "source"
    key: str
    name: str = ""
    steady: bool = False


class Formula(Struct, frozen=True):
    """A figure and what is done to it, from left to right: `damage/2 min 10`, or `level: 2,2,3`."""

    word: Word
    operations: tuple[tuple[str, int], ...] = ()
    table: tuple[int, ...] = ()  # its values from 0 up; the last holds for all above
    fixed: int | None = None  # if it is a plain number


class Clause(NamedTuple):
    negated: bool
    fact: Word | None = None
    comparison: tuple[Formula, str, Formula] | None = None


def _word(text: str, known: Mapping[str, Fact | Figure], steady: Container[str]) -> Word:
    words = text.split()
    subject = words.pop(0) if len(words) > 1 and words[0] in ("other", "source") else ""
    if not words:
        raise Refused("A word is missing here.")
    is_at_hand = subject != "source"
    if words[0] in known and (known[words[0]].takes or len(words) == 1):
        return Word(subject, words[0], " ".join(words[1:]), is_at_hand and words[0] in steady)
    return Word(subject, "", " ".join(words), is_at_hand)


@lru_cache(maxsize=4096)
def read_formula(text: str) -> Formula:
    text, colon, table = text.lower().strip().partition(":")
    if _NUMBER.fullmatch(text):
        return Formula(Word("", "", text, steady=True), fixed=int(text))
    name, *rest = _OPERATION.split(text)
    operations = tuple((sign, int(number)) for sign, number in zip(rest[::3], rest[1::3], strict=True))
    if (
        any(between.strip() for between in rest[2::3])
        or ("/", 0) in operations
        or (colon and not _TABLE.fullmatch(table))
    ):
        raise Refused(f'"{text}{colon}{table}" is no figure. Write one like damage/2, level+1 or cha min 1.')
    values = tuple(map(int, table.split(","))) if colon else ()
    return Formula(_word(name, FIGURES, STEADY_FIGURES), operations, values)


@lru_cache(maxsize=4096)
def read_clause(text: str) -> Clause:
    text = " ".join(text.lower().split())
    negated, text = text.startswith("not "), text.removeprefix("not ")
    match _RELATION.split(text):
        case [fact]:
            return Clause(negated, _word(fact, FACTS, STEADY_FACTS))
        case [left, relation, right]:
            return Clause(negated, None, (read_formula(left), relation, read_formula(right)))
    raise Refused(f'"{text}" compares more than two things.')


def holds(when: When, situation: Situation) -> bool:
    """What is said of another creature is false where there is none."""
    for part in when:
        if isinstance(part, str):
            negated, fact, comparison = read_clause(part)
            if fact:
                met = _is_so(fact, situation)
            elif comparison:
                left, right = value_of(comparison[0], situation), value_of(comparison[2], situation)
                met = left is not None and right is not None and RELATIONS[comparison[1]](left, right)
            if met == negated:
                return False
        elif (
            (part.all and not holds(part.all, situation))
            or (part.any and not _any_holds(part.any, situation))
            or (part.none and _any_holds(part.none, situation))
        ):
            return False
    return True


def _any_holds(when: When, situation: Situation) -> bool:
    for part in when:  # noqa: SIM110 - a generator takes twice as long
        if holds((part,), situation):
            return True
    return False


def facts_in(when: When) -> Iterator[str]:
    for part in when:
        if not isinstance(part, str):
            yield from facts_in((*part.all, *part.any, *part.none))
        elif fact := read_clause(part).fact:
            yield fact.key


def awaited_action(clause: object) -> str | None:
    """The name of the one action for which this clause holds, if it is such a clause."""
    if not isinstance(clause, str) or "{" in clause:  # that is filled in only as its spell is cast
        return None
    negated, fact, _ = read_clause(clause)
    return fact.name if fact and fact.key == "action" and not negated else None


def always_holds(clause: object) -> bool:
    """A class's `$modifier > 0` is a comparison of two numbers by the time that a character has it."""
    if not isinstance(clause, str) or "{" in clause:
        return False
    negated, _, comparison = read_clause(clause)
    if not comparison or comparison[0].fixed is None or comparison[2].fixed is None:
        return False
    return RELATIONS[comparison[1]](comparison[0].fixed, comparison[2].fixed) != negated


def rules_out(when: When, situation: Situation) -> bool:
    """Whether it cannot hold for this action or attack, whatever else is so."""
    facts = ((part, read_clause(part).fact) for part in when if isinstance(part, str))
    settled = (
        OF_THE_ATTACK if situation.occasion.attack and not situation.occasion.announced else OF_THE_ACTION
    )
    asked = tuple(part for part, fact in facts if fact and fact.key in settled and not fact.subject)
    return not holds(asked, situation)


def _subject(word: Word, situation: Situation) -> Combatant | None:
    if word.subject == "other":
        return situation.other
    source = situation.effect.source if situation.effect else None
    return situation.board.state.creatures.get(source or situation.own.id, situation.own)


def _is_so(word: Word, situation: Situation) -> bool:
    who = _subject(word, situation) if word.subject else situation.own
    situation.board.unsteady += not word.steady
    if who is None:
        return False
    if word.key:
        return bool(FACTS[word.key].holds(situation, who, word.name))
    if word.name in situation.board.rules.conditions:
        return has(situation, who, word.name)
    return word.name in situation.occasion.types or word.name in situation.occasion.qualities


def value_of(formula: Formula, situation: Situation) -> int | None:
    if formula.fixed is not None:
        return formula.fixed
    word, rules = formula.word, situation.board.rules
    who = _subject(word, situation) if word.subject else situation.own
    situation.board.unsteady += not word.steady
    if who is None:
        return None
    if word.key:
        value = FIGURES[word.key].value(situation, who, word.name)
    elif word.name in rules.attributes:
        value = stat_bonuses.attribute_modifier(rules, who.creature, word.name)
    elif word.name in rules.sizes:
        value = rules.sizes.index(word.name)
    else:
        value = int(word.name) if is_number(word) else 0
    return worked_out(formula, value) if formula.operations or formula.table else value


def is_number(word: Word) -> bool:
    return not word.key and bool(_NUMBER.fullmatch(word.name))


def worked_out(formula: Formula, value: int) -> int:
    for sign, number in formula.operations:
        value = _OPERATIONS[sign](value, number)
    return formula.table[min(max(value, 0), len(formula.table) - 1)] if formula.table else value


@lru_cache(maxsize=1024)
def tidy_dice(text: str) -> str:
    """A figure may have come out negative after a sign, or as no dice at all."""
    text = re.sub(r"(?<![0-9])0d[0-9]+", "0", text.replace(" ", ""))
    return text.replace("+-", "-").replace("--", "+")


def filled(amount: str, situation: Situation) -> str:
    """The amount as plain dice notation."""
    if "{" not in amount:
        return amount
    return tidy_dice(BRACES.sub(lambda found: str(value_of(read_formula(found[1]), situation) or 0), amount))


def number(amount: int | str, situation: Situation) -> int:
    return amount if isinstance(amount, int) else parse(filled(amount, situation)).flat
