"""`tracker play` and `tracker roll` as scripts use them."""

import json
import os
import subprocess
import sys
import time
from random import Random

import pytest
from click.testing import CliRunner

from tests.effort import effort
from tracker.cli import main
from tracker.session import Session

TRACKER = [sys.executable, "-m", "tracker"]


def run(*arguments, commands=b"", **environment):
    typed = commands if isinstance(commands, bytes) else "\n".join(commands).encode()
    done = subprocess.run(
        [*TRACKER, *map(str, arguments)],
        input=typed,
        capture_output=True,
        env=os.environ | environment,
        timeout=120,
    )
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def replies(*arguments, commands):
    status, out, _ = run("play", "--json", *arguments, commands=commands)
    return status, [json.loads(line) for line in out.splitlines()]


FIGHT = [
    "add Ana pc ac 16 hp 30 init 5, Grunt ac 15 hp 7 init 20",
    "action g1 Scimitar +4 1d6+2 slashing",
    "start",
    "attack ana rolled 15 4",
]


def test_plain_mode_shows_the_arithmetic():
    status, out, err = run("play", commands=[*FIGHT, "", "# a comment", "status", "show g1", "help attack"])
    assert (status, err) == (0, "")
    assert "G1 Scimitar → Ana: 15 +4 = 19 vs AC 16, hit. 6 slashing (1d6 [4] +2). Ana 24/30\n" in out
    assert "G1 (its turn): Grunt, initiative 20, foe, 7/7 hp, AC 15\n" in out
    assert "attack TARGET [with ACTION]" in out


def test_json_has_a_line_for_each_command_and_a_refusal_sets_the_status():
    status, lines = replies(commands=[*FIGHT, "damage nobody 3", "cond g1 poisoned", "undo"])
    assert (status, [each["ok"] for each in lines]) == (1, [True] * 4 + [False, True, True])
    assert [(each["round"], each["turn"]) for each in lines[1:3]] == [(0, None), (1, "G1")]
    attack = {"who": "G1", "kind": "attack", "natural": 15, "total": 19, "target": 16, "success": True}
    assert lines[3]["tests"][0].items() >= (attack | {"critical": False, "fumble": False}).items()
    assert (lines[4]["creatures"], lines[4]["tests"]) == (lines[3]["creatures"], [])
    grunt = {
        "label": "G1",
        "name": "Grunt",
        "defence": 15,
        "hp": 7,
        "max_hp": 7,
        "temp_hp": 0,
        "status": "up",
    }
    assert (
        lines[5]["creatures"][0].items()
        >= (grunt | {"conditions": ["poisoned"], "concentrating": None}).items()
    )


def test_a_seed_gives_the_same_fight_even_across_a_resume(tmp_path):
    more = ["attack ana", "attack ana"]
    _, whole = replies("--seed", 7, commands=[*FIGHT, *more])
    replies("--seed", 7, "--journal", tmp_path / "a.jsonl", commands=FIGHT)
    assert replies(tmp_path / "a.jsonl", commands=more)[1] == whole[4:]


def test_from_a_pipe_an_encounter_starts_anew_and_only_a_journal_resumes(home):
    assert [replies("ambush-at-the-ford", commands=["start"])[0] for _ in range(2)] == [0, 0]
    assert len(list(home.glob("data/*/fights/*.jsonl"))) == 2
    assert replies("--resume", commands=["status"])[1][0]["round"] == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["play", "no-such-fight"], 1, "no-such-fight"),
        (["play", "--rules", "dogde"], 1, 'Did you mean "dodge"'),
        (["play", "--resume"], 1, "no unfinished fight"),
        (["play", "--journal", "/dev/null/x.jsonl"], 1, "cannot be written"),
        (["play", "x" * 5000], 1, "xxx"),
        (["play", "--journal", "x" * 5000], 1, "too long"),
        (["play", "--seed", "x"], 2, "--seed"),
        (["roll", "1001d6"], 1, "1,000 dice"),
        (["roll"], 2, "EXPRESSION"),
    ],
)
def test_errors_go_to_stderr_with_the_right_status(arguments, status, message):
    found = run(*arguments)
    assert found[:2] == (status, "")
    assert message in found[2]


