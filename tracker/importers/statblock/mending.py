"""Putting a block's passages where a book would have them: apart, under their heading, limits in the name."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from msgspec.structs import replace

from tracker.importers.statblock.accounting import every_figure
from tracker.importers.statblock.block import Passage, StatBlock
from tracker.importers.statblock.formulas import worked_out
from tracker.importers.statblock.header_traits import (
    extra_attack,
    other_armour,
    uncounted_counts,
    uncounted_times,
    with_counts_apart,
)
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.openings import ATTACK
from tracker.importers.statblock.printed_damage import CHARGES
from tracker.importers.statblock.prose import ABILITY, COUNT, DAMAGE_TYPE, number, one_line, pattern, tidy
from tracker.importers.statblock.shorthand import ATTACKS, listed_passages, spelt_out
from tracker.importers.statblock.spell_headings import with_book_headings
from tracker.library.conversion import fifth_edition
from tracker.model.base import MAX_TEXT

SECTIONS = ("traits", "actions", "bonus_actions", "reactions", "legendary_actions")
_NAME = (
    r"(?!(?:The|It|Its|If|An?|On|Each|This|Makes?|Hit|Attack|Melee|Ranged|Response|Trigger|Effect|Then|Or)\b)"
    r"[A-Z][\w'-]{1,20}(?: [\w'-]{1,20}){0,3}?(?: \+ ?\d)?"
)
_ATTACK = r"(?:Melee|Ranged)(?i:(?: or ranged)?(?: weapon| spell)? attack(?: roll)?)[:,.]? ?\+ ?\d"
_RUN_IN = re.compile(
    rf"(?:(?<=[.!] )|(?<=\n))(?:- )?({_NAME}(?: \((?:Recharge|\d/Day)[^()]{{0,40}}\)(?=[.:]?\s+[A-Z])"
    rf"|(?: \([^()]{{1,40}}\))?(?=[.:]? {_ATTACK})))[.:]?\s+"
)
_PERIOD = r"(?P<period>day|(?:short(?: or long)?|long) rest|rest|[sl]r\b|encounter|combat)"
_TIMES = rf"(?P<count>{COUNT})(?: times?| uses?| ?x)?(?: per | an? | each | every | ?/ ?){_PERIOD}"
_OPENING_LIMIT = pattern(
    r"[(\[](recharges?\b[^()\]]{1,40}|\d ?/ ?[a-z ]{2,20}|costs \d[^()]{0,20})[)\]](?:[.:]| -| ?—)? ?"
    r"|(recharge:? \d(?:-6)?)(?:[.:,;\n]| -| ?—) ?"
)
_LIMIT_IN_WORDS = pattern(
    r"(?:^|(?:can (?:only )?(?:use|do) this(?: \w+)?(?: only)?|can (?:only )?be used|usable) )"
    rf"{_TIMES}(?! each|:)"
)
_UNTIL_REST = pattern(
    r"\b(?:can(?:'t|not| not) (?:do (?:so|this|it)|be used|use (?:it|this(?: \w+)?)) again until "
    r"(?:[\w ]{1,30} (?:finish|complete|take|ha)e?s? |after )"
    r"|once (?:used|\w+ uses this \w+), [\w ]{1,30} must finish "
    r"|must (?:finish|complete|take) (?=an? [\w ]{4,13} rest before (?:\w+ ){2,5}again)|(?:^|\. )"
    r"(?:this \w+ |it )?recharges "
    r"(?:after|on) )an? (short|long)\b"
)
_RECHARGE_IN_WORDS = pattern(
    r"(?:^|\. |\()(?:(?:this|the) (?:\w+ )?(?:ability|action|attack|feature) |it )?"
    r"(recharges?:? (?:on )?(?:a )?(?:roll of )?[1-6](?:(?:-| or | to )6)?)\)?(?:\.|$)"
)
_COOLS = pattern(
    r"\bcan(?:'t|not) (?:do so|be used|use (?:it|this)(?: \w+)?) again for (\d\d?|\dd\d\d?) (round|minute)"
    r"|(?:^|\. )cooldown:? (\d\d?|\dd\d\d?) (round|turn)"
)
_SAID_IN_NAME = pattern(rf"(?<=[(, ]){_TIMES}(?=[,;)])")
_HAS_LIMIT = pattern(r"\(.*(?:recharge|\d ?/|per )")
_BARE_COST = pattern(r"(?<=\()costs?:? (\d)(?=\))")
_ONLY_COST = pattern(r"\((?:costs? )?([1-5])(?: points?)?\)$")
_KIND_OF_ATTACK = pattern(r"^(?:melee|ranged)(?: weapon| spell)?(?: attack)?(?::| -| ?—) ?(?=[a-z])")
_BARE_USES = pattern(r"(?<=\()(\d) uses?(?=\))|(?<=legendary resistance \()(\d)(?=\))")
_KIND = "bonus action|reaction|(?:legendary |lair )?action"
_KIND_IN_NAME = pattern(rf" ?\(({_KIND})\)|(?<=\()({_KIND})[,;] |[,;] ({_KIND})(?=\))")
_KIND_BEFORE = pattern(rf"({_KIND})(?::| -| ?—) ?(?=\w)")
_TAKES_AN_ACTION = pattern(
    r"(?:as an?|[\w' -]{1,40} can (?:use|take) (?:an?|its|his|her)) (bonus action|action|reaction)\b"
)
_NO_ACTION = pattern(r"as a (bonus action|reaction)\b(?!,? or\b)")
_HIT_POINTS_AND_MORE = pattern(
    r"(\d{1,6})(?: ?\([\dd+ -]{3,20}\))? ?"
    r"([x×*] ?\d (?:for|if|when|in) (?!each|every).*|(?:\+|plus) ?\d{1,5} ?(?:thp|temp\w*)\b.*"
    r"|(?:-|to ) ?\d{1,6}\b.*)"
)
_WORD = re.compile(r"[a-z]+|\d+")
# What a table's columns become when its row is spelt out.
_OF_COLUMNS = frozenset(("melee", "ranged", "weapon", "attack", "to", "hit", "damage"))
_IS_ROLLED = pattern(r"\bdc \d+ \w+ sav|regains? \d")
_RECHARGES = pattern(r"\(recharges? \d")
# A name that only says what kind of thing is listed after it.
_LISTS = pattern(
    r"(?:(bonus action|reaction|action)s?|((?:melee |ranged |main |weapon )?attacks?|weapons?|melee|ranged)"
    r"|special(?: abilit(?:y|ies))?|abilit(?:y|ies)|traits?)"
)
_FIRST_SENTENCE = re.compile(r"([A-Z][\w'-]+(?: (?:[A-Z][\w'-]+|of|the)){0,3}(?: \([^()]{1,40}\))?)\. (?=\S)")
_GOES_ON = re.compile(r"(?:If|On a|While|Until|The target|A creature) .{40}")
_ABILITY = pattern(ABILITY)
_OPENS_BARE = re.compile(r"\(?\+\d\d?\b(?! to hit,)")
_UNSTOPPED = re.compile(rf"({DAMAGE_TYPE}|damage)\n(?=[A-Z])")
_LATE_BONUS = Lazy(rf"\b(\d+d\d+) ({DAMAGE_TYPE}(?: damage)?) ?\+ ?(\d\d?)(?=[.,]|$)")
_ONLY_A_NAME = re.compile(r"([A-Z][a-z'-]+(?: [A-Z][a-z'-]+){0,3})(?: \([^()\d]*\))?\.?")
_NUMBERED = re.compile(r"\d\d?(?:-\d\d?)?")
_HOMES = {"action": "actions", "bonus action": "bonus_actions", "reaction": "reactions"}
_HOMES |= {"legendary action": "legendary_actions", "lair action": "lair_actions"}


def mended(block: StatBlock) -> StatBlock:
    sections: dict[str, list[Passage]] = {key: [] for key in SECTIONS}
    sections["lair_actions"] = list(block.lair_actions)
    for key in SECTIONS:
        listed = (part for whole in _rejoined(getattr(block, key)) for part in _listed(whole, key))
        for part in (part for whole in listed for part in _apart(whole)):
            said = _KIND_BEFORE.match(part.name) or (
                key != "legendary_actions" and _KIND_IN_NAME.search(part.name)
            )
            name = part.name[: said.start()] + part.name[said.end() :] if said else part.name
            home = _HOMES[said[said.lastindex or 1].lower()] if said else key
            home = "traits" if name.lower().startswith("legendary resistance") else home
            name = _KIND_OF_ATTACK.sub(
                "", _ONLY_COST.sub(r"(Costs \1 Actions)", name) if home == "legendary_actions" else name
            )
            text = with_book_headings(part.text) if "spell" in name.lower() else part.text
            own = _with_limits_in_name(name, _with_stops(worked_out(text, block)))
            if home == "traits":
                home = _home_of_trait(own)
            elif home == "actions" and not said:
                home = _home_of_action(own)
            sections[home].append(own)
    sections["actions"] = with_counts_apart(_without_summaries(sections["actions"]))
    if not any(part.name.lower().startswith("multi") for part in sections["actions"]):
        sections["actions"][:0] = extra_attack(sections["traits"])
    sections["traits"] += other_armour(block)
    costs = uncounted_counts([part for parts in sections.values() for part in parts])
    costs += uncounted_times(
        part for key in ("bonus_actions", "reactions", "legendary_actions") for part in sections[key]
    )
    # One list of proficiencies may have both.
    saves = {name: bonus for name, bonus in block.skills.items() if _ABILITY.fullmatch(name)}
    skills = {_skill_meant(name): bonus for name, bonus in block.skills.items() if name not in saves}
    block = with_hit_points_apart(block)
    return replace(
        block,
        armours="",
        doubts=(*block.doubts, *costs),
        skills=skills,
        saves=saves | block.saves,
        **{key: tuple(parts) for key, parts in sections.items()},
    )


def with_hit_points_apart(block: StatBlock) -> StatBlock:
    """In "22 (4d8 + 4) x 2 for veterans" the figure stands, and what follows it is the GM's to apply."""
    if isinstance(block.hp, str) and (found := _HIT_POINTS_AND_MORE.fullmatch(block.hp)):
        doubt = f'Hit points: {found[1]} is used, without "{found[2][:60]}"'
        return replace(block, hp=int(found[1]), doubts=(*block.doubts, doubt))
    return block


