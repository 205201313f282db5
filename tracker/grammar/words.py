"""A cursor over the words of a line. It remembers what could stand at each, for completion."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from tracker.errors import Refused
from tracker.grammar.prefixes import choose, matches
from tracker.model.base import MAX_STAT
from tracker.text import folded, suggestion

MAX_LINE = 8_000  # characters; enough to type in every face of 1,000 dice
_LONGEST_NAME = 8  # words

# A quoted name, a comma, or a word. A plus after a damage type starts a new word.
_WORD = re.compile(r"""["“„]([^"“”]*)["“”]?|'([^']*)'(?![^\s,])|,|[^\W\d]{2,}(?=\+)|[^\s,]+""")
_NUMBER = re.compile(r"[+-]?[0-9]+")


class Word(NamedTuple):
    text: str
    quoted: bool
    start: int


class Expected(NamedTuple):
    start: int  # in the line
    options: Callable[[], Iterable[str]]


class Words:
    def __init__(self, line: str) -> None:
        if len(line) > MAX_LINE:
            raise Refused(f"A line may have at most {MAX_LINE:,} characters.")
        self.line = line
        self.words = [
            Word(found[found.lastindex or 0].replace("−", "-"), bool(found.lastindex), found.start())
            for found in _WORD.finditer(line)
        ]
        self.at = 0
        self.expected: list[Expected] = []

    @property
    def done(self) -> bool:
        return self.at >= len(self.words)

    @property
    def quoted(self) -> bool:
        return not self.done and self.words[self.at].quoted

    def peek(self, ahead: int = 0) -> str:
        """A coming word in lower case, or nothing if there is none or it is in quotes."""
        at = self.at + ahead
        return self.words[at].text.lower() if at < len(self.words) and not self.words[at].quoted else ""

    def take(self, what: str = "a word") -> str:
        if self.done or self.peek() == ",":
            raise self.missing(what)
        self.at += 1
        return self.words[self.at - 1].text

    def rest(self) -> str:
        """All that is left, as it was typed."""
        alone = self.at == len(self.words) - 1
        text = "" if self.done else self.words[-1].text if alone else self.line[self.words[self.at].start :]
        self.at = len(self.words)
        return text.strip()

    def missing(self, what: str) -> Refused:
        if self.done:
            return Refused(f"Add {what}.")
        return Refused(f'{what[0].upper()}{what[1:]} belongs where "{self.words[self.at].text}" is.')

    def finish(self) -> None:
        if not self.done:
            text, _, start = self.words[self.at]
            fitting = [option for at, options in self.expected if at == start for option in options()]
            raise Refused(f'"{text}" does not belong here.{suggestion(text, fitting)}')

    def expect(self, options: Callable[[], Iterable[str]]) -> None:
        self.expected.append(Expected(len(self.line) if self.done else self.words[self.at].start, options))

    def accept(self, *keywords: str) -> str | None:
        """Take the next word if it is, whole, one of these."""
        self.expect(lambda: (keyword for keyword in keywords if keyword[0].isalpha()))
        return self.take_raw() if self.peek() in keywords else None

    def take_raw(self) -> str:
        self.at += 1
        return self.peek(-1)

    def drop_sign(self) -> None:
        """Pass over the sign that opens the next word."""
        text, _, start = self.words[self.at]
        self.words[self.at : self.at + 1] = (
            [Word(text[1:], quoted=False, start=start + 1)] if text[1:] else []
        )

    def at_number(self, ahead: int = 0) -> bool:
        return bool(_NUMBER.fullmatch(self.peek(ahead)))

    def number(self, what: str, least: int = -MAX_STAT, most: int = MAX_STAT) -> int:
        if not self.at_number():
            raise self.missing(what)
        text = self.take()
        if len(text) > 12 or not least <= int(text) <= most:
            raise Refused(f"{what[0].upper()}{what[1:]} must be from {least:,} to {most:,}.")
        return int(text)

    def name_among(self, options: Collection[str], *, offer: bool = True) -> tuple[str, int]:
        """The longest run of coming words that begins one of `options`, and how many words it has."""
        if offer:
            self.expect(lambda: options)
        if self.quoted:
            text = self.words[self.at].text
            return (text, 1) if matches(text, options) else ("", 0)
        run: list[str] = []
        left = options
        while len(run) < _LONGEST_NAME and (word := self.peek(len(run))) not in ("", ","):
            left = _starting(" ".join([*run, word]), left)
            if not left:
                break
            run.append(word)
        return " ".join(run), len(run)

    def maybe_pick(self, options: Collection[str]) -> str | None:
        """Take a name, or an unambiguous prefix of one, if that is what comes next."""
        text, length = self.name_among(options)
        if not length:
            return None
        chosen = choose(text, options, "")
        self.at += length
        return chosen

    def pick(self, options: Collection[str], what: str) -> str:
        return self.maybe_pick(options) or choose(self.take(what), options, what)


def _starting(text: str, options: Collection[str]) -> list[str]:
    wanted = folded(text)
    return [option for option in options if wanted and folded(option).startswith(wanted)]
