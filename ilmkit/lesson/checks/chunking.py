"""Checks for 04_chunking."""

from collections.abc import Callable
from typing import Any

from ilmkit import ilm
from ilmkit.lesson.exercises import exercise, hint_for


@exercise
def commoner_value(answer: Any) -> str | None:
    mistakes = {2 / 3: "That is for alpha 1. Square the ranks.", 0.2: "That is the rarer value."}
    return hint_for(answer, 0.8, mistakes, "The weights are 1 and 1 / 2**2.", within=0.006)


@exercise
def top_meaning(answer: Callable[[int, int], Any]) -> str | None:
    for bits, chunk in (6, 2), (16, 8):
        top = ilm.zipf(2**chunk, alpha=1)[0]
        mistakes = {
            top: "That is for one chunk. Every chunk must take its top value.",
            top**bits: "There is one factor for each chunk, not for each bit.",
        }
        otherwise = "A chunk has 2**chunk values, and there are bits // chunk chunks."
        if hint := hint_for(answer(bits, chunk), top ** (bits // chunk), mistakes, otherwise):
            return hint
    return None


@exercise
def smallest_chunk(answer: Any) -> str | None:
    mistakes: dict[float, str] = dict.fromkeys([1, 2, 4], "There it is heard under five times.")
    mistakes[16] = "That is enough, but so is a smaller size."
    return hint_for(answer, 8, mistakes, "Multiply the top meaning's probability by 320.")
