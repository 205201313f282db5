"""A `Block` as a creature that runs, with a list of what is left to the GM."""

import re
from collections.abc import Collection, Iterable
from itertools import count

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.found import Finished
from tracker.importers.pathfinder.abilities import Reading, read_prose
from tracker.importers.pathfinder.afflictions import read_affliction
from tracker.importers.pathfinder.block import Ability, Block, Strike, pathfinder
from tracker.importers.pathfinder.defences import Defences
from tracker.importers.pathfinder.glossary import stock_steps
from tracker.importers.pathfinder.phrases import COUNTS, DAMAGE, HEALING, SAVE, count_of, note, qualities_in
from tracker.importers.pathfinder.reminders import aura_moments, aura_reminder, reminder
from tracker.importers.pathfinder.spells import spell_action
from tracker.importers.pathfinder.strikes import strike_action
from tracker.library.templates import with_template
from tracker.model import action as a
from tracker.model import element as el
from tracker.model.base import MAX_NAME
from tracker.model.creature import Creature, Trait
from tracker.rules.validation import check_action, check_creature
from tracker.text import folded, printable

_FREQUENCY = re.compile(
    rf"(?i)(\d{{1,2}}|{'|'.join(COUNTS)})(?: times)? per (?:\d+ )?(round|turn|minute|hour|day)"
)
_PERIODS: dict[str, el.Refresh] = {
    "round": "round",
    "turn": "turn",
    "minute": "rest",
    "hour": "rest",
    "day": "day",
}
_AREA = re.compile(r"\d+-foot(?:-radius)? (?:cone|line|burst|emanation)")
_MANY = re.compile(
    r"(?i)\b(?:each|all|any|every) (?:\w+ ){0,2}(?:creatures?|enem(?:y|ies))|\b(?:creatures|enemies)\b"
)
_ONLY_SOMETIMES = re.compile(
    r"(?i)\b(?:critical(?:ly)? hits?|living|undead|holy|unholy|if|only|except|immune|after the|can(?!'))\b"
)
_AURA = re.compile(r"(?s)\d{1,4} feet\b.*\b(?:aura|emanation)\b")
_IF_IT_FAILS = re.compile(
    r"(?i)\bif (?:it|they|the creature) (?:critically )?fails?,[^.]*|[^.]*temporarily immune[^.]*"
)
_ROLL = re.compile(f"(?i:{SAVE.pattern})|{DAMAGE.pattern}|{HEALING.pattern}")
_ON_A_HIT = re.compile(r"\b(?:hits?|damaged|damages)\b")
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


