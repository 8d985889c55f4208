import numpy as np
import pytest
import torch

from ilmkit import rsa
from ilmkit.rsa import training
from ilmkit.rsa.features import batch


def test_meaning_is_learnt_where_the_language_has_it_and_cost_is_not(toy, toy_rankers):
    results = rsa.evaluate(toy_rankers, toy)
    assert results.mrr("cost").value < 0.1
    assert all(results.mrr(model).value > 0.6 for model in toy_rankers if model != "cost")


def test_cost_is_positive_and_adds_up_over_morphemes(toy, toy_rankers):
    word = toy.words["word"][0]
    table, year = rsa.rank(toy_rankers["cost"], toy, word), toy.concept(word).year
    for morphemes, cost in table[["morphemes", "cost"]].to_numpy()[::25]:
        traits = toy.lexicon.traits(np.array([toy.snapshot.ids[m] for m in morphemes]), year)
        each = toy_rankers["cost"].h(torch.from_numpy(traits))
        assert (each > 0).all() and cost == pytest.approx(each.sum().item(), rel=1e-4)


def test_the_speakers_combine_two_frozen_scores(toy, toy_rankers):
    words = batch(toy.contests()[:3], toy.lexicon)
    semantic, cost, linear = (toy_rankers[m] for m in ("semantic", "cost", "s1_linear"))
    torch.testing.assert_close(linear(words), linear.a * semantic(words) + linear.b * cost(words))
    torch.testing.assert_close(
        toy_rankers["s1_nonlinear"].semantic.state_dict(), semantic.state_dict()
    )
    assert sum(p.numel() for p in linear.parameters() if p.requires_grad) == 2


def test_losses_by_hand():
    scores, valid = torch.tensor([[1.0, 1.0, 0.0, 99.0]]), torch.tensor([[True, True, True, False]])
    assert training.pairwise(scores, valid) == pytest.approx((np.log(2) + np.log1p(1 / np.e)) / 2)
    assert training.likelihood(scores, valid) == pytest.approx(np.log(2 + 1 / np.e))


def test_hard_rivals_are_close_in_meaning_or_overlap(toy):
    drill = toy.drills()[0]
    close, sharing, easy = np.split(np.arange(1, len(drill.slots)), [32, 64])
    assert drill.whole[close].min() >= np.sort(toy.contests()[0].whole[1:])[-32]
    overlaps = np.isin(drill.slots, drill.slots[0][drill.slots[0] > 0]).any(axis=1)
    assert overlaps[sharing].mean() > 2 * overlaps[easy].mean()


def test_training_stops_early_and_keeps_its_best_epoch(toy):
    ranker = rsa.fit(toy, "cost", epochs=50, patience=2)
    curve = ranker.curve
    assert len(curve) == curve["validation_mrr"].idxmax() + 3 < 50
    kept = rsa.evaluate({"cost": ranker}, toy, "validation").mrr("cost").value
    assert kept == pytest.approx(curve["validation_mrr"].max())
    assert curve["validation_mrr"][curve["kept"]].item() == curve["validation_mrr"].max()


def test_the_same_seed_gives_the_same_table_and_touches_no_global_state(toy):
    study, models = toy.sample(200), ["cost", "s1_linear"]
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    first = rsa.compare(study, seed=1, models=models)
    assert torch.equal(state, torch.get_rng_state()) and threads == torch.get_num_threads()
    torch.rand(3)
    assert first.equals(rsa.compare(study, seed=1, models=models))
    assert not first.equals(rsa.compare(study, seed=2, models=models))


class Closest(torch.nn.Module):
    def __init__(self, weight=-0.05):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.tensor(weight))

    def forward(self, batch):
        return self.weight * batch.whole


def test_a_users_own_module_is_copied_and_trained(toy):
    mine = Closest()
    trained = rsa.fit(toy, mine, epochs=2)
    assert mine.weight < 0 < trained.weight
    assert rsa.evaluate({"mine": trained}, toy).mrr("mine").value > 0.6


def test_a_faulty_module_is_refused(toy):
    with pytest.raises(ValueError, match="not a finite number"):
        rsa.evaluate({"mine": Closest(float("nan"))}, toy)
    mine = Closest()
    mine.forward = lambda batch: batch.similarity
    with pytest.raises(ValueError, match="a score for each word and candidate"):
        rsa.fit(toy, mine)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "s1_liner"}, "Did you mean 's1_linear'"),
        ({"model": "cost", "seed": -1}, "seed must be"),
        ({"model": "cost", "epoch": 3}, "Did you mean 'epochs'"),
    ],
)
def test_mistakes_are_named(toy, arguments, message):
    with pytest.raises(ValueError, match=message):
        rsa.fit(toy, **arguments)


def test_the_simple_baselines(toy):
    baselines = rsa.fit_all(toy, ["length", "well_formed", "gloss_affix"])
    word = toy.words["word"][0]
    best = {
        name: rsa.rank(ranker, toy, word).query("score == score.max()")
        for name, ranker in baselines.items()
    }
    assert set(best["length"]["morphemes"].map(len)) == {2}
    assert not any(
        m[0].startswith("-") or m[-1].endswith("-") for m in best["well_formed"]["morphemes"]
    )
    named = set(toy.lexicon.spell(toy.concept(word).gloss))
    for a, b in best["gloss_affix"]["morphemes"]:
        assert (a in named and b.startswith("-")) or (a.endswith("-") and b in named)
