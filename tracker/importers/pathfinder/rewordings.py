"""Other ways to say what the readers know. The stat block keeps the words as they were printed."""

import re
from collections.abc import Mapping

from tracker.importers.pathfinder.block import Block
from tracker.importers.pathfinder.named_spells import SPELLS
from tracker.importers.pathfinder.phrases import CONDITIONS, DAMAGE, SPAN, pattern
from tracker.importers.pathfinder.subjects import SELF
from tracker.model import action as a

_SAVE = r"DC \d{1,2} (?:Fortitude|Reflex|Will)"
_SAME = {
    # Grips.
    r"(?:(?:is freed with|succeeds at) a (?:successful )?(?:DC \d+ )?check to escape) DC (\d+)"
    r" or [\w ]{3,30} forces open [^.]{0,60}": r"escapes (DC \1)",
    r"(grabbed)(?: by the \w+)? (until (?:it|they)"
    rf" escapes?), (?:{SELF}|the \w+) releases [^.]*, or [\w§ ]+ dies": r"\1 \2",
    r"or be (immobilized)\. while \1, the \w+ (takes \w+ persistent \w+ damage)[^.]*\. the creature is \1"
    r" until [^.]*escape DC (\d+)\.": r"or be \1 (Escape DC \3). While it is \1, it \2.",
    r"is also (?:held|pinned) under [\w ]{3,30} (\(escape DC \d+\))": r"is also immobilized \1",
    # Two things in one sentence.
    r"(concealed(?: to those outside it)?),? and any (?=(?:living )?creature ending)": r"\1. Any ",
    r"( damage) and (§\S+ regains hit points equal)": r"\1, and \2",
    r", [\w ]{3,30} \((?:the )?(?:disease|poison|curse) ends\)": ", and the affliction ends",
    rf"the \w+ makes the creature ({CONDITIONS}) (\d) or "
    r"(increases its \1 value by \d, to a maximum of \d)": (
        r"The creature is \1 \2. If it's already \1, it \3"
    ),
    # A result that leans on the one before it.
    rf"(takes a \S+-foot \w+ penalty to its speed) (for {SPAN}; on a critical failure, the target is [^.]+)"
    r" and the penalty to speed lasts (for [^.]+)": r"\1 \2 and also \1 \3",
    rf"(penalty to all speeds)( for {SPAN}), or (a \S+-foot \w+)"
    rf" penalty (for {SPAN} on a critical failure)": (r"\1\2 (or take \3 \1 \4)"),
    rf"as failure, but the failed attempt leaves ({SELF}) ": r"\1 is ",
    r"the creature completes the \w+ normally but is": "the creature is",
    rf"(?:a saving throw|a save) with the same DC \(({_SAVE})\) and effect as its ([\w ]+?) ability": (
        r"a \1 save against its \2"
    ),
    rf"if that creature isn't already ({CONDITIONS}) by [^,]+, it "
    r"(must attempt a save against [^.]+)\. if that"
    rf" creature is \1, it must succeed at a ({_SAVE}) save or (be [^.]+)": (
        r"The creature \2 (\3). If the creature is already \1, a failed save causes it to \4"
    ),
    rf"if the creature critically fails or fails this save while already ({CONDITIONS}) by [^,]+, it falls "
    rf"unconscious[^.;]*; this is a ([a-z ]+) effect\. if not woken up before ({SPAN}) passes, [^.]*": (
        r"If it critically fails, it is also unconscious for \3. If the creature is already \1 by this "
        r"effect, a failed save causes it to be unconscious for \3. Being unconscious has the \2 traits"
    ),
    r" \((DC \d+) \w+ if the attack was a critical hit\)\.(.*)": r".\2\nA critical hit makes it \1.",
    rf" \(({CONDITIONS}) (\d) on a critical"
    r" hit\)(\. a successful DC.*)": r"\3\nA critical hit makes it \1 \2.",
    r"( damage) that's \w+ to \w+(?=\.)": r"\1",
    rf"({SELF} takes \w+ \w+ damage) as [\w ]+ the creature [\w ]*, dealing ": r"\1. The creature takes ",
    r"(or (?:instantly )?die\.) if it dies,"
    r" ([^.]+?), or (for [^.]+)\.": r"\1 If it fails, \2. The bonus lasts \3.",
    r"if a creature (is [^,.]+) when it fails its save, (it also [^.]+)": r"If it fails, \2 if it \1",
    r" if not for its immunity(?=,)": "",
    rf"\b(an? (?:\w+ )?creature) (avoids [^.]+?) if it succeeds at a ({_SAVE} save)": (
        r"\1 must attempt a \3. If it succeeds, it \2"
    ),
    r"(on a (?:failed save|critical success),)([^.]*\.)\sif the creature loses an? \w+, it (takes [^.]+?)"
    rf"( unless [^.]+)\. these effects last (for {SPAN}), or (until [^.]+)": (
        r"\1\2 \1 the target also \3\4. These effects last \5, or \6"
    ),
    # A spell that is only named.
    rf"is affected by an? ({_SAVE}) ({SPELLS}) spell": r"must attempt a \1 save against the spell \2",
    rf"are subject to ({SPELLS}) \(({_SAVE})\)": r"must attempt a \2 save against the spell \1",
    rf"this has the same effect as the ({SPELLS}) spell \(({_SAVE})\) ": (
        r"The target must attempt a \2 save against the spell \1. This is the spell "
    ),
    rf", as ({SPELLS}) \(({_SAVE} save)\) but in (an? [^.]+)": (
        r" in \3. Each creature there must attempt a \2 against the spell \1"
    ),
    rf"{SELF} can cast ({SPELLS}) at will[^.]*\. [^.]*\(({_SAVE})\)\. (?:the save DC uses [^,]+, and )?a ": (
        r"The target must attempt a \2 save against the spell \1. A "
    ),
    rf"is affected by an? ({_SAVE}) ((?-i:[A-Z])\w+) spell": (
        r"must succeed at a \1 save or be affected by \2"
    ),
    r"\(as \w+; (?=\d)": "(",
    r"(have their) hardness and"
    r" (resistances reduced by (\d+))\.": r"\1 \2. Hardness is also \3 lower against damage.",
    # Terms that stand where no reader looks for them.
    r"^(stage \d [\w ]+) and, if ([^,]+), ": r"\1. If \2, it ",
    r"if (?:a|the) target (already affected by [^,.]+) fails"
    r" its save, [^.]*?, effectively blinding the \w+": (
        r"On a failed save, if the target was \1, it is blinded"
    ),
    r"\bthey can ([^,.]+), but they (must succeed at a DC)": r"If they \1, they \2",
    rf"(?:^|(?<=\. ))(creatures [\w ]{{0,30}}?)that fail a ({_SAVE} save) ": r"\1must succeed at a \2 or ",
    r"(?:^|(?<=\. ))([^.\n]+?) takes? (\w+ \w+ damage) each round (?:with)?in [\w§' ]+? aura": (
        r"When a creature (\1) starts its turn in the aura, it takes \2"
    ),
    r"all creatures, (except [\w ]+), that (?:begin|start) their turn in the (?:area|aura) take ": (
        r"When a creature (\1) starts its turn in the aura, it takes "
    ),
    r"(immune to [\w ]+) \(but not [\w ]+\)": r"\1",
    rf"({_SAVE})( save[^\n]*\n[^\n]*? must succeed at an?)"
    r" (?:fortitude|reflex|will)(?= save or become)": r"\1\2 \1",
    rf"^(for {SPAN} after [^,]+), a creature can deal ([\w+ ]+ damage)"
    rf" to ({SELF}) with a successful (demoralize)": (
        r"If a creature succeeds at \4 \1, \3 takes \2. It must be one"
    ),
    rf"after {SELF} uses (?:its|their) [\w ]+, a (cloud [^.]* for {SPAN}\.)": r"A \1",  # see `placing`
    r"(if [^,.]+ already affected[^,.]*), it takes a greater effect described in [^.]+\.": "",
    r"\bas frightful presence, plus a creature"
    r" frightened by the aura [^.;]+; it": "While it is frightened, it",
    r" and applying the effects of ([\w ]+) based on the results of the same \w+ save": r" against its \1",
    # Strikes and maneuvers.
    rf"({SELF})( [^.]*), then (attempts to (?:trip|grapple|shove|reposition) )": r"\1\2. \1 \3",
    r"additional \w+ \w+ damage for each (\w+) beyond the first \(typically ([^()]+)\)(?s:(.*?))"
    r"additional \w+ \w+ damage for each \1 beyond the first": r"additional \2\3additional \2",
    rf"this is an? (?:inhaled|contact) poison, and {SELF} [\w ]*immune to it\.": "",
    r"^This is an? (?:incapacitation|death) effect\.$": "",  # it has been given the trait
    r"\b(flat check) check\b": r"\1",
    r" \(this is an? [a-z ]{3,30} effect\)": "",
}
_COMPILED = {re.compile(words, re.IGNORECASE | re.MULTILINE): same for words, same in _SAME.items()}
_AS_IF_HIT = pattern(
    rf"a creature can attempt to [\w ]{{3,30}} by succeeding at a (?P<save>{_SAVE} save)\. on a critical "
    r"success, the [\w ]+ takes no damage; otherwise,? it(?:'s| is)"
    rf" damaged as if hit by {SELF}'s (?P<with>\w+)"
)
_HARMS = pattern(r"with the effects of a 3-action harm spell \(DC (\d+) Fortitude\)\.?")
_THROWS = pattern(r"(?:flings|throws) [^.]*?into the air,? (up to )?(\d{1,3}) feet (?:high|overhead)[^.]*\.")
_FALLS = pattern(
    r"the creature falls (?=\d+ feet( \(assuming)?)(\d{1,3}) [^.]*takes falling damage accordingly\."
)
_USUAL = pattern(rf"{SELF} deals the damage (?:its|their) ([\w ]+) strike normally deals on a hit")
_OF_A_STRIKE = pattern(r"the damage of (?:its|their) ([\w ]+) strike(?= to )")
_FASTER = pattern(r"its fast healing increases to (\d{1,3}) on its next turn")
_LASTS_BY_SAVE = pattern(rf"([^.\n]+)\. the duration depends on the target's ({_SAVE} save)\.")
_LANDED_ON = pattern(
    r"if the flung creature lands on another creature, [^.]*the same amount of bludgeoning damage"
    r"(?:\.\s[^.]*? attempt| with)? (?:a |\()?(DC \d+ basic Reflex)(?: save)?\)?"
)
_WAILS = pattern(rf"wails? of the damned \(({_SAVE}), ({DAMAGE.pattern})\)\.")
_WAIL = (
    "Critical Success unaffected\nSuccess full damage\nFailure full damage and drained 1d4\n"
    "Critical Failure double damage and drained 4"
)
THROWN = "The target is let go"


