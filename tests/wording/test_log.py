import pytest
from msgspec.structs import replace

from tests.wording.fights import Fight, skirmish, wander, weapon
from tracker.formats.rule_sets import load_rules
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier
from tracker.model.state import Recruit
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines

CASES = [
    (
        "attack ana by g1 rolled 15 4",
        "G1 Scimitar → Ana: 15 +4 = 19 vs AC 16, hit. 6 slashing (1d6 [4] +2). Ana 24/30",
    ),
    (
        "attack g1 rolled 20 4 5",
        "Ana Sword → G1: 20 +3 Str +2 prof = 25 vs AC 13, CRITICAL HIT. "
        "12 slashing (2d8 [4 5] +3). G1 0/10, DEAD",
    ),
    ("attack ana by g1 rolled 1", "G1 Scimitar → Ana: 1 +4 = 5 vs AC 16, FUMBLE, miss"),
    (
        "cond g1 poisoned; attack ana by g1 rolled 18 7",
        "G1 Scimitar → Ana: [18 7] 7 +4 = 11 vs AC 16, miss (disadvantage: poisoned)",
    ),
    (
        "cond g1 poisoned; attack ana by g1 adv -1d4 rolled 9 2",
        "G1 Scimitar → Ana: 9 +4 -2 GM (1d4 [2]) = 11 vs AC 16, miss "
        "(advantage: GM, cancelled by disadvantage: poisoned)",
    ),
    (
        "attack ana by g1 rolled 12 4; react ana +5",
        "Amended: Ana reacts for +5 AC",
        "Ana: reaction spent, reaction (+5 AC; 1 round)",
        "G1 Scimitar → Ana: 12 +4 = 16 vs AC 21 (16 +5 reaction), miss",
    ),
    ("hit g1 17 9 slashing", "Ana → G1: 17 announced vs AC 13, hit. 9 slashing. G1 1/10"),
    (
        "save g1,bo dex 12 2d6 fire half rolled 12 3 4 5",
        "Damage: 9 fire (2d6 [4 5])",
        "G1 Dex save: 12 vs DC 12, success. 4 fire (9, half). G1 6/10",
        "Bo Dex save: 3 vs DC 12, failure. 9 fire. Bo 11/20",
    ),
    (
        "cond bo stunned; save bo dex 12",
        "Bo Dex save: vs DC 12, failure (automatic: stunned)",
    ),
    ("check ana athletics 25 success", "Ana Athletics check: vs DC 25, success (GM's ruling)"),
    (
        "check ana athletics 25 rolled 2; forward ana the rope frays",
        "Amended: Ana succeeds with a setback",
        "Ana Athletics check: 2 +3 Str = 5 vs DC 25, success with a setback (the rope frays)",
    ),
    ("passive ana athletics adv", "Ana passive Athletics: 10 +3 Str +5 advantage = 18 (advantage: GM)"),
    (
        "contest ana str g1 str rolled 7 10",
        "Ana Str check against G1: 7 +3 Str = 10, tie",
        "G1 Str check against Ana: 10, tie",
    ),
    ("secret check bo stealth 10 rolled 4", "Secret: Bo Stealth check: 4 vs DC 10, failure"),
    ("check bo stealth 10 rolled 4 9", "Bo Stealth check: 4 vs DC 10, failure", "Typed but not needed: 9"),
    ("roll 1d1+1d6 rolled ? 3", "Rolled 4 (1d1 [1] +1d6 [3])", "Not typed, so rolled here: 1"),
    ("damage g* 4 fire", "G1-3: 4 fire from Ana. 6/10 hp"),
    ("temp bo 3; damage bo 5", "Bo: 5 damage, 3 off temp. 18/20 hp"),
    ("damage bo 25", "Bo: 25 damage. 0/20 hp, DYING, unconscious, prone"),
    ("damage bo 40", "Bo: 40 damage. 0/20 hp, DEAD (massive damage)"),
    ("damage bo 25; heal bo 1d8+1 rolled 4", "Bo: healed 5 (1d8 [4] +1). 5/20 hp, back up"),
    ("damage bo 2; heal bo 1d8 rolled 7", "Bo: healed 2 (1d8 [7] = 7). 20/20 hp"),
    (
        "damage bo 25; next rolled 1",
        "Bo's turn",
        "Bo death save: 1 vs DC 10, failure. Bo at 0 successes and 2 failures",
    ),
    ("knockout g1", "G1: 1/10 hp, KNOCKED OUT, unconscious, prone"),
    (
        "concentrate bo Web; cond g1,g2 restrained from bo; damage bo 4 rolled 3",
        "Bo: 4 damage. 16/20 hp",
        "Bo Con save (concentration): 3 vs DC 10, failure. Bo loses concentration on Web",
        "G1, G2: restrained ends (concentration)",
    ),
    ("cond g* poisoned 2r", "G1-3: poisoned (2 rounds)"),
    ("cond g1 stunned until end ana", "G1: stunned (until Ana's next turn ends)"),
    (
        "cond ana blinded save con 12; next rolled 15",
        "Ana Con save (to end blinded): 15 vs DC 12, success. Ana blinded ends",
        "Bo's turn",
    ),
    (
        "effect bo burning ongoing 1d6 fire; next rolled 3",
        "Bo's turn",
        "Bo: 3 fire (1d6 [3]) from burning. 17/20 hp",
    ),
    ("next; next; next; next; next", "Round 2", "Ana's turn"),
    (
        "add 2 Newt ac 9 hp 4 dex 14 rolled 3 9",
        "N1, N2: joined (Newt)",
        "Initiative: N2 11 (9 +2 Dex), N1 5 (3 +2 Dex)",
    ),
]


