"""The one table of verbs. Parsing, completion, help and the manual's test all read it."""

from typing import NamedTuple

from tracker.commands import add, amend, attack, bookkeeping, characters, checks, conditions, give_action
from tracker.commands.bookkeeping import Reader, alone, on_targets, text_detail
from tracker.model import commands as c
from tracker.model.requests import Redo, Undo


class Verb(NamedTuple):
    name: str
    form: str  # what follows the name
    about: str
    topic: str
    read: Reader | None  # without one, the parser itself knows it
    free_text: bool = False  # it ends in the GM's own words, so `rolled` means nothing in it


def _topic(topic: str, *rows: tuple[str, str, str, Reader | None]) -> list[Verb]:
    return [Verb(name, form, about, topic, read, "TEXT" in form) for name, form, about, read in rows]


# fmt: off
_TABLE = [
    *_topic(
        "Setting up",
        ("add", "[COUNT] NAME [FIELD…], …", "Add creatures; add party [NAME] adds a saved party", add.add),
        ("action", "WHO NAME [melee|ranged|+N DAMAGE]", "Give an action or a weapon", give_action.action),
        ("learn", "WHO SPELL [dc N]", "Give a spell from the library", give_action.learn),
        ("edit", "TARGETS FIELD…", "Change a stat block: a class, a feat, a score", characters.edit),
        ("level", "TARGETS [CLASS]", "Gain a level", characters.level),
        ("remove", "TARGETS", "Take out of the fight", on_targets(c.Remove)),
        ("hide", "TARGETS", "Hide from the players", on_targets(c.SetDetails, c.Details(hidden=True))),
        ("reveal", "TARGETS", "Show to the players", on_targets(c.SetDetails, c.Details(hidden=False))),
        ("alias", "TARGETS [TEXT]", "Set the name that players see", text_detail("alias")),
        ("note", "TARGETS [TEXT]", "Keep a note on a creature", text_detail("note")),
        ("side", "TARGETS party|ally|foe", "Change sides", bookkeeping.side),
        ("group", "TARGETS [TEXT]", "Share one initiative roll, under this name", text_detail("group")),
        ("dice", "TARGETS own|auto", "Have the app ask for their real dice", bookkeeping.dice),
        ("title", "TEXT", "Rename the fight", lambda words, scene: c.Retitle(words.rest())),
        ("surprise", "TARGETS", "Mark as surprised, before the start", on_targets(c.Surprise)),
    ),
    *_topic(
        "Turns",
        ("init", "WHO N [WHO N…]|TARGETS roll", "Set or roll initiative", bookkeeping.init),
        ("start", "", "Roll the missing initiatives and begin", alone(c.Start())),
        ("next", "[group]", "End this turn, or its whole group's", bookkeeping.next_turn),
        ("delay", "[after WHO]", "Put off this turn", bookkeeping.delay),
        ("ready", "WHO TEXT", "Ready an action, until it is used or lapses", bookkeeping.ready),
        ("flee", "TARGETS", "They run, and count as beaten", on_targets(c.Remove, "fled")),
        ("surrender", "TARGETS", "They yield, and count as beaten", on_targets(c.Remove, "surrendered")),
        ("move", "WHO before|after WHO", "Reorder", bookkeeping.move),
        ("wave", "", "Bring in the next reinforcements now", alone(c.CallWave())),
        ("end", "", "End the fight", alone(c.EndFight())),
        ("undo", "", "Take back the latest entry", alone(Undo())),
        ("redo", "", "Bring it back", alone(Redo())),
    ),
    *_topic(
        "Rolls",
        ("attack", "TARGET [with ACTION] [by WHO] [MOD…]", "Roll an attack", attack.attack),
        ("use", "ACTION [on TARGETS] [by WHO] [slot N] [MOD…]", "Take any action", attack.use),
        ("cast", "SPELL [on TARGETS] [by WHO] [slot N] [dc N]", "Cast a spell, listed or not", attack.use),
        ("hit", "TARGET TOTAL DAMAGE [with ACTION] [RIDER]", "A hit that a player announces", attack.hit),
        ("save", "TARGETS SAVE DC [DAMAGE] [half] [CONDITION] [MOD…]", "Call for a save", checks.save),
        ("check", "TARGETS SKILL [DC] [using ATTRIBUTE] [MOD…]", "Call for a check", checks.check),
        ("passive", "TARGETS SKILL [DC] [using ATTRIBUTE] [MOD…]", "Test without a die", checks.passive),
        ("contest", "TARGETS SKILL [TARGETS SKILL…]", "Set checks against each other", checks.contest),
        ("roll", "DICE", "Roll dice into the log", bookkeeping.roll),
        ("log", "TEXT", "Write a note in the log", bookkeeping.log),
        ("say", "TEXT", "Write a line that the players see", bookkeeping.say),
    ),
    *_topic(
        "Hit points",
        ("damage", "TARGETS DAMAGE [crit] [by WHO]", "Deal damage", bookkeeping.damage),
        ("heal", "TARGETS AMOUNT [by WHO]", "Heal", bookkeeping.heal),
        ("temp", "TARGETS AMOUNT", "Give temporary hit points; 0 takes them away", bookkeeping.temp),
        ("maxhp", "TARGETS +N|-N", "Change the maximum, until a long rest", bookkeeping.maxhp),
        ("stabilise", "TARGETS", "Stop the dying", on_targets(c.SetFate, "stable")),
        ("knockout", "TARGETS", "Leave unconscious and alive", on_targets(c.SetFate, "knocked_out")),
        ("dying", "TARGETS", "Put at 0 hit points, making death saves", on_targets(c.SetFate, "dying")),
        ("kill", "TARGETS", "Kill outright", on_targets(c.SetFate, "dead")),
        ("revive", "TARGETS", "Raise the dead, with 1 hit point", on_targets(c.SetFate, "revived")),
    ),
    *_topic(
        "Conditions and resources",
        ("cond", "TARGETS CONDITION [LEVEL] [DURATION] [from WHO]", "Add a condition", conditions.cond),
        ("effect", "TARGETS NAME CHANGE… [DURATION] [from WHO]", "Make up an effect", conditions.effect),
        ("clear", "TARGETS CONDITION", "End a condition, an effect or concentration", conditions.clear),
        ("concentrate", "WHO TEXT", "Start to concentrate on something", conditions.concentrate),
        ("escape", "WHO [by WHO] [MOD…]", "Try to break free, with its best skill", conditions.escape),
        ("enter", "TARGETS AREA [of WHO]", "They are in an aura or a lasting area", conditions.enter),
        ("leave", "TARGETS AREA [of WHO]", "They are out of it", conditions.leave),
        ("switch", "TARGETS NAME off|on", "Stop a trait or an effect, or let it work", conditions.switch),
        ("spend", "TARGETS RESOURCE [N]", "Spend a slot, a use or the reaction", bookkeeping.spend),
        ("restore", "TARGETS RESOURCE [N]", "Give it back", bookkeeping.restore),
        ("rest", "short|long [TARGETS|WHO N…]", "Rest the party, with N hit dice", bookkeeping.rest),
    ),
    *_topic(
        "Amending and correcting",
        ("overrule", "WHO success|failure [#N]", "Force the verdict", amend.overrule),
        ("forward", "WHO [#N] [TEXT]", "Fail forward: a success with a setback", amend.forward),
        ("react", "WHO +N|REACTION [#N]", "Spend the reaction against a hit", amend.react),
        ("halve", "WHO [#N]", "Spend the reaction to halve the damage", amend.halve),
        ("legendary", "WHO [#N]", "Spend a Legendary Resistance", amend.legendary),
        ("spare", "WHO", "Knock out instead of killing", amend.spare),
        ("adjust", "WHO [#N] MOD…", "Add a forgotten advantage, bonus or trait", amend.adjust),
        ("accept", "WHO [NAME] [#N] [slot N]", "Take a trigger that was offered", amend.accept),
        ("skip", "WHO [NAME] [#N]", "Pass over a trigger, this once", amend.skip),
        ("reface", "WHO [damage] [#N] FACE…", "Type in the real dice", amend.reface),
        ("resist", "WHO [TYPES] [N] [immune|vulnerable] [#N]", "Add a forgotten resistance", amend.resist),
        ("retarget", "[WHO to] WHO [#N]", "It was aimed at another", amend.retarget),
        ("back", "N AMENDMENT|first COMMAND|drop", "Correct the Nth entry from the end", None),
    ),
]
# fmt: on

