"""What each key of a record stands for, however its author spells it: "Armor Class", `baseAC`, `ac_value`."""

import re
from functools import lru_cache

from tracker.errors import Refused
from tracker.files.documents import parse_json
from tracker.importers.audit import LORE
from tracker.importers.sources.keys import label, labels
from tracker.importers.statblock.prose import pattern
from tracker.importers.values import Table, as_list, as_table, is_given

OWN_NAMES = labels("name monstername creaturename npcname enemyname displayname fullname title")
WAYS = "walk|fly|swim|climb|burrow"

_ABILITY = r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?)"
_HP = r"(?:hp|hitpoints?|health)"
_DICE = r"(?:hit(?:dice|die)|hd)"
_SAVE = r"(?:save|savingthrow)"
_BONUS = r"(?:bonus(?:es)?|mod(?:ifier)?s?)"
_TRAINED = r"(?:prof(?:s|icient|iciency|iciencies)?)"
_TEXT = r"(?:text|string|str|desc(?:ription)?|raw|display)"
_KINDS = r"(?:d(?:a?m)?a?ge?|dmg|dam|elemental)?(?:types?)?"
_OF_DEFENCE = rf"(?:s|list|other|parsed|notes?|to|{_TEXT}|damage|types?)*"
# The first that fits a key says what it is.
_ROLES = {
    "armour": r"(?:base|total)?(?:ac|armou?rclass)(?:value|base|total|score|number)?",
    "armour note": rf"(?:ac|armou?r(?:class)?)(?:{_TEXT}|notes?|type|source|details?|value|)",
    "hit points": rf"(?:max(?:imum)?|average|avg){_HP}|{_HP}(?:max(?:imum)?|average|avg)",
    "plain hit points": rf"(?:base|total|default|starting)?{_HP}(?:base|total|value|{_TEXT})?",
    "hit point dice": rf"(?:{_HP}(?:dice)?|{_DICE})(?:formula|roll|expr\w*|notation)|{_HP}dice",
    "hit dice count": rf"(?:num(?:ber)?(?:of)?){_DICE}|(?:{_DICE}|{_HP}(?:dice|die))(?:count|num(?:ber)?)",
    "hit dice": rf"{_DICE}(?:type|size|sides|{_TEXT})?|{_HP}(?:die|dice)(?:type|size|sides)?",
    "hit point bonus": rf"(?:{_HP}|{_DICE}){_BONUS}",
    "level": r"(?:monster|creature)?(?:level|lvl)",
    "speed": rf"(?:base)?(?:speeds?|movement|move|movementspeeds?)(?:ft|feet|modes|{_TEXT})?",
    "way": rf"(?:{WAYS})(?:m?ing)?(?:speed)?(?:ft|feet)?|(?:speed|movement)(?:{WAYS})(?:m?ing)?(?:ft|feet)?",
    "hover": r"(?:can)?hover\w*",
    "scores": r"(?:base)?(?:abilit(?:y|ies)|attributes?|stats?|statistics|scores)(?:scores?|values)?",
    "modifiers": rf"(?:abilit(?:y|ies)|attribute|stat)?(?:score)?{_BONUS}",
    "saves": rf"{_TRAINED}?{_SAVE}s?(?:{_BONUS}|{_TRAINED}|{_TEXT}|list|overrides)?",
    "save": rf"{_ABILITY}{_SAVE}{_BONUS}?|{_SAVE}s?{_ABILITY}",
    "skills": rf"{_TRAINED}?skills?(?:{_BONUS}|{_TRAINED}|{_TEXT}|list)?",
    "proficiency": rf"prof(?:iciency)?{_BONUS}?|pb",
    "initiative": rf"init(?:iative)?{_BONUS}?",
    "condition_immunities": rf"(?:con(?:d|ditions?)?|status)imm[a-z]*|immun\w*conditions?{_OF_DEFENCE}",
    "immunities": rf"{_KINDS}imm(?:une|unity|unities|un)?{_OF_DEFENCE}",
    "resistances": rf"{_KINDS}res(?:ist(?:ance|ant)?)?{_OF_DEFENCE}",
    "vulnerabilities": rf"{_KINDS}(?:vul(?:n|nerable|nerability|nerabilities)?|weak(?:nesse?)?){_OF_DEFENCE}",
    "affinities": rf"damage(?:{_BONUS}|affinities|responses|adjustments|interactions)|defen[cs]es|affinities",
    "senses": rf"senses(?:{_TEXT}|list)?",
    "sense": r"(?:darkvision|blindsight|tremorsense|truesight)(?:range|ft)?|passiveperception",
    "challenge": rf"(?:challenge(?:rating|level)?|cr)(?:value|label|numeric|{_TEXT})?",
    "type": r"(?:creature|monster)?types?|meta|sizetype|race",
    "size": r"(?:creature|monster)?size(?:category)?",
    "legendary uses": r"legendary(?:actions?)?(?:count|uses|per(?:round|turn)|max|budget|points)"
    r"|(?:num|max)legendaryactions",
    "legendary intro": r"legendary(?:actions?)?(?:desc(?:ription)?|intro|header|preamble)",
    "legendary resistance": r"legendaryresistances?(?:count|uses|perday|max)?",
}
_PATTERNS = [(role, pattern(words)) for role, words in _ROLES.items()]
_GROUP = pattern(
    r"(?:\w*(?:stat(?:block|s|istics)|info(?:rmation)?)|attributes|combat\w*|defen[cs]es?|offen[cs]e|details"
    r"|properties|core|basics?|vitals|mechanics|metadata|proficiencies|damagemodifiers|identity|header)"
)
_FIGURE = labels("value average avg max maximum base score total rating cr challengerating fullname current")
_GROUP_DEPTH = 2


