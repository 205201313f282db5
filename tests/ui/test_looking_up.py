"""Reading rules in mid-turn, and marking who is in an area."""

from tests.ui.playing import PARTY, session_after
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Area, Trigger
from tracker.model.state import Recruit

BURN = Trigger(("turn_start",), (a.Damage((a.DamagePart("3", "fire"),)),))
HEAT = Trait("Heat", "It is hot close by.", (Area((BURN,)),))
STENCH = Trait("Stench", elements=(Area((BURN,)),))
SULK = Trait("Sulk", elements=(Trigger(("damaged",), (a.TempHp("2"),), offer=True),))


def against(play, *traits):
    imp = Recruit(Creature("Imp", 10, 30, traits=traits), initiative=30)
    return play(session_after(PARTY, "start", recruits=[imp]))


def test_a_spell_is_read_in_mid_turn_within_the_budget(fight):
    fight.press("/fireb<enter>")
    assert all(words in fight.words for words in ("Fireball", "150 f", "8d6"))
    assert fight.strokes <= 8


def test_what_the_target_bears_comes_first_with_all_that_it_includes(fight):
    fight.press(":cond ana paralyzed<enter>")
    fight.point_at("Ana")
    fight.press("/<enter>")
    assert "Paralyzed (on Ana)" in fight.words and "Incapacitated:" in fight.words


def test_a_trait_is_read_with_how_it_runs(play):
    player = against(play, HEAT)
    player.press("/heat<enter>")
    assert "It is hot close by" in player.words and "3 fire" in player.words


def test_one_key_marks_an_area_and_the_list_and_the_turn_say_so(play):
    player = against(play, HEAT)
    assert "Z marks who is in I1's Heat" in player.words
    first = player.view.order[1].label
    player.point_at(first)
    player.press("Z")
    assert f"Next: {first} starts in Heat" in player.words
    assert any("in Heat" in row[:40] for row in player.rows[:8])
    hp = player.who(first).hp
    player.press("n")
    assert f"{first}'s turn starts in Heat" in player.words and player.who(first).hp == hp - 3
    player.point_at(first)
    player.press("Z")
    assert not player.who(first).effects


def test_with_several_areas_a_menu_asks_which(play):
    player = against(play, HEAT, STENCH)
    player.point_at("Bo")
    player.press("Z2")
    assert [effect.name for effect in player.who("Bo").effects] == ["Stench"]


def test_an_offer_is_pointed_out(play):
    player = against(play, SULK)
    player.press(":i1 -3<enter>")
    assert "m for I1's Sulk" in player.words
