from typing import Literal

import pytest

from ilmkit import lesson

NUMBERS = lesson.several(lesson.number(0, 5))


@pytest.mark.parametrize(
    ("typed", "kind", "meant"),
    [
        ("false", bool, False),
        ("True", bool, True),
        ("1e-3", lesson.number(0, 1), 0.001),
        (" 4 ", lesson.whole(1, 9), 4),
        ("[0,1]", NUMBERS, [0, 1]),
        ("0, 1", NUMBERS, [0, 1]),
        (["1e-3", 2], NUMBERS, [0.001, 2]),
        (2, NUMBERS, [2]),
        ("null", lesson.whole(1, 9) | None, None),
        ("no", str, "no"),
        ("[a]", str | None, "[a]"),
        (1900, str | None, "1900"),
        ("[cost, semantic]", lesson.several(str), ["cost", "semantic"]),
        (["no", "on", "1e3"], lesson.several(str), ["no", "on", "1e3"]),
        ("no", lesson.several(str), ["no"]),
        ("off", Literal["on", "off"], "off"),
        ("cost,semantic", lesson.several(Literal["cost", "semantic"]), ["cost", "semantic"]),
    ],
)
def test_a_value_means_what_its_typist_meant(typed, kind, meant):
    assert lesson.parameters({"x": typed}, x=kind).x == meant


@pytest.mark.parametrize("typed", ["many", "[1", "{[]}", "", "a: b: c", True, 2.5, "1,000"])
def test_a_bad_value_is_refused_by_name(typed):
    with pytest.raises(ValueError, match="^trials must be a whole number from 1 to 9, not"):
        lesson.parameters({"trials": typed}, trials=lesson.whole(1, 9))


def test_every_problem_is_told_at_once():
    with pytest.raises(ValueError, match="bits is missing.\nseed must be"):
        lesson.parameters({"seed": -1}, bits=lesson.whole(2, 20), seed=lesson.SEED)


def test_a_name_that_papermill_added_must_be_known():
    namespace = {"trials": 1, "trails": 2, "In": ["", "# Parameters\ntrails = 2\n", "p = ..."]}
    with pytest.raises(ValueError, match="Did you mean 'trials'"):
        lesson.parameters(namespace, trials=int)
    assert lesson.parameters(namespace | {"In": ["", "trails = 2", "p"]}, trials=int).trials == 1


def test_parameters_cannot_be_changed_afterwards():
    with pytest.raises(ValueError, match="frozen"):
        lesson.parameters({"seed": 0}, seed=lesson.SEED).seed = 1
