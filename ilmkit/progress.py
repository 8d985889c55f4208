"""One progress bar, for a terminal and a notebook alike."""

from tqdm import tqdm


class _Bar(tqdm):
    monitor_interval = 0  # otherwise tqdm leaves a thread running


def progress_bar(total: int, unit: str, show: bool = True) -> tqdm:
    """A line of text that appears after half a second, and is wiped when the work is done."""
    return _Bar(total=total, unit=unit, disable=not show, leave=False, delay=0.5, mininterval=0.3)
