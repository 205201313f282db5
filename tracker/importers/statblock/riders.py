"""Whole sentences that add to an effect that has already been read: how it ends, and what follows it."""

import re
from collections.abc import Callable

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import passes_over
from tracker.importers.statblock.outcome import Effect, Outcome, SavingThrow
from tracker.importers.statblock.phrases import OTHER
from tracker.importers.statblock.prose import ABILITY, AMOUNT, CONDITION, DAMAGE_TYPE, FEET, dice_in
from tracker.model import action as a
from tracker.model.element import Edge, Trigger

_SAVE = r"sav(?:e|ing throw)"
_VICTIM = r"(?:it|(?:the|an?) (?:\w+ed )?(?:target|creature))"
_TO_ZERO = r"to 0 (?:hit points|hp)"
_ENDS = (a.RemoveEffect(),)
_FELLED = ("other felled",)
_HOUR = 600

Rider = Callable[[re.Match[str], Outcome, SavingThrow | None], bool]
_RIDERS: list[tuple[Lazy, Rider]] = []


def read_rider(sentence: str, outcome: Outcome, save: SavingThrow | None) -> bool:
    """Whether the sentence is one of ours, and found what it speaks of."""
    text = sentence.rstrip(". ")
    matches = ((words.fullmatch(text), rider) for words, rider in _RIDERS)
    return any(found and not passes_over(found) and rider(found, outcome, save) for found, rider in matches)


def _reads(words: str) -> Callable[[Rider], Rider]:
    def register(rider: Rider) -> Rider:
        _RIDERS.append((Lazy(words), rider))
        return rider

    return register


def _named(outcome: Outcome, *names: str) -> Effect | None:
    return next((effect for effect in outcome.effects if effect.name in names), None)


