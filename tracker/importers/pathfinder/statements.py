"""A sentence with no save: damage, healing or conditions outright, mist, and what its Strikes always add."""

import re

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word
from tracker.importers.pathfinder.clauses import THEM, read_clause
from tracker.importers.pathfinder.notes import is_story, is_told, shown, told
from tracker.importers.pathfinder.phrases import DAMAGE, DICE, HEALING, SAVE, SKILLS, damage_in, pattern
from tracker.importers.pathfinder.pieces import (
    ENDS_BURNING,
    HEALING_UNDONE,
    Scope,
    Steps,
    bonuses,
    counts_as_an_attack,
    flat_check,
    offer,
    offered_boost,
)
from tracker.importers.pathfinder.saves import with_whom
from tracker.importers.pathfinder.subjects import OTHER, SELF, as_printed, fitting, limited
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.predicate import Combination, When

_CAUSES = pattern(r"(.+), causing (?:them|it) to (regain .+)")
_SUBJECT = pattern(
    rf"(?:for [\w ]{{3,12}}, |without \w+ \w+, |in addition, )?(?:{SELF}|{THEM}|it|they|their|its|she|he)\b"
)
_HURTS = rf"(?P<damage>(?-i:{DAMAGE.pattern}))"
_DEALING = pattern(
    rf"(?P<before>.+?),? (?:dealing|(?:that|which) deals?|deals?) {_HURTS}"
    rf"(?: to (?P<whom>(?:(?!\band\b)[^,;()]){{1,60}}))?(?P<aside> \([^()]*\))?(?: and (?P<more>.+))?"
)
_TAKES = pattern(
    rf"(?P<who>(?:each|every|all|any|one|the|an?) [\w'§ -]{{0,20}}?(?:{OTHER})[\w'§ -]{{0,70}}?)"
    r" ((?:takes?|regains?) .+)"
)
_RESTORES = pattern(
    rf"(?P<before>.+?), (?:restoring (?P<dice>{DICE}) healing(?: hit points)? to (?P<whom>.+)"
    rf"|healing (?P<either>.+) for (?P<amount>{DICE}) healing)"
)
_GIVES = pattern(rf"{SELF} restores ({DICE}) (?:healing )?(?:hit points|hp) to {THEM}")
_TIMED = pattern(r"\b(?:if|when|whenever|each time|per|every|unless|can|may|or)\b")
_DRINKS = pattern(
    r"this requires an athletics check against the victim's fortitude"
    r" DC if the victim is grabbed and is automatic"
    r" for any of the other conditions\.\sthe victim is drained "
    r"(?P<drained>\d),? and \S+ regains (?P<hp>\d{1,3})"
    r" (?:healing ?)?(?:hit points|hp)?, gaining any excess \w+"
    r"(?: points)? as temporary hit points\. drinking blood from"
    r" a creature that's already drained doesn't restore any \w+"
    r"(?: points)? to \S+ but increases the victim's drain\w*"
    r" value by 1(?:, killing the victim when it reaches drained (?P<fatal>\d))?\."
)
_SNEAKS = pattern(
    rf"{SELF}(?:'s strikes)? deals? (?:an (?:additional|extra)"
    rf" )?{_HURTS} to (?:off-guard|flat-footed) (?:{OTHER})"
)
_SLOW_TO_RECOVER = pattern(
    rf"(?:{SELF}|it|they) takes? a [-–](\d) (\w+) penalty to flat checks to recover from persistent damage"
    r" and (?:saves|saving throws) against afflictions"
)
_COUNTS = pattern(
    r"this counts (?:towards? \S+ multiple attack penalty )?as (two|three|a number of) attacks"
    r"(?: (?:equal to|for|when calculating) [\w§' ]+)?"
)
_USES = re.compile(rf"{SELF} uses (?:its|their) ([A-Z]\w+(?: [A-Z]\w+)*)(.*)")
_MARKS = pattern(rf"{SELF} designates a single creature [\w ]*as (?:its|their) prey")
_AGAINST_PREY = pattern(
    rf"{SELF} gains a (\+\d) (\w+) bonus to ([\w ,]+?) against "
    r"(?:its|their) prey(?: and to any check to recall"
    rf" knowledge about it)?, and deals? an additional {_HURTS} with"
    r" all weapon strikes against (?:its|their) prey"
)
_HEAVY_BLOWS = pattern(
    rf"if {SELF} takes (?P<blow>\d+) damage from a critical hit or "
    r"(?P<some>\d+) (?P<type>\w+) damage, it must"
    r" succeed at a DC \d+ save \(DC (?P<dc>\d+) (?P<save>\w+) for critical damage or DC (?P<dc2>\d+)"
    r" (?P<save2>\w+) for (?P=type) damage\) or (?P<what>.+)"
)
_SEEKS = pattern(rf"{SELF} gains a \+(\d) (\w+) bonus (when using the seek action [\w ]+)")
_REGROWS = pattern(rf"{SELF} has regeneration equal to .+")
_BLURRED = pattern(
    rf"creatures targeting {SELF} must succeed at a DC (\d\d?) flat"
    rf" check to do so, as if {SELF} were hidden.*"
)
_SHEPHERDS = pattern(
    rf"{SELF}'s strikes [\w ]{{0,70}}ghost touch property rune and deal (?:an additional )?"
    rf"(?P<living>{DICE} \w+ damage) to living creatures (?:and|or) (?P<undead>{DICE} \w+ damage) to undead"
)
_SUFFERS = pattern(
    rf"(?:(?:^|, |and )(?P<own>{SELF}|she|he|you)|(?P<other>{OTHER})|\b"
    r"(?P<it>it|they))(?: \w+ly| must| can| instead)* "
    r"(?:takes?|regains?|heals?|gains?|succeed at|attempts?)(?: an?)? $"
)
_NAMED = pattern(rf"(?:^|, |\b(?:since|if|when) )({SELF}) |\b(?:{OTHER})\b")
_NEEDS = re.compile(
    r"(?:requires|unless they succeed at) an? (?:successful )?DC"
    rf" (\d\d?) ((?i:{SKILLS})) check(?: to [A-Z][\w ]+)?"
)
_HARMS = pattern(r"\b(?:deals?|dealing|takes?) $")
_UNHEALED = pattern(rf"{SELF} can't (?:heal(?: from damage)?|regain hit points) (?:when|while) (.+)")
_CHECK = pattern(rf"DC (\d{{1,3}}) (flat|{SKILLS})\b")


