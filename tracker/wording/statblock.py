"""A stat block in the rule set's own words, alone or as it stands in a fight."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from tracker.model.action import Action, ActionKind, Note
from tracker.model.creature import Build, Creature, Trait, classes_words, rating_words
from tracker.model.element import Refresh, Resource
from tracker.model.ruleset import RuleSet
from tracker.model.state import (
    ACTIONS,
    LEGENDARY_ACTIONS,
    LEGENDARY_RESISTANCE,
    REACTION,
    Combatant,
    State,
    slot_resource,
)
from tracker.rules.d20 import stat_bonuses
from tracker.rules.d20.totals import INITIATIVE, usual_bonus
from tracker.rules.elements.pools import pools_of
from tracker.rules.elements.queries import defence_of, defence_terms
from tracker.wording.arithmetic import terms_words
from tracker.wording.effects import effect_ending, effect_meaning, effect_name
from tracker.wording.elements import elements_words
from tracker.wording.lines import Line, Span, line
from tracker.wording.step_text import StepWords
from tracker.wording.words import (
    STATUSES,
    aside,
    capital,
    counted,
    death_saves,
    joined,
    listed,
    term_name,
    titled,
)

_SECTIONS: dict[ActionKind, str] = {
    "action": "Actions",
    "bonus": "Bonus actions",
    "reaction": "Reactions",
    "legendary": "Legendary actions",
    "lair": "Lair actions",
    "trait": "Set off by a trait",
}
_GAP = "  "


def creature_lines(rules: RuleSet, creature: Creature) -> list[Line]:
    """A whole stat block, as the bestiary shows it."""
    figures_line = line(
        *_field(rules.defence, str(creature.defence)),
        _GAP,
        *_field("HP", str(creature.hp)),
        aside(creature.hit_dice),
        _GAP,
        *_initiative(rules, creature),
    )
    top = [line((creature.name, "heading")), _kind(creature), figures_line]
    source = [line(), line((creature.source, "dim"))] * bool(creature.source)
    return [*filter(None, top), *_body(rules, creature, None), *source]


def combatant_lines(rules: RuleSet, state: State, combatant: Combatant) -> list[Line]:
    """How a creature stands, with its conditions explained and what it has left, then its stat block."""
    creature = combatant.creature
    title = line(titled(combatant, "heading"), _standing(combatant))
    if combatant.side == "lair":
        return [title, *_actions(rules, creature, combatant.spent)[1:]]
    changes = defence_terms(rules, combatant)
    figures_line = line(
        *_field(rules.defence, str(defence_of(rules, combatant))),
        aside(f"{creature.defence}{terms_words(changes)}" if changes else ""),
        _GAP,
        *_field("HP", f"{combatant.hp}/{combatant.max_hp}"),
        (f" +{combatant.temp_hp} temp" if combatant.temp_hp else "", "good"),
        _GAP,
        *_initiative(rules, creature),
    )
    now = [*condition_lines(rules, state, combatant), *note_lines(combatant)]
    top = title, figures_line, *now, _kind(creature)
    return [*filter(None, top), *_body(rules, creature, combatant.spent)]


def condition_lines(rules: RuleSet, state: State, combatant: Combatant) -> list[Line]:
    """Its status, its concentration, and what each of its effects does and how it ends."""
    lines = []
    is_counting = combatant.status == "dying"
    if combatant.status != "up" and not (is_counting and rules.dying.track):  # its condition says it
        saves = death_saves(combatant.death_successes, combatant.death_failures)
        text, role = STATUSES[combatant.status]
        lines.append(line((capital(text), role), aside(saves * is_counting)))
    if combatant.concentrating is not None:
        lines.append(line(("Concentrating", "effect"), f": {combatant.concentrating}"))
    if combatant.switched_off:
        lines.append(line(("Switched off", "warning"), f": {', '.join(combatant.switched_off)}"))
    for effect in combatant.effects:
        ending = effect_ending(rules, state, effect)
        meaning = effect_meaning(rules, effect)
        lines.append(
            line((capital(effect_name(effect)), "effect"), aside(ending), meaning and f": {meaning}")
        )
    return lines


def note_lines(combatant: Combatant) -> list[Line]:
    return _paragraphs([("Note: ", "warning")], combatant.note)


def action_summary(rules: RuleSet, creature: Creature, action: Action) -> Line:
    """The gist of an action, without its name: `+4, 1d6+2 slashing`."""
    gist = StepWords(rules, creature, full=False).of(action.steps)
    if gist == action.name:  # a spell such as Bless, whose effect has its name
        gist = StepWords(rules, creature, full=True).of(action.steps).removeprefix(gist).strip(" ()")
    notes = (step.text for step in action.steps if isinstance(step, Note))
    return line(gist) if gist else line((next(notes, action.text).partition("\n")[0], "dim"))


def _field(name: str, value: str) -> list[Span]:
    return [(f"{name} ", "dim"), (value, "strong")]


def _list(name: str, items: Iterable[str], between: str = ", ") -> Line:
    text = between.join(filter(None, items))
    return line((f"{name} ", "dim"), text) if text else ()


def _paragraphs(opening: list[Span], text: str) -> list[Line]:
    parts = [paragraph for paragraph in text.splitlines() if paragraph.strip()]
    return [line(opening, parts[0]), *map(line, parts[1:])] if parts else []


def _initiative(rules: RuleSet, creature: Creature) -> list[Span]:
    return _field("Init", f"{usual_bonus(rules, creature, INITIATIVE):+}")


def _standing(who: Combatant) -> Span:
    differs = who.public_label and who.public_label != who.label
    seen = " ".join(filter(None, (who.public_label if differs else "", who.alias)))
    return aside("hidden" * who.hidden, seen and f"players see {seen}", "real dice" * who.own_dice)


def _kind(creature: Creature) -> Line:
    rank = rating_words(creature.challenge, creature.level)
    build = creature.build or Build()
    kind = f"{creature.size} {build.species or creature.type}".strip()
    facts = (kind, creature.origin, classes_words(build.classes) or rank)
    xp = f"{creature.xp:,} XP" + f", {creature.lair_xp:,} in its lair" * (creature.lair_xp > creature.xp)
    return line((capital(", ".join(filter(None, facts))), "dim"), aside(xp * bool(creature.xp)))


def _attributes(rules: RuleSet, creature: Creature) -> list[Line]:
    """In columns, as many as fit the narrowest pane."""
    scores = rules.attribute_values == "score"
    cells = [
        (
            capital(key),
            str(creature.attributes.get(key, "")) * scores,
            f"{stat_bonuses.attribute_modifier(rules, creature, key):+}",
        )
        for key in (rules.attributes if creature.attributes else ())
    ]
    longest = max((len(name) for name, _, _ in cells), default=0)
    across = 3 if longest <= 5 else 2
    lines = []
    for first in range(0, len(cells), across):
        spans: list[list[Span]] = []
        for column, (name, score, modifier) in enumerate(cells[first : first + across]):
            width = max(len(other) for other, _, _ in cells[column::across])
            spans.append(
                [(f"{name:<{width}} ", "dim"), (f"{score:>2} " * scores, "plain"), (modifier, "strong")]
            )
        lines.append(line(joined(spans, "   ")))
    return lines


def _skills(rules: RuleSet, creature: Creature) -> list[str]:
    trained = (
        *creature.proficient,
        *creature.expert,
        *creature.half,
        *stat_bonuses.origin_skills(rules, creature),
    )
    shown = []
    for skill in sorted({*creature.skills, *trained} - rules.saves.keys()):
        if skill in rules.skills or skill in rules.tools:
            bonus = usual_bonus(rules, creature, skill)
            shown.append(f"{capital(skill)} {bonus:+}")
        else:  # its attribute is the GM's choice
            shown.append(
                capital(skill) + (f" {creature.skills[skill]:+}" if skill in creature.skills else "")
            )
    return shown


def _resources(rules: RuleSet, creature: Creature, spent: Mapping[str, int] | None) -> list[Line]:
    """Outside a fight nothing is spent, and the actions and traits state their own uses."""
    slots = {slot_resource(level): level for level in range(1, len(creature.slots) + 1)}
    counts = {
        name: str(resource.most)
        if spent is None
        else f"{resource.most - spent.get(name, 0)}" + f"/{resource.most}" * (resource.limit is None)
        for name, resource in pools_of(rules, creature).items()
        if name != ACTIONS and (name != REACTION or name in (spent or ()))
    }
    in_lair = {LEGENDARY_ACTIONS: creature.lair_legendary, LEGENDARY_RESISTANCE: creature.lair_resistance}
    if spent is None:
        counts |= {
            name: f"{counts[name]} ({most} in its lair)"
            for name, most in in_lair.items()
            if most and name in counts
        }
    legendary = [name for name in (LEGENDARY_ACTIONS, LEGENDARY_RESISTANCE) if name in counts]
    others = legendary if spent is None else [name for name in counts if name not in slots]
    return [
        _list(
            "Slots",
            (
                f"{rules.spell_level[:1].upper()}{level} {counts[name]}"
                for name, level in slots.items()
                if name in counts
            ),
        ),
        _list("Has" if spent is None else "Remaining", (f"{name} {counts[name]}" for name in others)),
    ]


def _body(rules: RuleSet, creature: Creature, spent: Mapping[str, int] | None) -> list[Line]:
    saves = (f"{term_name(rules, save)} {usual_bonus(rules, creature, save):+}" for save in rules.saves)
    if creature.build and creature.casting:  # a character's are worked out
        worked_out = stat_bonuses.casting_of(rules, creature)
        creature = replace(creature, spell_dc=worked_out.dc, spell_attack=worked_out.attack)
    casting = (
        term_name(rules, creature.casting),
        "" if creature.spell_dc is None else f"DC {creature.spell_dc}",
        "" if creature.spell_attack is None else f"{creature.spell_attack:+} to hit",
    )
    # In a fight, its pools are among what remains.
    standing = [
        element for element in creature.elements if spent is None or not isinstance(element, Resource)
    ]
    lines = [
        *_attributes(rules, creature),
        _list("Saves", saves),
        _list("Skills", _skills(rules, creature)),
        _list("Resists", creature.resist),
        _list("Immune", creature.immune),
        _list("Vulnerable", creature.vulnerable),
        line(capital(elements_words(rules, standing))),
        _list("Speed", [creature.speed]),
        _list("Senses", [creature.senses]),
        _list("Languages", [creature.languages]),
        _list("Spellcasting", casting),
        *_resources(rules, creature, spent),
    ]
    traits = _section("Traits", [trait_lines(rules, trait) for trait in creature.traits if _is_told(trait)])
    return [*filter(None, lines), *traits, *_actions(rules, creature, spent or {})]


def _is_told(trait: Trait) -> bool:
    """One whose elements are all hidden is part of another's workings."""
    return bool(trait.text or not trait.elements or any(element.says != "" for element in trait.elements))


