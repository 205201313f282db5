"""Sentences on what ends an effect or keeps it going: a check, a rest, a death, or its bearer's allies."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from tracker.importers.pathfinder.clauses import THEM, read_clause
from tracker.importers.pathfinder.conduct import marking
from tracker.importers.pathfinder.endings import OWN_GRIP, is_endless
from tracker.importers.pathfinder.notes import any_told, is_story, shown
from tracker.importers.pathfinder.phrases import CONDITIONS, SAVE, SKILLS, SPAN, TYPES, duration_of, pattern
from tracker.importers.pathfinder.pieces import Scope, Steps, after_a_rest, immunity, keeps_up
from tracker.importers.pathfinder.subjects import SELF, as_printed, limited
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.state import UNEASED

HOLDS = ("grabbed", "restrained", "immobilized")
_STUBBORN = "stubborn bleeding"  # a tag: full hit points do not end it, as the rule set otherwise has it
_EASED = (a.RemoveEffect("drained", levels=1),)
Change = Callable[[re.Match[str], Steps, Scope], Steps | None]


def with_remedy(steps: Steps, sentence: str, scope: Scope) -> Steps | None:
    """None if the sentence is of none of these kinds, or these steps have nothing that it is about."""
    for known, change in _COMPILED:
        if (found := known.fullmatch(sentence)) and (changed := change(found, steps, scope)):
            return changed
    return None


def _given(steps: Steps, scope: Scope, *names: str) -> list[a.AddEffect]:
    """Those of these names, or else all."""
    return [
        step
        for step in steps
        if isinstance(step, a.AddEffect)
        and step.to == "target"
        and step.name != immunity(scope.ability)
        and (step.name in names or not names)
    ]


def _changing(steps: Steps, effects: list[a.AddEffect], *more: el.Element, **fields: object) -> Steps | None:
    """With these elements and fields for those effects."""
    if not effects:
        return None
    return tuple(
        replace(step, elements=(*step.elements, *more), **fields)
        if isinstance(step, a.AddEffect) and step in effects
        else step
        for step in steps
    )


def _burning(steps: Steps) -> str:
    """The name of the persistent damage that they give."""
    parts = (part for step in steps if isinstance(step, a.Damage) for part in step.damage)
    return next((f"persistent {part.type}" for part in parts if part.persistent), "")


def _beside_the_burning(steps: Steps, scope: Scope, *elements: el.Element) -> Steps | None:
    name = _burning(steps)
    if beside := [step for step in _given(steps, scope, scope.effect) if name and step.during == name]:
        return _changing(steps, beside, *elements)
    watch = a.AddEffect(scope.effect, elements=elements, during=name, when=(f"other has {name}",))
    return (*steps, watch) if name else None


def _by_a_check(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    effects = [step for step in _given(steps, scope) if is_endless(step)]
    if len(effects) != 1:
        return None
    changed = _changing(steps, effects, escape=int(found["dc"]), escape_with=(found["skill"].lower(),))
    return changed and (*changed, shown(f"{found[0]}. For that: escape WHO"))


def _tended(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """Whoever tends it rolls apart, since a trigger cannot tell who that is."""
    says = f"drops by 1 after a DC {found['dc']} {found['skill']} check"
    tending = el.Trigger(
        ("rests",), (a.Offer(f"if a DC {found['dc']} {found['skill']} check succeeds", _EASED),), says=says
    )
    return _changing(steps, _given(steps, scope, "drained"), tending)


def _as_it_is(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """The conditions end with what a check removes, as this says."""
    return (*steps, shown(found[0])) if any(step.escape_with for step in _given(steps, scope)) else None


def _by_others(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    is_held = any(step.escape for step in _given(steps, scope))
    return (*steps, shown(f"{found[0]}. For another's: escape WHO by WHO")) if is_held else None


def _harder_to_escape(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    free = tuple(re.findall(SKILLS, (found["free"] or "").lower()))
    usual = ("athletics", "acrobatics")
    amount = found["by"].replace("–", "-")
    harder = el.Bonus(("check",), amount, usual * bool(free), found["type"], when=("action escape",))
    return _changing(steps, _given(steps, scope, *HOLDS), harder, escape_with=(*usual, *free) * bool(free))


def _by_damage(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """The damage is counted in the level of an effect."""
    holds, kind, name = (
        _given(steps, scope, *HOLDS),
        found["type"].lower(),
        f"{found['type']} on {scope.ability}",
    )
    if not holds:
        return None
    count = a.AddEffect(name, level=f"{{suffered {kind}}}", adds=True, during=holds[0].name)
    frees = a.RemoveEffect(when=(f"value {name.lower()} >= {found['total']}",))
    says = f"{found['total']} {kind} damage in all ends it"
    return _changing(steps, holds, el.Trigger(("damaged",), (count, frees), when=(kind,), says=says))


def _spares_a_kind(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    effects = _given(steps, scope)
    when = (f"not other is {found['trait'].lower()}",)
    return tuple(limited(step, when) if step in effects else step for step in steps) if effects else None


def _outlives_not(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    ends = el.Trigger(
        ("dies",), (a.RemoveEffect(_burning(steps)),), whose="source", says="ends with its source"
    )
    changed = _beside_the_burning(steps, scope, ends) if is_story(found["map"] or "") else None
    return changed and (
        *changed,
        *(shown(f"Clear the persistent damage if {found['map']}"),) * bool(found["map"]),
    )


def _until_its_death(_: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    effects = _given(steps, scope, "controlled")
    return (
        _changing(steps, effects, duration=replace(effects[0].duration, source="alive")) if effects else None
    )


def _with_the_curse(_: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    ends = el.Trigger(("effect_ends",), (a.RemoveEffect(_burning(steps)),))
    curses = [step for step in _given(steps, scope) if "curse" in step.tags and _burning(steps)]
    return _changing(steps, curses, ends)


def _hard_to_stanch(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    if _burning(steps) != "persistent bleed":
        return None
    note, tags = f"First Aid is DC {found['dc']}", (_STUBBORN,) * bool(found["stays"])
    bleeds = ("other has persistent bleed",)
    return (
        *steps,
        a.AddEffect("hard to stanch", note=note, during="persistent bleed", tags=tags, when=bleeds),
    )


def _put_out_by_areas(_: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    ends = (a.RemoveEffect(_burning(steps)),)
    return _beside_the_burning(steps, scope, el.Trigger(("damaged",), ends, when=("area-effect",)))


def _easier_to_put_out(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    easier = a.Boost((el.Bonus(("check",), str(15 - int(found["dc"])), (a.FLAT,)),))
    says = f"DC {found['dc']} with {as_printed(found['terms']).lower()}"
    when = (f"action {_burning(steps)}",)
    return _beside_the_burning(
        steps, scope, el.Trigger(("before_test",), (easier,), offer=True, when=when, says=says)
    )


def _lodged(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """Something that stays in the wound, and keeps the persistent damage and the conditions going."""
    burning, effects = _burning(steps), _given(steps, scope)
    if not burning:
        return None
    fails = el.Degree(("check",), (a.FLAT,), fails=True, when=(f"action {burning}",), says="it cannot end")
    back = (keeps_up(replace(step, during=scope.effect)) for step in effects)
    note = f"the {found['thing']} remains"
    lodged = a.AddEffect(scope.effect, elements=(fails, *back), note=note, tags=(_STUBBORN,))
    return (lodged, *(_changing(steps, effects, during=scope.effect) or steps))


def _not_by_rest(_: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    return _changing(steps, _given(steps, scope, "drained", "doomed", "fatigued"), tags=(UNEASED,))


def _eased_by_a_night(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    name = found["name"].lower()
    counts = _given(steps, scope, name, f"{name} by {scope.ability}")
    eases = el.Trigger(("rests",), (a.RemoveEffect(levels=1),), when=("long_rest",))
    return _changing(steps, counts, eases)


def _worse_when_dying(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """The condition hangs on a mark, so that it keeps its duration as it rises."""
    for effect in _given(steps, scope, found["name"].lower())[:1]:
        level = f"{{value {effect.name}+1 max {found['most']}}}"
        rises = el.Trigger(("drops",), (a.AddEffect(effect.name, level=level, during=scope.ability),))
        return (*steps, a.AddEffect(scope.ability, effect.duration, (rises,)))
    return None


def _between_fights(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """A later save of its bearer's, on a day that only the GM can tell."""
    named, effects = SAVE.search(found[0]), _given(steps, scope)
    save, dc = (named[4].lower(), int(named[2])) if named else (scope.save, scope.dc)
    failure = read_clause(found["what"], scope._replace(own=False)).steps
    if is_story(found["what"]):
        failure = (marking(found["what"]),)
    if not (save and effects) or any_told(failure):
        return None
    again = after_a_rest((a.Save(save, dc, failure=failure),), f"a save {found['when'].lower()}")
    return _changing(steps, effects[:1], again)


