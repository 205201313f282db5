"""The initiative list. Only the rows in sight are worded, so its length costs nothing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len

from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.elements.queries import defence_of
from tracker.rules.labels import stem_of
from tracker.rules.turns.order import rest_of_group
from tracker.ui.panes.base import Panel, Section
from tracker.ui.panes.folding import Folds, Rank
from tracker.ui.rows import Row, fit, joined, spread, titled_line, width_of, wrap
from tracker.wording.effects import effect_tag
from tracker.wording.lines import plain
from tracker.wording.words import STATUSES, gathered, label, side_role, titled

_SIDE_SIGNS = {"party": "♦", "ally": "◊", "foe": " ", "lair": " "}
_MOST_WAVES = 3
_LEAST_NAME = 7  # columns


class _Columns(Struct, frozen=True):
    initiative: int
    name: int
    bar: int
    hp: int
    defence: int
    tags: int

    @property
    def name_at(self) -> int:
        return self.initiative + 6


class _Cells(Struct, frozen=True):
    title: Row
    tags: Row
    bar: Row
    hp: str


class InitiativePane(Panel):
    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.on_choose: Callable[[int], object] | None = None  # given the creature that was clicked
        self.on_mark: Callable[[int], object] | None = None
        self._top = 0
        self._worded: dict[tuple[object, ...], list[Row]] = {}  # the rows of the state that was last seen
        self._seen: tuple[State | None, list[Combatant], tuple[int, ...]] = (None, [], ())

    def order(self, state: State) -> list[Combatant]:
        """`state.in_order()`, worked out once for each state."""
        if self._seen[0] is not state:
            order = state.in_order()
            names = {(who.creature.name, len(who.label)) for who in order}
            sizes = (
                max((len(str(figure)) for figure in {who.initiative or 0 for who in order}), default=2),
                max((cell_len(name) + label + 1 for name, label in names), default=0),
                len(str(max((who.max_hp for who in order), default=0))),
            )
            self._seen, self._worded = (state, order, sizes), {}
        return self._seen[1]

    def show_order(
        self,
        rules: RuleSet,
        state: State,
        cursor: int | None,
        *,
        marks: Sequence[int] = (),
        attackers: Collection[int] = (),
        when_empty: Callable[[], Sequence[Row]] = tuple,
        folds: Folds | None = None,
    ) -> None:
        """The cursor stays in sight, or without one whoever's turn it is."""
        everyone = self.order(state)
        order = folds.ranks(state) if folds else [Rank([who]) for who in everyone]

        def sections(width: int, height: int) -> list[Section]:
            columns = self._columns(rules, width)
            airy = self.is_boxed and height >= 20 and 2 * (len(order) + len(state.reserves)) + 8 <= height

            def rows_of(rank: Rank) -> list[Row]:
                if rank.is_folded:
                    folded = _folded_rows(rules, state, rank, columns, width, cursor, marks, attackers)
                    return [*folded, ()] if airy else folded
                who = rank.members[0]
                sign = "►" if who.id == state.turn else "→" if who.id in attackers else " "
                mark = f"[{marks.index(who.id) + 1}]" if who.id in marks else ""
                looks = width, who.id == cursor, sign, mark
                if (who.id, *looks) not in self._worded:
                    self._worded[who.id, *looks] = _rows(rules, state, who, columns, *looks)
                own = self._worded[who.id, *looks]
                return [*own, ()] if airy else own

            wanted = cursor or state.turn
            at = next(
                (at for at, rank in enumerate(order) for who in rank.members if who.id == wanted), self._top
            )
            shown = self._in_sight(order, rows_of, at, height - airy)
            rows: list[Row] = [()] * airy
            self.clicks, self.right_clicks = {}, {}
            for rank, own in shown:
                for clicks, click in ((self.clicks, self.on_choose), (self.right_clicks, self.on_mark)):
                    if click:
                        clicks |= dict.fromkeys(
                            range(len(rows) + 1, len(rows) + 1 + len(own)), partial(click, rank.first.id)
                        )
                rows += own
            below = len(order) - self._top - len(shown)
            beyond = f" ▲{self._top}" * bool(self._top) + f" ▼{below}" * bool(below)
            rows += _waves(state, columns) if order else when_empty()
            return [(_heading(rules, columns, beyond, width), rows)]

        self.show_sections(sections)

    def _in_sight(
        self, order: list[Rank], rows_of: Callable[[Rank], list[Row]], at: int, height: int
    ) -> list[tuple[Rank, list[Row]]]:
        """The list moves by half its height at a time, so most steps repaint only two rows."""

        def page(indexes: range) -> list[tuple[Rank, list[Row]]]:
            taken: list[tuple[Rank, list[Row]]] = []
            room = height
            for index in indexes:
                rows = rows_of(order[index])
                if (room := room - len(rows)) < 0 and taken:
                    break
                taken.append((order[index], rows))
            return taken

        at = min(at, len(order) - 1)
        shown = page(range(self._top, len(order))) if 0 <= at - self._top < height else []
        if not 0 <= at - self._top < len(shown):
            first_page = at < height and at < len(page(range(len(order))))
            self._top = 0 if first_page else at - (len(page(range(at, -1, -1))) - 1) // 2
            shown = page(range(self._top, len(order)))
        if self._top and self._top + len(shown) == len(order):  # the last page is a full one
            shown = page(range(len(order) - 1, -1, -1))[::-1]
            self._top = len(order) - len(shown)
        return shown

    def _columns(self, rules: RuleSet, width: int) -> _Columns:
        initiative, name, digits = self._seen[2]
        initiative, hp = max(initiative, 2), 2 * max(digits, 2) + 1
        bar = 10 if width >= 90 else 8 if width >= 60 else 6
        defence = max(3, min(cell_len(rules.defence), 5)) if width >= 60 else 2
        room = width - initiative - bar - hp - defence - 10
        name = min(max(name + 3, 16), room if width < 60 else max(room - 16, 16), 32)
        return _Columns(initiative, name if width >= 60 else room, bar, hp, defence, room - name - 1)


