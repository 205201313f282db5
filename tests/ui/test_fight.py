"""The fight screen, through its keys and the mouse."""

import random

import pytest
from textual import events

from tests.effort import effort
from tests.ui.playing import FOES, PARTY, SIZES, session_after
from tracker.commands import VERBS, Scene, parse
from tracker.errors import NotStored
from tracker.journal.listing import saved_fights
from tracker.library.load import open_encounter
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.action import Action, Alternative, Attack, DamagePart, Save, Upcast, Use
from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier
from tracker.model.requests import Request
from tracker.model.state import Recruit
from tracker.rules.turns.victory import winner
from tracker.session import Session
from tracker.ui.rows import width_of
from tracker.ui.screens.fight.keys import HINTS, KEYS
from tracker.ui.screens.fight.resuming import screen_of_encounter
from tracker.ui.screens.fight.screen import FightScreen


def swing(dice, bonus=5):
    return (Attack(bonus, damage=(DamagePart(dice, "slashing"),)),)


WYRM = Creature(
    "Wyrm",
    18,
    200,
    legendary_actions=3,
    slots=(2, 2, 1),
    traits=(Trait("Ambusher", elements=(Modifier("damage", amount="2d6"),), optional=True),),
    actions=(
        Action("Claw", swing("1d4"), alternatives=(Alternative("both claws", swing("2d4")),)),
        Action("Multiattack", (Use("Claw", times=3),)),
        Action(
            "Scorch", (Save("dex", 14, (DamagePart("2d6", "fire"),), True),), level=1, upcast=Upcast("1d6")
        ),
        *(Action(f"Trick {letter}", swing("1")) for letter in "ABCDEFGH"),
        Action("Tail", swing("1d4"), "legendary"),
        Action("Tremor", (Save("str", 12, (DamagePart("1d4"),)),), "lair"),
    ),
)


@pytest.fixture
def lair(play):
    """The wyrm's turn, at initiative 25, with its lair and the party to come."""
    return play(session_after(PARTY, "start", recruits=[Recruit(WYRM, initiative=25)]))


def found(player, kind):
    return [each for each in player.latest.events if isinstance(each, kind)]


@pytest.mark.parametrize("sample", ["ambush-at-the-ford", "boarders-at-dawn"])
def test_a_sample_of_each_game_is_played_to_its_end(play, sample):
    player = play(Session.from_encounter(open_encounter(sample), seed=5))
    for _ in range(600):
        if player.view.is_over:
            break
        player.press("n")
        if player.view.under_cursor.is_down:
            player.press("<tab>")
        player.press("1")
    assert winner(player.view.state)
    assert "The party wins" in player.text or "The party has fallen" in player.text
    assert Session.resume(player.view.session.journal.path).state == player.view.state


@pytest.mark.parametrize("rules", ["d20", "dodge", "srd-5.1"])
def test_an_empty_fight_says_how_to_begin_with_examples_that_work(play, rules):
    player = play(session_after(rules=rules))
    at = next(y for y, row in enumerate(player.rows) if "A adds creatures" in row)
    monsters, member = (row.partition("│")[0].strip() for row in player.rows[at + 1 : at + 3])
    player.press(f"A{monsters}<enter>A{member}<enter>n")
    assert (player.view.state.round, len(player.view.order)) == (1, 6)


def test_the_end_of_a_fight_has_its_summary(play):
    player = play(session_after(PARTY, "add goblin", "start"))
    player.press(":g1 -99<enter>")
    assert "The party wins after 1 round" in player.text
    assert "XP: " in player.text
    player.press("u")
    assert "The party wins" not in player.text


def test_odds_follow_the_target_and_what_is_pending(fight):
    def scimitar():
        return next(row for row in fight.rows if "1 Scimitar" in row)

    assert "45%" in scimitar()  # +4 against 16 needs a 12
    fight.press("<tab>v")
    assert "80%" in scimitar()  # against 14, 1 - 0.45²
    fight.press("0")
    assert "critical 10%" in fight.text
    fight.press("<escape><escape>:bo dex 11")
    assert "save fails 50%" in fight.text


def test_a_pending_secret_keeps_a_condition_from_the_players(fight):
    fight.press("zcpoisoned<ctrl+s>")
    entry = fight.view.session.timeline.counted_back(1)
    assert isinstance(entry.command, c.AddCondition)
    assert entry.secret
    assert "Next roll" not in fight.text


