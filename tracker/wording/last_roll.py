"""An entry's rolls as a few figures each, for showing large: the die, the total and the damage."""

from collections.abc import Sequence

from msgspec import Struct

from tracker.model import events as e
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.wording.arithmetic import title_of, verdict
from tracker.wording.lines import Line, Role, line
from tracker.wording.words import capital, gathered, label


class Figure(Struct, frozen=True):
    text: str
    caption: str
    role: Role = "strong"


class ShownRoll(Struct, frozen=True):
    title: Line  # who rolled what
    figures: list[Figure]
    verdict: Line
    brief: Line  # the figures and the verdict in a few columns


def rolls_of(rules: RuleSet, state: State, entry: Entry) -> list[ShownRoll]:
    """In the order rolled. Saves that several make against one thing count as one roll."""
    found: list[tuple[list[e.Tested], list[e.DamageTaken]]] = []
    loose: list[ShownRoll] = []
    for event in entry.events:
        if isinstance(event, e.Tested) and event.total is not None and event.kind != "initiative":
            if found and _goes_with(event, found[-1][0]):
                found[-1][0].append(event)
            else:
                found.append(([event], []))
        elif isinstance(event, e.DamageTaken):
            causes = (
                pair for pair in reversed(found) if any(_hurt_by(test) == event.who for test in pair[0])
            )
            if cause := next(causes, None):
                cause[1].append(event)
            elif not found:
                loose.append(_amount(line(label(state.creatures[event.who]), " takes damage"), event.amount))
        elif isinstance(event, e.DiceRolled) and event.purpose in ("roll", "healing"):
            total = str(event.roll.total)
            title = line((capital(event.purpose), "strong"), f" {event.roll.dice}")
            loose.append(ShownRoll(title, [Figure(total, event.roll.dice)], (), line((total, "strong"))))
    # A save that follows from a hit or from damage must not take its place.
    found.sort(key=lambda pair: (pair[0][0].kind == "attack", pair[0][0].cause != "concentration"))
    return loose + [
        _one(rules, state, tests[0], taken) if len(tests) == 1 else _many(rules, state, tests, taken)
        for tests, taken in found
    ]


def _goes_with(test: e.Tested, others: Sequence[e.Tested]) -> bool:
    first = others[0]
    alike = (test.kind, test.name, test.target, test.cause) == (
        first.kind,
        first.name,
        first.target,
        first.cause,
    )
    return alike and test.kind != "attack" and test.target is not None and test.who != others[-1].who


def _hurt_by(test: e.Tested) -> int | None:
    if test.cause == "concentration":
        return None
    return test.against if test.kind == "attack" else test.who


def _amount(title: Line, amount: int) -> ShownRoll:
    return ShownRoll(title, [Figure(str(amount), "damage", "damage")], (), line((str(amount), "damage")))


def _one(rules: RuleSet, state: State, test: e.Tested, taken: Sequence[e.DamageTaken]) -> ShownRoll:
    who = [label(state.creatures[test.who]), (" " * bool(title_of(rules, test)), "plain")] if test.who else []
    whom = state.creatures[test.against] if test.kind == "attack" and test.against else None
    title = line(*who, title_of(rules, test), line(" → ", label(whom)) if whom else ())
    against = f"vs {rules.defence if test.kind == 'attack' else 'DC'} {test.target}" * (
        test.target is not None
    )
    figures = [Figure(str(test.total), against or "total")]
    if test.natural is not None:
        figures.insert(0, Figure(str(test.natural), f"d20 {(test.total or 0) - test.natural:+}", "dim"))
    word, role = verdict(rules, test, test.decision == "setback")
    damage = sum(event.amount for event in taken)
    figures += [Figure(str(damage), "damage", "damage")] * bool(taken)
    left = (
        line(" · ", label(state.creatures[taken[-1].who]), f" {taken[-1].hp}/{taken[-1].max_hp}")
        if taken
        else ()
    )
    brief = line((f"{test.total} ", "strong"), (word, role), (f" {damage}" * bool(taken), "damage"))
    return ShownRoll(title, figures, line((word.upper(), role), left), brief)


def _many(
    rules: RuleSet, state: State, tests: Sequence[e.Tested], taken: Sequence[e.DamageTaken]
) -> ShownRoll:
    failed = gathered(label(state.creatures[test.who]) for test in tests if test.who and not test.success)
    failures = sum(not test.success for test in tests)
    figures = [
        Figure(str(failures), "failed", "bad"),
        Figure(str(len(tests) - failures), "succeeded", "good"),
    ]
    if taken:
        figures.append(Figure(str(max(event.amount for event in taken)), "damage, at most", "damage"))
    title = line(title_of(rules, tests[0]), (f" vs DC {tests[0].target}", "dim"))
    outcome = line(("Failed: ", "bad"), failed) if failed else line(("All succeeded", "good"))
    return ShownRoll(title, figures, outcome, line((f"{failures} of {len(tests)} failed", "bad")))