def _without_summaries(actions: list[Passage]) -> list[Passage]:
    """A table may sum up the actions that are also written out. A row that adds anything stays."""
    fullest = {part.name: part for part in sorted(actions, key=lambda part: len(part.text))}
    if len(fullest) == len(actions):
        return actions

    def content(part: Passage) -> set[str]:
        return {*_WORD.findall(part.text.lower()), *every_figure(one_line(part.text))} - _OF_COLUMNS

    whole = {name: content(part) for name, part in fullest.items()}
    return [
        part
        for part in actions
        if not (
            part.name and len(part.text) < len(fullest[part.name].text) and content(part) <= whole[part.name]
        )
    ]


def _rejoined(passages: tuple[Passage, ...]) -> list[Passage]:
    """A paragraph of a passage may have become an entry of its own."""
    joined: list[Passage] = []
    for part in passages:
        words = part.text if not part.name else "" if part.text else f"{part.name}."
        if joined and _GOES_ON.match(words) and len(joined[-1].text) <= MAX_TEXT:
            joined[-1] = Passage(joined[-1].name, f"{joined[-1].text}\n{words}")
        else:
            joined.append(part)
    return joined


def _with_stops(text: str) -> str:
    """Notes leave out "to hit", and the full stop at the end of a line. They put a bonus after the type."""
    text = spelt_out(text) if _OPENS_BARE.match(text) and ATTACKS.search(text[:80]) else text
    text = _LATE_BONUS.sub(r"\1 + \3 \2", text)
    return _UNSTOPPED.sub(r"\1.\n", text)


