"""The `glove tokenize` command."""

import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer

from ..settings import TextSettings
from .options import Corpora


def tokenize(
    files: Corpora,
    *,
    text: TextSettings,
    threads: Annotated[int | None, typer.Option(help="Cores to use.", show_default="all")] = None,
) -> None:
    """Print a line of tokens for each line of text."""
    from ..text.corpus import corpus_paths, read_corpus
    from ..text.tokenizer import tokenize_corpus

    read = chain.from_iterable(read_corpus(path, text) for path in corpus_paths(files))
    blocks = tokenize_corpus(read, text, threads)
    sys.stdout.buffer.writelines(blocks if text.tokenizer == "ptb" else _single_spaced(blocks))
    sys.stdout.buffer.flush()


def _single_spaced(blocks: Iterator[bytes]) -> Iterator[bytes]:
    within_line = False
    for block in blocks:
        block = re.sub(rb"[ \t]{2,}|\t", b" ", block).replace(b" \n", b"\n").replace(b"\n ", b"\n")
        if block := block.strip(b" "):
            yield b" " + block if within_line and not block.startswith(b"\n") else block
            within_line = not block.endswith(b"\n")
