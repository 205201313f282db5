"""Picking an entry in the log, to correct it."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from tracker.errors import Refused
from tracker.journal.differences import mention
from tracker.ui.dialogs.base import Dialog
from tracker.ui.panes.base import Group, Pane
from tracker.ui.screens.fight.amending import amend
from tracker.ui.screens.fight.controls import FightControls
from tracker.wording.corrections import mention_spans

_HINTS = (("↑ ↓", "pick"), ("enter", "correct it"), ("1-9", "that many back"), ("esc", "cancel"))


class EntryPicker(Dialog):
    BINDINGS = [
        Binding("enter,m", "choose", priority=True),
        Binding("up,k", "move(1)", priority=True),
        Binding("down,j", "move(-1)", priority=True),
        Binding("pageup", "move(5)", priority=True),
        Binding("pagedown", "move(-5)", priority=True),
    ]

    def __init__(self, fight: FightControls) -> None:
        super().__init__()
        self._fight, self._timeline, self._back = fight, fight.session.timeline, 1
        if self._timeline.counted_back(1) is None:
            raise Refused("There is nothing to correct.")
        self.action_move(1)

    def compose(self) -> ComposeResult:
        self._named, self._hints = Pane(ground="bar"), Pane()
        yield Group(self._named, self._hints, id="bar")

    def redraw(self) -> None:
        row = self.message
        if not row and (entry := self._timeline.counted_back(self._back)):
            after = self._timeline.state_at(self._timeline.depth_of(entry.id) + 1)
            row = ((f"{self._back} back: ", "key"), *mention_spans(mention(entry, after)))
        self._named.show_rows([((" ", "plain"), *row)])
        self._hints.show_rows(
            [tuple(span for key, word in _HINTS for span in ((f" {key} ", "key"), (f"{word} ", "dim")))]
        )

    def action_move(self, step: int) -> None:
        for back in range(self._back + step, self._back, -1 if step > 0 else 1):
            if back > 0 and self._timeline.counted_back(back):
                self._back = back
                break
        self._fight.panes.log_pane.pick(self._timeline.counted_back(self._back))

    def action_choose(self) -> None:
        self.finish(partial(amend, self._fight, self._back))

    def on_key(self, event: events.Key) -> None:
        if event.character and event.character in "123456789":
            event.stop()
            self.action_move(int(event.character) - self._back)
            self.action_choose()
