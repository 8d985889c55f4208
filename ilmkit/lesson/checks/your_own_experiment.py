"""Checks for 10_your_own_experiment."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ilmkit.lesson.exercises import exercise, hint_for


@exercise
def sweep_seconds(answer: Any) -> str | None:
    mistakes = {
        165: "A sweep runs every combination, so multiply 5 by 6.",
        15: "That is one cell.",
        7.5: "That is in minutes.",
    }
    return hint_for(answer, 450, mistakes, "Count the pupils: cells x trials x generations.")


@exercise
def mostly_big(answer: Callable[..., Any]) -> str | None:
    for bits in 2, 5:
        chances = np.asarray(answer(bits, np.random.default_rng(0)))
        if chances.shape != (2**bits,):
            return f"For {bits} bits, return {2**bits} numbers: one for each meaning."
        if not np.isclose(chances.sum(), 1):
            return f"They add up to {chances.sum():g}. Divide by their total."
        if np.allclose(chances[::2], 3 * chances[1::2]):
            return "That favours the even meanings. The first fact is true in the odd ones."
        if not np.allclose(chances, np.resize([1, 3], 2**bits) / 2 ** (bits + 1)):
            return "Give each odd meaning the weight 3, and each even one the weight 1."
    return None


@exercise
def swallow(answer: Callable[..., Any]) -> str | None:
    for bits in 3, 5:
        said = np.arange(2**bits)[::-1]
        heard = answer(np.arange(2**bits), said.copy(), bits, np.random.default_rng(0))
        if np.array_equal(heard, said & ~1):
            return "That clears the first bit, which is worth 1."
        if np.array_equal(heard, said ^ 2 ** (bits - 1)):
            return "That flips the last bit. It should always end up as 0."
        if not np.array_equal(heard, said % 2 ** (bits - 1)):
            return "Return one signal for each that you are given. A remainder (%) can drop a bit."
    return None
