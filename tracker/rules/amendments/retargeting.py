"""Aiming a whole command at another creature."""

from msgspec.structs import replace

from tracker.model import commands as c
from tracker.model.amendments import AnyAmendment, Retarget
from tracker.model.entry import Entry
from tracker.model.requests import Correct


def _targets_of(command: c.Command) -> tuple[int, ...]:
    """The creatures that the command is aimed at."""
    return (command.target,) if isinstance(command, c.AnnounceHit) else getattr(command, "targets", ())


def retargeted(command: c.Command, amendments: tuple[AnyAmendment, ...]) -> c.Command:
    for amendment in amendments:
        if isinstance(amendment, Retarget) and not amendment.key:
            targets = tuple(amendment.to if who == amendment.who else who for who in _targets_of(command))
            if isinstance(command, c.AnnounceHit):
                command = replace(command, target=targets[0])
            elif targets:
                command = replace(command, targets=targets)
    return command


def aimed_at(entry: Entry) -> list[int]:
    """The entry's targets as its amendments have left them, each once."""
    command = entry.command
    return (
        []
        if isinstance(command, Correct)
        else [*dict.fromkeys(_targets_of(retargeted(command, entry.amendments)))]
    )
