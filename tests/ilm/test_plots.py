"""Figures draw the numbers that they claim to, at any size of run."""

import numpy as np
import pytest
from scipy import stats

from ilmkit import ilm

ONE_RUN = [
    *(ilm.plot_metrics, ilm.plot_rank_curves, ilm.plot_overview, ilm.plot_signal_bits),
    *(ilm.plot_bit_ranks, ilm.plot_carriers, ilm.plot_language, ilm.plot_exceptions),
    *(ilm.plot_survival, ilm.plot_heard, ilm.plot_rank_trend),
    lambda run: ilm.plot_signal_bits(run, heard=True),
    lambda run: ilm.plot_comparison({r"$\oops$": run, "b": run}, title=r"$\oops$"),
    lambda run: ilm.plot_conditions({r"$\oops$": run}, r"$\oops$"),
    lambda run: ilm.plot_rank_profiles({r"$\oops$": {1: run, 2: run}}, relative=True),
]


@pytest.fixture(scope="module")
def run():
    return ilm.evolve(ilm.BitZipf(), ilm.Settings(bits=6, bottleneck=20), trials=5, generations=6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("plot", ONE_RUN)
def test_every_figure_draws_with_alt_text_even_for_the_smallest_run(plot, run):
    smallest = ilm.evolve(ilm.Dependent({"a": None, "b": "a"}), ilm.Settings(bits=2), 1, 1)
    for figure in plot(run), plot(smallest):
        assert figure.png().startswith(b"\x89PNG") and len(figure.alt) > 20


def test_a_band_is_students_interval_over_trials(run):
    [ax] = ilm.plot_metrics(run, ["stability"]).axes
    values = run.history.query("generation == 3").stability
    corners = ax.collections[0].get_paths()[0].vertices
    at_three = corners[corners[:, 0] == 3, 1]
    assert ax.lines[0].get_ydata()[2] == pytest.approx(values.mean())
    assert (at_three.min(), at_three.max()) == pytest.approx(
        stats.t.interval(0.95, 4, values.mean(), values.sem())
    )


def test_rank_figures_show_the_tables(run):
    by_bin = run.by_rank.groupby("bin").compositionality.mean().to_numpy()
    [ax] = ilm.plot_rank_profiles({"": {"a": run}}, relative=True).axes
    assert ax.lines[0].get_ydata() == pytest.approx(by_bin - by_bin[5])
    assert ilm.rank_gap(run).mean() == pytest.approx(by_bin[0] - by_bin[5])
    left, right = ilm.plot_bit_ranks(run).axes
    assert np.allclose(left.lines[1].get_ydata(), run.by_bit.groupby("bit_rank").information.mean())
    assert np.allclose(
        right.lines[0].get_ydata(), run.bit_stability.groupby("bit_rank").bit_stability.mean()
    )


def test_signal_ranks(run):
    for heard, signals in (False, run.language(1, 2)), (True, run.language(1, 1)[run.heard(1, 2)]):
        rows = ilm.by_signal_rank(run, heard).query("trial == 1 and generation == 2")
        order = rows.sort_values("signal_rank").carrier
        assert (np.diff(ilm.to_bits(signals, 6).mean(0)[order]) <= 0).all()


def test_pictures_mark_exceptions_and_dead_bits():
    language = np.arange(8) | 4
    language[0] = 5
    run = ilm.evolve(lambda bits, rng: ilm.zipf(8, 1), ilm.Settings(bits=3), 1, 1, start=language)
    signals, grammar, _ = ilm.plot_exceptions(run, 0).axes
    assert "KI" in "".join(text.get_text() for text in signals.texts)
    assert [text.get_text() for text in grammar.texts].count("dead") == 1


def test_sweep_and_contact_figures():
    size = {"settings": ilm.Settings(bits=4), "trials": 2, "generations": 2}
    swept = ilm.sweep({"epochs": [1, 9], "bottleneck": [2, 4, 30]}, **size)
    shown = ilm.plot_phases(swept, "expressivity").axes[0].images[0].get_array()
    assert shown[1, 2] == pytest.approx(
        swept[9, 30].history.query("generation == 2").expressivity.mean()
    )
    with pytest.raises(ValueError, match="Did you mean 'stability'"):
        ilm.plot_phases(swept, "stabilty")
    [ax] = ilm.plot_contact({"all A": ilm.evolve(start=ilm.Contact(1), **size)}).axes
    assert ax.lines[0].get_ydata()[0] == 1
    _, bits = ilm.plot_samplers({"bit": ilm.BitZipf()}, bits=3).axes
    assert bits.lines[0].get_ydata() == pytest.approx([1 / 2, 1 / 4, 1 / 6])


def test_the_wrong_kind_of_result_is_named(run):
    swept = ilm.sweep({"epochs": [1]}, settings=ilm.Settings(bits=3), trials=1, generations=1)
    mistakes = [(ilm.plot_metrics, swept), (ilm.plot_language, swept[1]), (ilm.plot_phases, run)]
    for plot, given in [*mistakes, (ilm.plot_comparison, run), (ilm.plot_conditions, {})]:
        with pytest.raises(TypeError, match=f"{plot.__name__} needs"):
            plot(given)
    assert len(ilm.plot_rank_profiles(swept).axes) == 1


def test_effects_show_the_syllable_that_two_rivals_share():
    world = ilm.Dependent({"animal": None, "tail": "animal", "wheels": {"animal": 0}})
    animal, tail, wheels = ilm.to_bits(np.arange(8), 3).T
    [ax] = ilm.plot_effects(world, {"nested": animal + 2 * (tail | wheels)}).axes
    assert ax.images[0].get_array().tolist() == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    assert ax.get_title() == "nested\nreuse 1.00"
