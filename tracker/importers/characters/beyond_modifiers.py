"""D&D Beyond's JSON holds no finished figure, only modifiers. Those that count, and their sums."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tracker.errors import Refused
from tracker.importers.characters.reading import (
    MAX_PARTS,
    as_name,
    fixed_roll,
    longest_within,
    modifiers_of,
    proficiency_at,
)
from tracker.importers.sources.tetra_cube import HEAVY_ARMOUR, LIGHT_ARMOUR, MEDIUM_ARMOUR
from tracker.importers.values import ABILITY_NAMES, Table, as_list, as_number, as_table, as_text
from tracker.library.conversion import ABILITIES

MAX_MODIFIERS = 2_000

_FIXED_HIT_POINTS = 1  # the preference by which the classes give them, and `baseHitPoints` may be stale
_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
# The kinds of a player's own adjustments, in `characterValues`.
_AC_OVERRIDE, _AC_BONUSES, _ARMOUR_OVERRIDE, _DUAL_WIELDED = 1, (2, 3), 4, 18


def tables(value: object) -> list[Table]:
    found = [item for item in as_list(value) if isinstance(item, dict)]
    if len(found) > MAX_MODIFIERS:
        raise Refused(f"A list on this sheet has more than {MAX_MODIFIERS:,} entries.")
    return found


def definition(entry: Table) -> Table:
    return as_table(entry.get("definition")) or entry


def whole(value: object) -> int:
    return as_number(value) or 0


def ability_of(stat_id: object) -> str:
    return ABILITIES[number - 1] if 1 <= (number := whole(stat_id)) <= len(ABILITIES) else ""


class Modifier(NamedTuple):
    kind: str  # such as "bonus", "set" or "proficiency"
    target: str  # such as "armor-class"
    value: int
    ability: str  # whose modifier is added to the value
    dice: str
    restriction: str
    source: str  # the name of its feature or item
    group: str  # "race", "class", "feat", "background" or "item"
    class_level: int  # of the class that gave it, if one did
    item: Table | None
    adds_proficiency: bool

    @property
    def is_switch(self) -> bool:
        """The site lets a player switch a passing feature on with an option of this name."""
        return self.source.startswith("Activate ")


class Figures:
    """`doubts` gathers what a figure holds only under a condition."""

    def __init__(self, data: Table) -> None:
        self.data, self.doubts = data, list[str]()
        self.classes = sorted(tables(data.get("classes")), key=lambda taken: not taken.get("isStartingClass"))
        self.level = sum(whole(taken.get("level")) for taken in self.classes)
        self.proficiency = proficiency_at(self.level)
        self.items = tables(data.get("inventory"))
        if len(self.items) > MAX_PARTS:
            raise Refused(f"A sheet may have at most {MAX_PARTS:,} items.")
        self._adjustments = {
            (whole(entry.get("typeId")), str(entry.get("valueId") or "")): entry.get("value")
            for entry in tables(data.get("characterValues"))
        }
        self._by_target: dict[tuple[str, str], list[Modifier]] = {}
        self.modifiers = [*self._of_features(), *self._of_items()]
        if len(self.modifiers) > MAX_MODIFIERS:
            raise Refused(f"A sheet may have at most {MAX_MODIFIERS:,} modifiers.")
        for modifier in self.modifiers:
            self._by_target.setdefault((modifier.kind, modifier.target), []).append(modifier)
        self.proficiency += sum(modifier.value for modifier in self.of("bonus", "proficiency-bonus"))

    def adjustment(self, kind: int, of: object = "") -> object:
        return self._adjustments.get((kind, str(of)))

    def of(self, kind: str, *targets: str) -> list[Modifier]:
        return [modifier for target in targets for modifier in self._by_target.get((kind, target), ())]

    def amount(self, modifier: Modifier) -> int:
        return (
            modifier.value
            + self.abilities.get(modifier.ability, 0)
            + self.proficiency * modifier.adds_proficiency
        )

    def bonus(self, *targets: str) -> int:
        """Of those that always hold."""
        found = self.of("bonus", *targets)
        return sum(self.amount(bonus) for bonus in found if not (bonus.restriction or bonus.is_switch))

    @cached_property
    def sources(self) -> dict[tuple[str, str], tuple[str, Table | None]]:
        """Name and class of each feature or option, by group and id. One not reached has no name."""
        found: dict[tuple[str, str], tuple[str, Table | None]] = {}
        swaps = tables(self.data.get("optionalClassFeatures"))
        replaced = {str(swap.get("affectedClassFeatureId")) for swap in swaps}
        for taken in self.classes:
            for feature in map(definition, tables(taken.get("classFeatures"))):
                key = str(feature.get("id"))
                reached = (
                    whole(feature.get("requiredLevel")) <= whole(taken.get("level")) and key not in replaced
                )
                found["class", key] = as_name(feature.get("name")) * reached, taken
        others = {"race": as_table(self.data.get("race")).get("racialTraits"), "feat": self.data.get("feats")}
        for group, listed in others.items():
            for feature in map(definition, tables(listed)):
                reached = whole(feature.get("requiredLevel")) <= self.level
                found[group, str(feature.get("id"))] = as_name(feature.get("name")) * reached, None
        for group, listed in as_table(self.data.get("options")).items():
            for option in tables(listed):
                parent, owner = found.get((group, str(option.get("componentId"))), ("?", None))
                name = as_name(definition(option).get("name")) * bool(parent)
                found.setdefault((group, str(definition(option).get("id"))), (name, owner))
        return found

    def _of_features(self) -> Iterator[Modifier]:
        for group in ("race", "class", "background", "feat"):
            for written in tables(as_table(self.data.get("modifiers")).get(group)):
                source, taken = self.sources.get((group, str(written.get("componentId"))), (group, None))
                is_later = taken is not None and taken is not self.classes[0]
                if source and not (is_later and written.get("availableToMulticlass") is False):
                    yield _modifier(written, source, group, whole(taken.get("level")) if taken else 0, None)

    def _of_items(self) -> Iterator[Modifier]:
        """The site's own list of these has those of the items in the pack too."""
        for item in self.items:
            own = definition(item)
            in_use = item.get("equipped") or (item.get("isAttuned") and not own.get("canEquip"))
            if in_use and not own.get("isConsumable"):
                yield from granted(item)

    @cached_property
    def scores(self) -> dict[str, int]:
        def listed(key: str) -> dict[str, int]:
            return {
                ability_of(stat.get("id")): whole(stat.get("value")) for stat in tables(self.data.get(key))
            }

        base, added, overridden = listed("stats"), listed("bonusStats"), listed("overrideStats")
        scores = {}
        for key, name in zip(ABILITIES, ABILITY_NAMES, strict=True):
            raised = [bonus for bonus in self.of("bonus", f"{name}-score") if self._raises(bonus)]
            limits = self.of("bonus", "ability-score-maximum")
            most = 20 + sum(limit.value for limit in limits if limit.ability in (key, ""))
            score = base.get(key, 0) + sum(bonus.value for bonus in raised)
            score = min(score, max(most, base.get(key, 0))) + added.get(key, 0)
            score = max([score, *(item.value for item in self.of("set", f"{name}-score"))])
            if overridden.get(key) or base.get(key):
                scores[key] = overridden.get(key) or score
        return scores

    def _raises(self, bonus: Modifier) -> bool:
        """A background of 2024 raises scores instead of an older race."""
        return bonus.group != "race" or not any(
            tag.get("tagName") == "__INITIAL_ASI"
            for feat in tables(self.data.get("feats"))
            for tag in tables(definition(feat).get("categories"))
        )

    @cached_property
    def abilities(self) -> dict[str, int]:
        return modifiers_of(self.scores)

    def hit_points(self) -> int:
        data = self.data
        if stated := whole(data.get("overrideHitPoints")):
            return stated
        rolled = whole(data.get("baseHitPoints"))
        if whole(as_table(data.get("preferences")).get("hitPointType")) == _FIXED_HIT_POINTS and self.classes:
            dice = [
                (whole(definition(taken).get("hitDice")), whole(taken.get("level"))) for taken in self.classes
            ]
            if all(sides for sides, _ in dice):
                rolled = (
                    dice[0][0]
                    - fixed_roll(dice[0][0])
                    + sum(fixed_roll(sides) * count for sides, count in dice)
                )
        per_level = self.of("bonus", "hit-points-per-level")
        more = sum(bonus.value * (bonus.class_level or self.level) for bonus in per_level)
        return rolled + self.abilities["con"] * self.level + more + whole(data.get("bonusHitPoints"))

    def armour_class(self) -> int:
        if stated := whole(self.adjustment(_AC_OVERRIDE)):
            return stated
        worn = [item for item in self.items if item.get("equipped") and _armour_kind(item)]
        shields = [self._armour_value(item) for item in worn if _armour_kind(item) == _SHIELD]
        suits = [self._suit(item) for item in worn if _armour_kind(item) != _SHIELD]
        base = max([*suits, *self._without_armour(in_armour=bool(suits), with_shield=bool(shields))])
        targets = ["armor-class"]
        targets += ["armored-armor-class"] if suits else []
        targets += ["dual-wield-armor-class"] * any(
            self.adjustment(_DUAL_WIELDED, item.get("id")) and item.get("equipped") for item in self.items
        )
        bonuses = [bonus for bonus in self.of("bonus", *targets) if not _armour_kind(bonus.item or {})]
        if not suits:
            bonuses += [
                bonus for bonus in self.of("bonus", "unarmored-armor-class") if not (shields and bonus.item)
            ]
        bonuses = [bonus for bonus in bonuses if not bonus.is_switch]
        self.doubts += [
            f'Its AC has {self.amount(bonus):+} from {bonus.source}, which says "{bonus.restriction}".'
            for bonus in bonuses
            if bonus.restriction
        ]
        own = sum(whole(self.adjustment(kind)) for kind in _AC_BONUSES)
        self.doubts += [f"Its AC has {own:+} that the player added by hand."] if own else []
        base = whole(self.adjustment(_ARMOUR_OVERRIDE)) or base
        return base + max(shields, default=0) + sum(map(self.amount, bonuses)) + own

    def _armour_value(self, item: Table) -> int:
        magic = (bonus.value for bonus in self.of("bonus", "armor-class") if bonus.item is item)
        return whole(definition(item).get("armorClass")) + (sum(magic) or plus_in_name(item))

    def _suit(self, item: Table) -> int:
        dexterity = self.abilities["dex"]
        raised = self.of("set", "ac-max-dex-armored-modifier", "ac-max-dex-modifier")
        most = max([2, *(limit.value for limit in raised)])
        counted = {_LIGHT: dexterity, _MEDIUM: min(dexterity, most), _HEAVY: 0}
        return self._armour_value(item) + counted.get(_armour_kind(item), 0)

    def _without_armour(self, *, in_armour: bool, with_shield: bool) -> Iterator[int]:
        """Each way is a choice, and none adds to another. Natural armour holds under a suit too."""
        dexterity = self.abilities["dex"]
        if not in_armour:
            yield 10 + dexterity
        no_dexterity = {rule.source for rule in self.of("ignore", "unarmored-dex-ac-bonus")}
        limits = {rule.source: rule.value for rule in self.of("set", "ac-max-dex-modifier")}
        for way in self.of("set", "unarmored-armor-class", "minimum-base-armor"):
            is_a_monks = way.group == "class" and way.ability == "wis"
            if (in_armour and way.group not in ("race", "feat")) or (with_shield and is_a_monks):
                continue
            counted = 0 if way.source in no_dexterity else min(dexterity, limits.get(way.source, dexterity))
            yield (10 if way.target == "unarmored-armor-class" else 0) + self.amount(way) + counted


