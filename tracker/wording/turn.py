"""What the GM should know as a turn begins, and when the fight is over."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from tracker.model.action import Action, Attack
from tracker.model.commands import NO_MODS
from tracker.model.ruleset import RuleSet
from tracker.model.state import ACTIONS, LEGENDARY_ACTIONS, REACTION, Combatant, State
from tracker.rules.d20.setup import attack_test, distance_of
from tracker.rules.d20.stat_bonuses import attribute_behind
from tracker.rules.d20.totals import passive_score
from tracker.rules.effects.areas import areas_around
from tracker.rules.elements.pools import pools_of, remaining
from tracker.rules.elements.queries import why_helpless
from tracker.rules.elements.situation import Board, Occasion
from tracker.rules.turns.order import legendary_offers, next_up
from tracker.rules.turns.victory import experience, running_xp, winner
from tracker.wording.effects import effect_tag
from tracker.wording.lines import Line, Span, line
from tracker.wording.own_words import reworded
from tracker.wording.statblock import condition_lines, note_lines
from tracker.wording.words import (
    STATUSES,
    aside,
    counted,
    joined,
    label,
    listed,
    numbered_name,
    term_name,
)


def reminder_lines(rules: RuleSet, state: State, *, brief: bool = False) -> list[Line]:
    """What is easily forgotten in this turn, if anything.

    `brief` is for one line of a screen that explains conditions and offers legendary actions itself.
    """
    if state.turn is None:
        return []
    who = state.creatures[state.turn]
    lines = []
    if cause := why_helpless(rules, who):
        lines.append(line(label(who), (f" cannot act: {cause}", "warning")))
    if not (who.is_down or brief):
        lines += condition_lines(rules, state, who)
    elif not who.is_down and who.effects:
        tags = dict.fromkeys(effect_tag(state, effect) for effect in who.effects)
        lines.append(line(label(who), ": ", (", ".join(tags), "effect")))
    known = pools_of(rules, who.creature)
    used_up = (name for name, count in who.spent.items() if name in known and count >= known[name].most)
    if spent := [name for name in used_up if name != ACTIONS]:  # those are counted where they are spent
        lines.append(line(("Spent: ", "dim"), ", ".join(spent)))
    lines += note_lines(who)
    # Its turn begins with a roll, so this is the last chance to say that it has moved.
    if (coming := next_up(state)) and coming is not who and (areas := areas_around(coming)):
        lines.append(line(("Next: ", "dim"), label(coming), (f" starts in {listed(areas)}", "effect")))
    for other in state.fighters() if state.effects_made else ():
        if other.effects and other.id != who.id and (effect := other.readied):
            lines.append(line(label(other), (" is ready: ", "warning"), effect.note))
    for other, actions in () if brief else legendary_offers(rules, state):
        left = counted(remaining(rules, other, LEGENDARY_ACTIONS), "legendary action")
        names = ", ".join(action.name for action in actions)
        lines.append(line(("After this turn ", "warning"), label(other), f" has {left} to spend on: {names}"))
    return lines


def with_present_bonus(
    rules: RuleSet, state: State, who: Combatant, target: Combatant, action: Action
) -> Action:
    """For showing it, in a game where each attack of a turn is harder than the last."""
    if not rules.actions_a_turn:
        return action

    def as_now(attack: Attack) -> Attack:
        uses = (attribute_behind(rules, who.creature, attack),)
        occasion = Occasion("", action, attack, distance_of(attack, NO_MODS), action.qualities, uses=uses)
        test = attack_test(Board(rules, state), who, target, occasion, NO_MODS)
        return replace(attack, bonus=sum(term.value for term in test.terms))

    return replace(
        action, steps=tuple(as_now(step) if type(step) is Attack else step for step in action.steps)
    )


def turn_left_line(rules: RuleSet, state: State, who: Combatant) -> Line:
    """`◆◆◇ · reaction · 1 attack made`, in a game that counts actions."""
    parts: list[list[Span]] = []
    if who.id == state.turn:
        left = max(remaining(rules, who, ACTIONS), 0)
        parts.append([("◆" * left, "good"), ("◇" * (rules.actions_a_turn - left), "dim")])
    parts.append([("reaction", "plain") if remaining(rules, who, REACTION) else ("no reaction", "dim")])
    if who.id == state.turn and state.attacks:
        parts.append([(f"{counted(len(state.attacks), 'attack')} made", "warning")])
    return line(joined(parts, " · "))


def passive_line(rules: RuleSet, state: State, width: int = 1000) -> Line:
    """`Passive Perception: Ana 14, Bo 11`, best first. Empty without a party or such a skill.

    To fit everyone in `width`, the heading is shortened, and then the labels while they stay distinct.
    """
    party = [fighter for fighter in state.fighters() if fighter.side == "party" and fighter.status != "dead"]
    if not (party and rules.watchfulness):
        return ()
    scores = [(passive_score(rules, member, rules.watchfulness), member) for member in party]
    scores.sort(key=lambda pair: -pair[0])
    heading = reworded(rules, f"Passive {term_name(rules, rules.watchfulness)}: ")
    names = [member.label for _, member in scores]

    def too_long() -> bool:
        return len(heading) + sum(len(name) + len(" 10, ") for name in names) - len(", ") > width

    if too_long():
        heading = "Passive: " if "Passive" in heading else heading.partition(" ")[2]
    for letters in range(max(map(len, names)) - 1, 2, -1):
        if too_long() and len({name[:letters] for name in names}) == len(names):
            names = [name[:letters] for name in names]
    pairs = zip(names, scores, strict=True)
    return line(
        (heading, "dim"), joined([(name, "party"), (f" {score}", "strong")] for name, (score, _) in pairs)
    )


def summary_lines(rules: RuleSet, state: State) -> list[Line]:
    """Who won, how the party stands, who fell, and the XP."""
    outcome = {"party": "The party wins", "foes": "The party has fallen", None: "The fight is over"}
    lines = [
        line(
            (outcome[winner(state)], "heading"), f" after {counted(state.round, 'round')}" * bool(state.round)
        )
    ]
    party = [
        creature for creature in state.creatures.values() if creature.side == "party" and not creature.left
    ]
    standing: list[list[Span]] = []
    for member in party:
        status: list[Span] = [(" ", "plain"), STATUSES[member.status]] if member.status != "up" else []
        standing.append([label(member), (f" {member.hp}/{member.max_hp}", "plain"), *status])
    foes = [creature for creature in state.creatures.values() if creature.side == "foe"]
    groups = {
        "Party": joined(standing),
        "Defeated": _named(foe for foe in foes if foe.is_down and not foe.beaten),
        "Fled": _named(foe for foe in foes if foe.beaten == "fled"),
        "Surrendered": _named(foe for foe in foes if foe.beaten == "surrendered"),
        "Still standing": _named(foe for foe in foes if not (foe.is_down or foe.left)),
        "Left the fight": _named(foe for foe in foes if foe.left and not (foe.is_down or foe.beaten)),
    }
    lines += [line((f"{name}: ", "dim"), spans) for name, spans in groups.items() if spans]
    totals = running_xp(rules, state)
    if earned := experience(rules, state):
        each = earned * rules.xp_shares // len(totals) if totals else earned
        share = f"{each:,} each for {len(totals)}" * (each != earned)
        share = share or "for each of the party" * (len(totals) > 1)
        lines.append(line(("XP: ", "dim"), (f"{earned:,}", "strong"), aside(share)))
    if any(state.creatures[who].earned_xp for who in totals):
        alike: dict[int, list[str]] = {}
        for who, total in totals.items():
            alike.setdefault(total, []).append(state.creatures[who].label)
        parts = (
            f"{total:,} {'each' if len(alike) == 1 else 'for ' + listed(labels)}"
            for total, labels in alike.items()
        )
        lines.append(line(("XP so far: ", "dim"), "; ".join(parts)))
    return lines


def _named(creatures: Iterable[Combatant]) -> list[Span]:
    counts = Counter(who.true_form.name for who in creatures)
    return joined([(numbered_name(name, count), "foe")] for name, count in counts.items())
