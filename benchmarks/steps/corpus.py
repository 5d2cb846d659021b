"""The steps from sources to tokens, and the exports that users' methods read."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from glove_baselines.usage import write_usage
from glove_core.console import Output
from glove_core.files.output import atomic_file, write_text
from glove_core.machine.usage import Meter
from glove_core.presets import CorpusSize
from glove_core.progress import say
from glove_core.settings import Machine, TextSettings, VocabularySettings

from ..data.encodings import stated_encoding
from ..data.sources import Listing, crawl_sample, on_disk, read_origins

Report = Annotated[Path, typer.Option(help="Write the time and memory used here.")]


def fetch(
    output: Output,
    crawl: Annotated[
        tuple[int, int, int] | None,
        typer.Option(metavar="SEED START STOP", help="The source lists a crawl: take these of its sample."),
    ] = None,
    name: Annotated[str, typer.Option(help="What the study calls this evaluation set.")] = "",
    local_hash: Annotated[
        str | None, typer.Option(help="Refuse local files that no longer have this hash.")
    ] = None,
) -> None:
    """Download and check the sources on standard input, one JSON value a line, and list them."""
    origins = read_origins(map(json.loads, sys.stdin))
    if crawl:
        seed, start, stop = crawl
        origins = crawl_sample(origins[0], stop, seed)[start:]
    listing = Listing.fetch(origins, name, local_hash)
    listing.save(output)
    say("\n".join(f"{checksum}  {file}" for file, checksum in listing.checksums.items()))


def encode_shard(
    listing: Path,
    output: Output,
    report: Report,
    part: Annotated[tuple[int, int], typer.Option(metavar="K N", help="Part K of N of each file.")] = (1, 1),
    sample: Annotated[float, typer.Option(help="The share of the documents to keep.")] = 1.0,
    *,
    text: TextSettings,
    machine: Machine,
) -> None:
    """Extract, tokenise and encode the listed files."""
    from glove_core.encode import shards
    from glove_core.text.corpus import is_left_out, longest_document, read_corpus
    from glove_core.text.tokenizer import tokenize_corpus

    meter, share = Meter(), (part[0] - 1, part[1])
    blocks = (
        block
        for origin in Listing.load(listing).origins
        if not (isinstance(origin, Path) and is_left_out(origin))
        for block in read_corpus(
            on_disk(origin),
            replace(text, encoding=text.encoding or stated_encoding(origin, text.format)),
            longest=longest_document(machine.memory),
            part=share,
            sample=sample,
        )
    )
    shards.encode_shard(tokenize_corpus(blocks, text), output, memory=machine.memory)
    write_usage(report, meter.read())


def merge_tokens(
    shards: list[Path],
    output: Output,
    report: Report,
    save_vocab: Annotated[Path, typer.Option()],
    save_size: Annotated[Path, typer.Option()],
    limit: Annotated[
        list[str] | None, typer.Option(metavar="K:N", help="Take at most N tokens from shard K on.")
    ] = None,
    drop_repeated_lines: bool = False,
    *,
    cuts: VocabularySettings,
    machine: Machine,
) -> None:
    """Join the shards in order, choose the vocabulary, and number every token by it."""
    from glove_core.encode.merging import merge_shards
    from glove_core.vocabulary import write_vocabulary

    meter, checkpoints = Meter(), output.with_name("checkpoints")
    tokens = merge_shards(
        shards,
        output,
        min_count=cuts.min_count,
        max_vocab=cuts.max_vocab,
        limits={int(first) - 1: int(most) for first, most in (each.split(":") for each in limit or [])},
        drop_repeated_lines=drop_repeated_lines,
        memory=machine.memory,
        checkpoints=checkpoints,
    )
    shutil.rmtree(checkpoints)
    write_vocabulary(tokens.vocabulary, save_vocab)
    write_text(save_size, json.dumps(CorpusSize.of(tokens)._asdict()))
    write_usage(report, meter.read())
    say(f"{tokens.total:,} tokens, {len(tokens.vocabulary):,} words")


def export_text(tokens: Path, output: Output) -> None:
    """Write token ids as text."""
    from glove_core.tokens import Tokens

    Tokens(tokens).write_text(output)


def export_matrix(counts: Path, output: Output) -> None:
    """Write counts as a SciPy sparse matrix."""
    from scipy.sparse import save_npz

    from glove_core.counts import Counts

    with atomic_file(output) as file:
        save_npz(file, Counts(counts).to_scipy(), compressed=False)


def export_records(counts: Path, output: Output) -> None:
    """Write counts as Stanford's co-occurrence file."""
    from glove_core.count.stanford import write_records
    from glove_core.counts import Counts

    write_records(Counts(counts), output)
