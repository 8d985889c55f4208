"""Checks for lesson 5."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ilmkit.lesson.exercises import exercise
from ilmkit.rsa import game


@exercise
def rationality(answer: float) -> str | None:
    """The smallest whole rationality at which the speaker says "circle" 90% of the time."""
    if isinstance(answer, bool) or not isinstance(answer, int | np.integer) or answer < 0:
        return "Give a whole number, 0 or more."
    circle = [
        game.speaker(game.reference_game(), value).loc["circle", "blue circle"]
        for value in (max(answer - 1, 0), answer)
    ]
    if circle[1] < 0.9:
        return f'With that she says "circle" only {circle[1]:.0%} of the time. Go higher.'
    return "That is enough, but so is a smaller number." if circle[0] >= 0.9 else None


@exercise
def listener_with_prior(answer: Callable[[pd.DataFrame, pd.Series], pd.DataFrame]) -> str | None:
    """Bayes' rule with a prior over the things."""
    meanings = game.reference_game()
    says, prior = game.speaker(meanings), pd.Series([0.1, 0.6, 0.3], meanings.columns)
    given = answer(says.copy(), prior.copy())
    if not isinstance(given, pd.DataFrame) or given.shape != says.shape:
        return "Return a table with the speaker's rows and columns."
    if np.allclose(given, game.literal_listener(says * prior)):
        return None
    if np.allclose(given, game.literal_listener(says)):
        return "This listener ignores the prior. Multiply the table by it first."
    if not np.allclose(given.sum(axis="columns"), 1):
        return "The listener hears one word, so each row must add up to 1."
    return "Multiply the speaker's table by the prior, then rescale each row."


@exercise
def gate(answer: Callable[[pd.DataFrame, int], list[str]]) -> str | None:
    """The k stems nearest to the definition."""
    pool = pd.DataFrame(
        {
            "morpheme": ["cook", "-er", "lid", "pan", "deep"],
            "kind": ["stem", "suffix", "stem", "stem", "stem"],
            "similarity": [0.4, 0.5, 0.2, 0.6, 0.1],
        }
    )
    for k, expected in ((2, {"pan", "cook"}), (3, {"pan", "cook", "lid"})):
        given = answer(pool.copy(), k)
        if isinstance(given, pd.DataFrame) or not hasattr(given, "__len__"):
            return "Return a list of morphemes: take the morpheme column."
        if "-er" in set(given):
            return "An affix got through. The gate chooses among the stems only."
        if len(given) != k:
            return f"With k = {k} you returned {len(given)} morphemes."
        if set(given) != expected:
            return "Keep the stems with the highest similarity. The table is not sorted."
    return None
