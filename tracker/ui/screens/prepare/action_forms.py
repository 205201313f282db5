"""The form for an action. One that is too deep for flat fields shows its first attack and its first save."""

from collections.abc import Callable, Collection
from dataclasses import replace as with_fields
from typing import get_args

from msgspec.structs import replace

from tracker.errors import Misfit, Refused
from tracker.formats.action_steps import STEP_FIELDS, Table, write_steps
from tracker.formats.actions import read_action, with_exact_uses, write_action
from tracker.library.step_rewriting import every_step, with_steps_changed
from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.ui.dialogs.base import Dialog
from tracker.ui.rows import Row
from tracker.ui.screens.prepare.stat_forms import USES, check_part
from tracker.ui.screens.prepare.table_form import Slot, TableForm, flag, merged
from tracker.wording.own_words import reworded
from tracker.wording.statblock import action_summary

# What a new action of each sort asks for: the field that it needs, and then the other usual ones.
SORTS = {
    "Attack": ("attack", "damage", "condition"),
    "Saving throw": ("save", "damage", "half", "condition", "recharge"),
    "Healing": ("heal", "uses"),
    "Multiattack": ("multiattack",),
    "Something else": ("note",),
}
_OF_ATTACK = ("attack", "damage", "times", "attribute", "untrained", "deadly", "fatal")
_OF_SAVE = ("save", "damage", "half", "basic")


def _slots(rules: RuleSet, creature: Creature) -> dict[str, Slot]:
    save = next(iter(rules.saves), "")
    attacks = [
        action.name for action in creature.actions if any(isinstance(s, a.Attack) for s in action.steps)
    ]
    slots = (
        Slot("name", "Name", needed=True),
        Slot("attack", "Attack", "e.g. +4, +4 ranged; or melee, ranged", ("melee", "ranged")),
        Slot("damage", "Damage", "e.g. 1d6+2 slashing + 1d6 fire"),
        Slot("save", "Save and DC", f"e.g. {save} 13"),
        Slot("save_damage", "Save's damage, on a hit", "e.g. 2d6 poison"),
        flag("half", "Half on a save"),
        flag("basic", "A basic save"),
        Slot("deadly", "Extra on a critical hit", "e.g. 1d8"),
        Slot("fatal", "Die on a critical hit", "e.g. d12"),
        Slot("cooldown", "Rounds to recharge", "e.g. 1d4"),
        Slot("actions", "Actions", "1"),
        Slot("condition", "Condition", "none", sorted(rules.conditions)),
        Slot("duration", "Condition lasts", f"e.g. 1r, until end target, save {save} 13"),
        Slot("heal", "Heals", "e.g. 2d4+2"),
        Slot("temp_hp", "Temporary HP", "e.g. 5"),
        Slot("to", "Given to", "target", get_args(a.Recipient), "choice"),
        Slot("multiattack", "Multiattack", f"e.g. 2 {attacks[0]}" if attacks else "e.g. Bite, 2 Claw"),
        Slot("recharge", "Recharges on", "never; e.g. 5-6"),
        *USES,
        Slot("kind", "Takes", "action", get_args(a.ActionKind), "choice"),
        Slot("cost", "Legendary cost", "1"),
        Slot("times", "Rays or darts", "1"),
        Slot("attribute", "Attack's attribute", "the usual one", list(rules.attributes)),
        flag("untrained", "Without proficiency"),
        Slot("qualities", "Counts as", "e.g. magical, silvered", shape="list"),
        Slot("guard", "Guards against a hit", "e.g. +2, or half"),
        flag("area", "Covers an area"),
        Slot("range", "Range", "e.g. 60 ft."),
        Slot("level", "Spell level", "not a spell"),
        flag("concentration", "Concentration"),
        Slot("note", "Note for the log", "what the tracker cannot roll"),
        Slot("text", "Reminder", "shown in its stat block"),
    )
    unused = ("recharge",) if rules.actions_a_turn else ("actions", "cooldown", "basic", "deadly", "fatal")
    return {slot.key: slot for slot in slots if slot.key not in unused}


def _heads(action: a.Action) -> tuple[a.Attack | None, a.Save | None]:
    steps = list(every_step(replace(action, alternatives=())))
    return (
        next((step for step in steps if isinstance(step, a.Attack)), None),
        next((step for step in steps if isinstance(step, a.Save)), None),
    )


def _shallow(action: a.Action) -> tuple[a.Action, Collection[str]]:
    """The action with only those two steps, and the fields that they have."""
    attack, save = _heads(action)
    saves = (replace(save, failure=(), success=(), critical=None, fumble=None),) if save else ()
    if attack:
        keys = (*_OF_ATTACK, *(("save", "save_damage", "half") if save else ()))
        return replace(action, steps=(replace(attack, hit=saves, miss=(), critical=None, fumble=None),)), keys
    return replace(action, steps=saves), _OF_SAVE if save else ()


