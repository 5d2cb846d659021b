"""Corpus formats that hold documents: how to recognise each, where its documents end, and their text."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO
from xml.parsers import expat

from ..errors import GloveError
from ..limits import MAX_NESTING
from .decoding import normalize
from .gutenberg import book_text
from .wikitext import strip_leftovers, strip_markup, unescape

_SIGNATURES = {
    "wikiextractor": re.compile(r'<doc id="[^\n]*>\r?\n|\{[ \t]*"[^"\n]*"\s*:'),
    "mediawiki": re.compile(r"(?s)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(mediawiki\b|!DOCTYPE\s+mediawiki)"),
    "gigaword": re.compile(r'<DOC id="'),
    "wet": re.compile(r"WARC/1\.\d\r?\n"),
}
_MARKUP = re.compile(
    r"""(?ix) <\?xml | <!doctype | <html
    | (\[\s*)? \{ \s* "[^"\n]*" \s* :  # an object on many lines, or an array of objects
    | \[ \s* (\[\s*)? "[^"\n]*" \s* (, | \] \s* (?![\w\s]))  # an array of strings
    | ((//|\#|```) .* \n)+ \{"\w+":  # JSON lines below a comment or a fence"""
)
_MOST_UNNAMED_PAGES = 1000
_NAMESPACE = re.compile(r'<namespace key="(-?\d+)"[^<>/]*>([^<]+)<')
_USUAL_NAMESPACES = {"6": "file", "-2": "media", "14": "category", "10": "template", "1": "talk", "2": "user"}


class BadDocument(Exception):
    """What is wrong with one document."""

    def __init__(self, cause: str, remedy: str = "Get the file again, or name its format.") -> None:
        self.cause, self.remedy = cause, remedy


@dataclass(frozen=True)
class DocumentReader:
    """`read` gives the text of a document, which may be empty. It also gets what follows the last one."""

    document_end: bytes
    read: Callable[[str], str]


def detect_format(head: str) -> str:
    head = head.lstrip()
    if head.startswith("<") and "<mediawiki" in head and "<!ENTITY" in head:
        return "mediawiki"
    return next((name for name, signature in _SIGNATURES.items() if signature.match(head)), "text")


def looks_like_markup(head: str) -> bool:
    """Whether text of no known format seems to be JSON, HTML or XML all the same."""
    return bool(_MARKUP.match(head.lstrip()[:1000]))


def document_reader(format: str, head: str, name: str) -> DocumentReader:
    if format == "gigaword":
        return DocumentReader(b"</DOC>", _gigaword_story)
    if format == "gutenberg":
        return DocumentReader(b"\0", book_text)  # clean text has no NUL, so a file is one document
    if format == "wikiextractor":
        return DocumentReader(b"</doc>", _extracted_doc)
    prologue, root, _ = head.partition("<mediawiki")
    if "<!ENTITY" in prologue:
        raise GloveError(
            "this XML declares entities, which no MediaWiki dump does", "Use the original dump.", path=name
        )
    if not root:
        raise GloveError("this is not a MediaWiki dump", "Name another format.", path=name)
    namespaces = [*_USUAL_NAMESPACES.items(), ("6", "image"), *_NAMESPACE.findall(head)]
    others = {prefix.lower() for _, prefix in namespaces}
    media = {prefix.lower() for key, prefix in namespaces if key in ("6", "14")}
    return DocumentReader(b"</page>", partial(_article, others, media))


def wet_pages(stream: IO[bytes], longest: int) -> Iterator[bytes | None]:
    """The body of each page in a WET file, or None for a page whose main language is not English."""
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    unnamed, names_languages = 0, False
    try:
        for record in ArchiveIterator(stream, no_record_parse=True):
            header = record.rec_headers.get_header
            if not (length := header("Content-Length", "")).isdecimal() or int(length) > longest:
                raise BadDocument(
                    f"a WARC record is truncated, has no Content-Length, or is over {longest:,} bytes"
                )
            if len(body := record.content_stream().read()) < int(length):
                raise BadDocument("the file is truncated within a WARC record")
            if record.rec_type == "response":
                raise BadDocument("this WARC file holds raw pages, not the extracted text of a WET file")
            if record.rec_type == "conversion":
                languages = header("WARC-Identified-Content-Language")
                if languages:
                    names_languages = True
                else:
                    unnamed += 1
                if unnamed > _MOST_UNNAMED_PAGES and not names_languages:
                    break
                yield body if not languages or languages.split(",")[0] == "eng" else None
    except ArchiveLoadFailed:
        raise BadDocument("a WARC record does not start where the last one ended") from None
    if unnamed and not names_languages:
        raise BadDocument(
            "its pages name no language, so the English ones cannot be told from the rest",
            "Use CC-MAIN-2020-24 or a later crawl, or extract the pages that you want as text.",
        )


def titled(title: str, text: str) -> str:
    if not (text := text.strip()):
        return ""
    return text if text.partition("\n")[0] == title else f"{title}\n{text}"


def _extracted_doc(document: str) -> str:
    if not (document := document.strip()):
        return ""
    opening, _, text = normalize(document).partition("\n")
    if not opening.startswith("<doc") or not text.endswith("</doc>") or '\n<doc id="' in text:
        raise BadDocument(f"a <doc> is truncated or not closed, at {opening[:60]!r}")
    text = strip_leftovers(text.removesuffix("</doc>")).strip()
    only_title = "\n" not in text and f'title="{text}"' in unescape(opening)
    return "" if only_title else text


def _gigaword_story(document: str) -> str:
    if not (document := document.strip()):
        return ""
    opening, _, body = document.partition(">")
    if not opening.startswith("<DOC") or not body.endswith("</DOC>") or '<DOC id="' in body:
        raise BadDocument(f"a <DOC> is truncated or not closed, at {opening[:60]!r}")
    paragraphs = [_between(body, "<HEADLINE>", "</HEADLINE>")]
    text = _between(body, "<TEXT>", "</TEXT>")
    paragraphs += re.split(r"</?P>" if "<P>" in text else r"\n[ \t]*\n", text)
    return unescape("\n".join(paragraph.replace("\n", " ") for paragraph in paragraphs))


def _between(text: str, opening: str, closing: str) -> str:
    return text.partition(opening)[2].partition(closing)[0]


def _article(other_prefixes: Collection[str], media_prefixes: Collection[str], document: str) -> str:
    start = document.find("<page>")
    if not document.endswith("</page>"):
        if start >= 0 or not document.rstrip().endswith("</mediawiki>"):
            raise BadDocument("the dump is truncated: it does not end in </mediawiki>")
        return ""
    page = _page_fields(document[max(start, 0) :])
    title, text = normalize(page.get("title", "")), page.get("text", "")
    # Dumps before 2012 have no <ns>.
    prefix, colon, _ = title.partition(":")
    is_article = (
        page["ns"].strip() == "0" if "ns" in page else not colon or prefix.lower() not in other_prefixes
    )
    if not is_article or "redirect" in page or text.lstrip()[:9].upper() == "#REDIRECT":
        return ""
    return titled(title, strip_markup(text, media_prefixes))


def _page_fields(xml: str) -> dict[str, str]:
    """The text of the last element of each name, and so of the last revision."""
    fields: dict[str, str] = {}
    open_elements: list[list[str]] = []

    def start(name: str, _: object) -> None:
        open_elements.append([])
        if len(open_elements) > MAX_NESTING:
            raise BadDocument(f"XML is nested over {MAX_NESTING} deep")

    def end(name: str) -> None:
        fields[name] = "".join(open_elements.pop())

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: open_elements[-1].append(text)
    try:
        if not xml.startswith("<page>"):  # so no DTD, and no entity, can come first
            raise BadDocument("a </page> has no <page>")
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        title = fields.get("title", "")[:60]
        raise BadDocument(f"the page {title!r} is not valid XML ({problem})") from error
    return fields
