import pytest

from tests.table import duel
from tracker.commands import parse
from tracker.model.commands import UseAction
from tracker.wording.charts import percent
from tracker.wording.lines import plain
from tracker.wording.odds import brief_odds, request_odds


def odds(table, text):
    return plain(request_odds(table.session.rules, table.state, parse(text, table.scene)))


def test_beside_an_action_and_after_the_fight_changes():
    table, sword = duel(), UseAction((1,), "", (2,))
    # +5 against 12 hits on 7: 0.7 × 7.5, and 0.05 × 4.5 more for a critical hit.
    assert plain(brief_odds(table.session.rules, table.state, sword)) == "70% ~5.5"
    table.do("cond o1 prone")
    assert plain(brief_odds(table.session.rules, table.state, sword)).startswith("91% ")


@pytest.mark.parametrize(
    ("rules", "text", "words"),
    [
        ("d20", "attack o1", "hits 70% · critical 5% · ~5.5 damage · drops it 0%"),
        (
            "d20",
            "attack o1 +9",
            "hits 95% · misses only on a natural 1 · critical 5% · ~7.4 damage · drops it 0%",
        ),
        ("d20", "save o1 dex 30", "save fails 95% · succeeds only on a natural 20"),
        ("srd-5.2", "save o1 dex 30", "save fails 100% · cannot succeed"),
        ("srd-5.2", "save o1,ana dex 11 30 fire half", "save fails 50% · ~45.0 damage in all · drops ~0.5"),
        ("srd-5.2", "check ana athletics 1", "succeeds 100% · cannot fail"),
        ("d20", "check ana athletics 5 +9", "succeeds 95% · fails only on a natural 1"),
        ("d20", "check ana,o1 athletics 11", "succeeds 50% · the group 75%"),
        ("d20", "contest ana str o1 str", "Ana wins 48% · O1 wins 48% · tie 5%"),
        ("d20", "contest ana str o1 str +20", "O1 cannot lose"),
        ("d20", "save o1 dex 11 1000d1000", "save fails 50%"),
        ("d20", "check ana athletics 11 +1000d1000", ""),
        ("d20", "attack o1 rolled 12", ""),
        ("d20", "passive ana perception 10", ""),
        ("d20", "next", ""),
    ],
)
def test_after_a_preview(rules, text, words):
    assert odds(duel(rules), text) == words


def test_nothing_is_said_of_an_action_that_cannot_be_taken():
    table = duel().do("cond ana stunned")
    for command in (
        UseAction((1,), "", (2,)),
        UseAction((2,), "no such", (1,)),
        UseAction((2,), ""),
    ):
        assert brief_odds(table.session.rules, table.state, command) == ()


def test_only_what_is_certain_reads_as_certain():
    assert [percent(each) for each in (0, 0.001, 0.125, 0.9975, 1)] == ["0%", "<1%", "13%", ">99%", "100%"]
