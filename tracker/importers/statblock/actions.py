"""One passage to one action, with its alternatives."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import Tally
from tracker.importers.statblock.openings import ANY_SAVE, ATTACK
from tracker.importers.statblock.outcome import Ways, only_if
from tracker.importers.statblock.phrases import OTHER
from tracker.importers.statblock.printed_damage import CHARGE, CHARGES
from tracker.importers.statblock.prose import AMOUNT, CONDITION, COUNT, dice_in, number, pattern, words_in
from tracker.importers.statblock.step_builder import Steps
from tracker.importers.statblock.targeting import NOT_HELD, Targeting, read_aim
from tracker.model import action as a
from tracker.model.element import DamageRule, Edge, Trigger
from tracker.model.predicate import Combination, When

Wording = Callable[[list[str]], str]
"""The note that stands for the sentences that were not modelled."""

_ONCE_A_ROUND = pattern(
    rf" ?(?:failure or success: )?the {OTHER} can't take this action again until the start of its"
    r" next turn\.?"
)
_MAGICAL = pattern(r"\bmagical(?:ly)?\b(?! healing| means)|\bthis magic\b")
_DOES = pattern(r" (?:takes|(?:re)?gains|turns?|becomes?|ha(?:s|ve) the|swallows|engulfs) ")
_AT_HAND = pattern(r"^\W*range (?:5|10) ?f")
_SHOOTS = pattern(r"(?:bow|gun|pistol|rifle|musket|sling|\bdart|\bray|bolt|\bspit)s?\b")
_REDUCES = Lazy(
    rf"(?:reduc\w+ (?:the|that|this)(?: \w+)? damage[\w' ]{{0,40}}?|damage[\w' ]{{0,40}}? is reduced) by"
    rf" ({AMOUNT})"
    r"(?! ?\+| plus|\d)"
)
_FOR_ANOTHER = Lazy(r"\ball(?:y|ies)\b|\banother\b|creature (?:\w+ ){0,9}(?:takes|is hit)")
_HAS_MORE_LIMBS = Lazy(rf"\bhas {COUNT} (?:tentacle|claw|arm|pincer|tendril)s\.")
_SEVERAL = Lazy(rf"{OTHER} (?:can make|makes) (two|three|four|[2-6]) (?:[\w-]+ ){{0,4}}attacks[.:] ")
_OUTCOME = pattern(r"\b(?:failure|success):")
_WITH_SPELL = pattern(r"([+-]\d{1,2}) to hit with (shillelagh)")
_PARRY = pattern(
    r"(?:adds? \+?(\d{1,2}) to|(?:gains?|has|gets?) (?:a )?\+(\d{1,2})(?: bonus)?(?: to)?)"
    r" (?:its |his |her |their )?(?:ac|armor class) against (?:one|a single|an?|the|that|this)"
    r" (?:triggering |incoming )?(?:melee or ranged |(?P<melee>melee ))?(?:weapon )?attack"
)
_HALVES = pattern(
    r"halves the (?:attack's )?damage (?:that )?(?:it|he|she) takes from (?:an|the|that) attack"
)
_USUAL_GUARD = pattern(
    r"that would (?:otherwise )?hit|to do so|attacker|(?:wielding|holding) a (?:melee )?weapon|response"
    r"|trigger: [\w -]{1,40} is hit by an? (?:melee )?attack roll(?: while)?|possibly causing it to miss"
    r"|when [\w -]{1,40} (?:is hit by|hits \w+ with) an? (?:melee )?attack|\(round down\)|able"
)
_MORE_THAN_A_GUARD = pattern(r"\b(?:on a miss|if the attack misses|teleports?|makes (?:one|an?) )")
_FOLLOWS_UP = pattern(
    rf"the {OTHER} makes (?:one|an?) (\w+) attack against ([^.]{{1,90}})\. if the attack hits, "
)
_AGAIN = pattern(r"(?:the target|that creature) takes the \w+'s damage(?:,| and) ")
_ADVANTAGES = {
    pattern(rf"with advantage if the target is grappled by the {OTHER}"): (
        "other held grappled",
        "against one that it grapples",
    ),
    pattern(r"with advantage if the target doesn't have all its hit points"): (
        "other missing_hp > 0",
        "against the wounded",
    ),
    pattern(r"with advantage during the first round of each combat"): ("round = 1", "in round 1"),
}
_BUSY = pattern(
    r"can't (?:\w+|use (?:its|this|that) \w+ (?:on|against)|make \w+ attacks against)"
    r" (?:another|other) target"
    r"|can \w+ only the grappled"
)
_RUN_UP = pattern(CHARGE)
_STOMACH = pattern(rf"can have (?:only|up to) ({COUNT}) creatures? swallowed at a time")
_CONCENTRATES = pattern(
    r"as if concentrating on a spell|maintains concentration|'s concentration (?:on it )?ends"
)
_TAKEN_UNASKED = {
    "bloodied": ("bloodied",),
    "enlarged": ("has enlarge",),
    "small": ("has humanoid form",),
    "shillelagh": ("has shillelagh",),
}
_CONDITIONS = words_in(CONDITION, CONDITION)
_OF_THE_TARGET = {
    "target bloodied": "other bloodied",
    "grappled": "other held grappled",
    "swallow": "other held grappled",
    **{f"target {name}": f"other {name}" for name in _CONDITIONS},
}


class Read(NamedTuple):
    action: a.Action
    left: list[str]
    unread: tuple[str, ...] = ()  # sentences that run, though they have a word to spare


def once_a_round(action: a.Action, text: str) -> tuple[a.Action, str]:
    text, count = _ONCE_A_ROUND.subn("", text)
    return (replace(action, uses=1, per="round") if count and not action.uses else action), text


def rolls(text: str) -> bool:
    """Whether the passage has an attack, a save or a guard of its own."""
    return bool(
        ATTACK.search(text)
        or ANY_SAVE.search(text)
        or _FOLLOWS_UP.match(text)
        or _guard(text)
        or _cushion(text)
    )


def read_action(
    action: a.Action, text: str, word: Wording, earlier: list[a.Action], charge: str = ""
) -> Read:
    """`charge` is what a trait adds to this attack after a run-up."""
    text = " ".join(text.split())
    if action.kind == "reaction" and (guard := _guard(text)):
        left = [text] if _MORE_THAN_A_GUARD.search(text) else []
        armed = ", weapon in hand" * ("holding a weapon" in text or "wielding" in text)
        seen = ", from one that it sees" * ("must see" in text)
        only_melee = "melee" in text and "melee or ranged" not in text and not left
        melee = (a.Note(f"Against a melee attack only{seen}{armed}"),) if only_melee else ()
        tally = Tally(text)
        for words in (_PARRY, _HALVES, _USUAL_GUARD):
            tally.find_all(words)
        return Read(replace(action, steps=(guard, *melee, *notes(word, left))), left, tuple(tally.left()))
    if action.kind == "reaction" and (cushion := _cushion(text)):
        return Read(replace(action, steps=notes(word, [text]), triggers=(cushion,)), [text])
    head = ATTACK.search(text)
    save = ANY_SAVE.search(text)
    if head and save and save.start() < head.start():
        head = None
    attack, aim, body = _attack(head, text) if head else _follow_up(text, earlier)
    run = CHARGES.search(body) if attack and not charge else None
    if run and (run[2] or "").lower().rstrip("s") in action.name.lower():  # it is printed with its attack
        body, charge = body[: run.start()].rstrip(), body[run.end() :]
    if not attack:
        outcome = _OUTCOME.search(text)
        stages = outcome and text[: outcome.start()].lower().endswith("second ")  # of the older layout
        aim = text[: outcome.start() if outcome and not stages else save.end() if save else None]

    def reading(ways: Ways) -> tuple[a.Attack | None, Steps]:
        steps = Steps(action.name.partition(" (")[0].lower(), ways)
        swing = attack and _swing(attack, head, steps)
        steps.read(body, struck=bool(attack))
        if stomach := _STOMACH.search(aim):
            for effect in (steps.save.failure if steps.save else steps.top).effects[:1]:
                effect.capacity = number(stomach[1])
        if attack and not body.strip():  # whatever a hit does is in words that we did not know
            steps.leave(text)
        if charge and attack and ways.takes("charge"):
            steps.save, steps.unsure = None, False
            steps.read(charge, struck=True)
        return swing, steps

    ways = Ways()
    readings = {"": reading(ways)}
    readings |= {name: reading(Ways(name)) for name in ways.met}
    # What one reading passes over, an alternative may model.
    lefts = [reading.left for _, reading in readings.values()]
    left = [sentence for sentence in lefts[0] if all(sentence in other for other in lefts)]
    left += [sentence for other in lefts for sentence in other if sentence in charge and sentence not in left]
    assembled = {name: _assembled(swing, reading, left, word) for name, (swing, reading) in readings.items()}
    modelled = any(not isinstance(step, a.Note) for step in assembled[""])
    reach = read_aim(aim if modelled else "")
    assembled = {name: _aimed(steps, reach) for name, steps in assembled.items()}
    steps, merged = _by_the_target(assembled)
    settled = (
        merged if merged.startswith("target ") and merged != "target bloodied" else ""
    )  # the tracker knows, so none asks
    if attack and NOT_HELD in reach.needs:  # or a multiattack would turn it on the one whom it just seized
        steps = only_if(NOT_HELD, steps)
    largest = reach.victims.largest if attack and reach.victims else ""
    small_enough = (f"other size <= {largest}",) if largest else ()
    run_up = _RUN_UP.search(text) if "charge" in assembled else None
    magical = "spell" in _kind(head) if head else modelled and _MAGICAL.search(text, 0, len(aim) + 45)
    action = replace(
        action,
        steps=steps,
        alternatives=tuple(
            a.Alternative(name, way, _TAKEN_UNASKED.get(name, ()))
            for name, way in assembled.items()
            if way != assembled[""] and name != settled
        ),
        needs=(*reach.needs, *small_enough, *_free_to_use(text)),
        concentration=modelled
        and bool(_CONCENTRATES.search(text) or "concentration)" in action.name.lower()),
        qualities=("magical",) if magical else (),
        area=reach.area and not attack,
        targets=reach.targets,
        range=", ".join(filter(None, (reach.range, run_up and f"charge after {run_up[1]} ft."))),
    )
    unread = reach.unread if attack or save else read_aim(_DOES.split(aim)[0] * modelled).unread
    return Read(action, left, (*unread, *[aim.strip(" ,.")] * bool(attack and reach.targets > 1)))


def _advantage(aside: str) -> tuple[str, str] | None:
    """When it holds, as a clause and in words."""
    return next((clause for words, clause in _ADVANTAGES.items() if words.fullmatch(aside)), None)


def _free_to_use(text: str) -> When:
    """What the monster must not be busy with."""
    if _BUSY.search(text) and not _HAS_MORE_LIMBS.search(text):
        return (Combination(any=("holding grappled = 0", "other held grappled")),)
    return ("holding grappled = 0",) if "provided that it has no creature grappled" in text else ()


def _aimed(steps: tuple[a.Step, ...], reach: Targeting) -> tuple[a.Step, ...]:
    """Whom the opening names limits the save, or what is done with no save or after a hit."""
    limited: list[a.Step] = []
    for step in steps:
        if reach.victims and isinstance(step, a.Save | a.AddEffect) and not step.victims:
            limited.append(replace(step, victims=reach.victims))
        elif reach.victims and isinstance(step, a.Attack):
            limited.append(replace(step, hit=_aimed(step.hit, reach)))
        else:
            limited.append(step)
    return tuple(limited)


def _by_the_target(ways: dict[str, tuple[a.Step, ...]]) -> tuple[tuple[a.Step, ...], str]:
    """The usual steps with a way that hangs on the target's state worked into them, and its name."""
    usual = ways[""]
    for name, clause in _OF_THE_TARGET.items():
        match usual, ways.get(name):
            case (a.Attack() as plain,), (a.Attack() as other,) if plain.hit == other.hit:
                shared = [part for part in plain.damage if part in other.damage]
                damage = [
                    replace(part, when=when)
                    for attack, when in ((plain, f"not {clause}"), (other, clause))
                    for part in attack.damage
                    if part not in shared
                ]
                adds = name.removeprefix("target ") in _CONDITIONS and len(shared) == len(plain.damage)
                return (replace(plain, damage=(*shared, *damage) if adds else (*damage, *shared)),), name
            case (a.Attack() as plain,), (a.Attack() as other,) if not plain.hit:
                # Once it is down, it is no longer grappled.
                first, *rest = other.hit
                hit = (*only_if(clause, (first,)), *only_if("other held swallowed", tuple(rest)))
                return ((replace(plain, hit=hit),), name) if name == "swallow" else (usual, "")
    return usual, ""


