"""Checks for lesson 7."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ilmkit.lesson.exercises import exercise


@exercise
def last_year_known(answer: int) -> str | None:
    """The last year of text behind the counts of a word first seen in 1887."""
    if not isinstance(answer, int | np.integer):
        return "Give a year, as a whole number."
    if answer >= 1887:
        return "Text from that year could hold the word itself."
    if answer >= 1880:
        return "Before 1990 the counts grow a whole decade at a time. Which was the last to end?"
    return None if answer == 1879 else "The speaker knows every decade that has ended."


@exercise
def share_with(answer: Callable[[pd.DataFrame, str], pd.Series]) -> str | None:
    """The share of each decade's new words that hold a morpheme."""
    morphemes = [("teach", "-er"), ("air", "port"), ("-ery", "x"), ("dry", "-er"), ("re-", "do")]
    words = pd.DataFrame({"morphemes": morphemes, "first_seen": [1821, 1829, 1825, 1830, 1851]})
    given = answer(words, "-er")
    if not isinstance(given, pd.Series):
        return "Return a Series with one value for each decade."
    if sorted(given.index) != [1820, 1830, 1850]:
        return "Give each decade that has words: first_seen // 10 * 10 turns 1829 into 1820."
    if np.allclose(given.sort_index(), [1, 1, 0]):
        return "Those are counts. Divide by the decade's words, or take the mean."
    if np.allclose(given.sort_index(), [1 / 3, 1, 0]):
        return None
    return "Test whether the morpheme is one of the tuple's members; -ery is not -er."


@exercise
def paired_lead(answer: Callable[[np.ndarray, np.ndarray], tuple[float, float]]) -> str | None:
    """The mean of paired differences, and its standard error."""
    ours, theirs = np.array([1.0, 0.5, 0.25, 0.05]), np.array([0.9, 0.5, 0.05, 0.15])
    given = answer(ours.copy(), theirs.copy())
    if np.shape(given) != (2,):
        return "Return two numbers: the mean difference and its standard error."
    gaps = ours - theirs
    if not np.isclose(given[0], gaps.mean()):
        return "The first number is the mean of ours minus theirs."
    if any(np.isclose(given[1], gaps.std(ddof=ddof) / 2) for ddof in (0, 1)):
        return None
    if any(np.isclose(given[1], gaps.std(ddof=ddof)) for ddof in (0, 1)):
        return "That is the standard deviation. Divide it by the square root of the word count."
    return "Subtract word by word first, then take the spread of those differences."
