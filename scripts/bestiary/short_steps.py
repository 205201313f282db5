"""Steps that only entries know, each of which stands for several of the vocabulary's."""

from collections.abc import Callable
from typing import Any

Table = dict[str, Any]

_BEST_ARMOR = 8  # what plate adds to 10
_WORST_WEAPON = 5


def written_out(data: Any) -> Any:
    """An entry's data, with the steps that each short one stands for."""
    if isinstance(data, dict):
        return {key: written_out(inner) for key, inner in data.items()}
    if not isinstance(data, list):
        return data
    written = []
    for item in map(written_out, data):
        write = _WRITERS.get(item.get("step", "")) if isinstance(item, dict) else None
        written += write(item) if write else [item]
    return written


def _wither(wither: Table) -> list[Table]:
    """A loss of maximum hit points as an effect, so that a rest still mends whatever else has drained them.

    In a trigger, the victim is the bearer. In an action, it is the `other`.
    """
    name, victim = wither["name"], "other " * wither.get("other", False)
    lower = {"element": "bonus", "on": "max_hp", "amount": "{value*-1}", "says": "off its maximum hp"}
    ending = [
        {"element": "trigger", "steps": [{"step": "clear"}]} | until for until in wither.get("until", ())
    ]
    loss = {"step": "condition", "name": name, "level": wither["by"], "adds": True, "says": wither["says"]}
    death = {"step": "fate", "fate": "dead", "remains": wither.get("remains", ""), "says": ""}
    return [
        loss | {"when": f"not {victim}cannot draining", "modifiers": [lower, *ending]},
        death | {"when": f"{victim}value {name} >= {victim}base_hp"},
    ]


def _mending(corrode: Table, *when: str) -> list[Table]:
    trigger = {"element": "trigger", "on": "targeted", "when": ["action mending", *when], "offer": True}
    return [trigger | {"steps": [{"step": "clear"}], "says": ""}] * corrode.get("mended", False)


def _corrode_armor(corrode: Table) -> list[Table]:
    """Only the GM knows how much of an AC is armor, so its end is offered until it is certain."""
    bare = {"element": "bonus", "on": "defence", "amount": "10+{dex}", "sets": "at least", "says": ""}
    ruined = {"step": "condition", "name": "armor destroyed", "modifiers": [bare], "says": ""}
    lower = {"element": "bonus", "on": "defence", "amount": "{value*-1}", "says": "-1 AC for each level"}
    give_way = {"name": "Armor Destroyed", "kind": "trait", "steps": [ruined | {"to": "self"}]}
    give_way |= {"says": "Its armor gives way"}
    lend = {"element": "grant", "actions": [give_way], "says": ""}
    lost = "value corroded armor"
    is_certain = {"any": [{"all": ["dex >= 0", f"{lost} >= defence-10"]}, f"{lost} >= {_BEST_ARMOR}"]}
    worn_out = {"element": "trigger", "on": ["effect_begins", "gains"], "steps": [ruined], "says": ""}
    worn_out |= {"when": ["not has armor destroyed", is_certain]}
    return [
        {
            "step": "condition",
            "name": "corroded armor",
            "level": 1,
            "adds": True,
            "when": ["not other has armor destroyed", {"any": ["other defence > 10", "other save dex < 0"]}],
            "note": "when the armor alone is down to AC 10: use armor destroyed",
            "modifiers": [lower, lend, worn_out, *_mending(corrode, "not has armor destroyed")],
            "says": "its armor loses 1 AC",
        }
    ]


def _corrode_weapon(corrode: Table) -> list[Table]:
    """Its last level destroys the weapon, and whatever is drawn next is sound."""
    lower = {"element": "bonus", "on": corrode["on"], "amount": "{value*-1}", "announced": True}
    in_hand = ["weapon", "not ranged", "not action unarmed strike"]
    # Only the GM knows whether a ranged attack is this weapon, thrown or shot, or another.
    boost = {"step": "boost", "modifiers": [lower | {"amount": "{value corroded weapon*-1}"}]}
    afar = {"element": "trigger", "on": "before_test" if corrode["on"] == "attack" else "hitting", "says": ""}
    afar |= {"when": ["weapon", "ranged"], "offer": True, "steps": [boost]}
    lower |= {"when": in_hand, "says": "its weapon is at -1 for each level"}
    is_gone = {"when": f"other value corroded weapon >= {_WORST_WEAPON}", "says": ""}
    return [
        {
            "step": "condition",
            "name": "corroded weapon",
            "level": 1,
            "adds": True,
            "note": f"breaks at {_WORST_WEAPON}; switch it off for another weapon",
            "modifiers": [lower, afar, *_mending(corrode)],
        },
        {"step": "note", "text": "The corroded weapon is destroyed."} | is_gone,
        {"step": "clear", "name": "corroded weapon"} | is_gone,
    ]


_WRITERS: dict[str, Callable[[Table], list[Table]]] = {
    "wither": _wither,
    "corrode armor": _corrode_armor,
    "corrode weapon": _corrode_weapon,
}