def _armour_kind(item: Table) -> int:
    own = definition(item)
    if not own.get("armorClass"):
        return 0
    named = {"Light Armor": _LIGHT, "Medium Armor": _MEDIUM, "Heavy Armor": _HEAVY, "Shield": _SHIELD}
    kind = whole(own.get("armorTypeId")) or named.get(as_text(own.get("type")), 0)
    if kind or not is_trimmed(item):
        return kind
    suits = {_LIGHT: LIGHT_ARMOUR, _MEDIUM: MEDIUM_ARMOUR, _HEAVY: HEAVY_ARMOUR, _SHIELD: ["shield"]}
    kinds = {name.removesuffix(" armor"): kind for kind, names in suits.items() for name in names}
    return kinds.get(longest_within(as_name(own), kinds), 0)


def is_trimmed(item: Table) -> bool:
    """Some tools save only a few fields of each item."""
    return "filterType" not in definition(item)


def plus_in_name(item: Table) -> int:
    """All that a trimmed item still says of its magic."""
    found = is_trimmed(item) and re.search(r"\+([1-3])\b", as_name(definition(item)))
    return int(found[1]) if found else 0


def granted(item: Table) -> Iterator[Modifier]:
    own = definition(item)
    for written in tables(own.get("grantedModifiers")):
        if item.get("isAttuned") or not (written.get("requiresAttunement") and own.get("canAttune", True)):
            yield _modifier(written, as_name(own.get("name")), "item", 0, item)


def _modifier(written: Table, source: str, group: str, class_level: int, item: Table | None) -> Modifier:
    return Modifier(
        kind=as_text(written.get("type")),
        target=as_text(written.get("subType")),
        value=whole(written.get("value")),
        ability=ability_of(written.get("statId")),
        dice=as_text(as_table(written.get("dice") or written.get("die")).get("diceString")).replace(" ", ""),
        restriction=as_name(written.get("restriction")),
        source=source,
        group=group,
        class_level=class_level,
        item=item,
        adds_proficiency=1 in as_list(written.get("bonusTypes")),
    )
