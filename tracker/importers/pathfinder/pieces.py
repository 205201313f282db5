"""The things that can befall a creature, each of which is read from all of its words or not at all."""

import re
import textwrap
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word, pathfinder
from tracker.importers.pathfinder.notes import is_story, shown
from tracker.importers.pathfinder.phrases import (
    CONDITIONS,
    DAMAGE,
    DICE,
    SKILLS,
    SPAN,
    TYPES,
    count_of,
    damage_in,
    pattern,
)
from tracker.importers.pathfinder.subjects import SELF, as_printed
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.predicate import Combination, When

Steps = tuple[a.Step, ...]
MOVED = "The target is"  # opens the note of a push, which leaves the GM only the map
DEALT = "{damage}"  # as temporary hit points, until the type of that damage is known
# Of a flat check.
ENDS_BURNING = Combination(any=tuple(f"action persistent {kind}" for kind in pathfinder().damage_types))
NEVER_FLANKED = el.Restriction(conditions=("flanked",))
HEALING_UNDONE = a.Drain(max_hp=False, dice="{healing}", hit_points=True)
TEMP_HP_GOES = el.Trigger(
    ("effect_ends",), (a.TempHp("0", replaces=True, own=True),), says="with its temporary hp"
)
_LONGEST_TERMS = 70


class Scope(NamedTuple):
    """What a clause may refer to."""

    ability: str
    afflictions: tuple[str, ...] = ()  # the names of the creature's own
    dc: int = 0  # of the save that it follows
    own: bool = False  # "it" is the creature itself
    is_aura: bool = False
    save: str = ""  # the one that it follows
    strikes: tuple[str, ...] = ()  # the names of the creature's
    others: tuple[str, ...] = ()  # and of its other abilities
    has_stages: bool = False

    @property
    def effect(self) -> str:
        """The name for what it leaves. Being in an aura, or at a stage, has taken the ability's own."""
        return f"effect of {self.ability}" if self.is_aura or self.has_stages else self.ability


def immunity(ability: str) -> str:
    return f"immune to {ability}"[:100]


def off_guard_to_source() -> el.Bonus:
    return el.Bonus(("defence",), "-2", type="circumstance", when=("source",))


def flat_check(dc: int, on: el.Moment, when: When = ()) -> el.Trigger:
    """What the bearer begins is lost unless it passes."""
    return el.Trigger((on,), (a.Check((a.FLAT,), dc, failure=(a.Cancel(),)),), when=when)


def offer(terms: str, steps: Steps, otherwise: Steps = ()) -> a.Offer:
    is_own = all(getattr(step, "to", "") == "self" for step in steps if not isinstance(step, a.Note))
    terms = textwrap.shorten(as_printed(terms), _LONGEST_TERMS, placeholder="…")
    return a.Offer(terms, steps, otherwise, "self" if is_own else "target")


def offered_boost(bonus: el.Bonus, terms: str, *when: str) -> el.Trigger:
    """For a roll on terms that only the table can judge."""
    says = f"offered: {int(bonus.amount):+} {as_printed(terms)}"
    return el.Trigger(("before_test",), (a.Boost((bonus,)),), offer=True, when=when, says=says)


def after_a_rest(steps: Steps, says: str) -> el.Trigger:
    """The tracker keeps no time between fights, so it asks then."""
    return el.Trigger(("rests",), steps, offer=True, says=says)


def keeps_up(effect: a.AddEffect) -> el.Trigger:
    """It puts the condition back whenever something may have eased it."""
    return el.Trigger(
        ("turn_end", "damaged", "healed", "rests"),
        (replace(effect, elements=(), when=()),),
        order=9,
        when=(f"value {effect.name} < {effect.level}" if effect.level else f"not {effect.name}",),
        says=f"stays {effect.name} {effect.level or ''}".strip(),
    )


def counts_as_an_attack(count: int = 1) -> a.AddEffect:
    """The rule set's multiple attack penalty counts attack rolls, and this adds what that lacks."""
    more = (
        el.Bonus(("attack", "check"), amount, when=("attack", agile, made), says="")
        for agile, step in (("agile", 4), ("not agile", 5))
        for made, amount in (
            ("attacks = 0", f"{{value: 0,-{step},-{2 * step}}}"),
            ("attacks = 1", f"-{step}"),
        )
    )
    ends = el.Trigger(("turn_end",), (a.RemoveEffect(),), says="counts for the multiple attack penalty")
    return a.AddEffect("attack without a roll", elements=(*more, ends), to="self", level=count, adds=True)


