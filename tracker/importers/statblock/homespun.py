"""How people write for their own table, put into a book's words: names, shorthand, slips and scenery."""

import re
from functools import lru_cache

from tracker.importers.statblock.phrases import TURNS
from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    CONDITION,
    COUNT,
    DAMAGE_TYPE,
    DICE,
    spelt_ability,
    spelt_type,
)
from tracker.importers.statblock.rewriting import Instead, Rewriter

_OPENS = r"(?:^|(?<=[.:] ))"
_SAVE = rf"dc \d{{1,2}} {ABILITY} sav(?:ing throw|e)"
_FEET = r" ?(?:ft\b|feet|')"
_FAR = rf"\(?(?:(?:reach|range):? )?\d{{1,3}}(?:/\d{{1,4}}(?:{_FEET})?|{_FEET})(?: reach| range)?\)?"
_KIND_WORD = r"(?:melee|ranged|weapon|spell|magic|att?ac?k|or|roll)\b"
_HELD = r"(?:restrained|grappled)"
_KINDS = rf"{DAMAGE_TYPE}(?:(?:,? or |, ){DAMAGE_TYPE}){{0,3}} damage"
_STOPS_IT = r"If it takes \1, this trait doesn't function at the start of its next turn"
_NO_NAME = {"the", "of", "and", "giant", "swarm", "young", "adult", "ancient", "greater", "lesser", "elder"}


def _opening(found: re.Match[str]) -> str:
    """An attack's kind, bonus and distance, in that order."""
    lead, far = found["lead"].lower(), re.search(_FAR, found["lead"], re.IGNORECASE)
    if not far and "attack" in lead:
        return found[0]
    kinds = [kind for kind in ("Melee", "Ranged") if kind.lower() in lead]
    kind = " or ".join(kinds) or ("Ranged" if "/" in lead or "range" in lead else "Melee")
    means = "Spell" if "spell" in lead else "Weapon"
    distance = (
        f", {'reach' if kind == 'Melee' else 'range'} {re.sub(r'[^0-9/]', '', far[0])} ft." if far else ""
    )
    return f"{kind} {means} Attack: +{found['bonus']} to hit{distance}"


