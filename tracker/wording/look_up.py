"""What a GM can read without the book: spells, conditions, and all that the creatures in a fight have."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from tracker.library.spells import spells_of
from tracker.model.action import Action
from tracker.model.creature import Trait
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect, State
from tracker.wording.effects import effect_ending, effect_meaning
from tracker.wording.elements import elements_words
from tracker.wording.lines import Line, line
from tracker.wording.search_results import spell_entry_lines
from tracker.wording.statblock import action_lines, trait_lines
from tracker.wording.words import aside, capital, listed


class Article(NamedTuple):
    name: str
    kind: str  # "level 3", "condition", "Troll's trait"
    lines: Callable[[], list[Line]]


def articles(rules: RuleSet, state: State, first: Iterable[int] = ()) -> list[Article]:
    """What these creatures bear and have comes first, and then the rest of the fight, before the books."""
    creatures = [state.creatures[who] for who in dict.fromkeys((*first, *state.places))]
    present = [who for who in creatures if not who.left]
    found: dict[tuple[str, str], Article] = {}
    for who in present:
        for article in _of_creature(rules, state, who):
            found.setdefault((article.name, article.kind), article)
    for name in rules.conditions:
        found[name, ""] = Article(capital(name), "condition", partial(_condition, rules, name))
    for spell in spells_of(rules).listed.values():
        name, level = spell.action.name, spell.action.level
        kind = f"level {level} spell" if level else "cantrip"
        found[name, kind] = Article(name, kind, partial(_spell, rules, name))
    return list(found.values())


def _of_creature(rules: RuleSet, state: State, who: Combatant) -> Iterator[Article]:
    for effect in who.effects:
        yield Article(capital(effect.name), f"on {who.label}", partial(_effect, rules, state, effect))
    for trait in who.creature.traits:
        yield Article(trait.name, f"{who.name}'s trait", partial(_trait, rules, trait))
    for action in who.creature.actions:
        kind = "action" if action.level is None else "spell"
        yield Article(action.name, f"{who.name}'s {kind}", partial(_action, rules, who, action))


def _spell(rules: RuleSet, name: str) -> list[Line]:
    return spell_entry_lines(rules, name)[1:]


def _paragraphs(*paragraphs: list[Line]) -> list[Line]:
    return [text for paragraph in paragraphs if paragraph for text in (line(), *paragraph)][1:]


def _condition(rules: RuleSet, name: str) -> list[Line]:
    """With those that it includes, so that nothing sends the GM to another page."""
    paragraphs = []
    for included in rules.included(name):
        condition = rules.conditions[included]
        also = (*condition.includes, *condition.leaves)
        does = (
            f"Also {listed(also)}." * bool(also),
            *(
                capital(f"from level {level}: " * (level > 1) + f"{elements_words(rules, elements)}.")
                for level, elements in groupby(condition.elements, key=lambda element: max(element.level, 1))
            ),
            f"It has {condition.levels} levels." * (1 < condition.levels < 20),
            condition.about,
        )
        text = " ".join(filter(None, does)) or "It changes no roll."
        paragraphs.append([line((f"{capital(included)}: " * (included != name), "effect"), text)])
    return _paragraphs(*paragraphs)


def _effect(rules: RuleSet, state: State, effect: Effect) -> list[Line]:
    """As it stands, and then whatever it comes from."""
    meaning, ending = effect_meaning(rules, effect), effect_ending(rules, state, effect)
    source = state.creatures.get(effect.source or 0)
    traits = [trait for trait in source.creature.traits if trait.name == effect.name] if source else []
    includes = rules.conditions[effect.name].includes if effect.name in rules.conditions else ()
    return _paragraphs(
        [line(meaning or "It changes no roll.", aside(ending))],
        *(_named(capital(name), _condition(rules, name)) for name in includes),
        *(_trait(rules, trait) for trait in traits),
        spell_entry_lines(rules, effect.name),
    )


def _named(name: str, lines: list[Line]) -> list[Line]:
    return [line((f"{name}: ", "effect"), lines[0]), *lines[1:]]


def _trait(rules: RuleSet, trait: Trait) -> list[Line]:
    runs = elements_words(rules, trait.elements) if trait.text else ""
    return _paragraphs(trait_lines(rules, trait), [line(("As it runs: ", "dim"), runs)] * bool(runs))


def _action(rules: RuleSet, who: Combatant, action: Action) -> list[Line]:
    """A spell's entry is given with this caster's own figures in place of the example's."""
    own = action_lines(rules, who.creature, action)
    return own if action.level is None else spell_entry_lines(rules, action.name, as_run=own)[1:] or own
