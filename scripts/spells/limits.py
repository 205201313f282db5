"""Limits at the edge of a rule: how the prose words each kind, and what must then be in the data."""

import re
from collections.abc import Iterator

from scripts.spells.clauses import rules_as_text
from scripts.spells.sources import Printed
from tracker.model.action import Action

# A kind's name -> how the prose says it, and what keeps it in the data.
_LIMITS = {
    "first entering": (r"first time (on a turn|a creature enters)", r"once_a_turn|other held"),
    "once a turn": (r"only once per turn", r"once_a_turn"),
    "recasting": (r"(if|until)[^.]* cast (it|this spell) again", r'"everywhere"|"replaces":true|other held'),
    "immunity after a save": (
        r"(again|immune to (it|this spell)) for (the next )?\d+ (hour|minute)",
        r"not other (held|has)",
    ),
    "those who cannot be charmed": (
        r"can't be charmed( are| succeeds|\.)|immune to being charmed",
        r"immune charmed",
    ),
    "no effect on a type": (r"no effect (on|against|if the target is) (the )?(undead|constructs)", r"undead"),
    "only a type": (r"\b(a|one) (humanoid|beast) (that )?you can see", r"humanoid|beast"),
    "size": (r"(medium|large|huge) or smaller (creature|beast)", r'size <=|"largest"'),
    "hearing": (r"can hear (you|and)|see and hear you", r"deafened"),
    "seeing": (r"(who|that) (sees|can see) the (pattern|wall)|creatures that can't see", r"blinded"),
    "intelligence": (r"intelligence (score )?(of|is) \d+ or", r"score int"),
    "hit points": (r"has \d+ hit points or fewer", r"hp <="),
    "fighting it": (r"are fighting", r"round [>=] 0"),
    "ending on damage": (
        r"if (it|the \w+) takes (any )?damage|until[^.]* (damage it|takes damage)",
        r'"damaged"',
    ),
    "ending at 0": (r"ends[^.]* if[^.]* drops? to 0", r'"damaged"|"dies"|"summon"'),
    "ending on casting": (r"ends[^.]*(casts? a spell)", r'"acts"|"aims"'),
    "a save on damage": (
        r"(each time|whenever) (it|the target) takes damage, (it|the target) (makes|repeats|can)",
        r'"damaged"',
    ),
    "a save as a turn ends": (
        r"end of each of (its|the target's) turns",
        r'"turn_end"|"duration":\{[^}]*"save"',
    ),
    "lasting in full": (
        r"(full|whole|entire possible) duration|lasts for 1 minute\. the target",
        r"ran_out|unheld",
    ),
    "temporary hit points that go": (
        r"temporary hit points (vanish|for the duration)|loses any remaining|are lost when",
        r'"own":true',
    ),
    "breaking free": (r"(use its|take an) action to make an? strength", r'"escape"'),
    "a reaction": (r"(use|take) (its|a|your own) reaction", r"reaction"),
    "a later bonus action": (
        r"bonus action[^.]*(repeat th\w+ attack|make the attack|damage again)",
        r'kind":"bonus"',
    ),
    "a save each month": (r"every 30 days", r'"rests"'),
    "sparing the caster": (
        r"other than you\)|you and creatures you designate[^.]* without harm",
        r"not itself",
    ),
    "cover": (r"no benefit from[^.]* cover", r"cover"),
}


def dropped_limits(printed: Printed, action: Action) -> Iterator[str]:
    text, ours = printed.text.lower(), rules_as_text(action, offers=True)
    for kind, (says, keeps) in _LIMITS.items() if action.steps else ():
        if re.search(says, text) and not re.search(keeps, ours):
            yield f"limit dropped: {kind}"
