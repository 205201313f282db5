"""The step `wither` of an entry: a loss of maximum hit points that a long rest does not give back.

It is an effect and not a drain, so that a rest still mends whatever else has drained the victim.
"""

from typing import Any


def with_withering(data: Any) -> Any:
    """An entry's data, with each such step written out."""
    if isinstance(data, dict):
        return {key: with_withering(inner) for key, inner in data.items()}
    if not isinstance(data, list):
        return data
    written = []
    for item in map(with_withering, data):
        written += _steps(item) if isinstance(item, dict) and item.get("step") == "wither" else [item]
    return written


def _steps(wither: dict[str, Any]) -> list[dict[str, Any]]:
    """In a trigger, the victim is the bearer. In an action, it is the `other`."""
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
