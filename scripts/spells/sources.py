"""The spells as the SRDs print them: the heading's facts, and the prose that figures are checked against."""

import re
from pathlib import Path
from typing import NamedTuple

from scripts.srd import table_5_1, text_5_2


class Printed(NamedTuple):
    name: str
    level: int
    school: str
    casting_time: str
    range: str
    duration: str
    concentration: bool
    text: str
    components: tuple[str, ...]
    material: str
    ritual: bool


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").split())


def srd_5_1(wheels: Path) -> dict[str, Printed]:
    return {
        row["name"]: Printed(
            row["name"],
            row["level"],
            row["school"]["name"].lower(),
            row["casting_time"],
            row["range"],
            row["duration"],
            row["concentration"],
            _plain(" ".join([*row["desc"], *row.get("higher_level", ())])),
            tuple(row["components"]),
            row.get("material", ""),
            row["ritual"],
        )
        for row in table_5_1(wheels, "spells")
    }


_HEADING = re.compile(
    r"^(?P<name>[A-Z][^\n.]{1,40})\n+"
    r"(?:Level (?P<level>\d) (?P<school>\w+)|(?P<cantrip>\w+) Cantrip) \([^)]*\)\s+"
    r"Casting Time: (?P<time>.*?)\s+Range: (?P<range>.*?)\s+"
    r"Components?: (?P<components>[VSM](?:,\s[VSM])*)(?P<material>.*?)\s+"
    r"Duration: (?P<duration>Instantaneous|Special|Until dispelled(?: or triggered)?|"
    r"(?:Concentration,? up to |Up to )?\d+ (?:round|minute|hour|day)s?)",
    re.MULTILINE | re.DOTALL,
)


def srd_5_2(path: Path) -> dict[str, Printed]:
    """From the text of the SRD 5.2.1 PDF, in Latin-1."""
    text = re.sub(r"(?m)^\W*\d+ System Reference Document 5\.2\.1$", "", text_5_2(path))
    start = text.rindex("Spell Descriptions\nAcid Arrow")
    text = text[start : text.index("Rules Glossary\n", start)]
    headings = list(_HEADING.finditer(text))
    ends = [found.start() for found in headings[1:]] + [len(text)]
    return {
        found["name"].strip(): Printed(
            found["name"].strip(),
            int(found["level"] or 0),
            (found["school"] or found["cantrip"]).lower(),
            _plain(found["time"]),
            _plain(found["range"]),
            found["duration"],
            found["duration"].startswith("Concentration"),
            _plain(text[found.end() : end]),
            tuple(re.findall("[VSM]", found["components"])),
            found["material"],
            "Ritual" in found["time"],
        )
        for found, end in zip(headings, ends, strict=True)
    }
