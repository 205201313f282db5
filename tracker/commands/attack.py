"""Commands in which one creature acts on others: attack, use, cast and hit."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.commands.checks import take_attached_save
from tracker.commands.conditions import maybe_rider
from tracker.commands.mods import take_mod
from tracker.commands.scene import GROUPS, Scene, take_targets, take_who
from tracker.errors import Refused
from tracker.grammar.amounts import is_amount, take_damage
from tracker.grammar.prefixes import choose
from tracker.grammar.words import Words
from tracker.model.action import Action, AddEffect, Attack, Save, Summon
from tracker.model.commands import NO_MODS, AnnounceHit, UseAction
from tracker.model.creature import Creature
from tracker.model.state import Combatant
from tracker.rules.actions.options import options_for
from tracker.rules.actions.use import MAX_SLOT, action_named
from tracker.rules.d20.setup import check_typed_dc
from tracker.rules.d20.stat_bonuses import weapons_of
from tracker.text import folded


def _ahead(words: Words, keyword: str, take: Callable[[], object]) -> object:
    """Read what follows a later keyword, without moving: an action means nothing until its actor is known."""
    at, expected = words.at, len(words.expected)
    later = next((ahead for ahead in range(len(words.words) - at) if words.peek(ahead) == keyword), None)
    if later is None:
        return None
    words.at += later + 1
    try:
        found = take()
    finally:
        words.at = at
    del words.expected[expected:]
    return found


def _actors(words: Words, scene: Scene) -> list[Combatant]:
    named = _ahead(words, "by", lambda: take_targets(words, scene, "who acts"))
    if isinstance(named, tuple):
        return [scene.state.creatures[who] for who in named]
    return [scene.actor] if scene.actor else []


def _first(actors: list[Combatant]) -> Combatant:
    if not actors:
        raise Refused("It is nobody's turn. Add by WHO, or start the fight.")
    return actors[0]


def _maybe_action(words: Words, actor: Combatant) -> Action | None:
    actions = actor.creature.actions_by_name
    if name := words.maybe_pick(actions):
        return actions[name]
    # A later word of a name will do when nothing else fits: "breath" for Fire Breath.
    later = [name for name in actions if len(words.peek()) > 2 and f" {folded(words.peek())}" in folded(name)]
    if len(later) == 1:
        words.take()
        return actions[later[0]]
    return None


def _take_action(words: Words, actor: Combatant) -> Action:
    actions = actor.creature.actions_by_name
    return (
        _maybe_action(words, actor)
        or actions[choose(words.take("an action"), actions, f"an action of {actor.label}")]
    )


def attack(words: Words, scene: Scene) -> UseAction:
    return attack_on(words, scene, take_targets(words, scene))


def attack_on(words: Words, scene: Scene, targets: tuple[int, ...]) -> UseAction:
    words.expect(lambda: ("with", "by"))
    actors = _actors(words, scene)
    named = _ahead(words, "with", lambda: _take_action(words, _first(actors)))
    action = named if isinstance(named, Action) else action_named(_first(actors), "")
    if len(actors) > 1 and words.peek(-1) in GROUPS:  # a mob finishes off the fallen only if they are named
        targets = tuple(who for who in targets if not scene.state.creatures[who].is_down) or targets
    command = UseAction(tuple(actor.id for actor in actors), action.name if named else "", targets)
    return _finish(words, scene, command, actors[0], action)


def use(words: Words, scene: Scene) -> UseAction:
    actors = _actors(words, scene)
    actor = _first(actors)
    action, spell = _take_action_or_spell(words, scene, actor)
    command = UseAction(tuple(actor.id for actor in actors), action.name, spell=spell)
    return _finish(words, scene, command, actor, action)


def _take_action_or_spell(words: Words, scene: Scene, actor: Combatant) -> tuple[Action, Action | None]:
    """One of the actor's own actions or, failing that, a spell from the library, which is given twice."""
    start = words.at
    try:
        action = _maybe_action(words, actor)
    except Refused:  # "fire" begins two of its actions, but "fire bolt" is a spell
        shared = words.name_among(actor.creature.actions_by_name)[1]
        if meant := _longer_spell(words, scene, actor, shared):
            return meant, meant
        raise
    own_length, words.at = words.at - start, start
    is_lent = action and action.level is None and action not in actor.true_form.actions
    if is_lent and words.peek(-1) == "cast" and (named := _longer_spell(words, scene, actor, own_length - 1)):
        return named, named  # a spell may lend an action of its own name, which is used and not cast
    spell = None
    if action is None and (common := {action.name: action for action in scene.rules.actions}):
        spell = common.get(words.maybe_pick(common) or "")
    if spell is None and (action is None or words.peek(own_length) not in ("", "on", "by")):
        spell = _longer_spell(words, scene, actor, own_length)
    return spell or _take_action(words, actor), spell


def _longer_spell(words: Words, scene: Scene, actor: Combatant, than: int) -> Action | None:
    from tracker.library.spells import spell_names

    if words.name_among(spell_names(scene.rules))[1] <= than:
        return None
    return take_spell(words, scene, actor)


