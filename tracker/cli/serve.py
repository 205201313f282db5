"""`tracker serve`: the players' screen over SSH, or their page for browsers."""

import os
from pathlib import Path

import click

from tracker.cli import complain
from tracker.errors import Refused


@click.command("serve")
@click.argument("journal", required=False, type=click.Path(path_type=Path))
@click.option("--web", is_flag=True, help="Serve the players' page for phones and browsers instead of SSH.")
@click.option(
    "--address", metavar="A", help="Listen here; lan is the local network, 0.0.0.0 all [127.0.0.1]."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 is any free port [2020; --web 2021]."
)
@click.option(
    "--authorized-keys",
    "keys",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Public keys that need no join code.",
)
@click.option("--for-app", is_flag=True, hidden=True)
def command(
    journal: Path | None, web: bool, address: str | None, port: int | None, keys: Path | None, for_app: bool
) -> None:
    """Serve the players' screen over SSH or to phones. Without JOURNAL, the latest unfinished fight."""
    if web and keys:
        raise Refused("--authorized-keys is for SSH. With --web, the code is in the link.")
    if os.name != "posix" and not web:
        raise Refused("Serving over SSH needs Linux, macOS or WSL. Here, use --web or tracker watch.")
    import asyncio

    from tracker.cli.watch import latest_journal
    from tracker.config.folders import user_config
    from tracker.journal.file import Journal
    from tracker.remote.web.addresses import chosen
    from tracker.remote.web.control import LOOPBACK
    from tracker.session import Session

    journal, address = journal or latest_journal(), chosen(address or LOOPBACK)
    opened = Session.resume(journal).journal if web else Journal.read(journal)
    for notice in opened.notices:  # the GM hears what is wrong, since the players will not
        if not for_app:
            complain(notice)
    if web:
        from tracker.remote.web import running as page

        asyncio.run(
            (page.serve_for_app if for_app else page.serve_in_terminal)(Session(opened), address, port)
        )
        return
    from tracker.remote.ssh.running import serve_for_app, serve_in_terminal

    if keys is None and (usual := user_config("authorized_keys")).exists():
        keys = usual
    serve = serve_for_app if for_app else serve_in_terminal
    asyncio.run(serve(journal, address, port, keys))
