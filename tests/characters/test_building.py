"""Making characters by command and in files, levelling them up, and the user's own options."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from tests.table import Table
from tracker.analysis.odds.actions import action_outlook
from tracker.cli.check import command as check
from tracker.commands import parse
from tracker.errors import BadFile, TrackerError
from tracker.formats.parties import party_path
from tracker.library.keep_party import keep_party
from tracker.model.commands import Edit
from tracker.rules.elements.pools import remaining

MANUAL = (Path(__file__).parents[2] / "docs" / "homebrew.md").read_text("utf-8")
*_, TACTICIAN, SMITH = re.findall(r"^```toml\n(.*?)^```", MANUAL, re.S | re.M)


@pytest.fixture
def write_own(home):
    def write(text):
        path = home / "config" / "d20-tracker" / "characters" / "own.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write


def made(fields, rules="srd-5.2"):
    return Table(rules, f"add Ana pc ac 15 {fields}")["Ana"].creature


def test_a_level_7_character_takes_at_most_80_keys():
    line = "add Ana pc fighter 7 champion ac 18 str 18 con 14 weapon greatsword mastery"
    assert len(f":{line}\n") <= 80
    table = Table("d20", line, "add Oaf ac 10 hp 99", "attack o1 with extra by ana rolled 19 1 1 1 1 1")
    assert (table["Ana"].max_hp, table.test.critical, table["O1"].hp) == (60, True, 99 - 8 - 4)


@pytest.mark.parametrize(
    ("fields", "hp"),
    [
        ("wizard 1 con 14", 8),
        ("barbarian 5 con 16", 55),
        ("wizard 3 con 1", 3),
        ("wizard 1 fighter 2 con 12", 7 + 14),
        ("sorcerer 3 draconic species dwarf", 14 + 3 + 3),
        ("fighter 5 hp 31", 31),
    ],
)
def test_hit_points(fields, hp):
    assert made(fields).hp == hp


@pytest.mark.parametrize(
    ("rules", "fields", "slots"),
    [
        ("srd-5.2", "paladin 1", (2,)),
        ("srd-5.1", "paladin 1", ()),
        ("srd-5.1", "paladin 5", (4, 2)),
        ("srd-5.1", "paladin 5 wizard 1", (4, 2)),
        ("srd-5.2", "paladin 5 wizard 1", (4, 3)),
        ("srd-5.1", "paladin 3 ranger 3", (3,)),
        ("srd-5.1", "ranger 3 fighter 9", (3,)),
        ("srd-5.2", "warlock 5 bard 1", (2, 0, 2)),
        ("srd-5.2", "cleric 20", (4, 3, 3, 3, 3, 2, 2, 1, 1)),
    ],
)
def test_slots(rules, fields, slots):
    assert made(fields, rules).slots == slots


def test_the_first_class_gives_the_saves_and_extra_attacks_do_not_add_up():
    ana = made("monk 5 fighter 5 weapon club")
    assert (ana.proficient, ana.level) == (("str", "dex"), 10)
    assert ana.actions_by_name["Extra Attack"].steps[0].times == 2


@pytest.mark.parametrize(("rules", "uses"), [("srd-5.2", 4), ("srd-5.1", 1)])
def test_two_classes_channel_divinity(rules, uses):
    table = Table(rules, "add Ana pc ac 15 cleric 2 paladin 3")
    assert remaining(table.session.rules, table["Ana"], "Channel Divinity") == uses


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("add Bo pc fighter 5", "what Bo wears"),
        ("add Bo pc fighter 21 ac 12", "from 1 to 20"),
        ("add Bo pc fighter 5 lore ac 12", "subclass of the Fighter"),
        ("add Bo pc fighter 5 ac 12 feat agonizing blast", "is for a warlock"),
        ("add Bo pc fighter 5 ac 12 species ent", "species"),
        ("action ana unarmed strike mastery", "no mastery"),
        ("level ana", "has no class"),
        ("edit ana hidden", "no part of a stat block"),
        ("rest short ana 1", "no class"),
    ],
)
def test_refusals(line, because):
    Table("d20", "add Ana pc ac 10 hp 10").refuses(line, because)


@pytest.mark.parametrize("name", ["Spiritual Weapon", "Old Wizard 2", "spiritual weapon", "rare species"])
def test_a_name_may_hold_the_word_of_a_field(name):
    (who,) = Table("d20", f"add {name} ac 10 hp 5").state.fighters()
    assert (who.name, who.creature.build) == (name.title(), None)


def test_a_weapon_or_a_hand_made_attack_joins_extra_attack():
    table = Table(
        "d20", "add Ana pc fighter 5 ac 15 str 18, Oaf ac 10 hp 99", "action ana chair +3 1d4 bludgeoning"
    )
    table.do("action ana +2 longsword", "attack o1 with extra chair by ana rolled 10 1 10 1")
    assert [test.total for test in table.tests] == [13, 13]
    assert table.do("attack o1 by ana rolled 10 1").test.total == 19


def test_a_sheets_finished_figures_are_not_added_to():
    table = Table.of_toml(
        """[[creature]]
        name = "Ana"
        pc = true
        ac = 15
        dex = 18
        cha = 18
        class = "paladin 6"
        feats = "archery, alert"
        init_bonus = 7
        saves = { dex = 8 }
        weapons = [{ name = "longbow", attack = 9, damage = "1d8+4" }]""",
        "add Oaf ac 10 hp 99",
    )
    assert table.do("attack o1 by ana rolled 10").test.total == 19
    assert table.do("save ana dex 10 rolled 10").test.total == 18
    assert table.do("init ana roll rolled 10")["Ana"].initiative == 17


def test_a_level_keeps_wounds_conditions_and_what_is_spent():
    table = Table(
        "d20", "add Ana pc wizard 4 ac 12 hp 30 con 14 int 16 dc 14, Oaf ac 10 hp 99", "learn ana fire bolt"
    )
    table.do("ana -7", "ana poisoned", "spend ana slot 1", "level ana")
    ana = table["Ana"]
    assert (ana.hp, ana.max_hp, ana.spent, table.has("Ana")) == (29, 36, {"slot 1": 1}, ["poisoned"])
    assert (ana.creature.slots, ana.creature.spell_dc) == ((4, 3, 2), 15)
    assert ana.creature.actions_by_name["Fire Bolt"].steps[0].damage[0].dice == "2d10"
    table.do("level ana fighter").refuses("level ana", "in which class")
    assert table.do("edit ana con 16 wizard 6 evoker")["Ana"].creature.level == 7


def test_a_party_file_keeps_the_short_form_and_takes_a_level_in_one_edit(tmp_path):
    table = Table(
        "d20", "add Bo pc barbarian 4 ac 15 str 18 con 16 weapon maul mastery", path=tmp_path / "one.jsonl"
    )
    keep_party(table.do("use rage by bo", "bo -10 fire", "rest short bo 1 rolled 1").session, "heroes")
    path = party_path("heroes")
    text = path.read_text("utf-8")
    assert 'class = "Barbarian 4"' in text
    assert not re.search("action|trait|^hp", text, re.M)
    path.write_text(text.replace("Barbarian 4", "Barbarian 5"), "utf-8")
    later = Table("d20", "add party heroes", path=tmp_path / "two.jsonl")
    assert (later["Bo"].hp, later["Bo"].max_hp, later["Bo"].spent) == (39, 55, {"Hit Dice": 1})
    assert "Extra Attack" in later["Bo"].creature.actions_by_name
    keep_party(later.do("level bo").session, "heroes")
    assert 'class = "Barbarian 6"' in path.read_text("utf-8")
    path.write_text(text.replace("Barbarian 4", "Barbarian 1"), "utf-8")
    assert Table("d20", "add party heroes")["Bo"].hp == 15


def test_the_manuals_subclass_with_manoeuvres(write_own):
    write_own(TACTICIAN)
    table = Table("d20", "add Ana pc fighter 7 tactician ac 18 str 18 feat leg sweep,sure thrust weapon mace")
    table.do("add Oaf ac 15 hp 99", "attack o1 leg sweep by ana rolled 10 1 8 2")
    assert (table["O1"].hp, table.tests[1].target, table.has("O1")) == (86, 15, ["prone"])
    table.do("hit o1 12 5 by ana", "adjust ana sure thrust rolled 3")
    assert (table["O1"].hp, remaining(table.session.rules, table["Ana"], "Gambits")) == (81, 3)


def test_the_manuals_origin_under_dodge(write_own):
    write_own(SMITH + '[[origin]]\nname = "Soldier"\nfeature = [{ name = "Drilled", immune = "frightened" }]')
    table = Table(
        "dodge", "add Ana pc dodge 12 hp 20 level 3 strength 2 origin smith weapon battleaxe mastery"
    )
    table.do("add Oaf dodge 10 hp 99 origin soldier", "attack o1 hammer blow by ana rolled 10 1 6 2")
    assert (table["O1"].hp, table.tests[1].name, table.do("ana -9 fire")["Ana"].hp) == (90, "fortitude", 16)
    assert table.do("check ana smithing using strength rolled 10").test.total == 14
    assert table.do("check o1 wrestling rolled 10").test.total == 12
    assert table.do("o1 frightened").has("O1") == ["prone"]


def test_a_class_of_ones_own_under_dodge(write_own):
    write_own(
        '[[class]]\nname = "Reaver"\nhit_die = 10\nsaves = "fortitude"\n'
        'feature = [{ name = "Flurry", level = 4, attacks = 2 }]'
    )
    (who,) = Table("dodge", "add Ana pc reaver 4 dodge 12 endurance 2 weapon spear").state.fighters()
    assert (who.max_hp, who.creature.proficient) == (36, ("fortitude",))
    assert "Extra Attack" in who.creature.actions_by_name


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('10 = "d10"', '10 = "q10"', "Leg Sweep"),
        ('per = "rest"', 'pre = "rest"', "line 9, subclass 1 (Tactician), feature 1 (Gambits), resource"),
        ('"1$die" }]\ntrigger', '"1$dye" }]\ntrigger', 'There is no scale "dye". Did you mean "die"?'),
    ],
)
def test_check_names_the_fault_of_a_character_file(write_own, old, new, fault):
    result = CliRunner().invoke(check, [str(write_own(TACTICIAN.replace(old, new)))])
    assert (result.exit_code, fault in result.output) == (1, True), result.output


@pytest.mark.parametrize("fault", ["[[class]\n", '[[feat]]\nalso = "no name"\n'])
def test_a_broken_file_of_ones_own_costs_only_its_entries(write_own, fault):
    write_own(f'{TACTICIAN}[[origin]]\nname = "Sage"\n[[class]]\nname = "Rogue"\n{fault}')
    table = Table("d20", "add 2 goblin warrior, Bo pc fighter 3 champion ac 12")
    assert table["Bo"].max_hp == 22
    assert Table("dodge", "add Oaf dodge 10 hp 9 origin soldier")["O1"].creature.origin == "soldier"
    for line in ("fighter 3 tactician", "rogue 1", "fighter 1 feat sure thrust"):
        with pytest.raises(TrackerError, match=r"own\.toml"):
            table.do(f"add Cy pc ac 12 {line}")
    with pytest.raises(BadFile, match=r"own\.toml"):
        Table.of_toml('[[creature]]\nname = "Oaf"\ndodge = 9\nhp = 9\norigin = "sage"', rules="dodge")


def test_an_order_of_actions_outlasts_a_level_and_a_save(tmp_path):
    table = Table("d20", "add Bo pc barbarian 4 ac 15 weapon maul", path=tmp_path / "one.jsonl")
    bo = table["Bo"]
    maul, rage, *rest = bo.creature.actions
    table.session.submit(
        replace(
            parse("level bo", table.scene),
            command=Edit({bo.id: replace(bo.creature, actions=(rage, maul, *rest))}),
        )
    )
    keep_party(table.do("level bo").session, "heroes")
    for who in (table["Bo"], Table("d20", "add party heroes")["Bo"]):
        assert [action.name for action in who.creature.actions][:3] == ["Rage", "Maul", "Extra Attack"]


def test_slots_that_were_made_or_have_risen_are_saved_as_they_are(tmp_path):
    table = Table("d20", "add Sol pc sorcerer 5 ac 12, Vex pc warlock 4 ac 12", path=tmp_path / "one.jsonl")
    table.do("use create slot slot 1 by sol", "spend vex slot 2", "level vex")
    assert table["Vex"].spent == {"slot 3": 1}
    keep_party(table.session, "heroes")
    later = Table("d20", "add party heroes")
    assert remaining(later.session.rules, later["Sol"], "slot 1") == 5


def test_the_odds_count_a_feature_that_is_named():
    table = Table("d20", "add Bo pc barbarian 2 ac 12 feat savage attacker weapon mace, Oaf ac 13 hp 99")
    plain, reckless = (
        action_outlook(table.session.rules, table.state, parse(line, table.scene).command)
        for line in ("attack o1 by bo", "attack o1 by bo reckless")
    )
    assert [outlook.attacks[0].success for outlook in (plain, reckless)] == pytest.approx([0.5, 0.75])
    assert (plain.damage, plain.uncounted) == (pytest.approx(0.55 * 3.5), ["the second roll of the damage"])


def test_a_beasts_hit_points_are_not_saved_without_the_beast(tmp_path):
    table = Table("srd-5.1", "add Ash pc druid 2 ac 12", path=tmp_path / "one.jsonl")
    keep_party(table.do("use wild shape into wolf by ash").session, "heroes")
    assert Table("srd-5.1", "add party heroes")["Ash"].temp_hp == 0


@pytest.mark.parametrize(("wisdom", "uses"), [(8, 1), (10, 1), (16, 3)])
def test_uses_by_a_modifier_are_at_least_one(write_own, wisdom, uses):
    path = write_own(
        '[[feat]]\nname = "Calm"\nuses = "$wis"\naction = { name = "Breathe", uses = "$wis", heal = "1d4" }\n'
        'trigger = { on = "damaged", offer = true, spends = "Calm", temp_hp = "2" }'
    )
    assert CliRunner().invoke(check, [str(path)]).exit_code == 0
    table = Table("d20", f"add Ana pc ac 15 hp 9 wis {wisdom} feat calm")
    assert [remaining(table.session.rules, table["Ana"], name) for name in ("Calm", "Breathe")] == [uses] * 2
