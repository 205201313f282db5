import msgspec
import pytest

from tracker.dice import RandomDice, TableDice
from tracker.errors import Ambiguous, Refused
from tracker.formats.rule_sets import load_rules
from tracker.library.spells import find_spell, spell_for, spell_names, spells_of
from tracker.library.step_rewriting import every_step
from tracker.model import action as a
from tracker.model.commands import Add, NextTurn, Start, UseAction
from tracker.model.creature import Creature
from tracker.model.state import Recruit, State
from tracker.rules.resolve import resolve

# Level 5, so +3 proficiency; with +4 from Intelligence, +7 to hit and DC 15.
MAGE = Creature("Mage", 12, 300, level=5, attributes={"int": 18, "wis": 12}, slots=(4,) * 9)
DUMMY = Creature("Dummy", 12, 900)
OLD, NEW = ("srd-5.1",), ("srd-5.2",)


def first(name, libraries=NEW, creature=MAGE, **how):
    return spell_for(name, creature, libraries, **how).steps[0]


def damage(name, libraries=NEW, **how):
    return " + ".join(f"{part.dice} {part.type}" for part in first(name, libraries, **how).damage)


class Table:
    """The mage, whose turn it is, and two dummies with 100 hit points of 900."""

    def __init__(self, rules="srd-5.2", caster=MAGE):
        self.rules, self.caster, self.state = load_rules(rules), caster, State()
        self.do(Add((Recruit(caster, initiative=20), Recruit(DUMMY, 2, initiative=5, hp=100))))
        self.do(Start())

    def do(self, command, *faces):
        _, self.state = resolve(self.rules, self.state, command, TableDice(RandomDice(1), faces))

    def cast(self, name, *faces, on=(2,), slot=None):
        spell = self.caster.actions_by_name.get(name) or find_spell(self.rules, name, self.caster)
        self.do(UseAction((1,), spell.name, on, slot=slot, spell=spell), *faces)

    def __getitem__(self, who):
        return self.state.creatures[who]


def test_fireball_is_bound_to_its_caster():
    assert spell_for("FIREBALL", MAGE, NEW) == a.Action(
        "Fireball",
        (a.Save("dex", 15, (a.DamagePart("8d6", "fire"),), half=True),),
        qualities=("magical",),
        area=True,
        range="150 ft., 20-ft. sphere",
        level=3,
        upcast=a.Upcast("1d6"),
        tags=("evocation",),
    )


@pytest.mark.parametrize(
    ("stated", "to_hit", "dc", "healing"),
    [
        ({}, 7, 15, "2d8+4"),
        ({"casting": "wis"}, 4, 12, "2d8+1"),
        ({"casting": "cha", "attributes": {"cha": 6}}, 1, 9, "2d8-2"),
        ({"attributes": {}}, 3, 11, "2d8"),
        ({"proficiency": 6}, 10, 18, "2d8+4"),
        ({"spell_dc": 20}, 12, 20, "2d8+4"),
        ({"spell_attack": 9}, 9, 17, "2d8+4"),
        ({"spell_dc": 20, "spell_attack": 0}, 0, 20, "2d8+4"),
    ],
)
def test_stated_figures_hold_and_the_rest_are_worked_out(stated, to_hit, dc, healing):
    caster = msgspec.structs.replace(MAGE, **stated)
    assert first("fire bolt", creature=caster).bonus == to_hit
    held = first("hold person", creature=caster)
    assert (held.dc, held.failure[0].duration.dc) == (dc, dc)
    assert first("entangle", creature=caster).failure[0].escape == dc
    assert first("cure wounds", creature=caster).dice == healing


