"""What players may ask for, and what comes of it."""

import pytest

from tests.remote.phones.room import Room
from tests.ui.playing import session_after
from tracker.commands import Scene, parse
from tracker.model.commands import GoOn
from tracker.model.requests import Request
from tracker.remote.web import control
from tracker.remote.web.outgoing import LOG_LINES
from tracker.remote.web.roll_call import RollCall
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines

FIGHT = (
    "add Ana pc ac 16 hp 30 str 16 dex 14 init 20, Bo pc ac 12 hp 20 dex 12 con 14 init 15",
    "add Cy pc ac 12 hp 20 init 12, 2 Grunt ac 13 hp 40 init 10, Lurker ac 19 hp 9 init 1 hidden",
    "action ana Sword +5 1d8+3 slashing",
    "action ana Blast save dex 13 6 fire half",
    "action g* Sting +4 4 piercing",
    "start",
)


@pytest.fixture
def room():
    return Room(session_after(*FIGHT))


def call_for(room, command):
    call = RollCall(room.gm, parse(command, Scene.at_head(room.gm.timeline)), {})
    advance(room, call)
    return call


def advance(room, call):
    call.advance(room.table.fight.feed, room.table.remembered.seats.values())
    return [(roll.label, roll.role) for roll in call.rolls]


def test_a_character_is_had_only_once_the_gm_agrees(room):
    phone = room.join("token")
    phone.wish("take", label="Ana", player="Sam")
    assert [waiting.sentence for waiting in room.status.waiting] == ["Sam asks to play Ana"]
    assert "me" not in phone.sees
    phone.wish("end")
    assert phone.told == "You have no character in this fight."
    room.decide("decline")
    assert phone.told == "The GM did not take it: Play Ana"
    phone.wish("take", label="G1", player="Sam")
    assert not room.status.waiting
    assert room.seat("Kit", "Ana").sees["me"]["hit_points"] == [30, 30, 0]


def test_a_character_can_move_to_another_device(room):
    old, new = room.seat("Sam", "Ana", "trust"), room.join("tablet")
    new.wish("take", label="Ana", player="Sam")
    assert room.status.waiting[0].remark == "in place of Sam"
    room.decide("accept")
    assert ("me" in old.sees, "me" in new.sees) == (False, True)
    assert not room.status.players[-1].seat.trusted


def test_a_hit_waits_for_the_gm_and_is_an_entry_like_any_other(room):
    sam = room.seat("Sam", "Ana")
    sam.wish("hit", target="G1", total=12, damage=7, type="slashing")
    assert (len(room.entries), sam.sees["waiting"]) == (len(FIGHT), ["12 to hit G1"])
    room.decide("accept")
    assert (room["G1"].hp, room.entries[-1].by) == (40, "Sam")
    room.play("adjust ana +1")
    assert (room["G1"].hp, room.entries[-1].by) == (33, "Sam")
    assert plain(entry_lines(room.gm.rules, room.gm.state, room.entries[-1])[-1]) == "Sent by Sam."
    room.play("undo", "undo")
    assert len(room.entries) == len(FIGHT)


def test_a_request_that_is_sent_again_acts_once(room):
    sam = room.seat("Sam", "Ana", "trust")
    ticket = sam.sees["ticket"]
    for _ in range(3):
        sam.wish("hit", target="G1", total=20, damage=7, ticket=ticket)
    assert room["G1"].hp == 33


def test_trust_holds_only_on_ones_own_turn_and_not_under_the_gms_hands(room):
    sam, kit = room.seat("Sam", "Ana", "trust"), room.seat("Kit", "Bo", "trust")
    kit.wish("hit", target="G1", total=20, damage=7)
    assert (room["G1"].hp, room.status.waiting[0].remark) == (40, "out of turn")
    kit.wish("end")
    assert kit.told == "It is not your turn."
    room.be_busy(holds=True)
    sam.wish("end")
    assert sam.sees["clock"]["turn"] == "Ana"
    room.be_busy()
    assert (sam.sees["clock"]["turn"], sam.sees["waiting"], kit.sees["me"]["acting"]) == ("Bo", [], True)


def test_an_end_of_turn_lapses_when_the_gm_has_passed_the_turn(room):
    sam = room.seat("Sam", "Ana")
    sam.wish("end")
    room.play("next")
    assert (room.status.waiting, sam.sees["waiting"]) == ((), [])


