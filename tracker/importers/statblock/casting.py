"""Spell lists, and actions that cast a spell."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from tracker.importers.statblock.actions import Read, Wording, notes
from tracker.importers.statblock.leftovers import has_proviso
from tracker.importers.statblock.prose import ABILITY, pattern, sentences
from tracker.library.conversion import fifth_edition
from tracker.library.spellbook import Spell, spellbook
from tracker.library.spells import bound, spell_for, spell_named
from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.element import Refresh
from tracker.rules.d20.stat_bonuses import casting_of
from tracker.text import folded

_HEADING = pattern(
    r"(?:[-•*] )?\(?\b(?:(?P<free>cantrips?|at[ -]will|constant)(?: \([\w -]{1,20}\))?"
    r"|(?P<uses>[1-9]) ?/ ?(?P<per>day|(?:short |long )?rest)(?P<each> each)?"
    r"|(?:[1-9](?:st|nd|rd|th) ?- ?)?(?P<level>[1-9])(?:st|nd|rd|th)[ -]level"
    r"(?: \((?P<slots>\d{1,2}) (?:(?P<pact>[1-9])\w\w-level )?(?:spell )?slots?\)| \(at will\))?)\)?"
    r"(?: ?:| [-—] )"
)
_ABILITY = pattern(rf"ability (?:score )?is ({ABILITY})|(?:using|uses) ({ABILITY}) as|\(({ABILITY})[,;)]")
_DC = pattern(
    rf"(?:(?:save|spell|spellcaster,?|\b{ABILITY}[,;]) ?dc|spell save|\(dc)(?::| is| of)? \+?(\d{{1,2}})"
)
_TO_HIT = pattern(
    r"([+-] ?\d{1,2}) (?:(?:to hit )?(?:(?:with|to|w/?) )?spell attack|to hit\))"
    r"|spell attack(?: bonus| modifier)?(?::| is)? ([+-]\d{1,2})"
)
_SPELL_DC = pattern(r"spell save dc|spellcasting ability[^.]{0,40}dc \d")
_MORE = pattern(r":|following|\bdc \d+ \w+ sav")
_DC_FORMULA = pattern(r"save dc (?:is |equals )?(?:\d+ ?\+|your)")
_CASTER_LEVEL = pattern(r"\b([12]?\d)(?:st|nd|rd|th)[ -]level (?:spell ?caster|[a-z]+\.)")
_CASTS = pattern(
    r"\b(?:casts|(?:can (?:innately )?|to )cast) (?!an? |one |any |it |its |the following|spells?\b)(?:the )?"
    r"(?P<spells>(?:[\w'/ -]|\([^()]{0,80}\)|, (?!requiring|using|and |without|but )){1,200}?)(?: spells?)?"
    r"(?P<twice> twice)?(?P<how> on itself| on that creature| at will| in response to [\w' ]{1,30})?"
    r"(?=, (?:requiring|using|and |without|but )| and has|\.|$)"
)
_ONLY_CASTS = pattern(r"(?:[\w'-]+ ){1,5}(?:uses spellcasting )?$")
_HOW = pattern(
    r"(?:,? (?:and )?(?:requiring [\w ]{1,40}? components|using [\w ]{1,60})| \([^()]{1,60}\))*\.?$"
)
_ITEM = re.compile(r"((?:[^,()\n]|\([^()]{0,300}\)){1,400})")
_VERSION = pattern(r"\((?:level (\d) version|(?:as an? |(?:cast )?at )?(\d)\w\w[ -]level)")
_UNHELD = pattern(r"\b(?:no|without) concentration")
_COMPONENTS = pattern(r"\b(?:requiring (?:no|(?P<only>only))|without) (?P<which>[\w, ]{0,40}?)components")
_SPEAKS_OF_SPELLS = pattern(r"\bcast|\bspell \(")
_AT_LEVEL = pattern(r"as an? (\d)\w\w-level")
_USUAL_ASIDE = pattern(
    r"(?:self only|level \d(?: version)?|(?:as an? |(?:cast )?at )?\d+\w\w[ -]level(?: spell| version)?"
    r"|\dd\d+"
    r"|(?:no|without) concentration|included in ac|as an action|see [\w\x22 ]+|[, ])*"
)
_LONGEST_NAME = 4  # words
_WITHOUT = pattern(r"(?:without|only) [\w, ]{0,40}components|without [\w ]{0,20}slot|\bonce\b")
_CANTRIP_LEVELS = (1, 5, 11, 17)  # at which one rolls so many dice
_MAX_SPELLS = 100


class SpellList(NamedTuple):
    whole: str  # its figures and every spell, in brief
    rest: str  # only the spells that did not become actions
    unmodelled: list[str]
    unread: list[str]  # sentences with a proviso, and spells that run without what their brackets say


@dataclass
class Spellbook:
    """Gathers a creature's spells while its passages are read."""

    creature: Creature  # its casting figures are those of its first list
    libraries: tuple[str, ...]
    cantrip_level: int  # for a creature with no caster level
    own: Mapping[str, Spell]  # the GM's, by folded name
    actions: list[a.Action] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)  # every name, modelled or not

    def read_list(self, title: a.Action, text: str) -> SpellList | None:
        """Take in a spell list, if the text is one."""
        if "spell" not in f"{title.name} {text}".lower():
            return None
        headings = list(_HEADING.finditer(text))
        intro = text[: headings[0].start()] if headings else text
        innate = _CASTS.search(intro)
        listed = headings and "spell" in (title.name + intro).lower().replace("expend a spell slot", "")
        if not listed and not (innate and "spellcasting" in title.name.lower() and "innate" in text):
            return None
        if title.name.lower().startswith("variant") or _DC_FORMULA.search(text):
            return None  # they are not simply its own, or their DC is not known
        caster = self._caster(f"{title.name} {intro}")
        if self.creature.spell_dc is None:
            self.creature = caster
        groups = (
            [("at will" if not title.uses else f"{title.uses}/day", innate["spells"], title)]
            if innate
            else []
        )
        for heading, following in zip(headings, [*headings[1:], None], strict=False):
            names = text[heading.end() : following.start() if following else None].strip()
            groups.append(self._group(heading, re.split(r"\n(?:\*|\n|The )|\.(?:\s|$)", names)[0]))
        if (
            innate
            and headings
            and all(name in text[len(intro) :] for name in _items(groups[0][1], split_or=True))
        ):
            del groups[0]  # the list repeats them
        every: dict[str, list[str]] = {}
        rest: dict[str, list[str]] = {}
        after = re.split(r"\n|\.\s", text[headings[-1].end() :].strip(), maxsplit=1)[1:] if headings else []
        unread = [own for own in sentences(" ".join([intro, *after])) if has_proviso(_WITHOUT.sub("", own))]
        for label, names, limits in groups:
            for item in _items(names, split_or=bool(innate and names == innate["spells"])):
                spell = self._spell(item, caster, intro, slot=limits.level)
                every.setdefault(label, []).append(_name(item))
                if spell and not _USUAL_ASIDE.fullmatch(item.partition("(")[2].rpartition(")")[0]):
                    unread.append(item)
                if not spell:
                    rest.setdefault(label, []).append(_name(item))
                elif label.startswith("level") and not limits.at_will:
                    self._add(spell, title)
                else:
                    self._add(_limited(spell, limits), title)
        figures = [f"DC {caster.spell_dc}"] if caster.spell_dc else []
        figures += [f"{caster.spell_attack:+} to hit"] if caster.spell_attack else []
        return SpellList(
            "; ".join(filter(None, (", ".join(figures), _in_brief(every)))),
            f"Also {_in_brief(rest)}." if rest else "",
            [name for names in rest.values() for name in names],
            unread,
        )

    def _group(self, heading: re.Match[str], names: str) -> tuple[str, str, a.Action]:
        names = " ".join(names.split())
        if heading["free"]:
            return "at will", names, a.Action("")
        if heading["uses"]:
            per: Refresh = "day" if heading["per"].lower() in ("day", "long rest") else "rest"
            label = f"{heading['uses']}/{per}"
            return label, names, a.Action("", uses=int(heading["uses"]), per=per)
        level = int(heading["pact"] or heading["level"])
        if heading["slots"]:
            slots = list(self.creature.slots) + [0] * (level - len(self.creature.slots))
            slots[level - 1] = int(heading["slots"])
            self.creature = replace(self.creature, slots=tuple(slots))
        pact = level if heading["pact"] else None
        return f"level {level}", names, a.Action("", level=pact, at_will="at will" in heading[0].lower())

    def read_cast(self, action: a.Action, text: str, word: Wording) -> list[Read] | None:
        """An action that casts a spell becomes that spell. With a choice of spells, each is an action."""
        first, *left = sentences(" ".join(text.split())) or [""]
        found = _CASTS.search(first)
        if not found or not found["spells"][0].isalpha():
            return None
        if not _ONLY_CASTS.match(first[: found.start()]) or not _HOW.match(first, found.end()):
            left.insert(0, first)
        caster, items = self._caster(first), _items(found["spells"], split_or=True)
        spells = {_name(item): self._spell(item, caster, first) for item in items}
        if not any(spells.values()) and not re.search("spellcasting|component", first, re.IGNORECASE):
            return None
        remarks = notes(word, left)
        pool = action.name if len(spells) > 1 and (action.uses or action.recharge) else ""
        reads = []
        for name, spell in spells.items():
            if spell:
                spell = replace(_limited(spell, action), kind=action.kind, cost=action.cost, pool=pool)
                spell = _on_itself(spell) if found["how"] == " on itself" else spell
                steps = spell.steps * (2 if found["twice"] else 1) + remarks
                reads.append(
                    Read(replace(spell, name=name if len(spells) > 1 else action.name, steps=steps), left)
                )
        if rest := [name for name, spell in spells.items() if not spell]:
            dc = f" (DC {caster.spell_dc})" if _DC.search(first) else ""
            steps = (a.Note(f"Casts {' or '.join(rest)}{dc}"), *remarks)
            reads.append(
                Read(replace(action, steps=steps, pool=pool), [*left, f"Spells: {', '.join(rest)}."])
            )
        return reads

    def take_figures(self, text: str) -> None:
        """A caster has its DC and its bonus even if we lack its spells, which the GM may cast by name."""
        if self.creature.spell_dc is None and gives_only_figures(text):
            self.creature = self._caster(text)

    def named_in(self, sentence: str) -> list[a.Action]:
        """The spells that a sentence gives a DC for, each to be cast when the GM says so."""
        if not (_DC.search(sentence) and _SPEAKS_OF_SPELLS.search(sentence)) or _DC_FORMULA.search(sentence):
            return []
        caster, found, at = self._caster(sentence), [], 0
        words = re.findall(r"[\w'/]+", sentence)[:_MAX_SPELLS]
        while at < len(words):
            names = (" ".join(words[at : at + size]) for size in range(_LONGEST_NAME, 0, -1))
            name = next((name for name in names if spell_named(spellbook(self.libraries), name)), "")
            at += len(name.split()) or 1
            slot = int(level[1]) if (level := _AT_LEVEL.search(sentence)) else None
            if name and (spell := self._spell(name, caster, sentence, slot)):
                found.append(_limited(spell, a.Action("")))
        return found

    def _caster(self, text: str) -> Creature:
        """The creature with the casting figures that this text gives."""
        caster = self.creature
        if ability := _ABILITY.search(text):
            key = (ability[1] or ability[2] or ability[3])[:3].lower()
            caster = (
                caster
                if key == caster.casting
                else replace(caster, casting=key, spell_dc=None, spell_attack=None)
            )
        if (dc := _DC.search(text)) and int(dc[1]) != caster.spell_dc:
            caster = replace(caster, spell_dc=int(dc[1]), spell_attack=None)
        if to_hit := _TO_HIT.search(text):
            caster = replace(caster, spell_attack=int((to_hit[1] or to_hit[2]).replace(" ", "")))
        if level := _CASTER_LEVEL.search(text):
            caster = replace(caster, level=int(level[1]))
        return caster

    def _spell(self, item: str, caster: Creature, how: str, slot: int | None = None) -> a.Action | None:
        """`how` is the sentence that says which components it does without."""
        name = _name(item)
        self.listed.append(name)
        if re.search(r"included in ac|before combat", item, re.IGNORECASE):
            return None
        if version := _VERSION.search(item):
            slot = int(version[1] or version[2])
        level = caster.level if caster.level > 1 else self.cantrip_level
        spell = spell_for(name, caster, self.libraries, caster_level=level, slot=slot)
        if spell and spell.level == 0 and (dice := re.search(r"\(([1-4])d\d+\)", item)):
            spell = spell_for(name, caster, self.libraries, caster_level=_CANTRIP_LEVELS[int(dice[1]) - 1])
        if spell and spell.level == 0 and (grown := re.search(r"\bat (\d\d?)\w\w level", item)):
            spell = spell_for(name, caster, self.libraries, caster_level=int(grown[1]))
        if not spell and (own := self.own.get(folded(name))) and own.action.steps:
            spell = bound(own, casting_of(fifth_edition(), caster), level, slot)
        if not spell:
            return None
        spell = replace(spell, tags=tuple(dict.fromkeys((*spell.tags, *_components_spared(how)))))
        spell = _on_itself(spell) if "self only" in item else spell
        return replace(spell, concentration=False) if _UNHELD.search(item) else spell

    def _add(self, spell: a.Action, title: a.Action) -> None:
        if len(self.actions) < _MAX_SPELLS:
            self.actions.append(spell if title.kind == "action" else replace(spell, kind=title.kind))