def read_statement(sentence: str, scope: Scope) -> Steps | None:
    """None unless its first clause runs."""
    sentence = re.sub(r" \(roll the damage once for all creatures\)", "", sentence).strip(" .;")
    if causes := _CAUSES.fullmatch(sentence):
        steps = read_clause(causes[2], scope._replace(own=True)).steps
        if is_story(causes[1]) and "§" in causes[1] and not any(map(is_told, steps)):
            return shown(sentence), *steps
    if _SUBJECT.match(sentence):
        steps = read_clause(sentence, scope).steps
        if any(not isinstance(step, a.Note) for step in steps):
            return steps
    if found := _COUNTS.fullmatch(sentence):  # its Strike has counted once, and none past the third matters
        return shown(sentence), counts_as_an_attack(1 if found[1] == "two" else 2)
    if (found := _USES.fullmatch(sentence)) and found[1] in scope.others and is_story(found[2]):
        return (shown(f"{sentence}. For that: use {found[1]}"),)
    if _MARKS.fullmatch(sentence):
        return shown(sentence), a.AddEffect("prey", moves=True)
    if found := _GIVES.fullmatch(sentence):
        return (a.Heal(found[1].replace(" ", "")),)
    if found := _RESTORES.fullmatch(sentence):
        rest, when = with_whom(f"{found['before']} {found['whom'] or ''}")
        if is_story(f"{rest} {found['either'] or ''}".replace("damaged", "")):
            return shown(sentence), a.Heal((found["dice"] or found["amount"]).replace(" ", ""), when=when)
    if found := _DEALING.fullmatch(sentence):
        rest, when = with_whom(f"{found['before']} {found['whom'] or ''} {found['aside'] or ''}")
        more = read_clause(found["more"], scope).steps if found["more"] else ()
        if is_story(rest) and not _TIMED.search(rest) and not re.search(r"\bit\b", found["whom"] or ""):
            return shown(sentence), a.Damage(damage_in(found["damage"]), when=when), *more
    if found := _TAKES.fullmatch(sentence):
        who, burning = re.subn(r"(?: that is)? taking (persistent \w+) damage$", "", found["who"])
        rest, when = with_whom(who)
        when += (f"other has {' '.join(found['who'].split()[-3:-1])}",) * burning
        steps = read_clause(found[2], scope._replace(own=False)).steps
        if is_story(rest) and not _TIMED.search(rest.removeprefix("Every")) and not is_told(steps[0]):
            return shown(sentence), *(limited(step, when) for step in steps)
    return None


