"""Triggers, and the areas, forms and pools that they work with."""

import pytest

from tests.table import Table
from tracker.commands import parse
from tracker.errors import Refused, TrackerError
from tracker.formats.encounters import recruits_of
from tracker.model.amendments import Decide
from tracker.wording.lines import plain
from tracker.wording.odds import request_odds

ANA = """
[[creature]]
name = "Ana"
pc = true
ac = 10
hp = 50
init = 20
level = 4
cha = 16
action = [
  { name = "Sword", attack = 5, damage = "1d8 slashing" },
  { name = "Twice", multiattack = "2 Sword" },
]
"""


def against(oaf, *commands, count=1):
    """Ana, whose turn it is, and an oaf with these further lines."""
    text = f'{ANA}\n[[creature]]\nname = "Oaf"\ncount = {count}\nac = 10\nhp = 30\ninit = 10\n{oaf}'
    return Table.of_toml(text, "start", *commands)


def trait(name, *triggers, more=""):
    return f'[[creature.trait]]\nname = "{name}"\n{more}\ntrigger = [{", ".join(triggers)}]\n'


def odds(table, text):
    return plain(request_odds(table.session.rules, table.state, parse(text, table.scene)))


THORNS = trait("Thorns", '{ on = "attacked", when = "success", to = "other", damage = "1d4 piercing" }')


@pytest.mark.parametrize(("rounds", "words"), [(1, "until O1's next turn ends"), (2, "2 rounds")])
def test_rounds_that_begin_as_a_turn_ends_take_in_as_many_turns(rounds, words):
    tiring = f'{{ on = "turn_end", once = true, condition = "poisoned", duration = "{rounds}r" }}'
    table = against(trait("Tiring", tiring), "next", "next")
    assert words in table.log
    assert [table.do("next").has("o1") for _ in range(2 * rounds)] == [["poisoned"]] * (2 * rounds - 1) + [[]]


def test_a_trigger_is_undone_and_amended_with_its_command():
    table = against(THORNS, "attack o1 rolled 10 5 3")
    assert (table["ana"].hp, table["o1"].hp) == (47, 25)
    assert table.do("reface o1 4")["ana"].hp == 46
    assert table.do("overrule ana failure")["ana"].hp == 50
    assert table.do("undo", "undo")["ana"].hp == 47
    assert table.do("skip o1 thorns")["ana"].hp == 50 and table["o1"].hp == 25


def test_a_triggers_die_stays_with_its_swing_when_another_swing_changes():
    table = against(THORNS, "use twice on o1 rolled 10 1 10 1 2 4")
    assert table["ana"].hp == 44
    assert table.do("overrule ana #1 failure")["ana"].hp == 46


def test_it_can_be_switched_off_for_one_creature():
    table = against(THORNS, "switch o1 thorns off", "attack o1 rolled 10 1", count=2)
    assert table["ana"].hp == 50
    assert table.do("attack o2 rolled 10 1 2")["ana"].hp == 48
    assert table.do("switch o1 thorns on", "attack o1 rolled 10 1 2")["ana"].hp == 46


def test_an_offer_waits_for_the_gm():
    table = against(THORNS.replace("to =", "offer = true, to ="), "attack o1 rolled 10 1")
    assert (table["ana"].hp, type(table.offers[0].amendment)) == (50, Decide)
    assert "O1's Thorns may apply" in table.log
    assert table.do("accept o1 rolled 3")["ana"].hp == 47
    assert odds(table, "attack o1").endswith("not counting Thorns")


def test_triggers_cannot_set_each_other_off_for_ever():
    spite = trait("Spite", '{ on = "damaged", to = "other", damage = "1" }')
    table = against(spite, "damage o1 1 by o2", count=2)
    assert (table["o1"].hp, table["o2"].hp) == (28, 29)


def test_a_web_of_triggers_stops_at_the_limit_and_says_so():
    echo = trait(
        "Echo", '{ on = "attacked", to = "members", attack = 0 }', more='modifiers = [{ element = "area" }]'
    )
    table = against(echo, count=9)
    table.do(*(f"enter o* echo of o{number}" for number in range(1, 10)), "attack o1 rolled 2")
    assert "too many triggers" in table.log and len(table.entry.events) < 30_000


