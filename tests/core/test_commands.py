import json
import os
import re
import resource
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from core_samples import GLOVE, as_text, glove, naive_counts, naive_vocabulary, zipf_lines
from scipy.sparse import dok_array

import glove_core

LINES = zipf_lines(300, 200)
SMALL = "--dim", 8, "--iterations", 3, "--preset", "classic"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "my tëxt.txt"
    path.write_text(as_text(LINES))
    return path


@pytest.fixture(scope="module")
def fitted(corpus):
    output = corpus.with_name("fitted.txt")
    done = glove(
        "fit", corpus, "-o", output, *SMALL, "--report", corpus.with_name("run.json"), "--snapshot", 3
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return output


def test_fit_writes_stanford_s_text_and_a_report(fitted):
    words = naive_vocabulary(LINES, 5)
    rows = [line.split(" ") for line in fitted.read_text().splitlines()]
    assert [row[0] for row in rows] == words
    assert {len(row) for row in rows} == {9}
    assert fitted.with_name("fitted.003.txt").read_bytes() == fitted.read_bytes()

    report, cells = json.loads(fitted.with_name("run.json").read_text()), naive_counts(LINES, words, 10)
    tokens = [word for line in LINES for word in line]
    assert (report["tokens"], report["vocabulary"], report["nonzeros"]) == (
        len(tokens),
        len(words),
        len(cells),
    )
    assert report["total_count"] == pytest.approx(sum(cells.values()))
    assert report["share_of_tokens_dropped"] == pytest.approx(np.mean([word not in words for word in tokens]))
    assert report["cost"] == sorted(report["cost"], reverse=True) and len(report["cost"]) == 3
    assert list(report["seconds"]) == ["encode", "count", "train"]
    assert report["settings"]["update_rule"] == "2020"


def test_a_report_keeps_the_warnings(tmp_path):
    (tmp_path / "text").write_bytes(as_text(LINES).encode() + "the café is naïve\n".encode("cp1252") * 200)
    done = glove("fit", "text", "text", "-o", "vectors.txt", *SMALL, "--report", "run.json", cwd=tmp_path)
    shown = re.findall("^warning: (.*)", done.stderr, re.MULTILINE)
    assert shown
    assert json.loads((tmp_path / "run.json").read_text())["warnings"] == list(dict.fromkeys(shown))


def test_counting_in_parts_and_saving_both_sides(corpus, fitted, tmp_path):
    for command in (
        ("encode", corpus, "-o", "tokens"),
        ("count", "tokens", "-o", "first", "--part", 1, 2),
        ("count", "tokens", "-o", "second", "--part", 2, 2, "--report", "part.json"),
        ("count", "tokens", "-o", "counts", "--gather", "second", "--gather", "first"),
        (
            "--log",
            "log",
            "train",
            "counts",
            "-o",
            "w",
            "--vectors",
            "word",
            "--save-context",
            "c",
            "--output-format",
            "native",
            *SMALL,
        ),
    ):
        done = glove(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    assert done.stderr == "" and "iteration 3: cost" in (tmp_path / "log").read_text()
    assert json.loads((tmp_path / "part.json").read_text())["usage"]["peak_bytes"] > 0
    word, context = (glove_core.read_vectors(tmp_path / name).matrix for name in "wc")
    assert word + context == pytest.approx(glove_core.read_vectors(fitted).matrix, abs=1e-6)


def test_the_stages_and_stanford_s_files_give_the_vectors_of_fit(corpus, fitted, tmp_path):
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    for command in (
        ["encode", "-", "-o", "tokens", "--save-vocab", "vocab.txt"],
        ["count", "tokens", "-o", "counts", "--save-records", "cooccurrence.bin"],
        ["train", "counts", "-o", "staged.txt", *SMALL, "--threads", 1],
        ["train", "cooccurrence.bin", "--vocab", "vocab.txt", "-o", "imported.txt", *SMALL],
    ):
        glove(*command, cwd=tmp_path, env=environment, input=as_text(LINES), check=True)
    assert (
        (tmp_path / "staged.txt").read_bytes()
        == (tmp_path / "imported.txt").read_bytes()
        == fitted.read_bytes()
    )


def test_the_python_api_gives_the_vectors_of_the_command(corpus, fitted):
    expected, words = glove_core.read_vectors(fitted), naive_vocabulary(LINES, 5)
    matrix = dok_array((len(words), len(words)))
    for cell, value in naive_counts(LINES, words, 10).items():
        matrix[cell] = value
    for model in (
        glove_core.fit(corpus, dim=8, iterations=3, preset="classic"),
        glove_core.fit([str(corpus)], dim=8, iterations=3, preset="classic", memory="64G"),
        glove_core.fit(iter(LINES), dim=8, iterations=3, update_rule="2020"),
        glove_core.fit_matrix(matrix, words, dim=8, iterations=3),
    ):
        assert model.words == expected.words
        assert model.vectors().matrix == pytest.approx(expected.matrix, abs=2e-6)


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.002)


@pytest.mark.parametrize(
    ("method", "passes"), [("glove", "iterations"), ("sg", "epochs"), ("cbow", "epochs")]
)
def test_after_a_kill_the_same_command_resumes_and_leaves_nothing_else(corpus, tmp_path, method, passes):
    times = 100 if method == "sg" else 300
    command = [*GLOVE, "fit", corpus, "-o", "vectors.glove", "--dim", "8", f"--{passes}", str(times)]
    command += ["--method", method, "--checkpoint-seconds", "0.02"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: list(tmp_path.glob("*.checkpoint")), process)
        process.kill()
    assert not (tmp_path / "vectors.glove").exists()
    assert "resuming" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["vectors.glove"]
    unbroken = glove_core.fit(corpus, dim=8, method=method, **{passes: times}).vectors()
    assert glove_core.read_vectors(tmp_path / "vectors.glove").matrix.tobytes() == unbroken.matrix.tobytes()


def test_ctrl_c_is_quiet_and_leaves_nothing(corpus, tmp_path):
    command = [*GLOVE, "fit", corpus, "-o", "vectors.txt", "--iterations", "1000000"]
    default_handler = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=default_handler
    ) as process:
        next(line for line in process.stderr if "non-zero" in line)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("limit", [5_000, 50_000, 200_000])  # token ids, counts, vectors
