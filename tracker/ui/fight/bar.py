"""The command bar, and what it shares with the forms, which also speak the command language."""

from functools import partial
from typing import TYPE_CHECKING

from tracker.commands import GLOSSARY, SHORT_FORMS, VERBS, Scene, complete, parse, preview
from tracker.model.commands import Request
from tracker.ui.common import show_palette
from tracker.ui.fight.briefing import examples_to_add
from tracker.ui.prompts.menu import Choice
from tracker.ui.prompts.text import TextPrompt
from tracker.ui.rows import Row, joined
from tracker.wording.lines import plain
from tracker.wording.words import gathered, label

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView

_latest: list[Scene] = []


def scene_of(view: "FightView") -> Scene:
    """Kept while the fight stands still, since a scene indexes every name."""
    attacker = view.aim.chosen[0] if view.aim.chosen else None
    if not (_latest and _latest[0].state is view.state and _latest[0].attacker == attacker):
        _latest[:] = [Scene.at_head(view.session.timeline, attacker)]
    scene, latest = _latest[0], view.entries[-1] if view.entries else None
    return scene if scene.latest is latest else Scene.at_head(view.session.timeline, attacker)


def _request(view: "FightView", text: str) -> tuple[Request, bool]:
    """With whether it takes what is pending."""
    request = parse(text, scene_of(view))
    applied = view.aim.applied(request)
    return applied or request, applied is not None


def describe(view: "FightView", text: str) -> Row:
    """What the command will do. Raises what it would be refused for."""
    request, _ = _request(view, text)
    view.session.rehearse(request)
    return joined([((preview(request, scene_of(view)), "good"),), view.odds_of(request)])


def obey(view: "FightView", text: str) -> None:
    request, spends = _request(view, text)
    view.submit(request, spends=spends)


def written_targets(view: "FightView") -> str:
    return plain(tuple(gathered(map(label, view.targets)))).replace(" ", "")


def ask(
    view: "FightView", title: str, opening: str, *, example: str = "", text: str = "", about: str = ""
) -> None:
    """A bar for the rest of a command that starts with `opening`."""

    def status(typed: str) -> Row:
        verb, _, rest = f"{opening}{typed}".partition(" ")
        known = VERBS.get(verb.lower())
        if typed and not (known and known.form and not rest and not opening):
            return describe(view, opening + typed)
        if known and opening:
            return ((about or f"{known.about}.", "dim"),)
        if known:
            return (f"{known.name} {known.form}", "strong"), (f"  {known.about}", "dim")
        return (("A command, or a target and what happens to it.", "dim"),)

    def completions(typed: str) -> list[tuple[int, str]]:
        found = complete(opening + typed, scene_of(view))
        return [(each.start - len(opening), each.word) for each in found if each.start >= len(opening)]

    def accept(typed: str) -> None:
        if typed:
            obey(view, opening + typed)

    history = view.tracker.histories.setdefault(opening.partition(" ")[0], [])
    view.open(
        TextPrompt(
            title, accept, text=text, example=example, preview=status, completer=completions, history=history
        )
    )


def open_bar(view: "FightView", text: str = "") -> None:
    example = (
        f"{view.under_cursor.label.lower()} -9" if view.order else f"add {examples_to_add(view.rules)[0]}"
    )
    ask(view, ":", "", text=text, example=f"e.g. {example}")


def open_palette(view: "FightView") -> None:
    """Every key, and then every verb, begun in the bar with the cursor as its target."""

    def begin(name: str, form: str) -> None:
        if not form:
            obey(view, name)
        elif form.startswith(("TARGET", "WHO")) and view.order:
            whom = written_targets(view) if form.startswith("TARGETS") else view.under_cursor.label
            open_bar(view, f"{name} {whom} ")
        else:
            open_bar(view, f"{name} ")

    verbs = [
        Choice(each.about, partial(begin, each.name, each.form), f":{each.name}", f"{each.name} {each.form}")
        for each in VERBS.values()
    ]
    show_palette(view, verbs)


def language_help() -> list[Row]:
    rows: list[Row] = [(("Short commands: type : first", "heading"),)]
    rows += [((f"  {form:26}", "strong"), (about, "plain")) for form, about in SHORT_FORMS]
    for topic in dict.fromkeys(each.topic for each in VERBS.values()):
        rows += [(), ((f"Commands: {topic[0].lower()}{topic[1:]}", "heading"),)]
        rows += [
            ((f"  {each.name} ", "key"), (f"{each.form} ".lstrip(), "plain"), (f" {each.about}", "dim"))
            for each in VERBS.values()
            if each.topic == topic
        ]
    rows += [(), (("Words in commands", "heading"),)]
    return rows + [((f"  {word:9}", "strong"), (about, "plain")) for word, about in GLOSSARY]
