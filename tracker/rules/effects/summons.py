"""Creatures that an action brings into the fight."""

from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.action import Summon
from tracker.model.creature import Creature
from tracker.model.events import EffectAdded
from tracker.model.state import Combatant, Effect, Recruit
from tracker.rules.actions.run import ActionRun
from tracker.rules.context import Context
from tracker.rules.d20.stat_bonuses import size_rank
from tracker.rules.effects.binding import bound
from tracker.rules.effects.durations import timed
from tracker.rules.effects.forms import warn_of_limits
from tracker.rules.effects.lifecycle import end_effects, release_if_idle
from tracker.rules.elements.predicate import number
from tracker.rules.elements.situation import Uncertain
from tracker.rules.joining import SUMMONS, bind_summon, check_recruits, join
from tracker.rules.turns.order import put_beside

UNTIL_DISPELLED = "until dispelled"  # a tag: though it has no duration, its spell goes on


def summon(run: ActionRun, path: str, step: Summon) -> None:
    fight, user = run.fight, run.fight[run.fight[run.actor].owner or run.actor]
    if not run.applies(step):
        return
    if fight.chances:
        raise Uncertain("Others join the fight.")
    situation, creature = run.situation(), _stat_block(run, step)
    hp = None if step.hp is None else max(number(step.hp, situation), 1)
    if hp and not step.of_source:
        creature = replace(creature, hp=hp, hit_dice="")
    if step.defence is not None:
        creature = replace(creature, defence=number(step.defence, situation))
    dice = parse(run.amount(str(step.count)))
    count = fight.roll(dice.text, path, run.actor, "roll", run.action.name).total if dice.pools else dice.flat
    count = min(count, run.mods.points or count)
    if count < 1:
        return
    recruit = Recruit(
        creature,
        count,
        "foe" if (_source(run) if step.of_source else user).side == "foe" else "ally",
        hp=hp if step.of_source else None,
        initiative=user.initiative if step.shares_initiative or step.own_copy else None,
        hidden=user.hidden,
        group=f"{run.action.name} {len(fight.state.creatures)}" if count > 1 and not step.own_copy else "",
        alias=user.alias if step.own_copy else "",
    )
    check_recruits(fight.rules, fight.state, [recruit])
    upheld = run.is_upheld_by(user.id)
    bond = Effect(
        0,
        run.action.name,
        elements=bound(step.elements, situation),
        source=user.id,
        concentration=upheld,
        tags=step.tags,
        magical="magical" in run.action.qualities,
        slot=run.slot or run.action.level,
        steadfast=not (upheld or step.duration.rounds or UNTIL_DISPELLED in step.tags),
        spell="" if run.action.level is None else run.action.name,
    )
    for earlier in fight.state.fighters() if step.replaces else ():
        if earlier.summoned:
            end_effects(
                fight, earlier.id, lambda old: (old.name, old.source) == (bond.name, user.id), "replaced"
            )
    for who in reversed(join(fight, [recruit], summoned=True)):
        if step.shares_initiative and user.initiative is not None:
            put_beside(fight, who, user.id, after=True)
        if (
            upheld
            or step.replaces
            or step.elements
            or step.duration.rounds
            or step.duration.until
            or step.duration.source
        ):
            bind_summon(fight, who, timed(fight, bond, step.duration, user.id))


def sustain(fight: Context, who: int, longer: Effect) -> None:
    """The summons that holds it now lasts as long as this effect."""
    for bond in fight[who].effects:
        if SUMMONS in bond.tags and (bond.expiries or bond.concentration):
            fight.emit(EffectAdded(who, replace(bond, concentration=False, expiries=longer.expiries)))
            if bond.concentration:
                release_if_idle(fight, bond.source)


def _source(run: ActionRun) -> Combatant:
    return run.fight[run.source or run.actor]


def _stat_block(run: ActionRun, step: Summon) -> Creature:
    """What is summoned is worth no XP of its own. Copies share what the whole was worth."""
    rules, own = run.fight.rules, run.fight[run.actor].true_form
    if step.of_source:
        return replace(_source(run).true_form, xp=0, character=False)
    if step.own_copy:
        smaller = (
            rules.sizes[max(size_rank(rules, own.size) - 1, 0)].capitalize() if rules.sizes else own.size
        )
        return replace(own, size=smaller, xp=own.xp // 2)
    named = next((form for form in own.forms if form.name == step.creature), None)
    creature = named or step.stat_block or run.mods.form
    if step.likeness and run.targets.named:
        original = run.fight[run.targets.named[0]].true_form
        creature = replace(original, name=f"Copy of {original.name}", character=False)
    if creature is None:
        raise Refused(f"Say what {run.action.name} brings, such as: into wolf")
    if step.limits:
        warn_of_limits(run, run.actor, step.limits, creature)
    return replace(creature, xp=0, type=step.type or creature.type)
