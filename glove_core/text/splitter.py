"""The Treebank rules applied to whole blocks, quickly.

Array operations set apart the punctuation that is surely a token. That leaves nearly all chunks as plain
words, and each distinct one that is not goes through the rules once.
"""

import re
import unicodedata
from string import ascii_letters, digits

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .decoding import lower_case
from .treebank import CONTRACTED, MAY_KEEP_FULL_STOP, SENTENCE_OPENERS, Following, split_chunk

_CACHED_CHUNKS = 200_000
_CACHED_CHUNK_BYTES = 48
_MARGIN = b" " * 8
_HEBREW_LEAD = "א".encode()[0]

# Clean text holds no NUL, so NUL can stand for a dash.
_ONE_BYTE_FORMS = {
    re.compile(pattern.encode()): byte for pattern, byte in [("–|—", b"\0"), ("“|”", b'"'), ("’", b"'")]
}
_CONTRACTED = [re.compile(word.encode()) for word in CONTRACTED]
_FOLLOWING = re.compile(
    rb"(?P<OPENER> +(?:%b)\s)|(?P<CAPITAL> +[A-Z]|  | *\n)|(?P<DIGIT> [0-9])"
    % "|".join(map(re.escape, SENTENCE_OPENERS)).encode()
)


def _table(characters: str) -> np.ndarray:
    return np.isin(np.arange(256), list(characters.encode()))


_BLANK, _LETTER, _DIGIT = _table(" \n"), _table(ascii_letters), _table(digits)
_ALNUM = _LETTER | _DIGIT
_IS_PUNCTUATION = (~(_ALNUM | _BLANK)).tobytes()
_CLOSER, _BRACKET, _SMILEY_EYES, _PAUSE = _table('")'), _table("()"), _table("-:;="), _table(",;:")
_ABBREVIATION_KEYS = np.frombuffer(
    b"".join(word.encode().rjust(8, b"\0") for word in (*MAY_KEEP_FULL_STOP, *ascii_letters)), np.uint64
)


class Splitter:
    """Tokenises blocks of clean text, remembering the tokens of recent chunks."""

    def __init__(self, keep_case: bool) -> None:
        self._keep_case = keep_case
        self._known: dict[tuple[bytes, Following | None], bytes] = {}

    def tokenize(self, block: bytes) -> bytes:
        """The block's tokens, between single spaces. One that stops at a blank within a line ends in one."""
        text = _MARGIN + block.replace(b"\t", b" ") + b" "
        for pattern, byte in _ONE_BYTE_FORMS.items():
            text = pattern.sub(byte, text)
        text, spans = _set_apart(text)

        pieces: list[bytes] = []
        done = 0
        for start, end in spans:
            ahead = _FOLLOWING.match(text, end, len(text) - 1) if text[end - 1] == ord(".") else None
            key = text[start:end], (Following[str(ahead.lastgroup)] if ahead else None)
            pieces += text[done:start], self._known.get(key) or self._split(*key)
            done = end
        text = _single_spaced(b"".join([*pieces, text[done:]])).replace(b"\0", b"--")
        text = text if block.endswith((b" ", b"\t")) else text.removesuffix(b" ")
        return text if self._keep_case else text.lower()

    def _split(self, chunk: bytes, following: Following | None) -> bytes:
        text = " ".join(split_chunk(chunk.decode(errors="replace"), following))
        is_short = len(chunk) <= _CACHED_CHUNK_BYTES
        if not (self._keep_case or text.isascii()):
            # Some accents compose with small letters only.
            text = unicodedata.normalize("NFC", lower_case(text)) if is_short else lower_case(text)
        if is_short:
            if len(self._known) >= _CACHED_CHUNKS:
                self._known.clear()
            self._known[chunk, following] = text.encode()
        return text.encode()


def _set_apart(text: bytes) -> tuple[bytes, list[tuple[int, int]]]:
    """The text with spaces around sure tokens, and the spans in it of the chunks that need the rules."""
    data, lower = np.frombuffer(text, np.uint8), text.lower()
    at = np.flatnonzero(np.frombuffer(text.translate(_IS_PUNCTUATION), np.bool_))
    before, mark, after = data[at - 1], data[at], data[at + 1]

    closes = (_ALNUM | _CLOSER)[before] & (_BLANK | _CLOSER)[after]
    closes &= data[at - 3] != ord("'")  # "'70" is one token only before a blank
    stop = closes & (mark == ord("."))
    stop[stop] = ~_ends_abbreviation(lower, at[stop])
    alone = stop | (closes & _PAUSE[mark] & (after != ord(")"))) | (mark == 0)
    in_hebrew = (before >= 0x80) & (after == _HEBREW_LEAD)
    alone |= (_BRACKET[mark] & ~_SMILEY_EYES[before]) | ((mark == ord('"')) & ~_DIGIT[before] & ~in_hebrew)
    hyphen = (mark == ord("-")) & _ALNUM[before] & _ALNUM[after]
    possessive = (mark == ord("'")) & (after == ord("s")) & _LETTER[before] & _LETTER[data[at - 2]]
    possessive[possessive] = _BLANK[data[at[possessive] + 2]]

    gaps = _distinct(np.append(at[(alone | possessive) & ~_BLANK[before]], at[alone & ~_BLANK[after]] + 1))
    spaced = np.insert(data, gaps, ord(" "))
    contracted = [match.start() for word in _CONTRACTED for match in word.finditer(lower)]
    doubtful = np.concatenate([at[~(alone | hyphen | possessive)], np.array(contracted, np.intp)])
    blanks = np.flatnonzero((spaced == ord(" ")) | (spaced == ord("\n")))
    ends = _distinct(np.searchsorted(blanks, doubtful + np.searchsorted(gaps, doubtful, "right")))
    return spaced.tobytes(), list(zip((blanks[ends - 1] + 1).tolist(), blanks[ends].tolist(), strict=True))


def _ends_abbreviation(lower: bytes, stops: np.ndarray) -> np.ndarray:
    """Compares the letters before each full stop, up to eight, as one 64-bit number."""
    windows = sliding_window_view(np.frombuffer(lower, np.uint8), 8)[stops - 8]
    in_word = np.logical_and.accumulate(_LETTER[windows][:, ::-1], axis=1)[:, ::-1]
    return np.isin(np.ascontiguousarray(windows * in_word).view(np.uint64)[:, 0], _ABBREVIATION_KEYS)


def _single_spaced(text: bytes) -> bytes:
    data = np.frombuffer(text, np.uint8)
    keep = data != ord(" ")
    keep[:-1] |= keep[1:] & (data[1:] != ord("\n"))
    keep[-1] = True
    return data[keep].tobytes().replace(b"\n ", b"\n").removeprefix(b" ")


def _distinct(positions: np.ndarray) -> np.ndarray:
    positions = np.sort(positions)  # several times faster here than np.unique
    return positions[np.diff(positions, prepend=-1) > 0]
