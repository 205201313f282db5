import pytest

from tracker.importers.statblock import Passage, StatBlock, read_stat_block
from tracker.model.action import AddEffect, Attack, DamagePart, Drain, Duration, Guard, Heal, Note, Save
from tracker.model.element import Modifier

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage"
BITE = DamagePart("1d8+3", "piercing")


def reading(text, name="Bite", section="actions"):
    return read_stat_block(StatBlock("Beast", ac=12, hp=20, **{section: (Passage(name, text),)}))


def action(text, name="Bite", section="actions"):
    return reading(text, name, section).creature.actions[0]


def on_hit(text):
    (attack,) = action(HIT + text).steps
    assert attack.damage == (BITE,)
    return attack.hit


def assert_is_only_told(words):
    [note], [proviso] = on_hit(f". {words}"), reading(f"{HIT}. {words}").provisos
    assert note.text.startswith(words)
    assert proviso.endswith(words)


def test_every_part_of_a_hit_is_the_attacks_own_damage():
    found = reading(f"{HIT} plus 3 (1d6) fire damage and 2 cold damage.")
    parts = (BITE, DamagePart("1d6", "fire"), DamagePart("2", "cold"))
    assert found.creature.actions[0].steps == (Attack(5, damage=parts),)
    assert found.left == ()


@pytest.mark.parametrize(
    "words",
    [
        ", and the target must make a DC 14 Constitution saving throw, taking 10 (3d6) poison damage on a"
        " failed save, or half as much damage on a successful one.",
        ". If the target is a creature, it is subjected to the following effect. Constitution Saving Throw:"
        " DC 14. Failure: 10 (3d6) Poison damage. Success: Half damage.",
        ". The target makes a DC 14 CON save. On a failure, it takes 3d6 poison damage. On a success, it"
        " takes half the damage.",
        ". The target takes 10 (3d6) poison damage, or half damage with a successful DC 14 Con save.",
    ],
)
def test_an_attached_save_keeps_its_damage_apart(words):
    assert on_hit(words) == (Save("con", 14, (DamagePart("3d6", "poison"),), half=True),)


@pytest.mark.parametrize(
    ("words", "duration"),
    [
        ("for 1 minute", Duration(rounds=10)),
        ("for 2 hours", Duration(rounds=1200)),
        ("until the end of its next turn", Duration(until="end", whose="target")),
        ("until the start of the marsh beast's next turn", Duration(until="start")),
        (
            "for 1 minute. It can repeat the saving throw at the end of each of its turns, ending the effect"
            " on itself on a success",
            Duration(rounds=10, save="wis", dc=12),
        ),
    ],
)
def test_durations_time_every_condition_but_prone(words, duration):
    (save,) = on_hit(
        f". The target must succeed on a DC 12 Wisdom saving throw or be knocked prone and stunned {words}."
    )
    assert save.failure == (AddEffect("prone"), AddEffect("stunned", duration))


def test_what_lasts_with_a_grapple_hangs_on_it():
    grappled, restrained = on_hit(
        ", and the target is grappled (escape DC 13). Until this grapple ends, the target is restrained and"
        " takes 3 (1d6) acid damage at the end of each of its turns."
    )
    ongoing = Modifier("ongoing", only=("acid",), when="end", amount="1d6")
    assert grappled == AddEffect("grappled", elements=(ongoing,), escape=13)
    assert restrained == AddEffect("restrained", during="grappled")


def test_conditions_that_one_save_ends_roll_it_once():
    (save,) = action(
        "Constitution Saving Throw: DC 13, one creature. Failure: The target has the Poisoned condition and"
        " repeats the save at the end of each of its turns. While Poisoned, it has the Stunned condition."
    ).steps
    poisoned, stunned = save.failure
    assert (poisoned.name, poisoned.duration.dc) == ("poisoned", 13)
    assert stunned == AddEffect("stunned", during="poisoned")


def test_a_drain_that_feeds():
    assert on_hit(
        ". The target's hit point maximum is reduced by an amount equal to the piercing damage taken, and"
        " the beast regains hit points equal to that amount."
    ) == (Drain("piercing", heals="all"),)


@pytest.mark.parametrize(
    "words",
    [
        "The target takes 3 (1d6) bludgeoning damage for every 10 feet it falls.",
        "If the moon is full, the target is frightened.",
        "The target is blinded or deafened.",
        "The target is stunned if it wears metal.",
        "A creature reduced to 0 hit points by this is stable but poisoned for 1 hour.",
        "If it dies, the beast must succeed on a DC 10 Wisdom saving throw or be stunned.",
        "The beast glows and is invisible.",
        "While poisoned, the target is paralyzed.",
    ],
)
def test_it_never_guesses(words):
    assert_is_only_told(words)


