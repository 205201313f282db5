import pytest

from tests.wording.fights import Fight
from tracker.rules.labels import Labeller


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Old Tom", "Tom"),
        ("Sir Bors", "Bors"),
        ("Captain Ana Vale", "Ana"),
        ("LADY Éowyn", "Eowyn"),
        ("Brother Cadfael", "Cadfael"),
        ("Dr. Moreau", "Moreau"),
        ("Dr.Moreau", "Moreau"),
        ("The Grey Mouser", "Grey"),
        ("The Old Lady Grey", "Grey"),
        ("Captain", "Captain"),
        ("The Captain", "Captain"),
        ("Captain 2", "Captain"),
        ("Lady of the Lake", "Lady"),
        ("Sirius Vale", "Sirius"),
        ("J.R. Vale", "JR"),
        ("Sir Roll", "Roll1"),
        ("???", "Pc"),
    ],
)
def test_a_first_name_passes_over_titles_and_articles(name, label):
    assert Labeller(()).label(name, personal=True) == label


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("The Butcher", "B1"),
        ("Lord Soth", "S1"),
        ("Old Red Wyrm", "O1"),
        ("Captain", "C1"),
        ("Bandit Captain", "B1"),
    ],
)
def test_so_does_an_initial(name, label):
    assert Labeller(()).label(name, personal=False) == label


def test_a_title_still_reaches_the_only_one_who_has_it():
    fight = Fight('add "Sir Kay" pc ac 18 hp 30, "Old Tom" pc ac 10 hp 9', "sir -4", "damage old 2")
    assert (fight["Kay"].hp, fight["Tom"].hp) == (26, 7)
