"""The stat block that a creature wears in another form."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model.action import Action, Attack, Form, FormLimits, Use
from tracker.model.commands import Attempt
from tracker.model.creature import Creature
from tracker.model.events import Noted
from tracker.model.ruleset import RuleSet
from tracker.rules.actions.run import ActionRun
from tracker.rules.d20.stat_bonuses import check_terms, save_terms, size_rank, total


def worn_form(run: ActionRun, who: int, form: Form) -> Creature:
    """It keeps its name, so that the list and the log still say who it is."""
    if run.effect and run.effect.form and not form.name:
        return run.effect.form  # a later stage of it
    own = run.fight[who].true_form
    known = run.fight[run.actor].true_form.forms
    shape = next((shape for shape in known if shape.name == form.name), None) if form.name else run.mods.form
    if shape is None:
        raise Refused(f"Say what {run.action.name} turns it into, such as: into wolf")
    if form.limits:
        warn_of_limits(run, who, form.limits, shape)
    if form.changes:
        return replace(own, **{field: getattr(shape, field) for field in form.changes})
    shape = replace(shape, actions=tuple(each for each in shape.actions if not _is_unpaid(each, shape, form)))
    scores = {key: value for key, value in shape.attributes.items() if key not in form.keeps}
    scores |= {key: value for key, value in own.attributes.items() if key in form.keeps}
    fields = {field: getattr(own, field) for field in form.keeps if field in Creature.__struct_fields__}
    shed = own.build.inborn if own.build and form.sheds_species else ()
    for field in form.adds:
        theirs = getattr(shape, field)
        mine = [item for item in getattr(own, field) if not isinstance(item, Action) or _is_kept(item, form)]
        if field == "actions" and field in form.keeps:
            theirs = _told_apart(shape, own)
        taken = {getattr(item, "name", item) for item in theirs}.union(shed)
        fields[field] = (*theirs, *(item for item in mine if getattr(item, "name", item) not in taken))
    if "spells" in form.keeps and "actions" not in (*form.adds, *form.keeps):
        spells = [spell for spell in own.actions if spell.level is not None and spell.kind != "legendary"]
        names = {spell.name for spell in spells}
        fields["actions"] = (*(action for action in shape.actions if action.name not in names), *spells)
    # Of a stated total and what it can work out for itself, the better counts.
    if form.adds or "proficient" in form.keeps:
        rules, trained = (
            run.fight.rules,
            replace(shape, attributes=scores, **(fields | {"saves": {}, "skills": {}})),
        )
        fields["saves"] = fields.get("saves") or {
            save: stated
            for save, stated in shape.saves.items()
            if stated > total(save_terms(rules, trained, save))
        }
        fields["skills"] = fields.get("skills") or {
            skill: stated
            for skill, stated in shape.skills.items()
            if skill not in rules.skills or stated > total(check_terms(rules, trained, Attempt(skill)))
        }
    worn = replace(shape, **{"name": own.name, "xp": own.xp, "attributes": scores, **fields})
    return _with_own_watchfulness(run.fight.rules, worn) if "wis" in form.keeps else worn


def _told_apart(shape: Creature, own: Creature) -> tuple[Action, ...]:
    """The shape's actions, of which none takes the name of one that the bearer keeps."""
    return tuple(
        replace(each, name=f"{shape.name} {each.name}") if each.name in own.actions_by_name else each
        for each in shape.actions
        if each not in own.actions
    )


def _with_own_watchfulness(rules: RuleSet, worn: Creature) -> Creature:
    """The passive score among the shape's senses was that of another mind."""
    if rules.watchfulness not in rules.skills:
        return worn
    score = rules.passive_base + total(check_terms(rules, worn, Attempt(rules.watchfulness)))
    stated = rf"(?i)(passive {re.escape(rules.watchfulness)}) \d+"
    return replace(worn, senses=re.sub(stated, rf"\1 {score}", worn.senses))


def warn_of_limits(run: ActionRun, who: int, limits: FormLimits, shape: Creature) -> None:
    if faults := ", and ".join(_beyond(run.fight.rules, limits, shape, run.fight[who].true_form)):
        text = f"{shape.name} is beyond its {run.action.name}: it {faults}. Undo, unless you allow it."
        run.fight.emit(Noted(text, who))


def _beyond(rules: RuleSet, limits: FormLimits, shape: Creature, own: Creature) -> Iterator[str]:
    kind = shape.type.lower()
    if limits.names and shape.name not in limits.names:
        yield f"is none of {', '.join(limits.names)}"
    if kind and not kind.startswith(tuple(limits.type.split(" or "))):
        yield f"is no {limits.type}"
    yield from (f"is of the type {barred}" for barred in limits.unless if kind.startswith(barred))
    most = (own.challenge or str(own.level or "")) if limits.challenge == "own" else limits.challenge
    if _rating(shape.challenge) > _rating(most or shape.challenge):
        yield f"is above CR {most}"
    if limits.largest and shape.size and size_rank(rules, shape.size) > size_rank(rules, limits.largest):
        yield f"is bigger than {limits.largest.capitalize()}"
    yield from (f"can {speed}" for speed in limits.lacks if speed in shape.speed.lower())


def _rating(challenge: str) -> float:
    above, _, below = challenge.partition("/")
    return int(above) / max(int(below or 1), 1) if (above + below).isdecimal() and above else 0


def _is_unpaid(action: Action, shape: Creature, form: Form) -> bool:
    """Whoever keeps its own slots or legendary uses gains none of what the shape's would pay for."""
    if action.kind in ("legendary", "lair"):
        return "legendary_actions" in form.keeps
    return "slots" in form.keeps and action.level is not None and bool(shape.slots) and not action.uses


def _is_kept(action: Action, form: Form) -> bool:
    """Weapons and spells are lost, unless the form says otherwise."""
    if "actions" in form.keeps:
        return True
    if action.level is not None:
        return "spells" in form.keeps
    return not any(isinstance(step, Attack | Use) for step in action.steps)
