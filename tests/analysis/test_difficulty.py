import pytest

from tracker.formats.rule_sets import load_rules
from tracker.model.creature import Creature
from tracker.model.state import Recruit
from tracker.wording.forecast import difficulty_line
from tracker.wording.lines import plain


def rated(levels, *foes):
    party = [Recruit(Creature("Hero", 10, 10, level=each), side="party") for each in levels]
    return plain(
        difficulty_line(
            load_rules(), [*party, *(Recruit(Creature("Foe", 10, 10, xp=xp), n) for n, xp in foes)]
        )
    )


@pytest.mark.parametrize(
    ("xp", "grade"), [(200, "low"), (201, "moderate"), (400, "high"), (401, "beyond high")]
)
def test_the_grade_is_the_lowest_budget_that_is_not_exceeded(xp, grade):
    assert rated([1] * 4, (1, xp)) == f"{xp} XP: {grade} (budgets: low 200, moderate 300, high 400)"


def test_mixed_levels_and_foes_without_xp():
    assert rated([3, 25], (3, 2300), (2, 0)) == (
        "6,900 XP: moderate (budgets: low 6,550, moderate 13,425, high 22,400; 2 foes without XP)"
    )


def test_nothing_is_said_without_both_sides():
    assert rated([], (1, 50)) == rated([1]) == rated([1], (1, 0)) == ""
