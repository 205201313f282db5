"""Forecasts against values that can be worked out by hand."""

import pytest
from msgspec.structs import replace

from tests.effort import effort
from tests.table import Table
from tracker.analysis.forecast.scenario import Assumptions, of_encounter, of_fight, stand_in
from tracker.analysis.forecast.simulation import MAX_ROUNDS, Simulation
from tracker.analysis.forecast.tally import Tally, share_of
from tracker.errors import Refused
from tracker.formats.encounters import sample_encounters
from tracker.formats.rule_sets import load_rules
from tracker.library.load import open_encounter
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Bonus, DamageRule, Modifier, Trigger
from tracker.model.predicate import Combination
from tracker.model.state import Recruit

RULES = load_rules("srd-5.2")


def parts(amount, kind=""):
    return (a.DamagePart(str(amount), kind),)


def swing(bonus, amount, name="Swing", **fields):
    return a.Action(name, (a.Attack(bonus, damage=parts(amount)),), **fields)


def zap(amount, name="Zap", type="", **fields):
    """Damage without dice, so that a fight goes one way only."""
    return a.Action(name, (a.Damage(parts(amount, type)),), **fields)


def hero(hp, *actions, name="Ana", initiative=20, **fields):
    return Recruit(Creature(name, 11, hp, actions=actions, **fields), side="party", initiative=initiative)


def foe(hp, *actions, name="Oaf", count=1, initiative=10, wave=None, **fields):
    return Recruit(Creature(name, 11, hp, actions=actions, **fields), count, initiative=initiative, wave=wave)


def played(scenario, fights=1, **assumptions):
    skirmish, tally = Simulation(replace(scenario, assumptions=Assumptions(**assumptions))), Tally()
    for number in range(fights):
        skirmish.play(1, number, tally)
    return tally


def fight(*recruits, fights=1, rules=RULES, **assumptions):
    return played(of_encounter(rules, recruits), fights, **assumptions)


def hp_left(tally):
    return [each.hp_left.value for each in tally.fates.values()]


def near(estimate, exact):
    """Twice the margin, so that about one seed in ten thousand would fail."""
    return abs(estimate.value - exact) <= 2 * estimate.margin


def test_a_duel_to_the_first_hit():
    # Ana hits with 0.5 and Oaf with 0.4, so a round ends the fight with 0.7.
    tally = fight(hero(5, swing(0, 5)), foe(5, swing(-2, 5)), fights=4000)
    assert near(share_of(tally.party_wins, 4000), 0.5 / 0.7)
    assert near(tally.mean_rounds, 1 / 0.7)
    assert tally.attacks / 4000 == pytest.approx(1.5 / 0.7, rel=0.05)
    assert tally.anyone_drops == tally.all_drop == tally.foes_win == 4000 - tally.party_wins
    # Three failed death saves come before three successes or a 20 in 40.4875% of cases.
    assert near(share_of(tally.all_die, 4000), 0.2 / 0.7 * 0.404875)


def test_a_duel_with_initiative_and_two_hits_each():
    def wins(ana, oaf):
        """With so many hits left to take, and Ana to swing. Each hits half the time."""
        if not (ana and oaf):
            return float(not oaf)
        after_hit = 1.0 if oaf == 1 else (wins(ana, oaf - 1) + wins(ana - 1, oaf - 1)) / 2
        return (after_hit / 2 + wins(ana - 1, oaf) / 4) / (3 / 4)

    first = 210 / 400  # the party wins ties
    exact = first * wins(2, 2) + (1 - first) * (1 - wins(2, 2))
    tally = fight(hero(10, swing(0, 5), initiative=None), foe(10, swing(0, 5), initiative=None), fights=3000)
    assert near(share_of(tally.party_wins, 3000), exact)


def test_the_best_action_goes_by_the_targets_defences():
    ana = hero(50, zap(10, "Flame", "fire"), zap(6, "Frost", "cold"))
    assert fight(ana, foe(30)).used == {("Ana", "Flame")}
    assert fight(ana, foe(30, resist=("fire",))).used == {("Ana", "Frost")}


def test_a_multiattack_turns_to_the_next_enemy():
    ana = hero(50, zap(5), a.Action("Flurry", (a.Use("Zap", 3),)))
    assert fight(ana, foe(5, count=3)).rounds == {1: 1}


def test_darts_are_shared_out():
    ana = hero(50, a.Action("Darts", (a.Damage(parts(3), times=4),)))
    assert fight(ana, foe(5, count=2)).rounds == {1: 1}


