"""Rolls that the reader could not place. Each becomes an action that the GM uses when its sentence applies.

Only the roll is taken from the sentence, and never its moment, so nothing that is built here acts by itself.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from tracker.importers.statblock.accounting import (
    INCLUDED,
    every_figure,
    held_figures,
)
from tracker.importers.statblock.actions import read_action
from tracker.importers.statblock.clauses import Sentence
from tracker.importers.statblock.hindrances import drained_ability
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.openings import ATTACK
from tracker.importers.statblock.outcome import Outcome, Ways
from tracker.importers.statblock.phrases import TURNS
from tracker.importers.statblock.printed_damage import read_damage
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    CONDITION,
    COUNT,
    DAMAGE_TYPE,
    abilities_in,
    dice_in,
    pattern,
    words_in,
)
from tracker.importers.statblock.states import (
    BREAK,
    DICE_ON_TESTS,
    before,
    boon_in,
    conditions_in,
    dice_on_tests,
    is_its_own,
)
from tracker.importers.statblock.targeting import read_aim
from tracker.library.conversion import fifth_edition
from tracker.model import action as a
from tracker.model.creature import Trait

MAX_CARRIED = 8  # from one passage
_MOST_FIGURES = 40  # of one sentence. The accounting reports any others

_ROLL = Lazy(
    r"(?P<attack>(?P<bonus>[+-]\d{1,2}) to hit\b(?! with)|attack roll: (?P<bonus2>[+-]\d{1,2}))"
    rf"|(?P<save>(?P<ability2>{ABILITY}) sav(?:ing throw|e): dc (?P<dc2>\d\d?)\b"
    rf"|\bdc (?P<dc>\d\d?) (?P<ability>{ABILITY}(?: or {ABILITY})?)(?: sav(?:ing throw|e)s?|(?! \("
    rf"| checks?| score| or \w+ (?:\(|check))))"
    r"|(?P<escape>escaped?:? dc (?P<dc3>\d\d?)\b)"
    r"|(?P<check>\bdc (?P<dc4>\d\d?) (?P<tested>[a-z' ()]{3,80}?)(?: checks?\b|(?<=\))(?! or)))"
    rf"|(?P<amount>(?<![\w-])(?:{AMOUNT}|d(?:4|6|8|10|12|100)\b))"
)
_INFLICTS = Lazy(r"\bdc\b|\bhits?\b(?! point)|\bmust\b")
_ANOTHER_ROLL = Lazy(r"\d to hit\b|attack roll: |\bdc \d\d? \w+ sav|saving throw: dc")
# After one of these, the words may be about another moment or another creature.
_LATER = Lazy(
    r"\b(?:(?:starts?|ends?|begins?) (?:its|their|a) turn|(?:start|end|beginning) of (?:each|its|their|the)"
    r"|enter(?:s|ing)?|first time|each (?:round|turn|time)|per (?:round|turn)|every)\b"
)
_HEDGE = Lazy(
    r"\b(?:if|unless|when(?:ever)?|while|after|until|once|otherwise|instead|on a (?:fail|succ|hit|miss"
    r"|roll|crit|\d)\w*|that \w+s)\b"
)
_OF_THE_TARGET = Lazy(r"(?:^|(?<=\. ))if the (?:target|creature) (?:is|isn't|can|has) [^,.]{1,80}, ")
_HANGS = Lazy(
    r"\bsav(?:e|ing)\b|\bcheck\b|\bhit\b(?! point)|\battack|\bfailure\b|\bextra\b|\badditional\b"
    r"|\bof the following\b"
)
_STAYS = Lazy(
    r"\b(?:creature|target|enemy|anyone|it)s?\b[^.]{0,40}\b(?:(?:starts?|ends?) \w+ turn|enters?)\b"
)
_AT_ONCE_TOO = Lazy(r"\bappears|\blater\b|\bin th\w+ \w+,? (?:or|and)\b|\bspace\b")
_ROLLED = Lazy(
    r"\bsav(?:es?|ing)\b|\bto hit\b|\bdc\b|attack roll:|\bhalf\b(?! its)|negates|contest|opposed|\bor "
    r"(?:they |it )?(?:be|fall|take|become)"
)
LIMIT = Lazy(
    rf"\b({COUNT})(?: times?| uses?)? (?:per|a|each) (day|long rest|short(?: or long)? rest|encounter"
    rf"|combat)\b"
)
_FAILING = Lazy(
    r"(?:on a fail|failure:|if (?:it|they|the \w+) fails?|\w+ (?:\w+ )?(?:that|who) fails?)(?!.* by \d)"
)
_HALF = Lazy(r"\bhal(?:f|ves|ved)\b(?! (?:its|their|the \w+'s|speed|cover|of its))")
_AVOIDS = Lazy(r"\b(?:negates?|avoid|no damage|or take|on a fail)")
_REPEATS = Lazy(r"(?:repeats? (?:the|this|its) sav|re-?save|save again)[^.]{0,30}end of (?:each|its|their)")
_LESSENS = Lazy(r"\b(?:reduc\w+|subtracts?|decreas\w+|less|minus|prevents?|absorbs?)\b[^,.]*$")
_DRAINS = Lazy(
    r"(?:(?:hit point|hp) max(?:imum)?|max(?:imum)? (?:hit points|hp)) (?:\w+ ){0,2}(?:reduced"
    r"|decreases) by $"
)
_SAPS = Lazy(rf"({ABILITY})(?: score)? (?:is )?(?:\w+ )?(?:reduced|decreases) by $")
_EQUAL_TO = Lazy(r"(temp\w* )?hit points equal to $")
_HEALS = Lazy(r"\b(?:regain|heal|restor|recover|gain|grant|receiv)\w*\b[^,.]{0,60}$")
_MENDS = Lazy(r"\bheal(?:s|ing)?\b[\w ]{0,40}? (?:for |by )?$")
_HIT_POINTS = Lazy(r" ?(temp\w* )?(?:hit points?|hp)\b")
_LOSES = Lazy(r"\blos(?:es?|ing) $")
_TAKES = Lazy(r"\b(?:tak(?:es?|ing)|deal(?:s|ing)?|suffers?|plus|hit:)(?: an)?(?: extra| additional)? $")
_FORMULA = Lazy(r" ?(?:\+|plus) ?(?:pb|your|its|his|her|their|the)\b")
_TYPED = Lazy(rf" {DAMAGE_TYPE} damage")
_GAINS = Lazy(r"\b(?:gains?|gets?|grants?|adds?|additional|extra)(?: \w+)? $")
_REGAINS = ("gain ", "gains ")
_TIMED_SAVE = Lazy(rf"^ {TURNS}(?=,? or |, taking )")
_ROLLS = Lazy(r"\broll\w* (?:an? )?$")
_AN_AMOUNT = pattern(
    rf"\)?(?:\.?$| (?:\S+ )?(?:damage|hit|hp|penalty|bonus|healing|{DAMAGE_TYPE})\b| (?:to|from) )"
)
_HARM_FIRST = Lazy(r"\btakes (?:an \w+ )?(\d[^.,]{1,60} damage),? and must [a-z ]{1,20}$")
_MORE_HARM = Lazy(
    r"(?:\bdamage\b[^.,]{0,50} (?:increases|increased|rises) (?:by|to)|\bdeal(?:s|ing)?|\bdamage (?:is"
    r"|equals?(?: to)?))"
    r"(?: an)?(?: extra| additional)? $"
)
_NO_HARM = Lazy(r" ?(?:\+|plus|[x×]|times|feet|ft|level|point|less|fewer|per\b)")
_SAVES_AGAIN = Lazy(r"\brepeats? (?:the|this|its) sav|\b(?:another|new) (?:\w+ ){0,3}sav")
_NOT_ONE_SUCCESS = Lazy(r"\b(?:two|three) (?:\w+ ){0,2}(?:success|times)")
_ENDS_ON_SUCCESS = Lazy(
    r"\b(?:ending|to end|freeing)\b[^.]{1,60} success|on a success(?:ful save)?, [^.]{1,40}(?:ends"
    r"|cured|freed)"
)
_THRESHOLD = Lazy(r"(?: \w+)? damage or (?:more|less)")


@dataclass
class Carried:
    steps: tuple[a.Step, ...]
    sentences: list[str]
    lead: str  # the words of its first sentence before the roll
    alternatives: tuple[a.Alternative, ...] = ()

    def is_at_once(self, text: str, *, chosen: bool) -> bool:
        """Whether using the action does it. One that is `chosen` for its moment may open with an "if"."""
        if not isinstance(self.steps[0], a.Save | a.Attack) and _ROLLED.search(text):
            return False  # it may hang on a roll that was not understood
        lead = self._opening(text)
        if chosen and _HEDGE.match(lead):
            lead = lead.partition(", ")[2]
        lead = _OF_THE_TARGET.sub("", lead)
        if isinstance(self.steps[0], a.Check) or _HANGS.search(lead):
            return False
        return not (
            _HEDGE.search(lead) or _LATER.search(f"{lead} {self.sentences[0]}".partition(" until ")[0])
        )

    def _opening(self, text: str) -> str:
        return f"{text[: max(text.find(self.sentences[0]), 0)]} {self.lead}".strip()

    def action(self, title: a.Action, text: str = "") -> a.Action:
        aim = read_aim(self._opening(text))
        area = aim.area and not isinstance(self.steps[0], a.Attack | a.Chance)
        return replace(title, steps=self.steps, alternatives=self.alternatives, area=area, range=aim.range)


def carried(
    label: str, text: str, left: list[str], parts: Sequence[a.Action | Trait], *, acts: bool
) -> list[Carried]:
    """What the `left` sentences of a passage roll or give, beyond the `parts` that were built from it."""
    built = [step for part in parts if isinstance(part, a.Action) for step in part.steps]
    printed, held = Counter(every_figure(text)), held_figures(parts)
    carrier = _Carrier(label, text, printed, held, built, left, acts or bool(_INFLICTS.search(text)))
    for at in range(len(left)):
        carrier.read(at)
    return carrier.found[:MAX_CARRIED]


def only_rolled(step: a.Step, text: str) -> bool:
    """Whether these bare dice stand for more than a count, a time or a table, and so leave work to the GM."""
    if not isinstance(step, a.Chance) or step.bands:
        return False
    rolls = (roll for roll in _ROLL.finditer(text) if roll["amount"] and dice_in(roll[0]) == step.dice)
    return any(
        _AN_AMOUNT.match(text, roll.end()) or before(roll).endswith(" by ")
        for roll in rolls
        if not _ROLLS.search(before(roll))
    )


def delayed(action: a.Action, unread: tuple[str, ...]) -> tuple[Carried, bool] | None:
    """A save that is for whoever enters later or stays, and whether it is made at once too."""
    lead = next((words for words in unread if _STAYS.search(words) and "DC" in words), "")
    if not (lead and action.steps and isinstance(action.steps[0], a.Save)):
        return None
    if action.kind == "reaction" or "move" in " ".join(unread).partition(lead)[0]:
        return None
    return Carried(action.steps, [], lead, action.alternatives), bool(_AT_ONCE_TOO.search(lead))


def _figure(dice: str) -> str:
    return next(iter(every_figure(dice)), f"{dice} points")


@dataclass
class _Carrier:
    label: str
    text: str
    printed: Counter[str]
    held: set[str]
    built: list[a.Step]
    left: list[str]
    inflicts: bool  # its conditions are worth an action
    found: list[Carried] = field(default_factory=list)

    def read(self, at: int) -> None:
        sentence = self.left[at]
        rolls = [] if INCLUDED.search(sentence) else list(islice(_ROLL.finditer(sentence), _MOST_FIGURES))
        for kind, build in (
            ("attack", self._attack),
            ("save", self._save),
            ("amount", self._amount),
            ("escape", self._escape),
            ("check", self._check),
        ):
            for roll in (roll for roll in rolls if roll[kind] and len(self.found) < MAX_CARRIED):
                self._keep(build(roll, at))
        self._keep(self._states(sentence))
        self._keep(self._save_again(sentence))

    def _keep(self, new: Carried | None) -> None:
        if new and new.steps:
            held = held_figures((new.steps, new.alternatives))
            self.held |= held | {f"a second {figure}" for figure in held & self.held}
            self.found.append(new)

    def _lacks(self, figure: str) -> bool:
        return figure not in self.held or (self.printed[figure] > 1 and f"a second {figure}" not in self.held)

    def _following(self, at: int) -> list[str]:
        """The sentences that may go on from this one."""
        later = self.left[at + 1 :]
        return later[: next((n for n, words in enumerate(later) if _ANOTHER_ROLL.search(words)), len(later))]

    def _as_an_action(self, opening: str, roll: re.Match[str], at: int) -> Carried:
        following = self._following(at)
        text = " ".join([opening + _TIMED_SAVE.sub("", roll.string[roll.end() :]), *following])
        action, left, _ = read_action(a.Action(self.label), text, lambda _: "", [])
        read = [roll.string, *(sentence for sentence in following if sentence not in left)]
        return Carried(action.steps, read, roll.string[: roll.start()], action.alternatives)

    def _attack(self, roll: re.Match[str], at: int) -> Carried | None:
        bonus = int(roll["bonus"] or roll["bonus2"])
        if f"{bonus:+} to hit" in self.held or _GAINS.search(before(roll)):
            return None
        reach = "Ranged" if re.search(r"(?i)\branged?\b", roll.string) else "Melee"
        opening = f"{reach} Attack: {bonus:+} to hit"
        if ATTACK.match(opening + roll.string[roll.end() :]):
            read = self._as_an_action(opening, roll, at)
            if read.steps and isinstance(first := read.steps[0], a.Attack) and (first.damage or first.hit):
                return read
        damage = self._first_damage(roll.string, roll.end())
        attack = a.Attack(bonus, "ranged" if reach == "Ranged" else "melee", damage)
        return Carried((attack,), [roll.string], roll.string[: roll.start()])

    def _save(self, roll: re.Match[str], at: int) -> Carried | None:
        dc, ability = roll["dc"] or roll["dc2"], roll["ability"] or roll["ability2"]
        known = f"dc {dc} {ability[:3].lower()}" in self.held
        # Several options may each print the same save.
        if known and (roll[0] not in self._earlier(roll.string) or not self._lacks_dice(roll, at)):
            return None
        opening = roll[0] if roll["dc2"] else f"The target must make a DC {dc} {ability} saving throw"
        read = self._as_an_action(opening, roll, at)
        save = read.steps[0] if read.steps else None
        if isinstance(save, a.Save) and (save.damage or save.failure):
            first = _HARM_FIRST.search(before(roll))
            harm = self._first_damage(first[1], 0) if first else ()
            return Carried((a.Damage(harm), *read.steps), read.sentences, read.lead) if harm else read
        return None if known else self._loose_save(roll, a.Save(abilities_in(ability)[0], int(dc)), at)

    def _lacks_dice(self, roll: re.Match[str], at: int) -> bool:
        words = " ".join([roll.string[roll.end() :], *self._following(at)[:1]])
        return any("d" in figure and self._lacks(figure) for figure in every_figure(words))

    def _loose_save(self, roll: re.Match[str], save: a.Save, at: int) -> Carried:
        """Whatever the order of the words: the damage and the conditions of its sentence hang on it."""
        sentence, following = roll.string, self._following(at)
        failing = [words for words in following[:1] if _FAILING.match(words) or "on a failed save" in words]
        halved = any(_HALF.search(words) for words in (sentence[roll.end() :], *following[:2]))
        # In "takes 7 damage and must save", the damage comes first and does not hang on it.
        backwards = _HALF.search(sentence, roll.end()) or re.search(r"negates|unless|to avoid", sentence)
        words = " ".join([sentence if backwards else sentence[roll.end() :], *failing])
        words = re.split(r"(?i)\bon a success|\bif (?:it|the \w+) fails? (?:\w+ ){0,3}by", words)[0]
        outcome = Outcome()
        if not _LATER.search(words.partition(" until ")[0]):
            outcome.damage += self._first_damage(words, 0)
        outcome.parts += conditions_in(words, self.held)
        if any(_REPEATS.search(words) for words in (sentence, *following)):
            for effect in outcome.effects:
                effect.lasts(save=save.save, dc=save.dc)
        half = halved and bool(outcome.damage)
        save = replace(save, damage=tuple(outcome.damage), half=half, failure=outcome.steps())
        return Carried((save,), [sentence, *failing], sentence[: roll.start()])

    def _first_damage(self, words: str, start: int) -> tuple[a.DamagePart, ...]:
        for roll in _ROLL.finditer(words, start):
            if roll["amount"] and not _LESSENS.search(before(roll)):
                stop = BREAK.search(words, roll.start())
                damage = read_damage(words[: stop.start() if stop else None], roll.start(), Ways())
                if damage and any(self._lacks(_figure(part.dice)) for part in damage.parts):
                    return tuple(damage.parts)
        return ()

    def _amount(self, roll: re.Match[str], _: int) -> Carried | None:
        sentence, words = roll.string, roll[0]
        dice = dice_in(f"1{words}" if words[0] in "dD" else words.lstrip("("))
        rolled = "d" in dice
        lead, own = before(roll), is_its_own(self._earlier(sentence) + sentence[: roll.start()])
        on_tests = (
            found for found in DICE_ON_TESTS.finditer(sentence) if roll.start() in range(*found.span())
        )
        if any(dice_on_tests(found, self.text, set()) for found in on_tests):
            return None  # it is carried as an effect
        if _FORMULA.match(sentence, roll.end()):  # the dice alone would pass for the whole amount
            return None
        if not dice or not self._lacks(_figure(dice)):
            return None
        steps: tuple[a.Step, ...] = (a.Chance(dice, ()),) * rolled
        points = _HIT_POINTS.match(sentence, roll.end())
        if _DRAINS.search(lead):
            steps = (a.Drain(dice=dice),)
        elif saps := _SAPS.search(lead):
            steps = (drained_ability(abilities_in(saps[1])[0], dice),)
        elif equal := _EQUAL_TO.search(lead):
            steps = ((a.TempHp if equal[1] else a.Heal)(dice, "self" if own else "target"),)
        elif points and _LOSES.search(lead):
            steps = (a.Drain(max_hp=False, dice=dice, hit_points=True),)
        elif not points and _MENDS.search(lead) and rolled:
            steps = (a.Heal(dice, "self" if own else "target"),)
        elif points and (_HEALS.search(lead) or points[1]) and (rolled or lead.endswith(("s ", "n "))):
            steps = (
                (a.TempHp if points[1] else a.Heal)(
                    dice, "self" if own and lead.endswith(_REGAINS) else "target"
                ),
            )
        elif not (_LESSENS.search(lead) or _THRESHOLD.match(sentence, roll.end())) and (
            rolled or _TAKES.search(lead) or _TYPED.match(sentence, roll.end())
        ):
            steps = self._harm(roll) or self._more_harm(roll, dice) or steps
            if own and lead.endswith(" takes ") and len(steps) == 1 and isinstance(steps[0], a.Damage):
                steps = (replace(steps[0], to="self"),)
        return Carried(steps, [sentence], sentence[: roll.start()])

    def _harm(self, roll: re.Match[str]) -> tuple[a.Step, ...]:
        """The damage, with what the same clause goes on to do to the same creature."""
        stop = BREAK.search(roll.string, roll.start())
        words = roll.string[roll.start() : stop.start() if stop else None].replace(" ongoing ", " ")
        if re.fullmatch(rf"{AMOUNT}\.?", words) or not read_damage(words, 0, Ways()):
            return ()
        outcome = Outcome()
        Sentence(outcome, Ways(), self.label).read(words)
        outcome.parts = [
            part for part in outcome.effects if re.fullmatch(CONDITION, part.name) and not part.elements
        ]
        return outcome.with_damage()

    def _more_harm(self, roll: re.Match[str], dice: str) -> tuple[a.Step, ...]:
        """Dice that only the words before them call damage. Their type is the one that was last named."""
        if "d" not in dice or not _MORE_HARM.search(before(roll)) or _NO_HARM.match(roll.string, roll.end()):
            return ()
        earlier = self._earlier(roll.string) + roll.string[: roll.start()]
        if re.search(r"\bloses? \d[^.]{1,30} hit points at", earlier):
            return (a.Drain(max_hp=False, dice=dice, hit_points=True),)
        kinds = re.findall(rf"({DAMAGE_TYPE})\)? damage", earlier.lower())
        return (a.Damage((a.DamagePart(dice, kinds[-1] if kinds else ""),)),)

    def _save_again(self, sentence: str) -> Carried | None:
        """A save that ends the effect, at a moment that only the GM sees."""
        if "repeats" in self.held or not _SAVES_AGAIN.search(sentence) or _NOT_ONE_SUCCESS.search(self.text):
            return None
        steps = [*self.built, *(step for own in self.found for step in own.steps)]
        saves = [step for step in a.walk(steps) if isinstance(step, a.Save)]
        given = [step for step in a.walk(steps) if isinstance(step, a.AddEffect) and not step.during]
        names = [step.name for step in given if step.name != "prone" and not step.name.startswith("immune")]
        if len({(save.save, save.dc) for save in saves}) != 1 or not names or "exhaustion" in names:
            return None
        ends = tuple(a.RemoveEffect(name, mine=True) for name in dict.fromkeys(names))
        if not _ENDS_ON_SUCCESS.search(self.text, self.text.find(sentence)):
            return None
        return Carried((a.Save(saves[0].save, saves[0].dc, success=ends),), [sentence], sentence)

    def _escape(self, roll: re.Match[str], at: int) -> Carried | None:
        if f"DC {roll['dc3']}" in self.held and "escape DC" in self.held:
            return None
        held = [words for words in self._following(at)[:1] if "grapple ends" in words]
        name, *others = words_in("(?:grappled|restrained)", " ".join([roll.string, *held])) or ("grappled",)
        steps = (a.AddEffect(name, escape=int(roll["dc3"])), *(a.AddEffect(n, during=name) for n in others))
        return Carried(steps, [roll.string, *held], roll.string[: roll.start()])

    def _check(self, roll: re.Match[str], _: int) -> Carried | None:
        tested = [
            next(
                (skill for skill in fifth_edition().skills if skill in option), "".join(abilities_in(option))
            )
            for option in roll["tested"].lower().split(" or ")
        ]
        skills = tuple(skill for skill in tested if skill in fifth_edition().skills or len(skill) == 3)
        if not skills or (f"DC {roll['dc4']}" in self.held and self.held & {"check", "escape DC"}):
            return None
        return Carried((a.Check(skills, int(roll["dc4"])),), [roll.string], roll.string[: roll.start()])

    def _earlier(self, sentence: str) -> str:
        return self.text[: max(self.text.find(sentence), 0)]

    def _states(self, sentence: str) -> Carried | None:
        """Conditions, bonuses and defences. With none of them, a limit is still counted."""
        effects = conditions_in(sentence, self.held) if self.inflicts else []
        if boon := boon_in(sentence, self.text, self.label, self.held):
            effects.append(boon)
        if effects and is_its_own(self._earlier(sentence) + sentence):
            for effect in effects:
                effect.to = "self" if effect is boon or effect.name == "invisible" else "target"
        steps: tuple[a.Step, ...] = tuple(effect.step() for effect in effects)
        told = any(sentence in own.sentences for own in self.found)
        if not (steps or told or "limit" in self.held) and LIMIT.search(sentence):
            steps = (a.Note(sentence),)
        return Carried(steps, [sentence], sentence.partition(" until ")[0])
