"""A poison, a disease or a curse with stages."""

import re
from itertools import chain, combinations

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.clauses import Outcome
from tracker.importers.pathfinder.endings import Ending, all_ended
from tracker.importers.pathfinder.notes import is_told, remark, shown, told
from tracker.importers.pathfinder.outcomes import changed_by, read_outcome
from tracker.importers.pathfinder.phrases import SAVE, SPAN, count_of, duration_of, sentences
from tracker.importers.pathfinder.pieces import Scope, Steps
from tracker.importers.pathfinder.recovery import with_later_changes
from tracker.importers.pathfinder.sequels import spared_by
from tracker.importers.pathfinder.subjects import on_itself
from tracker.model import action as a
from tracker.model.element import Trigger

_HEADING = re.compile(r"\b(Saving Throw|Onset|Maximum Duration|Stage \d{1,2})\b(?! [a-z]+ [a-z]+ stage| and)")
_LASTS = re.compile(rf"\(({SPAN})\)[\s;.,]*$")
_AT_RANDOM = re.compile(
    r"(.+) and the \w+ gains (one|two|all \w+) of the following(?: at random)?: ([\w ,]{5,60})"
)
_NAMED = re.compile(r"^([A-Z][\w ]{2,40}) \((curse|disease|poison)\) ?", re.MULTILINE)
_LIKE = re.compile(r"(?i)as stage (\d)(?:,? (but|except|and|plus) (.*))?\W*")


def read_affliction(ability: Ability) -> Steps | None:
    """None for any other ability."""
    opening, *rest = _HEADING.split(re.sub(r"\bStage(?=\d)", "Stage ", ability.text))
    parts = {
        heading: text.strip(" ;\n")
        for heading, text in reversed(list(zip(rest[::2], rest[1::2], strict=True)))
    }
    save = SAVE.search(parts.get("Saving Throw", ""))
    if save and "Stage 1" not in parts and ability.kind == "passive":  # it is only had, or not
        said = sentences(f"{opening}\n{parts['Saving Throw'][save.end() :]}")
        spared = next(filter(None, (spared_by(text, ability.name) for text in said)), ())
        catches = a.Save(save[4].lower(), int(save[2]), failure=(a.AddEffect(ability.name),), when=spared)
        return (*(remark(text, ability.name) for text in said if text.strip(" .;")), catches)
    if not save or "Stage 1" not in parts:
        return None
    notes: list[a.Step] = []
    if inner := _NAMED.search(opening):  # of an action that inflicts it
        ability = ability._replace(name=inner[1], traits=(inner[2],))
        opening = re.sub(r"(?m)^Effect |[^.\n]* must save against [^.]*\.", "", opening.replace(inner[0], ""))
        opening = re.sub(r"(?m)^Requirements? .*", "", opening)
        asks = (
            shown(f"Requirement: {text}") for text in re.findall(r"(?m)^Requirements? (.*)", ability.text)
        )
        notes += asks
    name, dc, scope = ability.name, int(save[2]), Scope(ability.name, dc=int(save[2]))
    stages: list[a.Stage] = []
    while text := parts.get(f"Stage {len(stages) + 1}"):
        stages.append(_stage(text, stages, scope))
    most = re.match(SPAN, parts.get("Maximum Duration", ""))
    affliction = a.Affliction(
        name,
        save[4].lower(),
        dc,
        tuple(stages),
        rounds=duration_of(most[0]).rounds if most and not duration_of(most[0]).dice else None,
        virulent="virulent" in ability.traits,
        worsens="poison" in ability.traits or not {"disease", "curse"} & set(ability.traits),
    )
    for sentence in sentences(opening):
        changed = [with_later_changes(stage.steps, sentence, scope) for stage in affliction.stages]
        if any(changed):
            pairs = zip(affliction.stages, changed, strict=True)
            affliction = replace(
                affliction, stages=tuple(replace(old, steps=new or old.steps) for old, new in pairs)
            )
        elif when := spared_by(sentence, name):
            affliction = replace(affliction, when=when)
            notes.append(shown(sentence))
        else:
            notes.append(remark(sentence, name))
    after_the_save = parts["Saving Throw"][save.end() :].strip(" .;")
    notes += [remark(after_the_save, name)] if after_the_save else []
    if "Maximum Duration" in parts and not affliction.rounds:
        notes.append(told(f"it lasts at most {parts['Maximum Duration']}"))
    if "Onset" in parts and stages:
        failure, fumble = ((_onset(affliction, level, parts["Onset"]),) for level in (1, min(2, len(stages))))
        spared = (*affliction.when, f"not other has {name.lower()}", f"not other has {name.lower()} (onset)")
        return (*notes, a.Save(affliction.save, dc, failure=failure, fumble=fumble, when=spared))
    return (*notes, affliction) if stages else None


