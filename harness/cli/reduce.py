"""`phasediff reduce`: shrink a program, keeping its cause."""

import math
import sys
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Phases, argument, command, option, output_file
from phasediff.config.language import Language
from phasediff.config.load import Flags, absolute, load_config
from phasediff.config.program_flags import flags_file
from phasediff.config.sample import Sample
from phasediff.errors import PhasediffError
from phasediff.model import Verdict
from phasediff.reduce.holding import Guard, Held, find_witness
from phasediff.reduce.inputs import read_input
from phasediff.reduce.reducer import Reduction, reduce_sample
from phasediff.reduce.script import script_text
from phasediff.reduce.search import Budget
from phasediff.system.state import write_atomically
from phasediff.text import counted, inert
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure, Trial, describe_failure, headline, size
from phasediff.trial.recipes import with_recipe


@command
def reduce(
    file: Annotated[Path, argument()],
    out: Annotated[
        Path | None, output_file("Where the result goes; NAME_reduced by default.", "-o", "--out")
    ],
    cause: Annotated[str | None, option("The cause to hold; by default the first one found.", "ID")],
    others: Annotated[tuple[Path, ...], option("Reduce this module too.", "FILE", "--with")],
    max_calls: Annotated[
        int | None, option("Stop after about N compiler calls.", "N", type=click.IntRange(1))
    ],
    no_sanitize: Annotated[bool, option("Do not keep a wrong result clean under the sanitizers.")],
    script: Annotated[Path | None, output_file("Only write a test script for C-Vise or shrinkray.")],
    flags: Flags,
    phases: Phases,
    jobs: Jobs,
) -> None:
    """Shrink a failing program, keeping its cause.

    The program is never changed. --out always holds the best result so far, so Ctrl-C loses nothing.
    """
    config = load_config(flags)
    inputs = [absolute(Path.cwd(), path) for path in (file, *others)]
    given = read_input(config, inputs[0], inputs[1:])
    out = script or out or file.with_stem(f"{file.stem}_reduced")
    output = _Output(config.language, out, given.sample, given.surroundings, inputs)
    _remark(given.note)

    with Bench(config, config.select(phases), timeout=config.limits.timeout) as bench:
        failure = _choose(bench, file, bench.attempt(given.sample, variants=True), cause)
        guard = Guard() if no_sanitize or given.sample.smaller else find_witness(bench, given.sample, failure)
        if not guard.may_cut:
            raise PhasediffError(f"{file}: {guard.note}; pass --no-sanitize to reduce it all the same")
        if script:
            _write_script(script, bench, flags, inputs[0], given.sample, failure, no_sanitize)
            return

        output.save(given.sample)
        try:
            reduction = reduce_sample(
                bench,
                given.sample,
                failure,
                budget=Budget(calls=max_calls or math.inf),
                jobs=jobs,
                sanitize=not no_sanitize,
                leave=given.surroundings,
                watch=output.watch,
            )
        except KeyboardInterrupt:
            output.end_progress()
            click.echo(inert(f"the best so far is in {out}: {output.size()}"), err=True)
            raise
        output.end_progress()
        _remark(reduction.note)
        if not bench.recheck(reduction.sample, failure.cause, failure.variant, cold=True):
            _remark("a new process did not repeat the failure; a compiler may be flaky")

    click.echo(describe_failure(output.shown(reduction.sample), _named(reduction.failure, out)))
    ending = "" if reduction.finished else " (stopped by --max-calls)"
    calls = counted(reduction.calls, "compiler call")
    click.echo(inert(f"\nwrote {out}: {output.size()}, from {output.first_size}, in {calls}{ending}"))


