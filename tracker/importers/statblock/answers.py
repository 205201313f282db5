"""Traits that answer something by themselves: bursts, auras, retorts, absorption and the like."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.statblock.actions import read_action
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import passes_over
from tracker.importers.statblock.openings import ANY_SAVE
from tracker.importers.statblock.outcome import Outcome, Ways
from tracker.importers.statblock.phrases import OTHER
from tracker.importers.statblock.printed_damage import read_damage
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    DAMAGE_TYPE,
    DICE,
    FEET,
    dice_in,
    sentences,
)
from tracker.importers.statblock.step_builder import Steps
from tracker.importers.statblock.targeting import read_aim
from tracker.library.conversion import fifth_edition
from tracker.model import action as a
from tracker.model.element import Area, DamageRule, Edge, Element, Moment, Resource, Trigger
from tracker.model.predicate import When
from tracker.model.state import REACTION

_PART = rf"{AMOUNT} {DAMAGE_TYPE} damage"
_HARM = rf"(?P<harm>{_PART}(?: (?:and|plus) {_PART})?)"
_BURSTS = Lazy(rf"(?:when the {OTHER} dies, it \w+|the {OTHER} \w+ when it dies)\b")
_AT_THEIR_START = Lazy(r"\bstarts its turn\b")
_AT_ITS_START = Lazy(r"\b(?:if|when(?:ever)?) the (?!target|creature)[\w-]+(?: [\w-]+)? starts its turn")
_AT_ITS_END = Lazy(rf" at the end of the {OTHER}'s turn")
_WHILE_ABLE = Lazy(r"(?:unless|isn't|is not|doesn't have)\b[^,.]{0,50}incapacitated")
_FOES = Lazy(r"\b(?:enemy|hostile)\b")
_TOUCHED = (
    rf"(?:a|any) creature that (?:touches the {OTHER} or (?:that )?hits it|hits the {OTHER}) with"
    r" (?:an? )?melee attack"
    rf"(?: roll)?(?P<near> while within (?P<feet>\d{{1,2}}) {FEET} of it)?"
)
_RETORTS = Lazy(_TOUCHED)
_MOMENT = Lazy(
    rf"starts its turn|{_AT_ITS_END.pattern}|{_TOUCHED}|\bhostile\b"
    r"|(?:unless|while|if) [\w ]{1,30} (?:is|isn't|has the|doesn't have the) incapacitated(?: condition)?"
)
_OWN_SAVE = Lazy(
    r"(?:^|[,.] )(?:the (?!target|creature|attacker)[\w-]+|s?he) "
    r"(?:must|can|may) (?:succeed|make)[\w ]{0,10} dc\b"
)
_CHECK = Lazy(
    rf"(?:a|any) creature [^.]{{1,120}} with a successful dc (?P<dc>\d\d?) (?P<ability>{ABILITY})"
    r"(?: \((?P<skill>[a-z ]{3,20})\))? check"
)
_ANY_DC = Lazy(r"\bdc \d")
_ANOTHERS_SAVE = Lazy(r"\b(?:creatures?|target|attacker|enem(?:y|ies))\b[^,.]{0,120} must")
_MAGICAL_SAVE = Lazy(r"saving throw against this magic")
_PETRIFIES = Lazy(r"\brestrained\b.{1,300}\bpetrified\b")
_AVERTS = Lazy(r"can avert its eyes")
# What an aura's sentences say of when it works, put so that the save is read like an action's.
_AURA_WORDING = [
    (Lazy(words), instead)
    for words, instead in {
        rf"(?:if|when) a creature [^.]{{0,40}}?starts its turn (within \d+ {FEET}) [^.]{{0,100}}? can force"
        r" (?:it|the creature) to make (a dc \d+ \w+ saving throw)[^.]*": r"Each creature \1 must make \2",
        r", unless the [\w ]{1,30} is incapacitated": "",
        rf"^the {OTHER} emanates an aura in a (\d+-foot emanation) while [^.]*\. (.*?) in the aura": (
            r"\2 in a \1"
        ),
        rf"^when the {OTHER} dies, it [\w ]{{1,60}}(?:, and e|\. e)(?=ach)": "E",
        rf"^the {OTHER} \w+ when it dies\. ": "",
        r"repeat the saving throw on each": "repeat the saving throw at the end of each",
    }.items()
]


class Answer(NamedTuple):
    elements: tuple[Element, ...]
    left: list[str]
    actions: tuple[a.Action, ...] = ()  # for whoever the GM did not mark, or only touches it
    unread: tuple[str, ...] = ()  # sentences that run, though they have a word to spare


_Reader = Callable[[re.Match[str], a.Action], tuple[Element, ...]]
_SENTENCES: list[tuple[Lazy, _Reader]] = []


def read_answer(title: a.Action, text: str) -> Answer | None:
    if ANY_SAVE.search(text):
        return _with_a_save(title, text)
    if (check := _CHECK.search(text)) and len(_ANY_DC.findall(text)) == 1 and not re.search(DICE, text):
        skill = check["skill"].lower() if check["skill"] else ""
        tested = skill if skill in fifth_edition().skills else check["ability"][:3].lower()
        step = a.Check((tested,), int(check["dc"]), success=(a.Note("See the trait."),))
        return Answer((), [text], (a.Action(title.name, (step,), "trait"),))
    elements: list[Element] = []
    left, judged = [], []
    for sentence in sentences(text):
        read = (
            reader(found, title)
            for words, reader in _SENTENCES
            if (found := words.fullmatch(sentence.rstrip(".")))
            and not passes_over(found, found.groupdict().get("apart") or "")
        )
        more = next(read, ())
        more = () if {Area} & set(map(type, elements)) & set(map(type, more)) else more  # a trait has one
        elements += more
        left += [] if more else [sentence]
        judged += [sentence for own in more if isinstance(own, Trigger) and own.offer and not own.quiet]
    touch = (
        a.Action(title.name, trigger.steps, "trait", range="whoever touches it")
        for trigger in elements
        if isinstance(trigger, Trigger) and trigger.on == ("attacked",) and "touches" in text
    )
    return Answer(tuple(elements), left, tuple(touch)[:1], tuple(judged)) if elements else None


def _with_a_save(title: a.Action, text: str) -> Answer | None:
    plain = text
    for words, instead in _AURA_WORDING:
        plain = words.sub(instead, plain)
    action, left, unread = read_action(replace(title, kind="trait"), plain, lambda _: "", [])
    save = action.steps[0] if action.steps and not action.alternatives else None
    if not isinstance(save, a.Save) or _OWN_SAVE.search(text):
        return None
    if not (save.damage or any(type(step) is not a.Note for step in save.failure)):
        # With dice left over, the save would seem to be all that there is to roll.
        if re.search(DICE, text) or not _ANOTHERS_SAVE.search(text):
            return None
        rolled = replace(save, failure=save.failure or (a.Note("See the trait."),))
        return Answer((), left, (replace(action, steps=(rolled,)),))
    opening = _opening(text)
    if _MAGICAL_SAVE.search(text):
        action = replace(action, qualities=("magical",))
    actions, doubtful = [action], _beyond_the_moment(unread)
    if any(not isinstance(clause, str) for clause in action.needs):  # such as being grappled
        doubtful += [sentence for sentence in sentences(plain) if ANY_SAVE.search(sentence)][:1]
    elements: tuple[Element, ...] = ()
    if _BURSTS.match(text):
        reminder = a.Note(f"For anyone in reach who was not marked: use {title.name.lower()} on them")
        elements = (Area(), Trigger(("dies",), (save,), to="members"), Trigger(("dies",), (reminder,)))
    elif _AT_THEIR_START.search(opening) and not _AT_ITS_START.search(opening):
        # Inside the area the victim bears the trigger, and the monster is its source.
        when = tuple(str(clause).replace("other held", "bears") for clause in save.when)
        when += ("source able",) if _WHILE_ABLE.search(opening) else ()
        averts = bool(_AVERTS.search(text))
        if _PETRIFIES.search(text):  # or each new failure would put off the second save
            when += ("not bears restrained", "not petrified")
        steps = (replace(save, when=()),)
        inside = Trigger(
            ("turn_start",), steps, when=when, offer=averts or bool(doubtful), qualities=action.qualities
        )
        elements = (Area((inside,), ("enemy",) if _FOES.search(opening) else ()),)
        if averts:
            actions.append(_averting("can't see" in text))
            left = [sentence for sentence in left if not re.search("avert|looks at", sentence)]
    elif _AT_ITS_END.search(opening):
        elements = (Area(), Trigger(("turn_end",), (save,), to="members", offer=bool(doubtful)))
    elif touched := _RETORTS.search(text):
        elements = _retort(touched, (save,), offer=text.lower().startswith("while") or bool(doubtful))
    return Answer(elements, left, tuple(actions), tuple(doubtful if elements else unread))


def _opening(text: str) -> str:
    """Up to the end of the save's sentence. A later "starts its turn" is about those who failed."""
    found = ANY_SAVE.search(text)
    rest = sentences(f"{found[0]}{text[found.end() : found.end() + 150]}") if found else []
    return text[: found.start()] + rest[0] if found else ""


