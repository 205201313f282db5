"""The README's picture of the players' page, drawn by Chromium from a real server."""

import base64
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page

from scripts.browser import PHONE, chromium, new_device
from tracker.commands import Scene, parse
from tracker.session import Session

_FRAME = "width:360px;margin:10px;border:8px solid #3a3f4b;border-radius:32px"


def draw_phones(session: Session, picture: Path) -> None:
    """`session` is the sample fight. It is played on to Isolde's turn, in which her flames catch Ana."""

    def play(line: str) -> None:
        session.submit(parse(line, Scene.at_head(session.timeline)))

    while session.state.creatures[session.state.turn].label != "Isolde":
        play("next")
    play("attack r1 rolled 17 8")
    command = [sys.executable, "-m", "tracker", "serve", str(session.journal.path), "--web", "--port", "0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, **pipes) as server, chromium() as browser:

        def seated(player: str, character: str, *, dark: bool) -> Page:
            page = new_device(browser, dark=dark, scale=1.5)
            page.goto(link)
            page.get_by_role("button", name="Take a character").click()
            page.get_by_label("Your name").fill(player)
            page.get_by_role("radio", name=character).check()
            page.get_by_role("button", name="Ask the GM").click()
            page.get_by_text("Waiting for the GM").wait_for()
            print("t", file=server.stdin)
            page.get_by_role("button", name="Announce a hit").wait_for()
            return page

        try:
            link = server.stdout.readline().strip()
            isolde, ana = seated("Player 1", "Isolde", dark=True), seated("Player 2", "Ana", dark=False)
            acting = isolde.screenshot()
            isolde.get_by_role("button", name="Character", exact=True).click()
            sheet = isolde.screenshot()
            isolde.get_by_role("button", name="Act", exact=True).click()
            isolde.get_by_role("button", name="Fan of Flame").click()
            isolde.get_by_role("checkbox", name="Ana").click()
            isolde.get_by_role("button", name="Send").click()
            ana.get_by_role("button", name="14", exact=True).click()
            shots = (base64.b64encode(shot).decode() for shot in (acting, ana.screenshot(), sheet))
        finally:
            server.terminate()
        page = new_device(browser, (3 * (PHONE[0] + 36), PHONE[1] + 36), scale=1.5)
        images = "".join(f'<img style="{_FRAME}" src="data:image/png;base64,{shot}">' for shot in shots)
        page.set_content(f'<body style="display:flex;margin:0">{images}')
        page.screenshot(path=picture, omit_background=True)
