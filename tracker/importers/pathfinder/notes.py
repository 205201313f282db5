"""Words that do not run. All of them reach the log: a rule as left to the GM, and the rest as it stands."""

import re
from collections.abc import Iterable

from tracker.importers.pathfinder.phrases import CONDITIONS, SIZES, pattern
from tracker.importers.pathfinder.subjects import as_printed
from tracker.model import action as a

LEFT = "Left to you: "
_LONGEST = 1500
_RULES = pattern(
    rf"\b(?:{CONDITIONS}|(?:is|was|the) dying|damag\w+|hit points?|hp"
    r"|heal(?:s|ed|ing)?|regains?|recovers? (?:from|after|\d)|loses? [\w ]+ abilit\w+"
    r"|saves?|saving|checks?|dc|bonus|penalty|immun\w+|resistances?"
    r"|weakness(?:es)?(?! it finds)|reactions?|actions"
    r"|attack|attacks (?:it|itself|the|them|an?|any\w*)(?! single target with)|rolls?"
    r"|can't|cannot|can no longer|must(?! be on)|critical\w*|degree"
    r"|(?:it|they|creature|target|victim|and|or) (?:\w+ly )?(?:dies?|(?:is|are) (?:slain|killed|destroyed))"
    r"|counteract\w*|suffocat\w+|conceal\w+|(?:grapple|grab) ends|exposing|exposed"
    r" to(?![\w ]{0,20}light)|a(?:ffect|fflict)ed (?:by|with|as)"
    r"|affliction|spells?|(?:the|this|these) effects?(?! of)|effects? (?:of|lasts?)|traits?|incapacitation"
    r"|despite|benefits?|transforms|duration|\d*d\d+|recharges?|wakes?|awaken"
    r"|regeneration (?:equal|\d+)|subject to|as (?:an ally|allies)"
    r"|disrupted|disrupts the|action is lost|effects"
    r" [\w ]*suppressed|doses?|once per|only (?:have )?one)\b"
)
BETWEEN_FIGHTS = pattern(r"^(?:every|each|once per) (?:24 hours|day|week)(?: after it (?:was|is) \w+)?")
# These only name a creature, or say what becomes of the dead, or lead up to what the map decides.
_ASIDES = pattern(
    rf"{BETWEEN_FIGHTS.pattern}|\bthe effect's source|\bsubject to [\w' ]*discretion|"
    r"^if (?:the|a) creature dies [^,]*, its (?:soul|corpse|body) .*"
    r"|^.*\bcan't be (?:(?:restored|returned) to life|resurrected) .*|\branged attack in the form of|"
    r"\b(?:the|a) (?:grabbed|wounded)\b|\b(?:it has|they have)"
    r" grabbed(?: or restrained)?|to resist the effect"
    r"|of that strike|(?:witnesses|target of) the attack|lives or dies"
    r"|can't bear|the damage it \w+s|\bchanges shape"
    r"|as long as the persistent damage continues|^if (?:the|a) creature dies\b[^,]*,"
    r"|^the (?:persistent damage|effect|[\w-]+ condition) ends (?=if|when)(?!.*is destroyed)|^a"
    r" creature that dies while it has \w+|\bdamaged (?=flesh)"
)
# These have a rule's words, and leave nothing to apply.
_HARMLESS = pattern(
    # What becomes of the dead, and of a creature between fights.
    r"^(?!.*(?:DC \d|\dd\d+ \w+ damage))(?:the soul returns"
    r"|\S+(?: \S+)? spawn can't|these [\w ]+ are controlled"
    r"|.*\b(?:rises? as (?:an? |§)|from the corpse|given corpse|restored only via a wish|restored to flesh"
    r"|under the GM's control|enough blood)).*|\bthe effect returns if"
    # Movement, the map, air and meals.
    r"|\b(?:can't fly|speed penalty|concealment provided by|that can't breathe water|trying to escape)\b"
    r"|\b(?:must hold|that is holding) (?:its|their) breath(?: if they cannot breathe| loses \w+)?"
    r"|\bcan still eat and drink while sickened|\bnon-creature plants [\w ]*die|\bno longer prone"
    # What the GM does for any action: picking its targets, and clearing what is Dismissed.
    r"|\bcan choose to exclude [\w ]+ from this effect|\bwithout the \w+ trait|\bdismiss(?:es)? the effect"
    r"|\bunder the effect of|^as change shape\b|\baware of the damage"
    # What merely restates, or says that nothing happens.
    r"|\bhas the usual traits[\w ]*|\bthe (?:vitality|void|light)"
    r" trait|\bwithout a check\b|\bonly one specific"
    r"|\beffects last until \S+ uses [\w ]+ again|\bcan't use the"
    r" regained action[\w ]*|\bdoesn't need to [\w ]+"
    r"|\b(?:gains no|doesn't gain any) (?:hp|hit points)\b.*|\balso"
    r" take this damage.*|\bremains grabbed as long as"
    r"|^abilities that apply to [\w ]+ also apply.*|\bafter landing or dealing damage|\bisn't disrupted"
    # A condition's name as a plain word.
    r"|\bhidden (?=there|inside|within)|\ba (?:fascinated|petrified)"
    r" (?=creature)|\bseverely damaged|\bmore actions of"
)
# A capital within a sentence names some rule, and only these are the map's.
_NAMED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_OF_THE_MAP = pattern(
    r"(?:strid|step|fl[iy]|swim|burrow|leap|climb|speed|interact"
    rf"|dismiss|reposition|shove|push|hiding|{SIZES}"
    r"|outer|rifts|gods|hell|netherworld|plane|universe).*"
)


def is_story(text: str, names: str = "") -> bool:
    """Whether it is only movement, senses, area or story. It may mention `names`."""
    text, own = (
        _HARMLESS.sub("", _ASIDES.sub("", text)),
        {word[:4] for word in re.findall(r"[a-z]+", names.lower())} - {"stri"},
    )
    words = (word for word in _NAMED.findall(text) if word[:4].lower() not in own)
    return not _RULES.search(text) and all(map(_OF_THE_MAP.fullmatch, words))


def shown(text: str) -> a.Note:
    text = as_printed(" ".join(text.split())).strip(" ,;")
    text = text[:1].upper() + text[1:] + "." * (text[-1:].isalnum() or text.endswith(")"))
    return a.Note(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…")


def told(text: str) -> a.Note:
    """A rule that does not run."""
    return a.Note(LEFT + shown(text).text)


def remark(text: str, names: str = "") -> a.Note:
    return shown(text) if is_story(text, names) else told(text)


def as_left(text: str, is_a_rule: bool) -> str:
    """The words of an action that has no steps, which are logged as it is used."""
    return LEFT * is_a_rule + text


def is_told(step: object) -> bool:
    return isinstance(step, a.Note) and step.text.startswith(LEFT)


def any_told(steps: Iterable[a.Step]) -> bool:
    return any(map(is_told, a.walk(steps)))