def reworded(text: str, block: Block, strikes: Mapping[str, a.Action]) -> str:
    """`text` is `marked`."""
    for words, same in _COMPILED.items():
        text = words.sub(same, text)
    usual = re.search(r"(?i)fast healing (\d{1,3})", " ".join(one.name for one in block.abilities))
    if usual and (found := _FASTER.search(text)):
        text = text.replace(
            found[0], f"it regains {int(found[1]) - int(usual[1])} healing as its next turn starts"
        )
    return _as_spell(_as_fall(_as_strike(_as_degrees(text), strikes)), block)


def _as_degrees(text: str) -> str:
    """Where the save settles only how long the effects last, each degree is given them."""
    if not (found := _LASTS_BY_SAVE.search(text)):
        return text
    text = text.replace(found[0], f" The target must attempt a {found[2]}.")
    text = text.replace("The duration is unlimited", found[1].strip())
    return re.sub(rf"The duration is ({SPAN})", lambda lasts: f"For {lasts[1]}, {found[1].strip()}", text)


def _as_strike(text: str, strikes: Mapping[str, a.Action]) -> str:
    if (found := _USUAL.search(text)) and (hurts := _damage_of(strikes.get(found[1].lower()))):
        return text.replace(found[0], f"The target takes {hurts}")
    if (found := _OF_A_STRIKE.search(text)) and (hurts := _damage_of(strikes.get(found[1].lower()))):
        return text.replace(found[0], hurts)
    if not ((found := _AS_IF_HIT.search(text)) and (hurts := _damage_of(strikes.get(found["with"].lower())))):
        return text
    text = re.sub(r" and damaging them if [^.]*", "", text)
    return text.replace(found[0], f"Each creature that bars its way must attempt a {found['save']}") + (
        f"\nCritical Success unaffected\nSuccess {hurts}\nFailure {hurts}"
    )


