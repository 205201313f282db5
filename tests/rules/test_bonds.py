"""What ties one creature to another: shared damage, holds that listen to their source, and partial forms."""

from tests.rules.test_triggers import against

CLASP = """
[[creature.action]]
name = "Clasp"
steps = [{ step = "condition", name = "clasped", modifiers = [
  { element = "trigger", on = "turn_end", when = "dealt_to_source >= 6", steps = [{ step = "clear" }] },
] }]
[[creature.trait]]
name = "Leech"
modifiers = [
  { element = "damage_rule", change = "share", when = "holding clasped > 0" },
  { element = "trigger", on = "damaged", to = "held", held_by = "clasped", damage = "{shared}" },
]
"""


def test_the_odd_point_of_shared_damage_goes_to_the_other():
    table = against(CLASP, "use clasp on ana by o1", "o1 -7 fire")
    assert (table["o1"].hp, table["ana"].hp) == (27, 46)


def test_a_hold_counts_what_its_bearer_dealt_its_source():
    table = against(CLASP, "use clasp on ana by o1", "hit o1 20 10 by ana", "next")
    assert table["ana"].effects  # only 5 got through
    assert not table.do("next", "hit o1 20 12 by ana", "next")["ana"].effects


def test_a_form_may_change_only_some_fields():
    table = against(
        """size = "small"
        form = [{ name = "big", ac = 1, hp = 1, size = "huge" }]
        [[creature.action]]
        name = "Swell"
        steps = [
          { step = "condition", name = "big", to = "self", form = { name = "big", changes = ["size"] } },
        ]
        """,
        "use swell by o1",
    )
    assert (table["o1"].creature.size, table["o1"].creature.defence) == ("huge", 10)


def test_the_fallen_may_stay_awake():
    table = against(
        """[[creature.trait]]
        name = "Fade"
        trigger = [{ on = "drops", steps = [{ step = "fate", fate = "stable", awake = true }] }]
        """,
        "o1 -40",
    )
    assert (table["o1"].status, table["o1"].hp, table["o1"].effects) == ("stable", 0, ())
