"""Limits that many passages share. They are put on after the entries, so that no recipe can drop one."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from scripts.bestiary.displacing import with_partings
from scripts.bestiary.endings import with_dismissal, with_offered_endings
from scripts.bestiary.mixes import with_every_mix
from scripts.bestiary.sight import sight_of
from tracker.importers.statblock.outcome import only_if
from tracker.importers.statblock.prose import one_line, pattern
from tracker.library.step_rewriting import every_step, with_steps_changed
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Area, Edge, Element, Trigger
from tracker.model.predicate import When
from tracker.rules.actions.particulars import needs_target

Steps = tuple[a.Step, ...]

# The words that say who has to save, and the condition that keeps a creature out of those.
_SEES = r"(?:that|and|target|creature|them) can see (?:the|it\b|each)"
_HEARS = r"(?:that|and) (?:can|able to) hear"
_SENSES = {
    "blinded": pattern(_SEES),
    "senses blind beyond": pattern(_SEES),
    "deafened": pattern(_HEARS),
    "unconscious": pattern(f"{_SEES}|{_HEARS}|and aware of it"),
}
_ENEMIES = pattern(r"(?:each|any) enemy|creature hostile to")
_WHILE_ABLE = pattern(r"isn't incapacitated|unless the [\w ]+ is incapacitated|have the incapacitated")
_OR_ITSELF = pattern(r"itself or (?:one|another) creature")
_ANOTHER = pattern(r"touches another creature")
_THAT_IT_SEES = r"s? (?:within \d+ feet )?(?:that )?(?:the [\w' -]+?|it|she) can see"
_IN_SIGHT = pattern(f"(?:creature|humanoid|beast|point|target|tree){_THAT_IT_SEES}")
_SOMEONE_IN_SIGHT = pattern(f"(?:creature|humanoid|beast|target){_THAT_IT_SEES}")
_SEES_ATTACKER = pattern(r"must see the attacker")
_MELEE_ONLY = pattern(r"hit by a melee attack|against one melee attack")
_NO_OTHER_TARGET = pattern(r"can't (?!use the same)[\w ]+ another target")
_COMES_FIRST = pattern(r"^The [\w ]+ (?:can use its|uses) ([\w ]+?)( if it can)?\. It then")
_WORTH_IT_ALONE = pattern(r"teleports|moves up to|can then fly|ink cloud|forms an opaque wall|whirlwind at")
_DRAINS_TO_DEATH = pattern(r"finishes a long rest\. The target dies if this effect reduces")
_SENDS_AWAY = pattern(r"dismisses them as a bonus action|bonus action to turn it back")
_SWALLOWS_THE_HELD = pattern(r"grappled by the \w+, that creature is swallowed")
_NO_TELEPORT = pattern(r"can't teleport")
_TELEPORTS = ("misty step", "dimension door", "teleport", "word of recall")
_MAGICAL = pattern(r"^(?:[^.]+\. )?[^.]*\b(?:magically (?!returns)|(?:a|this) magic)")


def with_limits(creature: Creature, name: str, source: str) -> Creature:
    """On the actions and the trait that the passage of this name has become."""
    text = one_line(source)
    at_someone = bool(_SOMEONE_IN_SIGHT.search(text) or _SEES_ATTACKER.search(text))
    sight = () if _OR_ITSELF.search(text) else sight_of(creature, of_the_other=at_someone)
    actions = (
        with_partings(creature, _limited(action, text, sight), text)
        if name in (action.name, action.pool)
        else action
        for action in creature.actions
    )
    if _WORTH_IT_ALONE.search(text):
        actions = (_with_idle_way(creature, each) if each.name == name else each for each in tuple(actions))
    senses = [f"not {condition}" for condition, words in _SENSES.items() if words.search(text)]
    traits = (
        _at_close_hand(with_aura_only_if(trait, senses)) if trait.name == name else trait
        for trait in creature.traits
    )
    return replace(creature, actions=tuple(actions), traits=tuple(traits))


def _limited(action: a.Action, text: str, sight: When) -> a.Action:
    if _ANOTHER.search(text):
        action = replace(action, needs=(*action.needs, "not itself"), range="touch, another creature")
    if action.level is not None:
        return action
    for condition, words in _SENSES.items():
        if words.search(text):
            action = _only_saving_if(action, f"not other {condition}")
    if action.kind == "trait" and _WHILE_ABLE.search(text):
        action = replace(action, needs=(*action.needs, "able"))
    if action.kind == "trait" and "'s true form" in text:
        action = replace(action, needs=(*action.needs, "not has disguised"))
    if _ENEMIES.search(text):
        action = replace(
            _only_saving_if(action, "enemy"), range=action.range.removesuffix(", those it picks")
        )
    if _IN_SIGHT.search(text) and action.range and "sight" not in action.range:
        both = action.range.replace("must see it", "each must see the other")
        seen = both if both != action.range else f"{both}, in its sight"
        action = replace(action, range=seen, needs=(*action.needs, *sight))
    if _SEES_ATTACKER.search(text):
        action = replace(action, needs=(*action.needs, *sight))
    if _NO_OTHER_TARGET.search(text) and not action.text:
        action = replace(action, text="While it holds someone, it uses this on nobody else.")
    if _DRAINS_TO_DEATH.search(text) and any(isinstance(step, a.Drain) for step in every_step(action)):
        lasts = "The maximum stays lower until a long rest, and at 0 the target dies."
        action = replace(action, text=f"{lasts} {action.text}".strip())
    if _MAGICAL.search(text) and "magical" not in action.qualities and not any(map(_swings, action.steps)):
        action = replace(action, qualities=(*action.qualities, "magical"))
    if _SWALLOWS_THE_HELD.search(text):
        # The usual way swallows whoever it holds, so a way that always does could only be wrong.
        action = replace(
            action, alternatives=tuple(way for way in action.alternatives if way.name != "swallow")
        )

    def mended(step: a.Step) -> a.Step:
        if isinstance(step, a.Guard) and _MELEE_ONLY.search(text):
            return replace(step, melee=True)
        if isinstance(step, a.AddEffect) and step.name == "restrained" and _NO_TELEPORT.search(text):
            warning = a.Note("It cannot teleport while it is held. Undo, unless you allow it.")
            watches = (Trigger(("acts",), (warning,), when=(f"action {way}",), says="") for way in _TELEPORTS)
            return replace(step, elements=(*step.elements, *watches))
        first = _COMES_FIRST.search(text)
        if isinstance(step, a.Note) and first and first[1] in step.text:
            words = f"it uses {first[1]}, if it can" if first[2] else f"it may use {first[1]}"
            return replace(step, text=f"Before these, {words}")
        if isinstance(step, a.Summon) and _SENDS_AWAY.search(text):
            return with_dismissal(step)
        return step

    return with_sound_holds(with_steps_changed(with_every_mix(action, text), mended))


def _with_idle_way(creature: Creature, action: a.Action) -> a.Action:
    """An area that also moves its user, or leaves something behind, can be used with nobody in it."""
    if not (action.area and needs_target(creature, action.steps)):
        return action
    rest = (step for step in action.steps if not needs_target(creature, (step,)))
    idle = a.Alternative("idle", (a.Note("Nobody is in its way."), *rest))
    return replace(action, alternatives=(*action.alternatives, idle))


def with_sound_holds(action: a.Action) -> a.Action:
    """What is true of every effect that holds a creature, whatever the passage says."""

    def mended(step: a.Step) -> a.Step:
        step = _freed_by_success(_breathing_again(_shut_away(_shaken_off_alone(_on_any_turn(step)))))
        step = with_offered_endings(step)
        return a.with_branches(step, lambda steps: _anchored(_dosed_afresh(_spared_first(steps))))

    return _with_top_steps(with_steps_changed(action, mended), _anchored)


def _shaken_off_alone(step: a.Step) -> a.Step:
    """A fear that is harder to shake off does not make other fears so."""
    if not isinstance(step, a.AddEffect):
        return step
    elements = (
        replace(each, when=("against_this",))
        if isinstance(each, Edge) and "turn" in each.when and each.on == ("save",)
        else each
        for each in step.elements
    )
    return replace(step, elements=tuple(elements))


def _freed_by_success(step: a.Step, has: str = "other held") -> a.Step:
    """One whom a success makes immune does not stay under an earlier use, whose end gives that immunity."""
    if not (isinstance(step, a.Save) and len(step.success) == 1 and step.failure):
        return step
    immunity, hold = step.success[0], step.failure[0]
    if not (isinstance(immunity, a.AddEffect) and isinstance(hold, a.AddEffect)):
        return step
    if not any(isinstance(each, Trigger) and immunity in each.steps for each in hold.elements):
        return step
    held = f"{has} {hold.name}"
    freed = a.RemoveEffect(hold.name, mine=True, when=(held,), says="")
    return replace(step, success=(*only_if(f"not {held}", (immunity,)), freed))


def _swings(step: a.Step) -> bool:
    """The quality of an action that attacks would make its weapon magical too."""
    return isinstance(step, a.Attack | a.Use)


def _shut_away(step: a.Step) -> a.Step:
    """Total cover lets its own source through, but no claw or breath reaches the swallowed.

    Nor can they reach anyone outside.
    """
    if isinstance(step, a.AddEffect) and step.name == "total cover" and step.during and not step.elements:
        warning = a.Note("From in there it cannot reach those outside. Undo, unless you allow it.")
        outward = "others", "not itself", "not other bears total cover"
        return replace(
            step,
            elements=(
                Trigger(("targeted",), (a.Cancel(),), when=("source",), says=""),
                Trigger(("aims",), (warning,), when=outward, says=""),
            ),
        )
    return step


def _on_any_turn(step: a.Step) -> a.Step:
    """The swallowed may also hurt their swallower in another's turn, with a reaction."""
    if not isinstance(step, a.AddEffect):
        return step
    heaves = [
        each for each in step.elements if isinstance(each, Trigger) and "dealt_to_source" in str(each.when)
    ]
    if len(heaves) != 1:
        return step
    return replace(step, elements=(*step.elements, replace(heaves[0], whose="anyone", says="")))