@pytest.mark.parametrize("case", CASES, ids=[case[0] for case in CASES])
def test_wording(case):
    assert skirmish().log(*case[0].split("; ")) == list(case[1:])


def test_a_crowd_joins_in_one_line():
    assert Fight().log("add 20 Grunt ac 12 hp 7 hidden") == ["G1-20: joined (Grunt, hidden)"]


def test_the_games_own_words():
    fight = Fight("add Ana pc dodge 14 hp 30 agility 3", "add Grunt dodge 11 hp 9", rules="dodge")
    assert fight.log("save ana reflex 15 rolled 20") == [
        "Ana Reflex save: 20 +3 Agility = 23 vs DC 15, CRITICAL SUCCESS"
    ]
    assert fight.log("hit g1 10 3") == ["Attack → G1: 10 announced vs Dodge 11, miss"]
    assert fight.log("check ana stealth 25 rolled 20") == [
        "Ana Stealth check: 20 +3 Agility = 23 vs DC 25, natural 20: critical success, but a failure"
    ]


def test_a_target_number_brought_into_range():
    fight = skirmish("add Idol ac 33 hp 9 init 1", rules="d20")
    assert fight.log("hit i1 29 1") == ["Ana → I1: 29 announced vs AC 30 (33 -3 range 5–30), miss"]


def test_each_change_to_damage_is_shown():
    fight = skirmish("add Ooze ac 8 hp 50 init 1 resist slashing immune fire vulnerable cold")
    assert fight.log("damage o1 1d6+2 slashing + 4 fire + 3 cold rolled 5") == [
        "O1: 3 slashing (1d6 [5] +2 = 7, resistant) + 0 fire (4, immune) + 6 cold (3, vulnerable) = 9 "
        "from Ana. 41/50 hp"
    ]


def test_a_house_rule_for_criticals_is_shown():
    fight = skirmish(rules=replace(load_rules("srd-5.2"), critical_damage="dice_times_two"))
    assert "10 slashing (1d6 [4] +2, dice ×2)" in fight.log("attack ana by g1 rolled 20 4")[0]


