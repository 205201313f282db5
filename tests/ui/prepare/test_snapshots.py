"""Each screen and form at both sizes. After a change that is meant: pytest tests/ui --snapshot-update."""

import pytest
from textual import events

from tests.ui.playing import FOES, PARTY, session_after
from tests.ui.prepare.making import STALKER, WATCH, user_file

SIZES = pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["80x24", "200x60"])
MILL = """# Mind the loft.
title = "Trouble at the Mill"
notes = "The miller is hiding in the loft."
party = "watch"

[[creature]]
name = "Mill Rat"
count = 4
ac = 12
hp = 7
xp = 50
action = [{ name = "Bite", attack = 4, damage = "1d4+2 piercing" }]

[[creature]]
name = "Mill Rat"
wave = 3
hidden = true
"""
BUILDING = "mill<ctrl+e>jj"
FROM_THE_START = {
    "start": "",
    "sample": "boarders",
    "recorded": "<end>",
    "rules": "<ctrl+n>",
    "empty-builder": "<ctrl+t>2",
    "builder": BUILDING,
    "bestiary": f"{BUILDING}b3 wolf cr 0-1",
    "new-creature": f"{BUILDING}Nrat<enter>9<enter>x<ctrl+s>",
    "party": f"{BUILDING}M",
    "new-member": "<ctrl+t>2Mn",
    "entrance": f"{BUILDING}j<enter>",
    "title": f"{BUILDING}t",
    "replacing": f"{BUILDING}+S",
    "leaving": f"{BUILDING}+q",
    "editor": f"{BUILDING}e",
    "figures": f"{BUILDING}e<enter>",
    "training": f"{BUILDING}ej<enter>",
    "resistances": f"{BUILDING}ejj<enter>",
    "spellcasting": f"{BUILDING}ejjj<enter>",
    "description": f"{BUILDING}ejjjj<enter>",
    "action": f"{BUILDING}ejjjjj<enter>",
    "new-action": f"{BUILDING}ea",
    "new-attack": f"{BUILDING}ea1",
    "trait": f"{BUILDING}et",
    "paste-area": f"{BUILDING}Y",
}
IN_A_FIGHT = {
    "which": "<end>kkke",
    "details": "E",
    "waves": "W",
    "wave": "W1",
    "save": "<ctrl+s>",
    "save-party": "<ctrl+s>p",
    "save-encounter": "<ctrl+s>e",
}


@SIZES
@pytest.mark.parametrize("screen", FROM_THE_START)
def test_from_the_start_screen(start, snapshot, screen, size):
    user_file("parties/watch.toml", WATCH)
    user_file("encounters/mill.toml", MILL)
    player = start(size=size)
    player.press(FROM_THE_START[screen])
    assert player.words == snapshot


@SIZES
@pytest.mark.parametrize("screen", IN_A_FIGHT)
def test_in_a_fight(play, snapshot, screen, size):
    player = play(session_after(PARTY, *FOES, "add 2 Rat ac 10 hp 2 wave 3", "start"), size=size)
    player.press(IN_A_FIGHT[screen])
    assert player.words == snapshot


@SIZES
def test_what_was_pasted(play, snapshot, size):
    player = play(session_after(), size=size)
    player.send(events.Paste(STALKER))
    assert player.words == snapshot
