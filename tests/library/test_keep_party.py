"""Saving a party writes what one fight changed, into the file as it now is."""

import json
import tomllib
from difflib import ndiff

import pytest
from msgspec.structs import replace

from tests.table import Table
from tracker.config.backups import backups
from tracker.errors import BadFile, NotStored
from tracker.formats.parties import party_path, save_party
from tracker.formats.rule_sets import load_rules
from tracker.library.keep_party import keep_party
from tracker.library.load import open_encounter, open_party
from tracker.library.party_merge import PartyConflict
from tracker.model.commands import Edit
from tracker.model.requests import Request
from tracker.session import Session

HEROES = """\
# Tuesday's table
title = "The Heroes"
rules = "srd-5.1"
notes = "They owe the inn #3."

[[member]]
name = "Ana"  # Sam plays her
AC = 16
hp = 30
level = 3

# The bard
[[member]]
name = "Bo"
ac = 12
hp = 20
current_hp = 15  # the owlbear
slots = [2]
conditions = "exhaustion 1"

  [[member.action]]
  name = "Lute"  # heirloom
  attack = 3
  damage = "1d4 bludgeoning"
"""
ANA_AT_23 = HEROES.replace("level = 3\n", "level = 3\ncurrent_hp = 23\n")


def write(text, name="heroes.toml"):
    path = party_path("heroes").with_name(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def text():
    return party_path("heroes").read_bytes().decode()


def health():
    return [(member.creature.name, member.hp) for member in open_party("heroes")]


def keep(table, *ways):
    keep_party(table.session, "heroes", preferred=ways)


def conflicts(table):
    before = text()
    with pytest.raises(PartyConflict) as refusal:
        keep(table)
    assert text() == before
    return refusal.value.conflicts


@pytest.fixture
def fight(tmp_path):
    write(HEROES)
    numbers = iter(range(100))

    def begin(*commands, add="add party heroes", **options):
        path = tmp_path / f"{next(numbers)}.jsonl"
        return Table("d20", *filter(None, (add, *commands)), path=path, **options)

    return begin


def branch(table, tmp_path):
    other = Table()
    other.session = Session.begin(table.session.rules, start=table.state, path=tmp_path / "branch.jsonl")
    return other


def test_a_fight_that_changed_nothing_writes_nothing(fight):
    keep(fight("add goblin", "start", "next", "next", "next"))
    assert (text(), backups()) == (HEROES, [])


def test_a_wound_is_one_more_line_and_the_version_before_is_kept(fight):
    keep(fight("ana -7"))
    assert text() == ANA_AT_23
    assert backups()[0].versions[0].read_text() == HEROES


def test_changes_are_written_in_the_files_own_words(fight):
    keep(fight("bo -5", "cond bo exhaustion 2", "cond bo poisoned"))
    assert text() == HEROES.replace("= 15 ", "= 10 ").replace("exhaustion 1", "exhaustion 2, poisoned")


def test_a_comment_outlives_its_line(fight):
    keep(fight("heal bo 5"))
    assert text() == HEROES.replace("current_hp = 15  # the", "# the")


def test_line_ends_and_a_byte_order_mark_stay(fight):
    write("\ufeff" + HEROES.replace("\n", "\r\n"))
    keep(fight("ana -7"))
    assert text() == "\ufeff" + ANA_AT_23.replace("\n", "\r\n")


def test_a_level_up_in_the_file_stays(fight):
    table = fight("ana -7", "action ana sword +5 1d8+3 slashing")
    write(HEROES.replace("hp = 30\nlevel = 3", "hp = 38\nlevel = 4"))
    keep(table)
    ana = open_party("heroes")[0]
    assert (ana.creature.level, ana.creature.hp, ana.hp, len(ana.creature.actions)) == (4, 38, 23, 1)


def test_wounds_never_exceed_a_maximum_that_the_file_lowered(fight):
    table = fight("ana -2")
    write(HEROES.replace("hp = 30", "hp = 25"))
    keep(table)
    assert health()[0] == ("Ana", None)


def test_two_fights_each_save_their_own_changes(fight):
    first, second = fight("ana -7"), fight("bo -5", "cond ana poisoned")
    for table in (first, second, first, second):
        keep(table)
    assert health() == [("Ana", 23), ("Bo", 10)]
    assert [effect.name for effect in open_party("heroes")[0].effects] == ["poisoned"]


@pytest.mark.parametrize(("way", "hp"), [("file", 23), ("fight", 27)])
def test_one_fact_changed_on_both_sides_is_asked_about_once(fight, way, hp):
    first, second = fight("ana -7"), fight("ana -3", "bo -5")
    keep(first)
    (conflict,) = conflicts(second)
    assert conflict.text == "Ana, hit points: 27 in this fight, but changed to 23 in the file."
    keep_party(second.session, "heroes", {conflict.key: way})
    keep(second)
    assert health() == [("Ana", hp), ("Bo", 10)]


def test_time_passing_is_no_conflict_with_an_effect_that_ended(fight):
    keep(fight("effect ana armour +3 ac 8h"))
    table = fight("start", "next", "next", "next", "next")
    keep(fight("clear ana armour"))
    keep(table)
    assert open_party("heroes")[0].effects == ()


def test_saving_again_after_more_play_a_resume_and_an_undo(fight):
    table = fight("ana -7")
    keep(table)
    keep(table.do("ana -3"))
    assert health()[0] == ("Ana", 20)
    table.session = Session.resume(table.session.journal.path)
    keep(table.do("ana -1"))
    assert health()[0] == ("Ana", 19)
    keep(table.do("undo", "undo", "undo"))
    assert text() == HEROES


def test_a_branch_saves_what_happened_before_it_too(fight, tmp_path):
    keep(branch(fight("ana -7"), tmp_path).do("bo -5"))
    assert health() == [("Ana", 23), ("Bo", 10)]


def test_a_branch_goes_on_from_a_save_and_then_its_original_conflicts(fight, tmp_path):
    table = fight("ana -7")
    keep(table)
    keep(branch(table, tmp_path).do("ana -3"))
    assert health()[0] == ("Ana", 20)
    assert len(conflicts(table.do("ana -1"))) == 1


def test_the_fallen_are_saved_and_raised(fight):
    keep(fight("ana -30"))
    keep(fight())
    assert text() == HEROES.replace("level = 3\n", 'level = 3\ncurrent_hp = 0\nstatus = "dying"\n')
    keep(fight("heal ana 4"))
    ana = open_party("heroes")[0]
    assert (ana.hp, ana.status, [effect.name for effect in ana.effects]) == (4, None, ["prone"])


def test_one_who_left_keeps_both_wounds_and_conditions(fight):
    keep(fight("bo -5", "remove bo"))
    assert text() == HEROES.replace("= 15 ", "= 10 ")


@pytest.mark.parametrize(
    ("way", "expected"),
    [("file", [(30, None)]), ("same", [(30, 3)]), ("both", [(30, None), (5, 3)]), ("fight", [(5, 3)])],
)
def test_a_namesake_replaces_nobody_unasked(fight, way, expected):
    table = fight("ana -2", add="add Ana pc ac 10 hp 5")
    assert "may be someone else" in conflicts(table)[0].text
    keep(table, way)
    party = open_party("heroes")
    assert [(member.creature.hp, member.hp) for member in party if member.creature.name == "Ana"] == expected


def test_a_newcomer_joins_once_even_under_a_members_name(fight):
    table = fight("add Ana pc ac 10 hp 5")
    keep(table)
    keep(table.do("damage ana2 1"))
    assert health() == [("Ana", None), ("Bo", 15), ("Ana", 4)]
    assert text().startswith(HEROES)


def test_another_party_is_joined_only_when_asked(fight):
    table = fight(add="add Cy pc ac 9 hp 9")
    assert "another party" in conflicts(table)[0].text
    keep(table, "both")
    assert health() == [("Ana", None), ("Bo", 15), ("Cy", None)]


GUARD = '[[member]]\nname = "Guard"\nac = 16\nhp = 11\n'


def test_twins_stay_apart_through_two_fights(fight):
    write(GUARD * 2)
    first, second = fight("damage guard 1"), fight("damage guard2 2")
    keep(first)
    keep(second)
    assert health() == [("Guard", 10), ("Guard", 9)]


@pytest.mark.parametrize("difference", ["level = 2\n", "temp_hp = 1\n"])
def test_namesakes_are_followed_when_the_file_is_reordered(fight, difference):
    write(GUARD + GUARD + difference)
    table = fight("damage guard 4")
    write(GUARD + difference + GUARD)
    keep(table)
    assert health() == [("Guard", None), ("Guard", 7)]


def test_those_who_share_a_table_are_parted_when_they_differ(fight):
    write(GUARD + "count = 3\n")
    keep(fight("damage guard2 4"))
    assert health() == [("Guard", None), ("Guard", 7), ("Guard", None)]


def test_a_member_is_followed_through_a_new_name_on_either_side(fight):
    table = fight("ana -7")
    table.session.submit(Request(Edit({2: replace(table["bo"].creature, name="Bodo")})))
    write(HEROES.replace('"Ana"', '"Lady A"'))
    keep(table)
    keep(table.do("ana -1", "bo -1"))
    assert health() == [("Lady A", 22), ("Bodo", 14)]


@pytest.mark.parametrize(
    ("way", "expected"),
    [("file", [("Cy", None)]), ("same", [("Cy", 23)]), ("fight", [("Cy", None), ("Ana", 23)])],
)
def test_a_member_who_is_gone_from_the_file_is_asked_about_if_changed(fight, way, expected):
    table = fight("ana -7")
    write('[[member]]\nname = "Cy"\nac = 9\nhp = 40\n')
    assert [conflict.text for conflict in conflicts(table)] == ["Ana is no longer in the file."]
    keep(table, way)
    assert health() == expected


def test_a_fight_whose_journal_has_no_identities_goes_by_stat_blocks(fight):
    recruits = [replace(member, member="") for member in open_party("heroes")]
    table = fight("ana -7", add="", recruits=recruits)
    keep(fight("bo -5"))
    keep(table)
    assert health() == [("Ana", 23), ("Bo", 10)]


def test_without_identities_a_level_up_is_still_the_same_member(fight):
    sheet = HEROES.replace("level = 3", "level = 3\nstr = 16\ndex = 12\ncon = 14\nwis = 11")
    write(sheet)
    table = fight("ana -7", add="", recruits=[replace(member, member="") for member in open_party("heroes")])
    write(sheet.replace("hp = 30\nlevel = 3", "hp = 38\nlevel = 4"))
    keep(table)
    assert (health()[0], open_party("heroes")[0].creature.hp) == (("Ana", 23), 38)


def test_a_json_party_stays_json(fight):
    party_path("heroes").unlink()
    data = tomllib.loads(HEROES)
    write(json.dumps(data, indent=4), "heroes.json")
    keep(fight("ana -7"))
    assert text() == json.dumps(tomllib.loads(ANA_AT_23), indent=4) + "\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('members = ["wolf"]\n', {"members": [{"name": "wolf", "current_hp": 8}]}),
        ('member = "wolf"\n', {"member": [{"name": "wolf", "current_hp": 8}]}),
        ('[member]\nname = "Wolf"\n', {"member": {"name": "Wolf", "current_hp": 8}}),
        (
            'member = [{name = "Wolf", ac = 9, HP = 11, "Max HP" = 30}]',
            {"member": [{"name": "Wolf", "ac": 9, "HP": 8, "Max HP": 30}]},
        ),
    ],
)
def test_short_ways_of_writing_a_member_stay_short(fight, before, after):
    write(before)
    keep(fight("damage wolf 3"))
    assert tomllib.loads(text()) == after


