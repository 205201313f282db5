"""The Strikes that Foundry keeps as rule elements, such as those of a shapechanger's other forms."""

import re
from collections.abc import Iterator

from tracker.importers.pathfinder.block import Strike, our_word
from tracker.importers.pathfinder.inline import stock_name
from tracker.importers.values import Table, as_list, as_text, at_path, number_at, tables_in

_Rules = list[tuple[Table, Table]]  # each with its item


def granted_strikes(items: list[Table]) -> Iterator[Strike]:
    rules = [(rule, item) for item in items for rule in tables_in(at_path(item, "system.rules"))]
    # The first Strike is the one that reactions use, so those of its usual form lead.
    for rule, item in sorted(rules, key=lambda pair: bool(_form(pair[0]))):
        if rule.get("key") != "Strike" or not number_at(rule, "attackModifier"):
            continue
        name = _name(rule, item)
        slug = as_text(rule.get("slug")) or name.lower().replace(" ", "-")
        bound = [
            (other, owner)
            for other, owner in rules
            if other.get("selector") == f"{slug}-damage"
            or (owner is item and other.get("selector") == "{item|_id}-damage")
        ]
        reach, form = number_at(rule, "range.increment") or number_at(rule, "range.max"), _form(rule)
        yield Strike(
            f"{name} ({form})" if form else name,
            number_at(rule, "attackModifier"),
            bool(reach),
            tuple(map(as_text, as_list(rule.get("traits")))),
            tuple(_damage(rule, bound)),
            tuple(_effects(bound, items)),
            f"{reach} feet" * bool(reach),
        )


def _name(rule: Table, item: Table) -> str:
    """A label is a key to Foundry's translations, and ends with the name as one word."""
    word = as_text(rule.get("label")).removesuffix(".Label").rpartition(".")[2]
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", word) or as_text(item.get("name"))


def _form(rule: Table) -> str:
    """What must be switched on for it. Nothing is, as a fight starts."""
    terms = (term for term in as_list(rule.get("predicate")) if isinstance(term, str))
    return ", ".join(term.rpartition(":")[2].replace("-", " ") for term in terms)


def _damage(rule: Table, bound: _Rules) -> Iterator[str]:
    base = at_path(rule, "damage.base")
    dice, more = f"{number_at(base, 'dice') or 1}{as_text(at_path(base, 'die'))}", number_at(base, "modifier")
    yield f"{dice}{f'{more:+}' * bool(more)} {our_word(as_text(at_path(base, 'damageType')))}"
    for other, _ in bound:
        is_due = other.get("key") == "FlatModifier" and other.get("predicate") in (
            None,
            rule.get("predicate"),
        )
        if is_due and other.get("damageType"):
            yield f"{number_at(other, 'value')} {our_word(as_text(other['damageType']))}"


def _effects(bound: _Rules, items: list[Table]) -> Iterator[str]:
    """A note on its damage is an ability's own text, or the glossary's."""
    names = [as_text(item.get("name")) for item in items if item.get("type") == "action"]
    for note, owner in bound:
        if note.get("key") != "Note":
            continue
        if stock := stock_name(str(note.get("text"))):
            yield next((name for name in names if name.lower().partition(" (")[0] == stock), stock.title())
        elif note.get("title") == "{item|name}":
            yield as_text(owner.get("name"))
