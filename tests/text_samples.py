"""Small corpora in the real formats, with invented text."""

import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from xml.sax.saxutils import escape

import zstandard

from glove_core.fields import declared
from glove_core.settings import TextSettings
from glove_core.text.corpus import read_corpus

Documents = Sequence[tuple[str, Sequence[str]]]  # titles and paragraphs


def documents(count: int, seed: int = 0, words: int = 30) -> Documents:
    rng = random.Random(seed)
    vocabulary = ["café", "R&D", *("".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(3000))]
    return [
        (f"Page {number}", [" ".join(rng.choices(vocabulary, k=words)) for _ in range(2)])
        for number in range(count)
    ]


def plain_text(pages: Documents) -> bytes:
    return "".join(f"{line}\n" for title, paragraphs in pages for line in (title, *paragraphs)).encode()


def wikiextractor_docs(pages: Documents) -> bytes:
    return "".join(
        f'<doc id="{number}" url="https://example.org/?curid={number}" title="{title}">\n{title}\n\n'
        + "\n".join(paragraphs)
        + "\n\n</doc>\n"
        for number, (title, paragraphs) in enumerate(pages)
    ).encode()


def wikiextractor_json(pages: Documents) -> bytes:
    return "".join(
        json.dumps(
            {
                "id": str(number),
                "url": f"https://example.org/wiki?curid={number}",
                "title": title,
                "text": escape("\n".join(paragraphs)),
            }
        )
        + "\n"
        for number, (title, paragraphs) in enumerate(pages)
    ).encode()


def mediawiki_page(title: str, wikitext: str, fields: str = "<ns>0</ns>") -> str:
    return (
        f"  <page>\n    <title>{escape(title)}</title>\n    {fields}\n    <revision>\n"
        f'      <comment>an edit</comment>\n      <text xml:space="preserve">{escape(wikitext)}</text>\n'
        "    </revision>\n  </page>\n"
    )


def mediawiki_dump(pages: Sequence[str]) -> bytes:
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">\n'
        '  <siteinfo>\n    <namespaces>\n      <namespace key="0" case="first-letter" />\n'
        '      <namespace key="4" case="first-letter">Wikipedia</namespace>\n'
        '      <namespace key="6" case="first-letter">Datei</namespace>\n    </namespaces>\n  </siteinfo>\n'
        + "".join(pages)
        + "</mediawiki>\n"
    ).encode()


def mediawiki(pages: Documents) -> bytes:
    return mediawiki_dump([mediawiki_page(title, "\n\n".join(paragraphs)) for title, paragraphs in pages])


def gigaword(pages: Documents) -> bytes:
    return "".join(
        f'<DOC id="XYZ_ENG_20000101.{number:04}" type="story" >\n<HEADLINE>\n{title}\n</HEADLINE>\n'
        "<DATELINE>\nNOWHERE, Jan 1\n</DATELINE>\n<TEXT>\n"
        + "".join("<P>\n" + escape(paragraph).replace(" ", "\n", 2) + "\n</P>\n" for paragraph in paragraphs)
        + "</TEXT>\n</DOC>\n"
        for number, (title, paragraphs) in enumerate(pages)
    ).encode()


def wet_record(body: bytes, language: str | None = "eng", kind: str = "conversion") -> bytes:
    header = f"WARC-Identified-Content-Language: {language}\r\n" if language else ""
    header = f"WARC/1.0\r\nWARC-Type: {kind}\r\n{header}Content-Length: {len(body)}\r\n\r\n"
    return header.encode() + body + b"\r\n\r\n"


def wet(pages: Documents) -> bytes:
    records = [wet_record(plain_text([page])) for page in pages]
    return wet_record(b"isPartOf: a-crawl\r\n", None, "warcinfo") + b"".join(records)


def zipped(members: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(members: Mapping[str, bytes]) -> bytes:
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


def in_streams(compress: Callable[[bytes], bytes], data: bytes, count: int = 3) -> bytes:
    step = len(data) // count + 1
    return b"".join(compress(data[start : start + step]) for start in range(0, len(data), step))


FORMATS = {
    write.__name__: write
    for write in (plain_text, wikiextractor_docs, wikiextractor_json, mediawiki, gigaword, wet)
}
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": lambda data: gzip.compress(data, 1),
    "bz2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstandard.ZstdCompressor(write_checksum=True).compress,
}
PACKERS = {**COMPRESSORS, "zip": lambda data: zipped({"text8": data})}


def corpus_text(path, **options):
    """`options` are the text's settings, and the other keywords of `read_corpus`."""
    settings = {name: options.pop(name) for name in declared(TextSettings) if name in options}
    return b"".join(read_corpus(path, TextSettings(**settings), **options))
