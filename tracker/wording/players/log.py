"""The players' log. Events add only who did what and the party's own numbers; the rest is what changed
between two allow-listed sights, so nothing is said that the players' list does not also show.
"""

from collections.abc import Sequence
from typing import Literal

from tracker.model import events as e
from tracker.model.base import Record
from tracker.model.state import Beaten
from tracker.rules.turns.order import HORDE
from tracker.wording.arithmetic import contest_verdict, title_of, verdict
from tracker.wording.lines import Role, Span
from tracker.wording.log_rows import Row, Rows
from tracker.wording.own_words import reworded
from tracker.wording.players.allow_list import AllowList, Health, Seen, Vitals
from tracker.wording.players.effects import PublicEffects
from tracker.wording.words import STATUSES, aside, death_saves, gathered, joined, side_role

HEALTH_ROLES: dict[Health, Role] = {
    "unhurt": "good",
    "hurt": "warning",
    "bloodied": "damage",
    "down": "death",
}


class Deed(Record):
    """A roll, a wound or a cure as far as the players saw it. Creatures go by their public labels."""

    kind: Literal["attack", "save", "check", "damage", "healing", "roll"]
    who: str = ""  # empty if it was nobody that they could see
    name: str = ""
    target: str = ""
    faces: tuple[int, ...] = ()
    natural: int | None = None
    total: int | None = None
    success: bool | None = None
    critical: bool = False
    fumble: bool = False


