"""The grammar of a routine: counts and names, joined by "and" and "or", under a total that they must meet."""

from dataclasses import dataclass, field, replace
from itertools import islice, product

from tracker.importers.statblock.prose import NUMBERS
from tracker.importers.statblock.repertoire import FILLER, Repertoire, Token

MAX_ROUTINES = 8
MAX_TIMES = 12
_JOINTS = ("and", "or", ",", ":")


@dataclass
class Slot:
    """So many uses of any of these actions."""

    times: int = 0
    options: list[str] = field(default_factory=list)
    reach: str = ""
    used: bool = False  # "uses X", as against "makes an X attack"
    optional: bool = False


@dataclass
class _Phrase(Slot):
    """The words between two joints."""

    joint: str = ""  # before it. It is empty where one was left out, as in "claw/claw/bite"
    comma: bool = False  # before its joint
    verb: bool = False
    either: bool = False
    attack: bool = False  # it has that word
    means: bool = False  # its name follows that word, as in "two attacks with its claws"
    trails: bool = False  # its count follows its name, as in "uses its ray twice"
    strange: bool = False

    @property
    def empty(self) -> bool:
        return not (self.times or self.options or self.reach or self.attack or self.strange)

    @property
    def bare(self) -> bool:
        """It has no count or verb of its own, and so goes on from the one before."""
        return not (self.times or self.verb)


def count_of(token: Token) -> int:
    if isinstance(token, list):
        return 0
    return NUMBERS.get(token) or (int(token) if token.isascii() and token.isdigit() and len(token) < 3 else 0)


def routines_in(tokens: list[Token], known: Repertoire) -> list[list[Slot] | None]:
    """Each routine that the words offer. None stands for one that is strange, or that does not add up."""
    found: list[list[Slot] | None] = []
    # In "one bite, two claws, or three spikes", only a total can tell what the first comma means.
    for commas_choose in (True, False):
        phrases = _with_commas_read(_phrases(tokens), choose=commas_choose)
        phrases = _with_options_joined(phrases, mixes="combination" in tokens)
        found = [routine for branch in _branches(phrases) for routine in _routines(branch, known)]
        if all(found):
            break
    return found


def _phrases(tokens: list[Token]) -> list[_Phrase]:
    phrases = [_Phrase()]
    for at, token in enumerate(tokens):
        last = phrases[-1]
        if isinstance(token, list):
            if last.options:
                phrases.append(last := _Phrase())
            last.options, last.means = list(token), last.attack
        elif count := count_of(token):
            follows = token in ("once", "twice", "thrice") or tokens[at + 1 : at + 2] == ["time"]
            if last.times or (last.options and not follows):
                phrases.append(last := _Phrase())
            last.times, last.trails = count, bool(last.options)
        elif token in _JOINTS:
            if not last.empty:
                phrases.append(last := _Phrase())
            last.comma |= token in ",:"
            last.joint = token if last.joint in ("", ",") or token == "or" else last.joint
        else:
            _note(last, token)
    return [phrase for phrase in phrases if not phrase.empty]


def _note(phrase: _Phrase, word: str) -> None:
    if word in ("make", "use") and not (phrase.times or phrase.options):
        phrase.verb, phrase.used = True, word == "use"
    phrase.reach = word if word in ("melee", "ranged") else phrase.reach
    phrase.attack |= word in ("attack", "strike")
    phrase.either |= word == "either"
    phrase.optional |= word == "can"
    phrase.strange |= word not in FILLER


def _with_commas_read(phrases: list[_Phrase], *, choose: bool) -> list[_Phrase]:
    """A comma means what the list's last joint does. After a total, it opens the list."""
    meant = "and"
    for at in range(len(phrases) - 1, 0, -1):
        before, phrase = phrases[at - 1], phrases[at]
        if phrase.joint in ("and", "or"):
            meant = phrase.joint if choose or phrase.bare else "and"
        elif phrase.joint != ":":
            opens = before.times and not before.options and (before.attack or not phrase.comma or at == 1)
            closes = phrase.verb and phrase.comma and not phrase.bare and meant == "or" and not opens
            lists = before.joint in ("", ",", ":") and not (opens and before.reach and phrase.reach)
            if opens and (lists or not phrase.times):
                phrase.joint = ":"
            else:
                phrase.joint = meant if phrase.comma and not closes else "and"
            phrase.comma = False
    return phrases


