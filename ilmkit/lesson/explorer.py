"""The one explorer: controls above a picture, which is redrawn in place."""

import gc
import html
import inspect
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import ipywidgets as widgets
import traitlets

from ilmkit.style import Figure

PAUSE = 0.7  # seconds of simulation between two pictures of it


def slider(values: Iterable[Any], value: Any = None) -> widgets.SelectionSlider:
    """A slider over `values`, which starts at `value` or else at the first."""
    options = [(f"{item:g}" if isinstance(item, float) else str(item), item) for item in values]
    start = {} if value is None else {"value": value}
    return widgets.SelectionSlider(options=options, layout={"width": "400px"}, **start)


def menu(values: Iterable[Any], value: Any = None) -> widgets.Dropdown:
    """A menu of `values`, which starts at `value` or else at the first."""
    start = {} if value is None else {"value": value}
    return widgets.Dropdown(options=list(values), layout={"width": "max-content"}, **start)


def text(value: str) -> widgets.Text:
    """A line to type in. It counts when the student presses Enter."""
    return widgets.Text(value, continuous_update=False, layout={"width": "95%"})


def explore(
    draw: Callable[..., Figure],
    *data: Any,
    simulate: Callable[..., Iterable[Any]] | None = None,
    **controls: widgets.ValueWidget,
) -> "Explorer":
    """Show `draw(*data, **values)`, and draw it again whenever a control moves.

    Pass everything that `draw` needs as `data`: a global may mean something else by the time a
    slider moves. With `simulate`, the data go to `simulate(*data, **values)`, which yields a
    growing result, and `draw(result, **values)` shows that as it grows. Only the controls that
    `simulate` names start it again; the others go to `draw`.
    """
    return Explorer(draw, data, simulate, controls)


def _set_aside_old_objects() -> None:
    """Keep Python's garbage collector from going through all of torch in the middle of a drag.

    That takes longer than a redraw. What is set aside is looked at again by the next explorer.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()


class _Picture(widgets.Image):
    """An image whose tooltip is its alternative text, which is what a screen reader reads."""

    # In the browser, ipywidgets 8 fails to show a widget that has a tooltip and no description.
    description = traitlets.Unicode().tag(sync=True)


class Explorer(widgets.VBox):
    """Callbacks only note that a control moved. One thread draws, always from the newest values."""

    def __init__(
        self,
        draw: Callable[..., Figure],
        data: tuple[Any, ...],
        simulate: Callable[..., Iterable[Any]] | None,
        controls: dict[str, Any],
    ) -> None:
        self.controls = controls
        self.image = _Picture(format="png", layout={"max_width": "100%"})
        self.status = widgets.HTML(layout={"min_height": "28px", "margin": "0 4px"})
        self.error: Exception | None = None
        self._draw, self._data, self._simulate = draw, data, simulate
        self._causes = set(inspect.signature(simulate).parameters) if simulate else set()
        self._simulated: dict[str, Any] | None = None  # the values that `_steps` was started with
        self._steps: Iterator[Any] | None = None
        self._shown = data
        self._moved = False
        self._idle = threading.Event()
        self._idle.set()
        self._lock = threading.Lock()

        self._refresh(live=False)  # on this thread, so that a fault fails the cell
        for name, control in controls.items():
            control.description = name.replace("_", " ")
            control.style.description_width = "initial"
            control.layout.margin = "2px 16px 2px 4px"
            control.observe(self._on_move, "value")
        row = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.status, self.image], layout={"align_items": "flex-start"})
        row.layout.width = "100%"
        self.add_class("ilmkit-explorer")
        _set_aside_old_objects()

    def __repr__(self) -> str:
        return f"Run this cell to explore: {', '.join(self.controls)}"

    def wait(self, timeout: float = 120) -> None:
        """Return once the picture shows the controls' present values."""
        if not self._idle.wait(timeout):
            raise TimeoutError(f"The explorer was still drawing after {timeout} seconds")

    def _on_move(self, _: Any) -> None:
        with self._lock:
            self._moved = True
            if self._idle.is_set():
                self._idle.clear()
                threading.Thread(target=self._work, name="explorer", daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._moved:
                    self._idle.set()
                    return
                self._moved = False
            try:
                self._refresh(live=True)
                self.error = None
            except Exception as error:
                self.error, self._simulated = error, None
                message = html.escape(f"{type(error).__name__}: {error}")
                self.status.value = f'<b class="mathjax_ignore" role="alert">{message}</b>'

    def _refresh(self, live: bool) -> None:
        """Bring the picture up to date, giving up as soon as a control moves again."""
        values = {name: control.value for name, control in self.controls.items()}
        causes = {name: values.pop(name) for name in self.controls if name in self._causes}
        if self._simulate and causes != self._simulated:
            # Dropping the old generator closes it, which stops its work.
            self._steps, self._simulated = iter(self._simulate(*self._data, **causes)), causes
        if self._steps:
            self.status.value = "Simulating..."
            due = 0.0
            for result in self._steps:
                self._shown = (result,)
                if live and time.monotonic() >= due:
                    self._show(values)
                    due = time.monotonic() + PAUSE
                if self._moved:
                    return
            self._steps = None
        self._show(values)
        self.status.value = ""

    def _show(self, values: dict[str, Any]) -> None:
        figure = self._draw(*self._shown, **values)
        self.image.value, self.image.tooltip = figure.png(), figure.alt
