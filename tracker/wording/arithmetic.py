"""The sums behind a d20 test and behind damage, as the log shows them."""

from collections.abc import Iterable
from typing import Protocol

from tracker.dice import Roll, Total, Typed, explain
from tracker.model.events import DamageRolled, DamageTaken, RolledDamage, Term, Tested, TypedDamage
from tracker.model.ruleset import RuleSet
from tracker.wording.lines import Line, Span, line
from tracker.wording.own_words import reworded
from tracker.wording.words import aside, capital, joined, term_name

_DECISIONS = {"ruled": "GM's ruling", "overruled": "overruled", "legendary": "Legendary Resistance"}
_CRITICALS = {
    "dice_times_two": "dice ×2",
    "maximum_plus_roll": "plus the maximum",
    "total_times_two": "total ×2",
}


class Judged(Protocol):
    """A d20 test, or as much of one as the players see."""

    @property
    def kind(self) -> str: ...
    @property
    def natural(self) -> int | None: ...
    @property
    def success(self) -> bool | None: ...
    @property
    def critical(self) -> bool: ...
    @property
    def fumble(self) -> bool: ...


def title_of(rules: RuleSet, test: Tested) -> str:
    """What was rolled for: `Scimitar`, `Reflex save`, `passive Perception`."""
    name = term_name(rules, test.name)
    if test.kind == "attack":
        return test.name
    if test.kind == "passive":
        return f"passive {name}"
    return "initiative" if test.kind == "initiative" else f"{name} {test.kind}"


def terms_words(terms: Iterable[Term]) -> str:
    """` +3 Str +2 prof +3 bless (1d4 [3])`."""
    words = ""
    for term in terms:
        words += f" {term.value:+} {term.source.replace('proficiency', 'prof')}".rstrip()
        if term.roll and "d" in term.roll.dice:
            words += f" ({explain(term.roll).removeprefix('-')})"
    return words


def working(test: Tested) -> str:
    """All that comes before the total: `[15 7] 7 +4`. Empty if the total was announced."""
    terms = terms_words(test.terms)
    if test.natural is not None:
        both = f"[{' '.join(map(str, test.faces))}] " if len(test.faces) > 1 else ""
        return f"{both}{test.natural}{terms}"
    if test.kind == "passive":
        return terms.replace(" passive", "", 1).lstrip(" +")
    if terms and test.total is not None:
        return f"{test.total - sum(term.value for term in test.terms)}{terms}"
    return ""


def edge_words(rules: RuleSet, test: Tested) -> str:
    """`disadvantage: poisoned`, or both sides if they cancel."""
    sides = [
        f"{reworded(rules, name)}: {', '.join(filter(None, causes))}".removesuffix(": ")
        for name, causes in (("advantage", test.advantage), ("disadvantage", test.disadvantage))
        if causes
    ]
    return ", cancelled by ".join(sides)


def _natural(test: Judged) -> str:
    name = "critical success" if test.critical else "fumble" if test.fumble else ""
    return f"natural {test.natural}: {name}" if name and test.natural is not None else name


def verdict(rules: RuleSet, test: Judged, setback: bool = False) -> Span:
    """Criticals and fumbles are in capitals, so that they stand out without colour."""
    if test.success is None:
        return _natural(test), "critical" if test.critical else "bad"
    word = (("failure", "success"), ("miss", "hit"))[test.kind == "attack"][test.success]
    if setback:
        return f"{word} with a setback", "warning"
    if test.critical and test.success:
        return f"CRITICAL {word.upper()}", "critical"
    if test.fumble and not test.success:
        is_fumble = test.natural == 1 and not rules.critical_margin
        return f"FUMBLE, {word}" if is_fumble else f"CRITICAL {word.upper()}", "bad"
    if test.critical or test.fumble:  # named by the rule set, though something else decided
        word = f"{_natural(test)}, but a {word}"
    return word, "good" if test.success else "bad"


def contest_verdict(test: Judged, setback: bool = False) -> Span:
    natural = f", {_natural(test)}" if test.critical or test.fumble else ""
    if test.success is None:
        return f"tie{natural}", "warning"
    if setback:
        return f"wins with a setback{natural}", "warning"
    return (f"wins{natural}", "good") if test.success else (f"loses{natural}", "bad")


