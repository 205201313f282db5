"""Faults in files that stop nothing, kept until whoever talks to the GM can mention them."""

_MOST = 5  # at a time, so that a file of junk does not fill the screen
_told: set[object] = set()
_waiting: list[str] = []


def notice_once(key: object, text: str) -> None:
    if key not in _told:
        _told.add(key)
        _waiting.append(text)


def take_notices() -> list[str]:
    taken = _waiting[:]
    del _waiting[: len(taken)]
    more = len(taken) - _MOST
    return [*taken[:_MOST], f"There are {more:,} more such faults."] if more > 1 else taken
