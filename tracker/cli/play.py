"""`tracker play`, and `tracker` by itself."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli import completions, has_terminal
from tracker.errors import BadFile, DamagedJournal, Refused, repair_offer
from tracker.formats.encounters import Encounter, sample_encounters, user_encounters
from tracker.formats.rule_sets import DEFAULT_RULES, load_rules, rule_set_files
from tracker.journal.file import Journal
from tracker.journal.listing import SavedFight, is_journal, saved_fights, unfinished_fight
from tracker.library.load import open_encounter
from tracker.session import Session
from tracker.text import printable

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def _complete_file(context: click.Context, parameter: click.Parameter, typed: str) -> "list[CompletionItem]":
    return completions(typed, (encounter.name for encounter in (*user_encounters(), *sample_encounters())))


def _complete_rules(context: click.Context, parameter: click.Parameter, typed: str) -> "list[CompletionItem]":
    return completions(typed, rule_set_files())


@click.command("play")
@click.argument("file", required=False, shell_complete=_complete_file)
@click.option("--rules", metavar="R", shell_complete=_complete_rules, help="A rule set's name or file [d20].")
@click.option(
    "--journal",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the fight here; resume it if it exists.",
)
@click.option("--resume", "-r", is_flag=True, help="Go back to the latest unfinished fight.")
@click.option(
    "--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", help="Roll the same dice every time."
)
@click.option("--plain", is_flag=True, help="Read commands from stdin and print lines.")
@click.option("--json", "as_json", is_flag=True, help="As --plain, with one JSON line for each command.")
@click.option("--low-bandwidth", is_flag=True, help="Send as little to the terminal as possible.")
def command(
    file: str | None,
    rules: str | None,
    journal: Path | None,
    resume: bool,
    seed: int | None,
    plain: bool,
    as_json: bool,
    low_bandwidth: bool,
) -> None:
    """Run an encounter (a path or a sample's name), resume a journal, or start empty."""
    in_app = has_terminal() and not (plain or as_json)
    session: Session | None = None
    encounter = None
    if resumed := _journal_to_resume(file, journal, resume):
        session = Session.resume(resumed, seed)
        if rules and load_rules(rules).name != session.rules.name:
            raise Refused(
                f"{resumed}: this fight is under {session.rules.name}, and cannot go on under {rules}."
            )
    else:
        encounter = open_encounter(file, load_rules(rules) if rules else None) if file else None
        if encounter and not (journal or in_app or as_json) and sys.stdin.isatty():
            session = _offer_to_resume(encounter, seed)
        if session is None and not (in_app and encounter and not journal):
            session = Session.from_encounter(
                encounter or Encounter("New fight", load_rules(rules or DEFAULT_RULES)), journal, seed
            )
            if journal:
                session.store()
    if in_app:
        from tracker.ui.launch import run_app

        sys.exit(
            run_app(session, encounter=None if session else encounter, seed=seed, low_bandwidth=low_bandwidth)
        )
    from tracker.cli.plain import run_plain

    assert session is not None
    sys.exit(run_plain(session, as_json))


def _journal_to_resume(file: str | None, journal: Path | None, latest: bool) -> Path | None:
    if latest:
        if file or journal:
            raise click.UsageError("--resume finds the fight by itself. Give no file with it.")
        found = unfinished_fight()
        if found is None:
            raise Refused("There is no unfinished fight to resume.")
        return found.path
    if file and is_journal(Path(file)):
        if journal and os.path.realpath(journal) != os.path.realpath(file):
            raise click.UsageError("FILE is a journal already. To copy a fight, branch it in tracker replay.")
        return Path(file)
    return journal if journal and journal.is_file() and journal.stat().st_size else None


def _offer_to_resume(encounter: Encounter, seed: int | None) -> Session | None:
    found = unfinished_fight(encounter.source)
    if found and click.confirm(printable(f"Resume {found.title}, in round {found.round}?"), default=True):
        return Session.resume(found.path, seed)
    return None


def _about(fight: SavedFight) -> str:
    damaged = fight.damaged
    try:
        Journal.read(fight.path)
    except BadFile as error:
        damaged = isinstance(error, DamagedJournal)
    return f"{fight.title}, round {fight.round}" + f", damaged. {repair_offer(fight.path)}" * damaged


def open_start_screen() -> None:
    if has_terminal():
        from tracker.ui.launch import run_app

        sys.exit(run_app(None))
    fights = [
        (fight.path, _about(fight))
        for fight in saved_fights()
        if not fight.junk and (fight.damaged or not fight.finished)
    ]
    sections: dict[str, Sequence[tuple[object, str]]] = {
        "Unfinished fights": fights,
        "Encounters": [(encounter.name, encounter.title) for encounter in user_encounters()],
        "Samples": [(encounter.name, encounter.title) for encounter in sample_encounters()],
    }
    for heading, rows in sections.items():
        if rows:
            click.echo(f"{heading}:")
        for name, about in rows:
            click.echo(printable(f"  {name}  ({about})"))
    click.echo("Open one with: tracker play NAME")
