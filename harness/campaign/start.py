"""Checks that a campaign can run, sets up its workers, and runs it."""

from __future__ import annotations

import random
import shlex
import signal
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from phasediff.campaign.following import follow_compiler
from phasediff.campaign.guide import Guide, open_guide
from phasediff.campaign.loop import Campaign
from phasediff.campaign.pool import ClusterPool, LocalPool
from phasediff.campaign.progress import Log, Panel
from phasediff.campaign.store import CampaignStore
from phasediff.campaign.tasks import MUTATION, Plan
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.suite.ledger import Ledger
from phasediff.system.state import state_directory
from phasediff.trial.bench import Bench
from phasediff.trial.settings import read_fuzz_settings


def default_store(config: Config) -> Path:
    return state_directory(config) / "campaign"


def make_plan(
    config: Config,
    phases: tuple[str, ...],
    sources: tuple[str, ...],
    hazards: bool | None,
    *,
    steers: bool = True,
    since: str | None = None,
) -> Plan:
    """Unless told otherwise a campaign uses the hazards, but does not report two compilers that share one."""
    if hazards is None and "hazards" in config.fuzz.data:
        hazards = read_fuzz_settings(config).hazards
    ledger = Ledger.load(config.ledger).cause_ids
    if since is not None and not (since and steers):
        raise PhasediffError("--since needs a git revision, and cannot go with --no-steering")
    named = sources or read_fuzz_settings(config).sources
    breeds = not named or MUTATION in named
    plan = Plan(config, phases, sources, hazards is not False, hazards is True, ledger, steers, breeds, since)
    config.select(phases)
    return replace(plan, sources=plan.make_sources().names)


def run_campaign(
    plan: Plan,
    store: CampaignStore,
    seconds: float,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    seed: int | None = None,
    programs: int | None = None,
) -> Campaign:
    config, totals = plan.config, store.totals
    if totals.programs and totals.language != config.language.name:
        raise PhasediffError(f"{store.file} holds a campaign on another language: give another --store")
    with closing(Bench(config)) as bench:
        totals.compilers = {side: shlex.join(config.side(side).command) for side in bench.sides}
        if not scheduler:
            with bench:  # a missing compiler or a failed build is an error now, not a pause
                pass
    totals.language = config.language.name
    store.remember("flags", shlex.join(config.flags))
    if seed is not None or not totals.programs:
        totals.next_seed = random.randrange(2**31) if seed is None else seed
    if not totals.programs:
        totals.first_seed = totals.next_seed

    plan, learnt = follow_compiler(plan, seconds)
    plan, guide, how = _steer(plan, store)
    pool = ClusterPool(plan, scheduler) if scheduler else LocalPool(plan, jobs)
    with closing(pool), closing(Panel() if sys.stderr.isatty() else Log()) as log, ExitStack() as stack:
        campaign = Campaign(plan, store, pool, log, seconds, guide)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under `nohup`
                stack.callback(signal.signal, number, signal.signal(number, campaign.stop))
        verb = "resuming" if totals.programs else "starting"
        log.note(f"{verb} the campaign in {store.file.parent} at seed {totals.next_seed}")
        for line in (*learnt, how):
            log.note(line)
        campaign.run(programs)
    return campaign


def _steer(plan: Plan, store: CampaignStore) -> tuple[Plan, Guide | None, str]:
    """With a line that says how the campaign is steered."""
    store.branches.since = ""
    if not plan.steers:
        return plan, None, "steering by node kinds"
    try:
        plan, guide = open_guide(plan, store)
    except PhasediffError as error:
        if plan.since:
            raise PhasediffError(f"--since {plan.since}: {error}") from None
        return plan, None, f"steering by node kinds, since {str(error).partition('. ')[0]}"
    assert plan.measured
    return plan, guide, f"steering by the {plan.measured.side}'s branches"
