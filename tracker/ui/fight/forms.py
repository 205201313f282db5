"""Small forms. Each writes a command, so it is read, previewed and refused as the command bar would."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tracker.commands.checks import known_skills
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.base import MAX_STAT
from tracker.rules.effects.active import conditions_of
from tracker.ui.fight.bar import ask, describe, obey, scene_of, written_targets
from tracker.ui.fight.briefing import examples_to_add
from tracker.ui.prompts.form import Field, Form, Values
from tracker.ui.prompts.menu import Choice, Menu
from tracker.wording.words import capital

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView

_MODS = Field("mods", "Modifiers", example="none; e.g. adv, dis, +2, +1d4")


def ask_damage(view: "FightView") -> None:
    ask(
        view,
        f"Damage to {view.target_words}:",
        f"damage {written_targets(view)} ",
        example="e.g. 9, or 2d6+3 fire",
    )


def ask_healing(view: "FightView") -> None:
    ask(view, f"Heal {view.target_words}:", f"heal {written_targets(view)} ", example="e.g. 7, or 2d4+2")


def ask_hit(view: "FightView") -> None:
    target, attacker = view.under_cursor, view.aim.attacker(view.state)
    if target.status == "dead":
        raise Refused(f"{target.label} is dead. Move the cursor to another target.")
    whose = f"{attacker.label} → " if attacker and attacker.id != target.id else "Attack on "
    example = "e.g. 17 9 slashing: the total to hit, then the damage"
    ask(view, f"{whose}{target.label}:", f"hit {target.label} ", example=example)


def ask_creatures(view: "FightView") -> None:
    example = "e.g. " + "   or   ".join(examples_to_add(view.rules))
    about = "Names from the library, a name with its own figures, or party for a saved one."
    ask(view, "Add:", "add ", example=example, about=about)


def ask_action(view: "FightView") -> None:
    who = view.aim.attacker(view.state) or view.under_cursor
    ask(view, f"Give {who.label}:", f"action {who.label} ", example="e.g. Sword +5 1d8+3 slashing")


def ask_dice(view: "FightView") -> None:
    ask(view, "Roll:", "roll ", example="e.g. 2d6+3")


def _open(view: "FightView", title: str, fields: Sequence[Field], write: Callable[[Values], str]) -> None:
    view.open(
        Form(
            title,
            fields,
            lambda values: obey(view, write(values)),
            lambda values: describe(view, write(values)),
        )
    )


def _who(view: "FightView", name: str = "who", label: str = "Who", text: str | None = None) -> Field:
    text = written_targets(view) if text is None else text
    return Field(
        name, label, text, "e.g. g1, g*, party", scene_of(view).words_for_targets(many=True), needed=True
    )


def _skill(view: "FightView", name: str = "skill", label: str = "Skill") -> Field:
    skills = known_skills(scene_of(view), tuple(each.id for each in view.order))
    return Field(
        name, label, "", "a skill or an attribute", [*sorted(skills), *view.rules.attributes], needed=True
    )


def _dc(view: "FightView", *, needed: bool) -> Field:
    return Field(
        "dc", "DC", "", "e.g. 15, or a difficulty", list(view.rules.difficulties), needed, usual=True
    )


def _yes(text: str) -> bool:
    if not ("yes".startswith(text.lower()) or "no".startswith(text.lower())):
        raise Refused("Answer yes or no.")
    return text.lower().startswith("y")


def _after(word: str, text: str) -> str:
    return f"{word} {text}" if text else ""


def ask_save(view: "FightView") -> None:
    def write(values: Values) -> str:
        half = "half" if values["damage"] and _yes(values["half"]) else ""
        # A bonus goes first: straight after an amount it would be part of the damage.
        return (
            f"save {values['who']} {values['save']} {values['dc']} {values['mods']} {values['damage']} {half}"
        )

    saves = list(view.rules.saves)
    fields = [
        _who(view),
        Field("save", "Save", "", ", ".join(saves), saves, needed=True),
        _dc(view, needed=True),
        Field("damage", "Damage", example="none; e.g. 8d6 fire", usual=True),
        Field("half", "Half on a success", "yes", choices=("yes", "no")),
        _MODS,
    ]
    _open(view, "Call for a save", fields, write)


def ask_check(view: "FightView") -> None:
    def write(values: Values) -> str:
        verb, using = "passive" if _yes(values["passive"]) else "check", _after("using", values["using"])
        return f"{verb} {values['who']} {values['skill']} {values['dc']} {using} {values['mods']}"

    fields = [
        _who(view),
        _skill(view),
        _dc(view, needed=False),
        Field("using", "Attribute", example="the skill's own", choices=list(view.rules.attributes)),
        _MODS,
        Field("passive", "Passive", "no", choices=("no", "yes")),
    ]
    _open(view, capital(view.rules.check_name), fields, write)


def ask_contest(view: "FightView") -> None:
    rivals = [*view.aim.marks[:2], *view.aim.attackers(view.state)[:1], view.under_cursor.id]
    labels = [*dict.fromkeys(view.state.creatures[each].label for each in rivals), ""]
    fields = [
        _who(view, "first", "Who", labels[0]),
        _skill(view, "first_skill", "Its skill"),
        _who(view, "second", "Against", labels[1]),
        _skill(view, "second_skill", "The rival's skill"),
    ]
    _open(view, "Contest", fields, lambda values: f"contest {' '.join(values.values())}")


def ask_condition(view: "FightView") -> None:
    def write(values: Values) -> str:
        lasts = values["lasts"] + "r" * values["lasts"].isdigit()
        return (
            f"cond {values['who']} {values['name']} {lasts} {values['does']} {_after('from', values['from'])}"
        )

    actor, save = view.aim.attacker(view.state) or view.under_cursor, next(iter(view.rules.saves), "")
    spans = ["1r", "10r", f"until start {actor.label}", f"until end {actor.label}", f"save {save} 13"]
    fields = [
        _who(view),
        Field(
            "name", "Condition", "", 'a condition, or "any name"', sorted(view.rules.conditions), needed=True
        ),
        Field("lasts", "Lasts", example="until it is cleared", choices=spans, usual=True),
        Field("does", "Also gives", example="nothing; e.g. +1d4 attacks saves, resist fire"),
        Field("from", "Concentration of", example="nobody", choices=[each.label for each in view.order]),
    ]
    _open(view, "Add a condition", fields, write)


def choose_cure(view: "FightView") -> None:
    targets = view.targets
    choices = []
    for name in dict.fromkeys(name for each in targets for name in conditions_of(each)):
        bearers = tuple(each.id for each in targets if name in conditions_of(each))
        choices.append(Choice(name, partial(view.do, c.ClearCondition(bearers, name))))
    choices += [
        Choice(
            f"{each.label}'s concentration on {each.concentrating}",
            partial(view.do, c.Concentrate(each.id, None)),
        )
        for each in targets
        if each.concentrating is not None
    ]
    if not choices:
        raise Refused(f"There is no condition on {view.target_words}.")
    view.open(Menu(f"End a condition on {view.target_words}", choices))


def ask_initiatives(view: "FightView") -> None:
    """The marked creatures', or else the party's, in the order in which they sit in the file."""
    party = sorted((each for each in view.order if each.side == "party"), key=lambda each: each.id)
    creatures = view.targets if view.aim.marks or not party else party

    def results(values: Values) -> dict[int, int]:
        found = {}
        for each in creatures:
            if text := values[str(each.id)]:
                if not (text.removeprefix("-").isdecimal() and len(text) < len(str(MAX_STAT))):
                    raise Refused(f'{each.label}: "{text}" is not a whole number.')
                if int(text) != each.initiative:
                    found[each.id] = int(text)
        return found

    def submit(values: Values) -> None:
        if given := results(values):
            view.do(c.SetInitiative(given))

    def preview(values: Values) -> str:
        results(values)
        return "Type each total and Enter. Any left empty is rolled when the fight starts."

    fields = [
        Field(
            str(each.id),
            each.name if each.side == "party" else each.label,
            "" if each.initiative is None else str(each.initiative),
            "the tracker rolls",
            usual=True,
        )
        for each in creatures
    ]
    view.open(Form("Initiative", fields, submit, preview))
