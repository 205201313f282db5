"""The dialog of `S`: the link and its QR code, who has joined, and what the GM can do about them."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from tracker.errors import Refused
from tracker.remote.web import control
from tracker.remote.web.addresses import next_address
from tracker.remote.web.app_link import AppLink
from tracker.remote.web.qr import qr_rows
from tracker.ui.dialogs.base import Box, Dialog
from tracker.ui.panes.base import Group, Pane
from tracker.ui.rows import Row, joined, over, spread, wrap, wrap_all
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.fight.phones_requests import accept, first_waiting

_LEAST_HEIGHT = 12
_AROUND = 6  # rows of the window that the frame and the link take


class PhonesPanel(Dialog):
    BINDINGS = [
        Binding("l", "listen", priority=True),
        Binding("y", "accept", priority=True),
        Binding("n", "decline", priority=True),
        Binding("t", "accept_and_trust", priority=True),
        Binding("space", "trust", priority=True),
        Binding("D", "drop", priority=True),
        Binding("C", "change_code", priority=True),
        Binding("c", "copy", priority=True),
        Binding("s", "ssh", priority=True),
        Binding("x", "stop", priority=True),
        Binding("down,j", "move(1)", priority=True),
        Binding("up,k", "move(-1)", priority=True),
        Binding("enter,q", "close", priority=True),
    ]

    def __init__(self, screen: FightControls, link: AppLink) -> None:
        super().__init__()
        self._fight, self._link = screen, link
        self._device: int | None = None  # by number, so that no phone's coming or going moves the choice
        self._drawn: tuple[str, int] = ("", 0)

    def compose(self) -> ComposeResult:
        self._code, self._text, self._foot = Static(id="qr"), Pane(ground="popup"), Pane(ground="popup")
        self._beside = Group(self._code, self._text, id="beside")
        self._box = Box("The players' phones", self._beside, self._foot)
        self._box.show_hints(
            [("c", "copy"), ("C", "change code"), ("s", "ssh"), ("x", "stop"), ("escape", "close")]
        )
        self.redraw()
        yield self._box

    @property
    def _players(self) -> tuple[control.Player, ...]:
        return self._link.status.players

    @property
    def _chosen(self) -> control.Player:
        for player in self._players:
            if player.device == self._device:
                return player
        raise Refused("Choose a device with ↑ and ↓.")

    @property
    def _waiting(self) -> control.Waiting | None:
        return first_waiting(self._fight, self._link)

    def redraw(self) -> None:
        status, room = self._link.status, self.app.size.height - _AROUND
        link = "" if status.is_local or self.tracker.cells.ascii_only else status.link
        if self._drawn != (link, room) or not link:
            self._drawn, rows = (link, room), qr_rows(link) if link else []
            self._code.display = 0 < len(rows) <= room
            self._code.update(Content("\n".join(rows)))
            self._beside.styles.height = min(room, max(len(rows), _LEAST_HEIGHT))
        self._text.show(self._rows)
        foot = wrap(self.message or ((status.link, "strong"),), min(72, self.app.size.width - 4))[:2]
        self._foot.styles.height = len(foot)
        self._foot.show_rows(foot)

    def _rows(self, width: int, height: int) -> list[Row]:
        if not self._link.status.link:
            return [(("Starting…", "dim"),)]
        top = wrap_all([*self._reach(), (), *self._request()], width, 0)
        if not self._players:
            return [*top, (("Nobody has joined yet.", "dim"),)]
        rows = []
        for player in self._players:
            is_chosen = player.device == self._device
            left = ("» " if is_chosen else "  ", "key"), (player.title, "party" if player.seat else "plain")
            row = spread(left, ((f" {player.standing}", "dim"),), width)
            rows.append(over(row, "cursor") if is_chosen else row)
        at = next((at for at, player in enumerate(self._players) if player.device == self._device), 0)
        room = max(1, height - len(top) - 1)
        keys = _keys(("↑↓", "choose"), ("space", "trust"), ("D", "drop"))
        return [*top, *rows[max(0, at - room + 1) :][:room], keys]

    def _reach(self) -> list[Row]:
        if self._link.status.is_local:
            return [
                (("Only this machine can open the link.", "warning"),),
                _keys(("l", "lets in phones on the local network, and shows the code to scan")),
            ]
        how = "Scan this" if self._code.display else "Open the link"
        return [((f"{how} on the same Wi-Fi.", "strong"),), _keys(("l", "another address, or none"))]

    def _request(self) -> list[Row]:
        if not (waiting := self._waiting):
            return []
        return [
            ((waiting.sentence, "warning"),),
            _keys(("y", "accept"), ("t", "and trust"), ("n", "decline")),
            (),
        ]

    def action_listen(self) -> None:
        self._link.send(control.Listen(next_address(self._link.status.address)))

    def action_move(self, step: int) -> None:
        if numbers := [player.device for player in self._players]:
            at = numbers.index(self._device) + step if self._device in numbers else min(step, 0)
            self._device = numbers[at % len(numbers)]

    def _asked(self) -> control.Waiting:
        if waiting := self._waiting:
            return waiting
        raise Refused("No player is waiting for an answer.")

    def action_accept(self) -> None:
        waiting = self._asked()
        if waiting.request:
            self.finish(partial(accept, self._fight, self._link, waiting))
        else:
            accept(self._fight, self._link, waiting)

    def action_decline(self) -> None:
        self._link.decide(self._asked(), "decline")

    def action_accept_and_trust(self) -> None:
        waiting = self._asked()
        self.action_accept()
        self._link.send(control.Trust(waiting.device, trusted=True))

    def action_trust(self) -> None:
        if seat := self._chosen.seat:
            self._link.send(control.Trust(self._chosen.device, not seat.trusted))
        else:
            raise Refused("That device has no character.")

    def action_drop(self) -> None:
        self._link.send(control.Drop(self._chosen.device))

    def action_change_code(self) -> None:
        self._link.send(control.NewCode())

    def action_copy(self) -> None:
        if not self._link.status.link:
            raise Refused("The server is still starting.")
        self.app.copy_to_clipboard(self._link.status.link)
        self.say("Copied, if your terminal lets programs do that.")

    def action_ssh(self) -> None:
        self.finish(partial(self._fight.run, "serve_ssh"))

    def action_stop(self) -> None:
        self.finish(partial(self._fight.run, "stop_serving"))

    def on_key(self, event: events.Key) -> None:
        self.pass_on(event)

    def on_click(self, event: events.Click) -> None:
        if self.is_outside(event):
            self.action_close()


def _keys(*hints: tuple[str, str]) -> Row:
    return joined((((key, "key"), (f" {words}", "dim")) for key, words in hints), "  ")
