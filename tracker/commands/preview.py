"""What a request will do, in one line, before the GM presses Enter."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import asdict

from tracker.commands.mods import mods_words
from tracker.commands.scene import Scene
from tracker.grammar.amounts import write_damage
from tracker.journal.differences import mention
from tracker.model import commands as c
from tracker.model.action import Duration
from tracker.model.amendments import (
    Adjust,
    Decide,
    Halve,
    Overrule,
    React,
    Reface,
    Resist,
    ResistLegendarily,
    Retarget,
    Spare,
)
from tracker.model.requests import Correct, Redo, Request, Undo
from tracker.rules.actions.casting import as_cast
from tracker.rules.actions.use import action_named
from tracker.rules.turns.order import next_up, rest_of_group
from tracker.text import printable
from tracker.wording.amendments import amendment_words
from tracker.wording.corrections import mention_spans
from tracker.wording.elements import elements_words
from tracker.wording.lines import plain
from tracker.wording.own_words import reworded
from tracker.wording.statblock import action_summary
from tracker.wording.turn import with_present_bonus
from tracker.wording.words import counted, gathered, label, signed, term_name


def preview(request: Request, scene: Scene) -> str:
    said = _WORDINGS[type(request.command)](scene, request.command)
    if request.typed:
        said += f", with {counted(len(request.typed), 'real die', 'real dice')}"
    return printable(f"In secret: {said}" if request.secret else said)


def _who(scene: Scene, who: Iterable[int | None] | int | None) -> str:
    ids = who if isinstance(who, Iterable) else [who]
    return plain(
        tuple(gathered(label(scene.state.creatures[creature_id]) for creature_id in ids if creature_id))
    )


def _with(mods: c.Mods) -> str:
    return "".join(f", {word}" for word in mods_words(mods))


def _add(scene: Scene, command: c.Add) -> str:
    return "Add " + ", ".join(
        f"{f'{recruit.count} × ' * (recruit.count > 1)}{recruit.creature.name}"
        f" ({scene.rules.defence} {recruit.creature.defence}, {recruit.creature.hp} hp"
        f"{', party' * (recruit.side == 'party')})"
        for recruit in command.recruits
    )


def _use(scene: Scene, command: c.UseAction) -> str:
    actor = scene.state.creatures[command.actors[0]]
    action, _ = as_cast(actor, command.spell or action_named(actor, command.action), command.slot)
    aimed = f" → {_who(scene, command.targets)}" if command.targets else ""
    target = scene.state.creatures[next(iter(command.targets), actor.id)]
    present = with_present_bonus(scene.rules, scene.state, actor, target, action)
    gist = plain(action_summary(scene.rules, actor.creature, present))
    how = _slot(command.slot) + _with(command.mods)
    return f"{_who(scene, command.actors)} {action.name}{aimed}{how}: {gist}"


def _hit(scene: Scene, command: c.AnnounceHit) -> str:
    damage = f", for {write_damage(command.damage, command.qualities)}" if command.damage else ""
    roll = "a critical hit" if command.critical else f"{command.total} to hit"
    attacker = _who(scene, command.actor) or "Attack"
    said = f"{attacker} {command.action}".strip() + f" → {_who(scene, command.target)}: {roll}{damage}"
    if isinstance(command.rider, c.CallSave):
        said += f", then a {_saving(scene, command.rider)}"
    elif command.rider:
        said += f", then {_condition_words(scene, command.rider)}"
    return said + _slot(command.slot) + _with(command.mods)


def _slot(level: int | None) -> str:
    return f", slot {level}" if level else ""


def _save(scene: Scene, command: c.CallSave) -> str:
    return f"{_who(scene, command.targets)}: {_saving(scene, command)}"


def _saving(scene: Scene, command: c.CallSave) -> str:
    said = f"{term_name(scene.rules, command.save)} save, DC {command.dc}"
    if command.damage:
        spared = "half" if command.half or command.basic else "none"
        said += f", {write_damage(command.damage, command.qualities)}, {spared} on a success"
    if command.condition:
        said += f", or {_condition_words(scene, command.condition)}"
    return said + _with(command.mods)


def _attempt(scene: Scene, attempt: c.Attempt) -> str:
    skill, attribute = (
        term_name(scene.rules, term) if term else "" for term in (attempt.skill, attempt.attribute)
    )
    return (f"{skill} using {attribute}" if skill and attribute else skill or attribute) + _with(attempt.mods)


def _check(scene: Scene, command: c.CallCheck) -> str:
    kind = "passive" if command.passive else f"{scene.rules.check_name},"
    against = "" if command.dc is None else f", DC {command.dc}"
    return f"{_who(scene, command.targets)}: {kind} {_attempt(scene, command.attempt)}{against}"


def _lasting(scene: Scene, duration: Duration, whose: int | None) -> list[str]:
    parts = [f"for {counted(duration.rounds, 'round')}"] if duration.rounds else []
    if duration.until:
        owner = f"{_who(scene, whose)}'s" if whose else "its"
        parts.append(f"until the {duration.until} of {owner} next turn")
    if duration.save:
        parts.append(f"until a {term_name(scene.rules, duration.save)} save, DC {duration.dc}")
    return parts


def _condition(scene: Scene, command: c.AddCondition) -> str:
    return f"{_who(scene, command.targets)}: {_condition_words(scene, command)}"


def _condition_words(scene: Scene, command: c.AddCondition) -> str:
    parts = [command.name if command.level is None else f"{command.name} {command.level}"]
    if command.elements:
        parts[0] += f" ({elements_words(scene.rules, command.elements)})"
    parts += _lasting(scene, command.duration, command.whose)
    if command.concentration:
        parts.append(f"while {_who(scene, command.source)} concentrates")
    return ", ".join(parts)


def _details(scene: Scene, command: c.SetDetails) -> str:
    flags = {"hidden": ("revealed", "hidden"), "own_dice": ("the tracker rolls", "real dice")}
    changes = [
        flags[field][value] if field in flags else f"{field} {value}" if value else f"no {field}"
        for field, value in asdict(command.details).items()
        if value is not None
    ]
    return f"{_who(scene, command.targets)}: {', '.join(changes)}"


def _resource(scene: Scene, command: c.ChangeResource) -> str:
    verb = "spends" if command.spend and command.spend > 0 else "gets back"
    count = abs(command.spend) if command.spend else "its"
    return f"{_who(scene, command.targets)} {verb} {count} {command.resource}"


def _next(scene: Scene, command: c.NextTurn) -> str:
    if command.group and (others := rest_of_group(scene.rules, scene.state)):
        return f"End the turns of {_who(scene, [scene.state.turn, *others])}"
    coming = next_up(scene.state)
    return f"Next turn: {coming.label}" if coming else "Next turn"


def _correction(scene: Scene, command: Correct) -> str:
    assert scene.timeline
    entry, change = scene.timeline.entries[command.entry], command.amendment or command.first
    then = Scene.at_entry(scene.timeline, entry, before=bool(command.first))
    named = plain(tuple(mention_spans(mention(entry, then.state))))
    if change is None:
        return f"Drop {named}"
    said = _WORDINGS[type(change)](then, change).removeprefix("Amend: ")
    return f"{'Before' if command.first else 'Amend'} {named}: {said}"


def _rest(scene: Scene, command: c.Rest) -> str:
    kind = reworded(scene.rules, "Long rest" if command.long else "Short rest")
    parts = [f"{kind} for {_who(scene, command.targets)}"]
    parts += [
        f"{_who(scene, who)} spends {counted(count, 'hit die', 'hit dice')}"
        for who, count in command.hit_dice.items()
    ]
    parts += [f"{_who(scene, who)} regains {amount}" for who, amount in command.healing.items()]
    return "; ".join(parts)


_FATES = {
    "stable": "stable",
    "knocked_out": "knocked out",
    "dying": "dying",
    "dead": "dead",
    "revived": "revived",
}

_WORDINGS: dict[type, Callable[[Scene, Any], str]] = {
    c.Add: _add,
    c.UseAction: _use,
    c.AnnounceHit: _hit,
    c.CallSave: _save,
    c.CallCheck: _check,
    c.AddCondition: _condition,
    c.SetDetails: _details,
    c.ChangeResource: _resource,
    c.NextTurn: _next,
    c.Contest: lambda s, x: " against ".join(
        f"{_who(s, who)}'s {_attempt(s, tries)}" for who, tries in x.contestants
    ),
    c.MarkArea: lambda s, x: (
        f"{_who(s, x.targets)}: {'in' if x.inside else 'out of'} {_who(s, x.owner)}'s {x.area}"
    ),
    c.Escape: lambda s, x: f"{_who(s, x.who)} tries to escape{_with(x.mods)}",
    c.Switch: lambda s, x: f"{_who(s, x.targets)}: {x.name} switched {'on' if x.on else 'off'}",
    Decide: lambda s, x: f"Amend: {_who(s, x.who)} {'uses' if x.fires else 'goes without'} {x.cause}",
    c.Remove: lambda s, x: (
        f"{_who(s, x.targets)}: {x.beaten}, and beaten" if x.beaten else f"Remove {_who(s, x.targets)}"
    ),
    c.RollInitiative: lambda s, x: f"Roll initiative again for {_who(s, x.targets)}",
    c.Ready: lambda s, x: f"{_who(s, x.who)} readies an action until its next turn",
    c.GoOn: lambda s, x: f"Go on to {x.title}",
    c.Edit: lambda s, x: f"Edit {_who(s, x.creatures)}",
    c.GiveAction: lambda s, x: (
        f"Give {_who(s, x.targets)} {x.action.name}: "
        + plain(action_summary(s.rules, s.state.creatures[x.targets[0]].creature, x.action))
    ),
    c.CallWave: lambda s, x: "Bring in the next wave",
    c.SetReserves: lambda s, x: "Change the waiting waves",
    c.Retitle: lambda s, x: f"Call this fight {x.title}",
    c.Surprise: lambda s, x: f"{_who(s, x.targets)}: surprised",
    c.SetInitiative: lambda s, x: (
        "Initiative: " + ", ".join(f"{_who(s, w)} {n}" for w, n in x.results.items())
    ),
    c.Start: lambda s, x: "Roll the missing initiatives and begin round 1",
    c.Move: lambda s, x: f"Move {_who(s, x.who)} {'after' if x.after else 'before'} {_who(s, x.beside)}",
    c.Delay: lambda s, x: f"Delay this turn until after {_who(s, x.after) or 'the next'}",
    c.EndFight: lambda s, x: "End the fight",
    c.DealDamage: lambda s, x: f"Damage to {_who(s, x.targets)}: {write_damage(x.damage, x.qualities)}",
    c.GiveHealing: lambda s, x: f"Heal {_who(s, x.targets)} by {x.dice}",
    c.GiveTempHp: lambda s, x: (
        f"{_who(s, x.targets)}: {'no' if x.dice == '0' else x.dice} temporary hit points"
    ),
    c.ChangeMaxHp: lambda s, x: f"{_who(s, x.targets)}: maximum hit points {signed(x.dice)}",
    c.SetFate: lambda s, x: f"{_who(s, x.targets)}: {_FATES[x.fate]}",
    c.ClearCondition: lambda s, x: f"{_who(s, x.targets)}: {x.name} ends",
    c.Concentrate: lambda s, x: (
        f"{_who(s, x.who)} {f'concentrates on {x.name}' if x.name else 'stops concentrating'}"
    ),
    c.Rest: _rest,
    c.RollDice: lambda s, x: f"Roll {x.dice}",
    c.WriteNote: lambda s, x: "Write a line that the players see" if x.public else "Write a note in the log",
    Undo: lambda s, x: "Take back the latest entry",
    Redo: lambda s, x: "Bring back what was undone",
    Overrule: lambda s, x: (
        f"Amend: {_who(s, x.who)} {'succeeds' if x.success else 'fails'}"
        + " with a setback" * (x.setback is not None)
    ),
    ResistLegendarily: lambda s, x: f"Amend: {_who(s, x.who)} spends a Legendary Resistance",
    React: lambda s, x: f"Amend: {_who(s, x.who)} reacts for {x.defence:+} {s.rules.defence}",
    Halve: lambda s, x: f"Amend: {_who(s, x.who)} reacts to halve the damage",
    Spare: lambda s, x: f"Amend: {_who(s, x.who)} is knocked out instead",
    Adjust: lambda s, x: f"Amend: {_who(s, x.who)}'s test{_with(x.mods)}",
    Reface: lambda s, x: f"Amend: real dice for {_who(s, x.who) or 'the damage'}",
    Resist: lambda s, x: f"Amend: {_who(s, x.who)} {amendment_words(s.rules, x)}",
    Retarget: lambda s, x: f"Amend: aimed at {_who(s, x.to)}, not {_who(s, x.who)}",
    Correct: _correction,
}
