"""An ability's prose as steps.

Its first roll is what the ability does. A roll that hangs on something which the tracker cannot see, such as
walking through the embers afterwards, becomes an action of its own for the GM to set off.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.importers.pathfinder import saves
from tracker.importers.pathfinder.block import Ability, pathfinder
from tracker.importers.pathfinder.phrases import (
    CONDITIONS,
    DAMAGE,
    HEALING,
    SAVE,
    count_of,
    damage_in,
    note,
    sentences,
)
from tracker.model import action as a
from tracker.model.element import Bonus

_HEADING = re.compile(
    r"(Frequency|Trigger|Requirements?|Effect|Critical Success|Success|Failure|Critical Failure)\b:? ?(.*)"
)
_SKILLS = "|".join(skill.capitalize() for skill in pathfinder().skills)
_CHECK = re.compile(
    rf"DC (?P<dc>\d{{1,3}}) (?P<what>flat|{_SKILLS})\b"
    rf"|(?P<skill>{_SKILLS}) check\b[^.]{{0,60}}?against[^.]{{0,60}}?"
    r"(?P<against>Fortitude|Reflex|Will|Perception) DC"
)
_RECHARGE = re.compile(r"[^,;]*?can(?:'t|not) [^,;]{1,100}? for (\d{1,2}(?:d\d{1,2})?) (round|minute)s?\.")
_EVERY = re.compile(r"[^,;]*? can use [^,;]{1,60} once every (\dd\d{1,2}) (round)s\.")
_SUFFERS = re.compile(r" (?:must |can )?(?:attempts?|succeed at|takes?|gains?) (?:an? )?$")
_CONTINGENT = re.compile(
    r"^(?:If (?!(?:the \w+|it|they) fails? an? DC)|When|While|On a|As long|Each time|At the|After that)"
    r"|\b(?:enters?|begins?|starts?|ends?) (?:its|their|the) |that "
    r"(?:enters|moves|touches)|each time|for every|Strike|being landed on|\bwhen it \w+s\b"
)
_RULES_TALK = re.compile(
    rf"(?i)\b(?:{CONDITIONS}|strikes?|strides?|steps?|fl(?:y|ies)|if|only"
    r"|except|unless|or|living|undead|(?:un)?holy(?! fire| light| flame)|non-\w+|each \w+ creature"
    r"|can|can't|may|negates?|bonus|penalty|smaller|larger|per|every"
    r"|suppress\w*|jumps?|leaps?|swims?|burrows?|teleports?"
    r"|push\w*|pull\w*|regains?|heal\w*|exposed|immune"
    r"|within \d+|adjacent|ground|reach|space|terrain|rounds?|minutes?|hours?|days?"
    r"|degree|\d*d\d+|gains?|DC|critical\w*|\w+ creatures? (?:that|who))\b"
)
_SWINGS = re.compile(r"\b(an?|one|two|three|four) ([a-z' ]{2,30}?) (?:melee )?Strikes?\b")
_CHOICE = re.compile(r"\b[Rr]oll 1d\d|chooses one|one of the following")
_MORE = re.compile(r"\b(?:additional|extra)\b")
_INSTEAD = re.compile(r"increas\w+ (?:\w+ ){0,4}to $")


@dataclass
class Reading:
    steps: list[a.Step] = field(default_factory=list)
    later: list[tuple[str, a.Step]] = field(default_factory=list)  # each after the sentence that says when
    extra_damage: list[tuple[str, tuple[Bonus, ...]]] = field(default_factory=list)  # likewise
    headings: dict[str, str] = field(default_factory=dict)
    cooldown: str = ""
    doubts: list[str] = field(default_factory=list)


def read_prose(ability: Ability, strikes: Mapping[str, a.Action], owner: str) -> Reading:
    """`strikes` are the creature's, by their names in lower case, and `owner` is its name."""
    reading, body = Reading(), []
    for line in ability.text.splitlines():
        if (found := _HEADING.match(line)) and found[1] != "Effect":
            reading.headings.setdefault(
                found[1].removesuffix("s") if "Req" in found[1] else found[1], found[2]
            )
        else:
            body += sentences(found[2] if found else line)
    _Reader(ability, strikes, reading, owner).read(body)
    return reading


