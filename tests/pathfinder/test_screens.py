"""What the app shows under `pf2e`."""

import re

import pytest

from tests.remote.phones.room import Room
from tests.ui.playing import Player, session_after
from tests.wording.fights import Fight
from tracker.commands import Scene
from tracker.commands.completion import complete
from tracker.ui.screens.fight.screen import FightScreen
from tracker.wording.lines import plain
from tracker.wording.turn import summary_lines

FIFTH_EDITION = re.compile(
    r"(?i)legendary|\blair|concentrat|bonus action|advantage|\badv\b|death save|\bCR\b|hit dice|radiant"
    r"|poisoned|\bdex \d|save (con|str)|D&D|passive|upcast|surprise|(short|long) rest|multiattack|half prof"
    r"|from level 1"
)


def begun():
    cast = "add Ana pc level 3 ac 19 hp 41 init 20, tallow hexer init 30"
    return session_after(cast, "start", "attack ana", rules="pf2e")


@pytest.mark.parametrize("keys", ["?", "p", "s", "e", "Y", "F", "x", "v", "V", "e<down><down><down><enter>"])
def test_nothing_speaks_of_fifth_edition(keys):
    player = Player(lambda: FightScreen(begun()), size=(120, 200 if keys in "?p" else 40))
    try:
        assert "◆◆◇ · reaction · 1 attack made" in player.text
        player.press(keys)
        assert not FIFTH_EDITION.findall(player.text)
    finally:
        player.close()


def test_nor_is_it_offered_as_a_completion():
    scene = Scene.at_head(begun().timeline)
    words = [found.word for line in ("", "add Bo ", "attack ana ") for found in complete(line, scene)]
    assert "flanked" in words and not FIFTH_EDITION.findall(" ".join(words))


def test_a_phone_has_what_anyone_can_do():
    cast = "add Ana pc ac 19 hp 41 init 20, Post ac 1 hp 9 init 1"
    room = Room(session_after(cast, "start", rules="pf2e"))
    room.seat("Sam", "Ana", "trust").wish("use", action="Raise a Shield")
    assert [effect.name for effect in room["Ana"].effects] == ["shield raised"]


def test_the_amend_menu_asks_how_much_is_resisted():
    session = session_after("add Post ac 1 hp 50", "p1 -12 fire", rules="pf2e")
    player = Player(lambda: FightScreen(session))
    try:
        player.press("m")
        player.press(re.search(r"(\w) P1 resists this damage…", player.text)[1] + "5<enter>")
        assert session.state.creatures[1].hp == 43
    finally:
        player.close()


def test_actions_are_counted_in_one_place():
    player = Player(lambda: FightScreen(begun()), size=(120, 40))
    try:
        player.press(":attack ana<enter>:attack ana<enter>")
        assert "◇◇◇" in player.text
        assert not re.findall("Remaining actions|Spent: actions", player.text)
    finally:
        player.close()


def test_a_critical_hit_says_once_that_it_is_doubled():
    fight = Fight.sample("the-flooded-mill").play("start")
    log = " ".join(fight.log("attack m1 with rapier by pell flanked rolled 20 3 5 2"))
    assert "23 piercing (1d6 [3] +4, plus Sneak Attack 1d6 [2], total ×2, plus Deadly 1d8 [5])" in log


def test_experience_is_not_shared_out():
    fight = Fight.sample("the-flooded-mill").play("start", "p1 -99")
    assert plain(summary_lines(fight.rules, fight.state)[-1]) == "XP: 30 (for each of the party)"