class _Builder:
    def __init__(self, block: Block) -> None:
        self.block, self.rules = block, pathfinder()
        self.actions: dict[str, a.Action] = {}  # by folded name
        self.traits: list[Trait] = []
        self.doubts, self.left = list(block.doubts), list[str]()
        self.strikes: dict[str, a.Action] = {}
        # The actions that a hit can run, by the folded names of their abilities.
        self.automatic: dict[str, str] = {}

    def build(self) -> Finished:
        block, rules, defences = self.block, self.rules, Defences(self.block)
        made = [
            (strike, self._add(strike_action(block, strike, ()), "thrown" * strike.ranged))
            for strike in block.strikes
        ]
        self.strikes = {strike.name.lower(): action for strike, action in reversed(made)}
        self.strikes = dict(reversed(self.strikes.items()))
        # Afflictions come first, since other abilities expose their targets to them.
        for ability in sorted(
            (*block.abilities, *self._implied()), key=lambda one: "Stage 1" not in one.text
        ):
            self._ability(ability._replace(name=printable(ability.name)[: MAX_NAME - 20] or "Ability"))
        for strike, action in made:
            self.actions[folded(action.name)] = replace(
                strike_action(block, strike, self._on_a_hit(strike)), name=action.name
            )
            if len(action.steps[0].damage) < len(strike.damage):  # type: ignore[union-attr]
                self.doubts.append(
                    f"{strike.name}: some of its damage was not read: {', '.join(strike.damage)}"
                )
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
            traits=(*left_alone, *self.traits),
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

    def _add(self, action: a.Action, suffix: str = "") -> a.Action:
        """Under a name that is still free."""
        name = printable(action.name)[: MAX_NAME - 10] or "Action"
        names = (f"{name} {end}".strip() for ends in (("", suffix), count(2)) for end in ends)
        action = replace(action, name=next(free for free in names if folded(free) not in self.actions))
        self.actions[folded(action.name)] = action
        return action

    def _implied(self) -> Iterable[Ability]:
        """A book prints Grab and its like only after a Strike's damage."""
        known = {folded(ability.name) for ability in self.block.abilities}
        for name in dict.fromkeys(name for strike in self.block.strikes for name in strike.effects):
            ability = Ability(name.title(), "free" if name.lower().startswith("improved") else "action", "")
            if not any(other.startswith(folded(name)) for other in known) and stock_steps(ability, {}):
                yield ability

    def _on_a_hit(self, strike: Strike) -> tuple[a.Step, ...]:
        listed = {folded(name): name for name in strike.effects}
        steps = [
            a.Use(self.automatic[key]) if key in self.automatic else note(f"{name} may follow.")
            for key, name in listed.items()
        ]
        weapon = re.compile(rf"\b{re.escape(strike.name.lower().removesuffix('s'))}")
        for ability in self.block.abilities:  # a file does not list with a Strike all that hangs on it
            opening, key = ability.text.lower().partition(".")[0], folded(ability.name)
            is_rider = ability.kind == "passive" and _ON_A_HIT.search(opening) and weapon.search(opening)
            if is_rider and key in self.actions and key not in listed:
                steps.append(note(f"{ability.name} may follow."))
        return tuple(steps)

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
            self._add(self._checked(action), f"rank {spell.rank}")
            unrun += [action.name] * (not action.steps)
        if unrun:
            self.left.append(f"Spells that are counted, but rolled by you: {', '.join(dict.fromkeys(unrun))}")
        if self.block.shield:
            raised = "shield raised" if self.block.shield[0] > 1 else "buckler raised"
            self._add(a.Action("Raise a Shield", (a.AddEffect(raised, to="self"),), tags=("stance",)))

    def _linked(self, steps: Iterable[a.Step]) -> tuple[a.Step, ...]:
        """With each exposure naming its affliction's action, or left as a note."""
        linked: list[a.Step] = []
        for step in steps:
            if not isinstance(step, a.Use):
                linked.append(a.with_branches(step, self._linked))
            elif used := self.actions.get(folded(step.action)):
                linked.append(replace(step, action=used.name))
            else:
                linked.append(note(f"Exposed to {step.action}."))
        return tuple(linked)

    def _checked(self, action: a.Action) -> a.Action:
        """Steps that the rules would refuse cost this action alone."""
        try:
            check_action(
                self.rules, Creature("", 0, 1, actions=tuple(self.actions.values())), replace(action, pool="")
            )
        except Refused as error:
            self.doubts.append(f"{action.name} is left as text: {error}")
            return replace(action, steps=(), cooldown="")
        return action

    def _ability(self, ability: Ability) -> None:
        name, text = ability.name, ability.text
        if _SHOWN_ELSEWHERE.match(name) and not text and (self.block.shield or "block" not in name.lower()):
            return
        if name == "Ferocity" and not DAMAGE.search(text):
            self.traits.append(Trait(name, elements=(_FEROCITY,)))
            return
        steps = read_affliction(ability) or stock_steps(ability, self.strikes)
        reading = Reading(list(steps)) if steps else read_prose(ability, self.strikes, self.block.name)
        reading.steps = list(self._linked(reading.steps))
        reading.later = [(sentence, self._linked([step])[0]) for sentence, step in reading.later]
        self.doubts += [f"{name}: {doubt}" for doubt in reading.doubts]
        runs = any(not isinstance(step, a.Note) for step in reading.steps)
        if ability.kind == "passive" and (not runs or "aura" in ability.traits or _AURA.match(text)):
            self._passive(ability, reading, runs=runs)
        else:
            self._active(ability, reading, runs=runs)
        parted = []
        for sentence, step in reading.later:
            is_attack = isinstance(step, a.Attack)
            later = a.Action(
                name, (note(sentence), step), "trait", qualities=self._qualities(ability, sentence)
            )
            added = self._add(self._checked(replace(later, area=self._is_area(sentence) and not is_attack)))
            self.left.append(f"{added.name}, when you use it: {sentence}")
            parted.append(added.name)
            if ability.kind == "passive" and len(reading.later) == 1:
                self._remind(added.name, sentence)
        if parted and (main := self.actions.get(folded(name))) and main.name not in parted:
            pointer = note(f"For {'the rest' if main.steps else 'its rolls'}, use {' or '.join(parted)}.")
            self.actions[folded(name)] = replace(main, steps=(*(main.steps or (note(text),)), pointer))
        for sentence, bonuses in reading.extra_damage:
            self._extra_damage(
                ability, sentence, bonuses, len(reading.extra_damage) + len(reading.later) + runs == 1
            )

    @staticmethod
    def _is_area(text: str) -> bool:
        return bool(_AREA.search(text) or _MANY.search(text))

    @staticmethod
    def _qualities(ability: Ability, text: str) -> tuple[str, ...]:
        return qualities_in((*ability.traits, *("area-effect",) * bool(_AREA.search(text))))

    def _report(self, name: str, steps: Iterable[a.Step]) -> None:
        self.left += [f"{name}: {step.text}" for step in a.walk(steps) if isinstance(step, a.Note)]

    def _active(self, ability: Ability, reading: Reading, *, runs: bool) -> None:
        headings = reading.headings
        frequency = _FREQUENCY.match(headings.get("Frequency", ""))
        asks = [note(f"{name}: {headings[name]}") for name in ("Trigger", "Requirement") if name in headings]
        pointers = [note(sentence) for sentence in dict(reading.later)]
        pointers += [note(sentence) for sentence, _ in reading.extra_damage]
        area = _AREA.search(ability.text)
        kinds: dict[str, a.ActionKind] = {"reaction": "reaction", "passive": "trait"}
        action = a.Action(
            ability.name,
            (*asks, *reading.steps, *pointers) if runs else (),
            kinds.get(ability.kind, "action"),
            qualities=self._qualities(ability, ability.text),
            area=runs
            and any(isinstance(step, a.Save | a.Heal) for step in reading.steps)
            and self._is_area(_lead(ability.text)),
            range=area[0] if area else "",
            uses=count_of(frequency[1]) or 1 if frequency else 1 if reading.cooldown else None,
            per=_PERIODS[frequency[2].lower()] if frequency else "rest" if reading.cooldown else "day",
            text=ability.text,
            actions={"action": ability.actions, "free": 0}.get(ability.kind, 1),
            cooldown=reading.cooldown,
            tags=_tags(ability, headings),
        )
        action = self._add(self._checked(action))
        self._report(action.name, reading.steps if runs else [note(ability.text)] * bool(ability.text))
        first = next((step for step in reading.steps if not isinstance(step, a.Note)), None)
        opening = " ".join(
            step.text
            for step in reading.steps[: reading.steps.index(first) if first else 0]
            if isinstance(step, a.Note)
        )
        if ability.kind == "passive" and action.steps and not _ONLY_SOMETIMES.search(opening):
            self.automatic[folded(ability.name)] = action.name
        if ability.kind == "reaction" and "Trigger" in headings:
            self._remind(action.name, f"Trigger {headings['Trigger']}", is_reaction=True)
        elif ability.kind == "passive":
            self._remind(action.name, ability.text.partition(". ")[0] + " " + opening)

    def _remind(self, action: str, text: str, *, is_reaction: bool = False) -> None:
        if trait := reminder(action, text, is_reaction=is_reaction):
            self.traits.append(trait)

    def _passive(self, ability: Ability, reading: Reading, *, runs: bool) -> None:
        """An aura that says nothing of when it works does so on entering it, and as a turn starts there."""
        if not runs:
            self.traits.append(Trait(ability.name, ability.text))
            if (
                ability.text
                and not (reading.later or reading.extra_damage)
                and re.search(r"DC|damage|bonus|penalty", ability.text)
            ):
                self.left.append(f"{ability.name}: {ability.text}")
            return
        lead = _lead(ability.text)
        moments = aura_moments(lead)
        is_bare = ability.stock or not re.search(r"[a-z]+ [a-z]+ [a-z]+ [a-z]+", lead)
        exposes = any(isinstance(step, a.Use) for step in a.walk(reading.steps))  # a member cannot do that
        if not (moments or is_bare) or exposes or _ONLY_SOMETIMES.search(_IF_IT_FAILS.sub("", lead)):
            areas = (aura_reminder(ability.name, moments),) if moments else ()
            self.traits.append(Trait(ability.name, ability.text, areas))
            self._active(ability, reading, runs=True)
            return
        rolls = [step for step in reading.steps if not isinstance(step, a.Note)]
        spared = tuple(str(clause).replace("other ", "") for step in rolls for clause in step.when)
        trigger = el.Trigger(
            moments or ("effect_begins", "turn_start"),
            tuple(replace(step, when=()) for step in reading.steps if not _is_reach(step)),
            once_a_turn=True,
            qualities=qualities_in(ability.traits),
            when=spared,
        )
        # One that is only figures is worded from its elements, so its name must say how far it reaches.
        is_all = ability.text == (lead or ability.text.partition("\n")[0])
        reach = re.match(r"\d{1,4} feet", ability.text) if is_bare and is_all else None
        name, text = (f"{ability.name} ({reach[0]})", "") if reach else (ability.name, ability.text)
        self.traits.append(Trait(name, text, (el.Area((trigger,)),)))
        self._report(ability.name, [step for step in reading.steps if not _is_reach(step)])

    def _extra_damage(
        self, ability: Ability, sentence: str, bonuses: tuple[el.Bonus, ...], is_all: bool
    ) -> None:
        """It is the GM's to name for a roll, unless all that it asks is that the target be off-guard."""
        is_sneak = re.fullmatch(
            r"[^,]* damage to (?:off-guard|flat-footed) (?:creatures|targets)\.", sentence, re.IGNORECASE
        )
        others = [
            trait for trait in self.traits if trait.name != ability.name or trait.elements or not is_all
        ]
        name = ability.name if len(others) < len(self.traits) else f"{ability.name} damage"
        if is_sneak and ability.kind == "passive":
            when = ("other off-guard", "not spell")
            self.traits = [
                *others,
                Trait(name, ability.text, tuple(replace(bonus, when=when) for bonus in bonuses)),
            ]
        elif all(trait.name != name for trait in others):
            self.traits = [*others, Trait(name, ability.text if is_all else sentence, bonuses, optional=True)]
            self.left.append(f"{name}, when you name it: {sentence}")


def _is_reach(step: a.Step) -> bool:
    return isinstance(step, a.Note) and bool(re.fullmatch(r"\d+ feet\.?", step.text))


def _lead(text: str) -> str:
    """The paragraph that has its first roll."""
    return next((line for line in text.splitlines() if _ROLL.search(line)), "")


def _tags(ability: Ability, headings: Collection[str]) -> tuple[str, ...]:
    """For the forecast, which cannot see whether a requirement is met."""
    name = ability.stock or ability.name.lower()
    if name in ("grab", "knockdown"):
        return ("situational", "follow-up")
    is_bound = re.search(r"grab|knockdown|push|constrict|rend$|swallow", name)
    return ("situational",) * bool(is_bound or "Requirement" in headings or "Trigger" in headings)
