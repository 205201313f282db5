"""Other ways to word a routine, put into the few that its grammar knows."""

from tracker.importers.statblock.prose import COUNT
from tracker.importers.statblock.rewriting import Instead, Rewriter

_IT = r"(?:it|he|she|they|the \w+)"
_OLD = rf"(?:up to |any )?(?:{COUNT}|any|each|either|both|its|his|her|the)\b[\w' -]{{0,50}}?"
_ENDS = r"(?=[.,;]|$| if | when | while )"

_ROUTINES: dict[str, Instead] = {
    r"\bmakes(?=two|three|four)": "makes ",
    rf"^(?:as an action|on its turn|each (?:turn|round)), (?={_IT} )": "",
    r",? instead of once,? when(?:ever)? \w+ takes? the attack action(?: on \w+ turn)?": "",
    r" (?:per|each|every|a|on (?:its|his|her|their)) (?:turn|round|(?:attack )?action)(?=[.,:]|$)": "",
    r" and/or ": " or ",
    r"(?<=attacks); (?=(?:one|two|\d) (?!of ))": ": ",
    r"; or ": ", or ",
    rf"(?:;|,? and|,? but) {_IT} (?=(?:can|may) (?:replace|substitute|forgo))": ". It ",
    r",? and (?=(?:can|may) (?:replace|substitute|forgo))": ". It ",
    rf"; (?={_IT} (?:can|may) |{_OLD} (?:can|may) be )": ". ",
    r", (?:optionally )?replacing ": ". It can replace ",
    r"(?<=with )both (?=(?!its|his|attacks|uses)[a-z]+s\b)": "two ",
    r"\bone attack with each of (?:its|his|her) (two|three|four) ": r"\1 attacks with its ",
    r"(?<=attacks), one with each \w+": "",
    r"\battacks from the following\b": "attacks",
    r"\b(?:can )?uses? (?:its|his|her) ([\w' -]{1,40}) to attack (twice|\w+ times)": r"attacks \2 with \1",
    r"\b(\w[\w' -]{1,30}) and (\w[\w' -]{1,30}) once each": r"\1 once and \2 once",
}
_SWAPS: dict[str, Instead] = {
    rf"(?:^|(?<=\. ))({_OLD}) (?:can|may) (?:instead )?be (?:replaced|substituted|swapped) "
    r"(?:with|by|for) ": (r"It can replace \1 with "),
    rf"\bsubstitute ({_OLD}) with ": r"replace \1 with ",
    rf"\bsubstitute ([\w' -]{{1,50}}?) for ({_OLD}){_ENDS}": r"replace \2 with \1",
    rf"\b(?:forgo|forego|swap|trade|give up) ({_OLD}) (?:to use|to make|to cast|for) ": r"replace \1 with ",
    r"\b(?:can|may) (?:attack with|cast) (?=[^.]{1,60} (?:in place|instead) of )": "can use ",
    r"(?<=instead of )(?:making|using) ": "",
    rf"(?:^|(?<=\. ))(?:in place|instead) of ({_OLD}), {_IT} (?:can|may) (?:use|make|cast) ": (
        r"It can replace \1 with "
    ),
    r"\bmay (?=replace)": "can ",
}
in_routine_words = Rewriter(
    ("", _ROUTINES), (r"replac|subst|forg|foreg|swap|trade|give|instead|place", _SWAPS)
)