def test_the_order_is_by_order_then_as_written_and_consequences_come_first():
    def says(moment, text, more=""):
        return f'{{ on = "{moment}", note = "{text}"{more} }}'

    table = against(
        trait(
            "A",
            says("turn_start", "fourth", ", order = 1"),
            says("turn_start", "first", ', steps = [{ step = "damage", damage = "1" }]'),
        )
        + trait("B", says("turn_start", "third"), says("damaged", "second")),
        "next",
    )
    notes = [line.rpartition(" ")[2] for line in table.log.splitlines() if line.startswith("Note")]
    assert notes == ["first", "second", "third", "fourth"]


def test_once_a_turn_is_anyones_turn():
    table = against(THORNS.replace("to =", "once_a_turn = true, to ="), "use twice on o1 rolled 10 1 10 1 2")
    assert table["ana"].hp == 48
    assert table.do("next", "attack o1 by ana rolled 10 1 2")["ana"].hp == 46


def test_a_retort_that_drops_the_attacker_stops_its_swings():
    table = against(THORNS, "ana -49", "use twice on o1 rolled 10 1 2")
    assert (len(table.tests), table["ana"].status) == (1, "dying")
    assert "not counting that Ana may fall" in odds(table.do("undo"), "use twice on o1")


SWALLOW = """
[[creature.action]]
name = "Swallow"
steps = [{ step = "condition", name = "Swallowed", duration = { source = "alive" }, modifiers = [
  { element = "trigger", on = "turn_start", whose = "source", damage = "{source level+2} acid" },
  { element = "trigger", on = "effect_ends", condition = "prone" },
] }]
"""


def test_an_effect_listens_to_its_source_and_ends_with_it():
    table = against(SWALLOW, "use swallow on ana by o1")
    assert [table.do("next")["ana"].hp for _ in range(3)] == [47, 47, 44]
    assert table.do("kill o1").has("ana") == ["prone"]


def test_a_burst_finds_those_in_its_area_before_the_area_ends():
    burst = trait(
        "Burst",
        '{ on = "dies", to = "members", save = "dex 12", damage = "6 fire", half = true }',
        more='modifiers = [{ element = "area" }]',
    )
    table = against(burst, "enter ana burst", "damage o1 30 rolled 12")
    assert (table["ana"].hp, table.has("ana")) == (47, [])


CLOUD = """
[[creature.action]]
name = "Cloud"
concentration = true
steps = [
  { step = "condition", name = "Cloud", to = "self", modifiers = [
  { element = "area", when = "enemy", inside = [
    { element = "trigger", on = ["effect_begins", "turn_end"], once_a_turn = true, damage = "2 poison" },
    { kind = "bonus", on = "save", amount = "{source level*-1}" },
  ] }] },
  { step = "enter" },
]
"""


def test_a_lasting_area():
    table = against(CLOUD, "use cloud on ana,o2 by o1", count=2)
    assert (table["ana"].hp, table["o2"].hp) == (48, 30)
    assert table.do("save ana dex 10 rolled 10").test.total == 9
    assert table.do("leave ana cloud", "enter ana cloud", "next")["ana"].hp == 48  # all in one turn
    assert table.do("next", "next", "next")["ana"].hp == 46
    assert table.do("clear o1 concentration").has("ana") == []


def test_a_counter_rises_and_falls_and_sets_the_swings():
    heads = trait(
        "Heads",
        '{ on = "damaged", when = "damage >= 5", '
        'steps = [{ step = "count", resource = "heads", change = -1 }] }',
        '{ on = "turn_end", steps = [{ step = "count", resource = "heads", change = 2 }] }',
        more='modifiers = [{ element = "resource", name = "heads", size = 4, starts = 3, per = "never" }]',
    )
    bites = 'action = [{ name = "Bite", attack = -30 }, '
    bites += '{ name = "Bites", steps = [{ step = "use", action = "Bite", for_each = "heads" }] }]\n'
    table = against(bites + heads, "o1 -5", "o1 -4", "next")
    assert len(table.do("use bites on ana").tests) == 2
    assert len(table.do("next", "next", "next", "use bites on ana by o1").tests) == 4


