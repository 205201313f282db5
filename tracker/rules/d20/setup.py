"""The d20 test, before any die is rolled: what goes into it, and the verdict on each result.

Attacks, saves and checks differ only in how they are set up.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import Expression, parse
from tracker.dice.notation import with_low_faces_helped
from tracker.errors import Refused
from tracker.model.action import FLAT, Attack
from tracker.model.commands import NO_MODS, Attempt, Mods
from tracker.model.element import DEGREES, Degree, Edge
from tracker.model.events import Term, Tested, TestKind
from tracker.model.ruleset import Natural, RuleSet
from tracker.model.state import Combatant, Effect
from tracker.rules.d20 import stat_bonuses
from tracker.rules.elements.index import Borne, index_of
from tracker.rules.elements.predicate import number
from tracker.rules.elements.queries import as_terms, bonuses, bonuses_on, holding, is_immune_to, is_unknown
from tracker.rules.elements.situation import Board, Occasion, Situation

BY_THE_GM = "GM"  # the cause of what the GM adds to a command

Verdict = tuple[bool | None, bool, bool]
"""Success, critical and fumble. A game may call a natural 20 critical though the total fails."""

_D20S = {0: parse("1d20"), 1: parse("2d20kh1"), -1: parse("2d20kl1")}  # by `D20Test.edge`
_ALWAYS_CRITICAL = Degree(("attack",), was="success", becomes="critical success")
_BY_RANK: tuple[Verdict, ...] = (
    (False, False, True),
    (False, False, False),
    (True, False, False),
    (True, True, False),
)


class D20Test(Struct, gc=False):
    who: int | None
    kind: TestKind
    name: str
    terms: tuple[Term, ...]
    target: int | None
    naturals: Natural
    against: int | None = None
    critical_from: int = 20
    margin: int | None = None
    dice: tuple[tuple[str, str], ...] = ()  # bonus dice, each after its cause
    advantage: tuple[str, ...] = ()
    disadvantage: tuple[str, ...] = ()
    again: str = ""  # what has its die rolled anew
    unknown: tuple[tuple[str, str], ...] = ()  # bonuses that are added even to an announced total
    least_total: int | None = None
    denied: bool = False  # it cannot have advantage
    reroll: int = 0
    least: int = 0
    target_terms: tuple[Term, ...] = ()
    fails_by: str = ""  # what fails it without a roll
    changes: tuple[tuple[str, Degree], ...] = ()  # to its result, each after its cause
    ruling: bool | None = None
    cause: str = ""
    used: tuple[tuple[int, Borne], ...] = ()  # elements that were good for one test, with their bearers
    results: dict[int, Tested] = {}  # by the natural roll, for all the copies of a remembered test

    @property
    def edge(self) -> int:
        """1 with advantage, -1 with disadvantage, and 0 with neither or with any of both."""
        return bool(self.advantage) - bool(self.disadvantage)

    @property
    def d20(self) -> Expression:
        dice = _D20S[self.edge if self.advantage or self.disadvantage else 0]
        return (
            with_low_faces_helped(dice.text, self.reroll, self.least) if self.reroll or self.least else dice
        )

    def add_bonus(self, cause: str, amount: str) -> None:
        expression = parse(amount)
        if expression.pools:
            self.dice += ((cause, amount),)
        elif expression.flat:
            self.terms += (Term(cause, expression.flat),)


def verdict(test: D20Test, natural: int | None, total: int) -> Verdict:
    """For the kept die and the total, by the rule set alone."""
    success = None if test.target is None else total >= test.target
    critical = fumble = False
    if natural is not None and test.naturals in ("decides", "named"):
        critical, fumble = natural >= test.critical_from, natural == 1
        if test.naturals == "decides" and success is not None and (fumble or natural == 20):
            success = not fumble
    if critical and test.kind == "attack":
        critical = bool(success)
    if test.target is None or not (test.margin or test.naturals == "shifts"):
        return success, critical, fumble
    rank = _rank((success, critical, fumble))
    if test.margin and abs(total - test.target) >= test.margin and success == (total >= test.target):
        rank = 3 if success else 0
    if test.naturals == "shifts" and natural is not None:
        rank += (natural == 20 or (natural >= test.critical_from and bool(success))) - (natural == 1)
    return _BY_RANK[min(max(rank, 0), 3)]


def _rank(result: Verdict) -> int:
    success, critical, fumble = result
    return 2 + critical if success else 1 - fumble


def changed(test: D20Test, result: Verdict) -> tuple[Verdict, str]:
    """The result once the degrees that bear on it have had their say, and which of them changed it."""
    causes = []
    for cause, change in test.changes if result[0] is not None else ():
        rank = _rank(result)
        if change.was in (None, DEGREES[rank]):
            new = min(max((DEGREES.index(change.becomes) if change.becomes else rank) + change.shift, 0), 3)
            if new != rank:
                result = _BY_RANK[new]
                causes.append(cause)
    return result, ", ".join(causes)


def passive_terms(rules: RuleSet, test: D20Test) -> tuple[Term, ...]:
    """The terms of a passive score. Nothing is rolled, so bonus dice add nothing."""
    terms = (Term("passive", rules.passive_base), *test.terms)
    if test.edge:
        terms += (
            Term("advantage" if test.edge > 0 else "disadvantage", test.edge * rules.passive_advantage),
        )
    return terms


def check_typed_dc(rules: RuleSet, dc: int | None) -> None:
    if dc is not None and rules.target_range and not rules.target_range[0] <= dc <= rules.target_range[1]:
        least, most = rules.target_range
        raise Refused(f"A DC must be from {least} to {most} under {rules.name}.")


def distance_of(attack: Attack | None, mods: Mods) -> str | None:
    """There is no map: melee is near and ranged is far, unless the GM says otherwise."""
    return mods.distance or (None if attack is None else "near" if attack.reach == "melee" else "far")


def attack_test(
    board: Board, attacker: Combatant | None, target: Combatant, occasion: Occasion, mods: Mods
) -> D20Test:
    """Without an attack in the `occasion` it was announced, so only the target's side of it matters."""
    rules, attack = board.rules, occasion.attack
    test = D20Test(
        attacker.id if attacker else None,
        "attack",
        occasion.action.name if occasion.action else "",
        stat_bonuses.attack_terms(rules, attacker.creature, attack, mods) if attacker and attack else (),
        target.creature.defence,
        rules.naturals.attack,
        target.id,
        rules.critical_range,
        rules.critical_margin,
    )
    if attacker and (own := index_of(rules, attacker).on) and "attack" in own:
        _weigh(
            board,
            test,
            own["attack"] if attack else list(filter(is_unknown, own["attack"])),
            attacker,
            target,
            occasion,
        )
    if attacker and not attack:
        _note_heeded(board, test, attacker, target, occasion)
    if mods.cover:
        target = _behind(rules, target, mods.cover)
        occasion.granted = target.id, mods.cover
        board.unsteady += 1
    if theirs := index_of(rules, target).on:
        if "attacked" in theirs:
            found = [
                borne
                for borne in theirs["attacked"]
                if attack or isinstance(borne.element, Degree) or is_unknown(borne)
            ]
            _weigh(board, test, found, target, attacker, occasion)
        if added := bonuses_on(board, "defence", target, attacker, occasion):
            test.target_terms = as_terms(added)
            test.target = target.creature.defence + stat_bonuses.total(test.target_terms)
            _note_used(test, target.id, [borne for borne, _ in added])
    return (
        test if mods is NO_MODS and not (rules.target_range or test.denied) else _finished(rules, test, mods)
    )


