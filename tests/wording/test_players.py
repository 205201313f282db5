from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.table import Table
from tests.wording.fights import Fight, skirmish, wander
from tracker.journal.file import Journal
from tracker.model.action import Action, Damage, DamagePart
from tracker.model.creature import Creature
from tracker.model.state import Recruit
from tracker.wording.lines import plain
from tracker.wording.players import feed as feed_module
from tracker.wording.players.feed import PlayersFeed, Seen, Vitals
from tracker.wording.recap.data import as_csv, as_json
from tracker.wording.recap.markdown import as_markdown
from tracker.wording.recap.page import as_html
from tracker.wording.recap.public import players_recap

LURKER = ("add Lurker ac 15 hp 20 init 17 hidden", "action l1 Garrote +9 1d4 piercing")
ROCKFALL = Action("Rockfall", (Damage((DamagePart("2", "bludgeoning"),)),), "lair")


def told(fight, *commands):
    """What these commands add to the players' log."""
    feed = PlayersFeed(fight.timeline)
    known = len(feed.log)
    fight.play(*commands)
    feed.update()
    return [plain(each) for each in feed.log[known:]]


def exports(fight):
    feed = PlayersFeed(fight.timeline)
    recap = players_recap(feed.view_at(0), feed.steps)
    return "\n".join(write(recap) for write in (as_markdown, as_csv, as_json, as_html))


def test_the_list():
    fight = skirmish(
        "damage ana 4", "damage g1 1", "damage g2 5", "damage g3 10", "cond g1 prone 2r", *LURKER
    )
    view = PlayersFeed(fight.timeline).view
    assert (view.round, view.turn, view.next) == (1, "Ana", "Bo")
    assert view.order == (
        Seen("Ana", "Ana", "party", "hurt", Vitals(26, 30)),
        Seen("Bo", "Bo", "party", "unhurt", Vitals(20, 20)),
        Seen("G1", "Grunt", "foe", "hurt", None, ("prone",)),
        Seen("G2", "Grunt", "foe", "bloodied"),
        Seen("G3", "Grunt", "foe", "down"),
    )


CASES = [
    ("attack g1 rolled 10 2", "Ana Sword → G1: 10 +5 = 15, hit. 5 slashing. G1 bloodied"),
    ("attack g1 rolled 10 8", "Ana Sword → G1: 10 +5 = 15, hit. 11 slashing. G1 DOWN"),
    ("attack ana by g1 rolled 15 4", "G1 Scimitar → Ana: hit. 6 slashing. Ana 24/30"),
    ("attack ana by l1 rolled 15 4", "Ana: 4 piercing. 26/30 hp"),
    ("attack ana by l1 rolled 2",),
    ("attack l1 rolled 19 8",),
    (
        "save g1,l1,bo dex 15 9 fire half rolled 19 2 2",
        "G1 Dex save: success. 4 fire. G1 hurt",
        "Bo Dex save: 2, failure. 9 fire. Bo 11/20",
    ),
    ("secret attack ana by g1 rolled 15 4", "Ana: 24/30 hp"),
    ("secret check ana insight 15",),
    ("secret roll 1d20",),
    ("roll 1d20+7 rolled 3", "The GM rolls 10"),
    ("check g1 deception 15",),
    ("passive party perception 15",),
    ("contest ana perception l1 stealth",),
    ('cond g1 "a doppelganger"',),
    ("log The idol is cursed",),
    ("note g1 Knows the password",),
    ("reveal l1", "L1: in sight (Lurker)"),
    ("remove g1", "G1: gone"),
]


@pytest.mark.parametrize("case", CASES, ids=[case[0] for case in CASES])
def test_the_log(case):
    assert told(skirmish(*LURKER), case[0]) == list(case[1:])


def test_resistance_does_not_show_in_the_damage():
    fight = skirmish("add Ooze ac 8 hp 50 init 1 resist slashing")
    assert told(fight, "hit o1 15 9 slashing") == ["Ana attack → O1: 15, hit. 9 slashing. O1 hurt"]


def test_the_marker_and_the_round_stand_still_for_a_hidden_turn():
    fight = skirmish("add Lurker ac 15 hp 20 init 25 hidden", "next", "next", "next", "next")
    before = PlayersFeed(fight.timeline).view
    assert (before.round, before.turn, before.next) == (1, "G3", "Ana")
    assert told(fight, "next") == []
    assert fight.state.round == 2
    assert PlayersFeed(fight.timeline).view == before
    assert told(fight, "next") == ["Round 2", "Ana's turn"]


