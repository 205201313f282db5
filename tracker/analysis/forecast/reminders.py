"""Leaving out of a forecast what only reminds the GM, such as 10 ft. less speed where there is no map.

A reminder is an effect without elements whose name no rule asks about. A save that leads only to reminders
goes with them, and so does a trigger, or one that waits for an action that nobody here has.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import convert, json, to_builtins
from msgspec.structs import replace

from tracker.analysis.forecast.scenario import Scenario
from tracker.model.action import BRANCHES
from tracker.model.creature import Creature
from tracker.model.state import Recruit
from tracker.rules.elements.predicate import read_clause

_PROSE = frozenset(("text", "says", "note"))
_OF_A_REMINDER = _PROSE | {"step", "name", "when", "to", "victims", "duration", "tags"}
_OF_A_BARE_SAVE = _PROSE | {"step", "save", "dc", "when", "to", "victims", *BRANCHES}
_AILMENTS = frozenset(("curse", "disease"))  # tags that only say what would cure it

_Data = dict[str, Any]


def without_reminders(scenario: Scenario) -> Scenario:
    """Like creatures come out with one stat block between them, and so share what is remembered of it."""
    state = scenario.state
    holders = (*state.creatures.values(), *state.reserves, *scenario.recruits)
    blocks = {text: json.decode(text) for text in {json.encode(holder.creature) for holder in holders}}
    borne = [who.effects for who in state.creatures.values()] + [new.effects for new in state.reserves]
    everything = [*blocks.values(), to_builtins((scenario.rules, borne))]
    trimmer = _Trimmer("\n".join(set(_rule_words(everything))).lower(), json.encode(everything).decode().lower())
    trimmed = {text: trimmer.stat_block(block) for text, block in blocks.items()}

    def enlisted(recruits: tuple[Recruit, ...]) -> tuple[Recruit, ...]:
        return tuple(replace(new, creature=trimmed[json.encode(new.creature)]) for new in recruits)

    creatures = {
        number: replace(who, creature=trimmed[json.encode(who.creature)])
        for number, who in state.creatures.items()
    }
    state = replace(state, creatures=creatures, reserves=enlisted(state.reserves))
    return replace(scenario, state=state, recruits=enlisted(scenario.recruits))


def _rule_words(data: object) -> Iterator[str]:
    """All the text by which a rule might ask about an effect."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | tuple):
        for item in data:
            yield from _rule_words(item)
    elif isinstance(data, dict):
        is_own_name = data.get("step", "condition") == "condition"
        for key, value in data.items():
            if key not in _PROSE and not (key == "name" and is_own_name):
                yield from _rule_words(value)
                yield str(key)  # a rule set's conditions are keys


class _Trimmer:
    def __init__(self, mentions: str, whole: str) -> None:
        self.mentions, self.whole = mentions, whole
        self.emptied: set[str] = set()  # the actions that a trigger would use to no end

    def stat_block(self, block: _Data) -> Creature:
        self.emptied = set()
        self.emptied = {
            action["name"]
            for action in block.get("actions", ())
            if action.get("kind") == "trait" and action.get("steps") and not self.trimmed(action)["steps"]
        }
        return convert(self.trimmed(block), Creature)

    def trimmed(self, data: Any) -> Any:
        if isinstance(data, list):
            pairs = ((item, self.trimmed(item)) for item in data)
            return [new for old, new in pairs if not (isinstance(old, dict) and self._is_idle(old, new))]
        # Even a bare effect keeps its spell's concentration going.
        if isinstance(data, dict) and not data.get("concentration"):
            return {key: self.trimmed(value) for key, value in data.items()}
        return data

    def _is_idle(self, written: _Data, left: _Data) -> bool:
        step = written.get("step")
        if step == "condition":
            tags = written.get("tags", ())
            asked = (written["name"].lower(), *(f"tagged {tag}" for tag in tags))
            is_bare = _OF_A_REMINDER.issuperset(written) and _AILMENTS.issuperset(tags)
            return is_bare and not any(words in self.mentions for words in asked)
        if step == "use":
            return written["action"] in self.emptied
        leads_nowhere = left != written and not any(map(left.get, BRANCHES))
        if step == "save":
            return leads_nowhere and _OF_A_BARE_SAVE.issuperset(written)
        if written.get("element") != "trigger":
            return False
        return (leads_nowhere and not written.get("once")) or any(map(self._is_absent, written.get("when", ())))

    def _is_absent(self, clause: object) -> bool:
        negated, fact, _ = read_clause(clause) if isinstance(clause, str) else (True, None, None)
        named = fact and fact.key == "action" and json.encode(fact.name).decode()
        return bool(named and not negated and named not in self.whole)
