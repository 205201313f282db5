"""Who is attacking whom, and what the next roll has going for it. None of this is in the journal."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tracker.model import commands as c
from tracker.model.action import Action, Note
from tracker.model.entry import Entry
from tracker.model.requests import Request
from tracker.model.state import Combatant, State
from tracker.rules.amendments.reactions import guard_of
from tracker.rules.d20.rolling import merged
from tracker.wording.words import signed

_MEMORY = 80  # entries searched for whom an attacker was fighting


def are_enemies(one: Combatant, other: Combatant) -> bool:
    return other.side != "lair" and (one.side in ("party", "ally")) != (other.side in ("party", "ally"))


class Selection:
    def __init__(self) -> None:
        self.cursor: int | None = None
        self.marks: list[int] = []  # in the order of marking, which is the order of a multiattack's swings
        self.chosen: tuple[int, ...] = ()  # attackers, instead of whoever's turn it is
        self.legendary = False  # the chosen attacker is taking a legendary action
        self.mods = c.NO_MODS
        self.slot: int | None = None
        self.secret = False
        self.turn: tuple[int | None, int] | None = None

    def attackers(self, state: State) -> tuple[int, ...]:
        return self.chosen or (() if state.turn is None else (state.turn,))

    def attacker(self, state: State) -> Combatant | None:
        who = self.chosen[0] if self.chosen else state.turn
        return None if who is None else state.creatures[who]

    def targets(self) -> tuple[int, ...]:
        return tuple(self.marks) or (() if self.cursor is None else (self.cursor,))

    def actions(self, state: State) -> list[Action]:
        """The attacker's, as they are numbered, without the reactions that are amendments."""
        attacker = self.attacker(state)
        usable = (
            [action for action in attacker.creature.actions if not _is_an_amendment(action)]
            if attacker
            else []
        )
        if self.legendary:
            return [action for action in usable if action.kind == "legendary"]
        return sorted(usable, key=_rank)

    # Following the fight

    def follow(self, state: State, entries: Sequence[Entry], *, stays: bool = False) -> None:
        """Forget those who have left. Unless it `stays`, a new turn starts afresh, on a likely target."""

        def present(who: int | None) -> bool:
            return who in state.creatures and not state.creatures[who].left

        self.marks = list(filter(present, self.marks))
        self.chosen = tuple(filter(present, self.chosen))
        self.legendary &= bool(self.chosen)
        was, self.turn = self.turn, (state.turn, state.round)
        if was != self.turn and not (stays and was):
            self.reset()
            self.point(state, entries)
        if not present(self.cursor):
            place = state.places.index(self.cursor) if self.cursor in state.places else len(state.places)
            self.cursor = next(filter(present, (*state.places[place:], *state.places[::-1])), None)
            if place == len(state.places):
                self.cursor = next(filter(present, state.places), None)

    def point(self, state: State, entries: Sequence[Entry]) -> None:
        """At its last target, or else at whoever last attacked it, or else at the first enemy standing."""
        if attacker := self.attacker(state):
            for who in _likely_targets(attacker.id, state, entries[: -_MEMORY - 1 : -1]):
                target = state.creatures[who]
                unseen = target.hidden and attacker.side == "party"
                if are_enemies(attacker, target) and not (target.left or target.is_down or unseen):
                    self.cursor = who
                    return

    def choose(self, attackers: tuple[int, ...], *, legendary: bool = False) -> None:
        self.chosen, self.legendary = attackers, legendary
        self.mods, self.slot = replace(self.mods, options=()), None

    def reset(self) -> None:
        self.marks = []
        self.choose(())
        self.spend()

    # The next roll

    def spend(self) -> None:
        self.mods, self.slot, self.secret = c.NO_MODS, None, False

    def pending(self) -> list[str]:
        mods = self.mods
        words = ["advantage"] * mods.advantage + ["disadvantage"] * mods.disadvantage
        words += [*map(signed, mods.bonuses), *mods.options, mods.cover, mods.distance or ""]
        words += ["proficient"] * mods.proficient + ["knock out"] * mods.knock_out
        words += [] if mods.ruling is None else ["ruled a success" if mods.ruling else "ruled a failure"]
        return [
            phrase
            for phrase in (*words, f"slot {self.slot}" * bool(self.slot), "secret" * self.secret)
            if phrase
        ]

    def applied(self, request: Request) -> Request | None:
        """The request with what is pending, or None if it is not a roll that can take it."""
        command = request.command
        if isinstance(command, c.UseAction | c.AnnounceHit):
            command = replace(command, mods=merged(self.mods, command.mods), slot=command.slot or self.slot)
        elif isinstance(command, c.CallSave | c.Escape):
            command = replace(command, mods=merged(replace(self.mods, options=()), command.mods))
        elif isinstance(command, c.CallCheck):
            command = replace(command, attempt=self._attempt(command.attempt))
        elif isinstance(command, c.Contest):
            (who, attempt), *rivals = command.contestants
            command = c.Contest(((who, self._attempt(attempt)), *rivals))
        elif isinstance(command, c.DealDamage) and (self.mods.knock_out or self.secret):
            command = replace(command, knock_out=command.knock_out or self.mods.knock_out)
        elif not (isinstance(command, c.RollDice) or (self.secret and isinstance(command, c.AddCondition))):
            return None
        return replace(request, command=command, secret=request.secret or self.secret)

    def _attempt(self, attempt: c.Attempt) -> c.Attempt:
        return replace(attempt, mods=merged(replace(self.mods, options=()), attempt.mods))


def _is_an_amendment(action: Action) -> bool:
    return bool(guard_of(action)) or any("casting" in trigger.on for trigger in action.triggers)


def _rank(action: Action) -> tuple[bool, ...]:
    """Only the first few are in sight, so those that are mere words make way for those that resolve."""
    only_words = all(isinstance(step, Note) for step in action.steps)
    return action.kind == "trait", action.kind in ("reaction", "legendary"), only_words


def _likely_targets(attacker: int, state: State, latest_first: Sequence[Entry]) -> Iterator[int]:
    blows: list[tuple[Sequence[int | None], Sequence[int]]] = []
    for entry in latest_first:
        if isinstance(command := entry.command, c.UseAction):
            blows.append((command.actors, command.targets))
        elif isinstance(command, c.AnnounceHit):
            blows.append(((command.actor,), (command.target,)))
    yield from (who for actors, targets in blows if attacker in actors for who in targets)
    yield from (who for actors, targets in blows if attacker in targets for who in actors if who)
    yield from state.places