def test_a_library_creature_that_loses_an_action_is_written_whole(fight):
    write('[[member]]\nname = "Wolf"  # Fang\n')
    table = fight()
    table.session.submit(Request(Edit({1: replace(table["wolf"].creature, actions=())})))
    keep(table)
    assert open_party("heroes")[0].creature.actions == ()
    assert 'name = "Wolf"  # Fang' in text()


def test_a_condition_of_other_rules_leaves_the_file_readable_under_its_own(fight):
    conditions = load_rules("d20").conditions
    keep(fight("cond ana flanked", conditions=conditions | {"flanked": conditions["poisoned"]}))
    assert [effect.name for effect in open_party("heroes")[0].effects] == ["flanked"]


@pytest.mark.parametrize("sample", ["ambush-at-the-ford", "the-salt-mine", "the-observatory"])
def test_a_party_that_the_tracker_wrote_changes_only_where_it_was_hurt(sample):
    encounter = open_encounter(sample)
    save_party("heroes", encounter.rules, encounter.recruits)
    before = text().splitlines()
    table = Table(encounter.rules.name, "add party heroes")
    keep(table.do(f"damage {table.state.creatures[1].label} 1"))
    changes = [line for line in ndiff(before, text().splitlines()) if line[0] in "+-"]
    assert changes == [f"+ current_hp = {table.state.creatures[1].hp}"]
    assert health()[0][1] == table.state.creatures[1].hp


def test_a_damaged_or_read_only_file_is_left_alone(fight):
    table = fight("ana -7")
    write(HEROES + "oops")
    with pytest.raises(BadFile):
        keep(table)
    write(HEROES).chmod(0o444)
    with pytest.raises(NotStored, match="read-only"):
        keep(table)
    party_path("heroes").chmod(0o644)
    keep(table)
    assert text() == ANA_AT_23