VERBS = {verb.name: verb for verb in _TABLE}
AMENDING = [verb.name for verb in _TABLE if verb.topic == VERBS["back"].topic and verb.read]
OTHER_SPELLINGS = {"stabilize": "stabilise"}

SHORT_FORMS = (
    ("g2 -9 fire", "Damage"),
    ("g2 +5", "Healing"),
    ("g2 17 9 sl", "17 to hit, 9 slashing"),
    ("g* dex 15 8d6 fire half", "A save"),
    ("ana stealth 15", "A check"),
    ("o poisoned 1r", "A condition"),
    ("o -poisoned", "The end of one"),
    ("ana by g*", "Each of them attacks"),
)

GLOSSARY = (
    ("TARGETS", "g1  ana  g1,g3,ana  g1-3  g*  party  foes  all"),
    ("DAMAGE", "9  1d8+3 slashing + 2d6 fire  and then magical, silvered or adamantine"),
    (
        "MOD",
        "adv  dis  +2  -1d4  near  far  cover  prof  expert  halfprof  crit  nonlethal  success  failure",
    ),
    ("RIDER", "prone  poisoned 1r  save str 16 prone  save con 13 2d6 poison half. Also crit, by WHO"),
    ("DURATION", "2r  1min  until start ana  until end ana  save con 13"),
    ("CHANGE", "+1d4 attacks saves  +2 defence  adv dex saves  resist fire  ongoing 1d6 fire  regen 5"),
    ("FIELD", "pc  ally  hidden  ac 15  hp 20  init 12  level 5  str 16  prof A,B  resist A,B  alias NAME"),
    ("CLASS", "A FIELD too: fighter 5 champion  and then  species dwarf  feat alert  weapon maul mastery"),
    ("rolled", "Ends any command with real dice: rolled 15 4. =17 is a total, and ? is rolled for you"),
    ("secret", "Starts any command to keep its rolls from the players"),
)
