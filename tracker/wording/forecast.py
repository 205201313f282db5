"""A forecast in words and figures, and the XP difficulty that goes beside it.

For an encounter that is being built: `difficulty_line(rules, recruits)`, which is empty until it has both
sides.
"""

from collections.abc import Iterable
from math import ceil
from typing import TYPE_CHECKING, Any

from tracker.analysis.difficulty import Difficulty, difficulty, forecast_grade
from tracker.analysis.forecast.tally import Estimate, Fate, Tally, share_of
from tracker.analysis.odds.distributions import gathered, percentile
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.wording.charts import bar, percent
from tracker.wording.lines import Line, Role, line, plain
from tracker.wording.own_words import reworded
from tracker.wording.words import counted, listed, side_role, with_name

if TYPE_CHECKING:
    from tracker.analysis.forecast.scenario import Scenario

TARGETING = {
    "focus": "the enemy with the fewest hit points",
    "spread": "each enemy in turn",
    "random": "at random",
}

# A chance has no colour: green for a win would be green at 1% too.
_OUTCOMES: dict[str, tuple[str, Role]] = {
    "party_wins": ("The party wins", "strong"),
    "anyone_drops": ("Anyone drops", "strong"),
    "anyone_dies": ("Anyone dies", "strong"),
    "all_drop": ("All drop", "strong"),
    "all_die": ("All die", "strong"),
    "stalemates": ("Stalemate", "dim"),
}
_CHART_ROWS = 6
_MOST_NAMED = 8
_PROGRESS = 20  # columns


def difficulty_line(rules: RuleSet, recruits: Iterable[Recruit]) -> Line:
    members = ((recruit.creature, recruit.side) for recruit in recruits for _ in range(recruit.count))
    return _difficulty(difficulty(rules, members))


def _difficulty(rated: Difficulty | None) -> Line:
    if rated is None:
        return ()
    budgets = ", ".join(f"{grade} {budget:,}" for grade, budget in rated.budgets.items())
    unrated = f"; {counted(rated.unrated, 'foe')} without XP" if rated.unrated else ""
    grade: Role = "strong" if rated.grade in rated.budgets else "warning"
    return line(f"{rated.xp:,} XP: ", (rated.grade, grade), (f" (budgets: {budgets}{unrated})", "dim"))


def forecast_rating(tally: "Tally") -> Line:
    """For a fight that XP cannot rate."""
    if not tally.fights:
        return ()
    grade = forecast_grade(tally)
    wins, drops = (percent(count / tally.fights) for count in (tally.party_wins, tally.anyone_drops))
    chances = f"the party wins {wins}, and someone drops {drops}"
    return line(
        "By the forecast: ", (grade, "warning" if grade == "deadly" else "strong"), (f" ({chances})", "dim")
    )


def scenario_difficulty(scenario: "Scenario", tally: "Tally | None" = None) -> Line:
    """A fight under way is no longer the encounter that a rating is for."""
    if scenario.state.round:
        return ()
    return _difficulty(difficulty(scenario.rules, scenario.members())) or (
        forecast_rating(tally) if tally else ()
    )


def unarmed_words(scenario: "Scenario") -> str:
    names = list(dict.fromkeys(creature.name for creature in scenario.unarmed()))
    return f"{_some(names)} {'has' if len(names) == 1 else 'have'} no action that deals damage"


def _some(names: list[str]) -> str:
    return listed(
        names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    )


def _share(count: int, fights: int) -> str:
    """Four columns for the chance, and six for its margin in points."""
    value, margin = share_of(count, fights)
    return f"{percent(value):>4} ±{100 * margin:<4.{1 if margin < 0.0995 else 0}f}"


def progress_line(tally: Tally, fights: int, *, verdict: bool = False) -> Line:
    done = bar(tally.fights / fights, _PROGRESS)
    so_far = (
        f"  the party wins {_share(tally.party_wins, tally.fights).strip()}"
        if verdict and tally.fights
        else ""
    )
    return line(
        (done, "effect"),
        ("·" * (_PROGRESS - len(done)), "dim"),
        f" {tally.fights:,} of {fights:,} fights",
        so_far,
    )


def verdict_line(scenario: "Scenario", tally: Tally) -> Line:
    wins, drops, dies = (
        percent(count / tally.fights) for count in (tally.party_wins, tally.anyone_drops, tally.anyone_dies)
    )
    since = f" from round {scenario.state.round}" if scenario.state.round else ""
    caveat = " (stand-ins)" if scenario.assumptions.stand_ins else " (some unarmed)"
    return line(
        (f"Forecast{since}{caveat * bool(scenario.unarmed())}: ", "strong"),
        f"the party wins {wins}, anyone drops {drops}, dies {dies}.",
    )


