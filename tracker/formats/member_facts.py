"""A party member as separate facts, so that what a fight changed can be told from what its file did."""

from collections import Counter
from typing import Any
from zlib import crc32

import msgspec
from msgspec.structs import replace

from tracker.formats.action_steps import Table
from tracker.formats.recruits import RecruitForm
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.text import folded

Facts = dict[str, Any]  # by field, or by `field/name` for one condition, action, resource and so on
Digests = dict[str, str]

HEALTH = "health"  # one fact, since half of one fight's and half of another's would make no sense
HEALTH_FIELDS = ("current_hp", "status", "death_successes", "death_failures")
NAMED_LISTS = ("conditions", "action", "trait")
TABLES = ("spent", "attributes", "saves", "skills")
_NOT_THE_STAT_BLOCK = (HEALTH, "current_max_hp", "temp_hp", "conditions", "spent", "earned_xp")
_DIGEST = 8  # characters


class Membership(msgspec.Struct, frozen=True, array_like=True):
    """Whom a creature stands for in a party's file, and what the file said then. `Recruit.member` is this."""

    party: str  # the `path_key` of the file
    name: str  # folded
    place: int  # among the members of that name
    namesakes: int  # how many had it
    digests: Digests
    file: str = ""  # its whole path

    def packed(self) -> str:
        return msgspec.json.encode(self).decode()


def unpacked(member: str) -> Membership | None:
    try:
        return msgspec.json.decode(member, type=Membership)
    except msgspec.DecodeError:
        return None


def facts_of(rules: RuleSet, recruit: Recruit) -> Facts:
    table = RecruitForm(rules, "party").write(_without_the_implied(rules, recruit))
    facts: Facts = {}
    for field, value in table.items():
        if field in HEALTH_FIELDS:
            facts.setdefault(HEALTH, {})[field] = value
        elif field in TABLES:
            facts |= {
                f"{field}/{name}": figure for name, figure in value.items() if figure or field != "spent"
            }
        elif field in NAMED_LISTS:
            for item in value:
                facts.setdefault(f"{field}/{item_name(field, item)}", []).append(item)
        else:
            facts[field] = value
    return facts


def table_of(facts: Facts) -> Table:
    """The member as a file has it."""
    table: Table = {}
    for key, value in facts.items():
        field, _, name = key.partition("/")
        if key == HEALTH:
            table |= value
        elif field in TABLES:
            table.setdefault(field, {})[name] = value
        elif field in NAMED_LISTS:
            table.setdefault(field, []).extend(value)
        else:
            table[field] = value
    return table


def item_name(field: str, item: object) -> str:
    """Of an action, a trait or a condition as it is written. A condition's level is no part of it."""
    if isinstance(item, dict):
        return folded(next((str(value) for key, value in item.items() if key.lower() == "name"), ""))
    name = folded(str(item).strip())
    return name.rstrip("0123456789 ") if field == "conditions" else name


def _without_the_implied(rules: RuleSet, recruit: Recruit) -> Recruit:
    """A file need not say what follows from its hit points, and a fight always does."""
    most = recruit.creature.hp if recruit.max_hp is None else recruit.max_hp
    hp, status, effects = recruit.hp, recruit.status, recruit.effects
    if status == "dead":
        hp = 0
    elif hp == 0 and status is None:
        status = recruit.status_at_zero(most)
    if status in ("dying", "stable") and (fallen := rules.conditions.get(rules.dying.condition)):
        effects = tuple(
            effect for effect in effects if effect.name not in (rules.dying.condition, *fallen.leaves)
        )
    return replace(
        recruit,
        count=1,
        initiative=None,
        surprised=False,
        wave=None,
        hidden=recruit.hidden and recruit.side == "ally",
        hp=None if hp == most else hp,
        max_hp=None if most == recruit.creature.hp else most,
        status=None if status == "up" else status,
        effects=effects,
    )


def digests_of(facts: Facts) -> Digests:
    """A condition's has a second part for the time that it has left, which every fight changes."""
    digests = {}
    for key, value in facts.items():
        digests[key] = _digest(value)
        if key.startswith("conditions/") and any(isinstance(item, dict) for item in value):
            untimed = [item | {"rounds": 0} if isinstance(item, dict) else item for item in value]
            digests[key] = _digest(untimed) + digests[key]
    return digests


def but_for_time(digest: str) -> str:
    return digest[:_DIGEST]


def stat_block(digests: Digests) -> set[tuple[str, str]]:
    """What tells one member from another, other than its name."""
    return {
        (key, digest)
        for key, digest in digests.items()
        if key != "name" and key.partition("/")[0] not in _NOT_THE_STAT_BLOCK
    }


def _digest(value: object) -> str:
    return f"{crc32(msgspec.json.encode(value, order='sorted')):0{_DIGEST}x}"


def memberships(party: str, members: list[Facts]) -> list[Membership]:
    """For everyone in a party, in the order of its file."""
    names = [folded(facts["name"]) for facts in members]
    namesakes, seen, found = Counter(names), Counter[str](), []
    for name, facts in zip(names, members, strict=True):
        found.append(Membership(party, name, seen[name], namesakes[name], digests_of(facts)))
        seen[name] += 1
    return found
