"""Exact odds, in words. Nothing here raises: where the odds are not known exactly, the line is empty.

For the app, unless `settings.odds` is off:

- Beside each action: `brief_odds(rules, state, command)`, at most 10 columns, such as `65% ~4.9`
  (to hit, or that the save fails, and the mean damage). `command` is the `UseAction` that the key would
  submit, with its targets, mods and slot.
- For the chosen action, and after a preview: `request_odds(rules, state, request)`, such as
  `hits 65% · critical 5% · ~4.9 damage · drops it 41%`. It words attacks, other actions, saves, checks and
  contests, and says when a test is as good as certain.

Lines are remembered for as long as `state` is the same object, so call these on every repaint.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tracker.analysis.odds.actions import action_outlook, save_outlook
from tracker.analysis.odds.d20_chances import Certainty, D20Chances, contest_chances, group_chance, prospect
from tracker.analysis.odds.worlds import Outlook
from tracker.errors import Refused
from tracker.model import commands as c
from tracker.model.requests import Request
from tracker.model.ruleset import RuleSet
from tracker.model.state import State
from tracker.rules.d20.setup import check_test
from tracker.rules.elements.index import index_of
from tracker.rules.elements.situation import Board
from tracker.wording.charts import percent
from tracker.wording.lines import Line, Span, line
from tracker.wording.words import joined, label, listed

_CERTAINTIES: dict[Certainty, tuple[str, str]] = {  # of an attack, and of any other test
    "always": ("cannot miss", "cannot fail"),
    "never": ("cannot hit", "cannot succeed"),
    "unless 1": ("misses only on a natural 1", "fails only on a natural 1"),
    "only 20": ("hits only on a natural 20", "succeeds only on a natural 20"),
}
_REMEMBERED = 256
_MOST_CHECKS = 60
_MOST_CONTESTANTS = 8

_Wording = Callable[[RuleSet, State, Any], Line]
_worded: dict[tuple[_Wording, object], Line] = {}
_worded_for: list[State] = []


def brief_odds(rules: RuleSet, state: State, command: c.UseAction) -> Line:
    return _remembered(_brief, rules, state, command)


def request_odds(rules: RuleSet, state: State, request: Request) -> Line:
    """Real dice have fallen already, so there are no odds on them."""
    wording = _WORDINGS.get(type(request.command))
    return _remembered(wording, rules, state, request.command) if wording and not request.typed else ()


def _remembered(wording: _Wording, rules: RuleSet, state: State, command: object) -> Line:
    if not _worded_for or _worded_for[0] is not state or len(_worded) > _REMEMBERED:
        _worded.clear()
        _worded_for[:] = [state]
    if (wording, command) not in _worded:
        try:
            _worded[wording, command] = wording(rules, state, command)
        except Refused:
            _worded[wording, command] = ()
    return _worded[wording, command]


def _amount(mean: float) -> str:
    return f"~{mean + 1e-9:.1f}" if mean < 99.95 else f"~{mean:.0f}"


def _spread(chances: Sequence[float]) -> str:
    least, most = percent(min(chances)), percent(max(chances))
    return least if least == most else f"{least.removesuffix('%')}–{most}"


def _landing(outlook: Outlook) -> list[float]:
    failures = [1 - save.success for save in outlook.saves]
    return [odds.success for odds in outlook.attacks] or failures or [odds.success for odds in outlook.checks]


def _brief(rules: RuleSet, state: State, command: c.UseAction) -> Line:
    outlook = action_outlook(rules, state, command, drops=False)
    chances = _landing(outlook)
    words = [percent(sum(chances) / len(chances))] if chances else []
    if outlook.damage is not None and outlook.harmful and outlook.damage < 9_999:
        words.append(_amount(outlook.damage) + "?" * bool(outlook.uncounted))
    return line((" ".join(words), "dim"))


def _certainty(prospects: Sequence[D20Chances], *, attack: bool = False) -> list[Span]:
    certainty, *others = {roll.certainty for roll in prospects}
    return [(_CERTAINTIES[certainty][not attack], "warning")] if certainty and not others else []


def _outlook(outlook: Outlook, targets: Sequence[int]) -> Line:
    pieces: list[Span] = []
    if attacks := outlook.attacks:
        pieces += [(f"{'each hits' if len(attacks) > 1 else 'hits'} {_spread(_landing(outlook))}", "plain")]
        pieces += _certainty(attacks, attack=True)
        if any(attack.critical for attack in attacks):
            pieces += [(f"critical {_spread([attack.critical for attack in attacks])}", "plain")]
    elif outlook.saves:
        pieces += [(f"save fails {_spread(_landing(outlook))}", "plain"), *_certainty(outlook.saves)]
    elif outlook.checks:
        pieces += [(f"succeeds {_spread(_landing(outlook))}", "plain"), *_certainty(outlook.checks)]
    several = len(set(targets)) > 1
    if outlook.harmful and outlook.damage is not None:
        pieces += [(f"{_amount(outlook.damage)} damage{' in all' * several}", "plain")]
        if outlook.drops is not None:
            drops = f"drops {_amount(outlook.drops)}" if several else f"drops it {percent(outlook.drops)}"
            pieces += [(drops, "plain")]
    if outlook.backlash:
        pieces += [(f"{_amount(outlook.backlash)} damage back", "plain")]
    return _parted([*pieces, *_left_out(outlook.uncounted)])


def _left_out(causes: Sequence[str]) -> list[Span]:
    return [(f"not counting {listed(causes)}", "warning")] if causes else []


def _before_checks(rules: RuleSet, state: State, creatures: Iterable[int]) -> list[Span]:
    """The odds of a check do not run the triggers that come before it."""
    borne = (index_of(rules, state.creatures[who]).triggers.get("before_test", ()) for who in creatures)
    return _left_out(list(dict.fromkeys(trigger.cause for triggers in borne for trigger in triggers)))


def _parted(pieces: Sequence[Span]) -> Line:
    return line(joined(([piece] for piece in pieces), " · "))


def _action(rules: RuleSet, state: State, command: c.UseAction) -> Line:
    return _outlook(action_outlook(rules, state, command), command.targets)


def _save(rules: RuleSet, state: State, command: c.CallSave) -> Line:
    return _outlook(save_outlook(rules, state, command), command.targets)


def _check(rules: RuleSet, state: State, command: c.CallCheck) -> Line:
    named = (state.creatures[who] for who in dict.fromkeys(command.targets))
    living = [creature for creature in named if creature.status != "dead"]
    if command.passive or command.dc is None or not 0 < len(living) <= _MOST_CHECKS:
        return ()
    prospects = [
        prospect(check_test(Board(rules, state), creature, command.attempt, command.dc))
        for creature in living
    ]
    chances = [roll.success for roll in prospects]
    pieces: list[Span] = [(f"succeeds {_spread(chances)}", "plain"), *_certainty(prospects)]
    if len(living) > 1:
        pieces += [(f"the group {percent(group_chance(chances))}", "plain")]
    return _parted([*pieces, *_before_checks(rules, state, command.targets)])


def _contest(rules: RuleSet, state: State, command: c.Contest) -> Line:
    if len(command.contestants) > _MOST_CONTESTANTS:
        return ()
    chances = dict(
        zip(
            (who for who, _ in command.contestants),
            contest_chances(Board(rules, state), command),
            strict=True,
        )
    )
    tie, likeliest = round(1 - sum(chances.values()), 12), max(chances, key=chances.__getitem__)
    pieces = [
        line(label(state.creatures[who]), f" wins {percent(chance)}") for who, chance in chances.items()
    ]
    if chances[likeliest] > 1 - 1e-12:
        pieces = [line(label(state.creatures[likeliest]), (" cannot lose", "warning"))]
    left_out = _before_checks(rules, state, chances)
    return line(joined([*pieces, line(f"tie {percent(tie)}" if tie > 0 else ""), left_out], " · "))


_WORDINGS: dict[type, _Wording] = {
    c.UseAction: _action,
    c.CallSave: _save,
    c.CallCheck: _check,
    c.Contest: _contest,
}
