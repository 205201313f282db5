"""Reinforcements that are waiting: reading, changing, removing and calling them."""

from collections.abc import Sequence
from functools import partial

from tracker.errors import Misfit
from tracker.model import commands as c
from tracker.model.state import Recruit
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.dialogs.reader import Reader
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.prepare.bestiary import BestiaryScreen
from tracker.ui.screens.prepare.editor import EditorScreen
from tracker.ui.screens.prepare.recruiting import entrance_form, with_creature
from tracker.ui.screens.prepare.rosters import entrance_words, names_of
from tracker.wording.lines import plain
from tracker.wording.statblock import creature_lines


def choose_wave(screen: FightControls) -> None:
    waiting = sorted(enumerate(screen.state.reserves), key=lambda pair: pair[1].wave or 0)
    choices = [
        Choice(
            names_of([recruit]),
            partial(_choose_change, screen, index),
            note=f"round {recruit.wave}",
            about=", ".join(filter(None, (*entrance_words(recruit), recruit.note))),
        )
        for index, recruit in waiting
    ]
    if waiting:
        coming = names_of([recruit for _, recruit in waiting if recruit.wave == waiting[0][1].wave])
        choices.append(
            Choice("Bring in the next wave now", partial(screen.do, c.CallWave()), about=coming, key="w")
        )
    arrival = max(screen.state.round, 1) + 1
    choices.append(
        Choice("Add a wave from the bestiary…", lambda: screen.open(BestiaryScreen(screen, arrival)), key="b")
    )
    screen.open(Menu("Reinforcements" if waiting else "No reinforcements are waiting", choices))


def _choose_change(screen: FightControls, index: int) -> None:
    rules, reserves, head = screen.rules, screen.state.reserves, screen.session.timeline.head
    recruit = reserves[index]

    def put(changed: Sequence[Recruit]) -> None:
        screen.require_head(head)
        screen.do(c.SetReserves((*reserves[:index], *changed, *reserves[index + 1 :])))

    def reschedule(changed: Recruit) -> None:
        if (changed.wave or 0) <= (now := max(screen.state.round, 1)):
            raise Misfit(f"Give a round after {now}.", ("wave",))
        put([changed])

    def details() -> None:
        screen.open(entrance_form(f"Details of {recruit.creature.name}", rules, recruit, reschedule))

    def edit() -> None:
        screen.open(
            EditorScreen(rules, recruit.creature, lambda new: put([with_creature(rules, recruit, new)]))
        )

    def read() -> None:
        title, *lines = creature_lines(rules, recruit.creature)
        screen.open(Reader(plain(title), lambda width: lines))

    choices = [
        Choice("Read its stat block", read, key="i"),
        Choice("Change how many, the round, the side…", details, key="c"),
        Choice("Edit its stat block", edit, key="e"),
        Choice("Call it off", partial(put, []), key="x"),
    ]
    screen.open(Menu(f"{names_of([recruit])}, in round {recruit.wave}", choices))
