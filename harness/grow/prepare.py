"""Gathers what a run of `phasediff grow` needs, and refuses a bad request before anything is written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from phasediff.config.comparison import Comparison
from phasediff.config.corpus import corpus_files
from phasediff.config.sample import Sample
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.fuzz.sources import Sources, generating_sources
from phasediff.grow.clock import Clock
from phasediff.grow.corpus import Corpus
from phasediff.grow.harvest import Harvester, checked, embeddings
from phasediff.grow.job import Job, Request
from phasediff.grow.meter import Meter
from phasediff.grow.modules import USUAL_IMPORT, Draft, Modules
from phasediff.grow.resident import Residents
from phasediff.grow.search import Explorer
from phasediff.grow.store import open_store
from phasediff.model import Program
from phasediff.probe.probe import Probe
from phasediff.running.compiler import Compiler
from phasediff.system.janitor import scratch_directory
from phasediff.trial.settings import read_fuzz_settings

_PATIENCE = (5.0, 15.0)  # seconds for a call, in a short run and in a long one


@contextmanager
def prepared(request: Request) -> Iterator[Job]:
    clock, config = Clock(request.jobs if request.cpu else None), request.config
    side = config.side("reference")
    # The probe, too, must know no phase that would build a program unasked.
    config = replace(config, phases=tuple(_phases(config, request.phases)))
    modules = _modules(request)
    library = side.home or config.language.compiler_home(Compiler(config, side).command)
    patterns = embeddings(config.language, modules.suffix, request.embedded)
    harvester = Harvester(modules, patterns, config.roots, library and library.resolve())
    harvest = _harvest(request, harvester)
    with ExitStack() as stack:
        present = [harvester.read(path) for path in sorted(request.out.glob(f"[!.]*{modules.suffix}"))[:3]]
        drafts = [*chain.from_iterable(harvest.values()), *present]
        drafts.sort(key=modules.uses_library)
        samples = _samples(config, modules, drafts, stack.enter_context(scratch_directory()))
        probe = stack.enter_context(Probe(config, "reference", samples))
        patience = min(max(request.seconds / 100, _PATIENCE[0]), _PATIENCE[1])
        store = stack.enter_context(open_store(request.out))
        residents = stack.enter_context(closing(Residents(probe, stack.enter_context(scratch_directory()))))
        meter = Meter(probe, residents, modules, store, clock, patience)
        corpus = Corpus(meter, harvester)
        # Like the generator, they are left out where the configuration names its own sources.
        examples: dict[str, list[Draft]] = {}
        for path in () if read_fuzz_settings(config).sources else config.language.examples():
            examples |= harvester.harvest(path, request.out)
        harvest["kept for another reference"] = [entry.draft for entry in store.entries(current=False)]
        yield Job(request, meter, Explorer(meter, harvest, examples, request.seed), corpus)
        # A worker that outlived the deadline must not be writing when the store closes.
        store.lock.acquire()


def _modules(request: Request) -> Modules:
    language = request.config.language
    named = (path.suffix for path in request.paths if path.is_file())
    if not (suffix := request.config.suffix or next(filter(None, named), "")):
        raise PhasediffError('cannot tell which files are programs: set `corpus`, as in ["cases/*.src"]')
    pattern = request.imports and checked(request.imports, "--imports", "module").pattern
    pattern = pattern or language.import_pattern or USUAL_IMPORT
    return Modules(suffix, re.compile(pattern.encode(), re.MULTILINE), bool(language.import_pattern))


def _harvest(request: Request, harvester: Harvester) -> dict[str, list[Draft]]:
    harvest: dict[str, list[Draft]] = {}
    for path in request.paths:
        if not (found := harvester.harvest(path, request.out)):
            raise PhasediffError(f"--from {path}: found no programs. If they are embedded, see --embedded.")
        harvest |= found
    if not request.paths:
        files = [
            path for path in corpus_files(request.config) if path.parent.resolve() != request.out.resolve()
        ]
        harvest["corpus"] = [harvester.read(path) for path in sorted(files)]
    return harvest


def _samples(config: Config, modules: Modules, drafts: list[Draft], directory: Path) -> list[Program]:
    """A few programs, from which the probe learns what the reference loads."""
    samples = [
        Sample(modules.placed(d, f"s{n}"), f"s{n}{modules.suffix}", "") for n, d in enumerate(drafts[:3])
    ]
    if not samples and (names := generating_sources(config)):
        samples = [Sources(config, names).sample(0)]
    if not samples:
        raise PhasediffError("nothing to start from: name some programs with --from")
    return [Program(sample.write(directory), sample.entry, (directory,)) for sample in samples]


def _phases(config: Config, names: tuple[str, ...]) -> list[Phase]:
    """One that builds or runs a program counts only if it is named."""
    side = config.side("reference")
    phases = [p for p in config.select(names) if names or not (p.format == "run" or side.call(p).execute)]
    if not phases:
        raise PhasediffError("every phase builds or runs the program: to allow that, name one with --phase")
    # A validator might build what a phase dumps.
    return [replace(phase, comparison=Comparison()) for phase in phases]
