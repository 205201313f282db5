"""Ki, charges and other points: who has how many, and what spends them."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.importers.statblock.block import Passage
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.prose import COUNT, number, one_line, sentences
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Refresh, Resource

POOL = (
    r"(?:(?!hit|temp|exp|legendary|action|more|or |of |the |its |additional|extra)[a-z]{2,12} )?"
    r"(?:points?(?! of| within| it| that| on)|charges?)\b|(?:ki|mana|mp|stamina)\b"
    r"|(?:superiority|psionic energy|psi) (?:dice|die)\b"
)
_HAS = Lazy(
    rf"(?:\b(?:has|have|holds|contains|with)(?: a (?:pool|total|maximum) of)? |^)(?P<size>{COUNT})"
    r"(?<!\ba)(?<!\ban)"
    rf" (?P<what>{POOL})"
)
_IN_ITS_NAME = Lazy(
    rf"(?P<what>{POOL})(?: pool)?[ :]*[(\[]?(?P<size>\d\d?)(?: points)?(?: ?/ ?[a-z ]+)?[)\]]?"
    rf"(?: [(\[][^()]*[)\]])?"
)
_SPENDS = Lazy(
    rf"\b(?:spend|expend|cost|us|consum)(?:e?s|e|ing)?:? (?P<cost>{COUNT})(?: of (?:its|his|her"
    r"|the [\w]+'s))?"
    rf" (?P<what>{POOL})"
)
_OPTIONAL = Lazy(r"\b(?:if|can|may|for each|additional)\b")
_SHORT_REST = Lazy(r"short(?: or long)? rest")
_MOST_POOLS = 6


def pool_key(words: str) -> str:
    """One name for "1 ki" and "2 ki points"."""
    first, *rest = words.lower().split()
    if first in ("ki", "mana", "mp", "stamina"):
        return first.title() if len(first) > 2 or first == "ki" else "MP"
    last = {"die": "dice", "dice": "dice"}.get(kind := [first, *rest].pop(), kind.rstrip("s") + "s")
    return " ".join([*[first, *rest][:-1], last]).title()


def with_pools(creature: Creature, passages: list[Passage]) -> tuple[Creature, list[str]]:
    """The creature with its pools and their costs, and a line for each cost that nothing is counted for."""
    pools = _declared(passages)
    priced = any(action.pool and not (action.uses or action.recharge) for action in creature.actions)
    if not (pools or priced or any(_SPENDS.search(passage.text) for passage in passages)):
        return creature, []
    till = _Till(pools, {action.name.lower() for action in creature.actions})
    actions = [paid for action in creature.actions for paid in till.paid(action)]
    traits = []
    for trait in creature.traits:
        trait, counters = till.paid_trait(trait, actions)
        traits.append(trait)
        actions += counters
    elements = (*creature.elements, *pools.values())
    return replace(creature, actions=tuple(actions), traits=tuple(traits), elements=elements), till.unpaid


def _declared(passages: Iterable[Passage]) -> dict[str, Resource]:
    """Two with one name, such as the charges of two wands, cannot be told apart, and neither is counted."""
    found: dict[str, list[Resource]] = {}
    for passage in passages:
        said = _IN_ITS_NAME.fullmatch(one_line(passage.name)) or _HAS.search(one_line(passage.text))
        if said and number(said["size"]) > 1:
            per: Refresh = "rest" if _SHORT_REST.search(f"{passage.name} {passage.text}") else "day"
            key = pool_key(said["what"])
            found.setdefault(key, []).append(Resource(key, str(number(said["size"])), per))
    return {key: own[0] for key, own in list(found.items())[:_MOST_POOLS] if len(set(own)) == 1}


class _Till:
    def __init__(self, pools: dict[str, Resource], names: set[str]) -> None:
        self.pools, self.names = pools, names
        self.unpaid: list[str] = []

    def paid(self, action: a.Action) -> list[a.Action]:
        """The action and, if only a part of it has a cost, another that counts it."""
        if action.pool and not (action.uses or action.recharge):
            return [self._priced_by_name(action)]
        found = None if action.level is not None else _SPENDS.search(action.text)
        if not found or not (pool := self._pool(action.name, found)):
            return [action]
        first = sentences(action.text)[0]
        whole = found[0] in first or not _OPTIONAL.search(self._sentence(found))
        attacks = (
            action.steps and isinstance(action.steps[0], a.Attack) and "Hit" in action.text[: found.start()]
        )
        if whole and not (attacks or action.uses or action.recharge or action.kind == "legendary"):
            return [replace(action, pool=pool, cost=number(found["cost"]))]
        return [action, *self._counter(f"After {action.name.partition(' (')[0]}", found, pool)]

    def paid_trait(self, trait: Trait, actions: list[a.Action]) -> tuple[Trait, list[a.Action]]:
        if not (found := _SPENDS.search(trait.text)) or not (pool := self._pool(trait.name, found)):
            return trait, []
        if trait.optional and not trait.uses:
            return replace(trait, pool=pool, cost=number(found["cost"])), []
        name = trait.name.partition(" (")[0]
        if any(action.pool == pool and action.name.startswith(name) for action in actions):
            return trait, []
        return trait, self._counter(name, found, pool)

    def _priced_by_name(self, action: a.Action) -> a.Action:
        if pool := self._named(action.pool):
            return replace(action, pool=pool)
        # "Wand (3 charges)" has them, and does not cost them. A weapon works without its own.
        weapon = action.steps and isinstance(action.steps[0], a.Attack)
        if action.pool == "Charges" and action.cost > 1 and not weapon:
            return replace(action, pool="", cost=1, uses=action.cost)
        self._report(action.name, action.cost, action.pool)
        return replace(action, pool="", cost=1)

    def _named(self, key: str) -> str:
        """ "2 points" are of the one pool of points that it has."""
        alike = [name for name in self.pools if name.endswith(key) or (key == "Points" and name == "Ki")]
        return key if key in self.pools else alike[0] if len(alike) == 1 else ""

    def _pool(self, name: str, found: re.Match[str]) -> str:
        if not (pool := self._named(key := pool_key(found["what"]))):
            self._report(name, number(found["cost"]), key)
        return pool

    def _report(self, name: str, cost: int, key: str) -> None:
        name = re.sub(r"^After | \d$", "", name)
        what = key.removesuffix("s" * (cost == 1))
        self.unpaid.append(f"{name}: the tracker will not apply its cost of {cost} {what}")

    def _sentence(self, found: re.Match[str]) -> str:
        return next((own for own in sentences(found.string) if found[0] in own), found.string)

    def _counter(self, name: str, found: re.Match[str], pool: str) -> list[a.Action]:
        """A follow-up of this name pays for itself, if there is one."""
        if name.lower() in self.names:
            return []
        self.names.add(name.lower())
        words = self._sentence(found)
        return [a.Action(name, (a.Note(words),), "trait", pool=pool, cost=number(found["cost"]), text=words)]