def take_spell(words: Words, scene: Scene, caster: Combatant) -> Action:
    """A spell as this creature casts it. A later `dc N` stands in for its spellcasting figures."""
    from tracker.library.spells import find_spell, spell_names

    name = words.pick(spell_names(scene.rules), "a spell that the library has")
    creature = caster.creature
    dc = _ahead(words, "dc", lambda: words.number("a DC", 1))
    if isinstance(dc, int):
        check_typed_dc(scene.rules, dc)
        creature = replace(creature.casting_with(creature.casting), spell_dc=dc, spell_attack=None)
    spell = find_spell(scene.rules, name, creature)
    if not _has_casting(creature) and _needs_figures(spell):
        raise Refused(f"{caster.label} has no spellcasting figures. Add its spell save DC, such as: dc 14")
    return spell


def _needs_figures(spell: Action) -> bool:
    """Its save may come only later, as an area's does."""
    from tracker.library.step_rewriting import all_steps

    later = all_steps(replace(spell, alternatives=(), triggers=()))
    return any(isinstance(step, Attack | Save) for step in later) and not any(
        isinstance(step, Summon) and step.hp is None for step in later
    )


def _has_casting(creature: Creature) -> bool:
    return creature.spell_dc is not None or creature.spell_attack is not None or len(creature.attributes) > 0


def _is_for_a_weapon(action: Action) -> bool:
    return any(type(step) is AddEffect and step.weapon for step in action.steps)


def _finish(words: Words, scene: Scene, command: UseAction, actor: Combatant, action: Action) -> UseAction:
    """The rest of the line, in any order."""
    options = options_for(actor.creature, action)
    extras = (*("dc",) * bool(command.spell), *("for",) * _is_for_a_weapon(action))
    while True:
        match words.accept("by", "slot", *(("with",) if command.targets else ("on",)), *extras):
            case "for":
                if not command.targets:
                    raise Refused("Name the weapon's bearer first: on WHO for WEAPON")
                bearer = scene.state.creatures[command.targets[0]]
                weapon = words.pick(weapons_of(bearer.creature), f"a weapon of {bearer.label}'s")
                command = replace(command, mods=replace(command.mods, weapon=weapon))
            case "by":
                take_targets(words, scene)
            case "with":
                if _take_action(words, actor).name != action.name:
                    raise Refused("Name one action.")
            case "on":
                command = replace(command, targets=take_targets(words, scene))
            case "slot":
                command = replace(command, slot=words.number("a slot's level", 1, MAX_SLOT))
            case "dc":
                words.number("a DC")
            case _:
                mods = take_mod(words, scene.rules, command.mods, options)
                if mods is None:
                    return command
                command = replace(command, mods=mods)


def hit(words: Words, scene: Scene) -> AnnounceHit:
    return hit_on(words, scene, take_who(words, scene, "a target").id)


def hit_on(words: Words, scene: Scene, target: int) -> AnnounceHit:
    total = words.number("the attack's total")
    damage, qualities = (
        take_damage(words, scene.rules, mods_follow=True) if is_amount(words.peek()) else ((), ())
    )
    # On the target's own turn it is somebody's opportunity attack.
    attacker = scene.actor if scene.actor and scene.actor.id != target else None
    if isinstance(named := _ahead(words, "by", lambda: take_who(words, scene, "the attacker")), Combatant):
        attacker = named
    command = AnnounceHit(attacker.id if attacker else None, target, total, damage, qualities)
    while not words.done:
        if (longer := _more_of_a_hit(words, scene, command, attacker)) is None:
            break
        command = longer
    words.expect(lambda: ("with", "save", "crit", "by", *scene.rules.conditions))
    return command


def _more_of_a_hit(
    words: Words, scene: Scene, command: AnnounceHit, attacker: Combatant | None
) -> AnnounceHit | None:
    rules = scene.rules
    match words.accept("crit", "by", "with", "slot", "and", ","):
        case "crit":
            return replace(command, critical=True)
        case "by":
            take_who(words, scene, "the attacker")
            return command
        case "with":
            if attacker is None:
                raise Refused("Say whose action it is: add by WHO.")
            action, spell = _take_action_or_spell(words, scene, attacker)
            return replace(command, action=action.name, spell=spell)
        case "slot":
            return replace(command, slot=words.number("a slot's level", 1, MAX_SLOT))
        case str():
            return command
    names_a_save = words.peek() in rules.saves and words.at_number(1)
    if not command.rider and (names_a_save or words.accept("save")):
        return replace(command, rider=take_attached_save(words, scene))
    options = []
    if attacker:
        used = command.spell or attacker.creature.actions_by_name.get(command.action) or Action("")
        options = options_for(attacker.creature, used)
    if mods := take_mod(words, rules, command.mods, options):
        if replace(mods, distance=None, cover="", knock_out=False, options=(), points=None) != NO_MODS:
            raise Refused(
                "An announced total already has its modifiers. Only cover, near and nonlethal apply."
            )
        return replace(command, mods=mods)
    condition = None if command.rider else maybe_rider(words, scene)
    return replace(command, rider=condition) if condition else None
