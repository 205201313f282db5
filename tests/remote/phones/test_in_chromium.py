"""A round with five phones and a television in Chromium, and the GM in the real app on a terminal."""

import re
import socket
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from scripts.browser import CHROMIUM, PHONE, TELEVISION, chromium, new_device
from tests.ui.playing import session_after
from tests.ui.terminal import PATIENCE, Terminal
from tracker.remote.web.devices import Remembered

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")

MARKUP = "<img Src=x Onerror=alert(1)>"
PLAYERS = {"Ana": "Sam", "Bo": "Kit", "Cy": "Lee", "Di": "Max", "Ed": "<b>[/]"}
FIGHT = (
    "add " + ", ".join(f"{name} pc ac 14 hp 30 dex 14 con 10" for name in PLAYERS),
    f'add 2 Grunt ac 13 hp 40 init 0, "{MARKUP}" ac 9 hp 4 init -1, Lurker ac 19 hp 9 init -2 hidden',
    "action ana Sword +30 5 slashing",
    "concentrate bo Web",
)
FIREBALL = ":party dex 15 12 fire half\r"


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def give_die(page, title, face):
    expect(page.get_by_role("dialog", name=title)).to_be_visible()
    tap(page, str(face))
    tap(page, f"Send {face}")


class Evening:
    def __init__(self, stack):
        self._stack, self.session = stack, session_after(*FIGHT)
        with socket.create_server(("127.0.0.1", 0)) as free:
            Remembered(port=free.getsockname()[1]).save()
        self.open_app()
        self.browser = stack.enter_context(chromium())
        self.requests, self.faults, self.frames = [], [], []
        self.phones = {name: self.device(PHONE, dark=name == "Bo") for name in PLAYERS}
        self.television = self.device(TELEVISION)

    def open_app(self):
        self.gm = self._stack.enter_context(Terminal("play", self.session.journal.path, size=(100, 30)))
        self.gm.until("? help")
        self.press("S", "http://")
        self.link = re.search(r"http://\S+/", self.gm.text)[0]

    def device(self, size, **options):
        page = new_device(self.browser, size, **options)
        page.set_default_timeout(1000 * PATIENCE)
        page.on("request", lambda request: self.requests.append(request))
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("websocket", lambda line: line.on("framereceived", lambda frame: self.frames.append(frame)))
        page.goto(self.link)
        return page

    def press(self, keys, until):
        self.gm.send(keys)
        self.gm.until(until)

    def who(self, label):
        self.session.journal.catch_up()
        return next(who for who in self.session.state.fighters() if who.label == label)

    def wait_for_hp(self, label, hp):
        self.gm.until(lambda: self.who(label).hp == hp)
        return self.session.timeline.line[-1]


def test_a_round_at_the_table():
    expect.set_options(timeout=1000 * PATIENCE)
    with ExitStack() as stack:
        evening = Evening(stack)
        for scene in SCENES:
            scene(evening, *evening.phones.values())
        assert evening.faults == []
        assert all(request.url.startswith(evening.link) for request in evening.requests)
        assert "Lurker" not in "".join(evening.frames)


def the_page_is_light_and_names_stay_text(evening, ana, *_):
    expect(ana.locator("#order")).to_contain_text(MARKUP)
    assert ana.locator("img").count() == 0
    loaded = [request.sizes() for request in evening.requests if request.frame.page is ana]
    size = sum(sizes["responseBodySize"] + sizes["responseHeadersSize"] for sizes in loaded)
    assert size + len(evening.frames[0]) < 50_000
    assert ana.evaluate("document.querySelector('main').scrollWidth") == PHONE[0]


def players_take_characters(evening, *phones):
    for (character, player), page in zip(PLAYERS.items(), phones, strict=True):
        tap(page, "Take a character")
        page.get_by_label("Your name").fill(player)
        page.get_by_role("radio", name=character).check()
        tap(page, "Ask the GM")
        evening.gm.until(f"{player} asks to play {character}")
        evening.press("t" if character == "Bo" else "y", f"{player} plays {character}")


def initiative_is_asked_of_all_and_the_gm_waits_for_none(evening, ana, bo, cy, di, ed):
    evening.press("\rn", "waiting for Max")
    give_die(ana, "Initiative", 20)
    give_die(bo, "Initiative", 19)
    give_die(cy, "Initiative", 18)
    evening.gm.until("Enter rolls for Di and Ed.")
    evening.press("\t\t\t17\r", "Enter rolls for Ed.")
    evening.press("\r", "Round 1")
    assert [evening.who(name).initiative for name in ("Ana", "Bo", "Cy", "Di")] == [22, 21, 20, 19]
    evening.press(":init ed 1\r", "Ed 1")
    expect(ed.get_by_role("dialog")).to_have_count(0)
    expect(ana.get_by_role("heading", level=1)).to_have_text("Your turn!")
    expect(bo.get_by_role("status").first).to_contain_text("You are next")
    expect(evening.television.get_by_role("heading", level=1)).to_have_text("Ana's turn")


def an_action_is_accepted_with_one_key(evening, ana, *_):
    tap(ana, "Act")
    ana.get_by_role("button", name="Sword").click()
    ana.get_by_role("radio", name="G2").click()
    ana.get_by_role("button", name="Send").dblclick()
    evening.gm.until("Sam: Ana Sword → G2")
    evening.press("y", "Sent by Sam")
    expect(ana.locator("#waiting")).to_be_empty()
    expect(evening.television.get_by_label("The last roll")).to_contain_text("Ana Sword → G2")
    expect(ana.locator("#spoken")).to_contain_text("Ana Sword → G2")
    evening.press("y", "No player is waiting")
    evening.press("u", "Undone")
    assert evening.who("G2").hp == 40
    tap(ana, "End turn")
    evening.gm.until("Sam ends Ana's turn")
    evening.press("y", "► Bo")


