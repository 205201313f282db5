"""Elements in words."""

import re
from collections.abc import Iterable

from tracker.model import element as el
from tracker.model.action import Action, Attack
from tracker.model.creature import Creature
from tracker.model.predicate import Combination
from tracker.model.ruleset import RuleSet
from tracker.rules.elements.predicate import BRACES, read_formula, tidy_dice, worked_out
from tracker.rules.elements.shorthands import PLACEHOLDER, TURN_EDGES, expanded, fields_of, fields_used
from tracker.wording.predicates import amount_words, when_words
from tracker.wording.words import aside, listed, signed, term_name

_STATS = {
    "attack": "attacks",
    "save": "saves",
    "check": "checks",
    "initiative": "initiative",
    "death": "death saves",
    "concentration": "concentration saves",
    "attacked": "attacks against it",
    "damage": "damage",
    "damage_taken": "damage against it",
    "damage_roll": "one damage roll",
    "healing": "its healing",
    "healed": "healing that it receives",
    "dc": "its DCs",
    "max_hp": "its maximum hit points",
}
_FORBIDDEN = {
    "anything": "no actions, reactions or concentration",
    "rest": "no benefit from a rest",
    "long_rest": "no benefit from a long rest",
    "short_rest": "no benefit from a short rest",
    "max_hp_recovery": "a rest does not restore its maximum",
    "slot_recovery": "a rest does not restore its slots",
    "being_targeted": "cannot be targeted",
    "speech": "no speech or spoken spells",
    "extra_attacks": "only one attack",
    "draining": "its maximum cannot be drained",
    "slaying": "cannot be slain outright",
    "death_at_zero": "at 0 hit points it is dying, and not dead",
    "critical_damage": "takes no extra damage from critical hits",
    "healing": "cannot regain hit points",
    "blindsight": "no blindsight",
    "healing_sleep": "a long rest does not heal it",
    "temp_hp": "cannot gain temporary hit points",
}
_DAMAGE_CHANGES = {
    "take_none": "takes no {types}",
    "take_half": "takes half {types}",
    "immune": "immune to {types}",
    "absorb": "healed by {types}",
    "resist": "resists {types} {amount}",
    "vulnerable": "vulnerable to {types} {amount}",
    "erode": "has {amount} less resistance to {types}",
    "reduce": "takes {amount} less of {types}",
    "share": "takes half of {types}, and shares the rest",
    "threshold": "ignores damage under {amount}",
}
_MOMENTS = {
    "fight_start": "as the fight starts",
    "turn_start": "as {its} turn starts",
    "turn_end": "as {its} turn ends",
    "acts": "when {it} acts",
    "beginning": "when {it} begins an action",
    "casting": "when {it} casts a spell",
    "aims": "when {it} aims at someone",
    "targeted": "when {it} is targeted",
    "before_test": "before {it} rolls a d20",
    "before_attacked": "before {it} is attacked",
    "hitting": "when {it} hits",
    "hit": "when {it} is hit",
    "attacks": "after {it} attacks",
    "attacked": "after {it} is attacked",
    "saves": "after {it} makes a save",
    "checks": "after {it} makes a check",
    "before_damage": "before {it} takes damage",
    "struck": "when damage reaches {it}",
    "damaged": "when {it} takes damage",
    "deals_damage": "when {it} deals damage",
    "healed": "when {it} is healed",
    "loses_temp_hp": "when {it} has its temporary hit points taken away",
    "drops": "when {it} drops to 0",
    "damaged_at_zero": "when {it} takes damage at 0",
    "dies": "when {it} dies",
    "acted": "after {it} has acted",
    "heals": "when {it} heals another",
    "kills": "when {it} kills",
    "gains": "when {it} gains a condition",
    "effect_begins": "as this begins",
    "effect_ends": "as this ends",
    "rests": "when {it} rests",
}
_AIMS = {
    "self": "",
    "other": " (on the other)",
    "source": " (on its source)",
    "members": " (on those inside)",
    "held": " (on those it holds)",
}
_OTHERS = {"source": "its source", "ally": "an ally", "enemy": "an enemy", "anyone": "another"}
_OPTIONAL = re.compile(r"\[([^]]*)\]")
_NOBODY = Creature("", 0, 0)


