from tests.wording.fights import skirmish
from tracker.analysis.statistics import Tally, statistics
from tracker.wording.lines import plain
from tracker.wording.statistics import chart_lines, dice_sentences, statistics_lines


def tallies(fight, depth=None):
    return {each.label: each.tally for each in statistics(fight.timeline, depth).creatures}


def test_what_each_creature_and_side_did():
    fight = skirmish(
        "attack g1 rolled 20 4 5",
        "attack g2 adv rolled 2 3",
        "attack ana by g2 rolled 15 4",
        "heal ana 10 by bo",
        "save g2,g3 dex 12 4 fire half rolled 12 3",
    )
    found = statistics(fight.timeline)
    ana, bo, foes = tallies(fight)["Ana"], tallies(fight)["Bo"], found.sides["foes"]
    assert (ana.dealt, ana.taken, ana.healed, bo.healing) == (12 + 2 + 4, 6, 6, 6)
    assert (ana.attacks, ana.hits, ana.criticals, ana.kills) == (2, 1, 1, 1)
    assert (ana.d20s, ana.mean) == (3, 25 / 3)
    assert (foes.dealt, foes.taken, foes.saves, foes.saves_made, foes.hits) == (6, 18, 2, 1, 1)
    assert [value for _, value in found.hit_points["party"]] == [30, 50, 44, 50]
    assert [value for _, value in found.hit_points["foes"]] == [30, 20, 14]
    assert tallies(fight, 6)["Ana"].attacks == 0


def test_undone_and_amended_results_do_not_count():
    fight = skirmish("attack g1 rolled 20 8 8", "undo", "attack ana by g1 rolled 12 4", "react ana +5")
    ana, grunt = tallies(fight)["Ana"], tallies(fight)["G1"]
    assert (ana.attacks, ana.kills, ana.taken, ana.d20s) == (0, 0, 0, 0)
    assert (grunt.attacks, grunt.hits, grunt.dealt, grunt.d20s) == (1, 0, 0, 1)


def test_a_rest_or_a_knockout_is_neither_healing_nor_damage():
    everyone = statistics(skirmish("knockout bo", "rest long").timeline).everyone
    assert (everyone.taken, everyone.healed) == (0, 0)


def test_time_per_turn_leaves_out_breaks(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr("time.time", lambda: now[0])
    fight = skirmish()
    for seconds, command in [
        (20, "roll 1"),
        (10, "next"),
        (7 * 86400, "roll 1"),
        (8, "next"),
        *[(1, "next")] * 3,
    ]:
        now[0] += seconds
        fight.play(command)
    now[0] += 60
    found = tallies(fight.play("next"))
    assert (found["Ana"].turns, found["Ana"].seconds) == (2, 90)
    assert (found["Bo"].turns, found["Bo"].seconds) == (1, 8)


def test_dice_against_fair_ones():
    assert Tally(faces=[3] * 20).luck == 0
    fight = skirmish(*["check ana str 5 rolled 20"] * 4, "check g1 str 5 rolled 9")
    assert dice_sentences(statistics(fight.timeline)) == [
        "Party: 4 d20s, mean 20.0 (fair 10.5), unusually high. Natural 20s: 4, 1s: 0 (fair 0.2 each).",
        "Foes: 1 d20, mean 9.0 (fair 10.5), within chance. Natural 20s: 0, 1s: 0 (fair 0.1 each).",
    ]


def test_the_chart_in_blocks_and_in_ascii():
    found = statistics(skirmish("damage g1 5", "damage g1 5", "next").timeline)
    assert "G1       ▆▆▆▆▃   0/10" in map(plain, chart_lines(found, 22))
    assert "G1       ####:   0/10" in map(plain, chart_lines(found, 22, ascii_only=True))
    assert all(plain(each).isascii() for each in statistics_lines(found, ascii_only=True))


def test_the_table_becomes_sentences_where_it_does_not_fit():
    found = statistics(skirmish("attack g1 rolled 20 4 5").timeline)
    assert plain(statistics_lines(found, 78)[2]).split()[:6] == ["Ana", "12", "-", "1/1", "100%", "1"]
    assert plain(statistics_lines(found, 30)[1]).startswith("Ana: dealt 12, hits 1/1 100%, crits 1, kills 1")