def outcome_lines(tally: Tally) -> list[Line]:
    return [
        line((f"{words:<15}", "plain"), (share[:4], role if count else "dim"), (share[4:], "dim"))
        for field, (words, role) in _OUTCOMES.items()
        if (share := _share(count := getattr(tally, field), tally.fights))
        and (count or field != "stalemates")
    ]


def rounds_lines(scenario: "Scenario", tally: Tally, width: int) -> list[Line]:
    """The rare shortest and longest fights are counted in with the first and last rows."""
    chances = {rounds: count / tally.fights for rounds, count in tally.rounds.items()}
    first, last = percentile(chances, 0.02), percentile(chances, 0.95)
    step = ceil((last - first + 1) / _CHART_ROWS)
    shares = gathered(
        ((min(max(rounds, first), last) - first) // step, p) for rounds, p in sorted(chances.items())
    )
    mean, margin = tally.mean_rounds
    title = "Rounds, counting this one" if scenario.state.round else "Rounds"
    lines = [line(f"{title}: ", (f"{mean:.1f}", "strong"), (f" ±{margin:.2f}", "dim"))]
    for row in range(max(shares) + 1):
        low = min(chances) if row == 0 else first + row * step
        high = max(chances) if row == max(shares) else first + (row + 1) * step - 1
        name, share = f"{low}–{high}" if high > low else str(low), shares.get(row, 0.0)
        drawn = bar(share / max(shares.values()), max(width - 13, 4))
        lines.append(line(f"{name:>6} ", (f"{percent(share):>4} ", "dim"), (drawn, "effect")))
    return lines


def _fates(tally: Tally) -> list[Fate]:
    return [
        tally.fates[who] for who in sorted(tally.fates, key=lambda who: (tally.fates[who].side == "foe", who))
    ]


def creature_lines(scenario: "Scenario", tally: Tally) -> list[Line]:
    standing_in = (
        {creature.name for creature in scenario.unarmed()} if scenario.assumptions.stand_ins else set()
    )
    lines = [line((f"{'Down':>4}{'Dead':>11}{'Hit points left':>24}   Creature", "heading"))]
    for fate in _fates(tally):
        down, dead, (hp, margin) = (
            _share(fate.down, fate.fights),
            _share(fate.dead, fate.fights),
            fate.hp_left,
        )
        remarks = ["stand-in"] * (fate.side == "party" and fate.name in standing_in)
        if fate.fights < tally.fights:
            remarks.append(f"arrives in {percent(fate.fights / tally.fights)}")
        lines.append(
            line(
                down[:4],
                (f"{down[4:]} ", "dim"),
                dead[:4],
                (dead[4:], "dim"),
                f"{hp:7.1f}",
                (f" {f'±{margin:.1f}':<5}{f'/{round(fate.max_hp / fate.fights)}':>5}   ", "dim"),
                with_name((fate.label, side_role(fate.side)), fate.name),
                (
                    f" ({', '.join(remarks)})" if remarks else "",
                    "warning" if "stand-in" in remarks else "dim",
                ),
            )
        )
    return lines


def caveats(scenario: "Scenario") -> list[str]:
    """What this forecast in particular has made up or left out."""
    from tracker.analysis.forecast.plays import can_harm
    from tracker.analysis.forecast.scenario import stand_in
    from tracker.wording.statblock import action_summary

    said: list[str] = []
    if unarmed := scenario.unarmed():
        if scenario.assumptions.stand_ins:
            said += dict.fromkeys(
                f"{creature.name} is played by a level {creature.level} stand-in: "
                f"{plain(action_summary(scenario.rules, creature, stand_in(scenario.rules, creature)))}."
                for creature in unarmed
            )
        else:
            said.append(f"{unarmed_words(scenario)}, so the party is stronger than this shows.")
    members = {member.name: (member, side) for member, side in scenario.members()}
    if harmless := [
        name for name, (member, side) in members.items() if side != "party" and not can_harm(member)
    ]:
        said.append(f"No action deals damage for {_some(harmless)}.")
    return said


def unused_actions(scenario: "Scenario", tally: Tally) -> dict[str, list[str]]:
    """By the name of the creature, leaving out weapons, reactions and the parts of a multiattack."""
    from tracker.model.action import Attack, Use

    met = {fate.name for fate in tally.fates.values()}
    unused = {}
    for name, creature in {
        member.name: member for member, _ in scenario.members() if member.name in met
    }.items():
        taken = {action for who, action in tally.used if who in (name, f"Lair of {name}")}
        taken |= {
            step.action
            for action in creature.actions
            if action.name in taken
            for step in action.steps
            if isinstance(step, Use)
        }
        unused[name] = [
            action.name
            for action in creature.actions
            if action.name not in taken
            and action.kind not in ("reaction", "trait")
            and (action.level is not None or not (action.steps and isinstance(action.steps[0], Attack)))
        ]
    return {name: actions for name, actions in unused.items() if actions}


def assumptions(scenario: "Scenario", tally: Tally) -> list[str]:
    from tracker.analysis.forecast.simulation import MAX_ROUNDS

    chosen = scenario.assumptions
    said = [
        f"There is no map: everyone can reach everyone, "
        f"and an area catches {counted(chosen.area, 'enemy', 'enemies')} and no friend.",
        f"The party attacks {TARGETING[chosen.party]}, and its foes {TARGETING[chosen.foes]}.",
        "Each takes its best action by expected result, heals the dying, and spends slots, breath, "
        "legendary actions and shields freely. Nobody flees or attacks a fallen party member.",
        "A party that wins tends its dying. One that loses makes its death saves unaided.",
    ]
    said = [reworded(scenario.rules, sentence) for sentence in said]
    if tally.stalemates:
        said.append(f"A stalemate is a fight that nobody can carry on, or that outlasts {MAX_ROUNDS} rounds.")
    if unused := [f"{name}: {_some(actions)}" for name, actions in unused_actions(scenario, tally).items()]:
        said.append(f"Never used. {'. '.join(unused[:_MOST_NAMED])}.")
    return said


def report_lines(scenario: "Scenario", tally: Tally, width: int) -> list[Line]:
    """Only the sentences may be wider than `width`, and they can be wrapped."""
    outcomes, column = outcome_lines(tally), 28
    rounds = rounds_lines(scenario, tally, min(width - column, 48))
    outcomes += [line(" " * len(plain(outcomes[0])))] * (len(rounds) - len(outcomes))
    rounds += [()] * (len(outcomes) - len(rounds))
    top = [line(left, "   ", right) for left, right in zip(outcomes, rounds, strict=True)]
    warnings = [line((caveat, "warning")) for caveat in caveats(scenario)]
    return [
        *warnings,
        *[()] * bool(warnings),
        *top,
        (),
        *creature_lines(scenario, tally),
        (),
        *(line((assumption, "dim")) for assumption in assumptions(scenario, tally)),
    ]


def as_json(scenario: "Scenario", tally: Tally, seed: int) -> dict[str, Any]:
    def figures(estimates: dict[str, Estimate]) -> dict[str, Any]:
        margins = {name: round(estimate.margin, 6) for name, estimate in estimates.items()}
        return {
            **{name: round(estimate.value, 6) for name, estimate in estimates.items()},
            "margins": margins,
        }

    def fate_table(fate: Fate) -> dict[str, Any]:
        shares = {"down": share_of(fate.down, fate.fights), "dead": share_of(fate.dead, fate.fights)}
        who = {"label": fate.label, "name": fate.name, "side": fate.side, "fights": fate.fights}
        return (
            who | {"max_hp": round(fate.max_hp / fate.fights)} | figures(shares | {"hp_left": fate.hp_left})
        )

    shares = {field: share_of(getattr(tally, field), tally.fights) for field in (*_OUTCOMES, "foes_win")}
    rated, chosen = (
        None if scenario.state.round else difficulty(scenario.rules, scenario.members()),
        scenario.assumptions,
    )
    return {
        "fights": tally.fights,
        "attacks": tally.attacks,
        "seconds": round(tally.seconds, 6),
        "seed": seed,
        **figures(shares | {"mean_rounds": tally.mean_rounds}),
        "rounds": {str(rounds): tally.rounds[rounds] for rounds in sorted(tally.rounds)},
        "creatures": [fate_table(fate) for fate in _fates(tally)],
        "rating": None if scenario.state.round else rated.grade if rated else forecast_grade(tally),
        "difficulty": rated and {"xp": rated.xp, "grade": rated.grade, "budgets": rated.budgets},
        "tactics": {"party": chosen.party, "foes": chosen.foes, "area": chosen.area},
        "stand_ins": [creature.name for creature in scenario.unarmed() if chosen.stand_ins],
        "unused_actions": unused_actions(scenario, tally),
        "assumptions": caveats(scenario) + assumptions(scenario, tally),
    }
