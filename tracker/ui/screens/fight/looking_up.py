"""Reading a spell, a trait or a condition in mid-turn."""

from functools import partial

from tracker.ui.dialogs.menu import Choice, Menu
from tracker.ui.dialogs.reader import Reader
from tracker.ui.screens.fight.controls import FightControls
from tracker.wording.look_up import Article, articles


def look_up(screen: FightControls) -> None:
    """What is on the screen comes first: the target's, and then the attacker's."""
    shown = [*filter(None, [screen.aim.cursor]), *screen.aim.attackers(screen.state)]
    choices = [
        Choice(article.name, partial(_read, screen, article), note=article.kind)
        for article in articles(screen.rules, screen.state, shown)
    ]
    screen.open(Menu("Look up a spell, a trait or a condition", choices, search=True))


def _read(screen: FightControls, article: Article) -> None:
    lines = article.lines()
    screen.open(Reader(f"{article.name} ({article.kind})", lambda _: lines, widest=76))
