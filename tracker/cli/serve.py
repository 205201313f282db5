"""`tracker serve`: the players' screen over SSH."""

import os
from pathlib import Path

import click

from tracker.cli import complain
from tracker.errors import Refused


@click.command("serve")
@click.argument("journal", required=False, type=click.Path(path_type=Path))
@click.option("--address", metavar="A", help="Listen here; 0.0.0.0 lets other machines in [127.0.0.1].")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 is any free port [2020].")
@click.option(
    "--authorized-keys",
    "keys",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Public keys that need no join code.",
)
@click.option("--for-app", is_flag=True, hidden=True)
def command(
    journal: Path | None, address: str | None, port: int | None, keys: Path | None, for_app: bool
) -> None:
    """Serve the players' screen over SSH. Without JOURNAL, for the latest unfinished fight."""
    if os.name != "posix":
        raise Refused("Serving needs Linux, macOS or WSL. Here, tracker watch shows the players' screen.")
    import asyncio

    from tracker.cli.watch import latest_journal
    from tracker.config.folders import user_config
    from tracker.journal.file import Journal
    from tracker.remote.ssh.running import serve_for_app, serve_in_terminal
    from tracker.remote.ssh.server import LOOPBACK

    journal = journal or latest_journal()
    for notice in Journal.read(journal).notices:  # the GM hears what is wrong, since the players will not
        if not for_app:
            complain(notice)
    if keys is None and (usual := user_config("authorized_keys")).exists():
        keys = usual
    serve = serve_for_app if for_app else serve_in_terminal
    asyncio.run(serve(journal, address or LOOPBACK, port, keys))
