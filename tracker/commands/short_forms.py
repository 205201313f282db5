"""Commands that start with their target, for a GM in a hurry."""

from tracker.commands import attack, bookkeeping, checks, conditions
from tracker.commands.scene import Scene, take_targets
from tracker.errors import Refused
from tracker.grammar.amounts import is_amount
from tracker.grammar.prefixes import matches
from tracker.grammar.save_dc import spellings
from tracker.grammar.words import Words
from tracker.model.commands import Command


def short_form(words: Words, scene: Scene) -> Command:
    rules, targets = scene.rules, take_targets(words, scene)
    skills = checks.known_skills(scene, targets)
    words.expect(lambda: [*rules.saves, *rules.conditions, *skills, "by", "with"])
    word = words.peek()
    if word.startswith("-"):
        words.drop_sign()
        if is_amount(words.peek()):
            return bookkeeping.damage_to(words, scene, targets)
        return conditions.clear_on(words, scene, targets)
    if word.startswith("+"):
        return bookkeeping.heal_to(words, scene, targets)
    if word.isdigit():
        if not is_amount(words.peek(1)) or words.peek(1)[0] in "+-":
            raise Refused(f"Add the damage after the attack's total. For plain damage, write -{word}.")
        if len(targets) > 1:
            raise Refused("An announced attack has one target.")
        return attack.hit_on(words, scene, targets[0])
    if word in ("by", "with"):
        return attack.attack_on(words, scene, targets)
    if words.done:
        raise Refused("Add -9 for damage, +5 to heal, 17 9 for a hit, a save and its DC, or a condition.")
    # "in 15" is a save and "in 1r" a condition, so what follows settles which is meant.
    after = words.peek(1)
    dc_follows = after == "dc" or (after.isdigit() and not words.peek(2).startswith("round"))
    dc_follows = dc_follows or bool(matches(after, rules.difficulties))
    condition = words.quoted or matches(word, rules.conditions)
    if matches(word, spellings(rules, rules.saves, word)) and (dc_follows or not condition):
        return checks.save_by(words, scene, targets)
    if not condition and matches(word, [*skills, *rules.attributes]):
        return checks.check_by(words, scene, targets)
    return conditions.cond_on(words, scene, targets)
