"""The initiative list as sentences, for plain mode and screen readers."""

from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, State
from tracker.rules.elements.queries import defence_of
from tracker.wording.effects import effect_tag
from tracker.wording.lines import Line, line
from tracker.wording.words import label


def roster_lines(rules: RuleSet, state: State) -> list[Line]:
    everyone = state.in_order()
    if not everyone:
        return [line(f"Nobody is here yet. Try: add 4 Grunt {rules.defence.lower()} 13 hp 11")]
    heading = f"Round {state.round}." if state.round else "Not begun: type start."
    return [line((heading, "heading")), *(_row(rules, state, each) for each in everyone)]


def _row(rules: RuleSet, state: State, who: Combatant) -> Line:
    facts = [] if who.name == who.label else [who.name]
    facts += [] if who.initiative is None else [f"initiative {who.initiative}"]
    if who.side != "lair":
        temp = f" +{who.temp_hp}" if who.temp_hp else ""
        facts += [who.side, f"{who.hp}/{who.max_hp}{temp} hp", f"{rules.defence} {defence_of(rules, who)}"]
    facts += [who.status] * (who.status != "up") + ["hidden"] * who.hidden
    facts += [effect_tag(state, each) for each in who.effects]
    facts += [f"concentrating on {who.concentrating}"] if who.concentrating else []
    return line(label(who), " (its turn): " if who.id == state.turn else ": ", ", ".join(facts))
