"""The defences that Foundry adds to a creature's lists, from its traits and its items' rule elements."""

from itertools import product

from tracker.importers.pathfinder.block import Block, Defence, our_word
from tracker.importers.values import Table, as_list, as_table, as_text, at_path, number_at, tables_in
from tracker.model.base import MAX_STAT

_RELATIONS = {"gte": ">=", "gt": ">", "lte": "<=", "lt": "<"}
_IMMUNE_BY_TRAIT = {
    "construct": (
        *("bleed", "death", "disease", "doomed", "drained", "fatigued", "nonlethal-attacks", "paralyzed"),
        *("poison", "sickened", "spirit", "unconscious", "vitality", "void"),
    ),
    "mindless": ("mental",),
    "swarm": ("grabbed", "prone", "restrained"),
}
_MOST_TERMS = 3  # in one exception, and ways to meet each


def add_defences(block: Block, items: list[Table]) -> None:
    """One that the GM must switch on in Foundry belongs to an ability, whose text says when it holds."""
    listed = {immunity.word for immunity in block.immunities}
    block.immunities += [
        Defence(word)
        for trait in block.traits
        for word in _IMMUNE_BY_TRAIT.get(trait, ())
        if word not in listed
    ]
    lists = {"Immunity": block.immunities, "Weakness": block.weaknesses, "Resistance": block.resistances}
    for rule in (rule for item in items for rule in tables_in(at_path(item, "system.rules"))):
        defences, when = lists.get(as_text(rule.get("key"))), _when(as_list(rule.get("predicate")))
        if defences is None or when is None:
            continue
        kinds = as_list(rule["type"]) if isinstance(rule.get("type"), list) else [rule.get("type")]
        for word in (our_word(as_text(kind)) for kind in kinds if kind != "custom"):
            if rule.get("mode") == "remove":
                defences[:] = [old for old in defences if old.word != word or when]
                continue
            but = dict.fromkeys(word for one in as_list(rule.get("exceptions")) for word in _exceptions(one))
            doubled = "non-magical" in as_list(rule.get("doubleVs"))
            defences.append(Defence(word, number_at(rule, "value"), tuple(but), doubled, when))


def _when(predicate: list[object]) -> tuple[str, ...] | None:
    """Nothing is switched on as a fight starts, so "not" holds. None for what does not."""
    clauses = []
    for term in map(as_table, predicate):
        relation, operands = next(iter(term.items()), ("", None))
        match as_list(operands):
            case ["hp-percent", int(percent)] if relation in _RELATIONS and 0 <= percent <= MAX_STAT:
                clauses.append(f"hp*100 {_RELATIONS[relation]} max_hp*{percent}")
            case _ if relation != "not":
                return None
    return tuple(clauses)


def _exceptions(written: object) -> list[str]:
    """One that is defined by several terms needs them all, as "magical-silvered" does."""
    if isinstance(written, str):
        return [our_word(written)]
    terms = [
        [
            our_word(as_text(way).rpartition(":")[2])
            for way in as_list(at_path(term, "or"))[:_MOST_TERMS] or [term]
        ]
        for term in as_list(at_path(written, "definition"))[:_MOST_TERMS]
    ]
    return ["-".join(words) or "something" for words in product(*terms)]
