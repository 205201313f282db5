"""The replay screen's keys. Those that do what they do in a fight have the same names as there."""

from tracker.ui.keys import HELP, PALETTE, THEME, Key, KeyTable

KEYS: KeyTable = {
    "Moving through the fight": [
        Key("step", "right l", "Forward an entry", "step('entry', 1)"),
        Key("step_back", "left h", "Back an entry", "step('entry', -1)"),
        Key("turn", "] tab", "Forward a turn", "step('turn', 1)"),
        Key("turn_back", "[ shift+tab", "Back a turn", "step('turn', -1)"),
        Key("round", "} >", "Forward a round", "step('round', 1)"),
        Key("round_back", "{ <", "Back a round", "step('round', -1)"),
        Key("highlight", "m", "Forward to a critical, fall or death", "step('highlight', 1)"),
        Key("highlight_back", "M", "Back to a critical, fall or death", "step('highlight', -1)"),
        Key("first_entry", "home g", "Go to the start", "go(0)"),
        Key("last_entry", "end G", "Go to the end", "go(1000000000)"),
        Key("go_to_round", "r", "Go to a round by its number"),
    ],
    "Playing back": [
        Key("play", "space", "Play or pause"),
        Key("faster", "+ =", "Play faster", "change_speed(1)"),
        Key("slower", "-", "Play slower", "change_speed(-1)"),
    ],
    "The log": [
        Key("search", "/", "Search the log"),
        Key("match", "n", "Go to the next match", "match(1)"),
        Key("match_back", "N", "Go to the match before", "match(-1)"),
        Key("filter", "f", "Filter by this creature, or stop"),
        Key("choose_filter", "F", "Filter by a creature's name"),
        Key("undone", "u", "Show or hide what was undone or amended"),
        Key("log_up", "pageup", "Scroll the log back", "page_log(-1)"),
        Key("log_down", "pagedown", "Scroll the log forward", "page_log(1)"),
        Key("cancel", "escape", "Drop the search and filter, or go back"),
    ],
    "Creatures": [
        Key("down", "down j", "Move the cursor down", "move(1)"),
        Key("up", "up k", "Move the cursor up", "move(-1)"),
        Key("fold", "O", "Open or fold this group"),
        Key("stats", "i", "Read its whole stat block"),
        Key("statistics", "%", "Statistics and the hit point chart"),
        Key("statistics_so_far", "t", "Statistics as far as this entry"),
    ],
    "From this moment": [
        Key("branch", "b", "Branch: play on in a new fight"),
        Key("save_moment", "S s", "Save this moment as an encounter"),
        Key("export", "ctrl+e", "Export a recap", words="html markdown csv json share report print"),
    ],
    "The app": [
        PALETTE,
        THEME,
        HELP,
        Key("leave", "q", "Leave the replay", words="quit exit"),
    ],
}