class _Reader:
    def __init__(
        self, ability: Ability, strikes: Mapping[str, a.Action], reading: Reading, owner: str
    ) -> None:
        self.ability, self.strikes, self.reading = ability, strikes, reading
        words = "|".join(map(re.escape, re.findall(r"[\w-]+", owner))) or "self"
        self.itself = re.compile(rf"(?i)\b(?:the|an?) (?:(?:{words}) )*(?:{words})\b(?!')")
        self.degrees = {name: text for name, text in reading.headings.items() if name in saves.DEGREES}
        self.has_rolled = bool(_CHOICE.search(ability.text))  # or struck, or left a choice of rolls to the GM

    def read(self, body: Sequence[str]) -> None:
        reading, left = self.reading, list(body)
        while left:
            sentence = left.pop(0)
            opening, lingers, _ = sentence.partition(" rounds, during which ")
            if lingers and (recharge := _RECHARGE.fullmatch(f"{opening} rounds.")):
                reading.cooldown = recharge[1]
            found = _RECHARGE.fullmatch(sentence) or _EVERY.fullmatch(sentence)
            if found and not re.search(r"\bor\b|Strike", sentence):
                reading.cooldown = found[1] if found[2] == "round" else ""
                if found[2] != "round":
                    reading.steps.append(note(sentence))
                continue
            if left and self._is_damage_of(sentence, left[0]):
                sentence = f"{sentence} {left.pop(0)}"
            if found := SAVE.search(sentence):
                self._save(sentence, found, left)
            elif DAMAGE.search(sentence) and re.search(r"DC \d+ (?:basic )?sav", sentence):
                reading.steps.append(note(sentence))  # which save it is, only later lines say
                self.has_rolled = True
            elif self._strikes(sentence, left) or self._other_rolls(sentence):
                continue
            elif self.has_rolled or _RULES_TALK.search(sentence) or re.search(r"\d", sentence):
                reading.steps.append(note(sentence))
        if self.degrees:
            reading.steps += [note(f"{name}: {text}") for name, text in self.degrees.items()]

    def _is_damage_of(self, sentence: str, following: str) -> bool:
        """Whether the next sentence has the save against this one's damage."""
        save = SAVE.search(following)
        is_shared = any("half" in text for text in self.degrees.values())
        return bool(
            save
            and (save[1] or save[3] or is_shared)
            and DAMAGE.search(sentence)
            and not (SAVE.search(sentence) or DAMAGE.search(following[: save.end()]))
        )

    def _is_own(self, before: str) -> bool:
        """Whether the roll that follows these words is the creature's own, and not a target's."""
        if not (verb := _SUFFERS.search(before)):
            return False
        subject = before[: verb.start()]
        named = list(self.itself.finditer(subject))
        if named and named[-1].end() == len(subject):
            return not named[-1].start() or subject[: named[-1].start()].endswith(", ")
        if subject.startswith("They ") and subject.endswith(" they"):
            return self.ability.kind == "action"
        # As in "If the troll is burning, they attempt".
        opens = bool(named) and subject[: named[0].start()].lower() in ("if ", "when ")
        return opens and subject.endswith(", they") and not re.search(r"creature|target|enem|foe", subject)

    def _place(self, sentence: str, step: a.Step, unread: str) -> None:
        """Whoever sets off a passive ability or a reaction has judged that its time has come."""
        is_chosen = self.ability.kind in ("passive", "reaction")
        if self.has_rolled or (not is_chosen and _CONTINGENT.search(sentence)):
            self.reading.later.append((sentence, step))
            return
        self.has_rolled = True
        self.reading.steps += [note(sentence), step] if _RULES_TALK.search(unread) else [step]

    def _save(self, sentence: str, found: re.Match[str], left: list[str]) -> None:
        name = self.ability.name
        save, unread = saves.from_sentence(sentence, found, name)
        if self._is_own(sentence[: found.start()]):
            save = replace(save, to="self")
            self.degrees = {
                name: self.itself.sub("the creature", text) for name, text in self.degrees.items()
            }
        for following in list(left):
            if SAVE.search(following):
                break
            if longer := saves.with_sequel(save, following, name):
                save = longer
                left.remove(following)
        if self.degrees and (graded := saves.with_degrees(save, self.degrees, name)):
            save, self.degrees = graded, {}
        elif save.damage and not save.basic:
            if self.degrees or not re.search(rf"damage[^.]*\({re.escape(found[0])}\)", sentence):
                self.reading.later.append((sentence, a.Damage(save.damage)))
                save, unread = replace(save, damage=()), sentence
            else:
                self.reading.doubts.append("its save against damage does not say basic, and is run as basic")
                save = replace(save, basic=True)
        if save.basic and not save.damage:
            for damage in DAMAGE.finditer(sentence):  # one of several
                self.reading.later.append((sentence, replace(save, damage=damage_in(damage[0]))))
            if DAMAGE.search(sentence):
                return
        self._place(
            sentence, saves.finished(save, name), unread if save.damage or a.branches(save) else sentence
        )

    def _strikes(self, sentence: str, left: Sequence[str]) -> bool:
        """Such as "makes two claw Strikes and one tail Strike", where nothing that follows changes them."""
        if self.ability.kind == "passive" or "Strike" not in sentence:
            return False
        found = _SWINGS.findall(sentence)
        uses = [
            a.Use(self.strikes[name].name, count_of(count)) for count, name in found if name in self.strikes
        ]
        whole = " ".join((sentence, *left, *self.degrees))
        is_plain = not re.search(
            r"(?i)penalty|bonus|damage|\b(?:if|or|each|up to|can|may"
            r"|instead|different|every|against (?:all|any))\b",
            whole,
        )
        if self.has_rolled or not uses or len(uses) != sentence.count("Strike"):
            self.has_rolled = self.has_rolled or not (DAMAGE.search(sentence) or _CHECK.search(sentence))
            return False
        if not is_plain or _CHECK.search(sentence):
            harder = next((text for text in (sentence, *left[:1]) if DAMAGE.search(text)), "")
            self.has_rolled = not harder
            return False
        self.reading.steps += (
            [note(sentence), *uses] if re.search(r"Strid|Step|Fl[iy]|Leap|Swim", sentence) else uses
        )
        self.has_rolled = True
        return True

    def _other_rolls(self, sentence: str) -> bool:
        steps: list[a.Step] = []
        for found in HEALING.finditer(sentence):
            is_own = not re.search(r"\b(?:target|ally|creatures?)\b", sentence)
            steps.append(a.Heal((found[1] or found[2]).replace(" ", ""), "self" if is_own else "target"))
        is_flaw = self.ability.kind == "passive" and self.ability.name.endswith(("Vulnerability", "Aversion"))
        for found in DAMAGE.finditer(sentence):
            parts, before = damage_in(found[0]), sentence[: found.start()]
            is_more = _MORE.search(before[-30:] + found[0]) and "deal" in before
            if is_more and not any(part.persistent for part in parts):
                bonuses = (Bonus(("damage",), part.dice, damage_type=part.type) for part in parts)
                self.reading.extra_damage.append((sentence, tuple(bonuses)))
            elif _INSTEAD.search(before) and (attack := self._named_attack()):
                self.reading.later.append((sentence, replace(attack, damage=(*parts, *attack.damage[1:]))))
            else:
                steps.append(a.Damage(parts, "self" if is_flaw or self._is_own(before) else "target"))
        steps += [self._check(found) for found in _CHECK.finditer(sentence)]
        if len(steps) == 1:
            self._place(sentence, steps[0], HEALING.sub("", DAMAGE.sub("", sentence)))
        else:
            self.reading.later += [(sentence, step) for step in steps]
        return bool(steps) or any(
            text == sentence for text, _ in (*self.reading.later, *self.reading.extra_damage)
        )

    def _named_attack(self) -> a.Attack | None:
        named = [action for name, action in self.strikes.items() if f"{name} Strike" in self.ability.text]
        attack = named[0].steps[0] if len(named) == 1 else None
        return attack if isinstance(attack, a.Attack) else None

    def _check(self, found: re.Match[str]) -> a.Check:
        if found["dc"]:
            is_own = self._is_own(found.string[: found.start()])
            return a.Check((found["what"].lower(),), int(found["dc"]), to="self" if is_own else "target")
        critical, success, failure, fumble = (
            outcome.steps for outcome in saves.read_degrees(self.degrees, self.ability.name)
        )
        self.degrees = {}
        return a.Check(
            (found["skill"].lower(),),
            f"{{other passive {found['against'].lower()}}}",
            failure,
            success,
            by="self",
            critical=None if critical == success else critical,
            fumble=None if fumble == failure else fumble,
            attack="attack" in self.ability.traits,
        )