def _heading(rules: RuleSet, columns: _Columns, beyond: str, width: int) -> Row:
    hp_end = columns.name_at + columns.name + columns.bar + columns.hp + 2
    # A long word for defence takes its room from the heading of the hit points.
    defence = fit(((rules.defence, "dim"),), min(cell_len(rules.defence), columns.defence + 4))
    end = hp_end + 1 + columns.defence
    gap = max(1, columns.defence + 1 - width_of(defence))
    names = ((" HP", "dim"), (" " * gap, "plain"), *defence, (" ", "plain"))
    left = titled_line((("Initiative", "heading"), (beyond, "key")), (), end + 1 - width_of(names))
    return (*left, *names, ("─" * (width - end - 1), "border"))


def health_bar(hp: int, most: int, width: int) -> Row:
    """Full only when unhurt, and empty only at 0."""
    filled = width if hp >= most else min(width - 1, -(-hp * width // most))
    ink = "healthy" if 2 * hp > most else "hurt" if 4 * hp > most else "bloodied"
    return ("■" * filled, ink), ("·" * (width - filled), "lost")


def _rows(
    rules: RuleSet,
    state: State,
    who: Combatant,
    columns: _Columns,
    width: int,
    cursor: bool,
    sign: str,
    mark: str,
) -> list[Row]:
    dead = who.status == "dead"
    title = tuple((text, "dim" if dead else ink) for text, ink in titled(who))
    bar = health_bar(who.hp, who.max_hp, columns.bar) if who.status == "up" else (STATUSES[who.status],)
    cells = _Cells(title, joined(_tags(state, who, rules), ", "), bar, f"{who.hp}/{who.max_hp}")
    return _laid_out(rules, who, cells, columns, width, cursor, sign, mark)


def _folded_rows(
    rules: RuleSet,
    state: State,
    rank: Rank,
    columns: _Columns,
    width: int,
    cursor: int | None,
    marks: Sequence[int],
    attackers: Collection[int],
) -> list[Row]:
    """One row for them all. Under it are the member that the cursor is on, and those in a state of note."""
    members, living, first = rank.members, rank.living, rank.first
    ids = {who.id for who in members}
    ink = side_role(first.side) if living else "dim"
    names = {who.name for who in members}
    name = first.name if len(names) == 1 else first.group if rank.is_horde else "foes"
    stem = stem_of(first.label) + "*" if len(names) == 1 and rank.is_horde else "…"
    title = ((stem, ink), (f" {name}", "plain" if living else "dim"))
    tags: list[Row] = []
    if pointed := next((who for who in members if who.id == cursor and living), None):
        tags.append((("» ", "key"), (f"{pointed.label} {pointed.hp}/{pointed.max_hp}", "strong")))
    if marked := [state.creatures[who] for who in marks if who in ids]:
        tags.append(((f"[{plain(tuple(gathered(map(label, marked))))}]", "mark"),))
    bearers: dict[Row, list[Combatant]] = {}
    for who in living:
        for tag in (*_tags(state, who, rules), *[(("hurt", "hurt"),)] * (who.hp < who.max_hp)):
            bearers.setdefault(tag, []).append(who)
    for tag, some in bearers.items():
        whom = (
            "all" if len(some) == len(living) else plain(tuple(gathered(map(label, some)))).replace(" ", "")
        )
        tags.append(((f"{whom} ", "dim"), *tag))
    hp, most = sum(who.hp for who in members), sum(who.max_hp for who in members)
    bar = health_bar(hp, most, columns.bar) if living else (STATUSES["dead"],)
    cells = _Cells(title, joined(tags, ", "), bar, f"×{len(living) or len(members)}")
    sign = "►" if state.turn in ids else " " if ids.isdisjoint(attackers) else "→"
    shown = first if rank.is_horde else replace(first, initiative=None)
    return _laid_out(rules, shown, cells, columns, width, cursor in ids, sign, "")


def _laid_out(
    rules: RuleSet,
    who: Combatant,
    cells: _Cells,
    columns: _Columns,
    width: int,
    cursor: bool,
    sign: str,
    mark: str,
) -> list[Row]:
    dead = who.status == "dead"
    side = "dim" if dead else side_role(who.side)
    tags, aside = cells.tags, ((mark, "mark"),)
    # Where rows are few, a short tag takes its room from the name instead of having a row to itself.
    squeezed = (
        max(columns.tags, 0) < width_of(tags) <= columns.name - len(who.label) - len(mark) - _LEAST_NAME
    )
    row: Row = (
        ("»" if cursor else " ", "key"),
        (sign, "strong"),
        (f" {'' if who.initiative is None else who.initiative:>{columns.initiative}} ", "dim"),
        (f"{_SIDE_SIGNS[who.side]} ", side),
        *spread(cells.title, ((" ", "plain"), *tags, *aside) if squeezed else aside, columns.name),
    )
    if sign == "►":
        row = (row[0], *((text, "turn_row") for text, _ in row[1:]))
    if who.side != "lair":
        defence = defence_of(rules, who)
        row += (
            (" ", "plain"),
            *fit(cells.bar, columns.bar),
            (f" {cells.hp:>{columns.hp}}", "dim" if dead else "plain"),
            (
                f" {defence:>{columns.defence}}",
                "dim" if dead else "plain" if defence == who.creature.defence else "warning",
            ),
        )
    rows = [row]
    if tags and width_of(tags) <= columns.tags:
        rows = [(*row, ("  ", "plain"), *tags)]
    elif tags and not squeezed:
        lines = wrap(tags, width - columns.name_at - 1, 0)
        more: Row = ((" …", "dim"),) if len(lines) > 2 else ()
        rows += [((" " * (columns.name_at + 1), "plain"), *line) for line in lines[:2]]
        rows[-1] += more
    if cursor:
        rows[0] = tuple(
            (text, ink if ink in ("death", "turn_row") else f"{ink} cursor")
            for text, ink in fit(rows[0], width)
        )
    return rows


def _tags(state: State, who: Combatant, rules: RuleSet) -> Iterator[Row]:
    if who.status == "dead":
        return
    if who.status == "dying" and (who.death_successes or who.death_failures):
        yield (f"saved {who.death_successes}", "good"), (f" failed {who.death_failures}", "bad")
    if who.temp_hp:
        yield ((f"+{who.temp_hp} temp", "good"),)
    effects = sorted(who.effects, key=lambda effect: effect.name != rules.dying.track)
    for tag in dict.fromkeys(effect_tag(state, effect) for effect in effects):
        yield ((tag, "effect"),)
    if who.concentrating is not None:
        borne = any(effect.name == who.concentrating and effect.source == who.id for effect in who.effects)
        yield (("conc." if borne else f"conc. {who.concentrating}".strip(), "effect"),)
    if who.id in state.delayed and who.id not in rest_of_group(rules, state):
        yield (("delaying", "dim"),)
    if who.hidden:
        yield (("hidden", "warning"),)
    if who.side == "ally":
        yield (("ally", "dim"),)
    differing = (name for name in (who.public_label, who.alias) if name not in ("", who.label))
    if who.side != "lair" and (seen := " ".join(differing)):
        yield ((f"as {seen}", "dim"),)


def _waves(state: State, columns: _Columns) -> list[Row]:
    waves: dict[int, list[str]] = {}
    for recruit in state.reserves:
        waves.setdefault(recruit.wave or 0, []).append(
            f"{recruit.count} × " * (recruit.count > 1) + recruit.creature.name
        )
    margin = " " * columns.name_at
    return [
        ((f"{margin}Round {number} brings {', '.join(names)}", "dim"),)
        for number, names in sorted(waves.items())[:_MOST_WAVES]
    ]