def _beyond_the_moment(unread: tuple[str, ...]) -> list[str]:
    """Those that say more than when its trigger acts."""
    return [sentence for sentence in unread if read_aim(_MOMENT.sub("", sentence)).unread]


def _averting(unseen: bool) -> a.Action:
    edges = [Edge(("attack",), "disadvantage", when=("source",), says="disadvantage to hit the monster")]
    edges += [
        Edge(("attacked",), "advantage", when=("source",), says="which has advantage to hit it")
    ] * unseen
    effect = a.AddEffect(
        "averting its eyes",
        a.Duration(until="start", whose="target"),
        tuple(edges),
        note="if it looks, it saves at once" * unseen,
    )
    return a.Action("Averted Eyes", (effect,), "trait", range="instead of the save, unless surprised")


def _reads(words: str) -> Callable[[_Reader], _Reader]:
    def register(reader: _Reader) -> _Reader:
        _SENTENCES.append((Lazy(words), reader))
        return reader

    return register


def _damage(found: re.Match[str]) -> tuple[a.Step, ...]:
    damage = read_damage(found["harm"], 0, Ways())
    return (a.Damage(tuple(damage.parts)),) if damage else ()


def _retort(found: re.Match[str], steps: tuple[a.Step, ...], *, offer: bool = False) -> tuple[Element, ...]:
    close: When = ("not far",) if found["feet"] == "5" else ()
    return (Trigger(("attacked",), steps, to="other", when=("success", "melee", *close), offer=offer),)


