"""The class of each sentence of a spell: it runs, is offered, is only shown, or is left to the GM.

A sentence bears on a fight if it has one of the `_SIGNS`. It runs if the spell's data answers each of them,
and is offered if that takes a trigger which waits for the GM, another way to cast it, or an action that it
lends. Notes answer nothing. Any other sentence with a sign must be given its class in clauses.toml.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import msgspec

from scripts.spells.recipes import HERE, in_edition
from scripts.spells.sources import Printed
from tracker.model.action import Action
from tracker.text import folded

Class = Literal["runs", "offered", "shown", "left"]

_CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated"),
    *("paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned"),
)
# A sign's name -> how the prose says it, and what answers it in the data.
_SIGNS = {
    "damage": (r"\bdamages?\b", r'damage|"resist"|"immune"|"ongoing"|"drops"|being_targeted'),
    "save": (r"saving throw", r'"save"'),
    "attack": (r"(spell|weapon|melee|ranged) attack|attack roll", r'attack|"hit|"weapon"'),
    "check": (r"\bchecks?\b", r'"check"|"escape"|"dispel"'),
    "advantage": (r"\badvantage", r'"advantage"|2d20kh'),
    "disadvantage": (r"disadvantage", r'"disadvantage"'),
    "resistance": (r"resistance|vulnerab(?<!invulnerab)", r'"resist"|"vulnerable"'),
    "immunity": (r"\bimmun", r'immune|"conditions"|held |being_targeted'),
    "hit points": (
        r"hit points?",
        r'"heal"|"temp"|hp\b|"fate"|"summon"|"budget"|heal|"drain"|down|"form"|"moves"',
    ),
    "defence": (r"\bac\b|armor class|\bcover\b(?! an area)", r'"defence"|cover'),
    "turn": (
        r"can't (take|cast|attack|make|use react)|takes? no action|additional action",
        r'"forbids"|incapacitated',
    ),
    "death": (
        r"\bdies?\b(?! (becomes|changes|before|face|roll))|\bkill",
        r'"fate"|"slaying"|dead|"summon"|"form"',
    ),
    **{name: (rf"\b{name}\b", name) for name in _CONDITIONS},
    "invisible": (r"\binvisible\b", "invisible|outlined|exposed"),
    "unconscious": (r"\bunconscious\b", "unconscious|pooled"),
}
_WORDS = ("text", "note", "says", "range")


class Ruling(msgspec.Struct, forbid_unknown_fields=True):
    """The signs that a spell's data does not answer."""

    shown: str = ""  # those that speak only of movement, senses, objects or the story
    runs: str = ""  # those that it does answer, in some other way
    gm: str = ""  # those that are part of what is `left`
    left: str = ""  # in words, for the entry: what bears on a fight, and neither runs nor is offered


class Classed(NamedTuple):
    classes: Counter[Class]
    left: str
    faults: list[str]

    @property
    def fights(self) -> bool:
        return bool(self.left) or self.classes.keys() != {"shown"}


def rulings_of(library: str) -> dict[str, Ruling]:
    text = in_edition((HERE / "clauses.toml").read_text(encoding="utf-8"), library)
    return {
        folded(name): ruling for name, ruling in msgspec.toml.decode(text, type=dict[str, Ruling]).items()
    }


def _without(data: Any, *, offers: bool) -> Any:
    """The data with no words in it, and without what waits for the GM."""
    if isinstance(data, dict):
        if offers and (data.get("offer") or data.get("element") == "grant"):
            return None
        dropped = (*_WORDS, "upcast", *(("alternatives",) if offers else ()))
        return {key: _without(value, offers=offers) for key, value in data.items() if key not in dropped}
    return [_without(item, offers=offers) for item in data] if isinstance(data, list | tuple) else data


def rules_as_text(action: Action, *, offers: bool) -> str:
    """What a spell runs, and with `offers` what it offers too, as JSON to search in."""
    data = msgspec.to_builtins(action) | {"name": ""}
    return msgspec.json.encode(_without(data, offers=not offers)).decode().lower()


def _sentences(text: str) -> Iterator[str]:
    """Without the headings of a spell's options, which are a word or two."""
    return (part for part in re.split(r"(?<=[.!?])\**\s+", text.lower()) if len(part.split()) > 3)


def classed(printed: Printed, action: Action, ruling: Ruling) -> Classed:
    running, offered = rules_as_text(action, offers=False), rules_as_text(action, offers=True)
    shown, left, runs = (
        set(filter(None, signs.split(", "))) for signs in (ruling.shown, ruling.gm, ruling.runs)
    )
    classes, faults, unanswered = Counter[Class](), [], set()
    for sentence in _sentences(printed.text):
        signs = {name for name, (says, _) in _SIGNS.items() if re.search(says, sentence)}
        missing = {name for name in signs if not re.search(_SIGNS[name][1], offered)}
        unanswered |= missing
        missing -= runs
        faults += [f'no class for {name} in "{sentence[:230]}"' for name in sorted(missing - shown - left)]
        if missing & left:
            classes["left"] += 1
        elif signs == missing:
            classes["shown"] += 1
        else:
            classes[
                "runs"
                if all(name in runs or re.search(_SIGNS[name][1], running) for name in signs - missing)
                else "offered"
            ] += 1
    faults += [f"needless class for {name}" for name in sorted((shown | left | runs) - unanswered)]
    if left and not ruling.left:
        faults.append("the entry does not say what is left")
    return Classed(classes, ruling.left, faults)


def shares(library: str, spells: dict[str, Classed]) -> str:
    fighting = [name for name, spell in spells.items() if spell.fights]
    partial = [name for name in fighting if spells[name].left]
    total = sum((spell.classes for spell in spells.values()), Counter[Class]())
    whole = len(fighting) - len(partial)
    return (
        f"{library}: {len(spells)} spells, of which {len(fighting)} bear on a fight; "
        f"{whole} of those ({whole / len(fighting):.1%}) run or are offered in full.\n"
        f"  Sentences: {', '.join(f'{count} {name}' for name, count in total.most_common())}.\n"
        f"  In part left to the GM: {', '.join(partial)}."
    )
