"""A theme file as Textual wants it: variables for the stylesheets, and styles for the panes' rows."""

from functools import lru_cache

from rich.color import Color, ColorType
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.theme import Theme as TextualTheme

from tracker.config.themes import Theme
from tracker.ui.rows import Ink, Row

_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_SIXTEEN = [f"ansi_{bright}{hue}" for bright in ("", "bright_") for hue in _HUES]
_ATTRIBUTES = ("bold", "dim", "italic", "underline", "reverse", "strike")


class Inks:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.style = lru_cache(maxsize=None)(self._style)
        self.strip = lru_cache(maxsize=2048)(self._strip)

    def _style(self, ink: Ink) -> Style:
        styles = self.theme.styles
        return Style.chain(styles["screen"], *(styles[name] for name in ink.split()))

    def _strip(self, row: Row, ground: Ink = "") -> Strip:
        return Strip([Segment(text, self.style(f"{ground} {ink}")) for text, ink in row])

    def for_textual(self) -> TextualTheme:
        """Besides Textual's own variables there are `$key`, `$dim` and `$strong`, each with a `-style`."""
        screen, key = self.style(""), _css(self.style("key").color)
        variables = {"ansi-background": "ansi_default", "ansi-foreground": "ansi_default"}
        for ink in ("key", "dim", "strong", "heading"):
            style = self.style(ink)
            variables[ink] = _css(style.color)
            variables[f"{ink}-style"] = (
                " ".join(name for name in _ATTRIBUTES if getattr(style, name)) or "none"
            )
        variables |= {"line": _css(self.style("border").color), "chosen": _css(self.style("cursor").bgcolor)}
        return TextualTheme(
            name=f"tracker-{self.theme.name}",
            primary=key,
            accent=key,
            foreground=_css(screen.color),
            background=_css(screen.bgcolor),
            surface=_css(self.style("popup").bgcolor),
            panel=_css(self.style("bar").bgcolor),
            success=_css(self.style("good").color),
            dark=not screen.bgcolor or sum(screen.bgcolor.get_truecolor()) < 384,
            ansi=not _css(screen.bgcolor).startswith("#"),
            variables=variables,
        )


def _css(colour: Color | None) -> str:
    if colour is None or colour.is_default:
        return "ansi_default"
    if colour.type == ColorType.STANDARD and colour.number is not None:
        return _SIXTEEN[colour.number]
    return colour.get_truecolor().hex
