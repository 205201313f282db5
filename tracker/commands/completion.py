"""Completing the word being typed. The parser itself says what could stand there."""

from contextlib import suppress
from typing import NamedTuple

from tracker.commands.parser import read
from tracker.commands.scene import Scene
from tracker.errors import TrackerError
from tracker.grammar.words import Words
from tracker.text import folded, printable

_WORDS = {  # that are not offered in a game that lacks these
    "legendary": ("legendary", "lair", "legendary-resistance"),
    "concentration": ("concentrate", "conc"),
    "advantage": ("adv", "dis"),
    "classes": ("halfprof", "half", "evasion"),
    "challenge": ("cr",),
    "surprise": ("surprise", "surprised"),
    "passive": ("passive",),
}


class Completion(NamedTuple):
    """`word` takes the place of all that was typed from `start` on."""

    start: int
    word: str


def complete(text: str, scene: Scene) -> list[Completion]:
    """Likeliest first. After a space or a comma, everything that could come next."""
    text = printable(text)
    cut = max(text.rfind(" "), text.rfind(",")) + 1
    found: dict[str, Completion] = {}
    # Once without the unfinished word, which could be taken for something else, and once with it,
    # for names of several words.
    for line in dict.fromkeys((text[:cut], text)):
        with suppress(TrackerError):
            words = Words(line)
            with suppress(TrackerError):
                read(words, scene)
            for start, options in words.expected:
                typed = text[start:].lstrip("\"'")
                if start <= cut and (typed or start == cut):
                    wanted = folded(typed) + " " * typed.endswith(" ")
                    for option in options():
                        if folded(option).startswith(wanted):
                            word = f'"{option}"' if "," in option or typed != text[start:] else option
                            found.setdefault(folded(text[:start] + word), Completion(start, word))
    foreign = {word for feature in scene.rules.lacks for word in _WORDS.get(feature, ())}
    return [completion for completion in found.values() if completion.word not in foreign]
