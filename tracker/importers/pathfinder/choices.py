"""An ability that lists things to choose from, each of which becomes an ability of its own."""

import re

from tracker.importers.pathfinder.block import Ability
from tracker.importers.pathfinder.phrases import DAMAGE, SAVE, pattern

CHOICE = pattern(
    r"chooses one|one of the following|indicated below|one of its \w+ heads|\broll 1d\d|\n1d\d "
    r"|depends on the number of actions"
)
GAINS_TRAITS = "gains the related traits"  # which the options are named for
_NAMED = re.compile(
    r"(?!The |An? |Each |If |For )(?P<name>[A-Z][a-z]+(?: (?:of )?[A-Z][a-z]+)?)"
    r"(?: \((?P<traits>[a-z, ]+)\))? (?P<text>[A-Z\d].+)"
)
_SECOND = re.compile(r"^([A-Z][a-z]+)( .*\)); or (\d+d\d+ (\w+) damage \(.*)")  # with a save of its own
_EACH = pattern(rf"each effect depends on the target's ({SAVE.pattern})")
_BY_ACTIONS = re.compile(r"(?P<name>[123]) (?P<traits>)(?:Damage )?(?P<text>\d+d\d.+)")


def split_options(ability: Ability, lines: list[str]) -> tuple[list[Ability], list[str]]:
    """The options, and the other lines. One that is only damage has the basic save of those."""
    lines = [_SECOND.sub(r"\1\2\n\1 \4 \3", line) for line in lines]
    lines = [
        re.sub(r"^(\w+ )([a-z]+)(?= \d+d)", lambda found: found[0].title(), one)
        for line in lines
        for one in line.splitlines()
    ]
    is_counted = "number of actions" in ability.text
    listed = {
        line: found for line in lines if (found := (_BY_ACTIONS if is_counted else _NAMED).fullmatch(line))
    }
    rest = [line for line in lines if line not in listed]
    if len(listed) < 2 or ability.kind == "passive" or any(map(CHOICE.search, listed)):
        return [], lines
    save, options = SAVE.search(" ".join(rest)), []
    for found in listed.values():
        text, damage = found["text"], DAMAGE.search(found["text"])
        if save and (shared := _EACH.search(" ".join(rest))) and not SAVE.search(text):
            basic = f" (DC {save[2]} basic {save[4]} save)"
            text, is_basic = re.subn(r", depending on its basic \w+ save", basic, text)
            failure = re.sub(r"(?i)^on a failed \w+ save, ", "", text)
            text = text if is_basic else f"The target must attempt a {shared[1]}.\nFailure {failure}"
        elif save and (save[1] or save[3]) and damage and not SAVE.search(text):
            text = f"{text[: damage.end()]} ({save[0]}){text[damage.end() :]}"
        elif is_counted:
            return [], lines
        name, traits = found["name"], (*ability.traits, *(found["traits"] or "").split(", "))
        traits += (name.lower(),) * (GAINS_TRAITS in ability.text)
        option = ability._replace(name=f"{ability.name} {name}", text=text, traits=traits)
        if is_counted:
            name = f"{ability.name} {('one', 'two', 'three')[int(name) - 1]}"
            option = option._replace(
                name=name, text=f"Each enemy in its reach takes {text}", actions=int(found["name"])
            )
        options.append(option)
    return options, rest
