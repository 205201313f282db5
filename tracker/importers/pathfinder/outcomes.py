"""What one result of a roll does, in a sentence or several, and how a critical one differs."""

import re
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word, pathfinder
from tracker.importers.pathfinder.clauses import THEM, Outcome, read_clause
from tracker.importers.pathfinder.conduct import anchored
from tracker.importers.pathfinder.endings import LIKEWISE
from tracker.importers.pathfinder.notes import any_told, is_story, is_told, shown, told
from tracker.importers.pathfinder.phrases import CONDITIONS, DAMAGE, SPAN, duration_of, pattern, sentences
from tracker.importers.pathfinder.pieces import MOVED, Scope, Steps, immunity
from tracker.importers.pathfinder.provisos import on_terms
from tracker.importers.pathfinder.recovery import with_later_changes
from tracker.importers.pathfinder.subjects import OTHER, QUALITIES, fitting, limited
from tracker.model import action as a
from tracker.model.predicate import Combination, When

DEGREES = ("Critical Success", "Success", "Failure", "Critical Failure")
_VERB = r"(?=(?:also |instead )?(?:is|are|becomes?|takes?|gains?|falls?) )"
_IF = pattern(
    rf"(?:if (?:it|they|{THEM})(?:'s|'re| is| are| was)"
    rf" (?P<already>already )?(?:an? )?(?P<is>{QUALITIES}|affected(?= by))"
    rf"(?P<by> by [\w§' ]{{3,70}})?, (?:a failed save causes (?:it|the creature) to )?"
    rf"|(?:an? )?(?P<some>{QUALITIES})(?: (?:{OTHER}))? {_VERB})(?P<what>.+)"
)
_CRITICALLY = pattern(
    r" ?\(((?:or |and |plus )?[^()]{1,150}?),? on a critical(?: failure| hit|ly failed save)\)"
    r"| \(on a critical failure, ([^()]{1,150})\)"
    r"|,? (or (?:(?!\bor\b)[^(),]){1,100}?) on a critical (?:failure|hit)"
)
_LONGER = pattern(
    rf"(?:for |the duration is |it lasts(?: for)? |the target is affected for (?:only )?)?({SPAN})"
    r"|permanently|the (?:effect is permanent|duration is unlimited)"
)
_INSTEAD = pattern(rf"(if [^,]* already [^,]+, )?(.+) instead of ({CONDITIONS})")
_BY_MORE = pattern(r"the \w+ value increases by (\d) instead of by (\d)")
_MORE = pattern(r"the persistent damage (?:is increased|increases) to (.+)")
_AS_ANOTHER = pattern(
    r"as (?:a )?(critical success|success|failure)(?:,? (and|plus|but|except)(?: that)? |\. ?|$)(.*)"
)


def read_outcome(text: str, scope: Scope, earlier: Steps = ()) -> Outcome:
    """A sentence may change what the `earlier` ones did, so those steps come back too."""
    steps, share = earlier, ""
    for sentence in sentences(text):
        if changed := with_later_changes(steps, sentence, scope):
            steps = changed
        elif conditional := with_proviso(steps, sentence, scope):
            steps = conditional
        else:
            read = read_clause(sentence, scope)
            if any_told(read.steps) and (offered := on_terms(sentence, scope)):
                read = Outcome(offered)
            is_idle = len(read.steps) == 1 and is_told(read.steps[0]) and is_story(sentence, scope.ability)
            steps, share = (*steps, *((shown(sentence),) if is_idle else read.steps)), share or read.share
    return Outcome(steps, share)


def with_proviso(steps: Steps, sentence: str, scope: Scope) -> Steps | None:
    """Such as "Animals are also slowed 1", or "If it's already slowed, it is petrified instead"."""
    if not (found := _IF.fullmatch(sentence.rstrip("."))):
        return None
    when = fitting(found["is"] or found["some"])
    if found["by"]:
        when, steps = _given_by(found["is"].lower(), found["by"].lower(), steps, scope)
    what, swaps = re.subn(r" instead\b(?! of)|^instead ", "", found["what"])
    new = read_clause(what, scope)
    if not when or new.share or any_told(new.steps) or any(isinstance(step, a.Damage) for step in new.steps):
        return None
    added = (*(limited(step, when) for step in new.steps), *_unknowable(sentence))
    if swaps or "causes" in sentence:
        unless: When = (Combination(none=(Combination(all=when),)),)
        steps = tuple(step if _is_immunity(step, scope) else limited(step, unless) for step in steps)
    return (*added, *steps) if found["already"] else (*steps, *added)


def mark_of(condition: str, ability: str) -> str:
    """The name of an effect that tells which ability a condition came from."""
    return f"{condition} by {ability}"


