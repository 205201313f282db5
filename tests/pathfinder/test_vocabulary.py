"""Steps and elements that any game may use, and that Pathfinder's abilities were the first to need."""

from tests.pathfinder.test_importing import ANA
from tests.pathfinder.test_rules import bears
from tests.table import Table
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.creature import Creature
from tracker.model.state import UNEASED, Recruit
from tracker.wording.turn import with_present_bonus


def hexing(*steps, **fields):
    hag = Creature("Hag", 15, 50, actions=(a.Action("Hex", steps, **fields),))
    bo = Recruit(Creature("Bo", 10, 100), side="party", initiative=0)
    return Table("pf2e", "start", recruits=[Recruit(hag, initiative=9), ANA, bo])


def test_an_offer_waits_for_each_target_apart():
    offer = a.Offer("if it flies", (a.AddEffect("prone"),), (a.AddEffect("dazzled"),))
    table = hexing(offer, area=True).do("use hex on ana,bo")
    assert "Hex (if it flies) may apply" in table.log
    table.do("accept bo")
    assert (bears(table, "ana"), bears(table, "bo")) == (["dazzled"], ["prone"])


def test_a_shared_check_is_one_roll():
    check = a.Check(("performance",), "{other passive will}", by="self", shared=True)
    table = hexing(check, area=True).do("use hex on ana,bo rolled 13")
    assert [test.natural for test in table.tests] == [13, 13]


def test_a_frail_affliction_ends_with_any_success_and_has_its_own_penalty():
    stages = (a.Stage(), a.Stage())
    rot = a.Affliction("Rot", "will", 15, stages, frail=True, elements=(el.Bonus(("save",), "-2"),))
    table = hexing(rot).do("use hex on ana rolled 7")  # 5 fails critically
    assert bears(table, "ana") == ["Rot 2"]
    assert bears(table.do("next").do("next rolled 17"), "ana") == []


def test_resistance_is_eroded():
    table = hexing(a.AddEffect("worn", elements=(el.DamageRule("erode", amount="2"),)))
    table.do("edit ana resist fire 5").do("use hex on ana")
    assert table.do("damage ana 10 fire")["ana"].hp == 100 - 7


def test_no_rest_eases_what_is_tagged_so():
    table = hexing(a.AddEffect("doomed", level=2, tags=(UNEASED,))).do("use hex on ana")
    assert bears(table.do("rest long"), "ana") == ["doomed 2"]


def test_what_hangs_on_a_condition_ends_though_another_gives_it_too():
    steps = (a.AddEffect("frightened", level=1), a.AddEffect("dazzled", during="frightened"))
    table = hexing(*steps).do("use hex on ana").do("cond ana frightened 2 from bo")
    assert bears(table.do("next").do("next"), "ana") == ["frightened 1"]


def test_the_unconscious_are_named_off_guard():
    table = hexing(a.Attack(5)).do("cond ana unconscious").do("use hex on ana")
    assert [(term.source, term.value) for term in table.test.target_terms] == [
        ("unconscious", -4),
        ("off-guard", -2),
    ]


def test_a_strike_is_listed_with_its_present_penalty():
    table = hexing(a.Attack(9)).do("use hex on ana")
    hag = table["h1"]
    shown = with_present_bonus(table.session.rules, table.state, hag, table["ana"], hag.creature.actions[0])
    assert shown.steps[0].bonus == 4
