"""The sentences after a roll that say more of it, such as "A creature that fails is also slowed 1"."""

import dataclasses
import re

from msgspec.structs import replace

from tracker.importers.pathfinder.clauses import THEM, read_clause
from tracker.importers.pathfinder.notes import any_told, is_story, shown, told
from tracker.importers.pathfinder.outcomes import changed_by, read_failure, read_outcome, with_proviso
from tracker.importers.pathfinder.phrases import CONDITIONS, DAMAGE, SAVE, TYPES, damage_in, pattern
from tracker.importers.pathfinder.pieces import Steps, immunity, offer
from tracker.importers.pathfinder.recovery import with_later_changes
from tracker.importers.pathfinder.rolls import CRITICAL, EVERY_DEGREE, FAILURE, FUMBLE, SUCCESS, Roll
from tracker.importers.pathfinder.saves import read_check, read_save
from tracker.importers.pathfinder.subjects import (
    OTHER,
    QUALITIES,
    SELF,
    as_printed,
    fitting,
    limited,
    of_itself,
    on_itself,
)
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.predicate import Combination, When

_WHO = rf"(?:(?:a|an|any|each|the) )?(?:(?P<some>{QUALITIES}) )?(?:{OTHER}|those|anyone)"
_THE_SAVE = (
    r"(?: (?:at |on )?(?:the|its|their|this|a|any) (?:\w+ )?(?:save|saving"
    r" throw)s?(?: against (?:the )?(?-i:[A-Z]\w+(?: [A-Z]\w+){0,3}))?)?"
)
_HOW = r"(?:critically )?(?:fail|succeed)|survive|successfully save"
_FOLLOWS = pattern(
    rf"(?:{_WHO} (?:that|who) (?P<that>{_HOW})s?{_THE_SAVE}"
    rf"|(?:if|once) (?:it|they|{THEM}) (?P<if>{_HOW})s?{_THE_SAVE}(?P<first> and has not already been .+?)?,"
    r"|on a (?P<on>(?:critical )?(?:failure|success)|failed(?: \w+)?"
    r" save|successful save)(?:,|(?= the ))) (?P<what>.+)"
)
_TRAILING = pattern(
    rf"(?P<what>(?:it|{THEM}) (?:also|(?=[^,]* on a failure$)\w+) [^,()]+?) on a "
    r"(?P<critical>critical )?(?P<result>success|failure)"
    r"(?:, or (?P<more>[^,()]+) on a critical (?P<again>success|failure))?"
)
_HITS = pattern(
    r"(?:on a (?P<critical>critical )?(?:hit|success)"
    r"|if (?:it|this|the (?:\w+ )?(?:attack|strike)) hits"
    rf"(?: an? (?P<whom>{QUALITIES}) creature)?), (?P<what>.+)"
    rf"|{_WHO} (?:hit|struck) by (?:this|the) (?:attack|strike) (?P<then>.+)"
)
_EXTRA = pattern(
    rf"(?:(?:it|{THEM}|the (?:attack|strike)) (?:also )?(?:deals|takes) |dealing )an (?:extra|additional) "
    rf"(?P<damage>(?-i:{DAMAGE.pattern}))(?: on a hit)?"
    r"(?: and (?P<more>.+)| \((?P<twice>.+) on a critical hit\))?"
)
_REGARDLESS = pattern(
    r"(?:regardless of [\w ']+, |(?:once|after) (?:a creature attempts|attempting) (?:this|the|its) save, )?"
    rf"(?:it|they|{THEM}|(?P<own>{SELF})|affected creatures|a creature targeted by [\w ]+?)"
    r"(?P<what>(?:'s|'re| is| are)?(?: then)?(?: becomes?)?(?: temporarily)? immune .+)"
)
_SOME = rf"(?:an? )?(?P<some>{QUALITIES})(?: (?:{OTHER}))?"
_HARDER = pattern(
    rf"{_SOME}(?P<kin> \([\w ]*except\w*(?: of)? another [\w§ ]+\))? takes? an?"
    r" (?P<by>[-–+]\d) (?P<type>circumstance|status) (?:penalty|bonus) to"
    r" (?:(?:this|its|their|the) )?(?:(?:fortitude|reflex|will)"
    r" (?=save$))?(?:save|saving throw)s?(?: against [\w ]+)?"
)
_WORSE = pattern(
    rf"{_SOME} (?:uses?|gets?) (?:an outcome|a result) one degree (?:of success )?(?P<way>worse|better)"
    r"(?: than (?:it|they) roll(?:s|ed)?)?(?: on (?:its|their) (?:save|saving throw))?"
)
_SPARED = pattern(
    r"([\w ,]{3,60}?) are immune(?: to (?:this (?:ability|effect|poison|disease|aura)|([\w ]+)))?"
)
_BY_TRAIT = pattern(r"creatures with the (\w+) trait (?:are immune|ignore all effects within the area)")
_IF_IT_IS = pattern(
    rf"if (?:it|{THEM}) is ({QUALITIES}), (?:it|they) (takes? .+)|"
    rf"(?:it|{THEM}) (takes? .+) if it(?:'s| is) ({QUALITIES})"
)
_ONLY = pattern(rf"this \w+ affects only ({QUALITIES})")
_SLAIN = pattern(
    rf"(?:if )?{THEM} (?:is )?reduced to 0 (?:hit points|hp)(?: (?:from|by) this damage)?,? (.+)"
)
_LATER = pattern(
    rf"at the (?:start|beginning) of {SELF}'s next turn, those who failed [\w' ]+? save (must .+)"
)
_BY_VALUE = pattern(
    rf"any creature with the ({CONDITIONS}) condition takes additional ({TYPES}) damage"
    r" equal to twice the value of its \1 condition"
)
DESPITE = pattern(rf"despite being an? (mental) effect, this \w+ affects mindless ({QUALITIES})")
_FEEDS = pattern(rf"{SELF} gains temporary [\w ]+ equal to the damage")
_ONCE_EACH = pattern(
    r"[\w§ -]+ (?:can't [\w ]+ the same creature more than|can [\w ]+"
    r" a given creature only) once per (?:round|turn)"
)
_A_CRITICAL = pattern(r"a critical hit makes it (?:DC (?P<dc>\d+)|(?P<what>.+))")
_FOR_SOME = pattern(r"the [\w' ]*damage increases by (\d+) for creatures (?:who|that) are (.+)")
_IF_HURT = pattern(
    rf"{THEM} that takes any (?:(?P<type>{TYPES}) )?damage(?: from [\w§ ]+?)? (?P<what>(?:is|becomes) .+)"
)
_NO_PENALTY = pattern(
    r"th(?:is|ese) (?:attempts?|checks?) neither appl(?:y|ies)"
    r" nor counts? towards? \S+ multiple attack penalty"
)
_MAY_HURT = pattern(rf"(?:it|they|{SELF}) can (?P<how>[^,]+), dealing (?P<damage>(?-i:{DAMAGE.pattern}))")
_TWICE = pattern(r"(?:it|they) must roll twice and take the worse result")


