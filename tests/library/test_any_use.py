"""Bundled spells and actions, used at anyone or nobody, leave a sound fight and readable text."""

import re
from contextlib import suppress
from random import Random

import pytest

from tests.table import Table
from tracker.commands import parse
from tracker.errors import Refused
from tracker.formats.encounters import recruits_of
from tracker.formats.rule_sets import load_rules
from tracker.library.keep_party import carried_party
from tracker.library.lookup import creature_names, find_creature
from tracker.library.spells import find_spell, spell_names
from tracker.model.creature import Creature
from tracker.model.events import Triggered
from tracker.model.state import Recruit
from tracker.rules.actions.particulars import takes_a_creature
from tracker.rules.effects.areas import areas_of, every_area
from tracker.session import Session
from tracker.wording.lines import plain
from tracker.wording.odds import request_odds
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.statblock import combatant_lines

SAMPLE = 25  # spells, and as many monsters' actions, for each rule set
INTERNAL = re.compile(r"[{}$]|\b[a-z]+_[a-z]+\b|\b(MOD|TYPE)\b")
MAGE = Creature("Mage", 12, 120, level=9, spell_dc=17, slots=(4,) * 9)
OTHERS = (
    Recruit(Creature("Vic", 8, 400), side="party", initiative=15),
    Recruit(Creature("Dyer", 8, 40), side="party", initiative=10, status="dying"),
    Recruit(Creature("Corpse", 8, 20), side="party", initiative=5, status="dead"),
)


def assert_sound(rules, state):
    for who in state.fighters():
        assert 0 <= who.hp <= who.max_hp
        assert not (who.concentrating and who.status == "dead")
        assert who.effects or not who.own_creature
        for effect in who.effects:
            source = state.creatures.get(effect.source)
            if effect.concentration:
                assert source.concentrating, effect.name
            if effect.inside:
                assert not source.left, effect.name
                assert effect.name in areas_of(rules, source)
            elif effect.needs_source and source:
                assert not (source.left or source.status == "dead"), effect.name


def attempt(table, command):
    """It is refused and changes nothing, or else all that it offers is accepted."""
    rules, before = table.session.rules, table.state
    try:
        request = parse(command, table.scene)
        table.session.submit(request)
    except Refused:
        assert table.state == before
        return
    texts = [plain(request_odds(rules, before, request)), table.log]
    for event in table.entry.events:
        if isinstance(event, Triggered) and event.offered:
            with suppress(Refused):
                texts.append(table.do(f'accept {table.state.creatures[event.who].label} "{event.cause}"').log)
    for who in table.state.fighters():
        if who.id not in before.creatures or who.effects != before.creatures[who.id].effects:
            texts += map(plain, combatant_lines(rules, table.state, who))
    assert not INTERNAL.search("\n".join(texts)), command
    assert_sound(rules, table.state)


def use_in_every_way(rules, user, verb, action, random):
    table = Table(rules, "start", recruits=[Recruit(user, initiative=20), *OTHERS])
    label, start = table.state.creatures[1].label, table.state
    aims = ["", *(f"on {whom}" for whom in (label, "vic", f"vic,dyer,{label}", "dyer", "corpse"))]
    followed = random.choice(aims[1:4])
    for aim in aims:
        way = random.choice(["", *(way.name for way in action.alternatives)])
        details = [f'"{way}"'] * bool(way) + ["slot 9"] * bool(action.level and aim == followed)
        details += ["into wolf"] * takes_a_creature(action.steps_for(way))
        attempt(table, f'{verb} "{action.name}" {aim} by {label} {" ".join(details)}')
        if aim == followed:
            entering = [f'enter vic "{area}" of {who.label}' for who, area in every_area(rules, table.state)]
            ending = f"{random.choice(['kill', 'remove'])} {label}"
            for command in (*entering, *["next"] * 4, ending, "next", "rest short all"):
                attempt(table, command)
        assert not INTERNAL.search("\n".join(map(plain, PlayersFeed(table.session.timeline).log)))
        while len(table.session.timeline.line) > 1:
            table.do("undo")
        assert table.state == start


