"""`glove fit`, and its stages one at a time. Imports wait until a command runs, so that --help is quick."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..errors import GloveError
from ..files.output import check_outputs, write_text
from ..machine.resources import usable_threads
from ..machine.usage import Meter
from ..progress import note, say, warnings_shown
from ..settings import CountSettings, Machine, TextSettings, VocabularySettings
from ..training_options import TrainingOptions
from .options import Corpora, TrainingFiles, VectorOutput


def fit(
    corpus: Corpora,
    output: VectorOutput,
    *,
    text: TextSettings,
    cuts: VocabularySettings,
    options: TrainingOptions,
    files: TrainingFiles,
    machine: Machine,
) -> None:
    """Train vectors on text. After an interruption, the same command resumes."""
    from ..encode.corpus import encode_corpus
    from .overwriting import corpus_files
    from .training_run import TrainingRun

    run = TrainingRun(options, output, files, machine)
    paths = corpus_files(corpus, run.outputs())
    run.protect(cuts.vocab, options.init)
    with run.scratch_folder() as scratch:
        with run.timed("encode"):
            tokens = encode_corpus(paths, scratch / "tokens", text, cuts, machine)
        say(tokens.summary())
        source = run.prepare(tokens, scratch)
        if options.reads_counts:
            tokens.path.unlink()
        run.train(source, asdict(text) | asdict(cuts))


def encode(
    corpus: Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", help="The token ids, for `glove count`.")],
    save_vocab: Annotated[Path | None, typer.Option(help="Also write Stanford's vocabulary file.")] = None,
    *,
    text: TextSettings,
    cuts: VocabularySettings,
    machine: Machine,
) -> None:
    """Tokenise text, choose the vocabulary, and store the text as token ids."""
    from ..encode.corpus import encode_corpus
    from ..text.own_files import VOCABULARY
    from ..tokens import KIND as TOKENS
    from ..vocabulary import write_vocabulary
    from .overwriting import check_replaceable, corpus_files, protect

    check_outputs(save_vocab, files=[output])
    protect([cuts.vocab], [output, save_vocab])
    paths = corpus_files(corpus, [output, save_vocab])
    check_replaceable(TOKENS, output)
    check_replaceable(VOCABULARY, save_vocab)
    tokens = encode_corpus(paths, output, text, cuts, machine)
    say(tokens.summary())
    if save_vocab:
        write_vocabulary(tokens.vocabulary, save_vocab)


def count(
    tokens: Annotated[Path, typer.Argument(metavar="TOKENS", help="The output of `glove encode`.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The counts, for `glove train`.")],
    save_records: Annotated[
        Path | None, typer.Option(help="Also write Stanford's co-occurrence file.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write the time and memory used here, as JSON.")] = None,
    part: Annotated[
        tuple[int, int] | None, typer.Option(metavar="K N", help="Count only part K of N, for --gather.")
    ] = None,
    gather: Annotated[
        list[Path] | None, typer.Option(metavar="PART", help="Add up parts: give this once for each.")
    ] = None,
    *,
    settings: CountSettings,
    machine: Machine,
) -> None:
    """Count co-occurrences."""
    from ..count import counting
    from ..count.runs import KIND as PARTIAL_COUNTS
    from ..count.stanford import write_records
    from ..counts import KIND as COUNTS
    from ..text.own_files import RECORDS, REPORT
    from ..tokens import Tokens
    from .overwriting import check_replaceable, protect

    check_outputs(report, files=[output, save_records])
    protect([tokens, *(gather or [])], [output, save_records, report])
    check_replaceable(PARTIAL_COUNTS if part else COUNTS, output)
    check_replaceable(RECORDS, save_records)
    check_replaceable(REPORT, report)
    note(str(settings))
    meter = Meter(usable_threads(machine.threads))
    if part:
        if gather or save_records or not 1 <= part[0] <= part[1]:
            raise GloveError("--part takes a K from 1 to N, and neither --gather nor --save-records")
        counting.count_shard(Tokens(tokens), output, settings, machine, (part[0] - 1, part[1]))
    else:
        counts = counting.count(Tokens(tokens), output, settings, machine, gather or ())
        say(counts.summary())
        if save_records:
            write_records(counts, save_records)
    if report:
        write_text(report, json.dumps({"usage": meter.read(), "warnings": warnings_shown()}) + "\n")


def train(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="The output of `glove encode`. For GloVe, also that of `glove count`, or of Stanford's "
            "cooccur or shuffle.",
        ),
    ],
    output: VectorOutput,
    vocab: Annotated[
        Path | None, typer.Option(help="The vocabulary of Stanford's co-occurrence file.")
    ] = None,
    *,
    options: TrainingOptions,
    files: TrainingFiles,
    machine: Machine,
) -> None:
    """Train vectors on token ids or counts. After an interruption, the same command resumes."""
    from ..count.stanford import import_records
    from ..counts import Counts
    from ..files.store import stored_kind
    from ..text.vocabulary_files import read_vocabulary
    from ..tokens import KIND as TOKENS
    from ..tokens import Tokens
    from .training_run import TrainingRun

    run = TrainingRun(options, output, files, machine)
    run.protect(source, vocab, options.init)
    kind = stored_kind(source)
    if kind and vocab:
        raise GloveError("this file holds its own vocabulary", "Leave out --vocab.", path=source)
    if kind == TOKENS or not options.reads_counts:
        with run.scratch_folder() as scratch:
            return run.train(run.prepare(Tokens(source), scratch), {})
    if kind or not source.exists():
        counts = Counts(source)
        options.fit_to_counts()
        return run.train(counts, {})
    if not vocab:
        remedy = "If it is Stanford's co-occurrence file, give its vocabulary with --vocab."
        raise GloveError("this was not written by `glove encode` or `glove count`", remedy, path=source)
    options.fit_to_counts()
    vocabulary = read_vocabulary(vocab, verbatim=True)
    run.check(len(vocabulary))
    with run.scratch_folder() as scratch:
        with run.timed("count"):
            imported = import_records(source, vocabulary, scratch / "counts", machine)
        say(imported.summary())
        run.train(imported, {})
