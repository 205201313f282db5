from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.wording.fights import Fight, skirmish, wander, weapon
from tracker.errors import Refused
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


def play_with_secrets(public_seed, secret_seed):
    """The same fight as the table sees it. All that `secret` chooses is for the GM alone."""
    public, secret = Random(public_seed), Random(secret_seed)

    def monster(name, attack, *more):
        return Creature(
            name,
            secret.randint(8, 19),
            secret.randint(5000, 9000),
            attributes={"dex": secret.randint(6, 14)},
            resist=secret.choice([(), ("fire",), ("slashing",)]),
            actions=(weapon(attack, secret.randint(-2, 6), "1d4"), *more),
            xp=secret.randint(0, 900),
        )

    def word():
        return secret.choice(["Grunt", "Vampire", "Hag", "Stranger", "Ana"]) + secret.choice(["", " Lord"])

    recruits = [
        Recruit(Creature("Ana", 15, 900, actions=(weapon("Sword", 3, "1d8"),)), side="party", initiative=18),
        Recruit(Creature("Bo", 15, 900), side="party", initiative=8),
        Recruit(monster("Grunt", "Club"), initiative=14, note=word()),
        Recruit(monster("Grunt", "Club"), initiative=4),
        Recruit(monster(word(), word(), *[ROCKFALL] * secret.randint(0, 1)), initiative=11, alias="Stranger"),
        Recruit(monster("Wolf", "Bite"), initiative=6, wave=2),
    ]
    for _ in range(secret.randint(0, 4)):
        lurker = monster(word(), word(), *[ROCKFALL] * secret.randint(0, 1))
        hidden = Recruit(
            lurker, initiative=secret.randint(0, 25), hidden=True, wave=secret.choice([None, None, 2])
        )
        recruits.insert(secret.randint(0, len(recruits)), hidden)
    recruits += [Recruit(monster(word(), word()), wave=90)] * secret.randint(0, 1)
    fight = Fight(recruits=recruits, title=word(), notes=word(), seed=secret_seed)
    feed, views = PlayersFeed(fight.timeline), []

    def labels(wanted):
        found = [each for each in fight.state.fighters() if wanted(each)]
        return [each.label for each in sorted(found, key=lambda each: each.public_label)]

    def scheme():
        unseen = secret.choice(labels(lambda each: each.hidden) or ["nobody"])
        foe = secret.choice(labels(lambda each: each.side == "foe"))
        plots = [
            f"attack bo by {unseen} rolled 1",
            f"damage {unseen} 9",
            f"cond {unseen} poisoned 1r",
            f"contest bo perception {unseen} stealth",
            f"add {word()} ac 9 hp 9 hidden",
            f"note {foe} {word()}",
            f"check {foe} deception 12",
            f"spend {foe} reaction",
            f'cond {foe} "{word()}"',
            "secret check bo insight 15",
            "secret roll 3d6",
            f"log {word()}",
            "damage bo 3; undo",
        ]
        for plot in secret.sample(plots, secret.randint(0, 2)):
            with suppress(Refused):
                fight.play(*plot.split("; "))

    def act(command):
        scheme()
        fight.play(command)
        while (turn := fight.state.creatures[fight.state.turn]).hidden or turn.side == "lair":
            scheme()
            fight.play("next")
        feed.update()
        views.append(feed.view)

    act("start")
    for _ in range(25):
        foe = public.choice(labels(lambda each: each.side == "foe" and not each.hidden))
        also = "".join(f",{label}" for label in labels(lambda each: each.hidden and not each.is_down)[:1])
        dc, die = secret.randint(8, 15), public.randint(2, 4)  # resisted, a 1 would leave it unhurt
        low, high = secret.randint(2, 8), secret.randint(17, 19)
        commands = [
            *["next"] * 4,
            f"attack {foe} by ana rolled {public.choice([2, 17, 20])} {die} {die}",
            f"attack bo by {foe} rolled {public.choice([low, high])} {die}",
            f"save bo,{foe}{also} dex {dc} 6 fire half rolled {public.choice([2, 19])} {high}",
            f"check bo stealth {dc} rolled {public.choice([2, 19])}",
            f"cond {foe}{also} deafened",
            "cond bo charmed 1r",
            f"secret damage {foe} {secret.randint(1, 30)}",
            f"heal bo {die}",
        ]
        act(public.choice(commands))
    return views, feed.steps, exports(fight)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(0, 10**6), st.integers(0, 10**6))
def test_the_view_does_not_change_when_only_secret_facts_do(public, one, other):
    assert play_with_secrets(public, one) == play_with_secrets(public, other + 10**7)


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
            recap = players_recap(feed.view_at(0), feed.steps)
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
