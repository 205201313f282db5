"""The fight screen's keys. A new one is a row here, and an `action_` method in actions.py."""

from tracker.ui.keys import HELP, PALETTE, THEME, Key, KeyTable
from tracker.ui.screens.prepare.host import ADDING

# fmt: off
KEYS: KeyTable = {
    "Choosing a target": [
        Key("down", "down j", "Move the cursor down", "move(1)"),
        Key("up", "up k", "Move the cursor up", "move(-1)"),
        Key("top", "home", "Go to the top", "move(-1000000, False)"),
        Key("bottom", "end", "Go to the bottom", "move(1000000, False)"),
        Key("enemy", "tab right", "Target the next enemy", "enemy(1)"),
        Key("enemy_back", "shift+tab left", "Target the enemy before", "enemy(-1)"),
        Key("member", ".", "Target the next of a folded group", "member(1)", words="horde minion"),
        Key("member_back", ",", "Target the one before", "member(-1)", words="horde minion"),
        Key("fold", "O", "Open a group or the dead, or fold them", words="horde minions expand collapse"),
        Key("mark", "space", "Mark; swings follow the order of marks", words="select several area aoe"),
        Key("mark_kind", "*", "Mark all of its kind", words="select"),
        Key("stats", "i", "Read its whole stat block", words="info sheet"),
        Key("look_up", "/", "Look up a spell, a trait or a condition", words="read rule book search find"),
        Key("cancel", "escape", "Drop marks, attacker and modifiers", words="clear"),
    ],
    "Acting": [
        Key("action_1", "1", "Use that action on the target", "use(1)", words="attack", shown="1-9"),
        *(Key(f"action_{n}", str(n), f"Use action {n}", f"use({n})", listed=False) for n in range(2, 10)),
        Key("actions", "0", "Choose among all its actions", words="attack cast spell"),
        Key("hit", "enter", "Enter a hit that a player announces", words="attack"),
        Key("attacker", "a", "Make this creature the attacker", words="opportunity reaction"),
        Key("group", "g", "Attack with all its kind, or the marked", words="mob minions group"),
        Key("legendary", "l", "Take a legendary action"),
        Key("amend", "m", "Amend what just happened", words="shield reaction reroll overrule fix fudge"),
        Key("correct", "B", "Correct an older entry of the log", words="back past forgot drop fix insert"),
        Key("undo", "u", "Undo", words="mistake back oops"),
        Key("redo", "U", "Redo"),
    ],
    "The next roll": [
        Key("advantage", "v", "Advantage", "edge('advantage')"),
        Key("disadvantage", "V", "Disadvantage", "edge('disadvantage')"),
        Key("plus", "+", "Add 1", "add_bonus('1')", words="bonus"),
        Key("minus", "-", "Take off 1", "add_bonus('-1')", words="penalty"),
        Key("bonus", "=", "Type a modifier, such as 1d4", words="bonus penalty bless"),
        Key("trait", "t", "Use an optional trait: sneak attack", words="smite feature"),
        Key("alternative", "w", "Take it another way: two-handed", words="versatile thrown"),
        Key("circumstance", "o", "Cover, upcasting, a ruling…", words="options slot nonlethal knock out"),
        Key("secret", "z", "Keep it secret from the players", words="hidden private"),
    ],
    "The GM's calls": [
        Key("damage", "d", "Deal damage", words="hurt hp hit points"),
        Key("heal", "h", "Heal", words="potion hp hit points"),
        Key("save", "s", "Call for a save", words="saving throw fireball dc"),
        Key("check", "x", "Call for a check", words="skill ability test perception stealth"),
        Key("contest", "X", "Call for a contest", words="opposed grapple shove"),
        Key("condition", "c", "Add a condition or an effect", words="status buff poisoned prone"),
        Key("cure", "C", "End a condition", words="remove clear status concentration"),
        Key("area", "Z", "Put it in an aura or an area, or take it out", words="zone enter leave inside"),
        Key("roll", "r", "Roll dice"),
    ],
    "Turns": [
        Key("next", "n", "Next turn, or begin the fight", words="start combat end turn"),
        Key("initiatives", "I", "Enter the party's initiatives", words="order"),
        Key("delay", "D", "Delay until after the next, or the marked", words="hold wait"),
        Key("earlier", "K shift+up", "Move it earlier in the order", "reorder(-1)"),
        Key("later", "J shift+down", "Move it later in the order", "reorder(1)"),
    ],
    "Creatures": [
        Key("add", "A", "Add creatures or a saved party", words="monster npc summon"),
        Key("give_action", "G", "Give the attacker an attack", words="weapon"),
        Key("hide", "H", "Hide from the players, or reveal", words="invisible"),
        Key("real_dice", "R", "Choose who rolls real dice", words="physical manual own"),
        Key("remove", "delete", "Remove from the fight", words="delete"),
    ],
    "Preparing": [
        *ADDING,
        Key("edit", "e", "Edit its stat block and actions", words="change"),
        Key("details", "E", "Alias, note, side, group, own dice", words="details ally"),
        Key("waves", "W", "See, change or call reinforcements", words="waves reserves"),
        Key("retitle", "", "Change the fight's title", words="rename name"),
        Key("keep", "ctrl+s", "Save the party, or all as an encounter"),
        Key("after_the_fight", "F", "Rest, save the party, go on to the next", words="evening hit dice end"),
        Key("start_screen", "Q", "Go to the start screen", words="home menu open new fight"),
    ],
    "Looking ahead": [
        Key("forecast", "f", "Forecast how the fight will go", words="simulate difficulty odds balance tpk"),
    ],
    "Looking back": [
        Key("look_back", "[", "Replay the fight, or branch it", words="look back history rewind"),
        Key("statistics", "%", "Statistics and the hit point chart", words="graph summary"),
        Key("export", "ctrl+e", "Export a recap", words="html markdown csv json share report print log"),
    ],
    "The players": [
        Key("serve", "S", "Serve the players' phones", words="share web page qr link trust drop decline"),
        Key("accept", "y", "Accept what a player asks on their phone", words="yes request"),
        Key("serve_ssh", "", "Serve the players' screen over SSH", words="share remote watch monitor"),
        Key("stop_serving", "", "Stop serving the players"),
    ],
    "The app": [
        Key("command", ":", "Type a command"),
        PALETTE,
        Key("log_up", "pageup", "Scroll the log back", "page_log(-1)"),
        Key("log_down", "pagedown", "Scroll the log forward", "page_log(1)"),
        THEME,
        HELP,
        Key("quit", "q", "Quit; the fight is already saved", "app.quit", words="exit close"),
    ],
}

# What the palette opens with.
OFTEN_WANTED = ("hit", "heal", "save", "check", "condition", "amend", "advantage", "mark", "bestiary", "edit",
                "forecast", "look_back", "export", "quit")

# What the footer shows at each stage of a fight.
_ALWAYS = {"palette": "more", "help": "help"}
HINTS = {
    "empty": {"add": "add", "bestiary": "bestiary", "party": "party", "improvise": "make one up",
              "paste": "paste", "quit": "quit", **_ALWAYS},
    "before": {"next": "begin", "initiatives": "initiatives", "add": "add", "edit": "edit",
               "forecast": "forecast", "undo": "undo", **_ALWAYS},
    "fighting": {"action_1": "act", "enemy": "target", "next": "next", "damage": "damage", "undo": "undo",
                 "command": "command", **_ALWAYS},
    "over": {"after_the_fight": "go on", "export": "recap", "look_back": "replay",
             "start_screen": "start screen", "undo": "undo", "quit": "quit", **_ALWAYS},
}
# fmt: on
