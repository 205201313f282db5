"""What the GM does to creatures directly, with no attack or save."""

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model import events as e
from tracker.model.base import MAX_TEXT
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect
from tracker.rules.actions.resources import give_back, spend
from tracker.rules.context import Context
from tracker.rules.d20.setup import check_typed_dc
from tracker.rules.damage import hit_points
from tracker.rules.damage.dealing import deal, roll_damage, typed_parts
from tracker.rules.effects.areas import empty_area
from tracker.rules.effects.durations import timed
from tracker.rules.effects.lifecycle import (
    add_effect,
    begin_concentration,
    end_concentration,
    end_effects,
    follow_change,
)
from tracker.rules.elements.index import index_of
from tracker.rules.elements.queries import forbidden_by
from tracker.rules.elements.situation import Occasion
from tracker.rules.joining import check_recruits
from tracker.rules.validation import check_elements, check_name


def _actor(fight: Context, who: int | None) -> int | None:
    return fight.present(who).id if who else None


def deal_damage(fight: Context, command: c.DealDamage) -> None:
    targets, actor = fight.living(command.targets), _actor(fight, command.actor)
    damage = roll_damage(
        fight,
        "damage",
        actor,
        typed_parts(command.damage),
        critical=command.critical,
        numbers_stand=True,
        target=targets[0] if len(targets) == 1 else None,
    )
    for who in targets:
        occasion = Occasion("damage", qualities=command.qualities, critical=command.critical)
        deal(fight, who, actor, damage, occasion, spare=command.knock_out)


def give_healing(fight: Context, command: c.GiveHealing) -> None:
    targets, actor = fight.named(command.targets), _actor(fight, command.actor)
    roll = fight.roll(command.dice, "heal", actor, "healing")
    for who in targets:
        hit_points.heal(fight, who, hit_points.as_received(fight, who, roll), actor)


def give_temp_hp(fight: Context, command: c.GiveTempHp) -> None:
    targets = fight.living(command.targets)
    amount = fight.roll(command.dice, "temp", None, "temporary hit points").total
    for who in targets:
        hit_points.give_temp_hp(fight, who, amount, replaces=command.dice == "0")


def change_max_hp(fight: Context, command: c.ChangeMaxHp) -> None:
    targets = fight.living(command.targets)
    change = fight.roll(command.dice, "maximum", None, "hit points").total
    for who in targets:
        hit_points.change_max_hp(fight, who, change)


def set_fate(fight: Context, command: c.SetFate) -> None:
    for who in fight.named(command.targets):
        target = fight[who]
        if command.fate == "revived" and target.status != "dead":
            raise Refused(f"{target.label} is not dead.")
        if command.fate == "stable" and target.status == "up":
            raise Refused(f"{target.label} is not dying.")
        if command.fate == "dying" and not hit_points.makes_death_saves(target):
            fight.emit(e.DetailsChanged(who, c.Details(death_saves=True)))
        if command.fate == "revived":
            hit_points.set_fate(fight, who, "up", 1, "revived")
        elif command.fate == "knocked_out":
            hit_points.knock_out(fight, who)
        else:
            hit_points.set_fate(
                fight, who, command.fate, 0, "the GM's word" if command.fate == "dead" else ""
            )


def check_condition(rules: RuleSet, command: c.AddCondition) -> None:
    duration = command.duration
    check_name(command.name)
    check_elements(rules, command.elements, "effect")
    if duration.save:
        check_typed_dc(rules, duration.dc)
    condition = rules.conditions.get(command.name)
    levels = condition.levels if condition else 0
    if command.level is not None and not (levels and 0 <= command.level <= levels):
        hint = f"levels up to {levels}" if levels else f"no levels. For a duration, write {command.level}r"
        raise Refused(f"{command.name.capitalize()} has {hint}.")


