import gzip
import io
import random
import sys
import tracemalloc
import unicodedata
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text_samples import COMPRESSORS, PACKERS, documents, in_streams, plain_text, zipped

from glove_core.errors import GloveError, GloveWarning
from glove_core.text import archives, decoding, streams
from glove_core.text.streams import open_binary, read_lines, read_text_blocks

pytestmark = pytest.mark.filterwarnings("error")

TEXT = "Ein schöner Tag im Café\n\n“naïve” costs 5 €\n"
WORLD = "Привет мир\n你好 世界 😀\nनमस्ते दुनिया\n한국어 말\n"


@pytest.fixture
def read(tmp_path):
    def read(data, encoding=None):
        path = tmp_path / "a córpus.txt"
        path.write_bytes(data)
        return b"".join(read_text_blocks(path, encoding)).decode()

    return read


@pytest.mark.parametrize("text", [TEXT, WORLD, "plain\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_clean_text(read, text, encoding, line_end):
    assert read(unicodedata.normalize("NFD", text).replace("\n", line_end).encode(encoding)) == text


def test_joined_files_lose_every_bom(read):
    assert read(TEXT.encode("utf-8-sig") * 2) == TEXT * 2


GERMAN = "Über die Brücke fährt ein Müller, der süße Äpfel und größere Körbe verkaufen möchte.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GERMAN, "cp850"),
        (GERMAN, "mac_roman"),
        (GERMAN, "cp1252"),
        ("Привет большой мир, как твои дела\n", "cp1251"),
        ("これは 日本語 の 文 です\n", "shift_jis"),
        ("Zażółć gęślą jaźń, powiedział do mnie mój przyjaciel\n" * 30, "cp1250"),
    ],
    ids=lambda value: value[:9],
)
def test_another_encoding_is_read_and_named(read, text, encoding):
    with pytest.warns(GloveWarning, match="this is not UTF-8, so it was read as.*--encoding"):
        assert read(text.encode(encoding)) == text
    assert read(text.encode(encoding), encoding) == text


def test_accents_far_below_the_start_are_utf_8_or_are_refused(read):
    text = "a line\n" * 200_000 + GERMAN
    assert read(text.encode()) == text
    with pytest.raises(GloveError, match=r"line 200001: .* not utf-8.*--encoding"):
        read(text.encode("cp850"))
    assert read(text.encode("cp850"), "cp850") == text


def test_a_named_encoding_allows_rare_damage_and_no_more(read):
    with pytest.warns(GloveWarning, match="line 4001: dropped 3 byte"):
        assert read(WORLD.encode() * 1000 + b"a\xff\xfe\0b\n", "utf-8") == WORLD * 1000 + "ab\n"
    with pytest.raises(GloveError, match=r"line 2: .* not utf-8.*true --encoding"):
        read(f"a\n{GERMAN}".encode("cp1252"), "utf-8")
    with pytest.raises(GloveError, match=r"line 2: .* not cp1252"):
        read(b"a\nb\x81\n", "cp1252")
    with pytest.raises(GloveError, match="not a text encoding"):
        read(b"a", "base64")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.4\n1 0 obj\n", "a PDF"),
        (random.Random(0).randbytes(5000), "binary"),
        (bytes(5000), "binary"),
        (b"".join(number.to_bytes(2, "little") for number in range(128)), "NUL"),
        (zipped({"[Content_Types].xml": b"<a/>", "word/document.xml": b"<b/>"}), "office document"),
        (zipped({"a": b"one", "b": b"two"}), "several files"),
        (zipped({}), "no file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_one_text_is_refused(read, data, cause):
    with pytest.raises(GloveError, match=cause):
        read(data)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(GloveError, match="absent: cannot read"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(GloveError, match="folder"):
        list(read_lines(tmp_path))


def test_lines_break_at_line_ends_only(tmp_path):
    (tmp_path / "a").write_bytes("a\u2028b\x85c\x0cd\r\n\nlast".encode())
    assert list(read_lines(tmp_path / "a")) == ["a\u2028b\x85c\x0cd", "", "last"]


@pytest.mark.parametrize("kind", PACKERS)
def test_packing_is_found_by_content_in_files_and_on_standard_input(read, monkeypatch, kind):
    packed = PACKERS[kind](TEXT.encode())
    assert read(packed) == TEXT
    pipe = archives.as_stream(iter([packed]))
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=pipe))
    with open_binary(Path("-")) as stream:
        assert stream.read() == TEXT.encode()


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_from_macos_holds_one_file(read, method):
    assert read(zipped({"a.txt": TEXT.encode(), "__MACOSX/._a.txt": b"\0\5\26\7"}, method)) == TEXT


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_every_stream_is_read_and_a_damaged_one_is_not_taken_for_the_end(read, kind):
    assert read(in_streams(COMPRESSORS[kind], TEXT.encode())) == TEXT
    stream = COMPRESSORS[kind](TEXT.encode())
    with pytest.raises(GloveError, match="truncated or damaged"):
        read(stream + b"?" + stream[1:])


@pytest.mark.parametrize("kind", PACKERS)
def test_a_truncated_or_altered_archive_is_never_a_shorter_text(read, kind):
    packed = PACKERS[kind](plain_text(documents(20)))
    middle = len(packed) // 2
    for data in (packed[:20], packed[:middle], packed[:-1], packed[:middle] + b"??" + packed[middle + 2 :]):
        with pytest.raises(GloveError, match="truncated or damaged"):
            read(data)


@pytest.mark.parametrize("kind", PACKERS)
def test_an_archive_that_unpacks_without_end_is_refused(read, monkeypatch, kind):
    monkeypatch.setattr(archives, "EXPANSION_FLOOR", 1 << 20)
    with pytest.raises(GloveError, match="unpacks to over"):
        read(PACKERS[kind](b"a" * (3 << 20)))


def test_archives_within_archives_end(read):
    data = b"text"
    for _ in range(archives.MAX_LAYERS + 1):
        data = gzip.compress(data)
    with pytest.raises(GloveError, match="nested"):
        read(data)


def test_a_record_has_a_limit(monkeypatch):
    monkeypatch.setattr(streams, "MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(GloveError, match="longer than the limit"):
        list(streams.split_after(iter([b"a" * 60] * 2), b"\n", "name"))


def test_one_line_of_100_megabytes_needs_little_memory(monkeypatch):
    piece = "été comme hiver ".encode() * 4096
    repeats = 100_000_000 // len(piece)
    pipe = archives.as_stream(piece for _ in range(repeats))
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=pipe))
    tracemalloc.start()
    length = sum(map(len, read_text_blocks(Path("-"))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length == repeats * len(piece)
    assert peak < 30_000_000


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.text("aeé\u0301\u0323가\u11a8😀\r\n", max_size=3), max_size=60).map(" ".join),
    st.sampled_from(["utf-8", "utf-16"]),
    st.integers(1, 9),
)
def test_text_does_not_depend_on_where_chunks_end(text, encoding, step):
    file = io.BytesIO(text.encode(encoding))
    decoder = decoding.Decoder(b"", "name", encoding)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "BLOCK_BYTES", 32)
        blocks = list(decoder.clean(decoder.transcode(iter(lambda: file.read(step), b""))))
    expected = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    assert "".join(block.decode() for block in blocks) == expected
