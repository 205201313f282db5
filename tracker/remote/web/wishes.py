"""A player's wish as a command for their own character.

It is checked only against what their phone shows, so a refusal from here tells them nothing new. Whatever the
rules refuse later goes to the GM.
"""

from collections.abc import Sequence

from tracker.errors import Refused
from tracker.library.lookup import published_cards, ready
from tracker.library.names import choose
from tracker.model import commands as c
from tracker.model.action import DamagePart
from tracker.model.creature import Creature
from tracker.model.state import Combatant
from tracker.remote.web.control import PlayersCommand
from tracker.remote.web.messages import EndTurn, Hit, Use
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.players.own_sheet import OwnAction, OwnSheet, own_sheet

END_TURN = "End turn"


def seems_to_act(feed: PlayersFeed, who: Combatant) -> bool:
    """By the players' clock, which stands still while someone unseen acts."""
    sight, _ = feed.at_head()
    seen = sight.known(who.id)
    return feed.view.turn == seen.public_label if seen else sight.state.turn == who.id


def command_for(feed: PlayersFeed, who: Combatant, wish: Use | Hit | EndTurn) -> tuple[PlayersCommand, str]:
    """The command, and the wish in the player's own words."""
    if isinstance(wish, Hit):
        return _hit(feed, who, wish), f"{wish.total} to hit {wish.target}"
    if isinstance(wish, Use):
        return _use(feed, who, wish), " → ".join(filter(None, (wish.action, ", ".join(wish.targets))))
    if not seems_to_act(feed, who):
        raise Refused("It is not your turn.")
    return c.NextTurn(), END_TURN


def _on_the_sheet(sheet: OwnSheet, wish: Use | Hit) -> OwnAction:
    for action in sheet.actions:
        if action.name == wish.action and set(wish.options) <= set(action.options):
            if wish.slot not in (None, *_slots_for(sheet, action, wish.options)):
                raise Refused(f"You have nothing left to pay for {action.name}.")
            return action
    raise Refused("That is not on your sheet.")


def _slots_for(sheet: OwnSheet, action: OwnAction, options: tuple[str, ...]) -> Sequence[int]:
    if action.gives_slot:
        return range(1, sheet.highest_slot + 1)
    least = max((action.level, *(sheet.option_slots.get(option, 0) for option in options)))
    return [level for level in sheet.slots if 0 < least <= level]


def _hit(feed: PlayersFeed, who: Combatant, wish: Hit) -> c.AnnounceHit:
    if wish.type and wish.type not in feed.at_head()[0].rules.damage_types:
        raise Refused("This game has no such type of damage.")
    if wish.action or wish.options or wish.slot is not None:
        _on_the_sheet(own_sheet(feed, who), wish)
    return c.AnnounceHit(
        actor=who.id,
        target=in_sight(feed, wish.target).id,
        total=wish.total,
        damage=(DamagePart(str(wish.damage), wish.type),) if wish.damage else (),
        critical=wish.critical,
        mods=c.Mods(options=wish.options),
        action=wish.action,
        slot=wish.slot,
    )


def _use(feed: PlayersFeed, who: Combatant, wish: Use) -> c.UseAction:
    sheet = own_sheet(feed, who)
    action = _on_the_sheet(sheet, wish)
    too_few = wish.points is not None and not 0 < action.least_points <= wish.points
    if sheet.actions.index(action) in sheet.spent or too_few:
        raise Refused(f"You have nothing left to pay for {action.name}.")
    if not bool(action.targets and not action.area) <= len(wish.targets) <= action.targets:
        raise Refused(f"Choose {'more' if not wish.targets else 'fewer'} targets for {action.name}.")
    form = _published(feed, wish.into) if action.takes_creature else None
    advantage, disadvantage = wish.edge > 0, wish.edge < 0
    anyones = {common.name: common for common in feed.at_head()[0].rules.actions}
    return c.UseAction(
        actors=(who.id,),
        action=action.name,
        targets=tuple(in_sight(feed, label).id for label in wish.targets),
        mods=c.Mods(advantage, disadvantage, options=wish.options, points=wish.points, form=form),
        slot=wish.slot,
        spell=None if action.name in who.creature.actions_by_name else anyones[action.name],
    )


def _published(feed: PlayersFeed, name: str) -> Creature:
    """Never one of the GM's own, whose very name may be a secret."""
    rules = feed.at_head()[0].rules
    cards = published_cards(rules)
    return ready(rules, cards[choose(name, cards, lambda key: cards[key].heading.name, "creature")])


def in_sight(feed: PlayersFeed, label: str) -> Combatant:
    """By the players' label. One that is hidden and one that never was get the same answer."""
    sight, _ = feed.at_head()
    for who in sight.state.fighters():
        if (seen := sight.known(who.id)) and seen.public_label == label:
            return who
    raise Refused("You see nobody of that name.")
