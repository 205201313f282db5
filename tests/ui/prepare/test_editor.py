import pytest
from msgspec.structs import replace

from tests.ui.playing import PARTY, session_after
from tests.ui.prepare.making import fill, go_to
from tracker.formats.rule_sets import load_rules
from tracker.library.lookup import cards, find_creature, ready
from tracker.model import action as a
from tracker.model.element import Modifier
from tracker.ui.screens.prepare import action_forms, stat_forms


@pytest.fixture
def editing(fight):
    """The ogre, in the editor, in the middle of a fight."""
    fight.point_at("O1")
    fight.press("e")
    return fight


def test_many_changes_are_one_entry_and_wounds_stay(fight):
    fight.press(":o -9<enter>")
    fight.point_at("O1")
    before, count = fight.who("O1"), len(fight.view.entries)
    fight.press("e<enter>")
    fill(fight, defence="13", hp="70", str="19")
    fight.press("j<enter>")
    fill(fight, prof="Con, athletics", saves="dex +5, wis -1")
    fight.press("j<enter>")
    fill(fight, resist="fire, cold", immune="poisoned")
    fight.press("S")
    ogre = fight.who("O1")
    assert (ogre.hp, ogre.max_hp, len(fight.view.entries)) == (61, 70, count + 1)
    assert ogre.creature == replace(
        before.creature,
        defence=13,
        hp=70,
        attributes=before.creature.attributes | {"str": 19},
        proficient=("con", "athletics"),
        saves=before.creature.saves | {"dex": 5, "wis": -1},
        resist=("fire", "cold"),
        immune=("poisoned",),
    )
    fight.press("u")
    assert fight.who("O1") == before


@pytest.mark.parametrize(("keys", "expected"), [("1", [9, 9, 9, 9]), ("2", [15, 9, 15, 15])])
def test_one_goblin_or_all_of_them(fight, keys, expected):
    fight.point_at("G2")
    fight.press(f"e{keys}<enter><tab>9<ctrl+s>S")
    assert [fight.who(f"G{n}").creature.defence for n in range(1, 5)] == expected


def test_each_sort_of_action_is_added(editing):
    editing.press("a1Stomp<enter>+7<enter>2d6 bludgeoning magical<enter><enter>")
    editing.press("a2Roar<enter>wis 13<enter>2d8 thunder<enter>y<enter>frightened<enter>5-6<enter>")
    editing.press("a3Gulp<enter>2d4+2<enter>2<enter>")
    editing.press("a42 stomp, club<enter>")
    editing.press("a6cure wounds<enter>S")
    actions = editing.who("O1").creature.actions_by_name
    stomp = a.Attack(7, damage=(a.DamagePart("2d6", "bludgeoning"),))
    roar = a.Save("wis", 13, (a.DamagePart("2d8", "thunder"),), True, (a.AddEffect("frightened"),))
    assert actions["Stomp"] == a.Action("Stomp", (stomp,), qualities=("magical",))
    assert actions["Roar"] == a.Action("Roar", (roar,), area=True, recharge=5)
    assert actions["Gulp"] == a.Action("Gulp", (a.Heal("2d4+2"),), uses=2)
    assert actions["Multiattack"].steps == (a.Use("Stomp", 2), a.Use("Club"))
    assert [*actions][0 :: len(actions) - 1] == ["Multiattack", "Cure Wounds"]


def test_a_multiattack_follows_a_new_name_and_stops_a_deletion(editing):
    editing.press("a42 club<enter>")
    go_to(editing, "Club")
    editing.press("x")
    assert "Multiattack uses Club" in editing.text
    editing.press("<enter>Log<ctrl+s>" + "K" * 9)
    first, second, *_ = editing.view.creature.actions
    assert (first.name, second.steps) == ("Log", (a.Use("Log", 2),))


def test_two_actions_cannot_share_a_name(editing):
    editing.press("a1club<enter>4<enter>5<ctrl+s>")
    assert 'Two actions are called "club"' in editing.text
    assert editing.dialog.values["damage"] == "5"


