"""Characters in the forms."""

import re

from tests.ui.playing import session_after
from tests.ui.prepare.making import fill, go_to


def test_a_member_is_made_from_a_class_and_a_weapon(builder):
    builder.press("Mbo<enter>15<enter><enter>barbarian 5<enter>str 18 con 16<enter>maul mastery<ctrl+s>")
    bo = builder.view.encounter.recruits[0].creature
    assert (bo.hp, [action.name for action in bo.actions[:3]]) == (55, ["Maul", "Extra Attack", "Rage"])


def test_the_editor_levels_a_character_up_and_works_its_figures_out_again(play):
    fight = play(
        session_after("add Bo pc barbarian 4 ac 15 str 18 con 16 weapon maul", "bo -5", "use rage by bo")
    )
    fight.press("e<enter>")
    fill(fight, str="20")
    go_to(fight, "Class, feats, weapons")
    fight.press("<enter><ctrl+u>barbarian 5")
    assert "Gains Extra Attack" in fight.text
    fight.press("<ctrl+s>S")
    bo = fight.who("Bo")
    assert (bo.hp, bo.max_hp, bo.spent, bo.effects[0].name) == (50, 55, {"Rage": 1}, "Rage")
    assert bo.creature.actions[0].steps[0].damage[0].dice == "2d6+5"
    assert bo.creature.build.without == ()


def test_a_number_key_asks_for_the_points_or_the_slot(play):
    fight = play(session_after("add Bo pc paladin 1 sorcerer 2 ac 15", "bo -9", "start"), size=(120, 40))
    for name, answer in (("Lay on Hands", 2), ("Convert Slot", 1)):
        key = re.search(rf"([1-9]) {name}", fight.text)[1]
        fight.press(f"{key}{answer}<enter>")
    assert (fight.who("Bo").hp, fight.who("Bo").spent) == (11, {"Lay on Hands": 2, "slot 1": 1})


def test_a_game_without_classes_does_not_suggest_one(start):
    player = start()
    player.press("<ctrl+t>2M")
    assert "Level" in player.text and "class" not in player.text


def test_an_action_that_was_moved_stays_there_through_a_level(play):
    fight = play(session_after("add Bo pc barbarian 4 ac 15 weapon maul"))
    fight.press("e")
    go_to(fight, "Rage")
    fight.press("K")
    go_to(fight, "Class, feats, weapons")
    fight.press("<enter><ctrl+u>barbarian 5<ctrl+s>S")
    assert [action.name for action in fight.who("Bo").creature.actions[:3]] == [
        "Rage",
        "Maul",
        "Extra Attack",
    ]
