"""Turning what the adapters found into creatures, parties and encounters."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import PurePath

from msgspec import to_builtins
from msgspec.structs import replace

from tracker.dice import parse
from tracker.dice.rolling import average
from tracker.errors import BadFile, Misfit, Refused
from tracker.formats.creatures import Troupe
from tracker.formats.encounters import Encounter
from tracker.formats.recruits import RecruitForm
from tracker.formats.rule_sets import load_rules
from tracker.importers.bundled import beyond_ours, in_brief, likeness, sums_up
from tracker.importers.characters.convert import add_character, imported_character
from tracker.importers.characters.sheet import CharacterSheet
from tracker.importers.found import (
    Character,
    Entry,
    Find,
    Finished,
    Member,
    Plan,
    PrintedSpell,
    Remark,
    Variant,
)
from tracker.importers.grafting import with_our_workings
from tracker.importers.result import ImportResult, Left, Party
from tracker.importers.spell_reader import differences, read_spell
from tracker.importers.statblock import Reading, StatBlock, read_stat_block
from tracker.importers.statblock.accounting import NO_ACTIONS
from tracker.importers.statblock.mending import with_hit_points_apart
from tracker.importers.statblock.names import creature_name
from tracker.importers.statblock.printing import whole_text
from tracker.importers.statblock.prose import tidy
from tracker.importers.variants import read_variant
from tracker.library.books import Excerpt
from tracker.library.conversion import ABILITIES, adapted_creature
from tracker.library.load import LIBRARY
from tracker.library.lookup import cards, exact_creature
from tracker.library.names import other_names, singulars
from tracker.library.spellbook import spellbook
from tracker.library.spells import bound, own_spells, spell_named
from tracker.library.user_library import SHELF
from tracker.model.base import MAX_CREATURES, MAX_NAME, MAX_STAT, MAX_TEXT
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Effect, Recruit, Side
from tracker.rules.d20.stat_bonuses import Casting
from tracker.rules.validation import check_action, check_creature
from tracker.text import folded, printable

_MAX_CHAIN = 8  # of variants, each made from one that comes later
_NOBODY = Creature("", 10, 1)
_OTHER_EDITION = re.compile(r"\bFort(?:itude)?:? [+-]\d\d?\W{1,3}Ref")
_MAX_TAGS = 20  # of one combatant


class Converter:
    """Summaries, variants and encounters wait for `finish`, as they may name a creature of a later file."""

    def __init__(self, rules: RuleSet) -> None:
        self.haul = ImportResult(rules=rules)
        self.sources: set[str] = set()  # those in which something was found
        self._rules = rules
        self._fifth_edition = load_rules("d20")  # it has both editions' creatures
        self._creatures: dict[str, Creature] = {}
        self._namesakes: dict[str, dict[str, Creature]] = {}  # by folded name, then by text
        self._parties: dict[str, Party] = {}
        self._of_other_games: dict[str, list[Creature]] = {}  # by the folded name that each came with
        self._variants: list[tuple[str, str, Variant]] = []
        self._summaries: list[tuple[str, str, StatBlock]] = []
        self._plans: list[tuple[str, str, Plan]] = []
        self._remarks: list[tuple[str, Remark]] = []
        self._spells = dict(own_spells())
        self._spells_met: set[str] = set()
        self._slight: list[Left] = []  # figures in traits, which can wait until those in actions are told
        self._titles: dict[str, Iterator[int]] = {}

    @contextmanager
    def apart(self, source: str, place: str = "") -> Iterator[None]:
        """Record what is refused inside the block as a failure of this record alone."""
        try:
            yield
        except Refused as error:
            field = str(error.place[0]) if isinstance(error, Misfit) and error.place else ""
            self.haul.failures.append(BadFile(source, str(error), ", ".join(filter(None, (place, field)))))
        except RecursionError:
            self.haul.failures.append(BadFile(source, "This is nested too deeply.", place))
        except BadFile as error:
            self.haul.failures.append(error)

    def take(self, source: str, find: Find) -> None:
        with self.apart(source, find.place):
            for found in find.read():
                if isinstance(found, Remark):
                    self._remarks.append((source, found))
                    continue
                self.sources.add(source)
                match found:
                    case StatBlock() if (
                        len(found.scores) < len(ABILITIES)
                        or not (found.actions or found.traits)
                        or _key(found.name) in self._creatures
                    ):
                        self._summaries.append((source, find.place, found))
                    case StatBlock():
                        self._stat_block(source, found)
                    case Finished():
                        self._finished(source, found)
                    case PrintedSpell():
                        self._spell(source, found)
                    case Character():
                        self._character(source, found)
                    case CharacterSheet():
                        self._sheet(found)
                    case Member():
                        recruit = RecruitForm(found.rules, "party").read(found.fields, Troupe(LIBRARY))
                        self._join(source, found.rules, recruit)
                        self.haul.notes += [Left(recruit.creature.name, text) for text in found.left]
                    case Variant():
                        self._variants.append((source, find.place, found))
                    case Plan():
                        self._plans.append((source, find.place, found))

    def finish(self) -> ImportResult:
        for source, place, block in self._summaries:
            with self.apart(source, place):
                self._summary(source, block)
        waiting = self._variants
        for tries_left in reversed(range(_MAX_CHAIN)):
            pending = {_key(variant.block.name) for _, _, variant in waiting} - self._creatures.keys()
            variants, waiting = waiting, []
            for source, place, variant in variants:
                bases = {_key(base) for base in (variant.base, *variant.others)} - {_key(variant.block.name)}
                if tries_left and any(base in pending and base not in self._creatures for base in bases):
                    waiting.append((source, place, variant))
                    continue
                with self.apart(source, place):
                    self._variant(source, variant)
        for source, place, plan in self._plans:
            with self.apart(source, place):
                self._encounter(source, plan)
        remarks = [Left(PurePath(source).name, *remark) for source, remark in self._remarks]
        self.haul.notes[:0] = remarks
        self.haul.notes += self._slight
        self.haul.notes.sort(key=lambda note: not note.urgent)
        return self.haul

    def _stat_block(self, source: str, block: StatBlock) -> None:
        if _OTHER_EDITION.search(block.text):
            raise Refused(
                "It has Fortitude and Reflex saves, so it is not fifth edition's, and no other layout fits."
            )
        block = with_hit_points_apart(block)
        like = likeness(block)
        if like and not like.differences and folded(like.ours.name) not in self._creatures:
            self._keep_ours(source, like.ours, block)
            return
        reading = read_stat_block(block, spells=self._spells)
        if like:
            reading = with_our_workings(reading, like, self._fifth_edition)
        self._keep(source, reading, like.differences if like else [])

    def _summary(self, source: str, block: StatBlock) -> None:
        """A few figures in a session's notes must not stand in for the whole creature that they are of."""
        editions = (load_rules(library) for library in self._fifth_edition.libraries)
        for rules in (self._rules, *editions):
            whole = self._named(rules, block.name)
            file = printable(PurePath(source).name)
            if whole and whole.attributes and sums_up(block, whole, loosely=whole.source == file):
                if folded(whole.name) not in self._creatures:
                    self._use_ours(whole)
                self.haul.notes.append(
                    Left(whole.name, f"{file} only repeats or sums it up, so it is kept once")
                )
                return
        self._stat_block(source, block)

    def _keep(self, source: str, reading: Reading, differences: Sequence[str] = ()) -> Creature:
        """A second creature of one name gets a number, so that neither is lost."""
        creature = replace(reading.creature, source=printable(PurePath(source).name))
        check_creature(self._fifth_edition, creature)
        namesakes = self._namesakes.setdefault(folded(creature.name), {})
        if creature.text in namesakes:
            return namesakes[creature.text]
        first, doubts = creature.name, reading.doubts
        numbers = count(len(namesakes) + 1)
        while folded(creature.name) in self._creatures:
            creature = replace(creature, name=f"{first[: MAX_NAME - 10]} ({next(numbers)})")
            doubts = (f"Renamed: this import has another {first}", *reading.doubts)
        namesakes[creature.text] = self._creatures[folded(creature.name)] = creature
        self.haul.creatures.append(creature)
        self.haul.notes += [Left(creature.name, text, urgent=True) for text in doubts]
        if (card := cards(self._rules).get(folded(creature.name))) and card.library != SHELF:
            how = f" ({in_brief(differences)})" if differences else ""
            self.haul.notes.append(
                Left(creature.name, f"Yours: it differs from the bundled one{how}, and comes first")
            )
        self._slight += [Left(creature.name, text, urgent=True) for text in reading.trait_doubts]
        self.haul.notes += [Left(creature.name, text, partly=True) for text in reading.provisos]
        self.haul.notes += [Left(creature.name, text) for text in reading.left]
        return creature

    def _finished(self, source: str, found: Finished) -> None:
        """A second creature of one name gets a number, so that neither is lost."""
        creature, doubts = found.creature, found.doubts
        namesakes = self._of_other_games.setdefault(folded(creature.name), [])
        if creature in namesakes:
            return
        namesakes.append(creature)
        if len(namesakes) > 1:
            doubts = [f"Renamed: this import has another {creature.name}", *doubts]
            creature = replace(creature, name=f"{creature.name[: MAX_NAME - 10]} ({len(namesakes)})")
        self.haul.games[len(self.haul.creatures)] = found.rules
        self.haul.creatures.append(replace(creature, source=printable(PurePath(source).name)))
        self.haul.notes += [Left(creature.name, text, urgent=True) for text in doubts]
        self.haul.notes += [Left(creature.name, text) for text in found.left]

    def _keep_ours(self, source: str, ours: Creature, block: StatBlock) -> None:
        """Ours is copied to the GM's library only if its name would find another, such as 2024's."""
        text, file = whole_text(block), printable(PurePath(source).name)
        self._use_ours(ours, text)
        self.haul.excerpts.append(Excerpt("creature", ours.name, text, file, ours.source))
        self._slight += [Left(ours.name, doubt, urgent=True) for doubt in beyond_ours(block, ours)]

    def _use_ours(self, ours: Creature, text: str = "") -> None:
        self._namesakes[folded(ours.name)] = {text: ours}
        self._creatures[folded(ours.name)] = ours
        self.haul.creatures.append(ours)
        if (card := cards(self._rules).get(folded(ours.name))) and card.library == ours.source:
            self.haul.bundled.append(ours)

    def _spell(self, source: str, printed: PrintedSpell) -> None:
        key, file = folded(printed.name), printable(PurePath(source).name)
        if key in self._spells_met:
            return
        self._spells_met.add(key)
        wording = tidy(printed.wording)
        ours = spell_named(spellbook(self._rules.libraries), key) or spell_named(
            spellbook(self._fifth_edition.libraries), key
        )
        if ours:
            self.haul.excerpts.append(Excerpt("spell", ours.action.name, wording, file))
            doubts = [
                f"Spell: yours has {dice}, but the bundled one runs" for dice in differences(printed, ours)
            ]
        else:
            spell, doubts = read_spell(printed)
            check_action(self._fifth_edition, _NOBODY, bound(spell, Casting(attack=0, dc=10, modifier=0)))
            self._spells[key] = spell
            self.haul.excerpts.append(
                Excerpt("spell", spell.action.name, wording, file, spell=to_builtins(spell))
            )
        self.haul.notes += [Left(printable(printed.name), text, urgent=True) for text in doubts]

    def _character(self, source: str, character: Character) -> None:
        reading = read_stat_block(character.block)
        reading = replace(reading, doubts=tuple(doubt for doubt in reading.doubts if doubt != NO_ACTIONS))
        levelled = replace(reading.creature, level=character.level or 1, proficiency=None, character=True)
        creature = self._keep(source, replace(reading, creature=levelled))
        hp = character.hp if character.hp is not None and 0 <= character.hp < creature.hp else None
        self._join(source, self._rules, Recruit(self._adapted(creature), side="party", hp=hp))

    def _sheet(self, sheet: CharacterSheet) -> None:
        character = imported_character(sheet)
        self._adapted(character.creature)
        if (card := cards(self._rules).get(folded(sheet.name))) and card.library != SHELF:
            character.doubts.append(f"It has the name of the bundled {card.heading.name}, and comes first.")
        add_character(self.haul.characters, character)

    def _join(self, source: str, rules: RuleSet, recruit: Recruit) -> None:
        if source not in self._parties:
            self._parties[source] = Party(self._title("party", "", source), rules, [])
            self.haul.parties.append(self._parties[source])
        if len(self._parties[source].recruits) >= MAX_CREATURES:
            raise Refused(f"A party may have at most {MAX_CREATURES:,} members.")
        self._parties[source].recruits.append(recruit)

    def _title(self, kind: str, title: str, source: str) -> str:
        """Its own or its file's, with a number from the second of that name on."""
        title = printable(title or PurePath(source).stem)[: MAX_NAME - 10]
        words = "".join(filter(str.isalnum, folded(title)))
        number = next(self._titles.setdefault(f"{kind} {words}", count(1)))
        title = title if words else kind.title()
        return f"{title} ({number})" if number > 1 else title

    def _adapted(self, creature: Creature) -> Creature:
        creature = adapted_creature(self._rules, creature)
        check_creature(self._rules, creature)
        return creature

    def _named(self, rules: RuleSet, name: str) -> Creature | None:
        """The name itself, its singular, or "Giant Rat" for "Rat, Giant": a near miss would be a guess."""
        wanted = _key(name)
        for key in (wanted, *other_names(wanted), *singulars(wanted)):
            if creature := self._creatures.get(key) or exact_creature(rules, key):
                return creature
        return None

    def _variant(self, source: str, variant: Variant) -> None:
        bases, edition = [], load_rules(variant.library) if variant.library else self._fifth_edition
        for name in (variant.base, *variant.others[:_MAX_CHAIN]):
            if not (base := self._named(edition, name) or self._named(self._fifth_edition, name)):
                if (block := variant.block).ac and block.hp and block.scores and block.actions:
                    lack = f'It is made from "{name}", which is missing, so it has only its own fields'
                    self._stat_block(source, replace(block, doubts=(lack, *block.doubts)))
                    return
                raise Refused(f'It is made from "{name}", which is not in the library. Import that first.')
            bases.append(base)
        self._keep(source, read_variant(variant, bases))

    def _encounter(self, source: str, plan: Plan) -> None:
        recruits: list[Recruit] = []
        left: list[str] = []
        for entry in plan.entries[: MAX_CREATURES + 1]:
            try:
                recruit = self._recruit(entry, left)
            except Refused as error:
                name = entry.creature if isinstance(entry.creature, str) else entry.creature.name
                left.append(f"{entry.number} × {name} left out: {error}")
                continue
            if recruits and replace(recruits[-1], count=recruit.count) == recruit:
                recruit = replace(recruit, count=recruits.pop().count + recruit.count)
            recruits += [recruit] if recruit.count > 0 else []
        if max(len(plan.entries), sum(recruit.count for recruit in recruits)) > MAX_CREATURES:
            raise Refused(f"A fight may have at most {MAX_CREATURES:,} creatures.")
        if not recruits:
            raise Refused(" ".join(left[:10]) or "This encounter has no creatures.")
        title = self._title("encounter", plan.title, source)
        notes = "\n".join(map(printable, filter(None, (plan.notes, *dict.fromkeys(left)))))[:MAX_TEXT].strip()
        self.haul.encounters.append(Encounter(title, self._rules, notes, tuple(recruits)))
        self.haul.notes += [Left(title, text, urgent=True) for text in dict.fromkeys(left)]

    def _recruit(self, entry: Entry, left: list[str]) -> Recruit:
        if isinstance(entry.creature, StatBlock):
            reading = read_stat_block(entry.creature)
            creature = reading.creature
            left += [] if entry.pc else [f"{creature.name}, {doubt}" for doubt in reading.doubts]
        elif named := self._named(self._rules, entry.creature):
            creature = named
        elif entry.hp and entry.ac is not None:
            creature = Creature(printable(entry.creature), entry.ac, entry.hp)
        else:
            raise Refused(
                "it is not in the library. Import it first, or give its hit points and armor class."
            )
        given = {"name": printable(entry.name) or None, "hp": entry.hp, "defence": entry.ac}
        given |= {"initiative": entry.initiative, "xp": entry.xp, "hit_dice": "" if entry.hp else None}
        creature = replace(creature, **{key: value for key, value in given.items() if value is not None})
        dice = parse(entry.number)
        number = average(dice)
        if dice.pools:
            left.append(f"{creature.name}: {number} of them, the average of {dice.text}")
        side: Side = "party" if entry.pc else "ally" if entry.ally else "foe"
        wounded = entry.current_hp is not None and entry.current_hp < creature.hp
        tags = [printable(tag)[:MAX_NAME] for tag in entry.tags[:_MAX_TAGS]]
        known = [tag.lower() for tag in tags if tag.lower() in self._rules.conditions]
        return Recruit(
            self._adapted(creature),
            count=max(number, 0),
            side=side,
            hidden=entry.hidden,
            hp=max(entry.current_hp or 0, 0) if wounded else None,
            temp_hp=min(max(entry.temp_hp, 0), MAX_STAT),
            effects=tuple(Effect(0, name) for name in dict.fromkeys(known)),
            note=", ".join(tag for tag in tags if tag.lower() not in known),
        )


def _key(name: str) -> str:
    return folded(creature_name(name))
