"""The d20 test, before any die is rolled: what goes into it, and the verdict on each result.

Attacks, saves and checks differ only in how they are set up. Exact odds use these functions too.
"""

from collections.abc import Sequence

from msgspec import Struct

from tracker.dice import parse
from tracker.errors import Refused
from tracker.model.action import Attack
from tracker.model.commands import NO_MODS, Attempt, Mods
from tracker.model.events import Term, TestKind
from tracker.model.modifier import Caused
from tracker.model.ruleset import Natural, RuleSet
from tracker.model.state import Combatant
from tracker.rules.d20 import stat_bonuses
from tracker.rules.effects.active import defence_terms, holds, modifiers_of

BY_THE_GM = "GM"  # the cause of what the GM adds to a command


class D20Test(Struct, gc=False):
    who: int | None
    kind: TestKind
    name: str
    terms: tuple[Term, ...]
    target: int | None
    naturals: Natural
    against: int | None = None
    critical_from: int = 20
    dice: tuple[tuple[str, str], ...] = ()  # bonus dice, each after its cause
    advantage: tuple[str, ...] = ()
    disadvantage: tuple[str, ...] = ()
    target_terms: tuple[Term, ...] = ()
    fails_by: str = ""  # the condition that fails it without a roll
    critical_by: str = ""  # the condition that makes any hit critical
    ruling: bool | None = None
    cause: str = ""

    @property
    def edge(self) -> int:
        """1 with advantage, -1 with disadvantage, and 0 with neither or with any of both."""
        return bool(self.advantage) - bool(self.disadvantage)

    def add_bonus(self, cause: str, amount: str) -> None:
        expression = parse(amount)
        if expression.pools:
            self.dice += ((cause, amount),)
        elif expression.flat:
            self.terms += (Term(cause, expression.flat),)


def verdict(test: D20Test, natural: int | None, total: int) -> tuple[bool | None, bool, bool]:
    """Success, critical and fumble, for the kept die and the total."""
    success = None if test.target is None else total >= test.target
    critical = fumble = False
    if natural is not None and test.naturals != "nothing":
        critical, fumble = natural >= test.critical_from, natural == 1
        if test.naturals == "decides" and success is not None and (fumble or natural == 20):
            success = not fumble
    if test.kind == "attack":
        critical = bool(success and (critical or test.critical_by))
    return success, critical, fumble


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


def attack_test(
    rules: RuleSet,
    attacker: Combatant | None,
    target: Combatant,
    name: str,
    attack: Attack | None,
    mods: Mods,
) -> D20Test:
    """Without an `attack` it was announced, so only the target's side of it matters."""
    test = D20Test(
        attacker.id if attacker else None,
        "attack",
        name,
        stat_bonuses.attack_terms(rules, attacker.creature, attack, mods) if attacker and attack else (),
        target.creature.defence,
        rules.naturals.attack,
        target.id,
        rules.critical_range,
    )
    own = borne(rules, attacker, mods) if attacker and attack else ()
    theirs = (
        _covered(rules, target, modifiers_of(rules, target), mods)
        if mods.cover
        else modifiers_of(rules, target)
    )
    if own or theirs:
        circumstances = attack_circumstances(attack, mods)
        if attacker and attack:
            names = (stat_bonuses.attack_attribute(rules, attack),)
            _weigh(rules, test, attacker, own, ("attack",), names, circumstances)
            _weigh(rules, test, target, theirs, ("attacked",), names, circumstances)
        test.target_terms = defence_terms(rules, target, theirs, circumstances)
        test.target = target.creature.defence + stat_bonuses.total(test.target_terms)
        for cause, modifier in theirs:
            if modifier.kind == "critical" and holds(rules, target, modifier, circumstances):
                test.critical_by = cause
    return _finished(rules, test, mods)


def attack_circumstances(attack: Attack | None, mods: Mods) -> tuple[str, ...]:
    """There is no map: melee is near and ranged is far, unless the GM says otherwise."""
    if attack is None:
        return (mods.distance or "",)
    return attack.reach, mods.distance or ("near" if attack.reach == "melee" else "far")