def test_a_later_failure_is_not_the_first():
    (save,) = action(
        "The target must succeed on a DC 12 Constitution saving throw or be restrained. It must repeat the"
        " saving throw at the end of its next turn. On a failure, the creature is petrified."
    ).steps
    assert [each.name for each in save.failure if isinstance(each, AddEffect)] == ["restrained"]


def test_damage_near_a_save_that_is_not_understood_is_not_automatic():
    text = "Each creature nearby takes 7 (2d6) fire damage. Those who dive and save against DC 12 are spared."
    assert [type(step) for step in action(text).steps] == [Note]


def test_a_versatile_weapon_that_can_be_thrown():
    spear = action(
        "Melee or Ranged Weapon Attack: +4 to hit, reach 5 ft. or range 20/60 ft., one target. Hit: 5 (1d6 +"
        " 2) piercing damage, or 6 (1d8 + 2) piercing damage if used with two hands, plus 2 (1d4) fire"
        " damage."
    )
    one, two, fire = (
        DamagePart("1d6+2", "piercing"),
        DamagePart("1d8+2", "piercing"),
        DamagePart("1d4", "fire"),
    )
    assert spear.steps == (Attack(4, damage=(one, fire)),)
    assert spear.steps_for("ranged") == (Attack(4, "ranged", (one, fire)),)
    assert spear.steps_for("two-handed") == (Attack(4, damage=(two, fire)),)
    assert spear.range == "5 ft. or 20/60 ft."


@pytest.mark.parametrize(
    "words",
    [
        ", plus 9 (2d8) piercing damage if the attack roll had Advantage.",
        ", or 16 (3d8 + 3) piercing damage if the beast had Advantage on the attack roll.",
    ],
)
def test_dice_that_need_advantage(words):
    assert action(HIT + words).steps[0].damage == (BITE, DamagePart("2d8", "piercing", "advantage"))


def test_a_charge_is_an_option_in_either_layout():
    new = reading(
        f"{HIT}. If the target is a creature and the beast moved 20+ feet straight toward it immediately"
        " before the hit, the target takes an extra 3 (1d6) Piercing damage and has the Prone condition."
    )
    trait = Passage(
        "Rush",
        "If the beast moves at least 20 feet straight toward a target and then hits it with a bite attack on"
        " the same turn, the target takes an extra 3 (1d6) damage and is knocked prone.",
    )
    old = read_stat_block(
        StatBlock("Beast", ac=1, hp=1, traits=(trait,), actions=(Passage("Bite", f"{HIT}."),))
    )
    for found in (new, old):
        (bite,) = found.creature.actions
        assert bite.steps == (Attack(5, damage=(BITE,)),)
        charged = Attack(5, damage=(BITE, DamagePart("1d6", "piercing")), hit=(AddEffect("prone"),))
        assert bite.steps_for("charge") == (charged,)
        assert found.left == ()


@pytest.mark.parametrize(
    ("title", "limits"),
    [
        ("Spit (Recharge 5–6)", {"name": "Spit", "recharge": 5}),
        ("Spit (Recharge 6)", {"recharge": 6}),
        ("Spit (3/Day)", {"uses": 3, "per": "day"}),
        ("Spit (Recharges after a Short or Long Rest)", {"uses": 1, "per": "rest"}),
        ("Spit (Costs 2 Actions)", {"name": "Spit", "cost": 2}),
        ("Spit (Toad Form Only; 1/Day)", {"name": "Spit (Toad Form Only)", "uses": 1}),
    ],
)
def test_limits_come_out_of_the_name(title, limits):
    spit = action(f"{HIT}.", title)
    assert {key: getattr(spit, key) for key in limits} == limits


FROST = "Each creature in a 30-foot cone must succeed on a DC 13 Dex save or take 7 (2d6) cold damage."
DOZE = "Each creature in a 15-foot line must succeed on a DC 12 Wisdom saving throw or fall unconscious."
OFFER = "The beast uses one of the following breath weapons."


@pytest.mark.parametrize(
    "passages",
    [
        [("Breath Weapons (Recharge 5-6)", f"{OFFER}\nFrost Breath. {FROST}\nDoze Breath. {DOZE}")],
        [("Breath Weapons (Recharge 5-6)", OFFER), ("Frost Breath", FROST), ("Doze Breath", DOZE)],
    ],
)
def test_breaths_share_their_recharge(passages):
    block = StatBlock("Beast", ac=1, hp=1, actions=tuple(Passage(*each) for each in passages))
    assert [
        (a.name, a.resource, a.recharge, a.area, a.range) for a in read_stat_block(block).creature.actions
    ] == [
        ("Frost Breath", "Breath Weapons", 5, True, "30-ft. cone"),
        ("Doze Breath", "Breath Weapons", 5, True, "15-ft. line"),
    ]


