from random import Random

import pytest

from tests.effort import effort
from tests.table import Table
from tracker.commands import GLOSSARY, SHORT_FORMS, VERBS, complete, parse, preview
from tracker.errors import Ambiguous, Refused, TrackerError
from tracker.library.keep_party import keep_party
from tracker.rules.labels import RESERVED


@pytest.fixture
def table():
    return Table(
        "d20",
        'add "Ana Vale" pc ac 15 hp 30 init 20, Zed pc ac 12 hp 20, Anders pc ac 12 hp 20',
        "add 11 Grunt ac 12 hp 9, Gnasher ac 12 hp 9, Old Red Wyrm ac 18 hp 99",
        "action ana Long Sword +5 1d8+3 slashing",
        "action ana Longbow ranged 1d8 piercing",
        "action g* jab +2 1d4",
        "start rolled" + " 1" * 15,
    )


def reached(table, targets):
    command = parse(f"remove {targets}", table.scene).command
    return " ".join(table.state.creatures[who].label for who in command.targets)


@pytest.mark.parametrize(
    ("targets", "labels"),
    [
        ("G1", "G1"),
        ("g3, g1,ana", "G3 G1 Ana"),
        ("g9-11", "G9 G10 G11"),
        ("g1-g3", "G1 G2 G3"),
        ("party", "Ana Anders Zed"),
        ("g*", "G1 G3 G4 G5 G6 G7 G8 G9 G10 G11"),
        ("gn*", "Gn1"),
        ("ana", "Ana"),
        ("ana vale", "Ana"),
        ('"ANA V"', "Ana"),
        ("and", "Anders"),
        ("o", "O1"),
        ("old red", "O1"),
        ("wyrm", "O1"),
    ],
)
def test_targets(table, targets, labels):
    assert reached(table.do("kill g2"), targets) == labels


def test_a_numbered_label_must_be_whole(table):
    table.do("remove g1").refuses("damage g1 3", "left the fight")
    table.refuses("damage g12 3", "Nobody")
    table.refuses("damage g9-12 3", "g12")


@pytest.mark.parametrize(
    ("command", "candidates"),
    [
        ("damage an 5", "Ana .*Anders"),
        ("cond ana p", "paralyzed, petrified, poisoned or prone"),
        ("damage ana 5 f", "fire or force"),
        ("attack g1 with long", None),
        ("attack g1 with lon", "Long Sword or Longbow"),
    ],
)
def test_an_ambiguous_prefix_lists_the_candidates(table, command, candidates):
    with pytest.raises(Ambiguous, match=candidates):
        parse(command, table.scene)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("g2 -9 fire", "damage g2 9 fire"),
        ("g2 -1d6 + 2 fi", "damage g2 1d6+2 fire"),
        ("G2 +5", "heal g2 5"),
        ("g2 -5 sl mag", "damage g2 5 slashing magical"),
        ("g2 17 9 sl", "hit g2 17 9 slashing"),
        ("g* dex 15 8d6 fire half", "save g* dexterity medium 8D6 FIRE half"),
        ("o in 15", "save o1 int 15"),
        ("o inv 1r", "cond o1 invisible 1 round"),
        ("o ex 2", "cond o1 exhaustion 2"),
        ("o -prone", "clear o1 prone"),
        ("zed stealth hard adv", "check zed stealth 20 advantage"),
        ("ana by g1-4", "attack ana by g1,g2,g3,g4"),
        ("damage g1 1d8+3 slashing+2d6 fire", "damage g1 1d8 + 3 slashing + 2d6 fire"),
        ("save g1 dex 9 1d8 +2 fire", "save g1 dex 9 1d8+2 fire"),
        ("save g1 dex 9 1d8 fire +2d6 cold half", "save g1 dex 9 1d8 fire + 2d6 cold half"),
        ("attack g1 by ana with long s", 'attack g1 with "Long Sword"'),
    ],
)
def test_forms_that_mean_the_same(table, short, long):
    assert parse(short, table.scene) == parse(long, table.scene)


def test_a_signed_number_after_the_type_or_half_is_a_mod(table):
    for line in ("save g1 dex 9 6 fire +2", "save g1 dex 9 6 half +2", "save g1 dex 9 +2 6"):
        command = parse(line, table.scene).command
        assert (command.damage[0].dice, command.mods.bonuses) == ("6", ("2",))


def test_a_verb_beats_a_name_and_no_label_is_a_verb():
    assert VERBS.keys() <= RESERVED
    table = Table("d20", "add Heal pc ac 9 hp 9", "damage heal 4", "heal heal1 1")
    assert table["heal1"].hp == 6


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("atack g1", 'Did you mean "attack"'),
        ("dam g1 3", "in full: damage"),
        ("g1 17", "write -17"),
        ("damage g1 3 fier", 'Did you mean "fire"'),
        ("damage g1", "Add the damage"),
        ("heal g1 -3", "negative"),
        ("attack g1 by zed", "has no attack"),
        ("add Blorp hp 3", "ac N hp N"),
        ("add Blorp ac 3 hp 0", "Hit points"),
        ("cond g1 prone 2", "write 2r"),
        ("attack g1 rolled 21", "no face 21"),
        ("attack g1 rolled", "face"),
        ("next please", "does not belong"),
        ("log " + "x" * 9000, "at most"),
    ],
)
def test_a_refusal_says_why(table, line, message):
    table.refuses(line, message)


