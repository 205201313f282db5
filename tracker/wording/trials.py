"""How a stat block's attacks fare against a range of defences, for whoever is making it."""

from msgspec.structs import replace

from tracker.dice import RandomDice
from tracker.model.base import MAX_STAT
from tracker.model.commands import Add, UseAction
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit, State
from tracker.rules.actions.particulars import swings
from tracker.rules.resolve import resolve
from tracker.wording.lines import Line, Role, line, plain
from tracker.wording.odds import brief_odds

_SPREAD = (-3, 0, 3)  # around its own defence, which suits its level in any game
_MOST_ATTACKS = 12
_NAME, _COLUMN = 16, 11


def trial_lines(rules: RuleSet, creature: Creature) -> list[Line]:
    attacks = [action for action in creature.actions if swings(action)][:_MOST_ATTACKS]
    if not attacks:
        return [line(("Once it has an attack, its odds are shown here.", "dim"))]
    defences = [max(creature.defence + step, 1) for step in _SPREAD]
    posts = (Recruit(Creature("Target", defence, MAX_STAT), side="party") for defence in defences)
    command = Add((Recruit(creature), *posts))
    _, state = resolve(replace(rules, monster_hp="average"), State(), command, RandomDice(0))
    attacker, *targets = state.creatures

    def row(name: str, cells: list[str], role: Role) -> Line:
        return line(name[: _NAME - 1].ljust(_NAME), ("".join(cell.rjust(_COLUMN) for cell in cells), role))

    rows = [row("", [f"{rules.defence} {defence}" for defence in defences], "heading")]
    for action in attacks:
        uses = (UseAction((attacker,), action.name, (target,)) for target in targets)
        rows.append(row(action.name, [plain(brief_odds(rules, state, use)) or "–" for use in uses], "strong"))
    legend = "The chance to hit, and the average damage with misses counted. One with ? leaves something out."
    return [*rows, (), line((legend, "dim"))]
