"""The traits and actions of a stat block in Markdown, by its headings and bold names."""

import re
from dataclasses import dataclass, field

from tracker.importers.audit import LORE
from tracker.importers.sources.markdown_lines import Line
from tracker.importers.statblock import Passage
from tracker.importers.statblock.layout import opening_name, read_passages, section_of
from tracker.importers.statblock.names import is_generic
from tracker.importers.statblock.prose import pattern
from tracker.importers.statblock.shorthand import ATTACKS, listed_passages
from tracker.importers.values import lair_passages, passage

_PART_OF_PASSAGE = pattern(
    r"(?:at[ -]will|cantrips|cantrip \(|[0-9]+(?:st|nd|rd|th)?|hit|miss|(?:\w+ )?failure|success"
    r"|trigger|response|dc|on (?:a )?\w+)\b[^.]{0,30}$"
    r"|(?:damage|effect|range|reach|targets?|save|to hit|attack (?:roll|bonus)"
    r"|recharge|area|duration|escape(?!\.)|fail(?:ed save)?|saving throw|save dc|uses|spell slots"
    r"|spell attack\w* ?\w*|spell save dc|spellcasting ability|damage type)\W*$"
    r"|[0-9]\w* ?(?:/|level)|(?:melee|ranged)\b[a-z ]*? attack(?: roll)?:?$"
    r"|\w+ sav(?:ing throw|e):?$|level \d"
)
_FREE_HEADINGS = {
    pattern(r"\b(?:legendary|mythic) actions?\b|^legendary$"): "legendary_actions",
    pattern(r"\blair actions?\b"): "lair_actions",
    pattern(
        r"personal|terrain|environment|physical|distin|\blair\b|notable|\bcore traits|\broom\b|\barea\b"
    ): "",
    pattern(r"^(?:\w+ )?bonus actions?\b(?! (?:and|&))"): "bonus_actions",
    pattern(r"^(?:\w+ )?reactions?\b(?! (?:and|&|to))"): "reactions",
    pattern(
        r"^(?!villain)(?:[\w&/]+ ){0,3}(?:actions?|attacks)\b"
        r"|^(?:attack (?:and|&|options)|weapons|offen[cs]e)\b"
    ): "actions",
    pattern(r"\b(?:traits|abilities|features|powers|moves|passives)\b|^special$"): "traits",
}
OF_FIGURES = pattern(r"stat|combat$|abilit|attrib|defen|proficien")
_CARRIED = pattern(r"equipment|gear|inventory|items|combat")
_DESCRIBES = re.compile(r" (?:are|include|live|often|spend|work|swear|fight|[a-z]+ (?:in|to|on|the|their)) ")
_ADVICE = pattern(
    r"(?:combat |dm |gm |design )?(?:tactics?|notes?|description|lore|roleplay\w*|strategy|behaviou?r"
    r"|personality(?: traits?)?|ideals?|bonds?|flaws?|appearance|treasure|loot|motivation"
    r"|key concept|morale|source|link|habitat|environment)"
)
_PASSIVE = pattern(
    r"\badvantage (?:on|if|when|against)\b|\bresistan|\bimmun|can breathe"
    r"|\breduce[sd] (?:it )?to 0|start of (?:its|each)"
)
_SPELL_LEVEL = pattern(r"(?:cantrips|at[ -]will|\d/day|\d\w\w[ -]level|level \d)\b[^.:]{0,30}:?")
_FIELD = pattern(
    r"(?:attack|special|properties|type|melee(?:/ranged)?|ranged|description|condition|cost|usage|rider):?"
)
_ONLY_A_NAME = re.compile(r"[A-Z][a-z'-]+(?: [A-Za-z'-]+){0,4}\.?")
_PHASE = pattern(
    r"\b(?:phase|stage) (?:\d|two|three|ii+)\b|\b\w+ (?:form|phase|mode)\b|\benraged\b|\bbloodied\b"
)
_LIMITED = pattern(r"\((?:recharge|\d ?/)")
_NUMBERED = re.compile(r"\d\d?[.)] ")
_OWN_LINES = 4  # under an action's name, where no section says how far it reaches
_UNFINISHED = re.compile(r" (?:an?|the|or|and|be|is|of|to|with|knocked|takes?|plus|has|becomes?)$")
_OFFERS = pattern(r"[^.(]{1,60}\((?:recharge|\d ?/).{0,200}\bone of the following\b")  # under one limit
_OPENS_ATTACK = pattern(r"(?:melee|ranged|attack)\b")
_USES = re.compile(r"(?:: |\(| - |— ?)(\d)\b")
_STATES_A_RULE = pattern(
    r"(?:(?:the [\w' -]{1,30}|it) (?:can|has (?:dis)?advantage|deals|regains|doesn't)"
    r"|if the|at the (?:start|end))\b"
)
_LONGEST_NAME = 90


