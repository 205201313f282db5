"""A launch trusts the bundled rule sets, so they are checked here as a user's file would be."""

import pytest

from tracker.formats.rule_sets import DATA, load_rules


@pytest.mark.parametrize("name", sorted(path.stem for path in (DATA / "rules").glob("*.toml")))
def test_a_bundled_rule_set_passes_the_checks_of_a_users_file(name, tmp_path):
    mine = tmp_path / f"{name}.toml"
    mine.write_bytes((DATA / "rules" / f"{name}.toml").read_bytes())
    assert load_rules(str(mine)) == load_rules(name)