def test_a_pending_secret_hides_who_is_added(fight):
    fight.press("zAogre<enter>")
    assert fight.latest.secret and fight.who("O2").hidden
    assert "Next roll" not in fight.text


class TestAiming:
    def test_the_cursor_goes_back_to_the_attackers_last_target(self, fight):
        fight.press("<tab><tab>1" + "n" * 9)
        assert "G1 Goblin → Cy" in fight.text

    def test_or_to_whoever_attacked_it(self, fight):
        fight.press("n<tab><tab>1nnn")
        assert "Cy → G2 Goblin" in fight.text

    def test_but_not_to_the_fallen(self, fight):
        fight.press(":ana -30<enter>n")
        assert "G2 Goblin → Bo" in fight.text

    def test_another_attacker_holds_until_the_turn_ends(self, fight):
        fight.point_at("O1")
        fight.press("a1")
        assert "would attack itself" in fight.text
        fight.press("<tab>1")
        assert (fight.latest.command.actors, fight.latest.command.targets) == (
            fight.ids("O1"),
            fight.ids("Di"),
        )
        fight.press("n")
        assert fight.view.attacker.label == "G2"

    def test_swings_follow_the_order_of_marks(self, lair):
        for label in ("Di", "Ana", "Cy"):
            lair.point_at(label)
            lair.press(" ")
        assert "[3]" in next(row for row in lair.rows if "♦ Cy" in row)
        lair.press("2")
        assert tuple(each.against for each in found(lair, e.Tested)) == lair.ids("Di", "Ana", "Cy")
        assert not lair.view.aim.marks

    def test_an_action_past_the_ninth(self, lair):
        lair.press("0trick h<enter>")
        assert lair.latest.command.action == "Trick H"

    def test_the_cursor_survives_a_removal(self, fight):
        fight.press("<delete>")
        assert fight.view.under_cursor.label == "Bo"


class TestTheNextRoll:
    def test_is_shown_and_then_spent(self, lair):
        lair.press("v++=1d4<enter>twzoh")
        assert "advantage   +1d4   +2   Ambusher   both claws   half cover" in lair.text
        lair.press("1")
        options = ("Ambusher", "both claws")
        assert lair.latest.command.mods == c.Mods(
            True, bonuses=("1d4", "2"), options=options, cover="half cover"
        )
        assert lair.latest.secret
        assert "Next roll" not in lair.text

    def test_upcasting(self, lair):
        lair.press("o33")
        assert found(lair, e.DamageRolled)[0].parts[0].roll.dice == "4d6"

    def test_reaches_the_command_bar_and_outlasts_what_rolls_nothing(self, fight):
        fight.press("V:ana +1<enter>:ana dex 10<enter>")
        assert found(fight, e.Tested)[0].disadvantage

    def test_is_kept_when_the_roll_is_refused(self, fight):
        fight.press("v9")
        assert fight.view.aim.mods.advantage

    def test_escape_drops_it(self, fight):
        fight.press("v <escape>1")
        assert fight.latest.command.mods == c.NO_MODS


class TestTurns:
    def test_a_legendary_action_is_offered_and_costs_next_no_key(self, lair):
        lair.press("n")
        assert "l W1 has 3 legendary actions" in lair.text
        lair.press("l1")
        assert lair.latest.command.action == "Tail"
        assert lair.view.attacker.label == "Ana"
        assert "W1 has 2 legendary actions" in lair.text

    def test_the_lair_has_a_turn(self, lair):
        lair.press("nn1")
        assert lair.view.attacker.side == "lair"
        assert lair.latest.command.action == "Tremor"

    def test_reordering_and_delaying(self, fight):
        fight.point_at("Di")
        fight.press("KD")
        assert [each.label for each in fight.view.order][2:] == ["G2", "G1", "G3", "G4", "Cy", "Di", "O1"]

    def test_the_briefing_says_what_ended(self, fight):
        fight.press(":g2 poisoned until start g2<enter>n")
        assert "Poisoned has ended on G2" in fight.rows[-2]

    def test_the_partys_initiatives_in_one_pass(self, play):
        player = play(session_after("add Ana pc ac 9 hp 9, Bo pc ac 9 hp 9, Cy pc ac 9 hp 9"))
        player.press("I4<enter><enter>17<enter>")
        assert player.latest.command == c.SetInitiative({1: 4, 3: 17})


