import pytest
from report_samples import Study

from glove_benchmarks.report.claims import judging
from glove_benchmarks.report.claims.verdicts import Check, Verdict


def scores(**runs):
    """Sets the scores of some runs: a number is the level of all of them."""

    def change(study):
        for id, levels in runs.items():
            id = id if id in study.levels else id.replace("_", "-")
            study.levels[id] |= levels if isinstance(levels, dict) else {"level": levels}

    return change


def corpus(**fields):
    def change(study):
        study.corpora["wiki"] = study.corpora["wiki"].model_copy(update=fields)

    return change


def cells(ice, steam):
    return corpus(ratios=Study().corpora["wiki"].ratios.model_copy(update={"cells": [ice, steam]}))


def ranks(exponent):
    return corpus(rank_counts=[(rank, 1e6 / rank**exponent) for rank in (1, 10, 100)])


def x_max(level):
    return lambda study: study.levels["x_max-10"].update(level=level)


# For each claim, the change to the sample study that makes it fail and the one that leaves it open.
CASES = {
    1: (cells([40, 100, 6000, 40], [20, 800, 2000, 20]), cells([4, 1, 60, 0], [0, 8, 20, 0])),
    2: (corpus(nonzeros=10**6), corpus(nonzeros=10**6, tokens=10**7)),
    3: (scores(alpha_1=63), scores(alpha_1=59.6)),
    4: (x_max(52), x_max(57.2)),
    5: (ranks(0.9), ranks(1.05)),
    6: (scores(context=52), scores(context=55.2)),
    7: (scores(word={"semantic": 60, "syntactic": 54}), scores(word={"semantic": 57, "syntactic": 57})),
    8: (scores(svd_l=53), scores(svd_l=49.7)),
    9: (scores(svd_l_on_part=30), scores(on_part=59.8)),
    10: (
        scores(glove={"3cosmul": 63}, sg={"3cosmul": 58}),
        scores(glove={"3cosmul": 60}, sg={"3cosmul": 55}),
    ),
    11: (scores(ppmi=58), scores(ppmi=45.2)),
    12: (scores(sg={"cosine": 64}), scores(sg={"cosine": 59.8})),
    13: (scores(cbow_ner=91), scores(cbow_ner=88.8)),
    14: (scores(dim_600=72), scores(dim_600=65.2)),
    15: (scores(left_10={"syntactic": 50}), scores(window_2={"semantic": 60})),
    16: (scores(window_2={"semantic": 70}), scores(window_2={"semantic": 64.8})),
    17: (scores(on_part={"syntactic": 64}), scores(on_part={"syntactic": 59.8})),
    18: (scores(on_news={"semantic": 56}), scores(on_news={"semantic": 49.8})),
    19: (scores(sg_20=58), scores(sg_20=54.8)),
    20: (scores(after_5=40, after_20=45), scores(after_5=40)),
    21: (scores(sg_softmax=60, cbow_softmax=55), scores(sg_softmax=54.8, cbow_softmax=49.8)),
    22: (scores(cbow_5_ner=83), scores(cbow_5_ner=86.2)),
}


def with_gigaword():
    study = Study()
    study.plan["corpora"][2] = study.plan["corpora"][2].model_copy(
        update={"stand_in": False, "paper_name": "Gigaword5"}
    )
    return study


def find(number, folder, *changes):
    study = with_gigaword()
    for change in changes:
        change(study)
    return Check(study.write(folder)).decide(judging.CLAIMS[number - 1].test)


def verdicts(found):
    return [part.verdict for part in found.parts] or [found.verdict]


def test_every_claim_holds_on_results_that_agree_with_it(tmp_path):
    judgements = judging.judge(with_gigaword().write(tmp_path))
    # The sample has no CBOW*, and no ACE or MUC-7.
    expected = dict.fromkeys(CASES, "holds") | dict.fromkeys([12, 13], "holds in part")
    assert {claim.number: found.verdict for claim, found in judgements.items()} == expected
    assert not any("inconclusive" in verdicts(found) for found in judgements.values())
    assert all(found.evidence and found.size and found.sources for found in judgements.values())