@pytest.mark.parametrize(("area", "rounds"), [(1, 6), (3, 2), (6, 1)])
def test_an_area_catches_as_many_as_the_gm_says(area, rounds):
    assert fight(hero(50, zap(5, area=True)), foe(5, count=6), area=area).rounds == {rounds: 1}


def test_breath_is_used_whenever_it_is_charged():
    # 3 in the first round, and in the second 3 with a third of the chances and else 5.
    dragon = foe(3, zap(5), zap(3, "Breath", area=True, recharge=5))
    tally = fight(hero(50, zap(1)), dragon, fights=600)
    assert near(tally.fates[1].hp_left, 50 - 3 - (3 / 3 + 5 * 2 / 3))


def test_targeting():
    sides = hero(100, zap(1), name="Ana"), hero(50, name="Bo"), foe(5, zap(10))
    assert hp_left(fight(*sides, foes="focus")) == [100, 10, 0]
    assert hp_left(fight(*sides, foes="spread")) == [80, 30, 0]
    assert near(fight(*sides, foes="random", fights=300).fates[1].hp_left, 80)


def test_legendary_and_lair_actions():
    actions = zap(1, "Tail", kind="legendary"), zap(100, "Quake", kind="lair")
    party = [hero(1000, zap(1), name=name, initiative=25) for name in ("Ana", "Bo", "Cy")]
    # A round of two tails and a quake, and then the dragon's turn restores its tails: one more comes.
    tally = fight(*party, foe(5, *actions, legendary_actions=2))
    assert 3000 - sum(hp_left(tally)) == 2 + 100 + 1


def test_slots_run_out_and_are_not_wasted():
    ana = hero(50, zap(2), zap(10, "Bolt", level=1), slots=(2,))
    assert fight(ana, foe(24)).rounds == {4: 1}
    assert fight(ana, foe(2)).used == {("Ana", "Zap")}


def test_the_dying_are_healed():
    cure = a.Action("Cure", (a.Heal("3"),), "bonus")
    tally = fight(hero(50, zap(5), cure), hero(5, name="Bo", initiative=15), foe(10, zap(5)), foes="focus")
    assert (tally.anyone_drops, tally.all_drop, hp_left(tally)) == (1, 0, [50, 3, 0])


def test_a_shield_turns_hits_and_its_attack_counts_once():
    shield = a.Action("Shield", (a.Guard(5, lasts=True),), "reaction")
    tally = fight(hero(50, zap(1), shield), foe(2, swing(0, 8)), fights=1000)
    assert tally.attacks == 1000
    assert near(tally.fates[1].hp_left, 50 - 8 * 0.25)


def test_legendary_resistance_turns_a_grave_save():
    doom = a.Action("Doom", (a.Save("con", 99, parts(50)),))
    assert fight(hero(50, doom), foe(50, legendary_resistance=3)).rounds == {4: 1}


def test_sneak_attack_needs_a_friend():
    sneak = Trait("Sneak Attack", optional=True, elements=(Modifier("damage", amount="99"),))
    ana = hero(50, swing(30, 1), traits=(sneak,))
    assert min(fight(ana, foe(20), fights=20).rounds) >= 20
    assert max(fight(ana, hero(5, name="Bo"), foe(20), fights=20).rounds) <= 3


@pytest.mark.parametrize(
    "when", ["source", "Source", "not others", Combination(any=("source", "other prone"))]
)
def test_only_its_setter_counts_on_a_mark(when):
    extra = Bonus(("damage_taken",), "10", when=(when,))
    mark = a.Action("Mark", (a.AddEffect("marked", elements=(extra,)),), "bonus")
    ana = hero(50, swing(30, 1), mark)
    tally = fight(ana, hero(50, swing(30, 1), zap(3), name="Bo"), foe(60))
    assert tally.used == {("Ana", "Swing"), ("Ana", "Mark"), ("Bo", "Zap")}
    # Two keep a mark each: 10 + 10 before they set them, and then 20 + 20.
    bane = a.AddEffect("marked", elements=(DamageRule("vulnerable", when=(when,)),))
    actions = zap(10), a.Action("Mark", (bane,), "bonus")
    assert fight(hero(50, *actions), hero(50, *actions, name="Bo"), foe(100)).rounds == {3: 1}


def test_a_die_from_a_friend_is_spent_in_every_fight():
    boost = a.Boost((Bonus(("attack",), "100"),))
    die = Trigger(("before_test",), (boost,), offer=True, once=True, when=("failure",))
    gift = a.Action("Inspire", (a.AddEffect("inspired", elements=(die,)),), "bonus", tags=("gift",))
    tally = fight(hero(50, zap(1), gift), hero(50, swing(-20, 99), name="Bo"), foe(50), fights=40)
    assert tally.rounds[1] >= 35  # all but a natural 1