class TestAmending:
    def test_offers_only_what_applies(self, fight):
        fight.press(":attack ana rolled 2<enter>m")
        assert "attack hits" in fight.text
        assert "reacts" not in fight.text
        fight.press("1")
        assert fight.who("Ana").hp < 30
        fight.press("u")
        assert fight.who("Ana").hp == 30

    @pytest.mark.parametrize(
        ("offer", "typed"), [("reacts for more AC", "5"), ("a bonus", "-3"), ("Type in G1's attack", "3")]
    )
    def test_what_needs_a_figure_asks_for_it(self, fight, offer, typed):
        fight.press(":attack ana rolled 13 4<enter>m")
        assert fight.who("Ana").hp == 24
        index = next(at for at, each in enumerate(fight.dialog.choices) if offer in each.label)
        fight.press(f"{'j' * index}<enter>{typed}<enter>")
        assert fight.who("Ana").hp == 30

    def test_failing_forward_takes_a_note(self, fight):
        fight.press(":ana stealth 15 rolled 2<enter>m2drops the torch<enter>")
        assert found(fight, e.Tested)[0].note == "drops the torch"


class TestRealDice:
    def test_each_roll_is_asked_for_in_place(self, fight):
        fight.press("R31")
        assert "G1 rolls attack (1d20 +4) vs AC 16" in fight.text
        fight.press("15")
        assert "15 on the d20, before modifiers" in fight.text
        fight.press("<enter>4<enter>")
        assert fight.who("Ana").hp == 30 - 6

    def test_escape_writes_nothing(self, fight):
        fight.press("R3")
        before = fight.view.session.journal.path.read_bytes()
        fight.press("115<enter><escape>")
        assert fight.dialog is None
        assert fight.view.session.journal.path.read_bytes() == before

    def test_an_area_mixes_totals_faces_and_the_trackers_dice(self, fight):
        fight.press("R1:ana,bo,cy,g1 str 15 10 half<enter>12<enter>12")
        assert "A total of 12" in fight.text
        fight.press("<enter><enter>")
        ana, bo, cy, goblin = found(fight, e.Tested)
        assert (ana.natural, ana.total, bo.natural, bo.total) == (12, 15, None, 12)
        assert cy.natural
        assert goblin.natural

    def test_a_death_save_is_a_face_even_without_attributes(self, fight):
        fight.press("R1:cy -18<enter>nnnn20<enter>")
        assert (fight.who("Cy").hp, fight.who("Cy").status) == (1, "up")

    def test_a_face_that_the_die_lacks_stays_to_be_fixed(self, fight):
        fight.press("R3v115 25<enter>")
        assert "A d20 has no face 25" in fight.text
        assert fight.dialog.line.value == "15 25"


class TestForms:
    @pytest.mark.parametrize(
        ("keys", "command"),
        [
            ("d9 fire<enter>", "damage ana 9 fire"),
            ("h2d4<enter>", "heal ana 2d4"),
            ("<enter>17 9 sl<enter>", "hit ana 17 9 slashing"),
            ("*sdex<enter>15<enter>8d6 fire<enter>", "save party dex 15 8d6 fire half"),
            ("s<right><enter>hard<enter>7<tab>n<tab>+2<enter><enter>", "save ana str 20 +2 7"),
            ("xstealth<enter>12<enter>", "check ana stealth 12"),
            ("Xathl<enter>acro<enter>", "contest g1 athletics ana acrobatics"),
            ("cpois<enter>2<enter>", "cond ana poisoned 2r"),
            ("r3d6<enter>", "roll 3d6"),
            ("H", "hide ana"),
            ("pkill outright<enter><enter>", "kill ana"),
        ],
    )
    def test_keys_do_what_the_command_does(self, fight, keys, command):
        wanted = parse(command, Scene.at_head(fight.view.session.timeline)).command
        fight.press(keys)
        assert fight.latest.command == wanted
        assert fight.dialog is None

    def test_a_condition_is_ended_from_a_list(self, fight):
        fight.press(":ana prone<enter>C1")
        assert not fight.who("Ana").effects

    def test_the_palette_has_every_verb(self, fight):
        fight.press("p")
        notes = {each.note for each in fight.dialog.choices}
        assert {f":{name}" for name in VERBS} <= notes


