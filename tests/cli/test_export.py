import csv
import io
import json
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from tests.wording.fights import Fight, skirmish, weapon
from tracker.cli import main
from tracker.model.creature import Creature
from tracker.model.state import Recruit

NAMES = [
    *[
        "<script>",
        "</script><img src=x>",
        "<!--",
        "=1+1",
        "@SUM(A1)",
        "-2+3",
        "+x",
        "*x*",
        "_x_",
        "a|b",
        "a\\|b",
    ],
    *["[x](y)", "[1] (y)", "`x`", "~~x~~", "# x", "1. x", "&amp;", 'a"b,c', "www.example.com", "Éowyn 龍"],
]


def export(journal, *arguments, status=0):
    result = CliRunner().invoke(main, ["export", str(journal), *map(str, arguments)])
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout_bytes.decode()


@pytest.fixture
def journal(tmp_path):
    fight = skirmish("attack g1 rolled 2", "undo", "attack g1 adv rolled 3 20 4 5", "next", "damage ana 3")
    return fight.save(tmp_path / "fight.jsonl")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_markdown(journal):
    text = export(journal, "--format", "md")
    assert text == export(journal)
    assert "### Round 1\n\n**Ana's turn**\n\n- Ana Sword → G1: [3 20] 20 +3 Str" in text
    assert "12 slashing (2d8 [4 5] +3). G1 0/10, **DEAD**" in text
    assert "| G1 Grunt | 0/10 dead |" in text
    assert "miss" not in text


def test_csv_has_a_row_for_each_roll(journal):
    assert export(journal, "--format", "csv").splitlines() == [
        "step,round,who,who_name,kind,name,target,dice,faces,natural,modifier,total,needed,result,note",
        "7,1,Ana,Ana,attack,Sword,G1,2d20,3 20,20,5,25,13,critical hit,advantage: GM",
        "7,1,Ana,Ana,damage,slashing,G1,2d8+3,4 5,,,12,,,critical",
    ]


def test_json(journal):
    recap = json.loads(export(journal, "--format", "json"))
    assert recap["creatures"][0] == {
        "label": "Ana",
        "name": "Ana",
        "side": "party",
        "hp": 27,
        "max_hp": 30,
        "defence": 16,
    }
    assert recap["statistics"]["sides"]["party"]["dealt"] == 12
    assert recap["steps"][8]["log"] == ["Bo's turn"]
    assert recap["steps"][7]["entry"]["events"][1]["faces"] == [3, 20]


def test_the_players_json_has_no_figures_of_a_monster(journal):
    recap = json.loads(export(journal, "--format", "json", "--players"))
    assert recap["creatures"][2] == {"label": "G1", "name": "Grunt", "side": "foe", "health": "down"}
    assert list(recap["statistics"]["hit_points"]) == ["party"]
    assert recap["statistics"]["sides"]["party"]["kills"] == 1
    assert all(row["needed"] is None for row in recap["rolls"])
    assert all("entry" not in step for step in recap["steps"])


@pytest.mark.parametrize("kind", ["md", "html", "csv", "json"])
@pytest.mark.parametrize("view", [(), ("--players",)])
def test_an_empty_fight(tmp_path, kind, view):
    assert export(Fight().save(tmp_path / "empty.jsonl"), "--format", kind, *view).endswith("\n")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("view", [(), ("--players",)])
def test_a_name_stays_text(tmp_path, name, view):
    def exported(name, kind):
        hero = Recruit(Creature(name, 10, 9, actions=(weapon(name, 3, "1d4"),)), side="party", initiative=9)
        fight = Fight(
            "add Grunt ac 9 hp 9 init 1",
            "start",
            "attack g1 rolled 15 2",
            recruits=[hero],
            title=name,
            notes=name,
        )
        return export(fight.save(tmp_path / "fight.jsonl"), "--format", kind, *view)

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for kind, render in (("md", markdown.render), ("html", str)):
        page, harmless = (Page(render(exported(each, kind))) for each in (name, "Some One"))
        assert page.tags == harmless.tags
        assert f" {name} → " in "".join(page.texts)
    row = next(csv.DictReader(io.StringIO(exported(name, "csv"))))
    assert row["name"] == row["who_name"] == (f"'{name}" if name[0] in "=+-@" else name)
    assert json.loads(exported(name, "json"))["creatures"][0]["name"] == name


def test_the_format_follows_the_files_name(journal, tmp_path):
    assert export(journal, "-o", tmp_path / "new" / "recap.HTML") == ""
    assert (tmp_path / "new" / "recap.HTML").read_text("utf-8") == export(journal, "--format", "html")


@pytest.mark.parametrize("way", ["itself", "link", "hard link", "another"])
def test_a_journal_is_never_overwritten(journal, tmp_path, way):
    target, before = tmp_path / "recap.md", journal.read_bytes()
    if way == "itself":
        target = journal
    elif way == "link":
        target.symlink_to(journal)
    elif way == "hard link":
        target.hardlink_to(journal)
    else:
        target.write_bytes(before)
    assert "is a fight's journal" in export(journal, "-o", target, status=1)
    assert journal.read_bytes() == target.read_bytes() == before


def test_errors_name_the_file(journal, tmp_path):
    assert "missing.jsonl" in export(tmp_path / "missing.jsonl", status=1)
    assert f"{tmp_path}: could not be written" in export(journal, "-o", tmp_path, status=1)
    (tmp_path / "notes.txt").write_text("hello")
    assert "not a fight's journal" in export(tmp_path / "notes.txt", status=1)


@pytest.mark.parametrize("players", [(), ("--players",)])
def test_the_party_ends_as_it_was_before_it_rested(tmp_path, players):
    fight = skirmish("damage ana 12", "damage g* 10", "rest short ana +5", "end", "rest long")
    text = export(fight.save(tmp_path / "fight.jsonl"), *players)
    assert fight["Ana"].hp == 30
    assert "| Ana | 18/30 |" in text
    assert players or "- Party: Ana 18/30, Bo 20/20" in text


def test_a_rest_that_the_fight_went_on_after_is_not_its_end(tmp_path):
    fight = skirmish("damage ana 12", "rest long", "next", "damage ana 3", "damage g* 10")
    assert "- Party: Ana 27/30, Bo 20/20" in export(fight.save(tmp_path / "fight.jsonl"))