@_reads(rf"{_TOUCHED} takes {_HARM}")
def _burns_attackers(found: re.Match[str], _: a.Action) -> tuple[Element, ...]:
    return _retort(found, _damage(found))


@_reads(
    rf"at the (?P<edge>start|end) of each of (?:its|the {OTHER}'s) turns, each creature"
    rf" [\w' -]{{1,90}}? takes {_HARM}"
    r"(?P<able> unless the [\w ]{1,30} (?:is|has the) incapacitated(?: condition)?)?(?:, and"
    r" flammable objects .*)?"
)
def _burns_around(found: re.Match[str], _: a.Action) -> tuple[Element, ...]:
    moment: Moment = "turn_end" if found["edge"].lower() == "end" else "turn_start"
    return Area(), Trigger((moment,), _damage(found), to="members", when=("able",) if found["able"] else ())


@_reads(
    rf"(?:a|any|each) creature that (?P<edge>starts|ends) its turn"
    rf" (?:within \d{{1,3}} {FEET} of (?:it|the {OTHER})|in (?:its|the {OTHER}'s) space)"
    rf" takes {_HARM}"
)
def _burns_those_near(found: re.Match[str], _: a.Action) -> tuple[Element, ...]:
    moment: Moment = "turn_end" if found["edge"].lower() == "ends" else "turn_start"
    return (Area((Trigger((moment,), _damage(found)),)),)


