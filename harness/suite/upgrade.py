"""When the reference moves to a new version: what it changed, and which failures that explains."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from phasediff.compare.engine import Engine
from phasediff.config.corpus import program_at
from phasediff.config.load import absolute, with_command
from phasediff.config.settings import Config, Side
from phasediff.config.table import Table
from phasediff.errors import PhasediffError
from phasediff.model import Result, Verdict
from phasediff.suite.check import Progress, compare_all
from phasediff.suite.ranking import RankedCause, rank_causes
from phasediff.suite.run import ReferenceChange, Run, Upgrade
from phasediff.suite.summary import same_program

_Results = dict[tuple[str, str], Result]


def check_upgrade(
    check: Callable[..., Run], old_command: str, jobs: int, config: Config, **options: Any
) -> Run:
    """The run that `check` gives, with `upgrade`, and `inherited` on its results."""
    old = _old_side(config, old_command)
    # In the candidate's place, the old version has the very causes that a faithful port of it would have.
    versions = replace(config, candidate=replace(old, name="candidate"))
    try:
        with Engine(versions, ("candidate",)) as engine:
            engine.prepare()
    except PhasediffError as error:
        raise PhasediffError(f"--old-reference: {_retold(str(error))}") from None
    run, progress = check(config, **options), options.get("progress")

    tried = [each for each in run.results if each.verdict is not Verdict.SKIPPED]
    moved = {item: each for item, each in _compared(versions, tried, jobs, progress).items() if each.causes}
    # Where the two versions agree, a failure is the porter's own, and no more need be asked.
    failing = {(each.file, each.phase): each for each in tried if each.causes}
    in_doubt = [each for item, each in failing.items() if item in moved]
    blamed = {
        item: replace(failing[item], inherited=_inherited(failing[item], moved[item], before))
        for item, before in _compared(replace(config, reference=old), in_doubt, jobs, progress).items()
    }
    ranking = rank_causes(Run(run.phases, tuple(moved[item] for item in sorted(moved))))
    is_same = same_program(versions, config.select(run.phases))
    return replace(
        run,
        results=tuple(blamed.get((each.file, each.phase), each) for each in run.results),
        upgrade=Upgrade(shlex.join(old.command), tuple(_change(ranked, blamed) for ranked in ranking)),
        warnings=(*run.warnings, *(["--old-reference is the reference itself"] if is_same else [])),
    )


def _old_side(config: Config, command: str) -> Side:
    if not (words := Table({"old-reference": command}, "the flags", "--").words("old-reference")):
        raise PhasediffError("--old-reference is empty")
    old = with_command(config.side("reference"), words, Path.cwd())
    if any(call.command for call in old.calls.values()):
        raise PhasediffError(
            "--old-reference cannot stand for a reference whose phases have their own `command`"
        )
    return old


def _compared(config: Config, like: Sequence[Result], jobs: int, progress: Progress | None) -> _Results:
    items = [
        (program_at(config, absolute(config.project, each.file)), config.phase(each.phase)) for each in like
    ]
    results: _Results = {}
    for result in compare_all(config, items, jobs):
        results[result.file, result.phase] = result
        if progress:
            progress(len(results), len(items))
    return results


def _inherited(now: Result, moved: Result, before: Result) -> tuple[str, ...]:
    """The causes that are new since the old version, or whose differences are just those of the versions."""
    exact = dict(set(now.marks) & set(moved.marks))
    return tuple(cause.id for cause in now.causes if cause not in before.causes or cause.id in exact)


def _change(ranked: RankedCause, blamed: _Results) -> ReferenceChange:
    def is_unported(moved: Result) -> bool:
        now = blamed.get((moved.file, moved.phase))
        inherited = set(now.inherited if now else ())
        # A cause that the versions do not have, such as a change ported wrongly, may stand for any of theirs.
        return ranked.cause.id in inherited or bool(inherited - {cause.id for cause in moved.causes})

    return ReferenceChange(
        ranked.cause.id,
        ranked.cause.phase,
        _as_change(ranked.cause.title),
        tuple(each.file for each in ranked.results),
        sum(map(is_unported, ranked.results)),
        next(iter(ranked.differences), None),
        ranked.leader.id if ranked.leader else None,
    )


def _as_change(title: str) -> str:
    """What the old version is missing is new, and what it has extra is gone."""
    words = {"missing": "new", "extra": "gone"}
    title = re.sub(r"^(missing|extra) ", lambda found: f"{words[found[1]]}: ", title)
    return _retold(re.sub(r"(?:(?<= is )|(?<= are ))(missing|extra)$", lambda found: words[found[1]], title))


def _retold(text: str) -> str:
    names = {"reference": "new version", "candidate": "old version"}
    return re.sub(r"(?:^|(?<=\bthe ))(reference|candidate)\b", lambda found: names[found[1]], text)
