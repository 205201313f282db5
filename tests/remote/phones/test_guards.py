"""The server's door and its limits, with a real client on loopback."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import pytest

from tests.remote.phones.room import play
from tests.ui.playing import session_after
from tracker.config.folders import phones_door, user_data
from tracker.errors import Refused
from tracker.remote.web import addresses, control, server
from tracker.remote.web.devices import Remembered, digest_of
from tracker.remote.web.hosting import Host
from tracker.session import Session


@asynccontextmanager
async def served(session):
    host = Host(Session.resume(session.journal.path), asyncio.Event())
    async with asyncio.timeout(30), host.serving(control.LOOPBACK, 0), aiohttp.ClientSession() as client:

        async def join(number=0, **options):
            socket = await client.ws_connect(f"{host.status.link}live", **options)
            await socket.send_json({"do": "hello", "token": f"{number:032x}"})
            return socket

        yield host, client, join


async def why_closed(socket):
    async for _ in socket:
        pass
    return socket.close_code


def check(test):
    """Run an async test with a server of its own."""

    def run(session, monkeypatch):
        async def body():
            async with served(session) as (host, client, join):
                await test(
                    SimpleNamespace(host=host, client=client, join=join, gm=session, patch=monkeypatch)
                )

        asyncio.run(body())

    return run


@check
async def test_nothing_is_served_without_the_code(at):
    at.patch.setattr(server, "WRONG_CODE_PAUSE", 0)
    link = at.host.status.link
    root = link[: link.index("/", 8)]
    for path in (
        "/",
        "/main.js",
        "/live",
        "/aaaaaaaaaaaa/",
        "/aaaaaaaaaaaa/live",
        f"{link[len(root) : -2]}/",
    ):
        answer = await at.client.get(root + path)
        assert (answer.status, await answer.text()) == (404, "Nothing is here. Ask the GM for the link.")
    assert (await at.client.get(f"{link}%2e%2e%2fserver.py")).status == 404
    assert (await at.client.post(link)).status == 405
    page = await at.client.get(link.rstrip("/"))
    assert "<title>" in await page.text()
    assert re.match(r"default-src 'none';.* frame-ancestors 'none'", page.headers["Content-Security-Policy"])
    assert {path.stat().st_mode & 0o077 for path in (user_data("phones.json"), phones_door())} == {0}


@check
async def test_guessing_in_parallel_is_no_faster(at):
    at.patch.setattr(server, "WRONG_CODE_PAUSE", 0.05)
    began, wrong = time.monotonic(), at.host.status.link[:-13] + "a" * 12
    await asyncio.gather(*(at.client.get(wrong) for _ in range(6)))
    assert time.monotonic() - began >= 5 * 0.05


@check
async def test_another_sites_page_cannot_connect(at):
    for origin in ("http://elsewhere.invalid", "null", "http://127.0.0.1:1"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await at.join(origin=origin)
    proxied = await at.join(origin="https://inn.invalid", headers={"X-Forwarded-Host": "inn.invalid"})
    assert "order" in await proxied.receive_json()


@check
async def test_bad_messages_close_only_their_own_connection(at):
    good = await at.join()
    await good.receive()
    long_name = json.dumps({"do": "take", "ticket": "", "label": "Ana", "player": "x" * 25})
    for text in ("{", "[]", '{"do":"undo"}', '{"do":"roll","ask":"","faces":[21]}', "[" * 4000, long_name):
        await (socket := await at.join(1)).send_str(text)
        assert await why_closed(socket) == server.MISBEHAVED
    await (socket := await at.join(1)).send_str(" " * (server.MAX_MESSAGE + 1))
    assert await why_closed(socket) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    socket = await at.join(1)
    for _ in range(2 * server.BURST):
        await socket.send_json({"do": "ping"})
    assert await why_closed(socket) == server.MISBEHAVED
    await good.send_json({"do": "ping"})
    assert await good.receive_json() == {}


@check
async def test_connections_are_limited_and_silent_ones_closed(at):
    for name, value in {"MOST_BROWSERS": 2, "MOST_FROM_ONE_ADDRESS": 5, "OPENING_TIME": 1}.items():
        at.patch.setattr(server, name, value)
    joined = [await at.join(number) for number in range(3)]
    assert await why_closed(joined[2]) == server.FULL
    port = at.host.table.remembered.port
    silent = [await asyncio.open_connection(control.LOOPBACK, port) for _ in range(5)]
    assert await silent[-1][0].read() == b""
    assert not silent[0][0].at_eof()
    assert await silent[0][0].read() == b""
    assert len(at.host.web.browsers) == 2


@check
async def test_a_phone_that_takes_nothing_delays_nobody_and_then_skips_ahead(at):
    stalled = await at.join(1)
    await stalled.receive()
    (browser,), cleared, sent = at.host.web.browsers, asyncio.Event(), []
    send_frame = browser.socket.send_frame

    async def when_cleared(message, kind):
        await cleared.wait()
        sent.append(message)
        await send_frame(message, kind)

    browser.socket.send_frame = when_cleared
    lively = await at.join(2)
    await lively.receive()
    for hp in range(21, 15, -1):
        play(at.gm, "di -1")
        assert (await lively.receive_json())["rows"]["Di"]["vitals"]["hp"] == hp
    cleared.set()
    assert [(await stalled.receive_json())["rows"]["Di"]["vitals"]["hp"] for _ in range(2)] == [21, 16]


@check
async def test_the_gm_drops_a_device_and_changes_the_code(at):
    first, old_link = await at.join(1), at.host.status.link
    await first.receive()
    second = await at.join(2)
    await second.receive()
    await at.host.obey(control.Drop(at.host.status.players[0].device))
    assert await why_closed(first) == await why_closed(await at.join(1)) == server.DROPPED
    await at.host.obey(control.NewCode())
    assert await why_closed(second) == server.NEW_CODE
    assert (await at.client.get(at.host.status.link)).status == 200
    assert (await at.client.get(old_link)).status == 404


@check
async def test_orders_need_the_key(at):
    reports, orders = await asyncio.open_connection(control.LOOPBACK, at.host.door.port)
    link = at.host.status.link
    orders.write(b'wrong\n{"is":"NewCode"}\n')
    assert await reports.read() == b""
    assert at.host.status.link == link


@check
async def test_the_local_network_is_shut_again_when_the_gm_says(at):
    at.patch.setattr(addresses, "local_addresses", lambda: ["127.0.0.2"])  # which is loopback too
    own_link = at.host.status.link
    await at.host.obey(control.Listen(addresses.next_address(at.host.status.address)))
    assert at.host.status.link == own_link.replace("127.0.0.1", "127.0.0.2")
    phone = await at.join()
    await phone.receive()
    assert (await at.client.get(own_link)).status == 200
    await at.host.obey(control.Listen(addresses.next_address(at.host.status.address)))
    await why_closed(phone)
    with pytest.raises(aiohttp.ClientConnectorError):
        await at.client.get(own_link.replace("127.0.0.1", "127.0.0.2"))


def test_the_local_network_is_the_rooms_and_never_a_public_address(monkeypatch):
    def machine(**adapters):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()
        ]
        monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)

    machine(lo="127.0.0.1", docker0="172.17.0.1", eth0="203.0.113.9", wlan0="10.0.0.7", six=("::1", 0, 0))
    assert addresses.local_addresses() == ["10.0.0.7", "172.17.0.1"]
    assert addresses.link_to("0.0.0.0", 2021, "code") == "http://10.0.0.7:2021/code/"
    machine(lo="127.0.0.1", eth0="203.0.113.9")
    with pytest.raises(Refused, match="no local network"):
        addresses.chosen("lan")


@check
async def test_the_limit_on_a_message_holds_after_it_is_inflated(at):
    await (socket := await at.join(compress=15)).send_str(" " * 10 * server.MAX_MESSAGE)
    assert await why_closed(socket) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


@pytest.mark.parametrize(("level", "beast"), [(2, "wolf"), (8, "brown bear"), (20, "giant spider")])
def test_a_change_of_form_sends_a_phone_under_two_kilobytes(level, beast):
    gm = session_after(f"add Ana pc druid {level} ac 15 wis 16, wolf", "start", rules="srd-5.2")
    Remembered(seats={digest_of("0" * 32): control.Seat("Sam", "Ana", "Ana")}).save()

    async def sent():
        async with served(gm) as (host, _, join):
            phone, written = await join(compress=15), []
            await phone.receive()
            (transport,) = host.web._lasting
            write = transport.write
            transport.write = lambda data: (written.append(len(data)), write(data))
            play(gm, f"use wild shape into {beast} by ana")
            assert "Bite" in (await phone.receive()).data
            return sum(written)

    assert 0 < asyncio.run(sent()) < 2000