@pytest.mark.parametrize(
    ("wish", "refusal"),
    [
        ({"action": "Sword", "targets": ["L1"]}, "You see nobody of that name."),
        ({"action": "Sword", "targets": ["Z9"]}, "You see nobody of that name."),
        ({"action": "Sting", "targets": ["G1"]}, "That is not on your sheet."),
        ({"action": "Sword", "targets": ["G1"], "options": ["Smite"]}, "That is not on your sheet."),
        ({"action": "Sword", "targets": ["G1", "G2"]}, "Choose fewer targets for Sword."),
        ({"action": "Sword", "targets": ["G1"], "slot": 3}, "You have nothing left to pay for Sword."),
    ],
)
def test_a_player_acts_only_with_their_own_sheet_on_what_they_see(room, wish, refusal):
    sam = room.seat("Sam", "Ana", "trust")
    sam.wish("use", **wish)
    assert (sam.told, len(room.entries)) == (refusal, len(FIGHT))


def test_only_the_gm_is_told_why_the_rules_refuse(room):
    sam = room.seat("Sam", "Ana", "trust")
    room.play("secret cond ana stunned")
    sam.wish("use", action="Sword", targets=["G1"])
    assert "stunned" in room.status.waiting[0].remark
    assert sam.sees["waiting"] == ["Sword → G1"]
    assert b"stunned" not in b"".join(sam.received)


def test_requests_do_not_pile_up(room):
    sam = room.seat("Sam", "Ana")
    for _ in range(5):
        sam.wish("hit", target="G1", total=20, damage=1)
    assert len(room.status.waiting) == 3
    sam.wish("withdraw")
    assert not room.status.waiting


def test_saves_are_asked_together_and_concentration_after_them(room):
    room.seat("Sam", "Ana"), room.seat("Kit", "Bo")
    room.play("concentrate bo Web")
    call = call_for(room, "save ana,bo,cy,g1 dex 15 12 fire half")
    assert [(roll.player, roll.target, roll.shown.bonus) for roll in call.rolls] == [
        ("Sam", 15, 2),
        ("Kit", 15, 1),
    ]
    call.answer(call.rolls[0].key, (13,), "Sam")
    call.answer(call.rolls[0].key, (20,), "Sam")
    call.answer(call.rolls[1].key, (13,), "Kit")
    assert advance(room, call) == [("Bo", "concentration save")]
    assert list(map(plain, call.rolls[0].shown.so_far)) == ["Bo: 12 fire. 8/20 hp"]
    call.answer(call.rolls[0].key, (7,))  # the GM's answer: 7 + 2 is short of 10
    assert advance(room, call) == []
    entry = room.gm.submit(call.request, call.answers).entry
    room.publish()
    assert (room["Ana"].hp, room["Bo"].hp, room["Bo"].concentrating) == (24, 8, None)
    assert list(entry.asked.values()) == ["Sam", "Kit", ""]


def test_a_save_that_hangs_on_a_real_die_is_not_asked_before_it(room):
    room.seat("Kit", "Bo")
    room.play("concentrate bo Web", "dice g1 own")
    call = call_for(room, "attack bo by g1")
    assert advance(room, call) == [("G1", "attack")]
    call.answer(call.rolls[0].key, (19,))
    assert advance(room, call) == [("Bo", "concentration save")]


@pytest.mark.parametrize("command", ["secret save bo dex 10", "contest bo perception lurker stealth"])
def test_a_secret_roll_is_not_asked_of_a_phone(room, command):
    room.seat("Kit", "Bo")
    assert call_for(room, command).rolls == []


def test_a_tapped_roll_stands_through_reloading_and_withdrawing(room):
    sam, kit, lee = room.seat("Sam", "Ana", "trust"), room.seat("Kit", "Bo"), room.seat("Lee", "Cy")
    sam.wish("use", action="Blast", targets=["Bo", "Cy"])
    assert room.status.missing == "Waiting for Bo's dex save and Cy's dex save"
    assert (kit.sees["ask"]["cause"], lee.sees["ask"]["totals"]) == ("Against Ana's Blast", True)
    kit.roll()
    (face,) = kit.sees["ask"]["answer"]
    reloaded = room.join("Kit")
    reloaded.roll()
    reloaded.roll(face % 20 + 1)
    sam.wish("withdraw")
    assert reloaded.sees["ask"]["answer"] == [face]
    lee.roll(total=13)
    assert (room["Bo"].hp, room["Cy"].hp) == (17 if face + 1 >= 13 else 14, 17)


