"""Spells as 5etools, Open5e and 5e-bits keep them, and as a book prints them."""

import re

from tracker.importers.found import PrintedSpell
from tracker.importers.sources.fivetools_tags import prose
from tracker.importers.statblock.layout import joined_lines, page_lines
from tracker.importers.statblock.names import without_shouting
from tracker.importers.statblock.prose import pattern
from tracker.importers.values import Table, as_list, as_number, as_table, as_text
from tracker.model.base import MAX_TEXT

SCHOOLS = {
    "A": "abjuration",
    "C": "conjuration",
    "D": "divination",
    "E": "enchantment",
    "V": "evocation",
    "I": "illusion",
    "N": "necromancy",
    "T": "transmutation",
}
_SCHOOL = f"({'|'.join(SCHOOLS.values())})"
_LEVEL_LINE = pattern(rf"(?:(\d)\w\w[ -]level {_SCHOOL}|level (\d) {_SCHOOL}|{_SCHOOL} cantrip)(?: ?\(.*)?$")
_HEADER = pattern(
    r"casting time:? (?P<time>.{1,300}?) range:? (?P<range>.{1,100}?) components?:? .{1,700}?duration:? "
    r"(?P<duration>(?:concentration,? )?(?:up to )?(?:instantaneous|special|until dispelled(?: or triggered)?"
    r"|(?:\d+|one) (?:round|minute|hour|day)s?)\.?)"
)
_CHAPTER = re.compile(r"[A-Z][a-z]+(?: (?:[A-Z][a-z]+|of|and|the)){0,4}")


def is_spell(record: Table) -> bool:
    return "school" in record and "name" in record and not record.keys().isdisjoint(("time", "casting_time"))


def read_spell(record: Table) -> PrintedSpell:
    get = record.get
    school, level = as_text(get("school")), as_number(get("level_int", get("level"))) or 0
    if "time" not in record:
        held = as_text(get("concentration")).lower() == "yes" or get("concentration") is True
        duration = as_text(get("duration"))
        return PrintedSpell(
            name=as_text(get("name")),
            level=level,
            school=school.lower(),
            time=as_text(get("casting_time")),
            range=as_text(get("range_text") or get("range")),
            duration=f"Concentration, {duration}" if held and "oncentration" not in duration else duration,
            text=as_text([as_text(get(key), "\n") for key in ("desc", "description", "higher_level")], "\n"),
        )
    time, lasts = (as_table(next(iter(as_list(get(key))), None)) for key in ("time", "duration"))
    span = _measure(lasts.get("duration")) or as_text(lasts.get("type"))
    return PrintedSpell(
        name=as_text(get("name")),
        level=level,
        school=SCHOOLS.get(school, school.lower()),
        time=f"{as_text(time.get('number'))} {as_text(time.get('unit'))}",
        range=_measure(as_table(get("range")).get("distance")),
        duration=f"Concentration, up to {span}" if lasts.get("concentration") else span,
        text=prose([get("entries"), get("entriesHigherLevel")]),
    )


def _measure(written: object) -> str:
    return as_text([as_table(written).get("amount"), as_table(written).get("type")], " ")


def split_spells(text: str) -> list[PrintedSpell]:
    """Every spell in a book's text: a name, a level and school, and the lines down to the next."""
    if not re.search(r"(?i)casting\s+time", text):
        return []
    lines = page_lines(text)
    tops = [(at, found) for at, line in enumerate(lines) if at and (found := _LEVEL_LINE.match(line))]
    spells = []
    for (at, level), following in zip(tops, [*(top - 1 for top, _ in tops[1:]), len(lines)], strict=False):
        own = lines[at + 1 : min(following, at + 400)]
        if following - at > 150 or following == len(lines):  # the chapter ends somewhere in these
            ends = (n for n in range(4, len(own)) if own[n - 1].endswith(".") and _CHAPTER.fullmatch(own[n]))
            own = own[: next(ends, len(own))]
        words = joined_lines(own)
        if header := _HEADER.search(words[:1500].replace("\n", " ")):
            spells.append(
                PrintedSpell(
                    name=without_shouting(lines[at - 1]),
                    level=int(level[1] or level[3] or 0),
                    school=(level[2] or level[4] or level[5]).lower(),
                    time=header["time"],
                    range=header["range"],
                    duration=header["duration"].rstrip("."),
                    text=words[header.end() :].strip()[:MAX_TEXT],
                )
            )
    return spells
