"""Creatures that are about to join a fight, in words."""

from collections.abc import Sequence

from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.ui.rows import Row, text_of
from tracker.wording.words import listed, side_role


def recruit_name(recruit: Recruit) -> Row:
    count = f"{recruit.count} × " if recruit.count > 1 else ""
    return (count, "strong"), (recruit.creature.name, side_role(recruit.side))


def names_of(recruits: Sequence[Recruit]) -> str:
    return listed(text_of(recruit_name(recruit)) for recruit in recruits)


def entrance_words(recruit: Recruit) -> list[str]:
    facts = (
        (recruit.wave, f"arrives in round {recruit.wave}"),
        (recruit.side == "ally", "ally"),
        (recruit.hidden, "hidden"),
        (recruit.alias, f"seen as {recruit.alias}"),
        (recruit.group, f"rolls with {recruit.group}"),
        (recruit.initiative is not None, f"initiative {recruit.initiative}"),
        (recruit.own_dice, "real dice"),
        (recruit.death_saves, "dying at 0"),
        (recruit.surprised, "surprised"),
        (recruit.hp is not None, f"at {recruit.hp} HP"),
        (recruit.status, str(recruit.status)),
    )
    spent = (f"{name} spent ×{count}" for name, count in recruit.spent.items())
    return [*(words for holds, words in facts if holds), *(effect.name for effect in recruit.effects), *spent]


def roster_lines(rules: RuleSet, recruits: Sequence[Recruit]) -> list[Row]:
    def figures(recruit: Recruit) -> str:
        creature = recruit.creature
        return ", ".join(
            [f"{rules.defence} {creature.defence}", f"{creature.hp} HP", *entrance_words(recruit)]
        )

    return [(*recruit_name(recruit), (f"  {figures(recruit)}", "dim")) for recruit in recruits]
