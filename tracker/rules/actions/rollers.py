"""Who rolls for a step, and what that creature's own elements do to the roll."""

from collections.abc import Sequence

from tracker.model.action import Check
from tracker.rules.actions.run import ActionRun
from tracker.rules.d20.checks import make_check
from tracker.rules.d20.stat_bonuses import casting_attribute
from tracker.rules.damage.arithmetic import Sourced, takes_averages
from tracker.rules.damage.dealing import as_part, with_first_roll_extras
from tracker.rules.elements.queries import bonuses_on
from tracker.rules.elements.situation import Occasion, Uncertain


def roller_of(run: ActionRun, targets: Sequence[int]) -> tuple[int | None, bool]:
    """Who rolls damage, and whether it is averaged. What an effect does to its own bearer, the GM rolls."""
    source = run.source
    if source is None or (
        run.firing and run.effect and not run.effect.inside and list(targets) == [run.actor]
    ):
        return None, False
    return source, takes_averages(run.fight.rules, run.fight.state.creatures[source])


def with_rollers_extras(
    run: ActionRun, roller: int | None, target: int, occasion: Occasion, parts: list[Sourced]
) -> list[Sourced]:
    """A bonus goes to the first roll of an action, and a penalty to every roll, even of a lasting area."""
    fight = run.fight
    is_later = run.firing or (roller, "") in fight.traits_used
    if not run.firing:
        parts = with_first_roll_extras(fight, run.actor, target, occasion, parts)
    if not (is_later and roller and "d" in parts[0][1].dice):
        return parts
    extras = bonuses_on(fight, "damage_roll", fight[roller], fight[target], occasion)
    return [
        *parts,
        *(as_part(borne, amount, parts[0][1].type) for borne, amount in extras if amount[0] == "-"),
    ]


def opposing_total(run: ActionRun, path: str, step: Check) -> int:
    """The source's side of a contest."""
    fight, source = run.fight, run.source or run.actor
    if fight.chances:
        raise Uncertain("It is a contest.")
    name = (
        casting_attribute(fight.rules, fight[source].creature) if step.opposed == "casting" else step.opposed
    )
    test = make_check(fight, source, (name,), None, f"{path}.opposed", cause=run.action.name).test
    return (test and test.total) or 0
