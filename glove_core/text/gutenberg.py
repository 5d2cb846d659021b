"""Project Gutenberg's plain-text books, without what it adds to them."""

import re

from .decoding import normalize
from .paragraphs import line_groups

# Each pattern opens with fixed characters, which makes the search many times faster.
_START = re.compile(r"\*\*\* ?(?i:START OF TH(?:E|IS) PROJECT GUTENBERG)(?:[^*]{0,300}\*\*\*)?.*")
_END = re.compile(r"\n[ *]*E(?i:ND OF (?:TH(?:E|IS) )?(?:PROJECT GUTENB[EU]RG|E-?TEXT))")
# The oldest files open with their licence, and have no other mark.
_OLD_HEADER = re.compile(r"(?is).{0,20000}\*END\W+THE SMALL PRINT![^\n]*")
_PICTURE = re.compile(r"\[Illustration[^\[\]]*\]")
_CREDITS = ("Produced by", "Transcribed from", "E-text prepared", "This etext", "This Etext")


def book_text(file: str) -> str:
    """The text of the books in a file, with a paragraph to a line. A header may be gone already."""
    file = normalize(file)
    header = _OLD_HEADER.match(file)
    books = _START.split(file)[1:] or [file[header.end() :] if header else file]
    text = "\n\n".join(_END.split(book, maxsplit=1)[0] for book in books)
    lines = _PICTURE.sub("", text).replace("_", "").split("\n")  # underscores mark italics
    return "\n".join(filter(_is_the_books_own, map(" ".join, line_groups(lines))))


def _is_the_books_own(paragraph: str) -> bool:
    return not (paragraph.startswith(_CREDITS) or "Project Gutenberg" in paragraph)
