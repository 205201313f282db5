"""Actions that are made of other actions: a multiattack, or a legendary "makes one tail attack"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

from msgspec.structs import replace

from tracker.importers.statblock.actions import Read, Wording, notes
from tracker.importers.statblock.prose import NUMBERS, pattern, sentences
from tracker.importers.statblock.repertoire import FILLER, WORD, Repertoire, unbracketed
from tracker.model import action as a

Routine = list[tuple[str, int, str]]
"""Actions, each with how often and in which way it is used."""

_VERB = pattern(
    r"\b(?:(?:can|may) (?:also |then |instead )?)?(?:makes?|uses?|casts(?= [\w ]{1,50} twice)"
    r"|takes(?= \w+ \w+ attacks)"
    r"|attacks(?= (?:twice|once|with|\w+ times))|replace)\b"
)
_MOVES = pattern(
    r"the [\w -]{1,40}? (?:can )?(?:moves?|flies|swims) up to (half )?its (?:\w+ )?speed"
    r"(?:, and it | and |\.$)"
)
_PLAIN_SUBJECT = pattern(
    r"(?:(?:alternatively|or|then),? |in [\w ]{1,30} form, )?"
    r"(?!if|when|while|as|after|before|immediately|on|once|for)"
    r"(?:[\w'-]+,? ){0,6}$"
)
_TRIGGER = pattern(r"(?:if|when(?:ever)?|after)\b")
_ASIDES = pattern(
    r" ?\([^()]{0,60}\)|,? if (?:it can|(?:it is |it's )?available|possible|able),?"
    r"| (?:in|with|as) (?:one|an?|a single) action|(?<=and )up to |spellcasting to cast |\bthen\b"
)
_HEDGE = pattern(r"(?:,? (?:if|but|against|when|while|unless|provided)|; on (?:a )?hit)\b.*")
_IN_A_ROUTINE = frozenset(
    WORD.findall(
        "each replace place those these them that which be only no more than up at most then if available"
        " possible"
        " able is different cast alternatively move fly flie swim half speed"
    )
)
_BESIDES = pattern(
    r",? (?:(?:and|or) (?:(?:it|he|she) )?(?:casts?|uses?|can|may|moves?|takes?|makes one more)|"
    r"(?:and )?then) .*"
)
_SEVERAL = pattern(r"(?:[\w'-]+ ){0,3}makes (?:two|three|four|[2-9]) ")
_MUST_USE = pattern(r"(?<!can )(?<!may )\buses\b(?![^.]*\bif\b)")
_SUBJECT = pattern(r"^the \w+ (?=(?:two|three|four) )")
_SWAP = pattern(
    r"replace (?P<old>[\w' -]{1,60}?) with (?P<new>.{1,200})"
    r"|(?:use|make) (?P<new2>.{1,80}?) (?:in place|instead) of (?P<old2>.{1,80})"
)
_ONLY_ONE = pattern(r", (?:only |no more than |up to |at most )?one of which (?:can|may) be (.{1,60})")
_EACH_OF = pattern(r", (?:each|any|one) of which it can replace with (.{1,60})")
_DIFFERENT = pattern(r", each (?:one )?with a different weapon")
_MAX_ROUTINES = 8
_MAX_TIMES = 12
_LONGEST_SENTENCE = 500  # characters


@dataclass
class _Slot:
    times: int
    options: list[str]
    reach: str = ""
    used: bool = False  # "uses X", as against "makes an X attack"
    optional: bool = False


def _count(token: str | list[str]) -> int:
    if isinstance(token, list):
        return 0
    return NUMBERS.get(token) or (int(token) if token.isascii() and token.isdigit() and len(token) < 3 else 0)


def _branches(tokens: list[str | list[str]]) -> Iterator[list[str | list[str]]]:
    """Split at each "or" that opens a whole new routine."""
    start = 0
    for at, token in enumerate(tokens):
        ahead = [token for token in tokens[at + 1 : at + 4] if token not in ("it", "can", "he", "she")]
        if token == "or" and ahead and (ahead[0] in ("make", "use") or _count(ahead[0])):
            yield tokens[start:at]
            start = at + 1
    yield tokens[start:]


def _slots(tokens: list[str | list[str]], known: Repertoire) -> list[_Slot] | None:
    """None if a word is strange, or the parts do not add up to the total."""
    slots: list[_Slot] = []
    times, total, reach, used, optional, joined = 0, 0, "", False, False, False
    for at, token in enumerate(tokens):
        if isinstance(token, list):
            if slots and not times and (joined or "combination" in tokens):
                slots[-1].options += token
            else:
                slots.append(_Slot(times or 1, list(token), reach, used and not times, optional))
            times, joined = 0, False
        elif count := _count(token):
            after = token in ("once", "twice", "thrice") or tokens[at + 1 : at + 2] == ["time"]
            if after and slots and not times and isinstance(tokens[at - 1], list):
                slots[-1].times = count
            elif times and tokens[at - 1] == "and":  # "one melee attack and one Flame"
                slots.append(_Slot(times, known.attacks(reach), reach))
                times, reach = count, ""
            else:
                total, times = total or times, count
        elif token not in FILLER:
            return None
        elif token in ("melee", "ranged"):
            reach = "" if tokens[max(at - 2, 0) : at] in (["melee", "or"], ["ranged", "or"]) else token
        elif token in ("make", "use", "and"):
            used, joined = token == "use" or (used and token == "and"), False
        elif token == "can":
            optional = bool(slots)
        elif token in ("or", ",") and not joined:
            joined = token == "or" or "or" in tokens[at : at + 6]
    if times and ("attack" in tokens or reach):
        slots.append(_Slot(times, known.attacks(reach), reach))
    if total and total != sum(slot.times for slot in slots if not slot.used):
        return None
    return slots if slots and all(slot.options and slot.times <= _MAX_TIMES for slot in slots) else None


def _keep_shots_to_their_count(choices: list[_Slot], known: Repertoire) -> None:
    """In "three weapon attacks or two ranged attacks", a bow shoots twice."""
    if shots := next((slot for slot in choices if slot.reach == "ranged"), None):
        bows = set(shots.options) - set(known.attacks("melee"))
        for slot in choices:
            if not slot.reach and slot.times > shots.times:
                slot.options = [name for name in slot.options if name not in bows] or slot.options


@dataclass
class _Plan:
    known: Repertoire
    single: bool  # a legendary action or the like, which does what it says whatever the limits
    mixes: bool = False  # it may choose each attack apart
    routines: list[Routine] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    guesses: bool = False  # nothing else gave a routine, so it may pass over what it does not know

    def read(self, sentence: str) -> bool:
        if len(sentence) > _LONGEST_SENTENCE:
            return False
        sentence = re.sub(r"\(([x×] ?\d)\)", r"\1", sentence)
        # In "Fang (Dagger)" the brackets are a part of the name, and no aside.
        for name in (name for name in self.known.actions if "(" in name and "(" in sentence):
            if (at := sentence.lower().find(name.lower())) >= 0:
                sentence = sentence[:at] + unbracketed(name) + sentence[at + len(name) :]
        if moves := _MOVES.match(sentence):
            self.hints.append("With half a move" if moves[1] else "With a full move")
            sentence = sentence[moves.end() :]
            if not sentence:
                return True
        bare = not self.single or re.fullmatch(r"(?i)[\w' -]{1,40} attacks?\.?", sentence)
        if bare and not (self.routines or _VERB.search(sentence)):
            sentence = f"makes {_SUBJECT.sub('', sentence)}"  # "Two claws and one bite."
        # In "When a creature makes an attack, …" the first verb is not the monster's.
        verb = _VERB.search(sentence, sentence.find(",") + 1 if _TRIGGER.match(sentence) else 0)
        if not verb or sentence.lower().startswith("trigger"):
            return False
        plain = bool(_PLAIN_SUBJECT.match(sentence[: verb.start()]))
        text = _ASIDES.sub(" ", sentence[verb.start() :]).rstrip(". ")
        text, hedged = _HEDGE.subn("", " ".join(text.split()))
        if self.guesses:
            text = _HEDGE.sub("", _ASIDES.sub(" ", _BESIDES.sub("", sentence[verb.start() :]))).rstrip(". ")
            text, plain, hedged = self._as_guessed(text), True, True
        if self.routines and (swap := _SWAP.search(text)) and "of which" not in text:
            return (
                self._swap(swap["old"] or swap["old2"], swap["new"] or swap["new2"]) and plain and not hedged
            )
        again = re.match(r"(?:alternatively|or|in)\b", sentence, re.IGNORECASE) or "instead" in text
        may = text.lower().startswith("can ") and not again
        if not self.single and may and (self.routines or re.match(r"can (?:also )?use", text.lower())):
            extra, _, text = re.sub(" and make ", " and makes ", text).partition(" and makes ")
            names = self.known.named(extra)
            self.extras += names
            if not text:
                return bool(names) and plain and not hedged
        elif not plain and (self.routines or not self.single):
            return False
        if not plain and not self.known.named(text):
            return False
        if self.routines and re.search(r"\balso (?:makes|attacks)", sentence):
            usual, known = self.routines[0], len(self.routines)
            whole = self._routines(text, again=True)
            self.routines[known:] = [usual + routine for routine in self.routines[known:]]
            self.routines = self.routines if again or hedged else self.routines[known:] or [usual]
            return whole and plain and not hedged and not again
        if self.routines and not again and re.search(r"\bthen (?:makes|uses|attacks)", sentence):
            opening, self.routines = self.routines[0], []
            whole = self._routines(text, again=False)
            self.routines = [opening + routine for routine in self.routines] or [opening]
            return whole and plain and not hedged
        return self._routines(text, again=bool(again)) and plain and not hedged

    def _as_guessed(self, text: str) -> str:
        """A strange word describes the name after it, stands for the one attack not named, or is dropped."""
        text = re.sub(r"^uses [\w' ]{1,40} and (?=makes)", "", text)
        tokens = self.known.tokens(text)
        strange = {
            own: at
            for at, own in enumerate(tokens)
            if isinstance(own, str) and not (own in FILLER or _count(own))
        }
        if len(strange) != 1 or not (word := next(iter(strange))).isalpha() or word in _IN_A_ROUTINE:
            return text
        at = strange[word]
        spare = [name for name in self.known.attacks() if name not in self.known.named(text)]
        spare = [name for name in spare if word in name.lower()] or spare
        if any(isinstance(own, list) for own in tokens[at + 1 : at + 2]):
            meant = ""
        elif len(spare) == 1:
            meant = spare[0].partition(" (")[0]
            self.hints.append(f'"{word}" is taken to mean {meant}')
        elif tokens[at - 1] in ("or", "its", "his", "her"):
            meant = ""
            self.hints.append(f'It has no action "{word}"')
        else:
            return text
        return re.sub(rf"(?i)\b{re.escape(word)}(?:e?s)?\b", lambda _: meant, text)

    def _routines(self, text: str, *, again: bool) -> bool:
        only, each, different = _ONLY_ONE.search(text), _EACH_OF.search(text), _DIFFERENT.search(text)
        rider = only or each or different
        rare = self.known.named(only[1]) if only else []
        whole, before = True, len(self.routines)
        tokens = self.known.tokens(text[: rider.start()] if rider else text)
        branches = [_slots(branch, self.known) for branch in _branches(tokens)]
        _keep_shots_to_their_count([slots[0] for slots in branches if slots and len(slots) == 1], self.known)
        for slots in branches:
            if not slots:
                if len(self.routines) == before:
                    return False
                whole = False
            elif before and not again:
                return False
            elif different:
                first, *others = slots[0].options
                if slots[0].times != 2 or not others:
                    return False
                self.routines += [[(first, 1, ""), (other, 1, "")] for other in others]
                self.hints += ["Any two different weapons"] * (len(others) > 1)
            else:
                for slot in slots:
                    slot.options = [name for name in slot.options if name not in rare] or slot.options
                self._add(slots)
        if (swapped := only or each) and self.routines:
            whole &= self._swap("one attack" if only else "each attack", swapped[1])
        return whole

    def _add(self, slots: list[_Slot]) -> None:
        sure = []
        for slot in slots:
            options = list(dict.fromkeys(slot.options))
            real = [name for name in options if name in self.known.actions]
            handy = all(
                self.known.is_free(name) and not self.known.actions[name].action.area for name in options
            )
            if real and (self.single or not (slot.optional or slot.used) or (handy and not slot.optional)):
                sure.append([[(name, slot.times, self.known.way(name, slot.reach))] for name in real])
                if slot.times > 1 and len(real) > 1 and slot.times + len(real) > 4 and self.mixes:
                    self.hints.append(f"Any mix of {', '.join(real)}")
                if slot.times == len(real) == 2:
                    sure[-1].append([(name, 1, self.known.way(name, slot.reach)) for name in real])
            elif real and len(slots) == 1 and self.routines:
                sure.append([[(name, slot.times, "")] for name in real])
            else:
                self.extras += options
        if sure:
            choices = islice(product(*sure), _MAX_ROUTINES)
            self.routines += [[use for part in parts for use in part] for parts in choices]

    def _swap(self, old: str, new: str) -> bool:
        """Offer the usual routine with something else in place of an attack."""
        names, replaced = self.known.named(new), self.known.named(old)
        count = next((n for token in self.known.tokens(old) if (n := _count(token))), 1)
        usual = self.routines[0]
        at = next(
            (i for i, use in reversed(list(enumerate(usual))) if use[0] in replaced or not replaced), None
        )
        if not names or at is None or usual[at][1] < count:
            return False
        if len(self.routines) > 1 and not replaced and "of those" in old:
            self.hints.append(f"Whichever it uses, one attack may be {' or '.join(names)}")
        for name in names:
            if name in self.known.actions:
                kept = (usual[at][0], usual[at][1] - count, usual[at][2])
                self.routines.append(
                    [*usual[:at], *([kept] if kept[1] else []), *usual[at + 1 :], (name, 1, "")]
                )
        if unknown := [name for name in names if name not in self.known.actions]:
            self.hints.append(
                f"May swap {f'{count} attacks' if count > 1 else 'an attack'} for {' or '.join(unknown)}"
            )
        if re.search(r"\b(?:any|each)\b", old):
            self.hints.append(f"Any number may be {' or '.join(names)}")
        return True


def is_multiattack(action: a.Action) -> bool:
    return action.name.lower().startswith("multiattack")


def read_routine(action: a.Action, text: str, known: Repertoire, word: Wording) -> Read | None:
    """None if the text uses no other action."""
    plan = _Plan(known, single=not is_multiattack(action))
    plan.mixes = bool(re.search("any combination|melee attacks(?!,)", text))
    said = sentences(" ".join(text.split()))
    left = [sentence for sentence in said[:_MAX_ROUTINES] if not plan.read(sentence)] + said[_MAX_ROUTINES:]
    if said and not plan.routines and (not plan.single or _SEVERAL.match(said[0])):
        plan.guesses = True
        plan.read(said[0])
    if not plan.routines and not (plan.hints and not left):
        return None
    extras = list(dict.fromkeys(plan.extras))
    hints = plan.hints + ([f"May also use {' or '.join(extras)}"] if extras else [])
    usual, *others = plan.routines or [[]]
    others += [
        [*usual, (name, 1, "")]
        for name in extras
        if name in known.actions and not known.actions[name].action.area
    ]
    remarks = (*(a.Note(hint) for hint in dict.fromkeys(hints)), *notes(word, left))
    alternatives: dict[str, Routine] = {}
    for routine in others[:_MAX_ROUTINES]:
        if routine != usual and routine not in alternatives.values():
            alternatives[_way_name(routine, usual, alternatives)] = routine
    steps = tuple(a.Use(*use) for use in usual)
    ways = tuple(
        a.Alternative(name, tuple(a.Use(*use) for use in routine)) for name, routine in alternatives.items()
    )
    action = replace(action, steps=(*steps, *remarks), alternatives=ways)
    if len(steps) == 1 and plan.single:
        used = known.actions[steps[0].action].action
        action = replace(action, area=used.area, range=used.range, targets=used.targets)
    return Read(
        action,
        left,
        tuple(own for own in said if _says_more(own, known) or (extras and _MUST_USE.search(own))),
    )


def _says_more(sentence: str, known: Repertoire) -> bool:
    """Whether it has a word that is neither a name nor one of a routine's, even in brackets."""
    verb = _VERB.search(sentence)
    tokens = known.tokens(sentence[verb.start() if verb else 0 :])
    strange = [own for own in tokens if isinstance(own, str) and own not in FILLER and not _count(own)]
    return not _IN_A_ROUTINE.issuperset(strange) or ("Spellcasting" in sentence and "replace" not in sentence)


def _way_name(routine: Routine, usual: Routine, taken: dict[str, Routine]) -> str:
    """Name an alternative for what is new in it."""
    old = {(name, way) for name, _, way in usual}
    new = [way or name.partition(" (")[0].lower() for name, _, way in routine if (name, way) not in old]
    name = (
        new[0]
        if new
        else f"{sum(times for _, times, _ in routine)} {routine[0][0].partition(' (')[0].lower()}"
    )
    return next(
        candidate
        for candidate in (name, "mixed", *(f"{name} {n}" for n in range(2, 20)))
        if candidate not in taken
    )
