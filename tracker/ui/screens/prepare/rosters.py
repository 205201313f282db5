"""Creatures that are about to join a fight, in words."""

from collections.abc import Sequence

from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.ui.rows import Row, text_of
from tracker.wording.words import counted, listed, side_role

_MOST_GLANCED, _GLANCED_ACTIONS = 30, 3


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


def note_rows(notes: str) -> list[Row]:
    """Each paragraph as one line to wrap, after a blank one."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in notes.split("\n\n") if paragraph)
    return [row for paragraph in paragraphs for row in ((), ((paragraph, "dim"),))]


def at_a_glance(rules: RuleSet, recruits: Sequence[Recruit]) -> list[Row]:
    """The roster, with the gist of each one's first few actions."""
    from tracker.wording.statblock import action_summary

    rows: list[Row] = []
    for recruit, heading in zip(recruits[:_MOST_GLANCED], roster_lines(rules, recruits), strict=False):
        creature = recruit.creature
        actions = [action for action in creature.actions if action.kind != "trait"]
        rows.append(heading)
        for action in actions[:_GLANCED_ACTIONS]:
            gist = text_of(action_summary(rules, creature, action))
            rows.append(((f"  {action.name}", "plain"), (f"  {gist}", "dim")))
        if others := actions[_GLANCED_ACTIONS:]:
            rows.append((("  and ", "dim"), (counted(len(others), "more action"), "dim")))
        rows.append(())
    return rows


def roster_lines(rules: RuleSet, recruits: Sequence[Recruit]) -> list[Row]:
    def figures(recruit: Recruit) -> str:
        creature = recruit.creature
        return ", ".join(
            [f"{rules.defence} {creature.defence}", f"{creature.hp} HP", *entrance_words(recruit)]
        )

    return [(*recruit_name(recruit), (f"  {figures(recruit)}", "dim")) for recruit in recruits]
