"""What the players may read about a condition or a roll that their view shows."""

from tracker.model.base import Record
from tracker.model.ruleset import RuleSet
from tracker.model.state import Effect
from tracker.wording.arithmetic import contest_verdict, verdict
from tracker.wording.effects import effect_meaning, effect_name
from tracker.wording.lines import Span
from tracker.wording.players.feed import Deed, PlayersFeed
from tracker.wording.words import capital

_MOST_ROLLS = 8
_LOOK_BACK = 50  # steps


class ShownRoll(Record, array_like=True):
    who: str
    what: str
    result: Span
    total: int | None = None
    natural: int | None = None


def condition_meanings(feed: PlayersFeed) -> dict[str, str]:
    """By the names in the players' list: the rule set's words, or what the party's own effect does."""
    sight, effects = feed.at_head()
    meanings = dict.fromkeys((name for row in feed.view.order for name in row.conditions), "")
    for who in sight.state.fighters() if meanings else ():
        for effect in who.effects:
            name = effect_name(effect)
            if meanings.get(name) != "" or not (effects.shows(who.id, effect) and sight.known(who.id)):
                continue
            # A foe's effect may hold its DC, and a note is the GM's.
            ours = (
                not effect.secret
                and sight.in_party(effect.source)
                and effect.name not in sight.rules.conditions
            )
            bare = Effect(0, effect.name, effect.level, effect.elements if ours else ())
            meanings[name] = effect_meaning(sight.rules, bare)
    return meanings


def last_rolls(feed: PlayersFeed) -> tuple[ShownRoll, ...]:
    """Those of the latest step that had any: its tests first, and then what they did."""
    deeds = next((step.deeds for step in feed.steps[: -_LOOK_BACK - 1 : -1] if step.deeds), ())
    ordered = sorted(deeds, key=lambda deed: deed.kind in ("damage", "healing"))
    return tuple(_shown(feed.at_head()[0].rules, deed) for deed in ordered[:_MOST_ROLLS])


def _shown(rules: RuleSet, deed: Deed) -> ShownRoll:
    if deed.kind == "roll":
        return ShownRoll("The GM", "rolls", ("", "plain"), deed.total)
    if deed.kind == "damage":
        return ShownRoll(deed.target, "is hurt", (deed.name or "damage", "damage"), deed.total)
    if deed.kind == "healing":
        return ShownRoll(deed.target, "is healed", ("healing", "good"), deed.total)
    what = capital(deed.name or deed.kind) + (f" → {deed.target}" if deed.kind == "attack" else "")
    result = contest_verdict(deed) if deed.kind == "check" and deed.target else verdict(rules, deed)
    return ShownRoll(deed.who, what, result, deed.total, deed.natural)
