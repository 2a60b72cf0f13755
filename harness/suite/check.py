"""The run behind `phasediff check`: the plugin's items, on a pool of processes."""

from __future__ import annotations

import json
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.context import ForkContext, SpawnContext
from multiprocessing.util import Finalize
from pathlib import Path
from typing import TYPE_CHECKING

from phasediff.compare.engine import Engine
from phasediff.config.corpus import find_programs
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Program, Result, Verdict
from phasediff.suite.gates import idle_phases, in_shard
from phasediff.suite.last_run import save_last_run
from phasediff.suite.ledger import Ledger
from phasediff.suite.porting import with_needs
from phasediff.suite.run import Run
from phasediff.suite.schedule import expected_seconds, likely_failures_first, load_timings, save_timings
from phasediff.suite.shards import compiler_digests
from phasediff.suite.summary import conclude
from phasediff.system.janitor import end_with_parent, scratch_directory
from phasediff.system.state import write_atomically

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import Synchronized

Item = tuple[Program, Phase]
Progress = Callable[[int, int], None]

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_BATCH_SECONDS = 0.1

_worker_engine: Engine
_worker_items: Iterator[Item]


def check(
    config: Config,
    paths: Sequence[Path] = (),
    phases: tuple[str, ...] = (),
    jobs: int = 1,
    shard: tuple[int, int] | None = None,
    use_ledger: bool = True,
    progress: Progress | None = None,
    to_merge: bool = True,
    earlier: Sequence[Result] | None = None,
    on_result: Callable[[Result], None] | None = None,
) -> Run:
    """Without `to_merge` the run is spared the digests of the compilers' files.

    Given `earlier` results, it aims at an early failure and not at an early end.
    """
    selected = config.select(phases)
    found = find_programs(config, paths)
    programs = [program for program in found if in_shard(program.name, shard)]
    ledger = Ledger.load(config.ledger) if use_ledger else None
    timings = load_timings(config)
    items = [(program, phase) for program in programs for phase in selected]
    if earlier is None:
        items.sort(key=lambda item: -expected_seconds(timings, *item))
    else:
        items = likely_failures_first(items, timings, earlier)
    results = []
    compilers: dict[str, str] | None = {} if to_merge else None
    for result in compare_all(config, items, jobs, compilers):
        results.append(ledger.apply(result) if ledger else result)
        if on_result:
            on_result(results[-1])
        if progress:
            progress(len(results), len(items))
    save_timings(config, results)
    run = conclude(
        config,
        selected,
        results,
        ledger,
        shard=shard,
        whole_corpus=not paths,
        programs=found,
        compilers=compilers,
    )
    return save_last_run(config, with_needs(config, run))


def exit_status(run: Run) -> int:
    failed = {result.verdict for result in run.results if not result.verdict.passes}
    if failed - {Verdict.ERROR}:
        return 1
    if failed or not (run.shard or run.attempted) or idle_phases(run.gated):
        return 2
    return 1 if run.failures else 0


def compare_all(
    config: Config, items: Sequence[Item], jobs: int, compilers: dict[str, str] | None = None
) -> Generator[Result, None, None]:
    """Results in the order they finish. A missing compiler or a failed build is raised before any.

    After the last, `compilers` holds their digests.
    """
    with Engine(config) as engine:
        engine.prepare()
        if jobs == 1 or len(items) <= 1:
            yield from (engine.compare(*item) for item in items)
            if compilers is not None:
                compilers |= compiler_digests(engine.compilers.values())
            return
    with scratch_directory() as notes:
        yield from _in_pool(config, items, jobs, None if compilers is None else notes)
        if compilers is not None:
            for note in notes.iterdir():
                compilers |= json.loads(note.read_bytes())


def process_context() -> ForkContext | SpawnContext:
    # A fork starts at once; macOS's system libraries do not survive one.
    return ForkContext() if sys.platform == "linux" else SpawnContext()


def _in_pool(config: Config, items: Sequence[Item], jobs: int, notes: Path | None) -> Iterator[Result]:
    context, workers = process_context(), min(jobs, len(items))
    pool = ProcessPoolExecutor(workers, context, _start_worker, (config, items, context.Value("q"), notes))
    others = set(multiprocessing.active_children())
    try:
        # Workers inherit the mask, so no signal reaches them before they have their own handlers.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING_SIGNALS)
        try:
            batches = {pool.submit(_compare_batch) for _ in range(2 * workers)}
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        while batches:
            finished, batches = wait(batches, return_when=FIRST_COMPLETED)
            for batch in finished:
                if results := batch.result():
                    batches.add(pool.submit(_compare_batch))
                    yield from results
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        if isinstance(error, BrokenProcessPool):
            raise PhasediffError("a worker process was killed; if memory ran out, lower -n") from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(
    config: Config, items: Sequence[Item], taken: Synchronized[int], notes: Path | None
) -> None:
    global _worker_engine, _worker_items
    end_with_parent()
    _worker_engine, _worker_items = Engine(config), _untaken(items, taken)
    # Unlike atexit, a finalizer runs when a forked worker ends.
    Finalize(None, _worker_engine.close, exitpriority=0)
    if notes:
        Finalize(None, _leave_note, (notes,), exitpriority=1)
    # The parent answers Ctrl-C by terminating the workers. A handler, unlike SIG_IGN, is not inherited.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDING_SIGNALS)


def _leave_note(directory: Path) -> None:
    digests = compiler_digests(_worker_engine.compilers.values())
    write_atomically(directory / str(os.getpid()), json.dumps(digests).encode())


def _untaken(items: Sequence[Item], taken: Synchronized[int]) -> Iterator[Item]:
    """The workers share the count and take one item at a time, so that none waits behind a slow one."""
    while True:
        with taken.get_lock():
            index = taken.value
            taken.value += 1
        if index >= len(items):
            return
        yield items[index]


def _compare_batch() -> list[Result]:
    """Passes travel together, which spares quick compilers a message for each. A failure goes at once."""
    results, deadline = [], time.monotonic() + _BATCH_SECONDS
    for item in _worker_items:
        results.append(_worker_engine.compare(*item))
        if not results[-1].verdict.passes or time.monotonic() > deadline:
            break
    return results