def _section(heading: str, paragraphs: list[list[Line]]) -> list[Line]:
    lines = [text for paragraph in paragraphs for text in (line(), *paragraph)]
    return [line(), line((heading, "heading")), *lines[1:]] if lines else []


def _uses(uses: int | None, per: Refresh) -> str:
    return f"{uses}/{per}" if uses else ""


def trait_lines(rules: RuleSet, trait: Trait) -> list[Line]:
    limits = aside(
        "optional" * trait.optional,
        _uses(trait.uses, trait.per),
        f"slot {trait.slot} or higher" if trait.slot else "",
        trait.upcast and f"+{trait.upcast} a level",
    )
    opening: list[Span] = [(trait.name, "strong"), limits]
    text = trait.text or capital(elements_words(rules, trait.elements))
    return _paragraphs([*opening, (": ", "plain")], text) or [line(opening)]


def _actions(rules: RuleSet, creature: Creature, spent: Mapping[str, int]) -> list[Line]:
    lines = []
    for kind, heading in _SECTIONS.items():
        actions = (action for action in creature.actions if action.kind == kind)
        lines += _section(
            "Without an action" if kind == "trait" and creature.build else heading,
            [action_lines(rules, creature, action, spent.get(action.resource, 0)) for action in actions],
        )
    return lines


