import subprocess
import sys

import pytest
from msgspec.structs import replace

from tracker.dice import RandomDice
from tracker.errors import BadFile, NotStored, Refused
from tracker.formats.encounters import (
    Encounter,
    encounter_path,
    find_encounter,
    recruits_of,
    sample_encounters,
    save_encounter,
    user_encounters,
)
from tracker.formats.parties import party_names, party_path, save_party
from tracker.formats.rule_sets import load_rules
from tracker.library.load import open_encounter, open_party
from tracker.library.lookup import creature_names, find_creature
from tracker.library.spells import find_spell, spell_names
from tracker.model import action as a
from tracker.model import commands as c
from tracker.model.creature import Creature
from tracker.model.state import Effect, Expiry, Recruit, State
from tracker.rules.resolve import resolve

BRUTE = '[[creature]]\nname = "Brute"\nac = 12\nhp = 20\n'
ACTION = BRUTE + '[[creature.action]]\nname = "Hit"\n'
SAMPLES = [each.name for each in sample_encounters()]


@pytest.fixture
def read(tmp_path):
    def read(text, name="fight.toml", rules=None):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return open_encounter(tmp_path / name, rules)

    return read


def play(rules, recruits, *commands):
    state = State()
    for command in (c.Add(tuple(recruits)), *commands):
        _, state = resolve(rules, state, command, RandomDice(1))
    return state


def saved_and_read(path, encounter):
    save_encounter(path, encounter)
    return replace(open_encounter(path), source=encounter.source)


def dice(text, kind=""):
    return (a.DamagePart(text, kind),)


def test_a_flat_creature(read, tmp_path):
    encounter = read(
        'Title = "Mill"\n[[Creatures]]\nName = "Ana"\nPC = "yes"\nAC = "16"\nHP = 12\n"Max HP" = 30\n'
        'Strength = 16\nDEX = "+12"\nprof = "Str, Athletics"\nresist = ["Fire"]\ninit = 14\ninit_bonus = 3\n'
        'conditions = "Poisoned, exhaustion 2"\nslots = [2]\nspent = { Slot_1 = 1 }'
    )
    creature = Creature(
        "Ana",
        16,
        30,
        attributes={"str": 16, "dex": 12},
        proficient=("str", "athletics"),
        resist=("fire",),
        initiative=3,
        slots=(2,),
    )
    effects = (Effect(0, "poisoned"), Effect(0, "exhaustion", 2))
    ana = Recruit(creature, side="party", initiative=14, hp=12, effects=effects, spent={"slot 1": 1})
    assert encounter == Encounter("Mill", load_rules("d20"), "", (ana,), str(tmp_path / "fight.toml"))


def test_json_and_the_words_of_dodge(read):
    text = (
        '{"rules": "dodge", "creatures": [{"name": "Imp", "dodge": 13, "hp": 5, "agility": 3, "count": 2}]}'
    )
    assert read(text, "f.json").recruits == (Recruit(Creature("Imp", 13, 5, attributes={"agility": 3}), 2),)


PRONE = a.AddEffect("prone")


@pytest.mark.parametrize(
    ("fields", "steps"),
    [
        ('attack = 4\ndamage = "1D6 + 2 Slashing"', [a.Attack(4, damage=dice("1d6+2", "slashing"))]),
        ('attack = "Ranged +5"\ndamage = 3', [a.Attack(5, "ranged", dice("3"))]),
        ('attack = 0\ncondition = "prone"', [a.Attack(0, hit=(PRONE,))]),
        ('attack = "melee"\nattribute = "Dexterity"', [a.Attack(attribute="dex")]),
        ('save = "DC 13 Dexterity"\ndamage = "2d6"\nhalf = true', [a.Save("dex", 13, dice("2d6"), True)]),
        (
            'attack = 4\ndamage = 1\nsave = "con 11"\nsave_damage = "2d4 poison"\ncondition = "prone"',
            [
                a.Attack(
                    4, damage=dice("1"), hit=(a.Save("con", 11, dice("2d4", "poison"), failure=(PRONE,)),)
                )
            ],
        ),
        ('damage = "1d4+1 force"\ntimes = 3', [a.Damage(dice("1d4+1", "force"), times=3)]),
        ('heal = "1d8"\ntemp_hp = 5\nto = "self"', [a.Heal("1d8", "self"), a.TempHp("5", "self")]),
        ('condition = "blinded"\nduration = 2', [a.AddEffect("blinded", a.Duration(2))]),
        ('guard = "half"', [a.Guard(halve=True)]),
        (
            'steps = [{step = "Save", save = "WIS", dc = 9, success = {step = "damage", damage = "1 Fire"}}]',
            [a.Save("wis", 9, success=(a.Damage(dice("1", "fire")),))],
        ),
    ],
)
def test_flat_actions(read, fields, steps):
    assert read(ACTION + fields).recruits[0].creature.actions == (a.Action("Hit", tuple(steps)),)