def test_a_large_gain_is_not_the_small_one_of_claim_7(tmp_path):
    found = find(7, tmp_path, scores(word={"level": 48, "semantic": 40}))
    assert (found.verdict, verdicts(found)) == ("fails", ["holds", "fails", "holds"])


def test_glove_s_lead_holds_although_two_rivals_are_level(tmp_path):
    found = find(8, tmp_path, scores(svd_l=49.7))
    assert (found.verdict, verdicts(found)) == (
        "holds in part",
        ["holds", "holds", "inconclusive", "holds", "holds"],
    )


def test_claims_12_and_18_do_not_fail_on_corpora_that_they_are_not_about(tmp_path):
    study = Study()
    for change in corpus(tokens=10**8), scores(sg={"cosine": 64}, on_news={"semantic": 70}):
        change(study)
    judgements = judging.judge(study.write(tmp_path))
    for found in (judgements[judging.CLAIMS[number - 1]] for number in (12, 18)):
        assert (found.verdict, found.parts[-1].is_aside, found.parts[-1].verdict) == (
            Verdict.UNTESTED,
            True,
            "fails",
        )
    assert (
        "| aside 1 | *GloVe leads on this study's smaller corpus.* | fails |"
        in judging.render(study.write(tmp_path))[0].decode()
    )


@pytest.mark.parametrize("kind", ["changed", "tuned"])
def test_claim_20_reads_the_curve_over_passes_too(kind, tmp_path):
    def with_passes(study):
        study.add("passes", "five", "sg", 65, kind=kind, epochs=5, sample=1e-4, engine="tiled", seconds=30)

    assert verdicts(find(20, tmp_path)) == ["holds", "holds", Verdict.UNTESTED, Verdict.UNTESTED]
    assert verdicts(find(20, tmp_path, with_passes)) == ["holds", "holds", "fails", "fails"]


@pytest.mark.parametrize("number", CASES)
def test_a_claim_fails_on_results_that_contradict_it(number, tmp_path):
    assert find(number, tmp_path, CASES[number][0]).verdict == Verdict.FAILS


@pytest.mark.parametrize("number", CASES)
def test_a_claim_is_inconclusive_within_the_noise(number, tmp_path):
    found = find(number, tmp_path, CASES[number][1])
    assert found.verdict in (Verdict.INCONCLUSIVE, Verdict.IN_PART)
    assert Verdict.INCONCLUSIVE in (found.verdict, *verdicts(found))


@pytest.mark.parametrize("rival", [57, 63])
def test_a_difference_within_the_spread_over_seeds_is_inconclusive(rival, tmp_path):
    found = find(3, tmp_path, scores(seed_2=56, alpha_1=rival))
    assert found.verdict == Verdict.INCONCLUSIVE
    assert "seeds 4.0" in found.evidence[0]


def test_similarity_is_judged_by_plain_cosine(tmp_path):
    assert find(12, tmp_path, scores(sg={"similarity": 90, "cosine": 50})).parts[0].verdict == Verdict.HOLDS


def test_glove_pays_for_its_counting_time(tmp_path):
    def slow_counting(study):
        study.corpora["wiki"].stages[1].seconds = 11.5

    assert find(20, tmp_path, slow_counting).verdict == Verdict.FAILS


def test_released_vectors_test_the_large_half_of_claim_12(tmp_path):
    def only_released(study):
        study.experiments["table3"] = []
        for row, tokens, level in (("GloVe", 42e9, 70), ("CBOW*", 100e9, 75)):
            supplied = {"kind": "supplied", "corpus": None, "paper_row": row, "stated_tokens": tokens}
            study.add("table3", row, f"released {row}", level, **supplied)

    found = find(12, tmp_path, only_released)
    assert (found.verdict, found.size) == (Verdict.FAILS, "42B and 100B")


