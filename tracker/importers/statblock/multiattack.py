"""Actions that are made of other actions: a multiattack, or a legendary "makes one tail attack"."""

import re
from dataclasses import dataclass, field
from itertools import islice, product

from msgspec.structs import replace

from tracker.dice import parse
from tracker.importers.statblock.actions import Read, Wording, notes
from tracker.importers.statblock.prose import AMOUNT, COUNT, dice_in, number, pattern, sentences
from tracker.importers.statblock.repertoire import FILLER, WORD, Repertoire, unbracketed
from tracker.importers.statblock.routine_grammar import MAX_ROUTINES, MAX_TIMES, Slot, count_of, routines_in
from tracker.importers.statblock.routine_wording import in_routine_words
from tracker.model import action as a

Routine = list[tuple[str, int, str]]
"""Actions, each with how often and in which way it is used."""

_VERB = pattern(
    r"\b(?:(?:can|may) (?:also |then |instead )?)?(?:makes?|uses?|casts(?= [\w ]{1,50} twice)"
    r"|takes(?= \w+ \w+ attacks)"
    r"|attacks?(?= (?:twice|once|\w+ times))|attacks(?= with)|(?<=can )attack(?= with)|replace)\b"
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
    r"| (?:in|with|as) (?:one|an?|a single) action|(?<=and )up to |spellcasting to cast "
    r"|\bthen\b(?= makes?| uses?| attacks| can)(?<!\w then)(?<!, then)|(?<=and )then\b|(?<=can )then\b"
)
_HEDGE = pattern(
    r"(?:,? (?:if|but(?! (?:it )?can [\w' -]{1,40} only once)|against|when|while|unless|provided)|; on "
    r"(?:a )?hit)\b.*"
)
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
_SOMETIMES = pattern(
    r"(?:if|while|when) (?![^,]*\b(?:hits?|reduces?|kills?)\b)[^,]{1,80}, (?:[\w'-]+ ){1,3}?"
    r"(?:instead )?makes (?:two|three|four|five) (?!.*\b(?:extra|additional|more|bonus action)\b)"
)
_MUST_USE = pattern(r"(?<!can )(?<!may )\buses\b(?![^.]*\bif\b)")
_SUBJECT = pattern(r"^the \w+ (?=(?:two|three|four) )")
_SWAP = pattern(
    r"replace (?P<old>[\w' -]{1,60}?) with (?P<new>.{1,200})"
    r"|(?:use|make) (?P<new2>.{1,80}?) (?:in place|instead) of (?P<old2>.{1,80})"
)
_ONLY_SOME = pattern(
    rf", (?:only |no more than |up to |at most )?(?P<most>{COUNT}) of which (?:can|may) be "
    rf"(?P<names>.{{1,60}})"
    r"|, but (?:it )?can (?:use |make )?(?P<once>[\w' -]{1,40}) only once"
)
_UP_TO = pattern(r"\b(?:up to|or|any|each|either)\b")
_OTHER_COUNT = pattern(
    rf"(?:attacks(?: with [\w' ]{{1,30}}?)?(?: \(|,? or |, )(?:or )?(?:makes )?(?P<count>{COUNT})"
    r"(?: attacks)?"
    r"(?= (?:if|when|while|during|in|with) (?!its|his|her|the|an?\b)| (?:if|when|while) )"
    rf"|\. (?:if|when|while) [^.,]{{1,80}}, [\w ]{{1,30}} makes? (?P<later>{COUNT})(?: attacks)?"
    r"(?: instead)?\.)"
)
_ROLLED_COUNT = pattern(rf"(?<=makes )(?=[\d (]{{1,6}}d\d){AMOUNT}(?= [\w' -]{{0,40}}attacks)")
_OPEN_COUNT = pattern(
    r"(?:as many|a number of|any combination of) (?P<what>[\w' -]{0,50}attacks?(?: with [\w' -]{1,40}?)?)"
    r" (?P<count>(?:as (?:it|he|she) has|equal to) [^.,]{1,80})"
)
_BRACKETS = pattern(r"(?<=attacks) \(([^()]{1,80})\)")
_EACH_OF = pattern(r", (?:each|any|one) of which it can replace with (.{1,60})")
_DIFFERENT = pattern(r", each (?:one )?with a different weapon")
_LONGEST_SENTENCE = 500  # characters


