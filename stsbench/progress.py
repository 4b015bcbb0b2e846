"""Progress reports from library code. They go nowhere until the command line installs a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]
Display = Callable[[str, int | None, str], AbstractContextManager[Advance]]

_display: Display | None = None


def show_with(display: Display | None) -> None:
    global _display
    _display = display


@contextmanager
def track(description: str, total: int | None = None, unit: str = "pairs") -> Iterator[Advance]:
    """Report a job of `total` units. Call the result with the units done since the last call."""
    if _display is None:
        yield lambda done: None
    else:
        with _display(description, total, unit) as advance:
            yield advance
