"""The pieces that change a rule for their bearer, or lean on a spell, a Strike or a choice."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word, pathfinder
from tracker.importers.pathfinder.conduct import CONDUCT_RULE, conduct, marking
from tracker.importers.pathfinder.endings import LASTING
from tracker.importers.pathfinder.lost_actions import AFTER_REGAINING, paid_at_once
from tracker.importers.pathfinder.named_spells import SPELLS, spell_steps
from tracker.importers.pathfinder.notes import is_story, shown
from tracker.importers.pathfinder.phrases import damage_in, duration_of, qualities_in
from tracker.importers.pathfinder.pieces import (
    COMMON,
    HEALING_UNDONE,
    NEVER_FLANKED,
    TEMP_HP_GOES,
    Reader,
    Scope,
    Steps,
    after_a_rest,
    bearing,
    bonuses,
    compiled,
    keeps_up,
    off_guard_to_source,
    offer,
    offered_boost,
    read_piece,
)
from tracker.importers.pathfinder.subjects import on_itself
from tracker.model import action as a
from tracker.model import element as el


def _as_by_a_spell(found: re.Match[str], scope: Scope) -> Steps | None:
    """With no save of its own, it is as if that had failed."""
    steps = spell_steps(found["spell"], scope.dc, scope.ability)
    if not isinstance(steps[0], a.Save) or not is_story(found["to"] or ""):
        return None
    if found["again"]:
        return steps if scope.dc else None
    return (*steps[0].failure, *steps[1:], *(shown(found[0]),) * bool(found["to"]))


def _of_its_choice(found: re.Match[str], scope: Scope) -> Steps | None:
    options = re.split(r",? or |, ", found["these"] or found["those"])
    read = [read_piece(words, scope, COMMON) or () for words in options]
    offers = (offer(f"if it picks {words}", steps) for words, steps in zip(options, read, strict=True))
    return tuple(offers) if all(read) else None


def _striking(found: re.Match[str], scope: Scope) -> Steps | None:
    names = [name for name in scope.strikes if name.lower() == found[1].lower()]
    return (a.Use(names[0]),) if names else None


def _on_terms(found: re.Match[str], scope: Scope) -> Steps | None:
    """A bonus against what the tracker can tell is added, and any other is offered."""
    made, terms = bonuses(found["by"], found["type"], found["tests"]), found["terms"]
    if not made or len(made) > 1:
        return None
    if against := re.fullmatch(r"against (\w+) (spells|effects)", terms):
        kind = our_word(against[1])
        when = (f"deals {kind}",) if kind in pathfinder().damage_types else qualities_in([kind])[:1]
        when += ("spell",) * (against[2] == "spells")
        return bearing(scope, replace(made[0], when=when)) if when and when != ("spell",) else None
    if not (made[0].only and is_story(terms)):
        return None
    return bearing(scope, offered_boost(made[0], f"to {found['tests']} {terms}", f"uses {made[0].only[0]}"))


def _returning(found: re.Match[str], scope: Scope) -> Steps:
    hurt = a.Damage(damage_in(found[0]))
    again = after_a_rest((hurt,), f"the damage again every {found['every']}")
    return hurt, a.AddEffect(f"bouts of {scope.ability}", elements=(again,))


def _only_by_magic(found: re.Match[str], scope: Scope) -> Steps:
    """The tracker is not told what heals, so it offers to take the healing back."""
    whole = a.RemoveEffect(scope.effect, when=("missing_hp = 0",))
    checks = offer("if that was not magic", (HEALING_UNDONE,), (whole,) * bool(found[1]))
    return bearing(scope, el.Trigger(("healed",), (checks,), says="only magic heals it"))


def _in_the_aura(found: re.Match[str], scope: Scope) -> Steps | None:
    steps, within = read_piece(found[1], scope, COMMON), (f"within {scope.ability.lower()}",)
    paid = tuple(map(on_itself, paid_at_once(steps or ())))
    again = el.Trigger(("turn_start",), paid, order=AFTER_REGAINING, when=within)
    return (a.AddEffect(f"held by {scope.ability}", elements=(again,)),) if steps else None


_NOR_BY_ITS_SOURCE = el.Trigger(("targeted",), (a.Cancel(),), when=("source",), says="")  # whom cover lets by
_NO_RECOVERY = el.Degree(("check",), (a.FLAT,), True, when=("action confused",), says="damage cannot end it")


def _slow_to_heal(found: re.Match[str], _: Scope) -> Steps:
    harder = el.Bonus(("check",), f"-{found[2]}", (a.FLAT,), when=(f"action {found[1]}",))
    return (a.AddEffect("slow to heal", elements=(harder,)),)


def _off_guard_to_its_kin(found: re.Match[str], _: Scope) -> Steps:
    """No stat block says who those are."""
    lower = a.Boost((el.Bonus(("defence",), "-2", type="circumstance"),))
    when = ("others", "other with_source", "not off-guard")
    asks = el.Trigger(
        ("before_attacked",), (lower,), offer=True, when=when, says=f"offered: to {found[1]} too"
    )
    return (a.AddEffect("off-guard to some", elements=(off_guard_to_source(), asks)),)


def _passing_hp(found: re.Match[str], scope: Scope) -> Steps:
    lapses = a.AddEffect(scope.effect, duration_of(found[2]), (TEMP_HP_GOES,))
    return a.TempHp(found[1].replace(" ", "")), lapses


def _unwaking(_: re.Match[str], scope: Scope) -> Steps | None:
    asleep = keeps_up(a.AddEffect("unconscious", during=scope.ability))
    return (a.AddEffect("cannot wake", elements=(asleep,)),) if scope.has_stages else None


_PIECES: dict[str, Reader] = {
    r"off-guard to {SELF} and to (\w+s)": _off_guard_to_its_kin,
    r"no longer grabbed(?: or restrained)?": lambda _, scope: (
        None if scope.own else tuple(a.RemoveEffect(grip, mine=True) for grip in ("grabbed", "restrained"))
    ),
    r"({DICE}) temporary (?:hit points|hp) that last for ({SPAN})": _passing_hp,
    r"all-around vision": lambda _, scope: bearing(scope, NEVER_FLANKED),
    r"can't (?:awaken|wake up|be awakened)(?: as long as [\w ]+ this stage)?": _unwaking,
    CONDUCT_RULE: lambda found, _: conduct(found[0]),
    r"transforms into (?!.*\d)(?:(?!, and).){1,100}": lambda found, scope: (
        None if scope.own else (replace(marking(found[0]), tags=(LASTING,)),)
    ),
    r"afflicted with [^,]{1,40} curse": lambda _, scope: (a.AddEffect(scope.effect, tags=("curse",)),),
    r"(?:affected (?:as though )?by|(?:suffers )?the effects of) (?:an? |the )?(?:[123]\w\w-rank )?"
    rf"(?P<spell>{SPELLS})(?: spell)?(?P<to> to [\w ]+)?"
    r"(?P<again>, and it must attempt a second [\w ]*save[\w ]*)?": _as_by_a_spell,
    r"(?:receives? )?[\w§' ]{3,40}'s choice of (?P<these>.+)"
    r"|either (?P<those>.+) \([^()]*choice\)": _of_its_choice,
    r"(?:{SELF} |they |it )?makes? an? ([\w ]{2,30}) strike"
    r" against (?:it|the (?:target|creature))": _striking,
    r"an? (?P<by>[-–+]\d) (?P<type>status|circumstance) (?:bonus|penalty) to (?P<tests>[\w ]+?)"
    r" (?P<terms>(?:against|involving) [\w ]{3,40})": _on_terms,
    r"(?-i:{DAMAGE}) every (?P<every>hour|day|{SPAN})": _returning,
    r"can't regain hit points except [\w ]*magic( until [\w ]*maximum hit points)?": _only_by_magic,
    r"(\w+ \d) each time it starts its turn (?:with)?in the aura": _in_the_aura,
    r"can't attempt a flat check to recover from confusion(?: whenever [\w ]+)?": lambda _, scope: (
        a.AddEffect("deeply confused", elements=(_NO_RECOVERY,), during="confused"),
    ),
    r"the DC to recover from (persistent \w+)(?: damage)? is increased by (\d)": _slow_to_heal,
    r"(?:its|their) ({SKILLS}) checks are one degree worse": lambda found, scope: bearing(
        scope, el.Degree(("check",), (found[1].lower(),), shift=-1)
    ),
    r"reduces all (?:its|their) resistances by (\d+)|(?:its|their) resistances reduced by (\d+)": (
        lambda found, scope: bearing(scope, el.DamageRule("erode", amount=found[1] or found[2]))
    ),
    r"(?:{SELF}'s|its|their) AC (?:drops|rises) to (\d+)": lambda found, scope: (
        a.AddEffect(
            scope.ability, elements=(el.Bonus(("defence",), f"{{defence*-1+{found[1]}}}"),), to="self"
        ),
    ),
    r"can't act,(?: [\w ]+,)? or be targeted": lambda _, scope: bearing(
        scope, el.Restriction(("anything", "being_targeted")), _NOR_BY_ITS_SOURCE
    ),
    r"loses any ({CONDITIONS}) condition(?: it has)?": lambda found, _: (a.RemoveEffect(our_word(found[1])),),
    r"(?:becomes? )?flesh again|recovers and isn't slowed": lambda *_: (a.RemoveEffect("petrified"),),
    r"remains petrified[\w ]*|the petrification is permanent(?:, and [\w' ]+ more saves)?": (
        lambda found, _: (shown(found[0]),)
    ),
    r"returns to the stage before": lambda _, scope: (a.RemoveEffect(scope.ability, levels=1),),
    r"(?:the|its|their) (?:action|attempt) is(?:n't)? disrupted": lambda found, _: (shown(found[0]),),
}
PIECES = [*COMMON, *compiled(_PIECES)]