def own_harm(sentence: str, scope: Scope) -> Steps | None:
    """Of a flaw: what something in the story does to the creature, if that is all."""
    sentence, _, result = sentence.partition(" and causing it to ")
    more = read_clause(result, scope._replace(own=True)).steps if result else ()
    found = DAMAGE.search(sentence)
    if not found or any(map(is_told, more)) or not _HARMS.search(sentence[: found.start()]):
        return None
    rest = sentence.replace(found[0], "")
    is_own = "§" in rest and not re.search(rf"(?i)\b(?:{OTHER})\b", rest)
    is_all = is_story(rest) or re.fullmatch(rf"{SELF} subjected to [^;]+ takes \.?", rest)
    return (a.Damage(damage_in(found[0]), "self"), *more) if is_own and is_all else None


def read_remedy(sentence: str) -> a.Check | None:
    """A check that another creature may make, if nothing else in the sentence is a rule."""
    found = _NEEDS.search(sentence)
    is_all = found and is_story(sentence.replace(found[0], ""))
    return a.Check((found[2].lower(),), int(found[1])) if found and is_all else None


def read_drink(text: str) -> tuple[Steps, str] | None:
    """The drinking of blood that all vampires share, and the rest of the text."""
    if not (found := _DRINKS.search(text)):
        return None
    hp, is_fresh = int(found["hp"]), "not other drained"
    drink: Steps = (
        a.TempHp(f"{{missing_hp*-1+{hp}}}", "self", when=(is_fresh, f"missing_hp < {hp}")),
        a.Heal(str(hp), "self", when=(is_fresh, "missing_hp > 0")),
        *(a.Fate("dead", when=(f"other value drained >= {int(found['fatal'] or 0) - 1}",)),)
        * bool(found["fatal"]),
        a.AddEffect("drained", level=f"{{other value drained+1 min {found['drained']}}}"),
    )
    struggles = (
        "other grabbed",
        Combination(none=("other restrained", "other paralyzed", "other unconscious")),
    )
    check = a.Check(("athletics",), "{other passive fortitude}", success=drink, by="self", when=struggles)
    freely = a.Each(drink, when=(Combination(none=(Combination(all=struggles),)),))
    return (check, freely), text.replace(found[0], "")


def _bonuses(damage: str) -> tuple[el.Bonus, ...]:
    return tuple(el.Bonus(("damage",), part.dice, damage_type=part.type) for part in damage_in(damage))


def _as_if_hidden(dc: int) -> tuple[el.Element, ...]:
    """Before each attack on it, and before any other roll that is aimed at it alone."""
    seen, keen = ("not hidden", "not other blinded"), "other trait keen eyes"
    does = Combination(any=("does save", "does check", "does damage"))
    aimed = ("not area", "not kind trait", does, "not does attack", "not does use", "not itself")
    moments: dict[el.Moment, When] = {"before_attacked": seen, "targeted": aimed}
    # The rule set asks for this tag, so that concealment does not add a lesser check.
    mark = a.AddEffect("hard to target", tags=("as if hidden",))
    return el.Trigger(("fight_start",), (mark,), says=""), *(
        replace(flat_check(by, moment, (*when, eyes)), to="other")
        for moment, when in moments.items()
        for by, eyes in ((dc, f"not {keen}"), (dc - 2, keen))
    )