@_reads(
    rf"if the {OTHER} takes (\d{{1,3}}) (?:or more )?damage(?: or more)? on a single turn from [\w ]{{1,40}},"
    rf" the {OTHER} must succeed on a dc (\d{{1,2}}) ({ABILITY}) saving throw at the end of that turn or"
    rf" regurgitate [\w ,]{{1,90}}? within (\d{{1,2}}) {FEET}[\w ]{{1,70}}"
)
def _regurgitates(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    """The one who hurt it forces the save, and everyone inside listens for the failure."""
    if swallowed := _named(outcome, "swallowed"):
        retches = a.Note(f"Everyone inside is thrown up within {found[4]} ft.")
        save = a.Save(found[3][:3].lower(), int(found[2]), failure=(retches,))
        says = (
            f"after {found[1]} damage from inside in a turn, a failed {save.save.title()} save DC {save.dc}"
            f" throws everyone up within {found[4]} ft."
        )
        swallowed.elements += (
            Trigger(("turn_end",), (save,), to="source", when=(f"dealt_to_source >= {found[1]}",), says=says),
            Trigger(("saves",), _ENDS, whose="source", when=("failure", "action swallowed"), says=""),
        )
    return bool(swallowed)


@_reads(
    rf"if the {OTHER} dies, (?:an?y?|the) swallowed \w+ (?:is no longer|no longer has the) restrained"
    rf"[\w ]{{1,50}}? using (\d{{1,2}}) {FEET} of movement, exiting [\w ]{{0,10}}prone(?: condition)?"
)
def _crawls_out(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    if swallowed := _named(outcome, "swallowed"):
        swallowed.notes.append(f"{found[1]} ft. of movement leaves the corpse")
    return bool(swallowed)


@_reads(rf"when the {OTHER} moves, the \w+ target moves with it(?:, costing it no extra movement)?")
@_reads(rf"(?:if|when) the {OTHER} moves, the \w+ (?:target|creature) moves with it")
def _is_carried(_: re.Match[str], outcome: Outcome, __: SavingThrow | None) -> bool:
    if held := _named(outcome, "engulfed", "grappled"):
        held.notes.append("carried along")
    return bool(held)


@_reads(
    r"(?=.*\baction\b)(?=.*\b(?:escap|detach|free|burst|break))(?!.*\bdamage\b)"
    rf"[\w ,]{{1,140}}? dc (\d{{1,2}}) ({ABILITY})(?: \((\w+)\))? check[\w ,]{{0,60}}"
)
def _breaks_free(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    held = _named(outcome, "engulfed", "attached", "grappled") or _named(outcome, "restrained")
    if not held or held.escape:
        return False
    skill = (found[3] or "").lower()
    held.escape = int(found[1])
    held.escape_with = (skill if skill in ("athletics", "acrobatics") else found[2][:3].lower(),)
    return True


@_reads(r"ability checks made to escape this grapple have disadvantage")
def _sticks(_: re.Match[str], outcome: Outcome, __: SavingThrow | None) -> bool:
    if held := _named(outcome, "grappled"):
        held.elements.append(
            Edge(("check",), "disadvantage", when=("action escape",), says="escapes are at disadvantage")
        )
    return bool(held)


@_reads(r"its death ends it")
def _ends_with_the_monster(_: re.Match[str], outcome: Outcome, __: SavingThrow | None) -> bool:
    for effect in outcome.effects:
        effect.lasts(source="alive")
    return bool(outcome.effects)


@_reads(r"a (disease )?cure ends it")
@_reads(
    r"the (?:curse|poison|petrification) lasts until (?:it is |the creature is )?(?:removed|lifted|freed) by"
    r" (?:an?|the) (?P<cure>[\w ]{1,30}) spell or (?:similar|other) magic"
)
def _needs_a_cure(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    for effect in outcome.effects[:1]:
        effect.notes.append(f"until {found.groupdict().get('cure') or 'cured'}")
        effect.tags = ("disease",) if found[1] == "disease " else ()
    return bool(outcome.effects)


@_reads(rf"(?:it is also|the (?:\w+ed )?target falls) ({CONDITION}) for the same duration")
def _lasts_as_long(found: re.Match[str], outcome: Outcome, save: SavingThrow | None) -> bool:
    if not (save and save.failure.effects and outcome is save.worse):
        return False
    outcome.effect(found[1].lower()).during = save.failure.effects[0].name
    return True


@_reads(r"the target dies if this reduces (?:its \w+|that score) to 0")
def _dies_of_draining(_: re.Match[str], outcome: Outcome, __: SavingThrow | None) -> bool:
    drained = [part for part in outcome.parts if isinstance(part, a.AddEffect) and part.adds]
    outcome.parts += [
        a.Fate("dead", when=(f"other value {step.name} >= other score {step.name[:3]}",)) for step in drained
    ]
    return bool(drained)


@_reads(r"emptying an? \w+ of holy water on the target (?:also )?ends the effect(?: early| on it)?")
def _washes_off(_: re.Match[str], outcome: Outcome, __: SavingThrow | None) -> bool:
    for effect in outcome.effects[:1]:
        effect.notes.append("holy water ends it")
    return bool(outcome.effects)


@_reads(r"damage ends it(, and so does an action to wake it)?")
def _ends_on_damage(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    effect = _named(outcome, "unconscious") or next(iter(outcome.effects), None)
    if effect:
        effect.elements.append(Trigger(("damaged",), _ENDS, says="damage ends it"))
        effect.notes += ["an action wakes it"] if found[1] else []
    return bool(effect)


@_reads(r"another creature can use an action to (?:shake the target awake|wake it)")
def _can_be_woken(_: re.Match[str], outcome: Outcome, __: SavingThrow | None) -> bool:
    if asleep := _named(outcome, "unconscious"):
        asleep.notes.append("an action wakes it")
    return bool(asleep)


_THEN_ENDS = r",? ending the effect(?: on itself)? on a success"


@_reads(rf"whenever {_VICTIM} takes damage, {_VICTIM} (?:can )?repeats? the {_SAVE}{_THEN_ENDS}")
@_reads(rf"{_VICTIM} (?:can )?repeats? the {_SAVE} (?:whenever|each time) it takes damage{_THEN_ENDS}")
@_reads(rf"if the target suffers any harm(?: or [\w ]{{1,40}})?, it can repeat the {_SAVE}{_THEN_ENDS}")
@_reads(rf"each time [\w' ]{{1,60}} do anything harmful to the target, it can repeat the {_SAVE}{_THEN_ENDS}")
def _saves_when_hurt(found: re.Match[str], outcome: Outcome, save: SavingThrow | None) -> bool:
    if not (save and outcome.effects):
        return False
    # Only the table knows whose side did the harm.
    offer = "do anything harmful" in found[0]
    outcome.effects[0].elements.append(Trigger(("damaged",), (save.again(),), offer=offer))
    return True


@_reads(
    rf"{_VICTIM} can repeat the {_SAVE} at the end of each of its turns, with disadvantage if the {OTHER} is"
    rf" within line of sight{_THEN_ENDS}"
)
def _saves_worse_in_sight(_: re.Match[str], outcome: Outcome, save: SavingThrow | None) -> bool:
    if not (save and outcome.effects):
        return False
    effect = outcome.effects[0]
    effect.lasts(save=save.save, dc=save.dc)
    effect.elements.append(
        Edge(
            ("save",),
            "disadvantage",
            when=(f"gives {effect.name}", "turn"),
            says="later saves are at disadvantage",
        )
    )
    effect.notes.append("out of its sight, add adv to cancel that")
    return True


@_reads(
    rf"(?:if (?:the (?P<kind>{DAMAGE_TYPE})|this) damage reduces the target {_TO_ZERO}, the target"
    rf"|if the target is reduced {_TO_ZERO} by this attack, the target|a creature reduced"
    rf" {_TO_ZERO} by [\w ]{{1,40}})"
    r" (?:is|becomes) stable,? (?:but|and it) (?:has the )?poisoned(?: condition)? for 1 hour,"
    r"(?: even after regaining hit points,)? and (?:is |has the )?paralyzed(?: condition)? while poisoned"
)
def _numbs(found: re.Match[str], outcome: Outcome, save: SavingThrow | None) -> bool:
    steps = (
        a.Fate("stable", when=_FELLED),
        a.AddEffect("poisoned", a.Duration(rounds=_HOUR), when=_FELLED),
        a.AddEffect("paralyzed", during="poisoned", when=_FELLED),
    )
    outcome.parts += steps
    if save and save.half and found["kind"]:
        save.success.parts += steps
    return True


@_reads(
    rf"(?:if|when(?:ever)?) {_VICTIM} ends its turn [\w ']{{1,90}}, {_VICTIM}"
    rf" can (?:repeat the|make another) {_SAVE}"
    rf"{_THEN_ENDS}"
)
def _may_save_again(_: re.Match[str], outcome: Outcome, save: SavingThrow | None) -> bool:
    """Only the table knows where it stands."""
    if save and outcome.effects:
        outcome.effects[0].elements.append(Trigger(("turn_end",), (save.again(),), offer=True))
    return bool(save and outcome.effects)


@_reads(rf"the target dies if it is reduced {_TO_ZERO} by this attack")
@_reads(rf"a creature dies(?P<dust> and turns to dust)? if reduced {_TO_ZERO} by this attack")
def _slays(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    dust = a.Fate("dead", when=_FELLED, remains="Dust", says="one that this drops to 0 is dead, and dust")
    outcome.parts.append(dust if "dust" in found[0] else a.Fate("dead", when=_FELLED))
    return True


@_reads(rf"if the target dies, the {OTHER} regains ({AMOUNT}) hit points")
def _feeds_on_death(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    kills = any(isinstance(part, a.Fate) for part in outcome.parts) and dice_in(found[1])
    outcome.parts += [a.Heal(dice_in(found[1]), "self")] if kills else []
    return bool(kills)


@_reads(
    rf"the {OTHER}(?: and its \w+)? (?:magically )?(?:turns?|becomes?) invisible until (?:it|s?he) attacks"
    r"(?P<casts>(?:,| or) casts a spell)?(?:,? or uses (?:its )?(?P<action>[\w ]{1,30}?))?"
    r"(?:,? or until \w+ concentration (?:ends|is broken)(?:, up to 1 hour)?"
    r"(?: \(as if concentrating on a spell\))?)?"
)
def _shows_itself(found: re.Match[str], outcome: Outcome, _: SavingThrow | None) -> bool:
    if not (unseen := _named(outcome, "invisible")):
        return False
    unseen.elements.append(Trigger(("attacks",), _ENDS, says="an attack ends it"))
    if found["casts"]:
        unseen.elements.append(Trigger(("acts",), _ENDS, when=("spell",), says="a spell ends it"))
    if found["action"]:
        when = (f"action {found['action'].lower()}",)
        unseen.elements.append(Trigger(("acts",), _ENDS, when=when, says=f"{found['action']} ends it"))
    if "1 hour" in found[0]:
        unseen.lasts(rounds=_HOUR)
    return True
