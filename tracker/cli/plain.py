"""Plain mode: the same fight as lines on stdin and stdout, for screen readers and scripts."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tracker.cli import complain
from tracker.cli.replies import reply
from tracker.commands import GLOSSARY, SHORT_FORMS, VERBS, Scene, parse, preview
from tracker.commands.asking import Asking
from tracker.commands.foresight import what_will_differ
from tracker.commands.scene import take_who
from tracker.dice import Typed
from tracker.errors import BadFile, Refused, TrackerError
from tracker.files.notices import take_notices
from tracker.grammar.prefixes import choose
from tracker.grammar.words import MAX_LINE, Words
from tracker.model.commands import CallCheck, CallSave
from tracker.model.entry import Entry
from tracker.model.events import TurnStarted
from tracker.model.requests import Request
from tracker.rules.resolve import Paused
from tracker.rules.turns.victory import winner
from tracker.session import Outcome, Session, refuse_if_about_the_head
from tracker.text import folded, printable
from tracker.wording.lines import Line, plain
from tracker.wording.log import entry_lines
from tracker.wording.own_words import own_rows
from tracker.wording.roster import roster_lines
from tracker.wording.statblock import combatant_lines
from tracker.wording.turn import reminder_lines, summary_lines

OWN_COMMANDS = (
    ("status", "The initiative list"),
    ("show WHO|NAME", "A creature's stat block and conditions, or a spell, a trait or a condition"),
    ("odds COMMAND", "What a command would do, and its chances"),
    ("keep party|encounter NAME", "Save the party, or the fight as it stands"),
    ("then ENCOUNTER|new", "Go on to the next fight, with this party"),
    ("help [VERB]", "These commands"),
    ("quit", "Stop. The fight is already saved"),
)


def run_plain(session: Session, as_json: bool) -> int:
    """Returns the exit status: 1 if any command was refused."""
    table = _Table(session, as_json)
    table.greet()
    for number, line in enumerate(_lines(table.prompt), 1):
        text = line.strip()
        if text.lower() == "quit":
            table.answer(None, None)
            break
        if text and not text.startswith("#"):
            table.run(text, number)
    return int(table.refused)


def _lines(prompt: str) -> Iterator[str]:
    if prompt:
        while (line := _ask(prompt)) is not None:
            yield line
        return
    while sys.stdin and (line := sys.stdin.readline(MAX_LINE + 2)):
        # The rest of an overlong line is passed over, so that it is refused once and none of it is run.
        rest = line
        while len(rest) > MAX_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(MAX_LINE + 2)
        yield line.removeprefix("\ufeff") if rest is line else "?" * (MAX_LINE + 1)


def _ask(prompt: str) -> str | None:
    try:
        return input(prompt)
    except (EOFError, OSError):
        return None


class _Table:
    def __init__(self, session: Session, as_json: bool) -> None:
        self.session, self.as_json = session, as_json
        self.prompt = "> " if sys.stdin and sys.stdin.isatty() and not as_json else ""
        self.refused = False

    def say(self, lines: Iterable[Line | str]) -> None:
        if not self.as_json:
            texts = (printable(line) if isinstance(line, str) else plain(line) for line in lines)
            sys.stdout.write("".join(f"{text}\n" for text in texts))
            sys.stdout.flush()

    def greet(self) -> None:
        header = self.session.timeline.header
        self._give_notices()
        resumed = "Resumed: " if self.session.timeline.records else ""
        self.say([f"{resumed}{header.title} ({header.rules.name}). Journal: {self.session.journal.path}"])
        self.say(header.notes.splitlines())
        self.say(roster_lines(header.rules, self.session.state))
        if self.prompt:
            self.say(["Type help for the commands."])

    def run(self, text: str, number: int) -> None:
        outcome = error = None
        try:
            surprised = self._catch_up()
            scene = Scene.at_head(self.session.timeline)
            words = Words(text)
            if words.peek() == "then":
                self._go_on(words)
            elif own := _OWN.get(words.peek()):
                words.take()
                self.say(own(words, scene, self.session))
            else:
                request = parse(text, scene)
                if surprised:
                    refuse_if_about_the_head(request)
                self._say_if_certain(request, scene)
                outcome = self._submit(request)
                self._tell(outcome, scene)
        except TrackerError as refusal:
            self.refused, error = True, str(refusal)
            complain(error if self.prompt else f"line {number}: {error}")
        self._give_notices()
        self.answer(outcome, error)

    def _go_on(self, words: Words) -> None:
        from tracker.library.next_fight import go_on, next_encounter

        words.take()
        if words.done:
            raise words.missing("an encounter's name or file, or new")
        self.session = go_on(self.session, next_encounter(self.session, words.rest()))
        self.greet()

    def _catch_up(self) -> bool:
        """Tell what another terminal has done, and return whether it has done anything."""
        timeline = self.session.timeline
        known = len(timeline.records)
        with suppress(BadFile):  # the next write goes on in a sound file, and says so
            self.session.journal.catch_up()
        for record in timeline.records[known:] if not self.as_json else ():
            if isinstance(record, Entry):
                lines = entry_lines(timeline.rules, timeline.state_after(record.id), record)
                self.say(f"Another terminal: {plain(line)}" for line in lines)
            else:
                self.say([f"Another terminal: {record.by}"])
        return len(timeline.records) > known

    def answer(self, outcome: Outcome | None, error: str | None) -> None:
        if self.as_json:
            sys.stdout.buffer.write(reply(self.session.rules, self.session.state, outcome, error))
            sys.stdout.buffer.flush()

    def _give_notices(self) -> None:
        while self.session.journal.notices:
            complain(self.session.journal.notices.pop(0))
        for notice in take_notices():
            complain(notice)

    def _say_if_certain(self, request: Request, scene: Scene) -> None:
        if not self.as_json and isinstance(request.command, CallSave | CallCheck):
            from tracker.wording.odds import request_odds

            self.session.rehearse(request)
            odds = request_odds(scene.rules, scene.state, request)
            self.say(f"Before the roll: {text.strip()}" for text, role in odds if role == "warning")

    def _submit(self, request: Request) -> Outcome:
        answers: dict[str, tuple[Typed, ...]] = {}
        while True:
            try:
                return self.session.submit(request, answers if self.prompt else None)
            except Paused as paused:
                key, answer = self._ask_for(Asking(self.session.rules, request, paused))
                if isinstance(answer, Request):
                    request = answer
                else:
                    answers[key] = answer

    def _ask_for(self, asking: Asking) -> tuple[str, tuple[Typed, ...] | Request]:
        self.say(f"So far: {plain(fact)}" for fact in asking.facts)
        self.say(f"Or first: {plain(offer)}" for offer in asking.offer_lines())
        self.say(f"Or: {plain(hint)}" for hint in asking.hint_lines())
        while True:
            text = _ask(f"{printable(asking.question)} (faces, =total, Enter to roll, or cancel): ")
            if text is None or text.strip().lower() == "cancel":
                raise Refused("Cancelled. Nothing has changed.")
            try:
                answer, reading = asking.read(text.strip())
                self.say([reading] if answer else [])
                return asking.key_for(text.strip()), answer
            except Refused as refusal:
                complain(refusal)

    def _tell(self, outcome: Outcome, before: Scene) -> None:
        if self.as_json:
            return
        rules, state, entry = self.session.rules, self.session.state, outcome.entry
        if outcome.kind == "undone":
            lines = entry_lines(rules, self.session.timeline.state_after(entry.id), entry)
            self.say(f"Undone: {plain(line)}" for line in lines)
            return
        lines = entry_lines(rules, state, entry)
        if any(isinstance(event, TurnStarted) for event in entry.events):
            lines += reminder_lines(rules, state)
        if (winner(state) and not winner(before.state)) or (state.ended and not before.state.ended):
            lines += summary_lines(rules, state)
        self.say(lines)


def _status(words: Words, scene: Scene, session: Session) -> list[Line]:
    words.finish()
    return roster_lines(scene.rules, scene.state)


def _show(words: Words, scene: Scene, session: Session) -> list[Line]:
    if words.done and scene.actor:
        return combatant_lines(scene.rules, scene.state, scene.actor)
    name = words.rest()
    try:
        who = take_who(named := Words(name), scene)
        named.finish()
    except Refused:
        if not (lines := _article(name, scene)):
            raise
        return lines
    return combatant_lines(scene.rules, scene.state, who)


def _article(name: str, scene: Scene) -> list[Line]:
    from tracker.wording.look_up import articles

    every = articles(scene.rules, scene.state, filter(None, [scene.state.turn]))
    wanted = folded(name.strip('"'))
    found = [article for article in every if wanted and folded(article.name).startswith(wanted)]
    if not found:
        return []
    chosen = choose(wanted, list(dict.fromkeys(article.name for article in found)), "a name")
    article = next(article for article in found if article.name == chosen)
    return [((article.name, "heading"), (f" ({article.kind})", "plain")), *article.lines()]


def _odds(words: Words, scene: Scene, session: Session) -> list[Line | str]:
    from tracker.wording.odds import request_odds

    request = parse(words.rest(), scene)
    session.rehearse(request)
    odds = request_odds(scene.rules, scene.state, request)
    return [preview(request, scene), *[odds] * bool(odds), *what_will_differ(session, request)]


def _keep(words: Words, scene: Scene, session: Session) -> list[str]:
    from tracker.library.save import keep_encounter

    kind = words.pick(("party", "encounter"), '"party" or "encounter"')
    if words.done and kind != "party":
        raise words.missing("a name")
    if kind == "party":
        return [f"Saved as {_keep_party(session, words.rest())}"]
    return [f"Saved as {keep_encounter(session.timeline.header, scene.state, words.rest())}"]


def _keep_party(session: Session, typed: str) -> Path:
    from tracker.library.keep_party import keep_party
    from tracker.library.party_merge import WAYS, PartyConflict

    answer = re.search(rf"(?:^|\s)using((?:[\s,]+(?:{'|'.join(WAYS)}))+)$", typed, re.I)
    name = typed[: answer.start()].strip() if answer else typed
    chosen = re.findall(r"\w+", answer[1].lower()) if answer else []
    preferred = [way for word in chosen for way in WAYS if way == word]
    try:
        return keep_party(session, name, preferred=preferred)
    except PartyConflict as refusal:
        offers: dict[str, dict[str, None]] = {}
        for conflict in refusal.conflicts:
            for way, meaning in conflict.ways.items():
                offers.setdefault(" ".join([*preferred, way]), {})[meaning] = None
        lines = [
            f"  {f'keep party {name}'.strip()} using {ways}: {'; '.join(does)}"
            for ways, does in offers.items()
        ]
        raise Refused("\n".join([f"{refusal} Choose another name, or one of:", *lines])) from refusal


def _help(words: Words, scene: Scene, session: Session) -> list[str]:
    verbs = list(VERBS.values()) if words.done else [VERBS[words.pick(VERBS, "a verb")]]
    rows = [(f"{verb.name} {verb.form}".strip(), verb.about) for verb in verbs]
    if len(verbs) > 1:
        rows += [*OWN_COMMANDS, *SHORT_FORMS]
    rows += [(word, meaning) for word, meaning in GLOSSARY if len(verbs) > 1 or word in verbs[0].form]
    return [f"{form}: {about}" for form, about in own_rows(scene.rules, rows)]


_OWN: dict[str, Callable[[Words, Scene, Session], Iterable[Line | str]]] = {
    "status": _status,
    "show": _show,
    "odds": _odds,
    "keep": _keep,
    "help": _help,
}
