"""What the fight screen's keys for editing, details, waves and saving do."""

from functools import partial

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.formats.encounters import Encounter, encounter_path, recruits_of, save_encounter
from tracker.grammar.prefixes import choose
from tracker.library.save import unfought
from tracker.model import commands as c
from tracker.model.creature import Creature
from tracker.model.state import Combatant, Recruit
from tracker.ui.fight.view import FightView
from tracker.ui.keys import late
from tracker.ui.prepare.editor import EditorView
from tracker.ui.prepare.recruiting import DETAILS, entrance_form
from tracker.ui.prepare.rosters import entrance_words, names_of
from tracker.ui.prepare.saving import ask_to_save_party, before_replacing, replacing
from tracker.ui.prepare.sheet import merged
from tracker.ui.prompts.form import Field, Form, Values
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.prompts.pager import Pager
from tracker.wording.lines import plain
from tracker.wording.statblock import creature_lines
from tracker.wording.words import counted, gathered, label

_FOES = ("unhurt", "as they are now")


def _fighters(view: FightView) -> list[Combatant]:
    """The targets, with a lair standing for its owner."""
    return [
        view.state.creatures[who] for who in dict.fromkeys(each.owner or each.id for each in view.targets)
    ]


def _labels(creatures: list[Combatant]) -> str:
    return plain(tuple(gathered(map(label, sorted(creatures, key=lambda each: each.id)))))


def edit(view: FightView) -> None:
    first, *others = targets = _fighters(view)

    def begin(whom: list[Combatant]) -> None:
        def done(after: Creature) -> None:
            now = view.state.creatures
            view.do(c.Edit({each.id: merged(now[each.id].creature, first.creature, after) for each in whom}))

        EditorView(view.rules, first.creature, done).cover(view)

    def is_kin(who: Combatant) -> bool:
        """Hit points may have been rolled for each."""
        return replace(who.creature, hp=first.creature.hp) == first.creature

    if not all(map(is_kin, others)):
        raise Refused("The marked creatures have different stat blocks. Edit one kind at a time.")
    kin = [each for each in view.order if is_kin(each)]
    if view.aim.marks or len(kin) < 2:
        begin(targets)
        return
    choices = [
        Choice(f"All of its kind: {_labels(kin)}", partial(begin, kin)),
        Choice(f"Only {first.label}", partial(begin, targets)),
    ]
    view.open(Menu(f"Edit {first.name}", choices))


def details(view: FightView) -> None:
    targets, facts = _fighters(view), c.Details.__struct_fields__
    before = Recruit(targets[0].creature, **{name: getattr(targets[0], name) for name in facts})

    def accept(after: Recruit) -> None:
        changes = {
            name: getattr(after, name) for name in facts if getattr(after, name) != getattr(before, name)
        }
        if changes:
            view.do(c.SetDetails(tuple(each.id for each in targets), c.Details(**changes)))

    view.open(entrance_form(f"Details of {_labels(targets)}", view.rules, before, accept, DETAILS))


def waves(view: FightView) -> None:
    def read(recruit: Recruit) -> None:
        title, *lines = creature_lines(view.rules, recruit.creature)
        view.open(Pager(plain(title), lambda width: lines))

    reserves = sorted(view.state.reserves, key=lambda each: each.wave or 0)
    choices = [
        Choice(
            names_of([each]),
            partial(read, each),
            f"round {each.wave}",
            ", ".join(filter(None, (*entrance_words(each), each.note))),
        )
        for each in reserves
    ]
    if reserves:
        coming = names_of([each for each in reserves if each.wave == reserves[0].wave])
        choices.append(Choice("Bring in the next wave now", partial(view.do, c.CallWave()), "", coming, "w"))
    add = late("prepare.bestiary:open_bestiary", max(view.state.round, 1) + 1)
    choices.append(Choice("Add a wave from the bestiary…", partial(add, view), key="b"))
    view.open(Menu("Reinforcements" if reserves else "No reinforcements are waiting", choices))


def keep(view: FightView) -> None:
    party = Choice(
        "The party, for its next fight",
        lambda: ask_to_save_party(view, view.rules, recruits_of(view.state), session=view.session),
        about="With its wounds, conditions and spent resources. The fight is already saved.",
        key="p",
    )
    about = "Everyone here and the waves to come, to be run again or edited from the start screen."
    whole = Choice("All of it, as an encounter", partial(_keep_encounter, view), about=about, key="e")
    view.open(Menu("Save", [party, whole]))


def _keep_encounter(view: FightView, typed: Values | None = None) -> None:
    header = view.session.timeline.header
    typed = typed or {"title": header.title, "notes": header.notes, "foes": _FOES[not view.state.round]}

    def encounter(values: Values) -> Encounter:
        state = unfought(view.state) if choose(values["foes"], _FOES, "a choice") == _FOES[0] else view.state
        return Encounter(values["title"], view.rules, values["notes"], recruits_of(state))

    def submit(values: Values) -> None:
        path, made = encounter_path(values["title"]), encounter(values)

        def write() -> None:
            save_encounter(path, made)
            view.say(f"Saved as {path.name}. It is on the start screen.", "good")

        if path.exists():
            before_replacing(view, path, [replacing(write)], partial(_keep_encounter, view, values))
        else:
            write()

    def preview(values: Values) -> str:
        count = sum(each.count for each in encounter(values).recruits)
        return f"Writes {counted(count, 'creature')} to {encounter_path(values['title']).name}."

    fields = [
        Field("title", "Title", typed["title"], needed=True),
        Field("notes", "Notes", typed["notes"], "only you see them"),
        Field("foes", "Foes", typed["foes"], choices=_FOES, needed=True),
    ]
    view.open(Form("Save as an encounter", fields, submit, preview))
