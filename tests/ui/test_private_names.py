"""Only terminal.py touches Textual's private names, and this release of Textual still has them."""

import ast
import inspect
import re
from pathlib import Path

import textual
from textual.app import App
from textual.screen import Screen

import tracker.ui
from tracker.ui import terminal

UI = Path(tracker.ui.__file__).parent


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name != "_"


def nodes(path):
    return list(ast.walk(ast.parse(path.read_text())))


def defined_in(path):
    """Private names that a file gives to its own methods, attributes and class variables."""
    found = set()
    for node in nodes(path):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found.add(node.name)
        elif isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(getattr(node, "attr", None) or node.id)
    return set(filter(is_private, found))


def used_in(path):
    return {node.attr for node in nodes(path) if isinstance(node, ast.Attribute) and is_private(node.attr)}


def test_no_other_module_touches_a_private_name():
    for path in set(UI.rglob("*.py")) - {UI / "terminal.py"}:
        assert not re.search(r"textual[\w.]*\._", path.read_text()), path
        assert used_in(path) - defined_in(path) - {"_replace"} == set(), path  # a named tuple's


def test_no_widget_of_ours_takes_a_private_name_of_textuals_by_chance(fight):
    fight.press("b<escape>s<tab><tab><tab><escape>?<escape>p<escape>:<escape>Y<escape>[qQ")
    kinds = [textual.dom.DOMNode]
    for kind in kinds:
        kinds += kind.__subclasses__()
    for kind in set(kinds):
        if kind.__module__.startswith("tracker.") and kind.__module__ != terminal.__name__:
            bases = [base for base in kind.__mro__ if base.__module__.startswith("textual.")]
            theirs = set().union(*map(names_of, bases))
            assert names_of(kind) & theirs == set(), kind


def names_of(kind, known={}):  # noqa: B006 - reading a class's source is slow
    if kind not in known:
        known[kind] = set(
            re.findall(
                r"(?:def |self\.)(_[a-z]\w*)(?:\(self|(?:: [^=\n]+)? = |, self)", inspect.getsource(kind)
            )
        )
    return known[kind]


def test_what_terminal_py_reads_and_overrides_is_still_there(fight):
    from textual._compositor import ChopsUpdate
    from textual.drivers.linux_driver import LinuxDriver

    source = "".join(map(inspect.getsource, (LinuxDriver, LinuxDriver.__base__, ChopsUpdate)))
    holders = fight.app, fight.view, fight.view._compositor, fight.app._loop
    path = UI / "terminal.py"
    for name in used_in(path) - defined_in(path):
        assert any(hasattr(holder, name) for holder in holders) or f"self.{name}" in source, name
    overridden = {
        App: ("_display", "_fatal_error"),
        Screen: ("_compositor_refresh",),
        LinuxDriver: ("_enable_mouse_support", "_disable_mouse_support", "run_input_thread"),
    }
    assert [name for kind, names in overridden.items() for name in names if not hasattr(kind, name)] == []
    assert "self._file" in source
    assert all(f"self._disable_{name}" in inspect.getsource(App) for name in ("tooltips", "notifications"))


def test_keys_typed_ahead_reach_each_dialog_and_the_result_is_painted(fight):
    fight.press("sdex<enter>30<enter>5<enter>pdeal dam<enter>4<enter>")
    assert "21/30" in fight.text
