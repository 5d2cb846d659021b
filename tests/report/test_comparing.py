"""Seeds, differences, sweeps and changed models, in the tables and on the page."""

import re

import pytest
from matplotlib.figure import Figure
from report_samples import Study, read_tsv, small_study

from glove_benchmarks.records import PlannedSearch, RunRecord
from glove_benchmarks.report.build import build, make
from glove_benchmarks.report.claims import judging
from glove_benchmarks.report.formatting import setting_text
from glove_benchmarks.report.page.conclusion import conclusion
from glove_benchmarks.report.tables import differences


def total(results):
    [panel] = make("table2", results).panels
    return {row.label: row.cells[4] for row in panel.rows if row.measured}


def test_seeds_are_one_row_with_their_mean_their_spread_and_a_wider_interval(tmp_path):
    study = small_study()
    for seed, level in (2, 57), (3, 63):
        study.add("table2", f"glove-{seed}", "glove", level, seed=seed)
    cells = total(study.write(tmp_path))
    low, high = map(float, cells["GloVe"].detail.split("–"))
    assert cells["GloVe"].text == "60.0 ± 3.0" and low < 55 and high > 65
    assert cells["GloVe"].winner and cells["Skip-gram"].level

    build(tmp_path, tmp_path, ["scores", "table2"])
    scores = [
        row
        for row in read_tsv(tmp_path / "scores.tsv")
        if (row["dataset"], row["subset"]) == ("google", "all")
    ]
    assert [(row["seed"], row["value"]) for row in scores if row["model"] == "glove"] == [
        ("1", "60.0"),
        ("2", "57.0"),
        ("3", "63.0"),
    ]
    [row] = [row for row in read_tsv(tmp_path / "tables/table2.tsv") if row["seeds"]]
    assert (row["tot"], row["tot_sd"], row["seeds"]) == ("60.0", "3.0", "3")

    study.unfinished.add("glove-3")
    table = make("table2", study.write(tmp_path / "partly"))
    assert "Some seeds have not run yet for GloVe." in table.notes
    assert not any(cell.winner for row in table.panels[0].rows for cell in row.cells)


def test_differences_has_every_pair_on_every_set_and_the_correction_decides_what_is_level(tmp_path):
    study = small_study()
    study.levels["sg"]["level"] = 59.2
    assert total(study.write(tmp_path))["Skip-gram"].level
    build(tmp_path, tmp_path, ["scores"])
    rows = read_tsv(tmp_path / "differences.tsv")
    assert list(rows[0])[:9] == "model other dataset subset difference low high p p_holm".split()  # noqa: SIM905
    assert len(rows) == 21 * (3 + 5) + 6 * 2
    [row] = [
        r
        for r in rows
        if (r["model"], r["other"], r["dataset"], r["subset"]) == ("sg", "glove", "google", "all")
    ]
    assert float(row["difference"]) == -0.8 and float(row["high"]) < 0
    assert float(row["p"]) < 0.05 < float(row["p_holm"])


def test_the_table_of_differences_names_a_model_once_above_its_rivals(tmp_path):
    table = differences.table(small_study().write(tmp_path))
    rows = table.panels[0].rows
    assert [place for place, row in enumerate(rows) if row.label] == [0, 6, 11, 15, 18, 20]
    assert [row.cells[0].text for row in rows[:5]] == [row.label for row in rows[1:] if row.label]
    assert rows[6].cells[1].text == f"{table.data[6]['difference']:+.1f}"


def test_rows_are_told_apart_and_a_changed_model_is_not_the_paper_s(tmp_path):
    study = small_study()
    study.experiments["table2"].remove("glove")
    for id, window in ("narrow", 2), ("wide", 10):
        study.add("table2", id, "glove", 70, x_max=10.0, window=window, kind="changed", changes=["x_max"])
    results = study.write(tmp_path)
    [panel] = make("table2", results).panels
    changed = {row.label: row.cells[-1].text for row in panel.rows if row.measured and "GloVe" in row.label}
    assert changed == {"GloVe (x_max 10, window 2)": "", "GloVe (x_max 10, window 10)": ""}
    found = judging.judge(results)[judging.CLAIMS[7]]
    assert found.verdict == "not tested at this scale" and "only GloVe (x_max 10)" in found.evidence[0]
    build(tmp_path, tmp_path, ["scores"])
    assert {row["row"] for row in read_tsv(tmp_path / "scores.tsv")} >= changed.keys()


def test_a_grid_over_more_settings_leaves_the_claim_that_reads_it_alone(tmp_path):
    study = Study()
    before = judging.judge(study.write(tmp_path))[judging.CLAIMS[2]]
    study.add("alpha", "a", "glove", 10, x_max=10.0, kind="changed", changes=["x_max"])
    study.add("alpha", "b", "glove", 90, x_max=10.0, alpha=1.0, kind="changed", changes=["x_max", "alpha"])
    study.add("alpha", "c", "glove", 95, dim=600, alpha=1.0, kind="changed", changes=["alpha"])
    study.experiments["alpha"].reverse()
    assert judging.judge(study.write(tmp_path))[judging.CLAIMS[2]] == before


