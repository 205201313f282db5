"""The options that every stored struct shares, and the stated limits."""

from typing import dataclass_transform

from msgspec import Struct, field

MAX_CREATURES = 2_000  # that have ever joined one fight
MAX_NAME = 100  # characters
MAX_TEXT = 20_000  # characters in a note or a description
MAX_STAT = 1_000_000  # the size of any figure in a stat block or a command
MAX_EVENTS = 50_000  # that one command leads to
MAX_SWINGS = 100  # that one use of an action unfolds into


# The decorator tells type checkers what msgspec already does: subclasses are frozen too.
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A value that holds no cycle, so the garbage collector need not watch it."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Sheet(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """A long-lived value that may cache what is derived from it."""
