"""A fight being run: submit, amend, undo and redo. The only writer of the journal."""

import os
import time
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tracker.config.folders import bundled
from tracker.dice import RandomDice, TableDice, Typed
from tracker.errors import Refused
from tracker.formats.encounters import Encounter
from tracker.journal.entries import Answers, resolved, who_answered
from tracker.journal.file import Journal
from tracker.journal.listing import new_journal_path
from tracker.journal.timeline import Timeline
from tracker.model.amendments import Amendment, AnyAmendment, Reface
from tracker.model.commands import Add, Command
from tracker.model.entry import FORMAT, VERSION, Entry, Header, HeadMoved
from tracker.model.events import FacesTyped
from tracker.model.requests import Correct, Redo, Request, Undo
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, State
from tracker.rules.public_identity import PublicIdentities
from tracker.rules.resolve import resolve
from tracker.rules.turns.victory import is_finished

__all__ = ["Answers", "Outcome", "PlayersAnswer", "Session", "refuse_if_about_the_head"]


class PlayersAnswer(tuple[Typed, ...]):
    """An answer that a player gave, which the journal keeps under their name."""

    by = ""


class Outcome(Struct, frozen=True):
    """What a request did, and the entry that it made, took back or brought back."""

    kind: Literal["done", "amended", "undone", "redone"]
    entry: Entry


def refuse_if_about_the_head(request: Request, half_answered: bool = False) -> None:
    """Another terminal has just acted, so the latest entry is not the one that the GM has in mind."""
    if half_answered or isinstance(request.command, Amendment | Correct | Undo | Redo):
        raise Refused("Another terminal has just changed the fight. Look, and try again.")