def action_lines(rules: RuleSet, creature: Creature, action: Action, spent: int = 0) -> list[Line]:
    """An action in full. Its own text is shown only where the steps do not speak for it."""
    words = StepWords(rules, creature, full=True)
    pool = pools_of(rules, creature).get(action.resource) if spent else None
    used_up = pool is not None and spent >= pool.most and not (action.or_slot or action.or_pool)
    does = [
        words.of(action.steps),
        capital(elements_words(rules, action.triggers)),
        *_other_ways(words, action),
    ]
    does = [action.says] if action.says else does
    if more := action.upcast:
        gains = (more.dice and f"+{more.dice}", f"+{more.times} more" * bool(more.times))
        targets = f"+{counted(more.targets, 'target')}" * bool(more.targets)
        growth = ", ".join(filter(None, (*gains, targets)))
        does.append(f"Each higher slot: {growth}" if growth else "It grows with a higher slot")
    opening: list[Span] = [(action.name, "strong"), _limits(rules, action), (" spent" * used_up, "warning")]
    does = [clause for clause in does if clause]
    if does and action.text and not creature.text:  # a reminder, and not an import's words for the same
        does.append(action.text)
    text = ". ".join([*(clause.removesuffix(".") for clause in does[:-1]), *does[-1:]])
    return _paragraphs([*opening, (": ", "plain")], text or action.text) or [line(opening)]


