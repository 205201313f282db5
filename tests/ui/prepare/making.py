"""Keys and files that several of these tests begin with."""

from tracker.config.folders import user_data

ANA = "Mana<enter>16<enter>30<enter>3<enter><enter>+5<enter>1d8+3 slashing<enter>"

STALKER = """Marsh Stalker
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 45 (6d10 + 12)
Speed 30 ft., swim 30 ft.
STR DEX CON INT WIS CHA
17 (+3) 12 (+1) 14 (+2) 4 (-3) 12 (+1) 6 (-2)
Challenge 2 (450 XP)
Actions
Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) piercing damage.
Sink. The stalker slips under the mud and comes up anywhere that it can smell.
"""

WATCH = """member = [
  { name = "Ana", ac = 16, hp = 30, level = 3 },
  { name = "Eli", ac = 12, hp = 17, level = 3, current_hp = 5 },
]
"""


def user_file(name, text):
    path = user_data(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def fill(player, **texts):
    """Type into the open form's fields, each found by its name, and submit it."""
    form = player.dialog
    for name, text in texts.items():
        index = [each.name.rpartition(".")[2] for each in form.fields].index(name)
        while form.at != index:
            player.press("<tab>")
        player.press(f"<ctrl+u>{text}")
    player.press("<ctrl+s>")


def go_to(player, name):
    """Move the editor's cursor to the part of this name."""
    player.press("<home>" + "j" * [each.name for each in player.view.items].index(name))
