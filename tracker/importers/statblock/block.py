"""A stat block as prose, before any of it is understood."""

from tracker.model.base import Record
from tracker.model.creature import Creature


class Passage(Record):
    """A trait or an action. The name keeps its "(Recharge 5–6)"; the text has no markup."""

    name: str
    text: str = ""  # a spell list keeps its line breaks


class StatBlock(Record):
    """One creature, with each line as a book would print it. Whatever is not given stays empty."""

    name: str
    size: str = ""
    type: str = ""  # "humanoid (goblinoid)"
    ac: int | str | None = None  # words are a formula, which is refused
    armours: str = ""  # the whole line, which may give more than one armor class
    hp: int | str | None = None  # like `ac`; without it, the average of the hit dice
    hit_dice: str = ""
    speed: str = ""
    scores: dict[str, int] = {}  # by ability, in any case, short or in full
    saves: dict[str, int] = {}  # likewise
    skills: dict[str, int] = {}  # "Sleight of Hand" or "sleight_of_hand"
    initiative: int | None = None  # the whole bonus
    resistances: str = ""  # "cold; bludgeoning, piercing, and slashing from nonmagical attacks"
    immunities: str = ""  # damage types, conditions, or both
    vulnerabilities: str = ""
    condition_immunities: str = ""
    senses: str = ""
    challenge: str = ""  # "1/4" or "0.25"
    xp: int | None = None  # without it, what the challenge rating gives
    traits: tuple[Passage, ...] = ()
    actions: tuple[Passage, ...] = ()
    bonus_actions: tuple[Passage, ...] = ()
    reactions: tuple[Passage, ...] = ()
    legendary_actions: tuple[Passage, ...] = ()
    legendary_intro: str = ""  # the words that say how many it may take; three if they do not
    lair_actions: tuple[Passage, ...] = ()  # their names may be empty
    text: str = ""  # the whole block as it came; without it, one is put together from the fields
    unread: str = ""  # what it has besides, such as lore, in which no figure should be lost without a word
    doubts: tuple[str, ...] = ()  # what its adapter could not carry over, each as "Name: words"


class Reading(Record):
    creature: Creature  # in fifth edition's keys
    left: tuple[str, ...] = ()  # what stayed a note, each as "Name: words"
    doubts: tuple[str, ...] = ()  # likewise, the figures that it prints and the creature lacks
    trait_doubts: tuple[str, ...] = ()  # those of its traits, which are the GM's to run anyway
    provisos: tuple[str, ...] = ()  # likewise, the words that the GM must judge in what does run
