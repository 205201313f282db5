"""Conditions, effects and their modifiers in words."""

from collections.abc import Iterable

from tracker.model.modifier import ALL_TESTS, Modifier
from tracker.model.ruleset import RuleSet
from tracker.model.state import Effect, Expiry, State
from tracker.wording.words import aside, capital, counted, listed, signed, term_name


def effect_name(effect: Effect) -> str:
    return f"{effect.name} {effect.level}" if effect.level else effect.name


def rounds_left(state: State, expiry: Expiry) -> int:
    """Until an expiry that is counted in rounds, or else 0. A round that has begun counts as a whole one."""
    if not expiry.round or expiry.edge == "end":
        return 0
    to_come = expiry.place in state.waiting and expiry.place not in state.delayed
    return max(expiry.round - max(state.round, 1) + to_come, 1)


def effect_tag(state: State, effect: Effect) -> str:
    """An effect and what is left of it, in brief: `poisoned 2r`, `stunned (until Ana's turn)`."""
    name, ends = effect_name(effect), []
    for expiry in effect.expiries:
        if rounds := rounds_left(state, expiry):
            name += f" {rounds}r"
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
        if expiry.round and expiry.edge == "start":
            rounds = rounds_left(state, expiry) if began is None else max(expiry.round - max(began, 1), 1)
            ends.append(counted(rounds, "round"))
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
    return "; ".join(ends)


def effect_meaning(rules: RuleSet, effect: Effect) -> str:
    """What an effect does at its level, with the conditions that it includes."""
    condition = rules.conditions.get(effect.name)
    own = (*(condition.modifiers if condition else ()), *effect.modifiers)
    holding = [each for each in own if each.level <= effect.level]
    does = [f"also {listed(condition.includes)}"] if condition and condition.includes else []
    does += [modifier_words(rules, each, effect.level) for each in holding]
    sentences = [capital("; ".join(does)) + "." if does else "", condition.about if condition else ""]
    return " ".join(filter(None, [*sentences, effect.note]))


def modifiers_words(rules: RuleSet, modifiers: Iterable[Modifier]) -> str:
    return "; ".join(modifier_words(rules, each) for each in modifiers)


_WHEN = {
    "near": "from within 5 feet",
    "far": "from beyond 5 feet",
    "melee": "in melee",
    "ranged": "at range",
    "magical": "against magic",
    "bloodied": "while bloodied",
    "able": "while able to act",
    "others": "except against its source",
}

_SCOPES = {
    "attack": "attacks",
    "save": "saves",
    "check": "checks",
    "initiative": "initiative",
    "death": "death saves",
    "concentration": "concentration saves",
    "attacked": "attacks against it",
}

# The words of each kind, and what leads in its `unless`.
_KINDS = {
    "advantage": ("advantage on {tests}", "unless"),
    "disadvantage": ("disadvantage on {tests}", "unless"),
    "bonus": ("{signed} to {tests}", "unless"),
    "fail": ("fails {tests}", "unless"),
    "critical": ("hits on it are critical", "unless"),
    "defence": ("{signed} {defence}", "unless"),
    "resist": ("resists {types}", "unless"),
    "immune": ("immune to {types}", "unless"),
    "vulnerable": ("vulnerable to {types}", "unless"),
    "damage": ("{signed} {only} damage on a hit", "unless"),
    "quality": ("its attacks are {only}", "unless"),
    "ongoing": ("takes {amount} {only} damage at the {edge} of its turn", "unless"),
    "regenerate": ("regains {amount} hp at the {edge} of its turn", "unless it took"),
    "undying": ("dies only if it starts its turn at 0 and cannot regenerate", "unless"),
    "fortitude": ("a {saves} save (DC {amount} + damage) leaves it at 1 hp instead of 0", "unless"),
    "evasion": ("{saves} saves for half: no damage on a success, half on a failure", "unless"),
    "incapacitated": ("no actions, reactions or concentration", "unless"),
    "no_actions": ("no actions or reactions", "unless"),
    "no_healing": ("cannot regain hit points", "unless"),
    "no_temp_hp": ("cannot gain temporary hit points", "unless"),
    "half_max_hp": ("half its maximum hit points", "unless"),
    "death": ("dies", "unless"),
}


def modifier_words(rules: RuleSet, modifier: Modifier, level: int = 0) -> str:
    """Such as `+1d4 to attacks and saves`. With a `level`, an amount for each level is multiplied out."""
    amount, each_level = modifier.amount, modifier.per_level
    if each_level and level and amount.lstrip("+-").isdigit():
        amount, each_level = str(int(amount) * level), False
    saves = listed(term_name(rules, each) for each in modifier.only)
    every_test = not modifier.on or set(modifier.on) == set(ALL_TESTS)
    form, unless = _KINDS[modifier.kind]
    words = form.format(
        tests=f"{saves} {'d20 tests' if every_test else listed(_SCOPES[each] for each in modifier.on)}",
        amount=amount or 0,
        signed=signed(amount),
        defence=rules.defence,
        only=listed(modifier.only),
        types=listed(modifier.only) or "all damage",
        saves=saves,
        edge="end" if modifier.when == "end" else "start",
    ).split()
    if each_level:
        words.append("for each level")
    if modifier.kind == "damage" and modifier.on:
        words.append("by its source")
    if modifier.once:
        words.append("(once)")
    if modifier.when in _WHEN:
        words.append(_WHEN[modifier.when])
    if modifier.unless:
        words.append(f"{unless} {listed(modifier.unless, 'or')}")
    return " ".join(words)
