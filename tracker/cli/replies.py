"""The JSON line that `tracker play --json` prints for each command."""

import msgspec

from tracker.model.events import Tested
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.amendments.offers import tests_in
from tracker.rules.elements.queries import conditions_of, defence_of
from tracker.rules.turns.victory import winner
from tracker.session import Outcome
from tracker.wording.lines import plain
from tracker.wording.log import entry_lines


def reply(rules: RuleSet, state: State, outcome: Outcome | None, error: str | None) -> bytes:
    entry = outcome.entry if outcome and outcome.kind != "undone" else None
    fields = {
        "ok": error is None,
        "error": error,
        "round": state.round,
        "turn": state.creatures[state.turn].label if state.turn else None,
        "creatures": [_creature(rules, fighter) for fighter in state.fighters()],
        "tests": [_test(state, test) for test in tests_in(entry.events)] if entry else [],
        "log": [plain(line) for line in entry_lines(rules, state, entry)] if entry else [],
        "winner": winner(state),
    }
    return msgspec.json.encode(fields) + b"\n"


def _creature(rules: RuleSet, who: Combatant) -> dict[str, object]:
    return {
        "label": who.label,
        "name": who.creature.name,
        "defence": defence_of(rules, who),
        "hp": who.hp,
        "max_hp": who.max_hp,
        "temp_hp": who.temp_hp,
        "status": who.status,
        "conditions": conditions_of(who) if who.effects else (),
        "concentrating": who.concentrating,
        "side": who.side,
        "initiative": who.initiative,
        "hidden": who.hidden,
    }


def _test(state: State, test: Tested) -> dict[str, object]:
    return {
        "who": state.creatures[test.who].label if test.who else None,
        "kind": test.kind,
        "natural": test.natural,
        "total": test.total,
        "target": test.target,
        "success": test.success,
        "critical": test.critical,
        "fumble": test.fumble,
        "name": test.name,
        "degree": test.degree,
    }
