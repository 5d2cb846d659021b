"""The encodings of the built-in corpora and sets. Published results rest on them, so none is guessed."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

import glove_workflow
from glove_core.files.download import Source

from ..tasks.registry import DATASETS
from .sources import Origin, public_name

# The built-in studies' files that are in no list of addresses.
_UTF8_FORMATS = "mediawiki", "gigaword"
_UTF8_NAMES = (
    "https://data.statmt.org/news-crawl/",
    "https://mattmahoney.net/dc/text8.zip",
    "lee_background.cor",
)


def stated_encoding(origin: Origin, format: str = "auto") -> str | None:
    """The encoding of a built-in file. A user's own has none stated."""
    if format in _UTF8_FORMATS or public_name(origin).startswith(_UTF8_NAMES):
        return "utf-8"
    return _by_address().get(origin.url) if isinstance(origin, Source) else None


@cache
def _by_address() -> dict[str, str]:
    """Each built-in file's encoding. A list of addresses gives it after the checksum, unless it is UTF-8."""
    encodings = {source.url: dataset.encoding for dataset in DATASETS.values() for source in dataset.sources}
    for listing in Path(glove_workflow.__file__).with_name("addresses").glob("*.tsv"):
        for line in listing.read_text("utf-8").splitlines():
            path, *facts = line.split("\t")
            if not facts:
                base = path
            else:
                encodings[base + quote(path)] = facts[2] if facts[2:] else "utf-8"
    return encodings
