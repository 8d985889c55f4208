"""Made-up results show that each of the paper's claims can be seen, and can be contradicted."""

import numpy as np
import pandas as pd

from ilmkit import rsa
from ilmkit.rsa import metrics, verdicts


def results(beaten_by, lengths, words=2000):
    """Each rival beats the attested form with a model's own probability."""
    rng = np.random.default_rng(0)
    draws = rng.random((1, words, 1023))
    outcomes = {m: np.where(draws < p, metrics.BEATS, metrics.LOSES) for m, p in beaten_by.items()}
    tops = {m: np.tile(np.linspace(*ends, 100), (words, 1)) for m, ends in lengths.items()}
    table = pd.DataFrame({"first_seen": 1900, "generated": np.arange(words) % 2 == 0})
    return rsa.Results(table, outcomes | {"chance": 0 * outcomes["cost"]}, tops)


def rows(beaten_by, lengths, weight, **size):
    made_up = results(dict(zip(rsa.PAPER_MODELS, beaten_by, strict=True)), lengths, **size)
    weights = pd.DataFrame(weight + np.linspace(-0.01, 0.01, 5), columns=["a"]).eval("b = a")
    return verdicts.ranker_claims(made_up, made_up, weights)


AS_REPORTED = {"cost": (2, 2), "semantic": (3, 3), "s1_linear": (2, 2.6)}
REVERSED = {"cost": (3, 3), "semantic": (2, 2), "s1_linear": (2.6, 2)}


def test_every_claim_can_be_seen():
    assert {row.verdict for row in rows([0.05, 0.015, 0.004, 0.004, 0.001], AS_REPORTED, 0.4)} == {
        "seen"
    }


def test_every_claim_can_fail():
    assert {row.verdict for row in rows([0.001, 0.004, 0.015, 0.015, 0.05], REVERSED, -0.4)} == {
        "not seen"
    }


def test_two_words_decide_nothing():
    few = rows([0.05, 0.015, 0.004, 0.004, 0.001], AS_REPORTED, 0.4, words=2)
    assert {row.verdict for row in few if "weight" not in row.quantity} == {"too little data"}


def test_linear_weights_are_learnt_from_separate_words(toy, toy_rankers):
    weights = verdicts.linear_weights(toy, toy_rankers, parts=3)
    assert weights["words"].sum() == len(toy.part("train"))
    assert (weights["a"] > 0).all() and weights["a"].nunique() == 3
    contrary = toy_rankers | {"semantic": rsa.baselines.Rule(lambda batch: -batch.whole)}
    assert (verdicts.linear_weights(toy, contrary, parts=3)["a"] < 0).all()
