"""Conditions and effects in words."""

from tracker.model.ruleset import RuleSet
from tracker.model.state import Effect, Expiry, State
from tracker.wording.elements import elements_words
from tracker.wording.words import aside, capital, listed, term_name, time_words


def effect_name(effect: Effect) -> str:
    name = f"in {effect.name}" if effect.inside else effect.name
    return f"{name} {effect.level}" if effect.level else name


def rounds_left(state: State, expiry: Expiry) -> int:
    """Until an expiry that is counted in rounds, or else 0. A round that has begun counts as a whole one."""
    rounds = state.rounds_until(expiry) if expiry.round else 0
    return 0 if expiry.edge == "end" and rounds == 1 else rounds


def effect_tag(state: State, effect: Effect) -> str:
    """An effect and what is left of it, in brief: `poisoned 2r`, `stunned (until Ana's turn)`."""
    name, ends = effect_name(effect), []
    for expiry in effect.expiries:
        if rounds := rounds_left(state, expiry):
            name += f" {time_words(rounds, brief=True)}"
        elif expiry.place is None:
            ends.append("until next round")
        elif _ends_with_this_turn(state, expiry):
            ends.append("this turn")
        else:
            turn = "next turn" if expiry.place == state.turn else "turn"
            ends.append(
                f"until {state.creatures[expiry.place].label}'s {turn}{' ends' * (expiry.edge == 'end')}"
            )
    if effect.save:
        ends.append(f"{capital(effect.save)} save {effect.dc} ends")
    return name + aside(*ends)[0]


def _ends_with_this_turn(state: State, expiry: Expiry) -> bool:
    return expiry.edge == "end" and expiry.place == state.turn and expiry.round <= state.round


def effect_ending(rules: RuleSet, state: State, effect: Effect, began: int | None = None) -> str:
    """All that will end an effect: `2 rounds; Con save DC 13 ends; Cora's concentration`.

    With `began`, as it stood in the round in which it was put on, and `state` gives only labels.
    """
    ends = []
    for expiry in effect.expiries:
        rounds = rounds_left(state, expiry) if began is None else max(expiry.round - max(began, 1), 1)
        if expiry.round and (expiry.edge == "start" or rounds > 1):
            ends.append(time_words(rounds))
        elif expiry.place is None:
            ends.append("until the next round")
        elif began is None and _ends_with_this_turn(state, expiry):
            ends.append("until this turn ends")
        else:
            ends.append(f"until {state.creatures[expiry.place].label}'s next turn {expiry.edge}s")
    if effect.save:
        ends.append(f"{term_name(rules, effect.save)} save DC {effect.dc} ends")
    if effect.concentration and effect.source is not None:
        ends.append(f"{state.creatures[effect.source].label}'s concentration")
    if effect.needs_source and effect.source is not None and not effect.inside:
        ends.append(f"while {state.creatures[effect.source].label} is {effect.needs_source}")
    return "; ".join(ends)


def effect_meaning(rules: RuleSet, effect: Effect) -> str:
    """What an effect does at its level, with the conditions that it includes."""
    condition = rules.conditions.get(effect.name)
    own = (*(condition.elements if condition else ()), *effect.elements)
    holding = [element for element in own if element.level <= effect.level]
    does = [f"also {listed(condition.includes)}"] if condition and condition.includes else []
    does += filter(None, [elements_words(rules, holding, effect.level, inside=effect.inside)])
    sentences = [capital("; ".join(does)) + "." if does else "", condition.about if condition else ""]
    return " ".join(filter(None, [*sentences, effect_note(effect)]))


def effect_note(effect: Effect) -> str:
    return ", ".join(
        filter(None, ("" if effect.escape is None else f"escape DC {effect.escape}", effect.note))
    )