@lru_cache(maxsize=1024)
def role_of(key: str) -> str:
    return next((role for role, words in _PATTERNS if words.fullmatch(key)), "")


def by_label(record: object, depth: int = 0) -> Table:
    """Keys in lower case, with only their letters and digits. Groups such as "stats" are opened."""
    fields = {label(key): value for key, value in as_table(record).items()}
    for key, value in list(fields.items()):
        if key.endswith("json"):
            fields.pop(key)
            if not is_given(fields.get(key[:-4])):
                fields[key[:-4]] = _parsed(value) if isinstance(value, str) else value
        elif depth < _GROUP_DEPTH and isinstance(value, dict) and _GROUP.fullmatch(key):
            fields = by_label(value, depth + 1) | fields
    return fields


def _parsed(text: str) -> object:
    """A database's row keeps its lists as text."""
    try:
        return parse_json(text) if text[:1] in "[{" else text
    except Refused:
        return text


def is_labelled(record: object) -> bool:
    fields = by_label(record)
    roles = set(map(role_of, fields))
    armoured = "armour" in roles or (
        "actions" in fields and not fields.keys().isdisjoint(("armor", "armour"))
    )
    return armoured and any(role.endswith(("hit points", "dice", "dice count")) for role in roles)


def figure_in(value: object) -> object:
    """From 15, `[15]` or `{"value": 15}`."""
    first = next(iter(as_list(value)), None)
    table = by_label(first)
    own = (key for key in table if role_of(key) in ("armour", "hit points", "plain hit points"))
    return next((table[key] for key in (*_FIGURE, *own) if is_given(table.get(key))), first)


class Fields:
    """A record's fields by what they stand for, and those that nothing has taken yet."""

    def __init__(self, record: object) -> None:
        self.every = by_label(record)
        self.unread = {
            key: value
            for key, value in self.every.items()
            if is_given(value) and not (isinstance(value, dict) and _GROUP.fullmatch(key))
        }
        self._keys: dict[str, list[str]] = {}
        for key, value in self.every.items():
            if is_given(value):
                self._keys.setdefault(role_of(key), []).append(key)

    def of(self, *roles: str) -> Table:
        return {key: self.every[key] for role in roles for key in self._keys.get(role, ())}

    def take_all(self, *roles: str) -> Table:
        found = self.of(*roles)
        for key in found:
            self.unread.pop(key, None)
        return found

    def take(self, *roles: str) -> object:
        """The first field of these roles. Any other stays, so that what it adds is reported."""
        return self.take_key(*self.of(*roles))

    def take_key(self, *keys: str) -> object:
        key = next((key for key in keys if is_given(self.every.get(key))), "")
        self.unread.pop(key, None)
        return self.every.get(key) if key else None

    def left(self) -> Table:
        return {key: value for key, value in self.unread.items() if not LORE.search(key)}


def spaced_name(name: str) -> str:
    """An identifier, such as `sleightOfHand` or `COLD_IRON`, as words."""
    return name if " " in name else re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
