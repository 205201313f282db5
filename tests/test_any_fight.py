"""Random fights between any bundled monsters and any classes, seen through every view."""

from contextlib import suppress
from random import Random

import pytest

from tests.effort import effort
from tests.table import Table
from tracker.analysis.forecast.scenario import of_fight
from tracker.analysis.forecast.simulation import Simulation
from tracker.analysis.forecast.tally import Tally
from tracker.errors import Refused
from tracker.journal.file import Journal
from tracker.library.lookup import cards
from tracker.library.spells import spell_names
from tracker.model.commands import UseAction
from tracker.model.requests import Request
from tracker.rules.amendments.offers import offers
from tracker.rules.effects.areas import every_area
from tracker.wording.log import entry_lines
from tracker.wording.look_up import articles
from tracker.wording.odds import request_odds
from tracker.wording.players.feed import PlayersFeed
from tracker.wording.recap.export import recap_content
from tracker.wording.statblock import combatant_lines
from tracker.wording.turn import reminder_lines

CLASSES = "barbarian bard cleric druid fighter monk paladin ranger rogue sorcerer warlock wizard"


def opening(table, random):
    monsters = sorted(cards(table.session.rules))
    for name in ("Ana", "Bo", "Cy"):
        build = f"{random.choice(CLASSES.split())} {random.randint(1, 20)} ac 15 str 16 dex 14 con 14"
        if table.session.rules.name in ("dodge", "pf2e"):
            yield f'add "{random.choice(monsters)}" ally'
        else:
            yield f"add {name} pc {build} weapon longsword mastery"
    yield from (f'add {random.randint(1, 2)} "{random.choice(monsters)}"' for _ in range(3))
    yield "start"


def take_a_step(table, random):
    session, state = table.session, table.state
    rules, timeline = session.rules, session.timeline
    actor, target, other = (random.choice(state.fighters()) for _ in range(3))
    draw = random.random()
    if draw < 0.4 and actor.creature.actions:
        action = random.choice(actor.creature.actions)
        request = Request(UseAction((actor.id,), action.name, (target.id, other.id)[: random.randint(1, 2)]))
        request_odds(rules, state, request)
        session.submit(request)
    elif draw < 0.5 and (spells := spell_names(rules)):
        table.do(f'cast "{random.choice(spells)}" on {target.label} by {actor.label}')
    elif draw < 0.65:
        before = timeline.state_at(len(timeline.line) - 1)
        whole = [offer for offer in offers(rules, before, state, timeline.line[-1]) if not offer.needs]
        if whole:
            session.submit(Request(random.choice(whole).amendment))
    elif draw < 0.7 and (areas := every_area(rules, state)):
        owner, area = random.choice(areas)
        table.do(f'enter {target.label} "{area}" of {owner.label}')
    else:
        hit = f"hit {target.label} 20 {random.randint(1, 40)} slashing by {actor.label}"
        table.do(random.choice([*["next"] * 6, hit, hit, "undo", "back 3 drop", f"escape {actor.label}"]))


@pytest.mark.stress
@pytest.mark.parametrize("rules", ["srd-5.2", "srd-5.1", "dodge", "pf2e"])
def test_any_fight_can_be_played_read_and_resumed(rules, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    for seed in range(effort(2, 1000)):
        random, path = Random(seed), tmp_path / f"{seed}.jsonl"
        table = Table(rules, seed=seed, path=path)
        table.do(*opening(table, random))
        timeline, game = table.session.timeline, table.session.rules
        for _ in range(60):
            with suppress(Refused):
                take_a_step(table, random)
            assert all(0 <= who.hp <= who.max_hp for who in table.state.fighters()), seed
            reminder_lines(game, table.state)
        assert Journal.read(path).timeline.state == table.state, seed
        assert all(entry_lines(game, table.state, entry) for entry in timeline.line), seed
        assert all(combatant_lines(game, table.state, who) for who in table.state.in_order()), seed
        borne = [article for article in articles(game, table.state) if article.kind.startswith("on ")]
        assert all(article.lines() for article in borne), seed
        assert PlayersFeed(timeline).log and recap_content(timeline), seed
        path.unlink()


@pytest.mark.stress
@pytest.mark.parametrize("rules", ["srd-5.2", "srd-5.1", "dodge", "pf2e"])
def test_any_fight_can_be_forecast(rules):
    for seed in range(effort(1, 300)):
        table = Table(rules, seed=seed)
        table.do(*opening(table, Random(seed)))
        fights, tally = Simulation(of_fight(table.session.timeline)), Tally()
        for number in range(3):
            fights.play(seed, number, tally)
        assert tally.party_wins + tally.foes_win + tally.stalemates == 3, seed