def save_test(
    board: Board,
    who: Combatant,
    save: str,
    dc: int,
    occasion: Occasion,
    mods: Mods = NO_MODS,
    *,
    against: Combatant | None = None,
    cause: str = "",
) -> D20Test:
    """`against` is whoever forces it."""
    rules = board.rules
    if save not in rules.saves:
        raise Refused(f'"{save}" is not a save under {rules.name}.')
    terms = stat_bonuses.save_terms(rules, who.creature, save, mods)
    test = D20Test(who.id, "save", save, terms, dc, rules.naturals.save, against.id if against else None)
    test.margin, test.cause = rules.critical_margin, cause
    scopes = ("save", "concentration") if occasion.save and occasion.save.concentration else ("save",)
    _weigh_own(
        board, test, _behind(rules, who, mods.cover) if mods.cover else who, scopes, against, occasion, mods
    )
    if against and (added := bonuses_on(board, "dc", against, who, occasion)):
        test.target_terms = as_terms(added)
        test.target = dc + stat_bonuses.total(test.target_terms)
        _note_used(test, against.id, [borne for borne, _ in added])
    return _finished(rules, test, mods)


def death_save_test(board: Board, who: Combatant, mods: Mods = NO_MODS) -> D20Test:
    test = D20Test(who.id, "save", "death", (), board.rules.dying.dc, "decides")
    _weigh_own(board, test, who, ("save", "death"), None, Occasion(), mods)
    return _finished(board.rules, test, mods)


