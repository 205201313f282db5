"""A roll whose moment only the GM can judge is an action of its own, and the report says so."""

import pytest
from msgspec.structs import replace

from tests.importers.written import HIT, STALKER, TOP, doubts, only, provisos
from tracker.importers import read_import
from tracker.model import action as a
from tracker.model.element import Modifier


def rolled(action):
    def without_notes(steps):
        return tuple(a.with_branches(step, without_notes) for step in steps if not isinstance(step, a.Note))

    return without_notes(action.steps)


def harm(dice, kind):
    return (a.DamagePart(dice, kind),)


def with_trait(text):
    return f"{TOP}Omen. {text}\nActions\nBeak. {HIT}"


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Roll a d8 to see which way the wind turns.", a.Chance("1d8", ())),
        ("It comes back after 5 (2d4) days.", a.Chance("2d4", ())),
        ("Every hour, the stalker takes 1 fire damage.", a.Damage(harm("1", "fire"), "self")),
        (
            "Whoever hears it subtracts 1d4 from its next saving throw.",
            a.AddEffect("omen", elements=(Modifier("bonus", ("save",), amount="-1d4", once=True),)),
        ),
        ("Whoever sees it by moonlight owes a 14 WIS save to the marsh.", a.Save("wis", 14)),
        ("Whoever holds it takes 3 (1d6) piercing damage each round.", a.Damage(harm("1d6", "piercing"))),
        ("Under a new moon it slowly regains 12 hit points.", a.Heal("12", "self")),
        ("Spotting it takes a DC 15 Wisdom (Perception) check.", a.Check(("perception",), 15)),
        ("Whatever leans on it is stuck and grappled (escape DC 12).", a.AddEffect("grappled", escape=12)),
        (
            "Under a new moon its feathers give +2 to AC.",
            a.AddEffect("omen", elements=(Modifier("defence", amount="2"),), to="self"),
        ),
        (
            "At dusk it gains resistance to cold damage for 1 minute.",
            a.AddEffect("omen", a.Duration(rounds=10), (Modifier("resist", only=("cold",)),), "self"),
        ),
    ],
)
def test_a_traits_figure_waits_for_the_gm(text, step):
    result = read_import(with_trait(text))
    omen = result.creatures[0].actions_by_name["Omen"]
    assert (omen.kind, rolled(omen), omen.text) == ("trait", (step,), text)
    assert (doubts(result), provisos(result)) == ([], [f"Omen: [use omen] {text}"])
    assert result.creatures[0].traits[0].elements == ()


def test_a_rider_with_a_strange_proviso_follows_the_attack_and_is_no_part_of_it():
    rider = (
        "If both feet are wet, the target must succeed on a DC 13 Constitution saving throw or be poisoned"
    )
    creature = only(f"{STALKER}Peck. {HIT} {rider} for 1d4 rounds.")
    [note] = creature.actions_by_name["Peck"].steps[0].hit
    assert note.text == f"{rider} for 1d4 rounds. [use after peck]"
    poisoned = a.AddEffect("poisoned", a.Duration(rounds=1, dice="1d4"))
    assert rolled(creature.actions_by_name["After Peck"]) == (a.Save("con", 13, failure=(poisoned,)),)


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (
            "It flings a stone (+6 to hit) for 2d8 bludgeoning.",
            a.Attack(6, damage=harm("2d8", "bludgeoning")),
        ),
        (
            "Each creature must make a DC 12 Dexterity saving throw against the wave, which deals 4d6 cold"
            " damage, halved for the nimble.",
            a.Save("dex", 12, harm("4d6", "cold"), half=True),
        ),
        (
            "All nearby: 4d6 cold and knocked prone (DC 12 Dex half, not prone).",
            a.Save("dex", 12, harm("4d6", "cold"), half=True, failure=(a.AddEffect("prone"),)),
        ),
    ],
)
def test_an_action_that_is_one_roll_in_strange_words_makes_it(text, step):
    assert rolled(only(f"{STALKER}Trick. {text}").actions_by_name["Trick"]) == (step,)


