"""The sentences of an action to its steps: an attack, a save, or both, and what hangs on each."""

import re
from dataclasses import dataclass, field

from tracker.importers.statblock import sentence_patterns as patterns
from tracker.importers.statblock.clauses import Sentence
from tracker.importers.statblock.leftovers import has_proviso
from tracker.importers.statblock.openings import ANY_SAVE, SAVE_2014, SAVE_2024
from tracker.importers.statblock.outcome import (
    Effect,
    Immunity,
    Outcome,
    SavingThrow,
    Ways,
    only_if,
    victims_of,
)
from tracker.importers.statblock.own_states import give_own_state, states_gone_on_from
from tracker.importers.statblock.phrases import DURATION, ROUNDS, duration_in
from tracker.importers.statblock.printed_damage import read_damage, way_named
from tracker.importers.statblock.prose import (
    CONDITION,
    DAMAGE_TYPE,
    abilities_in,
    sentences,
)
from tracker.importers.statblock.repeats import read_repeat, saves_again
from tracker.importers.statblock.riders import read_rider
from tracker.model import action as a

_NOUNS = {"grapple": "grappled", "poison": "poisoned", "curse": "cursed"}
_MAX_SENTENCES = 60


@dataclass
class Steps:
    """One reading of an action."""

    label: str
    ways: Ways
    left: dict[str, Outcome] = field(default_factory=dict)  # each sentence, and where its note belongs
    top: Outcome = field(default_factory=Outcome)
    save: SavingThrow | None = None
    into: Outcome | None = None  # where the next sentence belongs; None if we cannot tell
    unsure: bool = False  # a sentence with a condition was left, and the next may go on from it
    sealed: bool = False  # "on a failure" would now mean some later roll
    struck: bool = False
    rolled: bool = False  # the text speaks of a save, so nothing in it is automatic
    limit: str = ""
    when: tuple[str, ...] = ()  # what the save that is about to open asks of the target

    def read(self, text: str, *, struck: bool = False) -> None:
        """`struck` says that the text is what follows "Hit:"."""
        self.struck, self.into = struck, self.top if struck else None
        found, self.rolled = sentences(text), bool(re.search(r"\bsav(?:e|ing)\b|\bDC\b", text))
        saves_later = not struck and any(
            not patterns.LATER_SAVE.match(text, save.end()) for save in ANY_SAVE.finditer(text)
        )
        states = states_gone_on_from(found[:_MAX_SENTENCES])
        for at, sentence in enumerate(found[:_MAX_SENTENCES]):
            if at and found[at - 1] in self.left and patterns.MENU.search(found[at - 1]):
                # Only one of the sentences that follow applies, and we cannot tell which.
                self._leave_options(found[at:], self.left[found[at - 1]])
                break
            if self._opens_save(sentence):
                if self.into and sentence in self.left:
                    give_own_state(sentence, states, self.into)
                continue
            if self.save or struck or self.into or self.sealed:
                whole = self._follows(sentence)
            else:
                whole = (
                    not patterns.PRELUDE_MATTERS.search(sentence) if saves_later else self._unrolled(sentence)
                )
            if not whole:
                if self.into and not self.unsure:
                    give_own_state(sentence, states, self.into)
                self.leave(sentence)
                if patterns.STRANGE_SAVE.search(sentence) and not (self.save and "repeat" in sentence):
                    # What follows may hang on that save, and must not run without it.
                    self.into, self.unsure, self.sealed = None, True, True
        self.left |= dict.fromkeys(found[_MAX_SENTENCES:], self.top)

    def _leave_options(self, options: list[str], place: Outcome) -> None:
        for sentence in options:
            label = patterns.LABEL.match(sentence)
            harmful = self.save and self.save.failure.damage
            if not (harmful and label and label["success"] and self._follows(sentence)):
                self.left[sentence] = place

    def leave(self, sentence: str) -> None:
        self.left[sentence] = self.into or (self.save.failure if self.save and self.sealed else self.top)
        aside = self.save and self.into is self.save.success and not patterns.LABEL.match(sentence)
        if aside or (not self.struck and patterns.GOES_ON.match(sentence)):
            self.left[sentence] = self.top
        if self.into and (patterns.HEDGED.match(sentence) or patterns.MAY.match(sentence)):
            self.unsure = True
        if self.save and re.search(r"\bDC\b|\brepeat", sentence):
            self.sealed = True

    def _opens_save(self, sentence: str) -> bool:
        if self.save and (second := patterns.SECOND_SAVE.match(sentence)) and SAVE_2014.search(sentence):
            return self._opens_second_save(sentence[second.end() :])
        found = SAVE_2024.search(sentence) or SAVE_2014.search(sentence)
        if not found or self.save or self.unsure or patterns.LATER_SAVE.match(sentence, found.end()):
            return False
        if not self.struck and any(
            map(patterns.UNREAD_ATTACK.search, (*self.left, sentence[: found.start()]))
        ):
            return False  # it hangs on a hit
        before, rest = sentence[: found.start()].strip(), sentence[found.end() :]
        whole = True
        if self.struck and found.re is SAVE_2014.regex:
            if critical := patterns.ON_CRITICAL.match(f"{before} "):
                before, self.when = before[critical.end() :], ("critical",)
            if (gated := self._gated(f"{before} ")) is None:
                return False
            joint = patterns.TO_TARGET.search(f"{gated.strip()} ".lstrip())
            if not joint:
                return False
            whole = not joint.start() or self._clauses(gated[: joint.start()])
        elif found.re is SAVE_2014.regex:
            failing = found["verb"].lower().startswith("fail")
            hedged = (
                patterns.HEDGED.match(before)
                and not patterns.SEES.match(f"{before} ")
                and not (failing and "," not in before)
            )
            if hedged and not self.into and (gate := patterns.GATE.match(f"{before} ")):
                hedged = not (patterns.KINDS.match(gate["gate"]) and self._gated(f"{before} ") is not None)
            if hedged and (self.into or before.lower().startswith("if")):
                return False
            whole = not (hedged or patterns.ITSELF.match(before))
            if whole and (first := patterns.HARM_FIRST.search(before)) and not has_proviso(before):
                harm = read_damage(before, first.end(), self.ways)
                self.top.damage += harm.parts if harm and before.startswith(" and", harm.end) else []
        if self.limit and not victims_of(self.limit):
            self.top.parts.append(a.Note(f"Save only if {self.limit}"))
        usual, *others = abilities_in(found["save"])
        chosen = [other for other in others if self.ways.takes(f"{other} save")]
        self.save = SavingThrow(chosen[0] if chosen else usual, int(found["dc"]), self.limit, when=self.when)
        self.save.fresh_only = "isn't currently affected" in rest
        self.top.parts.append(self.save)
        self.into, self.limit = self.save.failure, ""
        if found.re is SAVE_2014.regex:
            whole &= self._rest_of_save(rest, failed=found["verb"].lower().startswith("fail"))
        elif label := patterns.LABEL.search(rest):  # after a full stop that was lost
            whole &= self._follows(rest[label.start() :])
        if not whole:
            self.left[sentence] = self.save.failure
        return True

    def _opens_second_save(self, sentence: str) -> bool:
        """One that is made whatever came of the first."""
        before = self.save, self.into
        self.save, self.into = None, self.top if self.struck else None
        if not self.sealed and self._opens_save(sentence):
            return True
        self.save, self.into = before
        return False

    def _rest_of_save(self, rest: str, *, failed: bool) -> bool:
        if not rest.strip(". "):
            return True
        if extra := patterns.NOT_OF_THE_SAVE.search(rest):
            self._rest_of_save(rest[: extra.start()], failed=failed)
            return False
        joint = re.match(r",? (?:or (?:else )?|(?=takes |[a-z]+ing |\d))", rest)
        if not joint and not failed:
            aside = patterns.BEFORE_THE_OR.match(rest)
            if aside and not (has_proviso(aside[0]) or re.search(r"\b(?:each|every|to|at)\b", aside[0])):
                self._rest_of_save(rest[aside.end() :], failed=failed)
            return False
        return self._failure(rest[joint.end() if joint else 0 :].lstrip(", "))

    def _failure(self, text: str) -> bool:
        half = next((found for found in patterns.HALF.finditer(text) if found["when"]), None)
        if self.save and not half and (aside := patterns.HALVED_ASIDE.search(text)):
            self.save.half, text = True, text[: aside.start()] + text[aside.end() :]
        if not half or not self.save:
            return self._clauses(text)
        self.save.half = True
        return self._clauses(text[: half.start()]) & bool(patterns.SPARED.match(text, half.end()))

    def _follows(self, sentence: str) -> bool:
        if patterns.NOTHING_NEW.match(sentence):
            return True
        if patterns.ANOTHER_ATTACK.search(
            sentence
        ):  # its name was not recognised, and its damage is not ours
            self.into = None
            return False
        label = patterns.LABEL.match(sentence)
        outcome = self.into or (self.save.failure if self.save else self.top)
        if self.save and not label and self._is_of_the_failure(sentence, self.save):
            outcome = self.save.failure
            self.into = outcome if self.into is self.save.success else self.into
        if read_rider(sentence, outcome, self.save):
            return True
        if not label and saves_again(sentence) and (repeats := self._repeat(sentence, outcome)) is not None:
            self.sealed = True
            return repeats
        text = sentence[label.end() :] if label else sentence
        if self.save and (immune := patterns.IMMUNE.match(text)):
            rounds = max(int(immune[1]), 1) * ROUNDS[immune[2].lower()]
            what = "its curse" if re.search(r"'s curse\b", text) else self.label
            self.save.immunity = Immunity(f"immune to {what}", rounds, afterwards=" ends" in text)
            return True
        if label and not self._turn_to(label):
            return False
        if label and self.into and read_rider(text, self.into, self.save):
            return True
        if self.save and self.into is self.save.success and (half := patterns.HALF.match(text)):
            if re.match(rf" ?{DAMAGE_TYPE}(?! damage)|,? (?:and |but )?no {DAMAGE_TYPE}", text[half.end() :]):
                return False  # only a part of it is halved
            self.save.half = True
            text = text[half.end() :]
            if patterns.SPARED.match(text):
                return True
        if label and label["both"] and self.save:
            return self._either_way(text, self.save)
        return self._outcome(text) if self.into else False

    def _repeat(self, sentence: str, outcome: Outcome) -> bool | None:
        """What a failure does for a time, in words that we lack, is an effect of the action's name."""
        if self.save and any(
            f"DC {self.save.dc} {self.save.save}".lower() not in words.lower()
            for words in self.left
            if ANY_SAVE.search(words)
        ):
            return None  # it may be that other save which is repeated
        unsaid = [words for words, place in self.left.items() if place is outcome]
        timed = [found for words in unsaid if (found := DURATION.search(words))]
        if not (self.save and outcome is self.save.failure and not outcome.effects and len(timed) == 1):
            return read_repeat(sentence, outcome, self.save)
        named = Outcome()
        named.effect(self.label).lasts(**duration_in(timed[0]))
        whole = read_repeat(sentence, named, self.save)
        outcome.parts += [] if whole is None else named.parts
        return whole

    def _is_of_the_failure(self, sentence: str, save: SavingThrow) -> bool:
        """After a word on what a success or a bad failure does, the text goes back to its effects."""
        anchor = patterns.ANCHOR.match(sentence)
        state = (anchor["state"] or anchor["adjective"]).lower() if anchor else ""
        named = _NOUNS.get(state, state)
        if self.into is None or self.into is save.failure or named in (own.name for own in self.into.effects):
            return False
        bare = self.into is save.success and not self.into.effects
        return named in (own.name for own in save.failure.effects) or (bare and saves_again(sentence))

    def _turn_to(self, label: re.Match[str]) -> bool:
        """Go on in the branch that the label names, if it is about the save that we hold."""
        printed = label[0].strip().endswith(":")
        self.into = None
        if self.save and self.save.failure.effects and label["second"]:
            self.into = self.save.second
        elif self.save and (label["by"] or label["total"]):
            self.into = self.save.worse
            self.save.badly = f"margin <= -{label['by']}" if label["by"] else f"total <= {label['total']}"
            self.save.instead = bool(re.search(r"\binst(?:ead|antly)\b", label.string))
        elif self.save and (printed or not self.sealed or label["success"]):
            failure = self.save.failure
            said = label.string[label.end() :]
            more = not self.unsure and ("also" in said[:20] or not (failure.parts or re.search(r"\d", said)))
            if label["failure"] and (more or not (failure.damage or failure.parts)):
                self.into = failure
            elif label["success"] and (
                printed or not self.sealed or patterns.HALF.match(label.string, label.end())
            ):
                self.into = self.save.success
            elif label["both"]:
                return True
        self.unsure = not self.into
        self.sealed |= bool(label["later"])
        return bool(self.into)

    def _either_way(self, text: str, save: SavingThrow) -> bool:
        self.unsure, whole = False, True
        for branch in (save.failure, save.success):
            self.into = branch
            whole = self._outcome(text)
        self.into = None
        return whole

    def _outcome(self, text: str) -> bool:
        assert self.into
        if (timed := patterns.TIME_FIRST.match(text)) and self.into.effects:
            text = f"{timed['clause']} {timed[1]}{timed['rest']}"
            text = re.sub(r"^each target grappled by it", "the grappled target", text)
            return self._clauses(text, self._anchor(text)[0] or self.into.effects[0])
        if self.struck and not self.save and (critical := patterns.ON_CRITICAL.match(text)):
            return self._on_a_critical(text[critical.end() :])
        if out := patterns.TIMES_OUT.match(text):
            return self._clauses(f"the effect lasts for {out[1]}")
        if latest := patterns.ENDS_AT_LATEST.match(text):
            self._clauses(f"the effect lasts for {latest[1]}")
            return False  # the other ways in which it ends
        if not self.unsure and (doused := patterns.UNTIL_DOUSED.match(text)):
            burning = Effect("burning", notes=["an action puts it out"])
            self.into.parts.append(burning)
            return self._clauses(text[doused.end() :], burning)
        if inside := patterns.INSIDE.match(text):
            self._clauses(text[inside.end() :])
            return False
        anchor, rest = self._anchor(text)
        if anchor:
            return self._clauses(rest, anchor)
        if rest is not text:
            return False
        if self.save and (frail := patterns.IF_FRAIL.match(text)):
            return self._by_hit_points(int(frail[1]), frail[2], frail[3])
        if self.unsure and "repeat the sav" not in text[:40]:
            return False
        gated = self._gated(text)
        if gated is None:
            return False
        if grabs := patterns.GRABS.match(gated):
            if not self.ways.takes("grapple"):
                return False
            self.into.damage.clear()
            gated = f"the target is grappled {grabs[1] or grabs[2]}"
        if swallows := patterns.SWALLOWS.match(gated):
            gated = f"the target is {swallows[1]}ed{swallows['rest']}"
        if lead := patterns.LEADS_ON.search(gated):
            return not lead.start() or self._clauses(gated[: lead.start()])
        if attaches := patterns.ATTACHES.search(gated):
            whole = not attaches.start() or self._clauses(gated[: attaches.start()])
            self.into.effect("attached")
            return whole
        if self.struck and patterns.A_SAVE.search(gated) and not saves_again(gated):
            # Any of the sentence may hang on it, but for the hit's own damage.
            own = None if self.top.damage or self.save else read_damage(gated, 0, self.ways)
            self.top.damage += own.parts if own else []
            return False
        whole = self._failure(gated)
        self.limit = ""
        return whole

    def _on_a_critical(self, text: str) -> bool:
        outcome, self.into = self.top, Outcome()
        if whole := self._clauses(text) and "instead" not in text:
            kind = outcome.damage[0].type if outcome.damage else ""
            outcome.damage += [
                a.DamagePart(part.dice, part.type or kind, "critical", False) for part in self.into.damage
            ]
            outcome.parts += only_if("critical", self.into.steps())
        self.into, self.unsure = outcome, True
        return whole

    def _by_hit_points(self, most: int, weak: str, strong: str) -> bool:
        """One fate for the weak and damage for the rest, which must not make them weak first."""
        assert self.into
        outcome, whole = self.into, True
        branches = []
        for words in (weak, strong):
            self.into = Outcome()
            first, *more = words.split("; ")
            whole &= self._clauses(first) and all(read_rider(rider, self.into, self.save) for rider in more)
            branches.append(self.into.with_damage())
        outcome.parts += only_if(f"other hp <= {most}", branches[0])
        outcome.parts += only_if(f"other hp > {most}", branches[1])
        self.into = outcome
        return whole

    def _anchor(self, text: str) -> tuple[Effect | None, str]:
        """The effect that the sentence says it goes on from, and the sentence without those words."""
        found = patterns.ANCHOR.match(text)
        if not found or not self.into:
            return None, text
        state = (found["state"] or found["adjective"]).lower()
        state = _NOUNS.get(state, state)
        earlier = self.save.failure.effects if self.save and self.into is self.save.worse else []
        anchor = next((effect for effect in (*self.into.effects, *earlier) if effect.name == state), None)
        if not anchor and found["adjective"] and not re.fullmatch(CONDITION, state):
            return None, text if state in ("affected", "targeted") or " repeat" in text else text[:-1]
        return anchor, text[found.end() :] if anchor else text[:-1]

    def _gated(self, text: str) -> str | None:
        """The sentence after its "If the target is…". None if that does not hold in this reading."""
        gate = patterns.GATE.match(text)
        if not gate and self.struck and not self.save and (other := patterns.ANY_GATE.match(text)):
            known = not (patterns.LATER_STATE.search(other[1]) or self.unsure)
            return text[other.end() :] if known and self.ways.takes(way_named(other[1])) else None
        if not gate:
            return None if patterns.HEDGED.match(text) else text
        rest = text[gate.end() :]
        if (frail := patterns.FRAIL.match(gate["gate"])) and not self.save:
            self.when = (f"other hp <= {frail[1]}",)
            return rest if ANY_SAVE.search(text) or not rest.endswith(".") else None
        kinds = patterns.KINDS.match(gate["gate"])
        if not kinds:
            # Only the GM can judge it, so it is a way of its own.
            judged = not (
                patterns.LATER_STATE.search(gate["gate"]) or self.unsure
            ) and patterns.FIGURES.search(rest or "dc 1")
            return rest if judged and self.ways.takes(way_named(gate["gate"])) else None
        if kinds["charge"] and not self.ways.takes("charge"):
            return None
        if kinds["held"] is not None and not self.ways.takes("swallow" if "swallow" in rest else "grappled"):
            return None
        if kinds["unwounded"] is not None:
            self.when = ("not other has wounded",)
        but = re.sub(r"\ban? ", "", kinds["but"] or "").lower()
        self.limit = f"not {but}" if but else kinds["limit"] or ""
        return rest

    def _clauses(self, text: str, anchor: Effect | None = None) -> bool:
        sentence = Sentence(self.into or self.top, self.ways, self.label, self.save, anchor, self.limit)
        sentence.read(text)
        if self.save and any(effect.duration.save for effect in self.save.failure.effects):
            self.sealed = True
        return sentence.whole

    def _unrolled(self, sentence: str) -> bool:
        """A sentence of an action that has no attack and no save."""
        if any(patterns.HEDGED.match(unread) for unread in (*self.left, sentence)):
            return False
        if patterns.TOUCHES.match(sentence) or patterns.GEAR_TOO.match(sentence):
            return True
        if patterns.VANISHES.match(sentence):
            self.top.parts.append(unseen := Effect("invisible", to="self"))
            if (timed := DURATION.search(sentence)) and not has_proviso(sentence[: timed.start()]):
                unseen.lasts(**duration_in(timed) | {"whose": "source"})
            return read_rider(sentence, self.top, None)
        if patterns.SWALLOWS.match(sentence):
            self.into = self.top
            return self._outcome(sentence)
        found = None if self.rolled else patterns.AUTOMATIC.search(sentence)
        if not found or (found.start() and not sentence[: found.start()].endswith(", and ")):
            return False
        return self._clauses(sentence[found.end() :]) and not found.start()
