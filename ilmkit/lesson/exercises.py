"""Exercise checks. A check never raises, so a lesson runs to its end whatever was answered."""

import functools
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Feedback:
    status: Literal["not tried", "not yet", "right"]
    hint: str = ""

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.hint}".strip()


class _Blank(Exception):
    """The student's answer is still a stub."""


def exercise(judge: Callable[..., str | None]) -> Callable[..., Feedback]:
    """Make a check from `judge(answer, ...)`, which returns a hint, or None if the answer is right.

    An answer of `...` or None is not tried yet, and so is a function that returns one of them.
    """

    @functools.wraps(judge)
    def check(answer: Any, *context: Any, **named: Any) -> Feedback:
        try:
            hint = judge(_watched(answer), *context, **named)
        except _Blank as blank:
            return Feedback("not tried", str(blank))
        except Exception as error:
            return Feedback("not yet", f"Trying it raised {type(error).__name__}: {error}")
        return Feedback("right") if hint is None else Feedback("not yet", hint)

    return check


def _watched(answer: Any, returned: bool = False) -> Any:
    if answer is None and returned:
        raise _Blank("Your function gave nothing back. End it with `return` and your answer.")
    if answer is None or answer is ...:
        raise _Blank("Replace the three dots with your answer.")
    if type(answer) is not type(_watched):
        return answer
    return functools.wraps(answer)(lambda *args, **named: _watched(answer(*args, **named), True))


def hint_for(
    answer: Any, right: float, mistakes: dict[float, str], otherwise: str, within: float = 1e-6
) -> str | None:
    """Judge a number: None if it is `right`, or else the hint for the mistake that gives it."""
    if not isinstance(answer, numbers.Real):
        return f"Give one number, not a {type(answer).__name__}."
    hints = {right: None} | mistakes
    near = (hint for value, hint in hints.items() if abs(float(answer) - value) <= within)
    return next(near, otherwise)
