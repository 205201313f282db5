"""The command language, shared by the app's command bar and plain mode."""

from tracker.language.completion import Completion, complete
from tracker.language.parsing import parse
from tracker.language.preview import preview
from tracker.language.scene import Scene
from tracker.language.verbs import GLOSSARY, SHORT_FORMS, VERBS, Verb

__all__ = ["GLOSSARY", "SHORT_FORMS", "VERBS", "Completion", "Scene", "Verb", "complete", "parse", "preview"]