@pytest.mark.parametrize(("name", "left"), [("Darts", 50), ("Bolt", 42)])
def test_a_ward_stops_only_the_action_that_it_names(name, left):
    ward = Trigger(("targeted",), (a.Cancel(),), when=("action darts",))
    ana = hero(50, zap(1), zap(0, "Darts"), traits=(Trait("Ward", elements=(ward,)),))
    assert hp_left(fight(ana, foe(2, zap(8, name)))) == [left, 0]


def test_a_disabling_spell_is_worth_the_damage_that_it_prevents():
    hold = a.Action("Hold", (a.AddEffect("paralyzed", a.Duration(10)),), uses=1)
    tally = fight(hero(50, zap(1), hold), hero(50, zap(5), name="Bo"), foe(20, zap(30)))
    assert hp_left(tally) == [50, 50, 0]


def test_an_action_that_needs_a_condition_waits_for_it():
    assert fight(hero(50, zap(1), zap(9, "Stomp", needs=("other prone",))), foe(3)).used == {("Ana", "Zap")}


def test_a_troll_is_finished_with_fire():
    troll = foe(10, elements=(Modifier("regenerate", amount="1", unless=("fire",)), Modifier("undying")))
    assert fight(hero(50, zap(20)), troll).stalemates == 1
    assert (
        fight(hero(50, zap(20)), hero(50, zap(20), zap(1, "Torch", "fire"), name="Bo"), troll).party_wins == 1
    )


def test_stalemates_end_and_are_counted():
    assert fight(hero(50, zap(1)), foe(1000)).rounds == {MAX_ROUNDS: 1}
    tally = fight(hero(50, zap(9, type="fire")), foe(5, immune=("fire",)))
    assert (tally.stalemates, tally.party_wins, tally.foes_win) == (1, 0, 0)
    assert max(tally.rounds) < 20


def test_a_wave_is_waited_for():
    tally = fight(hero(50, zap(5)), foe(5), foe(10, name="Late", wave=20))
    assert (tally.party_wins, tally.rounds) == (1, {21: 1})


def test_rolled_hit_points_are_rolled_for_each_fight():
    rules = replace(RULES, monster_hp="rolled")
    assert set(fight(hero(9, zap(1)), foe(2, hit_dice="1d3"), fights=40, rules=rules).rounds) == {1, 2, 3}


def test_a_live_fight_goes_on_from_where_it_stands():
    table = Table(
        "srd-5.2", "start", "next", "next", "damage o1 10", recruits=[hero(50, zap(5)), foe(20, zap(1))]
    )
    assert (tally := played(of_fight(table.session.timeline))).rounds == {2: 1}
    assert hp_left(tally) == [49, 0]
    # Having acted, Ana does not act again in this turn.
    assert played(of_fight(table.do("use zap on o1").session.timeline)).rounds == {2: 1}
    with pytest.raises(Refused, match="is over"):
        of_fight(table.do("damage o1 10").session.timeline)


def test_both_sides_are_needed():
    for recruits, lacking in (([hero(5)], "foe"), ([foe(5)], "party")):
        with pytest.raises(Refused, match=lacking):
            of_encounter(RULES, recruits)


def test_a_stand_in_plays_only_when_asked_for():
    assert fight(hero(50), foe(5)).stalemates == 1
    assert fight(hero(50), foe(5), stand_ins=True).used == {("Ana", "Stand-in")}
    (attack,) = stand_in(RULES, Creature("Ana", 10, 10, level=11)).steps
    assert (attack.bonus, attack.damage[0].dice, attack.times) == (9, "1d8+5", 3)


@pytest.mark.parametrize("sample", [each.name for each in sample_encounters()])
def test_a_fight_is_the_same_whatever_was_played_before(sample):
    encounter, fights = open_encounter(sample), effort(6, 300)
    scenario = replace(
        of_encounter(encounter.rules, encounter.recruits), assumptions=Assumptions(stand_ins=True)
    )
    skirmish, backwards = Simulation(scenario), Tally()
    for number in reversed(range(fights)):
        skirmish.play(1, number, backwards)
    assert backwards == played(scenario, fights, stand_ins=True)


def test_margins():
    assert share_of(50, 100).margin == pytest.approx(0.0962, abs=1e-4)
    assert share_of(0, 100).margin == pytest.approx(0.0370, abs=1e-4)
    assert Tally(fights=4, rounds={1: 2, 3: 2}).mean_rounds == pytest.approx((2, 1.96 / 3**0.5))
