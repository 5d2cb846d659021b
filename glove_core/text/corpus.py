"""Corpora as people have them, read as clean text with a paragraph to a line."""

import glob
import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from ..errors import GloveError, warn
from ..limits import MAX_DOCUMENT_BYTES
from ..machine.resources import spare_memory
from ..settings import TextSettings
from . import parquet
from .archives import Input, Member, as_stream, is_hidden, open_input
from .decoding import HEAD_BYTES, Decoder, normalize, whole_lines
from .formats import BadDocument, DocumentReader, detect_format, document_reader, looks_like_markup, wet_pages
from .own_files import own_kind
from .paragraphs import paragraphs, unwrapped
from .parts import OwnedChunks, bz2_chunks, owner, plain_chunks, take_part
from .streams import split_after
from .text_columns import ColumnReader
from .text_tables import Table, find_table

_HASHED_BYTES = 1 << 16
_DOCUMENT_COPIES = 24  # it is joined, parsed and cleaned, as text of up to four bytes a character


def expand_inputs(inputs: Sequence[str | Path]) -> list[Path]:
    """The files that the inputs name, in their order. A folder or glob gives its files sorted by bytes."""
    files: dict[Path, None] = {}
    for entry in map(str, inputs):
        matches = matching_paths(entry)
        found = {file for match in matches for file in _files_under(Path(match), set())}
        if not found:
            cause = "this folder holds no files" if matches else "no such file or folder"
            raise GloveError(cause, "Check the path.", path=entry)
        if repeated := found & files.keys():
            warn(f"{len(repeated):,} file(s) were named before, and are read once", path=entry)
        files.update(dict.fromkeys(sorted(found, key=os.fsencode)))
    return list(files)


def corpus_paths(inputs: Sequence[str | Path], unwanted: Sequence[Path] = ()) -> list[Path]:
    """The files of a corpus, without the outputs of earlier runs that lie among them.

    Such an output is kept if the inputs name it directly, and it is not in `unwanted`.
    """
    named, outputs = set(map(Path, inputs)), {path.resolve() for path in unwanted}
    return [
        path
        for path in expand_inputs(inputs)
        if (path in named and path.resolve() not in outputs) or not is_left_out(path)
    ]


def is_left_out(path: Path) -> bool:
    """Whether a file is an earlier output. If it is, a warning names it."""
    if kind := own_kind(path):
        warn(f"left out of the corpus, since it holds {kind}, as from an earlier run", path=path)
    return bool(kind)


def matching_paths(entry: str) -> list[str]:
    name = os.path.expanduser(entry)  # noqa: PTH111 (Path would raise on an unknown user)
    is_literal = entry == "-" or os.path.lexists(name)
    return [name] if is_literal else glob.glob(name, recursive=True)  # noqa: PTH207 (may be absolute)