def test_a_save_for_those_who_stay_is_not_made_at_once_and_costs_no_recharge():
    text = "It leaves a cloud. A creature that starts its turn in the cloud must succeed on a DC 12 Wisdom"
    actions = only(f"{STALKER}Fog (Recharge 6). {text} saving throw or take 7 (2d6) cold damage.").actions
    fog, later = actions[1:]
    assert (rolled(fog), fog.recharge, later.name, later.recharge) == ((), 6, "After Fog", None)
    assert rolled(later) == (a.Save("wis", 12, harm("2d6", "cold")),)


def test_the_options_of_a_list_are_not_added_up():
    text = (
        "The target must succeed on a DC 14 Wisdom saving throw or suffer one of the following. The target"
        " takes 14 (4d6) psychic damage. The target takes 10 (3d6) cold damage."
    )
    whim, first, second = only(f"{STALKER}Whim. {text}").actions[1:]
    assert whim.steps[0].damage == ()
    assert rolled(first) + rolled(second) == (a.Damage(harm("4d6", "psychic")), a.Damage(harm("3d6", "cold")))


def test_dice_that_are_part_of_a_formula_are_not_rolled():
    result = read_import(with_trait("Its bite burns for 1d6 + your level fire damage."))
    assert (len(result.creatures[0].actions), len(doubts(result))) == (1, 1)


def test_a_follow_up_has_the_limit_of_its_sentence_and_is_named_when_it_may_be_due():
    creature = only(with_trait("When it takes fire damage, it can regain 2d6 hit points twice a day."))
    [reminder] = creature.traits[0].elements
    assert (reminder.on, reminder.steps) == (("damaged",), (a.Note("If it applies: use omen"),))
    assert creature.actions_by_name["Omen"].uses == 2


SAVE = "must succeed on a DC 12 Wisdom saving throw or be frightened for 1 minute."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HIT.replace("one target", "one sleeping target"), "sleeping"),
        (f"Each creature wearing metal within 10 feet {SAVE}", "wearing metal"),
        (f"Each evil creature within 10 feet {SAVE}", "evil"),
        (f"It can do this only at night. The target {SAVE}", "only at night"),
        (f"The target {SAVE} Elves shrug it off.", "Elves"),
        (f"{HIT} If the target is soaked, it takes an extra 2d4 cold damage.", "use trick if soaked"),
    ],
)
def test_a_word_to_spare_in_an_action_is_reported(text, words):
    [proviso] = provisos(read_import(f"{STALKER}Trick. {text}"))
    assert words in proviso


def test_a_plain_action_is_not():
    text = f"It shrieks horribly. Each creature of its choice that it can see within 30 feet of it {SAVE}"
    assert provisos(read_import(f"{STALKER}Trick. {text}")) == []


@pytest.mark.parametrize(
    "text",
    [
        "It has advantage on saving throws against spells cast by elves.",
        "In dim light, it has advantage on saving throws against spells and other magical effects.",
        "It has advantage on initiative rolls in a swamp.",
        "Its weapon attacks are magical at night.",
        "While it stands still, it has advantage on Dexterity (Stealth) checks.",
        "The stalker is immune to fire damage underwater.",
    ],
)
def test_a_trait_with_a_qualifier_does_not_hold_by_itself(text):
    creature = only(with_trait(text))
    assert creature.elements == ()
    assert creature.traits[0].optional or not creature.traits[0].elements


def test_what_else_a_trait_says_is_reported():
    more = "Salt stops this for 1 hour."
    result = read_import(with_trait(f"It regains 5 hit points at the start of its turn. {more}"))
    assert result.creatures[0].traits[0].elements == (Modifier("regenerate", amount="5"),)
    assert provisos(result) == [f"Omen: {more}"]


@pytest.mark.parametrize(
    ("text", "uses"),
    [
        ("It makes two attacks: one with its bill and one with its spur.", [("Beak", 1), ("Spur", 1)]),
        ("It makes two barbed spur attacks.", [("Spur", 2)]),
        ("It makes three spur or lance attacks.", [("Spur", 3)]),
        ("If it is wading, it makes three spur attacks.", [("Spur", 3)]),
        ("It makes one beak attack and casts a spell of its choice.", [("Beak", 1)]),
        ("It makes two spur attacks (never on a Sunday).", [("Spur", 2)]),
    ],
)
def test_a_multiattack_with_a_word_to_spare_runs_and_is_reported(text, uses):
    result = read_import(f"{STALKER}Spur. {HIT}\nMultiattack. {text}")
    assert rolled(result.creatures[0].actions[-1]) == tuple(a.Use(*use) for use in uses)
    assert (doubts(result), provisos(result)) == ([], [f"Multiattack: {text}"])


