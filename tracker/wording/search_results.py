"""What a search of the library found: the rows of its table, and each match in full."""

from collections.abc import Sequence

from tracker.library.books import Excerpt, excerpt_of
from tracker.library.conversion import adapted_action
from tracker.library.lookup import ready
from tracker.library.search import Match
from tracker.library.spell_entries import spell_entries
from tracker.library.spellbook import Spell
from tracker.library.spells import CANTRIP_LEVELS, bound, spell_named, spells_of
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import Casting
from tracker.wording.lines import Line, line
from tracker.wording.statblock import action_lines, creature_lines
from tracker.wording.words import capital, listed

_EXAMPLE = Casting(attack=5, dc=13, modifier=3)
_NOBODY = Creature("", 10, 1)


def match_columns(rules: RuleSet) -> tuple[str, ...]:
    return "Name", "Rating", "Type", rules.defence, "HP", "From"


def match_cells(match: Match) -> tuple[str, ...]:
    figures = (str(match.card.heading.defence), str(match.card.heading.hp)) if match.card else ("", "")
    return match.name, match.rating, capital(match.kind), *figures, match.library


def match_lines(rules: RuleSet, match: Match) -> list[Line]:
    """A creature's stat block or a spell's entry. It refuses a creature that the rules cannot run."""
    if match.spell:
        return spell_entry_lines(rules, match.name)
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


def spell_entry_lines(rules: RuleSet, name: str, as_run: Sequence[Line] = ()) -> list[Line]:
    """The whole entry of the spell of this name, or nothing if the game has no such spell."""
    spell = spell_named(spells_of(rules), name)
    return _spell_lines(rules, spell, as_run) if spell else []


def _spell_lines(rules: RuleSet, spell: Spell, as_run: Sequence[Line] = ()) -> list[Line]:
    action = spell.action
    entry = spell_entries(spell.library).get(action.name)
    kind = f"level {action.level} {spell.school}" if action.level else f"{spell.school} cantrip"
    lines = [line((action.name, "heading"), (f"  {capital(kind.strip())}, {spell.library}", "dim"))]
    if entry:
        facts = {
            "Time": entry.time,
            "Range": entry.range,
            "Components": entry.components,
            "Duration": entry.duration,
        }
        lines += [line((f"{title} ", "strong"), fact) for title, fact in facts.items()]
        lines += [line(), line(entry.text)]
        if entry.left:
            lines.append(line(("Left to you ", "warning"), entry.left))
    return [
        *lines,
        line(),
        *(as_run or _as_run(rules, spell)),
        *_source_lines(excerpt_of("spell", action.name)),
    ]


def _as_run(rules: RuleSet, spell: Spell) -> list[Line]:
    """What the tracker does when it is cast."""
    example = bound(spell, _EXAMPLE)
    remarks = []
    if not example.steps:
        remarks.append("It does nothing that the tracker rolls.")
    if spell.grows or (spell.action.upcast and not example.level):
        remarks.append(f"It grows at caster levels {listed(map(str, CANTRIP_LEVELS))}.")
    if bound(spell, Casting(0, 0, 0)) != example:
        remarks.append(f"Shown with {_EXAMPLE.attack:+} to hit, DC {_EXAMPLE.dc} and {_EXAMPLE.modifier:+}.")
    lines = action_lines(rules, _NOBODY, adapted_action(rules, _NOBODY, example))
    return [*lines, line((" ".join(remarks), "dim"))] if remarks else lines