def _choose(bench: Bench, file: Path, trial: Trial, cause_id: str | None) -> Failure:
    choices = [replace(failure, cause=cause) for failure in trial.failures for cause in failure.result.causes]
    if not choices:
        hint = "the compilers agree on it"
        if len(bench.sides) == 1:
            hint = (
                "with one compiler, a wrong result shows only in an unedited file from `phasediff generate`"
            )
        raise PhasediffError(f"{file} does not fail, so there is nothing to reduce: {hint}")
    wanted = [choice for choice in choices if cause_id in (None, choice.cause.id)]
    if not wanted:
        raise PhasediffError(
            "\n  ".join([f"{file} has no cause {cause_id}. It has:", *map(headline, choices)])
        )
    chosen = next((choice for choice in wanted if choice.result.verdict is not Verdict.ERROR), None)
    if chosen is None:
        raise PhasediffError(
            f"{file} cannot be compared in {wanted[0].cause.phase}: {wanted[0].result.summary}"
        )
    click.echo(inert(f"holding {headline(chosen)}"), err=True)
    if cause_id is None:
        for other in [choice for choice in choices if choice is not chosen][:10]:
            click.echo(inert(f"  not {headline(other)} (choose it with --cause)"), err=True)
    return chosen


def _write_script(
    script: Path, bench: Bench, flags: Flags, file: Path, sample: Sample, failure: Failure, no_sanitize: bool
) -> None:
    guard = Guard() if no_sanitize else find_witness(bench, sample, failure)
    if failure.needs_expectation or not guard.may_cut:
        reason = guard.note or "only the expected result shows this failure, and an edited text has none"
        raise PhasediffError(f"no script can test for this cause: {reason}")
    _remark(guard.note)
    script.write_text(script_text(flags, file, Held.of(failure).under(guard)))
    script.chmod(0o755)
    click.echo(
        inert(f"wrote {script}; C-Vise and shrinkray edit in place, so give them a copy of {file.name}")
    )


def _named(failure: Failure, out: Path) -> Failure:
    return replace(failure, result=replace(failure.result, file=str(out)))


def _remark(note: str) -> None:
    if note:
        click.echo(f"note: {note}", err=True)


class _Output:
    """Keeps the best result on disk, and shows progress. Other modules go beside OUT, by their own names."""

    def __init__(
        self,
        language: Language,
        out: Path,
        sample: Sample,
        surroundings: Collection[str],
        inputs: Sequence[Path],
    ) -> None:
        self._language = language
        self._paths = {name: out.parent / name for name in sample.files if name not in surroundings}
        self._paths[sample.entry] = out
        self._shown = set(self._paths)
        if (flags := str(flags_file(Path(sample.entry)))) in sample.files:
            self._paths[flags] = flags_file(out)
        for path in self._paths.values():
            if path.exists() and any(path.samefile(each) for each in inputs):
                hint = "another name" if path == out else "a file in another directory"
                raise PhasediffError(f"{path} is an input, which is never changed: give -o {hint}")
        self._saved = sample
        self.first_size = self.size()
        self._last_shown = time.monotonic()
        self._on_terminal = sys.stderr.isatty()

    def shown(self, sample: Sample) -> Sample:
        return replace(
            sample, files={name: text for name, text in sample.files.items() if name in self._shown}
        )

    def size(self) -> str:
        return size(list(self.shown(self._saved).files.values()))

    def save(self, sample: Sample) -> None:
        texts = {**sample.files, sample.entry: with_recipe(self._language, sample)}
        for name, path in self._paths.items():
            if name in texts:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, texts[name])
            else:
                path.unlink(missing_ok=True)
        self._saved = sample

    def watch(self, reduction: Reduction) -> None:
        if reduction.sample is not self._saved:
            self.save(reduction.sample)
        if time.monotonic() - self._last_shown >= (0.1 if self._on_terminal else 5):
            self._last_shown = time.monotonic()
            line = f"{self.size()} after {counted(reduction.calls, 'call')}: {reduction.activity}"
            click.echo(f"\r{line}\x1b[K" if self._on_terminal else line, err=True, nl=not self._on_terminal)

    def end_progress(self) -> None:
        if self._on_terminal:
            click.echo("\r\x1b[K", err=True, nl=False)
