"""Errors whose message is written for the GM, and is all that the GM sees."""

Place = tuple[str | int, ...]


class TrackerError(Exception):
    """Anything that is reported as a message instead of a traceback."""


class Refused(TrackerError):
    """A command or a value that cannot be accepted. Nothing has changed."""


class Ambiguous(Refused):
    """A word that could mean several things."""


class Misfit(Refused):
    """A wrong value, with the keys and indexes that lead to it."""

    def __init__(self, cause: str, place: Place = ()) -> None:
        super().__init__(cause)
        self.place = place


class BadFile(TrackerError):
    """A file that cannot be read. The message names the file, the place and the cause."""

    def __init__(self, file: object, cause: str, place: str = "") -> None:
        super().__init__(file, cause, place)
        self.file, self.cause, self.place = file, cause, place

    def __str__(self) -> str:
        return ": ".join(part for part in (str(self.file), self.place, self.cause) if part)


class DamagedJournal(BadFile):
    """A journal that `tracker repair` can save. `cause` is without the offer, for a screen with its own."""

    def __str__(self) -> str:
        return f"{super().__str__()} {repair_offer(self.file)}"


def repair_offer(journal: object) -> str:
    return f"To save all that can be saved: tracker repair {as_argument(journal)}"


def as_argument(path: object) -> str:
    """A path as it must be typed in a shell. Windows knows only double quotes, so those are preferred."""
    import shlex

    text = str(path)
    quoted = shlex.quote(text)
    return quoted if quoted == text or set(text) & set('"$`!') else f'"{text}"'


class NotStored(TrackerError):
    """Something could not be written to disk, so it has not happened."""
