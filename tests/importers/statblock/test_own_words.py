"""Made-up states, dashes after names, and other habits of those who write for their own table."""

from tests.importers.statblock.test_carrying import harm, rolled
from tests.importers.statblock.test_provisos import spur
from tests.importers.written import HIT, SCORES, STALKER, TOP, doubts, only, provisos
from tracker.importers import read_import
from tracker.importers.statblock import StatBlock, read_stat_block
from tracker.model import action as a
from tracker.model.element import Area, Modifier, Trigger

SAVE = "The target must make a DC 12 Dexterity saving throw"
NOTE = TOP.partition("\n")[2].replace("\n", "  \n")


def test_what_a_made_up_state_does_lasts_as_long_as_it():
    text = (
        f"{SAVE}. On a failed save, the creature is mired in black ooze until the end of its next turn."
        " While mired in this way, the creature is restrained."
    )
    [save] = rolled(spur(text))
    mired = a.AddEffect("mired", a.Duration(until="end", whose="target"))
    assert save.failure == (mired, a.AddEffect("restrained", during="mired"))


def test_a_made_up_state_with_a_proviso_is_not_given():
    [attack] = rolled(spur(f"{HIT} If the moon is full, the target is mired. A mired target is restrained."))
    assert attack.hit == ()


def test_a_duration_after_the_cause_of_a_condition():
    [save] = rolled(spur(f"{SAVE} or be blinded by grit and feathers until the end of its next turn."))
    assert save.failure == (a.AddEffect("blinded", a.Duration(until="end", whose="target")),)


def test_damage_on_each_turn_that_names_its_moment_first():
    text = (
        f"{HIT} The target is grappled (escape DC 12). Until the grapple ends, the target is restrained,"
        " and at the start of each of the stalker's turns, the target takes 2d4 cold damage."
    )
    pecks = Trigger(("turn_start",), (a.Damage(harm("2d4", "cold")),), whose="source")
    assert rolled(spur(text))[0].hit[0].elements == (pecks,)


def test_a_type_that_was_chosen_earlier():
    action = spur(f"It picks a mood (cold or fire). {SAVE} or take 7 (2d6) damage of the chosen type.")
    assert rolled(action)[0].damage == harm("2d6", "cold")
    assert action.steps_for("fire")[0].damage == harm("2d6", "fire")


def test_what_stops_regeneration():
    for words in (
        ". Acid damage halts this for 1 round.",
        " unless it took acid damage since its last turn.",
    ):
        trait = f"Mend. The stalker regains 5 hit points at the start of its turn{words}"
        [mend] = only(f"{TOP}{trait}\nActions\nBeak. {HIT}").traits
        assert mend.elements == (Modifier("regenerate", amount="5", unless=("acid",)),)


def test_an_aura_of_two_kinds_of_damage():
    trait = "Chill. A creature that starts its turn in its space takes 1d4 cold damage and 1d6 acid damage."
    [chill] = only(f"{TOP}{trait}\nActions\nBeak. {HIT}").traits
    damage = a.Damage((*harm("1d4", "cold"), *harm("1d6", "acid")))
    assert chill.elements == (Area((Trigger(("turn_start",), (damage,)),)),)


def test_its_own_turn_makes_no_aura():
    trait = "Burst. If the stalker starts its turn wet, it shakes. Each creature within 5 feet must make a"
    text = f"{TOP}{trait} DC 12 Dexterity saving throw or take 1d4 cold damage.\nActions\nBeak. {HIT}"
    assert not any(isinstance(element, Area) for element in only(text).traits[0].elements)


def test_a_routine_for_some_state_is_another_way_and_is_told():
    routine = (
        "Multiattack. It makes two attacks with its claws. If it is nesting, it makes three attacks:"
        " two with its claws and one with its beak."
    )
    result = read_import(f"{STALKER}Claws. {HIT}\n{routine}", source="a.txt")
    action = result.creatures[0].actions_by_name["Multiattack"]
    assert action.steps[0] == a.Use("Claws", 2)
    assert [way.steps for way in action.alternatives] == [(a.Use("Claws", 2), a.Use("Beak"))]
    assert "If it is nesting" in provisos(result)[0]


def test_names_that_end_with_a_dash_and_a_charge_among_the_actions():
    charge = (
        "Rush - If the stalker moves at least 15 feet straight toward a target and then hits it with its beak"
        " on the same turn, the target takes an extra 2d6 cold damage."
    )
    creature = only(f"## Reed Stalker\n\n{NOTE}\nActions:\n\nBeak - {HIT}\n\nClaw - {HIT}\n\n{charge}")
    beak, claw = creature.actions
    assert (beak.name, claw.name, claw.alternatives) == ("Beak", "Claw", ())
    assert beak.steps_for("charge")[0].damage[1:] == harm("2d6", "cold")


