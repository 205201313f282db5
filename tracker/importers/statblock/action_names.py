"""Giving each action a name of its own, and making triggers use it."""

from msgspec.structs import replace

from tracker.model import action as a
from tracker.model.creature import Trait
from tracker.model.element import Element, Trigger


def with_exact_names(trait: Trait, actions: tuple[a.Action, ...]) -> Trait:
    """A trait is read before the actions that it names. A trigger that names a missing one is dropped."""
    names = {action.name.partition(" (")[0].lower().rstrip("s"): action.name for action in reversed(actions)}

    def exact(element: Element) -> Element | None:
        if not (isinstance(element, Trigger) and isinstance(use := element.steps[0], a.Use)):
            return element
        *when, opener = element.when
        used, after = (
            names.get(name.lower().rstrip("s")) for name in (use.action, str(opener).split(" ", 1)[1])
        )
        if not (used and after):
            return None
        return replace(element, steps=(a.Use(used),), when=(*when, f"action {after.lower()}"))

    return replace(trait, elements=tuple(filter(None, map(exact, trait.elements))))


def nameless(kind: a.ActionKind) -> str:
    return "Lair Action" if kind == "lair" else "Other"


def unique(action: a.Action, taken: set[str]) -> str:
    """A name that no other action has, which is then taken."""
    name, count = action.name, 1
    # "Bite" would otherwise be the nearer match for `use bite` than "Bite (Wolf Form Only)".
    shadows = action.kind == "legendary" and any(other.startswith(f"{name.lower()} (") for other in taken)
    if shadows or (name.lower() in taken and action.kind not in ("action", "lair")):
        name = f"{action.kind.title()} {name}"
    stem = name
    while name.lower() in taken:
        count += 1
        name = f"{stem} {count}"
    taken.add(name.lower())
    return name
