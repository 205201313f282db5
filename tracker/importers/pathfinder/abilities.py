"""An ability's prose, sentence by sentence.

No sentence is passed over: it runs, or it becomes a note for the log. What hangs on a cue is a part of its
own, which `placing` makes a trigger, an offer or a second action.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.pathfinder import statements, swings
from tracker.importers.pathfinder.areas import is_about_the_save, read_surroundings
from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.choices import CHOICE, GAINS_TRAITS, split_options
from tracker.importers.pathfinder.cues import THOSE_WHO, Cue, is_subordinate, read_cue, split_cue
from tracker.importers.pathfinder.endings import is_endless
from tracker.importers.pathfinder.named_spells import SPELLS, spell_steps
from tracker.importers.pathfinder.notes import BETWEEN_FIGHTS, any_told, is_story, is_told, shown, told
from tracker.importers.pathfinder.outcomes import DEGREES
from tracker.importers.pathfinder.phrases import DAMAGE, HEALING, SAVE, pattern, sentences
from tracker.importers.pathfinder.pieces import Scope
from tracker.importers.pathfinder.provisos import on_terms
from tracker.importers.pathfinder.readings import Part, Reading
from tracker.importers.pathfinder.recharges import read_recharge
from tracker.importers.pathfinder.recovery import with_later_changes
from tracker.importers.pathfinder.rewordings import THROWN
from tracker.importers.pathfinder.rolls import CRITICAL, SUCCESS, Roll
from tracker.importers.pathfinder.saves import Called, read_check, read_resisting, read_save, with_whom
from tracker.importers.pathfinder.sequels import is_sequel, read_sequel, spared_by
from tracker.importers.pathfinder.subjects import OTHER, SELF, limited
from tracker.importers.pathfinder.tables import DOUBLES, ROLLS, split_table
from tracker.model import action as a

_HEADING = re.compile(rf"(Frequency|Trigger|Requirements?|Effect|{'|'.join(DEGREES)})\b:? ?(.*)")
_CONTINGENT = pattern(
    r"\b(?:if|when|whenever|while|each time|for every|after|at the "
    r"(?:start|end|beginning)(?! of \w+ movement)|instead of|otherwise"
    r"|next time|on a|hit|struck|(?:its|their) turn)\b"
)
_PLAIN_WORDS = pattern(
    r"\b(?:an?|the|each|all|any|that|it|they|in|within|to|and|area|aura|feet|\d+)\b|\W|" + OTHER
)
_CHANGES_A_STRIKE = pattern(
    r"penalty(?! as a number)|bonus|^(?!.*\barmor\b).*damage|instead|\bAC\b|reduc|strikes"
)
_AGAINST_ITS = pattern(rf"(?:must attempt a save )?against (?:{SELF}'s|her|its|their) ([\w' -]{{3,40}})")
_SWITCHED = pattern(
    rf"{SELF} can (?:(?:de)?activate|disable) or (?:de)?activate "
    r"(?:this|the) aura (?:by using|using|with) a single"
    r" (?:free )?action(?:(?:, which has| with) the concentrate trait)?\."
)
_SEES_THROUGH = pattern(
    rf"^(?:{SELF}|\w+s(?= and their riders))(?: and their riders)? can"
    r" see through this (?:smoke|mist|concealment)\.$"
)
_KEEN = pattern(r"reduce the DC of the flat check to (?:DC )?3\b.* or (?:DC )?9\b")
_IT_HEALS = pattern(r"(?:it|they|she|he) (?:\w+ly |also |instead )?(?:regains?|heals?) ")
_ON_TERMS = pattern(
    r"\b(?:if|when|whenever|while|each time|after|next time|on a|can|may|(?:its|their) turn)\b"
)
_BRACKETED = pattern(rf"damage[^.]*\({SAVE.pattern}\)")
_WITHIN = pattern(r"(.+ creature) (?:in|within) (?:this|the) (?:area|aura|emanation)")
_OF_A_KIND = pattern(r"\b(?:living|non-\w+|smaller) creature|creatures without the \w+ trait")
_WARDED = pattern(rf"{SELF} [\w ]*protected by the effect of ({SPELLS}) \(DC (\d+) \w+\)\.")
_MOUNTS_ANEW = pattern(r" again, .*\bincrease")  # by any of its rolls
_MOST_SENTENCES, _LONGEST_SENTENCE = 60, 500


class Owner(NamedTuple):
    strikes: Mapping[str, a.Action]  # by their names in lower case
    afflictions: tuple[str, ...]
    saves: Mapping[str, Roll]  # of its other abilities, by their names in lower case
    listed: Collection[str] = ()  # the Strikes whose damage names this ability
    abilities: tuple[str, ...] = ()  # the names of all


def is_aura(ability: Ability) -> bool:
    is_measured = re.match(r"\d{1,4} feet\b", ability.text) and re.search(
        "(?i)aura|emanation", f"{ability.name} {ability.text}"
    )
    return ability.kind == "passive" and ("aura" in ability.traits or bool(is_measured))


def read_prose(ability: Ability, owner: Owner) -> Reading:
    """Its text is `marked`. A Strike that unread words may change is not made at all."""
    reader = _Reader(ability, owner)
    reading = reader.read()
    unread = (step.text for step in reading.main.steps() if isinstance(step, a.Note) and is_told(step))
    if reader.has_struck and any(map(_CHANGES_A_STRIKE.search, unread)):
        return _Reader(ability, owner, may_strike=False).read()
    return reading


class _Reader:
    def __init__(self, ability: Ability, owner: Owner, *, may_strike: bool = True) -> None:
        table = split_table(ability, owner.strikes)
        text, self.table = table[0] if table else ability.text, table[1] if table else None
        self.ability, self.owner, self.reading = ability._replace(text=text), owner, Reading()
        self.is_passive = ability.kind == "passive"
        self.may_strike, self.has_struck = may_strike and not self.is_passive, False
        self.part = self.reading.main
        self.roll: Roll | None = None  # the latest
        self.scope = Scope(ability.name, owner.afflictions, is_aura=is_aura(ability))._replace(
            strikes=tuple(strike.name for strike in owner.strikes.values()), others=owner.abilities
        )
        self.early: list[str] = []  # sentences on a roll that is still to come
        self.degrees: dict[str, str] = {}
        self.is_lost = False  # the last sentence was not understood, and the next may hang on it
        self.is_its_own = False  # the creature was the last subject that was named
        self.left: list[str] = []

    def read(self) -> Reading:
        reading, lines = self.reading, []
        for line in self.ability.text.splitlines():
            if not (found := _HEADING.match(line)):
                lines.append(line)
            elif found[1] == "Effect":
                lines.append(found[2])
            elif self.is_passive and found[1] not in DEGREES:  # only an action can be held to these
                reading.main.items.append(told(f"only if this allows: {line}"))
            elif found[1] in DEGREES and found[1] not in self.degrees:
                self.degrees[found[1]] = found[2]
            elif (
                name := found[1].replace("Requirements", "Requirement")
            ) in reading.headings or name in DEGREES:
                lines.append(line)
            else:
                reading.headings[name] = found[2].strip(" ;.")
        if is_a_choice := bool(CHOICE.search("\n".join(lines))):
            options, lines = split_options(self.ability, lines)
            reading.options = [(option, read_prose(option, self.owner)) for option in options]
        lines = self._without_a_drink(lines)
        self.left = [
            text
            for line in lines
            for text in (*([line] if line.startswith("Note:") else sentences(line)), "")
        ]
        while self.left:
            if not (sentence := self.left.pop(0).strip()):
                self.part = reading.main if self.part.runs and not self.is_passive else self.part
            elif sentence.startswith("Note:"):  # of whoever made the file
                reading.doubts.append(sentence)
            elif len(self.left) > _MOST_SENTENCES or len(sentence) > _LONGEST_SENTENCE:
                self.part.items.append(told(sentence))
            elif self.is_passive or not read_recharge(
                sentence, self.ability.name, self.owner.strikes, reading
            ):
                (self._unread if is_a_choice else self._read)(sentence)
        self.part = self.part if self.is_passive else reading.main
        self.part.items += [
            *map(told, self.early),
            *(told(f"{key}: {text}") for key, text in self.degrees.items()),
        ]
        for part in (reading.main, *reading.later):
            if any(roll.is_hollow for roll in part.rolls) and not any_told(part.steps()):
                part.items.append(told("what follows from this save"))
        return reading

    def _without_a_drink(self, lines: list[str]) -> list[str]:
        if not (drink := statements.read_drink("\n".join(lines))):
            return lines
        self.part.items += drink[0]
        return drink[1].splitlines()

    def _read(self, sentence: str) -> None:
        if not re.match(r"(?i)(?:it|they|she|he)\b", sentence):
            self.is_its_own = bool(re.match(rf"{SELF} ", sentence))
            is_alone = not re.search(rf"(?i)\b(?:{OTHER}|ally|allies)\b", sentence)
            self.scope = self.scope._replace(own=self.is_its_own and is_alone)
        elif self.is_its_own and _IT_HEALS.match(sentence):
            self.scope = self.scope._replace(own=True)
        sentence = re.sub(r"^While this aura is active, ", "", sentence)
        is_aimed = any(getattr(step, "to", "") == "target" for step in self.part.steps()) or self.has_struck
        self.part.words += "" if is_aimed else f" {sentence}"
        is_read = (
            self._follows(sentence)
            or self._stands(sentence)
            or self._offers(sentence)
            or self._cued(sentence)
            or self._happens(sentence)
        )
        if not is_read:
            self._unread(sentence)
        elif not any(map(is_told, self.part.items[-1:])):
            self.is_lost = False

    def _follows(self, sentence: str) -> bool:
        """Whether it says more of what has been read."""
        if roll := self.roll:
            if swings.read_charge(roll, sentence):
                roll.remarks += (shown(f"{sentence} If it moved less, add: {swings.SHORT}"),)
                return True
            if any(read_sequel(one, sentence) for one in (*roll.on_a_hit[-1:], roll)):
                for part in (self.reading.main, *self.reading.later) * bool(_MOUNTS_ANEW.search(sentence)):
                    for earlier in (one for one in part.rolls if one is not roll):
                        read_sequel(earlier, sentence)
                return True
        elif is_sequel(sentence) and not SAVE.search(sentence) and any(map(SAVE.search, self.left)):
            self.early.append(sentence)
            return True
        plain = tuple(item for item in self.part.items if not isinstance(item, Roll))
        if self.part.runs and not self.part.rolls and (when := spared_by(sentence, self.ability.name)):
            self.part.items = [
                *(step if isinstance(step, a.Note) else limited(step, when) for step in plain),
                shown(sentence),
            ]
            return True
        if not self.part.rolls and (resisted := read_resisting(plain, sentence, self.scope)):
            self.roll = resisted
            self.part.items = [*(step for step in plain if isinstance(step, a.Note)), resisted]
            return True
        if not self.part.rolls and (changed := _changed_anywhere(plain, sentence, self.scope)):
            self.part.items = list(changed)
            return True
        return False

    def _stands(self, sentence: str) -> bool:
        """Whether it holds all the time."""
        if (self.is_passive and (elements := statements.standing_elements(sentence))) or (
            elements := statements.against_prey(sentence)
        ):
            self.reading.elements += elements
        elif self.ability.name == "Keen Eyes" and _KEEN.search(sentence):  # the rule set asks for this trait
            self.part.items.append(shown(sentence))
        elif _SEES_THROUGH.search(sentence):
            self.reading.smoke_vision = sentence
        elif (self.scope.is_aura or not is_about_the_save(sentence)) and (
            around := read_surroundings(sentence, self.scope)
        ):
            self.part.items += [shown(sentence)] * is_about_the_save(sentence)
            self.reading.inside += around.inside
            self.reading.around += around.own
        else:
            return False
        return True

    def _offers(self, sentence: str) -> bool:
        """Whether it adds to what has just happened, on terms that only the table can judge."""
        if not (self.part.runs and (steps := on_terms(sentence, self.scope))):
            return False
        if self.roll and isinstance(self.roll.step, a.Attack):
            self.roll.add((CRITICAL, SUCCESS), steps)
        else:
            self.part.items += steps
        return True

    def _cued(self, sentence: str) -> bool:
        """Whether it says when something happens. What it is may be left to the sentences that follow."""
        if read_check(sentence, self.scope, self.ability.traits) or not (split := split_cue(sentence)):
            return False
        words, rest = split
        cue = self._cue(words, rest)
        is_known, is_idle = (
            bool(cue.hearings or cue.inside or cue.next_turn),
            is_story(re.sub(r"\([^()]*\bsquare[^()]*\)", "", words), self.ability.name),
        )
        if is_known and not cue.sure:  # it is offered, so the GM judges any exception too
            rest = re.sub(r", unless [^,]+$", "", rest)
        is_a_roll = any(known.search(rest) for known in (SAVE, DAMAGE, HEALING)) or "flat check" in rest
        is_a_roll = is_a_roll or bool(read_check(rest, self.scope, ()))
        is_a_roll = is_a_roll or (self.may_strike and self.part.runs and swings.is_a_follow_up(rest))
        if not is_known and (SAVE.search(words) or is_sequel(sentence) or not is_a_roll):
            return False
        is_first = not (is_known or self.is_passive or self.reading.main.runs)
        is_for_some = re.match(r"(?i)each|every|any|creatures|.* (?:that|who) (?:can|hears|sees) ", words)
        if is_first and is_for_some and THOSE_WHO.fullmatch(sentence) and not _CONTINGENT.search(sentence):
            return False  # it only says whom the action is for
        outer, scope = self.part, self.scope
        self.scope = scope._replace(own=not re.search(rf"(?i)\b(?:{OTHER}|non-\w+|anyone)\b", words))
        if re.match(rf"(?:{SELF}|it|they) ", words) and _IT_HEALS.match(rest):
            self.scope = scope._replace(own=True)
        self.part, self.is_lost = Part(cue, sentence, rest), False
        is_read = self._happens(rest)
        if (
            is_read
            and not is_known
            and any(map(is_endless, self.part.steps()))
            and any_told(self.part.steps())
        ):
            is_read = False  # the unread words may be what ends it
        if not (
            is_read or (self.is_passive and is_known and (cue.sure or is_story(rest, self.ability.name)))
        ):
            self.part, self.scope = outer, scope
            return False
        self.reading.later.append(self.part)
        if not is_read:
            self._unread(sentence, rest)
        elif cue.missed:
            self.part.items.insert(0, told(f"it is also due for this: {cue.missed}"))
        elif not (is_known or is_idle or is_subordinate(sentence)):
            self.part.items.insert(0, told(f"whether this is due: {sentence}"))
        elif not cue.sure:
            self.part.items.insert(0, shown(sentence))
        return True

    def _cue(self, words: str, rest: str) -> Cue:
        if self.scope.is_aura and re.match(r"(?i)(?:a|each) creature in ", rest):
            words = re.sub(r"^the (start|end) of (its|their) turn$", r"a creature \1s its turn", words)
        if self.scope.is_aura and (within := _WITHIN.fullmatch(words)) and " each round" in rest:
            words = f"{within[1]} starts its turn"
        words, is_once = re.subn(r"(?i)^the first time each round(?: that)? ", "", words)
        cue = read_cue(words, self.owner.strikes, self.owner.listed)
        return cue._replace(sure=cue.sure and not is_once)

    def _happens(self, sentence: str) -> bool:
        traits = self.ability.traits
        if ward := _WARDED.fullmatch(sentence):
            self.part.items += [shown(sentence), *spell_steps(ward[1], int(ward[2]), self.ability.name)]
            return True
        if self.table and sentence == DOUBLES:
            self.part.doubles = True
            return True
        if self.table and sentence.capitalize() == ROLLS:
            self.part.items.append(self.table)
            self.part.words += " each creature" * bool(self.is_passive and "emanation" in self.ability.text)
            return True
        if sentence == f"{THROWN}.":
            self.part.items += [a.RemoveEffect(grip, says="") for grip in ("grabbed", "restrained")]
            self.is_lost = False
            return True
        if self.may_strike and (harmless := swings.without_damage(sentence, self.owner.strikes, self.scope)):
            self.reading.strike, self.roll = harmless
            self.part.items.append(self.roll)
            return True
        if len(SAVE.findall(sentence)) > 1:
            return False
        if not SAVE.search(sentence) and DAMAGE.search(sentence) and self._has_its_save_next(sentence):
            sentence = f"{sentence} {self.left.pop(0)}"
            self.part.words += f" {sentence}"
        if called := read_save(sentence, self.scope) or read_check(sentence, self.scope, traits):
            return self._roll(sentence, called)
        if self.may_strike and not self.part.runs and self._strikes(sentence):
            return True
        if (
            _is_a_flaw(self.ability)
            and not self.part.cue
            and (hurt := statements.own_harm(sentence, self.scope))
        ):
            self.reading.later.append(Part(Cue(), sentence, items=list(hurt)))
            return True
        is_due = not self.is_passive or self.part.cue or self.owner.listed
        is_lost = self.is_lost and not re.match(rf"In addition, {SELF} ", sentence)
        if is_lost or not is_due or re.search(r"DC \d+ (?:basic )?sav", sentence):
            return False
        steps = statements.read_statement(sentence, self.scope)
        is_for_others = steps and any(getattr(step, "to", "") == "target" for step in steps)
        is_for_others = is_for_others and not any(
            isinstance(step, a.Heal) and step.when for step in steps or ()
        )
        if not steps or (is_for_others and (self.part.rolls or self.has_struck or self.degrees)):
            return False
        self.part.items += steps
        return True

    def _has_its_save_next(self, sentence: str) -> bool:
        """Within its paragraph, it looks past sentences without dice."""
        at = next(
            (at for at, text in enumerate(self.left) if not text or SAVE.search(text) or DAMAGE.search(text)),
            None,
        )
        following = self.left[at] if at is not None else ""
        save = SAVE.search(following)
        is_shared = any("half" in text for text in self.degrees.values())
        if at is None or not (save and (save[1] or save[3] or is_shared)) or DAMAGE.search(following):
            return False
        self.left.insert(0, self.left.pop(at))
        return True

    def _strikes(self, sentence: str) -> bool:
        sentence, is_graded = re.subn(" with the following additional effects", "", sentence)
        if not (read := swings.read_swings(sentence, self.owner.strikes)):
            return False
        made, more = read
        is_changed = len(made) == 1 and made[0][1] == 1 and not self.part.cue
        self.part.items.append(
            replace(shown(sentence), says=None if re.search("Strid|Swim|Fl[iy]|Leap", sentence) else "")
        )
        both = next((text for text in self.left if swings.BOTH_HIT.match(text)), "")
        if both and (pair := swings.as_pair(made, both, self.scope)):
            self.left.remove(both)
            self.part.items.append(pair)
            self.reading.strike = made[0][0]
        elif is_changed:
            self.roll, self.reading.strike = swings.as_roll(made[0][0], self.scope), made[0][0]
            self.part.items.append(self.roll)
            if is_graded:
                self.roll.grade({"Critical Failure": "unaffected", **self.degrees})
                self.degrees = {}
        else:
            self.part.items += swings.as_uses(made)
        self.has_struck = True
        if more and not (self.roll and read_sequel(self.roll, more)):
            self.part.items.append(told(more))
        return True

    def _roll(self, sentence: str, called: Called) -> bool:
        roll, unread = called.roll, called.unread
        if self.degrees and not (isinstance(roll.step, a.Check) and a.FLAT in roll.step.skills):
            if getattr(roll.step, "to", "") == "self":
                self.degrees = {key: re.sub(SELF, "the creature", text) for key, text in self.degrees.items()}
            roll.grade(self.degrees)
            self.degrees = {}
        if not any(roll.results):
            unread = self._borrow(roll, unread)
        if (
            isinstance(roll.step, a.Save)
            and roll.step.to == "target"
            and not (roll.step.when or self.part.rolls)
        ):
            earlier = self.part.words.replace(sentence, "") * (not self.is_passive and not self.part.cue)
            if _OF_A_KIND.search(earlier):  # an earlier sentence has said whom it is for
                roll.step = replace(roll.step, when=with_whom(earlier)[1])
        save = roll.step
        if roll.unshared and isinstance(save, a.Save) and _BRACKETED.search(sentence) and is_story(unread):
            doubt = "its save against damage does not say basic, and is run as basic"
            self.reading.doubts.append(doubt)
            roll.step, roll.unshared = replace(save, damage=roll.unshared, basic=True), ()
            roll.remarks += (shown(doubt),)
        is_hollow = isinstance(roll.step, a.Save) and roll.step.basic and not roll.step.damage
        is_doubtful = bool(roll.unshared) or is_hollow or bool(DAMAGE.search(unread))
        unread = re.sub(r"(?i)whether or not the strike hits|including the target of the strike", "", unread)
        is_idle = is_story(unread, self.ability.name) and not is_doubtful
        rolled = [
            other
            for other in self.part.rolls
            if not isinstance(other.step, a.Attack) or "hether" not in sentence
        ]
        is_apart = bool(rolled) and getattr(roll.step, "to", "") != "self"
        has_lost_dice = any(part.is_loose for part in self.reading.later) and not self.part.runs
        is_contingent = is_doubtful or has_lost_dice or _CONTINGENT.search(unread)
        if is_apart or (is_contingent and not (self.part.cue or self.is_passive)):
            self.part = Part(Cue(), sentence, sentence)
            self.reading.later.append(self.part)
            is_idle = is_idle and (not is_apart or bool(BETWEEN_FIGHTS.match(sentence)))
        if not is_idle:
            self.part.items.append(told(sentence))
        elif _PLAIN_WORDS.sub("", unread):
            self.part.items.append(replace(shown(sentence), says=""))
        self.part.items += [*called.before, roll]
        self.reading.elements += roll.boons
        self.roll = roll
        self.early = [sentence for sentence in self.early if not read_sequel(roll, sentence)]
        if is_doubtful:
            self._keep_dice(SAVE.sub("save", sentence), sentence)
        return True

    def _borrow(self, roll: Roll, unread: str) -> str:
        """A save "against its Petrifying Gaze" has the results of that. Returns the words that are left."""
        if not (found := _AGAINST_ITS.search(unread)):
            return unread
        if not (other := self.owner.saves.get(found[1].lower().strip().removesuffix(" aura"))):
            return f"{unread} as its save"
        roll.results = list(other.results)
        roll.step = replace(roll.step, when=roll.step.when or other.step.when)
        return unread.replace(found[0], "")

    def _unread(self, sentence: str, rest: str = "") -> None:
        """`rest` is what is left of it without a cue that has been read."""
        is_idle = is_story(rest or sentence, self.ability.name)
        if self.reading.options and (
            not DAMAGE.search(sentence) or "indicated below" in sentence
        ):  # each of which has it
            is_idle = is_idle or bool(
                CHOICE.search(sentence)
                or GAINS_TRAITS in sentence
                or re.search(r"DC \d+ basic|^1 to 3$|type of damage it deals|^Each effect depends", sentence)
            )
        if self.scope.is_aura and _SWITCHED.fullmatch(sentence):
            sentence, is_idle = f"{sentence} To do so: switch WHO {self.ability.name} off", True
        if not is_idle and (remedy := statements.read_remedy(sentence)):
            self.reading.later.append(Part(Cue(), sentence, sentence, items=[shown(sentence), remedy]))
            return
        (self.part if self.is_passive else self.reading.main).items.append(
            (shown if is_idle else told)(sentence)
        )
        self.is_lost = not is_idle or bool(_ON_TERMS.search(rest or sentence))
        if "next time" in sentence and not self.is_passive:
            self.part, self.is_lost = Part(Cue(), sentence), False
            self.reading.later.append(self.part)
        if bonuses := statements.extra_damage(sentence):
            self.reading.extra_damage.append((sentence, bonuses))
        elif not self.reading.options:
            self._keep_dice(sentence, sentence)

    def _keep_dice(self, words: str, sentence: str) -> None:
        """The GM can still have them rolled, each by an action of its own."""
        is_alone = self.is_passive and "§" in words and not re.search(rf"(?i)\b(?:{OTHER})\b", words)
        is_still_own = self.is_passive and not re.search(rf"(?i)\b(?:{OTHER})\b", self.ability.text)
        for step in statements.loose_rolls(
            words, is_own=self.scope.own or is_alone or is_still_own, is_a_flaw=_is_a_flaw(self.ability)
        )[:6]:
            self.reading.later.append(Part(Cue(), sentence, sentence, True, items=[told(sentence), step]))


def _changed_anywhere(steps: tuple[a.Step, ...], sentence: str, scope: Scope) -> tuple[a.Step, ...] | None:
    def change(inner: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        return with_later_changes(inner, sentence, scope) or inner

    changed = change(tuple(a.with_branches(step, change) for step in steps))
    return changed if changed != steps else None


def _is_a_flaw(ability: Ability) -> bool:
    return ability.kind == "passive" and ability.name.endswith(("Vulnerability", "Aversion"))
