"""Sentences on how the conditions that were just given mount up, wear off, or bring others with them."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word
from tracker.importers.pathfinder.clauses import THEM, read_clause
from tracker.importers.pathfinder.conduct import CONDUCT
from tracker.importers.pathfinder.endings import ENDING, PERSISTING, Ending, all_ended, read_ending
from tracker.importers.pathfinder.notes import any_told, is_story, shown
from tracker.importers.pathfinder.phrases import (
    CONDITIONS,
    DAMAGE,
    SAVE,
    SPAN,
    damage_in,
    duration_of,
    pattern,
    qualities_in,
)
from tracker.importers.pathfinder.pieces import Scope, Steps, after_a_rest, immunity, keeps_up
from tracker.importers.pathfinder.remedies import with_remedy
from tracker.importers.pathfinder.subjects import SELF, as_printed, limited
from tracker.model import action as a
from tracker.model.element import Moment, Trigger
from tracker.model.state import UNEASED

# A sentence that is made of these words alone, and raises a value, says nothing else.
_OF_MOUNTING = pattern(
    rf"{SELF}|\b(?:{CONDITIONS}|if|it|its|the|a|an|of|on|by|to|or|for|is|was|this|that|each|both|from|their"
    r"|target|creature|already|again|instead|further|additional|fails?|failed|failure|critical|saves?|against"
    r"|ability|conditions?|value|amount|drain|increases?|maximum"
    r"|strikes?|cause|dealt|(?:\w+ )?damage|\d)\b|'s|\W"
)
_MOUNTS = pattern(
    r"increases?\b.*?\bby (\d)(?:.*?by (\d) on a critical failure)?.*?maximum (?:of )?(?:\w+ )?(\d)"
)
_EVERY = r"(?:every|once per|per|each) (?:24 hours|hour|day|week)"
_FADES = pattern(
    rf"(?:this|the|any|a victim's) (?:({CONDITIONS}) )?(?:condition value|condition|value)(?: from this \w+)?"
    rf" (?:decreases|is reduced) by 1 ({_EVERY})"
    rf"|each time {THEM} ends its turn, its ({CONDITIONS}) value decreases by 1"
)
_NEW_SAVE = pattern(
    rf"{THEM} can attempt a new (?:(?-i:{SAVE.pattern})|saving throw|save)(?: against the curse)?"
    rf" (?P<every>{_EVERY})(?: to end the curse)?"
)
_EACH_TURN = pattern(
    rf"(?:it|{THEM}) can attempt a new (?:save|saving throw) at the end of (?:each of its turns|its turn)"
    r"(?: to end the \w+)?(, and the DC cumulatively decreases by 1 on each (?:such )?(?:save|attempt))?"
)
_LASTS = pattern(
    r"(?:the|these|this) (?:effects?|conditions) "
    rf"(?:lasts?|persists?) ({ENDING})(?:, or (?:until [\w ]+))?$"
    r"|this has an unlimited duration|this speed reduction ends with the (persistent \w+) damage"
)
_ENDS_IF_ATTACKED = pattern(
    rf"if (?:{SELF} attacks|{THEM} is attacked), the (?:({CONDITIONS}) condition|fascination) ends"
    r"(?: only for the creature that is attacked)?"
)
_CRUMBLES = pattern(
    rf"(?:left unattended, )?the \w+ (?:crumbles|melts|dissolves)(?: away)?"
    rf" (?:in|after) ({SPAN})(?: on its own)?"
)
_HAS_TRAITS = pattern(rf"(?:this added effect|being ({CONDITIONS})) has the ([a-z, ]{{3,60}}) traits?")
_SOME = rf"(?:{CONDITIONS})(?: and (?:{CONDITIONS}))? conditions?"
_STAYS = pattern(
    rf"(?:the|{THEM} can't recover from the) (?P<cured>{_SOME}) (?:from|caused by) [\w' ]{{3,40}}?"
    r"(?: (?:don't improve on their own|can't end(?: or be reduced)?))? until the \w+ is cured"
    rf"|(?:as long as a \w+ continues to suffer this curse, its|it can't reduce its) (?P<floor>{CONDITIONS})"
    r" (?:condition|value) (?:can never be reduced )?below (?:\w+ )?(?P<least>\d)"
    rf"|{THEM} can't (?:reduce|remove) (?:its|their|the) (?P<kept>{_SOME})"
    r" while (?:infected|afflicted|(?:it's |it is )?affected by [\w ]+)"
)
_SLOWER = pattern(r"further failed saves against [\w ]+ increase the slowed condition")
_NO_ACTIONS = pattern(rf"once a creature's actions are reduced to 0 by [\w ]+, {THEM} becomes ({CONDITIONS})")
_LAPSES = pattern(
    rf"(?:if the creature isn't petrified, )?the ({CONDITIONS}) conditions? ends? once ({SPAN}) passes"
    r" without the creature failing a save against [\w ]+"
)
_SAME_VALUE = pattern(
    rf"while a creature is ({CONDITIONS}) from this \w+, it is ({CONDITIONS}) with the same value"
)
_ESCAPE_DC = pattern(r"the DC to escape(?: or force open)?(?: (?:from )?the \w+)? is (\d{1,2})")
_STILL = pattern(
    rf"at the (start|end) of its turn, a creature (?:that is )?still ({CONDITIONS})(?: by the \w+)?"
    rf" takes ((?-i:{DAMAGE.pattern}))"
)
_SO_MARKED = pattern(r"the (?:(?:affected|cursed) creature|accursed|creature(?= can't)) (.+)")
_MEANWHILE = pattern(
    rf"(?:while (?:it|{THEM})(?:'s| is| remains) ({CONDITIONS})(?: (?:by|from) this \w+)?, "
    rf"|creatures ({CONDITIONS}) (?:this way|by this \w+) )(.+)"
)


def with_later_changes(
    steps: Steps, sentence: str, scope: Scope, *, is_critical: bool = False
) -> Steps | None:
    """None if the sentence is of none of these kinds, or these steps have nothing that it is about."""
    sentence = sentence.strip(" .;")
    effects = [
        step for step in steps if isinstance(step, a.AddEffect) and step.name != immunity(scope.ability)
    ]
    if remedied := with_remedy(steps, sentence, scope):
        return remedied
    if not effects:
        return None
    marks = [step.name for step in effects if {CONDUCT, "curse"} & set(step.tags)]
    changed: dict[a.Step, a.Step] = {}
    if (found := _MOUNTS.search(sentence)) and _is_about_mounting(sentence, scope):
        more = found[2] if is_critical and found[2] else found[1]
        named = re.findall(CONDITIONS, sentence.lower())
        changed = {
            step: replace(step, level=f"{{other value {step.name}+{more} min {step.level} max {found[3]}}}")
            for step in effects
            if step.level and isinstance(step.level, int) and (step.name in named or len(effects) == 1)
        }
        if "already" not in sentence and changed:
            return tuple(new for step in steps for new in _counted(step, changed.get(step), scope))
    elif found := _FADES.fullmatch(sentence):
        eases, name = (a.RemoveEffect(levels=1),), (found[1] or found[3] or "").lower()
        fades = after_a_rest(eases, f"drops by 1 {found[2]}") if found[2] else Trigger(("turn_end",), eases)
        changed = {
            step: replace(step, elements=(*step.elements, fades), tags=(UNEASED,) * bool(found[2]))
            for step in effects
            if step.level and name in ("", step.name)
        }
    elif (found := _NEW_SAVE.fullmatch(sentence)) and (found[2] or scope.save):
        ends = tuple(a.RemoveEffect(step.name, mine=True) for step in effects)
        again = after_a_rest(
            (a.Save((found[4] or scope.save).lower(), int(found[2] or scope.dc), success=ends),),
            f"a save {found['every']}",
        )
        changed = {effects[0]: replace(effects[0], elements=(*effects[0].elements, again))}
    elif (found := _EACH_TURN.fullmatch(sentence)) and scope.save and len(effects) == 1:
        if found[1]:
            return (*steps, _easing(effects[0], scope))
        changed = {
            effects[0]: replace(
                effects[0], duration=replace(effects[0].duration, save=scope.save, dc=scope.dc)
            )
        }
    elif found := _LASTS.fullmatch(sentence):
        ending = read_ending(found[1] or "", scope.ability, scope.dc)
        if ending.during != PERSISTING:
            sooner = (shown(f"Clear it yourself: {sentence}"),) * (", or " in sentence)
            if found[2]:  # which may never have landed
                tied = all_ended(list(steps), Ending(during=found[2]))
                burns = (f"other has {found[2]}",)
                return tuple(step if step in steps else limited(step, burns) for step in tied)
            return (*all_ended(list(steps), ending), *sooner)
    elif found := _SAME_VALUE.fullmatch(sentence):
        if first := next((step for step in effects if step.name == found[1].lower()), None):
            return (*steps, replace(first, name=found[2].lower(), during=first.during or first.name))
    elif marks and (found := _SO_MARKED.fullmatch(sentence)):
        return _with_its_mark(steps, marks[0], found[1], scope)
    elif (found := _MEANWHILE.fullmatch(sentence)) and (name := our_word(found[1] or found[2])):
        more_steps = read_clause(found[3], scope).steps
        is_plain = all(isinstance(step, a.AddEffect) for step in more_steps) and not any_told(more_steps)
        for anchor in [step for step in effects if is_plain and step.name == name][:1]:
            return (
                *steps,
                *(_as_long_as(anchor, step) for step in all_ended(list(more_steps), Ending(during=name))),
            )
        match more_steps:
            case [a.Damage([part])] if part.persistent and any(step.name == name for step in effects):
                stops = Trigger(("effect_ends",), (a.RemoveEffect(f"persistent {part.type}"),))
                changed = {
                    step: replace(step, elements=(*step.elements, stops))
                    for step in effects
                    if step.name == name
                }
                return (*(changed.get(step, step) for step in steps), *more_steps)
    elif found := _CRUMBLES.fullmatch(sentence):
        changed = {step: replace(step, duration=duration_of(found[1])) for step in effects if step.escape}
    elif found := _HAS_TRAITS.fullmatch(sentence):
        traits = qualities_in(re.findall("[a-z]+", found[2]))
        spared = tuple(f"not other immune {trait}" for trait in traits)
        changed = {step: limited(step, spared) for step in effects if found[1] in (None, step.name)}
    elif _SLOWER.fullmatch(sentence):
        changed = {
            step: replace(step, level=f"{{other value slowed+{step.level}}}")
            for step in effects
            if step.name == "slowed" and isinstance(step.level, int)
        }
        if changed:
            return tuple(new for step in steps for new in _counted(step, changed.get(step), scope))
    elif (found := _NO_ACTIONS.fullmatch(sentence)) and any(step.name == "slowed" for step in effects):
        return (
            *steps,
            a.AddEffect(found[1].lower(), when=(f"other value slowed by {scope.ability.lower()} >= 3",)),
        )
    elif found := _LAPSES.fullmatch(sentence):
        lasts = duration_of(found[2])
        changed = {step: replace(step, duration=lasts) for step in effects if step.name == found[1].lower()}
    elif found := _ESCAPE_DC.fullmatch(sentence):
        holds = ("grabbed", "restrained", "immobilized")
        changed = {step: replace(step, escape=int(found[1])) for step in effects if step.name in holds}
    elif (found := _STILL.fullmatch(sentence)) and any(step.name == found[2].lower() for step in effects):
        edge: Moment = "turn_start" if found[1] == "start" else "turn_end"
        hurt = Trigger((edge,), (a.Damage(damage_in(found[3])),))
        return (*steps, a.AddEffect(scope.effect, elements=(hurt,), during=found[2].lower()))
    elif found := _STAYS.fullmatch(sentence):
        named = re.findall(CONDITIONS, (found["cured"] or found["floor"] or found["kept"]).lower())
        if kept := [step for step in effects if step.name in named]:
            return (*steps, _keeping(kept, scope, int(found["least"] or 0)))
    elif found := _ENDS_IF_ATTACKED.fullmatch(sentence):
        breaks = Trigger(("attacked",), (a.RemoveEffect(),), when=("source",) * ("§" in found[0]))
        name = (found[1] or "fascinated").lower()
        changed = {
            step: replace(step, elements=(*step.elements, breaks)) for step in effects if step.name == name
        }
    elif " while affected, " in sentence and len(effects) == 1:
        (more_effect, *others) = read_clause(sentence, scope).steps
        if isinstance(more_effect, a.AddEffect) and not others:
            changed = {
                effects[0]: replace(effects[0], elements=(*effects[0].elements, *more_effect.elements))
            }
    return tuple(changed.get(step, step) for step in steps) if changed else None


def _with_its_mark(steps: Steps, name: str, words: str, scope: Scope) -> Steps | None:
    """What the bearer of a curse or the like suffers becomes part of that effect."""
    terms = re.fullmatch(r"(.+) (when [\w ]+)", re.sub(SELF, "its source", words))
    more = read_clause(terms[1] if terms else words, scope).steps
    effects = [step for step in more if isinstance(step, a.AddEffect)]
    if not effects or any_told(more):
        return None
    elements = tuple(element for step in effects if step.name == scope.effect for element in step.elements)
    others = all_ended(
        [step for step in more if getattr(step, "name", "") != scope.effect], Ending(during=name)
    )
    if terms:
        elements, others = (Trigger(("turn_start", "rests"), more, offer=True, says=as_printed(words)),), []
    merged = (
        replace(step, elements=(*step.elements, *elements))
        if isinstance(step, a.AddEffect) and step.name == name
        else step
        for step in steps
    )
    return (*merged, *others)


def _as_long_as(anchor: a.AddEffect, step: a.Step) -> a.Step:
    """A greater fear from elsewhere outlasts this one, so what hangs on this one counts down by itself."""
    if anchor.name != "frightened" or not (isinstance(step, a.AddEffect) and step.elements):
        return step
    drops = Trigger(("turn_end",), (a.RemoveEffect(levels=1),), order=8, says="")
    return replace(step, level=anchor.level, elements=(*step.elements, drops))


def _counted(step: a.Step, mounting: a.Step | None, scope: Scope) -> Steps:
    """A value that only this ability raises has a count of its own, apart from what others have given."""
    if not (isinstance(step, a.AddEffect) and isinstance(mounting, a.AddEffect)):
        return (step,)
    name = f"{step.name} by {scope.ability}"
    count = str(mounting.level).replace(f"value {step.name}", f"value {name.lower()}")
    tally = a.AddEffect(name, level=count, during=step.name, says=f"{step.name} mounts up with each failure")
    return tally, replace(step, level=f"{{other value {name.lower()}}}")


def _easing(effect: a.AddEffect, scope: Scope) -> a.AddEffect:
    """A save as each turn ends, whose DC is the level of this effect and so can fall."""
    save = a.Save(
        scope.save,
        "{value}",
        failure=(a.RemoveEffect(levels=1),),
        success=(a.RemoveEffect(effect.name, mine=True),),
    )
    again = Trigger(("turn_end",), (save,), says=f"a {scope.save.title()} save at this DC as its turn ends")
    return a.AddEffect(f"{scope.ability} DC", elements=(again,), during=effect.name, level=scope.dc - 1)


def _keeping(kept: list[a.AddEffect], scope: Scope, least: int) -> a.AddEffect:
    """An effect that puts these conditions back whenever something may have eased them."""
    floors = [replace(step, level=least or step.level, elements=()) for step in kept]
    back = tuple(map(keeps_up, floors))
    return a.AddEffect(f"kept so by {scope.ability}", elements=back, during=scope.ability)


def _is_about_mounting(sentence: str, scope: Scope) -> bool:
    left = _OF_MOUNTING.sub(" ", sentence).lower().split()
    others = " ".join(word for word in left if word not in scope.ability.lower().split())
    return len(others.split()) < 2 and is_story(others)  # such as the creature's own name
