"""The working space of one `resolve`: the events so far, and the state that they lead to."""

from collections.abc import Iterable
from typing import TypeVar

from tracker.dice import Dice, Roll, parse
from tracker.errors import Refused
from tracker.model.apply import CHANGES
from tracker.model.commands import Amendment, AnyAmendment
from tracker.model.events import DamageTaken, DiceRolled, Event, Purpose
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State

A = TypeVar("A", bound=Amendment)


class Context:
    __slots__ = ("amendments", "blow", "dice", "events", "overkill", "rules", "state", "traits_used")

    def __init__(
        self, rules: RuleSet, state: State, dice: Dice, amendments: tuple[AnyAmendment, ...]
    ) -> None:
        self.rules = rules
        self.state = state
        self.dice = dice
        self.amendments = amendments
        self.events: list[Event] = []
        # A hit and the save attached to it are one blow: one concentration save, one failed death save.
        self.blow: list[DamageTaken] = []
        self.overkill: dict[int, int] = {}
        self.traits_used: tuple[tuple[int, str], ...] = ()

    def emit(self, event: Event) -> None:
        self.events.append(event)
        if change := CHANGES.get(type(event)):
            self.state = change(self.state, event)

    def __getitem__(self, who: int) -> Combatant:
        """A creature as it is now. It goes stale with the next event."""
        return self.state.creatures[who]

    def present(self, who: int) -> Combatant:
        """A creature, or a lair, that a command names."""
        found = self.state.creatures.get(who)
        if found is None or found.left:
            raise Refused(f"{found.label if found else 'That creature'} is not in the fight.")
        return found

    def named(self, targets: Iterable[int]) -> list[int]:
        """The creatures that a command names, each once."""
        found = [self.present(who) for who in dict.fromkeys(targets)]
        if not found:
            raise Refused("Name at least one creature.")
        for each in found:
            if each.side == "lair":
                raise Refused(f"{each.label} is a lair, not a creature.")
        return [each.id for each in found]

    def living(self, targets: Iterable[int]) -> list[int]:
        """As `named`, without the dead. It is refused if that leaves nobody."""
        named = self.named(targets)
        alive = [who for who in named if self[who].status != "dead"]
        if not alive:
            labels = ", ".join(self[who].label for who in named[:8])
            raise Refused(f"{labels} {'is' if len(named) == 1 else 'are'} dead. Undo, or use revive.")
        return alive

    def amended(self, kind: type[A], key: str) -> list[A]:
        return [each for each in self.amendments if each.key == key and isinstance(each, kind)]

    def roll(self, dice: str, step: str, who: int | None, purpose: Purpose) -> Roll:
        """Roll and log dice that are neither a test nor damage."""
        key = f"{step}/{who or 0}/{purpose}"
        roll = self.dice.roll(parse(dice), key, who)
        if "d" in roll.dice or purpose == "roll":
            self.emit(DiceRolled(key, who, purpose, roll))
        return roll
