"""A creature's spell as an action, at the rank at which it casts it."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Spell
from tracker.importers.pathfinder.notes import as_left, is_story, shown, told
from tracker.importers.pathfinder.outcomes import DEGREES
from tracker.importers.pathfinder.phrases import damage_in, pattern, qualities_in, sentences
from tracker.importers.pathfinder.pieces import Scope
from tracker.importers.pathfinder.rolls import Roll
from tracker.model import action as a

_OF_ITS_ROLL = pattern(
    r"(?:must )?(?:attempts?|makes?) an? (?:\w+ ){0,2}(?:save|saving"
    r" throw|attack(?: roll)?)(?: against [\w' ]+ AC)?"
    r"|(?:fortitude|reflex|will) (?:save|saving throw)s?|\d+d\d+(?:\+\d+)?(?: \w+)? damage|\bthe effects?\b"
    r"|\bdouble damage on a critical \w+|^duration:.*"
)
_DEGREE = re.compile(rf"^({'|'.join(DEGREES)}) (.*)", re.MULTILINE)


def spell_action(spell: Spell, name: str) -> a.Action:
    """Its own words are logged with its roll, since few spells are their roll and no more."""
    step = _roll(spell)
    body = (
        _DEGREE.sub("", spell.text if spell.changed else spell.text.partition("\nHeightened")[0])
        if step
        else ""
    )
    body += f" Duration: {spell.duration}" * bool(spell.duration)
    traits = spell.traits or ("manipulate",)  # as nearly every spell is, where only its name is known
    return a.Action(
        name,
        (*_remarks(body), step) if step else (),
        "reaction" if spell.actions is None else "action",
        qualities=qualities_in((*traits, "magical", *("area-effect",) * bool(spell.area))),
        area=bool(spell.area),
        range=spell.area,
        uses=spell.uses,
        pool=spell.pool,
        level=spell.rank,
        at_will=not (spell.takes_slot or spell.uses or spell.pool),
        text=as_left(spell.text or f"DC {spell.dc}, attack {spell.attack:+}", not step),
        actions=spell.actions or 1,
    )


def _remarks(body: str) -> tuple[a.Note, ...]:
    """The words for its roll and its story as they stand, and then any other rule."""
    rules = [text for text in sentences(body) if not is_story(_OF_ITS_ROLL.sub("", text))]
    rest = " ".join(text for text in sentences(body) if text not in rules)
    return (*(shown(rest),) * bool(rest), *(told(" ".join(rules)),) * bool(rules))


def _roll(spell: Spell) -> a.Step | None:
    damage = tuple(part for text in spell.damage for part in damage_in(f"{text} damage"))
    degrees = dict(reversed(_DEGREE.findall(spell.text)))
    # Dice in a degree's words are those of the spell's own rank.
    is_doubtful = spell.changed or any(re.search(r"\dd\d", text) for text in degrees.values())
    if damage and (spell.changed or len(damage) != len(spell.damage) or is_doubtful):
        return None
    if "attack" in spell.traits and not spell.save:
        return a.Attack(spell.attack, "ranged", damage) if damage and not degrees else None
    if spell.save not in ("fortitude", "reflex", "will") or not (degrees or (damage and spell.basic)):
        return None
    save = a.Save(spell.save, spell.dc, damage, basic=spell.basic and bool(damage))
    if is_doubtful:
        critical, success, failure, fumble = (
            (told(degrees[name]),) if name in degrees else None for name in DEGREES
        )
        return replace(save, critical=critical, success=success or (), failure=failure or (), fumble=fumble)
    roll = Roll(
        save if save.basic else replace(save, damage=()),
        Scope(spell.name.partition(" (")[0], dc=spell.dc, save=spell.save),
    )
    roll.unshared = () if save.basic else damage
    roll.grade({name: re.sub(r"\b([Yy]ou)\b(?!')", r"§\1", text) for name, text in degrees.items()})
    return None if roll.unshared else roll.built()
