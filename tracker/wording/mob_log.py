"""The attacks of a whole group, gathered into a line for each target."""

from collections.abc import Callable, Sequence

from tracker.model import events as e
from tracker.model.commands import UseAction
from tracker.model.entry import Entry
from tracker.model.ruleset import RuleSet
from tracker.wording.arithmetic import edge_words, terms_words
from tracker.wording.lines import Span, plain
from tracker.wording.log_rows import Rows
from tracker.wording.words import aside, gathered, joined

_MOB = 5  # attackers

_Swing = tuple[e.Tested, list[e.DamageTaken]]


def gather_attacks(rules: RuleSet, entry: Entry, rows: Rows) -> set[int]:
    """Add their lines, and return the indexes of the events that those have told."""
    if not (isinstance(entry.command, UseAction) and len(entry.command.actors) >= _MOB):
        return set()
    actors, told = set(entry.command.actors), set[int]()
    swings: dict[int, list[_Swing]] = {}  # by target
    hp: dict[int, e.DamageTaken] = {}
    for at, event in enumerate(entry.events):
        if type(event) is e.Tested and event.kind == "attack" and event.who in actors and event.against:
            swings.setdefault(event.against, []).append((event, []))
        elif type(event) is e.DamageTaken and _is_of(event, swings.get(event.who, ())):
            swings[event.who][-1][1].append(event)
            hp[event.who] = event
            told.add(at - 1 if type(entry.events[at - 1]) is e.DamageRolled else at)
        elif not (type(event) is e.ActionUsed and event.who in actors):
            continue
        told.add(at)
    if sum(map(len, swings.values())) < _MOB:
        return set()
    _add_heading([test for target in swings.values() for test, _ in target], rows)
    for who, target in swings.items():
        rows.about(who).sentence(*_results(rules, target, rows.label))
        if who in hp:
            rows.hit_points(who, hp[who].hp, hp[who].max_hp, hp[who].temp_hp)
    return told


def _is_of(taken: e.DamageTaken, swings: Sequence[_Swing]) -> bool:
    """Whether it is the last swing's own damage, and not that of what the swing set off."""
    return (
        bool(swings) and not taken.set and taken.key.partition("/")[0] == swings[-1][0].key.partition("/")[0]
    )


def _add_heading(tests: Sequence[e.Tested], rows: Rows) -> None:
    attackers = gathered(rows.label(who) for who in sorted({test.who or 0 for test in tests}))
    names = ", ".join(dict.fromkeys(test.name for test in tests))
    bonuses = dict.fromkeys(terms_words(test.terms).strip() for test in tests)
    hits = f": {sum(bool(test.success) for test in tests)} of {len(tests)} hit"
    rows.add(
        *attackers, (f" {names}", "strong"), aside(*bonuses if len(bonuses) == 1 else ()), (hits, "plain")
    )


def _results(rules: RuleSet, swings: Sequence[_Swing], label: Callable[[int], Span]) -> list[Span]:
    """`G1 18, G4 24 hit AC 16; 3 miss. 5+9 = 14 slashing`, which fits a line of a small screen."""
    tests = [test for test, _ in swings]
    defence = f"{rules.defence} {'/'.join(dict.fromkeys(str(test.target) for test in tests))}"
    hits = joined(_hit(test, label) for test in tests if test.success)
    missed = sum(not test.success for test in tests)
    spans = [*hits, (" hit ", "good"), (defence, "plain"), ("; " * bool(missed), "plain")] if hits else []
    spans += [(f"{missed} miss" * bool(missed), "bad"), (f" {defence}" * (not hits), "plain")]
    edges: dict[str, list[Span]] = {}
    for test in tests:
        edges.setdefault(edge_words(rules, test), []).append(label(test.who or 0))
    whose = {words: f"{plain(tuple(gathered(some)))} " * (len(edges) > 1) for words, some in edges.items()}
    spans.append(aside(*(labels + words for words, labels in whose.items() if words)))
    harms = [harm for _, taken in swings for event in taken for harm in event.harms]
    amounts: dict[str, list[int]] = {}
    for harm in harms:
        amounts.setdefault(harm.type, []).append(harm.amount)
    sums: list[list[Span]] = [
        [
            (f"{'+'.join(map(str, parts))} = " * (len(parts) > 1), "dim"),
            (f"{sum(parts)} {kind or 'damage'}", "damage"),
        ]
        for kind, parts in amounts.items()
    ]
    changes = dict.fromkeys(change for harm in harms for change in harm.changes)
    return [*spans, (". " * bool(sums), "plain"), *joined(sums), aside(*changes)]


def _hit(test: e.Tested, label: Callable[[int], Span]) -> list[Span]:
    total: Span = ("CRITICAL", "critical") if test.critical else (str(test.total or "ruled"), "strong")
    return [label(test.who or 0), (" ", "plain"), total]