def tested_spans(rules: RuleSet, test: Tested, contest: bool = False) -> list[Span]:
    """`15 +4 = 19 vs AC 16, hit (advantage: prone)`."""
    sum_: list[Span] = []
    if test.total is not None:
        steps = working(test)
        if steps and steps != str(test.total):
            sum_.append((f"{steps} = ", "dim"))
        sum_.append((str(test.total), "strong"))
        if test.decision == "announced":
            sum_.append((" announced", "dim"))
    if test.target is not None:
        name = rules.defence if test.kind == "attack" else "DC"
        sum_.append((f"{' ' * bool(sum_)}vs {name} {test.target}", "plain"))
        if test.target_terms:
            base = test.target - sum(term.value for term in test.target_terms)
            sum_.append(aside(f"{base}{terms_words(test.target_terms)}"))
    setback = test.decision == "setback"
    outcome = contest_verdict(test, setback) if contest else verdict(rules, test, setback)
    why = test.note
    if why and not (setback or why.startswith("natural")) and (test.decision == "automatic" or test.critical):
        why = f"{'automatic' if test.decision == 'automatic' else 'critical'}: {why}"
    remarks = aside(_DECISIONS.get(test.decision or "", ""), why, edge_words(rules, test))
    return [*joined([sum_, [outcome] if outcome[0] else []]), remarks]


def one_of_many(rules: RuleSet, test: Tested, title: str) -> tuple[Line, list[Span]]:
    """The heading of all who fared alike, `Wis save vs DC 15, failure`, and this one's `7 (8 -1)`."""
    base = (test.target or 0) - sum(term.value for term in test.target_terms)
    outcome = verdict(rules, test, test.decision == "setback")
    steps = working(test)
    remarks = aside(
        steps * (steps.removesuffix(" +0") != str(test.total)),
        "announced" * (test.decision == "announced"),
        f"DC {base}{terms_words(test.target_terms)}" * bool(test.target_terms),
        _DECISIONS.get(test.decision or "", ""),
        "automatic: " * (test.decision == "automatic") + test.note,
        edge_words(rules, test),
    )
    total: Span = ("" if test.total is None else f" {test.total}", "strong")
    return line((title, "strong"), f" vs DC {base}, ", outcome), [total, remarks]


def dice_words(roll: Roll) -> str:
    """The working of a roll, or nothing for a flat number."""
    return explain(roll) if "d" in roll.dice else ""


def _parts_words(rolled: DamageRolled, kind: str) -> list[str]:
    """Parts whose total is doubled come first, and only their last says so, lest it read as twice."""
    parts = [part for part in rolled.parts if part.type == kind]
    silent = 0
    if rolled.critical == "total_times_two":
        parts.sort(key=lambda part: part.amount == part.roll.total)
        silent = sum(part.amount != part.roll.total for part in parts) - 1
    return [_part_words(rolled, part, says_critical=at >= silent) for at, part in enumerate(parts)]


def _part_words(rolled: DamageRolled, part: RolledDamage, *, says_critical: bool) -> str:
    words = "average " * rolled.averaged + explain(part.roll)
    if says_critical and part.amount != part.roll.total and rolled.critical in _CRITICALS:
        words += f", {_CRITICALS[rolled.critical]}"
    return f"{capital(part.source)} {words}".lstrip()


def _harm_spans(harm: TypedDamage, rolled: DamageRolled | None) -> list[Span]:
    parts = _parts_words(rolled, harm.type) if rolled else []
    steps = ", plus ".join(parts)
    if steps == str(harm.rolled):
        steps = ""
    if harm.changes:
        steps = ", ".join([f"{steps} = {harm.rolled}".removeprefix(" = "), *harm.changes])
    return [(f"{harm.amount} {harm.type or 'damage'}", "damage"), aside(steps)]


def _summed(harms: list[list[Span]], total: int) -> list[Span]:
    spans = joined(harms, " + ") or [("no damage", "plain")]
    return [*spans, (" = ", "plain"), (str(total), "damage")] if len(harms) > 1 else spans


def taken_spans(taken: DamageTaken, rolled: DamageRolled | None) -> list[Span]:
    """`3 slashing (1d6 [4] +2 = 6, resistant)`. Without `rolled`, the dice are shown elsewhere."""
    return _summed([_harm_spans(harm, rolled) for harm in taken.harms], taken.amount)


def rolled_spans(rolled: DamageRolled) -> list[Span]:
    """Damage that several share, before anyone's save or resistance."""
    totals: dict[str, int] = {}
    for part in rolled.parts:
        totals[part.type] = totals.get(part.type, 0) + part.amount
    harms = [TypedDamage(kind, max(total, 0), max(total, 0)) for kind, total in totals.items()]
    return _summed([_harm_spans(harm, rolled) for harm in harms], sum(harm.amount for harm in harms))


def typed_words(typed: Iterable[Typed]) -> str:
    return " ".join(f"={part.total}" if isinstance(part, Total) else str(part or "?") for part in typed)
