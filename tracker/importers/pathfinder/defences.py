"""Immunities, weaknesses, resistances, healing and bonuses to saves, as elements."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from tracker.grammar.defences import defence_words, flat_defence
from tracker.importers.pathfinder.block import Block, Defence, our_word, pathfinder
from tracker.importers.pathfinder.notes import is_story
from tracker.importers.pathfinder.phrases import SPAN, TYPES, duration_of, sentences
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.base import MAX_NAME
from tracker.model.creature import Trait
from tracker.model.predicate import Combination

_HEALING = re.compile(r"(?i)(regeneration|fast healing) (\d{1,4})(?: \(([^()]{0,200})\))?")
_SAVE_BONUS = re.compile(
    r"(?i)([+-]\d) (status |circumstance )?(?:bonus )?to (all|fortitude"
    r"|reflex|will)(?: saves)? vs\.? ([\w -]{1,60})"
)
_ADAPTS = re.compile(
    rf"Immediately after [\w -]{{1,40}} takes "
    rf"((?:(?:{TYPES}),? (?:or )?){{1,8}})damage, \w+ gains? [\w ]{{0,30}}resistance to that"
    rf" (?:damage )?type\. [\w ]{{1,20}} for ({SPAN}),? or until [^.]{{1,180}}\."
)
_BODILESS = el.Trigger(
    ("targeted",),
    (a.Cancel(),),
    when=(
        Combination(any=tuple(f"action {name}" for name in ("grapple", "trip", "shove"))),
        "not other is incorporeal",
    ),
    says="no solid creature can Grapple, Trip or Shove it",
)
_SWARM_MIND = el.Trigger(
    ("targeted",),
    (a.Cancel(),),
    when=("mental", "not area", "not area-effect"),
    says="immune to mental effects that are not areas",
)


class Defences:
    """What cannot be run is kept in `left`, in a book's words."""

    def __init__(self, block: Block) -> None:
        self.rules = pathfinder()
        self.immune: list[str] = []
        self.elements: list[el.Element] = []
        self.left: list[str] = []
        self.situational: list[str] = []  # such as bonuses to saves, for the GM to add
        self.traits: list[Trait] = []
        self.of_abilities: dict[
            str, tuple[el.Element, ...]
        ] = {}  # for those that spell a defence out, by name
        self._known = defence_words(self.rules)
        for immunity in block.immunities:
            self._immunity(immunity)
        for weakness in block.weaknesses:
            self._flat("vulnerable", weakness)
        for resistance in block.resistances:
            if not self._adapting(resistance, block):
                self._flat("resist", resistance)
        self.elements += [el.Modifier("hardness", amount=str(block.hardness))] * bool(block.hardness)
        self.elements += _life(block)
        self.traits += [Trait("Incorporeal", elements=(_BODILESS,))] * ("incorporeal" in block.traits)
        self._healing(block)
        self._save_bonuses(block.save_notes)

    def _immunity(self, immunity: Defence) -> None:
        rules, word = self.rules, immunity.word
        if immunity.when:
            self.left.append(f"Immune to {_printed(immunity)}, by its hit points")
        elif word == "critical-hits":
            self.elements.append(el.Restriction(("critical_damage",)))
        elif word == "magical" and all(name.startswith("spell-") for name in immunity.exceptions):
            self.traits.append(
                Trait(
                    "Spell Immunity",
                    elements=(_spell_ward([name[6:].replace("-", " ") for name in immunity.exceptions]),),
                )
            )
        elif word == "nonlethal-attacks":
            self.elements.append(
                el.DamageRule("immune", when=("nonlethal",), says="immune to nonlethal attacks")
            )
        elif word == "swarm-mind":
            self.traits.append(Trait("Swarm Mind", elements=(_SWARM_MIND,)))
        elif not immunity.exceptions and word in (*rules.damage_types, *rules.conditions, *rules.qualities):
            self.immune.append(word)
        elif word in (*rules.damage_types, *rules.damage_groups) and set(immunity.exceptions) <= set(
            self._known
        ):
            rule = flat_defence(rules, "resist", word, 0, immunity.exceptions)
            self.elements.append(replace(rule, change="immune", amount="", says=None))
        else:
            self.left.append(f"Immune to {_printed(immunity)}")

    def _flat(self, change: Literal["resist", "vulnerable"], defence: Defence) -> None:
        word, amount, exceptions, doubled, when = defence
        pairs = {text: pair for text in exceptions if (pair := self._pair(text))}
        single = [text for text in exceptions if text not in pairs]
        exceptions = self._known_among(single, f"the exception to {word} {amount}")
        if amount < 1 or word not in (*self._known, "spells"):
            self.left.append(f"{'Resists' if change == 'resist' else 'Weak to'} {_printed(defence)}")
            return
        rule = flat_defence(self.rules, change, "all" if word == "spells" else word, amount, exceptions)
        if word == "spells":
            rule = replace(rule, when=(*rule.when, "spell"), says=(rule.says or "").replace("all", word, 1))
        for pair in pairs.values():
            unless = Combination(none=(Combination(all=pair),))
            rule = replace(rule, when=(*rule.when, unless), says=f"{rule.says} (except {' '.join(pair)})")
        if when:
            share = " and ".join(
                re.sub(r"hp\*100 (\S+) max_hp\*(\d+)", r"its hp \1 \2%", one) for one in when
            )
            rule = replace(rule, when=(*rule.when, *when), says=f"{rule.says} while {share}")
        self.elements.append(rule)
        if doubled:
            says = "twice that unless it is magical"
            self.elements.append(
                replace(rule, amount=str(2 * amount), when=(*rule.when, "not magical"), says=says)
            )

    def _adapting(self, resistance: Defence, block: Block) -> bool:
        """One that is named for an ability, by which it resists whichever of some types hurt it last."""
        for ability in block.abilities:
            found = _ADAPTS.search(ability.text)
            if not (found and our_word(ability.name).startswith(resistance.word) and resistance.amount > 0):
                continue
            kinds = [our_word(kind) for kind in re.findall(TYPES, found[1])]
            triggers = (_adaptation(kind, kinds, resistance.amount, duration_of(found[2])) for kind in kinds)
            self.of_abilities[ability.name] = tuple(triggers)
            rest = sentences(ability.text.replace(found[0], ""))
            self.situational += [f"{ability.name}: {text}" for text in rest if not is_story(text)]
            return True
        return False

    def _pair(self, text: str) -> tuple[str, ...]:
        """Two things that must both be so, as in "magic bludgeoning"."""
        pair = tuple(map(our_word, text.split("-", 1)))
        return pair if text not in self._known and set(pair) <= set(self._known) else ()

    def _known_among(self, words: Iterable[str], what: str) -> tuple[str, ...]:
        """A rare material need not cost the whole rule: only that exception is left to the GM."""
        self.left += [f"{word}, {what}" for word in words if word not in self._known]
        return tuple(word for word in words if word in self._known)

    def _healing(self, block: Block) -> None:
        """It may be printed beside the hit points, or be the name of an ability, or both."""
        names = (ability.name for ability in block.abilities)
        found = {
            match[1].lower(): match for text in (*names, block.hp_notes) for match in _HEALING.finditer(text)
        }
        if "regeneration" not in found:  # its amount varies
            self.left += [ability.name for ability in block.abilities if ability.stock == "regeneration"]
        for kind, match in found.items():
            stops = re.fullmatch(r"(?i)deactivated by (.*)", match[3] or "")
            words = [our_word(word) for word in re.split(r",? or |,? and |, ", stops[1])] if stops else []
            if match[3] and kind == "fast healing":
                heals = el.Trigger(("turn_start",), (a.Heal(match[2]),), offer=True, when=("missing_hp > 0",))
                self.traits.append(Trait(f"Fast Healing ({match[3].lower()})"[:MAX_NAME], elements=(heals,)))
            elif match[3] and not stops:
                self.left.append(match[0].capitalize())
            else:
                unless = self._known_among(words, "as what stops its regeneration")
                self.elements.append(el.Modifier(kind.replace(" ", "_"), amount=match[2], unless=unless))

    def _save_bonuses(self, notes: str) -> None:
        for text in filter(None, re.split(r"[,;] ?(?=[+-]\d)", notes.replace("–", "-"))):
            found = _SAVE_BONUS.fullmatch(text.strip())
            against = re.split(" and | or ", found[4].replace(" magic", "")) if found else []
            words = [our_word(word) for word in against]
            if not found or not set(words) <= {"magical", *self.rules.qualities}:
                self.situational.append(text.strip())
                continue
            only = () if found[3].lower() == "all" else (found[3].lower(),)
            when = words[0] if len(words) == 1 else Combination(any=tuple(words))
            kind = (found[2] or "").strip().lower()
            self.elements.append(
                el.Bonus(("save",), found[1].lstrip("+"), only, kind, when=(when,), says=text.strip())
            )