def test_a_fields_list_goes_on_while_the_words_fit():
    table = Table(
        "srd-5.1",
        "add Oaf ac 9 hp 9 resist cold, fire, fire elemental, 2 goblin hp 3 immune poison,prone, ogre",
    )
    assert table.order == "O1 F1 G1 G2 Og1"
    assert (table["o1"].creature.resist, table["g1"].creature.immune) == (
        ("cold", "fire"),
        ("poison", "prone"),
    )
    assert (table["g2"].hp, table["g2"].creature.defence) == (3, 15)


def test_under_dodge_an_unknown_skill_is_told_from_the_next_creature():
    table = Table("dodge", "add Ana pc dodge 9 hp 9 prof reflex, juggling, Brute dodge 9 hp 9")
    assert (table.order, table["ana"].creature.proficient) == ("Ana B1", ("reflex", "juggling"))


def test_a_library_name_beats_improvising_only_when_it_is_exact():
    table = Table("srd-5.1", "add goblin ac 20 hp 5, gob ac 20 hp 5")
    assert (bool(table["g1"].creature.actions), table["go1"].creature.actions) == (True, ())


def test_a_saved_party_is_added_as_it_was_left(table):
    keep_party(table.do("damage ana 7", "cond zed poisoned").session, "Tuesday")
    again = Table("d20", "add party, 2 goblin")
    assert (again.order, again["ana"].hp, again.has("zed")) == ("Ana Zed Anders G1 G2", 23, ["poisoned"])


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("atta", "attack"),
        ("attack ze", "attack Zed"),
        ("attack g1,ze", "attack g1,Zed"),
        ("attack g1 wi", "attack g1 with"),
        ("attack g1 with long s", "attack g1 with Long Sword"),
        ("attack ana by g1 with j", "attack ana by g1 with Jab"),
        ("g1 -9 sla", "g1 -9 slashing"),
        ("g1 pois", "g1 poisoned"),
        ("check ana sleight o", "check ana sleight of hand"),
        ("save g1 dex very h", "save g1 dex very hard"),
        ("add 2 goblin warr", "add 2 Goblin Warrior"),
        ("add Oaf ac 9 vul", "add Oaf ac 9 vulnerable"),
        ("cast fireb", "cast Fireball"),
        ("attack g1 rol", "attack g1 rolled"),
    ],
)
def test_completion(table, typed, completed):
    assert [typed[: each.start] + each.word for each in complete(typed, table.scene)] == [completed]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("g2 17 9 sl", "Ana → G2: 17 to hit, for 9 slashing"),
        ("attack g1 adv", "Ana Long Sword → G1, advantage: +5, 1d8+3 slashing"),
        ("zed pois 1r", "Zed: poisoned, for 1 round"),
        ("secret zed wis 12 rolled 4", "In secret: Zed: Wis save, DC 12, with 1 real die"),
    ],
)
def test_the_preview_says_what_enter_will_do(table, line, said):
    assert preview(parse(line, table.scene), table.scene) == said


def random_lines(seed, count):
    random = Random(seed)
    forms = [verb.form for verb in VERBS.values()] + [
        text for row in (*SHORT_FORMS, *GLOSSARY) for text in row
    ]
    words = " ".join(forms).replace("[", "").replace("]", "").replace("|", " ").split()
    words += [
        "g1",
        "ana",
        "zed",
        "g*",
        "party",
        ",",
        "3",
        "12",
        "0",
        "99999999999",
        "#2",
        '"',
        "'",
        "²",
        "é",
        "-",
        "+",
    ] * 9
    for _ in range(count):
        opening = [random.choice(list(VERBS)), random.choice(["g1", "ana", "party"])][
            random.choice([0, 0, 0, 1]) :
        ]
        yield " ".join(opening[: random.choice([1, 2, 2, 2])] + random.choices(words, k=random.randint(0, 5)))


@pytest.mark.stress
def test_no_line_causes_anything_but_a_refusal(table):
    accepted = 0
    for line in random_lines(1, effort(3000, 100_000)):
        complete(line, table.scene)
        try:
            request = parse(line, table.scene)
            assert preview(request, table.scene)
            table.session.submit(request)
        except TrackerError as refusal:
            assert isinstance(refusal, Refused) and str(refusal)
        else:
            accepted += 1
            assert not table.session.timeline.line or table.log
            while len(table.session.timeline.line) > 60:
                table.do(*["undo"] * 40)
            if table.session.timeline.line and line.split()[0] in ("remove", "kill", "undo"):
                table.do("redo" if line.startswith("undo") else "undo")
    assert accepted > 100


def test_a_name_outlives_the_label_of_one_who_left():
    assert (
        Table("d20", "add Ana pc ac 1 hp 5", "remove ana", "add Ana pc ac 1 hp 5", "ana -1")["ana2"].hp == 4
    )


def test_a_library_name_needs_no_hyphens():
    assert Table("srd-5.1", "add saber toothed tiger, will o wisp").order == "S1 W1"


def test_a_name_may_end_in_a_word_that_is_also_a_field():
    table = Table("d20", "add Dark Ally ac 9 hp 9, Weapons Expert ac 9 hp 9, Dog ally ac 9 hp 9")
    found = [(each.name, each.side) for each in table.state.fighters()]
    assert found == [("Dark Ally", "foe"), ("Weapons Expert", "foe"), ("Dog", "ally")]