def bearing(scope: Scope, *elements: el.Element) -> Steps:
    return (a.AddEffect(scope.effect, elements=elements),)


def _condition(found: re.Match[str], _: Scope) -> Steps | None:
    name = our_word(found[1])
    has_levels = bool(pathfinder().conditions[name].levels)
    if (found[2] and not has_levels) or not is_story(found[3] or ""):
        return None
    if (found[3] or "").endswith("light"):  # which only the map knows
        return (a.AddEffect(name, note=found[3].strip()),)
    if "d" in (found[2] or ""):
        return (a.AddEffect(name, level=found[2]),)
    level = int(found[2] or has_levels)
    return (a.AddEffect(name, level=level, when=(f"other value wounded < {level}",) * (name == "wounded")),)


def _damage(found: re.Match[str], _: Scope) -> Steps | None:
    return (a.Damage(parts),) if (parts := damage_in(found[0].lower())) else None


def _ongoing(found: re.Match[str], scope: Scope) -> Steps | None:
    moment: el.Moment = "turn_end" if found["edge"] == "end" else "turn_start"
    parts = damage_in(found[0])
    return bearing(scope, el.Trigger((moment,), (a.Damage(parts),))) if parts else None


def _moved(found: re.Match[str], _: Scope) -> Steps | None:
    return (shown(f"{MOVED} {found[0]}"),) if is_story(found[0]) else None


_TESTS: dict[str, tuple[tuple[el.Stat, ...], tuple[str, ...]]] = {
    "ac": (("defence",), ()),
    "attack": (("attack",), ()),
    "damage": (("damage",), ()),
    **dict.fromkeys(("saves", "saving throws"), (("save",), ())),
    "checks": (("attack", "save", "check"), ()),
    "skill checks": (("check",), ()),
    "dcs": (("dc",), ()),
    **{f"{save} saves": (("save",), (save,)) for save in pathfinder().saves},
    **{skill: (("check",), (skill,)) for skill in pathfinder().skills},
    **{
        f"{name.lower()}-based skill checks": (("check",), (key,))
        for key, name in pathfinder().attributes.items()
    },
}


def bonuses(amount: str, kind: str, tests: str) -> tuple[el.Bonus, ...] | None:
    """From such as "-1", "status" and "AC and Will saves"."""
    made = []
    for words in re.split(r",? and |, ", tests.lower()):
        test = re.sub(r"^(?:its |their |all )|(?: rolls)$|(?<!skill)(?<=\w) checks$", "", words)
        if test not in _TESTS:
            return None
        on, only = _TESTS[test]
        made.append(el.Bonus(on, amount.replace("–", "-").lstrip("+"), only, kind.strip().lower()))
    return tuple(made)


def _bonus(found: re.Match[str], scope: Scope) -> Steps | None:
    made = bonuses(found[1], found[2] or "", found[3])
    return bearing(scope, *made) if made else None


def _defence(found: re.Match[str], scope: Scope) -> Steps | None:
    kind = re.search(rf"{TYPES}|(?:un)?holy", found[0].lower())
    amount = re.search(r"\d+", found[0])
    assert kind and amount
    change: el.DamageChange = "vulnerable" if "weakness" in found[0].lower() else "resist"
    if kind[0].endswith("holy"):
        return bearing(scope, el.DamageRule(change, amount=amount[0], first=True, when=(kind[0],)))
    return bearing(scope, el.DamageRule(change, (our_word(kind[0]),), amount[0]))


def _immune(found: re.Match[str], scope: Scope) -> Steps | None:
    """Its tags say how far it goes: only to one condition, or only against this one creature."""
    to = found["to"] or ""
    only = re.match(rf"(?i)being ({CONDITIONS}) by ", to)
    stems = "|".join(re.escape(word[:5]) for word in scope.ability.lower().split() if len(word) > 2)
    is_this = re.search(rf"{stems or '$^'}|\b(?:this|the) (?:effect|ability|aura)$|^all ", to.lower())
    if to and not is_this:
        return None
    is_its_own = re.match(r"(?i)(?:§|this |that )\S+'s", to)
    tags = (*([our_word(only[1])] if only else ()), *["one source"] * bool(is_its_own))
    return (a.AddEffect(immunity(scope.ability), tags=tags),)


