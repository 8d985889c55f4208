import numpy as np
import pytest
from scipy import stats

from ilmkit import rsa
from ilmkit.rsa import plots


@pytest.fixture(scope="module")
def results(toy, toy_rankers):
    return rsa.evaluate(toy_rankers, toy)


def test_the_table(toy, results):
    table = results.table().set_index(["subset", "model"])
    test = toy.part("test").words
    assert table.loc["all", "n_words"].eq(len(test)).all()
    assert table.loc["generated", "n_words"].eq(test["generated"].sum()).all()
    assert (
        (table["mrr_low"] <= table["mrr"] + 1e-9) & (table["acc_at_1"] <= table["acc_at_10"])
    ).all()
    assert table.loc[("all", "chance"), "acc_at_10"] == pytest.approx(10 / 256, rel=0.05)
    assert table.loc[("all", "cost"), "lead"] == pytest.approx(
        table.loc["all", "mrr"]["cost"] - table.loc["all", "mrr"]["semantic"]
    )


def test_a_lead_has_the_interval_of_a_paired_t_test(results):
    ranks = [results.reciprocal_ranks(model) for model in ("s1_grammar", "semantic")]
    assert results.lead("s1_grammar", "semantic")[1:3] == pytest.approx(
        tuple(stats.ttest_rel(*ranks).confidence_interval())
    )


def test_results_agree_with_ranking_one_word_at_a_time(toy, toy_rankers, results):
    for row, word in enumerate(results.words["word"][:10]):
        table = rsa.rank(toy_rankers["cost"], toy, word)
        tied = np.flatnonzero(table["place"] == table["place"][table["attested"]].item())
        assert results.reciprocal_ranks("cost")[row] == pytest.approx(
            (1 / (tied + 1)).mean(), rel=0.01
        )
        assert results.lengths("cost", 5)[row] == pytest.approx(
            table["morphemes"][:5].map(len).mean()
        )


def test_fewer_candidates(results):
    assert results.among(2).mrr("chance").value == pytest.approx(0.75)
    assert (results.among(16).reciprocal_ranks("cost") >= results.reciprocal_ranks("cost")).all()


def test_seeds_are_averaged_within_a_word(toy, toy_rankers, results):
    both = rsa.evaluate([{"m": toy_rankers["cost"]}, {"m": toy_rankers["semantic"]}], toy)
    mean = (results.reciprocal_ranks("cost") + results.reciprocal_ranks("semantic")) / 2
    assert both.reciprocal_ranks("m") == pytest.approx(mean) and both.mrr("m").n == len(mean)


def test_weights_multiply_terms(toy, toy_rankers):
    word, speaker = toy.words["word"][0], toy_rankers["s1_linear"]
    plain, doubled = (
        rsa.rank(speaker, toy, word, weights=w).set_index("morphemes") for w in (None, {"cost": 2})
    )
    assert plain["probability"].sum() == pytest.approx(1) and plain["score"].diff().max() < 1e-5
    assert (doubled["score"] - (plain["informativeness"] - 2 * plain["cost"])).abs().max() < 1e-5
    with pytest.raises(ValueError, match="Did you mean 'cost'"):
        rsa.rank(speaker, toy, word, weights={"costs": 2})
    with pytest.raises(ValueError, match="not a sum of terms"):
        rsa.rank(toy_rankers["discriminative"], toy, word, weights={"cost": 2})


def test_figures_draw_what_the_results_hold(toy, toy_rankers, results):
    word = toy.words["word"][0]
    curve = {line.get_label(): line.get_ydata() for line in plots.accuracy(results).axes[0].lines}
    assert curve["cost"][plots.KS.index(10)] == pytest.approx(results.in_top("cost", 10).mean())
    bars = plots.mrr(results).axes[1].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(
        [results.mrr(m, "generated").value for m in results.outcomes]
    )
    bold = [
        text.get_text()
        for text in plots.favourites(toy_rankers, toy, word).axes[0].texts
        if text.get_weight() == "bold"
    ]
    assert " ".join(toy.words["morphemes"][0]) in bold
    for figure in (plots.training(toy_rankers), plots.lengths(results), plots.leads(results)):
        assert figure.alt and figure.png().startswith(b"\x89PNG")


def test_a_ratio_has_about_the_interval_of_a_paired_bootstrap(results):
    ranks = [results.reciprocal_ranks(model) for model in ("semantic", "s1_grammar")]
    resampled = np.random.default_rng(0).integers(len(ranks[0]), size=(2000, len(ranks[0])))
    ratios = ranks[0][resampled].mean(1) / ranks[1][resampled].mean(1)
    assert results.ratio("semantic", "s1_grammar")[1:3] == pytest.approx(
        np.percentile(ratios, [2.5, 97.5]), abs=0.01
    )
