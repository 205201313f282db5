"""A line of text to a `Request`."""

from tracker.commands.scene import Scene, take_targets
from tracker.commands.short_forms import short_form
from tracker.commands.verbs import AMENDING, OTHER_SPELLINGS, VERBS
from tracker.dice import Typed
from tracker.errors import Ambiguous, Refused
from tracker.grammar.faces import take_faces
from tracker.grammar.words import Words
from tracker.model.amendments import Amendment
from tracker.model.requests import Correct, Redo, Request, Undo
from tracker.text import printable, suggestion


def parse(text: str, scene: Scene) -> Request:
    """Raises `Refused`, saying what is wrong, or `Ambiguous` with the candidates."""
    return read(Words(printable(text)), scene)


def read(words: Words, scene: Scene) -> Request:
    secret = bool(words.accept("secret"))
    words.expect(lambda: VERBS)
    verb = VERBS.get(OTHER_SPELLINGS.get(words.peek(), words.peek()))
    if words.peek() == "back":
        return _read_correction(words, scene, secret)
    typed = () if verb and verb.free_text else _take_rolled(words)
    if verb and verb.read:
        words.take()
        command = verb.read(words, scene)
    else:
        _check_first_word(words, scene)
        command = short_form(words, scene)
    if not isinstance(command, Undo | Redo) and not typed:
        words.expect(lambda: ("rolled",))
    words.finish()
    return Request(command, typed, secret)


def _read_correction(words: Words, scene: Scene, secret: bool) -> Request:
    """What follows `back N` is read as the fight stood then."""
    words.take()
    count, timeline = words.number("how many entries back; 1 is the latest", 1), scene.timeline
    if timeline is None:
        raise Refused("One back is enough.")
    if (entry := timeline.counted_back(count)) is None:
        raise Refused(f"The log has no entry {count} back.")
    way = words.accept("first", "drop")
    if way == "drop":
        typed = _take_rolled(words)
        words.finish()
        return Request(Correct(entry.id), typed)
    if words.done:
        words.expect(lambda: VERBS if way else AMENDING)
        raise words.missing("a command" if way else "an amendment such as adjust, or first COMMAND, or drop")
    inner = read(words, Scene.at_entry(timeline, entry, before=bool(way)))
    command = inner.command
    if isinstance(command, Amendment):
        command = Correct(entry.id, amendment=command)
    elif isinstance(command, Undo | Redo | Correct):
        raise Refused("Undo and redo cannot go into the past.")
    elif way:
        command = Correct(entry.id, first=command)
    else:
        raise Refused(f"That is not an amendment. To put it before that entry: back {count} first …")
    return Request(command, inner.typed, secret or inner.secret)


def _take_rolled(words: Words) -> tuple[Typed, ...]:
    """Cut `rolled F F …` off the end, so that no verb has to know about it."""
    start = words.at
    cut = next((at for at in range(start, len(words.words)) if words.peek(at - start) == "rolled"), None)
    if cut is None:
        return ()
    words.at = cut + 1
    typed = take_faces(words)
    words.at = start
    del words.words[cut:]
    return typed


def _check_first_word(words: Words, scene: Scene) -> None:
    """A word that is neither a verb nor a creature is more often a mistyped verb."""
    start, word = words.at, words.peek()
    try:
        take_targets(words, scene, "a command")
    except Refused as error:
        if (
            isinstance(error, Ambiguous)
            or not word.isalpha()
            or words.at > start + 1
            or word in scene.by_label
        ):
            raise
        if word in ("party", "foes", "all"):
            raise
        begun = [name for name in VERBS if name.startswith(word)]
        hint = suggestion(word, [*VERBS, *scene.words_for_targets(many=False)])
        if begun:
            hint = f" Type a verb in full: {', '.join(begun)}."
        raise Refused(f'"{word}" is neither a command nor a creature.{hint}') from error
    finally:
        words.at = start
