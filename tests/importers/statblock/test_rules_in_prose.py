"""Common rules of monsters, read from prose and then played."""

from tests.table import Table
from tracker.importers.statblock import Passage, StatBlock, read_stat_block
from tracker.model.creature import Creature
from tracker.model.state import Recruit

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 4 piercing damage"


def fight(*commands, **sections):
    """The beast has the first turn, and then Ana and Bo."""
    passages = {key: (Passage(*passage),) for key, passage in sections.items()}
    reading = read_stat_block(StatBlock("Thing", size="large", ac=10, hp=50, **passages))
    assert reading.left == ()
    party = [
        Recruit(Creature(name, 10, 40), side="party", initiative=at) for name, at in (("Ana", 9), ("Bo", 5))
    ]
    return Table("srd-5.2", "start", *commands, recruits=[Recruit(reading.creature, initiative=20), *party])


def effects(table, label):
    return {effect.name for effect in table[label].effects}


def test_a_gullet_burns_on_the_monsters_turn_and_holds_one():
    bite = (
        f"{HIT}, and the target is swallowed. While swallowed, the target is blinded, and it takes"
        " 3 acid damage at the start of each of the thing's turns."
        " The thing can have only one creature swallowed at a time."
    )
    table = fight("attack ana success", "attack bo success", actions=("Gulp", bite))
    assert "can hold no more" in table.log
    assert (effects(table, "ana"), effects(table, "bo")) == ({"swallowed", "blinded"}, set())
    assert [table.do("next")["ana"].hp for _ in range(3)] == [36, 36, 33]
    assert effects(table.do("kill t1"), "ana") == {"prone"}


def test_a_second_failure_is_worse():
    stare = (
        "Wisdom Saving Throw: DC 12, one creature. First Failure: The target has the Frightened condition and"
        " repeats the save at the end of its next turn. Second Failure: The target has the Stunned condition."
    )
    table = fight("use stare on ana failure", "next", "next rolled 1", actions=("Stare", stare))
    assert effects(table, "ana") == {"stunned"}


def test_half_damage_drains_too():
    sip = (
        "One creature must make a DC 12 Constitution saving throw, taking 10 necrotic damage"
        " on a failed save, or half as much damage on a successful one. The target's hit point maximum is"
        " reduced by an amount equal to the damage taken."
    )
    assert fight("use sip on ana success", actions=("Sip", sip))["ana"].max_hp == 35


def test_a_drain_on_failure_or_success_is_taken_once():
    sip = (
        "Constitution Saving Throw: DC 12, one creature. Failure: 10 Necrotic damage. Success: Half damage."
        " Failure or Success: The target's Hit Point maximum decreases"
        " by an amount equal to the damage taken."
    )
    assert fight("use sip on ana success", actions=("Sip", sip))["ana"].max_hp == 35


def test_a_score_is_drained_until_a_long_rest():
    sap = f"{HIT}, and the target's Dexterity score is reduced by 4."
    sap += " The target dies if this reduces that score to 0."
    table = fight("attack ana success", "save ana dex 10 rolled 10", actions=("Sap", sap))
    assert table.test.total == 8
    assert not effects(table.do("rest long"), "ana")


def test_an_aura_strikes_those_inside():
    chill = "At the end of each of the thing's turns, each creature within 5 feet of it takes 3 cold damage."
    table = fight("enter ana chill", "next", traits=("Chill", chill))
    assert (table["ana"].hp, table["bo"].hp) == (37, 40)


def test_spines_answer_a_melee_hit():
    spines = "A creature that hits the thing with a melee attack takes 2 piercing damage."
    table = fight("hit t1 20 5 near by ana", "hit t1 20 5 far by bo", traits=("Spines", spines))
    assert (table["ana"].hp, table["bo"].hp) == (38, 40)


def test_a_ray_is_drawn_at_random():
    rays = (
        "The thing shoots one of the following rays at random.\n"
        "1. Cold Ray. The target must succeed on a DC 30 Constitution saving throw or take 3 cold damage.\n"
        "2. Dread Ray. The target must succeed on a DC 30 Wisdom saving throw or be frightened for 1 minute."
    )
    passages = (Passage("Rays", rays),)
    thing = read_stat_block(StatBlock("Thing", ac=10, hp=50, actions=passages)).creature
    table = Table("srd-5.2", "add Ana pc ac 10 hp 40", recruits=[thing])
    assert effects(table.do("use rays on ana by t1 rolled 2 1"), "ana") == {"frightened"}
    assert table.do("use rays on ana by t1 rolled 1 1")["ana"].hp == 37


def test_a_form_changes_size_and_speed_only():
    shift = (
        "The thing shape-shifts into a Tiny moth (Speed 5 ft., Fly 30 ft.), or it returns to its true form."
        " Its game statistics, other than its size, are the same in each form."
    )
    table = fight("use shift moth", bonus_actions=("Shift", shift))
    moth = table["t1"].creature
    assert (moth.size, moth.speed, moth.defence) == ("tiny", "5 ft., Fly 30 ft.", 10)
    assert table.do("use shift true")["t1"].creature.size == "large"
