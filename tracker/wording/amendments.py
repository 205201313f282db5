"""What the GM changed about an entry, in words that follow the creature's label."""

from tracker.model import commands as c
from tracker.model.amendments import (
    Adjust,
    AnyAmendment,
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
from tracker.model.ruleset import RuleSet
from tracker.wording.arithmetic import typed_words
from tracker.wording.own_words import reworded
from tracker.wording.words import listed, signed


def amendment_words(rules: RuleSet, amendment: AnyAmendment) -> str:
    match amendment:
        case Overrule(setback=str()):
            return "succeeds with a setback"
        case Overrule():
            return f"is overruled to a {'success' if amendment.success else 'failure'}"
        case ResistLegendarily():
            return "uses Legendary Resistance"
        case React():
            return f"{_reacts(amendment.action)} for {amendment.defence:+} {rules.defence}"
        case Halve():
            return f"{_reacts(amendment.action)} to halve the damage"
        case Spare():
            return "is knocked out, not killed"
        case Adjust():
            return f"rolls with {listed(_mods_words(rules, amendment.mods)) or 'no change'}"
        case Decide():
            return f"{'uses' if amendment.fires else 'goes without'} {amendment.cause}"
        case Resist():
            state = "resistant" if amendment.change == "resist" else amendment.change
            by = f" by {amendment.amount}" * bool(amendment.amount)
            return f"is {state} to {listed(amendment.only) or 'this damage'}{by}"
        case Retarget():
            return "was not the target, but "
        case Reface():
            return f"really rolled {typed_words(amendment.typed)}"


def _reacts(action: str) -> str:
    return f"reacts with {action}" if action else "reacts"


def _mods_words(rules: RuleSet, mods: c.Mods) -> list[str]:
    words = [
        reworded(rules, "advantage") * mods.advantage,
        reworded(rules, "disadvantage") * mods.disadvantage,
        *map(signed, mods.bonuses),
        f"the target {mods.distance}" if mods.distance else "",
        "proficiency" * mods.proficient,
        "expertise" * mods.expert,
        "half proficiency" * mods.half_proficient,
        *mods.options,
        mods.cover,
        "a knockout" * mods.knock_out,
        "a ruling" * (mods.ruling is not None),
    ]
    return [word for word in words if word]
