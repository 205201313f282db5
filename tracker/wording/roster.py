"""The initiative list as sentences, for plain mode and screen readers."""

from itertools import groupby

from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.elements.queries import defence_of
from tracker.rules.turns.order import HORDE, group_key
from tracker.wording.effects import effect_tag
from tracker.wording.lines import Line, line
from tracker.wording.words import gathered, label


def roster_lines(rules: RuleSet, state: State) -> list[Line]:
    everyone = state.in_order()
    if not everyone:
        return [line(f"Nobody is here yet. Try: add 4 Grunt {rules.defence.lower()} 13 hp 11")]
    heading = f"Round {state.round}." if state.round else "Not begun: type start."
    lines = [line((heading, "heading"))]
    for _, run in groupby(everyone, lambda who: group_key(rules, who)):
        members = list(run)
        alike: dict[tuple[str, int], list[Combatant]] = {}  # in a horde, those who stand alike share a line
        for who in members:
            apart = len(members) < HORDE or who.id == state.turn
            alike.setdefault((_facts(rules, state, who), who.id * apart), []).append(who)
        for (facts, _), those in alike.items():
            turn = " (its turn)" * (those[0].id == state.turn)
            lines.append(line(gathered(map(label, those)), f"{turn}: ", facts))
    return lines


def _facts(rules: RuleSet, state: State, who: Combatant) -> str:
    facts = [] if who.name == who.label else [who.name]
    facts += [] if who.initiative is None else [f"initiative {who.initiative}"]
    if who.side != "lair":
        temp = f" +{who.temp_hp}" if who.temp_hp else ""
        facts += [who.side, f"{who.hp}/{who.max_hp}{temp} hp", f"{rules.defence} {defence_of(rules, who)}"]
    facts += [who.status] * (who.status != "up") + ["hidden"] * who.hidden
    facts += [effect_tag(state, effect) for effect in who.effects]
    facts += [f"concentrating on {who.concentrating}"] if who.concentrating else []
    return ", ".join(facts)