def check_occasion(rules: RuleSet, attempt: Attempt) -> Occasion:
    uses = attempt.skill, "" if attempt.skill == FLAT else stat_bonuses.check_attribute(rules, attempt)
    return Occasion("check", distance=attempt.mods.distance, uses=uses)


def check_test(
    board: Board,
    who: Combatant,
    attempt: Attempt,
    dc: int | None,
    occasion: Occasion | None = None,
    against: Combatant | None = None,
) -> D20Test:
    rules, occasion = board.rules, occasion or check_occasion(board.rules, attempt)
    if attempt.skill == FLAT:
        return _flat_test(board, who, dc, occasion, attempt.mods)
    terms = stat_bonuses.check_terms(rules, who.creature, attempt)
    test = D20Test(who.id, "check", attempt.skill or occasion.uses[1], terms, dc, rules.naturals.check)
    test.margin = rules.critical_margin
    test.against = against.id if against else None
    _weigh_own(board, test, who, ("check",), against, occasion, attempt.mods)
    return _finished(rules, test, attempt.mods)


def _flat_test(board: Board, who: Combatant, dc: int | None, occasion: Occasion, mods: Mods) -> D20Test:
    """A flat check is the bare die, but for what rolls that anew, and what is `only` for flat checks."""
    test = D20Test(who.id, "check", FLAT, (), dc, "nothing")
    candidates = index_of(board.rules, who).on.get("check", ())
    reaching = [
        borne
        for borne in candidates
        if getattr(borne.element, "roll", None) == "again" or FLAT in getattr(borne.element, "only", ())
    ]
    _weigh(board, test, reaching, who, None, occasion)
    return _finished(board.rules, test, mods)


def initiative_test(board: Board, who: Combatant, mods: Mods = NO_MODS, skill: str = "") -> D20Test:
    """With a `skill`, that takes the place of the usual bonus."""
    rules, name = board.rules, skill or board.rules.initiative
    test = D20Test(
        who.id,
        "initiative",
        "initiative",
        stat_bonuses.check_terms(rules, who.creature, Attempt(skill))
        if skill
        else stat_bonuses.initiative_terms(rules, who.creature),
        None,
        "nothing",
    )
    occasion = Occasion(uses=(name, rules.skills.get(name, name), "initiative"))
    _weigh_own(board, test, who, ("check", "initiative"), None, occasion, mods)
    return test if mods is NO_MODS else _finished(rules, test, mods)