def _onset(affliction: a.Affliction, level: int, onset: str) -> a.AddEffect:
    """A mark, which asks after each rest whether its time has come, and then gives way to that stage."""
    stage, later = affliction.stages[level - 1], replace(affliction, under_way=True, when=())
    is_long = stage.rounds > 1
    again = Trigger(
        ("rests" if is_long else "turn_end",), (later,), offer=is_long, says="a save as this stage ends"
    )
    begins = (a.RemoveEffect(), a.AddEffect(affliction.name, elements=(again,), level=level), *stage.steps)
    waits = Trigger(("rests",), begins, offer=True, says=f"stage {level} after {onset[:60]}")
    return a.AddEffect(f"{affliction.name} (onset)", elements=(waits,))


def _stage(text: str, earlier: list[a.Stage], scope: Scope) -> a.Stage:
    """One that states no length is as long as the one before."""
    text, _, more = text.partition("\n")
    rounds = earlier[-1].rounds if earlier else 1
    extra: Steps = tuple(remark(sentence, scope.ability) for sentence in sentences(more))
    if lasts := _LASTS.search(text):
        length = duration_of(lasts[1])
        rounds, text = length.rounds or 1, text[: lasts.start()].strip()
        is_asked = "round" not in lasts[1] and "minute" not in lasts[1]  # after a rest
        extra += ((shown if is_asked else told)(f"This stage lasts {lasts[1]}"),) * bool(length.dice)
    text = text.replace(" and can't reduce its ", ". It can't reduce its ")
    read = _read_stage(text, scope)
    if (like := _LIKE.fullmatch(text)) and 0 < int(like[1]) <= len(earlier):
        same = earlier[int(like[1]) - 1]
        if not like[2]:
            return a.Stage(same.steps, rounds)
        read = changed_by(same.steps, like[3], scope, adds=like[2] in ("and", "plus")) or read
    if any(map(_asks, read.steps)):
        return a.Stage((told(text), *extra), rounds)
    return a.Stage((*all_ended(list(read.steps), Ending(during=scope.ability)), *extra), rounds)


def _read_stage(text: str, scope: Scope) -> Outcome:
    """Each thing that a stage lists holds by itself, so those that are understood run."""
    read = read_outcome(text, scope)
    if found := _AT_RANDOM.fullmatch(text):
        each = [read_outcome(words, scope).steps for words in re.split(r",? (?:or|and) |, ", found[3])]
        sets = combinations(each, len(each) if "all" in found[2] else count_of(found[2]))
        ended = (all_ended(list(chain(*one)), Ending(during=scope.ability)) for one in sets)
        bands = tuple(a.Band(at, tuple(steps)) for at, steps in enumerate(ended, 1))
        drawn = (a.Chance(f"1d{len(bands)}", bands),) if len(bands) > 1 else bands[0].steps if bands else ()
        return Outcome((*read_outcome(found[1], scope).steps, *drawn)) if drawn else read
    if not (read.steps and is_told(read.steps[0])) or re.search(r"\b(?:if|unless|instead|or|until)\b", text):
        return read
    steps: Steps = ()
    for words in re.split(r",? and (?=[a-z]{3,}\b(?! saves| checks))|, (?=[a-z–-])", text):
        steps += read_outcome(words, scope).steps
    return read if all(isinstance(step, a.Note) for step in steps) else Outcome(steps)


def _asks(step: a.Step) -> bool:
    """A stage runs now for the attacker and later for the victim, so it cannot ask about the other."""
    return on_itself(step) != step or getattr(step, "to", "") == "self"