def _sustained(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """As its source's turn ends, one effect with no end of its own stands in for the duration."""
    effects = [step for step in _given(steps, scope) if is_endless(step)]
    if not effects:
        return None
    keeps = a.Offer("if it was Sustained", (), (a.RemoveEffect(),))
    first = a.AddEffect(f"fresh {scope.ability}", a.Duration(until="start"), says="")
    lapses = el.Trigger(
        ("turn_end",),
        (keeps,),
        whose="source",
        when=(f"not has {first.name.lower()}",),
        says="lapses as its source's turn ends, from the next on, unless it was Sustained",
    )
    return (*(_changing(steps, effects[:1], lapses) or ()), first)


def _after_leaving(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    """Those that hang on the aura come again as they end with it."""
    lasts = duration_of(found["span"] or found["then"])
    effects = [step for step in _given(steps, scope) if step.during == scope.ability or is_endless(step)]
    if not (scope.is_aura and effects):
        return None
    left = (f"not within {scope.ability.lower()}",)
    return tuple(
        replace(
            step,
            during=scope.ability,
            elements=(
                *step.elements,
                el.Trigger(("effect_ends",), (replace(step, duration=lasts, during="", when=()),), when=left),
            ),
        )
        if isinstance(step, a.AddEffect) and step in effects
        else step
        for step in steps
    )


def _longer_by_level(found: re.Match[str], steps: Steps, _: Scope) -> Steps | None:
    boons = [step for step in steps if isinstance(step, a.AddEffect) and step.to == "self"]
    when = (f"other level >= {found['level']}",)
    longer = (limited(replace(step, duration=duration_of(found["span"])), when) for step in boons)
    return (*steps, *longer) if boons else None


def _exposing(found: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    more = el.Bonus(("damage_taken",), found["by"], type=found["type"], when=("other with_source",))
    return _changing(steps, _given(steps, scope)[:1], more)


def _one_at_a_time(_: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    return _changing(steps, _given(steps, scope, *HOLDS), capacity=1)


def _escaping_as_usual(_: re.Match[str], steps: Steps, scope: Scope) -> Steps | None:
    return _changing(steps, _given(steps, scope, *HOLDS), escape=OWN_GRIP)


_CHECK = rf"(?:an? (?:successful )?)DC (?P<dc>\d\d?) (?P<skill>{SKILLS}) check"
_REMEDIES: dict[str, Change] = {
    rf"[\w ]+ can [\w ]*attempt {_CHECK}, (?:removing|ending) [\w ]+ on a success": _by_a_check,
    rf"removing [\w ]+ requires {_CHECK}[\w ]*": _by_a_check,
    rf"[\w ]+, which requires {_CHECK}[^,]*, reduces the drain by 1[\w ]*": _tended,
    r"[^.]*\bthis removes the \w+ and the \w+ condition(?:, but it doesn't [\w ]+)?": _as_it_is,
    r"[\w ]+ can be attempted [\w ]*by [\w ]*adjacent[\w ]*": _by_others,
    r"[\w ]+ takes a (?P<by>[-–]\d) (?P<type>\w+) penalty to escape"
    r"(?:, but can [\w ]*?attempt an? (?P<free>[\w ]+?) check to"
    r" escape instead [\w ]*without [\w ]*penalty)?": (_harder_to_escape),
    r"[\w ]+ can free [\w ]+ by dealing a total of"
    rf" (?P<total>\d+) (?P<type>{TYPES}) damage[\w ]*": _by_damage,
    r"creatures with the (?P<trait>\w+) trait can't be [\w ]+ by [\w ]+": _spares_a_kind,
    rf"the persistent damage ends if (?:(?P<map>.+) or )?{SELF} (?:is destroyed|dies)": _outlives_not,
    rf"(?:fully )?(?:destroying|killing) {SELF} ends the"
    r" \w+(?:, but [^,]*insufficient[^,]*)?": _until_its_death,
    r"the DC to (?:stop|stanch) the bleeding (?:using|with) administer first aid is (?P<dc>\d+)"
    r"(?P<stays>, and healing [\w ]+ doesn't (?:automatically )?end the bleeding)?": _hard_to_stanch,
    r"removing the curse ends the (?:bleeding|persistent damage)": _with_the_curse,
    rf"any area damage dealt to {THEM} (?:destroys|ends) [\w ]+": _put_out_by_areas,
    r"(?P<terms>[\w ]+) reduces the DC of the flat check to end [\w ]+ to (?P<dc>\d\d?)": _easier_to_put_out,
    r"neither can be healed while the (?P<thing>\w+) remains": _lodged,
    r"rest doesn't (?:decrease|reduce) the drained (?:value|condition)[\w ]*": _not_by_rest,
    r"this condition doesn't heal naturally(?: and [\w ]*only [\w ]*magic)?": _not_by_rest,
    r"each time [\w ]+ full night's rest, the"
    rf" (?P<name>{CONDITIONS}) [\w ]+ decreases by 1": _eased_by_a_night,
    rf"each time {THEM} gains the dying condition, the (?P<name>{CONDITIONS}) [\w ]*increases by 1,"
    r" to a maximum [\w ]*(?P<most>\d)": _worse_when_dying,
    r"(?P<when>on each [\w ]+|every [\w ]+|at the end of the day), [\w ]+ must succeed at "
    r"(?:another|an?)[\w ]* save or (?P<what>.+)": _between_fights,
    rf"the effect lasts until the end of {SELF}'s next turn, but {SELF} can sustain it": _sustained,
    rf"th(?:e|is) effect (?:persists for (?P<span>{SPAN}) after leaving the \w+"
    rf"|lasts as long as {THEM} remains (?:with)?in the"
    rf" [\w ]+ and for (?P<then>{SPAN}) thereafter)": _after_leaving,
    rf"the bonus lasts for (?P<span>{SPAN}) if {THEM}"
    r" was (?P<level>\d+)\w\w level or higher": _longer_by_level,
    rf"against creatures affected by [\w ]+, {SELF} and \w+ allies gain a \+(?P<by>\d) (?P<type>\w+) bonus"
    r" to damage rolls(?: and recall knowledge checks)?": _exposing,
    rf"{SELF} can (?:only have|have only) one creature [\w ]+ at a time": _one_at_a_time,
    rf"{THEM} can attempt to escape as normal": _escaping_as_usual,
}
_COMPILED = [(pattern(words), change) for words, change in _REMEDIES.items()]
