"""A Foundry item as the prose that its sheet would show. Its text has only marks where the figures go."""

import re
from dataclasses import dataclass
from functools import cached_property

from tracker.importers.markup import plain
from tracker.importers.values import ABILITY_NAMES, Table, as_list, as_number, as_table, as_text, at_path

_ENRICHER = re.compile(
    r"\[\[(/?\w{1,20}) ?([^\[\]]{0,300}(?:\[\w{1,20}\][^\[\]]{0,99}){0,5})\]\](?:\{([^{}]{0,200})\})?"
)
FOUNDRY_LINK = re.compile(r"(?:@|&amp;|&)(\w{1,20})\[([^\[\]]{0,300})\](?:\{([^{}]{0,200})\})?")
_SECRET = re.compile(
    r'<section[^<>]{0,100}class="secret"[^<>]{0,100}>((?:(?!</?section).)*)</section>', re.DOTALL
)
_ROLLS = re.compile(r"\dd\d|\bDC\b|to hit|\[\[/")
# A bonus, as 5etools' importer writes it.
_D20_LINK = re.compile(r"\[\[/r(?:oll)? 1?d20[^\[\]]{1,60}\]\] \(([+-]\d{1,2}(?: \+ PB)?)\)")
_BARE_ROLL = re.compile(r"\[\[(\d[\dd +-]{0,40})\]\]")
_TERM = re.compile(r"([+-]?)\s*(?:(\d{0,3})d(\d{1,3})|(\d{1,5})(?:\s*\*\s*(\d{1,3}))?)\s*")
_RIDER = re.compile(r"\bDC\b|\dd\d|\b(?:the target|saves?|saving throw)\b")  # and not a weapon's looks
_SAYS_A_SAVE = re.compile(r"\bDC ?\d|\bspell save\b", re.IGNORECASE)
_HITS = re.compile(r"\battack|\bhits?\b(?! point)|\balso\b|^(?:the target|if the)", re.IGNORECASE)
_OLD_ATTACKS = {"mwak": "melee", "rwak": "ranged", "msak": "melee", "rsak": "ranged"}
_HAS_ATTACK = re.compile(
    r"(?:\d|pb|bonus|modifier)\)? to hit|attack(?: roll)?: ?[+-]|\bmakes (?:a|one) \w+ attack", re.IGNORECASE
)


@dataclass
class Actor:
    name: str
    system: Table
    modifiers: dict[str, int]
    proficiency: int
    item_names: dict[str, str]  # by id

    @property
    def casting(self) -> str:
        return as_text(at_path(self.system, "attributes.spellcasting")) or "int"

    def dc(self, ability: str) -> int:
        return 8 + self.proficiency + self.modifiers.get(ability, self.modifiers.get(self.casting, 0))

    def formula(self, written: object, modifier: int = 0) -> tuple[list[tuple[int, int]], int] | None:
        """The dice and the sum of the numbers. None if it needs more of Foundry than we know."""
        known = {"mod": modifier, "prof": self.proficiency, "attributes.prof": self.proficiency}
        known |= {"attributes.spell.dc": self.dc(""), "attributes.spelldc": self.dc("")}
        for key, value in self.modifiers.items():
            known |= {f"abilities.{key}.mod": value, f"abilities.{key}.dc": self.dc(key)}
        text = re.sub(r"\[\w*\]", "", "" if written is None else str(written)[:200])
        text = re.sub(r"@([\w.]+)", lambda found: str(known.get(found[1], "?")), text)
        text = re.sub(r"\+\s*-", "-", re.sub(r"-\s*-", "+", text)).strip()
        if _TERM.sub("", text):
            return None
        terms = _TERM.findall(text)
        dice = [(int(count or 1), int(sides)) for _, count, sides, _, _ in terms if sides]
        return dice, sum(int(sign + flat) * int(times or 1) for sign, _, _, flat, times in terms if flat)

    def number(self, written: object) -> int:
        return (self.formula(written) or ([], 0))[1]


