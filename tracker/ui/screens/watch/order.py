"""The players' list: who is in the fight, in order, and how they look."""

from collections.abc import Iterator
from functools import lru_cache

from tracker.ui.large_text import large
from tracker.ui.panes.base import Panel, Section
from tracker.ui.panes.initiative import health_bar
from tracker.ui.rows import Row, cut, fit, joined, over, titled_line, width_of, wrap
from tracker.wording.players.crowds import with_crowds_folded
from tracker.wording.players.feed import PlayersView, Seen
from tracker.wording.words import STATUSES, around_label, side_role

_MARGIN = 3  # the columns of the turn's sign
_HEALTH_INKS = {"unhurt": "healthy", "hurt": "hurt", "bloodied": "bloodied"}  # as the bars have them
_LARGE_HEALTH = 36  # columns, which BLOODIED takes


class OrderPane(Panel):
    """A list that is too long is cut into pages, and shows the one with whoever's turn it is."""

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.turned = 0  # pages away from that one

    def height_wanted(self, view: PlayersView, width: int) -> int:
        return 1 + sum(map(len, _blocks(with_crowds_folded(view), width)))

    def show_view(self, view: PlayersView, *, on_monitor: bool) -> None:
        view = with_crowds_folded(view)
        self.show_sections(lambda width, height: [self._section(view, width, height, on_monitor)])

    def _section(self, view: PlayersView, width: int, height: int, on_monitor: bool) -> Section:
        blocks = _blocks(view, width)
        if on_monitor and 3 * len(blocks) <= height and (enlarged := _large_blocks(view, width)):
            blocks = enlarged
        spare = (height - sum(map(len, blocks))) // max(1, len(blocks))
        if gap := max(0, min(spare, 4 if on_monitor else 1)):  # spread out, to fill the screen
            blocks = [(*[()] * ((gap + 1) // 2), *block, *[()] * (gap // 2)) for block in blocks]
        pages: list[list[Row]] = [[]]
        at = 0
        for who, block in zip(view.order, blocks, strict=True):
            if pages[-1] and len(pages[-1]) + len(block) > height:
                pages.append([])
            pages[-1] += block
            at = len(pages) - 1 if who.label == view.turn else at
        at = (at + self.turned) % len(pages)
        note = ((f"← {at + 1} of {len(pages)} →", "key"),) if len(pages) > 1 else ()
        return titled_line((("Initiative", "heading"),), note, width), pages[at] or [
            ((" Nobody is here yet.", "dim"),)
        ]


def title(who: Seen) -> Row:
    """The label, and the name where that adds to it."""
    label = who.label, "dim" if who.health == "down" and not who.vitals else side_role(who.side)
    before, after = ("", "") if who.side == "lair" else around_label(who.label, who.name)
    return (before + label[0], label[1]), (after, "dim" if label[1] == "dim" else "plain")


@lru_cache(maxsize=2)
def _blocks(view: PlayersView, width: int) -> list[tuple[Row, ...]]:
    bar = 16 if width >= 80 else 12 if width >= 56 else 8
    figures = 2 * max((len(str(who.vitals.max_hp)) for who in view.order if who.vitals), default=2) + 1
    longest = max((width_of(title(who)) for who in view.order), default=0)
    name = min(max(longest + 1, 14), 32, width - _MARGIN - bar - figures - 3)
    signs = {view.next: "→", view.turn: "►"}
    return [_rows(who, signs.get(who.label, " "), width, name, bar, figures) for who in view.order]


@lru_cache(maxsize=1024)
def _rows(who: Seen, sign: str, width: int, name: int, bar: int, figures: int) -> tuple[Row, ...]:
    looks: Row = ()
    if vitals := who.vitals:
        up = vitals.status == "up"
        looks = fit(health_bar(vitals.hp, vitals.max_hp, bar) if up else (STATUSES[vitals.status],), bar)
        looks += ((f" {f'{vitals.hp}/{vitals.max_hp}':>{figures}}", "strong"),)
    elif who.health:
        looks = ((who.health, _HEALTH_INKS.get(who.health, "dim")),)
    row: Row = (
        (f" {sign} ", "turn" if sign == "►" else "dim"),
        *fit(title(who), name),
        (" ", "plain"),
        *fit(looks, bar + figures + 1),
    )
    if not looks and who.side != "lair":  # a horde, whose name may have all the room
        row = (row[0], *fit(title(who), name + bar + figures + 2))
    tags = joined(_tags(who), ", ")
    below: tuple[Row, ...] = ()
    if looks and not vitals and width_of(row) + 2 + width_of(tags) >= width:
        row = cut(row, 0, _MARGIN + name + 1 + len("bloodied"))  # a monster has no figures to make room for
    if width_of(row) + 2 + width_of(tags) < width:
        row += (("  ", "plain"), *tags)
    elif tags:
        indent = " " * (_MARGIN + 2)
        below = tuple(((indent, "plain"), *line) for line in wrap(tags, width - len(indent), 0))
    return tuple(over(fit(line, width), "turn_row") if sign == "►" else line for line in (row, *below))


@lru_cache(maxsize=2)
def _large_blocks(view: PlayersView, width: int) -> list[tuple[Row, ...]]:
    """Three rows for each, to be read from across a table. None if the labels are too long for that."""
    labels = max((len(large(who.label)[0]) for who in view.order), default=0) + 3
    if (rest := width - _MARGIN - labels - _LARGE_HEALTH) < 18:
        return []
    blocks = []
    for who in view.order:
        up = who.vitals and who.vitals.status == "up"
        if who.vitals and up:
            looks = str(who.vitals.hp), health_bar(who.vitals.hp, who.vitals.max_hp, 1)[0][1]
        elif who.vitals:
            looks = who.vitals.status, "damage"
        else:
            looks = (
                who.health or "",
                _HEALTH_INKS.get(who.health or "", "dim"),
            )
        bar: Row = (
            health_bar(who.vitals.hp, who.vitals.max_hp, min(rest - 9, 24)) if who.vitals and up else ()
        )
        bar += ((f" of {who.vitals.max_hp}", "dim"),) if who.vitals and up else ()
        tags = wrap(joined(_tags(who), ", "), rest, 0)
        small = (
            ((who.name, "strong"),),
            *(tags[:2] if len(tags) > 1 and not bar else (bar, joined(tags, " "))),
        )
        turn = who.label == view.turn
        blocks.append(
            tuple(
                (
                    ("▐▌ " if turn else "   ", "turn"),
                    (label.ljust(labels), "turn" if turn else title(who)[0][1]),
                    (health.ljust(_LARGE_HEALTH), looks[1]),
                    *beside,
                )
                for label, health, beside in zip(large(who.label), large(looks[0]), small, strict=True)
            )
        )
    return blocks


def _tags(who: Seen) -> Iterator[Row]:
    if vitals := who.vitals:
        if vitals.status == "dead":
            return
        if vitals.status == "dying" and (vitals.death_successes or vitals.death_failures):
            yield (f"saved {vitals.death_successes}", "good"), (f" failed {vitals.death_failures}", "bad")
        if vitals.temp_hp:
            yield ((f"+{vitals.temp_hp} temp", "good"),)
        if vitals.concentrating:
            yield (("concentrating", "effect"),)
    for condition in who.conditions:
        yield ((condition, "effect"),)