def test_a_trait_changes_rolls_and_keeps_them_when_it_is_renamed(editing):
    editing.press("t")
    fill(editing, name="Rage", does="+1d6 damage, resist fire", optional="y", uses="2")
    editing.press("<enter>Fury<ctrl+s>")
    trait = editing.view.creature.traits[-1]
    assert (trait.name, trait.optional, trait.uses) == ("Fury", True, 2)
    assert trait.elements == (Modifier("damage", amount="1d6"), Modifier("resist", only=("fire",)))


def test_escape_asks_before_changes_are_lost(editing):
    editing.press("<enter><tab>1<ctrl+s><escape><escape>")
    assert editing.view.creature.defence == 1
    editing.press("<escape>D")
    assert editing.who("O1").creature.defence == 11


def test_the_form_speaks_the_rule_sets_words(play):
    player = play(session_after("add Brute dodge 12 hp 9", rules="dodge"))
    player.press("e<enter>")
    assert "Dodge" in player.text
    fill(player, agility="x")
    assert "A whole number" in player.text
    player.press("<backspace>+2<ctrl+s>S")
    assert player.who("B1").creature.attributes == {"agility": 2}


def test_a_deep_action_changes_only_in_the_figures_typed(play):
    player = play(session_after(PARTY, "add wight", rules="srd-5.1"))
    player.point_at("W1")
    before = player.who("W1").creature
    player.press("e")
    go_to(player, "Life Drain")
    player.press("<enter>")
    fill(player, attack="9", save="con 20")
    player.press("S")
    old = before.actions_by_name["Life Drain"]
    (attack,) = old.steps
    new = replace(
        old, steps=(replace(attack, bonus=9, hit=(replace(attack.hit[0], dc=20), *attack.hit[1:])),)
    )
    assert attack.hit[0].failure
    assert player.who("W1").creature == action_forms.with_action(before, before.actions.index(old), new)


def submitted(form, **texts):
    outcome = form._outcome(form.values | texts)
    return outcome[0] if isinstance(outcome, tuple) else outcome


@pytest.mark.parametrize("name", ["srd-5.1", "srd-5.2", "dodge"])
def test_what_a_form_does_not_change_survives_in_every_creature(name):
    rules = load_rules(name)
    every = list(cards(rules).values())
    for creature in (ready(rules, card) for card in every[:: 1 + len(every) // 40]):
        for title in stat_forms.pages(rules):
            assert submitted(stat_forms.page_form(rules, creature, title, print)) == creature
        for at in range(len(creature.traits)):
            assert submitted(stat_forms.trait_form(rules, creature, at, print)) == creature
        for at, action in enumerate(creature.actions):
            edited = submitted(action_forms.action_form(rules, creature, at, print), range="1 mile")
            assert edited == action_forms.with_action(creature, at, replace(action, range="1 mile"))
            for way in range(len(action.alternatives)):
                assert submitted(action_forms.alternative_form(rules, creature, at, way, print)) == creature


def test_typed_hit_points_are_not_rolled_over():
    rules = load_rules()
    ogre = find_creature(rules, "ogre")
    form = stat_forms.page_form(rules, ogre, next(iter(stat_forms.pages(rules))), print)
    assert submitted(form, hp="5") == replace(ogre, hp=5, hit_dice="")


def test_the_form_says_which_standing_modifiers_new_ones_would_replace(play):
    player = play(session_after("add Shade ac 12 hp 9 resist slashing nonmagical"))
    player.press("ejj<enter><up>regen 5")
    assert "This takes away: " in player.text
    player.press("<ctrl+u><down>fire<ctrl+s>S")
    creature = player.who("S1").creature
    assert (creature.resist, [each.unless for each in creature.elements]) == (("fire",), [("magical",)])


def test_an_origin_that_the_rule_set_lacks_is_made_on_the_spot(play):
    player = play(session_after("add Brute dodge 12 hp 9", rules="dodge"))
    player.press("ej<enter>")
    fill(player, origin="Smith", origin_skills="smithing, haggling")
    player.press("S")
    creature = player.who("B1").creature
    assert (creature.origin, creature.origin_skills) == ("smith", ("smithing", "haggling"))
    player.press("ej<enter>")
    assert player.dialog.values["origin_skills"] == "smithing, haggling"
