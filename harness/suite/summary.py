"""Closes a run: orders its results and looks for reasons to distrust a pass."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from phasediff.config.corpus import corpus_files, programs_at
from phasediff.config.settings import Config, Phase, Side
from phasediff.model import Program, Result
from phasediff.suite import gates
from phasediff.suite.answers import current_answers
from phasediff.suite.ledger import Ledger, loose_entries
from phasediff.suite.run import COMMAND_OF, Measure, Run
from phasediff.text import counted

# So many programs with one dump are suspect, if they are also most of those compared.
_MANY = 5


def conclude(
    config: Config,
    phases: Sequence[Phase],
    results: Iterable[Result],
    ledger: Ledger | None,
    *,
    shard: tuple[int, int] | None = None,
    whole_corpus: bool = False,
    programs: Sequence[Program] = (),
    compilers: Mapping[str, str] | None = None,
) -> Run:
    """A phase is held to the gates if its results take in the whole corpus, however that was named.

    `programs` are those of all the shards together, and `whole_corpus` says that they are the corpus.
    With the digests of the `compilers`, the run records what `merge` needs to tell it from another.
    """
    order = {phase.name: index for index, phase in enumerate(config.phases)}
    # A program may be named in two ways, or run on two workers. No pass undoes a failure.
    once = {
        (each.file, each.phase): each for each in sorted(results, key=lambda each: not each.verdict.passes)
    }
    ordered = tuple(sorted(once.values(), key=lambda result: (result.file, order[result.phase])))
    listed = programs if whole_corpus and programs else programs_at(config, corpus_files(config))
    corpus = {program.name for program in listed}
    due = {name for name in corpus if gates.in_shard(name, shard)}
    counts = Counter(result.phase for result in ordered if result.file in due)
    names = [phase.name for phase in phases] if corpus else []
    run = Run(
        phases=tuple(phase.name for phase in phases),
        results=ordered,
        reference=_as_written(config.side("reference")),
        candidate=_as_written(config.side("candidate")),
        warnings=(*same_program(config, phases), *(ledger.stale(config) if ledger else ())),
        shard=shard,
        all_phases=tuple(order),
        minimums=gates.minimums_of(phases) if corpus else (),
        whole=tuple(name for name in names if counts[name] == len(due)),
        partial=tuple(name for name in names if counts[name] < len(due)),
        outside=tuple(sorted({result.file for result in ordered} - corpus)) if corpus else (),
        rejections_expected=gates.rejections_expected(phases),
    )
    if run.whole:
        run = replace(run, measures=_measures(config), min_measures=gates.min_measures(config))
    run = replace(run, answers=current_answers(config, run))
    if shard or compilers is not None:
        from phasediff.suite.shards import shard_digests

        digests = dict(sorted((compilers or {}).items())) | shard_digests(config, listed or programs, ledger)
        run = replace(run, digests=tuple(digests.items()))
    return judge_whole(run)


def judge_whole(run: Run) -> Run:
    """Add what can be said of the results together. The gates pass over a shard, and wait for `merge`."""
    run = gates.without_false_rejections(run)
    gated = run.gated
    failures = [*run.failures, *gates.shortfalls(gated, run.minimums)]
    if gated.phases:
        failures += gates.weaknesses(run.measures, run.min_measures)
    if not run.shard and not run.attempted:
        failures.append("nothing was compared: every program was skipped")
    else:
        failures += [_with_advice(*idle) for idle in gates.idle_phases(gated).items()]
    warnings = [*suspicions(run), *run.warnings]
    return replace(run, warnings=tuple(dict.fromkeys(warnings)), failures=tuple(dict.fromkeys(failures)))


def suspicions(run: Run) -> list[str]:
    """The warnings that follow from the results alone, one for each kind in each phase."""
    warnings = []
    for phase in run.phases:
        if not run.shard and phase not in run.whole and (idle := gates.idle(run, phase)):
            warnings.append(idle)
        results = run.of(phase)
        warnings += [f"{phase}: {warning}" for warning in (*_one_dump(results), *_summed_up(results))]
        warnings += [f"{phase}: {warning}" for warning in idle_keys(results, in_dialect=False)]
    if set(run.all_phases) <= set(run.phases):  # a dialect speaks for every phase
        warnings += idle_keys(run.results, in_dialect=True)
    return warnings + loose_entries(run.results)


def idle_keys(results: Sequence[Result], *, in_dialect: bool) -> list[str]:
    """A key may well match nothing in one program, so only one that matches in none is suspect."""
    found = [set(result.idle_keys) for result in results if result.idle_keys is not None]
    keys = sorted(set.intersection(*found)) if found else []
    return [
        f"{key} matches nothing in {counted(len(found), 'pair')} of dumps"
        + ("; to name an item, use `fields` under [dialect]" if re.search(r"\.\d+'$", key) else "")
        for key in keys
        if key.startswith("dialect.") == in_dialect
    ]


def _measures(config: Config) -> tuple[Measure, ...]:
    """Spares a project that has none the import."""
    if not any((config.state / f"{name}.json").exists() for name in COMMAND_OF):
        return ()
    from phasediff.suite.measures import current_measures

    return current_measures(config)


def _with_advice(phase: str, complaint: str) -> str:
    key = "expect_rejections = true" if "rejected" in complaint.removeprefix(phase) else "enabled = false"
    return f"{complaint}. If that is as it should be, set `{key}` under [phases.{phase}]"


def _one_dump(results: list[Result]) -> list[str]:
    dumps = Counter(result.output for result in results if result.output)
    most = max(dumps.values(), default=0)
    if most < _MANY or 2 * most <= dumps.total():
        return []
    return [
        f"{most:,} of {counted(dumps.total(), 'program')} give one and the same dump; "
        "if the compilers write the real one to a file, name that file {out} in `args`"
    ]


def _summed_up(results: list[Result]) -> list[str]:
    """A warning's kind ends at its first colon; the details are those of the first program that has it."""
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    for result in results:
        for warning in result.warnings:
            kinds[warning.partition(": ")[0]].setdefault(result.file, warning)
    firsts = [(len(found), *next(iter(found.items()))) for found in kinds.values()]
    return [f"{warning} ({counted(count, 'program')}, first {file})" for count, file, warning in firsts]


def _as_written(side: Side) -> str:
    return f"recording {side.recording.name}" if side.recording else shlex.join(side.command)


def same_program(config: Config, phases: Sequence[Phase]) -> list[str]:
    reference, candidate = config.side("reference"), config.side("candidate")
    if reference.recording or reference.env != candidate.env:
        return []
    same = [phase.name for phase in phases if _identity(reference, phase) == _identity(candidate, phase)]
    if not same:
        return []
    where = "" if len(same) == len(phases) else f" in {', '.join(same)}"
    return [f"the reference and the candidate are the same program{where}, so their agreement proves nothing"]


def _identity(side: Side, phase: Phase) -> object:
    call = side.call(phase)
    first, *rest = call.command or side.command
    words = [first if "/" in first else shutil.which(first) or first, *rest]
    paths = [os.path.realpath(side.base / word) for word in words]
    resolved = [path if os.access(path, os.F_OK) else word for path, word in zip(paths, words, strict=True)]
    return resolved, call.args, call.execute
