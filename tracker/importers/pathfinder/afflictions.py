"""A poison, a disease or a curse with stages."""

import re
from itertools import chain, combinations

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.clauses import Outcome
from tracker.importers.pathfinder.endings import Ending, all_ended
from tracker.importers.pathfinder.notes import is_story, is_told, remark, shown, told
from tracker.importers.pathfinder.outcomes import changed_by, read_outcome
from tracker.importers.pathfinder.phrases import SAVE, SPAN, TYPES, count_of, duration_of, pattern, sentences
from tracker.importers.pathfinder.pieces import Scope, Steps, offer
from tracker.importers.pathfinder.recovery import with_later_changes
from tracker.importers.pathfinder.sequels import save_changes, spared_by
from tracker.importers.pathfinder.subjects import QUALITIES, fitting, limited, on_itself
from tracker.model import action as a
from tracker.model.element import Bonus, Trigger
from tracker.model.predicate import Combination, When

_HEADING = re.compile(r"\b(Saving Throw|Onset|Maximum Duration|Stage \d{1,2})\b(?! [a-z]+ [a-z]+ stage| and)")
_LASTS = re.compile(rf" ?\(({SPAN})\)(?=[\s;.,]*$|\. [A-Z§]| and )")
_AT_RANDOM = re.compile(
    r"(.+) and the \w+ gains (one|two|all \w+) of the following(?: at random)?: ([\w ,]{5,60})"
)
_NAMED = re.compile(r"^([A-Z][\w ]{2,40}) \((curse|disease|poison)\) ?", re.MULTILINE)
_ANEW = pattern(
    r"if [^,]+ already afflicted[\w ]*, [\w ]+ attempts a new save, ignoring [^,]+ better than a failure"
)
_UNHEALING = pattern(r"[\w ]+ can't heal damage it takes from [\w§ ]+ until [\w ]*cured[\w ]*")
_VIRULENT = pattern(rf"[\w§ ]+ (?:gains|has) the virulent trait against ({QUALITIES})")
_FRAIL = pattern(rf"(?:when|if) an? ({QUALITIES}) creature succeeds at [\w ]+, it is (?:\w+ )?cured")
_RETYPED = pattern(
    rf"to ({QUALITIES}) creatures, this is a curse [\w ]+ and deals"
    rf" ({TYPES}) damage instead of ({TYPES}) damage"
)
ONE_DOSE = pattern(r"\bhas one dose of\b")  # which `placing` counts
_AN_HOUR = 600  # rounds
_UNLESS = pattern(r"as stage (\d) unless ([^,]+), then (.+)")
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
        scope = Scope(ability.name, dc=int(save[2]), save=save[4].lower())
        had: Steps = (a.AddEffect(ability.name),)
        remarks = []
        for words in (text for text in said if text.strip(" .;")):
            later = with_later_changes(had, words, scope)
            had = later or had
            remarks.append(shown(words) if later else remark(words, ability.name))
        return (*remarks, a.Save(scope.save, scope.dc, failure=had, when=spared))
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
    name, dc, scope = ability.name, int(save[2]), Scope(ability.name, dc=int(save[2]), has_stages=True)
    stages: list[a.Stage] = []
    while text := parts.get(f"Stage {len(stages) + 1}"):
        stages.append(_stage(text, stages, scope, is_last=f"Stage {len(stages) + 2}" not in parts))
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
    variants: list[str] = []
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
        elif altered := _altered(affliction, sentence.strip(" .;")):
            affliction = altered
            notes.append(shown(sentence))
        elif "Onset" not in parts and not variants and _variant(affliction, sentence):
            variants.append(sentence)
            notes.append(shown(sentence))
        elif is_story(ONE_DOSE.sub("", sentence).replace(" afflicted by ", " "), name):
            notes.append(shown(sentence))
        else:
            notes.append(told(sentence))
    after_the_save = parts["Saving Throw"][save.end() :].strip(" .;")
    notes += [remark(after_the_save, name)] if after_the_save else []
    if "Maximum Duration" in parts and not affliction.rounds:
        notes.append(told(f"it lasts at most {parts['Maximum Duration']}"))
    if "Onset" in parts and stages:
        failure, fumble = ((_onset(affliction, level, parts["Onset"]),) for level in (1, min(2, len(stages))))
        spared = (*affliction.when, f"not other has {name.lower()}", f"not other has {name.lower()} (onset)")
        return (*notes, a.Save(affliction.save, dc, failure=failure, fumble=fumble, when=spared))
    for whom, other in filter(None, (_variant(affliction, sentence) for sentence in variants)):
        usual = limited(affliction, (Combination(none=(Combination(all=whom),)),))
        return (*notes, usual, limited(other, whom))
    return (*notes, affliction) if stages else None