def test_a_hidden_creature_that_goes_first_does_not_hold_up_the_start():
    fight = Fight(*LURKER, "add Ana pc ac 9 hp 9 init 5", "add Bo pc ac 9 hp 9 init 3")
    assert told(fight, "start") == ["Round 1", "Ana's turn"]
    before = PlayersFeed(fight.timeline).view
    assert (before.turn, before.next) == ("Ana", "Bo")
    assert told(fight, "next") == []
    assert PlayersFeed(fight.timeline).view == before


def test_a_fallen_monster_does_not_show_that_it_lives():
    dead, dying = (skirmish(f"secret {fate} g1", "next", "next") for fate in ("kill", "dying"))
    dying.play("next")
    assert exports(dead) == exports(dying)


@pytest.mark.parametrize(
    ("details", "shown"), [({}, True), ({"hidden": True}, False), ({"alias": "Hermit"}, False)]
)
def test_a_lair_shows_only_with_its_undisguised_owner(details, shown):
    owner = Recruit(Creature("Wyrm", 17, 90, actions=(ROCKFALL,)), initiative=3, **details)
    fight = Fight("add Ana pc ac 9 hp 9 init 5", "start", "use rockfall on ana", recruits=[owner])
    assert ("lair" in [each.side for each in PlayersFeed(fight.timeline).view.order]) == shown
    assert ("Rockfall" in exports(fight)) == shown
    assert "Ana: 2 bludgeoning. 7/9 hp" in exports(fight)


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("secret", ["alias v1 Old Man", "hide v1"])
def test_a_secret_made_after_adding_covers_the_past(begun, secret):
    fight = Fight("add Ana pc ac 9 hp 9 init 5", *["start"] * begun, "add Vampire ac 16 hp 99 init 2")
    feed = PlayersFeed(fight.timeline)
    fight.play("damage ana 1", secret)
    feed.update()
    assert "Vampire" not in exports(fight) + repr(feed.steps)
    assert "V1" not in repr(feed.steps)
    fight.play("undo")
    feed.update()
    assert "V1: in sight (Vampire)" in map(plain, feed.log)


def test_a_creature_that_the_players_fought_stays_in_the_log_when_it_hides():
    fight = skirmish("attack ana by g1 rolled 2")
    assert told(fight, "hide g1") == ["G1: gone"]
    assert "G1 Scimitar → Ana: miss" in exports(fight)


def test_unmasking():
    fight = skirmish("add Vampire ac 16 hp 99 init 2 alias Hermit", "action v1 Fangs +9 1")
    assert told(fight, "attack ana by v1 rolled 2") == ["H1 attack → Ana: miss"]
    assert told(fight, "alias v1") == ["V1: Vampire, who was H1"]


def test_two_creatures_never_share_a_label_in_the_past():
    fight = skirmish("add Vampire ac 16 hp 99 init 2 alias Hermit", "alias v1", "alias g1 Hermit")
    orders = [step.order for step in PlayersFeed(fight.timeline).steps if step.order]
    assert all(len(set(order)) == len(order) for order in orders)
    assert len(orders[-1]) == 6


@pytest.mark.parametrize("seed", range(6))
def test_following_a_fight_gives_what_reading_it_afresh_does(seed):
    fight = Fight.sample(["ambush-at-the-ford", "the-drowned-chapel"][seed % 2], seed)
    feed = PlayersFeed(fight.timeline)
    for number, _ in enumerate(wander(fight, seed, 200)):
        old = list(feed.log)
        kept = feed.update()
        assert feed.log[:kept] == old[:kept]
        if number % 10 == 0:
            fresh = PlayersFeed(fight.timeline)
            assert (feed.view, feed.steps, feed.log) == (fresh.view, fresh.steps, fresh.log)
            recap = players_recap(feed.view_at(0), [replace(step, rested=False) for step in feed.steps])
            assert recap.last_order() == players_recap(feed.view, []).last_order()


@pytest.mark.parametrize("seed", range(4))
def test_no_secret_of_a_sample_is_in_any_export(seed):
    fight = Fight.sample("ambush-at-the-ford", seed)
    assert len(list(wander(fight, seed, 250, revealing=False))) > 50
    everything = exports(fight)
    for secret in (
        "Ford",
        "Reaver",
        "Boathook",
        "Fire Pot",
        "Willow",
        "Tainted",
        "horses",
        "A thought",
        "DC ",
        "AC ",
    ):
        assert secret not in everything