def _spell_ward(but: list[str]) -> el.Trigger:
    when = ("spell", *(f"not action {name}" for name in but))
    says = "immune to spells" + f" (except {', '.join(but)})" * bool(but)
    return el.Trigger(
        ("targeted",), (a.Cancel(),), when=when, says=f"{says}: leave it out of any that you type"
    )


def _adaptation(kind: str, kinds: Iterable[str], amount: int, lasts: a.Duration) -> el.Trigger:
    others = (a.RemoveEffect(f"adapted to {other}") for other in kinds if other != kind)
    rule = flat_defence(pathfinder(), "resist", kind, amount)
    return el.Trigger(
        ("damaged",), (*others, a.AddEffect(f"adapted to {kind}", lasts, (rule,))), when=(kind,)
    )


def _life(block: Block) -> Iterator[el.Element]:
    """Vitality harms only the undead, and void only the living."""
    names = " ".join((block.hp_notes, *(ability.name for ability in block.abilities))).lower()
    is_undead = "undead" in block.traits or "void healing" in names or "negative healing" in names
    spared = "void" if is_undead else "vitality"
    if all(defence.word != spared for defence in (*block.weaknesses, *block.resistances)):
        yield el.DamageRule("immune", (spared,), says=None if is_undead else "")


def _printed(defence: Defence) -> str:
    exceptions = f" (except {', '.join(defence.exceptions)})" * bool(defence.exceptions)
    return f"{defence.word} {defence.amount or ''}".strip() + exceptions
