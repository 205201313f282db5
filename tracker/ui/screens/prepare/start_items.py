"""All that the start screen can open, and a preview of each."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.config.folders import user_data
from tracker.errors import BadFile
from tracker.formats.encounters import listing, sample_encounters
from tracker.formats.rosters import files_in
from tracker.journal.file import Journal
from tracker.journal.listing import SavedFight, saved_fights
from tracker.journal.recordings import recorded_samples
from tracker.journal.trash import deleted_fights
from tracker.library.load import open_encounter
from tracker.model.state import State
from tracker.rules.turns.victory import winner
from tracker.ui.rows import Row, fit
from tracker.ui.screens.prepare.rosters import note_rows, roster_lines
from tracker.wording.forecast import difficulty_line
from tracker.wording.words import STATUSES, capital, label, listed, with_name

Sort = Literal[
    "unfinished", "draft", "encounter", "sample", "finished", "recorded", "fight", "build", "more", "deleted"
]

SECTIONS: dict[Sort, str] = {
    "fight": "Begin",
    "build": "Begin",
    "unfinished": "Unfinished fights",
    "draft": "Drafts",
    "encounter": "Your encounters",
    "sample": "Samples",
    "finished": "Finished fights",
    "recorded": "A recorded fight",
    "deleted": "Deleted fights",
}

QUICK = 2**20  # bytes of a journal that can be read between two keys
_MOST_LISTED = 60  # creatures in a preview


class Opening(NamedTuple):
    sort: Sort
    section: str
    title: str
    note: str = ""
    path: Path = Path()
    words: str = ""  # that a search finds it by, besides what is shown


def drafts_folder() -> Path:
    return user_data("drafts")


def openings() -> list[Opening]:
    """In the order of `SECTIONS`. No journal is read whole."""

    def opening(sort: Sort, title: str, note: str = "", path: Path = Path(), words: str = "") -> Opening:
        return Opening(sort, SECTIONS[sort], title, note, path, words)

    found = [
        opening(
            "finished" if fight.finished else "unfinished",
            fight.title,
            _progress(fight),
            fight.path,
            fight.rules,
        )
        for fight in saved_fights()
    ]
    folders: dict[Sort, Path] = {"draft": drafts_folder(), "encounter": user_data("encounters")}
    for sort, folder in folders.items():
        paths = sorted(files_in(folder).values(), key=_changed, reverse=True)
        found += [opening(sort, "", "", path, path.stem) for path in paths]
    found += [
        opening("sample", sample.title, sample.rules, sample.path, sample.name)
        for sample in sample_encounters()
    ]
    found += [
        opening("recorded", capital(name.replace("-", " ")), "replay", path)
        for name, path in recorded_samples().items()
    ]
    found += [opening("fight", "Begin a new fight"), opening("build", "Build an encounter")]
    found += [opening("deleted", fight.title, _progress(fight), fight.path) for fight in deleted_fights()]
    order = list(SECTIONS)
    return sorted(found, key=lambda item: order.index(item.sort))


def titled(opening: Opening) -> Opening:
    """The user's files are parsed only once they are shown or searched, which keeps the launch quick."""
    if opening.sort not in ("draft", "encounter"):
        return opening
    found = listing(opening.path.stem, opening.path)
    return opening._replace(title=found.title, note=found.rules or "damaged")


def _changed(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _progress(fight: SavedFight) -> str:
    if fight.damaged or not fight.rules:
        return "damaged"
    if fight.finished:
        return time.strftime("%d %b", time.localtime(fight.changed))
    return f"round {fight.round}" if fight.round else "not begun"


def preview_of(opening: Opening) -> list[Row]:
    match opening.sort:
        case "unfinished" | "finished" | "recorded" | "deleted":
            lines = _fight_lines(opening)
        case "draft" | "encounter" | "sample":
            encounter = open_encounter(opening.path)
            rules, recruits = encounter.rules, encounter.recruits
            lines = [
                ((f"{rules.title or rules.name} rules", "dim"),),
                *filter(None, [difficulty_line(rules, recruits)]),
                (),
            ]
            lines += roster_lines(rules, recruits[:_MOST_LISTED])
            lines += note_rows(encounter.notes)
        case "fight":
            lines = _prose(
                "An empty fight, under a rule set that you choose. Add the party and monsters, and begin.",
                "New here? The samples are ready to play. On any screen, ? shows the help.",
            )
        case "build":
            lines = _prose("Prepare a fight for later: the party, foes, hidden creatures, waves and notes.")
        case "more":
            lines = _prose("Enter lists them all. Typing searches them too.")
    return [((opening.title, "heading"),), *lines]


def _prose(*paragraphs: str) -> list[Row]:
    return [row for text in paragraphs for row in (((text, "plain"),), ())]


def _fight_lines(opening: Opening) -> list[Row]:
    try:
        status = opening.path.stat()
    except OSError as error:
        raise BadFile(opening.path, f"cannot be read: {error.strerror}.") from error
    when = time.strftime("Last played %a %d %b %Y, %H:%M", time.localtime(status.st_mtime))
    lines: list[Row] = [] if opening.sort == "recorded" else [((when, "dim"),)]
    if status.st_size > QUICK:
        return lines
    timeline = Journal.read(opening.path).timeline
    state = timeline.state
    lines += [
        ((f"{f'Round {state.round}' if state.round else 'Not begun'} · {timeline.rules.name}", "plain"),),
        (),
    ]
    if opening.sort == "unfinished" and (why := _why_unfinished(state)):
        lines += [((why, "warning"),), ()]
    for who in state.fighters()[:_MOST_LISTED]:
        name = fit(tuple(with_name(label(who), who.name)), 22)
        health = (f"{who.hp}/{who.max_hp}", "plain") if who.status == "up" else STATUSES[who.status]
        lines.append((("► " if who.id == state.turn else "  ", "turn"), *name, (" ", "plain"), health))
    return lines


def _why_unfinished(state: State) -> str:
    """For a fight that looks over."""
    if not (side := winner(state)):
        return ""
    dying = [who.label for who in state.fighters() if who.status == "dying"]
    outcome = "The party has won" if side == "party" else "The party has fallen"
    still = f"{listed(dying)} {'is' if len(dying) == 1 else 'are'} still dying"
    return f"{outcome}, but {still}. Resume it to roll for them." * bool(dying)