def test_a_file_that_is_no_journal_is_never_overwritten(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("The duke did it.")
    assert run("play", "--journal", notes, commands=FIGHT)[0] == 1
    assert notes.read_text() == "The duke did it."


def test_input_as_people_save_it():
    script = (
        b"\xef\xbb\xbfADD Zo\xc3\xab PC AC 9 HP 9\r\n\r\nzoe -1\xff\r\nzoe -2\r\n"
        + b"zoe -1 " * 5000
        + b"\nzoe -4"
    )
    _, lines = replies(commands=script)
    assert [(each["ok"], each["creatures"][0]["hp"]) for each in lines] == [
        *((True, 9), (False, 9), (True, 7), (False, 7), (True, 3))
    ]


def test_any_locale_and_no_control_characters():
    commands = [*FIGHT, 'add "Evil\x1b[2J" ac 9 hp 9', "status", "\x1b]0;x\x07"]
    _, out, err = run("play", commands=commands, PYTHONIOENCODING="ascii")
    assert "Scimitar -> Ana" in out
    assert "\x1b" not in out + err


def test_roll():
    assert run("roll", "2D6", "+", "3", "rolled", "4", "2")[1] == "2d6 [4 2] +3 = 9\n"
    assert run("roll", "20d20", "--seed", 1) == run("roll", "20d20", "--seed", 1)
    assert run("roll", "1d1", "-3")[1] == "1d1 [1] -3 = -2\n"


@pytest.mark.parametrize(
    "arguments", [["roll", "1d6"], ["play", "--json"], ["bestiary", "goblin"], ["odds", "2d6"], ["--help"]]
)
def test_headless_commands_never_import_textual(arguments):
    status, _, imports = run(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert (status, "tracker.cli" in imports, "textual" in imports) == (0, True, False)


def start(journal):
    command = [*TRACKER, "play", "--json", "--journal", str(journal)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def damage_in(journal):
    return 9999 - Session.resume(journal).state.creatures[1].hp


@pytest.mark.stress
def test_every_acknowledged_command_survives_a_kill(tmp_path):
    random = Random(1)
    for kill in range(effort(6, 1000)):
        journal = tmp_path / f"fight-{kill // 20}.jsonl"
        if not journal.exists():
            run("play", "--journal", journal, commands=["add Oaf ac 9 hp 9999"])
        with start(journal) as process:
            process.stdin.write(b"o1 -1\n" * 200)
            process.stdin.flush()
            seen = [process.stdout.readline() for _ in range(random.randint(1, 30))]
            time.sleep(random.random() / 500)
            process.kill()
            seen += [line for line in process.stdout if line.endswith(b"\n")]
        acknowledged = 9999 - json.loads(seen[-1])["creatures"][0]["hp"]
        assert damage_in(journal) in (acknowledged, acknowledged + 1)


def test_two_processes_write_at_once(tmp_path):
    journal = tmp_path / "fight.jsonl"
    run("play", "--journal", journal, commands=["add Oaf ac 9 hp 9999"])
    with start(journal) as first, start(journal) as second:
        for process, line in ((first, b"o1 -1\n"), (second, b"o1 -100\n")):
            process.stdin.write(line * 60)
            process.stdin.close()
        answers = [json.loads(line)["ok"] for process in (first, second) for line in process.stdout]
    assert answers == [True] * 120
    assert damage_in(journal) == 6060


def test_a_full_disk_refuses_the_command_and_keeps_the_rest(tmp_path):
    resource = pytest.importorskip("resource")
    journal = tmp_path / "fight.jsonl"
    run("play", "--journal", journal, commands=["add Oaf ac 9 hp 9999"])
    room = journal.stat().st_size + 1000
    done = subprocess.run(
        [*TRACKER, "play", "--json", "--journal", journal],
        input=b"o1 -1\n" * 9,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, lines[0]["ok"], lines[-1]["error"][:8]) == (1, True, "Not done")
    assert damage_in(journal) == sum(each["ok"] for each in lines) == 9999 - lines[-1]["creatures"][0]["hp"]


def test_plain_mode_never_undoes_what_another_terminal_did_unseen(tmp_path):
    journal = tmp_path / "fight.jsonl"
    run("play", "--journal", journal, commands=["add Oaf ac 9 hp 9999"])
    with start(journal) as process:

        def answer(line):
            process.stdin.write(line)
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        answer(b"o1 -1\n")
        run("play", journal, commands=["o1 -50"])
        assert "Another terminal" in answer(b"undo\n")["error"]
    assert damage_in(journal) == 51


def test_plain_mode_gives_odds_and_says_when_a_roll_is_certain():
    _, out, _ = run("play", "--rules", "srd-5.1", commands=[*FIGHT, "odds attack ana", "check ana str 25"])
    assert "45%" in out
    assert "Before the roll: cannot succeed\n" in out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("deep.toml", ".".join("a" * 50_000) + " = 1", "nested more than 40 deep"),
        ("twice.json", '{"creature": [], "creature": []}', '"creature" is given twice'),
        ("smart.toml", "title = “Mill”", "word processor"),
        ("long.toml", "version = " + "9" * 6000, "far too long"),
        (
            "big.toml",
            f'[[creature]]\nname="A"\nac=1\nhp=1\ncount=2000\nnote="{"x" * 20_000}"\ntext="{"x" * 20_000}"',
            "MB of stat blocks",
        ),
    ],
    ids=lambda value: value[:10],
)
def test_a_file_past_a_limit_or_unclear_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, "utf-8")
    status, _, err = run("check", tmp_path / name)
    assert (status, message in err) == (1, True), err


def test_a_recap_replaces_only_a_recap_and_a_loop_of_links_is_an_ordinary_error(tmp_path):
    export = ("export", "ambush-at-the-ford", "-o")
    (tmp_path / "mine.json").write_text('{"creature": []}')
    assert run(*export, tmp_path / "mine.json")[0] == 1
    assert [run(*export, tmp_path / "recap.json")[0] for _ in range(2)] == [0, 0]
    (tmp_path / "loop").symlink_to("loop")
    for arguments in (export, ("play", "--journal")):
        status, _, err = run(*arguments, tmp_path / "loop")
        assert (status, "symbolic links" in err) == (1, True)


@pytest.mark.parametrize(
    ("typed", "offered"), [("pl", "play"), ("play the-salt", "the-salt-mine"), ("play --rules do", "dodge")]
)
def test_the_shell_completes(typed, offered):
    words = {"COMP_WORDS": f"tracker {typed}", "COMP_CWORD": str(len(typed.split()))}
    result = CliRunner().invoke(
        main, prog_name="tracker", env={"_TRACKER_COMPLETE": "bash_complete", **words}
    )
    assert result.output == f"plain,{offered}\n"


def test_show_reads_a_spell_or_a_condition():
    status, out, _ = run("play", commands=[*FIGHT, "show fireb", "show exhaustion"])
    assert status == 0
    assert "Fireball (level 3 spell)" in out and "From level 6: dies." in out
