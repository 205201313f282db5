"""A character with a class can do from its phone what the GM can do for it."""

import pytest

from tests.remote.phones.room import Room
from tests.ui.playing import session_after
from tracker.library.user_library import shelve
from tracker.model.creature import Creature


def playing(character, *commands):
    """The room, and the trusted phone of Ana, whose turn it is."""
    added = f"add Ana pc {character} ac 15 str 16 con 14 wis 16 cha 16 init 20, Post ac 1 hp 200 init 1"
    room = Room(session_after(added, *commands, "start", rules="srd-5.2"))
    return room, room.seat("Sam", "Ana", "trust")


def shown(phone, name):
    return next(action for action in phone.sees["me"]["actions"] if action["name"] == name)


def test_what_takes_no_action_is_on_the_phone():
    room, sam = playing("fighter 2")
    sam.wish("use", action="Action Surge")
    assert room["Ana"].spent == {"Action Surge": 1}


def test_points_are_asked_for_only_where_more_of_them_do_more():
    room, sam = playing("barbarian 5")
    assert "least_points" not in shown(sam, "Rage")
    sam.wish("use", action="Rage", points=3)
    assert room["Ana"].spent == {}
    assert shown(playing("paladin 1")[1], "Lay on Hands")["least_points"] == 1


def test_slots_are_made_and_converted_by_level():
    room, sam = playing("sorcerer 5")
    sam.wish("use", action="Create Slot", slot=2)
    assert room["Ana"].spent == {"slot 2": -1, "Sorcery Points": 3}
    sam.wish("use", action="Convert Slot", slot=3)
    assert (room["Ana"].spent["slot 3"], room["Ana"].spent.get("Sorcery Points", 0)) == (1, 0)


@pytest.mark.parametrize(
    "wish",
    [{"do": "use", "targets": ["P1"], "edge": 1}, {"do": "hit", "target": "P1", "total": 15, "damage": 20}],
    ids=["rolled", "announced"],
)
def test_a_smite_takes_the_slot_that_is_named(wish):
    room, sam = playing("paladin 5 weapon longsword")
    sam.wish(**wish, action="Longsword", slot=2)
    assert sam.told == "You have nothing left to pay for Longsword."
    sam.wish(**wish, action="Longsword", options=["Divine Smite"], slot=2)
    assert room["Ana"].spent == {"slot 2": 1}


def test_the_gm_reads_the_slot_and_the_form_before_the_summary():
    room, sam = playing("druid 3", "learn ana cure wounds")
    room.table.trust(sam.device, False)
    sam.wish("use", action="Cure Wounds", targets=["Ana"], slot=2)
    sam.wish("use", action="Wild Shape", into="wolf")
    asked = [waiting.words.split(": ")[1] for waiting in room.status.waiting]
    assert asked == ["Ana Cure Wounds → Ana, slot 2", "Ana Wild Shape, into Wolf"]


def test_a_spell_that_acts_again_needs_no_slot():
    room, sam = playing("cleric 3", "learn ana spiritual weapon", "spend ana slot 2")
    at = sam.sees["me"]["actions"].index(shown(sam, "Spiritual Weapon"))
    assert at not in sam.sees["me"]["slotless"]
    sam.wish("use", action="Spiritual Weapon", targets=["P1"], slot=2)
    assert (at in sam.sees["me"]["slotless"], at in sam.sees["me"]["spent"]) == (True, False)
    entries = len(room.entries)
    sam.wish("use", action="Spiritual Weapon", targets=["P1"])
    assert (len(room.entries), room["Ana"].spent["slot 2"]) == (entries + 1, 2)


def test_an_option_is_offered_with_what_it_is_for():
    _, sam = playing("sorcerer 5 feat heightened spell", "learn ana fireball", "learn ana fire bolt")
    assert shown(sam, "Fireball")["options"] == ["Heightened Spell"]
    assert "options" not in shown(sam, "Fire Bolt")
    assert shown(playing("paladin 5")[1], "Find Steed")["options"] == ["celestial", "fey", "fiend"]


def test_a_form_is_named_from_the_published_creatures_and_never_the_gms_own():
    shelve([Creature("Wolf King", 19, 99)])
    room, sam = playing("druid 2", "add Wolf King hidden init 0")
    sam.wish("use", action="Wild Shape", into="wolf k")
    assert room["Ana"].spent == {}
    sam.wish("use", action="Wild Shape", into="wolf")
    assert shown(sam, "Bite")["attacks"]
    assert b"Wolf King" not in b"".join(sam.received)
