"""The command bar, and what it shares with the forms, which also speak the command language."""

from functools import partial

from tracker.commands import VERBS, Scene, complete, parse, preview
from tracker.commands.foresight import what_will_differ
from tracker.model.requests import Request
from tracker.ui.dialogs.line import LineDialog
from tracker.ui.dialogs.menu import Choice
from tracker.ui.dialogs.palette import Palette
from tracker.ui.rows import Row, joined
from tracker.ui.screens.fight.briefing import examples_to_add
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.keys import OFTEN_WANTED
from tracker.wording.lines import plain
from tracker.wording.own_words import own_rows, reworded
from tracker.wording.words import gathered, label

_latest: list[Scene] = []


def scene_of(screen: FightControls) -> Scene:
    """Kept while the fight stands still, since a scene indexes every name."""
    attacker = screen.aim.chosen[0] if screen.aim.chosen else None
    if not (_latest and _latest[0].state is screen.state and _latest[0].attacker == attacker):
        _latest[:] = [Scene.at_head(screen.session.timeline, attacker)]
    scene, latest = _latest[0], screen.session.timeline.counted_back(1)
    return scene if scene.latest is latest else Scene.at_head(screen.session.timeline, attacker)


def _request(screen: FightControls, text: str) -> tuple[Request, bool]:
    """With whether it takes what is pending."""
    request = parse(text, scene_of(screen))
    applied = screen.aim.applied(request)
    return applied or request, applied is not None


def describe(screen: FightControls, text: str) -> Row:
    """What the command will do. Raises what it would be refused for."""
    request, _ = _request(screen, text)
    if not (outcome := what_will_differ(screen.session, request)):
        screen.session.rehearse(request)
    return joined([((preview(request, scene_of(screen)), "strong"),), screen.odds_of(request), *outcome])


def obey(screen: FightControls, text: str) -> None:
    request, spends = _request(screen, text)
    screen.submit(request, spends=spends)


def written_targets(screen: FightControls) -> str:
    return plain(tuple(gathered(map(label, screen.targets)))).replace(" ", "")


def ask(
    screen: FightControls,
    title: str,
    opening: str,
    *,
    example: str = "",
    text: str = "",
    about: str = "",
    verb: str = "run it",
) -> None:
    """A bar for the rest of a command that starts with `opening`."""

    def status(typed: str) -> Row:
        word, _, rest = f"{opening}{typed}".partition(" ")
        known = VERBS.get(word.lower())
        if typed and not (known and known.form and not rest and not opening):
            return describe(screen, opening + typed)
        if known and opening:
            return ((about or f"{reworded(screen.rules, known.about)}.", "dim"),)
        if known:
            form, meaning = (reworded(screen.rules, text) for text in (known.form, known.about))
            return (f"{known.name} {form}", "strong"), (f"  {meaning}", "dim")
        return (("A command, or a target and what happens to it.", "dim"),)

    def completions(typed: str) -> list[tuple[int, str]]:
        found = complete(opening + typed, scene_of(screen))
        return [
            (completion.start - len(opening), completion.word)
            for completion in found
            if completion.start >= len(opening)
        ]

    def accept(typed: str) -> None:
        if typed:
            obey(screen, opening + typed)

    history = screen.tracker.histories.setdefault(opening.partition(" ")[0], [])
    screen.open(
        LineDialog(
            title,
            accept,
            text=text,
            example=example,
            preview=status,
            completer=completions,
            history=history,
            verb=verb,
        )
    )


def open_bar(screen: FightControls, text: str = "") -> None:
    example = (
        f"{screen.under_cursor.label.lower()} -9"
        if screen.order
        else f"add {examples_to_add(screen.rules)[0]}"
    )
    ask(screen, ":", "", text=text, example=f"e.g. {example}")


def open_palette(screen: FightControls) -> None:
    """Every key, and then every verb, begun in the bar with the cursor as its target."""

    def begin(name: str, form: str) -> None:
        if not form or name == "next":
            obey(screen, name)
        elif form.startswith(("TARGET", "WHO")) and screen.order:
            whom = written_targets(screen) if form.startswith("TARGETS") else screen.under_cursor.label
            open_bar(screen, f"{name} {whom} ")
        else:
            open_bar(screen, f"{name} ")

    verbs = [
        Choice(about, partial(begin, name, form), f":{name}", f"{name} {form}")
        for name, about, form in own_rows(
            screen.rules, ((verb.name, verb.about, verb.form) for verb in VERBS.values())
        )
    ]
    screen.open(Palette(screen.keymap, screen.run, verbs, first=OFTEN_WANTED))
