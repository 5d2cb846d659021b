"""MUC-7 and ACE as the Linguistic Data Consortium distributes them."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from glove_core.errors import GloveError, warn
from glove_core.text.streams import read_lines

from .entities import Entity, Sentence, split_sentences

_TAG = re.compile(r"<(/?)([A-Za-z!?][\w-]*+)([^<>]*)>")
_ATTRIBUTE = re.compile(r'\b(\w+)\s*=\s*(?:"([^"]*)"|([^\s"]+))')
_MUC_SECTIONS = frozenset({"SLUG", "DATE", "NWORDS", "PREAMBLE", "TEXT", "TRAILER"})
_MUC_CODES = {"LR": "", "UR": "", "QR": "", "QC": "", "QL": "", "HT": "", "MD": "--"}
_MUC_CODE = re.compile(f"&({'|'.join(_MUC_CODES)});")
_OLD_APF_TEXT = re.compile(r'<!--\s*string = "(.{0,2000}?)"\s*-->', re.DOTALL)
_ENDLESS_REFERENCE = re.compile(r"&(?=#\d{20})")  # html.unescape fails on a long enough number


class _Piece(NamedTuple):
    """A name, or the text between two names."""

    text: str
    type: str | None = None
    optional: bool = False


def read_muc(text: str, path: Path) -> list[Sentence]:
    """The ENAMEX names of a MUC answer key. Times and amounts are plain text."""
    paragraphs: list[list[_Piece]] = [[]]
    names: list[tuple[str, bool, int]] = []  # of each open tag: its type, whether optional, its offset
    sections: set[str] = set()
    has_sections = re.search(r"(?i)<TEXT>", text) is not None
    pending, position = "", 0

    def flush(kind: str | None = None, optional: bool = False) -> None:
        nonlocal pending
        if sections or kind or not has_sections:
            plain = _MUC_CODE.sub(lambda code: f" {_MUC_CODES[code[1]]} ", pending)
            paragraphs[-1].append(_Piece(plain, kind, optional))
        pending = ""

    def broken(cause: str, offset: int) -> GloveError:
        line = text.count("\n", 0, offset) + 1
        return GloveError(cause, "Mend the tag, or copy the file again.", path=path, line=line)

    for tag in _TAG.finditer(text):
        pending += text[position : tag.start()]
        position = tag.end()
        closing, element = bool(tag[1]), tag[2].upper()
        if element == "ENAMEX" and not closing:
            attributes = {key.upper(): quoted or bare for key, quoted, bare in _ATTRIBUTE.findall(tag[3])}
            if not (kind := _spaced(attributes.get("TYPE", "").split("|")[0])):
                raise broken("an ENAMEX tag has no TYPE", tag.start())
            if not names:
                flush()
            names.append((kind, attributes.get("STATUS", "").upper() == "OPT", tag.start()))
        elif element == "ENAMEX":
            if not names:
                raise broken("</ENAMEX> closes nothing", tag.start())
            kind, optional, _ = names.pop()
            if not names:
                flush(kind, optional)
        elif element not in ("TIMEX", "NUMEX") and not names:
            flush()
            paragraphs.append([])
            if element in _MUC_SECTIONS:
                sections = sections - {element} if closing else sections | {element}
    if names:
        raise broken("an ENAMEX tag is never closed", names[0][2])
    if sections:
        raise broken(f"the file ends inside <{min(sections)}>", len(text))
    pending += text[position:]
    flush()
    return _sentences(paragraphs)


def read_ace(annotation: str, path: Path, encoding: str | None) -> list[Sentence]:
    """The heads of the name mentions in an APF file, in the text of the .sgm file beside it."""
    source = path.with_name(re.sub(r"(\.sgm|\.apf|\.xml).*", "", path.name) + ".sgm")
    if not source.is_file():
        raise GloveError(f"its text, {source.name}, is missing", "Put it in the same folder.", path=path)
    text, blocks = _without_tags("".join(line + "\n" for line in read_lines(source, encoding)))

    names: list[Entity] = []
    nested = 0
    for name, quoted in sorted(_ace_names(annotation, path), key=lambda n: (n[0].start, -n[0].end)):
        found = text[name.start : name.end]
        if not 0 <= name.start < name.end <= len(text) or (quoted and _letters(quoted) != _letters(found)):
            raise GloveError(
                f"characters {name.start} to {name.end - 1} of {source.name} are {found[:60]!r}, "
                f"not the name {quoted[:60]!r}",
                "Use both files exactly as they were distributed.",
                path=path,
            )
        if names and name.start < names[-1].end:
            nested += name != names[-1]
        else:
            names.append(name)
    if nested:
        warn(f"left out {nested} name(s) that overlap an earlier or longer one", path=path)

    paragraphs, position = [], 0
    starts = [name.start for name in names]
    for start, end, in_body in blocks:
        pieces, position = [], max(position, start)
        for name in names[bisect_left(starts, start) : bisect_left(starts, end)]:
            pieces += [_Piece(text[position : name.start]), _Piece(text[name.start : name.end], name.type)]
            position = name.end
        # Headers hold identifiers and dates. A headline counts if it was annotated.
        if in_body or pieces:
            paragraphs.append([*pieces, _Piece(text[position:end])])
    return _sentences(paragraphs)


def _without_tags(sgml: str) -> tuple[str, list[tuple[int, int, bool]]]:
    """The text that APF offsets count, and each stretch between tags: start, end, whether in <TEXT>."""
    parts, blocks = [], []
    in_body = re.search(r"(?i)<TEXT>", sgml) is None
    position = length = 0
    for tag in _TAG.finditer(sgml + "</END>"):
        parts.append(sgml[position : tag.start()])
        blocks.append((length, length + len(parts[-1]), in_body))
        position, length = tag.end(), length + len(parts[-1])
        if tag[2].upper() == "TEXT":
            in_body = not tag[1]
    return "".join(parts), blocks


def _ace_names(annotation: str, path: Path) -> Iterator[tuple[Entity, str]]:
    """Each name's characters and type, and its text if the file quotes it."""
    if "<!ENTITY" in annotation:
        raise GloveError("the XML declares entities, which APF never does", "Remove them.", path=path)
    try:
        # The dialect of 2003 quotes text in comments, where a "--" is not even legal.
        root = ElementTree.fromstring(_OLD_APF_TEXT.sub(lambda match: html.escape(match[1]), annotation))
    except ElementTree.ParseError as error:
        raise GloveError(f"the XML is damaged ({error})", "Copy the file again.", path=path) from error
    for entity in root.iter("entity"):
        kind = _spaced(entity.get("TYPE") or entity.findtext("entity_type") or "")
        for mention in entity.iterfind("entity_mention"):
            if mention.get("TYPE") not in ("NAME", "NAM"):
                continue
            spans = [*mention.iterfind("head/charseq"), *mention.iterfind("extent/charseq")]
            ends = [s.get(key.upper()) or s.findtext(key, "") for s in spans[:1] for key in ("start", "end")]
            if not (kind and ends and all(re.fullmatch(r"\s*\d{1,12}\s*", end) for end in ends)):
                raise GloveError(
                    f"mention {mention.get('ID')} lacks a type or offsets", "Copy the file again.", path=path
                )
            yield Entity(int(ends[0]), int(ends[1]) + 1, kind), (spans[0].text or "").strip()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _unescaped(_unescaped(text))))


def _unescaped(text: str) -> str:
    return html.unescape(_ENDLESS_REFERENCE.sub("&amp;", text))


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _sentences(paragraphs: list[list[_Piece]]) -> list[Sentence]:
    from glove_core.text.tokenizer import tokenize_blocks

    # Each piece is tokenised on a line of its own, so no token crosses the edge of a name.
    lines = (_spaced(_unescaped(piece.text)) + "\n" for pieces in paragraphs for piece in pieces)
    tokenised = iter(b"".join(tokenize_blocks(["".join(lines).encode()], keep_case=True)).split(b"\n"))
    sentences: list[Sentence] = []
    for pieces in paragraphs:
        tokens: list[str] = []
        required: list[Entity] = []
        optional: list[Entity] = []
        for piece in pieces:
            start = len(tokens)
            tokens += (token.decode() for token in next(tokenised).split())
            if piece.type and tokens[-1:] == ["."] and len(tokens) - start > 1 and tokens[-2].endswith("."):
                tokens.pop()  # the tokeniser took "Co." for the end of a sentence
            if piece.type and len(tokens) > start:
                (optional if piece.optional else required).append(Entity(start, len(tokens), piece.type))
        sentences += split_sentences(Sentence(tokens, required, optional))
    return sentences