def test_actions_with_costs_parts_and_extra_damage():
    breath = a.Save("dex", 13, (a.DamagePart("2d6", "fire"),), half=True)
    drake = Creature(
        "Drake",
        15,
        60,
        traits=(Trait("Venom", elements=(Modifier("damage", amount="1d4"),), optional=True, uses=3),),
        actions=(
            weapon("Claw", 5, "1d6"),
            a.Action("Rend", (a.Use("Claw", 3),)),
            a.Action("Breath", (breath,), area=True, recharge=5),
        ),
    )
    fight = Fight("add 2 Page ac 10 hp 6 init 5", "start", recruits=[Recruit(drake, initiative=9)])
    assert fight.log("use breath on p* rolled 19 2 1 2") == [
        "D1 Breath → P1, P2: 3 fire (2d6 [1 2]). Now spent",
        "P1 Dex save: 19 vs DC 13, success. 1 fire (3, half). P1 5/6",
        "P2 Dex save: 2 vs DC 13, failure. 3 fire. P2 3/6",
    ]
    assert fight.log("use rend on p1 venom rolled 10 3 2") == [
        "D1 Rend (Venom). Venom: 2 of 3 left",
        "D1 Claw → P1: 10 +5 = 15 vs AC 10, hit. 5 slashing (1d6 [3], plus Venom 1d4 [2]). P1 0/6, DEAD",
        "D1 has 2 attacks left: the target is down",
    ]
    assert fight.log("next", "next rolled 5")[-1] == "D1 Breath recharge: 5, needs 5, ready"


def test_criticals_and_deaths_have_their_roles():
    fight = skirmish("attack g1 rolled 20 8 8")
    (only,) = entry_lines(fight.rules, fight.state, fight.timeline.line[-1])
    assert {("CRITICAL HIT", "critical"), ("DEAD", "death"), ("Ana", "party"), ("G1", "foe")} <= set(only)


def test_control_characters_never_reach_a_line():
    recruit = Recruit(Creature("Imp", 10, 5))
    fight = Fight("log a", recruits=[recruit])
    entry = fight.timeline.line[-1]
    entry = replace(entry, events=(replace(entry.events[0], text="a\x1b[2Jb\nc"),))
    assert plain(entry_lines(fight.rules, fight.state, entry)[0]) == "Note: a\ufffd[2Jb c"


@pytest.mark.parametrize("sample", ["ambush-at-the-ford", "the-drowned-chapel", "the-salt-mine"])
def test_an_entry_reads_the_same_later_and_shows_every_roll(sample):
    fight, first_read = Fight.sample(sample), {}
    for _ in wander(fight, sample, 300):
        if fight.timeline.line:
            first_read.setdefault(fight.timeline.head, fight.log())
    assert len(fight.timeline.line) > 50
    for entry in fight.timeline.line:
        lines = [plain(each) for each in entry_lines(fight.rules, fight.state, entry)]
        assert lines == first_read[entry.id]
        for event in entry.events:
            parts = (*getattr(event, "parts", ()), *getattr(event, "terms", ()), event)
            for roll in filter(None, (getattr(each, "roll", None) for each in parts)):
                if roll.faces and getattr(event, "purpose", "") != "recharge":
                    assert f"[{' '.join(map(str, roll.faces))}]" in " ".join(lines)


def test_a_save_by_many_is_gathered_by_result():
    fight = Fight("add 5 Rat ac 10 hp 9 dex 14")
    fight.play("save r* dex 12 4 fire half prone rolled 3 15 4 10 5")
    entry = fight.timeline.line[-1]
    assert [plain(text) for text in entry_lines(fight.rules, fight.state, entry)] == [
        "Dex save vs DC 12, failure: R1 5 (3 +2 Dex), R3 6 (4 +2 Dex), R5 7 (5 +2 Dex)",
        "Dex save vs DC 12, success: R2 17 (15 +2 Dex), R4 12 (10 +2 Dex)",
        "R1, R3, R5: 4 fire. 5/9 hp, prone",
        "R2, R4: 2 fire (4, half). 7/9 hp",
    ]
