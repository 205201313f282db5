"""From files or pasted text to what they hold. The format is recognised from the content."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tracker.errors import BadFile, Refused
from tracker.files.documents import parse_toml, read_bytes
from tracker.formats.rule_sets import load_rules
from tracker.importers import json_records
from tracker.importers.audit import unfound_in_print
from tracker.importers.convert import Converter
from tracker.importers.found import Find, Remark, ready
from tracker.importers.markup import without_wikilinks
from tracker.importers.pathfinder.detect import find_stat_blocks
from tracker.importers.result import ImportResult
from tracker.importers.sources import fight_club, markdown, obsidian, party_csv
from tracker.importers.sources.fivetools import Lairs
from tracker.importers.sources.record_fields import is_labelled
from tracker.importers.sources.spell_records import split_spells
from tracker.importers.statblock.layout import page_lines, split_lines
from tracker.model.ruleset import RuleSet

MAX_IMPORT = 64 * 2**20  # bytes in one file
# Those that are looked at in a folder.
SUFFIXES = (
    ".txt",
    ".md",
    ".markdown",
    ".json",
    ".csv",
    ".tsv",
    ".yaml",
    ".yml",
    ".xml",
    ".monster",
    ".pdf",
    ".html",
    ".db",
)
PASTED = "pasted text"

# A stat block is English with a few odd bytes. That is too little to tell one Latin code page from another,
# so offering a second would garble Windows-1252. Without "ascii", valid UTF-8 gets no priority.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]
_QUOTED_AS_CODE = re.compile(r"\s*+```(?:json|ya?ml|csv|text|xml)?(\r?\n[^`]*+)```\s*")
_NEEDS = {
    "armor class": re.compile(r"(?i)armou?r.?class|\bac\b"),
    "hit points": re.compile(r"(?i)hit.?points|\bhp\b"),
}
_FOUNDRY_YAML = ("\nitems:", "\n  attributes:", "\nsystem:")
_ONLY_SPELLS = "This has only spells. Give their file to `tracker import`."
_MOST_PAGES_NAMED = 10

Job = tuple[str, Find]
Progress = Callable[[Sequence[Job]], Iterable[Job]]
"""Hands the records on one by one, and may show how far it has come."""


def read_import(text: str, rules: RuleSet | None = None, source: str = PASTED) -> ImportResult:
    """Read pasted text. Encounters and parties are made for `rules`. What is bad is among the `failures`."""
    converter = Converter(rules := rules or load_rules())
    scanner = _Scanner(rules)
    with converter.apart(source):
        if len(text) > MAX_IMPORT:
            raise Refused(f"This is larger than the limit of {MAX_IMPORT // 2**20} MB.")
        for find in sorted(scanner.in_text(text, source), key=lambda find: not find.early):
            converter.take(source, find)
    result = converter.finish()
    if not (_has_fighters(result) or result.failures):
        result.failures.append(
            BadFile(source, _ONLY_SPELLS if result.excerpts else scanner.why_nothing(source))
        )
    return result


def read_files(
    paths: Iterable[Path],
    rules: RuleSet,
    progress: Progress = iter,
    *,
    encoding: str | None = None,
    spells_alone: bool = False,
) -> ImportResult:
    """A folder stands for the files in it, of which those with nothing to import are passed over.

    Files with nothing but spells are a failure, unless the caller can show `spells_alone`.
    """
    converter, scanner = Converter(rules), _Scanner(rules, encoding)
    jobs: list[Job] = []
    paths = list(dict.fromkeys(paths))
    for path in paths:
        for file in _files(path):
            with converter.apart(str(file)):
                jobs += [(str(file), find) for find in scanner.in_file(file, named=file is path)]
    for source, find in progress(sorted(jobs, key=lambda job: not job[1].early)):
        converter.take(source, find)
    result = converter.finish()
    heard = {Path(source) for source in converter.sources} | {Path(str(bad.file)) for bad in result.failures}
    heard |= {folder for file in heard for folder in file.parents}
    found = bool(result.creatures)
    result.failures += [
        BadFile(path, scanner.why_nothing(str(path)))
        for path in paths
        if path not in heard and not (found and str(path) in scanner.only_lairs)
    ]
    if not (spells_alone or result.failures or _has_fighters(result)):
        result.failures += [BadFile(path, _ONLY_SPELLS) for path in paths[:1]]
    return result


def _has_fighters(result: ImportResult) -> bool:
    return bool(result.creatures or result.characters or result.parties or result.encounters)


def _files(path: Path) -> Iterator[Path]:
    if not os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises for a name that is too long)
        yield path
        return
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (
            Path(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIXES) and name[0] != "."
        )


@dataclass
class _Scanner:
    rules: RuleSet
    encoding: str | None = None
    lairs: Lairs = field(default_factory=dict)
    only_lairs: set[str] = field(default_factory=set)
    seen: dict[str, str] = field(default_factory=dict)  # for each source, its format and what it lacks

    def why_nothing(self, source: str) -> str:
        if source in self.only_lairs:
            return "These are 5etools' lair actions. Import them together with their monsters' file."
        return f"No stat block, encounter or party was found. {self.seen.get(source, '')}".strip()

    def in_file(self, path: Path, *, named: bool) -> list[Find]:
        """One that was not `named`, but only met in a folder, may be about anything."""
        if _is_pdf(path):
            try:
                return self._in_pdf(path)
            except Refused as error:
                if named:
                    raise
                return [ready("", Remark(str(error).rstrip("."), urgent=False))]
        content = read_bytes(path, MAX_IMPORT)
        if not named and path.suffix == ".db" and not content.startswith(b"{"):
            return []  # not one of Foundry's packs
        if content.startswith(b"PK\x03\x04"):
            raise BadFile(path, "is not text. Save a document as text or PDF, and a spreadsheet as CSV.")
        if len(content) > fight_club.MAX_XML and fight_club.is_xml(
            content[:1000].decode("utf-8-sig", "replace")
        ):
            raise Refused(f"This XML is larger than the limit of {fight_club.MAX_XML // 2**20} MB.")
        text, guess = self._decoded(path, content)
        finds = self.in_text(text, str(path), named=named)
        if finds and guess:
            remark = f"It is not UTF-8, and {guess} was a guess. If a name is garbled, give --encoding"
            finds.append(ready("", Remark(remark)))
        return finds

    def _decoded(self, path: Path, content: bytes) -> tuple[str, str]:
        """The text, and its encoding if that is a guess."""
        if self.encoding:
            try:
                return content.decode(self.encoding), ""
            except UnicodeError as error:
                raise BadFile(path, f"is not in the encoding {self.encoding}.") from error
        from charset_normalizer import from_bytes

        best = from_bytes(
            content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        ).best()
        if best is None:
            raise BadFile(path, "is not text. Save it as UTF-8, or give --encoding.")
        return str(best), best.encoding.replace("cp", "Windows-") if best.encoding.startswith("cp") else ""

    def _in_pdf(self, path: Path) -> list[Find]:
        from tracker.importers.characters.pdf_form import read_form, read_pdf_sheet
        from tracker.importers.sources.pdf import read_pdf

        if form := read_form(path):
            return [ready("", read_pdf_sheet(form))]
        read = read_pdf(path)
        self._saw(str(path), "a PDF", read.text)
        finds = _printed_blocks(read.text) or markdown.find_stat_blocks(read.text, _stem(str(path)))
        finds += _spells(read.text)
        for pages, why in ((read.unread, "damaged or too intricate"), (read.pictures, "only pictures")):
            if pages:
                numbers = ", ".join(map(str, pages[:_MOST_PAGES_NAMED])) + "…" * (
                    len(pages) > _MOST_PAGES_NAMED
                )
                finds.append(
                    ready("", Remark(f"Pages not read, being {why}: {numbers}", pages is read.unread))
                )
        return finds

    def in_text(self, text: str, source: str, *, named: bool = True) -> list[Find]:
        text = text.removeprefix("\ufeff")
        if quoted := _QUOTED_AS_CODE.fullmatch(text):
            text = quoted[1]
        if json_records.is_json(text):
            self._saw(source, "JSON", text if named else "")
            return self._in_records(json_records.parse_records(text), source, named=named)
        if fight_club.is_xml(text):
            self.seen[source] = "This is XML, but it has no <monster> or <spell>, as Fight Club's has."
            return fight_club.find_records(text)
        if source.lower().endswith(".toml") and "steps" not in text and _NEEDS["hit points"].search(text):
            self._saw(source, "TOML", text)
            record = parse_toml(text)
            return self._in_records(record if is_labelled(record) else {}, source, named=named)
        is_yaml = source.lower().endswith((".yaml", ".yml")) and all(
            own.search(text) for own in _NEEDS.values()
        )
        if (is_yaml or all(mark in text for mark in _FOUNDRY_YAML)) and "```" not in text:
            from tracker.importers.safe_yaml import load_documents

            self._saw(source, "YAML", text if named else "")
            documents = load_documents(
                text if _FOUNDRY_YAML[2] in text else without_wikilinks(text), 1, typed=True
            )
            return self._in_records(documents[0] if len(documents) == 1 else documents, source, named=named)
        self._saw(source, "text", text if named else "")
        if of_pathfinder := find_stat_blocks(text):
            return of_pathfinder
        # A return after a tab is how some PDF viewers copy a space, and the reader knows it.
        text = re.sub("\r\n|\r(?! \xa0)", "\n", text)
        finds, rest, properties = obsidian.find_blocks(text, _stem(source))
        party, rest = party_csv.find_in_markdown(rest, self.rules)
        blocks = _printed_blocks(rest) if markdown.is_printed(rest) and not properties else []
        if not blocks:
            blocks = markdown.find_stat_blocks(rest, _stem(source), others=bool(finds), properties=properties)
        found = finds + blocks + party + _spells(markdown.words_of(rest))
        if all(find.place == "" for find in found):  # only remarks
            return party_csv.find_members(rest, self.rules) or found
        return found

    def _in_records(self, data: object, source: str, *, named: bool) -> list[Find]:
        if (
            isinstance(data, dict)
            and "legendaryGroup" in data
            and "monster" not in data
            and "name" not in data
        ):
            self.only_lairs.add(source)
        return json_records.find_records(data, self.lairs, named=named)

    def _saw(self, source: str, kind: str, text: str) -> None:
        lacks = " and no ".join(what for what, words in _NEEDS.items() if not words.search(text))
        self.seen[source] = (
            f"This is {kind} with no {lacks}."
            if lacks
            else f"This is {kind}, but no name in it is followed by figures for armor class and hit points."
        )


def _printed_blocks(text: str) -> list[Find]:
    blocks = split_lines(lines := page_lines(text))
    remarks = unfound_in_print(lines, blocks) if blocks else []
    return [*(ready(block.name[:60], block) for block in blocks), *(ready("", remark) for remark in remarks)]


def _spells(text: str) -> list[Find]:
    return [ready(spell.name[:60], spell) for spell in split_spells(text)]


def _stem(source: str) -> str:
    stem = "" if source == PASTED else re.sub("[-_]", " ", Path(source).stem)
    return stem.title() if stem.islower() else stem


def _is_pdf(path: Path) -> bool:
    if not os.path.isfile(path):  # noqa: PTH113  (a pipe can be read only once)
        return False
    try:
        with path.open("rb") as file:
            return file.read(16).lstrip().startswith(b"%PDF")
    except OSError:
        return False  # reading it as text says why
