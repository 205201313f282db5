"""What the fight screen's keys for editing, details, the title and saving do."""

from functools import partial

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.formats.encounters import Encounter, encounter_path, recruits_of, save_encounter
from tracker.grammar.prefixes import choose
from tracker.library.save import unfought
from tracker.model import commands as c
from tracker.model.creature import Creature
from tracker.model.state import Combatant, Recruit
from tracker.rules.turns.victory import running_xp
from tracker.ui.dialogs.form import Field, Form, Values
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.prepare.editor import EditorScreen
from tracker.ui.screens.prepare.recruiting import DETAILS, entrance_form
from tracker.ui.screens.prepare.saving import ask_to_save_party, before_replacing, replacing
from tracker.ui.screens.prepare.table_form import merged
from tracker.wording.lines import plain
from tracker.wording.words import counted, gathered, label

_FOES = ("unhurt", "as they are now")


def _fighters(screen: FightControls) -> list[Combatant]:
    """The targets, with a lair standing for its owner."""
    return [
        screen.state.creatures[who] for who in dict.fromkeys(who.owner or who.id for who in screen.targets)
    ]


def _labels(creatures: list[Combatant]) -> str:
    return plain(tuple(gathered(map(label, sorted(creatures, key=lambda who: who.id)))))


def edit(screen: FightControls) -> None:
    first, *others = targets = _fighters(screen)

    def begin(whom: list[Combatant]) -> None:
        def done(after: Creature) -> None:
            now = screen.state.creatures
            screen.do(c.Edit({who.id: merged(now[who.id].creature, first.creature, after) for who in whom}))

        screen.open(EditorScreen(screen.rules, first.creature, done))

    def is_kin(who: Combatant) -> bool:
        """Hit points may have been rolled for each."""
        return replace(who.creature, hp=first.creature.hp) == first.creature

    if not all(map(is_kin, others)):
        raise Refused("The marked creatures have different stat blocks. Edit one kind at a time.")
    kin = [who for who in screen.order if is_kin(who)]
    if screen.aim.marks or len(kin) < 2:
        begin(targets)
        return
    choices = [
        Choice(f"All of its kind: {_labels(kin)}", partial(begin, kin)),
        Choice(f"Only {first.label}", partial(begin, targets)),
    ]
    screen.open(Menu(f"Edit {first.name}", choices))


def details(screen: FightControls) -> None:
    targets, facts = _fighters(screen), c.Details.__struct_fields__
    before = Recruit(targets[0].creature, **{name: getattr(targets[0], name) for name in facts})

    def accept(after: Recruit) -> None:
        changes = {
            name: getattr(after, name) for name in facts if getattr(after, name) != getattr(before, name)
        }
        if changes:
            screen.do(c.SetDetails(tuple(who.id for who in targets), c.Details(**changes)))

    screen.open(entrance_form(f"Details of {_labels(targets)}", screen.rules, before, accept, DETAILS))


def retitle(screen: FightControls) -> None:
    field = Field("title", "Title", screen.session.timeline.title, needed=True)
    screen.open(Form("The fight's title", [field], lambda values: screen.do(c.Retitle(values["title"]))))


def keep(screen: FightControls) -> None:
    party = Choice(
        "The party, for its next fight",
        lambda: ask_to_save_party(screen, screen.rules, _with_their_xp(screen), session=screen.session),
        about="With its wounds, conditions and spent resources. The fight is already saved.",
        key="p",
    )
    about = "Everyone here and the waves to come, to be run again or edited from the start screen."
    whole = Choice("All of it, as an encounter", partial(_keep_encounter, screen), about=about, key="e")
    screen.open(Menu("Save", [party, whole]))


def _with_their_xp(screen: FightControls) -> tuple[Recruit, ...]:
    state = screen.state
    paid = {
        who: replace(state.creatures[who], earned_xp=total)
        for who, total in running_xp(screen.rules, state).items()
    }
    return recruits_of(screen.rules, replace(state, creatures=state.creatures | paid))


def _keep_encounter(screen: FightControls, typed: Values | None = None) -> None:
    header = screen.session.timeline.header
    typed = typed or {
        "title": screen.session.timeline.title,
        "notes": header.notes,
        "foes": _FOES[not screen.state.round],
    }

    def encounter(values: Values) -> Encounter:
        state = (
            unfought(screen.state) if choose(values["foes"], _FOES, "a choice") == _FOES[0] else screen.state
        )
        return Encounter(values["title"], screen.rules, values["notes"], recruits_of(screen.rules, state))

    def submit(values: Values) -> None:
        path, made = encounter_path(values["title"]), encounter(values)

        def write() -> None:
            save_encounter(path, made)
            screen.say(f"Saved as {path.name}. It is on the start screen.", "good")

        if path.exists():
            before_replacing(screen, path, [replacing(write)], partial(_keep_encounter, screen, values))
        else:
            write()

    def preview(values: Values) -> str:
        count = sum(recruit.count for recruit in encounter(values).recruits)
        return f"Writes {counted(count, 'creature')} to {encounter_path(values['title']).name}."

    fields = [
        Field("title", "Title", typed["title"], needed=True),
        Field("notes", "Notes", typed["notes"], "only you see them"),
        Field("foes", "Foes", typed["foes"], choices=_FOES, needed=True),
    ]
    screen.open(Form("Save as an encounter", fields, submit, preview))