def test_small_corpora_do_not_test_the_claim_about_42b_tokens(tmp_path):
    def shrink(study):
        study.corpora["part"].tokens = 17_000_000

    found = find(9, tmp_path, shrink)
    assert found.verdict == Verdict.UNTESTED
    assert "GloVe, 6B vs 17M tokens: 60.0 vs 50.0" in found.evidence[1]


def test_a_claim_waits_for_all_of_its_runs(tmp_path):
    found = find(19, tmp_path, lambda study: study.unfinished.add("sg-20"))
    assert (found.verdict, found.evidence[0]) == (Verdict.UNTESTED, "Results are missing: not run yet.")


def test_a_claim_does_not_wait_for_rows_that_its_rule_leaves_out(tmp_path):
    def with_unfinished_tuned_row(study):
        study.add("table4", "ppmi-ner", "ppmi", 95, dim=50)
        study.unfinished.add("ppmi-ner")

    assert find(13, tmp_path, with_unfinished_tuned_row).verdict == Verdict.IN_PART


@pytest.mark.parametrize("unavailable", [None, "its files are missing"])
def test_a_claim_waits_for_counts_only_if_they_can_be_made(unavailable, tmp_path):
    def without_counts(study):
        del study.corpora["wiki"]
        study.plan["corpora"][0] = study.plan["corpora"][0].model_copy(update={"unavailable": unavailable})

    found = find(2, tmp_path, without_counts)
    assert (found.verdict, found.is_waiting) == (Verdict.UNTESTED, unavailable is None)


def test_the_summary_tells_waiting_claims_from_those_beyond_the_study(tmp_path):
    study = Study()
    study.unfinished |= {"sg-20"}
    study.corpora["part"].tokens = 17_000_000
    summary = judging.render(study.write(tmp_path))[0].decode().split("\n\n")[1]
    assert summary.endswith(
        "at this scale: 4. Not tested only because their runs have not finished: 19 and 20."
    )


def test_no_claim_is_tested_without_results(tmp_path):
    study = Study()
    study.corpora, study.experiments = {}, {}
    judgements = judging.judge(study.write(tmp_path))
    assert [found.verdict for found in judgements.values()] == [Verdict.UNTESTED] * 22


def test_a_study_too_small_for_findings_says_so_first_and_tests_nothing(tmp_path):
    study = Study()
    study.plan["findings"] = False
    markdown, table = (text.decode() for text in judging.render(study.write(tmp_path)))
    assert "too small for findings" in markdown.split("\n\n")[1]
    assert [line.split("\t")[2] for line in table.splitlines()[1:]] == ["not tested at this scale"] * 22


def test_the_tail_of_the_counts_is_evidence_and_decides_nothing(tmp_path):
    flat_head = [(1, 1e4), (10, 1e4), (100, 1e4), (1000, 1e4), (10_000, 1e4 / 10**1.25)]
    found = find(5, tmp_path, corpus(rank_counts=flat_head))
    assert found.verdict == Verdict.FAILS
    assert found.evidence[1].endswith("alone gives 1.25.")


def on_tiles(study):
    for id, run in study.runs.items():
        if run.method == "word2vec":
            tiled = {"kind": "changed", "changes": ["engine"], "params": run.params | {"engine": "tiled"}}
            study.runs[id] = run.model_copy(update=tiled)


@pytest.mark.parametrize("number", [8, 12, 13, 22])
def test_the_paper_s_word2vec_on_tiles_tests_a_claim_and_is_named(number, tmp_path):
    by_gensim, tiled = find(number, tmp_path), find(number, tmp_path, on_tiles)
    assert verdicts(tiled) == verdicts(by_gensim)
    assert "(tiled)" in " ".join(tiled.evidence) and "tiled" not in " ".join(by_gensim.evidence)


def test_gensim_s_row_decides_where_a_table_has_both_engines(tmp_path):
    def with_both(study):
        study.add("table2", "sg-tiled", "sg", 70, engine="tiled", kind="changed", changes=["engine"])
        study.experiments["table2"].reverse()

    assert find(8, tmp_path, with_both).verdict == Verdict.HOLDS
