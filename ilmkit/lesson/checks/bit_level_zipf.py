"""Checks for 03_bit_level_zipf."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ilmkit import ilm
from ilmkit.lesson.exercises import exercise, hint_for


@exercise
def times_true(answer: Any) -> str | None:
    mistakes = {
        40: "Even the fact of rank 1 is true only half the time.",
        1 / 16: "That is its chance in one draw. There are 320 draws.",
    }
    return hint_for(answer, 20, mistakes, "Its chance is 0.5 divided by its rank.")


@exercise
def half_informative(answer: Any) -> str | None:
    if np.shape(answer) != (16,):
        return "Give an array of 16 signals, each from 0 to 15."
    score = ilm.information(answer)
    advice = f"Its information is {score:.2f}. Kill {'more' if score > 0.5 else 'fewer'} syllables"
    return hint_for(score, 0.5, {}, f"{advice}: they are worth 1, 2, 4 and 8.")


@exercise
def expected_stability(answer: Callable[[float, int], Any]) -> str | None:
    for accuracy, bits in (0.9, 3), (0.75, 16):
        mistakes = {
            accuracy: "A signal counts only if every one of its syllables is right.",
            accuracy * bits: "That is the expected number of right syllables.",
        }
        otherwise = "Multiply the chances of independent events."
        if hint := hint_for(answer(accuracy, bits), accuracy**bits, mistakes, otherwise):
            return hint
    return None
