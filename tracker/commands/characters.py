"""`edit` and `level`: changing the stat blocks of those who are in the fight."""

from msgspec.structs import replace

from tracker.commands.add import CreatureFields
from tracker.commands.scene import Scene, take_targets
from tracker.errors import Refused
from tracker.formats.builds import unbuilt
from tracker.grammar.prefixes import listed
from tracker.grammar.words import Words
from tracker.model.commands import Edit
from tracker.model.creature import ClassLevel, Creature
from tracker.model.state import Combatant


def edit(words: Words, scene: Scene) -> Edit:
    targets = take_targets(words, scene, "whom to change")
    fields = CreatureFields(words, scene, named=True)
    if not fields.take():
        raise words.missing("what to change, such as fighter 6, feat alert or str 20")
    while fields.take():
        pass
    if fields.own:
        raise Refused("That is no part of a stat block. See side, init, hide, alias and group.")
    return Edit({who: fields.changed(scene.state.creatures[who].true_form) for who in targets})


def level(words: Words, scene: Scene) -> Edit:
    from tracker.characters.catalogue import options_of

    named = [scene.state.creatures[who] for who in take_targets(words, scene, "who gains a level")]
    words.expect(lambda: options_of(scene.rules).names("class"))
    chosen = "" if words.done else words.pick(options_of(scene.rules).names("class"), "a class")
    return Edit({who.id: _a_level_higher(scene, who, chosen) for who in named})


def _a_level_higher(scene: Scene, who: Combatant, chosen: str) -> Creature:
    from tracker.characters.levelling import with_build
    from tracker.library.load import LIBRARY

    build = unbuilt(who.true_form).build
    if "classes" in scene.rules.lacks:
        raise Refused(f"This game has no classes here. Give the new figures: edit {who.label} level 4 hp 50")
    if not (build and build.classes):
        raise Refused(f"{who.label} has no class. Give it one, such as: edit {who.label} fighter 5")
    classes = {taken.name: taken for taken in build.classes}
    if not chosen and len(classes) > 1:
        raise Refused(f"Say in which class {who.label} gains it: {listed(list(classes))}.")
    taken = classes.get(chosen or build.classes[0].name, ClassLevel(chosen, 0))
    classes[taken.name] = replace(taken, level=taken.level + 1)
    higher = replace(build, classes=tuple(classes.values()))
    return LIBRARY.built(scene.rules, with_build(scene.rules, who.true_form, higher, LIBRARY))
