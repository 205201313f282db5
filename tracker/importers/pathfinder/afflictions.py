"""A poison, a disease or a curse with stages."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.outcomes import changed_by, has_no_end, read_outcome
from tracker.importers.pathfinder.phrases import SAVE, SPAN, note, rounds_in
from tracker.model import action as a

_HEADING = re.compile(r"\b(Saving Throw|Onset|Maximum Duration|Stage \d{1,2})\b(?! [a-z]+ [a-z]+ stage)")
_LASTS = re.compile(rf"\((?:{SPAN}|\d*d\d+ (\w+?)s)\)[\s;.]*$")


def read_affliction(ability: Ability) -> tuple[a.Step, ...] | None:
    """One with an onset does nothing in a fight, so it is only marked on whoever fails."""
    opening, *rest = _HEADING.split(ability.text)
    parts = {
        heading: text.strip(" ;\n")
        for heading, text in reversed(list(zip(rest[::2], rest[1::2], strict=True)))
    }
    save = SAVE.search(parts.get("Saving Throw", ""))
    if not save or "Stage 1" not in parts:
        return None
    notes = (note(opening.replace("\n", " ")),) if opening.strip() else ()
    name, dc = ability.name, int(save[2])
    if "Onset" in parts:
        marks = [(a.AddEffect(name, note=f"stage {stage} after {parts['Onset'][:60]}"),) for stage in (1, 2)]
        return (*notes, a.Save(save[4].lower(), dc, failure=marks[0], fumble=marks[1]))
    stages: list[a.Stage] = []
    while text := parts.get(f"Stage {len(stages) + 1}"):
        stages.append(_stage(name, text, stages))
    most = re.match(SPAN, parts.get("Maximum Duration", ""))
    affliction = a.Affliction(
        name,
        save[4].lower(),
        dc,
        tuple(stages),
        rounds=rounds_in(most[1], most[2]) if most else None,
        virulent="virulent" in ability.traits,
        worsens="poison" in ability.traits or not {"disease", "curse"} & set(ability.traits),
    )
    return (*notes, affliction) if stages else None


def _stage(name: str, text: str, earlier: list[a.Stage]) -> a.Stage:
    """One that states no length is as long as the one before."""
    text, _, more = text.partition("\n")
    rounds = earlier[-1].rounds if earlier else 1
    extra: tuple[a.Step, ...] = (note(more.replace("\n", " ")),) if more else ()
    if lasts := _LASTS.search(text):
        rounds = rounds_in(
            lasts[1] or "1", lasts[2] or (lasts[3] if lasts[3] in ("round", "minute") else "day")
        )
        extra += (note(f"This stage lasts {lasts[0].strip('(); .')}."),) if lasts[3] else ()
        text = text[: lasts.start()]
    if (same := re.fullmatch(r"(?i)as stage (\d)\W*", text)) and 0 < int(same[1]) <= len(earlier):
        return a.Stage(earlier[int(same[1]) - 1].steps, rounds)
    read = read_outcome(text, name)
    like = re.fullmatch(r"(?i)as stage (\d),? (?:but|except) (.*)", text)
    if like and 0 < int(like[1]) <= len(earlier):
        read = changed_by(earlier[int(like[1]) - 1].steps, like[2], name) or read
    steps = (
        replace(step, during=name) if isinstance(step, a.AddEffect) and has_no_end(step) else step
        for step in read.steps
    )
    return a.Stage((*steps, *extra), rounds)
