"""Forms that add creatures, to a fight or to an encounter that is being built, and say how they enter."""

from collections.abc import Callable, Sequence
from functools import partial
from string import capwords
from typing import TYPE_CHECKING, TypeAlias

from msgspec.structs import replace

from tracker.errors import Misfit
from tracker.formats.action_steps import Table
from tracker.formats.creatures import Troupe
from tracker.formats.parties import party_names
from tracker.formats.recruits import RecruitForm
from tracker.library.load import LIBRARY
from tracker.library.save import link_party, saved_members
from tracker.model.commands import Add
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.ui.fight.view import FightView
from tracker.ui.prepare.rosters import entrance_words, names_of, recruit_name
from tracker.ui.prepare.sheet import Sheet, Slot, flag, merged
from tracker.ui.prompts.menu import Choice, Menu
from tracker.ui.rows import Row, joined
from tracker.wording.statblock import action_summary

if TYPE_CHECKING:
    from tracker.ui.prepare.builder import BuilderView

Host: TypeAlias = "FightView | BuilderView"

_SIDES: dict[str, Table] = {"foe": {}, "party": {"pc": True}, "ally": {"ally": True}}
_SIDE = Slot("side", "Side", "foe", tuple(_SIDES), "choice")
_COUNT = Slot("count", "How many", "1")
_OWN_DICE = flag("own_dice", "Rolls real dice")

DETAILS = (
    _SIDE,
    flag("hidden", "Hidden from players"),
    Slot("alias", "Players see it as", "its own name"),
    Slot("note", "Your note", "only you see it"),
    Slot("group", "Initiative group", "a name for those who share a roll"),
    _OWN_DICE,
    flag("death_saves", "Makes death saves", "only in the party"),
)
ENTRANCE = (
    _COUNT,
    Slot("wave", "Arrives in round", "there from the start"),
    *DETAILS,
    flag("surprised", "Surprised"),
    Slot("init", "Initiative", "the tracker rolls"),
    Slot("current_hp", "Hit points now", "unhurt"),
)


def read_recruit(rules: RuleSet, table: Table) -> Recruit:
    table = dict(table)
    table |= _SIDES[table.pop("side", "foe")]
    return RecruitForm(rules, "foe").read(table, Troupe(LIBRARY))


def enlist(host: Host, recruits: Sequence[Recruit]) -> None:
    """As one step to undo, with the cursor on the first of them."""
    if isinstance(host, FightView):
        first = len(host.state.creatures) + 1
        host.do(Add(tuple(recruits)))
        if first in host.state.creatures:
            host.aim.cursor = first
    else:
        host.add(recruits)


def entrance_form(
    title: str,
    rules: RuleSet,
    recruit: Recruit,
    accept: Callable[[Recruit], object],
    slots: Sequence[Slot] = ENTRANCE,
) -> Sheet[Recruit]:
    creature = recruit.creature
    bare = replace(recruit, creature=Creature(creature.name, 0, creature.hp), side="foe")
    table = RecruitForm(rules, "foe").write(replace(bare, effects=(), spent={}, status=None))
    table["side"] = recruit.side
    before = read_recruit(rules, table)

    def read(table: Table) -> Recruit:
        after = merged(recruit, before, read_recruit(rules, table))
        return after if after.hp == recruit.hp else replace(after, status=None)

    def describe(new: Recruit) -> Row:
        return joined([recruit_name(new), *(((each, "plain"),) for each in entrance_words(new))], ", ")

    return Sheet(title, slots, table, read, accept, describe)


def improvise(host: Host, side: str = "foe") -> None:
    rules, member = host.rules, side == "party"
    slots = [
        Slot("name", "Name", needed=True),
        Slot("defence", rules.defence, "e.g. 15", needed=True),
        Slot("hp", "Hit points", "e.g. 20", needed=True),
        Slot("level", "Level", "1", usual=member),
        Slot("attack", "Attack bonus", "none; e.g. +4, or +4 ranged", usual=not member),
        Slot("damage", "Attack's damage", "e.g. 1d6+2 slashing", usual=not member),
        Slot("weapon", "Attack's name", "Attack"),
        Slot("init_bonus", "Initiative bonus", "+0"),
        *([_OWN_DICE] if member else [_COUNT, _SIDE, Slot("xp", "XP", "0, or its worth for the difficulty")]),
    ]

    def read(table: Table) -> Recruit:
        action = {key: table.pop(key) for key in ("attack", "damage") if key in table}
        weapon = _capitalised(table.pop("weapon", "Attack"))
        if "damage" in action and "attack" not in action:
            raise Misfit("Give one to go with the damage, such as +4.", ("attack",))
        table["name"] = _capitalised(table["name"])
        table["action"] = [{"name": weapon, **action}] if action else []
        try:
            return read_recruit(rules, table)
        except Misfit as misfit:
            place = misfit.place[2:] if misfit.place[:1] == ("action",) else misfit.place
            raise Misfit(str(misfit), place) from misfit

    def describe(recruit: Recruit) -> Row:
        creature = recruit.creature
        figures = ((f"{rules.defence} {creature.defence}, {creature.hp} HP", "plain"),)
        actions = (action_summary(rules, creature, each) for each in creature.actions)
        return joined([recruit_name(recruit), figures, *actions], ", ")

    def accept(recruit: Recruit) -> None:
        enlist(host, [recruit])
        key = host.keymap.key_for
        then = f"{key('edit')} edits the rest of its stats."
        if member:
            keep = key("keep" if isinstance(host, FightView) else "keep_party")
            then = f"{key('edit')} edits the rest, {key('party')} adds another, {keep} saves the party."
        host.say(f"Added {names_of([recruit])}. {then}")

    title = "New party member" if member else "New creature"
    host.open(Sheet(title, slots, {"side": side}, read, accept, describe))


def add_party(host: Host) -> None:
    def add(name: str) -> None:
        link = link_party(name, host.rules)
        if isinstance(host, FightView):
            enlist(host, link.members)
        else:
            host.add(link.members, link)

    if not (names := party_names()):
        improvise(host, "party")
        return
    parties = {name: saved_members(name, host.rules) for name in names}
    choices = [
        Choice(name, partial(add, name), "saved party", f"{names_of(members)}, as last saved.")
        for name, members in parties.items()
        if members
    ]
    choices.append(Choice("A new party member…", partial(improvise, host, "party"), key="n"))
    about = f"It is for other rules than {host.rules.name}, or is damaged. Enter says what is wrong."
    choices += [Choice(name, partial(add, name), "unusable", about) for name in names if not parties[name]]
    host.open(Menu("Add to the party", choices))


def _capitalised(name: str) -> str:
    return capwords(name) if name.islower() else name
