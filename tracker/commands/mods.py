"""MOD: the circumstances that the GM adds to a d20 test."""

from collections.abc import Collection

from msgspec.structs import replace

from tracker.dice import parse
from tracker.errors import Refused
from tracker.grammar.amounts import is_amount
from tracker.grammar.prefixes import choose, matches
from tracker.grammar.words import Words
from tracker.model.commands import NO_MODS, Mods
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.rolling import merged

MAX_BONUSES = 20

_WORDS = {
    "adv": Mods(advantage=True),
    "dis": Mods(disadvantage=True),
    "near": Mods(distance="near"),
    "far": Mods(distance="far"),
    "prof": Mods(proficient=True),
    "expert": Mods(expert=True),
    "halfprof": Mods(half_proficient=True),
    "success": Mods(ruling=True),
    "failure": Mods(ruling=False),
    "crit": Mods(critical=True),
    "nonlethal": Mods(knock_out=True),
}
_LONG = {"advantage": "adv", "disadvantage": "dis"}


def covers(rules: RuleSet) -> list[str]:
    return [name for name, condition in rules.conditions.items() if condition.cover]


def take_mod(words: Words, rules: RuleSet, so_far: Mods, options: Collection[str] = ()) -> Mods | None:
    """Add one MOD, if one comes next. `options` are the alternatives and traits that may be named."""
    word = words.peek()
    if word in ("+", "-") and is_amount(words.peek(1)):
        return _with_bonus(so_far, words.take_raw() + words.take_raw())
    if word[:1] in ("+", "-") and is_amount(word):
        return _with_bonus(so_far, words.take_raw())
    if word in _LONG:
        return merged(so_far, _WORDS[_LONG[words.take_raw()]])
    if keyword := words.accept(*_WORDS):
        return merged(so_far, _WORDS[keyword])
    if word == "points" and words.at_number(1):
        words.at += 1
        return replace(so_far, points=words.number("the points", 1))
    if word == "into":
        from tracker.library.lookup import creature_names, find_creature

        words.at += 1
        return replace(
            so_far,
            form=find_creature(rules, words.maybe_pick(creature_names(rules)) or words.take("a creature")),
        )
    if plain := words.accept(*(name for name in covers(rules) if " " not in name and name != "cover")):
        return _with_cover(so_far, plain)
    if words.peek(1) == "cover" and matches(word, covers(rules)):
        words.at += 2
        return _with_cover(so_far, choose(word, covers(rules), "a kind of cover"))
    words.expect(lambda: covers(rules))
    if covers(rules) and words.accept("cover"):
        return _with_cover(so_far, covers(rules)[0])
    if option := words.maybe_pick(options):
        return merged(so_far, Mods(options=(option,)))
    return None


def _with_cover(mods: Mods, cover: str) -> Mods:
    if mods.cover not in ("", cover):
        raise Refused(f"A command grants one of {mods.cover} and {cover}. Give the other with cond.")
    return replace(mods, cover=cover)


def _with_bonus(mods: Mods, text: str) -> Mods:
    if len(mods.bonuses) == MAX_BONUSES:
        raise Refused(f"A command may have at most {MAX_BONUSES} bonuses.")
    return replace(mods, bonuses=(*mods.bonuses, parse(text).text))


def take_mods(words: Words, rules: RuleSet, so_far: Mods = NO_MODS, options: Collection[str] = ()) -> Mods:
    while more := take_mod(words, rules, so_far, options):
        so_far = more
    return so_far


def mods_words(mods: Mods) -> list[str]:
    """The words that would give these MODs."""
    long = {short: word for word, short in _LONG.items()}
    named = [long.get(word, word) for word, meaning in _WORDS.items() if merged(mods, meaning) == mods]
    bonuses = [bonus if bonus.startswith("-") else f"+{bonus}" for bonus in mods.bonuses]
    choices = (mods.cover, mods.points and f"{mods.points} points", mods.form and f"into {mods.form.name}")
    return [
        *named,
        *bonuses,
        *mods.options,
        *[f"for {mods.weapon}"] * bool(mods.weapon),
        *(choice for choice in choices if isinstance(choice, str) and choice),
    ]