def notes(word: Wording, left: list[str]) -> tuple[a.Note, ...]:
    text = word(left) if left else ""
    return (a.Note(text),) if text else ()


def _cushion(text: str) -> Trigger | None:
    """A reaction that takes some of its own damage off. The GM judges whether it answers this blow."""
    found = _REDUCES.search(text)
    if not found or not (dice := dice_in(found[1])) or _FOR_ANOTHER.search(text):
        return None
    return Trigger(("before_damage",), (a.Boost((DamageRule("reduce", amount=dice),)),), offer=True)


def _guard(text: str) -> a.Guard | None:
    if parry := _PARRY.search(text):
        return a.Guard(int(parry[1] or parry[2]), melee=bool(parry["melee"]) or "by a melee attack" in text)
    return a.Guard(halve=True) if _HALVES.search(text) else None


def _kind(head: re.Match[str]) -> str:
    return (head["kind"] or "").lower()


def _reaches(head: re.Match[str]) -> list[a.Reach]:
    """From the attack's opening or, if that does not say, from its reach and range."""
    said = _kind(head) if re.search("melee|range", _kind(head)) else head["aim"].lower()
    if "range" not in said or (not _kind(head) and _AT_HAND.search(said)):
        return ["melee"]
    return ["melee", "ranged"] if re.search("melee|reach", said) else ["ranged"]


