"""Other publishers' ways of saying a thing, put into the SRD's, so that the reader knows only one."""

from tracker.importers.statblock.prose import ABILITY, pattern

_SAVE = rf"(?P<save>dc \d{{1,2}} {ABILITY}) sav(?:ing throw|e)"
_HARM = r" takes? (?P<harm>\d[^.;]{1,120}?)"
_REWORDINGS = {
    rf"{_HARM},? or half(?: as much| that)?(?: damage)? (?:with|on) a successful {_SAVE}": (
        r" must make a \g<save> saving throw, taking \g<harm> on a failed save, or half on a success"
    ),
    rf"{_HARM}[;,.] a successful {_SAVE} (?:halves (?:the|this) damage"
    r"|reduces (?:the |this )?damage (?:to|by) half)": (
        r" must make a \g<save> saving throw, taking \g<harm> on a failed save, or half on a success"
    ),
    rf"{_HARM},? (?:or no damage with a successful|unless (?:it|they) (?:succeeds? on|makes?) a"
    rf"(?: successful)?) {_SAVE}": (r" must succeed on a \g<save> saving throw or take \g<harm>"),
    r"(?<=damage),? and,? if the target (?=is )": ". If the target ",
    r" \(save ends(?: at (?:the )?end of turn)?\)": ", and repeats the save at the end of each of its turns",
    rf"(?:^|(?<=\. )){_SAVE}(?= or |, )": r"The target must make a \g<save> saving throw",
    rf"(?<=damage),? (?:and|plus|then) (?:a )?{_SAVE}(?= or )": (
        r", and the target must make a \g<save> saving throw"
    ),
    r"\bongoing (?=\w+ damage at the)": "",
    r"at the end of (its|their) turns": r"at the end of each of \1 turns",
}
_PATTERNS = [(pattern(words), instead) for words, instead in _REWORDINGS.items()]


def reworded(text: str) -> str:
    for words, instead in _PATTERNS:
        text = words.sub(instead, text)
    return text
