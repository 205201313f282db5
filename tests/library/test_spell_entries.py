import pytest

from tracker.formats.rule_sets import load_rules
from tracker.library.spell_entries import spell_entries
from tracker.library.spellbook import spellbook
from tracker.wording.lines import plain
from tracker.wording.search_results import spell_entry_lines


def shown(rules, name):
    return "\n".join(map(plain, spell_entry_lines(load_rules(rules), name)))


@pytest.mark.parametrize("library", ["srd-5.1", "srd-5.2"])
def test_every_spell_has_a_whole_entry(library):
    entries = spell_entries(library)
    assert set(entries) == {spell.action.name for spell in spellbook((library,)).values()}
    for entry in entries.values():
        assert all((entry.time, entry.range, entry.components, entry.duration, entry.text)), entry.name


def test_a_spell_that_does_not_fight_can_be_run_from_its_entry():
    entry = shown("srd-5.2", "animate dead")
    for fact in ("Time 1 minute", "Range 10 ft.", "Components V, S, M", "Duration instantaneous", "24 hours"):
        assert fact in entry


def test_each_edition_has_its_own_words():
    assert "at least 16" in shown("srd-5.1", "Barkskin") and "concentration" in shown("srd-5.1", "Barkskin")
    assert "at least 17" in shown("dodge", "Barkskin") and "bonus action" in shown("dodge", "Barkskin")


def test_a_costly_component_is_named():
    assert "V, S, M (a diamond, 300 gp, used up)" in shown("d20", "revivify")


def test_an_unknown_spell_has_no_entry():
    assert shown("d20", "fire") == ""
