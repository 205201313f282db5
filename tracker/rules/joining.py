"""Creatures joining a fight, at once or in waves, and changes to who they are."""

from collections.abc import Sequence

from msgspec import json
from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model import events as e
from tracker.model.action import Duration, Fate
from tracker.model.base import MAX_CREATURES, MAX_STAT
from tracker.model.commands import Add, CallWave, Details, Edit, GiveAction, SetDetails
from tracker.model.creature import Creature
from tracker.model.element import Trigger
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect, Recruit, State, Status
from tracker.rules.actions.resources import count
from tracker.rules.context import Context
from tracker.rules.damage import dying_track
from tracker.rules.effects.durations import timed
from tracker.rules.effects.lifecycle import add_effect, follow_change
from tracker.rules.effects.max_hp import base_max_hp, max_hp_from
from tracker.rules.elements.index import index_of
from tracker.rules.elements.pools import grown_slot, pools_of
from tracker.rules.labels import is_personal
from tracker.rules.newcomers import Newcomer, identities, public_labels
from tracker.rules.turns.order import roll_initiative, take_places
from tracker.rules.validation import check_creature, check_name

LAIR = "Lair"
SUMMONS = "summons"  # the tag of the effect that holds a summoned creature
LEAVES = Trigger(("effect_ends",), (Fate("gone"),), says="leaves when this ends")
MAX_JOINING = 48 * 2**20  # bytes


def check_recruits(rules: RuleSet, state: State, recruits: Sequence[Recruit]) -> None:
    """Refuse those who could not join this fight."""
    if len(state.creatures) + sum(recruit.count for recruit in (*state.reserves, *recruits)) > MAX_CREATURES:
        raise Refused(f"A fight may have at most {MAX_CREATURES:,} creatures, counting those who have left.")
    # Each creature's stat block is written whole into the journal.
    if sum(recruit.count * len(json.encode(recruit)) for recruit in recruits) > MAX_JOINING:
        raise Refused(
            f"Creatures that join together may have at most {MAX_JOINING // 2**20} MB of stat blocks."
        )
    for recruit in recruits:
        check_creature(rules, recruit.creature)
        if recruit.count < 1 or recruit.side == "lair":
            raise Refused(f"Add at least one {recruit.creature.name}, to the party, its allies or its foes.")
        if recruit.alias:
            check_name(recruit.alias)


def add(fight: Context, command: Add) -> None:
    state = fight.state
    check_recruits(fight.rules, state, command.recruits)
    now = max(state.round, 1)
    if later := tuple(recruit for recruit in command.recruits if (recruit.wave or 0) > now):
        fight.emit(e.ReservesChanged(state.reserves + later))
    join(fight, [replace(new, wave=None) for new in command.recruits if (new.wave or 0) <= now])


def call_wave(fight: Context, _: CallWave) -> None:
    if not fight.state.reserves:
        raise Refused("No reinforcements are waiting.")
    bring_in_wave(fight, min(reserve.wave or 0 for reserve in fight.state.reserves))


def bring_in_wave(fight: Context, round_number: int) -> None:
    reserves = fight.state.reserves
    if arriving := [reserve for reserve in reserves if (reserve.wave or 0) <= round_number]:
        fight.emit(
            e.ReservesChanged(
                tuple(reserve for reserve in reserves if (reserve.wave or 0) > round_number), arriving=True
            )
        )
        join(fight, arriving)


def join(fight: Context, recruits: Sequence[Recruit], *, summoned: bool = False) -> Sequence[int]:
    """Returns their ids."""
    one_by_one = [recruit for recruit in recruits for _ in range(recruit.count)]
    named = identities(fight.state, fight.returning, list(map(_as_newcomer, one_by_one)))
    seen = ((new.alias or new.creature.name, is_personal(new.side)) for new in one_by_one if not new.hidden)
    seen_as = iter(() if fight.audience else public_labels(fight.state, seen))  # a forecast has no players
    for recruit, (who, label) in zip(one_by_one, named, strict=True):
        _arrive(fight, recruit, who, label, "" if recruit.hidden else next(seen_as, ""), summoned)
    owners = [who for who, _ in named]
    newcomers = owners + [lair for who in owners if (lair := _match_lair(fight, who, None))]
    if fight.state.round:
        roll_initiative(fight, newcomers)
        for who in owners:
            fight.announce("fight_start", who)
    take_places(fight, newcomers)
    return owners


