"""Saving an encounter or a party, and asking before anything is replaced."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tracker.errors import Refused
from tracker.formats.parties import party_path, save_party
from tracker.library.keep_party import home_of_the_party, keep_party, keep_recruits, party_file
from tracker.library.party_merge import PartyConflict, Way
from tracker.library.save import absent, party_among, saved_members
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.session import Session
from tracker.ui.dialogs.form import Field, Form, Values
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.screens.base import TrackerScreen
from tracker.ui.screens.prepare.rosters import names_of


def before_replacing(
    screen: TrackerScreen, path: Path, ways: Sequence[Choice], back: Callable[[], object]
) -> None:
    """The first choice replaces nothing, so neither does an Enter that was typed ahead."""
    keep = Choice("Keep it, and choose another name", back, about=f"{path.name} is not changed.", key="n")
    screen.open(Menu(f"{path.name} exists already", [keep, *ways]))


def replacing(write: Callable[[], object]) -> Choice:
    return Choice("Replace it", write, about="tracker restore gets the old one back.", key="y")


def settling_conflicts(
    screen: TrackerScreen,
    save: Callable[[dict[str, Way]], object],
    then: Callable[[], object],
    answers: dict[str, Way] | None = None,
) -> None:
    """Save a party, with a question for each thing that its file and the fight disagree about."""
    try:
        save(answers or {})
    except PartyConflict as refusal:
        key, text, ways = refusal.conflicts[0]
        again = partial(settling_conflicts, screen, save, then)
        choices = [
            Choice(does[0].upper() + does[1:], partial(again, (answers or {}) | {key: way}), about=text)
            for way, does in ways.items()
        ]
        screen.open(Menu("The file and this fight disagree", choices))
    else:
        then()


def ask_to_save_party(
    screen: TrackerScreen,
    rules: RuleSet,
    recruits: Sequence[Recruit],
    name: str = "",
    session: Session | None = None,
) -> None:
    friends = [recruit for recruit in recruits if recruit.side != "foe"]
    if not friends:
        raise Refused(f"There is nobody in the party to save. {screen.keymap.key_for('party')} adds members.")

    def update(name: str) -> None:
        def save(answers: dict[str, Way]) -> object:
            return (
                keep_party(session, name, answers)
                if session
                else keep_recruits(rules, friends, name, answers)
            )

        settling_conflicts(screen, save, partial(saved, name))

    def write(name: str, members: Sequence[Recruit]) -> None:
        save_party(name, rules, members)
        saved(name)

    def saved(name: str) -> None:
        screen.say(
            f"Saved the party as {name}. {screen.keymap.key_for('party')} adds it to any fight.", "good"
        )

    def submit(values: Values) -> None:
        name = values["name"]
        path = party_file(session.state, name) if session else party_path(name)
        if not path.exists() or path != party_path(name):  # a file of the GM's own is only ever updated
            update(name)
            return
        ways = [replacing(partial(write, name, friends))]
        if not (members := saved_members(name, rules)):
            about = "It is damaged, or is for other rules. Everyone in it will be lost."
            ways = [Choice("Replace it, unread", ways[0].run, about=about, key="R")]
        elif away := absent(members, friends):
            who = names_of(away)
            ways = [
                Choice(f"Update it, keeping {who}", partial(update, name), key="y"),
                Choice(f"Replace it, without {who}", ways[0].run, about=ways[0].about, key="R"),
            ]
        else:
            about = "Their next fight begins as they stand now."
            ways = [Choice("Update it", partial(update, name), about=about, key="y")]
        before_replacing(
            screen, path, ways, partial(ask_to_save_party, screen, rules, recruits, name, session)
        )

    def preview(values: Values) -> str:
        party_path(values["name"])
        return f"Keeps {names_of(friends)}, with hit points, conditions and spent resources."

    field = Field(
        "name", "Party's name", name or usual_party_name(rules, friends, session) or "Party", needed=True
    )
    screen.open(Form("Save the party", [field], submit, preview))


def usual_party_name(rules: RuleSet, friends: Sequence[Recruit], session: Session | None) -> str:
    """Of the file that they came from, or else of the saved party that has most of them."""
    home = home_of_the_party(session.state) if session else None
    return home.stem if home else party_among(friends, rules)