def elements_words(
    rules: RuleSet, elements: Iterable[el.Element], level: int = 0, *, inside: bool = False
) -> str:
    """Such as `+1d4 to attacks and saves`. With a `level`, what goes by the level is worked out."""
    words = "; ".join(filter(None, dict.fromkeys(_written(rules, element, level) for element in elements)))
    return words.replace(_MOMENTS["effect_begins"], "on entering") if inside else words


def _written(rules: RuleSet, element: el.Element, level: int) -> str:
    if element.says is not None:
        return element.says
    if not isinstance(element, el.Modifier) or not (says := rules.shorthands[element.kind].says):
        return "; ".join(_full(rules, full, level) for full in expanded(rules, element))
    fields = fields_of(rules, element)

    def word(found: re.Match[str]) -> str:
        if found[1] == "amount":
            return _amount(rules, "".join(fields["amount"]), level)
        names = (term_name(rules, name) if name in rules.saves else name for name in fields.get(found[1], ()))
        return listed(names, "or" if found[1] == "unless" else "and")

    # What is in square brackets is said only if its fields are given.
    says = _OPTIONAL.sub(
        lambda part: part[1] * all(fields.get(name) for name in PLACEHOLDER.findall(part[1])), says
    )
    when: list[str | Combination] = [element.when] if element.when and element.when not in TURN_EDGES else []
    when += (
        [Combination(none=element.unless)]
        if element.unless and "unless" not in fields_used(rules, element.kind)
        else []
    )
    return " ".join(
        f"{PLACEHOLDER.sub(word, says)} {'(once)' * element.once} {when_words(rules, tuple(when))}".split()
    )


def _amount(rules: RuleSet, amount: str, level: int) -> str:
    def at_level(found: re.Match[str]) -> str:
        formula = read_formula(found[1])
        is_level = formula.word == read_formula("value").word
        return str(worked_out(formula, level)) if is_level else found[0]

    if (level and "{" in (amount := BRACES.sub(at_level, amount))) or not level:
        if found := re.fullmatch(r"\{value\*(-?[0-9]+)\}", amount):
            return f"{found[1]} for each level"
        return amount_words(rules, amount)
    return tidy_dice(amount)


def _tests(rules: RuleSet, element: el.Bonus | el.Edge | el.Degree) -> str:
    names = listed(term_name(rules, name) for name in element.only)
    stats = listed(_STATS.get(stat, rules.defence) for stat in element.on)
    return f"{names} {'d20 tests' if set(element.on) == set(el.ALL_TESTS) else stats}"


def _full(rules: RuleSet, element: el.FullElement, level: int) -> str:
    when = when_words(rules, getattr(element, "when", ()))
    if isinstance(element, el.Trigger):
        return _trigger(rules, element, when)
    if isinstance(element, el.Area):
        return _does(rules, element, level)
    return " ".join(
        f"{_does(rules, element, level)} {'(once)' * getattr(element, 'once', False)} {when}".split()
    )