@dataclass
class Item:
    actor: Actor
    kind: str
    system: Table

    @cached_property
    def activities(self) -> dict[str, Table]:
        """Before version 4 of the system, an item was its own one activity."""
        if "activities" in self.system:
            return {key: as_table(value) for key, value in as_table(self.system["activities"]).items()}
        get, action = self.system.get, as_text(self.system.get("actionType"))
        parts = [
            {"custom": {"enabled": True, "formula": part[0]}, "types": part[1:2]}
            for part in map(as_list, as_list(at_path(self.system, "damage.parts")))
            if part
        ]
        scaling = at_path(self.system, "save.scaling")
        dc = {"calculation": "" if scaling == "flat" else scaling, "formula": at_path(self.system, "save.dc")}
        attack = {
            "ability": get("ability") or ("spellcasting" if action.endswith("sak") else ""),
            "bonus": get("attackBonus") or at_path(self.system, "attack.bonus"),
            "flat": at_path(self.system, "attack.flat"),
            "type": {"value": _OLD_ATTACKS.get(action), "classification": "spell" if "sak" in action else ""},
        }
        kind = "attack" if action in _OLD_ATTACKS else action
        save = {"ability": at_path(self.system, "save.ability"), "dc": dc}
        return {"": self.system | {"type": kind, "attack": attack, "save": save, "damage": {"parts": parts}}}

    def activity(self, options: str, *kinds: str) -> Table:
        named = re.search(r"activity=(\w+)", options)
        if named and named[1] in self.activities:
            return self.activities[named[1]]
        fitting = (own for kind in kinds for own in self.activities.values() if own.get("type") == kind)
        return next(fitting, next(iter(self.activities.values()), {}))

    def description(self) -> str:
        text = str(at_path(self.system, "description.value") or "")
        if (
            (secret := _SECRET.search(text))
            and _ROLLS.search(secret[1])
            and not _ROLLS.search(_SECRET.sub("", text))
        ):
            text = " ".join(_SECRET.findall(text))  # the rest retells it for the players' chat
        text = _BARE_ROLL.sub(r"\1", _D20_LINK.sub(r"\1", text))
        text = FOUNDRY_LINK.sub(self._linked, _ENRICHER.sub(self._enriched, text))
        text = plain(re.sub(r"\s+", " ", text)).replace("damage damage", "damage")
        return re.sub(r"\b\d+ \((\d+ \([\dd+-]+\))\)", r"\1", text)  # an average that was typed as well

    def prose(self) -> str:
        """With the attack and the save that only its fields give."""
        text = self.description()
        if (attack := self.activity("", "attack")).get("type") == "attack" and not self._says_its_roll(text):
            rider = text if self.kind != "weapon" or _RIDER.search(text) else ""
            text = f"{self._attack(attack)}. {self._hit(attack)}. {rider}".strip()
        return f"{text} {self._unsaid_save(text)}".strip()

    def _says_its_roll(self, text: str) -> bool:
        """A breath may be marked as a ranged attack by mistake, though its words give only a save."""
        only_saves = self.kind != "weapon" and _SAYS_A_SAVE.search(text) and not _HITS.search(text)
        return bool(only_saves or _HAS_ATTACK.search(text))

    def _unsaid_save(self, text: str) -> str:
        """A save that only the sheet's fields give, put into words so that the report names it."""
        saves = (as_table(own.get("save")) for own in self.activities.values())
        save = next((own for own in saves if any(as_list(own.get("ability")))), None)
        if save is None or _SAYS_A_SAVE.search(text) or not (dc := self._dc(save)):
            return ""
        names = " or ".join(name.title() for name in ABILITY_NAMES if name[:3] in as_list(save["ability"]))
        return f"Its sheet also rolls {names} against DC {dc}."

    def _linked(self, found: re.Match[str]) -> str:
        if found[1].lower() == "reference":
            return found[3] or found[2].split(" ")[0].rpartition("=")[2]
        if found[1].islower() or found[1] == "JournalEntry":  # such as @spell[fire bolt|phb]
            return found[3] or found[2].partition("|")[0]
        return found[3] or self.actor.item_names.get(found[2].rpartition(".")[2], "")

    def _enriched(self, found: re.Match[str]) -> str:
        command, options, label = found[1].lstrip("/"), found[2], found[3]
        words = [word for word in options.split() if "=" not in word]
        named = dict(re.findall(r"(\w+)=(\S+)", options))
        match command:
            case "lookup":
                return self._looked_up(words[0].lstrip("@") if words else "", options) or label or ""
            case "item":
                return label or self.actor.item_names.get(options.lstrip(".").split(" ")[0], " ".join(words))
            case "attack":
                attack = self.activity(options, "attack")
                if words and (bonus := as_number(words[0])) is not None:
                    return f"{bonus:+}"
                return self._attack(attack) if "extended" in options else f"{self._to_hit(attack):+}"
            case "damage" | "heal" | "healing":
                return self._damage_enriched(command, options, words, named)
            case "save" | "check" | "skill":
                return label or self._test("save" if command == "save" else "check", options, words, named)
        return label or options.partition("#")[0].strip()

    def _damage_enriched(self, command: str, options: str, words: list[str], named: dict[str, str]) -> str:
        kinds = ("heal",) if command != "damage" else ("attack", "damage", "save")
        activity = self.activity(options, *kinds)
        formula = named.get("formula") or " ".join(word for word in words if not word.isalpha())
        if formula:
            others = [word for word in words if word.isalpha() and word not in ("average", "extended")]
            types = re.split("[|/]", named["type"]) if "type" in named else others
            text = self._part({"custom": {"enabled": True, "formula": formula}, "types": types}, 0)
        elif "extended" in options:
            return self._hit(activity)
        else:
            text = self._damage(activity)
        return text.removesuffix(" damage").removesuffix(" healing").replace("temphp", "temporary hit points")

    def _test(self, kind: str, options: str, words: list[str], named: dict[str, str]) -> str:
        own = as_table(self.activity(options, kind).get(kind))
        given = [named.get("ability", ""), *words]
        keys = [word[:3].lower() for word in given if word[:3].lower() in self.actor.modifiers]
        written = named.get("dc") or next((word for word in words if word.isdigit()), "")
        dc = self.actor.number(written) if written or keys else self._dc(own)
        abilities = keys or as_list(own.get("ability"))
        names = " or ".join(name.title() for name in ABILITY_NAMES if name[:3] in abilities)
        long = f" {'saving throw' if kind == 'save' else 'check'}" if "long" in options else ""
        return f"{f'DC {dc} ' if dc else ''}{names}{long}"

    def _dc(self, test: Table) -> int:
        by = as_text(at_path(test, "dc.calculation"))
        return self.actor.dc(by) if by and by != "flat" else self.actor.number(at_path(test, "dc.formula"))

    def _looked_up(self, path: str, options: str) -> str:
        activity = self.activity(options)
        if path == "name":
            return self.actor.name.lower() if "lowercase" in options else self.actor.name
        if path.endswith(".dc.value"):
            return str(self._dc(as_table(activity.get(path.partition(".")[0]))))
        if path == "target.affects.labels.statblock":
            return "one creature" if at_path(activity, "target.affects.count") else "each creature"
        if path == "resources.legact.label":
            return f"Legendary Action Uses: {at_path(self.actor.system, 'resources.legact.max')}."
        if skill := re.fullmatch(r"skills\.(\w+)\.passive", path):
            own = as_table(at_path(self.actor.system, f"skills.{skill[1]}"))
            trained = (as_number(own.get("value")) or 0) * self.actor.proficiency
            return str(10 + self.actor.modifiers.get(as_text(own.get("ability")), 0) + trained)
        if worked := self.actor.formula(f"@{path}"):
            return str(worked[1])
        places = (activity, {"item": self.system}, self.system, self.actor.system)
        value = next((text for place in places if (text := as_text(at_path(place, path)))), "")
        if "@" in value and (worked := self.actor.formula(value)) and not worked[0]:
            return str(worked[1])
        return {"radius": "Emanation", "ft": "feet"}.get(
            value, value.capitalize() if "capitalize" in options else value
        )

    def _has(self, key: str) -> bool:
        properties = self.system.get("properties")
        return bool(properties.get(key)) if isinstance(properties, dict) else key in as_list(properties)

    def _is_ranged(self, attack: Table) -> bool:
        said = at_path(attack, "attack.type.value")
        return said == "ranged" if said else as_text(at_path(self.system, "type.value")).endswith("R")

    def _modifier(self, attack: Table) -> int:
        modifiers, key = self.actor.modifiers, as_text(at_path(attack, "attack.ability"))
        if key == "spellcasting" or (not key and at_path(attack, "attack.type.classification") == "spell"):
            key = self.actor.casting
        if key:
            return modifiers.get(key, 0)
        if self._has("fin"):
            return max(modifiers["str"], modifiers["dex"])
        return modifiers["dex" if self._is_ranged(attack) else "str"]

    def _to_hit(self, attack: Table) -> int:
        bonus = self.actor.number(at_path(attack, "attack.bonus"))
        if at_path(attack, "attack.flat"):
            return bonus
        trained = self.system.get("proficient") not in (0, "0") or self.kind != "weapon"
        magic = self.actor.number(self.system.get("magicalBonus"))
        return bonus + magic + self._modifier(attack) + self.actor.proficiency * trained

    def _attack(self, attack: Table) -> str:
        own = as_table(self.system.get("range")) or as_table(attack.get("range"))
        near, far = as_number(own.get("value")), as_number(own.get("long"))
        thrown = f"range {near}{f'/{far}' if far else ''} ft."
        reach = f"reach {as_number(own.get('reach')) or (not far and near) or 5} ft."
        kind, where = ("Ranged", thrown if near else "") if self._is_ranged(attack) else ("Melee", reach)
        if self._has("thr") and near and far and kind == "Melee":
            kind, where = "Melee or Ranged", f"{reach} or {thrown}"
        means = "Spell" if at_path(attack, "attack.type.classification") == "spell" else "Weapon"
        return f"{kind} {means} Attack: {self._to_hit(attack):+} to hit, {where}".rstrip("., ")

    def _hit(self, activity: Table) -> str:
        return f"Hit: {self._damage(activity)}"

    def _damage(self, activity: Table) -> str:
        modifier = self._modifier(activity)
        parts = [self._part(as_table(part), modifier) for part in as_list(at_path(activity, "damage.parts"))]
        parts += [self._part(healing, modifier)] if (healing := as_table(activity.get("healing"))) else []
        base = as_table(at_path(self.system, "damage.base"))
        if activity.get("type") == "attack" and at_path(activity, "damage.includeBase") and base:
            magic = self.actor.number(self.system.get("magicalBonus"))
            parts.insert(0, self._part(base, modifier, weapon=magic))
            if self._has("ver") and (die := as_number(base.get("denomination"))):
                given = as_table(at_path(self.system, "damage.versatile"))
                both = (
                    base
                    | {"denomination": die + 2}
                    | {key: given[key] for key in ("number", "denomination") if as_number(given.get(key))}
                )
                parts[0] += f", or {self._part(both, modifier, weapon=magic)} if used with two hands"
        if (
            parts
            and self._has("ver")
            and isinstance(two_handed := at_path(self.system, "damage.versatile"), str)
        ):
            first = as_table(next(iter(as_list(at_path(activity, "damage.parts"))), None))
            wider = self._part(first | {"custom": {"enabled": True, "formula": two_handed}}, modifier)
            parts[0] += f", or {wider} if used with two hands" if wider else ""
        return " plus ".join(filter(None, parts))

    def _part(self, part: Table, modifier: int, weapon: int | None = None) -> str:
        """`weapon` is the magical bonus of a weapon's own dice, to which Foundry adds the modifier."""
        if at_path(part, "custom.enabled"):
            formula = str(at_path(part, "custom.formula") or "")
        else:
            dice = (
                f"{part.get('number') or 1}d{part['denomination']}"
                if as_number(part.get("denomination"))
                else ""
            )
            formula = " + ".join(filter(None, (dice, as_text(part.get("bonus")))))
        if not formula:
            return ""
        types = " or ".join(map(as_text, as_list(part.get("types"))))
        if not (worked := self.actor.formula(formula, modifier)):
            return f"({formula}) {types} damage"
        rolled, flat = worked
        if weapon is not None:
            flat += weapon + (modifier if rolled and "@mod" not in formula else 0)
        if not rolled:
            return f"{flat} {types} damage"
        average = sum(count * (sides + 1) for count, sides in rolled) // 2 + flat
        dice = "+".join(f"{count}d{sides}" for count, sides in rolled) + (f"{flat:+}" if flat else "")
        return f"{max(average, 1)} ({dice}) {types} damage"
