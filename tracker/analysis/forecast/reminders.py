"""Leaving out of a forecast what only reminds the GM, such as 10 ft. less speed where there is no map.

A reminder is a note, or an effect without elements whose name no rule asks about. A save or a trigger that
leads only to reminders goes with them, and so does a trigger that waits for an action that nobody here has.
The stat blocks are gone through as plain data, so that steps are found wherever they are nested.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import ValidationError, convert, json, to_builtins
from msgspec.structs import replace

from tracker.analysis.forecast.offers import is_never_taken
from tracker.analysis.forecast.scenario import Scenario
from tracker.errors import Refused
from tracker.model.action import BRANCHES
from tracker.model.creature import Creature
from tracker.model.element import Trigger
from tracker.model.state import Combatant, Recruit
from tracker.rules.elements.predicate import always_holds, awaited_action

_PROSE = frozenset(("text", "says", "note"))
_OF_A_REMINDER = _PROSE | {"step", "name", "when", "to", "victims", "duration", "during", "tags"}
_OF_A_BARE_SAVE = _PROSE | {"step", "save", "dc", "when", "to", "victims", *BRANCHES}
_OF_A_PLAIN_TRAIT = _PROSE | {"name", "kind", "steps", "range", "area", "targets", "tags", "qualities"}
_AILMENTS = frozenset(("curse", "disease"))  # tags that only say what would cure it
# Tags of actions whose effect tells tactics that they are done.
_TAKEN_ONCE = frozenset(("opening", "gift", "extra action"))
_LEAVES_A_TRACE = frozenset(("once", "once_a_turn", "spends"))  # of a trigger, whatever its steps
_OF_ANY_EFFECT = ("gains", "bespelled", "under_spell", "does condition")

_Data = dict[str, Any]


def without_reminders(scenario: Scenario) -> Scenario:
    """Like creatures come out with one stat block between them, and so share what is remembered of it."""
    state = scenario.state
    holders: list[Combatant | Recruit] = [*state.creatures.values(), *state.reserves, *scenario.recruits]
    blocks = {text: json.decode(text) for text in {json.encode(holder.creature) for holder in holders}}
    borne = [holder.effects for holder in holders]
    trimmer = _Trimmer([*blocks.values(), to_builtins((scenario.rules, borne))])
    trimmed = {text: trimmer.stat_block(block) for text, block in blocks.items()}

    def enlisted(recruits: tuple[Recruit, ...]) -> tuple[Recruit, ...]:
        return tuple(replace(new, creature=trimmed[json.encode(new.creature)]) for new in recruits)

    creatures = {
        number: replace(who, creature=trimmed[json.encode(who.creature)])
        for number, who in state.creatures.items()
    }
    state = replace(state, creatures=creatures, reserves=enlisted(state.reserves))
    return replace(scenario, state=state, recruits=enlisted(scenario.recruits))


def _is_bare_effect(data: _Data) -> bool:
    is_bare = data.get("step") == "condition" and _OF_A_REMINDER.issuperset(data)
    return is_bare and _AILMENTS.issuperset(data.get("tags", ()))


def _is_unused_offer(data: _Data) -> bool:
    with suppress(ValidationError, Refused):  # a shorthand's or a spell's, with gaps still to fill
        return bool(data.get("offer")) and is_never_taken(convert(data, Trigger))
    return False


def _tables(data: object, *, in_use: bool = False) -> Iterator[_Data]:
    if isinstance(data, dict) and data.get("step") != "note":
        if in_use and _is_unused_offer(data):
            return
        yield data
        data = list(data.values())
    if isinstance(data, list | tuple):
        for item in data:
            if not isinstance(item, str | int):
                yield from _tables(item, in_use=in_use)


def _actions_of(table: _Data) -> list[_Data]:
    """Those of a stat block or a grant. An action's own `actions` is a count."""
    return [] if isinstance(table["actions"], int) else list(table["actions"])


def _rule_words(table: _Data) -> Iterator[str]:
    """The text in it by which a rule might ask about an effect. A rule set's conditions are keys."""
    is_action = "steps" in table and _TAKEN_ONCE.isdisjoint(table.get("tags", ()))
    only_names = is_action or _is_bare_effect(table) or table.get("step") == "clear"
    for key, value in table.items():
        yield str(key)
        if key not in _PROSE and not (key == "name" and only_names):
            for item in value if isinstance(value, list | tuple) else (value,):
                if isinstance(item, str):
                    yield " ".join(item.split())