def _attack(head: re.Match[str], text: str) -> tuple[a.Attack, str, str]:
    reach = _reaches(head)[0]
    return a.Attack(int(head["bonus"].replace(" ", "")), reach), head["aim"], text[head.end() :]


def _follow_up(text: str, earlier: list[a.Action]) -> tuple[a.Attack | None, str, str]:
    """A swallow is a bite with another outcome."""
    if found := _FOLLOWS_UP.match(text):
        for action in earlier:
            first = action.steps[0] if action.steps else None
            if action.name.lower() == found[1].lower() and isinstance(first, a.Attack):
                return replace(first, hit=()), found[2], _AGAIN.sub("", text[found.end() :], count=1)
    return None, "", text


def _swing(attack: a.Attack, head: re.Match[str] | None, steps: Steps) -> a.Attack:
    if not head:
        return attack
    if several := _SEVERAL.fullmatch(head.string[: head.start()]):
        attack = replace(attack, times=number(several[1]))
    elif head.start():
        steps.leave(head.string[: head.start()].strip())
    if not re.search("melee|reach|range", head[0].lower()) and _SHOOTS.search(steps.label):
        attack = replace(attack, reach="ranged")
    if len(_reaches(head)) > 1 and steps.ways.takes("ranged"):
        attack = replace(attack, reach="ranged")
    if other := _WITH_SPELL.fullmatch(head["aside"] or ""):
        return replace(attack, bonus=int(other[1])) if steps.ways.takes(other[2].lower()) else attack
    if clause := _advantage(head["aside"] or ""):
        return replace(
            attack,
            elements=(Edge(("attack",), "advantage", when=(clause[0],), says=f"advantage {clause[1]}"),),
        )
    if head["aside"]:
        steps.left[f"To hit: {head['aside']}."] = steps.top
    return attack


def _assembled(attack: a.Attack | None, steps: Steps, left: list[str], word: Wording) -> tuple[a.Step, ...]:
    """The note goes in the branch that its sentences are about, if that is only one."""
    outcome, left = steps.top, [sentence for sentence in left if sentence in steps.left]
    places = [steps.left[sentence] for sentence in left]
    place = places[0] if places and all(place is places[0] for place in places) else outcome
    place.parts += notes(word, left)
    if not attack:
        return outcome.with_damage()
    return (replace(attack, damage=(*attack.damage, *outcome.damage), hit=outcome.steps()),)