def test_multiattack_recharge_and_qualities(read):
    text = (
        'attack = 1\ndamage = "1 silvered"\n[[creature.action]]\nname = "All"\nmultiattack = "2 hit, HIT"\n'
    )
    hit, both = read(f'{ACTION}{text}recharge = "5–6"').recruits[0].creature.actions
    assert hit.qualities == ("silvered",)
    assert (both.steps, both.recharge) == ((a.Use("Hit", 2), a.Use("Hit")), 5)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("", "", "empty"),
        ('titel = "x"', "line 1, titel", 'Did you mean "title"?'),
        ("version = 2\nnovelty = 1", "line 1, version", "newer version"),
        ('rules = "dogde"', "line 1, rules", 'Did you mean "dodge"?'),
        ('party = "nobody"', "line 1, party", "no party"),
        ('[[member]]\nname = "Ana"', "line 1, member", "This is a party"),
        (BRUTE * 2 + "hiden = true", "line 9, creature 2 (Brute), hiden", 'Did you mean "hidden"?'),
        (BRUTE.replace("20", "0"), "line 4, creature 1 (Brute), hp", "from 1"),
        (BRUTE.replace("12", "-1"), "line 3, creature 1 (Brute), ac", "from 0"),
        ('rules = "dodge"\n' + BRUTE, "line 4, creature 1 (Brute), ac", '"dodge"'),
        (BRUTE + "defence = 3", "line 5, creature 1 (Brute), defence", "one field"),
        (BRUTE + "initiative = 3", "line 5, creature 1 (Brute), initiative", "init_bonus"),
        (BRUTE + "current_hp = 21", "line 5, creature 1 (Brute), current_hp", "0 to 20"),
        (BRUTE + 'resist = "fier"', "line 5, creature 1 (Brute), resist", 'Did you mean "fire"?'),
        (BRUTE + 'conditions = ["posioned"]', "line 5, creature 1 (Brute), conditions 1", "poisoned"),
        (BRUTE + "spent = { reactoin = 1 }", "line 5, creature 1 (Brute), spent, reactoin", '"reaction"'),
        (BRUTE + 'spells = ["firebal l"]', "line 5, creature 1 (Brute), spells 1", '"Fireball"'),
        (BRUTE + "count = 1500\n" + BRUTE + "count = 501", "line 1, creature", "2,000"),
        ('[[creature]]\nname = "Gobiln"\nhp = 3', "line 2, creature 1 (Gobiln), name", 'both "ac" and "hp"'),
        (
            ACTION + 'damage = "1d6 slahing"',
            "line 7, creature 1 (Brute), action 1 (Hit), damage",
            '"slashing"',
        ),
        (ACTION + 'save = "dex"', "line 7, creature 1 (Brute), action 1 (Hit), save", "its DC"),
        (ACTION + 'attack = "well"', "line 7, creature 1 (Brute), action 1 (Hit), attack", "its bonus"),
        (ACTION + "damage = 1\nhalf = true", "line 8, creature 1 (Brute), action 1 (Hit), half", '"save"'),
        (ACTION + "attack = 1\ntimes = 0", "line 8, creature 1 (Brute), action 1 (Hit), times", "from 1"),
        (ACTION + 'multiattack = "Hit"', "line 6, creature 1 (Brute), action 1 (Hit)", "circle"),
        (
            '[[creature]]\nname = "ogre"\n[[creature.action]]\nname = "Greatclub"\ndamage = "3d8"',
            "line 4, creature 1 (ogre), action 1 (Greatclub)",
            "give its attack",
        ),
    ],
)
def test_a_fault_has_its_line_and_a_way_out(read, text, place, words):
    with pytest.raises(BadFile) as caught:
        read(text)
    assert caught.value.place == place
    assert words in caught.value.cause


