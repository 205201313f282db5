"""Sixteen phones: how soon the last sees the GM's key, what they cost the GM, and what they are sent."""

import asyncio
import os
import re
import time
from contextlib import AsyncExitStack
from pathlib import Path
from shutil import copy
from statistics import median

import aiohttp

from benchmarks.fights import record_fight
from benchmarks.keys import stock_answers
from benchmarks.report import heading, row
from benchmarks.terminal import TRACKER, Program, scratch
from tracker.journal.file import Journal
from tracker.remote.web import server
from tracker.remote.web.control import Seat
from tracker.remote.web.devices import Remembered, digest_of

PHONES = 16
ROUNDS = 20
KEYS = "1un"  # each changes what the players see
QUIET = 0.1  # seconds after which everyone has been answered


def _token(number: int) -> str:
    return f"{number:032x}"


def _seat_the_party(journal: Path) -> None:
    party = [who for who in Journal.read(journal).timeline.state.fighters() if who.side == "party"]
    seats = {
        digest_of(_token(number)): Seat(f"Player {number}", who.name, who.label)
        for number, who in enumerate(party)
    }
    Remembered(seats=seats).save()


async def _press(gm: Program, key: str) -> tuple[float, float, bool]:
    """When it was pressed, when its answer ended, and whether it has asked the phones for a roll."""
    loop, ended, output = asyncio.get_running_loop(), [], bytearray()

    def read() -> None:
        output.extend(os.read(gm.master, 1 << 16))
        ended.append(time.perf_counter())

    loop.add_reader(gm.master, read)
    began = time.perf_counter()
    os.write(gm.master, key.encode())
    while not ended or time.perf_counter() - ended[-1] < QUIET:
        await asyncio.sleep(QUIET)
    loop.remove_reader(gm.master)
    return began, ended[-1], b"roll the rest" in output


async def _play(gm: Program, alone: Program, link: str) -> dict[str, list[float]]:
    """The same keys in turn with phones and without, so that a busy machine slows both alike."""
    arrivals: list[tuple[float, int, int]] = []  # when, on which phone, and how many bytes
    figures: dict[str, list[float]] = {name: [] for name in ("last", "with", "without", "bytes", "load")}

    async def listen(number: int, socket: aiohttp.ClientWebSocketResponse) -> None:
        async for message in socket:
            arrivals.append((time.perf_counter(), number, len(message.data.encode())))

    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(aiohttp.ClientSession())
        page = 0
        for file in Path(server.__file__).with_name("page").iterdir():
            answer = await client.get(link + file.name)
            page += answer.content_length + sum(len(name + value) + 4 for name, value in answer.raw_headers)
        for number in range(PHONES):
            socket = await client.ws_connect(f"{link}live", compress=15)  # as browsers do
            await socket.send_json({"do": "hello", "token": _token(number)})
            figures["load"].append(page + len((await socket.receive()).data.encode()))
            stack.callback(asyncio.create_task(listen(number, socket)).cancel)
        gm.listen(0.3)
        for key in KEYS * ROUNDS:
            began, ended, _ = await _press(alone, key)
            without = ended - began
            arrivals.clear()
            began, ended, asks = await _press(gm, key)
            if asks:  # a dialog has targets of its own
                while (await _press(gm, "\r"))[2]:
                    pass
                continue
            figures["with"].append(1000 * (ended - began))
            figures["without"].append(1000 * without)
            if len({number for _, number, _ in arrivals}) == PHONES:
                figures["last"].append(1000 * (arrivals[-1][0] - began))
                figures["bytes"].append(max(size for *_, size in arrivals))
    if len(figures["last"]) < ROUNDS:
        raise RuntimeError("The keys did not reach every phone.")
    return figures


def measure() -> None:
    heading(f"{PHONES} phones, whose WebSocket clients run on this machine too, with 12 creatures")
    with scratch() as folder:
        hit = stock_answers()["attack"].ms
        journal = record_fight(folder / "fight.jsonl", 12, 200)
        _seat_the_party(journal)
        with (
            Program(*TRACKER, "play", copy(journal, folder / "alone.jsonl"), ready="help") as alone,
            Program(*TRACKER, "play", journal, ready="help") as gm,
        ):
            os.write(gm.master, b"S")
            shown = b""
            while not (link := re.search(rb"http://[\d.:]+/\w+/", shown)):
                shown += os.read(gm.master, 1 << 16)
            gm.send("\r")
            figures = asyncio.run(_play(gm, alone, link[0].decode()))
    row("The GM's key to the last phone, median", median(figures["last"]), "ms", hit, at_most=2)
    row("The GM's key to the last phone, at worst", max(figures["last"]), "ms", hit)
    row("The GM's own key", median(figures["with"]), "ms", median(figures["without"]), at_most=1.2)
    row("Loading the page, with the fight and a sheet", max(figures["load"]), "B", at_most=50_000)
    row("The most that one action sent a phone", max(figures["bytes"]), "B", at_most=2_000)
