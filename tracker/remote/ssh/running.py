"""Running the server until it is told to stop: by a signal, or by the end of the app that started it."""

import asyncio
import json
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tracker.remote.process import Reports, stop_on_signals
from tracker.remote.ssh.server import Invitation, Table, serving
from tracker.text import printable


async def serve_in_terminal(journal: Path, address: str, port: int | None, keys: Path | None) -> None:
    stop = stop_on_signals()
    async with serving(Table(journal.absolute(), Reports().add), address, port, keys) as invitation:
        for line in _invite(invitation, journal, keys):
            click.echo(printable(line))
        await stop.wait()


async def serve_for_app(journal: Path, address: str, port: int | None, keys: Path | None) -> None:
    """Reports are JSON lines. Each JSON line on stdin is another journal to show, and its end is ours.

    The viewers follow a link, so moving it takes them to the next fight without joining again.
    """
    stop, reports, orders = stop_on_signals(), Reports(), asyncio.StreamReader()
    loop = asyncio.get_running_loop()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(orders), sys.stdin)

    async def obey(link: Path) -> None:
        try:
            async for line in orders:
                _point(link, Path(json.loads(line)))
        finally:
            stop.set()

    with TemporaryDirectory(prefix="d20-tracker-") as folder:
        table = Table(Path(folder, "fight"), lambda _: reports.add(json.dumps({"watching": table.watching})))
        _point(table.journal, journal)
        async with serving(table, address, port, keys) as invitation:
            reports.add(json.dumps(asdict(invitation)))
            obeying = asyncio.create_task(obey(table.journal))
            await stop.wait()
            obeying.cancel()


def _point(link: Path, journal: Path) -> None:
    draft = link.with_name("draft")
    draft.symlink_to(journal.absolute())
    draft.replace(link)


def _invite(invitation: Invitation, journal: Path, keys: Path | None) -> list[str]:
    lines = [
        f"Players paste:  {invitation.command}",
        f"Join code:      {invitation.code}",
        f"Host key:       {invitation.fingerprint}",
        f"Showing:        {journal}",
    ]
    if keys:
        lines.append(f"The keys in {keys} need no code.")
    if invitation.local:
        lines.append("Only this machine can reach it. To let others in, add --address 0.0.0.0")
    return [*lines, "Ctrl+C stops serving."]
