"""The forecast plays auras, offers, holds, summons and class features. No die decides these fights."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tracker.analysis.forecast.scenario import of_encounter
from tracker.analysis.forecast.simulation import Simulation
from tracker.analysis.forecast.tally import Tally
from tracker.library.load import open_encounter

POKE = '{ name = "Poke", steps = [{ step = "damage", damage = "10" }] }'


def fought(hero="", foe="", heroes=1, foe_hp=30):
    """Heroes who go first and deal 10 a turn, against a foe. Returns the one fight's tally."""
    text = f"""rules = "srd-5.2"
[[creature]]
name = "Ana"
count = {heroes}
pc = true
ac = 10
hp = 100
init = 20
{hero if "action = " in hero else f"action = [{POKE}]"}
{"" if "action = " in hero else hero}
[[creature]]
name = "Oaf"
ac = 10
hp = {foe_hp}
init = 10
{foe}
"""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "fight.toml")).write_text(text)
        encounter = open_encounter(path)
    tally = Tally()
    Simulation(of_encounter(encounter.rules, encounter.recruits)).play(1, 0, tally)
    return tally


def hit_points(tally):
    return [fate.hp for fate in tally.fates.values()]


def test_an_aura_holds_as_many_enemies_as_an_area_catches():
    inside = '{ element = "trigger", on = "turn_start", damage = "3 fire" }'
    aura = f'trait = [{{ name = "Heat", modifiers = [{{ element = "area", inside = [{inside}] }}] }}]'
    assert hit_points(fought(foe=aura, heroes=4, foe_hp=80)) == [94, 94, 94, 100, 0]


def test_an_offer_with_a_price_is_taken_and_one_that_needs_the_table_is_not():
    retort = '{ on = "damaged", offer = true, to = "other", spends = "reaction", damage = "4" }'
    sunlight = '{ on = "turn_start", offer = true, damage = "20" }'
    tally = fought(foe=f'trait = [{{ name = "Ways", trigger = [{retort}, {sunlight}] }}]', foe_hp=35)
    assert (tally.rounds, hit_points(tally)) == ({4: 1}, [100 - 3 * 4, 0])


def test_a_second_chance_is_taken_after_a_failure():
    boost = '{ step = "boost", modifiers = [{ element = "bonus", on = "save", amount = 100 }] }'
    grit = f'{{ on = "before_test", when = "failure", offer = true, spends = "Grit", steps = [{boost}] }}'
    blast = 'action = [{ name = "Blast", save = "con 50", damage = "7" }]'
    tally = fought(f'trait = [{{ name = "Grit", uses = 1, trigger = {grit} }}]', blast)
    assert hit_points(tally) == [100 - 7, 0]


def test_a_hold_that_hurts_is_escaped_before_anything_else():
    crush = '[{ kind = "ongoing", amount = "5" }]'
    hold = f'{{ step = "condition", name = "Crushed", escape = -20, modifiers = {crush} }}'
    grab = f'action = [{{ name = "Grab", uses = 1, steps = [{{ step = "damage", damage = "1" }}, {hold}] }}]'
    tally = fought(foe=grab)
    assert (tally.rounds, hit_points(tally)) == ({4: 1}, [100 - 1 - 5, 0])


def test_a_creature_opens_with_what_is_meant_for_it_and_takes_its_extra_action():
    rage = '{ name = "Fury", kind = "bonus", tags = "opening", effect = "Fury", to = "self" }'
    surge = '{ name = "Surge", kind = "trait", uses = 1, tags = "extra action", note = "Again." }'
    tally = fought(f"action = [{POKE}, {rage}, {surge}]")
    assert tally.rounds == {2: 1}
    assert {name for _, name in tally.used} == {"Poke", "Fury", "Surge"}


def test_a_strong_summons_is_called_and_fights():
    summon = '{ step = "summon", creature = "Hound", shares_initiative = true }'
    call = f'{{ name = "Call", uses = 1, steps = [{summon}] }}'
    hound = f'form = [{{ name = "Hound", ac = 10, hp = 9, action = [{POKE}] }}]'
    tally = fought(f"action = [{POKE}, {call}]\n{hound}", foe_hp=50)
    assert tally.rounds == {3: 1} and ("Hound", "Poke") in tally.used


def _mark_then_blow(when):
    """Its first step leaves a bare effect, which the blow may ask about."""
    mark = '{ step = "condition", name = "Chalked" }'
    return f'action = [{{ name = "Poke", steps = [{mark}, {{ step = "damage", damage = "10"{when} }}] }}]'


def test_a_bare_effect_is_kept_where_a_rule_asks_about_it():
    assert fought(hero=_mark_then_blow(', when = "other has chalked"')).rounds == {3: 1}
    assert fought(hero=_mark_then_blow("")).rounds == {3: 1}