def add_condition(fight: Context, command: c.AddCondition) -> None:
    check_condition(fight.rules, command)
    targets, whose = fight.living(command.targets), _actor(fight, command.whose)
    source = _actor(fight, command.source) or fight.state.turn
    if command.concentration:
        if source is None:
            raise Refused("Say whose concentration it hangs on.")
        if fight[source].concentrating is None:
            concentrate(fight, c.Concentrate(source, "a spell"))
    for who in targets:
        if command.level == 0:
            end_effects(fight, who, lambda effect: effect.name == command.name, "")
        elif not command.concentration or (source and fight[source].concentrating):
            cause = source if source != who or command.concentration else None
            effect = Effect(
                0, command.name, command.level or 0, command.elements, cause, command.concentration
            )
            add_effect(fight, who, timed(fight, effect, command.duration, whose or who))


def clear_condition(fight: Context, command: c.ClearCondition) -> None:
    targets = fight.named(command.targets)
    for who in targets:
        if fight[who].status in ("dying", "stable") and command.name.lower() == fight.rules.dying.condition:
            raise Refused(f"{fight[who].label} is {command.name} for as long as it is at 0. Heal it.")
        end_effects(fight, who, lambda effect: effect.name.lower() == command.name.lower(), "")
    if not fight.events:
        raise Refused(
            f"{fight[targets[0]].label if len(targets) == 1 else 'None of them'} has no {command.name}."
        )


def surprise(fight: Context, command: c.Surprise) -> None:
    if not fight.rules.surprise:
        raise Refused(f"There is no surprise under {fight.rules.name}.")
    for who in fight.living(command.targets):
        add_effect(fight, who, Effect(0, fight.rules.surprise))


def concentrate(fight: Context, command: c.Concentrate) -> None:
    who = fight.present(command.who)
    if command.name is None:
        if who.concentrating is None:
            raise Refused(f"{who.label} is not concentrating.")
        end_concentration(fight, who.id)
        return
    check_name(command.name)
    if "concentration" in fight.rules.lacks:
        raise Refused(f"There is no concentration under {fight.rules.name}.")
    if who.status != "up" or forbidden_by(fight, who, "concentration"):
        raise Refused(f"{who.label} is in no state to concentrate.")
    begin_concentration(fight, who.id, command.name)


def switch(fight: Context, command: c.Switch) -> None:
    for who in fight.named(command.targets):
        before = fight[who]
        borne = command.name in switchable(fight.rules, before)
        if command.name in before.switched_off if command.on else borne:
            fight.emit(e.Switched(who, command.name, command.on))
            empty_area(fight, who, command.name, "switched off")
            follow_change(fight, before)
    if not fight.events:
        raise Refused(f"None of them has {command.name} switched {'off' if command.on else 'on'}.")


def switchable(rules: RuleSet, who: Combatant) -> list[str]:
    """The traits and effects that are at work by themselves."""
    return list(
        dict.fromkeys(borne.cause for borne in index_of(rules, who).every if borne.cause and not borne.option)
    )


def change_resource(fight: Context, command: c.ChangeResource) -> None:
    for who in dict.fromkeys(command.targets):
        fight.present(who)
        if command.spend and command.spend > 0:
            spend(fight, who, command.resource, command.spend)
        else:
            give_back(fight, who, command.resource, command.spend and -command.spend)
    if not fight.events:
        raise Refused(f"No {command.resource} has been spent.")


def set_reserves(fight: Context, command: c.SetReserves) -> None:
    check_recruits(fight.rules, replace(fight.state, reserves=()), command.reserves)
    now = max(fight.state.round, 1)
    if any((recruit.wave or 0) <= now for recruit in command.reserves):
        raise Refused(f"A waiting wave arrives in round {now + 1} or later. To bring it in now: wave")
    fight.emit(e.ReservesChanged(command.reserves))


def retitle(fight: Context, command: c.Retitle) -> None:
    check_name(command.title)
    fight.emit(e.Retitled(command.title.strip()))


def roll_dice(fight: Context, command: c.RollDice) -> None:
    fight.roll(command.dice, "roll", None, "roll")


def write_note(fight: Context, command: c.WriteNote) -> None:
    if not 0 < len(command.text) <= MAX_TEXT:
        raise Refused(f"A note must have from 1 to {MAX_TEXT:,} characters.")
    fight.emit(e.Noted(command.text, public=command.public))


def go_on(fight: Context, command: c.GoOn) -> None:
    fight.emit(e.WentOn(command.title))
