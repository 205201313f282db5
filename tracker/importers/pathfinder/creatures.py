"""A `Block` as a creature that runs, with a list of what is left to the GM."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.found import Finished
from tracker.importers.pathfinder.block import Ability, Block, Strike
from tracker.importers.pathfinder.defences import Defences
from tracker.importers.pathfinder.glossary import stock_steps
from tracker.importers.pathfinder.notes import told
from tracker.importers.pathfinder.phrases import DAMAGE
from tracker.importers.pathfinder.pieces import NEVER_FLANKED
from tracker.importers.pathfinder.placing import Placer
from tracker.importers.pathfinder.spells import spell_action
from tracker.importers.pathfinder.strikes import strike_action
from tracker.library.templates import with_template
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.base import MAX_NAME
from tracker.model.creature import Creature, Trait
from tracker.rules.validation import check_creature
from tracker.text import folded, printable

_SHOWN_ELSEWHERE = re.compile(r"(?i)regeneration \d|fast healing \d|[+-]\d status to all|shield block$")
_FEROCITY = el.Trigger(
    ("drops",),
    (a.Fate("up"), a.AddEffect("wounded", level=1)),
    offer=True,
    spends=("reaction",),
    when=("value wounded < 3",),
)
_MOST_PARTS = 500


def creature_from(block: Block) -> Finished:
    if len(block.strikes) + len(block.abilities) + len(block.spells) > _MOST_PARTS:
        raise Refused(f"A creature may have at most {_MOST_PARTS} Strikes, abilities and spells.")
    return _Builder(block).build()


class _Builder(Placer):
    def build(self) -> Finished:
        block, rules, defences = self.block, self.rules, Defences(self.block)
        names = [
            self.add(strike_action(block, strike, ()), "thrown" * strike.ranged).name
            for strike in block.strikes
        ]
        abilities = [
            ability._replace(name=printable(ability.name)[: MAX_NAME - 20] or "Ability")
            for ability in (*block.abilities, *self._implied())
        ]
        # Other abilities expose their targets to afflictions, and actions make Strikes with all their riders.
        self._arm(names)
        for ability in sorted(
            abilities,
            key=lambda one: ("Stage 1" not in one.text, "same DC (" in one.text, one.kind != "passive"),
        ):
            self._ability(ability, defences)
            if folded(ability.name) in self.on_a_hit:
                self._arm(names)
        self._arm(names, is_final=True)
        self._spells()
        self.doubts += [f"Not applied: {text}" for text in defences.left]
        self.left += defences.situational
        unapplied = "; ".join((*defences.left, *defences.situational))
        left_alone = [Trait("Not applied", unapplied)] * bool(unapplied)
        creature = Creature(
            printable(block.name)[:MAX_NAME],
            block.ac,
            block.hp,
            level=block.level,
            attributes={key: value for key, value in block.attributes.items() if key in rules.attributes},
            saves={key: value for key, value in block.saves.items() if key in rules.saves},
            skills=block.skills,
            initiative=block.initiative,
            immune=tuple(dict.fromkeys(defences.immune)),
            elements=(*defences.elements, *self._gear()),
            traits=(*left_alone, *defences.traits, *self.traits),
            actions=tuple(self.actions.values()),
            slots=tuple(block.slots),
            spell_dc=max((spell.dc for spell in block.spells), default=None),
            spell_attack=max((spell.attack for spell in block.spells), default=None),
            size=block.size,
            type=", ".join(block.traits),
            speed=block.speed,
            senses=block.senses,
            text="\n".join(f"{ability.name}. {ability.text}" for ability in block.abilities) or block.name,
            character=block.character,
        )
        if block.template in rules.templates:
            is_named = block.name.lower().startswith(block.template)
            adjusted = with_template(rules, creature, block.template)
            creature = replace(adjusted, name=creature.name if is_named else adjusted.name[:MAX_NAME])
        check_creature(rules, creature)
        return Finished(rules, creature, self.doubts, list(dict.fromkeys(self.left)))

    def _arm(self, names: list[str], *, is_final: bool = False) -> None:
        """Make the Strikes anew, with the riders that are known by now."""
        strikes: dict[str, a.Action] = {}
        for strike, name in zip(self.block.strikes, names, strict=True):
            action = replace(strike_action(self.block, strike, self._riders(strike, is_final)), name=name)
            self.actions[folded(name)] = action
            strikes.setdefault(strike.name.lower(), action)
            if is_final and len(action.steps[0].damage) < len(strike.damage):  # type: ignore[union-attr]
                self.doubts.append(
                    f"{strike.name}: some of its damage was not read: {', '.join(strike.damage)}"
                )
        self.strikes = strikes

    def _riders(self, strike: Strike, is_final: bool) -> tuple[a.Step, ...]:
        unknown = {name: (told(f"{name} may follow"),) * is_final for name in strike.effects}
        return tuple(step for name in unknown for step in self.on_a_hit.get(folded(name), unknown[name]))

    def _implied(self) -> Iterable[Ability]:
        """A book prints Grab and its like only after a Strike's damage."""
        known = {folded(ability.name) for ability in self.block.abilities}
        for name in dict.fromkeys(name for strike in self.block.strikes for name in strike.effects):
            ability = Ability(name.title(), "free" if name.lower().startswith("improved") else "action", "")
            if not any(other.startswith(folded(name)) for other in known) and stock_steps(ability, {}):
                yield ability

    def _gear(self) -> Iterable[el.Element]:
        block = self.block
        if any(spell.pool for spell in block.spells):
            yield el.Resource("focus points", str(max(block.focus_points, 1)), "rest")
        if block.shield and any(ability.name.lower() == "shield block" for ability in block.abilities):
            yield el.Modifier("shield_block", amount=str(block.shield[1]))
            yield el.Modifier("shield_hp", amount=str(block.shield[2]))

    def _spells(self) -> None:
        unrun = []
        for spell in sorted(self.block.spells, key=lambda spell: -spell.rank):
            action = spell_action(spell, re.sub(r"(?i) \((?:at.will|constant)\)", "", spell.name))
            self.add(action, f"rank {spell.rank}")
            unrun += [action.name] * (not action.steps)
        if unrun:
            self.left.append(f"Spells that are counted, but rolled by you: {', '.join(dict.fromkeys(unrun))}")
        if self.block.shield:
            raised = "shield raised" if self.block.shield[0] > 1 else "buckler raised"
            self.add(a.Action("Raise a Shield", (a.AddEffect(raised, to="self"),), tags=("stance",)))

    def _ability(self, ability: Ability, defences: Defences) -> None:
        name, text = ability.name, ability.text
        if _SHOWN_ELSEWHERE.match(name) and not text and (self.block.shield or "block" not in name.lower()):
            return
        if not text and any(trait.name == name for trait in defences.traits):
            return
        if name == "Ferocity" and not DAMAGE.search(text):
            self.traits.append(Trait(name, elements=(_FEROCITY,)))
        elif name == "All-Around Vision" and not text:
            self.traits.append(Trait(name, elements=(NEVER_FLANKED,)))
        elif elements := defences.of_abilities.get(name):
            self.traits.append(Trait(name, text, elements))
        else:
            self.place(ability)
