"""Rule sets are data: a GM's own game runs on the same core."""

import pytest

from tests.table import Table, duel
from tracker.errors import BadFile
from tracker.formats.rule_sets import load_rules

STARFARER = """
defence = "Shields"
attribute_values = "modifier"
melee = "brawn"
ranged = "aim"
initiative = "nerve"
damage_types = ["laser", "kinetic"]
proficiency = [1, 1, 4]
critical_damage = "total_times_two"
attributes = { brawn = "Brawn", aim = "Aim", nerve = "Nerve" }
saves = { grit = "brawn", cool = "Nerve" }
skills = { piloting = "aim" }
dying = { death_saves = false, condition = "offline" }
concentration = { save = "cool", least_dc = 8 }

[conditions.jammed]
modifiers = [{ kind = "disadvantage", on = "attack", when = "ranged" }]

[conditions.offline]
modifiers = [{ kind = "incapacitated" }, { kind = "fail", on = "save", only = "cool" }]
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return write


def test_an_invented_game_shares_no_words_with_ours_and_plays(write):
    path = write("starfarer.toml", STARFARER)
    game = load_rules(path)
    for ours in map(load_rules, ("d20", "dodge")):
        for field in ("attributes", "saves", "conditions"):
            assert not getattr(game, field).keys() & getattr(ours, field).keys()
    table = Table(
        path,
        "add Vex pc shields 12 hp 9 level 3 aim 2 nerve 1 prof cool, Drone shields 15 hp 30 resist laser",
    )
    table.do("action vex zap ranged 1d6+1 laser", "start rolled 10 10")
    assert (table.turn, table.do("attack d1 rolled 9 5")["d1"].hp) == ("Vex", 27)
    assert "vs Shields 15" in table.log
    assert table.do("cond vex jammed", "attack d1 rolled 20 20 5")["d1"].hp == 21
    assert "disadvantage: jammed" in table.log
    assert table.do("concentrate vex hack", "damage vex 1 rolled 3").test.total == 8
    assert (table.do("damage vex 8")["vex"].status, table.has("vex")) == ("stable", ["jammed", "offline"])
    assert table.do("save vex cool 1").test.success is False
    table.refuses("cond d1 prone")
    table.refuses("save d1 dex 10")


def test_house_rules_extend_a_rule_set(write):
    house = 'Extends = "SRD-5.1"\ncritical_range = "19"\n[naturals]\nsave = "Decides"\n'
    house += '[conditions.Flanked]\nmodifiers = [{ kind = "bonus", amount = 2, on = "attacked" }]\n'
    table = duel(write("house.toml", house))
    assert table.do("attack o1 rolled 19").test.critical
    assert table.do("save o1 dex 25 rolled 20").test.success
    assert not table.do("check o1 dex 25 rolled 20").test.success
    assert table.do("cond o1 flanked", "cond o1 prone", "attack o1 rolled 3 4").test.total == 11


def test_the_users_rule_sets_are_found_by_name(home):
    folder = home / "config" / "d20-tracker" / "rules"
    folder.mkdir(parents=True)
    (folder / "Tuesday.toml").write_text('extends = "dodge"\nlair_initiative = 25')
    assert (load_rules("tuesday").lair_initiative, load_rules("tuesday").defence) == (25, "Dodge")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extends = "d20"\ncritcal_range = 19', 'line 2.*Did you mean "critical_range"'),
        ('extends = "d20"\nmelee = "strr"', 'line 2, melee.*Did you mean "str"'),
        ('extends = "d21"', 'line 1, extends.*Did you mean "d20"'),
        ('extends = "bad.toml"', "leads back"),
        ('extends = "d20"\n[conditions.x]\nmodifiers = [{ kind = "bonus", on = "save" }]', "needs an amount"),
        ('extends = "d20"\ndrop = "conditions.prone"', '"prone" is not a condition'),
        ('extends = "d20"\nversion = 2', "newer version"),
        ('defence = "AC"', '"attributes" is missing'),
    ],
)
def test_a_bad_rule_set_is_refused_with_its_place(write, text, message):
    with pytest.raises(BadFile, match=f"bad.toml.*{message}"):
        load_rules(write("bad.toml", text))