class TestTheCommandBar:
    def test_previews_and_keeps_what_is_refused(self, fight):
        fight.press(":g9 -4<enter>")
        assert 'Nobody here is called "g9"' in fight.text
        fight.press("<home><right><delete>2")
        assert "G2" in fight.rows[-3]
        fight.press("<enter>")
        assert fight.who("G2").hp == 36

    def test_completes(self, fight):
        fight.press(":og<tab>pa<tab>")
        assert fight.dialog.line.value.lower().startswith("ogre paralyzed")

    def test_recalls_commands_by_their_start(self, fight):
        fight.press(":g2 -4<enter>:g3 -5<enter>:g2<up><enter>:<up><up><enter>")
        assert (fight.who("G2").hp, fight.who("G3").hp) == (32, 30)

    def test_takes_a_pasted_line_as_text(self, fight):
        fight.send(events.Paste("g2 -4\n"))
        assert fight.dialog.line.value == "g2 -4"


class TestTheMouse:
    def test_rows_actions_and_hints(self, fight):
        fight.mouse("♦ Cy")
        fight.mouse("♦ Di", button=3)
        assert (fight.view.under_cursor.label, fight.view.target_words) == ("Cy", "Di")
        fight.mouse("Scimitar")
        assert fight.latest.command.targets == fight.ids("Di")
        fight.mouse("n next")
        assert fight.latest.command == c.NextTurn()

    def test_the_wheel_scrolls_the_log_until_the_next_entry(self, fight):
        fight.press("".join(f":log line {number}.<enter>" for number in range(20)))
        assert "line 19." in fight.text
        fight.mouse("line 19.", events.MouseScrollUp, 0)
        assert "line 19." not in fight.text
        assert "line 12." in fight.text
        fight.press("n")
        assert "G2's turn" in fight.text


class TestTheJournal:
    def test_a_command_that_is_not_stored_is_not_done(self, fight, monkeypatch):
        def full(record):
            raise NotStored("Not done: the disk is full.")

        with monkeypatch.context() as patch:
            patch.setattr(fight.view.session.journal, "append", full)
            fight.press(":g2 -4<enter>")
        assert "Not done: the disk is full." in fight.text
        assert fight.who("G2").hp == 40
        fight.press("<enter>")
        assert fight.who("G2").hp == 36

    def test_another_terminals_entries_appear(self, fight):
        Session.resume(fight.view.session.journal.path).submit(Request(c.NextTurn()))
        fight.wait(0.7)
        assert fight.view.attacker.label == "G2"

    def test_a_message_goes_when_another_terminal_acts(self, fight):
        fight.press(":g2 -9<enter>u")
        assert "Undone" in fight.text
        other = Session.resume(fight.view.session.journal.path)
        other.submit(parse("g3 -1", Scene.at_head(other.timeline)))
        fight.view._poll()
        assert not fight.view.message

    def test_an_amendment_never_lands_on_another_terminals_entry(self, fight):
        fight.press(":attack ana rolled 2<enter>m")
        other = Session.resume(fight.view.session.journal.path)
        other.submit(parse("attack bo rolled 2", Scene.at_head(other.timeline)))
        fight.wait(0.7)
        fight.press("1")
        assert "Another terminal has changed the fight" in fight.text
        assert fight.who("Bo").hp == 24

    def test_notices_are_shown(self, fight):
        fight.view.session.journal.path.unlink()
        fight.press("n")
        assert "written again in full" in " ".join(fight.text.split())

    @pytest.mark.parametrize(("keys", "entries", "fights"), [("<enter>", 1, 1), ("n", 2, 1), ("Nnnn", 3, 2)])
    def test_an_unfinished_fight_is_offered_and_never_overwritten(self, play, keys, entries, fights):
        encounter = open_encounter("ambush-at-the-ford")
        Session.from_encounter(encounter).submit(Request(c.Start()))
        player = play(lambda: screen_of_encounter(encounter))
        assert "Resume it in round 1" in player.text
        player.press(keys)
        assert (len(player.view.entries), len(saved_fights())) == (entries, fights)