def read_sequel(roll: Roll, sentence: str) -> bool:
    """Whether the sentence is about this roll, which then has all that it says, if only as a note."""
    sentence = sentence.strip(" .;")
    latest, roll.latest = roll.latest, ()
    if isinstance(roll.step, a.Attack):
        return _after_a_strike(roll, sentence)
    return (
        _by_result(roll, sentence)
        or _for_everyone(roll, sentence)
        or _next_turn(roll, sentence)
        or _by_value(roll, sentence)
        or _on_the_roll(roll, sentence)
        or _on_its_effects(roll, sentence)
        or _once_each(roll, sentence)
        or _after_a_critical(roll, sentence)
        or _for_some(roll, sentence)
        or _despite(roll, sentence)
        or _if_hurt(roll, sentence)
        or _after_a_maneuver(roll, sentence)
        or _going_on(roll, sentence, latest)
    )


def is_sequel(sentence: str) -> bool:
    return bool(_FOLLOWS.fullmatch(sentence))


def _by_result(roll: Roll, sentence: str) -> bool:
    both = re.split(r", and (?=if |on a )", sentence, maxsplit=1)
    if len(both) == 2 and all(map(_FOLLOWS.fullmatch, both)):
        return all(_by_result(roll, half) for half in both)
    if trailing := _TRAILING.fullmatch(sentence):
        return _by_trailing_result(roll, trailing)
    if not (found := _FOLLOWS.fullmatch(sentence)):
        return False
    result, scope, results = (found["that"] or found["if"] or found["on"]).lower(), roll.scope, roll.results
    what, when = found["what"], fitting(found["some"] or "")
    if "fail" in result and result.startswith("critical"):
        changed = changed_by(results[FUMBLE], what, scope, adds=bool(when))
        is_plain = changed and not (when or (changed.share and not _doubles(changed.steps)))
        results[FUMBLE] = changed.steps if changed and is_plain else (*results[FUMBLE], told(sentence))
    elif "fail" in result and " already " in what and with_proviso(results[FAILURE], what, scope):
        for degree in (FAILURE, FUMBLE):
            results[degree] = with_proviso(results[degree], what, scope) or results[degree]
    elif "fail" in result:
        roll.latest = (FAILURE, FUMBLE) * (not when)
        what, closes, immune = what.partition(" and is then temporarily immune")
        more = read_clause(f"temporarily immune{immune}", scope).steps if closes else ()
        is_sure = not found["first"] or re.fullmatch(
            r" and has not already been \w+ by [\w ]+", found["first"]
        )
        for degree, steps in zip((FAILURE, FUMBLE), read_failure(what, scope), strict=True):
            is_unread = not is_sure or (len(steps) == 1 and any_told(steps))
            roll.add(
                (degree,), (told(sentence),) if is_unread else (*_only_for(steps, when, sentence), *more)
            )
    else:
        read = read_outcome(what, scope)
        is_lost = read.share or (len(read.steps) == 1 and any_told(read.steps))
        degrees = (CRITICAL,) if result.startswith("critical") else (CRITICAL, SUCCESS)
        if len(degrees) == 1 and "also" not in what:  # it takes the place of a success's, but for an immunity
            results[CRITICAL] = tuple(
                step
                for step in results[CRITICAL]
                if getattr(step, "name", "") == immunity(scope.ability) or step in results[FAILURE]
            )
        roll.add(degrees, (told(sentence),) if is_lost else _only_for(read.steps, when, sentence))
    return True


