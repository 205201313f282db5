"""A record whose keys are a stat block's own labels, however they are spelt: "Armor Class", `armorClass`."""

from msgspec.structs import replace

from tracker.importers.audit import lost_fields
from tracker.importers.sources import record_figures
from tracker.importers.sources.keys import label, said
from tracker.importers.sources.labelled_passages import section_named, take_sections
from tracker.importers.sources.record_fields import OWN_NAMES, Fields, figure_in, role_of
from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.statblock.header import SIZE_LINE, proficiency_of
from tracker.importers.statblock.mending import with_intro_apart
from tracker.importers.values import (
    Table,
    as_armour,
    as_number,
    as_table,
    as_text,
    is_given,
    kind_of,
    lair_passages,
    size_named,
    texts_in,
)

_PARTS = {"scores", "saves", "skills", "speed", "senses", "challenge", *record_figures.DEFENCES}


def read_labelled(record: Table) -> StatBlock:
    fields = Fields(record)
    block = _header(fields)
    uses = as_number(fields.take("legendary uses"))
    if as_text(fields.every.get("legendaryactions")).isdecimal():
        uses = as_number(fields.take_key("legendaryactions"))
    told = f"Legendary Action Uses: {uses}." if uses else as_text(fields.take("legendary intro"))
    resists = as_number(figure_in(fields.take("legendary resistance")))
    sections = take_sections(fields.unread)
    if resists and not any(part.name.lower().startswith("legendary res") for part in sections["traits"]):
        sections["traits"].append(Passage(f"Legendary Resistance ({resists}/Day)"))
    intro, legendary = with_intro_apart(sections.pop("legendary_actions"))
    block = replace(
        block,
        **{key: tuple(parts) for key, parts in sections.items() if key != "lair_actions"},
        legendary_actions=legendary,
        legendary_intro=f"{told} {intro}".strip(),
        lair_actions=lair_passages(sections["lair_actions"]),
        unread="\n".join(said(fields.left())),
    )
    return replace(block, doubts=(*block.doubts, *lost_fields(fields.left(), block)))


def _header(fields: Fields) -> StatBlock:
    kinds = [as_text(figure_in(own)) or as_text(own) for own in fields.take_all("type").values()]
    kind = next((own for own in kinds if own.lower() not in ("monster", "npc", "enemy", "creature")), "")
    kind = kind_of(kind, fields.take_key("subtype"))
    sized = next(filter(None, map(SIZE_LINE.match, (kind, *kinds))), None)
    size = size_named(fields.take("size")) or (sized[1] if sized else "")
    armour = fields.take("armour") or fields.take_key("armor", "armour", "armorvalue")
    scores = record_figures.read_scores_of(fields.every)
    for key, value in fields.of("scores", "modifiers").items():
        if record_figures.read_scores_of({key: value}):
            fields.take_key(key)
    hp, hit_dice, doubts = record_figures.hit_points_of(fields, size, scores.get("constitution", 10))
    challenge = next(
        filter(None, (as_text(figure_in(own)) for own in fields.take_all("challenge").values())), ""
    )
    proficiency = proficiency_of(as_number(fields.take("proficiency")), challenge or "0")
    initiative = fields.take("initiative")
    return StatBlock(
        name=as_text(figure_in(fields.take_key(*OWN_NAMES))),
        size=size,
        type=sized[2].strip() if sized else kind,
        ac=as_armour(figure_in(armour)),
        armours=" ".join(texts_in([armour, *fields.take_all("armour note").values()])),
        hp=hp,
        hit_dice=hit_dice,
        speed=record_figures.speed_of(fields),
        scores=scores,
        saves=record_figures.saves_of(fields, scores, proficiency),
        skills=record_figures.skills_of(fields, scores, proficiency),
        initiative=as_number(
            as_table(initiative).get("modifier", as_table(initiative).get("bonus", figure_in(initiative)))
        ),
        senses=record_figures.senses_of(fields),
        challenge=challenge,
        doubts=tuple(doubts),
        **record_figures.defences_of(fields),  # type: ignore[arg-type]
    )


def with_other_keys(block: StatBlock, record: Table) -> StatBlock:
    """A file that began as a known tool's may keep some parts under keys that the tool does not have."""
    given = (label(key) for key, value in record.items() if is_given(value))
    parts = {role if (role := role_of(key)) in _PARTS else section_named(key) for key in given} - {""}
    if not (lacking := [part for part in parts if not getattr(block, part)]):
        return block
    other = read_labelled(record)
    return replace(block, **{part: getattr(other, part) for part in lacking})
