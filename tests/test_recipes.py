"""Snakemake reruns a stage when its recipe's version changes, and for no other change of code.

So each stage runs here on a fixed input, and must give what is stored for its version. Exact stages are
held to their bytes. The others may change in their last digits, and are held to a few of their numbers.
"""

import hashlib
import io
import json
import sys
from contextlib import chdir, nullcontext
from pathlib import Path

import numpy as np
import pytest
import text_samples
from study_samples import WORDS, pages, pairs, put, questions, tagged, vector_text

from glove_baselines.registry import methods
from glove_benchmarks import cli as bench
from glove_benchmarks.records import CorpusRecord, RunRecord
from glove_benchmarks.steps.recipes import RECIPES
from glove_benchmarks.tasks.registry import TASKS
from glove_core import cli, console, read_vectors
from glove_core.presets import TABLE, CorpusSize, preset_settings

KNOWN = {
    "encode": {3: "340e132c16061c6c"},
    "count": {1: "d6830c370f86261b"},
    "export": {1: "19431eab3f0c302e"},
    "describe": {1: "0f10adf374398696"},
    "presets": {2: "1494d4f4e3b5093d"},
    "analogy": {3: [11, 2.2727, 0.38982, 15.588, 32.727]},
    "similarity": {4: [6, -33.964, -59.471, -2.2468, 40.0]},
    "ner": {5: [3, 55.556, 50.6, 60.511, 66]},
    "glove": {1: [0.064106, 7.8864, 0.075797, 5.6344, 0.03697, 5.6761]},
    "svd": {1: [0.033925, 77.592]},
    "word2vec": {
        1: [8.1701, 416.72, 32.914, 1351.5, 8.7975, 433.63, 5.7222, 417.52],
        2: [7.8879, 421.26, 28.539, 1308.3, 9.2727, 446.11, 6.0613, 412.29],
    },
}
TEXT = "\"Don't,\" said Dr. O'Neil-Smith (aged 3.5) — it's £1,000 at http://example.org/a…\n"
RUN = json.dumps({"id": "a", "model": "a", "label": "a", "method": "supplied", "kind": "supplied"})
FINGERPRINT = json.dumps({"inputs": "", "sets": {}, "recipes": {}})
STEPS = """
step encode-shard page.listing -o shard-1 --report r --format mediawiki
step encode-shard text.listing -o shard-2 --report r --sample 0.9
step merge-tokens shard-1 shard-2 -o tokens --report r --save-vocab vocab --save-size size --min-count 1
count tokens -o counts --window 3
step export-text tokens -o text
step export-records counts -o records
step export-matrix counts -o matrix.npz
step describe-corpus tokens counts text.listing -o corpus --name a --targets ice steam --probe gas
step score-words --supplied vectors.listing --analogy questions.listing --similarity pairs.listing
 -o words --answers answers --sensitivity
step score-ner --supplied vectors.listing tagged.listing other.listing --splits train -o ner
train counts -o glove.glove --dim 8 --iterations 5 --x-max 5 --update-rule 2014
train counts -o glove-2020.glove --dim 8 --iterations 5 --x-max 5
step svd counts -o svd.glove --dim 4 --transform ppmi --exponent 0.5 --smoothing 0.75
step word2vec tokens -o sg.glove --dim 8 --threads 1 --epochs 3
step word2vec tokens -o cbow.glove --dim 8 --threads 1 --epochs 3 --architecture cbow --sample 0.01
count tokens -o thinned --window 3 --sample 0.01
train thinned -o glove-row.glove --dim 8 --iterations 5 --x-max 5 --update-rule row --floor 0.3 --l2 0.01
train tokens -o sg-tiled.glove --dim 8 --preset classic --method sg --sample 0.01
train tokens -o cbow-tiled.glove --dim 8 --preset classic --method cbow --sample 0.01
"""


def digest(*files):
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:16]


def products(*files):
    """Inner products, which a change of sign or of axes leaves alone."""
    matrices = [read_vectors(f"{file}.glove").matrix for file in files]
    return [float(value) for rows in matrices for value in ((rows[0] @ rows[1]), (rows**2).sum())]


def scores(file, task):
    found = [score for score in RunRecord.load(Path(file)).scores if score.task == task]
    values = [[s.value or 0, s.low or 0, s.high or 0, s.scored] for s in found]
    return [len(values), *np.mean(values, axis=0).tolist()]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    files = {
        "page": text_samples.mediawiki(pages(1)),
        "text": text_samples.plain_text(pages(2)) + TEXT.encode() * 3,
        "questions": questions(),
        "pairs": pairs(),
        "tagged": tagged(1),
        "other": "".join(
            f"{a} B-PER\n{b.title()} B-LOC\n{c.title()} O\n\n"
            for a, b, c in zip(WORDS, WORDS[7:], WORDS[20:], strict=False)
        ),
        "vectors": vector_text(),
    }
    with chdir(tmp_path_factory.mktemp("recipes")), pytest.MonkeyPatch.context() as patch:

        def call(*words):
            if words[1].startswith("score"):
                words += ("--run", RUN)
            if words[1].startswith(("score", "describe")):
                words += ("--fingerprint", FINGERPRINT)
            patch.setattr(sys, "argv", ["glove", *words])
            with pytest.raises(SystemExit, match=r"^0$"):
                (bench if words[0] == "step" else cli).main()

        patch.setattr(console, "command_line", nullcontext)  # it would keep the signals and the warnings
        for name, content in files.items():
            patch.setattr(sys, "stdin", io.StringIO(json.dumps(str(put(Path("in", name), content)))))
            call("step", "fetch", "-o", f"{name}.listing", "--name", name)
        for line in STEPS.replace("\n ", " ").strip().splitlines():
            call(*line.split())

        about = {"version", "fingerprint", "provenance", "stages", "short", "warnings"}
        corpus = CorpusRecord.load(Path("corpus")).model_dump_json(exclude=about)
        matrix = np.load("matrix.npz")
        put(Path("matrix"), b"".join(matrix[name].tobytes() for name in ("data", "indices", "indptr")))
        sizes = [CorpusSize(10**power, 3**power) for power in range(2, 11)]
        chosen = [
            preset_settings(preset, method, size, 300, steady=False)
            for method, preset in TABLE
            for size in sizes
        ]
        return {
            "encode": digest("tokens", "vocab"),
            "count": digest("counts", "thinned"),
            "export": digest("text", "records", "matrix"),
            "describe": digest(put(Path("corpus"), corpus)),
            "presets": digest(put(Path("presets"), repr(chosen))),
            "analogy": scores("words", "analogy"),
            "similarity": scores("words", "similarity"),
            "ner": scores("ner", "ner"),
            "glove": products("glove", "glove-2020", "glove-row"),
            "svd": products("svd"),
            "word2vec": products("sg", "cbow", "sg-tiled", "cbow-tiled"),
        }


VERSIONS = RECIPES | {name: each.recipe for name, each in (methods() | TASKS).items() if each}


STAGES = sorted({*RECIPES, *KNOWN} - {"search"})  # tests/study/test_proposing.py holds that one


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_gives_what_its_recipe_always_gave(results, stage):
    found, known = results[stage], KNOWN[stage].get(VERSIONS[stage])
    assert found == (pytest.approx(known, rel=5e-3) if isinstance(known, list) else known), (
        f"The same input now gives another result. Raise the recipe of {stage!r}, so that studies run that "
        f"stage again, and store {found!r} under the new version in KNOWN. If only an earlier stage or this "
        "test's input has changed, store it and keep the recipe."
    )
