"""Chinese, Japanese, Thai and the like have no spaces between words, which the tokeniser needs."""

from collections.abc import Iterable, Iterator

import regex

from ..errors import GloveError

_PHRASE = regex.compile(  # longer than nearly any word
    r"""(?x)
    (?=\S{0,6}[\p{Han}\p{Hiragana}]) [\p{Han}\p{Hiragana}\p{Katakana}ー、。，]{7,}  # loanwords alone are long
    | \p{Han}{4,}  # a line of a classical poem
    | [\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]{16,}"""
)
_MOST_UNSEGMENTED = 1 / 3  # of the bytes
_ENOUGH_BYTES = 64 << 20  # to judge a corpus before its end
_WINDOWS, _WINDOW_BYTES = 8, 512


def require_segmented(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same blocks, unless much of their text has no spaces between its words."""
    size, unsegmented, held = 0, 0.0, b""
    for block in blocks:
        size += len(block)
        unsegmented += len(block) * _unsegmented_share(block)
        if size > _ENOUGH_BYTES and unsegmented > _MOST_UNSEGMENTED * size:
            break
        yield held  # one block behind, so that a short text is refused before any of it is printed
        held = block
    if unsegmented > _MOST_UNSEGMENTED * size:
        raise GloveError(
            "the text is Chinese, Japanese, Thai or the like with no spaces, so whole phrases would be words",
            "Segment it into words first. If it is segmented, say --tokenizer whitespace.",
        )
    yield held


def _unsegmented_share(block: bytes) -> float:
    starts = range(0, len(block), max(len(block) // _WINDOWS, _WINDOW_BYTES))
    sample = b"\n".join(block[start : start + _WINDOW_BYTES] for start in starts)
    if sample.isascii():
        return 0
    return len("".join(_PHRASE.findall(sample.decode(errors="ignore"))).encode()) / len(sample)
