"""Checks for 01_baseline_ilm."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ilmkit import ilm
from ilmkit.lesson.exercises import exercise, hint_for


@exercise
def expressivity(answer: Any) -> str | None:
    mistakes = {
        2: "That is the number of different signals. Now divide by the number of meanings.",
        0.25: "Count every different signal, including the one that is used three times.",
    }
    return hint_for(answer, 0.5, mistakes, "How many different signals? How many meanings?")


@exercise
def expressive_but_holistic(answer: Any) -> str | None:
    if np.shape(answer) != (8,):
        return "Give a list of eight signals, each from 0 to 7."
    if ilm.expressivity(answer) < 1:
        return "Two meanings share a signal. Use each of 0 to 7 once."
    if (score := ilm.compositionality(answer)) >= 0.5:
        return f"Its compositionality is {score:.2f}. Swap two signals that differ in many bits."
    return None


@exercise
def first_stable(answer: Callable[[pd.DataFrame], Any]) -> str | None:
    history = pd.DataFrame(
        {
            "trial": [0] * 5 + [1] * 5,
            "generation": [1, 2, 3, 4, 5] * 2,
            "stability": [0.1, 0.9, 0.9, 1.0, 1.0, 0.0, 0.2, 0.5, 0.7, 0.9],
        }
    )
    mistakes: dict[float, str] = {
        2: "That is when one trial passes 0.8. Average over trials first, with groupby.",
        3: "That is a position, which counts from 0. Return the generation itself.",
        5: "That is the last such generation, or the one in which every trial passes.",
    }
    return hint_for(answer(history), 4, mistakes, "Group by generation, and take the mean.")
