"""Checking names, numbers, amounts and predicates.

A fact that could never hold where it stands is refused.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import get_args

from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Misfit, Place, Refused
from tracker.model.action import FLAT
from tracker.model.base import MAX_NAME
from tracker.model.element import QUALITIES, Forbidden
from tracker.model.predicate import When
from tracker.model.ruleset import RuleSet
from tracker.rules.elements.facts import FACTS, Fact, Need
from tracker.rules.elements.figures import FIGURES, Figure
from tracker.rules.elements.predicate import BRACES, Word, is_number, read_clause, read_formula, tidy_dice
from tracker.text import suggestion

Known = frozenset[Need]

_FIXED_AS_CAST = re.compile(r"\{upcast[^{}]*\}")

OWN: Known = frozenset(("creature",))
IN_A_FIGHT: Known = OWN | {"fight"}
BEFORE_A_ROLL: Known = IN_A_FIGHT | {"other", "action"}
AFTER_A_ROLL: Known = BEFORE_A_ROLL | {"result"}
EVERYTHING: Known = AFTER_A_ROLL | {"damage"}

_UNKNOWN: dict[Need, str] = {
    "fight": "this holds whoever's turn it is",
    "other": "no other creature is involved here",
    "action": "no action or roll is involved here",
    "result": "nothing has been rolled by then",
    "damage": "there is no damage by then",
}


def refuse_if(wrong: object, cause: str, place: Place) -> None:
    if wrong:
        raise Misfit(cause, place)


def known_words(words: Iterable[str], known: Collection[str], what: str, place: Place) -> None:
    for word in words:
        if word not in known:
            hint = suggestion(word, known) or (f" Use one of {', '.join(known)}." if known else "")
            raise Misfit(f'"{word}" is not {what}.{hint}', place)


def given(word: str) -> tuple[str, ...]:
    return (word,) if word else ()


def check_range(number: int | None, least: int, most: int, what: str, place: Place) -> None:
    if number is not None and not least <= number <= most:
        raise Misfit(f"{what} must be from {least:,} to {most:,}.", place)


def check_name(name: str, place: Place = ("name",)) -> None:
    if not name.strip() or len(name) > MAX_NAME:
        raise Misfit(f"A name must have from 1 to {MAX_NAME} characters.", place)


@contextmanager
def at(place: Place) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        raise Misfit(str(error), place) from error


def check_tests(rules: RuleSet, words: Iterable[str], place: Place) -> None:
    if not rules.any_skill:
        known_words(
            words,
            [*rules.saves, *rules.attributes, *rules.skills, *rules.tools, FLAT],
            "a save or skill",
            place,
        )


def check_qualities(rules: RuleSet, words: Iterable[str], place: Place) -> None:
    known_words(words, (*QUALITIES, *rules.qualities), "a quality", (*place, "qualities"))


def check_amount(rules: RuleSet, amount: int | str, known: Known, place: Place, *, dice: bool = True) -> None:
    if isinstance(amount, int):
        return
    with at(place):
        if "{" in amount:
            for figure in BRACES.findall(amount):
                _check_figure(rules, read_formula(figure).word, known)
            amount = tidy_dice(BRACES.sub("2", amount))
        if parse(amount).pools and not dice:
            raise Refused("This amount must be a number, not dice.")


def check_when(rules: RuleSet, when: When, known: Known, place: Place) -> None:
    for part in when:
        if not isinstance(part, str):
            check_when(rules, (*part.all, *part.any, *part.none), known, place)
            continue
        with at(place):
            _, fact, comparison = read_clause(_FIXED_AS_CAST.sub("1", part))
            if fact:
                _check_fact(rules, fact, known)
            for formula in (comparison[0], comparison[2]) if comparison else ():
                _check_figure(rules, formula.word, known)


def figures_in(when: When, amounts: Iterable[str] = ()) -> Iterator[Word]:
    """One that cannot be read is passed over, and is refused by the check of its own field."""
    with suppress(Refused):
        for amount in amounts:
            yield from (read_formula(figure).word for figure in BRACES.findall(amount))
        for part in when:
            if not isinstance(part, str):
                yield from figures_in((*part.all, *part.any, *part.none))
            elif comparison := read_clause(part).comparison:
                yield from (comparison[0].word, comparison[2].word)


def _check_fact(rules: RuleSet, word: Word, known: Known) -> None:
    if word.key:
        _check_word(rules, word, FACTS[word.key], known)
        if FACTS[word.key].takes and not word.name:
            raise Refused(f'Say what after "{word.key}".')
    elif word.name in rules.conditions:
        _check_needs(word, "creature", known)
    elif word.name in rules.qualities:
        _check_needs(word, "action", known)
    else:
        known_words(
            [word.name],
            [*FACTS, *rules.conditions, *rules.damage_types, *rules.qualities],
            "something that `when` knows",
            (),
        )
        _check_needs(word, "damage", known)


def _check_figure(rules: RuleSet, word: Word, known: Known) -> None:
    if word.key == "upcast" or word.subject == "source":  # both are fixed when the action is taken
        word, known = replace(word, subject=""), BEFORE_A_ROLL
    if word.key:
        _check_word(rules, word, FIGURES[word.key], known)
    elif not is_number(word):
        known_words([word.name], [*FIGURES, *rules.attributes, *rules.sizes], "a figure", ())
        _check_needs(word, "creature", known)


def _check_word(rules: RuleSet, word: Word, meaning: Fact | Figure, known: Known) -> None:
    _check_needs(word, meaning.needs, known)
    if word.name and meaning.takes == "test":
        check_tests(rules, [word.name], ())
    elif word.name and meaning.takes == "forbidden":
        known_words([word.name], get_args(Forbidden), "something that can be forbidden", ())
    elif word.name and meaning.takes == "condition or type":
        names = [*rules.conditions, *rules.damage_types, *rules.qualities]
        known_words([word.name], names, "a condition or a damage type", ())


def _check_needs(word: Word, needs: Need, known: Known) -> None:
    text = " ".join(filter(None, (word.subject, word.key, word.name)))
    if word.subject and needs not in IN_A_FIGHT:
        raise Refused(f'"{text}": only what is said of a creature can follow "{word.subject}".')
    for need in (needs, "other") if word.subject == "other" else (needs,):
        if need not in known:
            raise Refused(f'"{text}" cannot be known: {_UNKNOWN[need]}.')