def _by_trailing_result(roll: Roll, found: re.Match[str]) -> bool:
    """Such as "It also takes 1d6 fire damage on a success, or 2d6 fire damage on a critical success"."""
    usual, extreme = (SUCCESS, CRITICAL) if found["result"] == "success" else (FAILURE, FUMBLE)
    steps, more = (
        read_clause(text, roll.scope).steps for text in (found["what"], found["more"] or found["what"])
    )
    if any_told((*steps, *more)) or (
        found["more"] and (found["critical"] or found["again"] != found["result"])
    ):
        return False
    roll.add((usual,) * (not found["critical"]), steps)
    roll.add((extreme,), more)
    return True


def _going_on(roll: Roll, sentence: str, latest: tuple[int, ...]) -> bool:
    """More of the result that the last sentence was about, or what the creature gains from its damage."""
    if _FEEDS.match(sentence):
        hurting = (degree for degree in EVERY_DEGREE if a.Damage in map(type, roll.results[degree]))
        latest = tuple(hurting)
    elif not re.match(r"It(?:'s| is) ", sentence):
        return False
    steps = read_clause(sentence, roll.scope).steps
    if not latest or any_told(steps):
        return False
    roll.add(latest, steps)
    return True


def _once_each(roll: Roll, sentence: str) -> bool:
    if not _ONCE_EACH.fullmatch(sentence):
        return False
    spared = a.AddEffect(immunity(roll.scope.ability), a.Duration(until="start"), tags=("one source",))
    roll.add(EVERY_DEGREE, (spared,))
    return True


def _after_a_critical(roll: Roll, sentence: str) -> bool:
    """A rider with a higher DC or a worse result."""
    if not (found := _A_CRITICAL.fullmatch(sentence)):
        return False
    worse = dataclasses.replace(roll, results=list(roll.results))
    if found["dc"] and isinstance(roll.step, a.Save):
        worse.step = replace(roll.step, dc=int(found["dc"]))
    for degree in (FAILURE, FUMBLE) if found["what"] else ():
        if not (changed := changed_by(roll.results[degree], found["what"], roll.scope)):
            return False
        worse.results[degree] = changed.steps
    roll.after_a_critical = worse
    return True


def _despite(roll: Roll, sentence: str) -> bool:
    """It reaches some who are immune to its trait. `placing` takes that trait off it."""
    if not (found := DESPITE.search(sentence)):
        return False
    spared = Combination(any=(f"not other immune {found[1]}", *fitting(found[2])))
    roll.step = replace(roll.step, when=(*roll.step.when, spared))
    return True


