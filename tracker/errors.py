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


class NotStored(TrackerError):
    """Something could not be written to disk, so it has not happened."""
