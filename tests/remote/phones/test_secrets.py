"""The secrets property, for every byte that a browser is sent: the fight, its sheet, asks and refusals."""

import re

import pytest

from tests.remote.phones.room import Room
from tests.ui.playing import session_after
from tests.wording.test_players_secrets import SecretFight
from tracker.commands import Scene, parse
from tracker.remote.web.fight import ServedFight
from tracker.remote.web.roll_call import RollCall


class InMemory(ServedFight):
    def poll(self):
        self.feed.update()
        return False

    def _catch_up(self):
        return True


def without_tickets(phone):
    """They are random, and of one length."""
    return [re.sub(rb'"(ticket|id)":"[0-9a-f]{12}"', b"", message) for message in phone.received]


class SecretFightOnPhones(SecretFight):
    def __init__(self, public_seed, secret_seed):
        super().__init__(public_seed, secret_seed)
        self.room = None
        if self.aliasing == "at the end":  # whoever was looking would have seen the name
            self.aliasing = "before the start"

    def pass_unseen_turns(self):
        super().pass_unseen_turns()
        if not self.room:
            self.room = Room(self.fight.session, InMemory(self.fight.session))
            self.room.table.remembered.seats.clear()
            self.room.table.devices.clear()
            self.room.join("watcher"), self.room.seat("Sam", "Ana"), self.room.seat("Kit", "Bo")
        self.room.publish()
        self.ask(self.public.choice(["save bo,ana dex {} 6 fire half", "check bo stealth {}"]))
        self.probe()

    def ask(self, command):
        room, session = self.room, self.fight.session
        request = parse(command.format(self.secret.randint(8, 15)), Scene.at_head(session.timeline))
        call = RollCall(session, request, {})
        call.advance(room.table.fight.feed, room.table.remembered.seats.values())
        room.be_busy(holds=True, call=1, rolls=tuple(call.rolls))
        room.be_busy()

    def probe(self):
        """A player who tries labels, to see which are refused otherwise than the rest."""
        sam, label = (
            self.room.phones[1],
            self.public.choice(["G1", "G3", "G4", "H1", "W1", "W2", "S1", "Gh1"]),
        )
        sam.wish("use", action="Sword", targets=[label])
        sam.wish("hit", target=label, total=12, damage=1)
        sam.wish("end")
        sam.wish("withdraw")


def all_that_is_sent(public_seed, secret_seed):
    fight = SecretFightOnPhones(public_seed, secret_seed)
    fight.outputs()
    return list(map(without_tickets, fight.room.phones))


@pytest.mark.parametrize("seed", range(8))
def test_no_byte_changes_when_only_secret_facts_do(seed):
    sent = all_that_is_sent(seed, seed + 1000)
    assert sent == all_that_is_sent(seed, seed + 2000)
    assert b'"ask":{"title"' in b"".join(sent[2])


@pytest.mark.parametrize(
    "secret",
    [
        "secret effect ana Doom -2 ac",
        "secret cond ana poisoned",
        "secret side ana foe",
        "secret add Ana ac 9 hp 9",
        "secret check ana insight 15",
        "note ana Doomed",
        "damage lurker 3",
        "next",
    ],
)
def test_a_secret_sends_not_a_byte(secret):
    creatures = "add Ana pc ac 16 hp 30 init 20, Lurker ac 19 hp 9 init 15 hidden, Ogre ac 11 hp 59 init 5"
    room = Room(session_after(creatures, "start"))
    sam = room.seat("Sam", "Ana")
    before = list(sam.received)
    room.play(secret)
    assert sam.received == before


@pytest.mark.parametrize("ended_by_the_gm", [False, True])
def test_a_turn_that_passes_to_someone_hidden_seems_to_wait_for_the_gm(ended_by_the_gm):
    def sent(ambush):
        room = Room(
            session_after(f"add Ana pc ac 16 hp 30 init 20, Ogre ac 11 hp 59 init 5{ambush}", "start")
        )
        room.table.remembered.seats.clear()
        sam = room.seat("Sam", "Ana")
        if ambush and ended_by_the_gm:
            room.play("next")
        sam.wish("end")
        if ambush and not ended_by_the_gm:
            room.decide("accept")
        room.play("next")
        return without_tickets(sam)

    assert sent(", Lurker ac 19 hp 9 init 15 hidden") == sent("")


def test_a_secret_effect_leaves_a_known_form_on_the_sheet():
    room = Room(session_after("add Ana pc ac 16 hp 30, Mage pc", rules="srd-5.2"))
    sam = room.seat("Sam", "Ana")
    room.play("cast polymorph on ana by mage into wolf rolled 1")
    before = list(sam.received)
    room.play("secret effect ana Doom -2 ac")
    assert (sam.received, [action["name"] for action in sam.sees["me"]["actions"]]) == (before, ["Bite"])
