"""The fight screen's keys. A new one is a row here and a function that takes the view."""

from functools import partial
from typing import TYPE_CHECKING

from tracker.model import commands as c
from tracker.ui import common, prepare, replay, watch
from tracker.ui.fight import acting, pending
from tracker.ui.keys import Key, KeyTable, Run, late

if TYPE_CHECKING:
    from tracker.ui.fight.view import FightView

_FAR = 10**6


def _remove(view: "FightView") -> None:
    view.do(c.Remove(tuple(each.id for each in view.targets)))


def _form(name: str) -> Run:
    return late(f"fight.forms:{name}")


def _numbered(number: int) -> Run:
    return partial(acting.use_numbered, number=number)


def _toggle(field: str) -> Run:
    return partial(pending.toggle, field=field)


# Which hints are shown at each stage of a fight, in this order and as far as there is room.
HINTS = {
    "empty": "add bestiary improvise party paste undo redo command palette start_screen quit help",
    "before": "next initiatives add bestiary edit forecast mark damage heal save condition undo redo "
    "command keep check stats palette quit help",
    "fighting": "action_1 next enemy mark attacker undo redo command damage heal save condition add "
    "advantage disadvantage bonus amend circumstance hit group check actions stats edit forecast "
    "palette quit help",
    "over": "keep start_screen next heal add undo redo command palette quit help",
}

# fmt: off
KEYS: KeyTable = {
    "Choosing a target": [
        Key("down", "down j", "Move the cursor down", partial(acting.move, step=1)),
        Key("up", "up k", "Move the cursor up", partial(acting.move, step=-1)),
        Key("top", "home", "Go to the top", partial(acting.move, step=-_FAR, around=False)),
        Key("bottom", "end", "Go to the bottom", partial(acting.move, step=_FAR, around=False)),
        Key("enemy", "tab right", "Target the next enemy", partial(acting.next_enemy, step=1), "target"),
        Key("enemy_back", "shift+tab left", "Target the enemy before", partial(acting.next_enemy, step=-1)),
        Key("mark", "space", "Mark; swings follow the order of marks", acting.mark, "mark"),
        Key("mark_kind", "*", "Mark all of its kind", acting.mark_kind),
        Key("stats", "i", "Read its whole stat block", acting.read_stats, "stat block"),
        Key("cancel", "escape", "Drop marks, attacker and modifiers", lambda view: view.cancel()),
    ],
    "Acting": [
        Key("action_1", "1", "Use that action on the target", _numbered(1), "act", shown="1-9"),
        *(Key(f"action_{n}", str(n), f"Use action {n}", _numbered(n), listed=False) for n in range(2, 10)),
        Key("actions", "0", "Choose among all its actions", acting.choose_action, "all actions"),
        Key("hit", "enter", "Enter a hit that a player announces", _form("ask_hit"), "announced hit"),
        Key("attacker", "a", "Make this creature the attacker", acting.choose_attacker, "attacker"),
        Key("group", "g", "Attack with all its kind, or the marked", acting.choose_group, "group"),
        Key("legendary", "l", "Take a legendary action", acting.choose_legendary),
        Key("amend", "m", "Amend what just happened", late("fight.amending:amend"), "amend"),
        Key("undo", "u", "Undo", lambda view: view.do(c.Undo()), "undo"),
        Key("redo", "U", "Redo", lambda view: view.do(c.Redo()), "redo"),
    ],
    "The next roll": [
        Key("advantage", "v", "Advantage", _toggle("advantage"), "adv"),
        Key("disadvantage", "V", "Disadvantage", _toggle("disadvantage"), "dis"),
        Key("plus", "+", "Add 1", partial(pending.add_bonus, text="1")),
        Key("minus", "-", "Take off 1", partial(pending.add_bonus, text="-1")),
        Key("bonus", "=", "Type a modifier, such as 1d4", pending.ask_bonus, "mod"),
        Key("trait", "t", "Use an optional trait: sneak attack", pending.next_trait),
        Key("alternative", "w", "Take it another way: two-handed", pending.next_alternative),
        Key("circumstance", "o", "Cover, upcasting, a ruling…", pending.choose_circumstance, "options"),
        Key("secret", "z", "Keep it secret from the players", pending.toggle_secret),
    ],
    "The GM's calls": [
        Key("damage", "d", "Deal damage", _form("ask_damage"), "damage"),
        Key("heal", "h", "Heal", _form("ask_healing"), "heal"),
        Key("save", "s", "Call for a save", _form("ask_save"), "save"),
        Key("check", "x", "Call for a check", _form("ask_check"), "check"),
        Key("contest", "X", "Call for a contest", _form("ask_contest")),
        Key("condition", "c", "Add a condition or an effect", _form("ask_condition"), "cond"),
        Key("cure", "C", "End a condition", _form("choose_cure")),
        Key("roll", "r", "Roll dice", _form("ask_dice")),
    ],
    "Turns": [
        Key("next", "n", "Next turn, or begin the fight", acting.next_turn, "next"),
        Key("initiatives", "I", "Enter the party's initiatives", _form("ask_initiatives"), "initiatives"),
        Key("delay", "D", "Delay until after the next, or the marked", acting.delay),
        Key("earlier", "K shift+up", "Move it earlier in the order", partial(acting.reorder, step=-1)),
        Key("later", "J shift+down", "Move it later in the order", partial(acting.reorder, step=1)),
    ],
    "Creatures": [
        Key("add", "A", "Add creatures or a saved party", _form("ask_creatures"), "add"),
        Key("give_action", "G", "Give the attacker an attack", _form("ask_action")),
        Key("hide", "H", "Hide from the players, or reveal", partial(acting.toggle, fact="hidden")),
        Key("real_dice", "R", "Choose who rolls real dice", acting.choose_real_dice),
        Key("remove", "delete", "Remove from the fight", _remove),
    ],
    "Preparing": prepare.KEYS,
    "Looking ahead": [
        Key("forecast", "f", "Forecast how the fight will go", late("forecast.view:open_forecast"),
            "forecast"),
    ],
    "Looking back": replay.KEYS,
    "The players": watch.KEYS,
    "The app": [
        Key("command", ":", "Type a command", late("fight.bar:open_bar"), "command"),
        Key("palette", "p ctrl+p", common.PALETTE.about, late("fight.bar:open_palette"), "palette"),
        Key("log_up", "pageup", "Scroll the log back", lambda view: view.log_pane.page(-1)),
        Key("log_down", "pagedown", "Scroll the log forward", lambda view: view.log_pane.page(1)),
        common.THEME,
        common.HELP,
        Key("quit", "q", "Quit; the fight is already saved", common.QUIT.run, "quit"),
    ],
}
# fmt: on
