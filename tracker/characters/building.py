"""A whole stat block from a character's build. Whatever the character states itself wins."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.characters.catalogue import Options, options_of
from tracker.characters.features import WORD_LISTS, Feature
from tracker.characters.progression import Progression, Track, fields_of
from tracker.characters.slots import caster_level, pact_resource, slots_at, with_pact
from tracker.characters.spells import as_arcanum, granted_spells, spell_lists
from tracker.characters.weapons import UNARMED, extra_attack, is_weapon, melee_weapon, weapon_action
from tracker.errors import Misfit
from tracker.files.fields import within
from tracker.formats.actions import with_exact_uses
from tracker.formats.builds import given_parts, in_edition, own_character_files, unbuilt, weapon_title
from tracker.formats.creatures import Library
from tracker.model.action import Action
from tracker.model.creature import Build, Creature, Trait, Weapon
from tracker.model.element import Area, Resource
from tracker.model.ruleset import RuleSet
from tracker.rules.validation import check_creature
from tracker.text import folded

Named = TypeVar("Named", bound=Action | Trait)


def built(rules: RuleSet, creature: Creature, library: Library, options: Options | None = None) -> Creature:
    """It may have been built before. A `Misfit` is placed by the fields of a file."""
    own = unbuilt(creature)
    if options is None:
        options = (
            options_of(in_edition(rules, own.build)) if own.build else Options(rules, own_character_files())
        )
    origin = options.exact("origin", own.origin)
    if not (own.build or origin):
        return own
    progression = Progression(rules, options, own.build or Build(), own.level)
    if own.level == sum(track.level for track in progression.classes):
        own = replace(own, level=1)  # so that it follows them
    whole = replace(own, level=progression.level, casting=own.casting or progression.casting())
    if origin:
        progression.others.append(Track(progression.level, [origin]))
        with origin.at():
            whole = replace(whole, origin_skills=own.origin_skills or fields_of(origin).words("skills"))
    known = {"melee_weapon": melee_weapon(rules, options, whole, progression.build)}
    by_class = [(track, track.features(rules, whole, known)) for track in progression.classes]
    features = [feature for _, gained in by_class for feature in gained]
    others = [(track, track.features(rules, whole, known)) for track in progression.others]
    features += [feature for _, gained in others for feature in gained]
    features += progression.hit_dice_features(whole)

    casters = [(feature.gains.caster, track.level) for track, gained in by_class for feature in gained]
    slots = slots_at(options, caster_level([(kind, level) for kind, level in casters if kind]))
    of_species = [
        feature for track, gained in others if track.entries[0].kind == "species" for feature in gained
    ]
    build = replace(
        progression.build,
        inborn=_only_from(of_species, features, own),
        spell_lists=spell_lists(rules, options, by_class),
    )
    whole = _with_figures(replace(whole, build=build), progression, features, slots)
    whole, build = _with_actions(rules, options, library, whole, build, features)
    _check_features(rules, whole, features)
    return replace(whole, build=replace(build, given=given_parts(own, whole)))


def feature_names(rules: RuleSet, build: Build) -> set[str]:
    """The folded names of all that the build covers, whether or not it bears on a fight."""
    return Progression(rules, options_of(in_edition(rules, build)), build).feature_names()


def _only_from(some: Sequence[Feature], features: Sequence[Feature], own: Creature) -> tuple[str, ...]:
    """The names of the traits, actions and defences that nothing but these features gives."""

    def names(feature: Feature) -> list[str]:
        named: list[Trait | Action] = [*feature.traits, *feature.actions]
        return [*(part.name for part in named), *feature.words["resist"], *feature.words["immune"]]

    others = {name for feature in features if feature not in some for name in names(feature)}
    others.update(own.resist, own.immune)
    return tuple(name for feature in some for name in names(feature) if name not in others)


def _with_figures(
    creature: Creature, progression: Progression, features: Sequence[Feature], slots: tuple[int, ...]
) -> Creature:
    gains = [feature.gains for feature in features]
    pacts = [gain for gain in gains if gain.pact_slots]
    for pact in pacts:
        slots = with_pact(slots, pact)
    slots = creature.slots or slots
    changes: dict[str, Any] = {}
    for field in WORD_LISTS.values():
        words = (word for feature in features for word in feature.words[field])
        saves = progression.saves() if field == "proficient" else ()
        changes[field] = tuple(dict.fromkeys((*getattr(creature, field), *saves, *words)))
    for field in ("size", "type"):
        given = [word for gain in gains if (word := getattr(gain, field))]
        changes[field] = getattr(creature, field) or "".join(given[-1:])
    speed = max((gain.speed for gain in gains), default=0)
    resources = [pool for pact in pacts for pool in pact_resource(slots, pact)]
    resources += _pools(features)
    traits = _with_auras(_once([trait for feature in features for trait in feature.traits]), features)
    return replace(
        creature,
        hp=creature.hp or progression.fixed_hp(creature) + sum(gain.hp for gain in gains),
        slots=slots,
        speed=creature.speed or (f"{speed + sum(gain.faster for gain in gains)} ft." if speed else ""),
        senses=creature.senses or ", ".join(dict.fromkeys(gain.senses for gain in gains if gain.senses)),
        elements=(*creature.elements, *_unstated(creature, resources)),
        traits=_overlaid(traits, creature.traits, progression.build),
        **changes,
    )


def _pools(features: Iterable[Feature]) -> Iterable[Resource]:
    """Of two classes' pools with one name, the larger, or the sum of those that stack."""
    pools: dict[str, Resource] = {}
    for feature in features:
        for pool in feature.resources:
            rival = pools.get(pool.name)
            if rival and pool.size.isdecimal() and rival.size.isdecimal():
                if feature.gains.stacks:
                    size = str(int(pool.size) + int(rival.size))
                    pools[pool.name] = replace(pool, size=size, regain=pool.regain + rival.regain)
                else:
                    pools[pool.name] = max(rival, pool, key=lambda pool: int(pool.size))
            else:
                pools[pool.name] = pool
    return pools.values()


