"""Where a command to cast a spell meets the library. Other actions never load it."""

from msgspec.structs import replace

from tracker.model.action import Action
from tracker.model.commands import UseAction
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant


def with_spell_as_cast(rules: RuleSet, actor: Combatant, action: Action, command: UseAction) -> UseAction:
    """A spell that is still going acts again at no cost, and some grow unevenly with their slot."""
    if not action.level or len(command.actors) > 1:
        return command
    from tracker.library.recasting import as_cast

    return replace(command, spell=as_cast(rules, actor, action, command.slot) or command.spell)