def _does(rules: RuleSet, element: el.FullElement, level: int) -> str:
    match element:
        case el.Bonus():
            amount = f"{signed(_amount(rules, element.amount, level))} {element.type}"
            if element.sets:
                return f"{rules.defence} {element.sets} {_amount(rules, element.amount, level)}"
            if element.on == ("defence",):
                return f"{amount} {rules.defence}"
            if element.on in (("damage",), ("damage_taken",)):
                whose = "against it" * (element.on != ("damage",) and element.when != ("source",))
                return f"{amount} {element.damage_type} damage on a hit {whose}"
            return f"{amount} to {_tests(rules, element)}"
        case el.Edge():
            helps = (
                "a new die" if element.roll == "again" else element.roll,
                element.reroll and f"a reroll of {element.reroll} or less",
                element.least
                and ("the highest dice" if element.least > 100 else f"at least {element.least} a die"),
                element.least_total and f"a total of at least {amount_words(rules, element.least_total)}",
            )
            return f"{listed(text for text in helps if text)} on {_tests(rules, element)}"
        case el.Degree():
            return _degree(rules, element)
        case el.DamageRule():
            types, amount = listed(element.only) or "all damage", _amount(rules, element.amount, level)
            types = next(
                (word for word, group in rules.damage_groups.items() if group == element.only), types
            )
            return _DAMAGE_CHANGES[element.change].format(types=types, amount=amount)
        case el.Restriction():
            plain = [what.replace("_", " ") for what in element.forbids if what not in _FORBIDDEN]
            if "actions" in plain and "bonus actions" in plain:
                plain.remove("bonus actions")
            parts = [_FORBIDDEN[what] for what in element.forbids if what in _FORBIDDEN]
            parts += [f"no {listed(plain, 'or')}"] * bool(plain) + [
                f"immune to {listed(element.conditions)}"
            ] * bool(element.conditions)
            parts += [f"suppresses {listed(element.suppresses)}"] * bool(element.suppresses)
            return ", ".join(parts)
        case el.Resource():
            starts = element.size if element.starts is None else element.starts
            return f"{element.name}: {amount_words(rules, starts)}"
        case el.Grant():
            lent = f"can use {listed(_lent(rules, action) for action in element.actions)}" * bool(
                element.actions
            )
            return listed(
                filter(
                    None,
                    (
                        lent,
                        "half damage at worst" * element.half,
                        f"its attacks deal {element.damage_type}" * bool(element.damage_type)
                        + (f" in place of {listed(element.replaces)}" if element.replaces else ""),
                        f"a spell up to level {element.waives} takes no slot" * bool(element.waives),
                        f"its {listed(element.pierces)} damage ignores resistance" if element.pierces else "",
                        f"its attacks are {listed(element.qualities)}" * bool(element.qualities),
                    ),
                )
            )
        case el.Area():
            inside = elements_words(rules, element.inside, inside=True)
            who = f" ({when_words(rules, element.when).replace('the other', 'it')})" * bool(element.when)
            who += f", {element.capacity} at the most" * bool(element.capacity)
            return f"for those inside{who}: {inside}" if inside else f"an area{who}"
    return ""


def _lent(rules: RuleSet, action: Action) -> str:
    from tracker.wording.step_text import StepWords

    if any(type(step) is Attack and step.bonus is None and step.attribute for step in action.steps):
        return action.name  # its figures are those of whoever uses it
    return action.name + aside(StepWords(rules, _NOBODY, full=False).of(action.steps))[0]


def _degree(rules: RuleSet, degree: el.Degree) -> str:
    tests = _tests(rules, degree)
    parts = [f"fails {tests}"] * degree.fails + [f"{tests} are critical from {degree.critical_range}"] * bool(
        degree.critical_range
    )
    if (degree.on, degree.was, degree.becomes) == (("attacked",), "success", "critical success"):
        parts.append("hits on it are critical")
    elif degree.becomes or degree.shift:
        moved = f"{abs(degree.shift)} degree {'better' if degree.shift > 0 else 'worse'}"
        parts.append(
            f"on {tests}, a {degree.was or 'result'} is {f'a {degree.becomes}' if degree.becomes else moved}"
        )
    return ", ".join(parts)


def _trigger(rules: RuleSet, trigger: el.Trigger, when: str) -> str:
    from tracker.wording.step_text import StepWords  # steps give effects, which have elements

    it, its = (
        ("it", "its") if trigger.whose == "self" else (_OTHERS[trigger.whose], f"{_OTHERS[trigger.whose]}'s")
    )
    moments = listed((_MOMENTS[moment].format(it=it, its=its) for moment in trigger.on), "or")
    limits = (
        "once" * trigger.once,
        ("only its first entering in a turn" if trigger.only_entering else "once a turn")
        * trigger.once_a_turn,
        "if you accept" * trigger.offer,
        f"spending {listed(trigger.spends)}" * bool(trigger.spends),
    )
    opening = ", ".join(filter(None, (f"{moments} {when}".strip(), *limits)))
    does = StepWords(rules, _NOBODY, full=True, other="the other").of(trigger.steps)
    return f"{opening}{_AIMS[trigger.to]}: {does}"