def _keep_shots_to_their_count(choices: list[Slot], known: Repertoire) -> None:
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
        sentence = _BRACKETS.sub(self._listed, sentence)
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
        elif self.routines and not self.single and _SOMETIMES.match(sentence):
            self._routines(text, again=True)
            return False  # the GM judges when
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

    def _listed(self, brackets: re.Match[str]) -> str:
        """In "three attacks (two claws, one bite)" the brackets are no aside."""
        tokens = self.known.tokens(brackets[1])
        words = [token for token in tokens if isinstance(token, str)]
        lists = len(words) < len(tokens) and all(word in FILLER or count_of(word) for word in words)
        return f": {brackets[1]}" if lists else brackets[0]

    def _as_guessed(self, text: str) -> str:
        """A strange word describes the name after it, stands for the one attack not named, or is dropped."""
        text = re.sub(r"^uses [\w' ]{1,40} and (?=makes)", "", text)
        tokens = self.known.tokens(text)
        strange = {
            own: at
            for at, own in enumerate(tokens)
            if isinstance(own, str) and not (own in FILLER or count_of(own))
        }
        counts = [own for own in tokens if isinstance(own, str) and count_of(own)]
        several = len(counts) == 1 < count_of(counts[0]) and "attack" in tokens
        sole = self.known.attacks()
        if several and len(strange) > 1 == len(sole) and _IN_A_ROUTINE.isdisjoint(strange):
            self.hints.append(f"Its attacks are taken to be {sole[0]}")
            return f"makes {counts[0]} attacks"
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
        only, each, different = _ONLY_SOME.search(text), _EACH_OF.search(text), _DIFFERENT.search(text)
        rider = only or each or different
        rare = self.known.named(only["names"] or only["once"]) if only else []
        whole, before = True, len(self.routines)
        tokens = self.known.tokens(text[: rider.start()] if rider else text)
        branches = routines_in(tokens, self.known)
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
        if only and self.routines:
            whole &= self._swap(f"up to {only['most'] or 1} attacks", only["names"] or only["once"])
        elif each and self.routines:
            whole &= self._swap(f"{each[0].split()[1]} attack", each[1])
        return whole

    def _add(self, slots: list[Slot]) -> None:
        sure = []
        # With no attack beside them, the actions that it uses are the routine, whatever their limits.
        only_uses = len(slots) > 1 and all(slot.used and not slot.optional for slot in slots)
        for slot in slots:
            options = list(dict.fromkeys(slot.options))
            real = [name for name in options if name in self.known.actions]
            handy = all(
                self.known.is_free(name) and not self.known.actions[name].action.area for name in options
            )
            if real and (
                self.single or only_uses or not (slot.optional or slot.used) or (handy and not slot.optional)
            ):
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
            choices = islice(product(*sure), MAX_ROUTINES)
            self.routines += [[use for part in parts for use in part] for parts in choices]

    def _swap(self, old: str, new: str) -> bool:
        """Offer the usual routine with something else in place of an attack."""
        names, replaced = self.known.named(new), self.known.named(old)
        count = next((n for token in self.known.tokens(old) if (n := count_of(token))), 1)
        usual = self.routines[0]
        at = next(
            (i for i, use in reversed(list(enumerate(usual))) if use[0] in replaced or not replaced), None
        )
        if not names or at is None or usual[at][1] < count:
            return False
        if len(self.routines) > 1 and not replaced and "of those" in old:
            self.hints.append(f"Whichever it uses, one attack may be {' or '.join(names)}")
        one_for_one = bool(_UP_TO.search(old))
        most = usual[at][1] if re.search(r"\b(?:both|all|more)\b", old) else count
        for name in (name for name in names if name in self.known.actions and name != usual[at][0]):
            several = (
                one_for_one or (most > count and new.rstrip().endswith("attacks"))
            ) and self.known.is_free(name)
            for times in range(1, most + 1) if several else [1 if one_for_one else most]:
                kept = (usual[at][0], usual[at][1] - times, usual[at][2])
                new_use = (name, times if several or new.rstrip().endswith("attacks") else 1, "")
                self.routines.append([*usual[:at], *([kept] if kept[1] else []), *usual[at + 1 :], new_use])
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
    text = printed = in_routine_words(" ".join(text.split()))
    rolled, open_count = _ROLLED_COUNT.search(text), not plan.single and _OPEN_COUNT.search(text)
    if rolled:
        text = f"{text[: rolled.start()]}one{text[rolled.end() :]}"
    elif open_count:
        text = f"{text[: open_count.start()]}one {open_count['what']}{text[open_count.end() :]}"
        plan.hints.append(
            f"One of its attacks: it makes {'as many ' * (open_count['count'][0] == 'a')}"
            f"{'a number ' * (open_count['count'][0] == 'e')}{open_count['count']}"
        )
    if other_count := _OTHER_COUNT.search(text):
        text = text if other_count["later"] else _without_count(text, other_count)
    said = sentences(text)
    left = [sentence for sentence in said[:MAX_ROUTINES] if not plan.read(sentence)] + said[MAX_ROUTINES:]
    if said and not plan.routines and (not plan.single or _SEVERAL.match(said[0])):
        plan.guesses = True
        plan.read(said[0])
    if not plan.routines and not (plan.hints and not left):
        return None
    extras = list(dict.fromkeys(plan.extras))
    hints = plan.hints + ([f"May also use {' or '.join(extras)}"] if extras else [])
    usual, *others = plan.routines or [[]]
    if other_count and len(usual) == 1:
        times = min(number(other_count["count"] or other_count["later"]), MAX_TIMES)
        others.append([(usual[0][0], times, usual[0][2])])
    if other_count or open_count:
        left = sentences(printed)
    others += [
        [*usual, (name, 1, "")]
        for name in extras
        if name in known.actions and not known.actions[name].action.area
    ]
    remarks = (*(a.Note(hint) for hint in dict.fromkeys(hints)), *notes(word, left))
    alternatives: dict[str, Routine] = {}
    for routine in others[:MAX_ROUTINES]:
        if routine != usual and routine not in alternatives.values():
            alternatives[_way_name(routine, usual, alternatives)] = routine
    steps = tuple(a.Use(*use) for use in usual)
    ways = tuple(
        a.Alternative(name, tuple(a.Use(*use) for use in routine)) for name, routine in alternatives.items()
    )
    if rolled:
        if not (len(steps) == 1 and (drawn := _as_often_as_rolled(steps[0], dice_in(rolled[0])))):
            return None
        return Read(replace(action, steps=(drawn, *remarks)), left)
    action = replace(action, steps=(*steps, *remarks), alternatives=ways)
    if len(steps) == 1 and plan.single:
        used = known.actions[steps[0].action].action
        action = replace(action, area=used.area, range=used.range, targets=used.targets)
    return Read(
        action,
        left,
        tuple(own for own in said if _says_more(own, known) or (extras and _MUST_USE.search(own))),
    )


