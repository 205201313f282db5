"""Changing what a user's TOML or JSON file says, and leaving its comments, order and layout alone."""

import json
import re
import tomllib
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomli_w
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Comment, InlineTable, Item, Table, Trivia

from tracker.files.documents import Document, read_bytes

# TOML's four kinds of string, so that a # inside one is passed over, and then a comment.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\n]*)''', re.S
)
_LINE = 100  # characters; a longer list of tables gets headings


def edited(document: Document, data: dict[str, Any]) -> bytes:
    """The document's file, changed as little as it takes to hold `data`."""
    written = read_bytes(document.path).decode(errors="replace")
    text = re.sub("\r\n?", "\n", written.removeprefix("\ufeff"))
    data = json.loads(json.dumps(data))  # lists for tuples, as a parser gives them
    if document.path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        indent = re.search(r"\n([ \t]+)", text)
        text = json.dumps(data, indent=indent[1] if indent else None, ensure_ascii=False) + "\n"
    else:
        text = _edited_toml(text, document.data, data)
    if "\r\n" in written:
        text = text.replace("\n", "\r\n")
    return ("\ufeff" * written.startswith("\ufeff") + text).encode(errors="replace")


def _edited_toml(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    with suppress(TOMLKitError, ValueError):
        tree = tomlkit.parse(text if text.endswith("\n") or not text else f"{text}\n")
        _update_table(tree, old, new)
        if tomllib.loads(result := tree.as_string()) == new:
            return _with_comments_of(text, result)
    # tomlkit cannot edit every layout, such as a table whose parts are scattered through the file.
    return _with_comments_of(text, tomli_w.dumps(new, multiline_strings=True, indent=2))


def _with_comments_of(old: str, new: str) -> str:
    """A comment whose place is gone moves to the end."""

    def comments(text: str) -> Counter[str]:
        return Counter(found[1].rstrip() for found in _STRING_OR_COMMENT.finditer(text) if found[1])

    return new + "".join(f"{comment}\n" for comment in (comments(old) - comments(new)).elements())


def _update_table(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old:
        if key not in new:
            _remove(table, key)
        elif old[key] != new[key] and not _updated_within(table[key], old[key], new[key]):
            if _wants_headings(table, new[key]) or isinstance(table[key], Table | AoT):
                _remove(table, key)
                _add(table, key, new[key])
            else:
                table[key] = _inline(new[key])
    for key in new:
        if key not in old:
            _add(table, key, new[key])


def _updated_within(node: Any, old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        _update_table(node, old, new)
        return True
    if not (isinstance(old, list) and isinstance(new, list) and new):
        return False
    if isinstance(node, AoT) and not _all_tables(new):
        return False
    _update_list(node, old, new)
    return True


def _update_list(items: Any, old: list[Any], new: list[Any]) -> None:
    """Tables are paired by name, so that each keeps its own comments."""

    def names(values: list[Any]) -> list[str]:
        return [repr(value.get("name") if isinstance(value, dict) else value) for value in values]

    blocks = SequenceMatcher(None, names(old), names(new), autojunk=False).get_opcodes()
    for _, start, end, new_start, new_end in reversed(blocks):
        paired = min(end - start, new_end - new_start)
        for at in reversed(range(start + paired, end)):
            del items[at]
        for at, value in enumerate(new[new_start:new_end], start):
            if at >= start + paired:
                items.insert(at, _headed(value) if isinstance(items, AoT) else _inline(value))
            elif old[at] != value and not _updated_within(items[at], old[at], value):
                items[at] = _inline(value)


def _lines_of(table: Any) -> list[Any]:
    """The keys, values and comments of a table that has one to a line."""
    if isinstance(table, tomlkit.TOMLDocument):
        return table.body
    return table.value.body if isinstance(table, Table) and not table.is_super_table() else []


def _remove(table: Any, key: str) -> None:
    lines = _lines_of(table)
    found = [(at, item.trivia) for at, (name, item) in enumerate(lines) if name and name.key == key]
    del table[key]
    for at, trivia in found:
        if trivia.comment:
            lines[at] = None, Comment(Trivia(indent=trivia.indent, comment=trivia.comment))


def _add(table: Any, key: str, value: object) -> None:
    values = [item for name, item in _lines_of(table) if name and not isinstance(item, Table | AoT)]
    if _wants_headings(table, value):
        table[key] = value
    elif values:
        # tomlkit would put it below any comment that introduces the next table.
        last = values[-1].trivia
        last.trail += f"{last.indent}{tomlkit.key(key).as_string()} = {_inline(value).as_string()}\n"
    else:
        table[key] = _inline(value)


def _all_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _wants_headings(table: Any, value: object) -> bool:
    return not isinstance(table, InlineTable) and _all_tables(value) and len(repr(value)) > _LINE


def _headed(value: dict[str, Any]) -> Table:
    table = tomlkit.table()
    for key, item in value.items():
        table[key] = item if _wants_headings(table, item) else _inline(item)
    return table


def _inline(value: Any) -> Item:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    # tomlkit writes ESC as \e, which only TOML 1.1 knows.
    return tomlkit.value(tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n"))
