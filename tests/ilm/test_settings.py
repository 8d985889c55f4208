import numpy as np
import pytest

from ilmkit import ilm

NUMBERS = ["bits", "hidden", "bottleneck", "autoencoder_pool", "epochs", "learning_rate"]


def test_defaults_are_the_papers():
    assert [getattr(ilm.Settings(), name) for name in NUMBERS] == [16, 16, 320, 480, 20, 0.5]
    assert ilm.Settings().updates == 140_800


def test_unset_sizes_follow_bits():
    changed = ilm.Settings.released(bottleneck=50).replace(bits=np.int64(5))
    assert (changed.hidden, changed.bottleneck, changed.autoencoder_pool) == (5, 50, 32)
    assert changed.redraw_each_epoch and changed.update_before_passing_back
    assert ilm.Settings(bits=4, with_replacement=False).bottleneck == 16


def test_settings_are_frozen_values():
    assert ilm.Settings(hidden=16) == ilm.Settings()
    assert hash(ilm.Settings(hidden=16)) == hash(ilm.Settings())
    with pytest.raises(ValueError, match="frozen"):
        ilm.Settings().bits = 3
    with pytest.raises(ValueError, match="bits must"):
        ilm.Settings().model_copy(update={"bits": 32})


@pytest.mark.parametrize("name", NUMBERS)
@pytest.mark.parametrize("bad", [0, -1, float("nan"), float("inf"), "8", True, None, [4]])
def test_bad_values_are_refused_by_name(name, bad):
    with pytest.raises(ValueError, match=rf"^{name} must be a .* to [\d,]+, not [^\n]*$"):
        ilm.Settings(**{name: bad})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"bits": 32}, "from 2 to 20, not 32"),
        ({"hidden": 65}, "from 1 to 64"),
        ({"bits": 2.5}, "whole number"),
        ({"autoencoder_steps": -1}, "from 0 to"),
        ({"botleneck": 3}, "Did you mean 'bottleneck'"),
        ({"pool_from": "zipf"}, "'uniform', 'possible'"),
        ({"bits": 4, "autoencoder_pool": 17}, "from 1 to 16"),
        ({"bottleneck": 10**6}, "at most 10,000,000 updates"),
    ],
)
def test_messages_say_what_is_allowed(given, message):
    with pytest.raises(ValueError, match=message):
        ilm.Settings(**given)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"trials": 0}, "trials must"),
        ({"trails": 3}, "Did you mean 'trials'"),
        ({"bits": 8}, "bits is a setting"),
        ({"sampler": lambda bits: 1}, "sampler must be a function .bits, rng"),
        ({"hook": lambda signals: 1}, "hook must be a function"),
        ({"generations": 2.5}, "generations must"),
        ({"seed": -1}, "seed must"),
        ({"workers": 0}, "workers must"),
        ({"sampler": ilm.WholeZipf}, "Add brackets"),
        ({"sampler": ilm.Settings()}, "sampler must"),
        ({"settings": {"bits": 8}}, "settings must"),
        ({"trials": 10_000, "generations": 10_000}, "limit for one run"),
        ({"settings": ilm.Settings(bits=20), "learner": ilm.Obverter()}, "at most 14"),
        ({"measures": {"stability": len}}, "cannot name a measure"),
        ({"measures": {"mine": lambda language, tuter: 0}}, "Did you mean 'tutor'"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(given, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ilm.chain(**given)


@pytest.mark.parametrize(
    "make", [ilm.WholeZipf, ilm.BitZipf, ilm.ChunkZipf, ilm.Noise, ilm.Contact]
)
@pytest.mark.parametrize("bad", [-1, float("nan"), "1", 99])
def test_bad_parameters_of_parts(make, bad):
    with pytest.raises(ValueError, match="(alpha|rate|share) must be a number from 0"):
        make(bad)
