"""Accounting for a block's text: which printed figures did not end up in the creature.

These patterns are simple on purpose, and share nothing with the parts of the reader that they check.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from textwrap import shorten

import msgspec

from tracker.importers.statblock.block import StatBlock
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.prose import (
    CONDITION,
    COUNT,
    DAMAGE_TYPE,
    NUMBERS,
    one_line,
    sentences,
    words_in,
)
from tracker.library.conversion import ABILITIES, fifth_edition
from tracker.model.action import Action, Use
from tracker.model.creature import Creature

_TO_HIT = Lazy(
    r"([+-] ?\d{1,2}|\b\d{1,2})\)? to hit\b"
    r"|([+-]\d{1,2}) spell attack"
    r"|\b(?:attack(?: roll| bonus)?|to hit)\W{1,3}?([+-] ?\d{1,2})\b(?!d)"
)
_DC = Lazy(r"(?:\b|(?<=save))dc[ :=]{0,3}\+?(\d{1,2})\b")
_DICE = Lazy(r"\b(\d{1,3}) ?d ?(\d{1,3})\b(?: ?([+-]) ?(\d{1,4})\b(?! ?d ?\d))?")
# The creature holds only what these dice add to the usual ones.
_WITH_ADVANTAGE = Lazy(r"or \d{1,3} \([\dd +]{3,12}\)(?= \w+ damage if the [\w ]{1,30} had advantage)")
INCLUDED = Lazy(
    r"\((?:already )?included (?:in|below|above)|\b(?:is|are) (?:already )?(?:included|factored) in"
)
_VERSATILE = Lazy(r"versatile:? \(?\d+d\d+")
_ONE_DIE = Lazy(r"(?<![\w\d])(?<!\d )d(4|6|8|10|12|100)\b")
_FOREIGN_DICE = Lazy(r"\(\d{1,2}[wkкt]\d{1,3}\b")
_DC_BY_DAMAGE = Lazy(r"\bdc of \d{1,2} ?(?:\+|plus) ?(?:the )?damage")
_ODD_DC = Lazy(
    r"(?<!dc )(?<![\w+-])([12]\d) (?:str|dex|con|int|wis|cha)[a-z]* sav"
    r"|\b(?:escape|dc (?:of|is|equals)|dc ?\(|sav(?:e|ing throw)(?:"
    r" of|:)?) ?([12]\d)\b(?! ?(?:\+|plus|d|f|\())"
)
_ARMOUR = Lazy(
    r"([+-] ?\d{1,2}) (?:bonus |penalty )?(?:to (?:its |his |her |their )?)?(?:ac|armou?r class)\b"
    r"|\badds (\d{1,2}) to \w+ ac\b"
    r"|\b(?:(?:ac|armou?r class) (?:increases|is increased|(decreases|is reduced|drops))"
    r"|(?:increas|(reduc))(?:es?|ing) (?:its|his|her|their) (?:ac|armou?r class)) by (\d{1,2})"
)
ON_ROLLS = Lazy(
    r"([+-]\d{1,2}|(?<=adds )\d{1,2}) (?:bonus |penalty )?(?:to |on |(?<=bonus )(?=damage))(?:all |its "
    r"|their |his |her )?"
    r"(attack(?: and damage)? rolls|damage(?: rolls)?|sav(?:ing throws|es))"
)
_LESS_DAMAGE = Lazy(
    r"(?:reduces?\b[\w, ]{0,50} damage[\w ]{0,20}|damage [\w ]{0,40}reduced) (?:by"
    r"|to(?! 0,)) (\d{1,2})\b(?! ?[d(]| hit| f(?:ee)?t)"
)
_POINTS = Lazy(
    rf"(?:(?:\bhit:|takes?|taking|deals?|dealing|suffers?|plus)(?: an)?(?: extra| additional)?"
    rf"(?= \d+ (?:{DAMAGE_TYPE}\b|damage))(?! \d+(?: \w+)? damage or (?:more|less))"
    r"|(?:regains?|heals?|gains?|restores?|regenerates?|recovers?)(?= \d+ (?:temp\w* )?(?:hit points"
    r"|hp))) (\d{1,4})"
)
_TYPED = Lazy(rf"\d\)? ({DAMAGE_TYPE})\b")
_INFLICTED = Lazy(
    rf"(?<!a )(?<!an )(?<!creature )(?<!creatures )(?<!with the )(?<!remains )(?<!target )\b({CONDITION}"
    rf"|(?<=of )exhaustion)\b(?! "
    r"(?:target|creature|enem|all|in this|this way|condition (?:\w+ )?ends"
    r"|(?<=invisible )(?:sphere|wall|barrier|force|field|web|hand|blade|wave)))"
)
_HIT = re.compile(r"Hit:|(?<=\. )\d+ \(\d+d")
_FIRST_SAVE = re.compile(r"^(?:(?!damage)[^:])*?(?=must \w+ (?:on )?a DC)|Failure:")
_UNLESS = Lazy(
    r"\b(?:who|that) is \w+ by [\w ]{1,30}, (?:\w+,? )?(?:or )?\w*$"
    r"|\bcan't be [^.]*$|\b(?:has|have) (?!the)\w+$|"
    r"\b(?:if|while|that|unless|can't|cannot|isn't|not|until|avoid|when|who|no"
    r" longer|ends?|ending|cures?|doesn't|aren't)\b"
    r"(?:(?! or be| it's| must )[^,.])*$|\w (?:until|unless) (?:(?!, and )[^.])*$|\b(?:instead of \w+"
    r"|from the) \w+$|\b(?:against|immune to|immunity to)\b[^.]*$"
)
_IN_A_LIST = Lazy(rf"({CONDITION}),(?= (?:or |and )?(?:{CONDITION}|\w{{3}}$))")
_HALF = Lazy(
    rf"(?<!equal to )(?<!regaining )(?<!heals for )\bhalf(?: as much| the| that)? (?:damage|{DAMAGE_TYPE})\b"
    rf"|\bhalf (?:on|with) |(?<!heals )\bfor half\b"
    rf"|\btakes? half\b|\bhalves\b"
)
_SAVE_DC = Lazy(r"\bdc (\d{1,2}) (str|dex|con|int|wis|cha)[a-z]* sav")
_PER = r"(?:\d|once|twice|times|uses?) ?(?:/|per|a\b|each|every) ?"
_PER += r"(?:day|(?:short |long )(?:or long )?rest|rest|[sl]r\b|encounter|combat|fight|battle|hour|week)"
_LIMIT = Lazy(rf"\brecharges?\b|\bcooldown|\d (?:uses?|charges?)\b|{_PER}")
_LIMIT_IN_WORDS = Lazy(
    r"\bagain for \w+ (?:round|turn|minute)|\brest before (?:it can )?(?:us|do)\w+ [\w ]{1,20}again|"
    rf"\brecharges?:? (?:on )?(?:a )?\d|\bcooldown|(?<!any number of ){_PER}|number of times equal"
    r"|again until [\w ]{1,40} rest\b"
)
_COST = Lazy(r"\bcosts?:? \d|\d actions\b")
_SPELL_LIST = Lazy(r"spellcasting|at will\)?:|/day(?: each)?:")
_FORMULA = Lazy(
    r"(?:\+|plus) ?(?:pb\b|(?:your|its|his|her|the [\w' ]{1,30}) (?:\w+ ){0,2}"
    r"(?:bonus|modifier|level)\b)|your spell (?:attack|save)"
)
_WORKINGS = Lazy(r"(?<=\d) \([a-z +]{3,30}\)")  # such as "+4 (Dex + PB)"
_COUNTS = Lazy(
    rf"\b(?:{COUNT}|uses?\b|casts?\b|with (?:its|his|her) |then\b)|\+ |^(?=[a-z]+ \+)|(?<=[x×])\d|\d(?=[x×])"
)
_OPEN_COUNT = Lazy(r"\b(?:as many|number of)\b[^.]{0,80} (?:as|equal to|based on) |attacks as \w+ has")
_ESCAPE = Lazy(r"escape:? dc")
_SKILL = Lazy(r"\b([a-z]+):? \(?[+-]\d")
_ROLLS = Lazy(r"\bdc\b|\bhits?\b(?! point)|\bmust\b")
_OWN_SAVE = Lazy(r"(?:if|when(?:ever)?|allows)\b[^,.]{0,80} (?:fails|makes?|succeeds)\b|damage taken")
_REPEATS = Lazy(r"\brepeats? (?:the|this|its) sav|\bsave ends\b|\b(?:another|new) (?:\w+ ){0,3}sav")
_LASTS = Lazy(
    rf"\b(?!prone|grappled)(?:{CONDITION}|cursed)(?: condition| (?:by|from|with) [\w' -]{{1,50}})? "
    r"(?:for (?:the next )?\w+ (?:round|minute|hour|turn)|until the (?:start|end))"
    r"|\b(?:cursed|disadvantage)\b[^.]{0,80} for (?:the next )?\w+ (?:round|minute|hour|turn)"
)
_SEVERAL = Lazy(
    r"\b(?:hits|strikes|attacks) (?:twice|\w+ times)|\bmakes? (?:two|three|four|[2-9]) [\w ]{0,30}attacks"
)
_DEFENDS = ("resist", "immune", "vulnerable")
_GAINS_DEFENCE = Lazy(
    r"(?:(?<=gains )|(?<=has )|(?<=gain )|(?<=becomes )|(?<=become )"
    r"|(?<=gaining )|(?<=are )|(?<=have ))"
    r"(?:resistan\w+|immun\w+|vulnerab\w+) to (?:the )?"
    rf"(?:{DAMAGE_TYPE}|{CONDITION}|all|one|damage|non-?magical)\b"
)
_SAVE = Lazy(r"\b(?:succeeds? on|makes?|fails?) an? (?!death)(?:\w+ ){1,2}sav(?:e|ing throw)\b(?! against)")
_ON_ANY_SAVE = Lazy(
    r"(?:^|\. )(?:trigger:|when(?:ever)?|if)\b(?:(?!must|force)[^.])*?(?:fails|makes|succeeds on) an? "
)
_DEFENCE = Lazy(
    rf"\b(?:resistan(?:t|ces?)|immun(?:e|ity|ities)|vulnerab(?:le|ility|ilities))(?: to|:)? "
    rf"(?:all |non-?magical )?({DAMAGE_TYPE}|damage|(?<=to ){CONDITION})\b"
    rf"|\b({DAMAGE_TYPE}) (?:resistance|immunity|vulnerability)"
)
_OVERCOMES = Lazy(r"\b(?:overcom|ignor|bypass)\w+ (?:any |all |damage )*(?:resistan|immun)[^.,]*")
_LISTED_DEFENCES = re.compile(
    r"(?:Damage|Condition) (?:Resistances|Immunities|Vulnerabilities):? "
    rf"((?i:(?:{DAMAGE_TYPE}|{CONDITION}|exhaustion|and)\b[,; ]*)+)"
)
_NAMES_A_DEFENCE = re.compile("esistan|mmun|ulnerab")
OF_AN_OBJECT = Lazy(r"\b(?:ac|armor class)(?: of)? \d\d?\b.{0,40}\b(?:hp|hit points?)\b")  # such as a web
# Fields that are shown and not run, or that only ask about a condition.
_WORDS = ("text", "note", "range", "says", "during", "when", "needs")
_LIMITS = {"recharge", "uses", "legendary_resistance"}
_RATED = Lazy(r"\b(?:cr|challenge(?: rating)?)\W{0,4}\d|\d xp\)")
_MOST_STRAYS = 5
_TOP_SCORE = 30

NO_ACTIONS = "Actions: none were read"


def leaves(part: object) -> Iterator[tuple[str, object]]:
    """Every value in a creature or a part of one, with the name of its field."""
    pending: list[tuple[str, object]] = [("", msgspec.to_builtins(part))]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
            if value.get("save") and "dc" in value:
                yield "save", f"dc {value['dc']} {value['save']}"
            yield from _marks(value)
        elif isinstance(value, list | tuple):
            pending += [(key, item) for item in value]
        elif value is not None:
            yield key, value


def _marks(fields: dict[str, object]) -> Iterator[tuple[str, object]]:
    """What only the fields of one step, duration or element say together."""
    if fields.get("step") == "guard" or "defence" in (fields.get("kind"), *_as_tuple(fields.get("on"))):
        amount = str(fields.get("defence") or fields.get("amount"))
        yield "spelt", f"AC {amount if amount[0] in '+-' else '+' + amount}"
    if fields.get("kind") in ("bonus", "damage") and str(fields.get("amount")).lstrip("-").isdigit():
        yield "spelt", f"{int(str(fields['amount'])):+} on rolls"
    if fields.get("kind") == "fortitude":
        yield "spelt", f"DC {fields['amount']}"
    staged = fields.get("element") == "trigger"
    if staged or (fields.get("save") and "step" not in fields):
        yield "repeats", True
    if staged or fields.get("rounds") or fields.get("until") or fields.get("lasts"):
        yield "ends", True
    if fields.get("step") == "save" and not (fields.get("damage") or fields.get("failure")):
        yield "repeats", any(step.get("step") == "clear" for step in _as_steps(fields.get("success")))
    if fields.get("times", 1) != 1:
        yield "times", True


def _as_steps(value: object) -> Iterator[dict[str, object]]:
    return (step for step in _as_tuple(value) if isinstance(step, dict))


def _as_tuple(value: object) -> tuple[object, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def printed_figures(text: str) -> list[str]:
    """Each to-hit, DC and roll of dice, spelt in one way."""
    return list(dict.fromkeys(every_figure(_WITH_ADVANTAGE.sub("", text) if "dvantage" in text else text)))


def every_figure(text: str) -> list[str]:
    """Likewise, as often as it is printed."""
    return list(_every_figure(text))


@lru_cache(maxsize=1024)
def _every_figure(text: str) -> list[str]:
    figures = [f"{int(''.join(found).replace(' ', '')):+} to hit" for found in _TO_HIT.findall(text)]
    figures += [f"DC {int(dc)}" for dc in _DC.findall(text)]
    figures += [
        f"{count}d{sides}{sign + flat if flat.strip('0') else ''}"
        for count, sides, sign, flat in _DICE.findall(text)
    ]
    return figures


def held_figures(parts: object) -> set[str]:
    """What these traits or actions run, spelt as `printed_figures` spells it, and their other values."""
    held: set[str] = set()
    rolls: Counter[str] = Counter()
    for key, value in leaves(parts):
        if isinstance(value, bool):
            held |= {key} if value else set()
        elif isinstance(value, int):
            held |= {f"{value:+} to hit"} if key in ("bonus", "spell_attack") else set()
            held |= {f"DC {value}"} if key.endswith(("dc", "escape")) else set()
            held |= {"escape DC"} if key == "escape" else set()
            held |= {"limit"} if key in _LIMITS and value else {str(value)}
        elif key == "note":  # an effect shows its escape DC, and the conditions that end with it
            held |= {*printed_figures(str(value)), *re.findall(r"also (\w+)", str(value))}
        elif key == "spelt":
            held.add(str(value))
        elif key not in _WORDS:
            figures, words = _in_a_value(str(value))
            held.update(words)
            if figures:
                rolls.update(figures)
    return held | set(rolls) | {f"a second {dice}" for dice, count in rolls.items() if count > 1}


@lru_cache(maxsize=4096)
def _in_a_value(value: str) -> tuple[list[str], tuple[str, ...]]:
    figures = every_figure(value.replace("{value}d", "1d"))  # dice for each level are printed as one level's
    return figures, (value.lower(), f"{value} points") if value.isdigit() else (value.lower(),)


def unaccounted(name: str, text: str, held: set[str], *, acts: bool) -> list[str]:
    """What a passage prints and is not among the figures `held`. `acts`: it is an action."""
    text = " ".join(own for own in sentences(one_line(text)) if not INCLUDED.search(own))
    printed = printed_figures(f"{name} {_VERSATILE.sub('', text) if 'two-handed' in held else text}")
    printed += [f"1d{sides}" for sides in _ONE_DIE.findall(text)]
    printed += (
        ["its save against the damage"] if _DC_BY_DAMAGE.search(text) and "fortitude" not in held else []
    )
    printed += [found[1:] for found in _FOREIGN_DICE.findall(text)]
    printed += [f"DC {first or second}" for first, second in _ODD_DC.findall(text)]
    printed += [f"AC {change:+}" for change in armour_changes(text)]
    printed += [f"{int(amount):+} on rolls" for amount, _ in ON_ROLLS.findall(text)]
    printed += ["its lessening of damage" for by in _LESS_DAMAGE.findall(text) if by not in held]
    printed += [f"{figure} points" for figure in _POINTS.findall(text)]
    lists_spells = bool(_SPELL_LIST.search(f"{name} {text}"))
    if acts or (_ROLLS.search(text) and not lists_spells):
        printed += [found[1].lower() for found in conditions_given(text)]
    if not lists_spells and (acts or not _OWN_SAVE.search(text)):
        unrolled = _SAVE.search(text) and not _DC.search(text) and "save" not in held
        printed += ["a save without a DC"] if unrolled and _SAVE.search(_ON_ANY_SAVE.sub("", text)) else []
    if acts:
        printed += _in_an_action(text, held)
    limited = _LIMIT.search(name) or (not lists_spells and _LIMIT_IN_WORDS.search(text))
    printed += ["its recharge or uses"] if limited and "limit" not in held else []
    printed += [f'"{found[0]}"' for found in _FORMULA.finditer(_WORKINGS.sub("", text))][:1]
    printed += ["its cost"] if _COST.search(name) else []  # one that was read is no longer in the name
    return [_spelt(figure) for figure in dict.fromkeys(printed) if figure not in held]


def _in_an_action(text: str, held: set[str]) -> list[str]:
    # One DC may serve an escape and a save, of which only the first was read.
    printed = [f"dc {dc} {key.lower()}" for dc, key in _SAVE_DC.findall(text) if f"DC {dc}" in held]
    rolls = Counter(figure for figure in every_figure(text) if "d" in figure)
    printed += [f"a second {dice}" for dice, count in rolls.items() if count > 1 and dice in held]
    printed += ["the escape"] if _ESCAPE.search(text) and not any(map(_ESCAPE.search, held)) else []
    printed += [kind.lower() for kind in _TYPED.findall(text)]
    skills = (found for found in _SKILL.finditer(text) if found[1].lower() in fifth_edition().skills)
    printed += [f"its {found[1].title()} bonus" for found in skills if "check" not in held]
    printed += ["half"] if _HALF.search(text) and "save" in held else []
    printed += (
        ["its several attacks"] if _SEVERAL.search(text) and "attack" in held and "times" not in held else []
    )
    if held.isdisjoint(_DEFENDS):
        printed += [found[0].lower() for found in _GAINS_DEFENCE.finditer(text)]
    if "condition" in held:  # which would otherwise never end
        printed += ["the repeated save"] if _REPEATS.search(text) and "repeats" not in held else []
        printed += ["how long it lasts"] if _LASTS.search(text) and "ends" not in held else []
    return printed


def armour_changes(text: str) -> list[int]:
    found = _ARMOUR.findall(text)
    return [
        int((signed or added or by).replace(" ", "")) * (-1 if less or lessens else 1)
        for signed, added, less, lessens, by in found
    ]


def too_many_attacks(text: str, routine: Action) -> bool:
    """Whether a multiattack does more than all the counts in its text add up to."""
    counts = (found.strip().lower() for found in _COUNTS.findall(text))
    most = sum(NUMBERS.get(count) or (int(count) if count.isdigit() else 1) for count in counts)
    listed = len(re.findall(r",? and |, | or ", text)) + 1 if "ttacks with" in text or " uses " in text else 0
    return 0 < most < sum(step.times for step in routine.steps if isinstance(step, Use)) > listed


def has_open_count(text: str) -> bool:
    """Whether a multiattack leaves its number of attacks to be worked out."""
    return bool(_OPEN_COUNT.search(text))


def conditions_given(text: str) -> list[re.Match[str]]:
    """The conditions that the text gives, and not those that it asks about."""
    hit = _HIT.search(text) or _FIRST_SAVE.search(text)
    return [
        found
        for found in _INFLICTED.finditer(text, hit.end() if hit else 0)
        if not _UNLESS.search(_IN_A_LIST.sub(r"\1", text[max(found.start() - 60, 0) : found.start() + 3]))
    ]


def _spelt(figure: str) -> str:
    if figure.startswith("dc"):
        return f"the {figure.upper()} save"
    return f"{figure} damage" if re.fullmatch(rf"half|{DAMAGE_TYPE}", figure) else figure


def defences_in(text: str, creature: Creature, parts: object = ()) -> list[str]:
    """The defences that some words give, and that the creature and these parts of it lack."""
    if not _NAMES_A_DEFENCE.search(text):
        return []
    text = _OVERCOMES.sub("", one_line(text))
    own = (sentence for sentence in sentences(text) if not OF_AN_OBJECT.search(sentence))
    found = _DEFENCE.finditer(" ".join(own))
    held = held_figures((creature.resist, creature.immune, creature.vulnerable, creature.elements, parts))
    held |= {"damage"} if held.intersection(_DEFENDS) else set()
    return [defence[0].lower() for defence in found if (defence[1] or defence[2]).lower() not in held]


def _defences_not_passed_on(block: StatBlock) -> list[str]:
    """What stands after a label of defences in the block's text, and in none of its fields."""
    fields = (block.resistances, block.immunities, block.vulnerabilities, block.condition_immunities)
    # Traits and actions are accounted for by themselves.
    passages = (part.text for part in (*block.traits, *block.actions))
    listed = words_in(f"(?:{DAMAGE_TYPE}|{CONDITION})", " ".join(_LISTED_DEFENCES.findall(block.text)))
    held = " ".join((*fields, block.unread, *_LISTED_DEFENCES.findall(" ".join(passages)))).lower()
    return [word for word in listed if word not in held]


