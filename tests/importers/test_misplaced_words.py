"""Words that stand where a book would not put them."""

import json

import pytest

from tests.importers.written import HIT, STALKER, TOP, doubts, only
from tests.table import Table
from tracker.cli import main
from tracker.formats.rule_sets import load_rules
from tracker.importers import read_import
from tracker.importers.statblock.accounting import held_figures
from tracker.library.lookup import find_creature

SPIT = "it spits. The target must succeed on a DC 12 Dexterity saving throw or take 4 (1d8) acid damage."
SHOT = "Ranged Weapon Attack: +3 to hit, range 80/320 ft., one target. Hit: 4 (1d6 + 1) piercing damage."


@pytest.mark.parametrize(
    ("opening", "kind"),
    [
        ("As a bonus action,", "bonus"),
        ("As a reaction when it is hit,", "reaction"),
        ("As a bonus action or an action,", "action"),
    ],
)
def test_an_action_is_of_the_kind_that_it_opens_with(opening, kind):
    assert only(f"{STALKER}Spit. {opening} {SPIT}").actions_by_name["Spit"].kind == kind


def test_ranged_attacks_keep_their_own_count():
    routine = "Multiattack. It makes three bone weapon attacks or two ranged attacks."
    action = only(f"{TOP}Actions\n{routine}\nBone Blade. {HIT}\nBone Bow. {SHOT}").actions[0]
    ways = [[(use.action, use.times) for use in way.steps] for way in (action, *action.alternatives)]
    assert ways == [[("Bone Blade", 3)], [("Bone Bow", 2)]]


@pytest.mark.parametrize(("damage", "count"), [("1d8 + 3 piercing", 1), ("3d8 + 1 piercing", 2)])
def test_a_row_is_passed_over_if_it_only_sums_up_an_action(damage, count):
    table = f"| Action | Hit or Save | Damage |\n|---|---|---|\n| Beak | +5 to hit | {damage} |"
    assert len(only(f"{TOP}\n## Actions\n\n{table}\n\n**Beak.** {HIT}\n").actions) == count


@pytest.mark.parametrize("more", ["x 2 for elders", "+ 10 temporary"])
def test_words_after_hit_points_are_reported(more):
    result = read_import(STALKER.replace("(4d10 + 8)", f"(4d10 + 8) {more}"), source="notes.md")
    assert result.creatures[0].hp == 30
    assert doubts(result) == [f'Hit points: 30 is used, without "{more}"']


def test_hit_points_by_a_spells_level_are_still_refused():
    result = read_import(STALKER.replace("(4d10 + 8)", "+ 10 for each spell level"), source="notes.md")
    assert result.failures
    assert not result.creatures


def test_hit_points_as_dice_alone_are_their_average():
    record = {"name": "Reed Stalker", "Armor Class": 13, "Hit Points": "4d10 + 8"}
    assert only(json.dumps(record), "stalker.json").hp == 30
    assert only(STALKER.replace("30 (4d10 + 8)", "4d10 + 8")).hp == 30


def test_stray_words_in_an_attack():
    text = STALKER.replace("to hit", "to hit to hit").replace("+ 3)", "+ 3 damage)")
    assert only(text).actions[0].steps == only(STALKER).actions[0].steps


def test_a_recharge_with_an_underscore():
    assert only(f"{STALKER}Peck (Recharge 4_6). {HIT}").actions_by_name["Peck"].recharge == 4


def test_a_rest_that_must_come_before_the_next_use():
    limit = "Once it uses this feature, it must finish a short or long rest before it can use it again."
    action = only(f"{STALKER}Peck. {HIT} {limit}").actions_by_name["Peck"]
    assert (action.uses, action.per) == (1, "rest")


def test_a_count_in_a_bonus_actions_name_is_reported():
    result = read_import(f"{STALKER}Bonus Actions\nPeck 2x. {HIT}", source="notes.md")
    assert doubts(result) == ["Peck 2x: the tracker will not apply its count of 2"]


def test_add_takes_a_name_with_a_comma(tmp_path):
    path = tmp_path / "stalker.txt"
    path.write_text(STALKER.replace("Reed Stalker", "Stalker, Reed"))
    with pytest.raises(SystemExit, match="0"):
        main(["import", str(path)])
    table = Table("srd-5.2", "add stalker, reed hp 7, wolf, ogre")
    assert [table[who].hp for who in ("s1", "w1", "o1")] == [7, 11, 68]


def test_dice_that_mount_with_a_level_count_as_applied():
    glaive = find_creature(load_rules("srd-5.1"), "bearded devil").actions_by_name["Glaive"]
    assert "1d10" in held_figures(glaive)


def test_words_after_the_hit_points_of_a_bundled_name():
    assert only(STALKER.replace("Reed Stalker", "Guard").replace("+ 8)", "+ 8) x 2 for elders")).hp == 30


def test_a_row_of_dashes_only_points_to_its_entry():
    rows = "| Multiattack | - | - | - |\n| Beak | +5 to hit | 1d8 + 3 piercing | - |"
    table = f"| Action | Hit or Save | Damage | On Save |\n|---|---|---|---|\n{rows}"
    entries = f"**Multiattack.** It makes two Beak attacks.\n\n**Beak.** {HIT}"
    result = read_import(f"{TOP}\n## Actions\n\n{table}\n\n{entries}\n", source="notes.md")
    assert list(result.creatures[0].actions_by_name) == ["Multiattack", "Beak"]
    assert doubts(result) == []


def test_a_level_of_the_exhaustion_condition_hangs_on_its_save():
    save = "The target must succeed on a DC 12 Constitution saving throw or suffer one level of exhaustion"
    actions = only(f"{STALKER}Parch. {save} condition.").actions
    assert [action.name for action in actions] == ["Beak", "Parch"]
    assert actions[1].steps[0].failure[0].name == "exhaustion"
