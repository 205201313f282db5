"""Small forms. Each writes a command, so it is read, previewed and refused as the command bar would."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.commands.checks import known_skills
from tracker.errors import Misfit, Refused
from tracker.model import commands as c
from tracker.model.action import FLAT
from tracker.model.base import MAX_STAT
from tracker.rules.elements.queries import conditions_of
from tracker.ui.dialogs.form import Field, Form, Values
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.screens.fight.briefing import examples_to_add
from tracker.ui.screens.fight.command_bar import ask, describe, obey, scene_of, written_targets
from tracker.ui.screens.fight.controls import FightControls
from tracker.wording.words import capital

_MODS = Field("mods", "Modifiers", example="none; e.g. adv, dis, +2, +1d4")


def ask_damage(screen: FightControls) -> None:
    ask(
        screen,
        f"Damage to {screen.target_words}:",
        f"damage {written_targets(screen)} ",
        example="e.g. 9, or 2d6+3 fire",
        verb="deal it",
    )


def ask_healing(screen: FightControls) -> None:
    ask(
        screen,
        f"Heal {screen.target_words}:",
        f"heal {written_targets(screen)} ",
        example="e.g. 7, or 2d4+2",
        verb="heal",
    )


def ask_hit(screen: FightControls) -> None:
    target, attacker = screen.under_cursor, screen.aim.attacker(screen.state)
    if target.status == "dead":
        raise Refused(f"{target.label} is dead. Move the cursor to another target.")
    whose = f"{attacker.label} → " if attacker and attacker.id != target.id else "Attack on "
    example = "e.g. 17 9 slashing: the total to hit, then the damage"
    ask(screen, f"{whose}{target.label}:", f"hit {target.label} ", example=example, verb="attack")


def ask_creatures(screen: FightControls) -> None:
    example = "e.g. " + "   or   ".join(examples_to_add(screen.rules))
    about = "Names from the library, a name with its own figures, or party for a saved one."
    ask(screen, "Add:", "add ", example=example, about=about, verb="add")


def ask_action(screen: FightControls) -> None:
    who = screen.aim.attacker(screen.state) or screen.under_cursor
    ask(
        screen,
        f"Give {who.label}:",
        f"action {who.label} ",
        example="e.g. Sword +5 1d8+3 slashing",
        verb="give it",
    )


def ask_dice(screen: FightControls) -> None:
    ask(screen, "Roll:", "roll ", example="e.g. 2d6+3", verb="roll")


def _open(
    screen: FightControls,
    title: str,
    fields: Sequence[Field],
    write: Callable[[Values], str],
    verb: str = "roll",
) -> None:
    screen.open(
        Form(
            title,
            fields,
            lambda values: obey(screen, write(values)),
            lambda values: describe(screen, write(values)),
            verb=verb,
        )
    )


def _who(screen: FightControls, name: str = "who", label: str = "Who", text: str | None = None) -> Field:
    text = written_targets(screen) if text is None else text
    return Field(
        name, label, text, "e.g. g1, g*, party", scene_of(screen).words_for_targets(many=True), needed=True
    )


def _skill(screen: FightControls, name: str = "skill", label: str = "Skill") -> Field:
    skills = known_skills(scene_of(screen), tuple(who.id for who in screen.order))
    return Field(
        name,
        label,
        "",
        "a skill or an attribute",
        [*sorted(skills), *screen.rules.attributes, FLAT],
        needed=True,
    )


def _dc(screen: FightControls, *, needed: bool) -> Field:
    return Field(
        "dc", "DC", "", "e.g. 15, or a difficulty", list(screen.rules.difficulties), needed, usual=True
    )


def _after(word: str, text: str) -> str:
    return f"{word} {text}" if text else ""


def ask_save(screen: FightControls) -> None:
    def write(values: Values) -> str:
        share = "basic" if screen.rules.critical_margin else "half"
        half = share if values["damage"] and values["half"] == "yes" else ""
        # A bonus goes first: straight after an amount it would be part of the damage.
        order = ("who", "save", "dc", "mods", "damage")
        return f"save {' '.join(values[name] for name in order)} {half} {values['condition']}"

    saves = list(screen.rules.saves)
    fields = [
        _who(screen),
        Field("save", "Save", "", ", ".join(saves), saves, needed=True),
        _dc(screen, needed=True),
        Field("damage", "Damage", example="none; e.g. 8d6 fire", usual=True),
        Field("half", "Half on a success", "yes", switch=True),
        _MODS,
        Field(
            "condition",
            "On a failure",
            example="e.g. prone, or poisoned 1r",
            choices=sorted(screen.rules.conditions),
        ),
    ]
    _open(screen, "Call for a save", fields, write)


def ask_check(screen: FightControls) -> None:
    def write(values: Values) -> str:
        verb, using = "passive" if values["passive"] == "yes" else "check", _after("using", values["using"])
        return f"{verb} {values['who']} {values['skill']} {values['dc']} {using} {values['mods']}"

    fields = [
        _who(screen),
        _skill(screen),
        _dc(screen, needed=False),
        Field("using", "Attribute", example="the skill's own", choices=list(screen.rules.attributes)),
        _MODS,
        Field("passive", "Passive", "no", switch=True),
    ]
    _open(screen, capital(screen.rules.check_name), fields, write)


def ask_contest(screen: FightControls) -> None:
    rivals = [*screen.aim.marks[:2], *screen.aim.attackers(screen.state)[:1], screen.under_cursor.id]
    labels = [*dict.fromkeys(screen.state.creatures[who].label for who in rivals), ""]
    fields = [
        _who(screen, "first", "Who", labels[0]),
        _who(screen, "second", "Against", labels[1]),
        _skill(screen, "first_skill", "Its skill"),
        _skill(screen, "second_skill", "The rival's skill"),
    ]
    _open(screen, "Contest", fields, "contest {first} {first_skill} {second} {second_skill}".format_map)


def ask_condition(screen: FightControls) -> None:
    def write(values: Values) -> str:
        lasts = values["lasts"] + "r" * values["lasts"].isdigit()
        return (
            f"cond {values['who']} {values['name']} {lasts} {values['does']} {_after('from', values['from'])}"
        )

    actor, save = screen.aim.attacker(screen.state) or screen.under_cursor, next(iter(screen.rules.saves), "")
    spans = ["1r", "10r", f"until start {actor.label}", f"until end {actor.label}", f"save {save} 13"]
    fields = [
        _who(screen),
        Field(
            "name",
            "Condition",
            "",
            'a condition, or "any name"',
            sorted(screen.rules.conditions),
            needed=True,
        ),
        Field("lasts", "Lasts", example="until it is cleared", choices=spans, usual=True),
        Field("does", "Also gives", example="nothing; e.g. +1d4 attacks saves, resist fire"),
        Field("from", "Concentration of", example="nobody", choices=[who.label for who in screen.order]),
    ]
    _open(screen, "Add a condition", fields, write, verb="add")


def choose_cure(screen: FightControls) -> None:
    targets = screen.targets
    choices = []
    for name in dict.fromkeys(name for who in targets for name in conditions_of(who)):
        bearers = tuple(who.id for who in targets if name in conditions_of(who))
        choices.append(Choice(name, partial(screen.do, c.ClearCondition(bearers, name))))
    choices += [
        Choice(
            f"{who.label}'s concentration on {who.concentrating}",
            partial(screen.do, c.Concentrate(who.id, None)),
        )
        for who in targets
        if who.concentrating is not None
    ]
    if not choices:
        raise Refused(f"There is no condition on {screen.target_words}.")
    screen.open(Menu(f"End a condition on {screen.target_words}", choices))


def ask_initiatives(screen: FightControls) -> None:
    """The marked creatures', or else the party's, in the order in which they sit in the file."""
    party = sorted((who for who in screen.order if who.side == "party"), key=lambda who: who.id)
    creatures = screen.targets if screen.aim.marks or not party else party

    def results(values: Values) -> dict[int, int]:
        found = {}
        for other in creatures:
            if text := values[str(other.id)]:
                if not (text.removeprefix("-").isdecimal() and len(text) < len(str(MAX_STAT))):
                    raise Misfit(f'"{text}" is not a whole number.', (str(other.id),))
                if int(text) != other.initiative:
                    found[other.id] = int(text)
        return found

    def submit(values: Values) -> None:
        if given := results(values):
            screen.do(c.SetInitiative(given))

    def preview(values: Values) -> str:
        results(values)
        return "Type each total and Enter. Any left empty is rolled when the fight starts."

    fields = [
        Field(
            str(who.id),
            who.name if who.side == "party" else who.label,
            "" if who.initiative is None else str(who.initiative),
            "the tracker rolls",
            usual=True,
        )
        for who in creatures
    ]
    screen.open(Form("Initiative", fields, submit, preview, verb="set"))