class TestTheList:
    def test_shows_what_the_players_do_not_know(self, play):
        commands = "hide g1", "alias ogre Big Friend", "side g2 ally", "add 2 wolf wave 3"
        text = play(session_after(PARTY, *FOES, *commands), size=(120, 40)).text
        assert all(words in text for words in ("hidden", "Big Friend", "◊ G2", "Round 3 brings 2 × Wolf"))

    def test_keeps_the_cursor_in_sight(self, play):
        player = play(session_after("add 60 Rat ac 10 hp 2", "cond r5-40 prone"))
        for key in ["j"] * 70 + ["<end>", "<home>"] + ["k"] * 30:
            player.press(key)
            assert f" {player.view.under_cursor.label} " in next(row for row in player.rows if row[0] == "»")

    @pytest.mark.parametrize("size", [(60, 16), (80, 24), (111, 30), (200, 60)])
    def test_odd_names_keep_the_columns_and_stay_text(self, play, size):
        names = ["龍王の使い" * 9, "[bold]x[/]", "e\u0301\u0301 \x1b[2J\x07", "👨‍👩‍👧 ❤️", "Long " * 19]
        player = play(
            session_after("start", recruits=[Recruit(Creature(each, 12, 10)) for each in names]), size=size
        )
        player.assert_whole()
        assert "[bold]" in player.text
        assert all(row.isprintable() for row in player.rows)
        bars = [width_of(((row[: row.index("■")], ""),)) for row in player.rows if "■" in row]
        assert (len(bars), len(set(bars))) == (5, 1)


def test_a_small_terminal_is_told_so_and_recovers(fight):
    fight.resize(40, 10)
    assert "too small" in fight.text
    fight.resize(100, 30)
    assert "G1 Goblin → Ana" in fight.text


def test_the_key_table_has_no_clashes_and_the_help_has_it_all(fight):
    table = [each for group in KEYS.values() for each in group]
    keys = [key for each in table for key in each.keys.split()]
    assert (len(keys), len(table)) == (len(set(keys)), len({each.name for each in table}))
    assert all(len(hints) <= 8 and set(hints) <= set(fight.view.keymap.named) for hints in HINTS.values())
    fight.resize(120, 400)
    fight.press("?")
    assert all(each.about in fight.text for each in table if each.listed)
    assert all(f" {name} " in fight.text for name in VERBS)


@pytest.mark.stress
@pytest.mark.parametrize("seed", range(1, effort(4, 19)))
def test_random_keys_and_clicks_raise_nothing(play, monkeypatch, seed):
    chance, size = random.Random(seed), SIZES[seed % len(SIZES)]
    for action in (
        "serve",
        "serve_ssh",
        "forecast",
        "export",
    ):  # these start other processes, or write outside its folders
        monkeypatch.setattr(FightScreen, f"action_{action}", lambda screen: None)
    player = play(
        session_after(PARTY, *FOES, recruits=[Recruit(WYRM)]) if seed > 1 else session_after(), size=size
    )
    monkeypatch.setattr(player.app, "exit", lambda *args, **options: None)
    keys = [key for group in KEYS.values() for each in group for key in each.keys.split() if key != "Q"]
    keys = [f"<{key}>" if len(key) > 1 else key for key in keys]
    keys += ["<enter>", "<escape>"] * 12 + ["n", "1", "<backspace>", "é", "Awolf<enter>"] * 3
    for _ in range(effort(120, 2000)):
        player.press(chance.choice(keys))
        player.assert_whole()
        if player.dialog is None and chance.random() < 0.1:
            kind = chance.choice([events.MouseDown, events.MouseScrollUp, events.MouseScrollDown])
            x, y = chance.randrange(size[0]), chance.randrange(size[1] - 2)
            player.send(kind(None, x, y, 0, 0, chance.choice([1, 3]), False, False, False))


def test_a_key_uses_a_lasting_spell_again_without_another_slot(play):
    priest = Recruit(Creature("Priest", 12, 20, slots=(0, 1), spell_dc=13), side="party", initiative=20)
    commands = ("add Oaf ac 9 hp 99 init 1", "learn priest spiritual weapon", "start")
    player = play(session_after(*commands, recruits=[priest]))
    player.press("11")
    assert (len(player.view.entries), player.who("Priest").spent) == (5, {"slot 2": 1})


def test_the_summary_shows_even_if_an_attacker_was_chosen(play):
    player = play(session_after("add Ana pc ac 9 hp 9 init 9, Oaf ac 9 hp 1 init 1 xp 50", "start"))
    player.press("a:o1 -1<enter>")
    assert "The party wins" in player.text
