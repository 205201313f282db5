"""Making saves, skills and initiative come to the sheet's totals, with what our features add counted once."""

from msgspec.structs import replace

from tracker.model.creature import Creature
from tracker.model.element import Area
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.totals import INITIATIVE, usual_bonus

Totals = dict[str, int]  # by save, by skill, and for initiative


def rolled_totals(rules: RuleSet, creature: Creature) -> Totals:
    """What the tracker adds to each roll when nothing else is going on."""
    return {name: usual_bonus(rules, creature, name) for name in (*rules.saves, *rules.skills, INITIATIVE)}


def with_totals(rules: RuleSet, creature: Creature, wanted: Totals) -> tuple[Creature, list[str]]:
    """Also the auras that the sheet's totals evidently leave out, and that so come on top of them."""
    auras = [trait for trait in creature.traits if any(isinstance(part, Area) for part in trait.elements)]
    bare = replace(creature, traits=tuple(trait for trait in creature.traits if trait not in auras))
    trained, off = _trained(rules, creature, wanted)
    left_out: list[str] = []
    if auras and off:
        _, off_bare = _trained(rules, bare, wanted)
        if sum(map(abs, off_bare.values())) < sum(map(abs, off.values())):
            with_them, without = rolled_totals(rules, creature), rolled_totals(rules, bare)
            wanted = {name: figure + with_them[name] - without[name] for name, figure in wanted.items()}
            trained, off = _trained(rules, creature, wanted)
            left_out = [trait.name for trait in auras]
    return _stated(rules, trained, {name: wanted[name] for name in off}), left_out


def _trained(rules: RuleSet, creature: Creature, wanted: Totals) -> tuple[Creature, Totals]:
    """With the training that gives a total exactly, so that rolls show it. Also how far off the rest are."""

    def off_by(trial: Creature) -> Totals:
        rolled = rolled_totals(rules, trial)
        return {name: figure - rolled[name] for name, figure in wanted.items() if figure != rolled[name]}

    off = off_by(creature)
    for field in ("proficient", "expert"):
        open_names = [name for name in off if name in (rules.skills if field == "expert" else wanted)]
        tried = [name for name in open_names if name != INITIATIVE]
        still = off_by(_with_training(creature, field, tried))
        creature = _with_training(creature, field, [name for name in tried if name not in still])
        off = off_by(creature)
    return creature, off


def _with_training(creature: Creature, field: str, names: list[str]) -> Creature:
    return replace(creature, **{field: (*getattr(creature, field), *names)})


def _stated(rules: RuleSet, creature: Creature, wanted: Totals) -> Creature:
    """What a feature still adds to a stated total is taken out of it first."""

    def stating(totals: Totals) -> Creature:
        return replace(
            creature,
            saves={name: figure for name, figure in totals.items() if name in rules.saves},
            skills={name: figure for name, figure in totals.items() if name in rules.skills},
            initiative=totals.get(INITIATIVE),
        )

    rolled = rolled_totals(rules, stating(wanted))
    return stating({name: figure - (rolled[name] - figure) for name, figure in wanted.items()})
