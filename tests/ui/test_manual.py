"""The manual's pages on the app stay true."""

import re
from pathlib import Path

from tracker.config.settings import Settings, load_settings
from tracker.config.themes import load_theme, theme_paths
from tracker.ui.keys import shown
from tracker.ui.screens.fight.keys import KEYS

DOCS = Path(__file__).parents[2] / "docs"


def test_every_key_is_in_the_table_of_keys():
    rows = (DOCS / "keys.md").read_text().splitlines()
    for each in (each for group in KEYS.values() for each in group if each.listed):
        (row,) = (row for row in rows if f"| {each.about} | `{each.name}`" in row)
        assert all(shown(key) in row for key in each.keys.split())


def test_the_settings_page_is_complete_and_its_examples_load(tmp_path):
    page = (DOCS / "settings.md").read_text()
    names = [*Settings.__struct_fields__, *load_theme(theme_paths()["dark"]).styles]
    assert [each for each in names if not re.search(rf"`\[?{each}\]?`", page)] == []
    for name, text in zip(
        ("settings", "parchment"), re.findall(r"```toml\n(.*?)```", page, re.S), strict=True
    ):
        (tmp_path / f"{name}.toml").write_text(text)
    assert load_settings(tmp_path / "settings.toml").keys["next"] == ("n", "f5")
    assert load_theme(tmp_path / "parchment.toml").title == "Parchment"