def test_a_file_size_limit_leaves_the_old_output(corpus, fitted, tmp_path, limit):
    (tmp_path / "vectors.txt").write_text("old -0.5\n")
    done = glove(
        *("fit", corpus, "-o", "vectors.txt", "--iterations", 1),
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.returncode == 1 and "ulimit" in done.stderr and "Traceback" not in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"vectors.txt": "old -0.5\n"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--memory", "20M"], "the memory budget is 20.0M"),
        (["--memory", "4.0"], "Give a unit, as in 4G."),
        (["--window", 10**6], "from 1 to 1,000"),
        (["--eta", 1e6], "diverged in iteration 1"),
        (["missing.txt"], "missing.txt: no such file"),
        (["--report", "vectors.txt"], "same path"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(corpus, tmp_path, arguments, cause):
    done = glove("fit", corpus, "-o", "vectors.txt", *SMALL, *arguments, cwd=tmp_path)
    assert done.returncode == 1 and cause in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_corpus_is_never_overwritten(corpus):
    assert "also an input" in glove("fit", corpus, "-o", corpus).stderr
    assert corpus.read_text() == as_text(LINES)


def test_a_model_too_large_for_the_budget_is_refused_before_counting(tmp_path):
    (tmp_path / "text").write_text(" ".join(map(str, range(20_000))))
    done = glove("fit", "text", "-o", "v", "--min-count", 1, "--dim", 5000, "--memory", "1G", cwd=tmp_path)
    assert "20,000 words by 5000 dimensions needs 1." in done.stderr and "non-zero" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("method", ["glove", "sg"])
def test_a_budget_bounds_resident_memory_and_changes_no_byte(fitted, tmp_path, method):
    # The unbounded run also compiles what is still to compile, which takes memory of its own.
    line = " ".join(word for line in zipf_lines(3000, 300) for word in line) + "\n"
    (tmp_path / "text").write_text(line * 700)
    peak = "open('/proc/self/status').read().split('VmHWM:')[1].split()[0]"
    measure = f"import atexit; atexit.register(lambda: print({peak}))"
    program = [sys.executable, "-c", f"{measure}; from glove_core.cli import main; main()"]
    passes = ["--iterations", "1"] if method == "glove" else ["--epochs", "1", "--sample", "1e-5"]
    fit = [*program, "fit", "text", "--tokenizer", "whitespace", "--window", "1", "--dim", "4", *passes]
    fit += ["--method", method, "--encoding", "utf-8"]  # detecting it would load 20M of models
    free, bounded = (
        int(subprocess.check_output([*fit, *options], cwd=tmp_path, stderr=subprocess.DEVNULL)) / 1024
        for options in (["-o", "free"], ["-o", "bounded", "--memory", "330M"])
    )
    assert bounded < 330
    assert free > 330 or method == "sg"  # word2vec never holds the text
    assert (tmp_path / "bounded").read_bytes() == (tmp_path / "free").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="macOS does not enforce it")
def test_a_limit_on_the_address_space_is_a_quick_refusal(tmp_path):
    (tmp_path / "text").write_text("".join(f"w{n} v{n}\n" for n in range(40_000)))
    done = glove(
        *("fit", "text", "-o", "v.glove", "--min-count", 1, "--dim", 3000, "--preset", "classic"),
        cwd=tmp_path,
        timeout=120,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
    )
    assert done.returncode == 1 and re.search(r"needs 4\.\dG of memory, and .* is free", done.stderr)