def _breathing_again(step: a.Step) -> a.Step:
    """The exhaustion that a hold without air has given goes with the hold. The sixth level is death."""
    if not (isinstance(step, a.AddEffect) and any(map(_suffocates, step.elements))):
        return step
    count = a.AddEffect("breathless", level=1, adds=True, says="")
    eased = (a.RemoveEffect("exhaustion", levels=1, when=(f"value breathless > {had}",)) for had in range(5))
    relief = Trigger(("effect_ends",), (*eased, a.RemoveEffect("breathless")), says="")
    elements = (
        replace(each, steps=(*each.steps, count)) if isinstance(each, Trigger) and _suffocates(each) else each
        for each in step.elements
    )
    return replace(step, elements=(*elements, relief))


def _suffocates(element: Element) -> bool:
    return isinstance(element, Trigger) and element.steps == (a.AddEffect("exhaustion"),)


def _with_top_steps(action: a.Action, change: Callable[[Steps], Steps]) -> a.Action:
    return replace(
        action,
        steps=change(action.steps),
        alternatives=tuple(replace(way, steps=change(way.steps)) for way in action.alternatives),
        triggers=tuple(replace(trigger, steps=change(trigger.steps)) for trigger in action.triggers),
    )


def _only_saving_if(action: a.Action, clause: str) -> a.Action:
    """An area passes over the others. To need the clause as well would warn against the whole use."""

    def limited(steps: Steps) -> Steps:
        return tuple(only_if(clause, (step,))[0] if isinstance(step, a.Save) else step for step in steps)

    needs = tuple(need for need in action.needs if need != clause or not action.area)
    return replace(_with_top_steps(action, limited), needs=needs)