@pytest.mark.parametrize(
    ("level", "dice"), [(1, 1), (4, 1), (5, 2), (10, 2), (11, 3), (16, 3), (17, 4), (20, 4)]
)
def test_cantrips_grow_with_the_caster(level, dice):
    assert damage("fire bolt", caster_level=level) == f"{dice}d10 fire"
    assert damage("sacred flame", OLD, caster_level=level) == f"{dice}d8 radiant"
    blast = first("eldritch blast", caster_level=level)
    assert (blast.times, blast.damage[0].dice) == (dice, "1d10")
    assert damage("shillelagh", caster_level=level) == f"{['1d8', '1d10', '1d12', '2d6'][dice - 1]}+4 force"


@pytest.mark.parametrize(
    ("name", "slot", "old", "new"),
    [
        ("fireball", 7, "12d6 fire", "12d6 fire"),
        ("fireball", 1, "8d6 fire", "8d6 fire"),
        ("inflict wounds", 2, "4d10 necrotic", "3d10 necrotic"),
        ("circle of death", 7, "10d6 necrotic", "10d8 necrotic"),
        ("disintegrate", 8, "16d6+40 force", "16d6+40 force"),
        ("spiritual weapon", 3, "1d8+4 force", "2d8+4 force"),
        ("spiritual weapon", 6, "3d8+4 force", "5d8+4 force"),
        ("flame strike", 6, "5d6 fire + 4d6 radiant", "6d6 fire + 6d6 radiant"),
        ("ice storm", 5, "3d8 bludgeoning + 4d6 cold", "3d10 bludgeoning + 4d6 cold"),
    ],
)
def test_each_edition_has_its_own_figures_at_each_slot(name, slot, old, new):
    assert (damage(name, OLD, slot=slot), damage(name, NEW, slot=slot)) == (old, new)


def test_a_higher_slot_adds_darts_targets_and_later_damage():
    assert first("magic missile", slot=4).times == 6
    bless = spell_for("bless", MAGE, NEW, slot=3)
    assert (bless.level, bless.targets) == (3, 5)
    arrow = first("acid arrow", slot=4)
    assert (arrow.damage[0].dice, arrow.hit[0].level) == ("6d4", 4)


def test_d20_takes_the_newer_spell_and_falls_back_on_the_older():
    rules = load_rules("d20")
    assert find_spell(rules, "healing word", MAGE).steps[0].dice == "2d4+4"
    assert {"Befuddlement", "Feeblemind"} <= set(spell_names(rules))
    assert "Befuddlement" not in spell_names(load_rules("srd-5.1"))


def test_names_as_people_type_and_print_them():
    rules = load_rules("d20")
    for typed, name in [("fireb", "Fireball"), ("mag mis", "Magic Missile"), ("heal", "Heal")]:
        assert find_spell(rules, typed, MAGE).name == name
    assert spell_for("Zed’s Hideous Laughter", MAGE, OLD).name == "Hideous Laughter"
    assert spell_for("Bigby's Hand", MAGE, OLD).name == "Arcane Hand"
    assert spell_for("Winter's Hand", MAGE, OLD) is None
    assert spell_for("Winter's Shield", MAGE, OLD) is None
    with pytest.raises(Ambiguous, match=r"Fireball, Fire Bolt, Fire Shield or Fire Storm"):
        find_spell(rules, "fire", MAGE)
    with pytest.raises(Refused, match='Did you mean "Fireball"'):
        find_spell(rules, "firbal", MAGE)


def test_a_spell_that_does_not_fight_is_no_action_but_still_takes_its_slot():
    assert spell_for("detect magic", MAGE, NEW) is None
    table = Table()
    table.cast("detect magic", on=())
    assert (table[1].concentrating, list(table[1].spent.values())) == ("Detect Magic", [1])


def test_dodge_borrows_spells_in_its_own_words():
    witch = Creature("Witch", 12, 20, attributes={"intelligence": 1, "perception": 3})
    held = find_spell(load_rules("dodge"), "hold person", witch).steps[0]
    assert (held.save, held.dc, held.failure[0].duration.save) == ("sense", 13, "sense")


