"""YAML read as plain data, with the line of every key, and with its size and depth bounded."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from glove_core.errors import GloveError
from glove_core.limits import MAX_NESTING
from glove_core.text.streams import read_lines

MAX_VALUES = 200_000  # after aliases are expanded
MAX_FILE_BYTES = 4 << 20

_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
_PLAIN_SPACES = "The file has no-break spaces, as text from a web page does. Use plain ones."

Keys = tuple[str | int, ...]
_PLAIN = {f"tag:yaml.org,2002:{tag}" for tag in ("null", "int", "float")}


@dataclass
class Document:
    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Keys, int] = field(default_factory=dict)


def read_yaml(path: Path) -> Document:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GloveError("this is too large for a study file", "Name many files with a glob.", path=path)
    text = "\n".join(read_lines(path))
    document = Document(path)
    try:
        _check_depth(text, path)
        loader = yaml.SafeLoader(text)
        root = loader.get_single_node()
        data = None if root is None else _value(root, (), document, loader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two from escapes out of range
        mark = getattr(error, "problem_mark", None)
        cause = (
            f"this is not valid YAML ({getattr(error, 'problem', None) or getattr(error, 'reason', error)})"
        )
        remedy = "Indent with spaces, and quote values that hold ': ', '#' or a leading '*'."
        if _NO_BREAK_SPACE in text:
            remedy = _PLAIN_SPACES
        raise GloveError(cause, remedy, path=path, line=mark and mark.line + 1) from None
    if not isinstance(data, dict):
        raise GloveError("a study is a mapping of keys to values", "See docs/studies.md.", path=path)
    document.data = data
    return document


def _check_depth(text: str, path: Path) -> None:
    # The parser is iterative, but building its nodes is recursive.
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise _too_deep(path, event.start_mark.line + 1 if event.start_mark else None)


def _too_deep(path: Path, line: int | None) -> GloveError:
    return GloveError(f"this is nested over {MAX_NESTING} deep", "Flatten it.", path=path, line=line)


def _value(node: yaml.Node, keys: Keys, document: Document, loader: yaml.SafeLoader) -> Any:
    path, line = document.path, node.start_mark.line + 1
    document.lines.setdefault(keys, line)
    if len(keys) > MAX_NESTING:
        raise _too_deep(path, line)
    if len(document.lines) > MAX_VALUES:
        raise GloveError(
            f"it expands to over {MAX_VALUES:,} values", "Use fewer aliases.", path=path, line=line
        )
    if node.tag.rpartition(":")[2] not in ("null", "int", "float", "bool", "str", "timestamp", "seq", "map"):
        raise GloveError(f"the tag {node.tag} is not allowed", "A study is plain data.", path=path, line=line)
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, (*keys, index), document, loader) for index, item in enumerate(node.value)]
    if isinstance(node, yaml.MappingNode):
        return _mapping(node, keys, document, loader)
    # Words such as "no" and "on" stay words. Where a key takes a truth value, the schema reads them as one.
    if node.tag in _PLAIN or (node.tag.endswith(":bool") and node.value.lower() in ("true", "false")):
        try:
            value = loader.construct_object(node)
        except (ValueError, IndexError, OverflowError):
            raise GloveError(f"{node.value[:40]!r} is not a number", path=path, line=line) from None
        if isinstance(value, int) and value.bit_length() > 63:
            raise GloveError(
                f"{node.value[:40]} is too large", "Quote it if it is text.", path=path, line=line
            )
        return value
    return _text(node.value, path, line)


def _text(text: str, path: Path, line: int) -> str:
    """Escapes can spell what is no text. JSON writers spell an emoji as two halves, which are joined here."""
    with suppress(UnicodeError):
        if "\0" not in text:
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
    raise GloveError(
        f"{text[:40]!a} has an escape that is no character", "Use single quotes.", path=path, line=line
    )


def _mapping(node: yaml.MappingNode, keys: Keys, document: Document, loader: yaml.SafeLoader) -> Any:
    merged: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key_node, value_node in node.value:
        line = key_node.start_mark.line + 1
        key = _text(key_node.value, document.path, line) if isinstance(key_node, yaml.ScalarNode) else None
        if not isinstance(key, str) or key in own:
            cause = f"the key {key!r} appears twice" if isinstance(key, str) else "a key must be a word"
            raise GloveError(cause, "Keep one plain key.", path=document.path, line=line)
        if _NO_BREAK_SPACE in key:
            raise GloveError(f"{key[:40]!r} cannot be a key", _PLAIN_SPACES, path=document.path, line=line)
        document.lines[*keys, key] = line
        own[key] = _value(value_node, (*keys, key), document, loader)
    bases = own.pop("<<", [])
    for base in bases if isinstance(bases, list) else [bases]:
        if not isinstance(base, dict):
            line = document.lines[*keys, "<<"]
            raise GloveError("'<<' merges mappings only", path=document.path, line=line)
        merged = base | merged
    return merged | own
