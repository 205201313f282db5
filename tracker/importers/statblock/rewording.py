"""Other people's ways of saying a thing, put into the SRD's, so that the reader knows only one."""

from tracker.importers.statblock.prose import (
    ABILITY,
    AMOUNT,
    ATTACK_KIND,
    CONDITION,
    DAMAGE_TYPE,
    DICE,
    SIZE,
)
from tracker.importers.statblock.rewriting import Instead, Rewriter

_SAVE = rf"(?P<save>dc \d{{1,2}} {ABILITY}) sav(?:ing throw|e)"
_HARM = r" (?:takes?|suffers?) (?P<harm>\d[^.;]{1,120}?)"
_DAMAGE = rf"{AMOUNT} {DAMAGE_TYPE}(?: damage)?(?: (?:plus|and|\+) {AMOUNT} {DAMAGE_TYPE}(?: damage)?)?"
_HALVED = r" must make a \g<save> saving throw, taking \g<harm> on a failed save, or half on a success"
_HALF = (
    r"(?:save for half|for half(?: damage)?|halves|half(?: damage)? on (?:a )?(?:success(?:ful save)?|save))"
)
_OPENS = r"(?:^|(?<=\. ))"

_SPELLING: dict[str, Instead] = {
    r"(?<=\d) ?— ?(?=\d+\))": "-",
    r"(?<=\()l(?=\d?d\d)": "1",  # as a scanner reads it
    r"(?<=\bft) \.": ".",
    r"if the target (?:isn't|is not) (an? \w+(?: or (?:an? )?\w+)?), (?=(?:it|the target) must)": (
        r"If the target is a creature other than \1, "
    ),
    r"\bdmg\b": "damage",
    r"(?<=grappled \()(?=dc \d\d?\))": "escape ",
    rf"\d+ \(({DICE} {DAMAGE_TYPE}) (?:plus|\+) ({DICE} {DAMAGE_TYPE})\)(?=[.,]|$)": r"\1 plus \2",
    rf"(?<!\d )\[({DICE})\]": r"\1",
    rf"(?<![\w(+-])(?<![+-] )\d+ (\d+d\d+)(?= {DAMAGE_TYPE})": r"\1",
    rf"{_OPENS}on (?:a )?hit,? the(?= target (?!must))": "The",
    r"\bparalysed\b": "paralyzed",
    rf"(?<=[\d)])(?={DAMAGE_TYPE})": " ",
    r"(?<=[\d)] )(?:(slash)|(pierc)e?|(bludgeon))\b": r"\1\2\3ing",
    r"(?<=[\d)] )bludg\b\.?": "bludgeoning",
    r"(?<=\d) ?(?:to-hit|tohit|to attack\b(?! (?:rolls?|and))|hit\b(?=,))|(?<=\d)to hit": " to hit",
    rf"(?<=[\d] )\( ?({DICE}) ({DAMAGE_TYPE})\)": r"(\1) \2",
    rf"(?<!\d )(?<!\d)\(({DICE})\)(?= {DAMAGE_TYPE})": r"\1",
    r"\b(the|that) target creature\b": r"\1 target",
    rf"^({ATTACK_KIND})[;,.:]? ((?:reach|range):? [\d/]+ ?(?:ft|feet)\b)[.,]* "
    r"(\+ ?\d+ to hit)": r"\1: \3, \2.",
    rf"^({ATTACK_KIND})(?:;| -| ?—) ?(?=[+-] ?\d)": r"\1: ",
    r"^(?:(?:reach|range) )?([\d/]+ ?(?:ft|feet))\b[.,]* (\+ ?\d+ to hit)": r"\2, reach \1.",
    rf"(({DAMAGE_TYPE}) damage,? or {AMOUNT})(?= (?:if|when|with) )": r"\1 \2 damage",
    r"\bhit(?:;| -)(?= \d)": "Hit:",
    r"\bon (?:a )?hit[,:] (?:(?:it |the target )?(?:deals|takes) )?(?=\d)": "Hit: ",
    r"\b(?:start|beginning) of (?=(?:its|their) turns\b)": "start of each of ",
    r"at the end of (its|their) turns": r"at the end of each of \1 turns",
    r"\bongoing (?=\w+ damage at the)": "",
    r"(?<=damage),? and,? if the target (?=is )": ". If the target ",
    rf"{_OPENS}(?:in addition|additionally), the (?=\w+ed (?:target|creature) )": "The ",
    r"(?:if the target is a creature, )?(?<![\w'])((?:the )?[\w']{1,30}) can grapple "
    r"(?:it|the target) (\(escape dc \d+\))"
    r" instead of dealing damage(?=\.)": (
        r"Instead of dealing damage, the monster can grapple the target \2"
    ),
    r"; until (?=[\w ]{1,60} the (?:fire|flames?), )": ". Until ",
    r"maximum be reduced": "maximum reduced",
    r"(?<=\d)(?=foot\b)": "-",
}
_SAVES: dict[str, Instead] = {
    rf"\b({ABILITY})\. (?=sav)": r"\1 ",
    r"\bdc ?[:=]? ?\+?(?=\d)": "DC ",
    r"(?<=saving throw) \(([12]\d)\)": r" (DC \1)",
    r"(?<=against )(?:its|his|her) (?:spell save )?(?=DC \d)": "",
    rf"\b({ABILITY}(?: or {ABILITY})?) (?:sav(?:ing throw|e) ?)?\((DC \d{{1,2}})\)(?: sav(?:ing throw"
    r"|e))?(?! check)": (r"\2 \1 saving throw"),
    rf"(?<!dc \d\d )(?<!dc \d )(?<! or )\b({ABILITY}(?: or {ABILITY})?) sav(?:ing throw|e),? "
    rf"(?:of |at |vs\.? |against |with )?(?:a )?(DC \d{{1,2}})\b": (r"\2 \1 saving throw"),
    rf"\b({ABILITY}) (DC \d{{1,2}})(?: sav(?:ing throw|e)|(?= or |,? (?:for )?half"
    rf"| negates))": r"\2 \1 saving throw",
    rf"\b(DC \d{{1,2}} {ABILITY})(?: st\b| saving(?! throw)| throw|(?= or (?!{ABILITY})| {_HALF}))": (
        r"\1 saving throw"
    ),
    rf"^{ATTACK_KIND}[:.,] {_SAVE}(?P<aim>(?:,[^:]{{0,80}}?)?)\.? (?:hit|fail(?:ure)?|damage): ": (
        r"The target\g<aim> must make a \g<save> saving throw. Failure: "
    ),
    r"(?<!not )(?<!n't )\b(?:needs? to|have to|must either|is forced to|are forced to) (?=succeed|make"
    r"|pass)": "must ",
    rf"\bmust (?:do|take|beat|save against|save on) (?:an? )?(?={_SAVE})": "must make a ",
    rf"(?<=damage),? (?:plus|and|\+) (?P<harm>{AMOUNT} {DAMAGE_TYPE} damage),? \(?{_SAVE},? {_HALF}\)?": (
        f", and the target{_HALVED}"
    ),
    rf"(?<=damage),? (?:plus|and|\+) (?P<harm>{AMOUNT} {DAMAGE_TYPE} damage) (?:on a failed|unless "
    r"(?:it|the target)"
    rf" succeeds on a) {_SAVE}": r", and the target must make a \g<save> saving throw or take \g<harm>",
    rf"(?:(?<=, and )|(?<=\. )|(?<=damage and ))(the target|it) is (?P<state>(?:pushed [\w ]{{1,30}} and"
    rf" )?(?:knocked )?{CONDITION}"
    rf"(?: (?:for|until) [\w' ]{{1,50}}?)?),? unless it (?:succeeds on|makes|passes) a {_SAVE}(?=\.)": (
        r"\1 must make a \g<save> saving throw or be \g<state>"
    ),
    rf"{_HARM},? or half(?: as much| that)?(?: damage)? (?:with|on) a successful {_SAVE}": _HALVED,
    rf"{_HARM}[;,.] a successful {_SAVE} (?:halves (?:the|this) damage"
    r"|reduces (?:the |this )?damage (?:to|by) half)": _HALVED,
    rf"{_HARM},? \(?{_SAVE},? {_HALF}\)?": _HALVED,
    rf"(?P<hurt>damage|{DAMAGE_TYPE}),? (?:and|plus|\+) (?:a )?{_SAVE} for half of (?P<harm>{_DAMAGE})": (
        rf"\g<hurt>, and the target{_HALVED}"
    ),
    rf"{_HARM},? (?:or no damage with a successful|unless (?:it|they) (?:succeeds? on|makes?) a"
    rf"(?: successful)?) {_SAVE}": r" must succeed on a \g<save> saving throw or take \g<harm>",
    rf"^(?P<aim>[^:]{{0,60}}?(?:cone|line|radius|sphere|cube)[.,:] )?"
    rf"(?P<harm>{_DAMAGE}),? \(?{_SAVE},? {_HALF}\)?": (rf"\g<aim>Each creature{_HALVED}"),
    rf"{_SAVE}(?:[,:;.]| or| for) (?:takes? |taking )?(?P<harm>{_DAMAGE})(?: on (?:a )?fail(?:ure|ed save)?)?"
    rf"[,;]? \(?(?:or )?{_HALF}\)?": (
        r"\g<save> saving throw, taking \g<harm> on a failed save, or half on a success"
    ),
    r"(?:,? and |, | )\(?save ends(?: at (?:the )?end of turn)?\)?": (
        ", and repeats the save at the end of each of its turns"
    ),
    r" \((?:can )?repeats?(?: the)?(?: sav(?:e|ing throw))? (?:at (?:the )?)?end of (?:each|its|their)"
    r"(?: of (?:its|their))? turns?\)": ", and repeats the save at the end of each of its turns",
    rf"(?P<hurt>damage|{DAMAGE_TYPE}),? and (?:the target )?(?:is )?(?P<state>"
    rf"(?:knocked )?{CONDITION}[\w' ]{{0,60}}) "
    rf"\((?P<save>dc \d\d? {ABILITY})(?: sav(?:ing throw|e))? negates\)": (
        r"\g<hurt>, and the target must make a \g<save> saving throw or be \g<state>"
    ),
    rf"(?<=damage),? and an? ({SIZE} or smaller) (?:target|creature) (?=is "
    rf"|must )": r". If the target is \1, it ",
    rf"{_OPENS}(?:target:? )?{_SAVE}(?= or |, |\.)": r"The target must make a \g<save> saving throw",
    rf"(?:(?<=cone)|(?<=line)|(?<=radius)|(?<=cube)|(?<=sphere))[,:;] {_SAVE}": (
        r". Each creature must make a \g<save> saving throw"
    ),
    rf"(?P<hurt>damage|{DAMAGE_TYPE})(?:,? (?:and|plus|then|\+)|[,;]) (?:a )?{_SAVE}(?= or )": (
        r"\g<hurt>, and the target must make a \g<save> saving throw"
    ),
    rf"{_OPENS}(?:in addition|additionally|also|on (?:a )?hit|if hit|when hit|if the attack hits),? "
    r"(?:the |a )?target must": "The target must",
    rf"{_OPENS}an? ({SIZE} or smaller) (?:target|creature)"
    r"(?: that is| so)?(?: hit(?: by this attack)?)? (must|is(?= knocked| grappled| pushed))": (
        r"If the target is \1, it \2"
    ),
    rf"{_OPENS}(?:an?|any) (?:target|creature)(?: that is)? (?:hit|struck)(?: by th\w+ \w+)? must": (
        "The target must"
    ),
    rf"{_OPENS}(?:creatures|targets|those) (?:that|who) fail(?: (?:the|this|their) sav(?:e|ing throw))?"
    r" (?:(are)|(take)|(also take))\b": lambda found: (
        "A creature that fails " + ("is" if found[1] else f"{found[2] or found[3]}s")
    ),
    rf"{_OPENS}(?:on (?:a )?)?fail(?:ed save|ure)?:": "Failure:",
    rf"{_OPENS}(?:on (?:a )?)?success(?:ful save)?:": "Success:",
    rf"{_OPENS}on fail(?:ure)?,": "On a failure,",
    rf"{_OPENS}on success,": "On a success,",
    # What only paints the picture.
    rf"\b({CONDITION}) as (?!long|if|though|well|per|normal|by|with|above|described|an? |though)"
    r"(?:(?!until|spell|while|for )[a-z' -]){1,60}(?=\.|$)": r"\1",
    rf"\b({CONDITION}) by (?:the|its) [\w' -]{{1,30}}'s [a-z -]{{1,30}}?(?= for \d| until )": r"\1",
}
_SAVE_WORD = r"sav(?:e|ing throw)"
_WAKES = r"(?:a|another|someone|until)[\w ,]{0,60}? action to (?:wake it|shake it awake)"
_STAGES: dict[str, Instead] = {
    rf"(?:it|the restrained \w+) must repeat the {_SAVE_WORD} at the end of its next turn\. on a success,"
    r" the effect ends(?: on the target)?\. on a failure, ": "Second Failure: ",
    rf"the restrained \w+ must repeat the {_SAVE_WORD} at the end of its next turn, becoming"
    r" (\w+) on a failure"
    r" or ending the effect on a success": r"Second Failure: The target is \1",
    rf"(?:,? (?:and|when it|at which point it)|\. the target) repeats the {_SAVE_WORD}"
    r"(?: at the end of its next turn(?: if it is still \w+)?, ending the effect on itself on a success)?"
    r"(?=\. second failure:)": "",
    r"(?<=condition),? instead of the \w+ condition,?(?= for|\.)": "",
    r"petrified until (freed by [\w ]{1,50})(?=\.)": r"petrified. The petrification lasts until \1",
    rf"(if the {_SAVE_WORD} fails by \d or more, [^.]{{1,80}}\.) otherwise, (an? \w+ that"
    r" fails[^.]{1,80}\.)": (lambda found: f"{found[2][0].upper()}{found[2][1:]} {found[1]}"),
    rf"(?<=that fails) the {_SAVE_WORD} begins to turn to stone and": "",
    rf"if the (?:{_SAVE_WORD} fails|target fails the {_SAVE_WORD}) by (\d) or more, ": (
        r"Failure by \1 or More: "
    ),
    rf"if its {_SAVE_WORD} result is (\d) or lower, the \w+ed target": (
        r"Failure with \1 or Lower: the target"
    ),
    r"(?<=More: )(the target is also \w+) while (\w+) in this way": r"While \2, \1",
    r"(?<=saving throw)([^.]{0,80}\. on a failed save, the \w+) magically(?= begins to turn)": (
        r" against this magic\1"
    ),
    r"\bmagically (?=begins to turn)": "",
}
_ENDINGS: dict[str, Instead] = {
    r"(?:,? or)? until the \w+ (?:dies|is destroyed)(?:(?:,| or) (?:until it )?is on a different plane[^.]*)?"
    r"(?=\.)": ". Its death ends it",
    r"otherwise, the effect lasts (?=\d)": "The effect lasts for ",
    r" until the disease is cured(?=\. every)": ". A disease cure ends it",
    r" until magic such as [\w ]{1,60}(?=\.)": ". A cure ends it",
    r"(?<=is cursed) if it is a creature": "",
    r"ending the \w+ed condition on itself": "ending the effect on itself",
    r"(?<=\)) if the \w+ isn't already \w+ing a creature(?P<rest>[^.]*)": (
        r"\g<rest>. The monster can have only one creature grappled at a time"
    ),
    rf"the target (is grappled \(escape dc \d+\)) if it is (an? {SIZE} or smaller creature) and"
    r" the [\w -]{1,30} doesn't have (\w+) other creatures grappled": (
        r"If the target is \2, it \1. The monster has \3 limbs, each of which can grapple one target"
    ),
    rf"(?:,? or until|, until|, which ends early if|\. this effect ends for (?:a creature|the target) if"
    r"|\. the target (?:wakes(?: up)?|awakens) if) (?:it|the \w+) takes (?:any )?damage(?P<woken>,? or (?:if"
    rf" )?{_WAKES})?(?=\.)": (
        lambda found: ". Damage ends it" + ", and so does an action to wake it" * bool(found["woken"])
    ),
    r"(?<=or fewer, )(.{1,300}?)\. (?:otherwise, |it otherwise )(?=(?:the target )?takes)": (
        lambda found: f"{found[1].replace('. ', '; ')}; otherwise "
    ),
    r"(?<=repeat the saving throw)\. on a success, the effect ends(?=\.)": ", ending the effect on a success",
    r"\. on a success(?:ful check)?, the \w+ escapes and enters [\w ]{1,60}(?=\.)": "",
    r"(?:(?<=paralyzed)|(?<=paralyzed condition)) while poisoned in this way(?=\.)": " while poisoned",
    r"(?<=for 1 hour)\. while (?:poisoned|it has the poisoned condition), the target (?:also"
    r" )?has the paralyzed"
    r" condition": ", and is paralyzed while poisoned",
}
reworded = Rewriter(
    (r"\d|turns", _SPELLING),
    (r"\bdc|\bsav|or smaller", _SAVES),
    (r"\bfail|result", _STAGES),
    (r"\d", _ENDINGS),
)
