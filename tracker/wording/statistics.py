"""A fight's statistics in words, as a table, and as a chart in characters."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import NamedTuple

from tracker.analysis.statistics import (
    FAIR_MEAN,
    Curve,
    Entrant,
    Statistics,
    Tally,
    Team,
    gather,
    team_of,
    value_at,
)
from tracker.model.state import Side
from tracker.rules.labels import stem_of
from tracker.rules.turns.order import HORDE
from tracker.wording.lines import Line, Role, line
from tracker.wording.words import counted, numbered_name, side_role

TEAMS: dict[Team, tuple[str, Role]] = {"party": ("Party", "party"), "foes": ("Foes", "foe")}

_BLOCKS, _ASCII = " ▁▂▃▄▅▆▇█", " ..::+###"
_HEIGHT = 4  # rows of a side's chart
_HEADROOM = 2  # eighths of a row above a full bar, which part it from the one above
_UNUSUAL = 2  # standard errors: fair dice stray as far about once in 22 fights


def _time(tally: Tally) -> str:
    minutes, seconds = divmod(round(tally.seconds / tally.turns), 60)
    return f"{minutes}:{seconds:02}"


# An empty cell is nothing to report.
_COLUMNS: dict[str, Callable[[Tally], object]] = {
    "Dealt": lambda tally: tally.dealt,
    "Taken": lambda tally: tally.taken,
    "Healing": lambda tally: tally.healing,
    "Healed": lambda tally: tally.healed,
    "Hits": lambda tally: tally.attacks and f"{tally.hits}/{tally.attacks} {tally.hits / tally.attacks:.0%}",
    "Crits": lambda tally: tally.criticals,
    "Kills": lambda tally: tally.kills,
    "Saves": lambda tally: tally.saves and f"{tally.saves_made}/{tally.saves}",
    "d20": lambda tally: tally.mean and f"{tally.mean:.1f}",
    "Turn": lambda tally: tally.turns and _time(tally),
}


class TableRow(NamedTuple):
    label: str
    name: str  # empty for a side's total
    role: Role
    cells: list[str]
    hit_points: Curve


def table(statistics: Statistics, *, fold_hordes: bool = False) -> tuple[list[str], list[TableRow]]:
    """The headings, and each side followed by its creatures. A column with nothing in it is left out."""
    everyone = statistics.everyone
    columns = {name: cell for name, cell in _COLUMNS.items() if cell(everyone)}

    def cells(tally: Tally) -> list[str]:
        return [str(cell(tally) or "") for cell in columns.values()]

    rows = []
    for team, tally in statistics.sides.items():
        name, role = TEAMS[team]
        rows.append(TableRow(name, "", role, cells(tally), statistics.hit_points.get(team, [])))
        members = [entrant for entrant in statistics.creatures if team_of(entrant.side) == team]
        rows += [
            TableRow(who.label, who.name, side_role(who.side), cells(who.tally), who.hit_points)
            for who in (_with_hordes_summed(members, team) if fold_hordes else members)
        ]
    return list(columns), rows


def _with_hordes_summed(entrants: list[Entrant], team: Team) -> Iterator[Entrant]:
    alike: dict[tuple[str, Side], list[Entrant]] = {}
    for entrant in entrants:
        alike.setdefault((entrant.name, entrant.side), []).append(entrant)
    for entrant in entrants:
        horde = alike[entrant.name, entrant.side]
        if len(horde) < HORDE:
            yield entrant
        elif entrant is horde[0]:
            summed = gather(0, [], horde)
            label, name = f"{stem_of(entrant.label)}*", numbered_name(entrant.name, len(horde))
            yield Entrant(label, name, entrant.side, summed.sides[team], summed.hit_points.get(team, []))


def dice_sentences(statistics: Statistics) -> list[str]:
    """Each side's d20s against what fair dice would give."""
    sentences = []
    for team, tally in statistics.sides.items():
        if tally.mean is not None:
            luck = tally.luck
            verdict = (
                "within chance" if abs(luck) < _UNUSUAL else f"unusually {'high' if luck > 0 else 'low'}"
            )
            naturals = f"20s: {tally.faces[19]}, 1s: {tally.faces[0]} (fair {tally.d20s / 20:.1f} each)"
            sentences.append(
                f"{TEAMS[team][0]}: {counted(tally.d20s, 'd20')}, mean {tally.mean:.1f} (fair {FAIR_MEAN}), "
                f"{verdict}. Natural {naturals}."
            )
    return sentences


