"""Spreads calls over threads. The work is in the compilers' processes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")
Progress = Callable[[int, int], None]


def each(
    work: Callable[[Item], Value], items: Sequence[Item], jobs: int, progress: Progress | None = None
) -> Iterator[Value]:
    """In the order of `items`."""
    pool = ThreadPoolExecutor(jobs)
    try:
        for done, value in enumerate(pool.map(work, items), start=1):
            if progress:
                progress(done, len(items))
            yield value
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