_SLIPS: dict[str, Instead] = {
    r"(?<=[\d)] )[a-z]{5,12}(?= damage)": lambda found: spelt_type(found[0]),
    r"(?<=damage\.)(?: (if|the|on)\b|(?=[a-z]{2}))": lambda found: f" {(found[1] or '').capitalize()}",
    r"(?<=hit: )\d+ (?=\d+ \(\d+d)": "",
    r"(?<=plus )hit: ": "",
    r"(?<=\. )if (?:the (?!attack)\w+|it) hits,? the(?= target (?:must|is))": "The",
    r"(?<=\. if )(?:the \w+|it) hits and (?:if )?(?=the target is)": "",
    r"(?<=\d )(?:(min)s?|(h)rs?|(r)n?ds?)\b": lambda found: (
        "minute" if found[1] else "hour" if found[2] else "round"
    ),
    r"(?<=dc \d\d )[a-z]{5,13}(?= sav)": lambda found: spelt_ability(found[0]),
    r"\bhit-?points\b|(?<=[\dg)] )hp\b(?! max)": "hit points",
    r"\b(until|at) (?=(?:start|beginning|end) of )": r"\1 the ",
    r"\buntil (its|their) next turn\b(?! ends)": r"until the start of \1 next turn",
    r"(?:(?<=end of the )|(?<=start of the ))([\w-]+(?: [\w-]+)?)s(?<!'s)(?= next turn)": r"\1's",
    r"\b(?:recieves|receives|suffers)(?= (?:an extra |an additional )?\(?\d)": "takes",
    r"\b(?:recieve|receive|suffer)(?= (?:an extra |an additional )?\(?\d)": "take",
    r" \((?:avg|average)\b[^()]{0,20}\)": "",
    rf"(?<!\d )(?<!\d)\(({DICE}) ({DAMAGE_TYPE})(?: damage\)|\)(?: damage)?)": r"\1 \2 damage",
    rf"\(({DICE}) damage\) ({DAMAGE_TYPE})(?: damage)?": r"(\1) \2 damage",
    r"(?<=\d to hit) to hit\b": "",
    r"\b(levels? of exhaustion) condition\b": r"\1",
    rf"({AMOUNT}) damage \(({DAMAGE_TYPE})\)": r"\1 \2 damage",
    rf"({AMOUNT}) \(({DAMAGE_TYPE})\)(?: damage)?": r"\1 \2 damage",
    r"(?<=damage),? \+ (?=\d)": " plus ",
    rf"\b({CONDITION}) (\()?(\d+ (?:round|minute|hour)s?)\b(?(2)\))": r"\1 for \3",
    rf"\b({ABILITY}) ([12]\d)(?= or (?:be |take |fall )?(?:{CONDITION}|\d+d\d))": r"DC \2 \1 saving throw",
    r"\b(?:regenerates|recovers)(?= \d)": "regains",
    rf"\b(regains?|gains?) (?:a number of )?((?:temporary )?hit points) equal to ({AMOUNT})(?![\dd]"
    rf"| ?\()(?! ?\+| plus"
    rf"| times)": r"\1 \3 \2",
    r"^(?:regains?|heals?)(?= \d+ hit points at)": "It regains",
    rf"^({AMOUNT}) (?:extra|additional) (?=(?:{DAMAGE_TYPE} )?damage)": r"It deals an extra \1 ",
    r"\bheals?(?: itself)? (?:for|by) (?=(?:half|the) (?:of )?(?:the"
    r" )?damage)": "regains hit points equal to ",
    rf"({DAMAGE_TYPE})(?: damage)?,? \((?:or )?({AMOUNT})(?: {DAMAGE_TYPE})?(?: damage)?,? (?:if |when )?"
    r"(?:two-handed|2h|versatile|with two hands)\)": r"\1 damage, or \2 \1 damage with two hands",
    rf"(d\d+( ?\+ ?\d+|)\)? ({DAMAGE_TYPE}))(?: damage)?[,.]? \(?versatile:? \(?(\d+d\d+)\){{1,2}}": (
        r"\1 damage, or \4\2 \3 damage with two hands"
    ),
    rf"(damage|{DAMAGE_TYPE}) \+ (?={CONDITION})": r"\1, and the target is ",
    r"(?<=damage) \+ (?=(?:1|one) level of exhaustion)": " and gains ",
    rf"(?<=[a-z:] )\d+ ({DICE})(?= {DAMAGE_TYPE})": r"\1",
    r"(?<=damage)\. ?(?-i:(plus|or)) (?=\d)": r", \1 ",
    r"\b(takes?|deals?) (?=additional \d)": r"\1 an ",
    r"\bon (?:a(?=succ|fail)|(?=failed |successful |fail,|fail\.))": "on a ",
    rf"\b({ABILITY}) ([12]\d)(?=,? (?:for )?half| negates)": r"DC \2 \1 saving throw",
    rf"(?:^|(?<=\. ))({ABILITY}) (dc \d\d?)(?=\. )": r"\2 \1 saving throw",
    r"^(at the start of (?:each of )?\w+ turns?), ([\w -]{1,40} regains [\dd+ ()]{1,20} hit"
    r" points)": r"\2 \1",
    rf"(?<=\d )saving throw (?={ABILITY} sav)": "",
    r"\bsaving throw(?= saving throw)\b ": "",
    r"\b([a-z]+(?: \([a-z ]+\))?) checks? \((dc \d\d?)\)": r"\2 \1 check",
    rf"({AMOUNT}) more (?=(?:{DAMAGE_TYPE} )?damage)": r"an extra \1 ",
    rf"({AMOUNT}) of (?={DAMAGE_TYPE} damage)": r"\1 ",
    r"\b(?:suc+esful+|sucessful+|successfull)\b": "successful",
    r"\bcan ?not\b": "can't",
    r"\bit's(?= next turn| turns?\b)": "its",
    r"\bvs\b\.?": "against",
    r"\bfor (?:one|1|a) turn\b": "for 1 round",
    r"\b(?:(?:has|is at) half (?:its )?(?:hp|hit points) or (?:fewer|less|below)"
    r"|(?:is (?:at or )?(?:below|under)|has (?:less|fewer) than) half (?:(?:of )?(?:its|his|her) )?"
    r"(?:hp|hit points|health)(?! max))": "has half its hit points or fewer",
    rf"(?<=damage)\.? \((?:or )?({AMOUNT}(?: {DAMAGE_TYPE} damage) (?:if|when|while) [^()]{{1,90}})\)": (
        r", or \1"
    ),
    r"\b(is|be|becomes?) (?:temporarily )?(blind|deaf)\b": lambda found: (
        f"{found[1]} {'blinded' if found[2].lower() == 'blind' else 'deafened'}"
    ),
    rf"\btemporarily (?={CONDITION} (?:for|until) )": "",
    r"(?:(?<=takes )|(?<= or )|(?<=\())hit: (?=\d)": "",
    r"(?<=\d\)) (?=of (?:a|the) type)": " damage ",
    r"(?<=\. )hits:? (?=\d)": "Hit: ",
    r"\b(grappled)( and restrained) (\(escape dc \d+\))": r"\1 \3\2",
    r"(?<=until this )grappled(?= ends)": "grapple",
}
_ATTACKS: dict[str, Instead] = {
    rf"^(?P<lead>(?:(?:{_KIND_WORD}|{_FAR})[ ,.;:]*){{1,8}})\+ ?(?P<bonus>\d\d?) to hit": _opening,
    rf"^([^:+]{{5,100}}?) \((\+\d+ to hit), ({AMOUNT}(?: {DAMAGE_TYPE})? damage)\)\.?$": r"\2. Hit: \3. \1.",
    r"(?<=damage)\. if the [\w ]{1,30} had advantage on the attack roll, "
    r"(?:the attack|it) deals an extra ([^.]{1,40})": (r" plus \1 if the attack roll had advantage"),
    rf"\d+ \(({DICE}) plus ({DICE})\) ({DAMAGE_TYPE} damage)(?!,? or )": r"\1 \3 plus \2 \3",
    rf"(?<=\d \()({DICE}) plus ({DICE})(?=\))": r"\1 + \2",  # one part, for the "or" to replace it all
    r"(?<=, )(?:the|this) \w+ deals (?=an (?:extra|additional) \d)": "the target takes ",
    r"^(\+\d+ to hit) with spell attacks(?=, r(?:each|ange))": r"Spell Attack: \1",
    r"(?<=\. )(?<!ft\. )(\+\d+ to hit)[;,] (?=\d{1,3}(?:d| \())": r"Melee Attack: \1. Hit: ",
    r"(?<=\d) \([a-z +]{3,30}\)(?= to hit)": "",
    rf"^({AMOUNT}(?: {DAMAGE_TYPE})?(?: damage)?)[,;.] (\+\d+ to hit)(?=\.|$)": r"\2. Hit: \1",
    r"^((?:melee|ranged)[a-z ]{0,20} attack:) ([a-z][^+:]{10,300}\.) (\+\d+ to hit,.*?)\.?$": r"\1 \3. \2",
    r"^attack:? (\+\d+)[;,.] damage:? (?=\d)": r"\1 to hit. Hit: ",
    r"(?<=attacks[.:] )(?=\+\d+ to hit, reach)": "Melee Attack: ",
    r"(?<=attacks[.:] )(?=\+\d+ to hit, range)": "Ranged Attack: ",
    rf"\d+ \(({DICE} {DAMAGE_TYPE}) (?:plus|and|\+) ({DICE} {DAMAGE_TYPE})\)"
    rf" damage": r"\1 damage plus \2 damage",
    r"(?<=to hit) (reach|range): ": r", \1 ",
    r"^([^:]{0,200}\.) attack: (\+\d+ to hit.*)": r"\2 \1",
    r"^(melee|ranged)(?: weapon| spell)? attack(?: roll)?(?: -| ?—|;)? (?=\+\d)": r"\1 Attack: ",
    r"(?<=damage),? (?:and )?(?:the )?target:? (?=dc \d)": ", and the target must make a ",
}
_SAVES: dict[str, Instead] = {
    rf"(?<!dc )(?<![\w+:-])(?<!dc: )([12]\d {ABILITY} sav)": r"DC \1",
    rf"(damage|{DAMAGE_TYPE}),? (?:\+|plus|and) (?:[\w'-]+ ){{0,3}}"
    rf"\((dc \d\d? {ABILITY}(?: sav[a-z ]{{1,9}})? or [^()]{{1,200}})\)": r"\1 and \2",
    r"[;,.] (?:on a )?fail(?:s|ure|ing)? by (\d\d?)(?:\+| or more) ?[=:,] ?": r". Failure by \1 or More: ",
    rf"({_SAVE}) for half(?: damage)? or take (\d[^.]{{1,60}}? damage)": (
        r"\1, taking \2 on a failed save, or half on a success"
    ),
    r"(?<=\. )if fail(?:ed)?,": "On a failure,",
    r"\bdc (?:of|is|equals) (?=\d\d?\b(?! ?(?:\+|plus)))": "DC ",
    rf"{_OPENS}on a failed ({_SAVE}),": r"The target must make a \1. On a failure,",
    rf"({_SAVE})[:;,] on (?=a fail)": r"\1. On ",
    rf"{_OPENS}(?:additionally|in addition), the target must (?!also)": "The target must also ",
    rf"({_SAVE}),? and (?:takes?|taking) (?=[^.]{{1,100}} on a fail)": r"\1, taking ",
    r"\bon a (?:save|pass)(?=,| they| it| the)|\bon a success(?= they| it| the)": "on a success",
    r"(?<=on a success)(?= they| it| the)|(?<=on a fail)(?= they| it| the)": ",",
    r",? otherwise (?:(?:it|they) takes? )?(?=half)": ". On a success, it takes ",
    r"; on (?=a (?:success|fail))|, on (?=a success(?:ful save)?,? (?:it|they|the))": ". On ",
    r"(?<=on a successful save)(?= they| it| the)": ",",
    r"\bthey (?:only )?(?:take|suffer)\b|\bit suffers\b": "it takes",
    r"(?<=and )(?:are not|aren't)\b": "is not",
    r"(?<=, )they are\b": "it is",
    r"\bif (?:it|the creature) fails the sav(?:e|ing throw) by": "If the saving throw fails by",
    r"(if the target can (?:see|hear)(?: (?:and|or) (?:see|hear))?"
    r" (?:it|him|her)),? (?=the target must)": r"\1, ",
    r"^when(?:ever)? the [\w -]{1,30} hits a (?:creature|target)[\w ]{0,40},"
    r" (?:that creature|the target|it) must": ("The target must"),
    r"(\w+ \w+ can repeat the saving throw) each time it takes damage and (at the end of each of its turns)"
    r"(, ending the effect on itself on a success)": r"\1 \2\3. The target repeats the save"
    r" each time it takes damage\3",
    r"\bif the target fail(?:s|ed) by (\d) or more,? (?:it's|it is) (\w+) in addition to being (\w+)": (
        r"If the saving throw fails by \1 or more, the target is also \2 while \3 in this way"
    ),
    r"(?:^|(?<=\. ))at the end of (?:each of )?(?:the target's|its)"
    r" turns?, it (?:can )?repeats? the saving throw": (
        "The target repeats the saving throw at the end of each of its turns"
    ),
    rf"\ba creature {CONDITION} in this way(?= can repeat)": "The target",
    rf"\bmust make a successful (?={_SAVE} or )": "must succeed on a ",
    rf"{_OPENS}on (?:a )?successful hit,? the target": "The target",
    r"(?<=, )that target(?= must)": "the target",
    r"\bis also (?=subjected to the following)": "is ",
    rf"^saving throw: (dc \d+) ({ABILITY})": r"\2 Saving Throw: \1",
    r"(?<=half as much damage) and not being \w+(?= on a success)": "",
    r"\ba targeted creature\b": "the target",
    r"\brepeat the (?:\w+ )?sav(?:e|ing throw) at the end of (?:each|every)(?: of (?:its|their))? turns?": (
        "repeat the saving throw at the end of each of its turns"
    ),
    r"(?<=of each of )your(?= turns)": "its",
    rf"\bmust (?={ABILITY} dc \d|dc \d)": "must make a ",
    r"(?<=this way, )take\b": "the target takes",
}
_OUTCOMES: dict[str, Instead] = {
    r"(?<=, )(?:the|this) attack deals (?=an (?:extra|additional) \d|\d[^.,]{1,40} instead)": (
        "the target takes "
    ),
    r"\b(frightened|charmed) (?:of|by) (?:the [\w-]+(?: [\w-]+)?|it|him|her)(?= for | until |[.,])": r"\1",
    r"\b(restrained) (?:in(?! this)|by(?! the| it| this)|with) "
    r"(?:(?!until|for |and |while|if )[a-z' -]){1,40}?"
    r"(?= for \d| until | \(escape|[.,])": r"\1",
    rf"\b((?:is|be|becomes?) {CONDITION}) (?:by|from|with) (?:(?!and is|or )[a-z' -]){{1,50}}?"
    r"(?= for \d| until the (?:start|end))": r"\1",
    rf",? and ({TURNS}), (?:the target|it) (takes \d[^.,]{{1,60}})(?=\.)": r", and the target \4 \1",
    rf"\(({DAMAGE_TYPE}(?:(?:,? or |, ){DAMAGE_TYPE}){{1,6}})\)(.{{1,500}}?\)) damage of the chosen type": (
        r"(\1)\2 \1 damage"
    ),
    rf"(?<=\. )({_KINDS}) (?:suppresses|stops|prevents|halts|disables) (?:this|its?|the)"
    r"(?: trait| regeneration)?(?: for 1 round| on its next turn)?(?=\.)": _STOPS_IT,
    rf"(?<=at the start of its turn),? unless it (?:took|has taken) ({_KINDS}) since its last turn": (
        f". {_STOPS_IT}"
    ),
    rf"\b({_HELD}) \((?:escape:? )?dc (\d{{1,2}})(?: [a-z ()/]{{1,40}})? to (?:escape|break free)\)": (
        r"\1 (escape DC \2)"
    ),
    r"\brestrained \(escape dc (\d{1,2})\)([^.]*)\.": (
        r"restrained\2. As an action, it can escape with a DC \1 Strength check."
    ),
    r", and the target (is grappled \(escape dc \d+\)) if it is (an? \w+ or smaller(?: creature)?)\.": (
        r". If the target is \2, it \1."
    ),
    r"(?<=until this grapple ends)\. (?=the )": ", ",
    r"^as a bonus action, (?=the \w+(?: \w+)? can regain)": "",
    rf"(?<=damage)\. if (the target is \w+),? an (?:additional|extra) ({AMOUNT}"
    rf"(?: {DAMAGE_TYPE})? damage) is dealt[\w ]*": (r". If \1, it takes an extra \2"),
    r"^(until the (?:start|end) of its next turn), (the [\w ]{1,40}"
    r" gains a \+\d+ bonus to (?:its )?ac)": r"\2 \1",
    r"\bor be [a-z ]{1,40}, taking (?=\d[^.]{1,50} at the start of its next turn)": "or take ",
    rf"{_OPENS}heals? (?:for )?({AMOUNT})(?: hit points| hp)?(?=\.|$)": r"The monster regains \1 hit points",
    rf"\b(?:can regain|heals(?: for)?|restores) ({AMOUNT})"
    r" (?:hit points|hp)(?! to )": r"regains \1 hit points",
    rf"^the [\w -]{{1,30}} restores ({AMOUNT}) hit points to (?:a|one) creature([^.]{{0,60}})": (
        r"One creature\2 regains \1 hit points"
    ),
    r"(?<=\)) from (?:two|three) of \w+ \w+(?=[.,])": "",
    r"\b((?:while|until) [\w ]{1,40}?(?:grappled|grapple ends))(?: (?:in )?this way)?,? (?:it|the"
    r" target) (takes [^.]{1,60} at the (?:start|end) of) (its|the [\w -]{1,30}'s) turn\b": (
        r"While grappled, the target \2 each of \3 turns"
    ),
    r"\(escape (?=\d)": "(escape DC ",
    rf"\btakes ({AMOUNT} {DAMAGE_TYPE} damage) instead(?=[,.])": r"instead takes \1",
    r"^when(?:ever)? a creature within (5 feet) of [\w ]{1,30} hits "
    r"(?:it|him|her|the \w+) with a melee attack, it": (
        r"A creature that hits the monster with a melee attack while within \1 of it"
    ),
    r"^when(?:ever)? a creature hits (?:it|him|her|the \w+) with a melee attack,"
    r" (?:it|that creature|the attacker)(?= takes)": "A creature that hits the monster with a melee attack",
    rf"(\d\)? {DAMAGE_TYPE} damage) from (?:its|his|her) "
    r"(?:(?!next|turn|attack)[a-z -]){1,30}(?=\.)": r"\1",
    rf"\badds? ({DICE}(?: {DAMAGE_TYPE})? damage)\b": r"deals an extra \1",
    r"(?<=damage) as (?!long|if|though|well|per|normal|part|usual|above|described|an? )"
    r"(?:(?!until|while|for |enter|move|start|ends|leave)[a-z' -]){1,60}(?=\.|$)": "",
    r"(?:^|(?<=, ))\+(\d) (?:to )?ac against (?=(?:one|an?|that|the) )": r"it adds \1 to its AC against ",
    r"(?<=equal to half )(?=the damage)": "of ",
    r"\b(?:gains?|granting (?:it|itself|her|him|herself|himself)|gaining) a \+(\d{1,2}) bonus to (?:\w+ )?ac"
    r" against (?:that|the triggering|the|one) attack": r"adds \1 to its AC against that attack",
}
_SUBJECTLESS: dict[str, Instead] = {
    r"^(?=(?:dis)?advantage on|(?:resistance|immunity|vulnerability) to)": "It has ",
    r"^(?=(?:immune|resistant|vulnerable) to)": "It is ",
    r"( has advantage on [^.,]{1,80}, and) (?=resistance (?:to|against))": r"\1 has ",
}
_ROUTINES: dict[str, Instead] = {
    r"(?<=attacks using )([\w' -]{1,40}), ([\w' -]{1,40}), or both": r"\1 or \2 in any combination",
    r",? or a(?:ny)? combination(?: of (?:them|the two|both)|(?=\.|$))": " in any combination",
    rf"\b(makes {COUNT} attacks),? each of which can be (?:an? )?": r"\1, using ",
    r"(?<=attacks) (?:using|with) (?:its|his|her) (?:\w+ )?(?:arms|heads|hands|limbs)(?=\.)": "",
}
_REWRITE = Rewriter(
    (r"\d|\bturn|\bhalf", _SLIPS),
    (r"\+ ?\d|\bdc", _ATTACKS),
    (r"\bdc|\bsav", _SAVES),
    (r"\d", _OUTCOMES),
    (r"attacks", _ROUTINES),
    (r"^[adirv]|, and resist", _SUBJECTLESS),
)
# A name counts unless it is a part of another, such as an attack's.
_BEFORE_A_NAME = re.compile(
    r"^|(?<=[.,;:] )|(?<=\b[Ii]f )|(?<=[Ww]hen )|(?<=\band )|(?<=\bof )|(?<=\bby )|(?<=from )"
    r"|(?<=reduces )|(?<=\bto )|(?<=against )|(?<=\bon )|(?<=\bsee )|(?<=\bhear )|(?<=\bthan )"
    r"|(?<=\bhits )|(?<=touches )|(?<=toward )"
)
_AFTER_A_NAME = re.compile(
    r"('s?)(?= )|(?= (?:can\b|[a-z]+s\b(?<!attacks)))|(?=[.,] |\.$| with an? | to \d| must | for \d| until )"
)
_RUN_TOGETHER = re.compile(r"\.(?<=[a-z]{3}\.)(?=[A-Z][a-z])")
_A_PRONOUN = re.compile(r"He|She| s?he | his | her ")
_PRONOUNS = [
    (re.compile(r"(?:^|(?<=\. ))(?:He|She)\b(?! or)"), "The monster"),
    (re.compile(r"\b(if|when) s?he (starts|ends) (?:his|her) turn"), r"\1 it \2 its turn"),
    (re.compile(r"(?<! or )\b(?:his|her)(?= next turn)"), "the monster's"),
]


