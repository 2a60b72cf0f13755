"""The JSON report, which also loads back into a Run."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from phasediff.errors import PhasediffError
from phasediff.model import Result, Verdict
from phasediff.suite.parity import parity_by_phase
from phasediff.suite.porting.plan import porting_order
from phasediff.suite.ranking import rank_causes
from phasediff.suite.run import Run

VERSION = 1
# Every report has these. Its other facts are absent from the earliest reports, and then take their defaults.
_REQUIRED = ("reference", "candidate", "warnings", "failures", "shard", "all_phases", "minimums")


def to_json(run: Run) -> str:
    causes = [
        {
            "id": ranked.cause.id,
            "phase": ranked.cause.phase,
            "title": ranked.cause.title,
            "files": sorted(result.file for result in ranked.results),
            "example": ranked.example.file,
            "turns_green": ranked.turns_green,
            "upper_bound": ranked.is_upper_bound,
            "partners": ranked.partners,
            "follows": bool(ranked.follows),
            "after": ranked.follows,
            "leader": ranked.leader and ranked.leader.id,
            "known": not ranked.new,
        }
        for ranked in rank_causes(run)
    ]
    phases = [
        {
            "name": parity.phase,
            "comparison": parity.comparison,
            "verdicts": {verdict: parity.verdicts[verdict] for verdict in Verdict},
            "compared": parity.compared,
            "agreeing": parity.agreeing,
        }
        for parity in parity_by_phase(run)
    ]
    data = {
        "version": VERSION,
        **vars(run),
        "phases": phases,
        "minimums": [vars(minimum) for minimum in run.minimums],
        "measures": [vars(measure) for measure in run.measures],
        "answers": msgspec.to_builtins(run.answers),
        "changes": msgspec.to_builtins(run.changes),
        "upgrade": msgspec.to_builtins(run.upgrade),
        "porting_order": [step.to_data() for step in porting_order(run)],
        "digests": dict(run.digests),
        "causes": causes,
        "results": [result.to_data() for result in run.results],
    }
    return json.dumps(data) + "\n"


def load_run(path: Path) -> Run:
    try:
        data = json.loads(path.read_bytes())
        if data["version"] != VERSION:
            raise PhasediffError(
                f"{path} is a report of version {data['version']!r}; this phasediff reads version {VERSION}"
            )
        return _run(data)
    except OSError as error:
        raise PhasediffError(f"cannot read {path}: {error.strerror}") from None
    except KeyError as error:
        raise PhasediffError(f"{path} is not a report written by --json: it lacks {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise PhasediffError(f"{path} is damaged, or is not a report written by --json: {error}") from None


def _run(data: dict[str, Any]) -> Run:
    facts = {key: data[key] for key in _REQUIRED} | {
        "phases": [phase["name"] for phase in data["phases"]],
        "digests": list(data["digests"].items()),
        "results": (),
    }
    results = tuple(map(Result.from_data, data["results"]))
    run = replace(msgspec.convert(data | facts, Run), results=results)
    if len(run.results) != sum(sum(phase["verdicts"].values()) for phase in data["phases"]):
        raise ValueError("its results do not add up to its totals")
    if not {result.phase for result in run.results} <= set(run.phases):
        raise ValueError("it has results of a phase that it does not list")
    return run
