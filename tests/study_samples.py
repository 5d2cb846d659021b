"""Miniature studies with invented text and test sets, and ways to run them."""

import atexit
import bz2
import csv
import gzip
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import text_samples
import yaml

from glove_benchmarks.study.file.loading import load_study
from glove_benchmarks.study.forecast.jobs import jobs
from glove_benchmarks.study.forecast.resources import Node
from glove_benchmarks.study.forecast.simulation import Speeds, simulate
from glove_benchmarks.study.rows import trainings
from glove_benchmarks.study.work import Work

CHECKOUT = Path(__file__).parents[1]
WORDS = [
    "ice",
    "steam",
    "solid",
    "gas",
    "water",
    "fashion",
    *(a + b for a in "bdfgklmnp" for b in ("ar", "el", "ox", "um")),
]
CRAWL = "data.commoncrawl.org/crawl-data/CC-MAIN-2024-22"
# It fails while there is a file called `fail`.
RUN = [sys.executable, *"-m glove_benchmarks.cli run tiny --cores 2 -- results/tiny/scores.tsv".split()]  # noqa: SIM905
OWN_RULE = """
own = baseline("own")

rule train_own:
    input: own.vocabulary
    output: own.vectors
    shell: "test ! -e fail; awk '{{print $1, NR, $2, 1, 2, 3, 4, 5, NR % 3}}' {input:q} > {output:q}"
"""


