"""Open5e, v1 and v2. Its structured attacks are often wrong, so only the prose is read."""

from tracker.importers.statblock import Passage, StatBlock
from tracker.importers.values import (
    ABILITY_NAMES,
    SENSES,
    Table,
    as_armour,
    as_dice,
    as_hit_points,
    as_number,
    as_table,
    as_text,
    bonuses,
    figures,
    kind_of,
    named_lines,
    passage,
    passages,
    skills_among,
    tables_in,
)


def read_v1(record: Table) -> StatBlock:
    get = record.get
    return StatBlock(
        name=as_text(get("name")),
        size=as_text(get("size")),
        type=kind_of(get("type"), get("subtype")),
        ac=as_armour(get("armor_class")),
        hp=as_hit_points(get("hit_points")),
        hit_dice=as_dice(get("hit_dice")),
        speed=named_lines(get("speed")),
        scores=figures((name, get(name)) for name in ABILITY_NAMES),
        saves=figures((name, get(f"{name}_save")) for name in ABILITY_NAMES),
        skills=bonuses(get("skills")) or skills_among(record),
        resistances=as_text(get("damage_resistances"), "; "),
        immunities=as_text(get("damage_immunities"), "; "),
        vulnerabilities=as_text(get("damage_vulnerabilities"), "; "),
        condition_immunities=as_text(get("condition_immunities")),
        senses=named_lines(get("senses")),
        challenge=as_text(get("challenge_rating")) or as_text(get("cr")),
        traits=passages(get("special_abilities")),
        actions=passages(get("actions")),
        bonus_actions=passages(get("bonus_actions")),
        reactions=passages(get("reactions")),
        legendary_actions=passages(get("legendary_actions")),
        legendary_intro=as_text(get("legendary_desc")),
    )


def read_v2(record: Table) -> StatBlock:
    get = record.get
    defences = as_table(get("resistances_and_immunities")) or record
    actions = tables_in(get("actions"))
    actions.sort(key=lambda action: as_number(action.get("order_in_statblock", action.get("order"))) or 0)

    def listed(key: str) -> str:
        return as_text(defences.get(f"{key}_display")) or as_text(defences.get(key))

    def of_type(kind: str) -> tuple[Passage, ...]:
        return tuple(_action(action) for action in actions if (action.get("action_type") or "ACTION") == kind)

    senses = {name: get(f"{name}_range") for name in SENSES}
    return StatBlock(
        name=as_text(get("name")),
        size=as_text(get("size")),
        type=as_text(get("type")),
        ac=as_armour(get("armor_class")),
        hp=as_hit_points(get("hit_points")),
        hit_dice=as_dice(get("hit_dice")),
        speed=named_lines(get("speed")),
        scores=bonuses(get("ability_scores")),
        saves=bonuses(get("saving_throws")),
        skills=bonuses(get("skill_bonuses")),
        initiative=as_number(get("initiative_bonus")),
        resistances=listed("damage_resistances"),
        immunities=listed("damage_immunities"),
        vulnerabilities=listed("damage_vulnerabilities"),
        condition_immunities=listed("condition_immunities"),
        senses=named_lines(senses | {"passive_perception": get("passive_perception")}),
        challenge=as_text(get("challenge_rating_text")) or as_text(get("challenge_rating")),
        xp=as_number(get("experience_points")),
        traits=passages(get("traits")),
        actions=of_type("ACTION"),
        bonus_actions=of_type("BONUS_ACTION"),
        reactions=of_type("REACTION"),
        legendary_actions=of_type("LEGENDARY_ACTION"),
        lair_actions=of_type("LAIR_ACTION"),
    )


def _action(action: Table) -> Passage:
    usage = as_table(action.get("usage_limits"))
    figure = as_number(usage.get("param"))
    limits = {
        "PER_DAY": f"{figure}/Day" if figure else "",
        "RECHARGE": f"Recharge {figure}-6" if figure else "",
        "RECHARGE_ON_ROLL": f"Recharge {figure}-6" if figure else "",
        "RECHARGE_AFTER_REST": "Recharges after a Short or Long Rest",
    }
    cost = as_number(action.get("legendary_action_cost")) or 1
    costs = f"Costs {cost} Actions" if cost > 1 and action.get("action_type") == "LEGENDARY_ACTION" else ""
    name, form = as_text(action.get("name")), as_text(action.get("limited_to_form"))
    name = f"{name} ({form})" if form and form not in name else name
    return passage(
        name, action.get("desc"), limits.get(as_text(usage.get("type")), "").replace("6-6", "6"), costs
    )