def _without_count(text: str, other: re.Match[str]) -> str:
    """Up to the count that holds only sometimes, and from the end of its clause."""
    start = re.sub(r"(?: \(|,? or |, )(?:or )?(?:makes )?$", "", text[: other.start("count")])
    end = re.compile(r"\)|(?=\.)|$").search(text, other.end())
    return start + text[end.end() if end else len(text) :]


def _as_often_as_rolled(use: a.Use, dice: str) -> a.Chance | None:
    if not dice:
        return None
    roll = parse(dice)
    least = roll.flat + sum(pool.count for pool in roll.pools)
    most = roll.flat + sum(pool.count * pool.sides for pool in roll.pools)
    bands = (a.Band(times, (replace(use, times=times),)) for times in range(least, most + 1))
    return a.Chance(dice, tuple(bands)) if 0 < least <= most <= MAX_TIMES else None


def _says_more(sentence: str, known: Repertoire) -> bool:
    """Whether it has a word that is neither a name nor one of a routine's, even in brackets."""
    verb = _VERB.search(sentence)
    tokens = known.tokens(sentence[verb.start() if verb else 0 :])
    strange = [own for own in tokens if isinstance(own, str) and own not in FILLER and not count_of(own)]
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
    uses = sum(times for own, times, _ in routine if own.lower().startswith(name))
    return next(
        candidate
        for candidate in (
            name,
            *[f"{uses} {name}"] * (uses > 1),
            "mixed",
            *(f"{name} {n}" for n in range(2, 20)),
        )
        if candidate not in taken
    )