def test_library_creatures_with_changes(read):
    plain, boss, second = read(
        'rules = "srd-5.1"\ncreature = ["3 goblin", { library = "goblin", name = "Snik", hp = 18, int = 16,'
        ' spells = [{ name = "burning hands", uses = 2 }], action = { name = "scimitar", attack = 7 } },'
        ' { name = "snik", wave = 2 }]'
    ).recruits
    assert (plain.count, plain.creature.name, plain.creature.hp, plain.creature.hit_dice) == (
        3,
        "Goblin",
        7,
        "2d6",
    )
    snik = boss.creature
    assert (snik.name, snik.defence, snik.hp, snik.hit_dice) == ("Snik", 15, 18, "")
    assert [each.name for each in snik.actions] == ["Scimitar", "Shortbow", "Burning Hands"]
    assert snik.actions[0].steps == (a.Attack(7),)
    assert (snik.actions[2].uses, snik.actions[2].steps[0].dc) == (2, 8 + 2 + 3)
    assert second == Recruit(snik, wave=2)


def test_rules_given_by_the_caller_win(read):
    assert read('rules = "d20"\n' + BRUTE, rules=load_rules("srd-5.1")).rules.name == "srd-5.1"


@pytest.mark.parametrize("name", ["srd-5.1", "srd-5.2", "dodge"])
def test_every_bundled_creature_and_spell_survives_saving(tmp_path, name):
    rules = load_rules(name)
    caster = Creature("Caster", 10, 10, level=5)
    caster = replace(caster, actions=tuple(find_spell(rules, each, caster) for each in spell_names(rules)))
    creatures = [caster, *(find_creature(rules, each) for each in creature_names(rules))]
    encounter = Encounter("All", rules, "Two\nlines", tuple(map(Recruit, creatures)))
    assert saved_and_read(tmp_path / "all.toml", encounter) == encounter


@pytest.mark.parametrize("suffix", ["toml", "json"])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_survives_saving(tmp_path, name, suffix):
    encounter = open_encounter(name)
    assert encounter.source == f"sample:{name}"
    assert saved_and_read(tmp_path / f"copy.{suffix}", encounter) == encounter


@pytest.mark.parametrize("name", SAMPLES)
def test_every_action_of_a_sample_can_be_taken(name):
    encounter = open_encounter(name)
    recruits = [replace(each, wave=None) for each in encounter.recruits]
    state = play(encounter.rules, recruits, c.Start())
    party = [each for each in state.fighters() if each.side == "party"]
    assert len(party) == 4
    for who in state.fighters():
        assert who.creature.actions
        target = next(each for each in state.fighters() if each.side != who.side)
        for action in who.creature.actions:
            trades_slots = any(getattr(step, "resource", "") == "slot" for step in action.steps)
            if action.kind not in ("reaction", "lair") and not trades_slots:
                command = c.UseAction((who.id,), action.name, (target.id,))
                assert resolve(encounter.rules, state, command, RandomDice(2))[0]


def test_usual_actions_are_saved_flat(tmp_path):
    save_encounter(tmp_path / "f.toml", open_encounter("the-salt-mine"))
    text = (tmp_path / "f.toml").read_text()
    assert 'save = "reflex 12"' in text
    assert "dodge = 14" in text
    assert "steps" not in text


def test_a_rule_set_that_its_name_would_not_find_goes_into_the_file(tmp_path, read):
    (tmp_path / "grim.toml").write_text('extends = "d20"\ndefence = "Speed"\n[attributes]\nlevel = "Level"')
    encounter = read(
        'rules = "grim.toml"\n[[creature]]\nname = "A"\ndefence = 9\nhp = 1\nattributes.level = 4'
    )
    assert saved_and_read(tmp_path / "beside.toml", encounter) == encounter
    assert 'rules = "grim"' in (tmp_path / "beside.toml").read_text()
    assert saved_and_read(tmp_path / "elsewhere" / "far.toml", encounter) == encounter


def test_a_sample_is_never_written_over():
    with pytest.raises(NotStored, match="samples"):
        save_encounter(find_encounter(SAMPLES[0]), Encounter("x", load_rules()))