def test_a_pool_is_spent_in_points_and_comes_back_in_part():
    table = against(
        'modifiers = [{ element = "resource", name = "balm", size = "{level*10}", regain = 3 }]\n'
        'action = [{ name = "Touch", pool = "balm", heal = "{points}" }]',
        "ana -20",
        "use touch on ana by o1 points 8",
    )
    assert table["ana"].hp == 38
    table.refuses("use touch on ana by o1 points 3", "only 2 left")
    assert table.do("rest short o1", "use touch on ana by o1 points 5")["ana"].hp == 43


MORPH = """
[[creature.action]]
name = "Morph"
steps = [
  { step = "condition", name = "Morph", form = { keeps = ["cha"] }, modifiers = [
    { element = "trigger", on = "damaged", when = "temp_hp = 0", steps = [{ step = "clear" }] },
  ] },
  { step = "temp", dice = "{other form_hp}" },
]
[[creature.action]]
name = "Gift"
effect = "Gift"
modifiers = [{ element = "grant", actions = [{ name = "Zap", damage = "{source level+1} lightning" }] }]
"""


def test_a_form_is_worn_and_never_saved():
    table = against(MORPH, "use morph on ana by o1 into wolf")
    ana = table["ana"]
    assert (table.defence("ana"), ana.temp_hp, ana.creature.attributes["cha"], ana.name) == (
        12,
        11,
        16,
        "Ana",
    )
    assert table.do("attack o1 with bite rolled 2").test.total == 6
    saved = recruits_of(table.session.rules, table.state)[0]
    assert (saved.creature.defence, saved.effects) == (10, ())
    assert (table.do("ana -15")["ana"].hp, table.defence("ana")) == (46, 10)
    table.refuses("use morph on ana by o1", "into wolf")


def test_a_lent_action_goes_with_its_effect():
    table = against(MORPH, "use gift on ana by o1", "use zap on o1")
    assert table["o1"].hp == 28
    table.do("clear ana gift").refuses("use zap on o1")


def test_a_roll_can_cancel_a_hit_and_the_odds_count_it():
    images = trait(
        "Images",
        '{ on = "hit", steps = [{ step = "chance", dice = "1d2", '
        'bands = [{ least = 2, steps = [{ step = "cancel" }] }] }] }',
    )
    table = against(images)
    assert odds(table, "attack o1").startswith("hits 40%")
    assert table.do("attack o1 rolled 10 2")["o1"].hp == 30
    assert table.do("attack o1 rolled 10 1 5")["o1"].hp == 25


def test_a_step_can_choose_by_hit_points():
    word = 'action = [{ name = "Word", steps = [{ step = "fate", fate = "dead", when = "other hp <= 40" }, '
    word += '{ step = "damage", damage = "10" }] }]'
    table = against(word)
    assert table.do("use word on ana by o1")["ana"].hp == 40
    assert table.do("use word on ana by o1")["ana"].status == "dead"


def test_odds_name_a_trigger_that_hangs_on_the_damage():
    table = Table("srd-5.2", "add Ana pc ac 9 hp 9, zombie", "action ana axe +5 4d6 slashing")
    assert odds(table, "attack z1 by ana").endswith("not counting Undead Fortitude")
    table.do("action ana pin +5 1 piercing")
    assert "not counting" not in odds(table, "attack z1 with pin by ana")


def test_typed_faces_go_to_the_commands_own_dice_first():
    table = against("", "concentrate o1 hex", "use twice on o1 rolled 10 3 11 4 15 2")
    assert [test.natural for test in table.tests] == [10, 15, 11, 2]
    assert (table["o1"].hp, table["o1"].concentrating) == (23, None)


@pytest.mark.parametrize("command", ["clear ana bless", "rest short", ";".join(["next"] * 20)])
def test_concentration_ends_with_its_spell(command):
    table = against("", "cast bless on ana", *command.split(";"))
    assert table["ana"].concentrating is None


def test_concentration_ends_when_nobody_is_held_or_the_time_is_up():
    assert against("", "cast hold person on o1 rolled 20")["ana"].concentrating is None
    table = against("", "cast fog cloud", "rest short")
    assert table["ana"].concentrating is None


def boosting(moment, modifier, more=""):
    return f'{{ on = "{moment}", offer = true, quiet = true{more}, steps = [{{ step = "boost", modifiers = [{modifier}] }}] }}'