def _as_newcomer(recruit: Recruit) -> Newcomer:
    return Newcomer(recruit.creature.name, recruit.creature.name, is_personal(recruit.side), recruit.wave)


def bind_summon(fight: Context, who: int, bond: Effect) -> None:
    """It leaves the fight when this effect ends, unless the effect has elements to say otherwise."""
    add_effect(fight, who, replace(bond, elements=bond.elements or (LEAVES,), tags=(SUMMONS, *bond.tags)))


def _arrive(
    fight: Context, recruit: Recruit, who: int, label: str, public_label: str, summoned: bool
) -> None:
    rules, creature = fight.rules, recruit.creature
    fresh = recruit.hp is None and recruit.max_hp is None
    if rules.monster_hp == "rolled" and creature.hit_dice and recruit.side != "party" and fresh:
        rolled = fight.roll(creature.hit_dice, f"add.{who}", None, "hit points").total
        creature = replace(creature, hp=min(max(rolled, 1), MAX_STAT), hit_dice="")  # never rolled again
    most = creature.hp if recruit.max_hp is None else max(recruit.max_hp, 0)
    hp = most if recruit.hp is None else min(max(recruit.hp, 0), most)
    status: Status = "up"
    if recruit.status in ("dead", "dying", "stable"):
        hp, status = 0, recruit.status
    elif not hp:
        status = recruit.status_at_zero(most)
    combatant = Combatant(
        who,
        label,
        creature,
        recruit.side,
        hp,
        most,
        max(recruit.temp_hp, 0),
        status,
        recruit.initiative,
        death_successes=min(recruit.death_successes, rules.dying.successes - 1) if status == "dying" else 0,
        death_failures=min(recruit.death_failures, rules.dying.failures - 1) if status == "dying" else 0,
        spent=recruit.spent,
        hidden=recruit.hidden,
        alias=recruit.alias,
        public_label=public_label,
        note=recruit.note,
        group=recruit.group,
        own_dice=recruit.own_dice,
        death_saves=recruit.death_saves,
        member=recruit.member,
        earned_xp=recruit.earned_xp,
        switched_off=recruit.switched_off,
        summoned=summoned or recruit.summoner is not None,
    )
    fight.emit(e.CreatureJoined(combatant))
    if index_of(rules, combatant).overhears:
        fight.emit(e.BeganOverhearing(who))
    if recruit.summoner is not None:
        caster = fight.present(recruit.summoner)
        if caster.concentrating is None:
            raise Refused(f"{caster.label} is not concentrating. First: concentrate {caster.label} SPELL")
        bind_summon(fight, who, Effect(0, caster.concentrating, source=caster.id, concentration=True))
    down = status in ("dying", "stable")
    for effect in recruit.effects:
        if effect.name == rules.surprise:
            add_effect(fight, who, Effect(0, effect.name))
        elif not (down and effect.name == rules.dying.condition):
            lasts = Duration(
                effect.expiries[0].round if effect.expiries else None, save=effect.save, dc=effect.dc
            )
            add_effect(
                fight, who, timed(fight, replace(effect, source=None, concentration=False), lasts, who)
            )
    if "max_hp" in index_of(rules, fight[who]).on:
        # A maximum that was saved has its elements counted in, and a fresh one has not.
        saved = replace(fight[who], max_hp=most, base_max_hp=None)
        base = most if recruit.max_hp is None else base_max_hp(fight, saved)
        now = max_hp_from(fight, saved, base)
        left = now if fresh and not down else min(hp, now)
        fight.emit(e.MaxHpChanged(who, now - fight[who].max_hp, left, now, base=base))
    if down and rules.dying.condition:
        add_effect(fight, who, Effect(0, rules.dying.condition, downed=True))
    if down and rules.dying.track:
        dying_track.follow_status(fight, who)
    if recruit.surprised and rules.surprise:
        add_effect(fight, who, Effect(0, rules.surprise))


def _lair_of(state: State, owner: int) -> Combatant | None:
    return next((creature for creature in state.in_order() if creature.owner == owner), None)