def _grafted(action: a.Action, edited: a.Action) -> tuple[a.Step, ...]:
    """The action's own steps, with the figures of the two that were edited."""
    (attack, save), (new_attack, new_save) = _heads(action), _heads(edited)
    for key, old, new in (("attack", attack, new_attack), ("save", save, new_save)):
        if old and not new:
            raise Misfit("More hangs on this than the form shows, so it cannot be left out.", (key,))

    def change(step: a.Step) -> a.Step:
        if attack and new_attack and step is attack:
            return replace(
                new_attack, hit=attack.hit, miss=attack.miss, critical=attack.critical, fumble=attack.fumble
            )
        if save and new_save and step is save:
            return replace(
                new_save,
                failure=save.failure,
                success=save.success,
                critical=save.critical,
                fumble=save.fumble,
            )
        return step

    return with_steps_changed(replace(action, alternatives=()), change).steps


def _form(
    rules: RuleSet,
    creature: Creature,
    action: a.Action,
    place: Callable[[a.Action], Creature],
    accept: Callable[[Creature], object],
    *,
    asks: tuple[str, ...] = (),
    only_steps: bool = False,
) -> TableForm[tuple[Creature, a.Action]]:
    """`place` gives the creature with the edited action in it."""
    slots, shown = _slots(rules, creature), replace(action, alternatives=())
    keys: Collection[str] = STEP_FIELDS
    if deep := "steps" in write_steps(rules, action.steps):
        shown, keys = _shallow(shown)
        if "steps" in write_steps(rules, shown.steps):
            shown, keys = replace(shown, steps=()), ()
    table = write_action(rules, shown) | {"name": action.name or "?"}
    before = read_action(rules, table, lambda name: None)
    table["name"] = action.name

    def read(table: Table) -> tuple[Creature, a.Action]:
        for share in ("half", "basic"):
            if table.get(share) == "no":
                del table[share]
        if "uses" not in table and table.get("per") == action.per:
            del table["per"]
        edited = read_action(rules, table, lambda name: None)
        after = replace(merged(action, before, edited), name=edited.name)
        if deep:
            after = replace(after, steps=_grafted(action, edited) if keys else action.steps)
        if not action.name and "save" in asks and "area" not in table:
            after = replace(after, area=True)
        whole = place(after)
        whole = replace(whole, actions=with_exact_uses(whole.actions))
        check_part(rules, whole)
        return whole, after

    def describe(outcome: tuple[Creature, a.Action]) -> Row:
        return (f"{outcome[1].name}: ", "strong"), *action_summary(rules, *outcome)

    fitting = [key for key in slots if key in keys or (key not in STEP_FIELDS and not only_steps)]
    order = dict.fromkeys(("name", *asks, *(key for key in fitting if key in table), *fitting))
    chosen = [slots[key] for key in order]
    chosen[1 : len(asks) + 1] = [with_fields(slots[key], needed=key == asks[0], usual=True) for key in asks]
    if not asks:  # an action that is there shows what it has
        chosen = [with_fields(slot, usual=slot.key in table) for slot in chosen]
    title = f"{action.name or 'New action'}{' (it does more, which stays as it is)' * deep}"
    return TableForm(title, chosen, table, read, lambda outcome: accept(outcome[0]), describe)


def _renaming(creature: Creature, change: Callable[[a.Use], a.Use]) -> Creature:
    """So that a multiattack follows what it uses to its new name."""
    actions = (
        with_steps_changed(action, lambda step: change(step) if isinstance(step, a.Use) else step)
        for action in creature.actions
    )
    return replace(creature, actions=tuple(actions))


def with_action(creature: Creature, index: int, action: a.Action) -> Creature:
    return replace(creature, actions=(*creature.actions[:index], action, *creature.actions[index + 1 :]))


def new_action_form(
    rules: RuleSet, creature: Creature, sort: str, accept: Callable[[Creature], object]
) -> Dialog:
    def place(action: a.Action) -> Creature:
        # A multiattack goes first, where it is key 1.
        actions = (action, *creature.actions) if sort == "Multiattack" else (*creature.actions, action)
        return replace(creature, actions=actions)

    usual = reworded(rules, sort)
    name = usual if sort == "Multiattack" and usual not in creature.actions_by_name else ""
    return _form(rules, creature, a.Action(name), place, accept, asks=SORTS[sort])


def action_form(
    rules: RuleSet, creature: Creature, index: int, accept: Callable[[Creature], object]
) -> Dialog:
    old = creature.actions[index]

    def place(action: a.Action) -> Creature:
        return _renaming(
            with_action(creature, index, action),
            lambda use: replace(use, action=action.name) if use.action == old.name else use,
        )

    return _form(rules, creature, old, place, accept)


def alternative_form(
    rules: RuleSet, creature: Creature, index: int, way: int, accept: Callable[[Creature], object]
) -> Dialog:
    owner = creature.actions[index]
    old = owner.alternatives[way]

    def place(action: a.Action) -> Creature:
        ways = list(owner.alternatives)
        ways[way] = replace(old, name=action.name, steps=action.steps)
        used = owner.name, old.name
        return _renaming(
            with_action(creature, index, replace(owner, alternatives=tuple(ways))),
            lambda use: (
                replace(use, alternative=action.name) if (use.action, use.alternative) == used else use
            ),
        )

    return _form(rules, creature, a.Action(old.name, old.steps), place, accept, only_steps=True)


def refuse_if_used(creature: Creature, name: str, way: str = "") -> None:
    for action in creature.actions:
        uses = (step for step in every_step(action) if isinstance(step, a.Use))
        if any(use.action == name and way in ("", use.alternative) for use in uses):
            raise Refused(f"{action.name} uses {way or name}. Change or delete {action.name} first.")
