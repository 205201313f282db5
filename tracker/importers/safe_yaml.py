"""YAML as plain texts, lists and tables. No tag is obeyed, and nothing may unfold without bound."""

import json
import re
from itertools import pairwise
from typing import Any

import yaml

from tracker.errors import Refused
from tracker.files.schema import MAX_DEPTH

MAX_ALIASED = 100_000  # values and characters that a block's aliases repeat
# People leave the quotes off a text that has a colon, or that begins with italics.
_BARE_SENTENCE = re.compile(
    r"""(?m)^([ -]*+(?:desc|description|text|name): ++)(?!["'|>\[{])(\*.* .*|.*: .*)$"""
)
_WORDS = {"true": True, "false": False, "null": None}


def _loader() -> Any:
    """PyYAML is built without its C extension where libyaml is missing."""
    return getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _built(node: yaml.Node) -> Any:
    """A key that is typed twice does not lose its first value, as it would in PyYAML's own tables."""
    if isinstance(node, yaml.SequenceNode):
        return [_built(entry) for item in node.value for entry in _entries(item)]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    table: dict[str, Any] = {}
    for at, (name, written) in enumerate(node.value):
        if not isinstance(name, yaml.ScalarNode):
            raise yaml.MarkedYAMLError(problem="found unhashable key", problem_mark=name.start_mark)
        earlier, value = table.get(name.value), _built(written)
        if isinstance(earlier, list) and isinstance(value, list):
            earlier += value
        elif value or not earlier:
            table |= {f"{name.value} {at}": earlier} if earlier and earlier != value else {}
            table[name.value] = value
    return table


def _entries(item: yaml.Node) -> list[yaml.Node]:
    """Where the dash before an entry was forgotten, its name still begins it."""
    if not isinstance(item, yaml.MappingNode) or not item.value or item.value[0][0].value != "name":
        return [item]
    starts = [at for at, (key, _) in enumerate(item.value) if key.value == "name"]
    return [
        yaml.MappingNode(item.tag, item.value[at:end]) for at, end in pairwise([*starts, len(item.value)])
    ]


def _typed(value: object) -> object:
    if isinstance(value, dict):
        return {key: _typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_typed(inner) for inner in value]
    return _WORDS.get(str(value), value)


def load_documents(text: str, first_line: int, *, typed: bool = False) -> list[Any]:
    """`first_line` is where the text begins in its file. With `typed`, true, false and null are not texts."""
    # Copied from a web page or typed in an editor, it has spaces that YAML does not count as such.
    text = re.sub(r"(?m)^[ \t]+", lambda found: found[0].expandtabs(4), text.replace("\xa0", " "))
    try:
        try:
            documents = _loaded(text)
        except yaml.MarkedYAMLError:
            documents = _loaded(
                _BARE_SENTENCE.sub(
                    lambda found: f"{found[1]}{json.dumps(found[2].strip(), ensure_ascii=False)}", text
                )
            )
        return [_typed(document) for document in documents] if typed else documents
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        hint = " Put quotes round a text that has a colon." if "mapping values" in str(error.problem) else ""
        raise Refused(f"The YAML is broken at line {line}: {error.problem}.{hint}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise Refused("The YAML has a character that it does not allow.") from error


def _loaded(text: str) -> list[Any]:
    _check_size(text)
    return [_built(node) for node in yaml.compose_all(text, _loader())]


def _check_size(text: str) -> None:
    """Go by the parser's events, because building a deep document overflows the C stack."""
    anchors: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    size = aliased = 0
    for event in yaml.parse(text, _loader()):
        size += 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            if len(opened) > MAX_DEPTH:
                raise Refused("The YAML is nested too deeply.")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchors[anchor] = size - start
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = len(event.value)
            size += len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise Refused(
                    f'The YAML has no "{event.anchor}" to repeat. Put quotes round a text that begins with *.'
                )
            size += anchors[event.anchor]
            aliased += 1 + anchors[event.anchor]
            if aliased > MAX_ALIASED:
                raise Refused(f"The YAML's aliases may repeat at most {MAX_ALIASED:,} characters.")
