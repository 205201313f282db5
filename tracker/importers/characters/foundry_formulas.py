"""Foundry's formulas: arithmetic on numbers, dice and `@` references. Nothing in one is ever run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

MAX_FORMULA = 300  # characters
_MOST = 10**6

_DICE = re.compile(r"(?<![\w.])([0-9]{0,3})d([0-9]{1,3})(?:r<?=?[0-9]|min[0-9])?\b")
_CHOICE = re.compile(r"([^<>=?:]+)([<>]=?)([^<>=?:]+)\?([^?:]+):(.+)")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_KEEPS = {"l": "min", "h": "max"}
_OPERATORS: dict[type, Callable[[float, float], float]] = {ast.Mult: operator.mul, ast.Div: operator.truediv}
_FUNCTIONS: dict[str, Callable[..., float]] = {"min": min, "max": max, "floor": math.floor, "ceil": math.ceil}
_FUNCTIONS["sign"] = lambda number: (number > 0) - (number < 0)


class Amount(NamedTuple):
    flat: float = 0
    dice: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        flat = math.floor(self.flat)
        return "+".join(self.dice) + (f"{flat:+}" if flat else "") if self.dice else str(flat)


def worked_out(formula: object, look_up: Callable[[str], object]) -> Amount | None:
    """None if it needs more of Foundry than we know. An empty one is nought."""

    def filled(reference: re.Match[str]) -> str:
        value = look_up(reference[1])
        return "?" if value is None else f"({str(value)[:20]})"

    text = "" if formula is None else str(formula)
    if len(text) > MAX_FORMULA:
        return None
    text = re.sub(r"\b1(?=@scale\.)", "", text)  # a scale's die was once written without its count
    text = re.sub(r"@([\w.]+(?:-[a-z][\w.]*)*)", filled, re.sub(r"\[[^\[\]]*\]", "", text)).strip()
    text = re.sub(r"\{([^{}]*)\}k([lh])", lambda pool: f"{_KEEPS[pool[2]]}({pool[1]})", text)
    text = _DICE.sub(lambda found: f"dice({int(found[1] or 1)},{int(found[2])})", text)
    if choice := _CHOICE.fullmatch(text):
        left, right = (worked_out(side, look_up) for side in (choice[1], choice[3]))
        holds = left and right and _COMPARISONS[choice[2]](left.flat, right.flat)
        return left and right and worked_out(choice[4] if holds else choice[5], look_up)
    if not re.fullmatch(r"[a-z0-9+\-*/(),. ]*", text):
        return None
    try:
        amount = _value(ast.parse(text or "0", mode="eval").body)
    except (SyntaxError, ValueError, TypeError, ArithmeticError):
        return None
    return amount if abs(amount.flat) <= _MOST else None


def _value(node: ast.expr) -> Amount:
    match node:
        case ast.Constant(value=int() | float() as number):
            return Amount(number)
        case ast.UnaryOp(op=ast.UAdd(), operand=inner):
            return _value(inner)
        case ast.UnaryOp(op=ast.USub(), operand=inner):
            return Amount(-_number(inner))
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            first, second = _value(left), _value(right)
            return Amount(first.flat + second.flat, first.dice + second.dice)
        case ast.BinOp(left=left, op=ast.Sub(), right=right):
            first = _value(left)
            return Amount(first.flat - _number(right), first.dice)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return Amount(_OPERATORS[type(sign)](_number(left), _number(right)))
        case ast.Call(func=ast.Name(id="dice"), args=[count, sides]):
            return Amount(dice=(f"{int(_number(count))}d{int(_number(sides))}",))
        case ast.Call(func=ast.Name(id=name), args=arguments) if name in _FUNCTIONS:
            return Amount(_FUNCTIONS[name](*map(_number, arguments)))
    raise ValueError(node)


def _number(node: ast.expr) -> float:
    amount = _value(node)
    if amount.dice:
        raise ValueError(node)
    return amount.flat