def longest_document(memory: int | None) -> int:
    """The bytes of one document for which a memory budget has room."""
    if not memory:
        return MAX_DOCUMENT_BYTES
    return min(spare_memory(memory, 0, "encoding") // _DOCUMENT_COPIES, MAX_DOCUMENT_BYTES)


def read_corpus(
    path: Path,
    settings: TextSettings,
    *,
    longest: int = MAX_DOCUMENT_BYTES,
    part: tuple[int, int] = (0, 1),
    sample: float = 1.0,
    advance: Callable[[int], None] | None = None,
) -> Iterator[bytes]:
    """Blocks of clean text, the last of which ends in LF.

    The parts (k, n) for k = 0..n-1 join up to exactly the whole. `sample` keeps the documents (in plain
    text, the lines) whose hash falls under that fraction, so a smaller sample lies within a larger one.
    `advance` is given the number of bytes of the file just read, when the file is read whole.
    `longest` bounds the bytes of a document.
    """
    if not 0 <= part[0] < part[1]:
        raise GloveError(f"there is no part {part[0]} of {part[1]}", "Parts are numbered from 0.")
    if not 0 < sample <= 1:
        raise GloveError(f"sample is {sample}", "Use a fraction above 0 and up to 1.")
    with open_input(path) as source:
        if part[1] > 1 and not source.file.seekable():
            raise GloveError("a pipe cannot be read in parts", "Save it as a file.", path=source.name)
        size = Path(path).stat().st_size if part[1] > 1 else 0
        reader = _Reader(source, size, settings, longest, *part, sample)
        reported = 0
        for block in reader.blocks():
            if advance:
                advance(source.consumed - reported)
                reported = source.consumed
            yield block


@dataclass
class _Reader:
    source: Input
    size: int
    settings: TextSettings
    longest: int
    part: int
    parts: int
    sample: float
    line: int | None = None  # where the document at hand starts, if that is known

    def blocks(self) -> Iterator[bytes]:
        for member in self.source.members():
            # The members of an archive are dealt out whole.
            if member.start is not None and self._owner(member.start) != self.part:
                continue
            block = b"\n"
            try:
                for block in filter(None, self._read(member)):
                    yield block
            except BadDocument as error:
                raise GloveError(error.cause, error.remedy, path=member.name, line=self.line) from error
            if not block.endswith(b"\n"):
                yield b"\n"

    def _read(self, member: Member) -> Iterator[bytes]:
        head, chunks = self._owned_chunks(member)
        name, settings = member.name, self.settings
        if self.part > 0 and member.start is None:
            name += f" (part {self.part + 1} of {self.parts})"
        cells = ColumnReader(settings.column or (), member.name)
        if head.startswith(parquet.SIGNATURE):
            if member.layers or not self.source.file.seekable():
                raise GloveError(
                    "Parquet is read from a plain file", "Unpack it, and name that file.", path=name
                )
            part = self.part, self.parts
            yield from self._sampled(parquet.parquet_texts(self.source.file, member.name, cells, part))
            return cells.report()
        is_wet = settings.format in ("auto", "wet") and head.startswith(b"WARC/1.")
        # A crawl's first pages may hold anything, and its lengths count bytes as they are.
        decoder = Decoder(b"", name, "utf-8") if is_wet else Decoder(head, name, settings.encoding)
        opening = head.decode(decoder.encoding, "ignore").lstrip("\ufeff")
        format = detect_format(opening) if settings.format == "auto" else settings.format
        is_json = format == "wikiextractor" and opening.lstrip().startswith("{")
        if format == "text" and (table := self._table(opening, member.name)):
            yield from self._sampled(self._in_order(chunks, partial(self._rows, decoder, cells, table)))
        elif settings.column and not is_json:
            raise GloveError(f"this is {format}, which has no columns", "Leave out --column.", path=name)
        elif format == "wet":
            yield from self._sampled(self._in_order(chunks, partial(self._pages, decoder)))
        elif format == "text" and settings.unwrap:
            yield from self._sampled(
                self._in_order(chunks, lambda data: unwrapped(self._lines(decoder, data)))
            )
        elif format == "text":
            blocks = decoder.clean(self._own_share(member, chunks, decoder, b"\n"))
            yield from blocks if self.sample == 1 else self._sampled_lines(blocks)
        else:
            json_text = partial(cells.json_text, opening, settings.format == "wikiextractor")
            reader = DocumentReader(b"\n", json_text) if is_json else document_reader(format, opening, name)
            blocks = decoder.clean(
                self._own_share(member, chunks, decoder, reader.document_end), compose=False
            )
            self.line = 1 if name == member.name else None
            yield from self._sampled(self._documents(reader, blocks, name))
        cells.report()

    def _table(self, opening: str, name: str) -> Table | None:
        """The table that a file starts with, or None for plain text."""
        columns = self.settings.column or ()
        if self.settings.format == "text" and not columns:
            return None
        if looks_like_markup(opening):
            remedy = "Extract its text, or save it as JSON lines. --format text reads it, markup and all."
            raise GloveError(
                "this is HTML, XML or JSON that is not one object on each line", remedy, path=name
            )
        return find_table(normalize(opening).replace("\r\n", "\n").replace("\r", "\n"), name, columns)

    def _documents(self, reader: DocumentReader, blocks: Iterator[bytes], name: str) -> Iterator[str]:
        for document in split_after(blocks, reader.document_end, name, self.longest):
            yield reader.read(document.decode())
            if self.line:
                self.line += document.count(b"\n")

    def _owned_chunks(self, member: Member) -> tuple[bytes, OwnedChunks]:
        def label() -> OwnedChunks:
            chunk_owner = 0
            for chunk in member.chunks:
                yield (chunk_owner if member.start is None else self.part), chunk
                chunk_owner = self._owner(self.source.consumed)

        chunks, seen, length = label(), [], 0
        while length < HEAD_BYTES and (owned := next(chunks, None)):
            seen.append(owned)
            length += len(owned[1])
        return b"".join(chunk for _, chunk in seen)[:HEAD_BYTES], chain(seen, chunks)

    def _own_share(
        self, member: Member, chunks: OwnedChunks, decoder: Decoder, document_end: bytes
    ) -> Iterator[bytes]:
        # Something always follows the last tag, so that a format can check how its file ends.
        padding = b"" if document_end == b"\n" else b"\n"
        if self.parts == 1 or member.start is not None:
            return chain(decoder.transcode(data for _, data in chunks), [padding])
        end = [(self.parts - 1, padding)]
        if decoder.is_wide:  # its document ends can be found only in the decoded text
            decoded = ((chunk_owner, decoder.transcode_chunk(chunk)) for chunk_owner, chunk in chunks)
            return take_part(chain(decoded, end), self.part, document_end)
        # Other packings cannot be entered in the middle.
        if member.layers == ():
            chunks = plain_chunks(self.source.file, self.size, self.part, self.parts)
        elif member.layers == ("bz2",):
            chunks = bz2_chunks(self.source.file, self.size, self.part, self.parts, member.name)
        return decoder.transcode(take_part(chain(chunks, end), self.part, document_end))

    def _in_order(
        self, chunks: OwnedChunks, read: Callable[[Iterator[bytes]], Iterator[str]]
    ) -> Iterator[str]:
        """This part's documents, where only a parser finds them. Each belongs to the chunk that ends it."""
        reached = 0

        def follow() -> Iterator[bytes]:
            nonlocal reached
            for reached, chunk in chunks:  # noqa: B007
                yield chunk

        for document in read(follow()):
            if reached > self.part:
                break
            if reached == self.part:
                yield document

    def _rows(
        self, decoder: Decoder, cells: ColumnReader, table: Table, chunks: Iterator[bytes]
    ) -> Iterator[str]:
        return cells.table_texts(table, self._lines(decoder, chunks), self.longest)

    def _lines(self, decoder: Decoder, chunks: Iterator[bytes]) -> Iterator[str]:
        blocks = decoder.clean(decoder.transcode(chunks))
        return (line.decode() for line in split_after(blocks, b"\n", decoder.name, self.longest))

    def _pages(self, decoder: Decoder, chunks: Iterator[bytes]) -> Iterator[str]:
        pages = english = invalid = 0
        for body in wet_pages(as_stream(chunks), self.longest):
            pages += 1
            if body is None:
                yield ""  # so that a part still sees where it ends
                continue
            text = body.decode(errors="glove-mark")
            english, invalid = english + 1, invalid + text.count("\0")
            yield text
        if invalid:
            warn(f"dropped {invalid:,} byte(s) that are NUL or not UTF-8 from its pages", path=decoder.name)
        if pages and not english:
            warn(f"none of its {pages:,} page(s) is in English, so none was read", path=decoder.name)

    def _sampled(self, documents: Iterator[str]) -> Iterator[bytes]:
        texts = filter(None, (paragraphs(document, self.settings.unwrap) for document in documents))
        return whole_lines(filter(self._is_sampled, texts))

    def _sampled_lines(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        keep = None  # stays decided through a line that spans blocks
        for block in blocks:
            kept = []
            for line in block.splitlines(keepends=True):
                keep = self._is_sampled(line.removesuffix(b"\n")) if keep is None else keep
                if keep:
                    kept.append(line)
                if line.endswith(b"\n"):
                    keep = None
            yield b"".join(kept)

    def _is_sampled(self, text: bytes) -> bool:
        if self.sample == 1:
            return True
        digest = hashlib.blake2b(b"0 " + text[:_HASHED_BYTES], digest_size=8).digest()
        return int.from_bytes(digest) < self.sample * 2**64

    def _owner(self, offset: int) -> int:
        return owner(offset, self.size, self.parts)


def _files_under(path: Path, folders_above: set[Path]) -> Iterator[Path]:
    if str(path) == "-" or not path.is_dir():
        yield path
    elif (real := path.resolve()) not in folders_above:  # a link may lead back up
        for child in path.iterdir():
            if not is_hidden(child.name):
                yield from _files_under(child, folders_above | {real})