def test_no_second_chance_is_spent_on_a_save_against_a_reminder():
    boost = '{ step = "boost", modifiers = [{ element = "bonus", on = "save", amount = 100 }] }'
    grit = f'{{ on = "before_test", when = "failure", offer = true, spends = "Grit", steps = [{boost}] }}'
    soak = '{ step = "save", save = "con", dc = 50, failure = [{ step = "condition", name = "Soaked" }] }'
    burn = '{ step = "save", save = "con", dc = 50, damage = "7" }'
    tally = fought(
        hero=f'trait = [{{ name = "Grit", uses = 1, trigger = [{grit}] }}]',
        foe=f'action = [{{ name = "Spray", steps = [{soak}, {burn}] }}]',
    )
    assert hit_points(tally) == [100 - 7, 0]  # Grit turns the first of two burns


def test_a_trigger_that_waits_for_an_action_fires_where_someone_has_it():
    retort = '{{ on = "damaged", to = "other", when = "action {}", damage = "4" }}'
    for name, left in (("poke", 100 - 3 * 4), ("prod", 100)):
        tally = fought(foe=f'trait = [{{ name = "Quills", trigger = [{retort.format(name)}] }}]')
        assert hit_points(tally) == [left, 0]


def test_an_effect_that_helps_every_blow_does_not_hide_the_best_of_them():
    """Each blow gains 30, so the heavy one deals 40 and the sticky one 32."""
    might = '{ element = "bonus", on = "damage_roll", amount = 30 }'
    rage = f'{{ step = "condition", name = "Rage", to = "self", modifiers = [{might}] }}'
    trip = '{ step = "condition", name = "prone" }'
    actions = (
        f'{{ name = "Rage", kind = "bonus", tags = ["opening"], steps = [{rage}] }}',
        '{ name = "Heavy", steps = [{ step = "damage", damage = "10" }] }',
        f'{{ name = "Sticky", steps = [{{ step = "damage", damage = "2" }}, {trip}] }}',
    )
    assert fought(hero=f"action = [{', '.join(actions)}]", foe_hp=80).rounds == {2: 1}


def _trait(*triggers, more=""):
    return f'trait = [{{ name = "Hide", {more}trigger = [{", ".join(triggers)}] }}]'


def _poke_after(step, more=""):
    return f'action = [{{ name = "Poke", {more}steps = [{step}, {{ step = "damage", damage = "10" }}] }}]'


CHILL = '{ step = "condition", name = "Old Chill", duration = "2r" }'
SHOVE = '{ step = "save", save = "str", dc = 50, failure = [{ step = "note", text = "Pushed." }] }'
PLATES = '{ element = "resource", name = "Plates", size = 2 }, { kind = "resist", when = "count Plates > 0" }'
SURGE = '{ name = "Surge", kind = "bonus", tags = ["extra action"], effect = "Surge", to = "self" }'
SHELL = 'modifiers = [{ kind = "resist" }], '


@pytest.mark.parametrize(
    ("hero", "foe", "rounds"),
    [
        ("", _trait('{ on = "damaged", once = true, note = "It cracks." }', more=SHELL), 7),  # 5, then 10s
        ("", f"modifiers = [{PLATES}]\n" + _trait('{ on = "damaged", spends = "Plates", note = "One." }'), 7),
        (_poke_after(SHOVE), _trait('{ on = "saves", when = "failure", damage = "10" }'), 3),
        (_poke_after(CHILL), _trait('{ on = "gains", damage = "10" }'), 3),
        (_poke_after(CHILL, "level = 0, "), 'modifiers = [{ kind = "vulnerable", when = "under_spell" }]', 3),
        (_poke_after(CHILL), 'modifiers = [{ kind = "vulnerable", when = "has  Old  Chill" }]', 3),
        (f"action = [{POKE}, {SURGE}]", "", 5),  # it surges once
    ],
)
def test_what_looks_like_a_reminder_is_kept_where_a_rule_hangs_on_it(hero, foe, rounds):
    assert fought(hero, foe, foe_hp=60).rounds == {rounds: 1}


def test_a_note_can_use_up_a_traits_once_a_turn():
    wilts = '{ on = "damaged", once_a_turn = true, order = 1, note = "They wilt." }'
    pricks = '{ on = "damaged", once_a_turn = true, order = 2, to = "other", damage = "5" }'
    assert hit_points(fought(foe=_trait(wilts, pricks))) == [100, 0]


def test_an_action_that_only_notes_may_have_a_way_that_hurts():
    burst = '{ name = "Burst", kind = "trait", note = "S", alternative = [{ name = "hot", damage = "5" }] }'
    use = '{ step = "use", action = "Burst", alternative = "hot" }'
    vent = _trait(f'{{ on = "turn_start", whose = "enemy", to = "other", steps = [{use}] }}')
    assert hit_points(fought(foe=f"action = [{burst}]\n{vent}")) == [85, 0]


def test_a_summons_keeps_an_action_whose_name_its_owner_has_too():
    call = '{ name = "Call", uses = 1, steps = [{ step = "summon", creature = "Imp" }] }'
    imp = 'action = [{ name = "Burst", damage = "5" }, { name = "Multiattack", multiattack = "2 Burst" }]'
    owner = f'action = [{{ name = "Burst", kind = "trait", note = "Steam." }}, {call}]'
    tally = fought(foe=f'{owner}\n[[creature.form]]\nname = "Imp"\nac = 10\nhp = 500\n{imp}')
    assert ("Imp", "Multiattack") in tally.used
