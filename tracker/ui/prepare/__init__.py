"""Preparing a fight without leaving the app. Nothing here but this file is imported until it is used.

- `start.StartView(seed)` is the start screen, for `launch.run_app` with neither session nor encounter.
- `KEYS` is a group of the fight screen's table: `"Preparing": prepare.KEYS`. The rows worth a hint are
  `bestiary`, `improvise`, `party` and `paste` in an empty fight, `edit` and `keep` before it starts, and
  `keep` ("saves the party") and `start_screen` once it is over.
- `FightView.pasted` gives text of several lines, or JSON, to `pasting.read_pasted(view, text)`.

`builder.BuilderView` edits an encounter, and shares `ADDING` with the fight screen.
"""

from tracker.ui.keys import Key, late

# fmt: off
ADDING = (
    Key("bestiary", "b", "Search the bestiary", late("prepare.bestiary:open_bestiary"), "bestiary"),
    Key("improvise", "N", "Make up a creature", late("prepare.recruiting:improvise"), "new creature"),
    Key("party", "M", "Add party members or a saved party", late("prepare.recruiting:add_party"), "party"),
    Key("paste", "Y", "Paste a stat block", late("prepare.pasting:open_paste_area"), "paste"),
)

KEYS = (
    *ADDING,
    Key("edit", "e", "Edit its stat block and actions", late("prepare.in_fight:edit"), "edit"),
    Key("details", "E", "Alias, note, side, group, own dice", late("prepare.in_fight:details"), "details"),
    Key("waves", "W", "See, call or add reinforcements", late("prepare.in_fight:waves"), "waves"),
    Key("keep", "ctrl+s", "Save the party, or all as an encounter", late("prepare.in_fight:keep"), "save…"),
    Key("start_screen", "Q", "Go to the start screen", late("prepare.start:go_to_start"), "start screen"),
)
# fmt: on
