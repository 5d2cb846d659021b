"""The `glove tokenize` command."""

import re
import sys
from collections.abc import Iterator
from typing import Annotated

import typer


def tokenize(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Files, folders or globs, packed or not; - is standard input."
        ),
    ],
    tokenizer: Annotated[
        str, typer.Option(help="ptb (Penn Treebank rules), or whitespace (splits at blanks, keeps case).")
    ] = "ptb",
    keep_case: Annotated[bool, typer.Option("--keep-case", help="Do not lower-case.")] = False,
    format: Annotated[
        str, typer.Option(help="auto, text, wikiextractor, mediawiki, gigaword or wet.")
    ] = "auto",
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding.", show_default="detected")
    ] = None,
    threads: Annotated[int | None, typer.Option(help="Cores to use.", show_default="all")] = None,
) -> None:
    """Print a line of tokens for each line of text."""
    from .corpus import expand_inputs, read_corpus
    from .tokenizer import tokenize_blocks

    paths = expand_inputs(files)
    text = (block for path in paths for block in read_corpus(path, format=format, encoding=encoding))
    blocks = tokenize_blocks(text, tokenizer=tokenizer, keep_case=keep_case, threads=threads)
    sys.stdout.buffer.writelines(blocks if tokenizer == "ptb" else _single_spaced(blocks))
    sys.stdout.buffer.flush()


def _single_spaced(blocks: Iterator[bytes]) -> Iterator[bytes]:
    within_line = False
    for block in blocks:
        block = re.sub(rb"[ \t]{2,}|\t", b" ", block).replace(b" \n", b"\n").replace(b"\n ", b"\n")
        if block := block.strip(b" "):
            yield b" " + block if within_line and not block.startswith(b"\n") else block
            within_line = not block.endswith(b"\n")
