"""The fight that is served: its journal, followed as the GM writes it, and written to for the players."""

import os
from pathlib import Path

from tracker.errors import BadFile, TrackerError
from tracker.files.folders import file_stamp
from tracker.journal.evening import next_journal
from tracker.journal.file import Journal
from tracker.model.requests import Request
from tracker.session import Answers, Session
from tracker.wording.players.feed import PlayersFeed


def real_path(session: Session) -> Path:
    """The one name by which the app and the server know a fight."""
    return Path(os.path.realpath(session.journal.path))


class ServedFight:
    """While the file cannot be read, `session` and `feed` stay as they were and `trouble` says why."""

    def __init__(self, session: Session) -> None:
        self.path = real_path(session)
        self.session, self.feed = session, PlayersFeed(session.timeline)
        self.trouble: BadFile | None = None
        self._stamp = file_stamp(self.path)
        self._catch_up()  # with what was written between the reading and the stamp

    def poll(self) -> bool:
        """Catch up, and say whether the file had changed. If it had not, this is one `stat`."""
        before, self._stamp = self._stamp, file_stamp(self.path)
        if before == self._stamp:
            return False
        try:
            if self.trouble or not self._catch_up():
                self._read_again()
            self.trouble = None
        except BadFile as error:
            self.trouble = error
        return True

    def latest(self) -> "ServedFight":
        """This, or the fight that the GM has gone on to from it."""
        fight, passed = self, {self.path}
        while (path := next_journal(fight.session.journal)) and path not in passed:
            passed.add(path)
            try:
                fight = ServedFight(Session.resume(path))
            except TrackerError:
                break
        return fight

    def submit(self, request: Request, answers: Answers) -> None:
        self.session.submit(request, answers)
        self._stamp = file_stamp(self.path)
        self._catch_up()

    def _catch_up(self) -> bool:
        try:
            found = self.session.journal.catch_up()
            self.feed.update()
        except (BadFile, LookupError, ValueError):
            return False  # reading it from the start says what is wrong
        return found

    def _read_again(self) -> None:
        self.session = Session(Journal.read(self.path))
        self.feed = PlayersFeed(self.session.timeline)
