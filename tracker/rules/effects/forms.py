"""The stat block that a creature wears in another form."""

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.model.action import Form
from tracker.model.creature import Creature
from tracker.rules.actions.run import ActionRun


def worn_form(run: ActionRun, who: int, form: Form) -> Creature:
    """It keeps its name, so that the list and the log still say who it is."""
    own = run.fight[who].true_form
    known = run.fight[run.actor].true_form.forms
    shape = next((shape for shape in known if shape.name == form.name), None) if form.name else run.mods.form
    if shape is None:
        raise Refused(f"Say what {run.action.name} turns it into, such as: into wolf")
    scores = {key: value for key, value in own.attributes.items() if key in form.keeps}
    fields = {field: getattr(own, field) for field in form.keeps if field in Creature.__struct_fields__}
    return replace(
        shape, **{"name": own.name, "xp": own.xp, "attributes": shape.attributes | scores, **fields}
    )