SMITE = "slots = [1, 1]\naction = [{ name = 'Maul', attack = 5, damage = '1d6' }]\n" + trait(
    "Smite", boosting("hitting", '{ kind = "damage", amount = "{upcast+1}d8" }', ', spends = "slot"')
)


@pytest.mark.parametrize(
    ("hit", "hp"),
    [("attack ana by o1 rolled 20 1 1", 50 - 2 - 4 * 2), ("hit ana 15 7 by o1", 50 - 7 - 2 * 2)],
)
def test_a_boost_is_chosen_after_the_roll_and_spends_its_slot(hit, hp):
    table = against(SMITE, hit)
    assert "Smite" not in table.log
    table.do("adjust o1 smite slot 2 rolled 2 2 2 2")
    assert (table["ana"].hp, table["o1"].spent, table["o1"].effects) == (hp, {"slot 2": 1}, ())


def test_an_offer_before_a_test_is_made_only_if_the_result_calls_for_it():
    luck = boosting(
        "before_test",
        '{ kind = "bonus", on = "save", amount = "1d6" }',
        ', whose = "enemy", to = "other", when = "failure", spends = "reaction"',
    )
    table = against(trait("Mercy", luck), "save ana dex 10 rolled 10")
    table.refuses("react o1 mercy")
    assert table.do("save ana dex 10 rolled =7", "react o1 mercy rolled 3").test.success
    table.do("save ana dex 10 rolled 2").refuses("react o1 mercy")


def test_heroic_inspiration_rolls_the_lower_die_anew():
    table = against(
        "", "cond ana heroic inspiration", "check ana stealth 15 dis rolled 17 3", "accept ana rolled 16"
    )
    assert (table.test.faces, table.test.natural, table.has("ana")) == ((17, 16), 16, [])


def test_a_reduction_may_be_dice():
    deflect = boosting(
        "hit", '{ element = "damage_rule", change = "reduce", amount = "1d10+2" }', ', spends = "reaction"'
    )
    assert (
        against(trait("Deflect", deflect), "attack o1 rolled 10 8", "react o1 deflect rolled 3")["o1"].hp
        == 27
    )


def test_summons_leave_with_the_spell_even_in_their_own_turn_and_are_never_saved():
    call = 'action = [{ name = "Call", concentration = true, steps = [{ step = "summon", count = 2, hp = "{level+4}" }] }]'
    table = against(call, "side o1 party", "use call by o1 into wolf rolled 15 14", "next")
    assert (table.turn, table["w2"].hp, table["w2"].side) == ("W1", 5, "ally")
    assert len(recruits_of(table.session.rules, table.state)) == 2
    assert (table.do("clear o1 concentration").order, table.turn) == ("Ana O1", "O1")


def test_an_ooze_splits():
    split = '{ on = "damaged", when = "slashing", steps = [{ step = "summon", own_copy = true, count = 2, hp = "{hp/2}" }, { step = "fate", fate = "gone" }] }'
    table = against('size = "Large"\n' + trait("Split", split), "o1 -9 slashing")
    assert [(who.hp, who.creature.size) for who in table.state.fighters()[1:]] == [(10, "Medium")] * 2


def test_damage_in_one_turn_adds_up_and_reaches_those_held():
    gag = '{ on = "turn_end", whose = "anyone", when = "taken >= 10", to = "held", held_by = "Swallowed", steps = [{ step = "clear", name = "Swallowed", mine = true }] }'
    table = against(SWALLOW + trait("Gag", gag), "use swallow on ana by o1", "o1 -6", "next", "next", "o1 -6")
    assert table.do("next", "next", "o1 -6", "o1 -4").has("ana") == ["Swallowed"]
    assert table.do("next").has("ana") == ["prone"]


def test_total_cover_keeps_attacks_and_areas_out():
    table = against("", "cond o1 total cover", "attack o1")
    assert (table.tests, "out of reach" in table.log) == ([], True)
    assert len(table.do("cast fireball on o1,ana").tests) == 1