def a_fireball_on_five_costs_the_command_alone(evening, ana, bo, cy, di, ed):
    evening.gm.send(FIREBALL)  # and not a key more
    tap(ed, "Roll for me")
    face = ed.locator("#ask .die").inner_text()
    ed.reload()
    expect(ed.locator("#ask .die")).to_have_text(face)
    expect(ed.get_by_role("button", name="Roll for me")).to_have_count(0)
    for page, die in ((ana, 13), (bo, 12), (cy, 1), (di, 20)):
        give_die(page, "Dex save", die)
    expect(bo.get_by_role("dialog", name="Concentration")).to_contain_text("12 fire. 18/30 hp")
    give_die(bo, "Concentration", 9)
    entry = evening.wait_for_hp("Ana", 24)
    assert [evening.who(name).hp for name in PLAYERS] == [24, 18, 18, 24, 24 if int(face) >= 13 else 18]
    assert (evening.who("Bo").concentrating, set(entry.asked.values())) == (None, set(PLAYERS.values()))


def a_trusted_player_takes_no_key_from_the_gm(evening, ana, bo, cy, *_):
    def cursor():
        return next(row for row in evening.gm.screen.display if "»" in row[:3]).split()[2:4]

    evening.press(":damage cy 18\r", "DYING")
    evening.press("\x1b[H", lambda: "Ana" in cursor())
    evening.press(":cond ana pois", "poisoned")
    tap(bo, "Announce a hit")
    bo.get_by_label("To hit").fill("13")
    bo.get_by_label("Damage").fill("7")
    bo.get_by_role("radio", name="G1").check()
    tap(bo, "Send")
    expect(bo.get_by_text("13 to hit G1")).to_be_visible()
    assert evening.who("G1").hp == 40
    evening.gm.send("oned\r")
    assert evening.wait_for_hp("G1", 33).by == "Kit"
    tap(bo, "End turn")
    evening.gm.until("Waiting for Cy's death save")
    give_die(cy, "Death save", 20)
    evening.gm.until("► Cy")
    assert (evening.who("Cy").hp, "Ana" in cursor()) == (1, True)


def the_sheet_and_a_condition_explain_themselves(evening, ana, *_):
    tap(ana, "Character")
    expect(ana.get_by_label("Your character")).to_contain_text("24 / 30")
    tap(ana, "poisoned")
    expect(ana.get_by_role("dialog", name="Poisoned")).to_contain_text("Disadvantage on attacks")
    tap(ana, "Close")


def a_phone_wakes_with_a_dead_line(evening, ana, *_):
    ana.evaluate(
        """() => {
            const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function () {
                this.send = () => {};
                WebSocket.prototype.send = send;
            };
            document.dispatchEvent(new Event("visibilitychange"));
        }"""
    )
    ana.wait_for_event("websocket")
    evening.press(":ana -4\r", "20/30")
    expect(ana.get_by_label("Your character")).to_contain_text("20 / 30")


def nobody_scans_again_after_a_restart_or_for_the_next_fight(evening, ana, *_):
    link = evening.link
    evening.gm.process.kill()
    expect(ana.get_by_role("alert")).to_contain_text("Reconnecting")
    evening.session = session_after("add Rat ac 9 hp 2, Ana pc ac 14 hp 44")
    evening.open_app()
    assert evening.link == link
    ana.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(ana.get_by_label("Your character")).to_contain_text("44 / 44")
    expect(ana.get_by_role("alert")).to_have_count(0)


def the_gm_drops_a_device(evening, ana, *_):
    evening.gm.send("jD")
    expect(ana.get_by_role("alert")).to_have_text("The GM has removed this device.")
    expect(ana.locator("#order")).to_be_hidden()


def a_horde_shares_a_row_and_a_druid_names_a_form_and_a_slot(evening, *_):
    evening.press(":add Zoë pc druid 3 ac 12 init 2, 6 Imp ac 9 hp 9 init 1\r:i2 -8\r", "1/9")
    page = evening.device(PHONE)
    expect(page.locator(".horde")).to_contain_text("Imp ×6unhurt I1 I3 I4 I5 I6bloodied I2")
    tap(page, "Take a character")
    page.get_by_label("Your name").fill("Jo")
    page.get_by_role("radio", name="Zoë").check()
    tap(page, "Ask the GM")
    evening.gm.until("Jo asks")
    evening.press("y:learn zoe cure wounds\r", "given Cure Wounds")
    for action, asked in (("Cure Wounds", "→ I2, slot 2"), ("Wild Shape", "into Wolf")):
        tap(page, "Act")
        page.get_by_role("dialog").get_by_role("button", name=action).first.click()
        if action == "Wild Shape":
            page.get_by_label("Which creature").fill("wolf")
        else:
            page.get_by_role("radio", name="I2").check()
            page.get_by_role("radio", name="Level 2").check()
        tap(page, "Send")
        evening.gm.until(asked)
        evening.press("y", "Sent by Jo")
    expect(page.locator("#sheet")).to_contain_text("Bite")


SCENES = (
    the_page_is_light_and_names_stay_text,
    players_take_characters,
    initiative_is_asked_of_all_and_the_gm_waits_for_none,
    an_action_is_accepted_with_one_key,
    a_fireball_on_five_costs_the_command_alone,
    a_trusted_player_takes_no_key_from_the_gm,
    the_sheet_and_a_condition_explain_themselves,
    a_phone_wakes_with_a_dead_line,
    nobody_scans_again_after_a_restart_or_for_the_next_fight,
    the_gm_drops_a_device,
    a_horde_shares_a_row_and_a_druid_names_a_form_and_a_slot,
)
