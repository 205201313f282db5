"""A stat block that came as fields, written out as the text that it keeps."""

from tracker.importers.statblock.block import StatBlock
from tracker.importers.statblock.prose import tidy


def whole_text(block: StatBlock) -> str:
    return tidy(block.text) or printed(block)


def printed(block: StatBlock) -> str:
    def bonuses(figures: dict[str, int]) -> str:
        return ", ".join(f"{key.replace('_', ' ').title()} {bonus:+}" for key, bonus in figures.items())

    top = {
        "Armor Class": block.ac,
        "Hit Points": f"{block.hp or ''} ({block.hit_dice})" if block.hit_dice else block.hp,
        "Initiative": None if block.initiative is None else f"{block.initiative:+}",
        "Speed": block.speed,
        "": ", ".join(f"{key[:3].title()} {score}" for key, score in block.scores.items()),
        "Saving Throws": bonuses(block.saves),
        "Skills": bonuses(block.skills),
        "Damage Vulnerabilities": block.vulnerabilities,
        "Damage Resistances": block.resistances,
        "Damage Immunities": block.immunities,
        "Condition Immunities": block.condition_immunities,
        "Senses": block.senses,
        "Challenge": block.challenge,
    }
    sections = {
        "Traits": block.traits,
        "Actions": block.actions,
        "Bonus Actions": block.bonus_actions,
        "Reactions": block.reactions,
        f"Legendary Actions\n{block.legendary_intro}".strip(): block.legendary_actions,
        "Lair Actions": block.lair_actions,
    }
    lines = [block.name, f"{block.size} {block.type}"]
    lines += [f"{label} {value}" for label, value in top.items() if value]
    for heading, passages in sections.items():
        lines += [heading] if passages else []
        lines += [f"{passage.name}. {passage.text}" if passage.name else passage.text for passage in passages]
    return tidy("\n".join(line for line in lines if line.strip()))
