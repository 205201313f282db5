"""The examples in the README and the manual run, and print what they show."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.table import Table
from tracker.commands import VERBS
from tracker.model.events import Event

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [
        pytest.param(found[1], id=f"{page.stem}-{number}")
        for page in PAGES
        for number, found in enumerate(
            re.finditer(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M), 1
        )
    ]


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        input="",
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("block", blocks("console"))
def test_a_console_example(block, tmp_path):
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, *shown = example.splitlines()
        printed = shell(command, tmp_path).splitlines()
        assert [line for line in shown if line not in printed] == []


@pytest.mark.parametrize("block", blocks("tracker"))
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_command_example_is_accepted_however_the_dice_fall(block, seed):
    table = Table("d20", *block.splitlines(), seed=seed)
    assert len(table.session.timeline.records) == len(block.splitlines())


@pytest.mark.parametrize("block", blocks("toml"))
def test_a_file_example_is_valid(block, tmp_path):
    (tmp_path / "example.toml").write_text(block, "utf-8")
    assert "OK" in shell("tracker check example.toml", tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_manual_is_complete():
    readme, commands, journal = (
        (ROOT / name).read_text("utf-8") for name in ("README.md", "docs/commands.md", "docs/journal.md")
    )
    forms = [f"{verb.name} {verb.form}".strip().replace("|", r"\|") for verb in VERBS.values()]
    assert [form for form in forms if f"`{form}`" not in commands] == []
    tags = [kind.__struct_config__.tag for kind in Event.__args__]
    assert [tag for tag in tags if f"`{tag}`" not in journal] == []
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
