"""Of whom the prose speaks: the creature itself, or others, and which of those."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.importers.pathfinder.block import our_word
from tracker.importers.pathfinder.phrases import CONDITIONS, SIZES, pattern
from tracker.model import action as a
from tracker.model.predicate import Combination, When

SELF = r"§[\w-]+(?:'-[\w-]+)?"  # as `marked` leaves a mention of the creature itself
OTHER = r"(?:creature|target|victim|foe|opponent|attacker)s?|enem(?:y|ies)"
_KINDS = (
    "aberration|animal|beast|celestial|construct|dragon|elemental|fey|fiend|fungus|fungi|genie|giant"
    "|humanoid|monitor|ooze|plant|undead"
)
_QUALITY = (
    rf"(?:living|(?:un)?holy|(?:{_KINDS})s?|non-?(?:cloud |stone )?[a-z]{{3,}}"
    rf"|(?:{SIZES}) (?:or|and) (?:smaller|larger)|{CONDITIONS})"
)
QUALITIES = rf"{_QUALITY}(?:(?:,? or |,? and |,? ){_QUALITY}){{0,4}}"
# Such as "each living creature", or "any non-goblin".
SOME = pattern(
    rf"\b(?<!\bthe )(?!grabbed)({QUALITIES}) (?:{OTHER})\b|(?<=\b[a] )(non-\w+)|"
    r"(?:(?<=\bany )|(?<=\beach )|^)(non-(?:cloud |stone )?\w+)"
)
HELD: When = (Combination(any=("other held grabbed", "other held restrained")),)
_LIVING: When = ("not other is undead", "not other is construct")
_NO_NAMES = {"air", "earth", "fire", "water", "wood", "metal", "holy", "unholy", "animal", "plant", "undead"}


def marked(text: str, name: str, traits: Iterable[str]) -> str:
    """With each mention of the creature itself as one word, which `SELF` matches."""
    words = re.findall(r"[\w-]+(?:'-[\w-]+)?", name.partition(" (")[0]) or ["self"]
    kinds = set(traits) - _NO_NAMES
    acts = re.search(rf"(?i)\bthe {re.escape(words[0])} (?:can|makes|gains|attempts)\b", text)
    heads = "|".join(map(re.escape, sorted({words[-1], *kinds, *words[:1] * bool(acts)})))
    # "A fiend" may be any, but "a ghoul", where that is its trait, is this one.
    names = "|".join(map(re.escape, sorted({words[-1], *kinds.intersection(word.lower() for word in words)})))
    own, whole = "|".join(map(re.escape, words)), re.escape(" ".join(words))
    mention = (
        rf"\b(?:(?:the|this|that) (?:(?!other|target)[a-z]+ (?={re.escape(words[-1])}))?"
        rf"(?:(?:{own}) )*(?:{heads})s?|an? (?:(?:{own}) )*(?:{names})|(?-i:{whole})s?)"
        rf"\b(?! creature|-)"
    )
    return pattern(mention).sub(lambda found: "§" + found[0].replace(" ", "_"), text.replace("§", ""))


def as_printed(text: str) -> str:
    return re.sub(SELF, lambda found: found[0][1:].replace("_", " "), text)


def fitting(qualities: str) -> When:
    """What must be so of the other creature, from words that match `QUALITIES`."""
    clauses: list[str | Combination] = []
    kinds: list[str | Combination] = []
    for word in re.findall(_QUALITY, qualities.lower()):
        if word == "living":
            kinds.append(Combination(all=_LIVING))
        elif word == "holy":  # a type is searched for its letters
            kinds.append(Combination(all=("other is holy", "not other is unholy")))
        elif word.startswith("non"):
            clauses.append(f"not other is {re.sub('^non-?|(?<![su])s$', '', word)}")
        elif word.endswith(("smaller", "larger")):
            clauses.append(f"other size {'<=' if 'smaller' in word else '>='} {word.split()[0]}")
        elif re.fullmatch(CONDITIONS, word):
            kinds.append(f"other {our_word(word)}")
        else:
            kinds.append(f"other is {'fungus' if word.startswith('fung') else word.removesuffix('s')}")
    if len(kinds) > 1 and not re.search(" or | and |,", qualities):
        return (*clauses, *kinds)
    return (*clauses, *([Combination(any=tuple(kinds))] if len(kinds) > 1 else kinds))


def limited(step: a.Step, when: When) -> a.Step:
    return replace(step, when=(*when, *(clause for clause in step.when if clause not in when)))


def of_itself(when: When) -> When:
    """The same clauses, asked by the other creature of itself."""
    return tuple(
        clause.replace("other held ", "bears ").replace("other ", "")
        if isinstance(clause, str)
        else Combination(of_itself(clause.all), of_itself(clause.any), of_itself(clause.none))
        for clause in when
    )


def on_itself(step: a.Step) -> a.Step:
    """A step for a target, as one that its target sets off on itself."""
    step = replace(step, when=of_itself(step.when))
    if isinstance(step, a.AddEffect) and isinstance(step.level, str):
        step = replace(step, level=step.level.replace("other ", ""))
    return a.with_branches(step, lambda steps: tuple(map(on_itself, steps)))