def test_fireball_at_a_higher_slot_does_half_on_a_save():
    table = Table()
    table.cast("fireball", 14, 15, *[2] * 9, on=(2, 3), slot=4)
    assert (table[2].hp, table[3].hp) == (82, 91)


def test_bless_adds_its_die_until_concentration_moves_on():
    table = Table()
    table.cast("bless", on=(1,))
    table.cast("fire bolt", 3, 2, 5, 5)  # 3 + 7 + 2 meets 12
    assert table[2].hp == 90
    table.cast("detect magic", on=())
    assert table[1].effects == ()


def test_hunters_mark_adds_a_die_to_hits():
    table = Table()
    table.cast("hunter's mark")
    table.cast("fire bolt", 15, 1, 1, 6)
    assert table[2].hp == 92


def test_acid_arrow_burns_once_more_as_the_targets_turn_ends():
    table = Table()
    table.cast("acid arrow", 15, 1, 1, 1, 1)
    table.do(NextTurn())
    assert table[2].hp == 96
    table.do(NextTurn(), 3, 4)
    assert (table[2].hp, table[2].effects) == (89, ())


def test_vampiric_touch_heals_by_half():
    table = Table()
    table.cast("magic missile", 4, 4, 4, on=(1,))
    table.cast("vampiric touch", 15, 3, 3, 3)
    assert (table[1].hp, table[2].hp) == (300 - 15 + 4, 91)


def test_a_spell_that_goes_on_acting_outlasts_its_conditions_and_repeats_for_nothing():
    table = Table()
    table.cast("sunbeam", 1, *[1] * 6)
    for _ in range(3):
        table.do(NextTurn())
    assert (table[2].effects, table[1].concentrating) == ((), "Sunbeam")
    before = table[1]
    table.cast("sunbeam", 1, *[1] * 6)
    assert (table[1], table[2].hp) == (before, 88)


@pytest.mark.parametrize(("rules", "dice"), [("srd-5.1", 2), ("srd-5.2", 3)])
def test_a_repeat_keeps_the_slot_that_the_spell_was_cast_with(rules, dice):
    table = Table(rules)
    for slot in (4, None, None):
        table.cast("spiritual weapon", 15, 1, 1, 1, slot=slot)
    assert (table[2].hp, list(table[1].spent.values())) == (100 - 3 * (dice + 4), [1])
    table.cast("spiritual weapon", 15, 1, slot=2)  # naming a slot casts it anew
    table.cast("spiritual weapon", 15, 1)
    assert (table[2].hp, list(table[1].spent.values())) == (90 - 3 * (dice + 4), [1, 1])


def test_a_spell_of_one_use_a_day_repeats_with_its_own_dc():
    beam = spell_for("moonbeam", msgspec.structs.replace(MAGE, spell_dc=19), NEW)
    table = Table(caster=msgspec.structs.replace(MAGE, actions=(msgspec.structs.replace(beam, uses=1),)))
    table.cast("Moonbeam", 18, 5, 5)
    table.state = msgspec.structs.replace(table.state, this_turn=())  # as in a later turn
    table.cast("Moonbeam", 18, 5, 5)
    assert (table[2].hp, table[1].spent) == (80, {"Moonbeam": 1})


def test_a_listed_spell_grows_in_every_part_when_only_a_higher_slot_is_left():
    strike = spell_for("flame strike", msgspec.structs.replace(MAGE, spell_dc=19), NEW)
    table = Table(caster=msgspec.structs.replace(MAGE, slots=(0, 0, 0, 0, 0, 1), actions=(strike,)))
    table.cast("Flame Strike", 18, *[1] * 12)
    assert table[2].hp == 88


def test_reminders_fit_on_a_line():
    for spell in spells_of(load_rules("d20")).values():
        notes = (getattr(step, "note", getattr(step, "text", "")) for step in every_step(spell.action))
        assert all(len(text) <= 80 for text in (spell.action.text, *notes)), spell.action.name
