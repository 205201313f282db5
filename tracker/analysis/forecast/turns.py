"""How a creature spends its turn in a forecast."""

from contextlib import suppress
from operator import attrgetter

from tracker.analysis.forecast.areas import arrivals
from tracker.analysis.forecast.fight import NEXT, SimulatedFight
from tracker.analysis.forecast.plays import Play, Repertoire
from tracker.analysis.forecast.tactics import Team
from tracker.errors import Refused
from tracker.model import action as a
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.state import ACTIONS, Combatant
from tracker.rules.actions.casting import acts_again
from tracker.rules.actions.resources import takes_slot
from tracker.rules.elements.index import triggers_of
from tracker.rules.elements.pools import remaining
from tracker.rules.elements.queries import why_helpless
from tracker.rules.elements.situation import Board

_NAME = attrgetter("name")


def take_turn(fight: SimulatedFight, actor: Combatant) -> None:
    if actor.status != "up":
        return
    if actor.id in fight.audience.area_owners:
        fill_areas(fight, actor)
    if actor.effects:
        if why_helpless(fight.rules, actor):
            return
        if _is_held_or_prone(fight, actor) and _struggles(fight, actor := _shake_off(fight, actor)):
            return
    repertoire = fight.tactics.repertoire(actor)
    if fight.rules.actions_a_turn and not actor.owner:
        _take_counted_turn(fight, actor.id, fight.teams[actor.id], repertoire)
    elif not repertoire.is_plain:
        _take_full_turn(fight, actor, fight.teams[actor.id], repertoire)
    elif not fight.winner and (command := fight.choose(actor, "lair" if actor.owner else "action")):
        fight.act(actor, command)


def _take_counted_turn(fight: SimulatedFight, who: int, team: Team, repertoire: Repertoire) -> None:
    """With no map, each creature spends one action of the first round on closing in."""
    if fight.state.round == 1:
        _spend_action(fight, who)
    struck: tuple[int, ...] = ()  # by its last action
    while not fight.winner and fight.state.turn == who:
        actor = fight.state.creatures[who]
        if why_helpless(fight.rules, actor):
            return
        left = remaining(fight.rules, actor, ACTIONS)
        cures = (play for play in repertoire.cures if team.fallen and 0 < play.action.actions <= left)
        if cure := next((play for play in cures if fight.tactics.can_afford(actor, play)), None):
            count = fight.tactics.area if cure.sweeps else cure.action.targets
            command: c.UseAction | None = c.UseAction((who,), cure.action.name, tuple(team.fallen[:count]))
        else:
            command = _last_action(fight, actor, repertoire, struck) if left == 1 else None
            command = command or fight.choose(actor, "action", has_hit=bool(struck))
        if not (events := command and fight.act(actor, command)):
            return
        struck = command.targets[:1] if command and _has_hit(events) else ()


def _last_action(
    fight: SimulatedFight, actor: Combatant, repertoire: Repertoire, struck: tuple[int, ...]
) -> c.UseAction | None:
    """Rather than attack at a great penalty, it follows up a hit, or guards itself."""
    if struck and repertoire.follow_ups and not fight.state.creatures[struck[0]].is_down:
        return c.UseAction((actor.id,), repertoire.follow_ups[0].name, struck)
    if repertoire.stances and fight.state.attacks:
        return c.UseAction((actor.id,), repertoire.stances[0].name, (actor.id,))
    return None


def _has_hit(events: list[e.Event]) -> bool:
    return any(type(event) is e.Tested and event.kind == "attack" and event.success for event in events)


def _spend_action(fight: SimulatedFight, who: int) -> None:
    if remaining(fight.rules, fight.state.creatures[who], ACTIONS) > 0:
        fight.do(c.ChangeResource((who,), ACTIONS, 1))


