"""The one line for a GM to hold against the sheet. Its figures are those that the tracker will roll with."""

from collections.abc import Callable

from tracker.characters.weapons import UNARMED
from tracker.grammar.amounts import write_damage
from tracker.importers.characters.convert import ImportedCharacter
from tracker.importers.characters.totals import rolled_totals
from tracker.library.conversion import ABILITIES, adapted_creature
from tracker.model.action import Attack
from tracker.model.commands import NO_MODS
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.setup import attack_test, distance_of
from tracker.rules.d20.stat_bonuses import casting_of, total
from tracker.rules.d20.totals import INITIATIVE, at_rest
from tracker.rules.elements.queries import bonuses_on
from tracker.rules.elements.situation import Board, Occasion

_MOST_ATTACKS = 3
_NOBODY = at_rest(Creature("", 10, 1))


def check_lines(
    rules: RuleSet, characters: list[ImportedCharacter], listed: Callable[[list[str]], str]
) -> list[str]:
    lines = [*borrowing_note(rules), f"Check against the {'sheet' if len(characters) == 1 else 'sheets'}:"]
    for character in characters:
        lines += [f"  {check_line(rules, character)}", *(f"    {doubt}" for doubt in character.doubts)]
        lines += [f"    Text only, for you to run: {listed(character.as_text)}"] if character.as_text else []
    return lines


def check_line(rules: RuleSet, character: ImportedCharacter) -> str:
    creature = adapted_creature(rules, character.creature)
    totals = rolled_totals(rules, creature)
    hp = f"{creature.hp}" if character.current_hp is None else f"{character.current_hp}/{creature.hp}"
    parts = [
        character.title,
        f"{rules.defence} {creature.defence}",
        f"{hp} hp",
        f"init {totals[INITIATIVE]:+}",
        "saves " + " ".join(f"{save.title()} {totals[save]:+}" for save in rules.saves),
        *_attacks(rules, creature)[:_MOST_ATTACKS],
    ]
    if any(action.level is not None for action in creature.actions) or creature.slots:
        casting = casting_of(rules, creature)
        parts.append(f"spells DC {casting.dc}, {casting.attack:+}")
    parts += [f"slots {'/'.join(map(str, creature.slots))}"] if creature.slots else []
    return f"{creature.name}: {'; '.join(filter(None, parts))}"


def _attacks(rules: RuleSet, creature: Creature) -> list[str]:
    found = []
    for action in creature.actions:
        attack = action.steps[0] if action.steps else None
        if isinstance(attack, Attack) and action.level is None and action.kind == "action":
            occasion = Occasion(action=action, attack=attack, distance=distance_of(attack, NO_MODS))
            test = attack_test(Board(rules), at_rest(creature), _NOBODY, occasion, NO_MODS)
            added = bonuses_on(Board(rules), "damage", at_rest(creature), _NOBODY, occasion)
            damage = write_damage(attack.damage) + "".join(
                f" + {amount} ({borne.cause})" for borne, amount in added
            )
            found.append(f"{action.name} {total(test.terms):+} {damage}".strip())
    return [text for text in found if not text.startswith(UNARMED)] or found


def borrowing_note(rules: RuleSet) -> list[str]:
    """What becomes of a fifth-edition character in a game that only borrows its words."""
    if not rules.borrowed_saves:
        return []
    lost = " and ".join(
        key.title() for key in ABILITIES if key not in (*rules.attributes, *rules.borrowed_attributes)
    )
    return [
        f"Under {rules.name}, a sheet's AC is its {rules.defence}, and a save that stands for "
        f"several takes the best. "
        f"{f'{lost} is dropped, but attacks and DCs keep their totals. ' * bool(lost)}"
        "Features run as in fifth edition."
    ]
