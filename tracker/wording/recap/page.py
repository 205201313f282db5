"""A recap as one HTML page that needs nothing else. The script only adds the slider."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from tracker.analysis.statistics import Curve, Statistics
from tracker.text import printable
from tracker.wording.lines import Line
from tracker.wording.recap.model import Evening, Recap, Standing
from tracker.wording.recap.story import story_of
from tracker.wording.statistics import TEAMS, dice_sentences, table
from tracker.wording.words import around_label

_MOST_TICKS = 10  # rounds that the chart names


def _text(text: str) -> str:
    return escape(printable(text))


def _line(spans: Line) -> str:
    pieces = (
        escape(text) if role == "plain" else f'<b class="{role}">{escape(text)}</b>' for text, role in spans
    )
    return f"<p>{''.join(pieces)}</p>"


def _path(curve: Curve, steps: int, top: int) -> str:
    """In steps and hit points. The drawing is stretched to fit, so nothing here depends on the screen."""
    moves = "".join(f"H{step}V{top - value}" for step, value in curve[1:])
    return f"M{curve[0][0]} {top - curve[0][1]}{moves}H{steps + 1}"


def _drawing(curves: Sequence[tuple[Curve, str]], steps: int, about: str, rules: str = "") -> str:
    top = max(value for curve, _ in curves for _, value in curve) or 1
    shapes = "".join(
        f'<path class="area {role}" d="{(path := _path(curve, steps, top))}V{top}H{curve[0][0]}Z"/>'
        f'<path class="curve {role}" d="{path}"/>'
        for curve, role in curves
    )
    grid = f'<path class="rule" d="{rules.format(top=top)}"/>' if rules else ""
    return (
        f'<svg viewBox="0 0 {steps + 1} {top}" preserveAspectRatio="none" role="img" aria-label="{about}">'
        f"{grid}{shapes}</svg>"
    )


def _chart(statistics: Statistics) -> str:
    if not statistics.hit_points:
        return ""
    curves = [(curve, TEAMS[team][1]) for team, curve in statistics.hit_points.items()]
    top = max(value for curve, _ in curves for _, value in curve)
    ticks: list[tuple[int, int]] = []
    for step, number in statistics.rounds:
        if not ticks or (step - ticks[-1][0]) * _MOST_TICKS >= statistics.steps:
            ticks.append((step, number))
    rules = "".join(f"M{step} 0V{{top}}" for step, _ in ticks)
    axis = "".join(
        f'<text x="{step / (statistics.steps + 1):.2%}" y="12">{number}</text>' for step, number in ticks
    )
    legend = "".join(
        f'<b class="key {TEAMS[team][1]}">{TEAMS[team][0]} <output id="{team}">{curve[-1][1]}</output></b>'
        for team, curve in statistics.hit_points.items()
    )
    return (
        f'<div class="bar"><h2>Hit points by round</h2>{legend}</div>'
        f'<div id="chart"><span class="top">{top}</span>'
        f'{_drawing(curves, statistics.steps, "Hit points over the fight", rules)}<i id="cursor"></i></div>'
        f'<svg class="axis" aria-hidden="true">{axis}</svg>'
    )


def _statistics(statistics: Statistics, title: str = "Statistics") -> Iterator[str]:
    headings, rows = table(statistics, fold_hordes=True)
    if not headings:
        return
    yield f'<section><h2>{title}</h2><div class="wide" tabindex="0"><table><thead><tr><th>Creature</th>'
    yield "".join(f"<th>{name}</th>" for name in (*headings, "Hit points")) + "</tr></thead><tbody>"
    for row in rows:
        around = around_label(row.label, row.name) if row.name else ("", "")
        before, name = (part and f"<small>{_text(part)}</small>" for part in around)
        curve = (
            _drawing([(row.hit_points, row.role)], statistics.steps, "Hit points") if row.hit_points else ""
        )
        yield '<tr class="side">' if not row.name else "<tr>"
        yield f'<th scope="row">{before}<b class="{row.role}">{_text(row.label)}</b>{name}</th>'
        yield "".join(f"<td>{cell or '–'}</td>" for cell in row.cells) + f"<td>{curve}</td></tr>"
    yield "</tbody></table></div>"
    yield from (f'<p class="dim">{_text(sentence)}</p>' for sentence in dice_sentences(statistics))
    yield "</section>"


def _row(row: Standing, defence: str) -> list[object]:
    shown = "" if row.defence is None else f"{defence} {row.defence}"
    fill = round(100 * row.hp / row.max_hp) if row.hp is not None and row.max_hp else None
    texts = (
        row.label,
        *around_label(row.label, row.name),
        row.side,
        row.health,
        row.words,
        shown,
        ", ".join(row.conditions),
    )
    return [*map(printable, texts), fill]


def _splice(old: Sequence[str], new: Sequence[str]) -> list[object]:
    """Where a change in the order begins, how many it takes out, and who goes in."""
    shorter = min(len(old), len(new))
    start = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    end = next((at for at in range(shorter - start) if old[-1 - at] != new[-1 - at]), shorter - start)
    return [start, len(old) - start - end, [printable(label) for label in new[start : len(new) - end]]]


def _data(recap: Recap) -> str:
    frames = []
    order: Sequence[str] = ()
    for frame in recap.frames:
        packed: list[object] = [
            frame.round,
            frame.turn,
            [_row(row, recap.defence) for row in frame.changed],
        ]
        if frame.order is not None:
            packed.append(_splice(order, frame.order))
            order = frame.order
        frames.append(packed)
    text = json.dumps({"frames": frames, "curves": recap.statistics.hit_points}, separators=(",", ":"))
    return text.replace("<", "\\u003c")  # so that no name can end the element


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _story(recap: Recap) -> Iterator[str]:
    yield from (
        f'<p class="story"><strong>{lead}</strong> {_text(text)}</p>' for lead, text in story_of(recap)
    )
    yield from map(_line, recap.summary)


def _evening_body(evening: Evening) -> Iterator[str]:
    facts = _text(" · ".join(evening.facts))
    yield f'<header><h1>{_text(evening.title)}</h1><p class="dim">{facts}</p></header>'
    for recap in evening.fights:
        yield from (f"<section><h2>{_text(recap.title)}</h2>", *_story(recap), "</section>")
    for recap in evening.fights:
        yield from _statistics(recap.statistics, f"{_text(recap.title)}: statistics")
        yield f"<section><details><summary>{_text(recap.title)}: the log</summary>"
        yield from (_line(text) for frame in recap.frames for text in frame.lines)
        yield "</details></section>"


def _body(recap: Recap) -> Iterator[str]:
    yield f'<header><h1>{_text(recap.title)}</h1><p class="dim">{_text(" · ".join(recap.facts))}</p>'
    yield from _story(recap)
    if recap.notes.strip():
        notes = "\n".join(map(_text, recap.notes.strip().splitlines()))
        yield f"<details><summary>The GM's notes</summary><p>{notes}</p></details>"
    last = len(recap.frames) - 1
    yield f"""</header><section>{_chart(recap.statistics)}<div id="controls" hidden>