def with_intro_apart(legendary: Iterable[Passage]) -> tuple[str, tuple[Passage, ...]]:
    """The words about how many legendary actions it takes, and the actions, of which one may lack a name."""
    parts = [(part, not part.name and not every_figure(part.text)) for part in legendary]
    return " ".join(part.text for part, intro in parts if intro), tuple(
        part for part, intro in parts if not intro
    )


def _skill_meant(name: str) -> str:
    skills = fifth_edition().skills
    if name.lower() in skills:
        return name
    return next(iter(get_close_matches(name[:30].lower(), skills, n=1, cutoff=0.85)), name)


def _listed(passage: Passage, key: str) -> list[Passage]:
    """After "Attacks:", "Reaction:" or a number, the names are in the text."""
    label = _LISTS.fullmatch(passage.name)
    numbered = _NUMBERED.fullmatch(passage.name)
    unnamed = not passage.name and ATTACKS.search(passage.text[:MAX_TEXT])
    if not (label or numbered or unnamed) or len(passage.text) > MAX_TEXT:
        return [passage]
    text = tidy(passage.text)
    if named := _FIRST_SENTENCE.match(text):
        parts = [Passage(named[1], text[named.end() :])]
    elif label and not label[2] and (named := _ONLY_A_NAME.fullmatch(text)):
        parts = [Passage(named[1], text)]
    else:
        parts = [passage] if numbered else listed_passages(text)
    if not any(part.name for part in parts):
        parts = [Passage(passage.name, part.text) for part in parts]
    said = label and (label[1] or (label[2] and key == "traits" and "action"))
    kind = f"{said}: " if said and key != "legendary_actions" else ""
    return [Passage(kind + (part.name or passage.name), part.text) for part in parts]


