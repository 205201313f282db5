"""A screen that creatures can be added to: a fight, or an encounter that is being built."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.ui.keys import Key
from tracker.ui.rows import Row
from tracker.ui.screens.base import TrackerScreen

if TYPE_CHECKING:
    from tracker.library.save import PartyLink

ADDING = (
    Key("bestiary", "b", "Search the bestiary", words="monster library find add"),
    Key("improvise", "N", "Make up a creature", words="new npc monster homebrew custom"),
    Key("party", "M", "Add party members or a saved party", words="player character pc hero"),
    Key("paste", "Y", "Paste a stat block", words="import file pdf json csv"),
)


class Host(TrackerScreen):
    SAVES_PARTY: ClassVar[str]  # the name of that key

    @property
    def rules(self) -> RuleSet:
        raise NotImplementedError

    def enlist(self, recruits: Sequence[Recruit], link: "PartyLink | None" = None) -> None:
        """As one step to undo, with the cursor on the first of them. `link` is the party they come from."""
        raise NotImplementedError

    def party_blocks(self) -> dict[int, Creature]:
        """The stat blocks of those on the party's side, by a number that `renew` takes."""
        raise NotImplementedError

    def renew(self, number: int, creature: Creature) -> None:
        """Give one of them another stat block. Its wounds stay."""
        raise NotImplementedError

    def lineup(self) -> Sequence[Row]:
        """Who is here already, title first, to be shown while more are chosen."""
        return ()

    def welcome_newcomer(self) -> None:
        """A lone creature has just been pasted in."""
