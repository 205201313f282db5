"""The HTML recap, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.wording.fights import Fight, skirmish
from tracker.wording.recap.gm import gm_recap
from tracker.wording.recap.page import as_html

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)

# The page allows no script but its own, so it is worked from a frame around it, as narrow as a phone.
HARNESS = """<!doctype html><iframe src="recap.html" width="340" height="700"></iframe><pre></pre><script>
onload = async () => {
  const page = frames[0].document, at = (id) => page.getElementById(id), seen = {};
  const look = () => ({
    moment: at("moment").textContent, party: at("party").textContent, now: at("now").textContent,
    rows: [...at("order").children].map((row) => row.textContent),
  });
  seen.end = look();
  at("slider").value = 7;
  at("slider").dispatchEvent(new Event("input"));
  seen.slid = look();
  at("back").click();
  seen.back = look();
  at("play").click();
  await new Promise((done) => setTimeout(done, 2000));
  seen.played = at("slider").value;
  seen.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  seen.styled = frames[0].getComputedStyle(page.querySelector("main")).display;
  seen.images = page.images.length;
  document.querySelector("pre").textContent = JSON.stringify(seen);
};
</script>"""


@pytest.mark.skipif(BROWSER is None, reason="Chromium is not on PATH")
def test_the_slider_goes_through_the_fight_on_a_phone(tmp_path):
    name = "</script><img src=x>" + "W" * 60
    fight = skirmish("attack ana by g1 rolled 15 4", "next", "remove g2", f'add "{name}" ac 9 hp 4 init 18')
    (tmp_path / "recap.html").write_text(as_html(gm_recap(fight.timeline)), "utf-8")
    (tmp_path / "harness.html").write_text(HARNESS)
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += [
        "--disable-background-networking",
        "--disable-component-update",
        f"--user-data-dir={tmp_path}/b",
    ]
    flags += ["--allow-file-access-from-files", "--virtual-time-budget=5000", "--dump-dom"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *flags, (tmp_path / "harness.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom)[1]))

    assert seen["end"]["moment"] == "Round 1 · Bo"
    assert [row[:2] for row in seen["end"]["rows"]] == ["An", "S1", "Bo", "G1", "G3"]
    assert name in seen["end"]["rows"][1]
    assert (seen["slid"]["party"], seen["slid"]["rows"][0]) == ("44", "AnaAC 16 · 24/30")
    assert seen["slid"]["now"].startswith("G1 Scimitar → Ana: 15 +4 = 19")
    assert (seen["back"]["party"], len(seen["back"]["rows"])) == ("50", 5)
    assert seen["played"] == "8"
    assert (seen["overflow"], seen["styled"], seen["images"]) == (0, "grid", 0)


def test_the_page_asks_for_nothing_else():
    page = as_html(gm_recap(skirmish().timeline))
    assert not re.search(r"src=|href=|url\(|@import|https?:", page)
    assert "default-src 'none'" in page


def test_the_page_grows_in_step_with_the_fight():
    def size(count):
        adding = [f"add Grunt ac 9 hp 9 init {number % 20}" for number in range(count)]
        fight = Fight(*adding, "start", *["next", "temp g1 1"] * count)
        return len(as_html(gm_recap(fight.timeline)))

    small, middle, large = size(50), size(100), size(200)
    assert large - middle < 2.2 * (middle - small)
