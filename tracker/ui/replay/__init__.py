"""Replay: the three panes at any entry of a journal. It never rolls, and never writes to that journal.

To open one, import late and push it. Quitting it comes back to the screen below:

    from tracker.journal.file import Journal
    from tracker.ui.replay.view import ReplayView

    view.app.push_screen(ReplayView(Journal.read(path)))

`tracker.journal.recordings.recorded_samples()` gives the paths of the fights that come with the tracker,
by name. `KEYS` has the rows that a live fight's key table takes, to look back and to see its statistics.
"""

from tracker.ui.keys import Key, late

KEYS = (
    Key("look_back", "[", "Look back through the fight, or branch it", late("replay.view:look_back")),
    Key("statistics", "%", "Statistics and the hit point chart", late("replay.figures:show_live_statistics")),
)
