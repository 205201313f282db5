"""Who stands in an aura or a lasting area. With no map, it holds as many as an area catches."""

from collections.abc import Iterator

from tracker.analysis.forecast.plays import lingering_damage
from tracker.analysis.forecast.tactics import Team
from tracker.model.commands import MarkArea
from tracker.model.element import Area
from tracker.model.state import Combatant
from tracker.rules.effects.areas import areas_of, members_of
from tracker.rules.elements.predicate import holds
from tracker.rules.elements.situation import Board, Situation


def arrivals(board: Board, owner: Combatant, team: Team, most: int) -> Iterator[MarkArea]:
    """Enemies take the places of the fallen, and friends gather in what is only for friends.

    A spell that deals no damage keeps to those whom it was cast on.
    """
    creatures = board.state.creatures
    for name, borne in areas_of(board.rules, owner).items():
        area = borne.element
        if not isinstance(area, Area) or (borne.effect and not lingering_damage((area,))):
            continue
        for side in (team.rivals.standing, team.standing):
            fitting = [
                who
                for who in side
                if who != owner.id and holds(area.when, Situation(board, owner, creatures[who]))
            ]
            if fitting:
                members = members_of(board.state, owner.id, name)
                outside = [who for who in fitting if who not in members]
                if coming := outside[: max(most - len(fitting) + len(outside), 0)]:
                    yield MarkArea(tuple(coming), owner.id, name)
                break