def _altered(affliction: a.Affliction, sentence: str) -> a.Affliction | None:
    if elements := save_changes(sentence, affliction.name):
        return replace(affliction, elements=(*affliction.elements, *elements))
    if _ANEW.fullmatch(sentence):
        return replace(affliction, worsens=True)
    if not _UNHEALING.fullmatch(sentence):
        return None
    name = affliction.name
    cured = Trigger(("turn_start", "rests"), (a.RemoveEffect(),), when=(f"not has {name.lower()}",), order=9)
    lower = Bonus(("max_hp",), "{value*-1}", says="its maximum is that much lower until it is cured")
    scar = a.AddEffect(
        f"unhealed from {name}", elements=(lower, replace(cured, says="")), level="{damage}", adds=True
    )
    counts = Trigger(("damaged",), (scar,), when=(f"action {name.lower()}",), says="its damage does not heal")
    watch = a.AddEffect("unhealing", elements=(counts,), during=name)
    stages = (
        replace(stage, steps=(watch, *stage.steps)) if a.Damage in map(type, stage.steps) else stage
        for stage in affliction.stages
    )
    return replace(affliction, stages=tuple(stages))


def _variant(affliction: a.Affliction, sentence: str) -> tuple[When, a.Affliction] | None:
    """Whom it treats otherwise, and what it is for them."""
    sentence = sentence.strip(" .;")
    if found := _VIRULENT.fullmatch(sentence):
        return fitting(found[1]), replace(affliction, virulent=True)
    if found := _FRAIL.fullmatch(sentence):
        return fitting(found[1]), replace(affliction, frail=True)
    if not (found := _RETYPED.fullmatch(sentence)):
        return None

    def retyped(step: a.Step) -> a.Step:
        if not isinstance(step, a.Damage):
            return step
        parts = (replace(part, type=found[2]) if part.type == found[3] else part for part in step.damage)
        return replace(step, damage=tuple(parts))

    stages = tuple(replace(stage, steps=tuple(map(retyped, stage.steps))) for stage in affliction.stages)
    return fitting(found[1]), replace(affliction, stages=stages)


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


def _stage(text: str, earlier: list[a.Stage], scope: Scope, *, is_last: bool) -> a.Stage:
    """One that states no length is as long as the one before, but the last then outlasts the fight."""
    text, _, more = text.partition("\n")
    rounds = max(earlier[-1].rounds if earlier else 1, _AN_HOUR * is_last)
    extra: Steps = tuple(remark(sentence, scope.ability) for sentence in sentences(more))
    if lasts := _LASTS.search(text):
        length = duration_of(lasts[1])
        rounds, text = length.rounds or 1, (text[: lasts.start()] + text[lasts.end() :]).strip(" ;.,")
        is_asked = "round" not in lasts[1] and "minute" not in lasts[1]  # after a rest
        extra += ((shown if is_asked else told)(f"This stage lasts {lasts[1]}"),) * bool(length.dice)
    text = text.replace(" and can't reduce its ", ". It can't reduce its ")
    text = text.replace(f" returns to stage {len(earlier)}", " returns to the stage before")
    read = _read_stage(text, scope)
    if (unless := _UNLESS.fullmatch(text.strip(" ;."))) and 0 < int(unless[1]) <= len(earlier):
        worse = read_outcome(unless[3], scope).steps
        read = Outcome((offer(f"if {unless[2]}", worse, earlier[int(unless[1]) - 1].steps),))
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
