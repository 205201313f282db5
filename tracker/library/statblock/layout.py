"""Plain text, as copied from a PDF or a web page, to stat blocks."""

from tracker.library.statblock.block import StatBlock


def split_text(text: str) -> list[StatBlock]:
    """Every stat block in the text."""
    return []