def _take_full_turn(fight: SimulatedFight, actor: Combatant, team: Team, repertoire: Repertoire) -> None:
    """Healing comes first. Only one of its actions may take a spell slot."""
    left, slots, has_hit = ["action", "bonus"], True, False
    may_heal = (team.fallen and repertoire.cures) or (repertoire.second_winds and actor.is_bloodied)
    if may_heal and (cure := _heal(fight, actor, team, repertoire)):
        left.remove(cure.action.kind)
        slots = not cure.takes_slot
    for play in repertoire.openers:
        takes, actor = play.action.kind, fight.state.creatures[actor.id]
        if (takes == "trait" or takes in left) and _gives(fight, actor, play, [actor.id]):
            left = list(filter(takes.__ne__, left)) + ["action"] * ("extra action" in play.action.tags)
    for kind in left:
        if kind not in repertoire.plays and not repertoire.gifts:
            continue
        actor = fight.state.creatures[actor.id]
        if fight.winner or ((actor.effects or actor.status != "up") and why_helpless(fight.rules, actor)):
            return
        command = kind in repertoire.plays and fight.choose(actor, kind, slots, has_hit)
        if command:
            events = fight.act(actor, command)
            has_hit = repertoire.follows_hits and _has_hit(events)
            action = actor.creature.actions_by_name[command.action]
            if action.level and takes_slot(actor.creature, action) and not acts_again(actor, action):
                slots = False
            continue
        for play in repertoire.gifts:
            if play.action.kind == kind and _gives(fight, actor, play, [*{*team.standing} - {actor.id}]):
                break


def _heal(fight: SimulatedFight, actor: Combatant, team: Team, repertoire: Repertoire) -> Play | None:
    creatures = fight.state.creatures
    cures = repertoire.cures if team.fallen else []
    for place, play in enumerate(cures + repertoire.second_winds if actor.is_bloodied else cures):
        patients = team.fallen if place < len(cures) else [actor.id]
        if fight.tactics.can_afford(actor, play):
            action = play.action
            worst_first = sorted(patients, key=lambda who: -creatures[who].death_failures)
            targets = tuple(worst_first[: fight.tactics.area if play.sweeps else action.targets])
            mods = c.NO_MODS
            if any(isinstance(step, a.Heal) and "{points" in step.dice for step in action.steps):
                half = max(creatures[targets[0]].max_hp // 2, 1)
                mods = c.Mods(points=min(remaining(fight.rules, actor, action.pool), half))
            if fight.act(actor, c.UseAction((actor.id,), action.name, targets, mods)):
                return play
    return None


def _gives(fight: SimulatedFight, actor: Combatant, play: Play, candidates: list[int]) -> bool:
    """Use it on the first who does not bear its effect yet."""
    name, creatures = play.action.name, fight.state.creatures
    for who in sorted(candidates):
        if name not in map(_NAME, creatures[who].effects):
            is_able = not fight.winner and fight.tactics.can_afford(actor, play)
            return is_able and bool(fight.act(actor, c.UseAction((actor.id,), name, (who,))))
    return False


def fill_areas(fight: SimulatedFight, owner: Combatant) -> None:
    for command in arrivals(
        Board(fight.rules, fight.state), owner, fight.teams[owner.id], fight.tactics.area
    ):
        with suppress(Refused):  # entering the last area has killed them
            fight.do(command)


def _is_held_or_prone(fight: SimulatedFight, actor: Combatant) -> bool:
    for effect in actor.effects:
        if effect.escape is not None or effect.name in fight.tactics.appraiser.passing:
            return True
    return False


def _struggles(fight: SimulatedFight, actor: Combatant) -> bool:
    """It spends its turn on escaping a hold that hurts. Any other, it fights on in."""
    for hold in actor.effects:
        if hold.escape is not None and any(
            getattr(step, "damage", ())
            for effect in actor.effects
            if effect is hold or effect.during == hold.name
            for trigger in triggers_of(fight.rules, effect)
            for step in trigger.steps
        ):
            fight.do(c.Escape(actor.id, hold.name))
            return True
    return False


def _shake_off(fight: SimulatedFight, actor: Combatant) -> Combatant:
    """It stands up, and slips from the grip of whoever has fallen. At the table the GM sees to both."""
    creatures, passing = fight.state.creatures, fight.tactics.appraiser.passing
    for name in dict.fromkeys(
        effect.name
        for effect in actor.effects
        if effect.name in passing
        or (effect.escape is not None and effect.source and creatures[effect.source].is_down)
    ):
        if any(effect.name == name for effect in fight.state.creatures[actor.id].effects):
            fight.do(c.ClearCondition((actor.id,), name))
            if fight.rules.actions_a_turn and name in passing:
                _spend_action(fight, actor.id)
    return fight.state.creatures[actor.id]


def end_turn(fight: SimulatedFight) -> None:
    for who in fight.legends:
        legend = fight.state.creatures.get(who)
        if legend and fight.state.turn not in (who, None) and not (legend.left or fight.winner):
            is_lair = fight.state.turn and fight.state.creatures[fight.state.turn].owner
            if not (is_lair or why_helpless(fight.rules, legend)) and (
                command := fight.choose(legend, "legendary")
            ):
                fight.act(legend, command)
    if not fight.winner:
        fight.do(NEXT)