def _with_options_joined(phrases: list[_Phrase], *, mixes: bool) -> list[_Phrase]:
    """In "two claw or bite attacks", one count serves both."""
    joined = phrases[:1]
    for phrase in phrases[1:]:
        last = joined[-1]
        closed = last.trails or (last.attack and last.options and not (last.means or phrase.attack or mixes))
        if phrase.joint == "or" and phrase.trails and not (phrase.verb or phrase.comma or last.times):
            last.options += phrase.options  # "casts one spell or the other twice"
            last.times, last.trails = phrase.times, True
        elif phrase.strange and phrase.bare:  # "uses its roar, or until it rests" is no choice of routines
            last.strange = True
        elif closed or not (phrase.bare and (phrase.joint == "or" or (mixes and phrase.joint == "and"))):
            joined.append(phrase)
        elif bool(last.options) == bool(phrase.options):
            last.options += phrase.options
            last.reach = last.reach if last.reach == phrase.reach or last.options else ""
            last.attack, last.strange = last.attack or phrase.attack, last.strange or phrase.strange
        else:  # "two melee attacks or its breath"
            joined.append(replace(phrase, times=last.times if phrase.attack else 1))
    return joined


@dataclass
class _Branch:
    """One of a sentence's routines. Each of its places has one phrase, or several to choose from."""

    places: list[list[_Phrase]]
    total: _Phrase | None = None
    counted_from: int = 0  # the first place that the total is of


def _branches(phrases: list[_Phrase]) -> list[_Branch]:
    branches = [_Branch([])]
    shared = False  # the places that are being read belong to every branch
    for at, phrase in enumerate(phrases):
        branch, following = branches[-1], phrases[at + 1 : at + 2]
        if phrase.joint == "or" and branch.places:
            if _is_a_choice_within(branch, phrase):
                branch.places[-1].append(phrase)
                continue
            opening = [place for place in branch.places[:-1] if place[0].used]
            branch, shared = _Branch([] if phrase.verb or phrase.comma else opening), False
            branches.append(branch)
        elif len(branches) > 1 and len(branch.places) == 1 and not branch.total:
            alike = all(own.places[-1][0].times == branch.places[0][0].times for own in branches)
            shared = phrase.comma or (phrase.used and alike and len(branches[0].places) == 1)
        if phrase.times and not phrase.options and following and following[0].joint == ":":
            branch.total, branch.counted_from = phrase, len(branch.places)
            continue
        if phrase.times > 1 and phrase.means and not branch.total and _lists_weapons(following):
            branch.total, branch.counted_from = replace(phrase, options=[]), len(branch.places)
            phrase.times = 0
        place = [phrase]
        for own in branches if shared else [branch]:
            own.places.append(place)
    return branches


def _lists_weapons(following: list[_Phrase]) -> bool:
    """As "and bite" does after "two attacks with its claws"."""
    return any(own.joint == "and" and own.bare and own.options and not own.attack for own in following)


def _is_a_choice_within(branch: _Branch, phrase: _Phrase) -> bool:
    """Whether an "or" is about the last place alone."""
    last = branch.places[-1][0]
    if len(branch.places) < 2 or phrase.verb:
        return False
    if phrase.bare and not phrase.comma:
        return True
    if (
        branch.total
        and not (phrase.comma or phrase.reach)
        and last.times == phrase.times != branch.total.times
    ):
        return True
    return last.either and not (last.options and last.times and last.means)


def _routines(branch: _Branch, known: Repertoire) -> list[list[Slot] | None]:
    chosen = islice(product(*branch.places), MAX_ROUTINES)
    return [_slots(list(phrases), branch, known) for phrases in chosen]


def _slots(phrases: list[_Phrase], branch: _Branch, known: Repertoire) -> list[Slot] | None:
    total, slots, counted = branch.total, list[Slot](), list[Slot]()
    if any(phrase.strange for phrase in (*phrases, *filter(None, [total]))):
        return None
    used = optional = False
    for at, phrase in enumerate(phrases):
        under = total if at >= branch.counted_from and not (phrase.verb and counted) else None
        used = phrase.used if phrase.verb else used and not (phrase.attack or under)
        optional |= phrase.optional and bool(slots)
        reach = phrase.reach or (under.reach if under else "")
        if not (phrase.options or (phrase.times and (phrase.attack or phrase.reach or under))):
            if phrase.attack and not phrase.times:  # the verb of "attacks: one bite and…"
                continue
            return None
        is_use = used and not phrase.attack and not under
        slots.append(Slot(phrase.times, phrase.options or known.attacks(reach), reach, is_use, optional))
        counted += slots[-1:] if under else []
    if total and len(counted) == 1 and not counted[0].times:
        counted[0].times = total.times
    for slot in slots:
        slot.times = slot.times or 1
    if total and total.times != sum(slot.times for slot in counted):
        return None
    return slots if slots and all(slot.options and slot.times <= MAX_TIMES for slot in slots) else None