def _is_about_any_save(table: _Data) -> bool:
    """An offer before a test does not count, as it would only be wasted on a save that leads nowhere."""
    moments = table.get("on", ())
    is_used_up = table.get("once") and "save" in moments
    listens = "saves" in moments or ("before_test" in moments and not table.get("offer"))
    return bool(is_used_up or listens or "does save" in _asked(table))


def _asked(table: _Data) -> str:
    """The moments and clauses of a rule."""
    return " ".join(str((table.get("on"), table.get("when"))).lower().split())


class _Trimmer:
    def __init__(self, everything: object) -> None:
        tables = list(_tables(everything))
        self.mentions = "\n".join({words for table in tables for words in _rule_words(table)}).lower()
        self.names = {
            str(table[key]).lower() for table in tables for key in ("name", "spell") if key in table
        }
        self.names.update(key for table in tables for key in table)  # conditions, and "escape"
        # Even a bare effect keeps its spell's concentration going, unless it hangs on another.
        upheld = _tables([table for table in tables if "name" in table and table.get("concentration")])
        held = {table["name"].lower() for table in filter(_is_bare_effect, upheld) if "during" not in table}
        self.reminders = {table["name"].lower() for table in filter(self._is_unasked, tables)} - held
        # Some rules ask about effects or saves without naming one.
        rules = [table for table in _tables(everything, in_use=True) if "on" in table or "when" in table]
        if any(word in asked for asked in map(_asked, rules) for word in _OF_ANY_EFFECT):
            self.reminders = set()
        self.saves_matter = any(map(_is_about_any_save, rules))
        # What a step would use to no end. Forms and summons may have other actions of the same name.
        self.emptied: set[str] = set()
        actions = [action for table in tables if "actions" in table for action in _actions_of(table)]
        useful = {action["name"] for action in actions if not self._is_emptied(action)}
        self.emptied = {action["name"] for action in actions} - useful

    def stat_block(self, block: _Data) -> Creature:
        return convert(self._trimmed(block), Creature)

    def _is_emptied(self, action: _Data) -> bool:
        is_plain = action.get("kind") == "trait" and _OF_A_PLAIN_TRAIT.issuperset(action)
        return bool(is_plain and action.get("steps") and not self._trimmed(action)["steps"])

    def _trimmed(self, data: Any) -> Any:
        if isinstance(data, list):
            pairs = ((item, self._trimmed(item)) for item in data)
            return [new for old, new in pairs if not (isinstance(old, dict) and self._is_idle(old, new))]
        if isinstance(data, dict) and "step" in data and "when" in data:
            data = data | {"when": [clause for clause in data["when"] if not always_holds(clause)]}
        # A note in an offer says that the rest of it is the GM's, so that a forecast does not take it.
        if isinstance(data, dict) and not (data.get("offer") and _has_note(data)):
            return {key: self._trimmed(value) for key, value in data.items()}
        return data

    def _is_unasked(self, table: _Data) -> bool:
        if not _is_bare_effect(table):
            return False
        asked = (table["name"].lower(), *(f"tagged {tag}" for tag in table.get("tags", ())))
        return not any(words in self.mentions for words in asked)

    def _is_idle(self, written: _Data, left: _Data) -> bool:
        leads_nowhere = left != written and not any(map(left.get, BRANCHES))
        match written.get("step") or written.get("element"):
            case "note":
                return True
            case "condition" | "clear":
                return written.get("name", "").lower() in self.reminders
            case "use":
                return written["action"] in self.emptied
            case "save":
                return leads_nowhere and not self.saves_matter and _OF_A_BARE_SAVE.issuperset(written)
            case "trigger":
                never = any(map(self._names_an_absent_action, written.get("when", ())))
                return never or (leads_nowhere and _LEAVES_A_TRACE.isdisjoint(written))
        return False

    def _names_an_absent_action(self, clause: object) -> bool:
        awaited = awaited_action(clause)
        return awaited is not None and awaited not in self.names


def _has_note(trigger: _Data) -> bool:
    return any(step["step"] == "note" for step in trigger.get("steps", ()))
