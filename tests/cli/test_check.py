import subprocess
import sys

from click.testing import CliRunner

from tracker.cli import main

GOOD = {
    "fight.toml": (
        '[[creature]]\nname = "Rat"\nac = 10\nhp = 1\ncount = 2',
        "an encounter of 2 creatures for d20",
    ),
    "crew.json": ('{"members": [{"name": "Ana", "ac": 10, "hp": 9}]}', "a party of 1"),
    "house.toml": ('extends = "d20"\ncritical_range = 19', "a rule set"),
    "dusk.toml": ('extends = "dark"\n[styles]\nfoe = "red"', "the theme"),
    "mine.toml": ('theme = "light"\nmouse = false', "settings"),
}
BAD = {
    "fight.toml": ('title = "x"\n[[creture]]\nname = "Rat"', '"creature"'),
    "crew.toml": ('[[member]]\nname = "Ana"\nac = 10\nhp = 9\nlevl = 2', '"level"'),
    "house.toml": ('extends = "d20"\ncritical_rang = 19', '"critical_range"'),
    "dusk.toml": ('extends = "dark"\n[style]\nfoe = "red"', '"styles"'),
    "settings.toml": ('thme = "light"', '"theme"'),
}


def check(tmp_path, files, *more):
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    return CliRunner().invoke(main, ["check", *(str(tmp_path / name) for name in files), *more])


def test_each_kind_of_file_is_recognised(tmp_path):
    result = check(tmp_path, GOOD)
    assert result.exit_code == 0
    for line, (name, (_, kind)) in zip(result.stdout.splitlines(), GOOD.items(), strict=True):
        assert f"{name}: OK, {kind}" in line


def test_it_goes_on_after_a_bad_file(tmp_path):
    result = check(tmp_path, BAD, "missing.toml", "the-salt-mine")
    assert result.exit_code == 1
    *faults, missing = result.stderr.splitlines()
    for line, (name, (_, meant)) in zip(faults, BAD.items(), strict=True):
        assert f"{name}: line " in line
        assert line.endswith(f"Did you mean {meant}?")
    assert "missing.toml" in missing
    assert result.stdout.startswith("the-salt-mine: OK")


def test_a_file_cannot_drive_the_terminal(tmp_path):
    result = check(tmp_path, {"f.json": ('{"\\u001b]0;x\\u0007": 1}', "")})
    assert result.exit_code == 1
    assert "\x1b" not in result.output


def test_it_never_imports_textual(tmp_path):
    check(tmp_path, GOOD)
    code = (
        "import sys; from tracker.cli import main;"
        "main(['check', *sys.argv[1:]], standalone_mode=False); sys.exit('textual' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, *GOOD], cwd=tmp_path, check=False).returncode == 0
