"""Casting by key what needs more than a target."""

from tests.ui.playing import session_after


def caster(play, spell):
    commands = "add Ana pc ac 10 hp 9 wis 18 init 20, ogre init 5", f"learn ana {spell}", "start"
    return play(session_after(*commands))


def test_a_change_of_shape_asks_for_the_creature(play):
    player = caster(play, "polymorph")
    player.press("1wolf failure<enter>")
    assert "Polymorph" in player.words
    assert player.view.order[1].creature.defence == 12


def test_a_lasting_area_catches_whoever_is_under_the_cursor(play):
    player = caster(play, "web")
    player.press("1")
    assert [effect.name for effect in player.view.order[1].effects] == ["Web"]