def header_doubts(block: StatBlock, creature: Creature, *, inherits: bool) -> list[str]:
    """What the top of the block lacks, and figures in its text that belong to no trait or action."""
    doubts = list(block.doubts)
    if missing := [key.title() for key in ABILITIES if key not in creature.attributes]:
        which = "none were read" if len(missing) == len(ABILITIES) else f"{', '.join(missing)} not read"
        doubts.append(f"Ability scores: {which}, so those rolls are at +0")
    if odd := [
        f"{key} {bonus:+}" for key, bonus in block.saves.items() if key.strip()[:3].lower() not in ABILITIES
    ]:
        doubts.append(f"Saves: the tracker will not apply {', '.join(odd)}")
    if beyond := [
        f"{key.title()} {score}" for key, score in creature.attributes.items() if score > _TOP_SCORE
    ]:
        doubts.append(f"Ability scores: {', '.join(beyond)} is used, though scores end at {_TOP_SCORE}")
    if lost := _defences_not_passed_on(block):
        doubts.append(f"Defences: the tracker will not apply {', '.join(lost)}")
    if not block.challenge and _RATED.search(block.text):
        doubts.append("Challenge rating: it was not read, so the creature is worth no experience")
    if bare := [part.name for part in block.actions if not part.text and not re.search(r"\d", part.name)]:
        doubts.append(f"Actions: no text was read for {shorten(', '.join(bare), 80, placeholder='…')}")
    if not (creature.actions or inherits):
        doubts.append(NO_ACTIONS)
    if not block.unread.strip():
        return doubts
    named = {skill.lower() for skill in _SKILL.findall(block.unread)} & fifth_edition().skills.keys()
    if skills := sorted(named - creature.skills.keys()):
        doubts.append(f"Skills: the tracker will not apply {', '.join(skills)}")
    held = held_figures(creature) if printed_figures(block.unread) else set()
    strays = []
    for line in one_line(block.unread.replace("\n", " ¶ ")).split("¶"):
        # What reads like an action is lost even if another has the same figures.
        acts = _TO_HIT.search(line) and _DICE.search(line)
        lost = [figure for figure in printed_figures(line) if acts or figure not in held]
        lost += [f"DC {first or second}" for first, second in _ODD_DC.findall(line)] + defences_in(
            line, creature
        )
        if lost:
            words = shorten(line[:200], 50, placeholder="…")
            strays.append(f'Not part of any action: {", ".join(lost[:6])} in "{words}"')
    more = len(strays) - _MOST_STRAYS
    return doubts + strays[:_MOST_STRAYS] + ([f"Not part of any action: {more} more lines"] * (more > 0))
