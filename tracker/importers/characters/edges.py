"""An edge on initiative or a wider critical range that the sheet has, from a feature that we do not run."""

from msgspec.structs import replace

from tracker.importers.characters.draft import Draft
from tracker.model.creature import Trait
from tracker.model.element import Degree, Modifier


def take_edges(draft: Draft) -> None:
    sheet, traits = draft.sheet, []
    known = [element for trait in draft.plain.traits if not trait.optional for element in trait.elements]
    if sheet.initiative_edge:
        edge = Modifier("advantage" if sheet.initiative_edge > 0 else "disadvantage", on=("initiative",))
        if edge not in known:
            traits.append(Trait(f"{edge.kind.title()} on Initiative", elements=(edge,)))
    for kind, face in sheet.critical_from.items():
        ranges = [Degree(("attack",), critical_range=least, when=(kind,)) for least in range(face, 1, -1)]
        if not any(wide_enough in known for wide_enough in ranges):
            traits.append(Trait(f"{kind.title()} Critical Range", elements=(ranges[0],)))
    added = (trait for trait in traits if draft.claim(trait.name))
    draft.own = replace(draft.own, traits=(*draft.own.traits, *added))