def test_escape_takes_the_better_skill():
    table = Table(
        "srd-5.2",
        "add Ana pc ac 1 hp 60 dex 16 prof acrobatics, giant toad",
        "attack ana with bite by g1 rolled 15 1 1 1",
    )
    assert "grappled" in table.do("escape ana rolled 6").has("ana")
    assert table.do("escape ana rolled 7").has("ana") == []


def test_dispelling_needs_a_check_only_above_the_slot():
    table = against(
        'action = [{ name = "Undo", level = 3, steps = [{ step = "dispel" }] }]', "cast bless on ana slot 5"
    )
    assert table.do("use undo on ana by o1 rolled 14").has("ana") == ["Bless"]
    assert table.do("use undo on ana by o1 slot 5").has("ana") == [] and not table.tests


def test_a_total_of_hit_points_goes_to_the_weakest_first():
    doze = 'action = [{ name = "Doze", steps = [{ step = "budget", dice = "45", steps = [{ step = "condition", name = "blinded" }] }] }]'
    table = against(doze, "o2 -20", "use doze on ana,o1,o2 by o1", count=2)
    assert [table.has(label) for label in ("ana", "o1", "o2")] == [[], ["blinded"], ["blinded"]]


@pytest.mark.parametrize(("rules", "level"), [("srd-5.2", 2), ("srd-5.1", 3)])
def test_the_dead_come_back_with_what_they_bore(rules, level):
    table = Table(
        rules, "add Ana pc ac 9 hp 9", "cond ana exhaustion 3", "cond ana poisoned", "kill ana", "revive ana"
    )
    assert [(effect.name, effect.level) for effect in table["ana"].effects] == [
        ("exhaustion", level),
        ("poisoned", 0),
    ]


def test_a_lair_does_not_act_for_an_incapacitated_owner():
    table = against(
        'lair_resistance = 4\nlair = true\naction = [{ name = "Quake", kind = "lair", note = "It shakes." }]'
    )
    assert (table.turns(3), table["o1"].creature.legendary_resistance) == ("Lair O1 Ana", 4)
    assert table.do("cond o1 stunned").turns(2) == "O1 Ana"


def test_a_spell_can_be_offered_at_its_own_cost():
    rebuke = 'slots = [1]\naction = [{ name = "Rebuke", kind = "reaction", level = 1, uses = 1, or_slot = true, trigger = [{ on = "damaged", offer = true, to = "other", damage = "{slot*3} fire" }] }]'
    table = against(rebuke, "damage o1 1 by ana", "react o1 rebuke")
    assert (table["ana"].hp, table["o1"].spent) == (47, {"Rebuke": 1, "reaction": 1})
    table.do("next", "damage o1 1 by ana", "react o1 rebuke")
    assert table["o1"].spent == {"Rebuke": 1, "reaction": 1, "slot 1": 1}
    assert "Rebuke" not in table.do("next", "next", "damage o1 1 by ana").log


def test_a_step_can_carry_modifiers_for_its_one_roll():
    shatter = 'action = [{ name = "Shatter", steps = [{ step = "save", save = "con", dc = 9, modifiers = [{ kind = "disadvantage", on = "save", when = "party" }] }] }]'
    table = against(shatter, "use shatter on ana,o1 by o1")
    assert ([len(test.faces) for test in table.tests], table["ana"].effects) == ([2, 1], ())


def test_one_damage_roll_of_an_action_gains_and_a_miss_can_leave_half():
    potent = 'modifiers = [{ element = "bonus", on = "damage_roll", amount = 4, when = "fire" }, { element = "grant", half = true }]\naction = [{ name = "Rays", attack = 0, times = 2, damage = "6 fire" }]'
    assert against(potent, "use rays on ana by o1 rolled 10 2")["ana"].hp == 50 - 10 - 3


def test_healing_can_count_at_its_highest():
    table = against(
        'modifiers = [{ element = "edge", on = "healed", least = 1000 }]',
        "o1 -20",
        "heal o1 2d4+1 rolled 1 2",
    )
    assert table["o1"].hp == 19


