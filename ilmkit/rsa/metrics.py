"""How high the attested form was ranked. The functions take plain arrays, one row a word.

A model that is blind to order ties on dish+wash and wash+dish. Each metric is therefore the
average over every way of breaking the tie: the place in a list never counts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma

BEATS, TIES, LOSES = 1, 0, -1
ROUNDING = 1e-6  # scores this close, relative to their size, are one score computed twice


class Standing(NamedTuple):
    """For each word, how many candidates beat the attested form, and how many share its score."""

    better: np.ndarray
    tied: np.ndarray  # counting the attested form itself


def outcomes(scores: ArrayLike) -> np.ndarray:
    """Whether each rival BEATS, TIES with or LOSES to the attested form, whose score is first."""
    scores = np.asarray(scores)
    attested, rivals = scores[..., :1], scores[..., 1:]
    slack = ROUNDING * np.abs(attested)
    return (rivals > attested + slack).view(np.int8) - (rivals < attested - slack).view(np.int8)


def standing(rivals: np.ndarray) -> Standing:
    """Count the `outcomes` of each word's rivals."""
    return Standing((rivals == BEATS).sum(-1), 1 + (rivals == TIES).sum(-1))


def places(scores: np.ndarray) -> np.ndarray:
    """The place of each of one word's candidates, from 1. Those that tie share the average."""
    ascending, slack = np.sort(scores), ROUNDING * np.abs(scores)
    worse = np.searchsorted(ascending, scores - slack, side="left")
    better = len(scores) - np.searchsorted(ascending, scores + slack, side="right")
    return (better + 1 + len(scores) - worse) / 2


def reciprocal_rank(better: ArrayLike, tied: ArrayLike) -> np.ndarray:
    """The mean of 1/rank over the ranks better + 1, ..., better + tied. MRR is its average."""
    first = np.asarray(better) + 1
    # digamma(n + 1) - digamma(m) is 1/m + ... + 1/n.
    return (digamma(first + np.asarray(tied)) - digamma(first)) / np.asarray(tied)


def in_top(better: ArrayLike, tied: ArrayLike, k: int) -> np.ndarray:
    """The chance that the attested form is among the first k. Acc@k is its average."""
    return np.clip((k - np.asarray(better)) / np.asarray(tied), 0, 1)