def heading_of(line: Line) -> str | None:
    """The section that a line opens. A heading, or bold words alone, may put it freely."""
    known = section_of(line.words) if line.words else None
    alone = line.level or (
        line.bold and line.words.rstrip(":") == line.marked.rstrip(":") and not line.headed
    )
    if known is not None or not alone or len(line.words) > 60 or line.words.endswith("."):
        return known
    words = re.sub(r"^\W+|\W*\(.*|\W+$", "", line.words)
    free = next((key for words_of, key in _FREE_HEADINGS.items() if words_of.search(words)), None)
    return free if free and (line.level or words.lower().endswith("s")) else None


def passage_name(line: Line) -> str:
    """The words that open a passage, if these do."""
    name, words = line.marked, _unnumbered(line)
    if line.headed and name.startswith("Spells ("):
        return name
    name = "Spellcasting." if name.startswith("Spellcasting. ") else name
    if not name or _PART_OF_PASSAGE.match(name) or not words.startswith(name):
        return opening_name(line.words)
    rest = words[len(name) :]
    if not line.bold and not (name.endswith((".", ":")) or re.match(r"[.:]| ?[(—-]", rest)):
        return opening_name(line.words)
    if len(name) > _LONGEST_NAME or (not rest and (name.count(" ") > 7 or ATTACKS.search(name))):
        return ""  # a whole sentence in bold or italics
    limit = re.match(
        r" ?\((?![+-]\d|DC)[^()]{1,60}\)(?=[.:]| [A-Z—-]|$)", rest
    )  # a recharge outside the bold
    return (name + limit[0] if limit else name) if any(map(str.isalnum, name)) else ""


def read_sections(lines: list[Line]) -> tuple[dict[str, list[Passage]], set[Line]]:
    """The passages under each heading, and the lines that are only about the creature."""
    reader = _Sections()
    following = iter([*(line for line in lines if line.words), Line(0, "")][1:])
    for before, line, after in zip([Line(0, ""), *lines], lines, [*lines[1:], Line(0, "")], strict=False):
        reader.ruled = reader.ruled or line.rule
        if line.words:
            worded = next(following)
            reader.take(before, line, worded if line.level else after)
            reader.ruled = False
            reader.attacked = reader.attacked or bool(ATTACKS.search(line.words[:200]))
    return reader.passages(), reader.lore