def _for_some(roll: Roll, sentence: str) -> bool:
    """More damage for those whom only the map can pick out, which a basic save shares out like the rest."""
    found, save = _FOR_SOME.fullmatch(sentence), roll.step
    if not (found and isinstance(save, a.Save) and save.basic and save.damage and is_story(found[2])):
        return False
    more = (a.DamagePart(found[1], save.damage[0].type),)
    for degree in (SUCCESS, FAILURE, FUMBLE):
        hurt = a.Damage(more, half=degree == SUCCESS, double=degree == FUMBLE)
        roll.add((degree,), (offer(f"if it is {found[2]}", (hurt,)),))
    return True


def _if_hurt(roll: Roll, sentence: str) -> bool:
    """For those whom some of its damage has reached."""
    found, save = _IF_HURT.fullmatch(sentence), roll.step
    if not (found and isinstance(save, a.Save) and save.damage):
        return False
    steps = read_clause(found["what"], roll.scope).steps
    kinds = [part.type for part in save.damage if part.type and found["type"] in (None, part.type)]
    if not kinds or any_told(steps):
        return False
    hurt = (Combination(any=tuple(f"other suffered {kind} > 0" for kind in kinds)),)
    roll.add((SUCCESS, FAILURE, FUMBLE), tuple(limited(step, hurt) for step in steps))
    return True


def _after_a_maneuver(roll: Roll, sentence: str) -> bool:
    check = roll.step
    if not (isinstance(check, a.Check) and check.by == "self"):
        return False
    if _NO_PENALTY.fullmatch(sentence):
        roll.step = replace(check, attack=False)
    elif (found := _MAY_HURT.fullmatch(sentence)) and is_story(found["how"]):
        hurt = a.Damage(damage_in(found["damage"]))
        roll.add((CRITICAL, SUCCESS), (offer(f"to {found['how']}", (hurt,)),))
    else:
        return False
    return True


def _doubles(steps: Steps) -> bool:
    return any(isinstance(step, a.Damage) and step.double for step in steps)


def _only_for(steps: Steps, when: When, sentence: str) -> Steps:
    """A character's stat block seldom says that it is holy, so the log has the sentence too."""
    return (*(limited(step, when) for step in steps), *(shown(sentence),) * ("holy" in str(when)))


def _for_everyone(roll: Roll, sentence: str) -> bool:
    found = _REGARDLESS.fullmatch(sentence)
    if not found or (found["own"] and getattr(roll.step, "to", "") != "self"):
        return False
    steps = read_clause(re.sub(r"^.*?(?=(?:temporarily )?immune)", "", found["what"]), roll.scope).steps
    if any_told(steps):
        return False
    roll.add(EVERY_DEGREE, steps)
    return True


def _by_value(roll: Roll, sentence: str) -> bool:
    """More damage for the value of a condition, which a basic save shares out like the rest."""
    found, save = _BY_VALUE.fullmatch(sentence), roll.step
    if not (found and isinstance(save, a.Save) and save.basic):
        return False
    more = (a.DamagePart(f"{{other value {found[1].lower()}*2}}", found[2].lower()),)
    for degree in (SUCCESS, FAILURE, FUMBLE):
        hurt = a.Damage(more, half=degree == SUCCESS, double=degree == FUMBLE)
        roll.add((degree,), (limited(hurt, fitting(found[1])),))
    return True


def _next_turn(roll: Roll, sentence: str) -> bool:
    """A second save for those who failed, as the creature's next turn starts."""
    found = _LATER.fullmatch(sentence)
    called = read_save(f"the creature {found[1]}", roll.scope) if found else None
    if not called or called.before or called.roll.unshared or not is_story(called.unread):
        return False
    due = el.Trigger(("effect_ends",), (on_itself(called.roll.built()),))
    roll.add(
        (FAILURE, FUMBLE), (a.AddEffect(f"after {roll.scope.ability}", a.Duration(until="start"), (due,)),)
    )
    return True


def spared_by(sentence: str, ability: str) -> When | None:
    """From such as "Plants and fungi are immune"."""
    sentence = as_printed(sentence).strip(" .;")
    if found := _BY_TRAIT.fullmatch(sentence):
        return (f"not other is {found[1]}",)
    if found := _ONLY.fullmatch(sentence):
        return fitting(found[1])
    if not (found := _SPARED.fullmatch(sentence)) or (found[2] or ability).lower() != ability.lower():
        return None
    kinds = re.split(r",? and |, ", found[1].lower())
    if not all(
        re.fullmatch(r"(?:\w+ )?\w+s|fungi|undead", kind) and "creature" not in kind for kind in kinds
    ):
        return None
    return tuple(f"not other is {'fungus' if kind == 'fungi' else kind.removesuffix('s')}" for kind in kinds)


