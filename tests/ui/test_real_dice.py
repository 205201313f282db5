import pytest

from tracker.commands.real_dice import read_roll
from tracker.dice import Total, parse
from tracker.errors import Refused


@pytest.mark.parametrize(
    ("text", "dice", "totals", "typed"),
    [
        ("", "1d20", False, ()),
        ("15", "1d20", False, (15,)),
        ("23", "1d20", False, (Total(23),)),
        ("-1", "1d20", False, (Total(-1),)),
        ("= 17", "1d20", False, (Total(17),)),
        ("15", "1d20", True, (Total(15),)),
        ("nat 20", "1d20", True, (20,)),
        ("15", "2d20kh1", False, (15, 15)),
        ("15, 4", "2d20kl1", True, (15, 4)),
        ("7", "1d8+3", False, (7,)),
        ("9", "1d8+3", False, (Total(9),)),
        ("5", "2d6+3", False, (Total(5),)),
        ("5", "2d20", False, (Total(5),)),
        ("5 2", "2d6+3", False, (5, 2)),
        ("6 6 1", "1d6!", False, (6, 6, 1)),
    ],
)
def test_an_answer_is_read_as_faces_or_as_a_total(text, dice, totals, typed):
    assert read_roll(text, parse(dice), totals)[0] == typed


@pytest.mark.parametrize("text", ["x", "=3 4", "1 2 3", "7 1", "nat 9", "-2", "9" * 30])
def test_what_cannot_be_the_dice_is_refused(text):
    with pytest.raises(Refused):
        read_roll(text, parse("2d6"))