@pytest.mark.parametrize("name", ["srd-5.1", "srd-5.2", "d20", "dodge"])
def test_a_sample_of_spells_and_actions_can_be_aimed_at_anyone(name):
    rules, random = load_rules(name), Random(name)
    for title in random.sample(spell_names(rules), SAMPLE):
        use_in_every_way(rules, MAGE, "cast", find_spell(rules, title, MAGE), random)
    for title in random.choices(creature_names(rules), k=SAMPLE):
        if (monster := find_creature(rules, title)).actions:
            use_in_every_way(rules, monster, "use", random.choice(monster.actions), random)


def test_an_aura_empties_when_its_owner_takes_a_form_without_it():
    table = Table("srd-5.1", "add Ana pc ac 12 hp 30, Bo pc ac 12 hp 30, ghast", "enter bo stench")
    table.do("cast polymorph on g1 by ana dc 15 into wolf failure")
    assert not table["bo"].effects
    table.do("clear ana concentration", "enter bo stench")


def test_an_aura_stays_when_its_owner_is_lent_an_action():
    table = Table("srd-5.2", "add Bo pc ac 12 hp 30, ghast", "enter bo stench")
    table.do("cast dragon's breath on g1 by bo dc 15")
    assert table["g1"].own_creature
    assert [effect.name for effect in table["bo"].effects] == ["Stench"]


def test_nobody_enters_the_area_of_a_caster_who_has_just_left():
    table = Table("srd-5.1", "add Ana pc ac 12 hp 9", "concentrate ana calling", "add Imp ac 9 hp 9 from ana")
    table.do("cast symbol on ana by imp dc 15 failure rolled 1 1 1 1 1 1 1 1 1 1")
    assert (table["i1"].left, table["ana"].status) == (True, "dying")
    assert not any(effect.inside for effect in table["ana"].effects)


def test_what_hangs_on_a_spell_ends_with_it_though_two_have_cast_it():
    table = Table("srd-5.2", "add Ana pc ac 12 hp 30, Bo pc ac 12 hp 30, Cy pc ac 12 hp 30")
    table.do("cast sequester on cy by ana", "cast sequester on cy by bo", "clear cy sequester")
    assert set(table.has("cy")) <= {"prone"}


@pytest.mark.parametrize("resumed", [False, True])
def test_a_counterspell_can_be_countered_by_a_creature_of_the_same_kind(resumed, tmp_path):
    path = tmp_path / "fight.jsonl"
    table = Table("srd-5.1", "add 2 mage, Ana pc ac 12 hp 90", "side m2 ally", path=path)
    if resumed:
        table.session = Session.resume(path)
    table.do("cast magic missile on ana by m1", "react m2 counterspell", "react m1 counterspell")
    assert table["ana"].hp < 90


def test_a_creature_that_is_saved_while_swallowed_leaves_all_of_that_behind():
    table = Table("srd-5.1", "add Ana pc ac 12 hp 200, purple worm", "cond ana poisoned")
    table.do("use bite on ana by p1 success rolled 1 1 1 1")
    assert {"blinded", "restrained"} <= set(table.has("ana"))
    ana, _ = recruits_of(table.session.rules, table.state)
    assert [effect.name for effect in ana.effects] == ["poisoned"]


def test_what_hangs_on_a_brief_effect_does_not_reach_the_next_fight():
    table = Table("srd-5.1", "add Ana pc ac 12 hp 200, chuul", "cond ana deafened")
    table.do("use pincer on ana by c1 success", "use tentacles on ana by c1 failure", "clear ana grappled")
    assert {"poisoned", "paralyzed"} <= set(table.has("ana"))
    (ana,) = carried_party(table.session)
    assert [effect.name for effect in ana.effects] == ["deafened"]
