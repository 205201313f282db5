"""The words that open an attack or a save, in either layout."""

import re

from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.prose import ABILITY, ATTACK_KIND, DAMAGE_TYPE

_BONUS = r"(?:[+-] ?\d{1,2}|\d{1,2}(?= to hit))\b"
# The words of an opening come in any order. Without "melee" or "ranged", more must show that it is one.
ATTACK = Lazy(
    rf"(?:\b(?P<kind>(?=melee|ranged){ATTACK_KIND}"
    rf"|{ATTACK_KIND}(?=[:.] ?{_BONUS}(?: to hit|, r[ea])))[:.,]? ?"
    rf"|^(?={_BONUS} to hit\b(?! with))|^to hit:? )(?P<bonus>{_BONUS})(?! ?\+| plus | (?:to )?ac\b"
    rf"| bonus)(?: to hit)?"
    r"(?: \((?P<aside>[^()]{1,150})\))?(?P<aim>(?:(?!\bhit\b).){0,250}?)"
    rf"(?:\bhit ?[:.]? ?|\bdamage: ?|(?<= )(?=\d{{1,3}}(?: \(\d{{1,3}} ?d|d\d| {DAMAGE_TYPE}))"
    r"|(?<=[.,] )(?=(?:the )?target (?:is|must|has|takes) )(?!.{0,250}\bhit:)|$)"
)
_CHOICE = rf"{ABILITY}(?: or {ABILITY})?"
SAVE_2024 = Lazy(rf"(?P<save>{_CHOICE}) sav(?:ing throw|e): dc (?P<dc>\d{{1,2}})\b")
SAVE_2014 = Lazy(
    r"(?P<verb>(?:must |has to |to )(?:then |also |each |immediately )?(?:succeed|make|pass|roll|attempt)"
    r"|(?:then )?makes?|succeeds?|fails?)(?: on| at| in)? (?:an? )?(?:successful )?"
    rf"dc ?(?P<dc>\d{{1,2}}) (?P<save>{_CHOICE}) sav(?:ing throw|e)s?\b(?: \([\w' ]{{1,30}} choice\))?"
    r"(?: against (?:this |being magically |being )?\w+)?"
)
ANY_SAVE = Lazy(f"{SAVE_2024.pattern}|{re.sub(r'[?]P<[a-z]+>', '?:', SAVE_2014.pattern)}")