def test_a_charge_is_not_given_to_an_attack_that_it_does_not_name():
    run = "If it moves 15 feet straight toward a target and then hits it with its beak, the target takes an"
    assert spur(f"{HIT} {run} extra 2d6 cold damage.").alternatives == ()


def test_a_span_of_hit_points_is_reported():
    result = read_import(STALKER.replace("Points 30", "Points 30-60"), source="a.txt")
    assert result.creatures[0].hp == 30
    assert doubts(result)[0].startswith("Hit points: 30 is used")


def test_names_of_blocks():
    def names(*titles):
        text = "# Birds\n\n" + "".join(f"{title}\n\n{NOTE}\n**Beak.** {HIT}\n\n" for title in titles)
        return [creature.name for creature in read_import(text, source="a.md").creatures]

    assert names("## Stalker (Young — CR 1)", "## Old Sedge — Final Boss") == ["Stalker (Young)", "Old Sedge"]
    assert names("Reed Stalker Stat Block", "Fen Stalker Stat Block") == ["Reed Stalker", "Fen Stalker"]


def test_lists_of_defences_in_a_header_of_one_line():
    header = (
        "**Armor Class:** 13 (it sways, and bends) **Hit Points:** 30 **Damage Immunities:** Poison, Psychic"
        " **Damage Vulnerabilities:** Fire, Cold"
    )
    creature = only(f"### Reed Stalker\n\n{header}\n\n- **Beak:** {HIT}")
    assert (creature.immune, creature.vulnerable) == (("poison", "psychic"), ("fire", "cold"))


def test_a_defence_that_only_the_text_has_is_reported():
    text = "Damage Resistances cold, fire"
    block = StatBlock("Stalker", ac=13, hp=30, scores=SCORES, resistances="cold", text=text)
    assert "Defences: the tracker will not apply fire" in read_stat_block(block).doubts


def test_poison_among_the_conditions_is_the_condition():
    assert only(STALKER.replace("Challenge", "Condition Immunities Poison\nChallenge")).immune == (
        "poisoned",
    )


def test_a_score_beyond_the_scale_is_reported():
    block = StatBlock("Stalker", ac=13, hp=30, scores=SCORES | {"cha": 1012})
    assert read_stat_block(block).doubts[0].startswith("Ability scores: Cha 1012")


def test_several_of_the_following():
    options = f"1. Cold Stare. {SAVE} or take 1d4 cold damage.\n2. Hot Stare. {SAVE} or take 1d6 fire damage."
    eyes, cold, hot = only(f"{TOP}Actions\nEyes. It uses two of the following effects.\n{options}").actions
    assert (eyes.name, rolled(eyes)) == ("Eyes", ())
    assert (cold.steps[0].damage, hot.steps[0].damage) == (harm("1d4", "cold"), harm("1d6", "fire"))


def test_either_attack_or_both():
    text = f"{STALKER}Claw. {HIT}\nMultiattack. It makes three attacks using Beak, Claw, or both."
    action = only(text).actions_by_name["Multiattack"]
    assert (action.steps[0], action.steps_for("claw")) == (a.Use("Beak", 3), (a.Use("Claw", 3),))


def test_scenery_inside_the_opening_of_an_attack():
    [attack] = spur(HIT.replace(": +5", ": It rears up to its full height. +5")).steps
    assert (attack.bonus, attack.damage) == (5, harm("1d8+3", "piercing"))


def test_traits_in_other_words():
    def read(trait):
        return only(f"{TOP}Omen. {trait}\nActions\nBeak. {HIT}")

    hardy = read("It has advantage on saving throws against poison, and resistance against cold damage.")
    assert Modifier("resist", only=("cold",)) in hardy.elements
    spiny = read("Whenever a creature hits it with a melee attack, it takes 1 cold damage from its quills.")
    assert spiny.traits[0].elements[0].steps == (a.Damage(harm("1", "cold")),)
    [effect] = rolled(read("It moults each spring, reducing its AC by 2.").actions_by_name["Omen"])
    assert effect.elements == (Modifier("defence", amount="-2"),)


def test_slowing_is_no_lessening_of_damage():
    text = f"{STALKER}Chill. {SAVE} or take 1d4 cold damage and its speed is reduced by 5 feet for 1 minute."
    assert doubts(read_import(text, source="a.txt")) == []


def test_an_immunity_that_is_asked_about_is_not_given():
    text = f"{TOP}Actions\nChill. {SAVE} or be stunned for 1 minute, unless it is immune to cold damage."
    effects = [step for action in only(text).actions for step in a.walk(action.steps)]
    assert not any(step.elements for step in effects if isinstance(step, a.AddEffect))
