"""Finding a creature by name: the user's own first, then the rule set's libraries in order."""

from tracker.errors import Misfit, Refused
from tracker.library.catalogue import Card, Catalogue, bundled_catalogue
from tracker.library.conversion import adapted_creature
from tracker.library.names import choose
from tracker.library.templates import with_template
from tracker.library.user_library import shelf
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.validation import check_creature
from tracker.text import folded

_merged: dict[tuple[str, ...], tuple[Catalogue, Catalogue]] = {}  # libraries -> the shelf it holds, all


def cards(rules: RuleSet) -> Catalogue:
    """One card for each name, in order. It is the same object until the user's library changes."""
    own = shelf(rules.shelf)
    held = _merged.get(rules.libraries)
    if held is None or held[0] is not own:
        held = _merged[rules.libraries] = own, dict(sorted((published_cards(rules) | own).items()))
    return held[1]


def published_cards(rules: RuleSet) -> Catalogue:
    """The creatures that come with the tracker, of which a player may know."""
    every: Catalogue = {}
    for library in reversed(rules.libraries):
        every |= bundled_catalogue(library)
    return every


def creature_names(rules: RuleSet) -> list[str]:
    return [card.heading.name for card in cards(rules).values()]


def exact_creature(rules: RuleSet, name: str) -> Creature | None:
    """The creature of exactly this name, in any case and with or without its accents."""
    card = cards(rules).get(folded(name))
    return ready(rules, card) if card else None


def find_creature(rules: RuleSet, name: str) -> Creature:
    """The creature of this name, or else the only one whose name begins so."""
    known = cards(rules)
    template, _, rest = folded(name).partition(" ")
    if rest and template in rules.templates and folded(name) not in known:
        return with_template(rules, find_creature(rules, rest), template)
    return ready(rules, known[choose(name, known, lambda key: known[key].heading.name, "creature")])


def ready(rules: RuleSet, card: Card) -> Creature:
    """The card's creature in the rule set's own words, or a refusal that says why it cannot fight."""
    creature = adapted_creature(rules, card.creature())
    try:
        check_creature(rules, creature)
    except Misfit as misfit:
        field, *rest = misfit.place or ("",)
        part = getattr(creature, str(field))[rest[0]].name if field in ("actions", "traits") else field
        raise Refused(f"{creature.name} does not fit the {rules.name} rules ({part}): {misfit}") from misfit
    return creature
