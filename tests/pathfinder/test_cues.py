"""When an imported ability runs, and when it is offered. The wordings are invented, in the books' manner."""

import pytest

from tests.pathfinder.test_importing import ability, actor, fight
from tests.pathfinder.test_rules import actions_left, bears

SAVE = "@Check[will|dc:40]"  # which Ana fails
OR_DAZZLED = f"must succeed at a {SAVE} save or be dazzled."
HIT, CRITICAL, MISS = "attack ana rolled 5 3", "attack ana rolled 15 3 3", "attack ana rolled 1"


def stock(name, text="", kind="action", traits=()):
    html = f"<p>{text}</p><p>@Localize[PF2E.NPC.Abilities.Glossary.{name.replace(' ', '')}]</p>"
    return ability(name, html, kind, traits)


def passive(text, traits=()):
    return fight(actor(ability("Spite", f"<p>{text}</p>", "passive", traits)))


@pytest.mark.parametrize(
    ("cue", "due", "not_due"),
    [
        ("A creature hit by the beak", HIT, MISS),
        ("A creature critically hit by any of its attacks", CRITICAL, HIT),
        ("When the mudlark damages a creature with its beak, the target", HIT, MISS),
        ("A creature that hits the mudlark", "m1 20 3 by ana", "m1 10 3 by ana"),
        (
            "When a creature deals fire damage to the mudlark, it",
            "m1 20 3 fire by ana",
            "m1 20 3 cold by ana",
        ),
        ("When a creature slays the mudlark, it", "m1 20 99 by ana", "m1 20 3 by ana"),
    ],
)
def test_a_cue_that_is_understood_runs_by_itself(cue, due, not_due):
    text = f"{cue} {OR_DAZZLED}"
    assert "dazzled" in bears(passive(text).do(due), "ana")
    assert "Spite" not in passive(text).do(not_due).log


@pytest.mark.parametrize(
    ("text", "blow"),
    [
        (f"A barefoot creature that hits the mudlark {OR_DAZZLED}", "m1 20 3 by ana"),
        (f"A creature hit by the beak in moonlight {OR_DAZZLED}", HIT),
        (f"A creature hit by the beak {OR_DAZZLED} This has no effect if the beak is dry.", HIT),
        (f"10 feet. A creature that enters the aura without shoes {OR_DAZZLED}", "enter ana spite"),
    ],
)
def test_one_with_words_that_are_not_is_offered(text, blow):
    table = passive(text).do(blow)
    assert "Spite may apply" in table.log and "dazzled" not in bears(table, "ana")
    assert "dazzled" in bears(table.do("accept ana" if "enter" in blow else "accept m1"), "ana")


def test_a_listed_rider_on_terms_of_its_own_is_only_offered():
    text = f"When the mudlark shoves a foe into mud, the mud clings. The target {OR_DAZZLED}"
    table = fight(actor(ability("Venom", text, "passive"))).do(HIT)
    assert (bears(table, "ana"), "Venom may apply" in table.log) == ([], True)


def test_an_aura_spares_those_whom_it_does_not_name():
    text = "10 feet. {} creature that enters the aura " + OR_DAZZLED
    assert "dazzled" in bears(passive(text.format("A living")).do("enter ana spite"), "ana")
    assert "dazzled" not in bears(passive(text.format("An undead")).do("enter ana spite"), "ana")


def test_an_aura_that_is_only_damage_hurts_once_a_round():
    table = passive("10 feet. @Damage[4[fire]] @Check[reflex|dc:40|basic]", ["aura"])
    assert table.do("enter ana spite rolled 2")["ana"].hp == 92
    assert table.do("next")["ana"].hp == 92
    assert [table.do("next", "next rolled 2")["ana"].hp for _ in range(3)] == [84, 76, 68]


def test_a_death_burst_reaches_its_area_and_asks_for_others():
    text = (
        "When the mudlark dies, it pops, dealing @Damage[4[fire]]"
        " damage to each creature in a 5-foot emanation"
    )
    table = passive(text + " (@Check[reflex|dc:40|basic] save).").do("enter ana spite", "m1 -99 rolled 2")
    assert (table["ana"].hp, "use Spite" in table.log) == (92, True)


def test_a_reaction_is_offered_once_and_spent():
    text = f"<p>Trigger The mudlark is critically hit</p><p>Effect The foe {OR_DAZZLED}</p>"
    table = fight(actor(ability("Spite", text, "reaction")))
    assert "Spite" not in table.do("m1 20 3 by ana").log
    assert bears(table.do("m1 30 3 by ana", "accept m1"), "ana") == ["dazzled"]
    assert "Spite" not in table.do("m1 30 3 by ana").log


@pytest.mark.parametrize(("face", "lost"), [(17, 5), (16, 10)])
def test_a_reaction_can_make_a_critical_hit_plain(face, lost):
    text = (
        "<p>Trigger The mudlark is critically hit</p><p>Effect The mudlark attempts a @Check[flat|dc:17]."
        " On a success, the blow becomes a normal hit.</p>"
    )
    table = fight(actor(ability("Shrug", text, "reaction"))).do("m1 30 5 by ana", f"accept m1 rolled {face}")
    assert table["m1"].hp == 60 - lost


