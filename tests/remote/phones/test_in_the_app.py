"""The GM's side, with a real server and no browser."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.remote.programs import eventually
from tests.ui.playing import Player, session_after
from tests.ui.terminal import PATIENCE
from tracker.model.commands import GoOn
from tracker.remote.web import addresses, app_link, control, messages
from tracker.remote.web.devices import Remembered
from tracker.remote.web.hosting import Host
from tracker.remote.web.qr import qr_rows
from tracker.session import Session
from tracker.ui.navigation import OpenFight
from tracker.ui.screens.fight.screen import FightScreen

FIGHT = (
    "add Ana pc ac 14 hp 30 con 10 dex 10 init 20, Bo pc ac 12 hp 20 dex 10 init 15, Ogre ac 11 hp 59 init 5",
    "action ogre Club +6 8 bludgeoning",
    "start",
)


def until(gm, words):
    for _ in range(PATIENCE * 50):
        if words in gm.text:
            return
        gm.wait()
    pytest.fail(f"Never saw {words!r} in:\n{gm.text}")


@pytest.fixture
def gm(monkeypatch):
    """Ana's player has a phone that is asleep."""
    monkeypatch.setattr("locale.getencoding", lambda: "UTF-8")
    Remembered(seats={"phone": control.Seat("Sam", "Ana", "Ana")}).save()
    session = session_after(*FIGHT)
    gm, serving = Player(lambda: FightScreen(session)), AsyncExitStack()

    async def serve():
        gm.host = Host(Session.resume(session.journal.path), asyncio.Event())
        await serving.enter_async_context(gm.host.serving(control.LOOPBACK, 0))

    try:
        gm._runner.run(serve())
        gm.press("S")
        until(gm, "Sam plays Ana")
        gm.press("<escape>")
        yield gm
    finally:
        gm._runner.run(serving.aclose())
        gm.wait()
        gm.close()


def phone_rolls(gm, face):
    gm.wait()
    busy = gm.host.table.busy
    gm.host.report(control.Answered(busy.call, busy.rolls[0].key, "Sam", (face,)))
    until(gm, f"rolled {face}")


def test_real_dice_without_a_phone_are_asked_in_the_same_list(gm):
    gm.press(":dice bo own<enter>:ana,bo dex 12 8 fire half<enter>")
    assert "waiting for Sam (away)" in gm.text
    gm.press("12<enter>")
    assert "Enter rolls for Ana." in gm.text
    gm.press("3<enter>")
    assert (gm.dialog, gm.who("Ana").hp, gm.who("Bo").hp) == (None, 22, 16)


def test_all_answers_the_like_rolls_that_are_missing(gm):
    gm.press(":dice bo own<enter>:ana,bo dex 12 8 fire half<enter>14 all")
    assert "Ana and Bo: 14 on the d20" in gm.text
    gm.press("<enter>")
    assert (gm.dialog, gm.who("Ana").hp, gm.who("Bo").hp) == (None, 26, 16)


def test_all_leaves_a_players_answer_as_it_is(gm):
    gm.press(":dice bo own<enter>:ana,bo dex 12 8 fire half<enter>14")
    phone_rolls(gm, 2)
    gm.press(" all<enter>")
    assert (gm.dialog, gm.who("Ana").hp, gm.who("Bo").hp) == (None, 22, 16)


@pytest.mark.parametrize("answer", ["20 all", "all"])
def test_all_is_also_for_the_like_rolls_that_come_later(gm, answer):
    gm.press(":effect ana Tough +30 saves<enter>:concentrate ana Web<enter>")
    gm.press(":cast magic missile on ana by ogre<enter>")
    assert "concentration save" in gm.text
    gm.press(f"{answer}<enter>")
    assert (gm.dialog, gm.who("Ana").concentrating) == (None, "Web")
    assert len([event for event in gm.latest.events if getattr(event, "kind", "") == "save"]) == 3


def test_the_last_answer_takes_no_key_from_a_gm_who_is_typing(gm):
    gm.press(":ana dex 12 8 fire half<enter>1")
    phone_rolls(gm, 2)
    gm.wait(0.7)
    gm.press("5<enter>")
    assert (gm.who("Ana").hp, list(gm.latest.asked.values())) == (26, [""])


def test_escape_calls_the_command_off_and_frees_the_phones(gm):
    gm.press(":ana dex 12 8 fire half<enter><escape>")
    gm.wait()
    assert (gm.who("Ana").hp, gm.host.table.busy) == (30, control.Busy())