def _exposed(found: re.Match[str], scope: Scope) -> Steps | None:
    """The prose may leave the creature's own name out of the affliction's."""
    words = found[1].lower().replace("§", "").replace("_", " ").removeprefix("the ")
    names = [name for name in scope.afflictions if f" {name.lower()}".endswith(f" {words}")]
    return (a.Use(names[0]),) if len(names) == 1 else None


def _wasted(found: re.Match[str], scope: Scope) -> Steps:
    lost = a.Count("actions", str(-count_of(found[1] or "1")))
    return bearing(scope, el.Trigger(("turn_start",), (lost, a.RemoveEffect()), order=3))


def _forbidding(what: el.Forbidden) -> Callable[[re.Match[str], Scope], Steps]:
    return lambda _, scope: bearing(scope, el.Restriction((what,)))


def _fumbling(found: re.Match[str], scope: Scope) -> Steps:
    kinds = tuple(re.findall("concentrate|manipulate", found[1]))
    return bearing(scope, flat_check(int(found[2]), "beginning", (Combination(any=kinds),)))


def _recharged(found: re.Match[str], _: Scope) -> Steps:
    return (a.RemoveEffect(f"{found[1]} recharging", "self"),)


_HP = r"(?:healing(?: hit points| hp)?|hit points|hp)"
_FLAT = r"must succeed at a DC (\d{1,2}) flat check"
Reader = Callable[[re.Match[str], Scope], Steps | None]
_PIECES: dict[str, Reader] = {
    r"(?:the )?({CONDITIONS})(?: (\d(?:d\d)?))?(?: condition)?"
    r"( (?:by|with|in) (?:{SELF}|the \w+|awe|any light))?": _condition,
    r"(?:an? (?:additional|extra) )?(?-i:{DAMAGE})": _damage,
    r"dealing (?-i:{DAMAGE}) to the (?:creature|target)": lambda found, scope: (
        None if scope.own else _damage(found, scope)
    ),
    r"(?-i:{DAMAGE}) at the (?P<edge>start|end) of each of (?:its|their) turns": _ongoing,
    r"unaffected|no (?:ill )?effects?|no damage|carrier(?: with no (?:ill )?effects?)?"
    r"|(?:suffer an effect described in .{3,30} entry)": lambda *_: (),
    r"cursed": lambda _, scope: (a.AddEffect(scope.effect, tags=("curse",)),),
    r"the affliction ends": lambda _, scope: (a.RemoveEffect(scope.ability),),
    r"visible": lambda *_: (a.RemoveEffect("invisible"),),
    r"dead|death|dies?|slain": lambda *_: (a.Fate("dead"),),
    r"(?:pushed|pulled|shoved|teleported|knocked (?:back|away))(?: (?:(?!\band\b)[^,;()]){1,70})?": _moved,
    r"pushes the (?:target|creature|opponent) ((?:(?!\band\b)[^,;()]){1,70})": lambda found, _: (
        (shown(f"{MOVED} pushed {found[1]}"),) if is_story(found[1]) else None
    ),
    r"regains? one expended (?:\w+ )?spell slot": lambda *_: (a.Count("slot", "1"),),
    r"(?:an? )?[-–](\d{1,2})(?:-foot)? (status |circumstance"
    r" )?penalty to (?:all )?(?:its |their )?(\w+ )??speeds?": (
        lambda found, _: (a.AddEffect(f"-{found[1]} feet {found[2] or ''}{found[3] or ''}Speed"),)
    ),
    r"an? ([-–+]\d) (status |circumstance |item )?(?:bonus|penalty) (?:to|on) ([\w ,-]{2,90})": _bonus,
    r"(?:weakness|resistance) (?:to {KIND} \d{1,2}|\d{1,2} to {KIND})(?: damage)?"
    r"|{KIND} (?:weakness|resistance) \d{1,2}": _defence,
    r"(?:temporarily )?immune(?: to (?P<to>(?:(?! for | until )[\w§' !-]){1,60}))?": _immune,
    r"(?:exposed to |exposing (?:it|them|the target|all adjacent creatures) to )?"
    r"(?:its |their |{SELF}'s )?([\w§' -]{3,50})": _exposed,
    r"({DICE}) temporary (?:hit points|hp)": lambda found, _: (a.TempHp(found[1].replace(" ", "")),),
    r"temporary (?:hit points|hp) equal to the damage(?: dealt)?": lambda _, scope: (
        (a.TempHp(DEALT),) if scope.own else None
    ),
    r"(?:regains?|regaining|heals?|recovers?) ({DICE}) {HP}": lambda found, _: (
        a.Heal(found[1].replace(" ", "")),
    ),
    r"regains? (?:(?:an equal|the same) number of hit points|hit points equal to the damage(?: dealt)?)": (
        lambda _, scope: (a.Drain(max_hp=False, heals="all"),) if scope.own else None
    ),
    r"regains (\d{1,3}) healing as its next turn starts": lambda found, scope: bearing(
        scope, el.Trigger(("turn_start",), (a.Heal(found[1]), a.RemoveEffect()))
    ),
    r"regains the action it spent to [\w ]{3,40}": lambda *_: (a.Count("actions", "1"),),
    r"fast healing (\d{1,2})": lambda found, scope: bearing(
        scope, el.Modifier("fast_healing", amount=found[1])
    ),
    r"(?:must )?(?:waste|spend) (?:(\d) actions? on its next turn|its next action"
    r"|the first action of (?:its|their) next turn)(?: doing nothing but)? \w+ing": _wasted,
    # Air is not counted.
    r"(?:must hold (?:its|their) breath(?: or begin suffocating)?|begins? suffocating"
    r"|loses? (?:\d|\dd\d) rounds'? worth of air(?: if they fail the save)?)": lambda found, _: (
        shown(found[0]),
    ),
    r"can't speak(?: \(including to cast a spell\))?": _forbidding("speech"),
    r"can't (?:use|take) reactions": _forbidding("reactions"),
    r"can(?:'t| no longer) (?:regain|recover) hit points(?: via any means(?:, such as [^.]{1,90})?)?": (
        _forbidding("healing")
    ),
    r"must roll twice and take the worse result on all checks": (
        lambda _, scope: bearing(scope, el.Edge(el.ALL_TESTS, "disadvantage"))
    ),
    r"{FLAT} to cast a spell( unless [\w ]+ has the subtle trait)?": lambda found, scope: bearing(
        scope, flat_check(int(found[1]), "casting", ("not subtle",) * bool(found[2]))
    ),
    r"if (?:you|it|the creature) attempts? an? ((?:concentrate or )?manipulate) action(?: while affected)?, "
    r"(?:you|it) {FLAT} or (?:it's|the action is) lost"
    r"(?:; roll the check after spending [^.]{1,60})?": _fumbling,
    r"off-guard (?:to|against) {SELF}": lambda *_: (
        a.AddEffect("off-guard to one foe", elements=(off_guard_to_source(),)),
    ),
    r"the (?:triggering )?(?:attack|blow|strike) becomes a normal hit": lambda *_: (
        a.Boost((el.Degree(("attacked",), was="critical success", becomes="success"),)),
        replace(
            shown("If a critical hit's damage was given doubled, undo and give it plain"), when=("announced",)
        ),
    ),
    r"(?:its|their) (?-i:([A-Z][\w ]{2,40})) recharges": _recharged,
}
_NAMES = {
    "CONDITIONS": CONDITIONS,
    "DAMAGE": DAMAGE.pattern,
    "DICE": DICE,
    "FLAT": _FLAT,
    "HP": _HP,
    "KIND": f"(?:{TYPES}|holy|unholy)",
    "SELF": SELF,
    "SKILLS": SKILLS,
    "SPAN": SPAN,
}


def compiled(pieces: dict[str, Reader]) -> list[tuple[re.Pattern[str], Reader]]:
    return [
        (pattern(re.sub(r"\{([A-Z]+)\}", lambda found: _NAMES[found[1]], words)), read)
        for words, read in pieces.items()
    ]


COMMON = compiled(_PIECES)


def read_piece(words: str, scope: Scope, pieces: list[tuple[re.Pattern[str], Reader]]) -> Steps | None:
    """`words` come after the subject and its verb, and before the ending."""
    for known, read in pieces:
        if (found := known.fullmatch(words)) and (steps := read(found, scope)) is not None:
            return steps
    return None
