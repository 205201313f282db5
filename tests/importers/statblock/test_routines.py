import pytest

from tracker.importers.statblock import Passage, StatBlock, read_stat_block
from tracker.model.action import Note, Use

MELEE = "Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 1 piercing damage."
ACTIONS = (
    Passage("Bite", MELEE),
    Passage("Claw", MELEE),
    Passage("Tail Spike", "Ranged Weapon Attack: +5 to hit, range 60 ft. Hit: 1 piercing damage."),
    Passage("Glare", "Wisdom Saving Throw: DC 12, one creature. Failure: 1 Psychic damage."),
    Passage(
        "Crush", "Strength Saving Throw: DC 12, one creature Grappled by the beast. Failure: 1 Force damage."
    ),
    Passage("Howl", "Wisdom Saving Throw: DC 12, each creature within 30 feet. Failure: 1 Psychic damage."),
)


def multiattack(text):
    block = StatBlock("Beast", ac=1, hp=1, actions=(Passage("Multiattack", text), *ACTIONS))
    return read_stat_block(block).creature.actions[0]


def uses(steps):
    return ", ".join(f"{step.times} {step.action}" for step in steps if isinstance(step, Use))


@pytest.mark.parametrize(
    ("words", "usual", "others"),
    [
        ("makes three attacks: one with its bite and two with its claws", "1 Bite, 2 Claw", {}),
        ("makes one Bite attack and two Claw attacks, or it makes three Tail Spike attacks",
         "1 Bite, 2 Claw", {"tail spike": "3 Tail Spike"}),
        ("makes two attacks, using Claw or Tail Spike in any combination",
         "2 Claw", {"tail spike": "2 Tail Spike", "mixed": "1 Claw, 1 Tail Spike"}),
        ("makes three Claw attacks. It can replace one attack with a use of Glare",
         "3 Claw", {"glare": "2 Claw, 1 Glare"}),
        ("makes three melee attacks, only one of which can be a bite", "3 Claw", {"bite": "2 Claw, 1 Bite"}),
        ("makes two ranged attacks", "2 Tail Spike", {}),
        ("attacks twice with its claws and once with its spike", "2 Claw, 1 Tail Spike", {}),
        ("makes two Claw attacks and uses Glare twice", "2 Claw, 2 Glare", {}),
        ("uses Glare. It then makes two claw attacks", "1 Glare, 2 Claw", {}),
        ("makes two Claw attacks and uses Crush", "2 Claw", {"crush": "2 Claw, 1 Crush"}),
        ("makes one Bite attack, or it can make two Claw attacks", "1 Bite", {"claw": "2 Claw"}),
        ("makes 3 attacks (2 claws, 1 bite)", "2 Claw, 1 Bite", {}),
        ("makes three attacks: bite and two claws", "1 Bite, 2 Claw", {}),
        ("makes two attacks with its claws and bite", "1 Claw, 1 Bite", {}),
        ("makes two bite attacks or two claw attacks, and one tail spike attack",
         "2 Bite, 1 Tail Spike", {"claw": "2 Claw, 1 Tail Spike"}),
        ("makes one bite attack and either two claw attacks or two tail spike attacks",
         "1 Bite, 2 Claw", {"tail spike": "1 Bite, 2 Tail Spike"}),
        ("uses claw twice, bite twice, or glare once", "2 Claw", {"bite": "2 Bite", "glare": "1 Glare"}),
        ("makes three attacks: one bite, two claws, or three tail spikes",
         "1 Bite, 2 Claw", {"tail spike": "3 Tail Spike"}),
        ("makes two claw attacks or a use of Glare", "2 Claw", {"glare": "1 Glare"}),
        ("uses Howl, then uses Crush", "1 Howl, 1 Crush", {}),
        ("makes three claw attacks. It can replace up to two of them with bite attacks",
         "3 Claw", {"bite": "2 Claw, 1 Bite", "2 bite": "1 Claw, 2 Bite"}),
        ("makes two claw attacks. It can replace both with one bite", "2 Claw", {"bite": "1 Bite"}),
        ("makes two claw attacks; one of these can be replaced with a bite",
         "2 Claw", {"bite": "1 Claw, 1 Bite"}),
        ("makes two claw attacks and can forgo one attack to use Glare",
         "2 Claw", {"glare": "1 Claw, 1 Glare"}),
        ("makes two claw attacks (three while enraged)", "2 Claw", {"3 claw": "3 Claw"}),
        ("makes two claw attacks and casts a spell", "2 Claw", {}),
    ],
)  # fmt: skip
def test_combinations(words, usual, others):
    action = multiattack(f"The beast {words}.")
    assert uses(action.steps) == usual
    assert {each.name: uses(each.steps) for each in action.alternatives} == others


def test_an_optional_extra_is_never_in_the_usual_steps():
    action = multiattack("The beast can use its Howl. It then makes two claw attacks.")
    assert action.steps == (Use("Claw", 2), Note("May also use Howl"))


def test_a_rolled_number_of_attacks():
    [roll] = multiattack("The beast makes 1d4 + 1 claw attacks.").steps
    assert [(band.least, uses(band.steps)) for band in roll.bands] == [(n, f"{n} Claw") for n in (2, 3, 4, 5)]


def test_a_number_that_only_the_table_knows_is_reported():
    routine = Passage("Multiattack", "The beast makes as many bite attacks as it has necks.")
    found = read_stat_block(StatBlock("Beast", ac=1, hp=1, actions=(routine, *ACTIONS)))
    assert uses(found.creature.actions[0].steps) == "1 Bite"
    assert "Multiattack: the tracker will not apply the right number of attacks" in found.doubts


def test_a_trait_that_gives_more_attacks_is_a_multiattack():
    trait = Passage("Swift", "The beast can attack twice whenever it takes the Attack action.")
    found = read_stat_block(StatBlock("Beast", ac=1, hp=1, traits=(trait,), actions=ACTIONS[:1]))
    assert uses(found.creature.actions_by_name["Multiattack"].steps) == "2 Bite"


def test_a_rider_with_a_save_is_a_note_on_the_attacks():
    rider = "If both hit, the target must succeed on a DC 12 Strength saving throw or be knocked prone."
    assert multiattack(f"The beast makes two claw attacks. {rider}").steps == (
        Use("Claw", 2),
        Note(f"{rider} [use after multiattack]"),
    )


@pytest.mark.parametrize(
    "text",
    [
        "The beast makes four attacks: bite, claw, and tail spike, and a roar.",
        "The beast makes two horn attacks.",
        "The beast makes four attacks: one with its bite and two with its claws.",
        "When a creature makes an attack, the beast growls.",
    ],
)
def test_what_does_not_add_up_stays_a_note(text):
    [note] = multiattack(text).steps
    assert note.text.startswith(text)


def test_a_legendary_action_uses_an_action_and_takes_another_name():
    block = StatBlock(
        "Beast",
        ac=1,
        hp=1,
        actions=ACTIONS,
        legendary_intro="The beast can take two legendary actions.",
        legendary_actions=(Passage("Howl (Costs 2 Actions)", "The beast uses its Howl."),),
    )
    beast = read_stat_block(block).creature
    howl = beast.actions_by_name["Legendary Howl"]
    assert (beast.legendary_actions, howl.cost, howl.area, howl.steps) == (2, 2, True, (Use("Howl"),))
