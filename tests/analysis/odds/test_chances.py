import icepool
import pytest

from tests.analysis.odds.enumeration import rolls_of
from tracker.analysis.odds.distributions import WITHIN_A_WAIT, Unknowable, chances_of, mean, percentile
from tracker.dice import parse


def chances(text):
    return chances_of(parse(text), limit=WITHIN_A_WAIT)


@pytest.mark.parametrize(
    "text",
    [
        *("7", "d%", "3d1", "3d4+2", "1d6-1d4-3"),
        *("2d20kh1", "2d20kl1", "4d4dl1", "4d4dh2", "5d3kh3", "10-3d4kh2"),
        *("2d6r<3", "1d4rr1", "3d4min2", "1d4!", "2d3!"),
        *("1d4!1min2", "1d4r1!", "1d4r4!", "3d4r1kh2", "2d2!kl1"),
    ],
)
def test_notation_falls_as_the_roller_rolls_it(text):
    assert chances(text) == pytest.approx({roll.total: p for roll, p in rolls_of(parse(text))}, rel=1e-9)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("40d6", 40 @ icepool.d6),
        ("12d10kh5", icepool.d10.highest(12, 5)),
        ("9d20kl3", icepool.d20.lowest(9, 3)),
        ("3d6!>4", 3 @ icepool.d6.explode([5, 6], depth=20)),
    ],
)
def test_larger_pools_agree_with_icepool(text, die):
    assert chances(text) == pytest.approx({k: float(die.probability(k)) for k in die.outcomes()}, rel=1e-9)


def test_mean_and_percentiles():
    assert mean(chances("8d6")) == pytest.approx(28)
    assert [percentile(chances("1d20"), each) for each in (0.05, 0.5, 0.51, 1)] == [1, 10, 11, 20]


@pytest.mark.parametrize("text", ["1000d1000", "1000d20kh500", "100d1000!", "1d1000!>1", "1000d1000kh999"])
def test_a_huge_pool_is_refused(text):
    with pytest.raises(Unknowable, match="too many results"):
        chances(text)
