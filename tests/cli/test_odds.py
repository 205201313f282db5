from click.testing import CliRunner

from tracker.cli import main


def odds(*words):
    return CliRunner().invoke(main, ["odds", *words])


def test_draws_the_distribution_with_its_mean_and_percentiles():
    lines = odds("2d6", "-1").output.splitlines()
    assert lines[0] == "2d6-1: mean 6, deviation 2.42, from 1 to 11"
    assert lines[1] == "Percentiles   5%: 2   25%: 4   50%: 6   75%: 8   95%: 10"
    assert lines[9].split()[:3] == ["6", "16.67%", "58.33%"]
    assert max(lines[4:], key=len) == lines[9]


def test_a_long_distribution_is_gathered_into_rows():
    lines = odds("100d20").output.splitlines()
    assert "mean 1050," in lines[0]
    assert len(lines) < 50
    assert lines[4].split()[:2] == ["100", "to"]
    assert lines[-1].split()[1:3] == ["to", "2000"]


def test_a_number_is_certain():
    assert odds("5").output.splitlines()[-1].split()[:3] == ["5", "100%", "100%"]


def test_refuses_what_is_not_dice_and_what_is_too_much():
    for text, cause in (("2x6", "is not dice"), ("1000d1000", "too many results")):
        result = odds(text)
        assert (result.exit_code, result.stdout) == (1, "")
        assert cause in result.stderr
