"""Ending the spells on a creature, or the lasting areas around it."""

from tracker.model.action import Dispel
from tracker.model.events import Noted
from tracker.model.state import Effect
from tracker.rules.actions.run import ActionRun
from tracker.rules.d20.checks import make_check
from tracker.rules.d20.stat_bonuses import casting_attribute
from tracker.rules.effects.lifecycle import end_concentration, end_effects

AFAR = "afar"  # a tag: its bearer only keeps up a spell that is somewhere else


def overcomes(run: ActionRun, path: str, level: int, cause: str) -> bool:
    """A spell up to the slot's level gives way, and a higher one on a check."""
    if level <= (run.slot or run.action.level or 0):
        return True
    fight = run.fight
    casting = (casting_attribute(fight.rules, fight[run.actor].creature),)
    tested = make_check(fight, run.actor, casting, 10 + level, path, cause=cause).test
    return bool(tested and tested.success)


def dispel(run: ActionRun, path: str, step: Dispel) -> None:
    fight, bearers = run.fight, run.recipients(step)
    around = {(old.source, old.name) for who in bearers for old in fight[who].effects if old.inside}
    if step.areas and around:
        bearers = sorted({owner for owner, _ in around if owner})
    for who in bearers:
        spells = [
            effect
            for effect in fight[who].effects
            if effect.magical and effect.slot is not None and not (effect.inside or effect.steadfast)
        ]
        elsewhere = [effect for effect in spells if AFAR in effect.tags]
        if step.areas:
            meant = [effect for effect in spells if (who, effect.name) in around] if around else elsewhere
        else:  # with no spell on the creature itself, the GM can only mean one that it keeps up
            kept_up = set(map(_casting_of, elsewhere))
            meant = [effect for effect in spells if _casting_of(effect) not in kept_up] or spells
        if not meant:
            fight.emit(Noted(f"There is no spell on {fight[who].label} to end.", run.actor))
        for effect in {_casting_of(effect): effect for effect in meant}.values():
            key = f"{path}.{who}.{effect.source}.{effect.slot}.{effect.spell.replace('/', ' ')}"
            if overcomes(run, key, effect.slot or 0, effect.spell or effect.name):
                _end_casting(run, who, effect)


def _casting_of(effect: Effect) -> tuple[int | None, int | None, str]:
    """The effects that one caster has put on with one spell, at one level, end together."""
    return effect.source, effect.slot, effect.spell


def _end_casting(run: ActionRun, who: int, part: Effect) -> None:
    fight, source, spell = run.fight, part.source, part.spell
    ours = [
        effect
        for effect in fight[who].effects
        if effect.magical and not effect.steadfast and _casting_of(effect) == _casting_of(part)
    ]
    # Nobody is dispelled out of an area that still stands. What lasts while one is inside is the area itself.
    areas = {effect.name for effect in ours if effect.inside}
    of_area = any(effect.during in areas for effect in ours)
    end_effects(fight, who, lambda effect: effect in ours and not effect.inside, run.action.name)
    if source and any(effect.name == spell for effect in ours):  # a hex is not left to be moved on
        marks = [
            effect for effect in fight[source].effects if (effect.again or of_area) and effect.name == spell
        ]
        end_effects(fight, source, marks.__contains__, run.action.name)
    if source and any(AFAR in effect.tags and effect.concentration for effect in ours):
        end_concentration(fight, source, run.action.name)
