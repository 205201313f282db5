from collections import Counter
from random import Random

import pytest

from tests.effort import effort
from tracker.dice import RandomDice, RollNeeded, TableDice, explain, parse
from tracker.dice.notation import added, with_dice_doubled
from tracker.dice.rolling import average
from tracker.errors import Refused


def rolled(text, *faces):
    dice = TableDice(RandomDice(1), faces)
    roll = dice.roll(parse(text), "0/0/test", None)
    assert not dice.unused and not dice.by_chance
    return roll


@pytest.mark.parametrize(
    ("text", "faces", "total", "shown"),
    [
        ("7", [], 7, "7"),
        ("d20", [13], 13, "1d20 [13]"),
        (" 2D6 + 3 ", [4, 1], 8, "2d6 [4 1] +3"),
        ("d%", [100], 100, "1d100 [100]"),
        ("1d8 − 1d4 - 2", [3, 4], -3, "1d8 [3] -1d4 [4] -2"),
        ("4d6kh3", [2, 6, 1, 5], 13, "4d6kh3 [2 6 (1) 5]"),
        ("4d6dl", [2, 6, 1, 5], 13, "4d6dl [2 6 (1) 5]"),
        ("2d20kl1", [17, 4], 4, "2d20kl1 [(17) 4]"),
        ("3d6dh2", [3, 5, 4], 3, "3d6dh2 [3 (5) (4)]"),
        ("2d6r<=2", [1, 2, 5], 7, "2d6r<=2 [1→2 5]"),
        ("1d6rr<3", [1, 2, 6], 6, "1d6rr<3 [1→2→6]"),
        ("2d6min3", [1, 4], 7, "2d6min3 [1→3 4]"),
        ("2d6!", [6, 6, 2, 3], 17, "2d6! [6!6!2 3]"),
        ("1d10!>=9+1", [9, 4], 14, "1d10!>=9 [9!4] +1"),
    ],
)
def test_faces_add_up_as_the_notation_says(text, faces, total, shown):
    roll = rolled(text, *faces)
    assert (roll.total, explain(roll)) == (total, shown)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "d",
            "2d",
            "abc",
            "1d6+",
            "1 2",
            "0d6",
            "1d0",
            "2d6kh3",
            "2d6dl2",
            "1d1!",
            "1d6rr<7",
            "1d6min7",
        ),
        *(
            "1d6x",
            "4d6kh1kl1",
            "1001d6",
            "600d6+401d4",
            "999999999d999999999",
            "1d1001",
            "9999999",
            "1+" * 400,
        ),
    ],
)
def test_bad_or_oversized_notation_is_refused(text):
    with pytest.raises(Refused):
        parse(text)


def test_a_thousand_dice_are_allowed_and_may_be_doubled():
    roll = RandomDice(1).roll(with_dice_doubled("1000d1+2"))
    assert roll.total == 2002
    assert explain(roll).endswith("1 1] +2")


def test_explosions_stop():
    assert rolled("1d2!", *[2] * 21).total == 42


def test_a_face_that_the_die_lacks_is_refused():
    with pytest.raises(Refused, match="d6 has no face 7"):
        rolled("1d6", 7)


def test_doubling_and_adding():
    assert with_dice_doubled("1d8+3").text == "2d8+3"
    assert with_dice_doubled("2d6kh1").text == "2d6kh1+2d6kh1"
    assert added(parse("8d6"), parse("1d6"), 2).text == "10d6"
    assert (average(parse("2d6+3")), average(parse("1d8"))) == (10, 4)


def test_a_seed_repeats_and_the_dice_are_fair():
    first, second = RandomDice(5), RandomDice(5)
    faces = [first.face(6) for _ in range(6000)]
    assert faces == [second.face(6) for _ in range(6000)]
    counts = Counter(faces)
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(880 < count < 1120 for count in counts.values())


def test_dice_are_found_again_by_purpose_whatever_the_order():
    first = TableDice(RandomDice(1))
    rolls = {key: first.roll(parse("3d6"), key, None) for key in "abc"}
    again = TableDice(RandomDice(2), fallen=first.fallen)
    assert {key: again.roll(parse("3d6"), key, None) for key in "cb"} == {key: rolls[key] for key in "cb"}
    assert again.roll(parse("6d6"), "a", None).faces[:3] == rolls["a"].faces


def test_only_those_who_roll_their_own_are_asked():
    dice = TableDice(RandomDice(1), asking={1})
    assert dice.roll(parse("1d20"), "x/2/attack", 2).faces
    with pytest.raises(RollNeeded) as needed:
        dice.roll(parse("1d20"), "x/1/attack", 1)
    assert (needed.value.roller, needed.value.role) == (1, "attack")


@pytest.mark.stress
def test_any_text_rolls_or_is_refused():
    random = Random(1)
    pieces = [*"0123456789dddD%+- !<>=²٣", "d6", "2d20", "kh", "kl", "dl", "r", "rr", "min", "1000"]
    for _ in range(effort(3000, 100_000)):
        try:
            expression = parse("".join(random.choices(pieces, k=random.randint(1, 6))))
        except Refused:
            continue
        assert parse(expression.text) == expression
        assert explain(RandomDice(1).roll(expression))
        assert explain(RandomDice(1).roll(with_dice_doubled(expression.text)))
