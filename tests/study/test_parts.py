"""A study run in parts, each on a fresh machine that has only results/published/."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
import text_samples
from study_samples import edit_study, pages, put, snakemake, stages, vector_text, write_study

from glove_benchmarks.records import Plan, record_path
from glove_benchmarks.report import publishing
from glove_benchmarks.study import commands, launching, starting
from glove_benchmarks.study.file.loading import load_study
from glove_benchmarks.study.file.schema import RunOptions
from glove_benchmarks.study.work import Work
from glove_core.errors import GloveError

pytestmark = pytest.mark.filterwarnings("ignore::glove_core.errors.GloveWarning")

PUBLISHED = Path("results/published/tiny")
SIDE = Path("mirror/host.invalid/side.txt")
STUDY = {
    "corpora": {"mine": {"files": "my texts"}, "side": {"files": "https://host.invalid/side.txt"}},
    "vectors": {"given": "given.txt", "fetched": "https://host.invalid/fetched.txt"},
    "ner": None,
    "experiments": {"dimension": {"dim": [4, 8]}, "corpus": {"corpus": ["mine", "side"]}},
}


@pytest.fixture(autouse=True)
def study(folder, monkeypatch):
    monkeypatch.setattr(publishing, "build", lambda *_: None)  # the figures take seconds
    put(SIDE, text_samples.plain_text(pages(3)))
    put(Path("given.txt"), vector_text())
    put(SIDE.with_name("fetched.txt"), vector_text())
    write_study(Path(), **STUDY)


def plan(**options):
    work = Work.of(load_study(Path("tiny.yaml"), RunOptions(skip_published=True, **options)))
    return starting.checked(work, memory=None, offline=False)


def to_do(work):
    """The records that it makes by their part, and the models that it trains."""
    return Counter(row.part for row in work.to_make) + Counter(models=stages(work)["glove"])


def run_and_publish(**options):
    part = plan(**options)
    done, root = to_do(part), part.root
    made = [record_path(root, row.part, row.id) for row in (*part.to_make, *part.published)]
    config = [f"{key}={value}" for key, value in options.items()]
    said = snakemake(Path.cwd(), root / "plan.json", *made, "--config", "skip_published=true", *config)
    assert "Traceback" not in said
    publishing.publish(root, PUBLISHED)
    shutil.rmtree(root)
    shutil.rmtree("cache", ignore_errors=True)
    return done


def records():
    return {path: path.read_bytes() for path in PUBLISHED.glob("records/*/*")}


def test_parts_add_up_to_the_whole_and_published_sources_are_not_needed_again():
    whole = plan().plan
    assert run_and_publish(only_models="given, fetched").keys() == {"words"}
    Path("given.txt").unlink()
    SIDE.with_name("fetched.txt").unlink()
    assert run_and_publish(only_experiments="corpus")["models"] == 2
    before = records()
    SIDE.unlink()
    done = run_and_publish(only_models="glove", only_experiments="dimension")
    assert (done["models"], done["words"], done["corpus"]) == (2, 2, 0)

    shutil.rmtree("my texts")
    assert not run_and_publish()
    assert before.items() < records().items() and len(records()) == len(whole.runs) + 2
    assert Plan.load(PUBLISHED / "plan.json") == whole


def test_a_figure_made_without_one_corpus_outlasts_a_part_that_does_not_try_it():
    SIDE.unlink()
    run_and_publish(only_experiments="corpus")
    before = records()
    run_and_publish(only_models="given")
    assert before.items() < records().items()
    put(SIDE, text_samples.plain_text(pages(3)))
    assert to_do(plan(only_experiments="corpus"))["words"] == 2


def test_a_published_record_serves_only_the_same_settings_and_test_sets():
    run_and_publish(only_models="glove", only_experiments="table2")

    def changed(**keys):
        write_study(Path(), **STUDY | keys)
        return to_do(plan(only_models="glove", only_experiments="table2")).keys() & {"models", "corpus"}

    assert changed(title="Another") == changed(analogy=[]) == set()
    assert changed(table1={"probes": "gas"}) == {"corpus"}
    more = ["pairs.tsv", {"name": "again", "file": "pairs.tsv"}]
    for keys in ({"seed": 2}, {"min_count": 6}, {"similarity": more}):
        assert "models" in changed(**keys)
    write_study(Path(), **STUDY)
    shutil.rmtree("my texts")
    assert not to_do(plan(only_models="glove", only_experiments="table2"))
    edit_study(Path(), min_count=6)
    with pytest.raises(GloveError, match="its files are missing"):
        plan(only_models="glove", only_experiments="table2")


def test_vectors_that_are_missing_and_not_published_stop_the_run():
    Path("given.txt").unlink()
    with pytest.raises(GloveError, match=r"(?s)cannot run.*given\.txt"):
        plan()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only_models": "glov"}, "no model called 'glov'. Did you mean 'glove'"),
        ({"only_experiments": "table2,dimensions"}, "Did you mean 'dimension'"),
        ({"only_models": "given", "only_experiments": "corpus"}, "no run of given in corpus"),
    ],
)
def test_a_part_that_names_nothing_is_refused(options, message):
    with pytest.raises(GloveError, match=message):
        plan(**options)


def test_a_config_of_the_user_s_own_keeps_the_study_and_the_part(monkeypatch):
    started = []
    monkeypatch.setattr(launching, "wait_for", started.extend)
    commands.run("tiny", ["--config", "mine=1"], only_models=["glove"])
    last = started[len(started) - started[::-1].index("--config") :]
    assert {'study="tiny.yaml"', 'only_models=["glove"]', "mine=1"} <= set(last)
