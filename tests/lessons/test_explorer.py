import threading
import weakref
from types import SimpleNamespace

import pytest

from ilmkit import lesson


def picture(*shown):
    return SimpleNamespace(png=lambda: repr(shown).encode(), alt=f"It shows {shown}")


def moved(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    explorer.wait()
    return bytes(explorer.image.value).decode()


def test_each_kind_of_control_redraws_the_one_picture():
    explorer = lesson.explore(
        lambda data, size, colour, my_word: picture(data, size, colour, my_word),
        "data",
        size=lesson.slider([0, 0.5, 1], 0.5),
        colour=lesson.menu(["red", "blue"]),
        my_word=lesson.text("cat"),
    )
    assert moved(explorer) == "('data', 0.5, 'red', 'cat')"
    assert moved(explorer, size=0, colour="blue", my_word="dog") == "('data', 0, 'blue', 'dog')"
    assert explorer.image.tooltip == "It shows ('data', 0, 'blue', 'dog')"
    assert explorer.controls["my_word"].description == "my word"


def test_the_first_draw_raises_and_a_later_failure_is_shown_as_text_and_recovers():
    def draw(word):
        if word != "cat":
            raise ValueError(f"No {word}")
        return picture(word)

    with pytest.raises(ValueError, match="No dog"):
        lesson.explore(draw, word=lesson.text("dog"))
    explorer = lesson.explore(draw, word=lesson.text("cat"))
    assert moved(explorer, word="<i>") == "('cat',)"
    assert "No &lt;i&gt;" in explorer.status.value
    moved(explorer, word="cat")
    assert explorer.error is None and explorer.status.value == ""


def test_a_drag_skips_to_the_newest_value():
    drawn, started, release = [], threading.Event(), threading.Event()

    def draw(n):
        drawn.append(n)
        if n == 1:
            started.set()
            assert release.wait(60)
        return picture(n)

    explorer = lesson.explore(draw, n=lesson.slider(range(50)))
    explorer.controls["n"].value = 1
    assert started.wait(60)
    for n in range(2, 50):
        explorer.controls["n"].value = n
    with pytest.raises(TimeoutError):
        explorer.wait(0.01)
    release.set()
    assert moved(explorer) == "(49,)" and drawn == [0, 1, 49]


def test_only_its_own_controls_restart_a_simulation():
    runs = []

    def simulate(data, steps):
        runs.append(steps)
        yield from (data + step for step in range(1, steps + 1))

    explorer = lesson.explore(
        lambda result, view: picture(result, view),
        100,
        simulate=simulate,
        steps=lesson.slider([2, 5]),
        view=lesson.menu("ab"),
    )
    assert moved(explorer, view="b") == "(102, 'b')" and runs == [2]
    assert moved(explorer, steps=5) == "(105, 'b')" and runs == [2, 5]


def test_a_simulation_shows_as_it_grows_and_stops_when_it_is_no_longer_wanted():
    shown, closed = threading.Event(), threading.Event()

    def simulate(endless):
        try:
            yield "start"
            while endless:
                shown.set()
                yield "more"
        finally:
            if endless:
                closed.set()

    explorer = lesson.explore(picture, simulate=simulate, endless=lesson.menu([False, True]))
    explorer.controls["endless"].value = True
    assert shown.wait(60) and "Simulating" in explorer.status.value
    assert moved(explorer, endless=False) == "('start',)" and closed.is_set()
    assert explorer.status.value == ""


def test_garbage_that_one_explorer_set_aside_is_freed_by_the_next():
    def knot():
        pass

    knot.itself, alive = knot, weakref.ref(knot)
    lesson.explore(picture)
    del knot
    assert alive()
    lesson.explore(picture)
    assert not alive()
