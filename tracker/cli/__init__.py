"""The `tracker` command. Each subcommand is a module with a `command`, imported only when it runs."""

import codecs
import gc
import io
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from tracker.cli.address_space import make_threads_cheap
from tracker.errors import TrackerError
from tracker.files.notices import take_notices
from tracker.text import in_ascii, printable

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COLLECT_AFTER = 100_000  # new objects. At the usual 700, collecting during the imports slows every start

# Name -> module. The order is that of `tracker --help`.
INTERRUPTED = 130  # the exit code after Ctrl+C
SUBCOMMANDS = {
    "play": "play",
    "replay": "replay",
    "export": "export",
    "repair": "repair",
    "watch": "watch",
    "serve": "serve",
    "bestiary": "bestiary",
    "import": "import_files",
    "roll": "roll",
    "odds": "odds",
    "forecast": "forecast",
    "check": "check",
    "restore": "restore",
}


def complain(error: object) -> None:
    """Print an error to stderr, line by line as harmless text."""
    for line in str(error).split("\n"):
        click.echo(printable(line), err=True)


def has_terminal() -> bool:
    """Whether a full-screen app can run."""
    both = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return both and os.environ.get("TERM") != "dumb"


def completions(typed: str, names: Iterable[str]) -> list["CompletionItem"]:
    """For the shell: the names that start so, or else its own files."""
    from click.shell_completion import CompletionItem

    found = [CompletionItem(name) for name in names if name.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return in_ascii(error.object[error.start : error.end].replace("→", "->")) or "?", error.end


def _tolerate_any_locale() -> None:
    """A stray byte must not end a fight, nor an arrow that a terminal has no code for.

    Pipes and files are UTF-8, where Windows would take them for its code page.
    """
    codecs.register_error("spell_out", _spell_out)
    only_ascii = os.environ.get("PYTHONIOENCODING", "").lower().startswith("ascii")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=None if sys.stdin.isatty() else "utf-8-sig", errors="replace")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() or only_ascii else "utf-8", errors="spell_out"
            )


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
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)

    def main(self, *arguments: Any, **options: Any) -> Any:
        _tolerate_any_locale()
        make_threads_cheap()
        gc.set_threshold(COLLECT_AFTER)
        try:
            return super().main(*arguments, **options)
        except TrackerError as error:
            complain(error)
        except OSError as error:
            complain(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.")
        except MemoryError:
            complain("There is not enough memory for this. Every command that was shown as done is saved.")
        except Exception as error:
            from tracker.config.crash_reports import report_crash

            complain(report_crash(error, "To go back to a fight: tracker play --resume"))
        finally:
            for notice in take_notices():
                complain(notice)
        sys.exit(1)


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
