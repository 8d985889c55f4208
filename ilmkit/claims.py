"""Estimates with 95% intervals, and the one rule that turns them into verdicts on a claim.

A claim names a range in which its quantity should lie; the ends of that range are the smallest
effect of interest. The claim is "seen" if the whole interval is inside the range, "not seen" if
the whole interval is outside it, and there is "too little data" otherwise.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

Verdict = Literal["seen", "not seen", "too little data"]
FEWEST = 3  # two values can agree by luck, which would give an interval of no width


class Estimate(NamedTuple):
    """A value, its 95% interval, and the number of independent observations behind it."""

    value: float
    low: float
    high: float
    n: int

    def __str__(self) -> str:
        if math.isnan(self.low):
            return f"{self.value:.3f} (no interval)"
        return f"{self.value:.3f} [{self.low:.3f}, {self.high:.3f}]"


def margin(standard_error: ArrayLike, degrees: ArrayLike) -> np.ndarray:
    """Half the width of Student's 95% interval."""
    return stdtrit(degrees, 0.975) * np.asarray(standard_error)


def interval(values: ArrayLike) -> Estimate:
    """The mean of independent values (one a trial, or one a word). Missing ones are left out."""
    sample = pd.Series(np.asarray(values, dtype=float)).dropna()
    mean, half = float(sample.mean()), float(margin(sample.sem(), len(sample) - 1))
    return Estimate(mean, mean - half, mean + half, len(sample))


def difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The mean of `first` minus that of `second`, two independent samples (Welch's interval).

    For paired samples, take the `interval` of their differences.
    """
    a, b = (pd.Series(np.asarray(sample, dtype=float)).dropna() for sample in (first, second))
    gap, n = float(a.mean() - b.mean()), min(len(a), len(b))
    if n < 2:
        return Estimate(gap, math.nan, math.nan, n)
    va, vb = a.sem() ** 2, b.sem() ** 2
    if va + vb == 0:
        return Estimate(gap, gap, gap, n)
    degrees = (va + vb) ** 2 / (va**2 / (len(a) - 1) + vb**2 / (len(b) - 1))
    half = float(margin(math.sqrt(va + vb), degrees))
    return Estimate(gap, gap - half, gap + half, n)


def bands(table: pd.DataFrame, by: str | list[str], column: str) -> pd.DataFrame:
    """`interval` for each group of a table at once: the columns are mean, low and high."""
    groups = table.groupby(by)[column].agg(["mean", "sem", "count"])
    half = margin(groups["sem"], groups["count"] - 1)
    mean = groups["mean"]
    return pd.DataFrame({"mean": mean, "low": mean - half, "high": mean + half})


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One row of a claims table. It holds if `quantity` lies `above` and `below` the limits."""

    claim: str  # in our words
    section: str  # where the paper makes it
    paper: str  # what the paper reports
    quantity: str  # what we measure
    estimate: Estimate
    setting: str  # the setting and size that gave the estimate
    above: float = -math.inf
    below: float = math.inf
    note: str = ""  # where our method or data differ from the authors'

    @property
    def verdict(self) -> Verdict:
        _, low, high, n = self.estimate
        if n >= FEWEST and self.above < low and high < self.below:
            return "seen"
        if n >= FEWEST and (high <= self.above or low >= self.below):
            return "not seen"
        return "too little data"

    @property
    def rule(self) -> str:
        limits = {"above": self.above, "below": self.below}
        said = [f"{side} {limit:g}" for side, limit in limits.items() if math.isfinite(limit)]
        return f"{self.quantity}: {' and '.join(said)}"


def table(rows: Iterable[Claim]) -> pd.DataFrame:
    """Claims as a table, one a row."""
    return pd.DataFrame(
        {
            "claim": row.claim,
            "section": row.section,
            "paper": row.paper,
            "rule": row.rule,
            "estimate": row.estimate.value,
            "low": row.estimate.low,
            "high": row.estimate.high,
            "setting": row.setting,
            "verdict": row.verdict,
            "note": row.note,
        }
        for row in rows
    )
