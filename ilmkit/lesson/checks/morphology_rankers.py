"""Checks for lesson 6."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from ilmkit.lesson.exercises import exercise
from ilmkit.rsa import Study, metrics
from ilmkit.rsa.features import batch


@exercise
def three_words(answer: float) -> str | None:
    """The MRR of attested forms in places 1, 4 and 100."""
    if not isinstance(answer, int | float | np.number):
        return "Give a number."
    if abs(answer - 0.42) < 0.005:
        return None
    if abs(answer - 35) < 0.5 or abs(answer - 1 / 35) < 0.005:
        return "You averaged the places. Take 1/place for each word first, and then average."
    if abs(answer - 1.26) < 0.005:
        return "That is the sum. Divide it by the number of words."
    return "Take 1/place for each of the three words, and average those."


@exercise
def in_top(answer: Callable[[int, int, int], float]) -> str | None:
    """The chance of a place among the first k, when a tie is broken at random."""
    for better, tied, k in [(0, 1, 1), (9, 2, 10), (2, 8, 4), (20, 3, 10), (1, 2, 10)]:
        given, right = answer(better, tied, k), float(metrics.in_top(better, tied, k))
        if not isinstance(given, int | float | np.number):
            return "Return a number from 0 to 1."
        if not 0 <= given <= 1:
            return f"in_top({better}, {tied}, {k}) gave {given:g}, but a chance is from 0 to 1."
        if abs(given - right) > 1e-6:
            return (
                f"With {better} better and {tied} tied, the places are {better + 1} to "
                f"{better + tied}. What share of those is within the first {k}? You gave {given:g}."
            )
    return None


@exercise
def named_in_gloss(answer: Callable[[Any], torch.Tensor], study: Study) -> str | None:
    """A ranker that counts the candidate's morphemes which the gloss names."""
    words = batch(study.sample(8).contests(), study.lexicon)
    given, named = answer(words), (words.named > 0).float()
    if isinstance(given, torch.Tensor) and given.shape == named.shape:
        return "That is a value for each morpheme of the pool. Add them up with `batch.total`."
    if not isinstance(given, torch.Tensor) or given.shape != words.whole.shape:
        return "Return a tensor with one score for each word and candidate."
    if torch.equal(given.float(), words.total(named)):
        return None
    if torch.equal(given.float(), words.total(words.named.float())):
        return "`batch.named` is a position in the gloss. Turn it into 0 or 1 with `> 0` first."
    return "Each score should be 0, 1, 2 or 3: the number of its morphemes that are named."