def with_aura_only_if(trait: Trait, clauses: list[str]) -> Trait:
    def within(element: Element) -> Element:
        if not isinstance(element, Trigger):
            return element
        action = with_steps_changed(a.Action("", element.steps), _shaken_off_alone)
        steps = with_steps_changed(action, lambda step: _freed_by_success(step, "bears")).steps
        # After a clause about the source, "blinded" would read as the source's too.
        when = sorted(dict.fromkeys((*element.when, *clauses)), key=lambda clause: "source" in str(clause))
        return replace(element, steps=steps, when=tuple(when))

    def limited(element: Element) -> Element:
        if isinstance(element, Area):
            return replace(element, inside=tuple(map(within, element.inside)))
        return element

    return replace(trait, elements=tuple(map(limited, trait.elements)))


def _at_close_hand(trait: Trait) -> Trait:
    """The caster of a Spiritual Weapon is not beside what that hits."""
    elements = (
        replace(each, when=(*each.when, "not tag remote"))
        if isinstance(each, Trigger) and "not far" in each.when
        else each
        for each in trait.elements
    )
    return replace(trait, elements=tuple(elements))


def _spared_first(steps: Steps) -> Steps:
    """A victim that dies at 0 hit points must be stable before anything can be put on it."""
    return tuple(sorted(steps, key=lambda step: not (isinstance(step, a.Fate) and step.fate == "stable")))


def _dosed_afresh(steps: Steps) -> Steps:
    """A dose that puts to sleep replaces the last one, whose end, or waking by this damage, would end it."""
    for step in steps:
        if isinstance(step, a.AddEffect) and (step.name, step.during) == ("unconscious", "poisoned"):
            when = tuple(clause for clause in step.when if str(clause).startswith(("margin", "total")))
            last = a.RemoveEffect("poisoned", mine=True, when=when, says="")
            return (last, *steps) if when and last not in steps else steps
    return steps


def _anchored(steps: Steps) -> Steps:
    """What lasts `during` an effect is not given to one whom that effect has passed over."""

    def each() -> Iterator[a.Step]:
        effects: dict[str, a.AddEffect] = {}
        for step in steps:
            if not isinstance(step, a.AddEffect):
                yield step
                continue
            anchor = effects.get(step.during)
            effects[step.name] = step
            missed = anchor and (
                anchor.capacity
                or anchor.victims not in (None, step.victims)
                or set(anchor.when) - set(step.when)
            )
            is_asked = any(str(clause).startswith("other held") for clause in step.when)
            yield only_if(f"other held {step.during}", (step,))[0] if missed and not is_asked else step

    return tuple(each())