def _behind(rules: RuleSet, who: Combatant, cover: str) -> Combatant:
    """The creature as it is behind cover, for this one test."""
    if cover not in rules.conditions:
        raise Refused(f'"{cover}" is not a condition under {rules.name}.')
    if is_immune_to(rules, who, cover):
        return who
    replaced = (cover, *rules.conditions[cover].replaces)
    return replace(
        who, effects=(*(effect for effect in who.effects if effect.name not in replaced), Effect(0, cover))
    )


def _weigh_own(
    board: Board,
    test: D20Test,
    who: Combatant,
    scopes: tuple[str, ...],
    other: Combatant | None,
    occasion: Occasion,
    mods: Mods,
) -> None:
    if on := index_of(board.rules, who).on:
        candidates = [borne for scope in scopes for borne in on.get(scope, ())]
        _weigh(
            board,
            test,
            candidates,
            who,
            other,
            replace(occasion, options=mods.options) if mods.options else occasion,
        )


def _weigh(
    board: Board,
    test: D20Test,
    candidates: Sequence[Borne],
    bearer: Combatant,
    other: Combatant | None,
    occasion: Occasion,
) -> None:
    """Add the elements that reach this test."""
    found = holding(board, candidates, bearer, other, occasion)
    if not found:
        return
    for borne, amount in bonuses(board, found, bearer, other, occasion):
        test.add_bonus(borne.cause, amount)
        if is_unknown(borne):
            test.unknown += ((borne.cause, amount),)
    for borne in found:
        element = borne.element
        if isinstance(element, Edge):
            if element.roll == "advantage":
                test.advantage += (borne.cause,)
            elif element.roll == "again":
                test.again = borne.cause
            elif element.roll == "no advantage":
                test.denied = True
            elif element.roll:
                test.disadvantage += (borne.cause,)
            if element.least_total:
                test.least_total = number(
                    element.least_total, Situation(board, bearer, other, occasion, borne.effect)
                )
            test.reroll, test.least = max(test.reroll, element.reroll), max(test.least, element.least)
        elif isinstance(element, Degree):
            if element.fails:
                test.fails_by = borne.cause
            if element.becomes or element.shift:
                test.changes += ((borne.cause, element),)
            test.critical_from = min(test.critical_from, element.critical_range or 20)
    _note_used(test, bearer.id, found)


def _note_heeded(
    board: Board, test: D20Test, attacker: Combatant, target: Combatant, occasion: Occasion
) -> None:
    """An advantage that was good for one attack is gone with the one that a player announces."""
    for bearer, other, scope in ((attacker, target, "attack"), (target, attacker, "attacked")):
        edges = [
            borne
            for borne in index_of(board.rules, bearer).on.get(scope, ())
            if isinstance(borne.element, Edge)
        ]
        _note_used(test, bearer.id, holding(board, edges, bearer, other, occasion))


def _note_used(test: D20Test, bearer: int, found: Sequence[Borne]) -> None:
    for borne in found:
        if getattr(borne.element, "once", False):
            test.used += ((bearer, borne),)


def _finished(rules: RuleSet, test: D20Test, mods: Mods) -> D20Test:
    """Add what the GM says, and bring the target into the rule set's range."""
    if mods is not NO_MODS:
        if mods.advantage:
            test.advantage += (BY_THE_GM,)
        if mods.disadvantage:
            test.disadvantage += (BY_THE_GM,)
        for bonus in mods.bonuses:
            test.add_bonus(BY_THE_GM, bonus)
        test.ruling = mods.ruling
        if mods.critical and test.kind == "attack":
            test.changes += ((BY_THE_GM, _ALWAYS_CRITICAL),)
    if test.denied:
        test.advantage = ()
    if test.fails_by and any(change.becomes == "success" and not change.was for _, change in test.changes):
        test.fails_by = ""  # a creature's own sure success is more specific than a condition's sure failure
    if rules.target_range and test.target is not None:
        least, most = rules.target_range
        if not least <= test.target <= most:
            bounded = min(max(test.target, least), most)
            test.target_terms += (Term(f"range {least}–{most}", bounded - test.target),)
            test.target = bounded
    return test
