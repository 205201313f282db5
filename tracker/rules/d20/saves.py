"""A save by one creature or many, against damage that is rolled once."""

from collections.abc import Sequence

from tracker.dice import parse
from tracker.model.action import Save
from tracker.model.commands import CallSave, Mods
from tracker.rules.context import Context
from tracker.rules.d20.rolling import adjusted, conclude, judge, throw
from tracker.rules.d20.setup import check_typed_dc, save_test
from tracker.rules.damage.arithmetic import share_after_save
from tracker.rules.damage.dealing import deal, roll_damage, settle, unsourced


def force_saves(
    fight: Context,
    step: str,
    actor: int | None,
    save: Save,
    targets: Sequence[int],
    mods: Mods,
    qualities: Sequence[str],
    *,
    cause: str = "",
    averaged: bool = False,
    damage_first: bool = False,
) -> dict[int, bool]:
    """Roll the saves and deal the damage. Returns who succeeded."""
    rules, magical = fight.rules, "magical" in qualities
    throws = []
    for who in targets:
        key = f"{step}/{who}/{save.save} save"
        own = adjusted(fight, key, mods)
        test = save_test(
            rules, fight[who], save.save, save.dc, own, magical=magical, against=actor, cause=cause
        )
        throws.append(throw(fight, test, key))
    amounts = None
    rolled_early = []
    if damage_first and save.damage:
        amounts = roll_damage(fight, step, actor, unsourced(save.damage), False, averaged)
        rolled_early = [fight.events.pop()]  # the log still gives the saves first
    saved = {
        who: bool(conclude(fight, judge(fight, each)).success)
        for who, each in zip(targets, throws, strict=True)
    }
    fight.events += rolled_early
    for who in targets if save.damage else ():
        share = share_after_save(rules, fight[who], save.save, save.half, saved[who])
        if share != "none" and fight[who].status != "dead":
            if amounts is None:
                amounts = roll_damage(fight, step, actor, unsourced(save.damage), False, averaged)
            deal(fight, step, who, actor, amounts, qualities, share, False, mods.knock_out)
    return saved


def call_save(fight: Context, command: CallSave) -> None:
    check_typed_dc(fight.rules, command.dc)
    actor = fight.present(command.actor).id if command.actor else None
    save = Save(command.save, command.dc, command.damage, command.half)
    # Typed faces go to the dice as they are written, and a bonus die is written after the damage.
    damage_first = any(parse(bonus).pools for bonus in command.mods.bonuses)
    targets = fight.living(command.targets)
    force_saves(
        fight, "save", actor, save, targets, command.mods, command.qualities, damage_first=damage_first
    )
    settle(fight, "save")
