"""Fixing the figures of an effect that belong to its source, or to the slot that it was cast with."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from tracker.model.element import Element
from tracker.rules.elements.predicate import read_formula, value_of
from tracker.rules.elements.situation import Situation

T = TypeVar("T")

_OF_THE_SOURCE = re.compile(r"\{((?:source |upcast)[^{}\"]{0,100})\}")


def with_figures(value: T, shape: Any, figures: re.Pattern[str], fill: Callable[[re.Match[str]], str]) -> T:
    """The same data, with each of these figures replaced wherever it stands."""
    text, count = figures.subn(fill, msgspec.json.encode(value).decode())
    changed: T = msgspec.json.decode(text.replace("+-", "-"), type=shape) if count else value
    return changed


@lru_cache(maxsize=1024)
def _names_its_source(elements: tuple[Element, ...]) -> bool:
    return bool(_OF_THE_SOURCE.search(msgspec.json.encode(elements).decode()))


def bound(elements: tuple[Element, ...], situation: Situation) -> tuple[Element, ...]:
    """`{source …}` and `{upcast}` are worked out as the effect is put on, so that it outlasts its source."""
    if not (elements and _names_its_source(elements)):
        return elements
    return with_figures(
        elements,
        tuple[Element, ...],
        _OF_THE_SOURCE,
        lambda found: str(value_of(read_formula(found[1]), situation)),
    )