def _damage_of(strike: a.Action | None) -> str:
    parts = getattr(strike.steps[0], "damage", ()) if strike else ()
    return " and ".join(f"{part.dice} {'persistent ' * part.persistent}{part.type} damage" for part in parts)


def _as_fall(text: str) -> str:
    """A fall deals half its height, and whoever it hurts lands prone."""
    if not (found := _THROWS.search(text) or _FALLS.search(text)):
        return text
    hurts = f"{int(found[2]) // 2} bludgeoning damage"
    thrown = re.sub(r" \([^()]*\)", "", found[0]).replace("Grabbed ", "") * (found.re is _THROWS)
    lower = " That is from the full height." * bool(found[1])
    text = text.replace(found[0], f"{thrown} {THROWN}. The target takes {hurts} and falls prone.{lower}")
    return _LANDED_ON.sub(rf"If it lands on another creature, that creature takes {hurts} (\1 save)", text)


def _as_spell(text: str, block: Block) -> str:
    """The files name these spells and leave their rules out."""
    rank = max((spell.rank for spell in block.spells if spell.name.partition(" (")[0] == "Harm"), default=0)
    if rank and (found := _HARMS.search(text)):
        text = text.replace(
            f" {found[0]}",
            f", dealing {rank}d8 void damage to each living creature in a 30-foot emanation (DC {found[1]}"
            f" basic Fortitude save). An undead creature there regains {rank}d8 healing.",
        )
    if found := _WAILS.search(text):
        said = f"wail, dealing {found[2]} to each living enemy in a 40-foot emanation ({found[1]} save)."
        text = f"{text.replace(found[0], said)}\n{_WAIL}"
    return text
