"""Progress bars, on standard error and only on a terminal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def progress(description: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a number of items."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=total, completed=done)
        yield lambda items: bar.advance(task, items)


def map_with_progress(
    description: str, work: Callable[[Item], Result], items: Sequence[Item], threads: int = 1
) -> list[Result]:
    from concurrent.futures import ThreadPoolExecutor

    pool, results = ThreadPoolExecutor(threads), []
    try:
        with progress(description, len(items)) as advance:
            for result in pool.map(work, items) if threads > 1 else map(work, items):
                results.append(result)
                advance(1)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return results