@_reads(
    rf"whenever the {OTHER} is subjected to (?P<type>{DAMAGE_TYPE}) damage, it (?:takes no damage"
    r" and )?(?:instead )?"
    rf"regains (?:a number of )?hit points equal to the (?:{DAMAGE_TYPE} )?damage(?: dealt)?"
)
def _absorbs(found: re.Match[str], _: a.Action) -> tuple[Element, ...]:
    return (DamageRule("absorb", (found["type"].lower(),)),)


@_reads(
    rf"if the {OTHER} takes (?:(\d{{1,3}}) damage or less|damage) that would reduce it to 0 hit points,"
    r" it (?:is reduced|drops) to 1 hit point instead"
)
def _is_relentless(found: re.Match[str], title: a.Action) -> tuple[Element, ...]:
    when = (f"damage <= {found[1]}",) if found[1] else ()
    return (Trigger(("drops",), (a.Fate("up"),), when=when, spends=(title.name,) if title.uses else ()),)


@_reads(
    rf"if the {OTHER} takes (?P<type>{DAMAGE_TYPE}) damage, (?:it partially freezes; )?(?P<apart>its? .*)"
)
def _suffers(found: re.Match[str], title: a.Action) -> tuple[Element, ...]:
    steps = Steps(title.name.lower(), Ways(), top=Outcome())
    steps.read(found["apart"], struck=True)
    if steps.left or steps.top.damage or not steps.top.effects:
        return ()
    return (Trigger(("damaged",), steps.top.steps(), when=(found["type"].lower(),)),)


@_reads(
    rf"(?:it|the {OTHER}) takes {_HARM} (?:if|when) it (?P<edge>starts|ends) its turn"
    r" (?P<where>in(?:side)? [\w ]{1,30})"
)
def _is_hurt_by_a_place(found: re.Match[str], _: a.Action) -> tuple[Element, ...]:
    moment: Moment = "turn_end" if found["edge"].lower() == "ends" else "turn_start"
    return (Trigger((moment,), _damage(found), offer=True, quiet="object" in found["where"]),)


@_reads(rf"the {OTHER} can take one reaction on every turn (?:in|of) (?:a )?combat")
def _reacts_every_turn(*_: object) -> tuple[Element, ...]:
    return (Resource(REACTION, "1", "turn"),)


@_reads(
    rf"when(?:ever)? the {OTHER} reduces an? (?:enemy|(?:hostile"
    rf" )?creature) to 0 hit points, (?:it|the {OTHER})"
    rf" (?:re)?gains (?P<dice>{AMOUNT}) (?P<temporary>temporary )?hit points"
)
def _feeds_on_the_fallen(found: re.Match[str], _: a.Action) -> tuple[Element, ...]:
    gain = (a.TempHp if found["temporary"] else a.Heal)(dice_in(found["dice"]) or "0")
    return (Trigger(("deals_damage",), (gain,), when=("other felled",)),)


@_reads(
    rf"(?:it|the {OTHER}) regains (?P<dice>{AMOUNT}) (?:hit points|hp)"
    r" at the start of (?:each of )?\w+ turns?"
    r" (?:if|while|unless|as long as) (?P<apart>[^.]{1,150})"
)
@_reads(
    rf"(?:if|while) (?P<apart>[^,.]{{1,100}}), (?:it|the {OTHER}) regains (?P<dice>{AMOUNT}) "
    rf"(?:hit points|hp)"
    r" at the start of (?:each of )?\w+ turns?"
)
def _may_regenerate(found: re.Match[str], _: a.Action) -> tuple[Element, ...]:
    """Only the GM knows whether its proviso holds."""
    return (Trigger(("turn_start",), (a.Heal(dice_in(found["dice"]) or "0"),), offer=True),)
