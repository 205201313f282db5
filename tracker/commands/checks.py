"""Commands that call for a save, a check or a contest."""

from collections.abc import Collection

from msgspec.structs import replace

from tracker.commands.conditions import maybe_rider
from tracker.commands.mods import take_mod, take_mods
from tracker.commands.scene import Scene, credited, take_targets, take_who
from tracker.errors import Refused
from tracker.grammar.amounts import is_amount, take_damage
from tracker.grammar.prefixes import choose, matches
from tracker.grammar.save_dc import maybe_dc, spellings, take_attribute, take_dc, take_save
from tracker.grammar.words import Words
from tracker.model.action import FLAT
from tracker.model.commands import Attempt, CallCheck, CallSave, Contest
from tracker.model.element import QUALITIES
from tracker.rules.d20.stat_bonuses import origin_skills
from tracker.text import suggestion


def save(words: Words, scene: Scene) -> CallSave:
    return save_by(words, scene, take_targets(words, scene))


def save_by(words: Words, scene: Scene, targets: tuple[int, ...]) -> CallSave:
    rules = scene.rules
    command = CallSave(targets, take_save(words, rules), take_dc(words, rules))
    while True:
        if is_amount(words.peek()) and words.peek()[0] not in "+-" and not command.damage:
            damage, qualities = take_damage(words, rules, mods_follow=True)
            actor = command.actor or credited(scene, targets, hostile=True)
            command = replace(command, damage=damage, qualities=command.qualities + qualities, actor=actor)
        elif words.peek(1) != "cover" and words.accept("half"):
            command = replace(command, half=True)
        elif words.accept("basic"):
            command = replace(command, basic=True)
        elif quality := words.accept(*QUALITIES, *rules.qualities):
            command = replace(command, qualities=(*command.qualities, quality))
        elif words.accept("by"):
            command = replace(command, actor=take_who(words, scene).id)
        elif mods := take_mod(words, rules, command.mods):
            command = replace(command, mods=mods)
        elif not command.condition and (condition := maybe_rider(words, scene)):
            command = replace(command, condition=condition)
        elif mods := take_mod(words, rules, command.mods, _traits_to_name(scene, targets, "save")):
            command = replace(command, mods=mods)
        else:
            return command


def _traits_to_name(scene: Scene, targets: tuple[int, ...], test: str) -> list[str]:
    """Their optional traits that bear on such a test and cost nothing, such as a keen nose."""
    names = (
        trait.name
        for who in targets
        for trait in scene.state.creatures[who].creature.traits
        if trait.optional and not (trait.uses or trait.pool or trait.slot)
        if any(test in getattr(element, "on", ()) for element in trait.elements)
    )
    return list(dict.fromkeys(names))


def take_attached_save(words: Words, scene: Scene) -> CallSave:
    """`SAVE DC [DAMAGE] [half] [CONDITION [DURATION]]`, for whoever is hit."""
    command = CallSave((), take_save(words, scene.rules), take_dc(words, scene.rules))
    if is_amount(words.peek()):
        damage, qualities = take_damage(words, scene.rules, mods_follow=True)
        command = replace(command, damage=damage, qualities=qualities)
    share = words.peek(1) != "cover" and words.accept("half", "basic")
    words.accept("or")
    return replace(command, half=share == "half", basic=share == "basic", condition=maybe_rider(words, scene))


def known_skills(scene: Scene, targets: tuple[int, ...]) -> list[str]:
    """The rule set's skills, and any others or tools that these creatures have."""
    skills = list(scene.rules.skills)
    for who in targets:
        creature = scene.state.creatures[who].creature
        skills += [*creature.proficient, *creature.expert, *creature.half, *creature.skills]
        skills += origin_skills(scene.rules, creature)
    taken = scene.rules.saves.keys() | scene.rules.attributes.keys()
    return [skill for skill in dict.fromkeys(skills) if skill not in taken]


def take_own_skill(words: Words, known: Collection[str], what: str) -> str:
    """Where a skill may have any name, a slip of the finger must not quietly make a new one."""
    quoted, name = words.quoted, words.take(what).lower()
    if not name[:1].isalpha():
        raise Refused(f'"{name}" is not {what}.')
    if not quoted and (hint := suggestion(name, known, closeness=0.8)):
        raise Refused(f'"{name}" is new here.{hint} For a skill of that name, put it in quotes.')
    return name


def _take_skill(words: Words, scene: Scene, targets: tuple[int, ...]) -> Attempt:
    rules, skills = scene.rules, known_skills(scene, targets)
    attributes = spellings(rules, rules.attributes, words.peek())
    # Tools come last, so that "ca" or "per" is no less clear for them.
    name = words.accept(FLAT) or words.maybe_pick([*attributes, *skills]) or words.maybe_pick(rules.tools)
    if name is None:
        what, known = "a skill or an attribute", [*rules.attributes, *skills]
        name = (
            take_own_skill(words, known, what)
            if rules.any_skill or words.quoted
            else choose(words.take(what), known, what)
        )
    return Attempt(attribute=attributes[name]) if name in attributes else Attempt(skill=name)


def _take_using(words: Words, scene: Scene, attempt: Attempt, targets: tuple[int, ...]) -> Attempt:
    """`using ATTRIBUTE` and MODs, in either order."""
    traits = _traits_to_name(scene, targets, "check")
    mods = take_mods(words, scene.rules, attempt.mods, traits)
    if words.accept("using"):
        attempt = replace(attempt, attribute=take_attribute(words, scene.rules))
    return replace(attempt, mods=take_mods(words, scene.rules, mods, traits))


def check(words: Words, scene: Scene) -> CallCheck:
    return check_by(words, scene, take_targets(words, scene, "who tries"))


def check_by(words: Words, scene: Scene, targets: tuple[int, ...]) -> CallCheck:
    attempt = _take_skill(words, scene, targets)
    dc = maybe_dc(words, scene.rules)
    attempt = _take_using(words, scene, attempt, targets)
    if dc is None and (dc := maybe_dc(words, scene.rules)) is not None:
        attempt = _take_using(words, scene, attempt, targets)
    return CallCheck(targets, attempt, dc)


def passive(words: Words, scene: Scene) -> CallCheck:
    return replace(check(words, scene), passive=True)


def contest(words: Words, scene: Scene) -> Contest:
    contestants: list[tuple[int, Attempt]] = []
    while len(contestants) < 2 or not words.done:
        if contestants and not matches(words.peek(), scene.by_name):
            words.accept("vs", "against")
        side = take_targets(words, scene, "the rival" if contestants else "who tries")
        attempt = _take_using(words, scene, _take_skill(words, scene, side), ())
        contestants += [(who, attempt) for who in side]
    if len(dict(contestants)) < len(contestants):
        raise Refused("A contest takes two or more creatures, each once.")
    return Contest(tuple(contestants))
