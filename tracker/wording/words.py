"""Small pieces of wording that every view shares."""

import re
from collections.abc import Iterable, Sequence
from math import ceil

from tracker.model.events import StatusChanged
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Side, Status
from tracker.wording.lines import Role, Span

# In capitals where it must stand out without colour.
STATUSES: dict[Status, Span] = {
    "up": ("back up", "good"),
    "dying": ("DYING", "death"),
    "stable": ("stable", "warning"),
    "dead": ("DEAD", "death"),
}

_PLURALS = (
    (r"(folk|fish|sheep|deer|drow|[^a-z]|[^sua]s)$", r"\1"),
    (r"(wol|\bel|dwar|thie)f$", r"\1ves"),
    (r"(?<!hu)(?<!sha)(m)an$", r"\1en"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(s|x|z|ch|sh)$", r"\1es"),
    (r"$", "s"),
)
_NUMBERED = re.compile(r"(\D+)([1-9]\d{0,8})")


def status_span(change: StatusChanged) -> Span:
    return ("KNOCKED OUT", "death") if change.cause == "knocked out" else STATUSES[change.status]


def side_role(side: Side) -> Role:
    return "party" if side in ("party", "ally") else "foe"


def label(combatant: Combatant) -> Span:
    return combatant.label, side_role(combatant.side)


def label_order(text: str) -> tuple[str, int]:
    numbered = _NUMBERED.fullmatch(text)
    return (numbered[1], int(numbered[2])) if numbered else (text, 0)


def is_named_by_label(who: Combatant) -> bool:
    """Whether its name would add little to its label, as `Ana Vale` to `Ana`."""
    return who.name.startswith(who.label) or who.label in who.name.split()


def around_label(label_text: str, name: str) -> tuple[str, str]:
    """What completes a label, before it and after it: `Sir ` Bors, Ana ` Vale`, G1 ` Goblin`."""
    before, found, after = f" {name} ".partition(f" {label_text} ")
    return (f"{before} ".lstrip(), f" {after}".rstrip()) if found else ("", f" {name}")


def with_name(label_span: Span, name: str, ink: Role = "plain") -> list[Span]:
    before, after = around_label(label_span[0], name)
    spans: list[Span] = [(before, ink), label_span, (after, ink)]
    return [span for span in spans if span[0]]


def titled(who: Combatant, ink: Role = "plain") -> list[Span]:
    """Its label within its name, or else before it: `Sir Bors`, `Ana Vale`, `G1 Goblin`."""
    return with_name(label(who), who.name, ink)


def gathered(labels: Iterable[Span]) -> list[Span]:
    """Labels with commas, and runs written as they are typed: `G1-4, Ana`."""
    runs: list[list[Span]] = []
    expected = ""
    for creature_label in labels:
        if creature_label[0] == expected and creature_label[1] == runs[-1][0][1]:
            runs[-1].append(creature_label)
        else:
            runs.append([creature_label])
        numbered = _NUMBERED.fullmatch(creature_label[0])
        expected = f"{numbered[1]}{int(numbered[2]) + 1}" if numbered else "\n"
    pieces: list[list[Span]] = []
    for run in runs:
        if len(run) > 2:
            pieces.append([(f"{run[0][0]}-{_NUMBERED.sub(lambda found: found[2], run[-1][0])}", run[0][1])])
        else:
            pieces += ([text] for text in run)
    return joined(pieces)


def joined(pieces: Iterable[Sequence[Span]], between: str = ", ") -> list[Span]:
    spans: list[Span] = []
    for piece in pieces:
        if spans and piece:
            spans.append((between, "plain"))
        spans += piece
    return spans


def listed(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *others, final = [*words] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def time_words(rounds: int, *, brief: bool = False) -> str:
    """`3 rounds`, `10 minutes`, `1 hour`. Past a minute, a unit that has begun counts as a whole one."""
    if rounds <= 10:
        return f"{rounds}r" if brief else "1 minute" if rounds == 10 else counted(rounds, "round")
    minutes = ceil(rounds / 10)
    if minutes < 60 or (minutes < 120 and minutes % 60):
        return f"{minutes} min" if brief else counted(minutes, "minute")
    hours = ceil(minutes / 60)
    return counted(hours, "hour") if hours <= 48 else counted(ceil(hours / 24), "day")


def numbered_name(name: str, count: int) -> str:
    """`Ogre`, `6 Wolves`, `2 Swarms of Rats`."""
    if count == 1:
        return name
    noun, *rest = re.split(r"(?= of | the |, | \()", name, maxsplit=1)
    ending, plural = next(pair for pair in _PLURALS if re.search(pair[0], noun, re.IGNORECASE))
    return f"{count} {re.sub(ending, plural, noun, count=1, flags=re.IGNORECASE)}{''.join(rest)}"


def death_saves(successes: int, failures: int) -> str:
    return f"{counted(successes, 'success', 'successes')} and {counted(failures, 'failure')}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def term_name(rules: RuleSet, key: str) -> str:
    """An attribute, save or skill as the game writes it: `Dex`, `Reflex`. Other words are left alone."""
    known = key in rules.attributes or key in rules.saves or key in rules.skills
    return capital(key) if known else key


def signed(amount: str) -> str:
    return amount if amount.startswith(("+", "-")) else f"+{amount}"


def aside(*remarks: str) -> Span:
    """The remarks that are not empty, in brackets after a space."""
    text = "; ".join(filter(None, remarks))
    return f" ({text})" if text else "", "dim"