def _other_ways(words: StepWords, action: Action) -> list[str]:
    """A spell's go without the mark that they share, and one that changes only a word is only named."""
    if action.level is None:
        return [f"{capital(way.name)}: {words.of(way.steps)}" for way in action.alternatives]
    usual, alike, others = words.of(action.steps), [], []
    for way in action.alternatives:
        own = words.of(
            step for step in way.steps if not (getattr(step, "again", False) and words.of([step]) in usual)
        )
        text = words.of(way.steps)
        if way.steps == action.steps:
            others += [f"That way is {way.name}"] * (way.name not in text.lower())
        elif way.name in text and re.fullmatch(re.escape(text).replace(re.escape(way.name), r"\w+"), usual):
            alike.append(way.name)
        elif own:
            others.append(f"{capital(way.name)}: {own}")
    return [f"Or {listed(alike, 'or')}"] * bool(alike) + others


def _limits(rules: RuleSet, action: Action) -> Span:
    limits = (
        (counted(action.actions, "action") if action.actions else "free") * (action.actions != 1),
        "" if action.level is None else f"{rules.spell_level} {action.level}" if action.level else "cantrip",
        "at will" * action.at_will,
        f"recharge {action.recharge}{'–6' * (action.recharge < 6)}" if action.recharge else "",
        f"shared by {action.pool}"
        if action.pool not in ("", action.name) and (action.uses or action.recharge)
        else "",
        f"again after {action.cooldown} rounds" if action.cooldown else _uses(action.uses, action.per),
        f"costs {action.cost}" if action.kind == "legendary" and action.cost != 1 else "",
        "concentration" * action.concentration,
        action.range or "area" * action.area,
        counted(action.targets, "target") if action.targets > 1 and not action.area else "",
        *(action.qualities if action.level is None else ()),
    )
    return aside(", ".join(filter(None, limits)))