def test_a_spell_that_a_trait_gives_a_dc_for_can_be_cast():
    spell = only(with_trait("Its ring lets it cast hold person (save DC 14) once per day.")).actions[-1]
    assert (spell.name, spell.kind, spell.uses, spell.steps[0].dc) == ("Hold Person", "trait", 1, 14)


def test_the_price_of_a_legendary_resistance_is_reported():
    price = "When it does, it sheds its feathers."
    trait = (
        f"Legendary Resistance (2/Day). If it fails a saving throw, it can choose to succeed instead. {price}"
    )
    result = read_import(f"{TOP}{trait}\nActions\nBeak. {HIT}")
    assert (result.creatures[0].legendary_resistance, provisos(result)) == (
        2,
        [f"Legendary Resistance: {price}"],
    )


def test_a_defence_in_a_trait_holds():
    creature = only(
        with_trait("It has advantage on saves against poison, and has resistance to poison damage.")
    )
    assert creature.elements == (Modifier("resist", only=("poison",)),)


def failure_of(text):
    save = (
        only(f"{STALKER}Trick. The target must make a DC 12 Wisdom saving throw. {text}").actions[1].steps[0]
    )
    return save.half, save.failure


FEAR = "On a failure, it takes 2d6 cold damage and is frightened for 1 minute."
FEARED = a.AddEffect("frightened", a.Duration(rounds=10, save="wis", dc=12))


@pytest.mark.parametrize(
    "rest",
    [
        "On a success, it takes half damage. A frightened creature can repeat the save at the end of its"
        " turn.",
        "On a success the creature takes half the damage. It repeats the save at the end of each turn.",
        "A creature that succeeds takes half damage. At the end of each of its turns, it may retry the save.",
        "If it succeeds, it takes half damage with no other effects. It can make a DC 12 Wisdom saving throw"
        " at the end of each turn to end the effect.",
    ],
)
def test_half_damage_and_a_repeated_save_in_any_order(rest):
    assert failure_of(f"{FEAR} {rest}") == (True, (FEARED,))


def test_a_save_that_must_succeed_three_times_does_not_end_it_at_the_first():
    rest = "At the end of each of its turns it may retry the save, ending the effect after three successes."
    assert failure_of(f"{FEAR} {rest}")[1][0] == replace(FEARED, duration=a.Duration(rounds=10))


def test_a_repeated_save_does_not_lengthen_a_short_condition():
    text = "On a failure, it is frightened for 1 minute and stunned until the end of its next turn."
    stunned = a.AddEffect("stunned", a.Duration(until="end", whose="target"))
    assert failure_of(f"{text} It repeats the save at the end of each of its turns.")[1] == (FEARED, stunned)


def test_an_outcome_that_has_no_name_still_lasts_and_is_saved_against():
    text = "On a failure, it dances for 1 minute. It can repeat the save at the end of each of its turns."
    assert failure_of(text)[1][0] == replace(FEARED, name="trick")


def test_an_end_that_only_the_gm_can_see_is_shown_on_the_condition():
    blinded = failure_of("On a failure, it is blinded until it wipes its eyes.")[1][0]
    assert blinded == a.AddEffect("blinded", note="until it wipes its eyes")


def test_conditions_of_which_a_die_picks_one_are_not_all_given():
    text = "On a failure, it has a state picked by rolling 1d4: on a 1, charmed; on a 2, blinded; else prone."
    assert [type(step) for step in failure_of(text)[1]] == [a.Note]


def test_extra_damage_for_one_kind_of_creature_is_not_dealt_to_all():
    text = f"{STALKER}Peck. {HIT} If the target is a humanoid, it takes an extra 3 (1d6) fire damage."
    assert only(text).actions[1].steps[0].damage[1].when == "other is humanoid"


