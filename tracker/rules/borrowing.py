"""Putting fifth edition's words into those of a game that borrows its conditions or creatures."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.model import action as a
from tracker.model import element as el
from tracker.model.predicate import Combination, When
from tracker.model.ruleset import RuleSet
from tracker.rules.elements.shorthands import expanded

_WORD = re.compile(r"[a-z_]+")
_COMPARES = re.compile("[<=>]")


def borrowed_save(rules: RuleSet, save: str) -> str:
    return save if save in rules.saves else rules.borrowed_saves.get(save, save)


def borrowed_elements(rules: RuleSet, elements: Iterable[el.Element]) -> tuple[el.Element, ...]:
    """The same elements, naming this game's saves and attributes."""
    if not (rules.borrowed_saves or rules.borrowed_attributes):
        return tuple(elements)
    return tuple(filter(None, (_element(rules, element) for element in elements)))


def _element(rules: RuleSet, element: el.Element) -> el.Element | None:
    if isinstance(element, el.Bonus | el.Edge | el.Degree | el.Modifier) and element.only:
        only = _words(rules, element)
        if not only:
            return None
        element = replace(element, only=only)
    if isinstance(element, el.Bonus) and "{" in element.amount:
        element = replace(element, amount=_figures(rules, element.amount))
    if isinstance(element, el.Trigger):
        element = replace(element, steps=borrowed_steps(rules, element.steps))
    elif isinstance(element, el.Area):
        element = replace(element, inside=borrowed_elements(rules, element.inside))
    elif isinstance(element, el.Grant):
        actions = (replace(action, steps=borrowed_steps(rules, action.steps)) for action in element.actions)
        element = replace(element, actions=tuple(actions))
    return (
        element
        if isinstance(element, el.Modifier | el.Resource)
        else replace(element, when=_when(rules, element.when))
    )


def _words(rules: RuleSet, element: el.Bonus | el.Edge | el.Degree | el.Modifier) -> tuple[str, ...]:
    """Several saves may become one.

    That one fails by itself only if all of them do, or it could never end a stun.
    """
    own = rules.saves.keys() | rules.attributes.keys()
    saves = [word for word in element.only if word not in own and word in rules.borrowed_saves]
    if any(isinstance(full, el.Degree) and full.fails for full in expanded(rules, element)):
        spared = {save for word, save in rules.borrowed_saves.items() if word not in saves}
        saves = [word for word in saves if rules.borrowed_saves[word] not in spared]
    on_saves = not element.on or not {"save", "death", "concentration"}.isdisjoint(element.on)
    on_others = not {"save", "death", "concentration"}.issuperset(element.on)
    words = []
    for word in element.only:
        if word in own or not (word in rules.borrowed_saves or word in rules.borrowed_attributes):
            words.append(word)
            continue
        if on_saves and word in saves:
            words.append(rules.borrowed_saves[word])
        if on_others and word in rules.borrowed_attributes:
            words.append(rules.borrowed_attributes[word])
    return tuple(dict.fromkeys(words))


def _figures(rules: RuleSet, text: str) -> str:
    return _WORD.sub(lambda found: _attribute(rules, found[0]) or found[0], text)


def _attribute(rules: RuleSet, word: str) -> str:
    """Nothing for one that the game has no word for."""
    if word in rules.attributes or word not in rules.borrowed_saves:
        return word
    return rules.borrowed_attributes.get(word, "")


def _when(rules: RuleSet, when: When) -> When:
    """`uses dex` may be about a save or an attribute."""
    clauses = []
    for clause in when:
        if not isinstance(clause, str):
            clause = replace(
                clause,
                all=_when(rules, clause.all),
                any=_when(rules, clause.any),
                none=_when(rules, clause.none),
            )
        elif (
            (word := clause.removeprefix("uses ")) != clause
            and word not in rules.attributes
            and word in rules.borrowed_saves
        ):
            names = (rules.borrowed_saves[word], rules.borrowed_attributes.get(word))
            clause = Combination(any=tuple(f"uses {name}" for name in names if name))
        elif _COMPARES.search(clause):
            clause = _figures(rules, clause)
        clauses.append(clause)
    return tuple(clauses)


def borrowed_steps(rules: RuleSet, steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
    return tuple(
        a.with_branches(borrowed_step(rules, step), lambda inner: borrowed_steps(rules, inner))
        for step in steps
    )


def borrowed_step(rules: RuleSet, step: a.Step) -> a.Step:
    if isinstance(step, a.Save):
        step = replace(step, save=borrowed_save(rules, step.save))
    if isinstance(step, a.Boost | a.Save | a.Attack | a.Guard | a.Summon):
        return replace(step, elements=borrowed_elements(rules, step.elements))
    if isinstance(step, a.AddEffect):
        duration = replace(step.duration, save=borrowed_save(rules, step.duration.save))
        if form := step.form:
            keeps = tuple(filter(None, (_attribute(rules, word) for word in form.keeps)))
            step = replace(step, form=replace(form, keeps=keeps))
        return replace(step, duration=duration, elements=borrowed_elements(rules, step.elements))
    return step


def with_own_words(rules: RuleSet) -> RuleSet:
    """The rule set with its references in lower case, and its concentration save in its own words."""

    def lower(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word.lower() for word in words)

    def lower_values(table: dict[str, str]) -> dict[str, str]:
        return {key: word.lower() for key, word in table.items()}

    single = ("melee", "ranged", "initiative", "watchfulness", "surprise")
    tables = ("saves", "skills", "tools", "borrowed_saves", "borrowed_attributes")
    conditions = {
        name: replace(
            condition,
            includes=lower(condition.includes),
            leaves=lower(condition.leaves),
            replaces=lower(condition.replaces),
        )
        for name, condition in rules.conditions.items()
    }
    rules = replace(
        rules,
        **{field: getattr(rules, field).lower() for field in single},
        **{field: lower_values(getattr(rules, field)) for field in tables},
        damage_types=lower(rules.damage_types),
        origins={name: lower(skills) for name, skills in rules.origins.items()},
        dying=replace(rules.dying, condition=rules.dying.condition.lower()),
        conditions=conditions,
        escape_skills=tuple(
            word for word in lower(rules.escape_skills) if word in rules.skills or word in rules.attributes
        ),
    )
    save = borrowed_save(rules, rules.concentration.save.lower())
    return replace(rules, concentration=replace(rules.concentration, save=save))
