"""What a search of the library found: the rows of its table, and each match in full."""

from tracker.library.books import Excerpt, excerpt_of
from tracker.library.conversion import adapted_action
from tracker.library.lookup import ready
from tracker.library.search import Match
from tracker.library.spells import CANTRIP_LEVELS, Spell, bound
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import Casting
from tracker.wording.lines import Line, line
from tracker.wording.statblock import action_lines, creature_lines
from tracker.wording.words import capital, listed

_EXAMPLE = Casting(attack=5, dc=13, modifier=3)
_NOBODY = Creature("", 10, 1)
_KINDS = {"bonus": "bonus action"}


def match_columns(rules: RuleSet) -> tuple[str, ...]:
    return "Name", "Rating", "Type", rules.defence, "HP", "From"


def match_cells(match: Match) -> tuple[str, ...]:
    figures = (str(match.card.heading.defence), str(match.card.heading.hp)) if match.card else ("", "")
    return match.name, match.rating, capital(match.kind), *figures, match.library


def match_lines(rules: RuleSet, match: Match) -> list[Line]:
    """A creature's stat block or a spell's figures. It refuses a creature that the rules cannot run."""
    if match.spell:
        return _spell_lines(rules, match, match.spell) + _source_lines(excerpt_of("spell", match.name))
    if not match.card:
        return []
    creature = ready(rules, match.card)
    return creature_lines(rules, creature) + _source_lines(
        excerpt_of("creature", match.name, creature.source)
    )


def _source_lines(excerpt: Excerpt | None) -> list[Line]:
    """Its full wording, if the GM has imported a book that has it."""
    if not excerpt:
        return []
    return [line(), line((f"From {excerpt.source}", "heading")), *map(line, excerpt.text.split("\n"))]


def _spell_lines(rules: RuleSet, match: Match, spell: Spell) -> list[Line]:
    action = adapted_action(rules, _NOBODY, bound(spell, _EXAMPLE))
    remarks = [f"{capital(match.kind)}, {_KINDS.get(action.kind, action.kind)}."]
    if not action.steps:
        remarks.append("It does nothing that the tracker rolls.")
    if spell.grows or (spell.action.upcast and not action.level):
        remarks.append(f"It grows at caster levels {listed(map(str, CANTRIP_LEVELS))}.")
    if bound(spell, Casting(0, 0, 0)) != bound(spell, _EXAMPLE):
        remarks.append(f"Shown with {_EXAMPLE.attack:+} to hit, DC {_EXAMPLE.dc} and {_EXAMPLE.modifier:+}.")
    return [
        *action_lines(rules, _NOBODY, action),
        line((" ".join(remarks), "dim")),
        line((match.library, "dim")),
    ]
