"""The replay screen's keys. Those that do what they do in a fight have the same names as there."""

from functools import partial

from tracker.analysis.playback import Unit
from tracker.ui import common
from tracker.ui.keys import Key, KeyTable, Run, late
from tracker.ui.replay import finding


def _step(unit: Unit, step: int) -> Run:
    return lambda view: view.step(unit, step)


# Which hints are shown, in this order and as far as there is room.
HINTS = (
    "step_back step turn round play faster search match filter undone branch statistics leave "
    "highlight save_moment palette help"
)

# fmt: off
KEYS: KeyTable = {
    "Moving through the fight": [
        Key("step", "right l", "Forward an entry", _step("entry", 1), "step"),
        Key("step_back", "left h", "Back an entry", _step("entry", -1), "back"),
        Key("turn", "] tab", "Forward a turn", _step("turn", 1), "turn"),
        Key("turn_back", "[ shift+tab", "Back a turn", _step("turn", -1)),
        Key("round", "} >", "Forward a round", _step("round", 1), "round"),
        Key("round_back", "{ <", "Back a round", _step("round", -1)),
        Key("highlight", "m", "Forward to a critical, fall or death", _step("highlight", 1), "highlight"),
        Key("highlight_back", "M", "Back to a critical, fall or death", _step("highlight", -1)),
        Key("first_entry", "home g", "Go to the start", lambda view: view.go(0)),
        Key("last_entry", "end G", "Go to the end", lambda view: view.go(len(view.reel.entries))),
        Key("go_to_round", "r", "Go to a round by its number", finding.ask_round),
    ],
    "Playing back": [
        Key("play", "space", "Play or pause", lambda view: view.playback.toggle(), "play"),
        Key("faster", "+ =", "Play faster", lambda view: view.playback.change_speed(1), "faster"),
        Key("slower", "-", "Play slower", lambda view: view.playback.change_speed(-1)),
    ],
    "The log": [
        Key("search", "/", "Search the log", finding.ask_search, "search"),
        Key("match", "n", "Go to the next match", partial(finding.next_match, step=1), "next match",
            lambda view: view.sought),
        Key("match_back", "N", "Go to the match before", partial(finding.next_match, step=-1)),
        Key("filter", "f", "Filter by this creature, or stop", finding.filter_by_cursor, "filter"),
        Key("choose_filter", "F", "Filter by a creature's name", finding.choose_filter),
        Key("undone", "u", "Show or hide what was undone or amended", lambda view: view.toggle_undone(),
            "undone"),
        Key("log_up", "pageup", "Scroll the log back", lambda view: view.log_pane.page(-1)),
        Key("log_down", "pagedown", "Scroll the log forward", lambda view: view.log_pane.page(1)),
        Key("cancel", "escape", "Drop the search and filter, or go back", lambda view: view.cancel()),
    ],
    "Creatures": [
        Key("down", "down j", "Move the cursor down", lambda view: view.move_cursor(1)),
        Key("up", "up k", "Move the cursor up", lambda view: view.move_cursor(-1)),
        Key("stats", "i", "Read its whole stat block", late("fight.acting:read_stats")),
        Key("statistics", "%", "Statistics and the hit point chart", late("replay.figures:show_statistics"),
            "statistics"),
        Key("statistics_so_far", "t", "Statistics as far as this entry",
            late("replay.figures:show_statistics_so_far")),
    ],
    "From this moment": [
        Key("branch", "b", "Branch: play on in a new fight", late("replay.branching:ask_branch"), "branch"),
        Key("save_moment", "S s", "Save this moment as an encounter", late("replay.branching:ask_encounter"),
            "save"),
    ],
    "The app": [
        common.PALETTE,
        common.THEME,
        common.HELP,
        Key("leave", "q", "Leave the replay", lambda view: view.leave(), "leave"),
    ],
}
# fmt: on
