"""From files or pasted text to a haul. The format is recognised from the content."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from tracker.errors import BadFile, Refused
from tracker.files.documents import read_bytes
from tracker.formats.rule_sets import load_rules
from tracker.importers import json_records
from tracker.importers.convert import Converter
from tracker.importers.found import Find
from tracker.importers.result import ImportResult
from tracker.importers.sources import markdown, obsidian, party_csv
from tracker.model.ruleset import RuleSet

MAX_IMPORT = 64 * 2**20  # bytes in one file
SUFFIXES = (".txt", ".md", ".markdown", ".json", ".csv", ".tsv", ".yaml", ".yml")  # looked at in a folder
PASTED = "pasted text"

_NOTHING = (
    "No stat block, encounter or party was found. A stat block needs a name, an armor class and hit points."
)
# A stat block is English with a few odd bytes. That is too little to tell one Latin code page from another,
# so offering a second would garble Windows-1252. Without "ascii", valid UTF-8 gets no priority.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]
_QUOTED_AS_CODE = re.compile(r"\s*+```(?:json|ya?ml|csv|text)?(\r?\n[^`]*+)```\s*")

Job = tuple[str, Find]
Progress = Callable[[Sequence[Job]], Iterable[Job]]
"""Hands the records on one by one, and may show how far it has come."""


def read_import(text: str, rules: RuleSet | None = None, source: str = PASTED) -> ImportResult:
    """Read pasted text. Encounters and parties are made for `rules`. What is bad is among the `failures`."""
    gathering = Converter(rules := rules or load_rules())
    with gathering.apart(source):
        if len(text) > MAX_IMPORT:
            raise Refused(f"This is larger than the limit of {MAX_IMPORT // 2**20} MB.")
        for find in _finds(text, rules):
            gathering.take(source, find)
    haul = gathering.finish()
    if haul == ImportResult():
        haul.failures.append(BadFile(source, _NOTHING))
    return haul


def read_files(paths: Iterable[Path], rules: RuleSet, progress: Progress = iter) -> ImportResult:
    """A folder stands for the files in it, of which those with nothing to import are passed over."""
    gathering = Converter(rules)
    jobs: list[Job] = []
    paths = list(dict.fromkeys(paths))
    for path in paths:
        for file in _files(path):
            with gathering.apart(str(file)):
                jobs += [(str(file), find) for find in _finds(_text(file), rules)]
    for source, find in progress(jobs):
        gathering.take(source, find)
    haul = gathering.finish()
    heard = {Path(each) for each in gathering.sources} | {Path(str(each.file)) for each in haul.failures}
    heard |= {folder for each in heard for folder in each.parents}
    haul.failures += [BadFile(path, _NOTHING) for path in paths if path not in heard]
    return haul


def _files(path: Path) -> Iterator[Path]:
    if not os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises for a name that is too long)
        yield path
        return
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        yield from (
            Path(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIXES) and name[0] != "."
        )


def _text(path: Path) -> str:
    from charset_normalizer import from_bytes

    content = read_bytes(path, MAX_IMPORT)
    if content.startswith((b"%PDF", b"PK\x03\x04")):
        raise BadFile(path, "is not text. Copy a PDF's text into a file, or save a spreadsheet as CSV.")
    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False).best()
    if text is None:
        raise BadFile(path, "is not text. Save it as UTF-8.")
    return str(text)


def _finds(text: str, rules: RuleSet) -> list[Find]:
    text = text.removeprefix("\ufeff")
    if quoted := _QUOTED_AS_CODE.fullmatch(text):
        text = quoted[1]
    if json_records.is_json(text):
        return json_records.find_records(text)
    # A return after a tab is how some PDF viewers copy a space, and the reader knows it.
    finds, rest = obsidian.find_blocks(re.sub("\r\n|\r(?! \xa0)", "\n", text))
    finds += markdown.find_stat_blocks(rest)
    return finds or party_csv.find_members(rest, rules)
