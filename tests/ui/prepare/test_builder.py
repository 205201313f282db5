import pytest

from tests.ui.prepare.making import ANA, WATCH, fill, go_to, user_file
from tracker.config.folders import user_data
from tracker.library.load import open_encounter

MILL = '# Mind the loft.\ntitle = "Mill"\nparty = "watch"\ncreature = ["2 goblin"]\n'


def names(recruits):
    return [(each.count, each.creature.name) for each in recruits]


def drafts():
    return list(user_data("drafts").glob("*"))


def test_an_encounter_is_built_from_nothing_saved_and_fought(builder):
    builder.press(f"{ANA}b4 gobln<tab>ogre<ctrl+o>")
    fill(builder, wave="3", hidden="y", alias="A Shadow", note="Wants the cheese", group="late")
    assert "650 XP: beyond high" in builder.text  # 4 × 50 + 450, against 400 for one of level 3
    builder.press("<ctrl+s>Cheese Raid<enter>At dusk.<enter>")
    saved = open_encounter("cheese raid")
    ana, _, ogre = saved.recruits
    assert (saved.title, saved.notes) == ("Cheese Raid", "At dusk.")
    assert names(saved.recruits) == [(1, "Ana"), (4, "Goblin"), (1, "Ogre")]
    assert (ana.side, ana.creature.level, ana.creature.actions[0].steps[0].bonus) == ("party", 3, 5)
    assert (ogre.wave, ogre.hidden, ogre.alias, ogre.group) == (3, True, "A Shadow", "late")
    builder.press("nn")
    assert builder.view.state.round == 1
    assert builder.view.state.reserves == (ogre,)
    assert builder.view.session.timeline.header.encounter == saved.source
    assert not drafts()


def test_counts_copies_waves_and_undo(builder):
    builder.press("bwolf<right><right><left><enter>+c<enter>")
    fill(builder, wave="2", count="1", side="a")
    assert [(e.count, e.wave, e.side) for e in builder.view.encounter.recruits] == [
        (3, None, "foe"),
        (1, 2, "ally"),
    ]
    builder.press("xx")
    assert "Nobody is here yet." in builder.text
    builder.press("uuuU")
    assert names(builder.view.encounter.recruits) == [(3, "Wolf"), (1, "Wolf")]


def test_the_bestiary_searches_by_type_and_challenge(builder):
    builder.press("b2 undead cr 1/4")
    assert [each.name for each in builder.view.items] == ["Skeleton", "Zombie"]
    builder.press("<ctrl+u>0 ogre<enter>")
    assert "The count must be from 1" in builder.text


@pytest.mark.parametrize(
    ("texts", "field", "cause"),
    [
        ({"hp": "lots"}, "hp", "A whole number"),
        ({"attack": "+4", "damage": "1d6 sparkly"}, "damage", "not a damage type"),
        ({"damage": "1d6"}, "attack", "Give one"),
        ({"side": "neutral"}, "side", "foe, party or ally"),
        ({"count": "0"}, "count", "from 1 to 2,000"),
    ],
)
def test_an_error_goes_to_its_field_and_nothing_typed_is_lost(builder, texts, field, cause):
    texts = {"name": "Rat", "defence": "10", "hp": "2"} | texts
    builder.press("N")
    fill(builder, **texts)
    form = builder.dialog
    assert form.fields[form.at].name == field
    assert cause in " ".join(builder.text.replace("│", "").split())
    assert f"! {form.fields[form.at].label} " in builder.text
    builder.press("!<backspace>")
    assert form.values.items() >= texts.items()


def test_what_is_not_saved_is_a_draft_after_the_connection_drops(builder, start):
    builder.press("b3 wolf<enter>")
    later = start()
    assert later.view.item.sort == "draft"
    later.press("<enter>")
    assert names(later.view.encounter.recruits) == [(3, "Wolf")]
    later.press("<escape>D")
    assert not drafts()


def test_a_file_is_replaced_only_when_asked_and_keeps_naming_its_party(start):
    party, path = user_file("parties/watch.toml", WATCH), user_file("encounters/m.toml", MILL)
    player = start()
    player.press("mill<ctrl+e><end>+S")
    assert "exists already" in player.text
    player.press("<enter><escape>")
    assert path.read_text() == MILL
    player.press("Sy")
    party.write_text(WATCH.replace("current_hp = 5", "current_hp = 9"))
    _, eli, goblins = open_encounter(path).recruits
    assert (eli.hp, goblins.count) == (9, 3)
    assert path.read_text().startswith("# Mind the loft.")


def test_a_party_that_was_changed_is_copied_and_its_file_left_alone(builder):
    party = user_file("parties/watch.toml", WATCH)
    builder.press("M1xSAlone<enter><enter>")
    assert "is a copy" in builder.text
    assert names(open_encounter("alone").recruits) == [(1, "Eli")]
    assert party.read_text() == WATCH


def test_a_sample_is_saved_as_a_copy(start):
    player = start()
    player.press("salt<ctrl+e>S")
    assert open_encounter(user_data("encounters/the-salt-mine.toml")).recruits == (
        open_encounter("sample:the-salt-mine").recruits
    )


def test_wounds_and_spent_uses_follow_an_edit_so_that_the_file_still_opens(start):
    text = 'creature = [{name = "Imp", ac = 9, hp = 20, current_hp = 15, spent = {Zap = 1}, action = [%s]}]'
    path = user_file("encounters/imp.toml", text % '{name = "Zap", uses = 1, damage = "3"}')
    player = start()
    player.press("imp<ctrl+e>e<enter>")
    fill(player, hp="8")
    go_to(player, "Zap")
    player.press("xSSy")
    (imp,) = open_encounter(path).recruits
    assert (imp.hp, imp.spent, imp.creature.actions) == (8, {}, ())


def test_a_party_is_typed_in_briefly_and_the_screen_says_how_to_save_it(builder):
    builder.press("Mana<enter>16<enter>30<ctrl+s>")
    assert "M adds another, P saves the party" in builder.text
    builder.press("Pcrew<enter>M")
    assert "Ana, as last saved." in builder.text


def test_a_party_for_other_rules_is_marked_and_is_not_the_first_choice(start):
    user_file("parties/watch.toml", WATCH)
    player = start()
    player.press("<ctrl+t>2M")
    assert "unusable" in player.text
    player.press("<enter>")
    assert "New party member" in player.text


def test_the_forecast_is_one_key_away_and_shows_the_difficulty(builder):
    builder.press(f"{ANA}bgoblin<enter>")
    difficulty = builder.rows[-2].strip()
    builder.press("f")
    assert " Forecast" in builder.rows[0]
    assert difficulty in builder.text
    builder.press("<escape>")
    assert " Building" in builder.rows[0]
