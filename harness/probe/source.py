"""Finds the files that count as a compiler's source."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from phasediff.config.corpus import skip_reason
from phasediff.config.source import Source
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program
from phasediff.probe.agent import Agent, script_of
from phasediff.running.compiler import Compiler
from phasediff.system.digests import expand, walk
from phasediff.text import excerpt

SUFFIXES = {"ruby": ".rb", "python": ".py"}
_SAMPLES = 3


def source_setting(compiler: Compiler) -> Source:
    """The side's own, with what it leaves out taken from the profile."""
    own = compiler.side.coverage
    default = compiler.config.language.compiler_source(compiler.command, compiler.env) or Source()
    if not own.include:
        own = replace(own, include=default.include, exclude=(*default.exclude, *own.exclude))
    return replace(own, errors=own.errors or default.errors)


def script_files(compiler: Compiler, source: Source, samples: Sequence[Program]) -> list[Path]:
    """Those named or, if none is, those that the compiler loads and those among its declared `sources`."""
    script = script_of(compiler)
    named = _named(compiler, source, "include") or expand(
        compiler.side.sources or (), compiler.config.project
    )
    files = {Path(name).resolve() for name, _ in walk(named)}
    files = {
        file
        for file in files
        if file.suffix == SUFFIXES[script.runtime] or file == Path(script.target).resolve()
    }
    if not source.include:
        agent = Agent(compiler, "files")
        try:
            words = [word for report in sample_reports(agent, compiler, samples) for word in report.split()]
        finally:
            agent.close()
        files |= {Path(os.fsdecode(bytes.fromhex(word))) for word in words}
    return counted_files(compiler, source, filter(Path.is_file, files))


def counted_files(compiler: Compiler, source: Source, files: Iterable[Path]) -> list[Path]:
    included, excluded = _named(compiler, source, "include"), _named(compiler, source, "exclude")
    kept = sorted(
        file
        for file in files
        if (not included or any(map(file.is_relative_to, included)))
        and not any(map(file.is_relative_to, excluded))
    )
    if not kept:
        name = compiler.side.name
        raise PhasediffError(f"found none of the {name}'s source: set `include` under [{name}.coverage]")
    return kept


def sample_reports(agent: Agent, compiler: Compiler, samples: Sequence[Program]) -> list[str]:
    """From a few programs in each phase."""
    config = compiler.config
    calls = [
        agent.run(program, phase, cached=True)
        for phase in config.phases
        for program in [program for program in samples if not skip_reason(config, program, phase)][:_SAMPLES]
    ]
    if not any(reports for _, reports in calls):
        raise unmeasured(compiler, calls[0][0] if calls else None)
    return [report for _, reports in calls for report in reports]


def unmeasured(compiler: Compiler, example: Outcome | None) -> PhasediffError:
    if example is None:
        return PhasediffError("nothing to measure: every program is skipped in these phases")
    said = excerpt(example.stderr or example.stdout) or "nothing"
    return PhasediffError(
        f"no call of the {compiler.side.name} could be measured. It must end through its exit handlers."
        f" One call ended as {example.status} and said:\n{said}"
    )


def _named(compiler: Compiler, source: Source, key: str) -> list[Path]:
    found = []
    for pattern in getattr(source, key):
        paths = [path.resolve() for path in expand([pattern], compiler.config.project) if path.exists()]
        if not paths and pattern in getattr(compiler.side.coverage, key):
            where = f"{compiler.side.name}.coverage.{key}"
            raise PhasediffError(f"{where}: {pattern!r} matches nothing in {compiler.config.project}")
        found += paths
    return found
