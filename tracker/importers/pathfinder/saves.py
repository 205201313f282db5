"""The sentence that calls for a save or a check."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.pathfinder.block import pathfinder
from tracker.importers.pathfinder.clauses import THEM, read_clause
from tracker.importers.pathfinder.named_spells import SPELLS, by_degree, spell_steps
from tracker.importers.pathfinder.notes import any_told, is_story, shown, told
from tracker.importers.pathfinder.outcomes import changed_by, read_failure
from tracker.importers.pathfinder.phrases import DAMAGE, SAVE, SKILLS, damage_in, pattern
from tracker.importers.pathfinder.pieces import Scope, Steps
from tracker.importers.pathfinder.rolls import CRITICAL, EVERY_DEGREE, FAILURE, FUMBLE, SUCCESS, Roll
from tracker.importers.pathfinder.subjects import SELF, SOME, fitting
from tracker.model import action as a
from tracker.model.element import Bonus
from tracker.model.predicate import When

_MUST = pattern(
    r"(?:,? and |^| )(?:it )?(?:(?:must|can|to) )?(?:also |immediately |then |each )?"
    r"(?:attempts?|makes?|succeeds?(?: at| on)?) an? $"
)
_BY_ITSELF = pattern(rf"(?:^|, )(?:{SELF}|(?P<it>it|they))$")
_AVOIDS = pattern(r",? (?:or|to avoid|to resist(?= becoming)) (.+)")
_OF_A_SPELL = pattern(rf" against the spell (?!Sanctuary)({SPELLS})")
_BECOMING = pattern(r",? ((?:becoming|taking) .+?) on a failure(.*)")
_AFTER_WHICH = pattern(r",? after which (.+)")
_IF_IT_FAILS = pattern(rf"if (?:it|they|{THEM}) fails? an? $")
_UNLESS = pattern(
    r"(?P<who>.{1,120}?) (?P<what>(?:becomes?|is|are|takes?|falls?) (?:(?!\bunless\b).){1,150}?),? "
    r"unless (?:it|they) succeeds? (?:at|on) an? $"
)
_IF_CRITICAL = pattern(r" \([^()]+ on a critical failure\)")
_LINK = pattern(
    r",? ?(?:\(|with an? |subject to an? |depending on (?:an?|its) |with a result depending on its )$"
)
_DEALT = pattern(
    rf"(?:\b(?:deals?|dealing|takes?|taking|for) (?:each of them )?)?(?:an extra )?(?-i:{DAMAGE.pattern})"
)
_OR_OTHER = pattern(rf"(?-i:{DAMAGE.pattern})(?:(?:,| or|, or) (?-i:{DAMAGE.pattern}))+")
_ALSO = pattern(r"(?:,? and | plus )(.+)")
_THEN = pattern(rf"(.+?),? and(?: (?:it|they|{THEM}))?$")
_AGAINST = pattern(
    rf"(?:{SELF}|it|they) (?:immediately )?(?:attempts?|rolls?) an? (?P<skill>{SKILLS}) check"
    r"(?: against the [\w' ]{0,30}?(?P<dc>fortitude|reflex|will"
    r"|perception) DCs?(?P<whom> of up to [\w ]{1,40})?)?"
    r"(?: to (?P<move>grapple|trip|shove)(?: them| it| a creature within reach)?)?"
    r"(?: with an? (?P<bonus>\+\d) (?P<type>circumstance|status) bonus)?(?:, (?P<more>dealing .+))?"
)
_MANEUVER = pattern(rf"(?:{SELF}|it|they) attempts? to (grapple|trip|shove|reposition) ((?:an?|up to) [^,]+)")
_RESISTS = pattern(
    rf"a successful {SAVE.pattern} negates this effect(?: and grants temporary immunity (?P<immune>.+))?"
    rf"|{THEM} can attempt an? {SAVE.pattern} to reduce this to (?P<less>[\w -]+?)"
    r"(?P<none> \(or be unaffected on a critical success\))?"
)
_ANY_BUT_A_FUMBLE = pattern(r"dealing (.+) on any result but a critical failure")
_OWN_CHECK = pattern(
    rf"(?:{SELF}|it|they) (?:attempts?|must succeed at) an? DC (\d{{1,2}}) (flat|{SKILLS})(?: check){{1,2}}"
    r"(?: or (.+))?"
)
_BY_THE_TABLE = pattern(
    rf"(?:{SELF}|it|they) must succeed at an? (?:DC \d+ )?({SKILLS}) check\b[^.]* DC, whichever is higher"
)
_BARE_CHECK = pattern(rf"(?:{SELF}|it|they) (?:rolls?|attempts?) an? ({SKILLS}) check( to counteract .+)?")
_PUTS_OUT = pattern(
    rf"if {SELF} has (persistent \w+) damage, (?:it|they) attempts? a DC (\d{{1,2}}) flat check to remove it"
)


class Called(NamedTuple):
    roll: Roll
    before: Steps = ()  # what the sentence does ahead of the roll
    unread: str = ""  # its other words


def read_save(sentence: str, scope: Scope) -> Called | None:
    if not (found := SAVE.search(sentence)):
        return None
    before, after = sentence[: found.start()], sentence[found.end() :].strip(".").removeprefix(" each round")
    scope = scope._replace(dc=int(found[2]), save=found[4].lower())
    roll = Roll(
        a.Save(found[4].lower(), scope.dc, basic=bool(found[1] or found[3])), scope._replace(own=False)
    )
    failure = ""
    if _IF_IT_FAILS.fullmatch(before) and after.startswith(", "):
        before, after, failure = "", "", after[2:]
    elif (unless := _UNLESS.fullmatch(before)) and not DAMAGE.search(unless["who"]):
        before, failure = unless["who"], unless["what"]
        if _IF_CRITICAL.fullmatch(after):
            failure, after = failure + after, ""
    elif must := _MUST.search(before):
        before = before[: must.start()] + " and" * ("and" in must[0])
        if (own := _BY_ITSELF.search(before)) and (scope.own or not own["it"]):
            roll.step = replace(roll.step, to="self")
    elif link := _LINK.search(before):
        before, after = before[: link.start()], after.removeprefix(")") if "(" in link[0] else after
    if spell := _OF_A_SPELL.fullmatch(after):
        _as_spell(roll, spell[1])
        after = ""
    elif avoids := _AVOIDS.fullmatch(after):
        failure, after = avoids[1], ""
    elif becoming := _BECOMING.fullmatch(after):
        failure, after = becoming[1] + becoming[2], ""
    elif (more := _AFTER_WHICH.fullmatch(after) or _ALSO.fullmatch(after)) and not DAMAGE.search(after):
        steps = read_clause(more[1], roll.scope).steps
        is_a_name = after.startswith(" plus ") and all(isinstance(step, a.Note) for step in steps)
        roll.add(EVERY_DEGREE, (told(after),) if is_a_name else steps)
        after = ""
    if (found[1] or found[3]) and _DEALT.fullmatch(failure):  # "a basic save or take"
        failure, after = "", failure
    if failure:
        _add_failure(roll, failure)
    first: Steps = ()
    if not found[1] and not found[3] and (then := _THEN.fullmatch(before)):
        steps = read_clause(then[1], scope).steps
        if steps and not any_told(steps):
            first, before = steps, ""
    rest, when = with_whom(_with_damage(roll, f"{before} {after}"))
    roll.step = replace(roll.step, when=(*roll.step.when, *when))
    if failure and not DAMAGE.search(sentence):  # only damage makes a save basic
        roll.step = replace(roll.step, basic=False)
    roll.ways = {name: replace(way, when=when) for name, way in roll.ways.items()}
    return Called(roll, first, rest)


def _as_spell(roll: Roll, name: str) -> None:
    save, *more = spell_steps(name, roll.scope.dc, roll.scope.ability)
    assert isinstance(save, a.Save) and isinstance(roll.step, a.Save)
    roll.step = replace(roll.step, elements=save.elements, when=save.when)
    roll.results = [(*steps, *more) for steps in by_degree(save)]


def _add_failure(roll: Roll, text: str) -> None:
    """An immunity that closes the sentence is for everyone who has tried."""
    text, closes, immune = text.partition(" and is then temporarily immune")
    failure, fumble = read_failure(text, roll.scope)
    roll.add((FAILURE,), failure)
    roll.add((FUMBLE,), fumble)
    if closes:
        roll.add(EVERY_DEGREE, read_clause(f"temporarily immune{immune}", roll.scope).steps)


def _with_damage(roll: Roll, words: str) -> str:
    """Gives the save its damage, and returns the other words."""
    save = roll.step
    assert isinstance(save, a.Save)
    words = re.sub(r"\b(\d+d\d+) \1\b", r"\1", words)
    if save.basic and (either := _OR_OTHER.search(words)) and " or " in either[0]:
        first, *others = damage_in(either[0])
        roll.ways = {part.type: replace(save, damage=(part,)) for part in (first, *others) if part.type}
        words = words.replace(either[0], f"{first.dice} {first.type} damage")
    if len(dealt := list(_DEALT.finditer(words))) != 1:
        return words
    damage = damage_in(dealt[0][0])
    roll.step, roll.unshared = (replace(save, damage=damage), ()) if save.basic else (save, damage)
    return words.replace(dealt[0][0], "") if damage else words


def read_resisting(earlier: Steps, sentence: str, scope: Scope) -> Roll | None:
    """A save against the conditions that the sentence before has given outright."""
    found, effects = (
        _RESISTS.fullmatch(sentence.strip(".")),
        [step for step in earlier if not isinstance(step, a.Note)],
    )
    save = SAVE.search(sentence)
    if not (found and save and effects) or not all(
        isinstance(step, a.AddEffect) and step.to == "target" for step in effects
    ):
        return None
    roll = Roll(a.Save(save[4].lower(), int(save[2])), scope._replace(own=False))
    roll.add((FAILURE, FUMBLE), tuple(effects))
    if found["less"]:
        if not (less := changed_by(tuple(effects), found["less"], roll.scope)):
            return None
        roll.add((SUCCESS, *(CRITICAL,) * (not found["none"])), less.steps)
    if found["immune"]:
        roll.add((SUCCESS, CRITICAL), read_clause(f"temporarily immune {found['immune']}", roll.scope).steps)
    return roll


def with_whom(words: str) -> tuple[str, When]:
    """The words without those that say who can be affected, and what those ask."""
    words = re.sub(r"creatures? without the (\w+) trait", r"non-\1 creatures", words)
    found = list(SOME.finditer(words))
    if len(found) != 1:
        return words, ()
    return words.replace(found[0][0], "creature"), fitting(found[0][1] or found[0][2] or found[0][3])


def read_check(sentence: str, scope: Scope, traits: tuple[str, ...]) -> Called | None:
    """One that the creature makes itself."""
    sentence = sentence.rstrip(".")
    if found := _BY_THE_TABLE.fullmatch(sentence):  # so it is rolled against no DC
        check = a.Check((found[1].lower(),), 0, to="self", attack="attack" in traits)
        return Called(Roll(check, scope, remarks=(shown(sentence),)))
    if found := _OWN_CHECK.fullmatch(sentence):
        roll = Roll(
            a.Check((found[2].lower(),), int(found[1]), to="self", attack="attack" in traits),
            scope._replace(own=False),
        )
        roll.add((FAILURE, FUMBLE), read_clause(found[3], roll.scope).steps if found[3] else ())
        return Called(roll)
    if found := _BARE_CHECK.fullmatch(sentence):
        check = a.Check((found[1].lower(),), 0)
        roll = Roll(
            replace(check, by="self") if found[2] else replace(check, to="self"), scope._replace(own=False)
        )
        return Called(roll, unread=found[2] or "")
    if found := _PUTS_OUT.fullmatch(sentence):
        roll = Roll(a.Check((a.FLAT,), int(found[2]), to="self", when=(f"has {found[1]}",)), scope)
        roll.add((CRITICAL, SUCCESS), (a.RemoveEffect(found[1]),))
        return Called(roll)
    if (found := _MANEUVER.fullmatch(sentence)) and is_story(found[2]):
        usual = maneuver(found[1].title())
        return Called(Roll(usual, scope._replace(own=False), by_degree(usual)), unread=found[2])
    if not (found := _AGAINST.fullmatch(sentence)) or not (found["dc"] or found["move"]):
        return None
    dc = f"{{other passive {(found['dc'] or '').lower()}}}"
    roll = Roll(
        a.Check((found["skill"].lower(),), dc, by="self", attack="attack" in traits),
        scope._replace(own=False),
    )
    if found["move"]:
        usual = maneuver(found["move"].title())
        roll.step = replace(usual, dc=dc if found["dc"] else usual.dc)
        roll.results = by_degree(usual)
    if found["whom"]:
        assert isinstance(roll.step, a.Check)
        roll.step = replace(roll.step, shared=True)
    if found["bonus"]:
        own = (f"action {scope.ability.lower()}",)
        roll.boons = (Bonus(("check",), found["bonus"][1:], type=found["type"], when=own),)
    if found["more"]:
        if not (dealt := _ANY_BUT_A_FUMBLE.fullmatch(found["more"])):
            return None
        roll.add((CRITICAL, SUCCESS, FAILURE), read_clause(dealt[1], roll.scope).steps)
    return Called(roll, unread=found["whom"] or "")


def maneuver(name: str) -> a.Check:
    """Grapple, Trip, Shove or Reposition, as anyone does it."""
    (check,) = next(action.steps for action in pathfinder().actions if action.name == name)
    assert isinstance(check, a.Check)
    return check
