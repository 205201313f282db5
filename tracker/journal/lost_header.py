"""Making a header from what is left of a damaged or edited one."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import json
from msgspec.structs import replace

from tracker.errors import TrackerError
from tracker.formats.rule_sets import DEFAULT_RULES, load_rules, rule_set_files
from tracker.journal import codec
from tracker.journal.stand_ins import highest_creature, legible_creatures, stand_in
from tracker.model.entry import FORMAT, VERSION, Entry, Header
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.validation import check_rule_set

T = TypeVar("T")

_SAMPLE = 24  # bytes of a rule set that are looked for at a time


def recover_header(
    path: Path, remains: bytes, entries: list[Entry], rules: RuleSet | None
) -> tuple[Header, list[str], list[Combatant]]:
    """The header, what the GM must know about it, and the creatures in it that are stand-ins."""

    def field(before: str, name: str, shape: type[T]) -> T | None:
        return next(codec.legible_parts(remains, f'{before}"{name}":'.encode(), shape), None)

    said = [
        "The header was edited or damaged. What can be read of it is kept, but cannot be checked."
        if remains.strip(b"\0")
        else "The header is lost, with any notes and any creature that no entry mentions."
    ]
    # A rule set has a title too, and the fight's comes before it.
    title = next(codec.legible_parts(remains.partition(b'"defence":')[0], b'"title":', str), None)
    if title is None:
        said.append(f'The title is lost, so the fight is called "{path.stem}".')
    if rules is None and (rules := _sound(field("", "rules", RuleSet))) is None:
        rules = _likeliest_rules(remains, entries)
        said.append(
            f"The fight's own copy of its rules is lost. It now has {rules.name}; --rules names another."
        )
    start = field("", "start", State)
    stand_ins: list[Combatant] = []
    if start is None or not _is_sound(start):
        start, stand_ins = with_creatures(State(), legible_creatures(remains), 0, entries)
        if remains.strip(b"\0"):
            said.append(
                "The opening order and any waves in reserve are lost, as is any creature not legible."
            )
    header = Header(
        format=FORMAT,
        version=VERSION,
        title=path.stem if title is None else title,
        began=field(",", "began", float) or (entries[0].time if entries else 0.0),
        rules=rules,
        start=start,
        encounter=field(",", "encounter", str) or "",
        notes=field(",", "notes", str) or "",
        seed=field(",", "seed", int),
    )
    if b',"notes":' in remains and not header.notes:
        said.append("The encounter's notes are lost.")
    return header, said, stand_ins


def with_creatures(
    start: State, known: dict[int, Combatant], at_least: int, entries: list[Entry]
) -> tuple[State, list[Combatant]]:
    """The opening state with these creatures, and with stand-ins for the ids that they leave out."""
    count = max([at_least, *known, highest_creature(list(known.values()))])
    creatures = {who: known.get(who) or stand_in(who, entries) for who in range(1, count + 1)}
    places = (*start.places, *(who for who in creatures if who not in start.places))
    effects = [effect.id for combatant in creatures.values() for effect in combatant.effects]
    start = replace(
        start, creatures=creatures, places=places, effects_made=max([start.effects_made, *effects])
    )
    return start, [combatant for who, combatant in creatures.items() if who not in known]


def _is_sound(start: State) -> bool:
    ids = list(range(1, len(start.creatures) + 1))
    return (
        ids == list(start.creatures) == [combatant.id for combatant in start.creatures.values()]
        and ids == sorted(start.places)
        and {*start.waiting, *start.late, *start.delayed, start.turn} <= {*ids, None}
        and highest_creature(start) <= len(ids)
    )


def _sound(rules: RuleSet | None) -> RuleSet | None:
    with suppress(TrackerError):
        if rules:
            check_rule_set(rules)
        return rules
    return None


def _likeliest_rules(remains: bytes, entries: Iterable[Entry]) -> RuleSet:
    """The installed rule set that is most like the remains, or else whose words the entries use."""
    played = b"".join(map(codec.encode_line, entries))

    def likeness(rules: RuleSet) -> tuple[bool, float, int, bool]:
        text = json.encode(rules)
        samples = [text[at : at + _SAMPLE] in remains for at in range(0, len(text), _SAMPLE)]
        words = sum(json.encode(word) in played for word in {*rules.attributes, *rules.saves, rules.name})
        named = b'"rules":{"name":%s' % json.encode(rules.name) in remains
        return named, sum(samples) / len(samples), words, rules.name == DEFAULT_RULES

    installed = []
    for name in rule_set_files():
        with suppress(TrackerError):
            installed.append(load_rules(name))
    return max(installed, key=likeness)
