import gzip
from pathlib import Path

import numpy as np
import pytest
import text_samples
from scipy.sparse import load_npz
from study_samples import (
    WORDS,
    pages,
    put,
    read_tsv,
    run_in_process,
    vector_text,
    write_paper_overlay,
    write_study,
)

from glove_benchmarks.records import CorpusRecord, RunRecord
from glove_benchmarks.study import commands
from glove_benchmarks.study.graph import Graph
from glove_benchmarks.study.jobs import action
from glove_benchmarks.study.loading import load_study
from glove_benchmarks.study.running import Running
from glove_core.counts import Counts
from glove_core.errors import GloveError

pytestmark = pytest.mark.filterwarnings("ignore::glove_core.errors.GloveWarning")


def run(name="tiny", **keys):
    return run_in_process(Graph(load_study(write_study(Path(), name, **keys))))


def only(graph, stage):
    [job] = [job for job in graph.jobs.values() if job.stage == stage]
    return job


def test_results_do_not_depend_on_the_number_of_shards():
    whole, cut = run("whole", ner=None), run("cut", ner=None, shards=5)
    assert len(only(cut, "merge").inputs) >= 4 and len(only(cut, "count").inputs) == 6
    for stage in ("merge", "count", "glove"):
        assert only(whole, stage).output.read_bytes() == only(cut, stage).output.read_bytes()
    assert len({str(RunRecord.load(only(graph, "words").output).scores) for graph in (whole, cut)}) == 1


def test_one_run_of_word2vec_gives_w_and_w_plus_c():
    models = {"sum": {"method": "word2vec", "params": {"vectors": "sum"}}}
    graph = run(ner=None, models=dict.fromkeys(["svd", "svd-s", "svd-l", "cbow", "glove"]) | models)
    word = only(graph, "baseline").output
    files = {scoring.run.model: graph.vector_files(scoring) for scoring in graph.design.scorings.values()}
    assert files == {"sg": [word], "sum": [word, word.with_name("context")]}
    with pytest.raises(GloveError, match="no context vectors"):
        run(
            models=models,
            experiments={"softmax": {"models": "sum", "params": {"hierarchical_softmax": True}}},
        )


def test_the_corpus_record_and_the_exports_agree_with_the_counts():
    put(Path("baselines/own.smk"), "")
    graph = Graph(load_study(write_study(Path(), models=["own"], table1={"targets": ["Ice", "absent"]})))
    run_in_process(graph, skip=("baseline", "words", "ner", "artifact"))
    for stage in ("matrix", "records"):
        action(only(graph, stage))(Running(graph, only(graph, stage), 1, 16 << 30))
    record, counts = CorpusRecord.load(only(graph, "corpus").output), Counts(only(graph, "count").output)
    x, words = load_npz(only(graph, "matrix").output).toarray(), counts.vocabulary.words

    assert record.tokens == 2 * 40 * 61 and sorted(words) == sorted(WORDS)
    assert record.nonzeros == np.count_nonzero(x) == only(graph, "records").output.stat().st_size // 16
    assert record.ratios.cells[0][0] == x[words.index("ice"), words.index("solid")] > 0
    assert record.ratios.row_sums == [pytest.approx(x[words.index("ice")].sum()), None]
    ranks, values = np.array(record.rank_counts).T
    assert values == pytest.approx(np.sort(x, axis=None)[::-1][ranks.astype(int) - 1], rel=0.01)
    assert record.growth == sorted(record.growth) and record.growth[-1] == (record.tokens, record.nonzeros)


def test_a_baseline_that_breaks_the_contract_is_told_how():
    put(Path("baselines/own.smk"), "")
    graph = Graph(load_study(write_study(Path(), models=["own"], ner=None)))
    put(only(graph, "baseline").output, vector_text(dim=5).partition("\n")[2])
    with pytest.raises(GloveError, match=r"(?s)has 5 dimensions.*lacks.*ice"):
        run_in_process(graph)


def test_a_corpus_with_no_word_left_fails_before_any_training():
    with pytest.raises(GloveError, match="no word"):
        run(ner=None, min_count=10_000)
    assert not Path("results/tiny/work/counts").exists()


def test_supplied_vectors_need_no_corpus():
    put(Path("mine.txt.gz"), gzip.compress(vector_text().encode()))
    graph = run(corpora={}, vectors={"given": "mine.txt.gz"}, ner=None)
    assert {stage for stage, _ in graph.jobs} == {"fetch", "words", "plan", "artifact"}
    record = RunRecord.load(only(graph, "words").output)
    assert (record.run.kind, record.run.dim, record.scores[0].scored) == ("supplied", 8, 40)


def test_clean_keeps_the_records():
    graph = run(ner=None)
    commands.clean("tiny")
    assert not only(graph, "glove").output.exists() and not only(graph, "merge").output.exists()
    assert only(graph, "words").output.exists() and graph.pending() == []


def test_the_forecast_lists_every_stage(capsys):
    commands.forecast("wiki17m", cores=2)
    rows = {line[:22].strip(): line[22:].split() for line in capsys.readouterr().out.splitlines()}
    assert rows.keys() >= {"download", "count", "GloVe", "word2vec", "SVD", "NER", "total"}
    assert rows["download"][1] == "106.7M" and float(rows["total"][-1]) > float(rows["GloVe"][-1]) > 0


def test_the_paper_study_with_licensed_sources_and_every_model(folder):
    for source, seed in (("afp", 5), ("nyt", 6)):
        put(
            folder / f"giga/{source}_eng/{source}_eng_200001.gz",
            gzip.compress(text_samples.gigaword(pages(seed))),
        )
    put(
        folder / "muc/keys",
        '<DOC>\n<TEXT>\n<p>\n<ENAMEX TYPE="PERSON">Ice</ENAMEX> saw it.\n</TEXT>\n</DOC>\n',
    )
    put(folder / "ace/x.sgm", "<DOC><TEXT>Ice saw it.</TEXT></DOC>\n")
    span = "<charseq><start>0</start><end>2</end></charseq>"
    put(
        folder / "ace/x.apf.xml",
        '<source_file URI="x.sgm"><document><entity><entity_type>PERSON</entity_type>'
        '<entity_mention TYPE="NAME">'
        f"<extent>{span}</extent><head>{span}</head></entity_mention></entity></document></source_file>",
    )
    licensed = {
        "corpora": {"gigaword": {"files": str(folder / "giga")}},
        "ner": {"ace": "ace", "muc7": "muc"},
    }
    graph = Graph(load_study(write_paper_overlay(folder, folder / "mirror", **licensed)))
    run_in_process(graph, skip=())

    assert not graph.plan.unavailable and not any(corpus.stand_in for corpus in graph.plan.corpora)
    tokens = {
        path.stem: CorpusRecord.load(path).tokens for path in Path("results/paper/records/corpus").iterdir()
    }
    assert tokens["wiki-news"] == tokens["wiki2014"] + tokens["gigaword"]
    scores = read_tsv(Path("results/paper/scores.tsv"))
    for dataset in ("google", "ws353", "conll2003", "ace", "muc7"):
        assert {row["model"] for row in scores if row["dataset"] == dataset} >= set(graph.design.study.models)
    for path in [graph.layout.plan, *Path("results/paper/records").rglob("*.json")]:
        assert str(folder) not in path.read_text("utf-8")
