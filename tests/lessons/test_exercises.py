import numpy as np
import pytest

from ilmkit.lesson.exercises import exercise, hint_for


@exercise
def half(answer):
    return hint_for(answer, 0.5, {2: "Upside down."}, "Divide.")


@exercise
def double(answer):
    return None if answer(3) == 6 else "Times two."


@pytest.mark.parametrize(
    ("check", "answer", "said"),
    [
        (half, ..., "Not tried. Replace the three dots with your answer."),
        (half, None, "Not tried. Replace the three dots with your answer."),
        (half, 1 / 2, "Right."),
        (half, np.float32(0.5), "Right."),
        (half, 2, "Not yet. Upside down."),
        (half, 0, "Not yet. Divide."),
        (half, float("nan"), "Not yet. Divide."),
        (half, "0.5", "Not yet. Give one number, not a str."),
        (double, lambda n: ..., "Not tried. Replace the three dots with your answer."),
        (double, lambda n: 2 * n, "Right."),
        (double, lambda n: n, "Not yet. Times two."),
        (double, lambda n: n / 0, "Not yet. Trying it raised ZeroDivisionError: division by zero"),
    ],
)
def test_feedback(check, answer, said):
    assert repr(check(answer)) == said


def test_a_function_that_forgets_to_return_is_told_so():
    feedback = double(lambda n: None)
    assert feedback.status == "not tried" and "`return`" in feedback.hint


def test_an_endless_answer_can_be_interrupted():
    def endless(n):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        double(endless)