def test_the_gm_sees_the_hit_and_can_react_before_a_concentration_save(gm):
    gm.press(":concentrate ana Web<enter>:attack ana by ogre rolled 10<enter>")
    assert "16 vs AC 14, hit" in gm.text
    assert "concentration save, DC 10" in gm.text
    gm.press("react ana +5<enter>")
    assert (gm.dialog, gm.who("Ana").hp, gm.who("Ana").concentrating) == (None, 30, "Web")


def test_the_phones_come_to_another_fight_when_it_begins_and_not_before(gm):
    later = session_after("add Rat ac 9 hp 2, Ana pc ac 14 hp 44 dex 10")
    gm.send(OpenFight(later))
    until(gm, "S brings the phones to this fight")
    assert gm.host.table.fight.session.state.round == 1
    gm.press("n")
    phone_rolls(gm, 17)
    until(gm, "Rolled by Sam.")
    assert (gm.who("Ana").initiative, gm.host.table.fight.path) == (17, later.journal.path)


def test_the_qr_code_comes_with_the_local_network_and_only_whole(gm, monkeypatch):
    monkeypatch.setattr(addresses, "local_addresses", lambda: ["127.0.0.2"])  # which is loopback too
    gm.press("S")
    assert "Only this machine" in gm.text
    gm.press("l")
    until(gm, "http://127.0.0.2")
    assert all(row in gm.text for row in qr_rows(gm.host.status.link))
    gm.resize(60, 16)
    assert ("▀" in gm.text, gm.host.status.link in gm.text) == (False, True)
    gm.assert_whole()
    gm.press("j ")
    until(gm, "trusted, away")


@pytest.mark.parametrize(
    ("chosen", "now", "listens"),
    [
        ([], "127.0.0.2", control.LOOPBACK),
        (["127.0.0.2"], "127.0.0.2", "127.0.0.2"),
        (["127.0.0.2"], "127.0.0.3", control.LOOPBACK),
        (["127.0.0.2", control.LOOPBACK], "127.0.0.2", control.LOOPBACK),
    ],
    ids=["never chosen", "chosen", "another network", "taken back"],
)
def test_the_choice_of_the_local_network_is_remembered_for_that_network(monkeypatch, chosen, now, listens):
    monkeypatch.setattr(addresses, "local_addresses", lambda: [now])
    session = session_after(*FIGHT)

    async def two_evenings():
        async with (host := Host(session, asyncio.Event())).serving(control.LOOPBACK, 0):
            for address in chosen:
                await host.obey(control.Listen(address))
        async with (host := Host(session, asyncio.Event())).serving(control.LOOPBACK, 0):
            await host.listen_as_last_chosen()
            return host.status.address

    assert asyncio.run(two_evenings()) == listens


def test_a_turn_that_the_gm_and_a_player_end_together_ends_once(gm, monkeypatch):
    monkeypatch.setattr(app_link, "_REACTION_TIME", PATIENCE)
    table = gm.host.table
    phone = table.devices["phone"]
    gm.press("j ")
    aim = gm.view.aim.cursor, gm.view.aim.marks[:]
    table.trust(phone, True)
    table.hear(phone, messages.EndTurn(phone.ticket))
    gm.host.changed()
    until(gm, "► Bo")
    gm.wait()
    gm.press("n")
    assert "Sam has just ended that turn" in gm.text
    assert (gm.view.aim.cursor, gm.view.aim.marks) == aim
    gm.press("n")
    assert "► O1" in gm.text


def test_the_phones_go_on_with_the_evening_without_a_key(gm):
    later = session_after("add Rat ac 9 hp 2, Ana pc ac 14 hp 44 dex 10")
    gm.view.do(GoOn(str(later.journal.path), "Rats"))
    gm.send(OpenFight(later))
    eventually(lambda: gm.wait() or gm.app.phones.shows(later))
    gm.press(":ana dex 12<enter>")
    assert "waiting for Sam" in gm.text


@pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["80x24", "200x60"])
@pytest.mark.parametrize("keys", ["S", ":ana,bo dex 12 8 fire half<enter>"], ids=["panel", "rolls"])
def test_the_words(gm, snapshot, keys, size):
    gm.resize(*size)
    gm.press(keys)
    link = gm.host.status.link
    words = gm.words.replace(link.ljust(40), "http://127.0.0.1:2021/code/".ljust(40))
    assert words == snapshot
