"""A fight in a few sentences, with names. It reads only a recap, so the players' has no secret in it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from tracker.wording.recap.model import Frame, Recap, Standing
from tracker.wording.words import capital, counted, listed, numbered_name

_DOWN = ("dying", "stable", "dead", "down")
# The verbs for when nobody is known to have done it.
_ALONE = {
    "felled": "fell",
    "brought down": "went down",
    "killed": "died",
}


class Paragraph(NamedTuple):
    lead: str
    text: str


def story_of(recap: Recap) -> list[Paragraph]:
    return _Story(recap).paragraphs


class _Story:
    def __init__(self, recap: Recap) -> None:
        everyone = {row.label: row for frame in recap.frames for row in frame.changed if row.side != "lair"}
        self._namesakes = Counter(row.name for row in everyone.values())
        foes = (row.name for row in everyone.values() if row.side != "party")
        self._kinds = {name for name in foes if name.lower() in recap.kinds}
        self._rows: dict[str, Standing] = {}
        self._order: tuple[str, ...] = ()
        self.paragraphs: list[Paragraph] = []
        first, *frames = recap.frames
        self._follow(first)
        opening = [frame for frame in frames if not frame.round]
        said = [sentence for frame in opening for sentence in _quoted(frame)]
        for frame in opening:
            self._follow(frame)
        self._add("The scene.", [*said, *self._scene()])
        for number, run in groupby(frames[len(opening) :], lambda frame: frame.round):
            self._add(f"Round {number}.", self._round(run))
        if (rounds := recap.frames[-1].round) and not recap.summary:  # which tells the end itself
            self._add("The end.", self._ending(rounds))

    def _add(self, lead: str, sentences: Iterable[str]) -> None:
        if text := " ".join(sentences):
            self.paragraphs.append(Paragraph(lead, text))

    def _follow(self, frame: Frame) -> None:
        self._rows.update((row.label, row) for row in frame.changed)
        self._order = self._order if frame.order is None else frame.order

    def _side(self, *, foes: bool) -> list[Standing]:
        rows = (self._rows[label] for label in self._order)
        return [row for row in rows if row.side != "lair" and (row.side == "foe") == foes]

    def _names(self, rows: Iterable[Standing], *, are_new: bool = False) -> str:
        counts = Counter(row.name for row in {row.label: row for row in rows}.values())
        return listed(
            self._one(name, are_new) if count == 1 else numbered_name(name, count)
            for name, count in counts.items()
        )

    def _one(self, name: str, is_new: bool) -> str:
        """`a Goblin` of several, and `an Ogre` who is later `the Ogre`. Anyone else may be a person."""
        if self._namesakes[name] > 1 or (is_new and name in self._kinds):
            return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
        return f"the {name}" if name in self._kinds else name

    def _scene(self) -> list[str]:
        friends, foes = (self._names(self._side(foes=foes), are_new=True) for foes in (False, True))
        return [capital(f"{friends} faced {foes}.")] if friends and foes else []

    def _round(self, frames: Iterable[Frame]) -> Iterator[str]:
        # By what was done, and by whose name: those who did it, and those whom it befell.
        deeds: dict[tuple[str, str], tuple[list[Standing], list[Standing]]] = {}
        for frame in frames:
            deeds |= {(sentence, ""): ([], []) for sentence in _quoted(frame)}
            for row, verb in self._turns_of_fate(frame):
                striker = self._rows.get(frame.strikers.get(row.label, "")) if verb in _ALONE else None
                striker = None if striker and striker.label == row.label else striker
                doers, subjects = deeds.setdefault((verb, striker.name if striker else ""), ([], []))
                doers += [striker] if striker else []
                subjects.append(row)
            self._follow(frame)
        for (verb, _), (doers, subjects) in deeds.items():
            if doers:
                yield capital(f"{self._names(doers)} {verb} {self._names(subjects)}.")
            else:
                names = self._names(subjects, are_new=verb == "appeared")
                yield capital(f"{names} {_ALONE.get(verb, verb)}.") if subjects else verb

    def _turns_of_fate(self, frame: Frame) -> Iterator[tuple[Standing, str]]:
        for row in frame.changed:
            old = self._rows.get(row.label)
            if old is None:
                yield from [(row, "appeared")] * (row.side != "lair")
            elif row.side == "foe" and row.health in _DOWN and old.health not in _DOWN:
                yield row, "felled"
            elif row.side != "foe" and row.health == "dead" != old.health:
                yield row, "killed"
            elif row.health in _DOWN and old.health not in _DOWN:
                yield row, "brought down"
            elif old.health in _DOWN and row.health not in _DOWN:
                yield row, "got back up"
        yield from ((self._rows[label], how) for label, how in frame.beaten.items() if label in self._rows)

    def _ending(self, rounds: int) -> list[str]:
        friends, foes = (
            [row for row in self._side(foes=foes) if row.health not in _DOWN] for foes in (False, True)
        )
        outcome = "the fight was undecided"
        if bool(friends) != bool(foes):
            outcome = "the party had won" if friends else "the party had fallen"
        dead = [row for row in self._side(foes=False) if row.health == "dead"]
        return [
            f"After {counted(rounds, 'round')} {outcome}.",
            *[capital(f"{self._names(dead)} did not survive.")] * bool(dead),
        ]


def _quoted(frame: Frame) -> list[str]:
    return [f"“{text}”" for text in frame.said]
