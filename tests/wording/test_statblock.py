import pytest

from tests.wording.fights import Fight, skirmish, weapon
from tracker.formats.rule_sets import load_rules
from tracker.library.lookup import find_creature
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Bonus
from tracker.model.state import Recruit
from tracker.wording.effects import effect_tag
from tracker.wording.lines import plain
from tracker.wording.statblock import action_summary, combatant_lines, creature_lines
from tracker.wording.turn import passive_line, reminder_lines, summary_lines
from tracker.wording.words import time_words

RULES = load_rules("srd-5.2")
HELD = a.AddEffect("paralyzed", a.Duration(10, save="con", dc=11))
CLAW = a.Action(
    "Claw",
    (a.Attack(4, damage=(a.DamagePart("2d4", "slashing"),), hit=(a.Save("con", 11, failure=(HELD,)),)),),
)
BREATH = a.Action(
    "Breath", (a.Save("dex", 13, (a.DamagePart("4d6", "fire"),), True),), recharge=5, range="cone"
)
TAIL = weapon("Tail", 6, "1d8", "bludgeoning", kind="legendary", cost=2)
WYRM = Creature(
    "Wyrm", 17, 90, "12d10+24", actions=(CLAW, BREATH, TAIL), legendary_actions=3, challenge="5", xp=1800
)


def texts(lines):
    return [plain(each) for each in lines]


def test_a_stat_block():
    assert texts(creature_lines(RULES, WYRM)) == [
        "Wyrm",
        "CR 5 (1,800 XP)",
        "AC 17  HP 90 (12d10+24)  Init +0",
        "Saves Str +0, Dex +0, Con +0, Int +0, Wis +0, Cha +0",
        "Has legendary actions 3",
        "",
        "Actions",
        "Claw: +4 melee, 2d4 slashing, on a hit: Con save DC 11, on a failure: paralyzed "
        "(1 minute; Con save DC 11 ends)",
        "",
        "Breath (recharge 5–6, cone): Dex save DC 13, 4d6 fire, half on a success",
        "",
        "Legendary actions",
        "Tail (costs 2): +6 melee, 1d8 bludgeoning",
    ]


def test_a_stat_block_in_the_games_own_words():
    fight = Fight("add Ana pc dodge 14 hp 30 agility 3 prof reflex origin hunter", rules="dodge")
    shown = texts(combatant_lines(fight.rules, fight.state, fight["Ana"]))
    assert "Dodge 14  HP 30/30  Init +3" in shown
    assert "Saves Reflex +5, Fortitude +0, Sense +0" in shown
    assert "Skills Stealth +5, Tracking +2" in shown


@pytest.mark.parametrize(
    ("action", "gist"),
    [
        (weapon("Scimitar", 4, "1d6+2"), "+4, 1d6+2 slashing"),
        (CLAW, "+4, 2d4 slashing, Con 11, paralyzed"),
        (BREATH, "Dex 13, 4d6 fire, half"),
        (a.Action("Both", (a.Use("Claw", 2), a.Use("Tail"))), "2× Claw, Tail"),
        (a.Action("Roar", text="Everyone hears it.\nTwice."), "Everyone hears it."),
    ],
)
def test_action_summaries(action, gist):
    assert plain(action_summary(RULES, WYRM, action)) == gist


def test_a_combatant_shows_its_conditions_and_what_is_left():
    commands = ("add Ana pc ac 10 hp 99 init 1", "start", "use breath on ana", "cond w1 exhaustion 2")
    fight = Fight(*commands, 'cond w1 "half cover" 2r', recruits=[Recruit(WYRM, initiative=9)])
    shown = texts(combatant_lines(RULES, fight.state, fight["W1"]))
    assert shown[:4] == [
        "W1 Wyrm",
        "AC 19 (17 +2 half cover)  HP 90/90  Init +0",
        "Exhaustion 2: -4 to d20 tests. Each level also costs 5 ft. of speed.",
        "Half cover (2 rounds): +2 AC; +2 to Dex saves.",
    ]
    assert "Remaining legendary actions 3/3, Breath 0/1" in shown
    assert "Spent: Breath" in texts(reminder_lines(RULES, fight.state))
    assert texts(reminder_lines(RULES, fight.play("next").state))[-1] == (
        "After this turn W1 has 3 legendary actions to spend on: Tail"
    )