@pytest.mark.parametrize(
    "rider",
    [
        "During a storm, the target takes an extra 2d6 cold damage.",
        "The target takes an extra 2d6 cold damage, but only at night.",
        "The stalker may spend a charge. The target takes an extra 2d6 cold damage.",
        "The target is stunned for 1 minute if it is wet.",
        "It regains 5 hit points.",
    ],
)
def test_what_may_hang_on_strange_words_is_no_part_of_every_hit(rider):
    peck, follow_up = only(f"{STALKER}Peck. {HIT} {rider}").actions[1:]
    assert rolled(peck) == (a.Attack(5, damage=harm("1d8+3", "piercing")),)
    assert follow_up.name == "After Peck"


def test_what_a_critical_hit_adds():
    rider = "On a critical hit, the target takes an extra 2d6 cold damage and is knocked prone."
    [attack] = only(f"{STALKER}Peck. {HIT} {rider}").actions[1].steps
    assert attack.damage[1] == a.DamagePart("2d6", "cold", "critical", doubles=False)
    assert attack.hit == (a.AddEffect("prone", when=("critical",)),)


def test_damage_before_a_save_does_not_hang_on_it():
    text = "The target takes 2d6 cold damage and must succeed on a DC 12 Strength saving throw or fall prone."
    assert rolled(only(f"{STALKER}Gust. {text}").actions[1]) == (
        a.Damage(harm("2d6", "cold")),
        a.Save("str", 12, failure=(a.AddEffect("prone"),)),
    )


def test_a_defence_of_the_header_with_a_proviso_is_put_on_by_the_gm():
    result = read_import(STALKER.replace("Challenge", "Damage Resistances cold while wet\nChallenge"))
    wet = a.AddEffect("while wet", elements=(Modifier("resist", only=("cold",)),), to="self")
    assert (result.creatures[0].resist, rolled(result.creatures[0].actions[-1])) == ((), (wet,))
    assert (doubts(result), provisos(result)) == ([], ["Resistances: [use resistances] cold while wet"])


def test_dice_that_are_only_rolled_are_reported_as_not_applied():
    [doubt] = doubts(read_import(with_trait("In mud it reduces any fire damage by 5 (1d10).")))
    assert doubt.endswith("1d10, which it only rolls")


def test_a_reaction_that_lessens_damage_is_offered():
    text = f"{STALKER}Reactions\nHunch. When it is hit by an arrow, it reduces the damage by 1d10 + 3."
    [offer] = only(text).actions[1].triggers
    assert (offer.on, offer.offer, offer.steps[0].elements[0].amount) == (("before_damage",), True, "1d10+3")


def test_nothing_but_the_hits_damage_runs_beside_a_save_that_was_not_understood():
    peck, save = only(
        f"{STALKER}Peck. {HIT[:-1]} and blinded for 1 minute (DC 16 Con avoids all that)."
    ).actions[1:3]
    assert rolled(peck) == (a.Attack(5, damage=harm("1d8+3", "piercing")),)
    assert (save.steps[0].dc, save.steps[0].damage) == (16, ())


def test_extra_damage_against_a_condition_needs_no_asking():
    peck = only(f"{STALKER}Peck. {HIT[:-1]}, plus 1d8 cold damage if the target is prone.").actions[1]
    assert (peck.steps[0].damage[1], peck.alternatives) == (a.DamagePart("1d8", "cold", "other prone"), ())


def test_the_limit_of_an_action_that_only_answers_a_hit_is_on_its_dice():
    [_, smite] = only(
        f"{STALKER}Smite (Recharge 5-6). When it hits, it may deal an extra 2d8 radiant damage."
    ).actions
    assert (smite.kind, smite.recharge, rolled(smite)) == ("trait", 5, (a.Damage(harm("2d8", "radiant")),))


def test_notes_are_in_the_authors_words():
    text = "Those near Reed Stalker do not need to make Wisdom saving throws."
    assert [note.text for note in read_import(with_trait(text)).notes] == [f"Omen: {text}"]


def test_the_dice_that_open_a_hit_are_its_damage_whatever_their_type():
    result = read_import(STALKER.replace("piercing", "b/p/s"))
    assert rolled(result.creatures[0].actions[0]) == (a.Attack(5, damage=harm("1d8+3", "")),)
    assert "b/p/s" in provisos(result)[0]