def save_changes(sentence: str, ability: str) -> tuple[el.Element, ...]:
    """For those who fare worse or better than others."""
    sentence = sentence.strip(" .;")
    if found := _IF_IT_IS.fullmatch(sentence):
        sentence = f"{found[1] or found[4]} creatures {found[2] or found[3]}"
    if found := _HARDER.fullmatch(sentence):
        amount = found["by"].replace("–", "-").lstrip("+")
        when = (*of_itself(fitting(found["some"])), *(f"not trait {ability.lower()}",) * bool(found["kin"]))
        return (el.Bonus(("save",), amount, type=found["type"], when=when),)
    if _TWICE.fullmatch(sentence):
        return (el.Edge(("save",), "disadvantage"),)
    if found := _WORSE.fullmatch(sentence):
        shift = -1 if found["way"] == "worse" else 1
        return (el.Degree(("save",), shift=shift, when=of_itself(fitting(found["some"]))),)
    return ()


def _on_the_roll(roll: Roll, sentence: str) -> bool:
    save = roll.step
    if not isinstance(save, a.Save):
        return False
    if elements := save_changes(sentence, roll.scope.ability):
        roll.step = replace(save, elements=(*save.elements, *elements))
    elif when := spared_by(sentence, roll.scope.ability):
        roll.step = replace(save, when=(*save.when, *when))
    elif (found := _SLAIN.fullmatch(sentence)) and re.search(
        r"\b(?:dies|slain|disintegrate)\b", found[1].lower()
    ):
        roll.add((SUCCESS, FAILURE, FUMBLE), (a.Fate("dead", when=("other hp = 0",)),))
    else:
        return False
    roll.remarks += (shown(sentence),)
    return True


def _on_its_effects(roll: Roll, sentence: str) -> bool:
    if "failed save causes" in sentence:
        changed = [with_proviso(roll.results[degree], sentence, roll.scope) for degree in (FAILURE, FUMBLE)]
        changed = [None, None, *changed]
    else:
        changed = [
            with_later_changes(steps, sentence, roll.scope, is_critical=degree == FUMBLE)
            for degree, steps in enumerate(roll.results)
        ]
    roll.results = [new or old for new, old in zip(changed, roll.results, strict=True)]
    return any(changed)


def _after_a_strike(roll: Roll, sentence: str) -> bool:
    found, scope = _HITS.fullmatch(sentence), roll.scope
    if not found:
        return _extra_damage(roll, sentence, ())
    what, when = found["what"] or f"the target {found['then']}", fitting(found["whom"] or found["some"] or "")
    degrees = (CRITICAL,) if found["critical"] else (CRITICAL, SUCCESS)
    if not found["critical"] and _extra_damage(roll, what, when):
        return True
    called = read_save(what, scope) or read_check(what, scope, ())
    if called and not called.before and not called.roll.unshared and is_story(called.unread):
        save = limited(called.roll.step, (*when, *("critical",) * bool(found["critical"])))
        assert isinstance(save, a.Save | a.Check)
        called.roll.step = save
        roll.on_a_hit.append(called.roll)
        return True
    steps = read_outcome(what, scope).steps
    is_lost = SAVE.search(what) or any_told(steps[:1])
    roll.add(degrees, (told(sentence),) if is_lost else _only_for(steps, when, sentence))
    return True


def _extra_damage(roll: Roll, words: str, when: When) -> bool:
    """It is part of the Strike's damage, so a critical hit doubles it."""
    attack, found = roll.step, _EXTRA.fullmatch(words)
    if (
        not (found and isinstance(attack, a.Attack))
        or len(when) > 1
        or not all(isinstance(one, str) for one in when)
    ):
        return False
    parts = damage_in(found["damage"])
    if found["twice"] and damage_in(found["twice"]) != tuple(
        replace(part, dice=_twice(part.dice)) for part in parts
    ):
        return False
    more = tuple(replace(part, when=str(when[0]) if when else None) for part in parts)
    roll.step = replace(attack, damage=(*attack.damage, *more))
    if found["more"]:
        roll.add((CRITICAL, SUCCESS), _only_for(read_outcome(found["more"], roll.scope).steps, when, words))
    return bool(parts)


def _twice(dice: str) -> str:
    return re.sub(r"(?<![d\d])\d+", lambda found: str(2 * int(found[0])), dice)
