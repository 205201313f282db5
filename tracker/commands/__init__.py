"""The command language, shared by the app's command bar and plain mode."""

from tracker.commands.completion import Completion, complete
from tracker.commands.parser import parse
from tracker.commands.preview import preview
from tracker.commands.scene import Scene
from tracker.commands.verbs import GLOSSARY, SHORT_FORMS, VERBS, Verb

__all__ = ["GLOSSARY", "SHORT_FORMS", "VERBS", "Completion", "Scene", "Verb", "complete", "parse", "preview"]