def _home_of_trait(trait: Passage) -> str:
    """The 2014 books have no heading for bonus actions, and notes often none for actions."""
    if trait.name and ATTACK.match(one_line(trait.text[:400])) and ATTACKS.search(trait.text[:400]):
        return "actions"
    taken, recharges = _TAKES_AN_ACTION.match(trait.text), _RECHARGES.search(trait.name)
    if taken and (recharges or (_IS_ROLLED.search(trait.text) and "extra" not in trait.text)):
        return _HOMES[taken[1].lower()]
    return "actions" if recharges and not trait.text.lower().startswith(("if", "when")) else "traits"


def _home_of_action(action: Passage) -> str:
    """Some tools have no place for bonus actions and reactions but among the actions."""
    if (run := CHARGES.match(action.text)) and run[2] and not ATTACK.search(action.text):
        return "traits"
    taken = _NO_ACTION.match(action.text)
    return _HOMES[taken[1].lower()] if taken and "as an action" not in action.text.lower() else "actions"


def _apart(passage: Passage) -> list[Passage]:
    """An attack or a recharge has a name before it, which was not set off from the passage above."""
    if len(passage.text) > MAX_TEXT or "following" in passage.text[:300]:  # which offers options of its own
        return [passage]
    first, *others = _RUN_IN.split(tidy(passage.text))
    if not others:
        return [passage]
    named = zip((passage.name, *others[::2]), (first, *others[1::2]), strict=True)
    return [Passage(name, text.strip()) for name, text in named]


def _with_limits_in_name(name: str, text: str) -> Passage:
    name = _BARE_USES.sub(r"\1\2/Day", _BARE_COST.sub(r"Costs \1 Actions", name))
    name = _SAID_IN_NAME.sub(lambda found: _limit(found["count"], found["period"]), name)
    if _HAS_LIMIT.search(name[:200]) or "spellcasting" in name.lower():
        return Passage(name, text)
    if opening := _OPENING_LIMIT.match(text):
        return Passage(f"{name} ({opening[1] or opening[2]})", text[opening.end() :])
    if said := _LIMIT_IN_WORDS.search(text[:MAX_TEXT]):
        return Passage(f"{name} ({_limit(said['count'], said['period'])})", text)
    if said := _RECHARGE_IN_WORDS.search(text[:MAX_TEXT]):
        return Passage(f"{name} ({said[1]})", text)
    if said := _COOLS.search(text[:MAX_TEXT]):
        return Passage(f"{name} (Cooldown {said[1] or said[3]} {said[2] or said[4]}s)", text)
    if said := _UNTIL_REST.search(text[:MAX_TEXT]):
        return Passage(f"{name} ({_limit('1', said[1])})", text)
    return Passage(name, text)


def _limit(count: str, period: str) -> str:
    return f"{number(count)}/{'Short Rest' if period.lower().startswith(('s', 'r', 'e', 'c')) else 'Day'}"
