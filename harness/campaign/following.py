"""Fits a campaign's features and hazards to the compiler at hand."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import replace

from phasediff.campaign.quick import QuickBench
from phasediff.campaign.tasks import Plan
from phasediff.errors import PhasediffError
from phasediff.text import counted
from phasediff.trial.witnesses import Witnesses, lacking_features, left_out, uses_generator, without_features

_HAZARDS_SHARE = 0.1  # of the campaign's time; the next start goes on where this one stops


def follow_compiler(plan: Plan, seconds: float) -> tuple[Plan, list[str]]:
    """With lines that say what was learnt."""
    config, phases = plan.config, plan.config.select(plan.phases)
    lacking = lacking_features(config, plan.sources, phases)
    lines = [left_out(lacking)] if lacking else []
    lifted: frozenset[str] = frozenset()
    # Only running a program shows that it is compiled correctly.
    if uses_generator(config, plan.sources) and any(phase.format == "run" for phase in phases):
        # With a scheduler, this machine need not have the compilers.
        with suppress(PhasediffError), closing(Witnesses(config, phases)) as witnesses:
            with closing(QuickBench(witnesses.bench, {})) as quick, quick.abridged():
                lifted, still_open = witnesses.lifted(plan.all_hazards, seconds * _HAZARDS_SHARE, quick)
            if lifted:
                names = ", ".join(sorted(lifted))
                lines.append(f"hazards lifted, since the {witnesses.side} passes their witnesses: {names}")
            if still_open:
                lines.append(
                    f"{counted(still_open, 'hazard')} kept untried, for the next start to go on with"
                )
    return replace(plan, config=without_features(config, lacking), lifted=lifted), lines
