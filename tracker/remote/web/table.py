"""Who plays whom, what they have asked for, and what the GM has said to it. It knows no sockets."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from tracker.commands import Scene
from tracker.commands.preview import preview
from tracker.dice import Total, Typed
from tracker.errors import Refused, TrackerError
from tracker.model.commands import NextTurn
from tracker.model.requests import Request
from tracker.model.state import Combatant
from tracker.remote.web import control, messages
from tracker.remote.web.control import Seat
from tracker.remote.web.devices import Device, Remembered, new_ticket
from tracker.remote.web.fight import ServedFight
from tracker.remote.web.roll_call import RollCall
from tracker.remote.web.wishes import END_TURN, command_for, in_sight, seems_to_act
from tracker.rules.elements.queries import why_helpless
from tracker.text import printable
from tracker.wording.prompts import so_far_lines

MOST_WISHES = 3  # of one device that wait for the GM
MOST_WAITING = 48
_numbers = count(1)


@dataclass(eq=False)
class Proposal:
    """A character that is asked for, which would be its `seat`, or a `command` from that seat."""

    device: Device
    own_words: str
    words: str  # for the GM
    seat: Seat
    command: control.PlayersCommand | None = None
    who: int | None = None  # who would do it
    turn: tuple[int, int | None] | None = None  # the one that it would end
    accepted: bool = False
    remark: str = ""
    id: int = field(default_factory=lambda: next(_numbers))


class _Running(NamedTuple):
    """An accepted command that waits for rolls."""

    proposal: Proposal
    call: RollCall
    head: int  # at which they were asked for


class Table:
    def __init__(
        self, fight: ServedFight, remembered: Remembered, report: Callable[[control.Report], object]
    ) -> None:
        self.fight, self.remembered, self._report = fight, remembered, report
        self.devices = {digest: Device(digest) for digest in remembered.seats}
        self.proposals: list[Proposal] = []
        self.busy = control.Busy()
        self._running: _Running | None = None
        self._submitted = 0
        self._ask_ids: dict[str, str] = {}  # a roll's key holds creatures' ids, so a phone gets one of these

    # Devices

    def join(self, digest: str, address: str) -> Device:
        device = self.devices.setdefault(digest, Device(digest))
        device.address = address
        device.connections += 1
        return device

    def part(self, device: Device) -> None:
        device.connections -= 1

    def seat_of(self, device: Device) -> Seat | None:
        return self.remembered.seats.get(device.digest)

    def character_of(self, device: Device) -> Combatant | None:
        seat = self.seat_of(device)
        return seat.found_in(self.fight.feed.at_head()[0]) if seat else None

    def proposals_of(self, device: Device) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.device is device]

    def own_words_of(self, device: Device) -> list[str]:
        """A turn that was ended seems to wait for as long as the players' clock shows it: see `_propose`."""
        words = [proposal.own_words for proposal in self.proposals_of(device) if not proposal.turn]
        return words + [END_TURN] * device.has_ended_turn

    def trust(self, device: Device, trusted: bool) -> None:
        if seat := self.seat_of(device):
            self.remembered.seats[device.digest] = replace(seat, trusted=trusted)
            self.remembered.save()

    def unseat(self, device: Device) -> None:
        self.proposals = [proposal for proposal in self.proposals if proposal.device is not device]
        if self.remembered.seats.pop(device.digest, None):
            self.remembered.save()

    def catch_up(self) -> bool:
        """With the journal, and into the GM's next fight. False if nothing had changed."""
        trouble = self.fight.trouble
        if not self.fight.poll():
            return False
        if self.fight.trouble and not trouble:
            self._report(control.Notice(f"The players' page stands still. {self.fight.trouble}"))
        if (latest := self.fight.latest()) is not self.fight:
            self.show(latest)
        return True

    def show(self, fight: ServedFight) -> None:
        self.fight = fight
        for device in self.devices.values():
            device.has_ended_turn = False
        self.proposals = [proposal for proposal in self.proposals if not proposal.command]

    # What players wish

    def hear(self, device: Device, wish: messages.Wish) -> None:
        if wish.ticket != device.ticket:
            return
        device.ticket = new_ticket()
        try:
            if isinstance(wish, messages.Leave):
                self.unseat(device)
            elif isinstance(wish, messages.Withdraw):
                self._withdraw(device)
            elif len(self.own_words_of(device)) >= MOST_WISHES or len(self.proposals) >= MOST_WAITING:
                raise Refused("The GM has yet to answer what was sent before.")
            elif isinstance(wish, messages.Take):
                self._ask_for_character(device, wish)
            else:
                self._propose(device, wish)
        except Refused as refusal:
            device.tell(str(refusal))

    def _withdraw(self, device: Device) -> None:
        """Not a command whose dice are being rolled, or a bad roll could be taken back."""
        running = self._running and self._running.proposal
        self.proposals = [kept for kept in self.proposals if kept.device is not device or kept is running]
        device.has_ended_turn = any(kept.turn for kept in self.proposals_of(device))

    def _ask_for_character(self, device: Device, wish: messages.Take) -> None:
        feed, player = self.fight.feed, printable(wish.player).strip()
        who = in_sight(feed, wish.label)
        if not (player and feed.at_head()[0].in_party(who.id)):
            raise Refused("Give your name, and choose one of the party.")
        if any(not proposal.command for proposal in self.proposals_of(device)):
            return
        seats = self.remembered.seats.values()
        holder = next((seat.player for seat in seats if seat.found_in(feed.at_head()[0]) == who), "")
        self.proposals.append(
            Proposal(
                device,
                own_words=f"Play {wish.label}",
                words=f"{player} asks to play {who.true_form.name}",
                seat=Seat(player, who.true_form.name, who.label),
                remark=f"in place of {holder}" if holder else "",
            )
        )

    def _propose(self, device: Device, wish: messages.Use | messages.Hit | messages.EndTurn) -> None:
        seat, who, session = self.seat_of(device), self.character_of(device), self.fight.session
        if not (seat and who):
            raise Refused("You have no character in this fight.")
        command, own_words = command_for(self.fight.feed, who, wish)
        request, state = Request(command, by=seat.player), session.state
        in_turn, earlier = state.turn == who.id, self.proposals_of(device)
        words = f"{seat.player}: {preview(request, Scene.at_head(session.timeline))}"
        proposal = Proposal(device, own_words, words, seat, command, who=who.id)
        if isinstance(command, NextTurn):
            device.has_ended_turn = True
            # The players' clock stands still while someone unseen acts, and that turn is not theirs to end.
            if not in_turn or any(waiting.turn for waiting in earlier):
                return
            proposal.words, proposal.turn = (
                f"{seat.player} ends {who.label}'s turn",
                (state.round, state.turn),
            )
        elif cause := why_helpless(session.rules, who):  # an announced hit is never refused for that
            proposal.remark = f"{who.label} is {cause}"
        is_routine = in_turn and not proposal.remark and all(waiting.accepted for waiting in earlier)
        proposal.accepted = seat.trusted and is_routine
        self.proposals.append(proposal)

    # What the GM says to it

    def decide(self, number: int, verdict: control.Verdict) -> None:
        proposal = next((proposal for proposal in self.proposals if proposal.id == number), None)
        if verdict == "done":
            self.proposals = [kept for kept in self.proposals if kept is not proposal]
            return
        if proposal is None:
            raise Refused("That request has been taken back, or has lapsed.")
        if verdict == "decline":
            self._decline(proposal)
        elif not proposal.command:
            self._seat(proposal.device, proposal.seat)
        else:
            proposal.accepted = True
        if verdict == "trust":
            self.trust(proposal.device, trusted=True)

    def _decline(self, proposal: Proposal) -> None:
        self.proposals.remove(proposal)
        if proposal.turn:
            proposal.device.has_ended_turn = False
        proposal.device.tell(f"The GM did not take it: {proposal.own_words}")

    def _seat(self, device: Device, seat: Seat) -> None:
        for other in self.devices.values():
            held = self.seat_of(other)
            if held and other is not device and (held.character, held.label) == (seat.character, seat.label):
                self.unseat(other)
                other.tell("The GM has given your character to another device.")
        self.unseat(device)
        self.remembered.seats[device.digest] = seat
        self.remembered.save()

    # Rolls

    @property
    def rolls(self) -> tuple[control.Roll, ...]:
        """The rolls that phones are asked for now. The GM's own command comes first."""
        return self.busy.rolls or (tuple(self._running.call.rolls) if self._running else ())

    def ask_of(self, device: Device) -> tuple[str, control.Roll] | None:
        who = self.character_of(device) if self.rolls else None
        for roll in self.rolls:
            if who and roll.who == who.id and roll.shown:
                return self._ask_ids.setdefault(f"{self.busy.call} {roll.key}", new_ticket()), roll
        return None

    def rolled(self, device: Device, said: messages.Rolled) -> None:
        ask, seat = self.ask_of(device), self.seat_of(device)
        if not (ask and seat and ask[0] == said.ask and ask[1].answer is None and ask[1].shown):
            return
        roll, dice = ask[1], 1 + abs(ask[1].shown.edge)
        typed: tuple[Typed, ...] = said.faces if said.total is None else (Total(said.total),)
        if typed and not (roll.totals if said.total is not None else len(said.faces) == dice):
            device.tell("That does not fit the roll that is asked for.")
        elif self.busy.rolls:
            self._report(control.Answered(self.busy.call, roll.key, seat.player, typed))
        elif self._running:
            self._running.call.answer(roll.key, typed, seat.player)

    def answer_for_them(self, order: control.Answer) -> None:
        if self._running and order.for_all:
            self._running.call.answer_the_like(order.key, order.typed)
        elif self._running and order.key:
            self._running.call.answer(order.key, order.typed)
        elif self._running:
            self._running.call.roll_the_rest()

    # Getting on with it

    def settle(self) -> None:
        """After any change: do what has been accepted, as far as the rolls allow."""
        while True:
            state = self.fight.session.state
            self.proposals = [
                kept for kept in self.proposals if kept.turn in (None, (state.round, state.turn))
            ]
            if self._running and self._running.proposal not in self.proposals:
                self._running = None
            accepted = (proposal for proposal in self.proposals if proposal.accepted)
            proposal = self._running.proposal if self._running else next(accepted, None)
            if proposal is None or self.busy.holds or self.fight.trouble or not self._run(proposal):
                break
        if not self.rolls:
            self._ask_ids.clear()
        for device in self.devices.values():
            device.has_ended_turn = device.has_ended_turn and self._seems_to_wait(device)
        waiting = {proposal.device for proposal in self.proposals}
        self.devices = {
            digest: device
            for digest, device in self.devices.items()
            if device.connections or device in waiting or digest in self.remembered.seats
        }

    def _seems_to_wait(self, device: Device) -> bool:
        who = self.character_of(device)
        if not (who and seems_to_act(self.fight.feed, who)):
            return False
        is_asked = any(proposal.turn for proposal in self.proposals_of(device))
        return is_asked or self.fight.session.state.turn != who.id

    def _run(self, proposal: Proposal) -> bool:
        """Whether it is over, one way or the other."""
        assert proposal.command
        session, request = self.fight.session, Request(proposal.command, by=proposal.seat.player)
        _, call, head = self._running or (proposal, RollCall(session, request, {}), -1)
        if head != session.timeline.head or not call.missing:
            call.session = session
            call.advance(self.fight.feed, self.remembered.seats.values())
            self._running = _Running(proposal, call, session.timeline.head)
        if call.rolls:
            return False
        self._running = None
        try:
            self.fight.submit(request, call.answers)
        except TrackerError as error:  # its words are for the GM alone
            proposal.remark = str(error)
            for later in self.proposals_of(proposal.device):
                later.accepted = False
        else:
            self.proposals.remove(proposal)
            self._submitted += 1
        return True

    def status(self, link: str, address: str) -> control.Status:
        turn, running = self.fight.session.state.turn, self._running
        paused = running.call.paused if running else None
        waiting = (
            control.Waiting(
                id=proposal.id,
                device=proposal.device.number,
                words=proposal.words,
                command=proposal.command,
                by=proposal.seat.player,
                turn=proposal.turn,
                remark=proposal.remark or "out of turn" * (proposal.who not in (None, turn)),
            )
            for proposal in self.proposals
            if not proposal.accepted
        )
        return control.Status(
            link=link,
            address=address,
            journal=str(self.fight.path),
            players=tuple(
                control.Player(device.number, seat, device.address if device.connections else "")
                for device in self.devices.values()
                if (seat := self.seat_of(device)) or device.connections
            ),
            waiting=tuple(waiting),
            calling=running.proposal.words if running else "",
            so_far=tuple(so_far_lines(self.fight.session.rules, paused)) if paused else (),
            rolls=tuple(running.call.rolls) if running else (),
            accepted=sum(proposal.accepted for proposal in self.proposals),
            submitted=self._submitted,
        )
