from textual import events

from tests.ui.playing import session_after
from tests.ui.prepare.making import STALKER, WATCH, fill, user_file
from tracker.formats.parties import party_names
from tracker.library.load import open_encounter, open_party
from tracker.library.lookup import find_creature
from tracker.library.user_library import shelf
from tracker.model import commands as c


def test_details_change_only_what_was_typed(fight):
    fight.press(":note g2 Limps<enter>")
    fight.point_at("G1")
    fight.press("*E")
    fill(fight, hidden="yes", alias="Shape", own_dice="y")
    goblins = fight.ids("G1", "G2", "G3", "G4")
    assert fight.latest.command == c.SetDetails(goblins, c.Details(hidden=True, alias="Shape", own_dice=True))
    assert fight.who("G2").note == "Limps"


def test_a_wave_is_added_seen_and_called(fight):
    fight.press("Wb2 wolf<enter>W")
    assert [(each.count, each.wave) for each in fight.view.state.reserves] == [(2, 2)]
    assert "2 × Wolf" in fight.text
    fight.press("w")
    assert fight.who("W2").name == "Wolf"


def test_the_party_carries_its_wounds_to_the_next_fight(fight):
    fight.press(":ana -7<enter>:cond bo poisoned<enter>:foes -99<enter>")
    assert "saves the party" in fight.text
    fight.press("<ctrl+s><enter>Lamps<enter>Q<ctrl+n><enter>M<enter>")
    assert [each.label for each in fight.view.order] == ["Ana", "Bo", "Cy", "Di"]
    assert fight.who("Ana").hp == 23
    assert [each.name for each in fight.who("Bo").effects] == ["poisoned"]


def test_saving_the_party_asks_first_and_keeps_whoever_stayed_at_home(fight):
    path = user_file("parties/watch.toml", WATCH)
    fight.press("<ctrl+s>p<enter><enter><escape>")
    assert path.read_text() == WATCH
    fight.press("<ctrl+s>p<enter>y")
    assert "disagree" in fight.text  # the file's Ana has another stat block
    assert path.read_text() == WATCH
    fight.press("<down><enter>")
    assert party_names() == ["watch"]
    assert [each.creature.name for each in open_party("watch")] == ["Ana", "Eli", "Bo", "Cy", "Di"]


def test_a_fight_is_saved_as_an_encounter_with_its_foes_unhurt_or_as_they_are(fight):
    fight.press(":g1 -99<enter><ctrl+s>eDen<ctrl+s>")
    goblins = open_encounter("den").recruits[4]
    assert (goblins.count, goblins.hp, goblins.initiative) == (4, None, None)
    fight.press("<ctrl+s>eDen<tab>as<enter>")
    assert open_encounter("den").recruits[4] == goblins
    fight.press("y")
    assert open_encounter("den").recruits[4].status == "dead"


def test_a_pasted_stat_block_attacks_at_once(fight):
    fight.send(events.Paste(STALKER))
    assert "Left as a note" in fight.text
    assert "Sink" in fight.text
    fight.press("<enter>1")
    command = fight.latest.command
    assert (command.actors, command.action) == (fight.ids("M1"), "Bite")
    assert fight.view.state.creatures[command.targets[0]].side == "party"
    assert not set(shelf())


def test_a_paste_that_comes_as_keys_does_nothing_to_the_fight(fight):
    count = len(fight.view.entries)
    fight.press("Y" + STALKER.replace("\n", "<enter>") + "<ctrl+d>++<enter>")
    assert len(fight.view.entries) == count + 1
    assert fight.who("M3").hp == 45


def test_what_cannot_be_read_stays_in_the_paste_area(fight):
    head, tail = STALKER.split("Hit Points")
    fight.press("Y")
    fight.send(events.Paste(head))
    assert fight.dialog.message
    fight.send(events.Paste(f"Hit Points{tail}"))
    assert "Enter adds 1 × Marsh Stalker" in fight.text


def test_a_file_is_read_by_its_path(fight, tmp_path):
    (path := tmp_path / "our heroes.csv").write_text("name,ac,hp\nFen,15,21\nGil,13,18\n")
    fight.press("Y")
    fight.send(events.Paste(f"'{path}' "))
    fight.press("<enter>")
    assert (fight.who("Gil").side, fight.who("Gil").hp) == ("party", 18)


def test_the_library_is_replaced_only_when_asked(fight):
    rules = fight.view.rules
    fight.send(events.Paste(STALKER))
    fight.press("Sq")
    fight.send(events.Paste(STALKER.replace("Class 14", "Class 19")))
    fight.press("S<enter>")
    assert find_creature(rules, "marsh stalker").defence == 14
    fight.press("Sy")
    assert find_creature(rules, "marsh stalker").defence == 19


def test_a_paste_is_put_into_the_words_of_dodge(play):
    player = play(session_after(rules="dodge"))
    player.send(events.Paste(STALKER))
    player.press("<enter>")
    assert player.who("M1").creature.attributes["strength"] == 3


def test_a_paste_on_the_start_screen_goes_to_the_library(start):
    player = start()
    player.send(events.Paste(STALKER))
    player.press("<enter>")
    assert set(shelf()) == {"marsh stalker"}


def test_a_party_for_other_rules_is_not_mixed_with_this_one(fight):
    text = 'rules = "dodge"\nmember = [{ name = "Sefa", dodge = 15, hp = 19, agility = 2 }]'
    path = user_file("parties/party.toml", text)
    fight.press("<ctrl+s>p<enter>")
    assert "Replace it, unread" in fight.text
    assert "keeping Sefa" not in fight.text
    assert path.read_text() == text


def test_a_stat_block_pasted_into_the_bestiary_is_read_and_not_searched_for(fight):
    fight.press("b")
    fight.send(events.Paste(STALKER))
    fight.press("<enter>")
    assert fight.who("M1").name == "Marsh Stalker"