def pages(seed, count=40):
    """A word is followed by those near it in WORDS, so there is something to learn."""
    rng = random.Random(seed)

    def paragraph():
        start = rng.randrange(len(WORDS))
        return " ".join(WORDS[(start + step // 3 + rng.randrange(5)) % len(WORDS)] for step in range(30))

    return [(WORDS[number % len(WORDS)], [paragraph(), paragraph()]) for number in range(count)]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def questions():
    rng = random.Random(1)
    return "".join(
        f": {category}\n" + "".join(" ".join(rng.sample(WORDS, 4)) + "\n" for _ in range(20))
        for category in ("family", "gram1-adjective-to-adverb")
    )


def pairs():
    return "".join(
        f"{WORDS[n]}\t{WORDS[n + gap]}\t{10 - gap}\n" for n in range(0, 30, 6) for gap in range(1, 9)
    )


def tagged(seed):
    rng = random.Random(seed)
    return "".join(
        f"{rng.choice(WORDS[:9]).title()} B-PER\nsaw O\n{rng.choice(WORDS[9:20]).title()} B-LOC\n. O\n\n"
        for _ in range(20)
    )


def sentence_pairs():
    return "".join(
        f"{' '.join(WORDS[n : n + 4])}\t{' '.join(WORDS[n + gap : n + gap + 4])}\t{5 - gap / 2}\n"
        for n in range(0, 30, 6)
        for gap in range(1, 8)
    )


def labelled_texts():
    rng = random.Random(2)
    return "".join(f"{n % 2} {' '.join(rng.sample(WORDS[n % 2 * 15 :][:25], 4))}\n" for n in range(200))


def vector_text(dim=8):
    rows = np.random.default_rng(0).normal(size=(len(WORDS), dim)).round(3)
    return "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, rows, strict=True))


def write_study(folder, name="tiny", **keys):
    """One corpus in two files, GloVe, and the user's own test sets."""
    for number in (1, 2):
        put(folder / f"my texts/part {number} é.txt", text_samples.plain_text(pages(number)))
    put(folder / "questions.txt", questions())
    put(folder / "pairs.tsv", pairs())
    put(folder / "train.conll", tagged(1))
    put(folder / "test.conll", tagged(2))
    study = {
        "corpora": {"mine": {"files": "my texts/*.txt"}},
        "dim": 8,
        "window": 3,
        "models": ["glove"],
        "analogy": "questions.txt",
        "similarity": "pairs.tsv",
        "ner": {"train": "train.conll", "test": "test.conll", "dim": 8},
    }
    return put(folder / f"{name}.yaml", yaml.safe_dump(study | keys, sort_keys=False))


def write_paper_overlay(folder, mirror, **keys):
    """Miniature sources at the paper study's own addresses, and a paper.yaml with smaller sweeps."""
    corpora = load_study(CHECKOUT / "workflow/studies/paper.yaml").study.corpora

    def mirrored(location, content):
        put(mirror / location.at.removeprefix("https://"), content)
        return {"at": location.at, "size": len(content)}

    def dump(name, seed):
        return {"files": mirrored(corpora[name].files[0], bz2.compress(text_samples.mediawiki(pages(seed))))}

    news = gzip.compress(text_samples.plain_text(pages(3)))
    wet_files = [f"{CRAWL.partition('/')[2]}/segments/{n // 2}/wet/{n}.warc.wet.gz" for n in range(4)]
    put(mirror / CRAWL / "wet.paths.gz", gzip.compress("\n".join(wet_files).encode()))
    for path in wet_files:  # all alike, so all but one are repeats
        put(mirror / "data.commoncrawl.org" / path, gzip.compress(text_samples.wet(pages(4, 90))))
    files = {"google": questions(), "ws353": pairs(), "train": tagged(1), "dev": tagged(2), "test": tagged(3)}
    files |= {"stsb": sentence_pairs(), "sst2": labelled_texts()}
    at = {name: f"https://sets.invalid/{name}" for name in [*files, "vectors"]}
    for name, content in (files | {"vectors": vector_text()}).items():
        put(mirror / "sets.invalid" / name, content)
    overlay = {
        "extends": "paper",
        "corpora": {
            "wiki2010": dump("wiki2010", 1),
            "wiki2014": dump("wiki2014", 2),
            "newscrawl": {"files": mirrored(corpora["newscrawl"].files[0], news), "max_tokens": 1000},
            "commoncrawl": {"crawl": {"files": 2, "file_size": "10K"}},
        },
        "dim": 8,
        "sentences": {"name": "stsb", "file": at["stsb"]},
        "classification": {"name": "sst2", "file": at["sst2"]},
        "vectors": {"cbow-100B": {"file": {"at": at["vectors"], "about": "3K"}}},
        "analogy": {"name": "google", "file": at["google"]},
        "similarity": {"name": "ws353", "file": at["ws353"]},
        "ner": {"name": "conll2003", "dim": 8, "others": [], **{s: at[s] for s in ("train", "dev", "test")}},
        "experiments": {
            "table2": [{}, {"models": "glove", "corpus": "wiki2010"}],
            "table3": {},
            "seeds": {"corpus": "wiki-news", "dim": 8, "seed": 1},
            "dimension": {"dim": 8},
            "window": {"dim": 8, "window": 10, "symmetric": True},
            "iterations": {"params": {"iterations": [2, 4]}},
            "negatives": {"models": ["cbow", "sg"], "params": {"negatives": 2}},
            "alpha": {"dim": 8, "params": {"alpha": 0.75}},
            "x_max": {"dim": 8, "params": {"x_max": 100}},
        },
    }
    for key, value in keys.items():
        overlay[key] = overlay[key] | value if isinstance(overlay.get(key), dict) else value
    return put(folder / "studies/paper.yaml", yaml.safe_dump(overlay, sort_keys=False))


def work_of(name="tiny", **keys):
    return Work.of(load_study(write_study(Path(), name, **keys)))


def only(**models):
    """A study's `models`, with the paper's six left out unless they are named."""
    return dict.fromkeys(["svd", "svd-s", "svd-l", "cbow", "sg", "glove"]) | models


def edit_study(folder, name="tiny", **keys):
    path = folder / f"{name}.yaml"
    put(path, yaml.safe_dump(yaml.safe_load(path.read_bytes()) | keys, sort_keys=False))


def pending(work):
    return jobs(work, work.to_make)


def simulated(planned, cores, slowness=1, download_rate=50 << 20):
    return simulate(planned, Node(cores, cores << 32), Speeds(download_rate, {}, slowness))


def stages(work):
    """How many jobs each line of the forecast has."""
    return Counter(job.stage for job in pending(work))


def models_of(work):
    return list(trainings(map(work.completed, work.table.evaluations)).values())


def environment(folder):
    """A private cache, and a mirror so that nothing else is contacted."""
    places = {"GLOVE_CACHE": folder / "cache", "GLOVE_MIRROR": folder / "mirror"}
    return os.environ | {name: str(path) for name, path in places.items()}


@cache
def forked():
    """For each of the programs, a command that starts it quickly: see forking.py."""
    programs = {
        name: str(Path(sys.executable).with_name(name)) for name in ("glove", "glove-bench", "snakemake")
    }
    if sys.platform != "linux":  # elsewhere, the system's libraries may not survive a fork
        return {name: [path] for name, path in programs.items()}
    folder = tempfile.TemporaryDirectory()
    script = [str(CHECKOUT / "tests/forking.py"), f"{folder.name}/socket"]
    server = subprocess.Popen(
        [sys.executable, "-P", *script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    atexit.register(lambda: (server.terminate(), server.communicate(), folder.cleanup()))
    server.stdout.readline()
    return {name: [sys.executable, "-IS", *script, path] for name, path in programs.items()}


def quick_jobs():
    """Variables that make bash take those commands for the programs."""
    return {f"BASH_FUNC_{name}%%": f'() {{ {shlex.join(words)} "$@"; }}' for name, words in forked().items()}


def snakemake_command(*arguments, snakefile=CHECKOUT / "Snakefile"):
    return [*forked()["snakemake"], "--snakefile", str(snakefile), "--cores", "2", *arguments]


def call(command, folder, *, ok=True, **variables):
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(folder) | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1500,
    )
    assert (done.returncode == 0) == ok, done.stdout[-6000:]
    return done.stdout


def snakemake(folder, *arguments, ok=True, **variables):
    return call(snakemake_command(*map(str, arguments)), folder, ok=ok, **quick_jobs(), **variables)


def scheduled(output):
    """Jobs by rule, from Snakemake's first table of them."""
    rows = output.partition("Job stats:")[2].partition("\ntotal")[0].splitlines()[3:]
    return {rule: int(count) for rule, count in map(str.split, rows)}


def costly(output):
    """The same, less the jobs that only copy records and build tables."""
    light = ("build_", "write_plan", "take_record", "chosen_study", "tiny")
    return {rule: count for rule, count in scheduled(output).items() if not rule.startswith(light)}


def read_tsv(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))