@dataclass
class _Sections:
    found: dict[str, list[list[str]]] = field(default_factory=dict)  # each passage's name and pieces
    loose: dict[str, list[str]] = field(default_factory=dict)
    marked: set[str] = field(default_factory=set)  # the sections whose names are bold or headings
    lore: set[Line] = field(default_factory=set)
    section: str = "traits"  # empty under a heading that is not a stat block's
    level: int = 0  # of that section's heading
    lore_level: int | None = None  # of the heading of lore that the lines stand under
    carried: str | None = None  # under "Equipment" or a phase, which is then named after each action
    fresh: bool = True  # the next words cannot go on with a passage
    headed: bool = False  # each passage has a heading of its own
    aside: bool = False  # in a paragraph of advice or lore
    spells: bool = False  # the bullets that follow are the spells of one level
    attacked: bool = False  # until then, an attack under any heading is its own
    ruled: bool = False  # a line across the page has just passed
    opener: Line = Line(0, "")

    def take(self, before: Line, line: Line, after: Line) -> None:
        words = line.words
        spells, self.spells = self.spells and line.bullet and ":" not in words, False
        if spells:
            pieces = self.found[self.section][-1]
            pieces += [" " if pieces[-1].endswith(":") else ", ", words]
            self.spells = True
        elif not self.fresh and self.section and _SPELL_LEVEL.fullmatch(words):
            self.found[self.section][-1] += ["\n", f"{words.rstrip(':')}:"]
            self.loose.setdefault(self.section, []).append(words)
            self.spells = self.section in self.marked
        elif (heading := heading_of(line)) is not None and not self._is_a_name(line):
            self._open(heading, line)
        elif line.level and self.section and (0 < self.level < line.level and not is_generic(words)):
            self._begin(line, words, "")
            self.headed = True
        elif line.level:
            self._strange_heading(line, after)
        elif not self.section and line.headed and self.lore_level is None and not self.carried:
            self._open("traits", line)
            self._named(line.marked, line, after)
        elif not self.section:
            self._elsewhere(line, after)
        elif (line.headed or not self.headed) and not _runs_on(before, line) and (name := self._name(line)):
            self._named(name, line, after)
        elif self.aside or self._is_lore(line) or _is_advice(line):
            self.aside = True
        else:
            self._go_on(before, line)

    def _elsewhere(self, line: Line, after: Line) -> None:
        """Under a heading that is no section, only a weapon or a phase's action is taken."""
        name = passage_name(line) if self.carried is not None else ""
        words = f"{line.words} {after.words * (line.words == name)}"
        if name and (ATTACKS.search(words) or (self.carried and _LIMITED.search(name))):
            title = name.rstrip(":. ") + f" ({self.carried})" * bool(self.carried)
            self.found.setdefault("actions", []).append([title, _after(name, line)])
            self.marked.add("actions")
            self.fresh, self.opener = False, line
        elif (
            not (self.fresh or name)
            and (line.indent > self.opener.indent or not self.opener.bullet)
            and (line.bullet or line.number <= self.opener.number + _OWN_LINES)
        ):
            self.found["actions"][-1] += ["\n", line.words]
        else:
            self.fresh = True
            self.lore |= {line} if self.lore_level is not None else set()

    def _is_a_name(self, line: Line) -> bool:
        """Such as "Flurry of Attacks", among other actions that have headings."""
        return bool(self.section) and 0 < self.level < line.level and section_of(line.words) is None

    def _open(self, section: str, line: Line) -> None:
        self.section, self.level, self.fresh = section, line.level, True
        self.headed, self.aside, self.carried = False, False, None
        self.lore_level = None if section else line.level
        if section == "legendary_actions" and (uses := _USES.search(line.words)):
            self._go_on(line, line._replace(words=f"Legendary Action Uses: {uses[1]}."))
            self.fresh = True

    def _strange_heading(self, line: Line, after: Line) -> None:
        under_lore = self.lore_level is not None and line.level > self.lore_level
        if LORE.search(line.words) or under_lore:
            lore_level = self.lore_level if under_lore else line.level
            self._open("", line)
            self.lore_level = lore_level
            return
        if not self.attacked and _is_a_trait(line, after):
            self._open("traits", line._replace(level=0))
            self._begin(line, line.words, "")
            self.headed = True
            return
        self._open("traits" if is_generic(line.words) and OF_FIGURES.search(line.words) else "", line)
        phase = _PHASE.search(line.words)
        self.level, self.lore_level = 0, None
        armed = _CARRIED.search(line.words) or not self.attacked
        self.carried = phase[0] if phase else "" if armed else None
        if (
            not self.section
            and (not passage_name(after) or _OPENS_ATTACK.match(after.words))
            and ATTACKS.search(after.words[:40])
        ):
            self.section = "actions"
            self._begin(line, line.words, "")

    def _name(self, line: Line) -> str:
        """A bullet under a passage is a part of it, unless it is an attack with a name of its own."""
        if _NUMBERED.match(line.words) and not (self.fresh or _NUMBERED.match(self.opener.words)):
            return ""  # one of a passage's options
        name = passage_name(line)
        if not (name or line.marked) and (self.fresh or not (self.opener.marked or self.opener.level)):
            name = opening_name(line.words, after_stop=True) if ". " in line.words[:60] else ""
        elif not (name or line.marked or line.bullet) and self.opener.bullet and not line.indent:
            name = opening_name(line.words, after_stop=True)  # the list or the table has ended
        # A name alone has its fields under it.
        bare = self.opener.level or self.opener.marked.rstrip(":.") == self.opener.words.rstrip(":.")
        if bare and not self.fresh and _FIELD.fullmatch(name) and not is_generic(self.opener.words):
            return ""
        if line.bullet and not (self.fresh or self.opener.bullet) and _OFFERS.match(self.opener.words):
            return ""
        nested = line.bullet and not self.fresh and line.indent > self.opener.indent and self.opener.bullet
        if (
            nested
            and not (ATTACKS.search(line.words) and name.rstrip(":").lower() != "attack")
            and not is_generic(self.opener.marked)
        ):
            return ""
        return "" if _describes(line) else name

    def _named(self, name: str, line: Line, after: Line) -> None:
        text = _after(name, line)
        self.aside = bool(_ADVICE.fullmatch(name.rstrip(":. "))) and not ATTACKS.search(text)
        section = section_of(name.rstrip(".")) if name.lower().rstrip(".: ").endswith(("s", ")")) else None
        if self.aside:
            return
        if self.ruled and not self.fresh and self.section != "traits" and _is_a_caption(name, line, after):
            self._open("", line)
            self.lore_level, self.carried = None, ""
        elif section in ("legendary_actions", "lair_actions"):
            self._open(section, line._replace(words=name))
            self._go_on(line, line._replace(words=text))
        else:
            self.loose.setdefault(self.section, []).append(line.words)
            self._begin(line, name, text)
            self.headed = self.headed and line.headed

    def _begin(self, line: Line, name: str, text: str) -> None:
        self.found.setdefault(self.section, []).append([name, text])
        self.marked |= {self.section} if line.marked or line.level else set()
        self.fresh, self.aside, self.opener = False, False, line

    def _is_lore(self, line: Line) -> bool:
        """A paragraph that a line across the page, or its italics, set apart from the last action."""
        if self.fresh or self.section == "traits" or ATTACKS.search(line.words):
            return _describes(line)
        return _describes(line) or self.ruled or (line.marked == line.words and len(line.words) > 60)

    def _go_on(self, before: Line, line: Line) -> None:
        words, parts = line.words, self.found.setdefault(self.section, [])
        listed = (
            line.bullet
            and not self.headed
            and (
                self.fresh
                or (line.indent <= self.opener.indent and self.opener.bullet)
                or (self.section == "lair_actions" and not (self.opener.bullet or parts[-1][0]))
            )
        )
        if (
            _NUMBERED.match(words)
            and not self.headed
            and (self.fresh or _NUMBERED.match(self.opener.words) or not parts[-1][0])
        ):
            listed, words = True, _unnumbered(line)
        items = listed_passages(words) if listed or self.fresh else []
        if items and items[0].name and not _PART_OF_PASSAGE.match(items[0].name):
            parts += (
                [[item.name, item.text] for item in items]
                if ATTACKS.search(words)
                else [[items[0].name, _after(items[0].name, line)]]
            )
            self.marked |= {self.section} if line.bullet else set()
            self.opener = line
        elif listed and _ONLY_A_NAME.fullmatch(words):
            parts.append([words.rstrip("."), "" if self.section == "traits" else words])
            self.marked.add(self.section)
            self.opener = line
        elif self.fresh or (listed and self.section in ("lair_actions", "legendary_actions")):
            parts.append(["", words])
            self.opener = line
        else:
            wrapped = (
                before.words
                and not line.bullet
                and not (line.indent > before.indent and words[0].isupper())
                and not re.match(r"[^.:]{1,40}:|\d ?/ ?day", words)
            )
            parts[-1] += [" " if wrapped else "\n", words]
        self.loose.setdefault(self.section, []).append(words)
        self.fresh = False

    def passages(self) -> dict[str, list[Passage]]:
        found = {
            key: [passage(name, "".join(text)) for name, *text in parts] for key, parts in self.found.items()
        }
        for key in found.keys() - self.marked - {"lair_actions"}:
            intro, named = read_passages([words for words in self.loose.get(key, []) if words])
            found[key] = [*([Passage("", intro)] if intro else []), *named]
        if "actions" not in found:
            found["traits"], found["actions"] = _traits_and_actions(found.get("traits", []))
        return found | {"lair_actions": list(lair_passages(found.get("lair_actions", ())))}


