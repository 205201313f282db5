"""A spell as it is when cast with a higher slot."""

from msgspec.structs import replace

from tracker.dice import parse
from tracker.dice.notation import added
from tracker.model import action as a


def upcast(action: a.Action, slot: int | None) -> a.Action:
    levels = slot - action.level if slot and action.level else 0
    if levels <= 0 or action.upcast is None:
        return action
    gain = action.upcast
    return replace(
        action,
        steps=_raised(action.steps, gain, levels),
        alternatives=tuple(
            replace(each, steps=_raised(each.steps, gain, levels)) for each in action.alternatives
        ),
        targets=action.targets + levels * gain.targets,
    )


def _raised(steps: tuple[a.Step, ...], gain: a.Upcast, levels: int) -> tuple[a.Step, ...]:
    """Only the first step that has dice grows."""

    def more(dice: str) -> str:
        return added(parse(dice), parse(gain.dice or "0"), levels).text

    for index, step in enumerate(steps):
        if isinstance(step, a.Heal | a.TempHp):
            step = replace(step, dice=more(step.dice))
        elif isinstance(step, a.Attack | a.Save | a.Damage) and step.damage:
            first, *others = step.damage
            step = replace(step, damage=(replace(first, dice=more(first.dice)), *others))
            if not isinstance(step, a.Save):
                step = replace(step, times=step.times + levels * gain.times)
        else:
            continue
        return (*steps[:index], step, *steps[index + 1 :])
    return steps