def test_a_follow_up_keeps_damage_and_the_save_after_it_together():
    rider = "If both hit, the target takes an extra 2d6 cold damage and must succeed on a DC 12 Strength"
    rider += " save or fall prone."
    [follow_up] = only(f"{STALKER}Multiattack. It makes two beak attacks. {rider}").actions[2:]
    assert [type(step) for step in rolled(follow_up)] == [a.Damage, a.Save]


def test_a_limit_in_the_name_of_a_trait_that_acts_by_itself_is_reported():
    text = with_trait("It regains 5 hit points at the start of its turn.").replace(
        "Omen", "Omen (Night Only)"
    )
    assert "its name says (Night Only)" in provisos(read_import(text))[0]


def test_an_aura_for_allies_is_not_its_own():
    creature = only(
        with_trait("Allies within 10 feet have advantage on saving throws against being charmed.")
    )
    assert (creature.elements, creature.traits[0].elements) == ((), ())


def test_an_option_that_always_holds_is_reported_because_it_must_be_named():
    text = "Its weapon attacks deal an extra 1d6 fire damage."
    assert provisos(read_import(with_trait(text))) == [f"Omen: {text}"]


def test_damage_that_is_always_lessened():
    [rule] = only(with_trait("It reduces all piercing and slashing damage by 3.")).traits[0].elements
    assert (rule.change, rule.only, rule.amount) == ("resist", ("piercing", "slashing"), "3")


@pytest.mark.parametrize(
    ("text", "usual", "other"),
    [
        ("It makes two Beak attacks in one action.", [("Beak", 2)], []),
        ("It makes two Beak attacks. It also makes a Spur attack.", [("Beak", 2), ("Spur", 1)], []),
        (
            "It makes two Beak attacks. In bird form, it also makes a Spur attack.",
            [("Beak", 2)],
            [("Beak", 2), ("Spur", 1)],
        ),
        ("One melee attack and one Spur.", [("Beak", 1), ("Spur", 1)], [("Spur", 1), ("Spur", 1)]),
        ("Two attacks: Beak, Spur, or a combination.", [("Beak", 2)], [("Spur", 2)]),
    ],
)
def test_a_multiattack_makes_as_many_attacks_as_it_says(text, usual, other):
    routine = only(f"{STALKER}Spur. {HIT}\nMultiattack. {text}").actions[2]
    ways = [way.steps for way in routine.alternatives] or [()]
    assert (rolled(routine), ways[0][: len(other)]) == tuple(
        tuple(a.Use(*use) for use in uses) for uses in (usual, other)
    )


def test_a_parry_in_shorthand_is_no_attack():
    text = f"{STALKER}Reactions\nFend. When hit by a melee attack, +4 AC against that attack."
    assert rolled(only(text).actions[1]) == (a.Guard(4, melee=True),)


def test_dice_before_a_formula_are_not_cut_short():
    result = read_import(f"{STALKER}Rest. It regains hit points equal to 1d10 + its level.")
    assert (rolled(result.creatures[0].actions[1]), "1d10" in doubts(result)[0]) == ((), True)


def test_it_holds_one_with_each_limb():
    hold = "The target is grappled (escape DC 12). The stalker can't use this claw on another target."
    hold += " The stalker has two claws."
    grab = only(f"{STALKER}Grab. {HIT} {hold}").actions[1]
    assert (grab.steps[0].hit[0].capacity, grab.needs) == (2, ())


def test_an_attack_that_opens_with_its_number():
    text = "The stalker can make 3 frost attacks. +6 to hit, range 60 ft."
    text += " Hit: 9 (1d8 cold plus 1d6 acid) damage."
    damage = harm("1d8", "cold") + harm("1d6", "acid")
    assert only(f"{STALKER}Rays. {text}").actions[1].steps == (a.Attack(6, "ranged", damage, times=3),)


def test_damage_instead_is_not_added():
    text = f"{STALKER}Peck. {HIT} If the target is soaked, it instead takes 3d6 cold damage."
    assert only(text).actions[1].alternatives[0].steps[0].damage == harm("3d6", "cold")
