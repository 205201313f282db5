"""A stat block's prose to a creature."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.errors import Refused
from tracker.importers.statblock.accounting import header_doubts, held_figures, printed_figures
from tracker.importers.statblock.action_names import nameless, unique, with_exact_names
from tracker.importers.statblock.actions import Read, Wording, notes, once_a_round, read_action, rolls
from tracker.importers.statblock.answers import read_answer
from tracker.importers.statblock.block import Passage, Reading, StatBlock
from tracker.importers.statblock.carrying import Carried, carried
from tracker.importers.statblock.casting import Spellbook, SpellList
from tracker.importers.statblock.defences import as_conditions, read_defences
from tracker.importers.statblock.figures import bare_creature, challenge_of
from tracker.importers.statblock.homespun import in_book_words
from tracker.importers.statblock.ledger import (
    Entry,
    as_printed,
    completed,
    follow_ups_of,
    in_order,
    limited_by,
    noted,
    reminders,
)
from tracker.importers.statblock.mending import mended
from tracker.importers.statblock.multiattack import is_multiattack, read_routine
from tracker.importers.statblock.openings import ATTACK
from tracker.importers.statblock.pools import with_pools
from tracker.importers.statblock.printing import printed
from tracker.importers.statblock.prose import COUNT, number, one_line, pattern, sentences, tidy
from tracker.importers.statblock.repertoire import Repertoire
from tracker.importers.statblock.rewording import reworded
from tracker.importers.statblock.shapes import read_shapes, with_form_limits
from tracker.importers.statblock.states import limited_defence
from tracker.importers.statblock.titles import titled, with_options_apart
from tracker.importers.statblock.traits import Charge, beyond_legendary_resistance, read_charge, read_trait
from tracker.library.spellbook import Spell
from tracker.model import action as a
from tracker.model.base import MAX_TEXT
from tracker.model.creature import Creature, Trait
from tracker.model.element import Element, Modifier

MAX_PASSAGES = 200

Reminder = Callable[[Passage], str]
"""Words to stand for a passage, or for the part of it that is not modelled."""

_LEGENDARY_USES = pattern(rf"uses: (\d)|({COUNT}) legendary actions?")
_IN_LAIR = pattern(r"(\d)(?:/day)? in lair")
_XP_IN_LAIR = pattern(r"\bor\s(\d{1,3}(?:,\d{3})?)\sin\slair")
_USES_ANOTHER = pattern(r"\b(?:makes?|uses?|attacks?)\b")
_LAYOUT_2024 = pattern(r"attack roll:|saving throw: dc")


def read_stat_block(
    block: StatBlock,
    *,
    keep_text: bool = True,
    remind: Reminder = lambda _: "",
    inherited: tuple[a.Action, ...] = (),
    spells: Mapping[str, Spell] | None = None,
) -> Reading:
    """Model what the block says, and keep the rest as notes.

    Without `keep_text` none of the block's sentences is kept, and `remind` words the notes.
    `inherited` are the actions of the creature that this one is made from, which a multiattack may name.
    `spells` are the GM's own, which it may cast besides ours.
    """
    block = mended(_with_attacks_as_actions(block))
    sections = _sections(block)
    passages = [*block.traits, *(passage for _, section in sections for passage in section)]
    creature, odd_skills = bare_creature(block)
    if len(passages) > MAX_PASSAGES:
        raise Refused(f'"{creature.name}" has more than {MAX_PASSAGES} traits and actions.')
    if any(len(passage.text) + len(passage.name) > MAX_TEXT for passage in passages):
        raise Refused(f'A trait or action of "{creature.name}" has more than {MAX_TEXT:,} characters.')
    newer = any(_LAYOUT_2024.search(passage.text) for passage in passages)
    libraries = ("srd-5.2", "srd-5.1") if newer else ("srd-5.1", "srd-5.2")
    reader = _Reader(
        Spellbook(creature, libraries, max(1, int(challenge_of(block.challenge) or 0)), spells or {}),
        keep_text,
        remind,
    )
    reader.keep("Skills", odd_skills)
    reader.read_defences(block)
    for passage in block.traits:
        reader.read_trait(passage)
    actions = reader.read_actions(
        [passage for kind, section in sections for passage in with_options_apart(section, kind)], inherited
    )
    uses = _LEGENDARY_USES.search(tidy(block.legendary_intro) + reader.legendary_intro)
    legendary = any(action.kind == "legendary" for action in actions)
    in_lair = _IN_LAIR.search(tidy(block.legendary_intro) + reader.legendary_intro)
    creature = replace(
        reader.book.creature,
        traits=(*(with_exact_names(trait, actions) for trait in reader.traits), *_of_senses(block)),
        actions=with_form_limits(actions),
        lair_xp=int(lair_xp[1].replace(",", "")) if (lair_xp := _XP_IN_LAIR.search(block.text)) else 0,
        lair_legendary=int(in_lair[1]) if in_lair and legendary else 0,
        legendary_actions=(number(uses[1] or uses[2]) if uses else 3) if legendary else 0,
        text=(tidy(block.text) or printed(block)) if keep_text else "",
    )
    if keep_text:
        creature, unpaid = with_pools(creature, passages)
        reader.doubts += unpaid
    return reader.reading(creature, header_doubts(block, creature, inherits=bool(inherited)))


def _of_senses(block: StatBlock) -> tuple[Trait, ...]:
    """The 2024 layout prints among the senses what spells of darkness know as a trait."""
    pierces = "unimpeded by magical darkness" in " ".join(block.senses.lower().split())
    return (Trait("Devil's Sight", text="Its darkvision pierces magical darkness."),) if pierces else ()


def _with_attacks_as_actions(block: StatBlock) -> StatBlock:
    """People who type a stat block often leave out the heading "Actions", or put Multiattack above it."""
    if block.actions:
        routines = tuple(trait for trait in block.traits if trait.name.lower().startswith("multiattack"))
        traits = tuple(trait for trait in block.traits if trait not in routines)
        return replace(block, traits=traits, actions=routines + block.actions)
    opens = (
        trait.name.lower().startswith("multiattack") or ATTACK.match(one_line(trait.text[:400]))
        for trait in block.traits
    )
    first = next((at for at, found in enumerate(opens) if found), len(block.traits))
    return replace(block, traits=block.traits[:first], actions=block.traits[first:])


def _sections(block: StatBlock) -> list[tuple[a.ActionKind, tuple[Passage, ...]]]:
    return [
        ("action", block.actions),
        ("bonus", block.bonus_actions),
        ("reaction", block.reactions),
        ("legendary", block.legendary_actions),
        ("lair", block.lair_actions),
    ]


class _TraitLine(NamedTuple):
    place: int  # among the traits
    entry: Entry
    text: str  # in a book's words
    unrun: list[str]  # the sentences whose rolls may still be carried


@dataclass
class _Reader:
    book: Spellbook
    keep_text: bool
    remind: Reminder
    traits: list[Trait] = field(default_factory=list)
    charged: dict[Charge, Entry] = field(default_factory=dict)
    lines: list[_TraitLine] = field(default_factory=list)
    triggered: list[a.Action] = field(default_factory=list)
    legendary_intro: str = ""
    doubts: list[str] = field(default_factory=list)
    ledger: list[Entry] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # of its actions and follow-ups, in lower case

    def reading(self, creature: Creature, of_header: list[str]) -> Reading:
        doubts, in_traits, provisos = [*of_header, *self.doubts], list[str](), list[str]()
        for entry in self.ledger:
            (in_traits if entry.title.kind == "trait" else doubts).append(entry.doubt(creature))
            provisos.append(entry.proviso() if self.keep_text else "")
        told = tuple(
            f"{entry.name}: "
            for entry, proviso in zip(self.ledger, provisos, strict=True)
            if proviso and entry.parts
        )
        left = [line for line in self.left if not line.startswith(told) or "Spells: " in line]
        lines = (left, doubts, in_traits, provisos)
        return Reading(creature, *(tuple(dict.fromkeys(filter(None, notes))) for notes in lines))

    def leave(self, name: str, left: list[str], source: str) -> None:
        said = as_printed(left, source) if self.keep_text else left
        self.left += [f"{name}: {' '.join(said)}"] if left else []

    def change(self, **fields: object) -> None:
        self.book.creature = replace(self.book.creature, **fields)

    def words(self, name: str, text: str) -> str:
        return text if self.keep_text else self.remind(Passage(name, text))

    def wording(self, name: str, text: str) -> Wording:
        return lambda left: " ".join(left) if self.keep_text else self.remind(Passage(name, text))

    def keep(self, name: str, pieces: list[str] | tuple[str, ...]) -> None:
        """Keep what the top of the block says beyond our model, as a trait."""
        if pieces:
            self.traits.append(Trait(name, self.words(name, "; ".join(pieces))))
            self.doubts.append(f"{name}: the tracker will not apply {'; '.join(pieces)}")

    def read_defences(self, block: StatBlock) -> None:
        lines: dict[Literal["resist", "immune", "vulnerable"], tuple[str, str]] = {
            "resist": ("Resistances", block.resistances),
            "immune": ("Immunities", f"{block.immunities}; {as_conditions(block.condition_immunities)}"),
            "vulnerable": ("Vulnerabilities", block.vulnerabilities),
        }
        for kind, (name, line) in lines.items():
            always, modifiers, left = read_defences(kind, line[:MAX_TEXT])
            self.change(**{kind: always}, elements=self.book.creature.elements + modifiers)
            limited = [piece for piece in left if self.keep_text and self.carry_defence(name, kind, piece)]
            self.keep(name, [piece for piece in left if piece not in limited])

    def carry_defence(self, name: str, kind: str, piece: str) -> bool:
        """One with a proviso, such as "cold while submerged", is an effect that the GM puts on."""
        if not (step := limited_defence(kind, piece)):
            return False
        own = Carried((step,), [piece], "")
        follow_ups = list(follow_ups_of(a.Action(name), [own], self.names, piece))
        self.ledger.append(Entry(a.Action(name, kind="trait"), "", [], [piece], follow_ups))
        return True

    def read_trait(self, passage: Passage) -> None:
        title, text = titled(passage.name, "action"), tidy(passage.text)
        if not (title.name or text):
            return
        if spells := self.read_spell_list(title, text):
            self.keep_spell_list(title, text, spells)
            self.ledger.append(Entry(title, text, None, spells.unread))
            return
        line = in_book_words(one_line(text), self.book.creature.name)
        if title.name.lower().startswith("legendary res"):
            uses = re.search(r"(\d) ?/ ?day", f"{title.name} {line}", re.IGNORECASE)
            if count := title.uses or (uses and int(uses[1])):
                in_lair = _IN_LAIR.search(passage.name)
                self.change(legendary_resistance=count, lair_resistance=int(in_lair[1]) if in_lair else 0)
                if self.keep_text and (more := beyond_legendary_resistance(line)):
                    self.traits.append(Trait(title.name, text))
                    self.ledger.append(Entry(replace(title, kind="trait"), text, None, more))
                return
        trait, standing, unread = read_trait(title, line)
        self.bear(standing)
        line, actions = reworded(line), list[a.Action]()
        defends = any(isinstance(element, Modifier) for element in standing)
        charge, left = read_charge(line), [] if trait.elements or defends else sentences(line)
        unrun: list[str] | None = None
        if charge:
            left, unread = [], ()
        elif shapes := self.read_shapes(title, line):
            actions, left = [shapes.action], shapes.left
        elif title.name and (not trait.elements or trait.optional) and (answer := read_answer(title, line)):
            if answer.elements:
                trait, left = replace(trait, elements=answer.elements, optional=False), answer.left
                unread = answer.unread
            actions, unrun = list(answer.actions), in_order(line, answer.left, answer.unread)
            if self.keep_text and not answer.elements:
                actions = [noted(action, unrun, {}, text) for action in actions]
        self.leave(trait.name, left, text)
        self.traits.append(replace(trait, text=self.words(trait.name, text)))
        self.triggered += actions
        entry = Entry(replace(title, kind="trait"), text, [trait, *actions], in_order(line, left, unread))
        self.ledger.append(entry)
        if charge:
            self.charged[charge] = entry
        self.lines.append(
            _TraitLine(len(self.traits) - 1, entry, line, entry.left if unrun is None else unrun)
        )

    def carry_traits(self) -> None:
        """After the actions, whose names come first, and which may have taken up a charge."""
        for at, entry, line, unrun in self.lines if self.keep_text else ():
            label = entry.title.name.partition(" (")[0] or "Trait"
            if entry in self.charged.values() and len(entry.parts or ()) == 1:
                entry.left = unrun = sentences(line)
            found = carried(label.lower(), line, unrun, entry.parts or (), acts=False) if entry.left else []
            entry.follow_ups = list(
                follow_ups_of(replace(entry.title, name=label), found, self.names, entry.text)
            )

            if not self.traits[at].elements:
                self.traits[at] = replace(self.traits[at], elements=reminders(entry.follow_ups))

    def carry_spells(self) -> None:
        for entry in self.ledger if self.keep_text else ():
            self.book.take_figures(entry.text)
            for sentence in (own for own in entry.left if "DC" in own and entry.parts):
                held = held_figures((entry.parts, entry.follow_ups))
                for spell in self.book.named_in(sentence):
                    if set(printed_figures(sentence)) & (held_figures(spell) - held):
                        named = replace(spell, name=unique(spell, self.names), kind="trait")
                        entry.follow_ups.append(limited_by(named, sentence))

    def bear(self, elements: tuple[Element, ...]) -> None:
        self.change(elements=self.book.creature.elements + elements)

    def read_shapes(self, title: a.Action, text: str) -> Read | None:
        if not (title.name and (found := read_shapes(title, text, self.book.creature))):
            return None
        action, forms, left = found
        self.change(forms=(*self.book.creature.forms, *forms))
        return Read(action, left)

    def read_spell_list(self, title: a.Action, text: str) -> SpellList | None:
        found = self.book.read_list(title, text)
        if found and found.unmodelled:
            self.left.append(f"{title.name or 'Spellcasting'}: {', '.join(found.unmodelled)}")
        return found

    def keep_spell_list(self, title: a.Action, text: str, spells: SpellList) -> None:
        if self.keep_text or spells.rest:
            self.traits.append(Trait(title.name or "Spellcasting", text if self.keep_text else spells.rest))

    def read_actions(
        self, passages: list[tuple[a.Action, str]], inherited: tuple[a.Action, ...]
    ) -> tuple[a.Action, ...]:
        """Those that roll by themselves come first, because the others name them."""
        passages = [passage for passage in passages if self.is_action(*passage)][:MAX_PASSAGES]
        lists = {
            at: found for at, passage in enumerate(passages) if (found := self.read_spell_list(*passage))
        }
        reads: dict[int, list[Read]] = {}
        entries = [
            Entry(title, text, None, lists[at].unread) if at in lists else Entry(title, text, [])
            for at, (title, text) in enumerate(passages)
        ]

        def take(at: int, found: list[Read], text: str = "", line: str = "") -> None:
            reads[at] = []
            for read in found:
                own = text if self.keep_text and text else read.action.text
                name = unique(read.action, self.names)
                read = read._replace(action=replace(read.action, name=name, text=own))
                follow_ups: list[a.Action] = []
                self.leave(name, read.left, text)
                if self.keep_text and line:
                    read, follow_ups = completed(read, line, text, self.names)
                reads[at].append(read)
                if at < len(entries) and (parts := entries[at].parts) is not None:
                    parts.append(read.action)
                    entries[at].left = list(dict.fromkeys((*entries[at].left, *read.left)))
                    entries[at].follow_ups += follow_ups

        later = []
        for at, (title, text) in enumerate(passages):
            if at in lists:
                if title.kind != "action":
                    self.keep_spell_list(title, text, lists[at])
                continue
            title, rest = once_a_round(replace(title, name=title.name or nameless(title.kind)), text)
            word = self.wording(title.name, text)
            rest = reworded(in_book_words(one_line(rest), self.book.creature.name))
            if title.steps:  # it draws one of the options that follow it
                take(at, [Read(title, [rest])], text)
            elif shapes := self.read_shapes(title, rest):
                remark = notes(word, shapes.left)
                action = replace(shapes.action, steps=shapes.action.steps + remark)
                take(at, [Read(action, shapes.left)], text, rest)
            elif rolls(rest) and not is_multiattack(title):
                earlier = [read.action for of_section in reads.values() for read in of_section]
                charge = self.charge_for(title)
                take(
                    at,
                    [read_action(title, rest, word, earlier, charge.outcome if charge else "")],
                    text,
                    rest,
                )
                if charge:
                    entry = self.charged[charge]
                    entry.parts = [*(entry.parts or ()), reads[at][0].action, *entries[at].follow_ups]
            elif not is_multiattack(title) and (casts := self.book.read_cast(title, rest, word)):
                take(at, casts, text, rest)
            elif title.kind == "action" and not (is_multiattack(title) or _USES_ANOTHER.search(rest[:80])):
                take(at, [read_action(title, rest, word, [])], text, rest)
            else:
                later.append((at, title, rest, text))
        take(len(passages), [Read(spell, []) for spell in self.book.actions])
        usable = {
            read.action.name: read
            for of_section in reads.values()
            for read in of_section
            if read.action.kind in ("action", "bonus")
        }
        own = {action.name: Read(action, []) for action in inherited if action.kind in ("action", "bonus")}
        known = Repertoire(own | usable, self.book.listed)
        for at, title, rest, text in later:
            word = self.wording(title.name, text)
            take(
                at, [read_routine(title, rest, known, word) or read_action(title, rest, word, [])], text, rest
            )
        # A list stands where it was printed. It comes last here, because a routine names its spells instead.
        for at, spells in lists.items():
            title, text = passages[at]
            if title.kind == "action":
                steps = (a.Note(spells.whole),) if spells.whole else ()
                take(at, [Read(a.Action(title.name or "Spellcasting", steps), [])], text)
        take(len(passages) + 1, [Read(action, []) for action in self.triggered])
        self.carry_traits()
        self.ledger += entries
        self.carry_spells()
        follow_ups = [action for entry in self.ledger for action in entry.follow_ups]
        return (*(read.action for at in sorted(reads) for read in reads[at]), *follow_ups)

    def is_action(self, title: a.Action, text: str) -> bool:
        if (
            title.kind == "legendary"
            and "legendary action" in f"{title.name} {text[:80]}".lower()
            and (_LEGENDARY_USES.search(f"{title.name}: {text[:80]}") and not rolls(text))
            and not re.search(r"\b(?:spends?|costs?|uses?) \w+ legendary", text[:80])
        ):
            self.legendary_intro = f" {title.name}: {text}"
            return False
        return bool(title.name or text)

    def charge_for(self, title: a.Action) -> Charge | None:
        name = title.name.lower()
        return next((charge for charge in self.charged if charge.attack.lower().rstrip("s") in name), None)