def test_finding_and_listing():
    sample = find_encounter("Ambush at the Ford")
    own = encounter_path("Ambush at the ford")
    save_encounter(own, Encounter("Mine", load_rules("dodge")))
    (own.parent / "broken.toml").write_text("=")
    assert find_encounter("ambush-at-the-ford") == own
    assert find_encounter("sample:ambush-at-the-ford") == sample
    assert [(each.name, each.title, each.rules) for each in user_encounters()] == [
        ("ambush-at-the-ford", "Mine", "dodge"),
        ("broken", "broken", ""),
    ]
    assert encounter_path("../../x").parent == own.parent
    with pytest.raises(Refused, match='Did you mean "the-salt-mine"'):
        find_encounter("salt-mine")


def test_the_first_sample_loads_no_library():
    code = (
        "import sys; from tracker.library.load import open_encounter;"
        "open_encounter('ambush-at-the-ford'); sys.exit('tracker.library.lookup' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_moment_of_a_fight(tmp_path):
    rules, rat = load_rules(), Creature("Rat", 10, 9)
    wyrm = Creature("Wyrm", 15, 50, actions=(a.Action("Quake", kind="lair"),))
    late = Recruit(rat, 2, wave=3)
    state = play(
        rules,
        [Recruit(rat, 4), Recruit(wyrm, hidden=True), late],
        c.DealDamage((3,), dice("4")),
        c.AddCondition((3,), "poisoned"),
        c.AddCondition((1,), "blinded", duration=a.Duration(2)),
        c.Remove((4,)),
    )
    recruits = recruits_of(rules, state)
    hurt = Recruit(rat, hp=5, effects=(Effect(0, "poisoned"),))
    blind = Recruit(rat, effects=(Effect(0, "blinded", expiries=(Expiry(None, round=2),)),))
    assert recruits == (blind, Recruit(rat), hurt, Recruit(wyrm, hidden=True), late)
    assert saved_and_read(tmp_path / "f.toml", Encounter("Now", rules, "", recruits)).recruits == recruits


def test_a_party_carries_its_wounds_into_the_next_fight(read):
    rules = load_rules()
    state = play(
        rules,
        open_encounter("ambush-at-the-ford").recruits,
        c.Start(),
        c.DealDamage((1,), dice("10")),
        c.DealDamage((4,), dice("24")),
        c.AddCondition((2,), "exhaustion", 2),
        c.ChangeResource((3,), "slot 1", 3),
        c.ChangeResource((3,), "reaction", 1),
    )
    save_party("The Night Watch", rules, recruits_of(rules, state))
    assert party_names() == ["the-night-watch"]
    assert all(each.initiative is None for each in open_party("the night watch"))
    ana, brannoch, isolde, wick, brute = play(
        rules, read('party = "The Night Watch"\n' + BRUTE).recruits
    ).creatures.values()
    assert (ana.hp, ana.max_hp, ana.side, brute.side) == (21, 31, "party", "foe")
    assert [(each.name, each.level) for each in brannoch.effects] == [("exhaustion", 2)]
    assert isolde.spent == {"slot 1": 3}
    assert (wick.status, sorted(each.name for each in wick.effects)) == ("dying", ["prone", "unconscious"])


def test_a_party_of_another_game_says_so():
    save_party("crew", load_rules("dodge"), open_encounter("the-salt-mine").recruits)
    with pytest.raises(BadFile, match="made for dodge"):
        open_party("crew", load_rules("d20"))
    with pytest.raises(Refused, match='Did you mean "crew"'):
        open_party("craw")


def test_an_empty_party_replaces_nothing():
    with pytest.raises(Refused, match="nobody"):
        save_party("none", load_rules(), [Recruit(Creature("Rat", 10, 1))])
    assert not party_path("none").exists()


def test_a_skill_of_ones_own_is_saved_as_it_was_read(tmp_path, read):
    encounter = read(
        'rules = "dodge"\n[[creature]]\nname = "A"\ndodge = 9\nhp = 1\nskills = { herb_lore_ = 4 }'
    )
    assert encounter.recruits[0].creature.skills == {"herb lore": 4}
    assert saved_and_read(tmp_path / "copy.toml", encounter) == encounter
