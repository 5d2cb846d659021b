import pytest
from choose_corpus_files import choose

from glove_core.settings import TextSettings
from glove_core.text.corpus import read_corpus

STORY = "A _Cold_ Day\n\nThe ice was\nsolid.\n\n[Illustration: The ice,\nfrom above]\n\nThe end of it came.\n"
CLEAN = b"A Cold Day\nThe ice was solid.\nThe end of it came.\n"
OPENING = (
    "Title: A Cold Day\n\n*** START OF THIS PROJECT GUTENBERG EBOOK A COLD\nDAY ***\n\nProduced by many\n\n"
)
CLOSING = "\n*** END OF THE PROJECT GUTENBERG EBOOK A COLD DAY ***\n\nThe licence follows.\n"
OLD_OPENING = "A long notice.\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"


def read(path, **options):
    return b"".join(read_corpus(path, TextSettings(format="gutenberg"), **options))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "books"),
    [
        (STORY, 1),
        (OPENING + STORY + CLOSING, 1),
        (OLD_OPENING + STORY + "\nEnd of this Etext of A Cold Day\n\nPlease give.\n", 1),
        ((OPENING + STORY + CLOSING) * 2, 2),
    ],
    ids=["bare", "marked", "old", "two in a file"],
)
def test_only_the_book_is_read(tmp_path, text, books, newline):
    (path := tmp_path / "book.txt").write_text(text, newline=newline)
    assert read(path) == CLEAN * books
    assert b"".join(read(path, part=(k, 3)) for k in range(3)) == CLEAN * books


def prose(*chapters, words="the tale of it was that he went with you to"):
    places = [f"{chapter}{letter}" for chapter in chapters for letter in "abcdefghijklmnopqrst"]
    return "\n\n".join(f"{words} {place}\n{words} {place} again." for place in places)


def test_books_are_chosen_once_in_english_and_free(tmp_path, monkeypatch):
    base = f"https://raw.githubusercontent.com/a/b/{'0' * 40}/"
    (folder := tmp_path / base.removeprefix("https://")).mkdir(parents=True)
    monkeypatch.setenv("GLOVE_MIRROR", str(tmp_path))
    monkeypatch.setenv("GLOVE_CACHE", str(tmp_path / "cache"))
    books = {
        "first": prose("x"),
        "reprint": OPENING + prose("x").upper().replace("\nT", ",\n T") + CLOSING,
        "anthology": prose("x", "y"),
        "french": prose("z", words="le conte disait qu'il allait avec vous vers"),
        "recent": "Copyright (C) 2003 by its author.\n\n" + prose("v"),
        "second": prose("w"),
    }
    for name, text in books.items():
        (folder / name).write_text(text)
    lines, outcomes = choose("books", [base + name for name in books])
    assert [line.partition("\t")[0] for line in lines] == [base, "first", "second"]
    assert outcomes == {"kept": 2, "repeated": 2, "not English prose": 1, "under copyright": 1}