def _is_a_trait(heading: Line, after: Line) -> bool:
    """Whether a heading between the header and the actions is the name of the rule under it."""
    titled = _ONLY_A_NAME.fullmatch(heading.words) and not (
        is_generic(heading.words) or _PHASE.search(heading.words)
    )
    return bool(titled and not (after.marked or after.bullet) and _STATES_A_RULE.match(after.words))


def _is_advice(line: Line) -> bool:
    """Such as "Morale: it flees", or a link to where the block came from."""
    name, colon, rest = line.words.partition(":")
    labelled = colon and _ADVICE.fullmatch(name) and not re.search(r"\dd\d|DC|to hit", rest)
    return bool(
        line.link
        or name in ("http", "https")
        or (labelled and not line.indent and name.lower() not in ("note", "description"))
    )


def _runs_on(before: Line, line: Line) -> bool:
    """Whether a sentence has wrapped just before some of its words in bold."""
    return not (line.bullet or line.headed or before.level) and bool(_UNFINISHED.search(before.words[-20:]))


def _is_a_caption(name: str, line: Line, after: Line) -> bool:
    """Whether bold words such as "Setup:" open the GM's notes, and not one more action."""
    words = line.words if line.words != name else f"{name} {after.words}"
    return name.endswith(":") and not (ATTACKS.search(words) or re.search(r"\bDC\b|\dd\d|\(", words[:200]))


