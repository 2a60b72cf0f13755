"""A finished run: the one input of every report."""

from __future__ import annotations

from dataclasses import dataclass

from phasediff.model import Result


@dataclass(frozen=True)
class Minimum:
    """What a phase's gate asks of the whole corpus."""

    phase: str
    programs: int = 0
    parity: float = 0.0  # percent


@dataclass(frozen=True)
class Run:
    phases: tuple[str, ...]  # in their configured order
    results: tuple[Result, ...]  # sorted by file, then by phase
    reference: str = ""  # the commands, as a person would type them
    candidate: str = ""
    warnings: tuple[str, ...] = ()
    # Reasons for which the run fails whatever its results say, such as a gate's minimum that was missed.
    failures: tuple[str, ...] = ()
    shard: tuple[int, int] | None = None  # which one (from 1), of how many
    all_phases: tuple[str, ...] = ()  # those configured, which puts runs of separate phases in order
    # A shard carries what `merge` needs: the gates, and a digest of each thing that all shards must share.
    minimums: tuple[Minimum, ...] = ()
    digests: tuple[tuple[str, str], ...] = ()
