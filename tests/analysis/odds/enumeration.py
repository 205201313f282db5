"""Every way that the dice of a command can fall, through the real resolver."""

from collections import Counter
from functools import cache

from tracker.dice import roll_with
from tracker.rules.resolve import resolve


def every_path(run):
    """`run(choose)` for each series of choices, where `choose` takes (choice, chance) pairs."""
    pending = [()]
    while pending:
        path, made = pending.pop(), []

        def choose(choices, path=path, made=made):
            if len(made) >= len(path):
                pending.extend((*(i for i, _ in made), index) for index in range(1, len(choices)))
            index = path[len(made)] if len(made) < len(path) else 0
            made.append((index, choices[index][1]))
            return choices[index][0]

        result, chance = run(choose), 1.0
        for _, each in made:
            chance *= each
        yield chance, result


@cache
def rolls_of(expression):
    """One real roll for each total, with the chance of that total."""

    def roll(choose):
        return roll_with(expression, lambda sides: choose([(n + 1, 1 / sides) for n in range(sides)]))

    chances, examples = Counter(), {}
    for chance, each in every_path(roll):
        chances[each.total] += chance
        examples[each.total] = each
    return [(examples[total], chance) for total, chance in chances.items()]


class ChosenDice:
    def __init__(self, choose):
        self.roll = lambda expression, key, roller: choose(rolls_of(expression))


def outcomes(rules, state, command):
    """(chance, (events, state)) for each."""
    return list(every_path(lambda choose: resolve(rules, state, command, ChosenDice(choose))))
