"""A horde, and the fallen once they are many, as one row of the players' list.

It is made of the players' rows alone, so it shows no group that only the GM knows of.
"""

from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from tracker.rules.labels import stem_of
from tracker.rules.turns.order import HORDE
from tracker.wording.lines import line, plain
from tracker.wording.players.feed import PlayersView, Seen
from tracker.wording.words import gathered, label_order, numbered_name


@lru_cache(maxsize=2)
def with_crowds_folded(view: PlayersView) -> PlayersView:
    """`turn` and `next` name the rows that hold those creatures."""
    rows: list[Seen] = []
    row_of: dict[str | None, str] = {}
    fallen: list[Seen] = []
    for _, run in groupby(view.order, lambda who: who.label if who.vitals else (who.name, who.side)):
        members = list(run)
        if all(_has_fallen(who, view) for who in members):
            fallen += members
        if len(members) < HORDE:
            rows += members
            continue
        rows.append(_horde(members, taken=set(row_of.values())))
        row_of |= {who.label: rows[-1].label for who in members}
    if len(fallen) >= HORDE:
        gone = {row_of.get(who.label, who.label) for who in fallen}
        rows = [row for row in rows if row.label not in gone]
        rows.append(Seen(str(len(fallen)), "fallen", "foe", "down", conditions=(_labels(fallen),)))
    turn, following = (row_of.get(label, label) for label in (view.turn, view.next))
    # The next to act is in the same crowd, so name whoever follows the whole crowd.
    if turn and following == turn and view.next != view.turn:
        at = next(at for at, row in enumerate(rows) if row.label == turn)
        able = (row for row in rows[at + 1 :] + rows[:at] if _acts(row))
        following = next((row.label for row in able), None)
    return replace(view, turn=turn, next=following, order=tuple(rows))


def _acts(who: Seen) -> bool:
    return who.vitals.status != "dead" if who.vitals else who.health != "down"


def _has_fallen(who: Seen, view: PlayersView) -> bool:
    return who.side == "foe" and who.health == "down" and who.label != view.turn


def _horde(members: list[Seen], taken: set[str]) -> Seen:
    first, standing = members[0], [who for who in members if who.health != "down"]
    marked: dict[str, list[Seen]] = {"bloodied": [], "hurt": []}
    for who in standing:
        for word in (*([who.health] if who.health in marked else ()), *who.conditions):
            marked.setdefault(word or "", []).append(who)
    tags = [f"{word} {_labels(those)}" for word, those in marked.items() if those]
    if len(standing) < len(members) and standing:
        tags.insert(0, f"up {_labels(standing)}")
    label = f"{stem_of(first.label)}*"
    name = numbered_name(first.name, len(members))
    return Seen(
        f"{first.label}+" if label in taken else label,
        name if len(standing) == len(members) else f"{len(standing)} of {name}",
        first.side,
        None if standing else "down",
        conditions=tuple(tags),
    )


def _labels(those: list[Seen]) -> str:
    in_order = sorted((who.label for who in those), key=label_order)
    return plain(line(gathered((label, "plain") for label in in_order))).replace(", ", " ")
