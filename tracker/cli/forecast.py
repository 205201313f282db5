"""`tracker forecast`."""

import json
import shutil
import sys
import textwrap
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli import INTERRUPTED, complain, has_terminal
from tracker.errors import BadFile, Refused
from tracker.text import printable

if TYPE_CHECKING:
    from tracker.analysis.forecast.running import Forecast
    from tracker.analysis.forecast.scenario import Scenario, Targeting

_MAX_FIGHTS = 10_000_000
_TARGETING = click.Choice(["focus", "spread", "random"], case_sensitive=False)


@click.command("forecast")
@click.argument("file")
@click.option("--fights", type=click.IntRange(1, _MAX_FIGHTS), metavar="N", help="[5,000; fewer for a crowd]")
@click.option(
    "--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", help="Get the same answer every time."
)
@click.option("--party", type=_TARGETING, default="focus", help="How the party picks targets [focus].")
@click.option("--foes", type=_TARGETING, default="spread", help="How its foes do [spread].")
@click.option(
    "--area", type=click.IntRange(1, 2_000), default=3, metavar="N", help="Enemies that an area catches [3]."
)
@click.option(
    "--stand-ins/--no-stand-ins",
    default=None,
    help="Whether a plain fighter plays each party member who has no attack.",
)
@click.option("--rules", metavar="R", help="Play an encounter under this rule set.")
@click.option("--cores", type=click.IntRange(1, 256), metavar="N", help="Processes to use [one a core].")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    file: str,
    fights: int | None,
    seed: int | None,
    party: "Targeting",
    foes: "Targeting",
    area: int,
    stand_ins: bool | None,
    rules: str | None,
    cores: int | None,
    as_json: bool,
) -> None:
    """Simulate an encounter (a path or a sample's name), or a journal from where it stands."""
    from msgspec.structs import replace

    from tracker.analysis.forecast.running import Forecast, new_seed
    from tracker.analysis.forecast.scenario import Assumptions
    from tracker.wording import forecast as view

    title, scenario = _open(file, rules)
    if stand_ins is None and scenario.unarmed():
        stand_ins = _offer_stand_ins(view.unarmed_words(scenario))
    scenario = replace(scenario, assumptions=Assumptions(party, foes, area, bool(stand_ins)))
    seed = new_seed() if seed is None else seed
    with Forecast(scenario, fights or scenario.usual_fights(), seed, cores=cores) as forecast:
        _wait_for(forecast)
    if not forecast.is_done:
        complain(f"Stopped after {forecast.tally.fights:,} of {forecast.fights:,} fights.")
    if forecast.tally.fights and as_json:
        click.echo(json.dumps(view.as_json(scenario, forecast.tally, seed)))
    elif forecast.tally.fights:
        _report(title, forecast)
    sys.exit(0 if forecast.is_done else INTERRUPTED)


def _open(file: str, rules: str | None) -> tuple[str, "Scenario"]:
    from tracker.analysis.forecast.scenario import of_encounter, of_fight
    from tracker.formats.rule_sets import load_rules
    from tracker.journal.file import Journal
    from tracker.journal.listing import is_journal
    from tracker.library.load import open_encounter

    if is_journal(Path(file)):
        if rules:
            raise click.UsageError("A journal keeps its own rules, so --rules is only for an encounter.")
        journal = Journal.read(Path(file))
        for notice in journal.notices:
            complain(notice)
        title, make = journal.timeline.title, partial(of_fight, journal.timeline)
    else:
        encounter = open_encounter(file, load_rules(rules) if rules else None)
        title, make = encounter.title, partial(of_encounter, encounter.rules, encounter.recruits)
    try:
        return title, make()
    except Refused as error:
        raise BadFile(file, str(error)) from error


def _offer_stand_ins(lack: str) -> bool:
    question = f"{lack}. Let a plain fighter of the same level stand in?"
    if has_terminal() and click.confirm(printable(question), default=True, err=True):
        return True
    raise Refused(
        f"{lack}, and cannot be simulated honestly.\n"
        "Add --stand-ins for a plain fighter of the same level, or --no-stand-ins to forecast without."
    )


def _wait_for(forecast: "Forecast") -> None:
    """Until it is done, or Ctrl+C. The progress goes to a terminal only."""
    from tracker.wording.forecast import progress_line
    from tracker.wording.lines import plain

    shown = sys.stderr.isatty()
    width = shutil.get_terminal_size().columns - 1
    try:
        while not forecast.is_done:
            if shown:
                progress = plain(progress_line(forecast.tally, forecast.fights, verdict=True))
                click.echo(f"\r{progress[:width]:<{width}}", err=True, nl=False)
            forecast.collect(wait=1)
    except KeyboardInterrupt:
        forecast.stop()
    finally:
        if shown:
            click.echo(f"\r{'':<{width}}\r", err=True, nl=False)


def _report(title: str, forecast: "Forecast") -> None:
    from tracker.wording.forecast import report_lines, scenario_difficulty
    from tracker.wording.lines import plain

    scenario, tally = forecast.scenario, forecast.tally
    width = min(max(shutil.get_terminal_size().columns, 60), 100)
    since = f", from round {scenario.state.round}" if scenario.state.round else ""
    click.echo(
        printable(
            f"{title}{since}: {tally.fights:,} fights, seed {forecast.seed}. Margins hold 95% of the time."
        )
    )
    if rated := scenario_difficulty(scenario, tally):
        click.echo(plain(rated))
    for line in ((), *report_lines(scenario, tally, width)):
        click.echo(textwrap.fill(plain(line), width, subsequent_indent="  "))
