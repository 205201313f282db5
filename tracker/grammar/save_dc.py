"""SAVE and DC: `dex 15`, `Reflex hard`, `Constitution DC 13`."""

from tracker.grammar.prefixes import choose, matches
from tracker.grammar.words import Words
from tracker.model.ruleset import RuleSet


def spellings(rules: RuleSet, keys: dict[str, str], word: str) -> dict[str, str]:
    """Saves or attributes by their keys, or by their full names if `word` begins no key."""
    if not word or matches(word, keys):
        return {key: key for key in keys}
    return {rules.attributes.get(key, key).lower(): key for key in keys}


def take_save(words: Words, rules: RuleSet) -> str:
    names = spellings(rules, rules.saves, words.peek())
    found = words.maybe_pick(names)
    return names[found] if found else choose(words.take("a save"), rules.saves, "a save")


def take_attribute(words: Words, rules: RuleSet) -> str:
    names = spellings(rules, rules.attributes, words.peek())
    found = words.maybe_pick(names)
    return names[found] if found else choose(words.take("an attribute"), rules.attributes, "an attribute")


def maybe_dc(words: Words, rules: RuleSet) -> int | None:
    """A number without a sign, or the name of a difficulty."""
    if words.peek() == "dc":
        words.take()
    elif words.peek() == "near" and not matches(f"near {words.peek(1) or '?'}", rules.difficulties):
        return None  # the MOD, and not the start of "near impossible"
    if words.peek().isdigit():
        return words.number("a DC", 0)
    name = words.maybe_pick(rules.difficulties)
    return rules.difficulties[name] if name else None


def take_dc(words: Words, rules: RuleSet) -> int:
    dc = maybe_dc(words, rules)
    if dc is None:
        raise words.missing("a DC")
    return dc