def _unstated(creature: Creature, resources: Iterable[Resource]) -> list[Resource]:
    """A pool that the creature states is left to it."""
    stated = (*creature.elements, *(element for trait in creature.traits for element in trait.elements))
    owned = {element.name for element in stated if isinstance(element, Resource)}
    owned |= {action.resource for action in creature.actions if action.uses}
    return [pool for pool in resources if pool.name not in owned]


def _with_auras(traits: list[Trait], features: Sequence[Feature]) -> list[Trait]:
    """Several features may share one area, so that the GM marks who is in it only once."""
    by_name = {trait.name: trait for trait in traits}
    for name in dict.fromkeys(feature.gains.aura for feature in features if feature.gains.aura):
        sharing = [feature for feature in features if feature.gains.aura == name]
        inside = tuple(
            element for feature in sharing for trait in feature.traits for element in trait.elements
        )
        for trait in (trait for feature in sharing for trait in feature.traits):
            kept = (
                element for element in trait.elements if "effect_begins" not in getattr(element, "on", ())
            )
            by_name[trait.name] = replace(trait, elements=tuple(kept))  # its owner never enters
        trait = by_name.get(name, Trait(name))
        by_name[name] = replace(trait, elements=(*trait.elements, Area(inside)))
    return list(by_name.values())


def _once(parts: Iterable[Named]) -> list[Named]:
    """The first of each name."""
    found: dict[str, Named] = {}
    for part in parts:
        found.setdefault(folded(part.name), part)
    return list(found.values())


def _overlaid(given: Iterable[Named], own: Sequence[Named], build: Build) -> tuple[Named, ...]:
    """Each of `own` takes the place of the one of its name, or else goes last."""
    left_out, owned = set(map(folded, build.without)), {folded(part.name): part for part in own}
    kept = [owned.get(folded(part.name), part) for part in given if folded(part.name) not in left_out]
    kept += own
    return tuple(_once(kept))


def _with_actions(
    rules: RuleSet,
    options: Options,
    library: Library,
    creature: Creature,
    build: Build,
    features: Sequence[Feature],
) -> tuple[Creature, Build]:
    """Attacks come first, since the number keys go by this order. The build comes back with exact names."""
    changes = [feature.gains.weapon for feature in features if feature.gains.weapon]
    carried: dict[str, tuple[Weapon, Action]] = {}
    for index, weapon in enumerate(build.weapons):
        with within("weapons", index):
            weapon = replace(weapon, name=options.find("weapon", weapon.name).name)
            carried[weapon_title(weapon)] = weapon, weapon_action(rules, options, creature, weapon, changes)
    weapons = [*(action for _, action in carried.values()), *filter(is_weapon, creature.actions)]
    unarmed = []
    if build.classes and options.exact("weapon", UNARMED):
        unarmed.append(weapon_action(rules, options, creature, Weapon(UNARMED), changes))
    with within("spells"):
        known = _once(library.spell(rules, name, creature) for name in build.spells)
    granted = _once(granted_spells(rules, library, creature, features))
    with_uses = {spell.name: spell for spell in granted}
    arcanum = max((feature.gains.arcanum for feature in features), default=0)
    own = [action for feature in features for action in feature.actions]
    given = [
        *(weapons or (unarmed if not known else ())),
        *extra_attack(
            [
                action
                for action in _overlaid([*weapons, *unarmed], creature.actions, build)
                if is_weapon(action)
            ],
            [feature.gains for feature in features],
        ),
        *(with_uses.get(spell.name) or as_arcanum(creature, spell, arcanum) for spell in known),
        *(action for action in own if "rest" not in action.tags),
        *creature.actions,
        *granted,
        *unarmed,
        *own,
    ]
    actions = with_exact_uses(_in_order(_overlaid(given, creature.actions, build), build.order))
    build = replace(
        build,
        weapons=tuple(weapon for weapon, _ in carried.values()),
        spells=tuple(spell.name for spell in known),
    )
    return replace(creature, actions=actions), build


def _in_order(actions: Sequence[Action], order: Sequence[str]) -> tuple[Action, ...]:
    """One that is new since the GM ordered them follows the action that it usually does."""
    places = {folded(name): place for place, name in enumerate(order)}
    place, ranks = -1, {}
    for action in actions:
        place = ranks[action.name] = places.get(folded(action.name), place)
    return tuple(sorted(actions, key=lambda action: ranks[action.name]))


def _check_features(rules: RuleSet, creature: Creature, features: Sequence[Feature]) -> None:
    """A fault in a feature is reported in its file. One in the character's own parts is the caller's."""
    try:
        check_creature(rules, replace(creature, hp=creature.hp or 1))
    except Misfit as misfit:
        field, index, *inner = (*misfit.place, 0, 0)[: max(len(misfit.place), 2)]
        if field not in ("traits", "actions", "elements", "resist", "immune"):
            return
        parts = getattr(creature, str(field))
        for feature in features:
            if field in feature.words:
                faulty = any(f'"{word}"' in str(misfit) for word in feature.words[str(field)])
            else:
                faulty = field != "elements" and parts[index] in getattr(feature, str(field))
            if faulty:
                with feature.at(
                    *(("action",) if field == "actions" else (field,) if field in feature.words else inner)
                ):
                    raise Misfit(str(misfit)) from misfit
