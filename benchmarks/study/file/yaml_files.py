"""YAML 1.2 read as plain data, with the line of every key, and with its size and depth bounded."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from glove_core.errors import GloveError
from glove_core.limits import MAX_NESTING
from glove_core.text.streams import read_lines

MAX_VALUES = 200_000  # after aliases are expanded
MAX_FILE_BYTES = 4 << 20

_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
_PLAIN_SPACES = "The file has no-break spaces, as text from a web page does. Use plain ones."

Keys = tuple[str | int, ...]


@dataclass
class Document:
    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Keys, int] = field(default_factory=dict)


def read_yaml(path: Path) -> Document:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise GloveError("this is too large for a study file", "Name many files with a glob.", path=path)
    # Not composed, since a file system may tell a name's two spellings apart.
    text, document, yaml = "\n".join(read_lines(path, compose=False)), Document(path), YAML()
    yaml.max_depth = MAX_NESTING
    try:
        data = yaml.load(text)
    except (YAMLError, ValueError, IndexError, OverflowError) as error:  # the last three from bad scalars
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        remedy = "Give each key once, indent with spaces, and quote values with ': ', '#' or a leading '*'."
        cause = f"this is not valid YAML ({str(problem).splitlines()[0][:100]})"
        remedy = _PLAIN_SPACES if _NO_BREAK_SPACE in text else remedy
        raise GloveError(cause, remedy, path=path, line=mark.line + 1 if mark else None) from None
    if not isinstance(data, dict):
        raise GloveError("a study is a mapping of keys to values", "See docs/studies.md.", path=path)
    document.data = _plain(data, (), 1, document)
    return document


def _plain(value: Any, keys: Keys, line: int, document: Document) -> Any:
    def refuse(cause: str, remedy: str) -> GloveError:
        return GloveError(cause, remedy, path=document.path, line=line)

    document.lines[keys], place = line, getattr(value, "lc", None)
    if len(keys) > MAX_NESTING or len(document.lines) > MAX_VALUES:
        raise refuse(
            f"it expands to over {MAX_VALUES:,} values or {MAX_NESTING} levels", "Use fewer aliases."
        )
    if (tag := getattr(getattr(value, "tag", None), "value", None)) and not tag.endswith(":str"):
        raise refuse(f"the tag {tag} is not allowed", "A study is plain data.")
    if place and isinstance(value, list):
        return [_plain(item, (*keys, n), place.item(n)[0] + 1, document) for n, item in enumerate(value)]
    if place and isinstance(value, dict):
        plain = {}
        for key, item in value.items():
            with suppress(KeyError, TypeError):  # a key that is merged in from elsewhere has no line here
                line = place.key(key)[0] + 1
            name = _plain(
                str(key).lower() if isinstance(key, bool) else str(key), (), line, Document(document.path)
            )
            if _NO_BREAK_SPACE in name:
                raise refuse(f"{name[:40]!r} cannot be a key", _PLAIN_SPACES)
            plain[name] = _plain(item, (*keys, name), line, document)
        return plain
    if isinstance(value, int) and value.bit_length() > 63:
        raise refuse(f"{str(value)[:40]} is too large", "Quote it if it is text.")
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return float(value) if isinstance(value, float) else int(value)
    # Escapes can spell what is no text. JSON writers spell an emoji as two halves, which are joined here.
    with suppress(UnicodeError):
        if "\0" not in (text := str(value)):
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
    raise refuse(f"{text[:40]!a} has an escape that is no character", "Use single quotes.")
