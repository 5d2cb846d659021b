"""Keeping this machine's folders out of results, which may be shared."""

import re
from typing import Any

_WHOLE_PATH = re.compile(r"(?:file://|~|\.\.)?/[^:\n]*/(?=[^/]+/?$)")
_FOLDERS_IN_TEXT = re.compile(r"(?<![^\s'\"(=])(?:file://|~)?(?:/[^/\s]+)+/(?=[^/\s])")


def without_paths(value: Any, key: str = "") -> Any:
    """`value`, with every absolute path cut down to its last part."""
    if key in ("replicates", "ratios"):  # base64 and Table 1's words, whose slashes are no folders
        return value
    if isinstance(value, str):
        whole = _WHOLE_PATH.match(value)
        return value[whole.end() :] if whole else _FOLDERS_IN_TEXT.sub("", value)
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    if isinstance(value, dict):
        scrubbed = {}
        for name, item in value.items():
            short = without_paths(name)
            while short in scrubbed:  # two files of one name in different folders
                short += "'"
            scrubbed[short] = without_paths(item, name)
        return scrubbed
    return value
