"""A sheet's features: those that we run take its uses, and the others keep their text."""

import re

from msgspec.structs import replace

from tracker.characters.catalogue import name_words
from tracker.characters.features import Gains
from tracker.characters.weapons import EXTRA_ATTACK, extra_attack, is_weapon
from tracker.importers.characters.draft import Draft
from tracker.importers.characters.known_build import OF_A_LINEAGE
from tracker.importers.characters.reading import without_brackets
from tracker.importers.characters.sheet import SheetFeature
from tracker.model.action import Action, Note
from tracker.model.creature import Trait
from tracker.model.element import Resource
from tracker.rules.elements.pools import pools_of
from tracker.text import folded

# Headings that sheets list among the features, and that only explain a figure that they give elsewhere.
_BOOKKEEPING = re.compile(
    r".*\b(?:ability scores?|proficienc(?:y|ies)|languages?|subclass|options|spells)\b.*"
    r"|(?:core \w+|racial) traits"
    r"|age|size|speed|alignment|creature type|hit points|equipment|skills?|feat|spellcasting|fighting style"
    r"|darkvision|superior darkvision|expertise|increase (?:one|two|three) scores?.*|weapon mastery"
    r"|strength|dexterity|constitution|intelligence|wisdom|charisma"
)


def take_features(draft: Draft) -> None:
    listed = sorted(draft.sheet.features, key=lambda feature: (not feature.uses, not feature.kind))
    weapons = {folded(action.name): action for action in draft.built().actions if is_weapon(action)}
    for feature in listed:
        if feature.switched_on:
            draft.doubts.append(
                f"{feature.name} is switched on in the sheet, so these figures have it and it adds "
                "nothing more. Switch it off and import again to have it run."
            )
            feature = feature._replace(name=f"{feature.name} (switched on)")
        elif draft.runs(feature.name) and not feature.item:
            _take_uses(draft, feature)
            continue
        elif _is_bookkeeping(draft, feature) or _is_use_of_another(draft, feature):
            continue
        if feature.item and folded(feature.name) in weapons:
            feature = feature._replace(name=f"{feature.name} (item)")
        if not draft.claim(feature.name):
            continue
        if folded(feature.name) == folded(EXTRA_ATTACK):
            twice = extra_attack(list(weapons.values()), [Gains(attacks=2)])
            draft.own = replace(draft.own, actions=(*twice, *draft.own.actions))
            continue
        draft.as_text.append(feature.name)
        if feature.uses or feature.kind:
            action = Action(feature.name, (Note(feature.text or feature.name),), feature.kind or "trait")
            draft.add(replace(action, uses=feature.uses, per=feature.per) if feature.uses else action)
        else:
            draft.own = replace(draft.own, traits=(*draft.own.traits, Trait(feature.name, feature.text)))


def _is_bookkeeping(draft: Draft, feature: SheetFeature) -> bool:
    name = feature.name
    if not name or any(draft.options.exact("mastery", part) for part in re.split(r" ?[()]", name)):
        return True
    if name_words(name) & OF_A_LINEAGE and name_words(name) & name_words(draft.build.species):
        return True
    if feature.item:  # a plain magic bonus is in the figures, and is all that there is to say
        return not feature.uses and bool(re.search(r"\+[1-3]\b", name))
    subclasses = {folded(taken.subclass) for taken in draft.sheet.classes}
    plain = folded(without_brackets(name))
    return not feature.uses and (plain in subclasses or bool(_BOOKKEEPING.fullmatch(plain)))


def _is_use_of_another(draft: Draft, feature: SheetFeature) -> bool:
    """The other is a feature that we run, or one that is only a heading."""
    whole = SheetFeature(feature.part_of)
    return bool(feature.part_of) and (
        draft.runs(whole.name) or (_is_bookkeeping(draft, whole) and not feature.uses)
    )


def _take_uses(draft: Draft, feature: SheetFeature) -> None:
    """The sheet's number wins, unless it is 1: we may count what is used once a day by its points."""
    pools = pools_of(draft.rules, draft.plain)
    name = next((name for name in pools if folded(name) == folded(feature.name)), "")
    if any(other.name == feature.name and other.uses > feature.uses for other in draft.sheet.features):
        return
    if not name or feature.uses <= 1 or pools[name].most == feature.uses or pools[name].limit is not None:
        return
    if not any(isinstance(element, Resource) and element.name == name for element in draft.own.elements):
        pool = Resource(name, str(feature.uses), pools[name].per, regain=pools[name].regain)
        draft.own = replace(draft.own, elements=(*draft.own.elements, pool))
        draft.doubts.append(f"{name} has the sheet's {feature.uses} uses, where ours has {pools[name].most}.")