def statistics_lines(statistics: Statistics, width: int = 78, *, ascii_only: bool = False) -> list[Line]:
    """The table, the dice and the chart. Where the table does not fit `width`, its rows become sentences."""
    if not statistics.creatures:
        return [line(("Nobody has joined the fight.", "dim"))]
    lines = _table_lines(statistics, width)
    if sentences := dice_sentences(statistics):
        lines += [(), line(("Dice", "heading")), *map(line, sentences)]
    return [
        *lines,
        (),
        line(("Hit points", "heading")),
        *chart_lines(statistics, width, ascii_only=ascii_only),
    ]


def _table_lines(statistics: Statistics, width: int) -> list[Line]:
    headings, rows = table(statistics)
    first = max(len(row.label) for row in rows) + 1
    widths = [max(len(name), *(len(row.cells[at]) for row in rows)) + 1 for at, name in enumerate(headings)]
    if first + sum(widths) > width:
        return [
            line(
                (row.label, row.role if row.name else "heading"),
                ": ",
                ", ".join(
                    f"{name.lower()} {cell}" for name, cell in zip(headings, row.cells, strict=True) if cell
                )
                or "nothing",
            )
            for row in rows
        ]

    if first + sum(widths) + len(widths) <= width:
        widths = [column + 1 for column in widths]

    def aligned(cells: list[str]) -> str:
        return "".join((cell or "-").rjust(size) for cell, size in zip(cells, widths, strict=True))

    return [
        line((" " * first + aligned(headings), "dim")),
        *(
            line(
                (f"{' ' * bool(row.name)}{row.label}".ljust(first), row.role),
                (aligned(row.cells), "plain" if row.name else "strong"),
            )
            for row in rows
        ),
    ]


def chart_lines(statistics: Statistics, width: int = 78, *, ascii_only: bool = False) -> list[Line]:
    """Each side's hit points over the fight with a line for each of its creatures, above the rounds."""
    rows = [row for row in table(statistics)[1] if row.hit_points]
    if not rows:
        return []
    tops = [max(value for _, value in row.hit_points) for row in rows]
    margin = max(len("Round"), *(len(row.label) for row in rows)) + 1
    figures = 2 * len(str(max(tops))) + 2
    columns = max(width - margin - figures, 8)
    # Each column shows the last of the steps that it stands for.
    steps = [ceil((at + 1) * (statistics.steps + 1) / columns) - 1 for at in range(columns)]
    marks = _ASCII if ascii_only else _BLOCKS
    lines = []
    for row, top in zip(rows, tops, strict=True):
        height = 1 if row.name else _HEIGHT
        values = [value_at(row.hit_points, step) for step in steps]
        eighths = [ceil((8 * height - _HEADROOM) * value / (top or 1)) for value in values]
        for level in reversed(range(height)):
            bars = "".join(marks[min(max(filled - 8 * level, 0), 8)] for filled in eighths)
            name = row.label if level == height - 1 else ""
            end = "" if level else f" {values[-1]}/{top}"
            lines.append(
                line((name.ljust(margin), "plain" if row.name else "strong"), (bars, row.role), (end, "dim"))
            )
    return (
        [*lines, line(("Round".ljust(margin) + _axis(statistics, columns), "dim"))]
        if statistics.rounds
        else lines
    )


def _axis(statistics: Statistics, columns: int) -> str:
    axis = ""
    for step, number in statistics.rounds:
        at = step * columns // (statistics.steps + 1)
        if (at > len(axis) or not axis) and at + len(str(number)) <= columns:
            axis = axis.ljust(at) + str(number)
    return axis