def test_an_update_words_only_the_new_entry(monkeypatch):
    fight = skirmish(*["next"] * 200)
    feed, worded, real = PlayersFeed(fight.timeline), [], feed_module.PublicLog
    monkeypatch.setattr(feed_module, "PublicLog", lambda *sights: worded.append(1) or real(*sights))
    for command in ("damage ana 1", "undo", "redo"):
        fight.play(command)
        feed.update()
    assert len(worded) == 2


def test_a_secret_spell_is_not_named_and_hiding_a_caster_ends_nothing():
    fight = skirmish("add Priest ac 9 hp 9 dc 13")
    fight.play("secret cast hex on bo by ana", "cast bless on bo by p1", "next")
    fight.play("hide p1")
    text = "\n".join(map(plain, PlayersFeed(fight.timeline).log))
    assert ("Hex" in text, "Ana: concentrating" in text, "Bless" in text, "Bless ends" in text) == (
        False,
        True,
        True,
        False,
    )


def labels(fight):
    return [row.label for row in PlayersFeed(fight.timeline).view.order]


@pytest.mark.parametrize("secret", ["hide h1", "alias h1 Old Woman"])
@pytest.mark.parametrize("later", [(), ("reveal h1", "alias h1")])
def test_a_late_secret_covers_the_effects_of_that_creature_for_good(secret, later):
    fight = skirmish("add Hag ac 9 hp 9 init 1", "effect ana Curse -1 saves by hag", secret, *later)
    assert told(fight, "save ana dex 10 rolled 12") == ["Ana Dex save: 12, success"]
    assert "Curse" not in exports(fight)


@pytest.mark.parametrize(
    ("secret", "expected"), [("hide g2", ["G1", "G2"]), ("alias g2 Boss", ["G1", "B1", "G2"])]
)
def test_a_late_secret_leaves_no_gap_and_the_gm_is_told_the_new_label(secret, expected):
    fight = skirmish()
    assert "G3: G2 to the players" in fight.log(secret)
    assert labels(fight) == ["Ana", "Bo", *expected]
    assert "G3" not in exports(fight)
    assert labels(fight.play("add Grunt ac 9 hp 9 init 0"))[-1] == fight["G4"].public_label == "G3"
    assert labels(fight.play("undo", "undo")) == ["Ana", "Bo", "G1", "G2", "G3"]


@pytest.mark.parametrize(
    "unseen",
    [
        "note g2 A spy",
        "check g2 stealth 10",
        "secret attack ana by g2 rolled 1",
        "attack g2 by l1 rolled 1",
        "alias g2 Boss",
    ],
)
def test_what_the_players_did_not_see_is_no_part_in_the_fight(unseen):
    assert exports(skirmish(*LURKER, unseen, "hide g2")) == exports(skirmish(*LURKER, "hide g2"))


@pytest.mark.parametrize(
    "commands",
    [
        ("secret add Assassin ac 9 hp 9",),
        ("secret add Assassin ac 9 hp 9 wave 2", *["next"] * 5),
        ("secret add Assassin ac 9 hp 9 wave 2", "wave"),
        ("add Assassin ac 9 hp 9 wave 2", "secret wave"),
    ],
)
def test_one_who_is_added_in_secret_is_hidden_until_revealed(commands):
    fight = skirmish(*commands)
    assert fight["A1"].hidden
    assert "Assassin" not in exports(fight)
    assert told(fight, "reveal a1") == ["A1: in sight (Assassin)"]


def test_a_secret_turn_does_not_hide_the_wave_that_it_brings():
    fight = skirmish("add Wolf ac 9 hp 9 wave 2", *["secret next"] * 5)
    assert "W1" in labels(fight)


def test_one_who_is_removed_before_the_start_was_never_there_unless_fought():
    party = "add Ana pc ac 9 hp 9 init 5"
    dragon = "add Dragon ac 9 hp 9"
    assert exports(Fight(party, dragon, "remove d1", "start")) == exports(Fight(party, "start"))
    assert "Dragon" in exports(Fight(party, dragon, "hit d1 15 3 by ana", "remove d1", "start"))