def test_a_target_can_be_left_out_of_an_action_and_the_log_says_so():
    table = against(
        trait("Ward", '{ on = "targeted", when = "spell", steps = [{ step = "cancel" }] }'),
        "cast fireball on o1,ana",
    )
    assert (len(table.tests), "stops the action with Ward" in table.log) == (1, True)
    table = against(
        'action = [{ name = "Stomp", needs = "other prone", steps = [{ step = "damage", damage = "3", when = "other prone" }] }]',
        "use stomp on ana by o1",
    )
    assert "only if the target is prone" in table.log and "Ana is not affected" in table.log


def test_a_curse_keeps_a_drained_maximum_until_it_is_lifted():
    rot = 'action = [{ name = "Rot", steps = [{ step = "drain", dice = "7" }, { step = "condition", name = "Rot", tags = "curse", modifiers = [{ element = "restriction", forbids = "max_hp_recovery" }] }] }, { name = "Lift", steps = [{ step = "clear", tag = "curse" }] }]'
    table = against(rot, "use rot on ana by o1", "rest long")
    assert table["ana"].max_hp == 43
    assert table.do("use lift on ana by o1", "rest long")["ana"].max_hp == 50


def test_a_trait_forbids_without_any_effect_in_the_fight():
    more = 'modifiers = [{ element = "restriction", forbids = ["attacks", "being_targeted"] }]'
    table = against('action = [{ name = "Club", attack = 5, damage = "3" }]\n' + trait("Mist", more=more))
    assert table.do("attack o1 rolled 15 5", "hit o1 20 4")["o1"].hp == 30
    with pytest.raises(Refused, match="switch O1 Mist off"):
        table.do("attack ana by o1")


def test_an_aura_that_is_switched_off_lets_its_members_go():
    inside = '{ element = "trigger", on = "turn_start", damage = "3 fire" }'
    table = against(trait("Heat", more=f'modifiers = [{{ element = "area", inside = [{inside}] }}]'))
    assert table.do("enter ana heat", "next", "next")["ana"].hp == 47
    assert table.do("switch o1 heat off", "next", "next")["ana"].hp == 47


def test_an_announced_hit_from_an_unknown_distance_offers_the_retort():
    hide = trait("Hide", '{ on = "attacked", when = ["success", "near"], to = "other", damage = "2 fire" }')
    table = against(hide, "hit o1 18 5")
    assert table["ana"].hp == 50
    assert table.do("accept o1")["ana"].hp == 48
    assert table.do("hit o1 18 5 near")["ana"].hp == 46
    with pytest.raises(Refused):
        table.do("hit o1 18 5 far", "accept o1")


def test_a_ward_against_being_targeted_meets_announced_hits_and_is_named_by_odds():
    steps = '[{ step = "save", save = "wis", dc = 30, failure = [{ step = "cancel" }] }]'
    table = against(trait("Ward", f'{{ on = "targeted", to = "other", steps = {steps} }}'))
    assert "Ward" in odds(table, "attack o1")
    assert table.do("hit o1 18 5")["o1"].hp == 30


def test_copies_of_a_trait_that_overhears_do_not_set_each_other_off():
    spite = trait("Spite", '{ on = "damaged", whose = "enemy", to = "other", damage = "1" }')
    assert against(spite, "ana -5", count=6)["ana"].hp == 50 - 5 - 6


def test_a_late_arrival_starts_its_fight_as_it_comes():
    table = against("wave = 2\n" + trait("Brace", '{ on = "fight_start", temp_hp = "4" }'), "next")
    assert table["o1"].temp_hp == 4


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        ('{ element = "edge", on = "healing", least_total = "5" }', "Only a test"),
        ('{ element = "degree", on = "initiative", shift = 1 }', "no degree"),
        ('{ element = "trigger", on = "turn_start", slot = 3, heal = "1" }', "without spends"),
        ('{ element = "bonus", on = "attack", amount = "{count mana}" }', '"mana" is not a resource'),
        ('{ element = "trigger", on = "turn_start", heal = "{count mana}" }', '"mana" is not a resource'),
    ],
)
def test_a_field_that_would_do_nothing_is_refused(element, cause):
    with pytest.raises(TrackerError, match=cause):
        against(trait("Knack", more=f"modifiers = [{element}]"))


def test_revival_gives_the_hit_points_that_it_says_whatever_comes_back_with_it():
    table = against("", "cast aid on ana", "kill ana", "revive ana")
    assert (table["ana"].hp, table["ana"].max_hp) == (1, 55)
