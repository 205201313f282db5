"""Forms that add creatures, to a fight or to an encounter that is being built, and say how they enter."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace as with_fields
from functools import partial
from string import capwords

from msgspec.structs import replace

from tracker.errors import Misfit, Refused
from tracker.files.fields import within
from tracker.formats.action_steps import Table
from tracker.formats.creatures import Troupe
from tracker.formats.parties import party_names
from tracker.formats.recruits import RecruitForm
from tracker.grammar.prefixes import choose
from tracker.library.load import LIBRARY
from tracker.library.save import link_party, saved_members
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.rules.elements.pools import pools_of
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.rows import Row, joined
from tracker.ui.screens.prepare.host import Host
from tracker.ui.screens.prepare.rosters import entrance_words, names_of, recruit_name
from tracker.ui.screens.prepare.table_form import Slot, TableForm, flag, merged
from tracker.wording.statblock import action_summary

_SIDES: dict[str, Table] = {"foe": {}, "party": {"pc": True}, "ally": {"ally": True}}
_SIDE = Slot("side", "Side", "foe", tuple(_SIDES), "choice")
_COUNT = Slot("count", "How many", "1")
_OWN_DICE = flag("own_dice", "Rolls real dice")

_WEAPON = re.compile(r"\b(?!(?:melee|ranged|to|hit)\b)[a-z]", re.IGNORECASE)  # a word that no bonus has
_TYPED_IN: dict[str | int, str] = {"attributes": "scores", "class": "level", "weapons": "attack"}

CHOICES = (
    Slot("species", "Species", "e.g. hill dwarf"),
    Slot("feats", "Feats and choices", "e.g. alert, archery"),
    Slot("spells", "Spells", "e.g. fire bolt, shield"),
)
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


def with_creature(rules: RuleSet, recruit: Recruit, creature: Creature) -> Recruit:
    """Wounds and spent resources must still fit the stat block, or the file could not be read again."""
    resources, most = pools_of(rules, creature), creature.hp if recruit.max_hp is None else recruit.max_hp
    spent = {
        name: min(count, resources[name].most) for name, count in recruit.spent.items() if name in resources
    }
    return replace(recruit, creature=creature, hp=recruit.hp and min(recruit.hp, most), spent=spent)


def entrance_form(
    title: str,
    rules: RuleSet,
    recruit: Recruit,
    accept: Callable[[Recruit], object],
    slots: Sequence[Slot] = ENTRANCE,
) -> TableForm[Recruit]:
    creature = recruit.creature
    bare = replace(recruit, creature=Creature(creature.name, 0, creature.hp), side="foe")
    table = RecruitForm(rules, "foe").write(replace(bare, effects=(), spent={}, status=None))
    table["side"] = recruit.side
    before = read_recruit(rules, table)

    def read(table: Table) -> Recruit:
        after = merged(recruit, before, read_recruit(rules, table))
        return after if after.hp == recruit.hp else replace(after, status=None)

    def describe(new: Recruit) -> Row:
        return joined([recruit_name(new), *(((phrase, "plain"),) for phrase in entrance_words(new))], ", ")

    usual = [slot.key for slot in slots[:4]]
    slots = [with_fields(slot, usual=slot.key in usual) for slot in slots]
    return TableForm(title, slots, table, read, accept, describe)


def improvise(host: Host, side: str = "foe") -> None:
    rules, member = host.rules, side == "party"
    has_classes = not member or _has_classes(rules)  # a foe's is folded away, and not worth the wait
    level = ("Level or class", "1; e.g. 3, or fighter 5 champion") if has_classes else ("Level", "1")
    by_class = member and has_classes
    slots = [
        Slot("name", "Name", needed=True),
        Slot("defence", rules.defence, "e.g. 15", needed=True),
        Slot(
            "hp", "Hit points", "e.g. 20" + ", or from its class" * by_class, needed=not by_class, usual=True
        ),
        Slot("level", *level, usual=member),
        Slot(
            "scores",
            "Attributes",
            f"{' '.join(name[:3] for name in rules.attributes)}: e.g. {_example_scores(rules)}",
            usual=True,
        ),
        Slot("attack", "Attack bonus or weapons", "none; e.g. +4, +4 ranged, or maul mastery", usual=True),
        Slot("damage", "Attack's damage", "e.g. 1d6+2 slashing", usual=True),
        Slot("weapon", "Attack's name", "Attack"),
        Slot("init_bonus", "Initiative bonus", "+0"),
        *(CHOICES if by_class else CHOICES[-1:] * member),
        *origin_slots(rules),
        *([_OWN_DICE] if member else [_COUNT, _SIDE, Slot("xp", "XP", "0, or its worth for the difficulty")]),
    ]

    def read(table: Table) -> Recruit:
        if table.get("level", "")[:1].isalpha():
            table["class"] = table.pop("level")
        if "damage" not in table and _WEAPON.search(table.get("attack", "")):
            table["weapons"] = table.pop("attack")
        action = {key: table.pop(key) for key in ("attack", "damage") if key in table}
        weapon = _capitalised(table.pop("weapon", "Attack"))
        if "damage" in action and "attack" not in action:
            raise Misfit("Give one to go with the damage, such as +4.", ("attack",))
        if not table.keys() & {"hp", "class"}:
            raise Misfit("Give its hit points, or a class.", ("hp",))
        if "scores" in table:
            with within("scores"):
                table["attributes"] = _attributes(rules, table.pop("scores"))
        table["name"] = _capitalised(table["name"])
        table["action"] = [{"name": weapon, **action}] if action else []
        try:
            return read_recruit(rules, table)
        except Misfit as misfit:
            place = misfit.place[2:] if misfit.place[:1] == ("action",) else misfit.place
            place = (_TYPED_IN[place[0]],) if place and place[0] in _TYPED_IN else place
            raise Misfit(str(misfit), place) from misfit

    def describe(recruit: Recruit) -> Row:
        creature = recruit.creature
        figures = ((f"{rules.defence} {creature.defence}, {creature.hp} HP", "plain"),)
        scores = " ".join(f"{name} {value}" for name, value in creature.attributes.items())
        shown = creature.actions[:1] if creature.build else creature.actions
        actions = (action_summary(rules, creature, action) for action in shown)
        return joined([recruit_name(recruit), figures, ((scores, "dim"),) * bool(scores), *actions], ", ")

    def accept(recruit: Recruit) -> None:
        host.enlist([recruit])
        key = host.keymap.key_for
        then = f"{key('edit')} edits the rest of its stats."
        if member:
            keep = key(host.SAVES_PARTY)
            then = f"{key('edit')} edits the rest, {key('party')} adds another, {keep} saves the party."
        host.say(f"Added {names_of([recruit])}. {then}")

    title = "New party member" if member else "New creature"
    host.open(TableForm(title, slots, {"side": side}, read, accept, describe, verb="add"))


def _has_classes(rules: RuleSet) -> bool:
    from tracker.characters.catalogue import options_of

    return bool(options_of(rules).names("class"))


def origin_slots(rules: RuleSet) -> list[Slot]:
    return [
        Slot("origin", "Origin", "none; one of these, or a new one", list(rules.origins)),
        Slot("origin_skills", "A new origin's skills", "e.g. smithing, haggling"),
    ] * bool(rules.origins)


def _example_scores(rules: RuleSet) -> str:
    figures = (
        ("15", "14", "13", "12", "10", "8") if rules.attribute_values == "score" else ("+2", "+1", "0", "-1")
    )
    return " ".join(figures[index % len(figures)] for index in range(len(rules.attributes)))


def _attributes(rules: RuleSet, text: str) -> Table:
    """A figure for each in order, or only some, each after its name."""
    names, words = list(rules.attributes), re.findall(r"[+-]?\d+|[^\s\d,:=/+-]+", text)
    figures = [word for word in words if word[-1].isdigit()]
    if len(figures) == len(words) == len(names):
        return dict(zip(names, figures, strict=True))
    if not words or words[1::2] != figures or len(words) % 2:
        example = f"{names[0]} {_example_scores(rules).split()[0]}"
        raise Refused(f"Give all {len(names)} in order, or each after its name, such as {example}.")
    return {
        choose(name, names, "an attribute"): figure for name, figure in zip(words[::2], figures, strict=True)
    }


def add_party(host: Host) -> None:
    def add(name: str) -> None:
        link = link_party(name, host.rules)
        host.enlist(link.members, link)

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