def test_a_tag_counts_down_until_the_effect_ends():
    fight, tags = skirmish("next", "cond g1 poisoned 2r"), []
    while fight["G1"].effects:
        tags.append(effect_tag(fight.state, fight["G1"].effects[0]))
        fight.play("next")
    assert tags == ["poisoned 2r"] * 5 + ["poisoned 1r"] * 5


@pytest.mark.parametrize(
    ("words", "tag"),
    [
        ("stunned until end ana", "stunned (until Ana's next turn ends)"),
        ("stunned until start bo", "stunned (until Bo's turn)"),
        ("prone save con 13", "prone (Con save 13 ends)"),
        ("exhaustion 3", "exhaustion 3"),
    ],
)
def test_tags(words, tag):
    fight = skirmish(f"cond g1 {words}")
    assert effect_tag(fight.state, fight["G1"].effects[0]) == tag


def test_passive_scores():
    fight = skirmish("add Cy pc ac 10 hp 9 wis 16 prof perception init 1", "cond bo poisoned")
    assert plain(passive_line(RULES, fight.state)) == "Passive Perception: Cy 15, Ana 10, Bo 5"


def test_the_summary_shares_out_experience():
    party = ("add Ana pc ac 10 hp 9 init 5", "add Bo pc ac 10 hp 9 init 4")
    fight = Fight(*party, "start", "damage bo 9", "kill w*", recruits=[Recruit(WYRM, 3, initiative=9)])
    assert texts(summary_lines(RULES, fight.state)) == [
        "The party wins after 1 round",
        "Party: Ana 9/9, Bo 0/9 DYING",
        "Defeated: 3 Wyrms",
        "XP: 5,400 (2,700 each for 2)",
    ]


def test_an_effect_until_the_end_of_the_next_turn_is_never_a_count_of_rounds():
    fight, tags = skirmish("cond g1 stunned until end ana"), []
    while fight["G1"].effects:
        tags.append(effect_tag(fight.state, fight["G1"].effects[0]).removeprefix("stunned "))
        fight.play("next")
    assert tags == ["(until Ana's next turn ends)", *["(until Ana's turn ends)"] * 4, "(this turn)"]


@pytest.mark.parametrize(
    ("width", "words"),
    [
        (61, "Passive Perception: Ana 10, Bo 10, Brannoch 10, Brandywine 10"),
        (60, "Passive: Ana 10, Bo 10, Brannoch 10, Brandywine 10"),
        (46, "Passive: Ana 10, Bo 10, Brannoc 10, Brandyw 10"),
        (20, "Passive: Ana 10, Bo 10, Brann 10, Brand 10"),
    ],
)
def test_passive_scores_are_shortened_to_keep_everyone_in_sight(width, words):
    fight = skirmish("add Brannoch pc ac 10 hp 9 init 2, Brandywine pc ac 10 hp 9 init 1")
    assert plain(passive_line(RULES, fight.state, width)) == words


def test_attributes_stand_in_columns_and_a_duration_names_whose_turn_it_is():
    shown = texts(creature_lines(RULES, find_creature(RULES, "mummy")))
    assert shown[3:5] == ["Str 16 +3   Dex  8 -1   Con 15 +2", "Int  6 -2   Wis 12 +1   Cha 12 +1"]
    assert any("until the mummy's next turn ends" in text for text in shown)


@pytest.mark.parametrize(
    ("rounds", "words"),
    [
        (1, "1 round"),
        (10, "1 minute"),
        (95, "10 minutes"),
        (599, "1 hour"),
        (4800, "8 hours"),
        (100800, "7 days"),
    ],
)
def test_a_long_time_is_not_given_in_rounds(rounds, words):
    assert time_words(rounds) == words


def test_a_stat_block_gives_the_bonuses_that_are_rolled():
    keen = Trait("Keen", elements=(Bonus(("initiative", "save"), "2"),))
    shown = texts(creature_lines(RULES, Creature("Owl", 10, 5, traits=(keen,))))
    assert shown[2].endswith("Init +2") and shown[3].startswith("Saves Str +2, Dex +2")
