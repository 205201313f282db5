"""The players' screen (`view`), and the GM's keys for serving it over SSH (`hosting`)."""

from tracker.ui.keys import Key, late

KEYS = (
    Key("serve", "S", "Serve the players' screen over SSH", late("watch.hosting:share")),
    Key("stop_serving", "", "Stop serving the players' screen", late("watch.hosting:stop")),
)