def in_book_words(text: str, name: str) -> str:
    """`name` is the creature's, which a book would call "the monster"."""
    for word in () if name.isascii() else re.findall(r"\w+", name.lower()):  # the patterns know only ASCII
        text = text.replace(f"the {word}", "the monster") if not word.isascii() else text
    text = _RUN_TOGETHER.sub(". ", text)
    for called in _names(name):
        text = _as_the_monster(text, called) if called in text else text
    for pronoun, instead in _PRONOUNS if _A_PRONOUN.search(text) else ():
        text = pronoun.sub(instead, text)
    return _REWRITE(text)


@lru_cache(maxsize=8)
def _names(name: str) -> list[str]:
    """Its whole name, and the words of it."""
    whole = re.split(r" ?[(,]", name)[0]
    words = [word for word in re.findall(r"[^\W\d][\w'-]{2,}", whole) if word.lower() not in _NO_NAME]
    return [word for word in (whole, *words[:4]) if word[:1].isupper()]


def _as_the_monster(text: str, name: str) -> str:
    at = len(text)
    while (at := text.rfind(name, 0, at)) >= 0:
        if _BEFORE_A_NAME.match(text, at) and (after := _AFTER_A_NAME.match(text, at + len(name))):
            the = "The" if not at or text[at - 2] == "." else "the"
            owns = "'s" if after[1] else ""
            text = f"{text[:at]}{the} monster{owns}{text[after.end() :]}"
    return text