class PublicLog:
    """Words one stretch of an entry's events."""

    def __init__(self, before: AllowList, after: AllowList, effects: PublicEffects) -> None:
        self.before, self.sight, self._effects = before, after, effects
        self.rows = Rows(self.label)
        self.deeds: list[Deed] = []
        self._action: e.ActionUsed | None = None  # not yet announced
        self._rolled: e.DamageRolled | None = None
        self._saved: set[int | None] = set()
        self._veiled: set[str] = set()  # the triggers of hidden and disguised creatures, by name
        self._unseen: tuple[str, ...] = ()  # how the keys of hidden creatures' triggers' rolls begin
        self._misses: dict[Row, tuple[int, Span]] = {}  # each with its length, and whose it is
        self.said: list[str] = []
        self.rested = False
        self.beaten: dict[int, Beaten] = {}
        self._told: dict[int, tuple[int, ...]] = {}  # the hit points last given for a party member

    def label(self, who: int | None) -> Span:
        found = self.sight.known(who) or self.before.known(who)
        return (found.public_label, side_role(found.side)) if found else ("", "plain")

    def tell_event(self, event: e.Event) -> None:
        if type(event) is e.Tested:
            self._tested(event)
        elif type(event) is e.DamageTaken:
            self._damage_taken(event)
        elif type(event) is e.DamageRolled:
            self._rolled = event
        elif type(event) is e.Healed:
            self._healed(event)
        elif type(event) is e.ActionUsed:
            self._announce()
            self._action = event
            self._saved.clear()
        elif type(event) is e.Triggered and not self.sight.is_undisguised(event.who):
            self._veiled.add(event.cause)
            if not self.sight.known(event.who):
                self._unseen += (event.key.partition("/")[0],)
        elif type(event) is e.DiceRolled and (event.purpose, event.who, event.name) == ("roll", None, ""):
            self.rows.add(("The GM rolls ", "plain"), (str(event.roll.total), "strong"))
            self.deeds.append(Deed("roll", total=event.roll.total))
        elif type(event) is e.Noted and event.public:
            self.rows.add(("GM: ", "warning"), (event.text, "strong"))
            self.said.append(event.text)
        elif type(event) is e.CreatureLeft and event.beaten:
            self.beaten[event.who] = event.beaten
        elif type(event) is e.Rested and (resting := list(filter(self.sight.in_party, event.who))):
            self.rested = True
            kind = "Long" if event.long else "Short"
            self.rows.add(
                (reworded(self.sight.rules, f"{kind} rest: "), "strong"), *gathered(map(self.label, resting))
            )

    def _announce(self) -> None:
        """The line of an action that is not an attack."""
        action, self._action = self._action, None
        if action is None or not self.sight.known(action.who):
            return
        targets = [who for who in dict.fromkeys(action.targets) if self.sight.known(who)]
        others = gathered(self.label(who) for who in targets if targets != [action.who])
        name = action.action if self.sight.is_undisguised(action.who) else ""
        if others or (name and (targets or not action.targets)):
            arrow: Span = (" → " * bool(others), "plain")
            self.rows.add(self.label(action.who), (f" {name or 'acts'}", "strong"), arrow, *others)

    def is_public(self, test: e.Tested) -> bool:
        sight = self.sight
        if test.kind in ("passive", "initiative") or test.key.startswith(self._unseen):
            return False
        if any(who is not None and not sight.known(who) for who in (test.who, test.against)):
            return False
        if test.kind == "attack":
            return True
        if test.kind == "check":
            return sight.in_party(test.who) or sight.in_party(test.against)
        if test.against is not None:
            return True
        if self._effects.conceals(test.who, test.cause):
            return False
        if sight.in_party(test.who):
            return test.cause in ("", "concentration") or test.cause in sight.rules.conditions
        return not test.cause and test.name != "death"

    def _tested(self, test: e.Tested) -> None:
        self._saved.discard(test.against)
        if test.kind == "save" and test.success:
            self._saved.add(test.who)
        if test.kind == "attack":
            self._action = None
        self._announce()
        if not self.is_public(test):
            return
        own = self.sight.in_party(test.who)
        name = title_of(self.sight.rules, test)
        if test.kind == "attack" and not self.sight.is_undisguised(test.who):
            name = ""
        # Of another's roll, only what the table would see: a hit, a critical hit or a miss.
        critical = test.critical and (own or test.kind == "attack")
        is_maneuver = test.kind == "check" and test.cause and not test.contest  # its heading has the target
        deed = Deed(
            "attack" if test.kind == "attack" else "save" if test.kind == "save" else "check",
            who=self.label(test.who)[0],
            name=name,
            target="" if is_maneuver else self.label(test.against)[0],
            # Only the die that counts: a second one, or the lack of it, would show a secret edge.
            faces=(test.natural,) if own and test.natural is not None else (),
            natural=test.natural if own else None,
            total=self._open_total(test) if own else None,
            success=test.success,
            critical=critical,
            fumble=test.fumble and own,
        )
        self.deeds.append(deed)
        self._add_test(test, deed)

    def _conceals(self, who: int | None, cause: str) -> bool:
        return cause in self._veiled or self._effects.conceals(who, cause)

    def _open_total(self, test: e.Tested) -> int | None:
        """The total as its player would work it out, knowing of no secret effect."""
        if test.total is None:
            return None
        return test.total - sum(term.value for term in test.terms if self._conceals(test.who, term.source))

    def _add_test(self, test: e.Tested, deed: Deed) -> None:
        spans: list[Span] = [
            self.label(test.who),
            (f" {deed.name or 'attack'}" if deed.who else "Attack", "strong"),
        ]
        subject, outcome = test.who, verdict(self.sight.rules, deed)
        if test.kind == "attack":
            subject = test.against
            spans += [(" → ", "plain"), self.label(subject)]
        elif test.kind == "check" and deed.target:
            spans += [(" against ", "plain"), self.label(test.against)]
            outcome = contest_verdict(deed)
        elif test.cause == "concentration":
            spans.append(aside(test.cause))
        number: list[Span] = []
        if deed.total is not None:
            added = deed.total - (deed.natural or deed.total)
            number = [(f"{deed.natural} {added:+} = " if added else "", "dim"), (str(deed.total), "strong")]
        result = joined([number, [outcome] * bool(outcome[0])])
        row = self.rows.add(*spans, (": ", "plain"), *result, about=subject)
        if test.kind == "attack" and deed.who and not (test.success or self.sight.in_party(test.who)):
            self._misses[row] = len(row.spans), self.label(test.who)

    def gather_misses(self) -> None:
        """Those of a horde share a line, so that its hits stay in sight. Call it when all is told."""
        bare = {row: who for row, (told, who) in self._misses.items() if len(row.spans) == told}
        if len(missers := dict.fromkeys(bare.values())) >= HORDE:
            self.rows.without(bare)
            self.rows.add(("Missed: ", "dim"), *gathered(missers))

    def _damage_taken(self, event: e.DamageTaken) -> None:
        self._announce()
        sight = self.sight
        if not (not event.set and sight.known(event.who)):
            return
        source = None if self._effects.conceals(event.who, event.cause) else event.source
        if sight.in_party(event.who):
            harms = [(harm.amount, harm.type) for harm in event.harms]
        elif not sight.in_party(source) or not (harms := self._as_rolled(event)):
            return
        text = " + ".join(f"{amount} {kind or 'damage'}" for amount, kind in harms)
        self.rows.about(event.who).sentence((text, "damage"))
        kinds = " + ".join(kind for _, kind in harms if kind)
        total = sum(amount for amount, _ in harms)
        self.deeds.append(Deed("damage", self.label(source)[0], kinds, self.label(event.who)[0], total=total))
        if sight.in_party(event.who):
            self._hit_points(event.who, event.hp, event.max_hp, event.temp_hp)

    def _as_rolled(self, event: e.DamageTaken) -> list[tuple[int, str]]:
        """What the player knows to have rolled. The real loss would show resistances and secret effects."""
        harms = []
        for harm in event.harms:
            parts = [part for part in (self._rolled.parts if self._rolled else ()) if part.type == harm.type]
            secret = [
                part.amount
                for part in parts
                if any(self._conceals(bearer, part.source) for bearer in (event.source, event.who))
            ]
            if not secret or len(secret) < len(parts):
                halved = event.who in self._saved and {"half", "evasion"} & {*harm.changes}
                harms.append((max(harm.rolled - sum(secret), 0) // (2 if halved else 1), harm.type))
        return harms

    def _healed(self, event: e.Healed) -> None:
        self._announce()
        if event.amount and not event.set and self.sight.in_party(event.who):
            self.rows.tell(event.who, (f"healed {event.amount}", "good"))
            healer, patient = self.label(event.source)[0], self.label(event.who)[0]
            self.deeds.append(Deed("healing", healer, target=patient, total=event.amount))

    def _hit_points(self, who: int, hp: int, max_hp: int, temp_hp: int) -> None:
        self._told[who] = hp, max_hp, temp_hp
        self.rows.hit_points(who, hp, max_hp, temp_hp)

    def tell_changes(self, changes: Sequence[tuple[int, Seen | None, Seen | None]]) -> None:
        """Joining and being revealed read the same, and so do leaving and hiding."""
        self._announce()
        for who, old, new in changes:
            if new is None:
                self.rows.tell(who, (self.beaten.get(who, "gone"), "plain"))
            elif old is None:
                self.rows.tell(who, ("in sight", "plain"), aside(new.name if new.name != new.label else ""))
            else:
                self._changed(who, old, new)

    def _changed(self, who: int, old: Seen, new: Seen) -> None:
        tell = self.rows.tell
        if (old.label, old.name) != (new.label, new.name):
            tell(who, (f"{new.name}, who was {old.label}", "warning"))
        if old.side != new.side:
            tell(who, ("changes sides", "warning"))
        if old.vitals and new.vitals:
            self._vitals_changed(who, old.vitals, new.vitals)
        elif new.health and new.health != old.health:
            tell(who, ("DOWN" if new.health == "down" else new.health, HEALTH_ROLES[new.health]))
        gained, lost = self._effects.difference(who, old.conditions, new.conditions)
        for name in gained:
            tell(who, (name, "effect"))
        if not new.is_out:
            staying = {name.rstrip("0123456789") for name in gained}  # at another level
            for name in lost:
                if name.rstrip("0123456789") not in staying:
                    tell(who, (name, "effect"), (" ends", "plain"))

    def _vitals_changed(self, who: int, old: Vitals, new: Vitals) -> None:
        tell = self.rows.tell
        if self._told.get(who, (old.hp, old.max_hp, old.temp_hp)) != (new.hp, new.max_hp, new.temp_hp):
            self._hit_points(who, new.hp, new.max_hp, new.temp_hp)
        saves = new.death_successes, new.death_failures
        if any(saves) and saves != (old.death_successes, old.death_failures):
            tell(who, (f"at {death_saves(*saves)}", "warning"))
        if new.status != old.status:
            tell(who, STATUSES[new.status])
        if new.concentrating != old.concentrating:
            tell(who, ("concentrating" if new.concentrating else "loses concentration", "effect"))
