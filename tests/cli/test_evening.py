"""Linked fights: the party's own file, its running XP, the next encounter and one recap."""

import csv
import json
import tomllib

import pytest
from click.testing import CliRunner

from tests.table import Table, duel
from tracker.cli import main
from tracker.cli.plain import run_plain
from tracker.journal.evening import next_journal
from tracker.journal.file import Journal
from tracker.ui.screens.watch.following import Follower
from tracker.wording.words import numbered_name

PARTY = """# Thursdays
[[member]]
name = "Ana Vale"
ac = 16
hp = 30

[[member]]
name = "Bo"
ac = 14
hp = 20
earned_xp = 1000
"""
FIRST = """title = "The Gate"
party = "heroes.toml"
[[creature]]
name = "Wolf"
ac = 12
hp = 9
xp = 50
count = 3
[[creature]]
name = "Mole"
ac = 12
hp = 9
hidden = true
"""
SECOND = (
    'title = "The Keep"\nparty = "heroes.toml"\n[[creature]]\nname = "Ogre"\nac = 11\nhp = 20\nxp = 450\n'
)
EVENING = """start
say The gate *creaks*.
hit w1 20 9 by ana
hit w2 20 9 by ana
damage bo 20 by w3
flee w3
heal bo 1
rest short bo +6
keep party
keep party
then keep
start
hit o1 20 20 by bo
keep party
"""


def run(*arguments, commands=""):
    result = CliRunner().invoke(main, arguments, input=commands, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def evening(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("heroes", PARTY), ("gate", FIRST), ("the-keep", SECOND)):
        (tmp_path / f"{name}.toml").write_text(text)
    return run("play", "gate.toml", "--plain", "--seed", "1", "--journal", "gate.jsonl", commands=EVENING)


def test_the_party_goes_on_as_it_is_and_its_own_file_keeps_its_running_xp(evening, tmp_path):
    assert "Bo: party, 7/20 hp" in evening.partition("The Keep (d20)")[2]
    assert "XP so far: 300 for Ana; 1,300 for Bo" in evening
    saved = (tmp_path / "heroes.toml").read_text()
    members = [(member.get("current_hp"), member["earned_xp"]) for member in tomllib.loads(saved)["member"]]
    assert (members, saved.startswith("# Thursdays")) == ([(None, 300), (7, 1300)], True)


def test_one_recap_opens_with_the_story_in_names(evening, tmp_path):
    recap = run("export", "--evening")
    story = recap.partition("\n# The Gate")[0]
    assert "faced" in story and "3 Wolves" in story and "W1" not in story and "|" not in story
    assert "“The gate \\*creaks\\*.” Ana Vale felled 2 Wolves." in story
    assert "A Wolf brought down Bo. A Wolf fled. Bo got back up." in story
    assert story.index("## The Gate") < story.index("## The Keep") < story.index("Bo felled the Ogre.")
    assert recap.count("## Statistics") == 2
    assert run("export", "gate.jsonl", "The Keep") == recap


@pytest.mark.parametrize("kind", ["md", "html", "csv", "json"])
def test_the_players_evening_has_no_secret_and_replaces_itself(evening, tmp_path, kind):
    for _ in range(2):
        run("export", "gate.jsonl", "--evening", "--players", "-o", f"recap.{kind}")
    text = (tmp_path / f"recap.{kind}").read_text("utf-8")
    assert "Fight 2" in text and "Mole" not in text and "The Keep" not in text
    if kind == "csv":
        assert {row["fight"] for row in csv.DictReader(text.splitlines())} == {"Fight 1", "Fight 2"}
    elif kind == "json":
        assert "Bo felled the Ogre." in json.loads(text)["fights"][1]["story"][1]
    else:
        assert "creaks" in text and "A Wolf fled." in text


def test_the_players_screen_follows_into_the_next_fight(evening, tmp_path):
    first = tmp_path / "gate.jsonl"
    whole = first.read_bytes()
    first.write_bytes(b"".join(whole.splitlines(keepends=True)[:-1]))
    follower = Follower(first)
    assert "Wolf" in [row.name for row in follower.view.order]
    with first.open("ab") as file:
        file.write(whole.splitlines(keepends=True)[-1])
    assert follower.poll()
    assert follower.path == next_journal(Journal.read(first))
    assert {row.name for row in follower.view.order} == {"Ana Vale", "Bo", "Ogre"}


@pytest.mark.parametrize(
    "plural", ["Wolves", "Harpies", "Swarms of Rats", "Lizardfolk", "Liches", "Humans", "Tribesmen", "Ogres"]
)
def test_plurals(plural):
    single = {"Wolves": "Wolf", "Harpies": "Harpy", "Swarms of Rats": "Swarm of Rats", "Liches": "Lich"}
    name = single.get(plural) or plural.removesuffix("s").replace("men", "man")
    assert numbered_name(name, 2) == f"2 {plural}"


def test_plain_mode_asks_with_the_facts_and_takes_a_reaction_first(monkeypatch, capsys):
    session = duel().do("dice ana own", "concentrate ana Haste", "next").session
    typed, prompts = iter(["attack ana rolled 12 4", "a 5", "quit"]), []
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: prompts.append(prompt) or next(typed))
    assert run_plain(session, as_json=False) == 0
    assert prompts[1].startswith("Ana rolls concentration save (1d20) vs DC 10")
    said = capsys.readouterr().out
    assert "So far: O1 Club → Ana: 12 +4 = 16 vs AC 15, hit. 6 bludgeoning" in said
    assert "Or first: a N Ana reacts for more AC" in said
    assert (session.state.creatures[1].hp, session.state.creatures[1].spent) == (30, {"reaction": 1})


def test_a_servers_link_leads_on_to_the_next_fight_and_can_still_be_turned(evening, tmp_path):
    run("play", "--plain", "--journal", "other.jsonl", commands="add Imp ac 9 hp 9")
    link = tmp_path / "served" / "fight"
    link.parent.mkdir()
    link.symlink_to(tmp_path / "gate.jsonl")
    follower = Follower(link)
    assert "Ogre" in [row.name for row in follower.view.order]
    link.unlink()
    link.symlink_to(tmp_path / "other.jsonl")
    follower.poll()
    assert [row.name for row in follower.view.order] == ["Imp"]


def test_a_recap_gathers_a_horde_and_writes_a_title_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = Table("srd-5.2", path=tmp_path / "fight.jsonl")
    table.do(
        'add "Sir Bors" pc ac 18 hp 40 init 20',
        "add 6 Pawn ac 9 hp 4 init 5, Grizelda ac 9 hp 9 init 1, ogre init 2",
    )
    table.do("start", "p1-5 -4")
    recap = run("export", "fight.jsonl")
    assert "Sir Bors faced 6 Pawns, an Ogre and Grizelda." in recap
    assert "| P1-5 Pawn | 0/4 dead |" in recap and "| P6 Pawn | 4/4 |" in recap
    assert "| P\\* 6 Pawns |  | 20 |" in recap and "| Sir Bors | 20 |" in recap
    assert "Bors Sir" not in recap
