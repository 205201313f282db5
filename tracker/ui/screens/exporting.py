"""Exporting a recap from the app. No file is replaced without asking."""

from functools import partial
from pathlib import Path

from tracker.errors import Misfit, NotStored
from tracker.files.fields import within
from tracker.grammar.prefixes import choose
from tracker.journal.evening import evening_until, previous_journal
from tracker.journal.file import Journal
from tracker.journal.listing import is_journal, slug_of
from tracker.journal.timeline import Timeline
from tracker.ui.dialogs.form import Field, Form, Values
from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.screens.base import TrackerScreen
from tracker.wording.recap.export import BY_SUFFIX, write_recap

_FORMATS = {"html": "a web page", "md": "Markdown", "csv": "a row for each roll", "json": "JSON"}
_READERS = {"players": "only what the players saw", "GM": "everything, secrets too"}


def ask_to_export(screen: TrackerScreen, fight: Timeline | Journal, typed: Values | None = None) -> None:
    """With a journal, the fights that led up to it can come too."""
    timeline = fight if isinstance(fight, Timeline) else fight.timeline
    typed = typed or {"file": slug_of(timeline.title), "format": "html", "reader": "players"}

    def submit(values: Values) -> None:
        path, kind, reader = _read(values)

        def write() -> None:
            journals = (
                evening_until(fight) if values.get("evening") == "yes" and isinstance(fight, Journal) else ()
            )
            write_recap(
                [journal.timeline for journal in journals] or timeline,
                path,
                kind,
                players=reader == "players",
                force=True,
            )
            screen.say(f"The recap is in {path}", "good")

        if not path.exists():
            write()
            return
        choices = [
            Choice(
                "Keep it, and choose another name", partial(ask_to_export, screen, fight, values), key="n"
            ),
            Choice("Replace it", write, about="tracker restore gets the old one back.", key="y"),
        ]
        screen.open(Menu(f"{path.name} exists already", choices))

    def preview(values: Values) -> str:
        path, kind, reader = _read(values)
        return f"Writes {_FORMATS[kind]} with {_READERS[reader]} to {path}"

    fields = [
        Field("file", "File", typed["file"], needed=True),
        Field("format", "Format", typed["format"], choices=list(_FORMATS), needed=True),
        Field("reader", "For", typed["reader"], choices=list(_READERS), needed=True),
    ]
    if isinstance(fight, Journal) and previous_journal(fight):
        fields.append(
            Field("evening", "The whole evening", typed.get("evening", "yes"), usual=True, switch=True)
        )
    screen.open(Form("Export a recap", fields, submit, preview, verb="export"))


def _read(values: Values) -> tuple[Path, str, str]:
    """The file, its format and its reader. A name that ends in a format's suffix decides the format."""
    with within("format"):
        kind = choose(values["format"], list(_FORMATS), "a format")
    with within("reader"):
        reader = choose(values["reader"], list(_READERS), "one of the choices")
    try:
        path = Path(values["file"]).expanduser().absolute()
        if path.suffix.lower() not in BY_SUFFIX:
            path = path.with_name(f"{path.name}.{kind}")
        if path.exists() and (is_journal(path) or not path.is_file()):
            raise Misfit("That is a folder or a fight's journal. Name another file.", ("file",))
    except (OSError, RuntimeError, ValueError) as error:
        raise NotStored(f"{values['file']} cannot be a file's name here.") from error
    return path, BY_SUFFIX[path.suffix.lower()], reader