def with_marks(steps: Steps, conditions: Collection[str], ability: str) -> Steps:
    """With a mark after each of these conditions."""
    done: list[a.Step] = []
    for step in steps:
        done.append(step)
        if isinstance(step, a.AddEffect) and step.name in conditions:
            lasts = a.Duration() if step.duration.dice else step.duration
            name = mark_of(step.name, ability)
            mark = a.AddEffect(name, lasts, during=step.name, when=step.when, says="")
            done += [mark] * all(getattr(other, "name", "") != name for other in steps)
    return tuple(done)


def abilities_meant(words: str, names: Collection[str]) -> list[str]:
    """By their whole names, or else by a last word, as in "its gaze"."""
    words = words.lower()
    whole = [name for name in names if name.lower() in words]
    return whole or [name for name in names if name.lower().split()[-1] in words.split()]


def _given_by(state: str, by: str, steps: Steps, scope: Scope) -> tuple[When, Steps]:
    """What tells that the abilities named have put the other in this state, and the steps with marks."""
    given = [step.name for step in steps if isinstance(step, a.AddEffect)]
    if state == "affected":
        return (Combination(any=tuple(f"other held {name.lower()}" for name in given)),) * bool(given), steps
    conditions = [our_word(name) for name in re.findall(CONDITIONS, state)]
    meant = abilities_meant(by, scope.others)
    names = [name for name in meant if name != scope.ability]
    if ("this " in by or scope.ability in meant) and set(conditions) <= set(given):
        names, steps = [*names, scope.ability], with_marks(steps, conditions, scope.ability)
    if not names:  # any of its abilities will do only if the words say so
        return tuple(f"other held {name}" for name in conditions if "abilities" in by), steps
    marks = (f"other has {mark_of(one, name).lower()}" for one in conditions for name in names)
    return (Combination(any=tuple(marks)),), steps


def _unknowable(sentence: str) -> Steps:
    """A character's stat block seldom says that it is holy."""
    return (shown(sentence),) * ("holy" in sentence.lower())


def _is_immunity(step: a.Step, scope: Scope) -> bool:
    return isinstance(step, a.AddEffect) and step.name == immunity(scope.ability)


def _is_push(step: a.Step) -> bool:
    return isinstance(step, a.Note) and step.text.startswith(MOVED)


def changed_by(steps: Steps, change: str, scope: Scope, *, adds: bool = False) -> Outcome | None:
    """One result by how it differs from another, as after "As failure, but", if that is understood.

    Unless it `adds`, a condition that the other result lacks takes the place of that one's.
    """
    change = change.strip(" .")
    if found := _LONGER.fullmatch(change):
        lasts = duration_of(found[1]) if found[1] else a.Duration()
        timed = [
            step
            for step in steps
            if isinstance(step, a.AddEffect) and step.duration.rounds and not _is_immunity(step, scope)
        ]
        longer = tuple(replace(step, duration=lasts) if step in timed else step for step in steps)
        return Outcome((*longer, *(told(f"but {change}"),) * any_told(steps))) if timed else None
    if re.fullmatch(r"\d+ feet", change) and sum(map(_is_push, steps)) == 1:
        return Outcome(tuple(shown(f"{MOVED} moved {change}") if _is_push(step) else step for step in steps))
    if found := _MORE.fullmatch(change):
        more = read_clause(found[1], scope).steps
        burns = [step for step in steps if isinstance(step, a.Damage) and step.damage[0].persistent]
        if len(burns) == len(more) == 1 and isinstance(more[0], a.Damage):
            return Outcome(tuple(more[0] if step in burns else step for step in steps))
    if altered := _in_its_place(steps, change, scope) or with_later_changes(steps, change, scope):
        return Outcome(altered)
    if (adds or re.search(r"\balso\b", change)) and (more_steps := with_proviso(steps, change, scope)):
        return Outcome(more_steps)
    new = read_outcome(change, scope)
    if any_told(new.steps) and not (adds or re.match(rf"(?i)(?:it|they|{THEM}) (?:can't|must|also)", change)):
        return None
    if "permanently" in change:
        given = {step.name for step in new.steps if isinstance(step, a.AddEffect)}
        steps = tuple(
            replace(step, duration=a.Duration())
            if isinstance(step, a.AddEffect) and step.name in given
            else step
            for step in steps
        )
    return _merged(
        steps, new, scope, adds=adds or any_told(new.steps) or bool(re.search(r"\balso\b", change))
    )


def _in_its_place(steps: Steps, change: str, scope: Scope) -> Steps | None:
    """Such as "it is paralyzed instead of confused", on the terms that the other had."""
    if found := _BY_MORE.fullmatch(change):
        old, new = (f"+{by} min {by}" for by in (found[2], found[1]))
        more = tuple(
            replace(step, level=step.level.replace(old, new))
            if isinstance(step, a.AddEffect) and isinstance(step.level, str)
            else step
            for step in steps
        )
        return more if more != steps else None
    if not (found := _INSTEAD.fullmatch(change)):
        return None
    swapped = [step for step in steps if getattr(step, "name", "") == found[3].lower()]
    given = read_clause(found[2], scope).steps
    if len(swapped) != 1 or any_told(given) or bool(found[1]) != bool(swapped[0].when):
        return None
    return tuple(
        one
        for step in steps
        for one in ([limited(new, step.when) for new in given] if step in swapped else [step])
    )


