"""How the lists `articles` and `books` in workflow/addresses were chosen.

    python scripts/choose_corpus_files.py books < candidates > books.tsv

Each candidate is a file's address, on a line of its own. Of two with the same text, the earlier is kept.
"""

import hashlib
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from urllib.parse import unquote

from glove_core.errors import GloveError
from glove_core.files.download import Source, fetch
from glove_core.settings import TextSettings
from glove_core.text.corpus import read_corpus
from glove_core.text.decoding import find_encoding

_MOST_REPEATED = {"articles": 0.0, "books": 0.1}  # books quote each other
_ARTICLE_ID = re.compile(rb'(?m)^(?:<doc id=|\{"id": )"(\d+)"')
_COPYRIGHT = re.compile(rb"(?i)copyrighted project gutenberg|small print! for copyright")
_RECENT_NOTICE = re.compile(rb"(?:\(c\)|copyright),? ?(?:19[89]\d|20\d\d)")
_TWICE_ENCODED = "’".encode().decode("latin-1")[:2].encode()
_LANGUAGE = re.compile(rb"(?m)^Language: *(.*?)\s*$")
_ENGLISH = frozenset(b"the of and to that it with was is he for his you".split())
_LEAST_ENGLISH = 0.12  # of a book's words; prose has about twice that
_NOT_LETTERS = bytes(set(range(256)) - set(b"abcdefghijklmnopqrstuvwxyz."))


class Unfit(Exception):
    """Why a file is left out."""


def article_ids(path: Path) -> set[bytes]:
    return set(_ARTICLE_ID.findall(path.read_bytes()))


def book_sentences(path: Path) -> set[int]:
    """Hashes of the letters of its long sentences, which editions and encodings leave alone."""
    raw = path.read_bytes()
    if raw.count(_TWICE_ENCODED) > 10:
        raise Unfit("garbled")
    text = b"".join(read_corpus(path, TextSettings(format="gutenberg"))).lower()
    if _COPYRIGHT.search(raw[:20_000]) or _RECENT_NOTICE.search(text[:3000]):
        raise Unfit("under copyright")
    words, stated = text.split()[::10], _LANGUAGE.search(raw[:5000])
    english = sum(map(_ENGLISH.__contains__, words))
    if (stated and stated[1] != b"English") or english <= _LEAST_ENGLISH * len(words):
        raise Unfit("not English prose")
    sentences = text.translate(None, _NOT_LETTERS).split(b".")
    return {zlib.crc32(each) << 32 | zlib.adler32(each) for each in sentences if len(each) >= 60}


def choose(kind: str, addresses: Iterable[str]) -> tuple[list[str], Counter[str]]:
    """The lines of the list, and what became of the candidates."""
    pieces: Callable[[Path], Iterable[Hashable]] = book_sentences if kind == "books" else article_ids
    seen, lines, outcomes, last_base = set[Hashable](), [], Counter[str](), ""
    for address in addresses:
        try:
            path = fetch(Source(address))
            if not (own := set(pieces(path))):
                raise Unfit("no text")
            if len(own & seen) > _MOST_REPEATED[kind] * len(own):
                raise Unfit("repeated")
        except (Unfit, GloveError) as reason:
            outcomes[str(reason) if isinstance(reason, Unfit) else "unreadable"] += 1
            continue
        seen |= own
        outcomes["kept"] += 1
        *repository, name = address.split("/", 6)
        if (base := "/".join(repository) + "/") != last_base:
            lines.append(last_base := base)
        content = path.read_bytes()
        line = f"{unquote(name)}\t{len(content)}\t{hashlib.sha256(content).hexdigest()}"
        encoding = find_encoding(content, address)
        lines.append(line if encoding == "utf-8" else f"{line}\t{encoding}")
    return lines, outcomes


if __name__ == "__main__":
    listed, counted = choose(sys.argv[1], sys.stdin.read().split())
    print(*listed, sep="\n")
    print(dict(counted), file=sys.stderr)