def test_a_legendary_action_that_waits_a_round():
    gaze = action(
        "Wisdom Saving Throw: DC 15, one creature. Failure: 7 (2d6) Psychic damage. Failure or Success: The"
        " beast can't take this action again until the start of its next turn.",
        section="legendary_actions",
    )
    assert (gaze.uses, gaze.per, gaze.steps) == (
        1,
        "round",
        (Save("wis", 15, (DamagePart("2d6", "psychic"),)),),
    )


def test_parrying_healing_and_magic():
    parry = action("The beast adds 3 to its AC against one attack that would hit it.", section="reactions")
    assert parry.steps == (Guard(3),)
    assert action("The beast regains 9 (2d8) hit points.").steps == (Heal("2d8", "self"),)
    assert action("Ranged Spell Attack: +4 to hit, range 60 ft. Hit: 2 fire damage.").qualities == (
        "magical",
    )
    assert action(f"{HIT}.").qualities == ()


@pytest.mark.parametrize(
    ("opening", "reach", "magical"),
    [
        ("Weapon Attack: +3 to hit, reach 5 ft., one target. Hit:", "melee", False),
        ("Weapon Attack: +3 to hit, range 30/120 ft., one target. Hit:", "ranged", False),
        ("Melee Attack Weapon: +3 to hit, reach 5 ft. Hit:", "melee", False),
        ("Melee Weapon Damage: +3 to hit, reach 5 ft. Hit:", "melee", False),
        ("Spell Weapon Attack: +3 to hit, range 60 ft. Hit:", "ranged", True),
        ("Range Weapon Attack: +3 to hit, 60 ft. Hit:", "ranged", False),
        ("Melee/Ranged Weapon Attack: +3 to hit. Hit:", "melee", False),
        ("Attack Roll: +3, reach 5 ft. Hit:", "melee", False),
        ("Attack: +3 to hit. Damage:", "melee", False),
        ("+3 to hit,", "melee", False),
        ("Ranged Weapon Attack: +3 to hit 20/60' one target", "ranged", False),
    ],
)
@pytest.mark.parametrize("damage", ["7 (1d8 + 3) piercing damage.", "1d8+3 piercing"])
def test_attacks_however_they_open(opening, reach, magical, damage):
    found = reading(f"{opening} {damage}")
    (bite,) = found.creature.actions
    assert (bite.steps, bool(bite.qualities), found.left) == ((Attack(3, reach, (BITE,)),), magical, ())


def test_a_spell_attack_bonus_is_not_an_attack():
    text = "Its spells have save DC 13, +5 to hit with spell attacks."
    assert action(text).steps == (Note(text),)


def test_damage_without_a_type():
    assert action("+3 to hit, 1d6+1").steps == (Attack(3, damage=(DamagePart("1d6+1"),)),)


def test_a_hit_in_unknown_words_is_reported():
    assert reading("Melee Weapon Attack: +3 to hit, reach 5 ft., and it steals a hat.").provisos


def test_an_attack_that_runs_into_another_does_not_take_its_damage():
    other = "Or whip +6 to hit, reach 10 ft, 1d4+4 slashing."
    assert_is_only_told(other)


def test_saves_as_they_are_jotted_down():
    prone = Save("str", 13, failure=(AddEffect("prone"),))
    assert action("DC 13 Str save or be knocked prone.").steps == (prone,)
    assert on_hit(" and DC 13 Str save or be knocked prone.") == (prone,)
    flask = action(
        "Each creature within 10 ft. makes a DC 13 Dex save, 3d6 fire on a fail, half on a success."
    )
    assert flask.steps == (Save("dex", 13, (DamagePart("3d6", "fire"),), half=True),)


@pytest.mark.parametrize(
    ("words", "duration"),
    [
        ("is stunned and is banished to a void until the start of the imp's next turn",
         Duration(until="start")),
        ("is stunned. The wound closes after 1 minute, or with a bandage", Duration(rounds=10)),
    ],
)  # fmt: skip
def test_a_duration_among_words_that_stay_a_note(words, duration):
    effect, note = on_hit(f". The target {words}.")
    assert (effect, type(note)) == (AddEffect("stunned", duration), Note)


def test_disadvantage_on_the_next_attack_is_good_for_one():
    (effect,) = on_hit(", and the target has disadvantage on its next attack roll.")
    assert effect.elements == (Modifier("disadvantage", ("attack",), once=True),)


def test_how_many_it_can_hold_is_not_how_many_it_targets():
    text = "Strength Saving Throw: DC 12, one creature (it holds up to six creatures swallowed at a time)."
    assert action(f"{text} Failure: The target is swallowed.").targets == 1


def test_the_options_of_one_passage_have_no_space_round_their_text():
    text = f"It uses one of the following at random.\n\nNip. {HIT}.\n\nPeck. {HIT}."
    assert [each.text for each in reading(text).creature.actions[1:]] == [f"{HIT}."] * 2
    assert action(text).text == "It uses one of the following at random."