@pytest.mark.parametrize(
    ("secret", "command", "line"),
    [
        (
            "effect ana Doom -2 attacks",
            "attack g1 rolled 12 1",
            "Ana Sword → G1: 12 +5 = 17, hit. 4 slashing",
        ),
        ("effect ana Doom -2 damage", "attack g1 rolled 12 1", "Ana Sword → G1: 12 +5 = 17, hit. 4 slashing"),
        ("effect bo Doom -1d4 saves", "save bo dex 10 rolled 11 4", "Bo Dex save: 11, failure"),
        ("cond bo exhaustion", "save bo dex 10 rolled 15", "Bo Dex save: 15, success"),
        ("cond ana poisoned save con 30", "next", "Bo's turn"),
        ("effect bo Doom ongoing 3", "next", "Bo's turn"),
    ],
)
def test_a_secret_effect_is_not_in_their_arithmetic(secret, command, line):
    fight = skirmish()
    assert told(fight, f"secret {secret}") == []
    assert told(fight, command)[0].removesuffix(". G1 hurt") == line


def test_an_open_effect_is_in_their_arithmetic():
    fight = skirmish("effect bo Bane -2 saves")
    assert told(fight, "save bo dex 10 rolled 15") == ["Bo Dex save: 15 -2 = 13, success"]


def test_a_condition_that_is_renewed_in_secret_does_not_seem_to_end():
    fight = skirmish("cond bo poisoned")
    assert told(fight, "secret cond bo poisoned") == []
    assert told(fight, "clear bo poisoned") == ["Bo: poisoned ends"]


def test_a_player_knows_of_a_condition_from_a_secret_spell_but_not_of_a_monsters():
    fight = skirmish("add Priest ac 9 hp 9 dc 30")
    assert "paralyzed" in told(fight, "secret cast hold person on bo by p1")[0]
    assert told(fight, "secret cast invisibility on g1 by g1") == []


def test_a_secret_change_of_sides_shows_once_it_is_made_openly():
    fight = skirmish()
    before = PlayersFeed(fight.timeline).view
    assert told(fight, "secret side bo foe", "secret side g1 party") == []
    assert PlayersFeed(fight.timeline).view == before
    assert told(fight, "side bo foe")[0].startswith("Bo: changes sides")


def test_a_journal_of_the_first_release_keeps_its_secrets():
    journal = Journal.read(Path(__file__).with_name("secrets-1.0.0.jsonl"))
    assert list(map(plain, PlayersFeed(journal.timeline).log)) == [
        "Ana: in sight",
        "G1, G2: in sight (Grunt)",
        "Round 1",
        "Ana's turn",
        "Ana Dex save: 12, success",
    ]


@pytest.mark.parametrize("seed", range(6))
def test_the_gm_has_the_labels_that_the_players_see(seed):
    fight = skirmish()
    for _ in wander(fight, seed, 80):
        shown = [row.label for row in PlayersFeed(fight.timeline).view.order]
        assert shown == [who.public_label for who in fight.state.in_order() if not who.hidden]


def test_a_branch_keeps_the_players_labels():
    fight = skirmish("hide g1", "reveal g1", "attack ana by g2 rolled 2", "hide g2")
    assert labels(Fight(start=fight.state)) == labels(fight) == ["Ana", "Bo", "G3", "G2"]


def test_hiding_a_crowd_one_by_one_does_not_write_all_its_labels_each_time():
    fight = Fight("add 150 Grunt ac 9 hp 9 init 1", "start", *(f"hide g{number}" for number in range(1, 6)))
    assert len(fight.timeline.line[-1].events) == 1
    assert labels(fight)[-1] == fight.play("next")["G150"].public_label == "G145"


def test_a_hidden_creatures_triggers_leave_no_trace():
    boost = '{ step = "boost", modifiers = [{ element = "bonus", on = "save", amount = -5 }] }'
    check = '{ step = "check", skills = ["insight"], dc = 12 }'
    chance = f'{{ step = "chance", dice = "1d6", bands = [{{ least = 1, steps = [{check}] }}] }}'
    aim = 'whose = "enemy", to = "other"'
    traits = f"""trait = [
      {{ name = "Jinx", trigger = {{ on = "before_test", {aim}, steps = [{boost}] }} }},
      {{ name = "Stare", trigger = {{ on = "turn_start", {aim}, steps = [{chance}] }} }},
    ]"""

    def players_log(more):
        ana = 'name = "Ana"\npc = true\nac = 10\nhp = 9\ninit = 9'
        lurker = f'name = "Lurker"\nhidden = true\nac = 10\nhp = 9\ninit = 1\n{more}'
        table = Table.of_toml(
            f"[[creature]]\n{ana}\n[[creature]]\n{lurker}", "start", "save ana dex 5 rolled 12"
        )
        return [plain(text) for text in PlayersFeed(table.session.timeline).log]

    assert players_log(traits) == players_log("")
