"""Any keys at all, from the start screen through the builder, the editor and their forms."""

import random

import pytest
from textual import events

from tests.effort import effort
from tests.ui.playing import SIZES, keys_in
from tests.ui.prepare.making import ANA, STALKER, WATCH, user_file

TYPED = (
    ["<enter>"] * 6 + ["<escape>", "<tab>", "<down>"] * 3 + ["<backspace>", "<right>", "龍", "3", "y", ANA]
)


@pytest.mark.stress
@pytest.mark.parametrize("seed", range(effort(3, 18)))
def test_random_keys_and_pastes_raise_nothing(start, monkeypatch, tmp_path, seed):
    chance, size = random.Random(seed), SIZES[seed % len(SIZES)]
    user_file("parties/watch.toml", WATCH)
    monkeypatch.setattr(
        "tracker.ui.screens.forecast.screen._open", lambda *_: None
    )  # it starts other processes
    monkeypatch.chdir(tmp_path)  # where a recap would go
    player = start(size=size)
    monkeypatch.setattr(player.app, "exit", lambda *args, **options: None)
    player.press("<ctrl+t>1")
    for _ in range(effort(60, 1500)):
        view = player.view
        if hasattr(view, "session"):  # the fight screen has a test of its own
            player.press("<escape>Q")
            continue
        bound = [f"<{key}>" if len(key) > 1 else key for key in view.keymap.bound]
        for key in keys_in(chance.choice(TYPED if player.dialog or chance.random() < 0.3 else bound)):
            if not hasattr(player.view, "session"):
                player.press(f"<{key}>" if len(key) > 1 else key)
        if chance.random() < 0.02:
            player.send(events.Paste(STALKER))
        player.assert_whole()
