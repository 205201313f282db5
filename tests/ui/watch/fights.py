"""A fight with something of everything in it, and a hidden creature."""

from tests.ui.playing import FOES, PARTY
from tracker.commands import Scene, parse

SO_FAR = (
    PARTY,
    *FOES,
    "add Assassin ac 15 hp 78 init 13 hidden",
    "start",
    "g3 -40",
    "g2 -20",
    "ogre -5",
    "next",
    "cond ogre poisoned 2r",
    "cond bo frightened",
    "cy -18",
    "next",
    "next",
    "attack ana rolled 20 6 5",
)


def do(session, *commands):
    for each in commands:
        session.submit(parse(each, Scene.at_head(session.timeline)))
