"""The turns of phrase by which `step_builder` knows what a sentence is, and which branch it belongs to."""

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.phrases import OTHER, TARGET, TURNS
from tracker.importers.statblock.printed_damage import CHARGE
from tracker.importers.statblock.prose import (
    ABILITY,
    CONDITION,
    SIZE,
)

_THE_SAVE = r"(?: (?:on )?(?:the|this|its|their) (?:sav(?:e|ing throw)|roll))?"
LABEL = Lazy(
    r"(?:(?P<both>failure or success|hit or miss):|(?P<failure>(?:first )?failure:"
    r"|unless the sav(?:e|ing throw) succeeds,|(?:on|upon|with) a fail(?:ure|ed save|ed saving throw)?\b,?"
    rf"|if (?:it|they|(?:the|an?) (?:target|creature|save|saving throw)) fails?{_THE_SAVE},"
    r"|(?:an?|each|any) (?:creature|target) that fails(?: (?:the|this|its) sav(?:e|ing throw))?"
    r"(?= (?:takes|is|has|also)))"
    r"|(?P<success>success:|(?:on|upon|with) a success(?:ful (?:save|saving throw))?,?"
    rf"|if (?:it|they|the (?:target|creature)) (?:succeeds?|saves?){_THE_SAVE},"
    r"|(?:(?:an?|each|any) (?:creature|target)|creatures|targets|those) (?:that|who)"
    rf" (?:succeeds?|saves?|pass(?:es)?){_THE_SAVE}(?= (?:only )?takes? )"
    r"|if the sav(?:e|ing throw) (?:is successful|succeeds),)"
    r"|(?P<second>second failure:)|failure (?:by (?P<by>\d{1,2}) or more|with (?P<total>\d{1,2}) or lower):"
    r"|(?P<later>(?:third|subsequent) failures?:|miss:)) ?"
)
HALF = Lazy(
    r"(?:(?:,? (?:or|and|but)|,) )?(?:(?:the|an?) (?:creature|target) |it |they )?(?:only )?(?:tak(?:es?"
    r"|ing) )?"
    r"(?:only )?half"
    r"(?: as much| (?:of )?(?:the|that|this))?(?: [a-z]+(?= damage))?(?: damage)?(?: only)?"
    r"(?P<when> (?:damage )?(?:on|with|upon) (?:a )?(?:success(?:ful (?:one|save|saving throw))?|save|pass)\b"
    r"| if (?:it succeeds|they succeed|successful|made))?"
)
SPARED = Lazy(
    r"(?:,? (?:with|and(?: suffers?)?|but) no (?:other|additional|further) effects?)?"
    r"(?:,? (?:and |but )?(?:it )?(?:isn't|is not|doesn't|does not) "
    r"(?:(?! and (?:it )?(?:is|doesn't) )[\w ]){1,80}){0,3}\.?$"
)
IMMUNE = Lazy(
    r"(?:if (?:an?|the) (?:creature|target)(?:'s sav(?:e|ing throw) is successful"
    r"| successfully saves against the effect)"
    r"(?:,? or (?:if )?the effect (?:on it )?ends(?: for it)?)?, |an? (?:target"
    r"|creature) that succe[\w ]{1,30}?(?= is| becomes))?"
    rf"(?:{TARGET})? ?(?:is|becomes) immune to (?![\w ]*damage)[\w' -]{{1,60}}? for (?:the next )?"
    r"(\d{1,2}) (round|minute|hour|day)s? ?\.?$"
)
ANCHOR = Lazy(
    r"(?:(?:while|until) (?:it is |it has the |they are |(?:the|an?) \w+ is |so |th(?:is|e) )?"
    r"(?P<state>[a-z]+)(?: condition)?"
    r"(?: ends|(?: in)? this (?:way|manner)| by (?:the|this|it)(?: [\w'-]+){0,2})?(?:, ?| (?=the ))"
    r"|(?=(?:an?|the) (?P<adjective>[a-z]+e[dn]) (?:target|creature) ))"
)
UNTIL_DOUSED = Lazy(
    r"until (?:a creature|a target|someone|it|the target) [\w ,]{1,60}? the (?:fire|flames?), "
)
GATE = Lazy(
    r"(?:and )?if (?:the )?(?:target(?: creature)?|creature|it) (?P<gate>(?:is|has) [^,]{1,200}?)"
    r"(?:, | (?=it (?:must|makes|is |$)))"
)
KINDS = Lazy(
    rf"is (?:an? )?(?P<limit>{SIZE}(?: or smaller)?|humanoid|non-\w+|living)?(?: ?creature| target)?"
    r"(?: or a flammable object(?: that isn't being worn or carried)?"
    r"| and doesn't already have an infernal wound(?P<unwounded>)"
    r"| grappled by the \w+(?P<held>)| (?:other than|that isn't) (?P<but>[\w ]{1,40}))?"
    rf"(?P<charge> and the {OTHER} {CHARGE} (?:it|the target) immediately before the hit)?$"
)
LATER_STATE = Lazy(
    r"\b(?:reduce[ds]|kill\w+|slain|still|thrown|already|hits?(?! points)|dealt|damaged?|removed|ends?|dies"
    r"|crit\w*|rolls?|fail\w*|succe\w+|miss(?:es)?|both|starts|attacks|moves? (?:away|out))\b"
)
FIGURES = Lazy(r"\bdc \d|\dd\d|(?:extra|additional) \d")
SECOND_SAVE = Lazy(
    r"(?:additionally|in addition), (?=(?:if )?the target\b)|(?=(?:the target|it|they) must also )"
)
FRAIL = Lazy(r"(?:is a creature that )?has (\d{1,4}) hit points or fewer$")
IF_FRAIL = Lazy(
    r"if the (?:target|creature) has (\d{1,4}) hit points or fewer, (.{1,300}); otherwise (.{1,300})"
)
LEADS_ON = Lazy(
    rf"(?:,? and )?{TARGET} (?:is subjected to the following effect|must make the following saving throw)\.$"
)
TIME_FIRST = Lazy(rf"(?:in addition, |instead, )?({TURNS}), (?P<clause>.*?)(?P<rest>,.*|\.)$")
TIMES_OUT = Lazy(r"after (\d{1,2} minutes?), it succeeds automatically\.?$")
ENDS_AT_LATEST = Lazy(
    r"(?:the wound closes after|otherwise, the effect lasts(?: for)?) (\d{1,2} (?:minute|hour)s?)\b"
)
NOTHING_NEW = Lazy(
    r"(?:on a success(?:ful save)?, the effect ends(?: on the target)?"
    r"|if a creature's saving throw is successful,"
    r" the effect ends on it|the target dies if (?:this (?:effect|attack) reduces its (?:hit point|hp)"
    r" maximum|its (?:hit point|hp) maximum is reduced) to 0"
    r"|(?:otherwise, )?th(?:is|e) reduction lasts until the (?:target|creature) finishes a"
    r" (?:short or )?long rest)\.?$"
)
HEDGED = Lazy(r"(?:if|when(?:ever)?|unless|while|after|once|each time|every|as an action|otherwise|at the)\b")
MENU = Lazy(
    r"\bof the following\b|\bone (?:\w+ )?effect\b|\bchoose one\b|\brolls? (?:an? |1)d\d|\btable\b"
    r"|\bat random\b"
)
ANY_GATE = Lazy(r"if ([^,]{3,120}), (?=(?:the target|it) takes an (?:extra|additional) \d)")
GOES_ON = Lazy(rf"(?!{TARGET}){OTHER} (?:can then|then) ")
ON_CRITICAL = Lazy(
    r"(?:on a (?:critical hit|critical|crit)[,:]|critical hit:|if (?:the|this) attack (?:is"
    r"|scores) a critical hit,) "
)
HALVED_ASIDE = Lazy(
    r" \(half(?: damage)?,? (?:and )?(?:no|not)\b[^()]{1,40} on (?:a )?(?:success|save)[^()]{0,20}\)"
)
MAY = Lazy(rf"(?!{TARGET}){OTHER} (?:can|may) (?!only|have|grapple only)")
ITSELF = Lazy(r"the (?!.*(?:target|creature|attacker|victim|enemy))[\w-]+(?: [\w-]+)?$")
HARM_FIRST = Lazy(r" takes? (?=\d[^.]{1,100} and(?: then| it)?$)")
BEFORE_THE_OR = Lazy(r" [^.;]{3,100}?(?=,? or (?:be|become|take|fall|suffer|have) )")
NOT_OF_THE_SAVE = Lazy(r", and takes \d")
A_SAVE = Lazy(rf"\bdc \d+ {ABILITY}(?! \(| checks?| or \w+ (?:\(|check))")
SEES = Lazy(r"if (?:the (?:target|creature)|it) can (?:see|hear) [\w ]{1,40}, ")
PRELUDE_MATTERS = Lazy(
    r"\bto hit\b|\b(?:if|when(?:ever)?|while|unless|provided|lasts?|until|moves?|teleports?|jumps?)\b|\dd\d"
    rf"|\b(?:knock\w+(?: it| them)?|becomes?|falls?|and (?:is|are)) {CONDITION}|\btakes? \d"
)
TO_TARGET = Lazy(rf"(?:,? (?:and|then) |^)(?:(?:{TARGET}|and) ?)?$")
LATER_SAVE = Lazy(r" at the (?:start|end) of")
AUTOMATIC = Lazy(
    r"(?:the target|(?:(?:the \w+ or )?one|each) (?:\w+ )?(?:creature|target|enemy)[\w' -]{0,80}?) "
    r"(?=(?:magically )?(?:takes|regains|gains) \d)"
    rf"|(?=the {OTHER} (?:magically )?(?:re)?gains \d)|the target (?=gains a \+)"
    rf"|(?=the {OTHER} (?:magically )?gains a \+\d+ bonus to (?:its )?ac (?:until the|for \d))"
)
SWALLOWS = Lazy(rf"the {OTHER} (swallow|engulf)s (?:the target|an? [\w ]{{1,60}})(?P<rest>[,.].*)")
ATTACHES = Lazy(rf"(?:,? and )?the {OTHER} attaches to (?:it|the target)\.$")
GRABS = Lazy(
    rf"instead of dealing damage, the {OTHER} can grapple the target (\(escape dc \d+\))\.$"
    rf"|the {OTHER} can give it the grappled condition (\(escape dc \d+\)) instead of dealing damage\.$"
)
INSIDE = Lazy(r"while in(?:side)? the \w+, ")
VANISHES = Lazy(
    rf"the {OTHER}(?: and its \w+)? (?:magically )?(?:turns?|becomes?|ha(?:s|ve) the) invisible\b"
)
TOUCHES = Lazy(rf"the {OTHER} touches (?:a|another|one) creature(?: with \w+ \w+)?\.$")
GEAR_TOO = Lazy(r"any equipment [\w' -]{1,40} is invisible with \w+\.$")
ANOTHER_ATTACK = Lazy(r"\d to hit\b|attack roll: [+-]")
UNREAD_ATTACK = Lazy(r"(?:\d|pb|modifier) to hit\b")
STRANGE_SAVE = Lazy(
    r"\bsav(?:es?|ing throw),? (?:or|dc)\b"
    rf"|\bdc \d+ (?:{ABILITY} )?sav|\b(?:must|makes?|rolls?) (?:\w+ ){{0,4}}sav(?:e|ing)\b"
    r"|\b(?:vs\.?|versus|against|beat) (?:a )?dc\b"
)