def gives_only_figures(text: str) -> bool:
    """Whether a passage says how the creature casts, and has neither a list nor a roll that could be lost."""
    return bool("DC" in text and _SPELL_DC.search(text)) and not (
        _MORE.search(text) or _DC_FORMULA.search(text)
    )


def _components_spared(text: str) -> list[str]:
    """The tags of a spell that takes no words, or no gestures."""
    if not (found := _COMPONENTS.search(" ".join(text.split()))):
        return []
    named = set(re.findall("verbal|somatic|material", found["which"].lower()))
    tags = {"verbal": "silent", "somatic": "still"}
    spared = tags.keys() - named if found["only"] else named or tags.keys()
    return [tag for component, tag in tags.items() if component in spared]


def _on_itself(spell: a.Action) -> a.Action:
    """One that only gives effects then takes no target."""
    if spell.alternatives or not all(isinstance(step, a.AddEffect | a.Note) for step in spell.steps):
        return replace(spell, range="self")
    steps = (replace(step, to="self") if isinstance(step, a.AddEffect) else step for step in spell.steps)
    return replace(spell, range="self", steps=tuple(steps))


def _in_brief(groups: dict[str, list[str]]) -> str:
    return "; ".join(f"{label}: {', '.join(names)}" for label, names in groups.items())


def _limited(spell: a.Action, limits: a.Action) -> a.Action:
    """A spell that takes no slot, and so is always cast at one level."""
    at_will = bool(spell.level) and not (limits.uses or limits.recharge)
    return replace(
        spell, uses=limits.uses, per=limits.per, recharge=limits.recharge, at_will=at_will, upcast=None
    )


def _items(names: str, *, split_or: bool) -> list[str]:
    if split_or:
        names = re.sub(r",? or | and (?=invisib)", ", ", names)
    return [item for found in _ITEM.findall(names)[:_MAX_SPELLS] if _name(item := found.strip())]


def _name(item: str) -> str:
    return item.partition("(")[0].strip(" *†_.;-•>")[:60].removeprefix("and ").removesuffix(" spell")
