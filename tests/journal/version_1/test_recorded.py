"""The format's promise: these journals of version 1 open whole, with this state and this log, for ever.

The `.jsonl` files are never recorded again. Beside each are the state and the log that it must give.
"""

from pathlib import Path
from shutil import copy

import msgspec
import pytest

from tracker.journal.file import Journal
from tracker.model.commands import RollDice
from tracker.model.requests import Request, Undo
from tracker.session import Session
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines

HERE = Path(__file__).parent
RULE_SETS = ["d20", "dodge", "srd-5.1", "srd-5.2"]


@pytest.fixture(params=RULE_SETS)
def recorded(request):
    return HERE / f"{request.param}.jsonl"


def log_of(timeline):
    lines = (line for entry in timeline.line for line in entry_lines(timeline.rules, timeline.state, entry))
    return "".join(f"{plain(line)}\n" for line in lines)


def test_the_state(recorded):
    state = msgspec.json.decode(msgspec.json.encode(Journal.read(recorded).timeline.state))
    assert state == msgspec.json.decode(recorded.with_suffix(".state.json").read_bytes())


def test_the_log(recorded):
    assert log_of(Journal.read(recorded).timeline) == recorded.with_suffix(".log.txt").read_text("utf-8")


def test_it_goes_on_and_can_be_undone_to_its_start(recorded, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    session = Session.resume(Path(copy(recorded, tmp_path)))
    session.submit(Request(RollDice("1d6")))
    while session.timeline.line:
        session.submit(Request(Undo()))
    assert Session.resume(session.journal.path).state == session.timeline.header.start