<input id="slider" type="range" min="0" max="{last}" value="{last}" aria-label="Step of the fight">
<div class="bar"><output id="moment"></output><button id="back" aria-label="One step back">‹</button>
<button id="play">Play</button><button id="on" aria-label="One step on">›</button></div>
<div id="now" aria-live="polite"></div></div></section>
<div class="panes"><section id="list" hidden><h2>Initiative</h2><ol id="order"></ol></section>
<section><h2>Log</h2><ol id="log" tabindex="0"><li><p class="dim">The start</p></li>"""
    yield from (f"<li>{''.join(map(_line, frame.lines))}</li>" for frame in recap.frames[1:])
    yield "</ol></section></div>"
    yield from _statistics(recap.statistics)


def as_html(recap: Recap) -> str:
    return _page(recap.title, "\n".join(_body(recap)), _data(recap), _own_file("page.js"))


def evening_as_html(evening: Evening) -> str:
    """Without a slider, which is for one fight."""
    return _page(evening.title, "\n".join(_evening_body(evening)), "{}", "")


def _own_file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _page(title: str, body: str, data: str, script: str) -> str:
    style = _own_file("page.css")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}">
<title>{_text(title)}</title>
<style>{style}</style></head>
<body><main>{body}</main>
<script id="fight" type="application/json">{data}</script>
<script>{script}</script></body></html>
"""