def save_test(
    rules: RuleSet,
    who: Combatant,
    save: str,
    dc: int,
    mods: Mods = NO_MODS,
    *,
    magical: bool = False,
    against: int | None = None,
    cause: str = "",
) -> D20Test:
    if save not in rules.saves:
        raise Refused(f'"{save}" is not a save under {rules.name}.')
    terms = stat_bonuses.save_terms(rules, who.creature, save, mods)
    test = D20Test(who.id, "save", save, terms, dc, rules.naturals.save, against, cause=cause)
    if modifiers := _covered(rules, who, borne(rules, who, mods), mods):
        scopes = ("save", "concentration") if cause == "concentration" else ("save",)
        _weigh(
            rules, test, who, modifiers, scopes, (save, rules.saves[save]), ("magical",) if magical else ()
        )
    return _finished(rules, test, mods)


def death_save_test(rules: RuleSet, who: Combatant, mods: Mods = NO_MODS) -> D20Test:
    test = D20Test(who.id, "save", "death", (), rules.dying.dc, "decides")
    _weigh(rules, test, who, borne(rules, who, mods), ("save", "death"), ())
    return _finished(rules, test, mods)


def check_test(rules: RuleSet, who: Combatant, attempt: Attempt, dc: int | None) -> D20Test:
    attribute = stat_bonuses.check_attribute(rules, attempt)
    terms = stat_bonuses.check_terms(rules, who.creature, attempt)
    test = D20Test(who.id, "check", attempt.skill or attribute, terms, dc, rules.naturals.check)
    _weigh(rules, test, who, borne(rules, who, attempt.mods), ("check",), (attempt.skill, attribute))
    return _finished(rules, test, attempt.mods)


def initiative_test(rules: RuleSet, who: Combatant, mods: Mods = NO_MODS) -> D20Test:
    test = D20Test(
        who.id,
        "initiative",
        "initiative",
        stat_bonuses.initiative_terms(rules, who.creature),
        None,
        "nothing",
    )
    if modifiers := borne(rules, who, mods):
        _weigh(rules, test, who, modifiers, ("check", "initiative"), (rules.initiative,))
    return _finished(rules, test, mods)


def passive_score(rules: RuleSet, who: Combatant, name: str) -> int:
    """For a skill or an attribute, with what the creature bears now."""
    attempt = Attempt(skill=name) if name in rules.skills else Attempt(attribute=name)
    return stat_bonuses.total(passive_terms(rules, check_test(rules, who, attempt, None)))


def borne(rules: RuleSet, who: Combatant, mods: Mods) -> Sequence[Caused]:
    """Its modifiers, with those of the optional traits that the GM names."""
    modifiers = modifiers_of(rules, who)
    if not mods.options:
        return modifiers
    named = (trait for trait in who.creature.traits if trait.optional and trait.name in mods.options)
    return [*modifiers, *((trait.name, modifier) for trait in named for modifier in trait.modifiers)]


def _covered(rules: RuleSet, who: Combatant, modifiers: Sequence[Caused], mods: Mods) -> Sequence[Caused]:
    if not mods.cover:
        return modifiers
    if mods.cover not in rules.conditions:
        raise Refused(f'"{mods.cover}" is not a condition under {rules.name}.')
    replaced = (mods.cover, *rules.conditions[mods.cover].replaces)
    return [*(each for each in modifiers if each[0] not in replaced), *rules.condition_modifiers[mods.cover]]


def _weigh(
    rules: RuleSet,
    test: D20Test,
    bearer: Combatant,
    modifiers: Sequence[Caused],
    scopes: tuple[str, ...],
    names: tuple[str, ...],
    circumstances: tuple[str, ...] = (),
) -> None:
    """Add the modifiers that reach this test."""
    for cause, modifier in modifiers:
        if not modifier.on or set(scopes).isdisjoint(modifier.on):
            continue
        if modifier.only and set(names).isdisjoint(modifier.only):
            continue
        if modifier.unless and any(effect.name in modifier.unless for effect in bearer.effects):
            continue
        if modifier.when == "others":
            opponent = test.who if "attacked" in scopes else test.against
            if all(each.source in (None, opponent) for each in bearer.effects if each.name == cause):
                continue
        elif not holds(rules, bearer, modifier, circumstances):
            continue
        match modifier.kind:
            case "advantage":
                test.advantage += (cause,)
            case "disadvantage":
                test.disadvantage += (cause,)
            case "bonus":
                test.add_bonus(cause, modifier.amount)
            case "fail":
                test.fails_by = cause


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
            test.critical_by = BY_THE_GM
    if rules.target_range and test.target is not None:
        least, most = rules.target_range
        if not least <= test.target <= most:
            bounded = min(max(test.target, least), most)
            test.target_terms += (Term(f"range {least}–{most}", bounded - test.target),)
            test.target = bounded
    return test