def test_a_sweep_has_its_settings_as_columns_and_axes_and_nothing_else_is_drawn(tmp_path):
    study = small_study()
    for dim in 50, 100, 200:
        for x_max in 10.0, 100.0:
            study.add("my_sweep", f"{dim}-{x_max}", "glove", dim / 10 + x_max / 100, dim=dim, x_max=x_max)
    study.write(tmp_path)
    build(tmp_path, tmp_path)
    rows = read_tsv(tmp_path / "tables/my_sweep.tsv")
    assert [(row["dim"], row["x_max"], row["google"]) for row in rows[:2]] == [
        ("50", "10.0", "5.1"),
        ("50", "100.0", "6.0"),
    ]
    points = read_tsv(tmp_path / "figures/my_sweep.tsv")
    assert {(point["axis"], point["series"]) for point in points} == {
        ("dim", f"GloVe (x_max {n})") for n in (10, 100)
    }
    assert {path.stem for path in tmp_path.glob("figures/*")} == {"overview", "figure1", "counts", "my_sweep"}
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "experiment-my_sweep" in page and "Figure 2" not in page
    assert re.search(r'<main>\s*<section id="conclusion"', page)


@pytest.mark.parametrize(
    ("level", "sentence"),
    [
        (55, "GloVe leads on analogies"),
        (68, "Skip-gram leads on analogies"),
        (60.1, "GloVe and Skip-gram lead on analogies"),
    ],
)
def test_the_conclusion_follows_from_the_records(tmp_path, level, sentence):
    study = Study()
    study.levels["sg"]["level"] = level
    results = study.write(tmp_path)
    judgements = judging.judge(results)
    sentences = conclusion(results, judgements)
    assert sentences[1].startswith(f"With the paper's settings, {sentence}") and len(sentences) <= 4
    assert sentences[-1].startswith(f"Of the paper's 22 claims, {judging.tally(judgements)['holds']} hold")


def test_a_scale_curve_has_the_shared_pairs_if_every_record_does(tmp_path):
    def ws353():
        build(tmp_path, tmp_path, ["scale"])
        caption = (tmp_path / "tables/scale.md").read_text("utf-8")
        return read_tsv(tmp_path / "tables/scale.tsv")[0]["ws353_cosine"], "pairs that every" in caption

    Study().write(tmp_path)
    assert ws353() == ("50.0", False)
    for path in tmp_path.glob("records/words/*.json"):
        record = RunRecord.load(path)
        shared = {"protocol": "common", "value": 33.0}
        record.scores += [
            score.model_copy(update=shared) for score in record.scores if score.protocol == "cosine"
        ]
        record.save(path)
    assert ws353() == ("33.0", True)


def test_a_scale_curve_places_its_corpora_by_the_logarithm_of_their_size(tmp_path):
    study = Study()
    study.add("scale", "glove-on-news", "glove", 45, corpus="news")
    for name, tokens in {"part": 10**6, "news": 10**7, "wiki": 10**10}.items():
        study.corpora[name].tokens = tokens
    results, figure = study.write(tmp_path), Figure()
    make("scale", results).chart.draw(figure)
    assert figure.axes[0].get_xscale() == "log"
    assert list(figure.axes[0].lines[0].get_xdata()) == [10**6, 10**7, 10**10]


@pytest.mark.parametrize(
    ("won", "note"),
    [
        ({"window": 4}, "window 4 (not searched: passes 8; engine gensim)"),
        ({"preset": "best"}, "window 10; epochs 8; preset best; engine gensim"),
    ],
)
def test_a_winner_s_note_says_which_settings_its_search_chose(tmp_path, won, note):
    study = small_study()
    study.add("", "trial", "mine", 50)
    study.plan["searches"] = {"mine": PlannedSearch(key="k", trials=["trial"])}
    study.add(
        "table2", "winner", "mine", 50, method="word2vec", kind="selected", changes=[*won], epochs=8, **won
    )
    assert f"mine, tuned: {note}." in " ".join(make("table2", study.write(tmp_path)).notes)


def test_a_tuned_model_has_its_method_s_colour_and_is_dashed(tmp_path):
    study = small_study()
    tuned = {"method": "glove", "kind": "selected"}
    for model, more in {"glove": {}, "glove-selected": tuned, "sg": {}, "mine": {}}.items():
        for dim in 50, 100:
            study.add("my_sweep", f"{model}-{dim}", model, 40, dim=dim, **more)
    results, figure = study.write(tmp_path), Figure()
    make("my_sweep", results).chart.draw(figure)
    glove, selected, sg, mine = figure.axes[0].lines
    assert selected.get_color() == glove.get_color()
    assert len({line.get_color() for line in (sg, glove, mine)}) == 3
    assert [line.get_linestyle() for line in (selected, sg, glove, mine)] == ["--", "-", "-", "-"]


@pytest.mark.parametrize(
    ("name", "default", "others"),
    [("decay", 0.0, [1.0, 0.5]), ("sample", 0.0, [0.001]), ("weighting", "harmonic", ["uniform"])],
)
def test_a_sweep_shows_the_default_of_a_parameter_that_runs_leave_out(tmp_path, name, default, others):
    study = small_study()
    for value in others:
        study.add("my_sweep", f"at-{value}", "glove", 50, **{name: value})
    study.include("my_sweep", "glove")
    study.include("table2", f"at-{others[0]}")
    study.write(tmp_path)
    build(tmp_path, tmp_path, ["my_sweep", "table2"])
    shown = setting_text(name, default)
    assert read_tsv(tmp_path / "tables/my_sweep.tsv")[-1][name] == str(default)
    assert f"| GloVe | {shown} |" in (tmp_path / "tables/my_sweep.md").read_text("utf-8")
    assert f"| GloVe ({name} {shown}) |" in (tmp_path / "tables/table2.md").read_text("utf-8")
    ticks = [
        point["x"] for point in read_tsv(tmp_path / "figures/my_sweep.tsv") if point["dataset"] == "google"
    ]
    in_order = [*others, default] if name == "weighting" else sorted([*others, default])
    assert ticks == [setting_text(name, value) for value in in_order]
