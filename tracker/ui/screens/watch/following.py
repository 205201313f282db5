"""Following a journal for the players, whatever happens to its file."""

from pathlib import Path

from tracker.errors import BadFile
from tracker.files.folders import file_stamp
from tracker.journal.evening import last_of_the_evening, next_journal
from tracker.journal.file import Journal
from tracker.wording.lines import Line
from tracker.wording.players.feed import PlayersFeed, PlayersView

POLL = 0.02  # seconds between looks at the file


class Follower:
    """`view` and `log` are the last that could be read. `trouble` is for the GM: it names the file."""

    def __init__(self, path: Path, *, goes_on: bool = True) -> None:
        """If it `goes_on`, `path` moves with the GM to the next fight of the evening."""
        self.path, self._goes_on = path, goes_on
        self._given, self._given_file = path, file_stamp(path)[:1]
        self.view = PlayersView(0, None, None, ())
        self.log: list[Line] = []
        self.trouble: BadFile | None = None
        self._reading: tuple[Journal, PlayersFeed] | None = None
        self._stamp: tuple[int, ...] | None = None
        self.poll()

    @property
    def is_stale(self) -> bool:
        return self._look() != self._stamp

    def poll(self) -> bool:
        """Catch up, and say whether the file had changed. If it had not, this is one `stat`."""
        before, stamp = self._stamp, self._look()
        self._stamp = stamp
        if stamp == before:
            return False
        try:
            feed = self._read(same_file=bool(before and stamp and before[0] == stamp[0]))
        except BadFile as error:
            self.trouble, self._reading = error, None
        else:
            self.trouble, self.view, self.log = None, feed.view, feed.log
        return True

    def _look(self) -> tuple[int, ...]:
        # A server gives its viewers a link, and turns it to whichever fight the GM shows them.
        if self.path != self._given and file_stamp(self._given)[:1] not in ((), self._given_file):
            self.path = self._given
        return file_stamp(self.path)

    def _read(self, same_file: bool) -> PlayersFeed:
        if self._reading and same_file:
            journal, feed = self._reading
            try:
                if journal.catch_up():
                    feed.update()
                    if not (self._goes_on and next_journal(journal)):
                        return feed
            except (BadFile, LookupError, ValueError):
                pass  # reading it from the start says what is wrong
        journal = Journal.read(self.path)
        if self._goes_on and (latest := last_of_the_evening(journal)) is not journal:
            journal, self.path, self._stamp = latest, latest.path, None
            self._given_file = file_stamp(self._given)[:1]
        self._reading = journal, PlayersFeed(journal.timeline)
        return self._reading[1]
