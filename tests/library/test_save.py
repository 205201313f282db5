"""What a saved party or encounter brings to the next fight, and what saving never destroys."""

import pytest

from tests.table import Table, duel
from tracker.importers import read_import
from tracker.library.keep_party import keep_party
from tracker.library.load import open_encounter
from tracker.library.save import keep_encounter


def party_of(table, name="crew"):
    keep_party(table.session, name)
    return Table(table.session.rules.name, f"add party {name}")


def again(table, **house_rules):
    path = keep_encounter(table.session.timeline.header, table.state, "again")
    return Table(table.session.rules.name, recruits=open_encounter(path).recruits, seed=2, **house_rules)


def test_a_party_keeps_what_outlasts_a_minute():
    table = duel().do("effect ana armour +3 ac 8h", "cond ana poisoned 2r", "cond ana exhaustion 2")
    later = party_of(table)
    assert (later.has("ana"), later["ana"].effects[0].expiries[0].round) == (["armour", "exhaustion"], 4801)


@pytest.mark.parametrize("rules", ["srd-5.1", "srd-5.2"])
@pytest.mark.parametrize("fall", [("damage ana 30", "damage ana 1"), ("knockout ana",)])
def test_the_fallen_come_back_as_they_were(rules, fall):
    table = duel(rules).do(*fall)
    was, now = table["ana"], party_of(table)["ana"]
    assert (now.hp, now.status, now.death_failures) == (was.hp, was.status, was.death_failures)
    assert sorted(each.name for each in now.effects) == ["prone", "unconscious"]


def test_an_encounter_keeps_surprise_durations_and_rolled_hit_points():
    table = Table("srd-5.1", "add 2 ogre surprised", "cond o1 poisoned 1r", monster_hp="rolled")
    later = again(table, monster_hp="rolled")
    assert [each.hp for each in later.state.fighters()] == [each.hp for each in table.state.fighters()]
    assert later.has("o1") == ["surprised", "poisoned"]
    assert later.do("start", "next", "next").has("o1") == []


@pytest.mark.parametrize("cells", ["+3,+1,-1", "3,1,-1", "16,12,8"])
def test_a_spreadsheet_may_give_modifiers_for_scores(cells):
    (party,) = read_import(f"Name,AC,HP,Str,Dex,Con\nAna,16,30,{cells}\n").parties
    assert party.recruits[0].creature.attributes == {"str": 16, "dex": 12, "con": 8}
