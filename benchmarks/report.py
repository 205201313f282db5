"""Printing a figure beside its baseline and its target."""

missed: list[str] = []


def heading(text: str) -> None:
    print(f"\n{text}\n{'-' * len(text)}", flush=True)


def _figure(value: float, unit: str) -> str:
    return f"{value:,.{0 if abs(value) >= 100 or unit == 'B' else 1}f} {unit}"


def row(
    what: str,
    value: float,
    unit: str,
    baseline: float | None = None,
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> None:
    """With a baseline the target is a ratio to it, and otherwise a figure."""
    text = f"{what:<58}{_figure(value, unit):>14}"
    judged = value / baseline if baseline else value
    if baseline:
        text += f"  {judged:5.2f} × {_figure(baseline, unit)}"
    if at_most is not None or at_least is not None:
        met = judged <= at_most if at_most is not None else judged >= (at_least or 0)
        target = f"≤ {at_most:.2f}" if at_most is not None else f"≥ {at_least:.2f}"
        text = f"{text:<96}{target}  {'met' if met else 'MISSED'}"
        if not met:
            missed.append(what)
    print(text, flush=True)
