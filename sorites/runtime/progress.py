"""Progress, on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LOG_EVERY_SECONDS = 60.0


class Advance(Protocol):
    def __call__(self, items: int, remark: str = "", /) -> None: ...


@contextmanager
def progress(description: str, total: int, done: int = 0) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[remark]}"))
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task, logged = bar.add_task(description, total=total, completed=done, remark=""), monotonic()

        def advance(items: int, remark: str = "") -> None:
            nonlocal done, logged
            done += items
            if not bar.disable:
                bar.update(task, advance=items, remark=remark)
            elif monotonic() - logged >= _LOG_EVERY_SECONDS:
                logged = monotonic()
                print(f"{description}: {done:,} of {total:,} {remark}".rstrip(), file=sys.stderr)

        yield advance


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
