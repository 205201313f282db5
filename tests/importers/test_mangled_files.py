"""Seeded damage to good files: whatever comes of it is a result or a message, and what is stored loads."""

import json
import random
import tomllib
from contextlib import suppress

import pytest

from tests.effort import effort
from tests.importers import lurker
from tests.importers.test_session_notes import JOTTED, RECORDS
from tests.importers.test_tools import FILES
from tests.importers.written import STALKER, page_of, pdf_of
from tracker.errors import BadFile
from tracker.formats.encounters import sample_encounters, save_encounter
from tracker.formats.rule_sets import load_rules
from tracker.importers import read_files, read_import, store_import
from tracker.importers.json_records import is_json
from tracker.library.load import open_encounter, open_party
from tracker.session import Session

TEXTS = [*lurker.FORMATS.values(), *FILES.values(), lurker.ENCOUNTER, lurker.PARTY]
TEXTS += [*JOTTED.values(), *map(json.dumps, RECORDS.values())]
PIECES = [
    *"[]{}:,|*_#>\"'\n\t\\-0&<²\x00\x1b\xad",
    "```",
    "{{",
    "}}",
    "9" * 30,
    "d0",
    "---",
    "\n\n",
    "{@",
    "٣",
]
VALUES = [
    None,
    "",
    " ",
    0,
    -1,
    10**9,
    1.5,
    True,
    [],
    {},
    [[]],
    [{}],
    [None],
    "x",
    "²",
    "1d0",
    {"name": []},
    "a, b",
]


def mangled_text(text, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 1, 1, 5, 40])
        other = chance.randrange(len(text) + 1)
        text = (
            text[:start] + chance.choice(["", text[other : other + 30], chance.choice(PIECES)]) + text[end:]
        )
    return text


def mangled_data(data, chance):
    places, keys = [], []

    def walk(node):
        for key in (
            list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
        ):
            places.append((node, key))
            keys.extend([key] if isinstance(key, str) else [])
            walk(node[key])

    walk(data)
    for _ in range(chance.randint(1, 2)):
        (node, key), (other, other_key) = chance.choice(places), chance.choice(places)
        value = chance.choice([chance.choice(VALUES), other[other_key], mangled_text(str(node[key]), chance)])
        moved = isinstance(node, dict) and chance.random() < 0.3
        node[chance.choice(keys) if moved else key] = json.loads(json.dumps(value))
    return json.dumps(data)


def import_mangled(chance):
    text = chance.choice(TEXTS)
    as_data = is_json(text) and "}\n{" not in text and chance.random() < 0.8
    haul = read_import(mangled_data(json.loads(text), chance) if as_data else mangled_text(text, chance))
    assert haul.creatures or haul.parties or haul.encounters or haul.failures
    if haul.parties or haul.encounters:
        stored = store_import(haul, replace=True)
        assert not stored.failures
        assert all(open_party(name) for name in stored.parties)
        assert all(open_encounter(name).recruits for name in stored.encounters)
    return bool(haul.failures)


def open_mangled(chance, texts, folder):
    text = chance.choice(texts)
    text = mangled_data(tomllib.loads(text), chance) if chance.random() < 0.7 else mangled_text(text, chance)
    (folder / "fight.toml").write_text(text, encoding="utf-8")
    with suppress(BadFile):
        encounter = open_encounter(folder / "fight.toml")
        Session.from_encounter(encounter)
        save_encounter(folder / "copy.toml", encounter)
        text = ""
    if not text:
        assert open_encounter(folder / "copy.toml").recruits == encounter.recruits
    return bool(text)


@pytest.mark.stress
def test_mangled_imports():
    failed = [import_mangled(random.Random(seed)) for seed in range(effort(300, 100_000))]
    assert any(failed)
    assert not all(failed)


@pytest.mark.stress
def test_mangled_pdfs(tmp_path):
    whole, found = pdf_of(page_of(STALKER)).decode("latin-1"), []
    for seed in range(effort(40, 5_000)):
        (tmp_path / "book.pdf").write_bytes(
            mangled_text(whole, random.Random(seed)).encode("latin-1", "replace")
        )
        haul = read_files([tmp_path / "book.pdf"], load_rules())
        assert haul.creatures or haul.failures
        found.append(bool(haul.creatures))
    assert any(found)
    assert not all(found)


@pytest.mark.stress
def test_mangled_encounters(tmp_path):
    texts = [each.path.read_text(encoding="utf-8") for each in sample_encounters()]
    failed = [open_mangled(random.Random(seed), texts, tmp_path) for seed in range(effort(150, 10_000))]
    assert any(failed)
    assert not all(failed)