def test_the_gm_does_not_wait_for_a_death_save(room):
    sam, kit = room.seat("Sam", "Ana", "trust"), room.seat("Kit", "Bo")
    room.play("damage bo 20")
    sam.wish("end")
    assert kit.sees["ask"]["title"] == "Death save"
    room.table.answer_for_them(control.Answer())
    room.publish()
    assert "ask" not in kit.sees
    assert (kit.sees["clock"]["turn"], list(room.entries[-1].asked.values())) == ("Bo", [""])


def test_seats_outlast_the_server_and_the_fight(room):
    room.seat("Sam", "Ana", "trust")
    later = Room(session_after("add 3 Rat ac 9 hp 2, Ana pc ac 16 hp 41"))
    assert later.join("Sam").sees["me"]["hit_points"] == [41, 41, 0]
    assert "me" not in later.join("stranger").sees


def test_under_dodge_the_phone_speaks_that_games_words():
    room = Room(session_after("add Ana pc dodge 14 hp 20 agi 3, Wolf dodge 12 hp 9", rules="dodge"))
    sam = room.seat("Sam", "Ana")
    (roll,) = call_for(room, "save ana reflex 12").rolls
    assert (sam.sees["me"]["defence"], roll.shown.title, roll.shown.bonus) == (
        ["Dodge", 14],
        "Reflex save",
        3,
    )


def test_a_fireball_on_five_is_under_two_kilobytes():
    party = ", ".join(
        f"{name} pc ac 12 hp 60 dex 12" for name in ("Ana", "Brannoch", "Isolde", "Wick", "Ysolde")
    )
    room = Room(session_after(f"add {party}, Ogre ac 11 hp 59", "start"))
    sam = room.seat("Sam", "Ana")
    room.play("save party dex 15 8d6 fire half")
    assert sum("Dex save" in "".join(line) for line in sam.log) == 5
    assert len(sam.received[-1]) < 2000


def test_the_log_follows_undo_and_late_secrets_in_small_steps(room):
    room.play(*["heal ana 1", "damage ana 1"] * LOG_LINES)
    phone = room.join("early")
    for command in ("undo", "undo", "redo", "next", "add Imp ac 9 hp 9", "damage ana 2", "hide i1"):
        room.play(command)
        assert phone.log == room.join("late").log
        assert len(phone.received[-1]) < 600


def test_an_announced_hit_brings_what_its_weapon_does(room):
    room.play("action ana Flail +5 1d8 bludgeoning prone")
    room.seat("Sam", "Ana", "trust").wish("hit", target="G1", total=13, damage=4, action="Flail")
    assert (room["G1"].hp, [effect.name for effect in room["G1"].effects]) == (36, ["prone"])


def test_the_phones_go_on_to_the_next_fight(room):
    sam, later = room.seat("Sam", "Ana"), session_after("add Rat ac 9 hp 2, Ana pc ac 16 hp 41")
    sam.wish("end")
    room.gm.submit(Request(GoOn(str(later.journal.path), "Rats")))
    room.publish()
    assert (sam.sees["me"]["hit_points"], sam.sees["waiting"], room.status.waiting) == ([41, 41, 0], [], ())


def test_the_last_picture_stays_while_the_journal_cannot_be_read(room):
    sam, path = room.seat("Sam", "Ana", "trust"), room.gm.journal.path
    path.write_bytes(b"junk")
    room.publish()
    sam.wish("hit", target="G1", total=20, damage=7)
    assert (sam.sees["paused"], sam.sees["clock"]["turn"], path.read_bytes()) == (True, "Ana", b"junk")


def test_a_trusted_player_who_cannot_act_needs_the_gms_word(room):
    sam = room.seat("Sam", "Ana", "trust")
    room.play("ana stunned")
    sam.wish("hit", target="G1", total=19, damage=7)
    assert (room["G1"].hp, room.status.waiting[0].remark) == (40, "Ana is stunned")
    room.decide("decline")
    sam.wish("end")
    assert room.table.fight.session.state.turn == room["Bo"].id
