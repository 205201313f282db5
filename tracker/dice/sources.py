"""Where faces come from: chance, the GM's keyboard, or an earlier attempt at the same command."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from math import floor
from random import Random
from typing import Protocol

from msgspec import Struct

from tracker.dice.notation import Expression
from tracker.dice.rolling import Roll, roll_with
from tracker.errors import Refused

MAX_FACES = 100_000  # in one command


class Total(Struct, frozen=True, gc=False):
    """A whole result as a player announces it, with every modifier already added."""

    total: int


Typed = int | Total | None
"""One thing that the GM typed for a die: its face, the roll's total, or None for "you roll it"."""


class Fallen(Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    """What one roll got: its faces by the sides of the die, or the total that was announced."""

    faces: dict[int, list[int]]
    total: int | None = None


class Dice(Protocol):
    def roll(self, expression: Expression, key: str, roller: int | None) -> Roll:
        """Roll for one purpose. `key` is `step/creature/role`, and is unique within a command."""


class BadFace(Refused):
    """What was typed cannot be the die that is being rolled."""


def key_of_the_like(expression: Expression, key: str, roller: int | None) -> str:
    """An answer under this key is for every such roll of the command that has none of its own."""
    return f"*/{roller}/{key.split('/', 2)[-1].partition('#')[0]}#{expression.text}"


class RollNeeded(Exception):
    """A creature rolls its own dice. Ask for them, and run the command again with the answer."""

    def __init__(self, expression: Expression, key: str, roller: int) -> None:
        super().__init__(key)
        self.expression, self.key, self.roller = expression, key, roller
        self.role = key.split("/", 2)[2].partition("#")[0]  # "attack", "dex save", "fire damage"
        self.target: int | None = None  # the number to beat
        self.modifier = 0


class RandomDice:
    """Fair dice that remember nothing."""

    def __init__(self, seed: int | str | None = None) -> None:
        self._random = Random(seed).random

    def face(self, sides: int) -> int:
        return floor(self._random() * sides) + 1

    def roll(self, expression: Expression, key: str = "", roller: int | None = None) -> Roll:
        plain, random = expression.plain, self._random
        if len(plain) == 1:  # most rolls, and a forecast makes millions
            face = floor(random() * plain[0]) + 1
            return Roll(expression.text, (face,), face + expression.flat)
        if not plain:
            return roll_with(expression, self.face)
        faces = []
        for sides in plain:
            faces.append(floor(random() * sides) + 1)
        return Roll(expression.text, tuple(faces), sum(faces, expression.flat))


class TableDice:
    """The dice of one command at the table.

    A roll takes, in this order: the answer given for its key, what fell for its key before, the
    faces typed after `rolled`, and chance. Looking dice up by purpose is what lets an amendment
    change one roll and leave every other as it fell.
    """

    def __init__(
        self,
        chance: RandomDice,
        typed: Iterable[Typed] = (),
        fallen: Mapping[str, Fallen] | None = None,
        answers: Mapping[str, Iterable[Typed]] | None = None,
        asking: Collection[int] = (),
    ) -> None:
        self._chance, self._answers, self._asking = chance, answers or {}, asking
        self.unused = deque(typed)
        self.fallen = dict(fallen or {})
        self.by_chance: list[int] = []

    def roll(self, expression: Expression, key: str, roller: int | None) -> Roll:
        if not expression.pools:
            return Roll(expression.text, (), expression.flat)
        answer = self._answers.get(key)
        if answer is None and self._answers and key not in self.fallen:
            answer = self._answers.get(key_of_the_like(expression, key, roller))
        answered = answer is not None
        typed = self.unused if answer is None else deque(answer)
        before = Fallen({}) if answered else self.fallen.get(key, Fallen({}))
        if typed and isinstance(first := typed[0], Total) and (answered or _is_new(expression, before)):
            typed.popleft()
            before = self.fallen[key] = Fallen({}, first.total)
        if before.total is not None:
            return Roll(expression.text, (), before.total)

        faces = {sides: list(fallen) for sides, fallen in before.faces.items()}
        taken: dict[int, int] = {}

        def face(sides: int) -> int:
            known = faces.setdefault(sides, [])
            index = taken[sides] = taken.get(sides, -1) + 1
            if index == len(known):
                if not (typed or answered or before.faces) and roller is not None and roller in self._asking:
                    raise RollNeeded(expression, key, roller)
                known.append(self._new_face(sides, typed.popleft() if typed else None))
            return known[index]

        roll = roll_with(expression, face)
        self.fallen[key] = Fallen(faces)
        return roll

    def provisional(self) -> "TableDice":
        """Dice for a trial, which take no typed face, ask nobody and leave these as they are."""
        return TableDice(RandomDice(0), (), self.fallen, self._answers)

    def _new_face(self, sides: int, typed: Typed) -> int:
        if typed is None:
            if len(self.by_chance) >= MAX_FACES:
                raise Refused(f"One command may roll at most {MAX_FACES:,} dice.")
            self.by_chance.append(self._chance.face(sides))
            return self.by_chance[-1]
        if isinstance(typed, Total):
            raise BadFace(f"The total ={typed.total} comes in the middle of a roll that needs a d{sides}.")
        if not 1 <= typed <= sides:
            raise BadFace(f"A d{sides} has no face {typed}.")
        return typed


def _is_new(expression: Expression, before: Fallen) -> bool:
    return before.total is None and any(pool.sides not in before.faces for pool in expression.pools)