def _match_lair(fight: Context, who: int, lair: Combatant | None) -> int | None:
    """Give a creature with lair actions a place in the order for them. Returns its id, if it is new."""
    owner = fight[who]
    actions = tuple(action for action in owner.creature.actions if action.kind == "lair")
    if not (actions or lair):
        return None
    kept = owner.creature
    creature = Creature(
        f"Lair of {owner.name}", 0, 1, "", kept.level, kept.proficiency, kept.attributes, actions=actions
    )
    if lair:
        fight.emit(e.CreatureEdited(lair.id, creature))
        return None
    newcomer = Newcomer(creature.name, LAIR, personal=True, wave=fight.returning.waves.get(who))
    place = Combatant(
        *identities(fight.state, fight.returning, [newcomer])[0],
        creature,
        "lair",
        0,
        0,
        initiative=fight.rules.lair_initiative,
        hidden=owner.hidden,
        alias=LAIR,
        public_label="" if owner.hidden else public_labels(fight.state, [(LAIR, True)])[0],
        owner=who,
    )
    fight.emit(e.CreatureJoined(place))
    return place.id


def edit(fight: Context, command: Edit) -> None:
    for who in fight.named(command.creatures):
        _replace_stat_block(fight, who, _without_gifts(fight[who], command.creatures[who]))


def _without_gifts(who: Combatant, edited: Creature) -> Creature:
    """What an effect has lent it must not become its own."""
    for effect in who.effects:
        if effect.form:
            raise Refused(
                f"{who.label} is in another form. To edit it, first: clear {who.label} {effect.name}"
            )
    lent = who.creature.actions_by_name.keys() - who.true_form.actions_by_name.keys()
    return replace(edited, actions=tuple(action for action in edited.actions if action.name not in lent))


def give_action(fight: Context, command: GiveAction) -> None:
    for who in fight.named(command.targets):
        if rebuilt := command.creatures.get(who):
            _replace_stat_block(fight, who, rebuilt, command.action.name)
            continue
        creature = fight[who].true_form
        actions = {action.name.lower(): action for action in creature.actions}
        old = actions.get(command.action.name.lower())
        # Under its old spelling, which a multiattack may refer to.
        new = actions[command.action.name.lower()] = replace(
            command.action, name=(old or command.action).name
        )
        _replace_stat_block(fight, who, replace(creature, actions=tuple(actions.values())), new.name)


def _replace_stat_block(fight: Context, who: int, creature: Creature, action: str = "") -> None:
    check_creature(fight.rules, creature)
    before = fight[who]
    fight.emit(e.CreatureEdited(who, creature, action))
    if creature.build:
        _keep_spent_slots(fight, who)
    base = max(base_max_hp(fight, before) + creature.hp - before.true_form.hp, 1 if before.max_hp else 0)
    most = max_hp_from(fight, fight[who], base)
    if change := most - before.max_hp:
        # Putting a figure right neither drops a creature nor raises it.
        hp = min(max(before.hp + change, 1), most) if before.hp else 0
        fight.emit(e.MaxHpChanged(who, change, hp, most, "edited", base if base != most else None))
    follow_change(fight, fight[who])
    if lair := _match_lair(fight, who, _lair_of(fight.state, who)):
        take_places(fight, [lair])


def _keep_spent_slots(fight: Context, who: int) -> None:
    pools = pools_of(fight.rules, fight[who].creature)
    for name, spent in fight[who].spent.items():
        if name not in pools and (higher := grown_slot(pools, name)):
            fight.emit(e.ResourceChanged(who, name, 0, 0, "turn"))
            count(fight, who, higher, -spent, "")


def set_details(fight: Context, command: SetDetails) -> None:
    details, targets = command.details, fight.named(command.targets)
    if details.side == "lair":
        raise Refused("A creature is in the party, or is its ally or its foe.")
    if details.alias:
        check_name(details.alias)
    for who in targets:
        fight.emit(e.DetailsChanged(who, details))
    if details.hidden is not None:
        owners = set(targets)
        for lair in fight.state.in_order():
            if lair.owner in owners:
                fight.emit(e.DetailsChanged(lair.id, Details(hidden=details.hidden)))
