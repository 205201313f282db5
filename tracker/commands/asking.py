"""A roll that is being asked for. The GM answers it, or first takes a reaction to what has happened."""

from string import ascii_lowercase

from msgspec.structs import replace

from tracker.commands.parser import parse
from tracker.commands.real_dice import gives_totals, is_for_all, read_answer
from tracker.commands.scene import Scene
from tracker.commands.verbs import AMENDING
from tracker.dice import Typed
from tracker.dice.sources import key_of_the_like
from tracker.errors import Refused
from tracker.grammar.words import Words
from tracker.model.amendments import Amendment, AnyAmendment, Reface
from tracker.model.commands import NextTurn
from tracker.model.requests import Request
from tracker.model.ruleset import RuleSet
from tracker.rules.amendments.offers import Offer, reactions_first, tests_in
from tracker.rules.resolve import Paused
from tracker.wording.amendments import amendment_words
from tracker.wording.lines import Line, line
from tracker.wording.prompts import question, so_far_lines

_MOST_OFFERS = 5


class Asking:
    def __init__(self, rules: RuleSet, request: Request, paused: Paused) -> None:
        self._rules, self._request, self._paused = rules, request, paused
        self.totals = gives_totals(paused.state.creatures[paused.roller], paused.role)
        self.question = question(rules, paused, totals=self.totals)
        self.facts = so_far_lines(rules, paused)
        offers = (
            []
            if paused.in_the_past
            else reactions_first(rules, paused.before, paused.state, paused.so_far, paused.roller)
        )
        self._offers = dict(zip(ascii_lowercase, offers[:_MOST_OFFERS], strict=False))

    def offer_lines(self) -> list[Line]:
        return [
            line((f"{letter}{' N' * bool(offer.needs)}", "warning"), f" {offer.label}")
            for letter, offer in self._offers.items()
        ]

    def hint_lines(self) -> list[Line]:
        """When this roll is likely to be asked for again and again: an area's damage, or each dart's."""
        paused, command = self._paused, self._request.command
        many = command == NextTurn(group=True) or len(getattr(command, "targets", ())) > 1
        again = not tests_in(paused.events) and any(key.endswith(paused.role) for key in paused.fallen)
        if not (paused.role.endswith("damage") and (again or (many and "~" in paused.key))):
            return []
        return [line(("N all", "warning"), " One roll for this and all the rest")]

    def key_for(self, text: str) -> str:
        """Under which the answer is kept."""
        paused = self._paused
        if not is_for_all(text):
            return paused.key
        entry = paused.key.partition("@")[0] + "@" if paused.in_the_past else ""
        return entry + key_of_the_like(paused.expression, paused.key, paused.roller)

    def read(self, text: str) -> tuple[tuple[Typed, ...] | Request, str]:
        """The answer, or else the request again with a reaction in it; and in words how it is taken."""
        words = Words(text)
        if offer := self._offers.get(words.peek()):
            words.take()
            amendment = self._filled_in(offer, words)
        elif words.peek() in AMENDING and not self._paused.in_the_past:
            command = parse(text, Scene(self._rules, self._paused.state, self._paused.so_far)).command
            if isinstance(command, Reface) or not isinstance(command, Amendment):
                raise Refused("Answer this roll first, and then type in the other.")
            amendment = command
        else:
            return read_answer(text, self._paused.expression, self.totals)
        amendments = (*self._request.amendments, amendment)
        who = self._paused.state.creatures[amendment.who].label if amendment.who else "It"
        said = f"First, {who} {amendment_words(self._rules, amendment)}."
        return replace(self._request, typed=(), amendments=amendments, fallen=self._paused.fallen), said

    def _filled_in(self, offer: Offer, words: Words) -> AnyAmendment:
        amendment = offer.amendment
        if offer.needs:
            amendment = replace(amendment, defence=words.number(f"what it adds to {self._rules.defence}", 0))
        words.finish()
        return amendment