class Session:
    def __init__(self, journal: Journal, seed: int | None = None) -> None:
        self.journal = journal
        seed = journal.timeline.header.seed if seed is None else seed
        self._seed = os.urandom(16).hex() if seed is None else seed
        self._identities = PublicIdentities(journal.timeline.header.start)

    @classmethod
    def begin(
        cls,
        rules: RuleSet,
        recruits: Iterable[Recruit] = (),
        *,
        title: str = "New fight",
        encounter: str = "",
        notes: str = "",
        path: Path | None = None,
        seed: int | None = None,
        start: State | None = None,
        follows: str = "",
    ) -> Self:
        """A new fight, or with `start` a branch of another. Nothing is written until `store` or `submit`."""
        start = replace(start, title="") if start else State()
        _, state = resolve(rules, start, Add(tuple(recruits)), RandomDice(seed))
        header = Header(
            FORMAT,
            VERSION,
            title=title,
            began=round(time.time(), 1),
            rules=rules,
            start=state,
            encounter=encounter,
            notes=notes,
            seed=seed,
            follows=follows,
        )
        return cls(Journal(path or new_journal_path(title), header))

    @classmethod
    def from_encounter(
        cls, encounter: Encounter, path: Path | None = None, seed: int | None = None, *, follows: str = ""
    ) -> Self:
        title, source, notes = encounter.title, encounter.source, encounter.notes
        return cls.begin(
            encounter.rules,
            encounter.recruits,
            title=title,
            encounter=source,
            notes=notes,
            path=path,
            seed=seed,
            follows=follows,
        )

    @classmethod
    def resume(cls, path: Path, seed: int | None = None) -> Self:
        if Path(os.path.realpath(path)).is_relative_to(bundled("sample_encounters")):
            raise Refused(f"{path} is a sample, and stays as it is. Branch it in: tracker replay {path.stem}")
        return cls(Journal.read(path), seed)

    @property
    def timeline(self) -> Timeline:
        return self.journal.timeline

    @property
    def rules(self) -> RuleSet:
        return self.timeline.rules

    @property
    def state(self) -> State:
        return self.timeline.state

    def store(self) -> None:
        """Make sure that the journal's file exists, for others to follow."""
        with self.journal.writing():
            pass

    def submit(self, request: Request, answers: Answers | None = None) -> Outcome:
        """Resolve a request and put it on the disk, or raise with nothing changed.

        With `answers`, even empty ones, a creature that rolls its own dice raises `RollNeeded`: ask,
        add the answer and submit again. The tracker's own dice fall the same way each time.
        """
        command, head = request.command, self.timeline.head
        with self.journal.writing():
            if self.timeline.head != head:
                refuse_if_about_the_head(request, bool(answers))
            if isinstance(command, Undo | Redo):
                return self._move_head("undo" if isinstance(command, Undo) else "redo")
            entry = self._entry(command, request, answers)
            if not isinstance(entry.command, Correct):  # whose entries are stamped as they are made
                entry = self._identities.stamped(self.timeline.line, entry, self.timeline.state_after)
            self.journal.append(entry)
        return Outcome("amended" if entry.amends else "done", entry)

    def rehearse(self, request: Request) -> None:
        """Raise what `submit` would, without writing anything or showing how the dice will fall."""
        command = request.command
        if isinstance(command, Undo | Redo):
            self._target("undo" if isinstance(command, Undo) else "redo")
        else:
            self._entry(command, request, None)

    def trial(self, request: Request, answers: Answers, asking: Collection[int]) -> Entry:
        """The entry that `submit` would write if those who roll their own dice were `asking`."""
        assert not isinstance(request.command, Undo | Redo)
        return self._entry(request.command, request, answers, asking)

    def dice_for(self, key: str) -> RandomDice:
        """For one roll of the next entry, made ahead of it. They fall the same way each time."""
        return RandomDice(f"{self._seed}:{len(self.timeline.entries) + 1}:{key}")

    def _target(self, by: Literal["undo", "redo"]) -> int:
        target = self.timeline.undo_target if by == "undo" else self.timeline.redo_target
        if target is None:
            raise Refused(f"There is nothing to {by}.")
        return target

    def _move_head(self, by: Literal["undo", "redo"]) -> Outcome:
        target, timeline = self._target(by), self.timeline
        entry = timeline.entries[timeline.head if by == "undo" else target]
        if reached := timeline.entries.get(target):
            progress = reached.round, reached.finished, reached.title
        else:
            start = timeline.header.start
            progress = start.round, is_finished(start), start.title
        self.journal.append(HeadMoved(target, by, round(time.time(), 1), *progress))
        return Outcome("undone" if by == "undo" else "redone", entry)

    def _entry(
        self,
        command: Command | AnyAmendment | Correct,
        request: Request,
        answers: Answers | None,
        asking: Collection[int] | None = None,
    ) -> Entry:
        timeline = self.timeline
        entry_id = len(timeline.entries) + 1
        # After a reaction the dice so far stand, and those to come must not be the same ones again.
        chance = RandomDice(f"{self._seed}:{entry_id}" + "+" * len(request.amendments))
        if asking is None:
            asking = (
                () if answers is None else {who.id for who in self.state.creatures.values() if who.own_dice}
            )
        answers, amended = answers or {}, None
        if isinstance(command, Amendment):
            if (amended := timeline.counted_back(1)) is None:
                raise Refused("There is nothing to amend.")
            command = Correct(amended.id, command)
        if isinstance(command, Correct) and not (command.amendment and command.entry == timeline.head):
            from tracker.journal.correcting import Correction

            request = replace(request, command=command)
            return Correction(
                timeline, self._identities, request, chance=chance, answers=answers, asking=asking
            ).entry()
        given, now = dict(answers), round(time.time(), 1)
        if isinstance(command, Correct):
            assert command.amendment
            amended = timeline.line[-1]
            draft = replace(amended, amends=amended.id, amendments=(*amended.amendments, command.amendment))
            if isinstance(command.amendment, Reface):
                given[command.amendment.key] = command.amendment.typed
        else:
            draft = Entry(entry_id, timeline.head, now, command, (), by=request.by)
        draft = replace(
            draft,
            id=entry_id,
            time=now,
            amendments=draft.amendments + request.amendments,
            typed=draft.typed + request.typed,
            secret=draft.secret or request.secret,
            asked=draft.asked | who_answered(answers),
        )
        dice = TableDice(chance, request.typed, draft.dice | request.fallen, given, asking)
        entry, _ = resolved(self.rules, timeline.state_at(len(timeline.line) - bool(amended)), draft, dice)
        if entry.typed and (dice.by_chance or dice.unused):
            return replace(
                entry, events=(*entry.events, FacesTyped(tuple(dice.by_chance), tuple(dice.unused)))
            )
        return entry
