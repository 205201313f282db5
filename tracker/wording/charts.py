"""Chances as percentages, and distributions as bars."""

from math import ceil, sqrt

from tracker.analysis.odds.distributions import Chances, gathered, mean, percentile
from tracker.wording.lines import Line, line

_MOST_ROWS = 41
_TAIL = 0.0001  # beyond this, the results of a long distribution share one row
_PERCENTILES = (5, 25, 50, 75, 95)


def percent(chance: float) -> str:
    """Only what is certain reads 0% or 100%."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 else f"{int(100 * chance + 0.5 + 1e-9)}%"


def bar(share: float, width: int) -> str:
    """To the nearest half cell, in the blocks that even a console font has."""
    whole, half = divmod(round(2 * share * width), 2)
    return "█" * whole + "▌" * half


def distribution_lines(title: str, chances: Chances, width: int) -> list[Line]:
    average = mean(chances)
    deviation = sqrt(sum((result - average) ** 2 * chance for result, chance in chances.items()))
    marks = "   ".join(f"{share}%: {percentile(chances, share / 100)}" for share in _PERCENTILES)
    rows = _rows(chances)
    names = [str(low) if low == high else f"{low} to {high}" for low, high, _ in rows]
    column, tallest = max(6, *map(len, names)), max(chance for _, _, chance in rows)
    lines = [
        line(
            (title, "strong"),
            f": mean {_figure(average)}, deviation {_figure(deviation)}",
            f", from {min(chances)} to {max(chances)}",
        ),
        line(f"Percentiles   {marks}"),
        (),
        line((f"{'Result':>{column}}   Chance  At least", "heading")),
    ]
    for index, (name, (_, _, chance)) in enumerate(zip(names, rows, strict=True)):
        at_least = _share(sum(chance for _, _, chance in rows[index:]), certain=not index)
        figures = f"{name:>{column}}  {_share(chance, certain=len(rows) == 1):>7}  {at_least:>8}  "
        lines.append(line((figures + bar(chance / tallest, max(width - len(figures) - 1, 5))).rstrip()))
    return lines


def _figure(number: float) -> str:
    return f"{round(number, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def _share(chance: float, *, certain: bool) -> str:
    if certain:
        return "100%"
    return "<0.01%" if chance < 0.00005 else ">99.99%" if chance >= 0.99995 else f"{chance:.2%}"


def _rows(chances: Chances) -> list[tuple[int, int, float]]:
    """The lowest and highest result of each row, and its chance."""
    if len(chances) <= _MOST_ROWS:
        return [(result, result, chances[result]) for result in sorted(chances)]
    first, last = percentile(chances, _TAIL), percentile(chances, 1 - _TAIL)
    step = ceil((last - first + 1) / _MOST_ROWS)
    final = (last - first) // step
    rows = {result: min(max((result - first) // step, -1), final + 1) for result in sorted(chances)}
    lows = {row: result for result, row in reversed(rows.items())}
    highs = {row: result for result, row in rows.items()}
    totals = gathered((row, chances[result]) for result, row in rows.items())
    return [(lows[row], highs[row], chance) for row, chance in totals.items()]
