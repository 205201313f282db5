"""The players' recap. It reads only the players' view: never a state, an event or the header."""

from collections.abc import Container, Sequence

from tracker.analysis.statistics import Entrant, Statistics, Tally, gather, plot
from tracker.wording.players.feed import Deed, PlayersView, Seen, Step
from tracker.wording.recap.model import Frame, Recap, RollRow, Standing, result_word
from tracker.wording.words import counted, label_order

TITLE = "Fight recap"  # the encounter's own title may be a spoiler


def players_recap(start: PlayersView, steps: Sequence[Step], kinds: Container[str] = ()) -> Recap:
    everything = [
        Step((), start.round, start.turn, start.order, tuple(creature.label for creature in start.order)),
        *steps,
    ]
    frames = [
        Frame(
            step.lines,
            step.round,
            step.turn,
            tuple(map(_standing, step.changed)),
            step.order,
            strikers={deed.target: deed.who for deed in step.deeds if deed.kind == "damage" and deed.who},
            beaten=dict(step.beaten),
            said=step.said,
            rested=step.rested,
        )
        for step in everything
    ]
    names: dict[str, str] = {}
    rolls = []
    for number, step in enumerate(everything):
        names.update((creature.label, creature.name) for creature in step.changed)
        rolls += [_row(number, step.round, deed, names.get(deed.who, "")) for deed in step.deeds]
    facts = (counted(everything[-1].round, "round"),)
    return Recap(TITLE, facts, "", frames, rolls, _statistics(everything), kinds=kinds)


def _standing(seen: Seen) -> Standing:
    own = seen.vitals
    if own is None:
        return Standing(seen.label, seen.name, seen.side, seen.health or "", conditions=seen.conditions)
    health = own.status if own.status != "up" else "down" * (seen.health == "down")
    tags = (*seen.conditions, *["concentrating"] * own.concentrating)
    return Standing(
        seen.label,
        seen.name,
        seen.side,
        health=health,
        hp=own.hp,
        max_hp=own.max_hp,
        temp_hp=own.temp_hp,
        defence=None,
        conditions=tags,
    )


def _row(step: int, round_number: int, deed: Deed, name: str) -> RollRow:
    return RollRow(
        step=step,
        round=round_number,
        who=deed.who,
        who_name=name,
        kind=deed.kind,
        name=deed.name,
        target=deed.target,
        dice=f"{len(deed.faces)}d20" if deed.faces else "",
        faces=" ".join(map(str, deed.faces)),
        natural=deed.natural,
        modifier=None if deed.natural is None or deed.total is None else deed.total - deed.natural,
        total=deed.total,
        result=result_word(deed.kind, deed.success, deed.critical, deed.fumble),
    )


def _statistics(steps: Sequence[Step]) -> Statistics:
    """A monster has no hit points or damage taken here, and a kill is a blow that put one down."""
    entrants: dict[str, Entrant] = {}
    down: set[str] = set()
    rounds: list[tuple[int, int]] = []
    for number, step in enumerate(steps):
        if step.round != (rounds[-1][1] if rounds else 0):
            rounds.append((number, step.round))
        entrants.update({new: entrants.pop(old) for old, new in step.unmasked if old in entrants})
        for seen in step.changed:
            if seen.side != "lair":
                entrant = entrants.setdefault(seen.label, Entrant(seen.label, seen.name, seen.side))
                entrant.label, entrant.name, entrant.side = seen.label, seen.name, seen.side
                if seen.vitals:
                    plot(entrant.hit_points, number, seen.vitals.hp)
        for label in entrants.keys() - set(step.order) if step.order is not None else ():
            if entrants[label].hit_points:
                plot(entrants[label].hit_points, number, 0)
        last_blows = {}
        for deed in step.deeds:
            doer = entrants[deed.who].tally if deed.who in entrants else Tally()
            target = entrants.get(deed.target)
            doer.count_test(deed.kind, deed.faces, deed.success, deed.critical)
            if deed.kind == "damage":
                doer.dealt += (deed.total or 0) * (deed.who != deed.target)
                last_blows[deed.target] = doer
                if target and target.side == "party":
                    target.tally.taken += deed.total or 0
            elif deed.kind == "healing" and target:
                doer.healing += deed.total or 0
                target.tally.healed += deed.total or 0
        for seen in step.changed:
            if not seen.is_out:
                down.discard(seen.label)
            elif seen.label not in down:
                down.add(seen.label)
                last_blows.get(seen.label, Tally()).kills += 1
    return gather(len(steps) - 1, rounds, sorted(entrants.values(), key=lambda row: label_order(row.label)))
