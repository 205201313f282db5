"""Which effects the players know of.

Each is judged once, as it begins: hiding a caster whom they have met does not seem to end its spell, and
revealing a hag does not name her curse.
"""

from bisect import bisect_left, insort
from typing import NamedTuple

from tracker.model import events as e
from tracker.model.commands import AddCondition, Surprise
from tracker.model.entry import Entry
from tracker.model.state import Effect
from tracker.wording.effects import effect_name
from tracker.wording.players.allow_list import AllowList
from tracker.wording.players.history import History


class _Borne(NamedTuple):
    name: str  # in lower case
    shown_as: str  # empty if the players do not know of it
    downed: bool


class PublicEffects:
    """Follows the events, so that one more effect costs the same however many a creature bears."""

    def __init__(self) -> None:
        self.shown: History[int, tuple[str, ...]] = History(())  # sorted, and each name once
        self.touched: dict[int, set[str]] = {}  # the shown names that came or went; the reader clears it
        self._in_order: dict[int, list[str]] = {}  # the latest of `shown`, so that a change copies it once
        self._borne: History[tuple[int, int], _Borne | None] = History(None)
        self._counts: History[tuple[int, str, str], int] = History(0)  # by bearer, what is counted, and name

    def rewind(self, depth: int) -> None:
        self._in_order.clear()
        for history in (self.shown, self._borne, self._counts):
            history.rewind(depth)

    def conceals(self, who: int | None, cause: str) -> bool:
        """Whether the cause of a bonus, a save or some damage is an effect that they do not know of."""
        name = cause.lower()
        return bool(who and self._counts[who, "secret", name] and not self._counts[who, "open", name])

    def shows(self, who: int, effect: Effect) -> bool:
        borne = self._borne[who, effect.id]
        return bool(borne and borne.shown_as)

    def is_knocked_out(self, who: int) -> bool:
        return bool(self._counts[who, "downed", ""])

    def difference(self, who: int, old: tuple[str, ...], new: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """The names gained and lost between two rows of the players' list."""
        if not (old and new):  # a fallen monster's row has none, whatever it bears
            return list(new), list(old)
        names = sorted(self.touched.get(who, ()))
        gained = [name for name in names if _has(new, name) and not _has(old, name)]
        return gained, [name for name in names if _has(old, name) and not _has(new, name)]

    def read(self, event: e.Event, sight: AllowList, entry: Entry | None) -> None:
        """`entry` is None for what a creature bears at the start."""
        if type(event) is e.EffectEnded:
            self._replace(event.who, event.effect, None, sight.depth)
        elif type(event) is e.EffectAdded:
            effect, renewed = event.effect, self._borne[event.who, event.effect.id]
            shown_as = effect_name(effect) if _shows(sight, event.who, effect, entry) else ""
            if renewed and not shown_as:  # renewing it in secret must not seem to end it
                shown_as = renewed.shown_as
            borne = _Borne(effect.name.lower(), shown_as, effect.downed)
            self._replace(event.who, effect.id, borne, sight.depth)

    def _replace(self, who: int, effect_id: int, new: _Borne | None, depth: int) -> None:
        for borne, change in ((self._borne[who, effect_id], -1), (new, 1)):
            if borne is None:
                continue
            self._count((who, "open" if borne.shown_as else "secret", borne.name), change, depth)
            if borne.downed:
                self._count((who, "downed", ""), change, depth)
            if name := borne.shown_as:
                count = self._count((who, "shown", name), change, depth)
                names = self.shown[who]
                if bool(count) != _has(names, name):
                    changed = self._in_order[who] = self._in_order.get(who) or list(names)
                    if count:
                        insort(changed, name)
                    else:
                        del changed[bisect_left(names, name)]
                    self.shown.set(who, depth, tuple(changed))
                    self.touched.setdefault(who, set()).add(name)
        self._borne.set((who, effect_id), depth, new)

    def _count(self, key: tuple[int, str, str], change: int, depth: int) -> int:
        self._counts.set(key, depth, self._counts[key] + change)
        return self._counts[key]


def _has(names: tuple[str, ...], name: str) -> bool:
    at = bisect_left(names, name)
    return names[at : at + 1] == (name,)


def _shows(sight: AllowList, bearer: int, effect: Effect, entry: Entry | None) -> bool:
    if effect.name in sight.rules.conditions:
        if effect.downed or not effect.secret:
            return True
        # A player has to know what a secret attack did to them. A condition given in secret is the secret.
        suffered = entry and entry.secret and not isinstance(entry.command, AddCondition | Surprise)
        return bool(suffered) and sight.passes_for_party(bearer)
    if not (effect.elements or effect.expiries or effect.save or effect.concentration):
        return False  # a plain tag is a note of the GM's
    if effect.secret or (effect.source and not sight.is_undisguised(effect.source)):
        return False
    return sight.passes_for_party(bearer) or sight.passes_for_party(effect.source)