def _is_a_label(effect: a.AddEffect) -> bool:
    return not (effect.elements or effect.tags)


def _merged(steps: Steps, new: Outcome, scope: Scope, *, adds: bool) -> Outcome:
    effects = {step.name: step for step in new.steps if isinstance(step, a.AddEffect)}
    names = {step.name for step in steps if isinstance(step, a.AddEffect)}
    # A further rule, such as that it can't react, takes the place of nothing.
    is_another = any(step.name in pathfinder().conditions or _is_a_label(step) for step in effects.values())
    swaps = not adds and is_another and names.isdisjoint(effects) and not new.share
    swaps = swaps and not any(map(_is_push, steps)) and effects.keys() != {"prone"}
    hurts = not adds and any(isinstance(step, a.Damage) for step in new.steps)
    kept: list[a.Step] = []
    for step in steps:
        if isinstance(step, a.AddEffect) and (other := effects.pop(step.name, None)):
            is_timed = other.duration != a.Duration() or other.during
            level = step.level if other.level == 1 and isinstance(step.level, str) else other.level
            kept.append(replace(other if is_timed else replace(step, level=level), when=step.when))
        elif isinstance(step, a.Damage) and new.share == "double" and not step.half:
            kept.append(replace(step, double=True))
        elif not (
            (swaps and isinstance(step, a.AddEffect) and not _is_immunity(step, scope))
            or (hurts and isinstance(step, a.Damage))
            or (_is_push(step) and any(map(_is_push, new.steps)))
        ):
            kept.append(step)
    anchor = next((step.name for step in kept if isinstance(step, a.AddEffect)), "")
    for step in new.steps:
        if not isinstance(step, a.AddEffect):
            kept.append(step)
        elif step.name in effects:
            kept.append(replace(step, during=anchor) if step.during == LIKEWISE else anchored(step, kept))
    return Outcome(tuple(kept), new.share)


def read_failure(text: str, scope: Scope, earlier: Steps = ()) -> tuple[Steps, Steps]:
    """For a failure and a critical one, from such as "is slowed 1 (slowed 2 on a critical failure)"."""
    text = text.strip(" .,")
    if (aside := re.fullmatch(r"(.+) \((or increase .+)\)", text)) and (
        mounting := with_later_changes(read_clause(aside[1], scope).steps, aside[2], scope)
    ):
        return ((*earlier, *mounting),) * 2
    if not (found := _CRITICALLY.search(text)):
        usual = read_outcome(text, scope, earlier).steps
        return usual, usual
    usual = read_outcome(text[: found.start()] + text[found.end() :], scope).steps
    worse = found[1] or found[2] or found[3]
    adds = bool(re.match("and |plus ", worse))
    changed = changed_by(usual, re.sub("^(?:or|and|plus) ", "", worse), scope, adds=adds)
    if any_told(usual):
        return ((*earlier, told(text)),) * 2
    return (*earlier, *usual), (*earlier, *(changed.steps if changed else (told(text),)))


def read_degrees(entries: Mapping[str, str], scope: Scope) -> list[Outcome]:
    """From the best down. One that has no entry is as the plain success or failure."""
    read: dict[str, Outcome] = {}
    is_like = {degree: _AS_ANOTHER.match(text) for degree, text in entries.items()}
    for degree in sorted(entries, key=lambda degree: (bool(is_like[degree]), "Critical" in degree)):
        text, like = entries[degree], is_like[degree]
        if not like:
            read[degree] = read_outcome(text, scope)
            continue
        other, (first, *more) = read.get(like[1].title()), sentences(like[3]) or [""]
        adds = (like[2] or "and").lower() in ("and", "plus")
        changed = other and (changed_by(other.steps, first, scope, adds=adds) if first else other)
        if other and changed:
            steps = read_outcome(" ".join(more), scope, changed.steps).steps
            read[degree] = Outcome(steps, changed.share or other.share)
        else:
            share = re.search("(half|double) damage", text)
            if other and like[1].lower() == "failure" and not DAMAGE.search(text):
                differs = told(f"a failure has been run. {degree}: {text}")
                read[degree] = Outcome((*other.steps, differs), share[1] if share else other.share)
                continue
            whole = told(f"{text} ({like[1].title()}: {entries.get(like[1].title(), '')})")
            read[degree] = Outcome((whole,), share[1] if share else other.share if other else "")
    return [read.get(degree) or read.get(degree.removeprefix("Critical "), Outcome()) for degree in DEGREES]