def test_grab_is_offered_after_the_hit_and_takes_an_action():
    table = fight(actor(stock("Grab")))
    assert "Grab" not in table.do(MISS).log
    table.do("attack ana rolled 12 3", "accept m1 rolled 5")
    assert (bears(table, "ana"), actions_left(table, "m1")) == (["grabbed"], 0)
    assert table.do("next", "next", "use grab on ana").tests == []
    assert bears(table.do("next"), "ana") == ["grabbed"]


@pytest.mark.parametrize(
    ("blow", "is_free"), [("9 slashing", False), ("10 fire", False), ("10 slashing", True)]
)
def test_the_swallowed_cut_their_way_out(blow, is_free):
    table = fight(actor(stock("Swallow Whole", "Medium, @Damage[3[acid]], Rupture 10")))
    table.do("use swallow whole on ana rolled 5", "next", f"m1 15 {blow} by ana")  # 2 under its AC
    assert ("swallowed" not in bears(table, "ana"), table["ana"].hp) == (is_free, 97)


def test_frightful_presence_spares_only_from_the_same_creature():
    table = fight(actor(stock("Frightful Presence", "30 feet @Check[will|dc:15]", "passive", ["aura"])))
    assert table.do("enter ana frightful rolled 10").tests
    assert not table.do("leave ana frightful", "enter ana frightful").tests


def test_a_lingering_area_hurts_those_in_it_until_it_ends():
    text = (
        "The mudlark spits slime in a 10-foot burst. The slime"
        " remains for 1 round. A creature that begins its"
        " turn in the slime takes @Damage[4[acid]] damage."
    )
    table = fight(actor(ability("Slime", text))).do("use slime on ana")
    assert [table.do("next")["ana"].hp for _ in range(3)] == [96, 96, 96]


def test_fire_can_recharge_a_breath():
    text = (
        f"A foe {OR_DAZZLED} The mudlark can't use Puff again for 9 rounds."
        " If the mudlark would take fire damage, its Puff recharges."
    )
    table = fight(actor(ability("Puff", text))).do("use puff on ana", "m1 -1 cold")
    table.refuses("use puff on ana")
    table.do("m1 -1 fire", "use puff on ana")


def test_a_resistance_that_adapts_follows_the_last_type():
    text = (
        "Immediately after the mudlark takes acid or sonic damage,"
        " it gains as much resistance to that type. It stays so for 1 hour, or until the other harms it."
    )
    table = fight(actor(ability("Shifty 5", text, "passive"), resistances=[{"type": "shifty", "value": 5}]))
    hits = ("acid", "acid", "sonic", "sonic", "acid")
    assert [table.do(f"m1 -8 {kind}")["m1"].hp for kind in hits] == [52, 49, 41, 38, 30]


def test_fast_healing_with_a_proviso_is_offered():
    table = fight(actor(hp={"max": 60, "details": "fast healing 2 (in mud)"})).do("m1 -9", "next", "next")
    assert (table["m1"].hp, table.do("accept m1")["m1"].hp) == (51, 53)


def test_a_swarm_shrugs_off_a_mental_effect_on_one_creature():
    table = fight(actor(immunities=[{"type": "swarm-mind"}]))
    assert table.do("use demoralize on m1 by ana").tests == []


def test_a_constricted_sleeper_stays_asleep():
    table = fight(actor(stock("Greater Constrict", f"@Damage[2[bludgeoning]], {SAVE}")))
    assert all("unconscious" in bears(table.do("use greater constrict on ana"), "ana") for _ in range(3))


def test_two_actions_can_recharge_together():
    waits = "The mudlark can't use Puff or Great Puff again for 5 rounds."
    table = fight(actor(*(ability(name, f"A foe {OR_DAZZLED} {waits}") for name in ("Puff", "Great Puff"))))
    table.do("use great puff on ana").refuses("use puff on ana")


@pytest.mark.parametrize(("face", "left"), [(9, ["clumsy 3"]), (15, ["clumsy 1"]), (20, [])])
def test_a_later_save_lessens_what_a_hit_gave(face, left):
    text = (
        "If the mudlark's beak damages a creature, the target is"
        " clumsy 3 for 1 hour. The target can attempt a"
        " @Check[will|dc:15] save to reduce this to clumsy 1 (or be unaffected on a critical success)."
    )
    assert bears(passive(text).do(f"{HIT} {face}"), "ana") == left


def test_a_trait_brings_its_immunities():
    record = actor()
    record["system"]["traits"] = {"value": ["construct", "mindless"]}
    table = fight(record).do("m1 -5 poison", "m1 -5 mental", "m1 -5 bludgeoning nonlethal", "m1 -5 fire")
    assert table["m1"].hp == 55
