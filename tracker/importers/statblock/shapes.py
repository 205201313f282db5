"""Shapechangers, whose forms differ only in size and speed, and actions that only some forms have."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.phrases import OTHER
from tracker.importers.statblock.prose import SIZE, sentences
from tracker.model import action as a
from tracker.model.creature import Creature

_CHANGES = Lazy(
    rf"the {OTHER} (?:can use its action to polymorph|(?:magically )?polymorphs|shape-?shifts)"
    r" (?:into a beast form that resembles|into|to resemble) (?P<forms>.{1,300}?)(?: while"
    r" retaining its game statistics)?"
    r",? or (?:back into|it returns to) \w+ (?P<own>true[\w ,]{0,40}?) ?\."
)
_UNCHANGED = Lazy(r"statistics\b[^.]*\b(?:are|is) the same|retaining its game statistics")
_NOTHING_NEW = Lazy(r".*statistics.* the same|any equipment|\w+ reverts to \w+ true form if \w+ dies")
_FORM = Lazy(
    rf"\ban? (?:(?P<size>{SIZE})(?: or (?P<other>{SIZE}))? )?(?P<name>[a-z' -]{{1,40}}?)"
    r"(?: form| it has seen)?(?: \((?:speed )?(?P<speed>[^()]{1,60})\))?(?=,| or |$)"
)
_ONLY_IN = Lazy(r"\(([\w ,]{1,40}) form only\)")
_MAX_FORMS = 6
TRUE_FORM = "true"


def read_shapes(
    title: a.Action, text: str, creature: Creature
) -> tuple[a.Action, list[Creature], list[str]] | None:
    """The action, the forms that it gives, and the sentences that are left."""
    found = _CHANGES.match(text)
    if not found or not _UNCHANGED.search(text):
        return None
    forms: dict[str, Creature] = {}
    for said in list(_FORM.finditer(found["forms"]))[:_MAX_FORMS]:
        name = said["name"].lower().partition(" of its choice")[0].split()[-1]
        sizes = [size.lower() for size in (said["size"], said["other"]) if size]
        size = "medium" if "medium" in sizes else next(iter(sizes), creature.size)
        forms[name] = Creature(
            name, creature.defence, creature.hp, size=size, speed=said["speed"] or creature.speed
        )
    if "humanoid" in found["own"].lower():  # its stat block has the attacks of every form
        forms["humanoid"] = Creature(
            "humanoid", creature.defence, creature.hp, size=creature.size, speed=creature.speed
        )
    if not forms:
        return None
    ends = (a.RemoveEffect(to="self", tag="shape"),)
    ways, worn = [], []
    for name, form in forms.items():
        differs = (form.size, form.speed) != (creature.size, creature.speed)
        worn += [form] * differs
        shape = a.Form(name, changes=("size", "speed")) if differs else None
        worn_now = a.AddEffect(f"{name} form", to="self", form=shape, tags=("shape",))
        ways.append(a.Alternative(name, (*ends, worn_now)))
    ways += [] if "humanoid" in found["own"].lower() else [a.Alternative(TRUE_FORM, ends)]
    left = [sentence for sentence in sentences(text[found.end() :]) if not _NOTHING_NEW.match(sentence)]
    shapes = [_described(form, creature) for form in forms.values()] + [TRUE_FORM] * (len(ways) > len(forms))
    says = f"Takes a form: {', '.join(shapes)}"
    return replace(title, steps=ways[0].steps, alternatives=tuple(ways), says=says), worn, left


def _described(form: Creature, own: Creature) -> str:
    changes = [form.size.capitalize()] * (form.size != own.size) + [form.speed] * (form.speed != own.speed)
    return f"{form.name} ({', '.join(changes)})" if changes else form.name


def with_form_limits(actions: tuple[a.Action, ...]) -> tuple[a.Action, ...]:
    """ "Bite (Wolf or Hybrid Form Only)" needs the creature to be in none of its other forms."""
    forms = dict.fromkeys(
        step.name
        for action in actions
        for way in action.alternatives
        for step in way.steps
        if isinstance(step, a.AddEffect) and step.name == f"{way.name} form"
    )

    def limited(action: a.Action) -> a.Action:
        if not (only := _ONLY_IN.search(action.name)):
            return action
        allowed = re.findall(r"\w+", only[1].lower())
        barred = (f"not has {form}" for form in forms if form.split()[0] not in allowed)
        return replace(action, needs=(*action.needs, *barred))

    if not forms:
        return actions
    by_name = {action.name: limited(action) for action in actions}
    return tuple(_fitted(limited(action), by_name, forms) for action in actions)


def _fitted(action: a.Action, by_name: Mapping[str, a.Action], forms: Iterable[str]) -> a.Action:
    """In a form that bars a multiattack's usual weapon, the first way that it allows is taken unasked."""

    def allows(form: str, steps: tuple[a.Step, ...]) -> bool:
        used = (by_name.get(step.action) for step in steps if isinstance(step, a.Use))
        return not any(part and f"not has {form}" in part.needs for part in used)

    ways = list(action.alternatives)
    for form in forms:
        free = [at for at, way in enumerate(ways) if not way.when and allows(form, way.steps)]
        if free and not allows(form, action.steps):
            ways[free[0]] = replace(ways[free[0]], when=(f"has {form}",))
    return replace(action, alternatives=tuple(ways))
