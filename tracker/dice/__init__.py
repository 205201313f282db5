"""Dice notation, rolling, and the sources that faces come from."""

from tracker.dice.notation import MAX_DICE, Expression, Pool, parse
from tracker.dice.rolling import Roll, explain, roll_with
from tracker.dice.sources import Dice, Fallen, RandomDice, RollNeeded, TableDice, Total, Typed

__all__ = [
    "MAX_DICE",
    "Dice",
    "Expression",
    "Fallen",
    "Pool",
    "RandomDice",
    "Roll",
    "RollNeeded",
    "TableDice",
    "Total",
    "Typed",
    "explain",
    "parse",
    "roll_with",
]