def standing_elements(sentence: str) -> tuple[el.Element, ...]:
    """What a passive ability adds to every Strike that fits."""
    sentence = sentence.strip(" .;")
    if found := _SNEAKS.fullmatch(sentence):
        return tuple(
            replace(bonus, when=("other off-guard", "not spell")) for bonus in _bonuses(found["damage"])
        )
    if found := _SLOW_TO_RECOVER.fullmatch(sentence):
        ailing = (Combination(any=("poison", "disease", "curse")),)
        says = f"-{found[1]} to end persistent damage"
        return (
            el.Bonus(("save",), f"-{found[1]}", type=found[2], when=ailing),
            el.Bonus(("check",), f"-{found[1]}", (a.FLAT,), found[2], when=(ENDS_BURNING,), says=says),
        )
    if found := _HEAVY_BLOWS.fullmatch(sentence):
        return tuple(
            el.Trigger(
                ("damaged",), (a.Save(save.lower(), int(dc), failure=(told(found["what"]),)),), when=when
            )
            for dc, save, when in (
                (found["dc"], found["save"], ("critical", f"damage >= {found['blow']}")),
                (found["dc2"], found["save2"], (f"suffered {found['type'].lower()} >= {found['some']}",)),
            )
        )
    if found := _SEEKS.fullmatch(sentence):
        keener = el.Bonus(("check",), found[1], ("perception",), found[2])
        return (offered_boost(keener, found[3], "uses perception"),)
    if (found := _UNHEALED.fullmatch(sentence)) and is_story(found[1]):
        return (
            el.Trigger(("healed",), (offer(f"if {found[1]}", (HEALING_UNDONE,)),), says=as_printed(sentence)),
        )
    if _REGROWS.fullmatch(sentence):
        return (el.Trigger(("turn_start",), (told(sentence),), when=("missing_hp > 0",)),)
    if found := _BLURRED.fullmatch(sentence):
        return _as_if_hidden(int(found[1]))
    if found := _SHEPHERDS.fullmatch(sentence):
        extra = (
            replace(bonus, when=(*fitting(whom), "not spell"))
            for whom in ("living", "undead")
            for bonus in _bonuses(found[whom])
        )
        return (el.Grant(qualities=(our_word("ghost touch"),), when=("not spell",)), *extra)
    return ()


def against_prey(sentence: str) -> tuple[el.Element, ...]:
    found = _AGAINST_PREY.fullmatch(sentence.strip(" .;"))
    better = bonuses(found[1], found[2], found[3]) if found else None
    if not (found and better):
        return ()
    harder = (replace(bonus, when=("not spell",)) for bonus in _bonuses(found["damage"]))
    return tuple(replace(bonus, when=(*bonus.when, "other held prey")) for bonus in (*better, *harder))


def extra_damage(sentence: str) -> tuple[el.Bonus, ...]:
    """That a sentence adds to a Strike, on terms that only the GM can judge."""
    found = DAMAGE.search(sentence)
    if not found or "persistent" in found[0] or "deal" not in sentence[: found.start()]:
        return ()
    if " type" in sentence[found.end() : found.end() + 25]:  # it is not the Strike's
        return ()
    is_more = re.search(r"\b(?:additional|extra)\b", sentence[max(found.start() - 30, 0) : found.end()])
    return _bonuses(found[0]) if is_more else ()


def _is_dealt(before: str, damage: str) -> bool:
    """A figure may also be a threshold, or what breaks something."""
    return not re.match(r"If [^,]*$", before) and bool(
        re.search(r"\dd\d", damage) or re.search(r"takes? $", before)
    )


def loose_rolls(sentence: str, *, is_own: bool, is_a_flaw: bool) -> Steps:
    """The dice of a sentence that is not understood, for the GM to set off.

    With `is_own`, "it" is the creature. A flaw hurts its owner unless it names another.
    """

    def whose(found: re.Match[str]) -> a.Recipient:
        subject = _SUFFERS.search(sentence[: found.start()])
        named = _NAMED.findall(sentence[: found.start()])
        is_last = bool(named[-1]) if named else is_own
        if not subject:
            is_a_test = found.re is _CHECK or found.re is SAVE
            opens = re.match(rf"(?:(?:If|When|Whenever) )?{SELF} ", sentence)
            is_alone = opens and (all(named) or "flat" in found[0])
            return "self" if is_a_flaw or (is_a_test and is_alone) else "target"
        if subject["it"] and (is_last or sentence.startswith("They can")):
            return "self"
        return "self" if subject["own"] or (subject["it"] and (is_own or is_a_flaw)) else "target"

    saves, dealt = SAVE.findall(sentence), list(DAMAGE.finditer(sentence))
    if len(saves) == len(dealt) == 1 and "basic " in saves[0] and (parts := damage_in(dealt[0][0])):
        return (a.Save(saves[0][3].lower(), int(saves[0][1]), parts, basic=True, to=whose(dealt[0])),)
    damage = (found for found in DAMAGE.finditer(sentence) if _is_dealt(sentence[: found.start()], found[0]))
    return (
        *(
            a.Heal(found[1].replace(" ", ""), whose(found))
            for found in HEALING.finditer(sentence)
            if "healing" in found[0]
        ),
        *(a.Damage(parts, whose(found)) for found in damage if (parts := damage_in(found[0]))),
        *(
            a.Check((found[2].lower(),), int(found[1]), to=whose(found))
            for found in _CHECK.finditer(sentence)
        ),
        *(a.Save(found[4].lower(), int(found[2]), to=whose(found)) for found in SAVE.finditer(sentence)),
    )
