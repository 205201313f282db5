"""The `tracker` command. Each subcommand is a module with a `command`, imported only when it runs."""

from importlib import import_module
from typing import Any

import click

from tracker.errors import TrackerError
from tracker.text import printable

# Name -> module. The order is that of `tracker --help`.
SUBCOMMANDS = {
    "play": "play",
    "replay": "replay",
    "export": "export",
    "watch": "watch",
    "serve": "serve",
    "bestiary": "bestiary",
    "import": "import_files",
    "roll": "roll",
    "odds": "odds",
    "forecast": "forecast",
    "check": "check",
}


def complain(error: object) -> None:
    """Print an error to stderr, line by line as harmless text."""
    for line in str(error).split("\n"):
        click.echo(printable(line), err=True)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"tracker.cli.{SUBCOMMANDS[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TrackerError as error:
            complain(error)
            ctx.exit(1)


@click.group(
    "tracker",
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="d20-tracker")
@click.pass_context
def main(context: click.Context) -> None:
    """A combat tracker for tabletop game masters. Without a command, it opens the start screen."""
    if context.invoked_subcommand is None:
        from tracker.cli.play import open_start_screen

        open_start_screen()
