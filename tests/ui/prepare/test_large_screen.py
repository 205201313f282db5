"""What the screens with a list show once there is room."""

LARGE = (200, 60)


def test_the_editor_gives_the_odds_of_an_attack_as_it_changes(start):
    player = start(size=LARGE)
    player.press("<ctrl+t>1NRat<enter>13<enter>7<enter><enter>+4<enter>10<enter>e")
    # +4 hits AC 10, 13 and 16 on 6, 9 and 12 or more.
    assert "75% ~7.5   60% ~6.0   45% ~4.5" in player.text
    player.press("<enter><enter><ctrl+u>16<ctrl+s>")
    assert "60% ~6.0   45% ~4.5   30% ~3.0" in player.text


def test_the_bestiary_shows_who_has_been_added_so_far(start):
    player = start(size=LARGE)
    player.press("<ctrl+t>1b3 wolf<tab>")
    assert "3 × Wolf  AC 12, 11 HP" in player.text


def test_the_third_pane_and_the_keys_come_and_go_with_the_room(start):
    player = start(size=LARGE)
    assert all(words in player.text for words in ("The first five steps", "Delete the fight"))
    player.resize(120, 40)
    assert not any(words in player.text for words in ("The first five steps", "Delete the fight"))
    player.assert_whole()