def _unnumbered(line: Line) -> str:
    number = _NUMBERED.match(line.words)
    return line.words[number.end() :] if number else line.words


def _after(name: str, line: Line) -> str:
    return line.words[line.words.lower().find(name.lower()) + len(name) :].lstrip(".:—- ")


def _describes(line: Line) -> bool:
    """A book describes the creature under its block, with its name in bold as the sentence's subject."""
    rest = line.words.removeprefix(line.marked)
    return (
        line.bold
        and line.marked[-1:].isalpha()
        and bool(_DESCRIBES.match(rest))
        and not re.search(r"\d", rest)
    )


def _traits_and_actions(parts: list[Passage]) -> tuple[list[Passage], list[Passage]]:
    """Without headings, the actions begin with the first attack, though a trait may still follow it."""
    traits: list[Passage] = []
    actions: list[Passage] = []
    for part in parts:
        attacks = part.name.lower().startswith("multi") or (
            ATTACKS.search(part.text[:60]) and "spell" not in part.name.lower()
        )
        passive = "spellcasting" in part.name.lower() or (
            _PASSIVE.search(part.text) and not re.search(r"\bDC\b|\(", part.name + part.text[:150])
        )
        (actions if attacks or (actions and not passive) else traits).append(part)
    return traits, actions
