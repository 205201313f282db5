import pytest

from tracker.errors import BadFile, Refused
from tracker.formats.rule_sets import load_rules


def test_a_rule_set_changes_only_what_it_names(tmp_path):
    (tmp_path / "house.toml").write_text(
        'Extends = "D20"\nCritical-Range = "19"\n[naturals]\ncheck = "Nothing"'
    )
    rules = load_rules("house", tmp_path)
    assert (rules.name, rules.critical_range, rules.target_range) == ("house", 19, (5, 30))
    assert (rules.naturals.check, rules.naturals.save) == ("nothing", "decides")


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ('extends = "d20"\ncritical_rnge = 19', "line 2, critical_rnge", 'Did you mean "critical_range"?'),
        ('extends = "d20"\ncritical_range = 1', "line 2, critical_range", "from 2 to 20"),
        ('extends = "d20"\nmelee = "stre"', "line 2, melee", 'Did you mean "str"?'),
        ('extends = "d20"\n\n[skills]\nluck = "fate"', "line 4, skills, luck", "not an attribute"),
        (
            'extends = "d20"\n[conditions.hexed]\nincludes = ["pron"]',
            "line 3, conditions, hexed, includes",
            "prone",
        ),
        ('extends = "d20"\ndrop = ["skills.flying"]', "line 2, drop", "to drop"),
        ('extends = "dodg"', "line 1, extends", 'Did you mean "dodge"?'),
        ('extends = "house"', "line 1, extends", "leads back"),
        ('version = 2\nextends = "d20"', "line 1, version", "newer version"),
        ('title = "Bare"', "", "is missing"),
    ],
)
def test_a_fault_has_its_line(tmp_path, text, place, words):
    (tmp_path / "house.toml").write_text(text)
    with pytest.raises(BadFile) as caught:
        load_rules("house", tmp_path)
    assert caught.value.place == place
    assert words in caught.value.cause


def test_a_fault_in_a_parent_names_the_parent(tmp_path):
    (tmp_path / "child.toml").write_text('extends = "parent"')
    (tmp_path / "parent.toml").write_text('extends = "d20"\nmonster_hp = "roled"')
    with pytest.raises(BadFile, match=r'parent.toml: line 2, monster_hp: .*Did you mean "rolled"'):
        load_rules("child", tmp_path)


def test_an_unknown_name_lists_the_known():
    with pytest.raises(Refused, match=r"d20, dodge, pf2e, srd-5\.1, srd-5\.2"):
        load_rules("gurps")
